//! The language server. Each change is loaded and checked whole, as the build would, which takes some milliseconds.

mod answers;
mod project;

use crate::Options;
use dagsel::command::shared::Outcome;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use project::Project;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use url::Url;

struct Document {
    uri: String,
    text: String,
    /// The last one that had records, so that there are answers while a statement is half typed.
    project: Option<Project>,
    /// The diagnostics of its project, by file.
    problems: BTreeMap<PathBuf, Vec<Value>>,
}

struct Server<'a> {
    options: &'a Options,
    connection: Connection,
    documents: BTreeMap<PathBuf, Document>,
    /// Those that have changed since they were checked.
    stale: Vec<PathBuf>,
    published: Vec<PathBuf>,
    /// Holds copies of the prelude, for an editor to open.
    prelude: tempfile::TempDir,
}

pub fn serve(options: &Options) -> Outcome {
    let (connection, threads) = Connection::stdio();
    connection.initialize(json!({
        "textDocumentSync": 1, "definitionProvider": true, "referencesProvider": true, "hoverProvider": true,
        "completionProvider": { "triggerCharacters": ["!"] }, "documentFormattingProvider": true,
    }))?;
    let prelude = tempfile::tempdir()?;
    std::fs::create_dir(prelude.path().join("dagsel"))?;
    dagsel_codegen_gen::PRELUDE.iter().try_for_each(|(name, text)| std::fs::write(prelude.path().join(name), text))?;
    let (documents, stale, published) = Default::default();
    Server { options, connection, documents, stale, published, prelude }.run()?;
    Ok(threads.join()?)
}

impl Server<'_> {
    fn run(mut self) -> Outcome {
        while let Ok(message) = self.connection.receiver.recv() {
            match message {
                Message::Request(request) if self.connection.handle_shutdown(&request)? => break,
                Message::Request(request) => {
                    self.check()?;
                    self.connection.sender.send(self.answer(request).into())?;
                }
                Message::Notification(note) => drop(self.follow(&note)),
                Message::Response(_) => {}
            }
            // Whoever types faster than we check is waited for.
            if self.connection.receiver.is_empty() {
                self.check()?;
            }
        }
        Ok(())
    }

    fn follow(&mut self, Notification { method, params }: &Notification) -> Option<()> {
        let (path, document) = (path_of(params)?, &params["textDocument"]);
        match method.strip_prefix("textDocument/")? {
            "didOpen" => {
                let (uri, text) = (document["uri"].as_str()?.into(), document["text"].as_str()?.into());
                self.documents.insert(path.clone(), Document { uri, text, project: None, problems: BTreeMap::new() });
            }
            "didChange" => {
                self.documents.get_mut(&path)?.text =
                    params["contentChanges"].as_array()?.last()?["text"].as_str()?.into()
            }
            "didClose" => drop(self.documents.remove(&path)),
            _ => {}
        }
        let is_affected = |(own, document): (&PathBuf, &Document)| {
            (document.project.as_ref().is_none_or(|it| it.holds(&path)) || *own == path).then(|| own.clone())
        };
        self.stale.extend(self.documents.iter().filter_map(is_affected).chain([path.clone()]));
        Some(())
    }

    fn check(&mut self) -> Outcome {
        if self.stale.is_empty() {
            return Ok(());
        }
        self.stale.sort();
        self.stale.dedup();
        for path in std::mem::take(&mut self.stale)
            .into_iter()
            .filter(|path| self.documents.contains_key(path))
            .collect::<Vec<_>>()
        {
            let unsaved = self.documents.iter().map(|(path, document)| (path, &*document.text));
            let project = Project::load(self.options, &path, unsaved, self.prelude.path());
            self.documents.entry(path.clone()).and_modify(|document| {
                document.problems = project.problems(&path);
                if project.records().is_some() || document.project.is_none() {
                    document.project = Some(project);
                }
            });
        }
        let mut all: BTreeMap<_, Vec<_>> =
            self.published.drain(..).chain(self.documents.keys().cloned()).map(|path| (path, Vec::new())).collect();
        for (path, problems) in self.documents.values().flat_map(|document| &document.problems) {
            let known = all.entry(path.clone()).or_default();
            problems.iter().for_each(|problem| known.extend((!known.contains(&problem)).then_some(problem)));
        }
        for (path, diagnostics) in all {
            let uri = self.documents.get(&path).map_or_else(|| uri_of(&path), |document| document.uri.clone());
            let params = json!({ "uri": uri, "diagnostics": diagnostics });
            self.connection.sender.send(Notification::new("textDocument/publishDiagnostics".into(), params).into())?;
            self.published.extend((!diagnostics.is_empty()).then_some(path));
        }
        Ok(())
    }

    fn answer(&self, Request { id, method, params }: Request) -> Response {
        let answer = match method.strip_prefix("textDocument/").unwrap_or("") {
            "definition" => answers::definition,
            "references" => answers::references,
            "completion" => answers::completion,
            "hover" => answers::hover,
            "formatting" => answers::formatting,
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("no method `{method}`")),
        };
        let result = path_of(&params).and_then(|path| {
            let Document { text, project, .. } = self.documents.get(&path)?;
            answer(&answers::Cursor {
                project: project.as_ref()?,
                path: &path,
                text,
                offset: offset_of(text, &params["position"]),
            })
        });
        Response::new_ok(id, result)
    }
}

fn path_of(params: &Value) -> Option<PathBuf> {
    let path = Url::parse(params["textDocument"]["uri"].as_str()?).ok()?.to_file_path().ok()?;
    Some(path.canonicalize().unwrap_or(path))
}

fn uri_of(path: &std::path::Path) -> String {
    Url::from_file_path(path).map(String::from).unwrap_or_default()
}

/// The protocol counts UTF-16 units within a line.
fn range_of(text: &str, bytes: Range<usize>) -> Value {
    let position = |offset: usize| {
        let line = text[..offset].rsplit('\n').next().unwrap_or("");
        json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
    };
    json!({ "start": position(bytes.start), "end": position(bytes.end) })
}

fn offset_of(text: &str, position: &Value) -> usize {
    let [line, mut units] = ["line", "character"].map(|key| position[key].as_u64().unwrap_or(0) as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let is_before = |character: &char| {
        *character != '\n' && units.checked_sub(character.len_utf16()).map(|left| units = left).is_some()
    };
    start + text[start..].chars().take_while(is_before).map(char::len_utf8).sum::<usize>()
}
