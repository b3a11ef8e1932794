//! What the generator finds out about a target on its way, for an editor and for `--report`.

use crate::errors::Errors;
use crate::{Error, Loaded, generate, output};
use dagsel_dsl::{Diagnostic, Records, Span};

#[derive(Default)]
pub struct Analysis {
    /// Those that the build would report, apart from TableGen's own.
    pub diagnostics: Vec<Diagnostic>,
    /// For each variant of each pattern and rule: where its source is, its record, and that source with all its types.
    pub typings: Vec<(Span, Span, String)>,
    /// The features to report on, if a report is wanted.
    pub(crate) features: Option<Vec<String>>,
    pub(crate) report: String,
}

/// `is_whole` says that TableGen found no error.
pub fn analyse(records: &Records, is_whole: bool) -> Analysis {
    let (mut analysis, mut errors) = (Analysis::default(), Errors::default());
    errors.lacks_records = !is_whole;
    output::target(records, true, Some(&mut analysis), &mut errors);
    analysis.diagnostics.extend(errors.into_diagnostics());
    analysis
}

/// How each operation is handled at each type, with just these features and what they imply.
pub fn report(loaded: &Loaded, features: &[String]) -> Result<String, Error> {
    let mut analysis = Analysis { features: Some(features.to_vec()), ..Analysis::default() };
    generate(loaded, |records, errors| output::target(records, false, Some(&mut analysis), errors))?;
    Ok(analysis.report)
}
