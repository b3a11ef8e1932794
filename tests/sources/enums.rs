//! Rust's types, without its library.
#![no_std]
#![allow(dead_code)]

enum Figure<T> {
    Dot,
    Line(T, T),
    Disc { radius: u8 },
}

static LIMIT: Option<u16> = Some(9);

#[inline(never)]
fn size(figure: &Figure<i32>, name: &str, large: [u64; 5]) -> i32 {
    let (niche, wide): (Option<&u8>, _) = (None, (1u128 << 100, 'x'));
    let disc = Figure::<i32>::Disc { radius: 200 };
    let Figure::Line(from, to) = *figure else { return name.len() as i32 }; // in size
    to - from + matches!((niche, wide.1, disc, large[0], &LIMIT), (Some(_), ..)) as i32
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    size(&Figure::Line(-2, 5), "line", [3; 5]) - 7
}
