//! Builds a function in memory and compiles it: `cargo run --example library`.

use std::fmt::Write;

/// A function that evaluates a polynomial by Horner's rule. The highest coefficient comes first.
fn polynomial(coefficients: &[i64]) -> Result<String, std::fmt::Error> {
    let mut ir = String::from("define i64 @polynomial(i64 %x) {\n");
    let mut sum = String::from("0");
    for (step, coefficient) in coefficients.iter().enumerate() {
        writeln!(ir, "  %product{step} = mul i64 {sum}, %x")?;
        sum = format!("%sum{step}");
        writeln!(ir, "  {sum} = add i64 %product{step}, {coefficient}")?;
    }
    writeln!(ir, "  ret i64 {sum}\n}}").map(|()| ir)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let source = polynomial(&[3, 0, -2, 7])?;
    let options = dagsel::Options { position_independent: true, ..Default::default() };
    let output = dagsel::compile(source.as_bytes(), &options);
    let output = output.map_err(|error| error.render("polynomial", source.as_bytes()))?;
    print!("{}", String::from_utf8_lossy(&output.bytes));
    Ok(())
}
