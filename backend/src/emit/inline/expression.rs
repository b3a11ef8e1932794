//! The words, numbers and expressions of a statement, and the symbols that they name.

use super::Parser;
use super::lines::{is_word, token_length};
use super::unit::{AsmSymbol, Definition, Expression};

const MOST_DEPTH: u32 = 64;

/// With their precedence in GNU `as`. A longer one comes before any that it starts with.
#[rustfmt::skip]
const OPERATORS: [(&str, u8); 19] = [
    ("<<", 4), (">>", 4), ("==", 1), ("!=", 1), ("<>", 1), ("<=", 1), (">=", 1), ("&&", 0), ("||", 0),
    ("*", 4), ("/", 4), ("%", 4), ("|", 3), ("&", 3), ("^", 3), ("+", 2), ("-", 2), ("<", 1), (">", 1),
];

fn negated(value: Expression) -> Expression {
    Expression { plus: value.minus, minus: value.plus, addend: value.addend.wrapping_neg(), ..value }
}

fn sum(a: Expression, b: Expression) -> Option<Expression> {
    let either = |a: Option<u32>, b: Option<u32>| (a.is_none() || b.is_none()).then_some(a.or(b));
    let (plus, minus, addend) = (either(a.plus, b.plus)?, either(a.minus, b.minus)?, a.addend.wrapping_add(b.addend));
    Some(if plus == minus {
        Expression::constant(addend)
    } else {
        Expression { plus, minus, addend, suffix: a.suffix.max(b.suffix) }
    })
}

fn apply(operator: &str, a: Expression, b: Expression) -> Option<Expression> {
    let (a, b) = match operator {
        "+" => return sum(a, b),
        "-" => return sum(a, negated(b)),
        _ => (a.number()?, b.number()?),
    };
    Some(Expression::constant(match operator {
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b)?,
        "%" => a.checked_rem(b)?,
        "<<" => a.unbounded_shl(b.try_into().ok()?),
        ">>" => (a as u64).unbounded_shr(b.try_into().ok()?) as i64,
        "|" => a | b,
        "&" => a & b,
        "^" => a ^ b,
        "&&" => (a != 0 && b != 0).into(),
        "||" => (a != 0 || b != 0).into(),
        "==" => -i64::from(a == b),
        "<" => -i64::from(a < b),
        ">" => -i64::from(a > b),
        "<=" => -i64::from(a <= b),
        ">=" => -i64::from(a >= b),
        _ => -i64::from(a != b),
    }))
}

