//! The syntax tree: pest's pairs in one flat array, which can cross threads.

use std::ops::Range;

use pest::{Parser, Token};

use super::STATEMENT_WORDS;
use super::preprocess::{is_word_byte, too_deep};
use crate::{Diagnostic, Span, limits};

#[derive(pest_derive::Parser)]
#[grammar = "syntax/tablegen.pest"]
pub(crate) struct Grammar;

/// A node is followed by its descendants, which end before `after`.
struct Node {
    rule: Rule,
    span: Span,
    after: u32,
}

pub(super) struct Tree<'t> {
    text: &'t str,
    nodes: Vec<Node>,
}

impl<'t> Tree<'t> {
    /// Parses the statements in these bytes of the preprocessor's output.
    pub fn parse(text: &'t str, bytes: Range<usize>) -> Result<Tree<'t>, Box<Diagnostic>> {
        // The grammar accepts any text, so pest fails only for lack of stack.
        let pairs = Grammar::parse(Rule::file, &text[bytes.clone()]);
        let tokens = pairs.map_err(|_| too_deep(token_at(text, bytes.start)))?.tokens();
        let mut nodes: Vec<Node> = Vec::with_capacity(tokens.len() / 2);
        let mut open = Vec::new();
        for token in tokens {
            match token {
                Token::Start { rule: Rule::EOI, .. } => break,
                Token::Start { rule, pos } => {
                    let start = bytes.start + pos.pos();
                    if let Some(wanted) = wanted_by(rule) {
                        return Err(Box::new(syntax_error(text, start, rule, wanted)));
                    }
                    if open.len() > limits::NESTING {
                        return Err(too_deep(token_at(text, start)));
                    }
                    open.push(nodes.len());
                    nodes.push(Node { rule, span: Span::new(start..start), after: 0 });
                }
                Token::End { pos, .. } => {
                    let after = nodes.len() as u32;
                    let node = &mut nodes[open.pop().expect("pest's tokens are balanced")];
                    node.span.end = (bytes.start + pos.pos()) as u32;
                    node.after = after;
                }
            }
        }
        Ok(Tree { text, nodes })
    }

    pub fn roots(&self) -> Cursor<'_> {
        Cursor { tree: self, at: 0, end: self.nodes.len() as u32, reached: 0 }
    }
}

fn wanted_by(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::want_angle => "`,` or `>`",
        Rule::want_block => "`{`",
        Rule::want_body => "`{` or `;`",
        Rule::want_brace => "`,` or `}`",
        Rule::want_colon => "`:`",
        Rule::want_comma => "`,`",
        Rule::want_equals => "`=`",
        Rule::want_in => "`in`",
        Rule::want_item => "a field, a `let` or `}`",
        Rule::want_name => "a name",
        Rule::want_open => "`(`",
        Rule::want_paren => "`,` or `)`",
        Rule::want_semi => "`;`",
        Rule::want_square => "`,` or `]`",
        Rule::want_statement => "a statement",
        Rule::want_then => "`then`",
        Rule::want_type => "a type",
        Rule::want_value => "a value",
        _ => return None,
    })
}

/// The word or character at `start`, or after the space that stands there.
fn token_at(text: &str, start: usize) -> Span {
    let start = start + usize::from(text[start..].starts_with(' '));
    let word = text[start..].bytes().take_while(|&byte| is_word_byte(byte)).count();
    Span::new(start..text.ceil_char_boundary(start + word.max(1)))
}

fn syntax_error(text: &str, at: usize, rule: Rule, wanted: &str) -> Diagnostic {
    let (before, span) = (Span::new(at.saturating_sub(1)..at), token_at(text, at));
    let found = &text[span.start as usize..span.end as usize];
    let shown = match found {
        "" => return Diagnostic::error(format!("expected {wanted}, but the input ends")).primary(before, "after this"),
        "\"" => "a string".to_owned(),
        _ if found.bytes().all(|byte| byte.is_ascii_graphic()) => format!("`{found:.60}`"),
        _ => format!("the character {}", found.escape_unicode()),
    };
    let error = Diagnostic::error(format!("expected {wanted}, found {shown}"));
    match rule {
        Rule::want_semi | Rule::want_body => error.primary(before, "after this").secondary(span, ""),
        Rule::want_statement if found == ";" => error.primary(span, "").help("no `;` follows a closing brace"),
        Rule::want_statement => error.primary(span, "").suggest(found, STATEMENT_WORDS.into_iter().chain(["include"])),
        _ => error.primary(span, ""),
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Syntax<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl<'t> Syntax<'t> {
    fn node(self) -> &'t Node {
        &self.tree.nodes[self.index as usize]
    }

    pub fn rule(self) -> Rule {
        self.node().rule
    }

    pub fn span(self) -> Span {
        self.node().span
    }

    pub fn text(self) -> &'t str {
        &self.tree.text[self.span().start as usize..self.span().end as usize]
    }

    pub fn children(self) -> Cursor<'t> {
        Cursor { tree: self.tree, at: self.index + 1, end: self.node().after, reached: self.span().start }
    }
}

/// Walks over siblings.
#[derive(Clone)]
pub(crate) struct Cursor<'t> {
    tree: &'t Tree<'t>,
    at: u32,
    end: u32,
    /// Where the last node that was taken ends.
    reached: u32,
}

impl<'t> Cursor<'t> {
    pub fn peek(&self) -> Option<Syntax<'t>> {
        (self.at < self.end).then_some(Syntax { tree: self.tree, index: self.at })
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.end
    }

    pub fn is_at(&self, rule: Rule) -> bool {
        self.peek().is_some_and(|next| next.rule() == rule)
    }

    pub fn eat(&mut self, rule: Rule) -> Option<Syntax<'t>> {
        if self.is_at(rule) { self.next() } else { None }
    }

    /// The next node, where the grammar promises one.
    pub fn advance(&mut self) -> Syntax<'t> {
        self.next().expect("the grammar promises a node here")
    }

    /// From `first` to the last node that was taken.
    pub fn span_since(&self, first: Span) -> Span {
        Span { start: first.start, end: self.reached }
    }
}

impl<'t> Iterator for Cursor<'t> {
    type Item = Syntax<'t>;

    fn next(&mut self) -> Option<Syntax<'t>> {
        let next = self.peek()?;
        (self.at, self.reached) = (next.node().after, next.span().end);
        Some(next)
    }
}
