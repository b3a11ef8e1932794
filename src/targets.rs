//! The targets that were built, and which of them a triple means.

use crate::{Error, Options, Result};
use dagsel_backend::description::Description;

include!(concat!(env!("OUT_DIR"), "/targets.rs"));

/// How the words of a triple start that mean an object format or an ABI which no target has. A version may follow.
const FOREIGN: &str = "aix bridgeos coff cygwin darwin driverkit gnu_ilp32 gnuabin32 gnux32 goff ios macho macos mingw \
                       msvc muslx32 pauthtest tvos uefi visionos watchos win32 windows xcoff xros zos";

/// If nothing names a triple, it is this machine's, unless there is only one target to choose.
pub fn choose(all: &[&'static Description], source: &[u8], options: &Options) -> Result<&'static Description> {
    match (options.triple.as_deref().map(Into::into).or_else(|| dagsel_backend::read::triple(source)), all) {
        (Some(triple), _) => find(all, &triple),
        (None, [only]) => Ok(only),
        (None, _) => find(all, &target_lexicon::HOST.to_string()),
    }
}

pub fn find(all: &[&'static Description], triple: &str) -> Result<&'static Description> {
    let architecture = triple.split('-').next().unwrap_or(triple);
    let Some(description) = all.iter().find(|description| description.architectures.contains(&architecture)) else {
        let known: Vec<_> = all.iter().map(|description| description.architectures[0]).collect();
        let message =
            format!("no target for the triple `{}`; this build has {}", triple.escape_debug(), known.join(", "));
        return Err(Error::new(message));
    };
    let is_foreign = |word: &str| FOREIGN.split(' ').any(|start| word.starts_with(start));
    if triple.split('-').skip(1).any(is_foreign) || !triple.ends_with(description.triple_ending) {
        return Err(Error::new(format!(
            "the object format or ABI of the triple `{}` is not supported",
            triple.escape_debug()
        )));
    }
    Ok(description)
}

/// The triple that `-march` means. It takes a target's name too, as `--version` shows it.
pub fn triple_of_architecture(all: &[&Description], name: &str) -> String {
    let named = all.iter().find(|it| it.target.name == name || it.architectures.contains(&name));
    let Some(description) = named else { return name.into() };
    // As in llc, the system is that of this machine.
    format!("{}-unknown-linux-{}", description.architectures[0], description.triple_ending)
}
