//! Macros, repetition and conditions. They work on the queue of statements, so nothing here recurses.

use std::rc::Rc;

use super::Parser;
use super::lines::{is_word, split_word, squeezed, statements, token_length};
use super::unit::Definition;

/// How much text all the macros and repetitions of a unit may give.
const MOST_BYTES: usize = 64 << 20;

#[derive(Clone, Debug)]
pub struct Macro {
    /// Each with its default.
    parameters: Vec<(Vec<u8>, Vec<u8>)>,
    is_variadic: bool,
    body: Vec<u8>,
}

/// A list whose items commas separate, or spaces between words.
fn items(text: &[u8]) -> Vec<Vec<u8>> {
    let (mut all, mut depth, text) = (vec![Vec::new()], 0, squeezed(text, ""));
    let mut rest = &text[..];
    while let Some(&first) = rest.first() {
        let token;
        (token, rest) = rest.split_at(token_length(rest));
        depth += i32::from(b"([{".contains(&first)) - i32::from(b")]}".contains(&first));
        match (token, all.last_mut()) {
            (b"," | b" ", _) if depth == 0 => all.push(Vec::new()),
            ([b'"', inside @ .., b'"'], Some(item)) => item.extend_from_slice(inside),
            (_, item) => item.into_iter().for_each(|item| item.extend_from_slice(token)),
        }
    }
    all.truncate(if text.is_empty() { 0 } else { all.len() });
    all
}

/// The word that says what a statement does, after any labels.
fn keyword(mut statement: &[u8]) -> Vec<u8> {
    while let (_, [b':', rest @ ..]) = split_word(statement) {
        statement = rest.trim_ascii_start();
    }
    split_word(statement).0.to_ascii_lowercase()
}

