//! Each `.td` file against the `.txt` beside it. `SNAPSHOTS=overwrite cargo test` renews those.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use dagsel_dsl::{Errors, Loader, Records};
use snapbox::{Data, assert_data_eq};

fn samples(folder: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(Path::new("tests").join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let samples: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == "td")).collect();
    assert!(!samples.is_empty());
    samples
}

fn snapshot(sample: &Path) -> Data {
    Data::read_from(&sample.with_extension("txt"), None).raw()
}

fn printed(records: Result<Records, Errors>) -> String {
    let mut text = Vec::new();
    records.unwrap().write_text(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn records() {
    for sample in samples("language") {
        assert_data_eq!(printed(Loader::new().load(&sample)), snapshot(&sample));
    }
}

#[test]
fn errors() {
    for sample in samples("errors") {
        assert_data_eq!(format!("{}\n", Loader::new().load(&sample).unwrap_err()), snapshot(&sample));
    }
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    for sample in samples("language") {
        let clean = fs::read_to_string(&sample).unwrap();
        let saved = format!("\u{feff}// größer\n{}", clean.trim_end().replace("\n  ", "\n\t")).replace('\n', "\r\n");
        assert_eq!(printed(Loader::new().load_text("saved.td", &saved)), printed(Loader::new().load(&sample)));
    }
}

#[test]
#[ignore = "needs llvm-22"]
fn llvm_tblgen_agrees() {
    for sample in samples("language") {
        let reference = |action: &str| {
            let output = Command::new("llvm-tblgen-22").arg(action).arg(&sample).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            String::from_utf8(output.stdout).unwrap()
        };
        assert_eq!(printed(Loader::new().load(&sample)), reference("--print-records"), "{sample:?}");
        let mut json = Vec::new();
        Loader::new().load(&sample).unwrap().write_json(&mut json).unwrap();
        assert_eq!(String::from_utf8(json).unwrap(), reference("--dump-json"), "{sample:?}");
    }
}
