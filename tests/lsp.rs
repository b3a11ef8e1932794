//! `dagsel-tblgen --lsp`, through the protocol.

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::fs;
use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

const ROOT: &str = concat!(include_str!("../examples/acorn/acorn.td"), "include \"part.td\"\n");
const PART: &str = "/* 𝄞é */ def Larger : Pat<(shl $a, 2), (ADD $a, $a)>;\n";

/// An editor with `part.td` open, which `acorn.td` includes.
struct Editor {
    server: Child,
    answers: BufReader<ChildStdout>,
    folder: tempfile::TempDir,
    text: String,
    diagnostics: HashMap<String, Value>,
}

impl Editor {
    fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("my target").tempdir().unwrap();
        fs::write(folder.path().join("acorn.td"), ROOT).unwrap();
        fs::write(folder.path().join("part.td"), PART).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_dagsel-tblgen"));
        let mut server = command.arg("--lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { server, answers, folder, text: PART.into(), diagnostics: HashMap::new() };
        assert_eq!(editor.ask("initialize", json!({ "capabilities": {} }))["capabilities"]["hoverProvider"], true);
        editor.tell("initialized", json!({}));
        editor.tell("textDocument/didOpen", json!({ "textDocument": { "uri": editor.uri("part.td"), "text": PART } }));
        editor
    }

    fn uri(&self, name: &str) -> String {
        url::Url::from_file_path(self.folder.path().canonicalize().unwrap().join(name)).unwrap().into()
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params));
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(Request::new(1.into(), method.into(), params));
        loop {
            let message = serde_json::to_value(Message::read(&mut self.answers).unwrap().unwrap()).unwrap();
            let Some(uri) = message["params"]["uri"].as_str() else { return message["result"].clone() };
            self.diagnostics.insert(uri.into(), message["params"]["diagnostics"].clone());
        }
    }

    /// With the cursor after the first `words` of the first line.
    fn ask_at(&mut self, method: &str, words: &str) -> Value {
        let column = self.text[..self.text.find(words).unwrap() + words.len()].encode_utf16().count();
        let (document, position) = (json!({ "uri": self.uri("part.td") }), json!({ "line": 0, "character": column }));
        self.ask(&format!("textDocument/{method}"), json!({ "textDocument": document, "position": position }))
    }

    /// Gives the diagnostics of the file.
    fn type_in(&mut self, text: &str) -> Value {
        self.text = text.into();
        let change = json!({ "textDocument": { "uri": self.uri("part.td") }, "contentChanges": [{ "text": text }] });
        self.tell("textDocument/didChange", change);
        self.ask_at("hover", "");
        self.diagnostics[&self.uri("part.td")].clone()
    }

    fn close(mut self) {
        self.ask("shutdown", Value::Null);
        self.tell("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

fn assert_has(value: &Value, text: &str) {
    assert!(value.to_string().contains(text), "no `{text}` in {value:#}");
}

#[test]
fn unsaved_text_in_an_included_file_gets_the_checks_of_the_build() {
    let mut editor = Editor::new();
    assert_eq!(editor.type_in(PART), json!([]));
    let misspelt = editor.type_in(&PART.replace("(ADD", "(ADDD"));
    assert_has(&misspelt, "did you mean `ADD");
    assert_eq!(misspelt[0]["range"]["start"], json!({ "line": 0, "character": 41 }));
    assert_has(&editor.type_in(&PART.replace("$a, $a", "$a")), "operands");
    assert_has(&editor.type_in("def Half : Pat<("), "expected");
    assert_eq!(editor.type_in(PART), json!([]));
    assert_eq!(fs::read_to_string(editor.folder.path().join("part.td")).unwrap(), PART);
    editor.close();
}

#[test]
fn names_lead_to_their_definitions_and_uses() {
    let mut editor = Editor::new();
    let places = editor.ask_at("definition", "(AD");
    let line = ROOT.lines().position(|line| line.starts_with("defm ADD")).unwrap();
    assert_eq!(json!([places[0]["uri"], places[0]["range"]["start"]["line"]]), json!([editor.uri("acorn.td"), line]));
    let class = editor.ask_at("definition", ": Pa");
    let prelude = url::Url::parse(class["uri"].as_str().unwrap()).unwrap().to_file_path().unwrap();
    let line = class["range"]["start"]["line"].as_u64().unwrap() as usize;
    assert!(fs::read_to_string(prelude).unwrap().lines().nth(line).unwrap().starts_with("class Pat<"));
    let uses = editor.ask_at("references", "(AD");
    assert_has(&uses, "/acorn.td");
    assert_has(&uses, "/part.td");
    editor.close();
}

#[test]
fn hover_shows_fields_types_and_encodings() {
    let mut editor = Editor::new();
    let instruction = editor.ask_at("hover", "(AD");
    assert_has(&instruction, "b{15-0} a{3-0} d{3-0} 00000010");
    assert_has(&instruction, "add $d, $a, $b");
    assert_has(&editor.ask_at("hover", "(sh"), "(shl: i32 ($a: i32) (2: i32))");
    editor.close();
}

#[test]
fn a_half_typed_name_is_completed_and_a_file_is_formatted() {
    let mut editor = Editor::new();
    editor.type_in("def : Pat<(shl $a, 1), (SU");
    let items = editor.ask_at("completion", "(SU");
    assert_has(&items, "\"SUBI\"");
    assert!(!items.to_string().contains("\"ADD\""));
    editor.type_in("   def  a ;");
    assert_eq!(editor.ask_at("formatting", "")[0]["newText"].as_str().map(str::trim_end), Some("def a;"));
    editor.close();
}
