include!(concat!(env!("OUT_DIR"), "/targets.rs"));

fn main() -> std::process::ExitCode {
    dagsel::command::main(ALL)
}
