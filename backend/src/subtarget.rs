//! The features that each function is compiled with.

use crate::description::Description;
use crate::ir::{FunctionFlags, Symbol};
use crate::pipeline::Settings;
use crate::target::{FeatureGroup, Features};
use crate::{Error, Result};

pub struct Subtargets<'a> {
    description: &'static Description,
    settings: &'a Settings<'a>,
    /// The last processor and feature list, and what they came to. Most modules have just one pair.
    last: Option<(Option<&'a str>, &'a str, Features)>,
}

fn find(groups: &[FeatureGroup], name: &str) -> Option<Features> {
    groups.iter().find(|group| group.name == name && !name.is_empty()).map(|group| group.features)
}

impl<'a> Subtargets<'a> {
    pub fn new(description: &'static Description, settings: &'a Settings<'a>) -> Self {
        Self { description, settings, last: None }
    }

    /// Refuses settings that make no sense for the target.
    pub fn check(description: &Description, settings: &Settings<'_>) -> Result<()> {
        if let Some(item) = settings.features.split(',').find(|item| !item.is_empty() && !item.starts_with(['+', '-']))
        {
            return Err(Error::new(format!("the feature `{item}` needs a `+` or `-` before it")));
        }
        match settings.abi.filter(|abi| !abi.is_empty() && *abi != description.abi) {
            Some(abi) => {
                let Description { target, abi: own, .. } = description;
                Err(Error::new(format!("{} has no ABI `{abi}`; it has `{own}`", target.name)))
            }
            None => Ok(()),
        }
    }

    /// The features of a function, and whether to optimise it.
    pub fn of(&mut self, symbol: &'a Symbol<'a>) -> Result<(Features, bool)> {
        let attrs = &symbol.function().ok_or_else(|| Error::at(symbol.offset, "this is not a function"))?.attrs;
        let (processor, list) = (attrs.get("target-cpu"), attrs.get("target-features").unwrap_or(""));
        let mut features = match self.last {
            Some((last_processor, last_list, features)) if (last_processor, last_list) == (processor, list) => features,
            _ => self.last.insert((processor, list, self.resolve(processor, list))).2,
        };
        if self.settings.emit.position_independent {
            features.0 |= Features::POSITION_INDEPENDENT.0;
        }
        if attrs.flags.intersects(FunctionFlags::OPTSIZE | FunctionFlags::MINSIZE) {
            features.0 |= Features::OPTIMIZE_FOR_SIZE.0;
        }
        Ok((features, self.settings.optimize && !attrs.flags.contains(FunctionFlags::OPTNONE)))
    }

    /// A processor or feature that the description does not know is one that we have no use for.
    fn resolve(&self, processor: Option<&str>, list: &str) -> Features {
        let target = self.description.target;
        let names = [self.settings.processor, processor, Some(self.description.default_processor)];
        let mut mask = names.into_iter().find_map(|name| find(target.processors, name?)).unwrap_or_default().0;
        for item in list.split(',').chain(self.settings.features.split(',')) {
            let Some(feature) = item.get(1..).and_then(|name| find(target.features, name)) else { continue };
            if item.starts_with('+') {
                mask |= feature.0;
            } else {
                // All that needs the feature goes with it.
                let users = target.features.iter().zip(0..).filter(|(other, _)| other.features.has(feature));
                mask &= !users.fold(0, |bits, (_, bit)| bits | 1 << bit);
            }
        }
        Features(mask)
    }
}
