//! What `-mcpu=help` prints.

use crate::Description;
use std::io::{self, Write};

pub fn list(description: &Description, out: &mut impl Write) -> io::Result<()> {
    let target = description.target;
    // The other features stand for options, such as the code model.
    let is_named = |name: &str| !name.is_empty() && !name.contains('=');
    let features = || target.features.iter().zip(0..).filter(|(feature, _)| is_named(feature.name));
    let names = target.processors.iter().chain(features().map(|(feature, _)| feature)).map(|it| it.name.len());
    let width = names.max().unwrap_or(0) + 2;
    let row = |name: &str, text: &str| format!("  {name:width$}{text}").trim_end().to_owned();

    writeln!(out, "Processors of {}, for -mcpu (the default is {}):", target.name, description.default_processor)?;
    for processor in target.processors {
        let own = features().filter(|(_, bit)| processor.features.0 >> bit & 1 != 0);
        let own: Vec<_> = own.map(|(feature, _)| feature.name).collect();
        writeln!(out, "{}", row(processor.name, &own.join(",")))?;
    }
    if features().next().is_some() {
        writeln!(out, "\nFeatures, for -mattr=+a,-b:")?;
        features().try_for_each(|(feature, _)| writeln!(out, "{}", row(feature.name, feature.description)))?;
    }
    if !target.abis.is_empty() {
        let abis: Vec<_> = target.abis.iter().map(|abi| abi.name).collect();
        writeln!(out, "\nABIs, for -target-abi: {}", abis.join(", "))?;
    }
    Ok(())
}
