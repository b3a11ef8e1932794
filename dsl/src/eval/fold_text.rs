//! Folds the operators on strings. Positions and lengths count bytes.

use std::io::Write;

use memchr::memmem;

use super::{Eval, Evaluator};
use crate::limits;
use crate::model::{Kind, Op, Store, Symbol, Type, Val};

impl Evaluator {
    pub(super) fn fold_text(&mut self, op: Op, operands: &[Val]) -> Eval<Option<Val>> {
        let text = |place: usize| operands.get(place).and_then(|&operand| self.store.text(operand));
        let int = |place: usize| operands.get(place).and_then(|&operand| self.store.int(operand));
        let result = match (op, text(0), text(1)) {
            (Op::StrConcat, Some(left), Some(right)) => {
                self.make_text(self.is_code(operands[0]) || self.is_code(operands[1]), |store, out| {
                    out.extend_from_slice(&store.symbols[left]);
                    out.extend_from_slice(&store.symbols[right]);
                })
            }
            (Op::ToLower, Some(text), _) => {
                self.make_text(false, |store, out| out.extend(store.symbols[text].iter().map(u8::to_ascii_lowercase)))
            }
            (Op::ToUpper, Some(text), _) => {
                self.make_text(false, |store, out| out.extend(store.symbols[text].iter().map(u8::to_ascii_uppercase)))
            }
            (Op::Repr, ..) if self.store.is_concrete(operands[0]) => {
                let text = self.store.repr(operands[0], limits::STRING_BYTES);
                self.spend(text.len() / 2)?;
                self.make_text(false, |_, out| *out = text)
            }
            (Op::Substr, Some(text), _) if let (Some(start), Some(length)) = (int(1), int(2)) => {
                let start = self.position_in(text, start, op)?;
                let length = usize::try_from(length).map_err(|_| self.error("the length of `!substr` is negative"))?;
                self.make_text(self.is_code(operands[0]), |store, out| {
                    let rest = &store.symbols[text][start..];
                    out.extend_from_slice(&rest[..length.min(rest.len())]);
                })
            }
            (Op::Find, Some(text), Some(wanted)) if let Some(start) = int(2) => {
                let start = self.position_in(text, start, op)?;
                let rest = &self.store.symbols[text][start..];
                let found = memmem::find(rest, &self.store.symbols[wanted]);
                self.spend(found.unwrap_or(rest.len()) / 64)?;
                Ok(self.store.new_int(found.map_or(-1, |offset| (start + offset) as i64)))
            }
            (Op::Subst, Some(target), Some(replacement)) if let Some(subject) = text(2) => {
                self.replace(target, replacement, subject)
            }
            (Op::Match, Some(text), Some(pattern)) => self.matches(pattern, text).map(Val::bit),
            (Op::Interleave, _, Some(separator)) => return self.interleave(operands[0], separator),
            _ => return Ok(None),
        };
        result.map(Some)
    }

    fn is_code(&self, value: Val) -> bool {
        matches!(self.store.kind(value), Kind::Code(..))
    }

    fn position_in(&mut self, text: Symbol, position: i64, op: Op) -> Eval<usize> {
        let length = self.store.symbols[text].len();
        usize::try_from(position).ok().filter(|&position| position <= length).ok_or_else(|| {
            self.error(format!("`!{}` cannot start at {position} in a string of {length} bytes", op.name()))
        })
    }

    fn replace(&mut self, target: Symbol, replacement: Symbol, subject: Symbol) -> Eval<Val> {
        if self.store.symbols[target].is_empty() {
            return Err(self.error("`!subst` cannot replace the empty string"));
        }
        self.spend(self.store.symbols[subject].len() / 16)?;
        self.make_text(false, |store, out| {
            let (target, subject) = (&store.symbols[target], &store.symbols[subject]);
            let mut copied = 0;
            for found in memmem::find_iter(subject, target) {
                if out.len() > limits::STRING_BYTES {
                    return;
                }
                out.extend_from_slice(&subject[copied..found]);
                out.extend_from_slice(&store.symbols[replacement]);
                copied = found + target.len();
            }
            out.extend_from_slice(&subject[copied..]);
        })
    }

    fn interleave(&mut self, list: Val, separator: Symbol) -> Eval<Option<Val>> {
        self.spend(self.store.operands(list).len())?;
        let Some(items) = self.store.list(list) else { return Ok(None) };
        let of_strings = self.store.type_of(list) == Type::STRINGS;
        let is_known = |&item: &Val| match of_strings {
            true => self.store.text(item).is_some(),
            false => self.store.number(item).is_some(),
        };
        if !items.iter().all(is_known) {
            return Ok(None);
        }
        // llvm-tblgen overlooks whether the first item is code.
        let is_code = items.iter().skip(1).any(|&item| self.is_code(item));
        let write = |store: &Store, out: &mut Vec<u8>| {
            for (place, &item) in store.operands(list).iter().enumerate() {
                if out.len() > limits::STRING_BYTES {
                    return;
                } else if place > 0 {
                    out.extend_from_slice(&store.symbols[separator]);
                }
                match store.text(item) {
                    Some(text) => out.extend_from_slice(&store.symbols[text]),
                    None => _ = write!(out, "{}", store.number(item).unwrap_or_default()),
                }
            }
        };
        self.make_text(is_code, write).map(Some)
    }
}