impl Parser<'_> {
    /// Takes the statements up to one of `ends`, which it gives too, past any nested blocks.
    fn block(&mut self, opens: impl Fn(&[u8]) -> bool, ends: &[&str]) -> Result<(Vec<u8>, Vec<u8>), String> {
        let (mut body, mut depth) = (Vec::new(), 0);
        while let Some(statement) = self.state.queue.pop() {
            let word = keyword(&statement);
            if depth == 0 && ends.iter().any(|end| end.as_bytes() == word) {
                return Ok((body, statement));
            }
            depth += i32::from(opens(&word)) - i32::from(word == ends[0].as_bytes());
            body.extend(statement.into_iter().chain([b'\n']));
        }
        Err(format!("`{}` is missing", ends[0]))
    }

    fn substitute(&mut self, mut body: &[u8], values: &[(Vec<u8>, Vec<u8>)], out: &mut Vec<u8>) -> Result<(), String> {
        self.state.expansions += 1;
        let start = out.len();
        while let Some(at) = memchr::memchr(b'\\', body).filter(|_| out.len() <= MOST_BYTES) {
            out.extend_from_slice(&body[..at]);
            body = &body[at + 1..];
            let word = &body[..body.iter().take_while(|&&byte| is_word(byte) && byte != b'.').count()];
            match (body, values.iter().find(|(name, _)| name == word)) {
                ([b'(', b')', rest @ ..], _) => body = rest,
                ([b'@', rest @ ..], _) => {
                    out.extend(super::template::unique(self.state.serial, self.state.expansions).to_string().bytes());
                    body = rest;
                }
                (_, Some((_, value))) => {
                    out.extend_from_slice(value);
                    body = &body[word.len()..];
                }
                _ => out.push(b'\\'),
            }
        }
        out.extend_from_slice(body);
        self.state.expanded_bytes += out.len() - start + 64;
        if self.state.expanded_bytes > MOST_BYTES { Err("macros give more than 64 MiB of text".into()) } else { Ok(()) }
    }

    fn condition(&mut self, name: &str, arguments: &[u8]) -> Option<bool> {
        self.load(squeezed(arguments, ""));
        let holds = match name {
            ".ifdef" | ".ifndef" | ".ifnotdef" => {
                let symbol = self.name()?;
                let own = self.state.by_name.get(&symbol).map(|&it| self.state.unit.symbols[it as usize].definition);
                (own.is_some_and(|it| it != Definition::Elsewhere) || self.inherited.numbers.contains_key(&symbol))
                    == (name == ".ifdef")
            }
            ".ifb" | ".ifnb" => return Some(arguments.is_empty() == (name == ".ifb")),
            ".ifc" | ".ifnc" => return Some(matches!(&items(arguments)[..], [a, b] if a == b) == (name == ".ifc")),
            ".if" | ".ifne" | ".elseif" => self.number()? != 0,
            ".ifeq" => self.number()? == 0,
            ".ifgt" => self.number()? > 0,
            ".ifge" => self.number()? >= 0,
            ".iflt" => self.number()? < 0,
            ".ifle" => self.number()? <= 0,
            _ => return None,
        };
        self.rest().is_empty().then_some(holds)
    }

    /// Drops the arms of a condition up to the first that holds. `arm` is `None` once one has been taken.
    fn choose_arm(&mut self, mut arm: Option<(String, Vec<u8>)>) -> Result<(), String> {
        loop {
            if let Some((name, arguments)) = &arm {
                let wrong = || format!("`{name}` can't take the arguments `{}`", arguments.escape_ascii());
                if name == ".else" || self.condition(name, arguments).ok_or_else(wrong)? {
                    self.state.open_conditions += 1;
                    return Ok(());
                }
            }
            let (_, end) = self.block(|word| word.starts_with(b".if"), &[".endif", ".else", ".elseif"])?;
            let (name, arguments) = (String::from_utf8_lossy(&keyword(&end)).into_owned(), split_word(&end).1.to_vec());
            if name == ".endif" {
                return Ok(());
            }
            arm = arm.map(|_| (name, arguments));
        }
    }

    fn define_macro(&mut self, arguments: &[u8]) -> Result<(), String> {
        let (name, parameters) = split_word(arguments);
        let parameters = items(parameters.strip_prefix(b",").unwrap_or(parameters));
        let is_variadic = parameters.last().is_some_and(|last| last.ends_with(b":vararg"));
        let read = |item: &Vec<u8>| {
            let default = item.iter().position(|&byte| byte == b'=').map_or(&[][..], |at| &item[at + 1..]);
            (split_word(item).0.to_vec(), default.to_vec())
        };
        let (parameters, body) =
            (parameters.iter().map(read).collect(), self.block(|word| word == b".macro", &[".endm", ".endmacro"])?.0);
        self.state.macros.insert(
            String::from_utf8_lossy(name).to_ascii_lowercase(),
            Rc::new(Macro { parameters, is_variadic, body }),
        );
        Ok(())
    }

    /// Says whether the statement is one of these, or the use of a macro.
    pub(super) fn preprocess(&mut self, name: &str, arguments: &[u8]) -> Result<bool, String> {
        let is_loop = |word: &[u8]| matches!(word, b".rept" | b".irp" | b".irpc");
        let mut text = Vec::new();
        match name {
            ".macro" => self.define_macro(arguments)?,
            ".purgem" => drop(self.state.macros.remove(&String::from_utf8_lossy(arguments).to_ascii_lowercase())),
            ".rept" => {
                self.load(squeezed(arguments, ""));
                let count = self.number().filter(|_| self.rest().is_empty()).ok_or("`.rept` needs a number")?;
                let (body, _) = self.block(is_loop, &[".endr"])?;
                (0..count).try_for_each(|_| self.substitute(&body, &[], &mut text))?;
            }
            ".irp" | ".irpc" => {
                let ((body, _), list) = (self.block(is_loop, &[".endr"])?, items(arguments));
                let (parameter, values) = list.split_first().ok_or("`.irp` needs a name")?;
                for value in values.iter().flat_map(|it| it.chunks(if name == ".irpc" { 1 } else { usize::MAX })) {
                    self.substitute(&body, &[(parameter.clone(), value.to_vec())], &mut text)?;
                }
            }
            ".else" | ".elseif" | ".endif" => {
                self.state.open_conditions =
                    self.state.open_conditions.checked_sub(1).ok_or(format!("`{name}` has no `.if`"))?;
                if name != ".endif" {
                    self.choose_arm(None)?;
                }
            }
            _ if name.starts_with(".if") => self.choose_arm(Some((name.into(), arguments.to_vec())))?,
            _ => {
                let own = self.state.macros.get(name).cloned();
                let Some(used) = own.as_deref().or(self.inherited.macros.get(name)) else { return Ok(false) };
                let (mut values, mut given) = (used.parameters.clone(), items(arguments));
                if used.is_variadic && given.len() > values.len() {
                    let rest = given.split_off(values.len() - 1).join(&b","[..]);
                    given.push(rest);
                }
                for (position, item) in given.iter().enumerate().filter(|(_, item)| !item.is_empty()) {
                    let (word, rest) = split_word(item);
                    let named = values.iter().position(|(name, _)| name == word).zip(rest.strip_prefix(b"="));
                    let (position, item) = named.unwrap_or((position, item));
                    values.get_mut(position).ok_or(format!("`{name}` has too many arguments"))?.1 = item.to_vec();
                }
                self.substitute(&used.body, &values, &mut text)?;
            }
        }
        self.state.queue.extend(statements(self.target, &text).into_iter().rev());
        Ok(true)
    }
}
