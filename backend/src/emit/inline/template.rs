//! Writes the operands of a statement of inline assembly into its template.

use crate::emit::Printer;
use crate::emit::names::{Label, Names, write_addend, write_number};
use crate::ir::GlobalId;
use crate::mir::{AsmArgument, AsmStatement, Function, Operand, Symbol};
use crate::target::{ClassId, MemoryForm, Modifier, PhysReg, Target};

/// A small number for each pair.
pub fn unique(first: u32, second: u32) -> u64 {
    let sum = u64::from(first) + u64::from(second);
    sum.wrapping_mul(sum + 1) / 2 + u64::from(second)
}

pub struct Template<'a> {
    pub target: &'a Target,
    pub names: &'a Names<'a>,
    pub id: GlobalId,
    pub function: &'a mut Function,
    pub statement: &'a AsmStatement,
    pub operands: Vec<Operand>,
    /// The label for each successor.
    pub labels: &'a [u32],
    /// The symbols among the operands, as they are spelled.
    pub symbols: Vec<(Vec<u8>, Symbol)>,
}

impl Template<'_> {
    /// `number` is that of the statement in its function.
    pub fn fill(&mut self, number: u32) -> Result<Vec<u8>, String> {
        let (mut out, mut rest, mut variant) = (Vec::new(), &self.statement.template[..], None);
        let wanted = u32::from(self.statement.is_second_dialect);
        while let [first, tail @ ..] = rest {
            let start = out.len();
            let is_wanted = variant.is_none_or(|variant| variant == wanted);
            let length = match (first, tail) {
                (b'$', [b'$', ..]) => {
                    out.push(b'$');
                    1
                }
                (b'$', [mark @ (b'(' | b'|' | b')'), ..]) => {
                    match (mark, variant) {
                        (b'(', _) => variant = Some(0),
                        (b'|', Some(current)) => variant = Some(current + 1),
                        (b')', Some(_)) => variant = None,
                        _ => out.push(if *mark == b'|' { b'|' } else { b'}' }),
                    }
                    1
                }
                (b'$', _) => {
                    let digits = tail.iter().take_while(|byte| byte.is_ascii_digit()).count();
                    let braced =
                        tail.strip_prefix(b"{").and_then(|inside| Some(&inside[..memchr::memchr(b'}', inside)?]));
                    let inside = String::from_utf8_lossy(braced.unwrap_or(&tail[..digits]));
                    match inside.split_once(':').unwrap_or((&inside, "")) {
                        _ if !is_wanted => {}
                        ("", "uid") => out.extend(unique(self.id.as_u32(), number).to_string().bytes()),
                        ("", "comment") => out.extend(self.target.syntax.comment.bytes()),
                        ("", "private") => out.extend(b".L"),
                        (index, letter) => self.argument(index, letter, &mut out)?,
                    }
                    braced.map_or(digits, |inside| inside.len() + 2)
                }
                _ => {
                    out.push(*first);
                    0
                }
            };
            out.truncate(if is_wanted { out.len() } else { start });
            rest = &tail[length..];
        }
        Ok(out)
    }

    fn argument(&mut self, index: &str, letter: &str, out: &mut Vec<u8>) -> Result<(), String> {
        let argument = index.parse().ok().and_then(|index: usize| self.statement.arguments.get(index));
        let argument = argument.ok_or_else(|| format!("there is no operand `${}`", index.escape_debug()))?;
        const PLAIN: Modifier = Modifier {
            letter: "",
            texts: [Some("{}"); 4],
            view: None,
            zero: PhysReg::NONE,
            part: None,
            negates: false,
            offset: 0,
        };
        let modifiers = self.target.assembly.modifiers.iter().rev().chain([&PLAIN]);
        let written = modifiers.filter(|it| it.letter == letter).find_map(|modifier| self.modified(argument, modifier));
        out.extend(
            written.ok_or_else(|| format!("the modifier `{}` does not suit operand {index}", letter.escape_debug()))?,
        );
        Ok(())
    }

    fn register(&self, register: PhysReg, class: ClassId, modifier: &Modifier) -> Option<(Vec<u8>, u16)> {
        let target = self.target;
        let (register, class) = match modifier.view {
            Some(view) => (target.nameable(view).find(|&it| target.overlap(it, register))?, view),
            None => (register, class),
        };
        Some((target.register_name(register, class).into(), target.register(register).encoding))
    }

    fn symbol(&mut self, symbol: Symbol, addend: i64) -> Vec<u8> {
        let mut text = Vec::new();
        self.names.write(&mut text, Label::of(symbol, self.id, &[]));
        self.symbols.push((text.clone(), symbol));
        write_addend(&mut text, addend);
        text
    }

    /// An operand as an instruction would show it.
    fn printed(&self, index: usize) -> Vec<u8> {
        let (mut text, &Self { target, names, id, .. }) = (Vec::new(), self);
        Printer { target, names, id, function: self.function, operands: &self.operands, out: &mut text }.print(index);
        text
    }

    fn memory(&mut self, first: usize, form: MemoryForm, offset: i32) -> Option<Vec<u8>> {
        let (mut text, mut operands) = (Vec::new(), self.operands.clone());
        let printers = match form {
            MemoryForm::Register(_, around) if offset == 0 && self.target.is_ptx() => {
                return Some(around.replace("{}", &String::from_utf8_lossy(&self.printed(first))).into());
            }
            MemoryForm::Register(class, around) if offset == 0 => {
                return Some(around.replace("{}", self.target.register_name(operands[first].phys()?, class)).into());
            }
            MemoryForm::Register(..) => return None,
            MemoryForm::Address { printers, .. } => printers,
        };
        operands[first + 1] = match operands[first + 1] {
            Operand::Symbol(index) => {
                let reference = self.function.symbols[index as usize];
                self.symbol(reference.symbol, 0);
                self.function
                    .symbols
                    .push(crate::mir::SymbolRef { addend: reference.addend + i64::from(offset), ..reference });
                Operand::Symbol(self.function.symbols.len() as u32 - 1)
            }
            number => self.function.immediate(self.function.immediate_value(number)? + i64::from(offset)),
        };
        let Self { target, names, id, .. } = *self;
        let print = printers.get(usize::from(self.statement.is_second_dialect)).or(printers.first())?;
        print(&mut Printer { target, names, id, function: self.function, operands: &operands, out: &mut text }, first);
        Some(text)
    }

    fn modified(&mut self, argument: &AsmArgument, modifier: &Modifier) -> Option<Vec<u8>> {
        let target = self.target;
        let (kind, (bare, encoding)) = match *argument {
            AsmArgument::Registers(ref operands, _) if target.is_ptx() && operands.len() == 1 => {
                (0, (self.printed(operands.start), 0))
            }
            AsmArgument::Registers(..) if target.is_ptx() => return None,
            AsmArgument::Registers(ref operands, class) => {
                let registers = self.operands[operands.clone()].iter().filter_map(|operand| operand.phys());
                let parts = |register: PhysReg| match target.register(register).parts {
                    parts @ [_, _, ..] if modifier.part.is_some() => parts.to_vec(),
                    _ => vec![register],
                };
                (0, self.register(registers.flat_map(parts).nth(modifier.part.unwrap_or(0).into())?, class, modifier)?)
            }
            AsmArgument::Register(register, class) => (0, self.register(register, class, modifier)?),
            AsmArgument::Named(name) => (0, (name.into(), 0)),
            AsmArgument::Number(0) if modifier.zero != PhysReg::NONE => {
                (0, self.register(modifier.zero, modifier.view?, modifier)?)
            }
            AsmArgument::Number(number) => {
                let mut text = Vec::new();
                write_number(&mut text, if modifier.negates { number.wrapping_neg() } else { number });
                (1, (text, 0))
            }
            AsmArgument::Symbol(symbol, addend) => (2, (self.symbol(symbol, addend), 0)),
            AsmArgument::Successor(position) => {
                let place = Symbol::Place(self.function.blocks.len() as u32 + self.labels.get(position as usize)?);
                return modifier.texts[2].map(|_| self.symbol(place, 0));
            }
            AsmArgument::Memory(first, form) => (3, (self.memory(first, form, modifier.offset)?, 0)),
        };
        let immediate = target.assembly.syntax.immediate_prefix;
        let prefix = if self.statement.is_second_dialect {
            ""
        } else {
            [target.syntax.register_prefix, immediate, immediate, ""][kind]
        };
        let text = modifier.texts[kind]?
            .replace("{}", &format!("{prefix}{{bare}}"))
            .replace("{number}", &encoding.to_string());
        Some(text.split("{bare}").map(str::as_bytes).collect::<Vec<_>>().join(&bare[..]))
    }
}
