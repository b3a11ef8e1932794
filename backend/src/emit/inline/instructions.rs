//! Finds the instruction that a statement stands for, by matching it with the text of each that has its mnemonic.

use smallvec::{SmallVec, smallvec};

use super::Parser;
use super::expression::integer;
use super::lines::{is_word, split_word, squeezed};
use super::unit::Expression;
use crate::emit::encoder::Encoded;
use crate::mir::{Inst, Operand, Role};
use crate::target::{
    AsmPiece, ClassId, Opcode, OperandInfo, PhysReg, Properties, Range, RelocationBase, RelocationId, Source,
};

/// An operand whose value is not known yet.
#[derive(Clone, Copy)]
pub struct Unknown {
    pub value: Expression,
    pub relocation: Option<RelocationId>,
    pub source: Option<u32>,
}

pub struct Match {
    /// The least is the best: whether a symbol lacks a relocation, the bits that it is short of, and the size.
    rank: (bool, u8, usize),
    prefix: SmallVec<[u8; 4]>,
    code: SmallVec<[Inst; 2]>,
}

/// `text` with the last whole `written` in it replaced.
fn respelled(text: &[u8], written: &str, meant: &str) -> Option<Vec<u8>> {
    let (written, is_joined) = (written.as_bytes(), |a: Option<&u8>, b: Option<&u8>| {
        a.zip(b).is_some_and(|(&a, &b)| is_word(a) && is_word(b))
    });
    let at = (0..(text.len() + 1).checked_sub(written.len())?).rev().find(|&at| {
        text[at..at + written.len()].eq_ignore_ascii_case(written)
            && !is_joined(text[..at].last(), written.first())
            && !is_joined(written.last(), text.get(at + written.len()))
    })?;
    Some([&text[..at], meant.as_bytes(), &text[at + written.len()..]].concat())
}

/// What a target's own parsers of operands, and its check of an instruction, work with.
impl<'a> Parser<'a> {
    pub fn target(&self) -> &'a crate::target::Target {
        self.target
    }

    pub fn opcode(&self) -> Opcode {
        self.state.opcode
    }

    /// Reads a register that an operand of the class can name.
    pub fn register(&mut self, class: ClassId) -> Option<PhysReg> {
        self.attempt(|parser| {
            parser.expect(parser.target.syntax.register_prefix)?;
            let name = parser.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            parser.target.register_in(class, &name)
        })
    }

    pub fn operand(&self, index: usize) -> Option<Operand> {
        *self.state.operands.get(index)?
    }

    pub fn operand_number(&self, index: usize) -> Option<i64> {
        self.function.immediate_value(self.operand(index)?)
    }

    pub fn set_register(&mut self, index: usize, class: ClassId, register: PhysReg) {
        self.state.operands[index] = Some(Operand::physical(class, register));
    }

    pub fn set_number(&mut self, index: usize, number: i64) {
        self.state.operands[index] = Some(self.function.immediate(number));
    }

    /// A symbol gets the one of `relocations` that has its suffix.
    pub fn set_value(&mut self, index: usize, value: Expression, relocations: &[RelocationId]) -> Option<()> {
        if let Some(number) = value.number() {
            self.set_number(index, number);
            return Some(());
        }
        let spelling = |id: &RelocationId| Some(self.target.relocation(*id)).map(|it| (it.prefix, it.suffix));
        let relocation = relocations.iter().copied().find(|id| spelling(id) == Some(("", value.suffix)));
        let is_allowed = relocation.is_some() || value.suffix.is_empty() && self.state.is_first_try;
        is_allowed.then(|| self.set_unknown(index, value, relocation))
    }

    /// Puts a byte before the instruction.
    pub fn add_prefix(&mut self, byte: u8) {
        self.state.prefix.push(byte);
    }
}

