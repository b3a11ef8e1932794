//! Compile time against run time, as SVG. A large dot is a compiler's mean, and a small one a program.

use crate::{Figures, label};
use std::fmt::Write;

const COLOURS: [&str; 4] = ["#555", "#999", "#1565c0", "#e65100"];

pub fn draw(means: &[Figures; 4], programs: &[[Figures; 4]]) -> String {
    let slowest = programs.iter().flatten().map(|figures| figures[3]).fold(2.0, f64::max).ceil();
    let x = |compile: f64| 600.0 + 88.0 * compile.log2();
    let y = |run: f64| 300.0 - 280.0 * (run - 0.75) / (slowest - 0.75);
    let mut out = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 660 350' font-family='sans-serif' font-size='13' \
         text-anchor='middle'>\n<rect width='660' height='350' fill='white'/>\n\
         <text x='340' y='342'>compile time (llc -O2 is 1)</text>\n\
         <text transform='translate(16 160) rotate(-90)'>run time of the code (llc -O2's is 1)</text>\n",
    );
    for divisor in [1, 2, 4, 8, 16, 32, 64] {
        let (x, text) = (x(1.0 / f64::from(divisor)), if divisor == 1 { "1".into() } else { format!("1/{divisor}") });
        _ = writeln!(out, "<path d='M{x} 20V300' stroke='#ddd'/><text x='{x}' y='318'>{text}</text>");
    }
    for run in (2..=2 * slowest as u32).map(|halves| f64::from(halves) / 2.0) {
        _ = writeln!(
            out,
            "<path d='M60 {0:.0}H620' stroke='#ddd'/><text x='42' y='{0:.0}' dy='4'>{run}</text>",
            y(run)
        );
    }
    for (compiler, colour) in COLOURS.iter().enumerate() {
        let dots = programs.iter().map(|figures| (figures[compiler], 2.5)).chain([(means[compiler], 6.0)]);
        for ([compile, .., run], radius) in dots {
            _ = writeln!(out, "<circle cx='{:.0}' cy='{:.0}' r='{radius}' fill='{colour}'/>", x(compile), y(run));
        }
        let (x, y) = (x(means[compiler][0]), y(means[compiler][3]) - 16.0);
        _ = writeln!(out, "<text x='{x:.0}' y='{y:.0}' fill='{colour}'>{}</text>", label(compiler));
    }
    out + "</svg>\n"
}
