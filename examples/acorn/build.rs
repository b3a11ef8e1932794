fn main() -> std::process::ExitCode {
    dagsel_codegen_gen::build_targets(&["acorn.td"])
}
