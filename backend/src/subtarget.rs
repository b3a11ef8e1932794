//! The features that each function is compiled with.

use crate::description::Description;
use crate::ir::{FunctionFlags, Module, ModuleFlag, Symbol};
use crate::pipeline::Settings;
use crate::target::{Abi, FeatureGroup, Features};
use crate::{Error, Result};

#[derive(Clone)]
pub struct Subtargets<'a> {
    description: &'static Description,
    settings: &'a Settings<'a>,
    abi: Option<&'static Abi>,
    code_model: Features,
    /// The last processor and feature list, and what they came to. Most modules have just one pair.
    last: Option<(Option<&'a str>, &'a str, Features)>,
}

fn find(groups: &[FeatureGroup], name: &str) -> Option<Features> {
    groups.iter().find(|group| group.name == name && !name.is_empty()).map(|group| group.features)
}

fn code_model(description: &Description, settings: &Settings<'_>, module: &Module<'_>) -> Result<Features> {
    let names = ["tiny", "small", "kernel", "medium", "large"];
    let stated = module.int_flag("Code Model").map(|number| names.get(number as usize).copied().unwrap_or("unknown"));
    let Some(name) = settings.code_model.or(stated).filter(|&name| name != "small") else { return Ok(Features(0)) };
    let refusal = || Error::new(format!("the code model `{}` is not supported on this target", name.escape_debug()));
    find(description.target.features, &format!("code-model={name}")).ok_or_else(refusal)
}

impl<'a> Subtargets<'a> {
    /// Refuses settings that make no sense for the target.
    pub fn new(description: &'static Description, settings: &'a Settings<'a>, module: &Module<'_>) -> Result<Self> {
        if let Some(item) = settings.features.split(',').find(|item| !item.is_empty() && !item.starts_with(['+', '-']))
        {
            return Err(Error::new(format!("the feature `{item}` needs a `+` or `-` before it")));
        }
        let (target, mut subtargets) = (
            description.target,
            Self {
                description,
                settings,
                abi: None,
                code_model: code_model(description, settings, module)?,
                last: None,
            },
        );
        subtargets.check_processor(settings.processor)?;
        let stated = match module.flag("target-abi") {
            Some(ModuleFlag::Text(name)) => Some(String::from_utf8_lossy(name)),
            _ => None,
        };
        let names = [settings.abi, stated.as_deref()].map(|name| name.filter(|name| !name.is_empty()));
        subtargets.abi = match names {
            [Some(asked), Some(stated)] if asked != stated => {
                return Err(Error::new(format!(
                    "the module is for the ABI `{}`, not `{asked}`",
                    stated.escape_debug()
                )));
            }
            [Some(name), _] | [_, Some(name)] => {
                Some(target.abis.iter().find(|abi| abi.name == name).ok_or_else(|| {
                    let known: Vec<_> = target.abis.iter().map(|abi| abi.name).collect();
                    Error::new(format!(
                        "{} has no ABI `{}`; it has {}",
                        target.name,
                        name.escape_debug(),
                        known.join(", ")
                    ))
                })?)
            }
            _ => target.abis.iter().find(|abi| subtargets.resolve(None, "").has(abi.needs)),
        };
        Ok(subtargets)
    }

    /// The features of the module, apart from those of its functions.
    pub fn of_module(&self) -> Features {
        let model = if self.settings.emit.position_independent { Features::POSITION_INDEPENDENT.0 } else { 0 };
        Features(self.resolve(None, "").0 | model | self.abi.map_or(0, |abi| abi.feature.0 | abi.needs.0))
    }

    /// The features of a function, and whether to optimise it.
    pub fn of(&mut self, symbol: &'a Symbol<'a>) -> Result<(Features, bool)> {
        let attrs = &symbol.function().ok_or_else(|| Error::at(symbol.offset, "this is not a function"))?.attrs;
        let (processor, list) = (attrs.get("target-cpu"), attrs.get("target-features").unwrap_or(""));
        let mut features = match self.last {
            Some((last_processor, last_list, features)) if (last_processor, last_list) == (processor, list) => features,
            _ => {
                self.check_processor(self.settings.processor.or(processor))
                    .map_err(|error| error.or_at(symbol.offset))?;
                self.check_features(list).map_err(|error| error.or_at(symbol.offset))?;
                self.last.insert((processor, list, self.resolve(processor, list))).2
            }
        };
        if let Some(abi) = self.abi {
            let mut known = self.description.target.features.iter().zip(0..);
            if let Some((lacking, _)) = known.find(|&(_, bit)| (abi.needs.0 & !features.0) >> bit & 1 != 0) {
                let message =
                    format!("the ABI `{}` needs the feature `{}`, which this function lacks", abi.name, lacking.name);
                return Err(Error::at(symbol.offset, message));
            }
            features.0 |= abi.feature.0;
        }
        if self.settings.emit.position_independent {
            features.0 |= Features::POSITION_INDEPENDENT.0;
        }
        if attrs.flags.intersects(FunctionFlags::OPTSIZE | FunctionFlags::MINSIZE) {
            features.0 |= Features::OPTIMIZE_FOR_SIZE.0;
        }
        Ok((features, self.settings.optimize && !attrs.flags.contains(FunctionFlags::OPTNONE)))
    }

    fn check_processor(&self, name: Option<&str>) -> Result<()> {
        let target = self.description.target;
        match name.filter(|name| !self.description.default_suits_all && find(target.processors, name).is_none()) {
            Some(name) => {
                let known: Vec<_> = target.processors.iter().map(|processor| processor.name).collect();
                Err(Error::new(format!(
                    "the processor `{}` is not supported; {} has {}",
                    name.escape_debug(),
                    target.name,
                    known.join(", ")
                )))
            }
            None => Ok(()),
        }
    }

    /// The last mention of a feature counts.
    fn check_features(&self, list: &str) -> Result<()> {
        let items = || list.split(',').chain(self.settings.features.split(',')).rev();
        let is_asked = |refused: &&&str| items().find(|item| item.get(1..) == refused.get(1..)) == Some(refused);
        let refused = self.description.refused_features.iter().find(is_asked);
        refused.map_or(Ok(()), |name| Err(Error::new(format!("the feature `{name}` is not supported"))))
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
        Features(mask | self.code_model.0)
    }
}