impl Parser<'_> {
    fn set_unknown(&mut self, index: usize, value: Expression, relocation: Option<RelocationId>) {
        self.state.operands[index] = Some(Operand::Expression(self.state.unknowns.len() as u32));
        self.state.unknowns.push(Unknown { value, relocation, source: self.state.source });
    }

    /// A number after a mark may be written in any way.
    fn literal(&mut self, mut text: &str) -> Option<()> {
        let mark = self.target.assembly.syntax.optional_mark;
        while let Some(first) = text.get(..1) {
            text = &text[1..];
            if first != mark && !first.trim().is_empty() {
                self.expect(first)?;
                continue;
            }
            self.eat(" ");
            let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphanumeric).count());
            if let Some(number) = integer(word.as_bytes()).filter(|_| first == mark) {
                self.number().filter(|&found| found == number)?;
                text = rest;
            }
        }
        Some(())
    }

    fn immediate(&mut self, index: usize, is_label: bool) -> Option<()> {
        let (target, key) = (self.target, (self.state.opcode, index as u8));
        let found = target.assembly.symbol_operands.binary_search_by_key(&key, |&(opcode, index, _)| (opcode, index));
        let relocations = found.map_or(&[][..], |at| target.assembly.symbol_operands[at].2);
        for &id in relocations.iter().filter(|&&id| !target.relocation(id).prefix.is_empty()) {
            let relocation = target.relocation(id);
            let marked = self.attempt(|parser| {
                parser.expect(relocation.prefix)?;
                let was_shunning = std::mem::replace(&mut parser.state.shuns_registers, false);
                let value = parser.expression();
                parser.state.shuns_registers = was_shunning;
                value.filter(|_| parser.eat(relocation.suffix))
            });
            if let Some(value) = marked {
                self.set_unknown(index, value, Some(id));
                return Some(());
            }
        }
        let named = self.attempt(|parser| {
            let (word, mnemonic) = (parser.take_while(is_word), target.mnemonic(key.0));
            let mut known =
                target.assembly.named_numbers.iter().filter(|it| word.eq_ignore_ascii_case(it.0.as_bytes()));
            known.find(|it| it.2.split(' ').any(|it| it == mnemonic)).map(|it| Expression::constant(it.1))
        });
        let value = named.or_else(|| self.expression())?;
        // Where a symbol is written for a distance, a number would be an address.
        let takes_address = relocations.iter().map(|&id| target.relocation(id)).any(|it| match it.base {
            RelocationBase::Field => it.prefix.is_empty() && !is_label,
            base => base == RelocationBase::InstructionEnd,
        });
        (value.number().is_none() || !takes_address).then_some(())?;
        self.set_value(index, value, relocations)
    }

    /// Whether the rest of the statement is these pieces. It recurses once for each that is a choice of names.
    fn pieces(&mut self, mut pieces: &[AsmPiece]) -> Option<()> {
        while let [piece, rest @ ..] = pieces {
            pieces = rest;
            match *piece {
                AsmPiece::Text(text) => self.literal(text)?,
                AsmPiece::Custom(_, parse, index) => parse?(self, index.into())?,
                AsmPiece::Named(index, names) => {
                    return (0..).zip(names).find_map(|(number, name)| {
                        self.attempt(|parser| {
                            let before = parser.state.operands.clone();
                            parser.literal(name)?;
                            parser.set_number(index.into(), number);
                            parser.pieces(rest).or_else(|| {
                                parser.state.operands = before;
                                None
                            })
                        })
                    });
                }
                AsmPiece::Operand(index) => {
                    let (index, before) = (usize::from(index), self.operand(index.into()));
                    match self.target.instruction(self.state.opcode).operands[index] {
                        OperandInfo::Register { class, fixed, .. } => {
                            let register = self.register(class).filter(|&it| fixed == PhysReg::NONE || fixed == it)?;
                            self.set_register(index, class, register);
                        }
                        info => self.immediate(index, matches!(info, OperandInfo::Label { .. }))?,
                    }
                    (before.is_none() || before == self.operand(index)).then_some(())?;
                }
            }
        }
        self.rest().is_empty().then_some(())
    }

    /// Fills in the registers that the text leaves out: the fixed and the tied.
    fn complete(&mut self, infos: &[OperandInfo]) {
        let with = |wanted: Role| {
            (0..infos.len())
                .filter(move |&at| matches!(infos[at], OperandInfo::Register { role, .. } if role == wanted))
        };
        for (output, input) in with(Role::TiedDef).zip(with(Role::TiedUse)) {
            let register = self.state.operands[output].or(self.state.operands[input]);
            (self.state.operands[output], self.state.operands[input]) = (register, register);
        }
        for (index, &info) in infos.iter().enumerate() {
            if let (None, OperandInfo::Register { class, fixed, .. }) = (self.state.operands[index], info) {
                self.set_register(index, class, fixed);
            }
        }
    }

    /// What an alias stands for. `None` if a number does not fit, or only some bits of a symbol are wanted.
    fn expand(&mut self, inst: Inst, code: &mut SmallVec<[Inst; 2]>) -> Option<()> {
        let (target, info) = (self.target, self.target.instruction(inst.opcode));
        self.function.is_in_range(target, inst).then_some(())?;
        let Some(template) = info.expansion.filter(|_| !info.is_relaxed()) else {
            code.push(inst);
            return Some(());
        };
        let is_unknown =
            |hole: u8| matches!(self.function.operands_of(inst)[usize::from(hole)], Operand::Expression(_));
        let mut sources = template.iter().flat_map(|line| line.operands);
        (!sources.any(|source| matches!(*source, Source::Bits(hole, _) if is_unknown(hole)))).then_some(())?;
        self.function.rewritten(target, template, inst).into_iter().try_for_each(|part| self.expand(part, code))
    }

    fn form(&mut self, opcode: Opcode) -> Option<Match> {
        let (target, info) = (self.target, self.target.instruction(opcode));
        let [AsmPiece::Text(first), pieces @ ..] = info.assembly else { return None };
        (self.state.at, self.state.opcode, self.state.operands) = (0, opcode, smallvec![None; info.operands.len()]);
        self.state.prefix.clear();
        self.literal(&first[target.mnemonic(opcode).len()..])?;
        self.pieces(pieces)?;
        self.complete(info.operands);
        target.assembly.syntax.check.is_none_or(|check| check(self)).then_some(())?;
        let operands: SmallVec<[Operand; 8]> = self.state.operands.iter().copied().collect::<Option<_>>()?;
        let (inst, mut code) =
            (self.function.new_inst(opcode, &operands, self.state.source.unwrap_or(0)), SmallVec::new());
        self.expand(inst, &mut code)?;
        let mut encoded = Encoded::default();
        code.iter().for_each(|&part| encoded.push(target, self.function, part));
        let mut rank = (false, 0, encoded.bytes.len());
        for (&operand, info) in operands.iter().zip(info.operands) {
            let (Operand::Expression(index), Some(range)) = (operand, range_of(info)) else { continue };
            encoded.fixups.iter().find(|fixup| fixup.operand == operand)?;
            let Unknown { value, relocation, .. } = self.state.unknowns[index as usize];
            rank.0 |= relocation.is_none();
            // Whoever counts bytes from here counts on the shortest branch that reaches.
            let is_counted =
                matches!(info, OperandInfo::Label { .. }) && value.plus == self.state.here && value.addend != 0;
            rank.1 += if is_counted && range.contains(value.addend.wrapping_sub(rank.2 as i64)) {
                0
            } else {
                65 - range.bits
            };
        }
        Some(Match { rank, prefix: self.state.prefix.clone(), code })
    }

    fn best_form(&mut self, mnemonic: &str) -> Option<Match> {
        let target = self.target;
        let forms =
            target.with_mnemonic(mnemonic).inspect(|_| self.state.knows_mnemonic = true).collect::<SmallVec<[_; 16]>>();
        forms.into_iter().filter_map(|opcode| self.form(opcode)).min_by_key(|found| found.rank)
    }

    fn under_any_name(&mut self, mnemonic: &str) -> Result<Option<Match>, String> {
        let assembly = &self.target.assembly;
        let aliases = assembly.mnemonic_aliases.iter().filter(|alias| alias.0 == mnemonic).map(|alias| alias.1);
        let names = std::iter::once(mnemonic).chain(aliases);
        if let Some(found) = names.clone().find_map(|name| self.best_form(name)) {
            return Ok(Some(found));
        }
        let suffixed = names.flat_map(|name| assembly.syntax.suffixes.iter().map(move |it| format!("{name}{it}")));
        let mut found: Vec<_> = suffixed.filter_map(|name| self.best_form(&name)).collect();
        if found.len() > 1 { Err(format!("`{mnemonic}` needs a size")) } else { Ok(found.pop()) }
    }

    /// A word that names a register is taken for a symbol only if nothing else fits.
    fn find(&mut self, mnemonic: &str, operands: &[u8]) -> Result<Option<Match>, String> {
        let assembly = &self.target.assembly;
        for is_first_try in [true, false] {
            self.state.is_first_try = is_first_try;
            self.state.shuns_registers = is_first_try && self.target.syntax.register_prefix.is_empty();
            let mut spellings = vec![(squeezed(operands, assembly.syntax.optional_mark), 0)];
            let mut next = 0;
            while let Some((text, changes)) = spellings.get(next).cloned() {
                self.load(text);
                if let Some(found) = self.under_any_name(mnemonic)? {
                    return Ok(Some(found));
                }
                let others = assembly
                    .respellings
                    .iter()
                    .filter_map(|(written, meant)| respelled(&self.state.text, written, meant));
                spellings.extend(others.filter(|_| changes < 2).map(|text| (text, changes + 1)));
                next += 1;
            }
        }
        Ok(None)
    }

    /// What the mnemonic stands for without the suffix of a condition, under that condition.
    fn find_conditional(&mut self, mnemonic: &str, operands: &[u8]) -> Result<Option<Match>, String> {
        let target = self.target;
        let Some(predication) = &target.predication else { return Ok(None) };
        let (name, rest) = mnemonic.split_at(mnemonic.find('.').unwrap_or(mnemonic.len()));
        let mut conditions = (0..).zip(predication.conditions);
        let Some((condition, stem)) = conditions.find_map(|(at, it)| Some((at, name.strip_suffix(it.suffix)?))) else {
            return Ok(None);
        };
        let takes = |found: &Match| found.code.iter().all(|it| predication.takes(target, it.opcode));
        let mut found = self.find(&format!("{stem}{rest}"), operands)?.filter(takes);
        for inst in found.iter_mut().flat_map(|found| &mut found.code) {
            let operands = [self.function.operands_of(*inst), &[Operand::Condition(condition)]].concat();
            *inst = self.function.new_inst(inst.opcode, &operands, inst.source);
        }
        Ok(found)
    }

    pub(super) fn instruction(&mut self, mut statement: &[u8]) -> Result<(), String> {
        let syntax = &self.target.assembly.syntax;
        while !statement.is_empty() {
            let (mut word, mut operands) = split_word(statement);
            // A sign may belong to the mnemonic, as a hint for a branch.
            if let Some(signed @ [.., b'+' | b'-']) = statement.get(..=word.len())
                && self.target.with_mnemonic(&String::from_utf8_lossy(signed).to_ascii_lowercase()).next().is_some()
            {
                (word, operands) = (signed, statement[signed.len()..].trim_ascii_start());
            }
            let written = if word.is_empty() { statement } else { word };
            let mnemonic = String::from_utf8_lossy(word).to_ascii_lowercase();
            statement = if syntax.prefixes.contains(&&*mnemonic) { std::mem::take(&mut operands) } else { &[] };
            self.state.knows_mnemonic = false;
            let mut found = Ok(None);
            match syntax.translate.filter(|_| self.state.is_second_dialect) {
                Some(translate) => {
                    for (mnemonic, operands) in translate(self, &mnemonic, &String::from_utf8_lossy(operands)) {
                        if let Ok(None) = found {
                            found = self.find(&mnemonic, operands.as_bytes());
                        }
                    }
                }
                None => found = self.find(&mnemonic, operands),
            }
            if let Ok(None) = found {
                found = self.find_conditional(&mnemonic, operands);
            }
            self.state.shuns_registers = false;
            let Some(Match { prefix, mut code, .. }) = found? else {
                let (word, operands) = (written.escape_ascii(), operands.escape_ascii());
                return Err(match self.state.knows_mnemonic {
                    true => format!("`{word}` can't take the operands `{operands}`"),
                    false if mnemonic.starts_with('.') => format!("unknown directive `{word}`"),
                    false => format!("unknown instruction `{word}`"),
                });
            };
            if !syntax.dot_follows_instruction {
                self.define_here();
            }
            if let (Some(opcode), Some(&last)) = (self.target.frame.slot_filler, code.last())
                && self.target.instruction(last.opcode).has(Properties::DELAY_SLOT)
                && self.state.fills_slots.last() == Some(&true)
            {
                code.push(Inst { opcode, operand_count: 0, ..last });
            }
            self.bytes(prefix.to_vec(), 1)?;
            self.state.drafts[self.state.part].size += 8 * code.len() as u64;
            self.state.drafts[self.state.part].code.extend(code);
            self.define_here();
        }
        Ok(())
    }
}

pub fn range_of(info: &OperandInfo) -> Option<Range> {
    match *info {
        OperandInfo::Immediate(range) | OperandInfo::Label { range, .. } => Some(range),
        OperandInfo::Register { .. } => None,
    }
}
