//! The targets that were built, and which of them a triple means.

use crate::{Error, Options, Result};
use dagsel_backend::description::Description;
use target_lexicon::{BinaryFormat, Environment, Triple};

include!(concat!(env!("OUT_DIR"), "/targets.rs"));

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
    // The parser wants a vendor, which triples often leave out.
    let with_vendor = triple.replacen('-', "-unknown-", 1);
    let is_foreign = |parsed: Triple| {
        matches!(parsed.binary_format, BinaryFormat::Coff | BinaryFormat::Macho | BinaryFormat::Xcoff)
            || matches!(parsed.environment, Environment::Gnux32 | Environment::GnuIlp32)
    };
    if triple.parse().or_else(|_| with_vendor.parse()).is_ok_and(is_foreign)
        || !triple.ends_with(description.target.object.triple_ending)
    {
        return Err(Error::new(format!("the object format or ABI of the triple `{triple}` is not supported")));
    }
    Ok(description)
}
