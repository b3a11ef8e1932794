//! The reference for the prelude, in Markdown, from its declarations and their comments.

use crate::PRELUDE;
use dagsel_dsl::{TokenKind, tokens};
use std::fmt::Write;

/// These hold rules and routines, not declarations.
const LEFT_OUT: [&str; 4] = ["prelude.td", "combines.td", "expansions.td", "libcalls.td"];

/// A comment that starts its line outside of all brackets becomes prose. All else is quoted, with its own comments.
pub fn reference() -> String {
    let mut out = String::from(
        "# The prelude\n\nWhat `include \"dagsel/prelude.td\"` declares. \
         `dagsel-tblgen --reference` writes this page.\n",
    );
    for (name, text) in PRELUDE.iter().filter(|(name, _)| !LEFT_OUT.iter().any(|own| name.ends_with(own))) {
        _ = writeln!(out, "\n## {name}");
        let (mut depth, mut done, mut is_in_prose) = (0, 0, false);
        let quote = |out: &mut String, code: &str| _ = write!(out, "\n```tablegen\n{}\n```\n", code.trim());
        for token in tokens(text) {
            depth += i32::from(matches!(token.text, "(" | "[" | "{" | "<"))
                - i32::from(matches!(token.text, ")" | "]" | "}" | ">"));
            let before = &text[done..token.bytes.start];
            if token.kind == TokenKind::Comment && depth == 0 && (before.is_empty() || before.ends_with('\n')) {
                if !before.trim().is_empty() {
                    quote(&mut out, before);
                }
                out.extend((!is_in_prose || before != "\n").then_some('\n'));
                _ = writeln!(out, "{}", token.text.trim_start_matches('/').trim());
                (done, is_in_prose) = (token.bytes.end, true);
            }
        }
        quote(&mut out, &text[done..]);
    }
    out
}
