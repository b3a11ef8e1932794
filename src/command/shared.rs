//! What the commands share: LLVM's way to spell options, and output that is written whole or not at all.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

pub type Outcome = Result<(), Box<dyn Error>>;

/// LLVM's commands take long options with one dash as well as with two, and exit with 1 if one is wrong.
pub fn parse_options<Options: clap::FromArgMatches>(command: clap::Command) -> Options {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let mut is_value = true;
    for argument in arguments.iter_mut().take_while(|argument| *argument != "--") {
        let word = argument.to_str().and_then(|text| text.strip_prefix('-')).filter(|_| !is_value).unwrap_or("");
        is_value = command.get_arguments().any(|option| {
            option.is_allow_hyphen_values_set() && option.get_long() == Some(word.trim_start_matches('-'))
        });
        // Only a capital or a number joins a short option to its value, so that `-opaque` is no name for the output.
        if let [b'a'..=b'z', second, ..] = word.as_bytes()
            && (second.is_ascii_alphabetic() || word.starts_with("x86"))
        {
            *argument = format!("--{word}").into();
        }
    }
    command.try_get_matches_from(arguments).and_then(|matches| Options::from_arg_matches(&matches)).unwrap_or_else(
        |error| {
            _ = error.print();
            std::process::exit(error.use_stderr().into())
        },
    )
}

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Replaces a regular file in one step, so that a failure leaves no part of the output behind.
pub fn write_file(
    path: &Path,
    only_if_changed: bool,
    write: impl FnOnce(&mut Output<'_>) -> io::Result<()>,
) -> Outcome {
    let stream = |sink: &mut Sink| {
        let mut out = BufWriter::with_capacity(1 << 16, sink);
        write(&mut out).and_then(|()| out.flush())
    };
    if is_standard(path) {
        return stream(&mut io::stdout()).map_err(|cause| format!("cannot write to standard output: {cause}").into());
    }
    let written = if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        File::create(path).and_then(|mut device| stream(&mut device))
    } else {
        replace_file(&fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()), only_if_changed, stream)
    };
    written.map_err(|cause| format!("cannot write `{}`: {cause}", path.display()).into())
}

type Sink = dyn Write + Send;
type Output<'a> = BufWriter<&'a mut Sink>;

fn replace_file(path: &Path, only_if_changed: bool, write: impl FnOnce(&mut Sink) -> io::Result<()>) -> io::Result<()> {
    let directory = path.parent().unwrap_or(Path::new("."));
    // Made by `create_new`, the file gets the usual permissions, not those of a temporary one.
    let mut fresh = tempfile::Builder::new().make_in(directory, |name| File::create_new(name))?;
    write(&mut fresh)?;
    if only_if_changed && fs::read(path).ok() == Some(fs::read(fresh.path())?) {
        return Ok(());
    }
    fresh.persist(path)?;
    Ok(())
}
