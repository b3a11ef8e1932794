//! Compiles IR that is in memory: `cargo run --example library`.

use std::process::ExitCode;

fn main() -> ExitCode {
    let source = include_bytes!("element.ll");
    let options = dagsel::Options { position_independent: true, ..Default::default() };
    match dagsel::compile(source, &options) {
        Ok(output) => {
            print!("{}", String::from_utf8_lossy(&output.bytes));
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {}", error.render("element.ll", source));
            ExitCode::FAILURE
        }
    }
}
