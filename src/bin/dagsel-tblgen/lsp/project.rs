//! The description that a file is part of.

use super::{range_of, uri_of};
use crate::Options;
use dagsel_codegen_gen::{Analysis, Loaded, PRELUDE, analyse};
use dagsel_dsl::{Diagnostic, Errors, Records, Severity, SourceMap, Span};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub struct Project {
    loaded: Loaded,
    pub analysis: Analysis,
    prelude: PathBuf,
}

impl Project {
    /// Its root is the file beside `path` that includes it and the most besides, or else `path` itself.
    pub fn load<'a>(
        options: &Options,
        path: &Path,
        unsaved: impl Iterator<Item = (&'a PathBuf, &'a str)>,
        prelude: &Path,
    ) -> Self {
        let unsaved: BTreeMap<_, _> = unsaved.collect();
        let loader =
            unsaved.iter().fold(crate::loader(options, path), |loader, (path, text)| loader.unsaved(path, *text));
        let load =
            |root: &Path| Self { loaded: loader.load(root), analysis: Analysis::default(), prelude: prelude.into() };
        let siblings = path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        let mut roots: Vec<_> =
            siblings.map(|entry| entry.path()).filter(|it| it != path && it.extension() == path.extension()).collect();
        roots.retain(|root| {
            unsaved
                .get(root)
                .map_or_else(|| std::fs::read_to_string(root).unwrap_or_default(), |&text| text.into())
                .contains("include")
        });
        roots.sort();
        let all = roots.iter().map(|root| load(root)).filter(|project| project.holds(path));
        let mut project = all.max_by_key(|project| project.sources().texts().count()).unwrap_or_else(|| load(path));
        if let Some(records) = project.records().filter(|records| records.derived_from("Target").next().is_some()) {
            project.analysis = analyse(records, project.loaded.is_ok());
        }
        project
    }

    pub fn records(&self) -> Option<&Records> {
        self.loaded.as_ref().map_or_else(Errors::records, Some)
    }

    pub fn sources(&self) -> &SourceMap {
        self.loaded.as_ref().map_or_else(Errors::sources, Records::sources)
    }

    /// Where a file that the sources name is on disk.
    pub fn path_of(&self, name: &str) -> PathBuf {
        let path = if PRELUDE.iter().any(|(own, _)| *own == name) { self.prelude.join(name) } else { name.into() };
        path.canonicalize().unwrap_or(path)
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.sources().texts().any(|(name, _)| self.path_of(name) == path)
    }

    pub fn location(&self, span: Span) -> Option<Value> {
        let (name, text, bytes) = self.sources().place(span)?;
        Some(json!({ "uri": uri_of(&self.path_of(name)), "range": range_of(text, bytes) }))
    }

    /// Each stands at the first of its places that is not in the prelude, or else at the top of `fallback`.
    pub fn problems(&self, fallback: &Path) -> BTreeMap<PathBuf, Vec<Value>> {
        let own: &[Diagnostic] = self.loaded.as_ref().map_or_else(Errors::diagnostics, Records::remarks);
        let mut problems = BTreeMap::<_, Vec<_>>::new();
        for diagnostic in own.iter().chain(&self.analysis.diagnostics) {
            let spans = [diagnostic.span()].into_iter().chain(diagnostic.labels().map(|(span, _)| span));
            let mut places = spans.filter_map(|span| self.sources().place(span));
            let place = places.find(|(name, ..)| PRELUDE.iter().all(|(own, _)| own != name));
            let (path, range) = place.map_or((fallback.into(), range_of("", 0..0)), |(name, text, bytes)| {
                (self.path_of(name), range_of(text, bytes))
            });
            let labels = || diagnostic.labels().filter(|(_, label)| !label.is_empty());
            let related = labels()
                .filter_map(|(span, label)| Some(json!({ "location": self.location(span)?, "message": label })));
            let own_label = labels().filter(|&(span, _)| span == diagnostic.span()).map(|(_, label)| label);
            let lines: Vec<_> =
                [diagnostic.message()].into_iter().chain(own_label).chain(diagnostic.remarks()).collect();
            let severity = match diagnostic.severity() {
                Severity::Error => 1,
                Severity::Warning => 2,
                Severity::Note => 3,
            };
            problems.entry(path).or_default().push(json!({
                "range": range, "severity": severity, "source": "dagsel", "message": lines.join("\n"),
                "relatedInformation": related.collect::<Vec<_>>(),
            }));
        }
        problems
    }
}
