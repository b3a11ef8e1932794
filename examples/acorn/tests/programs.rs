use std::process::Command;

#[test]
fn programs_run_in_the_simulator() {
    let object = concat!(env!("CARGO_TARGET_TMPDIR"), "/acorn.o");
    for (program, expected) in [("programs/factorial.ll", "10886400\n"), ("programs/primes.ll", "76127\n")] {
        for level in ["-O0", "-O2"] {
            let arguments = [program, level, "-verify-machineinstrs", "-filetype=obj", "-o", object];
            assert!(Command::new(env!("CARGO_BIN_EXE_acorn")).args(arguments).status().unwrap().success());
            let output = Command::new(env!("CARGO_BIN_EXE_acorn-run")).arg(object).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{output:?}");
        }
    }
}
