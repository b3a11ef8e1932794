//! The targets that were built, and which of them a triple means.

use crate::{Error, Result};
use dagsel_backend::description::Description;
use target_lexicon::{BinaryFormat, Environment, Triple};

include!(concat!(env!("OUT_DIR"), "/targets.rs"));

pub fn find(triple: &str) -> Result<&'static Description> {
    let architecture = triple.split('-').next().unwrap_or(triple);
    let Some(description) = ALL.iter().find(|description| description.architectures.contains(&architecture)) else {
        let known: Vec<_> = ALL.iter().map(|description| description.architectures[0]).collect();
        let message =
            format!("no target for the triple `{}`; this build has {}", triple.escape_debug(), known.join(", "));
        return Err(Error::new(message));
    };
    // The parser wants a vendor, which triples often leave out.
    let with_vendor = triple.replacen('-', "-unknown-", 1);
    let is_foreign = |parsed: Triple| {
        matches!(parsed.binary_format, BinaryFormat::Coff | BinaryFormat::Macho | BinaryFormat::Xcoff)
            || matches!(parsed.environment, Environment::Gnux32 | Environment::GnuIlp32)
    };
    if triple.parse().or_else(|_| with_vendor.parse()).is_ok_and(is_foreign) {
        return Err(Error::new(format!("the object format or ABI of the triple `{triple}` is not supported")));
    }
    Ok(description)
}
