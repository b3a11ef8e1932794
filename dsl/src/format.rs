//! Lays out source text. Only the white space between tokens changes, so the records stay the same.
//!
//! The author's line breaks stay, and a line that is too long gains some. The layout follows from the tokens and the
//! breaks alone, so formatting twice changes nothing.

use crate::tokens::{Token, TokenKind, tokens};

const WIDTH: usize = 120;
const STEP: usize = 2;
/// Each round breaks every long line once.
const MOST_ROUNDS: usize = 32;

struct Piece<'a> {
    token: Token<'a>,
    /// The line breaks before it, or else the spaces.
    breaks: usize,
    spaces: usize,
}

/// The whole file, or what a bracket has opened.
#[derive(Default)]
struct Scope<'a> {
    closer: &'a str,
    holds_statements: bool,
    /// The indentation of the line of its closer, and of the lines inside.
    outer: usize,
    inner: usize,
    /// The first word of the statement that is under way, and the indentation of the latest one.
    keyword: Option<&'a str>,
    statement: usize,
    /// Whether the next statement is the body of the latest.
    is_hanging: bool,
    open_ifs: Vec<usize>,
}

/// The text, formatted; or the line of a bracket, string or comment that does not pair up.
pub fn format(source: &str) -> Result<String, usize> {
    let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut pieces = pieces(&source);
    let mut rounds = 0;
    loop {
        let (text, further) = lay_out(&pieces).map_err(|at| source[..at].matches('\n').count() + 1)?;
        if further.is_empty() || rounds == MOST_ROUNDS {
            return Ok(text);
        }
        further.into_iter().for_each(|index| pieces[index].breaks = 1);
        rounds += 1;
    }
}

fn pieces(source: &str) -> Vec<Piece<'_>> {
    let mut pieces: Vec<Piece<'_>> = Vec::new();
    for token in tokens(source) {
        let (before, end) = pieces.last().map_or(("", 0), |last| (last.token.text, last.token.bytes.end));
        let gap = &source[end..token.bytes.start];
        let spaces = match (before, token.text) {
            // What is aligned stays so.
            (_, ":" | "=") if gap.len() > 1 => gap.len(),
            _ if token.kind == TokenKind::Comment => gap.len().max(1),
            (_, "," | ";" | ")") | ("(", _) => 0,
            ("," | "=", _) | (_, "=") => 1,
            _ => gap.len().min(1),
        };
        pieces.push(Piece { token, breaks: gap.matches('\n').count().min(2), spaces });
    }
    pieces
}

fn first_line_width(text: &str) -> usize {
    text.chars().take_while(|&character| character != '\n').count()
}

impl<'a> Scope<'a> {
    /// For a line that starts with `first`, and is `width` wide.
    fn indentation(&self, first: &Token<'_>, width: usize) -> usize {
        match first.text {
            _ if first.kind == TokenKind::Directive => 0,
            text if text == self.closer => self.outer,
            // It gives way to the margin, rather than be broken.
            _ if !self.holds_statements => self.inner.min(WIDTH.saturating_sub(width).max(self.outer + STEP)),
            ":" if self.keyword.is_some() => self.statement + STEP,
            _ if self.keyword.is_some() => self.statement + 2 * STEP,
            "else" => self.open_ifs.last().copied().unwrap_or(self.inner),
            _ if self.is_hanging => self.statement + STEP,
            _ => self.inner,
        }
    }

    /// Follows statements through a token, and says whether it opens a body. `indent` is given if it starts its line.
    fn pass(&mut self, text: &'a str, indent: Option<usize>) -> bool {
        let follows_heading = std::mem::take(&mut self.is_hanging);
        if self.keyword.is_none() && text != "{" {
            (self.keyword, self.statement) = (Some(text), indent.unwrap_or(self.statement));
            match text {
                "if" => self.open_ifs.push(self.statement),
                "else" => drop(self.open_ifs.pop()),
                _ => {}
            }
        }
        let is_body =
            text == "{" && (follows_heading || matches!(self.keyword, Some("def" | "class" | "multiclass" | "defset")));
        self.is_hanging = matches!(text, "in" | "then" | "else");
        if is_body || self.is_hanging || text == ";" || self.keyword == Some("include") && text != "include" {
            self.keyword = None;
        }
        is_body
    }
}

/// The text, and the pieces before which its long lines should break; or else the offset of what does not pair up.
fn lay_out(pieces: &[Piece<'_>]) -> Result<(String, Vec<usize>), usize> {
    let (mut out, mut further, mut index) = (String::new(), Vec::new(), 0);
    let (mut scope, mut outer) = (Scope { holds_statements: true, ..Scope::default() }, Vec::new());
    for line in pieces.chunk_by(|_, next| next.breaks == 0) {
        let on_first_row =
            line.iter().position(|piece| piece.token.text.contains('\n')).map_or(line.len(), |at| at + 1);
        let width: usize = line[..on_first_row].iter().map(|it| it.spaces + first_line_width(it.token.text)).sum();
        let indent = scope.indentation(&line[0].token, width - line[0].spaces);
        out += &"\n".repeat(if out.is_empty() { 0 } else { line[0].breaks });
        let (mut column, mut best, mut is_long) = (0, None, false);
        for (position, Piece { token, spaces, .. }) in line.iter().enumerate() {
            let spaces = if position == 0 { indent } else { *spaces };
            out.extend(std::iter::repeat_n(' ', spaces));
            out += token.text;
            // The shallowest place in the right half of the line is the best, and of those the last.
            let may_break = position > 0 && token.kind != TokenKind::Comment && spaces > 0 && !is_long;
            if may_break && (line[position - 1].token.text == "," || matches!(token.text, "#" | ":")) {
                best = best.max(Some((column > WIDTH / 2, std::cmp::Reverse(outer.len()), index + position)));
            }
            is_long |= column + spaces + first_line_width(token.text) > WIDTH && token.kind != TokenKind::Comment;
            column = token
                .text
                .rsplit_once('\n')
                .map_or(column + spaces + first_line_width(token.text), |it| first_line_width(it.1));
            let is_code = !matches!(token.kind, TokenKind::Comment | TokenKind::Directive);
            match token.text {
                _ if token.kind == TokenKind::Unfinished => return Err(token.bytes.start),
                text if text == scope.closer => scope = outer.pop().map(|(_, scope)| scope).unwrap_or_default(),
                ")" | "]" | "}" | ">" => return Err(token.bytes.start),
                text => {
                    let is_body =
                        is_code && scope.holds_statements && scope.pass(text, (position == 0).then_some(indent));
                    let Some(kind) = ["(", "[", "{", "<"].iter().position(|&opener| opener == text) else { continue };
                    let base = if is_body { scope.statement } else { indent };
                    let next = line.get(position + 1).filter(|next| !is_body && next.token.kind != TokenKind::Comment);
                    let (closer, inner) =
                        ([")", "]", "}", ">"][kind], next.map_or(base + STEP, |next| column + next.spaces));
                    let new = Scope {
                        closer,
                        holds_statements: is_body,
                        outer: base,
                        inner,
                        statement: inner,
                        ..Scope::default()
                    };
                    outer.push((token.bytes.start, std::mem::replace(&mut scope, new)));
                    if outer.len() > WIDTH {
                        return Err(token.bytes.start);
                    }
                }
            }
        }
        further.extend(best.filter(|_| is_long).map(|(.., index)| index));
        index += line.len();
    }
    out.extend((!out.is_empty()).then_some('\n'));
    outer.last().map_or(Ok((out, further)), |&(start, _)| Err(start))
}
