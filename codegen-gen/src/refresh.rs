//! Keeps a target's generated file up to date, for a build script.
//!
//! A stamp beside the file lists all that went into it, the generator included, each with its time of change.

use crate::{Error, loader, target};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

pub struct Refreshed {
    /// The files that the target is made from.
    pub files: Vec<PathBuf>,
    /// False if none of them had changed.
    pub was_generated: bool,
}

/// Generates the target that `source` describes into `output`, unless that is up to date. The description includes
/// files from its own folder.
pub fn refresh_target(source: &Path, output: &Path) -> Result<Refreshed, Error> {
    let stamp_file = output.with_extension("stamp");
    let old = fs::read_to_string(&stamp_file).unwrap_or_default();
    let files: Vec<PathBuf> = old.lines().skip(1).filter_map(|line| Some(line.split_once('\t')?.1.into())).collect();
    let started = SystemTime::now();
    if output.exists() && files.first().is_some_and(|first| first == source) && stamp(&files, started) == Some(old) {
        return Ok(Refreshed { files, was_generated: false });
    }
    let loaded = loader().include_dir(source.parent().unwrap_or(Path::new("."))).load(source);
    let code = target(&loaded, false)?.compact();
    let files: Vec<_> = loaded.iter().flat_map(|records| records.files()).map(Path::to_owned).collect();
    write_if_changed(output, &code)
        .and_then(|()| fs::write(stamp_file, stamp(&files, started).unwrap_or_default()))
        .map_err(|cause| Error(format!("error: cannot write `{}`: {cause}", output.display())))?;
    Ok(Refreshed { files, was_generated: true })
}

/// `None` if a file is gone, or may have changed while it was read.
fn stamp(files: &[PathBuf], started: SystemTime) -> Option<String> {
    let line = |file: &PathBuf| {
        let metadata = fs::metadata(file).ok()?;
        let changed = metadata.modified().ok().filter(|&changed| changed < started)?;
        Some(format!("{changed:?} {}\t{}\n", metadata.len(), file.display()))
    };
    [env::current_exe().ok()?].iter().chain(files).map(line).collect()
}

pub fn write_if_changed(path: &Path, text: &str) -> io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) { Ok(()) } else { fs::write(path, text) }
}
