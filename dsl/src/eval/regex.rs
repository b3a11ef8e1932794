//! `!match` and `!instances`, whose patterns are POSIX extended regular expressions over bytes.

use std::cmp::Ordering;
use std::fmt::Write;
use std::rc::Rc;

use regex_lite::Regex;

use super::fold::Moment;
use super::{Eval, Evaluator, Vals};
use crate::model::{Symbol, Type, Val};

pub(super) struct Pattern {
    regex: Regex,
    states: usize,
}

impl Evaluator {
    fn regex(&mut self, pattern: Symbol) -> Eval<Rc<Pattern>> {
        const STEPS_TO_COMPILE: usize = 200;
        if let Some(regex) = self.patterns.get(&pattern) {
            return Ok(Rc::clone(regex));
        }
        self.spend(STEPS_TO_COMPILE + 4 * self.store.symbols[pattern].len())?;
        let compiled = translate(&self.store.symbols[pattern]).map_err(str::to_owned).and_then(|translated| {
            let regex = Regex::new(&translated).map_err(|cause| cause.to_string())?;
            Ok(Pattern { regex, states: states(&translated) })
        });
        match compiled {
            Ok(compiled) => {
                self.spend(8 * compiled.states)?;
                Ok(Rc::clone(self.patterns.entry(pattern).or_insert(Rc::new(compiled))))
            }
            Err(cause) => Err(self.error(format!("invalid pattern {}: {cause}", self.quote(Val::string(pattern))))),
        }
    }

    pub(super) fn matches(&mut self, pattern: Symbol, text: Symbol) -> Eval<bool> {
        let Pattern { regex, states } = &*self.regex(pattern)?;
        self.spend((1 + self.store.symbols[text].len()) * (1 + states / 4))?;
        Ok(regex.is_match(&self.store.symbols[text].iter().map(|&byte| char::from(byte)).collect::<String>()))
    }

    pub(super) fn instances_of(&mut self, ty: Type, pattern: Val, moment: Moment) -> Eval<Option<Val>> {
        let Some(pattern) = self.store.text(pattern).filter(|_| moment.is_last || moment.record.is_none()) else {
            return Ok(None);
        };
        self.regex(pattern)?;
        self.spend(self.store.defs.len())?;
        let mut found = Vec::new();
        for place in 0..self.store.defs.len() {
            let def = self.store.defs[place];
            if self.store.is_subtype(self.store[def].ty, ty)
                && let Some(name) = self.store.record_symbol(def)
                && self.matches(pattern, name)?
            {
                found.push(def);
            }
        }
        found.sort_by(|&left, &right| natural_order(self.store.record_name(left), self.store.record_name(right)));
        self.make_list(ty, &found.into_iter().map(Val::def).collect::<Vals>()).map(Some)
    }
}

/// Byte order, except that of two runs of digits the longer comes later.
fn natural_order(mut left: &[u8], mut right: &[u8]) -> Ordering {
    let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    while !left.is_empty() && !right.is_empty() {
        let (left_run, right_run) = (digits(left), digits(right));
        let step = left_run.min(right_run).max(1);
        let by_length = if left_run > 0 && right_run > 0 { left_run.cmp(&right_run) } else { Ordering::Equal };
        let order = by_length.then(left[..step].cmp(&right[..step]));
        if order.is_ne() {
            return order;
        }
        (left, right) = (&left[step..], &right[step..]);
    }
    left.len().cmp(&right.len())
}

/// The pattern in regex-lite's syntax, with each byte standing for the character of that number.
fn translate(mut pattern: &[u8]) -> Result<String, &'static str> {
    let mut out = "(?s)".to_owned();
    loop {
        pattern = match pattern {
            [] => return Ok(out),
            [b'\\'] => return Err("it ends in a backslash"),
            [b'\\', b'1'..=b'9', ..] => return Err("back-references are not supported"),
            [b'\\', escaped, rest @ ..] => literal(&mut out, *escaped, rest),
            [b'[', rest @ ..] => translate_set(&mut out, rest)?,
            [b'(', b'?', ..] => return Err("`?` has nothing to repeat"),
            [b'{', b'0'..=b'9', ..] => {
                let end = pattern.iter().position(|&byte| byte == b'}').ok_or("`{` has no `}`")?;
                out.extend(pattern[..=end].iter().map(|&byte| char::from(byte)));
                &pattern[end + 1..]
            }
            [special @ (b'^' | b'$' | b'.' | b'|' | b'(' | b')' | b'*' | b'+' | b'?'), rest @ ..] => {
                out.push(char::from(*special));
                rest
            }
            [plain, rest @ ..] => literal(&mut out, *plain, rest),
        };
    }
}

/// About how many states a translated pattern compiles to: a counted repeat copies what it repeats.
fn states(translated: &str) -> usize {
    let (mut total, mut last_start, mut groups) = (0_usize, 0, Vec::new());
    for (at, byte) in translated.bytes().enumerate() {
        match byte {
            b'(' => groups.push(total),
            b')' => last_start = groups.pop().unwrap_or(0),
            b'{' => {
                let bounds = translated[at + 1..].split('}').next().unwrap_or("").split(',');
                let copies = bounds.filter_map(|bound| bound.parse().ok()).max().unwrap_or(1_usize);
                total = last_start + (total - last_start) * copies;
            }
            b'\\' | b'.' | b'[' => (last_start, total) = (total, total + 1),
            b'|' | b'*' | b'+' | b'?' | b'^' | b'$' => total += 1,
            _ => {}
        }
    }
    total
}

fn literal<'p>(out: &mut String, byte: u8, rest: &'p [u8]) -> &'p [u8] {
    _ = write!(out, "\\x{byte:02x}");
    rest
}

/// Translates what follows a `[`, and returns what follows its `]`. A backslash is an ordinary member.
fn translate_set<'p>(out: &mut String, pattern: &'p [u8]) -> Result<&'p [u8], &'static str> {
    for (boundary, translated) in [(b"[:<:]]", r"\b{start}"), (b"[:>:]]", r"\b{end}")] {
        if let Some(rest) = pattern.strip_prefix(boundary) {
            out.push_str(translated);
            return Ok(rest);
        }
    }
    let members = pattern.strip_prefix(b"^").unwrap_or(pattern);
    out.push_str(if members.len() < pattern.len() { "[^" } else { "[" });
    let mut rest = members;
    loop {
        rest = match rest {
            [] => return Err("`[` has no `]`"),
            [b']', after @ ..] if rest.len() < members.len() => {
                out.push(']');
                return Ok(after);
            }
            [b'[', b':', ..] => {
                let end = rest.windows(2).position(|pair| pair == b":]").ok_or("`[:` has no `:]`")? + 2;
                out.extend(rest[..end].iter().map(|&byte| char::from(byte)));
                &rest[end..]
            }
            [b'[', b'.' | b'=', member, b'.' | b'=', b']', after @ ..] => literal(out, *member, after),
            [first, b'-', last, after @ ..] if *last != b']' => {
                literal(out, *first, after);
                out.push('-');
                literal(out, *last, after)
            }
            [member, after @ ..] => literal(out, *member, after),
        };
    }
}