pub fn integer(word: &[u8]) -> Option<i64> {
    let (digits, radix) = match word {
        [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        [b'0', b'b' | b'B', digits @ ..] => (digits, 2),
        [b'0', digits @ ..] if !digits.is_empty() => (digits, 8),
        _ => (word, 10),
    };
    u64::from_str_radix(str::from_utf8(digits).ok()?, radix).ok().map(|number| number as i64)
}

/// What stands between quotes, without its escapes.
fn unescaped(mut text: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    while let [first, rest @ ..] = text {
        let digits = |rest: &[u8], radix, most| {
            let values = rest.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
            values.fold((0u8, 0), |(all, count), digit| (all.wrapping_mul(radix as u8) | digit as u8, count + 1))
        };
        let (byte, length) = match (first, rest) {
            (b'\\', [b'0'..=b'7', ..]) => digits(rest, 8, 3),
            (b'\\', [b'x', rest @ ..]) => {
                Some(digits(rest, 16, usize::MAX)).map(|(it, count)| (it, count + 1)).unwrap_or_default()
            }
            (b'\\', [letter, ..]) => {
                (b"bfnrt".iter().position(|it| it == letter).map_or(*letter, |at| b"\x08\x0C\n\r\t"[at]), 1)
            }
            _ => (*first, 0),
        };
        out.push(byte);
        text = &rest[length..];
    }
    out
}

impl Parser<'_> {
    /// What is still to be read of the statement.
    pub fn rest(&self) -> &[u8] {
        &self.state.text[self.state.at..]
    }

    pub(super) fn load(&mut self, text: Vec<u8>) {
        (self.state.text, self.state.at) = (text, 0);
    }

    /// Goes back to where it was if `read` fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.state.at;
        read(self).or_else(|| {
            self.state.at = start;
            None
        })
    }

    /// Passes over `text`, in either case, if it comes next.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.rest().get(..text.len()).is_some_and(|it| it.eq_ignore_ascii_case(text.as_bytes()));
        self.state.at += if is_there { text.len() } else { 0 };
        is_there
    }

    pub fn expect(&mut self, text: &str) -> Option<()> {
        self.eat(text).then_some(())
    }

    pub fn take_while(&mut self, test: impl Fn(u8) -> bool) -> Vec<u8> {
        let word: Vec<_> = self.rest().iter().copied().take_while(|&byte| test(byte)).collect();
        self.state.at += word.len();
        word
    }

    fn quoted(&mut self, quote: u8) -> Option<Vec<u8>> {
        let [first, inside @ .., last] = self.rest().get(..token_length(self.rest()))? else { return None };
        let (text, length) = ((*first == quote && *last == quote).then(|| unescaped(inside))?, inside.len() + 2);
        self.state.at += length;
        Some(text)
    }

    pub(super) fn string(&mut self) -> Option<Vec<u8>> {
        self.quoted(b'"')
    }

    pub(super) fn name(&mut self) -> Option<Vec<u8>> {
        let starts = self.rest().first().is_some_and(|&first| is_word(first) && !first.is_ascii_digit());
        let name = if starts { self.take_while(|byte| is_word(byte) || byte == b'$') } else { self.string()? };
        (!name.is_empty() && !name.contains(&0)).then_some(name)
    }

    pub(super) fn new_symbol(&mut self, name: Vec<u8>) -> u32 {
        self.state.unit.symbols.push(AsmSymbol { name, source: self.state.source, ..AsmSymbol::default() });
        self.state.unit.symbols.len() as u32 - 1
    }

    pub(super) fn symbol(&mut self, name: Vec<u8>) -> u32 {
        self.state.by_name.get(&name).copied().unwrap_or_else(|| {
            let symbol = self.new_symbol(name.clone());
            self.state.by_name.insert(name, symbol);
            symbol
        })
    }

    /// The next label with this number.
    pub(super) fn forward_label(&mut self, number: i64) -> u32 {
        let known = self.state.numbered.get(&number).and_then(|labels| labels.next);
        let next = known.unwrap_or_else(|| self.new_symbol(Vec::new()));
        *self.state.numbered.entry(number).or_default().next.insert(next)
    }

    pub fn expression(&mut self) -> Option<Expression> {
        self.attempt(|parser| parser.binary(0, 0))
    }

    pub fn number(&mut self) -> Option<i64> {
        self.attempt(|parser| parser.expression()?.number())
    }

    /// Whether all of `text` is an expression whose value is known.
    pub fn is_number(&mut self, text: &str) -> bool {
        self.load(super::lines::squeezed(text.as_bytes(), ""));
        self.number().is_some() && self.rest().is_empty()
    }

    fn binary(&mut self, least: u8, depth: u32) -> Option<Expression> {
        let mut left = self.unary(depth + 1)?;
        while let Some(&(operator, level)) = OPERATORS.iter().find(|(it, _)| self.rest().starts_with(it.as_bytes())) {
            if level < least {
                break;
            }
            self.state.at += operator.len();
            left = apply(operator, left, self.binary(level + 1, depth + 1)?)?;
        }
        Some(left)
    }

    fn unary(&mut self, depth: u32) -> Option<Expression> {
        let first = *self.rest().first().filter(|_| depth < 2 * MOST_DEPTH)?;
        self.state.at += usize::from(b"+-~!(".contains(&first));
        let mut value = match first {
            b'+' => self.unary(depth + 1)?,
            b'-' => negated(self.unary(depth + 1)?),
            b'~' => Expression::constant(!self.unary(depth + 1)?.number()?),
            b'!' => Expression::constant((self.unary(depth + 1)?.number()? == 0).into()),
            b'(' => self.binary(0, depth).filter(|_| self.eat(")"))?,
            b'\'' => Expression::constant((*self.quoted(b'\'')?.first()?).into()),
            b'0'..=b'9' => self.numeral()?,
            _ => self.named()?,
        };
        let suffix = self.attempt(|parser| {
            let word =
                [b"@", &parser.expect("@").map(|()| parser.take_while(|it| is_word(it) || it == b'@'))?[..]].concat();
            parser.target.relocations.iter().map(|it| it.suffix).find(|it| word.eq_ignore_ascii_case(it.as_bytes()))
        });
        value.suffix = suffix.unwrap_or(value.suffix);
        Some(value)
    }

    fn numeral(&mut self) -> Option<Expression> {
        let word = self.take_while(|byte| byte.is_ascii_alphanumeric());
        let label = match &word[..] {
            _ if let Some(number) = integer(&word) => return Some(Expression::constant(number)),
            [digits @ .., b'b'] => self.state.numbered.get(&integer(digits)?)?.last?,
            [digits @ .., b'f'] => self.forward_label(integer(digits)?),
            _ => return None,
        };
        Some(Expression { plus: Some(label), ..Expression::default() })
    }

    fn named(&mut self) -> Option<Expression> {
        let name = self.name()?;
        if self.state.shuns_registers
            && self.target.registers_called(name.split(|&it| it == b'.').next()?).next().is_some()
        {
            return None;
        }
        let own = self.state.by_name.get(&name).map(|&symbol| self.state.unit.symbols[symbol as usize].definition);
        let symbol = match own {
            _ if name == b"." => self.state.here.unwrap_or_else(|| self.new_symbol(Vec::new())),
            Some(Definition::Value(value)) if value.plus.is_some() == value.minus.is_some() => return Some(value),
            None | Some(Definition::Elsewhere) if let Some(&number) = self.inherited.numbers.get(&name) => {
                return Some(Expression::constant(number));
            }
            _ => return Some(Expression { plus: Some(self.symbol(name)), ..Expression::default() }),
        };
        Some(Expression { plus: Some(*self.state.here.insert(symbol)), ..Expression::default() })
    }
}
