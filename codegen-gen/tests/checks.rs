//! Each file in `mistakes/` adds mistakes to the toy target, and the `.txt` beside it has their report.
//! `SNAPSHOTS=overwrite cargo test` renews those.

use dagsel_codegen_gen::{Loaded, check, loader};
use snapbox::{Data, assert_data_eq};
use std::fs;
use std::path::Path;

fn load(path: impl AsRef<Path>) -> Loaded {
    loader().include_dir("tests").load(path)
}

#[test]
fn the_toy_has_no_mistake() {
    check(&load("tests/toy.td")).unwrap_or_else(|error| panic!("{error}"));
}

#[test]
fn what_only_looks_like_a_mistake_passes() {
    check(&load("tests/lookalikes.td")).unwrap_or_else(|error| panic!("{error}"));
}

#[test]
fn mistakes() {
    let paths = fs::read_dir("tests/mistakes").unwrap().map(|entry| entry.unwrap().path());
    let samples: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == "td")).collect();
    assert!(!samples.is_empty());
    for sample in samples {
        let Err(report) = check(&load(&sample)) else { panic!("nothing is found in {}", sample.display()) };
        assert_data_eq!(format!("{report}\n"), Data::read_from(&sample.with_extension("txt"), None).raw());
    }
}
