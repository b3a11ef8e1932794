//! The assembler for inline and module-level assembly. `docs/inline-assembly.md` says what it takes.
//!
//! Statements become machine instructions, labels and directives, in a draft for each section. That of a function's own
//! section takes the place of the statements in its code. Each is then encoded and relaxed as compiled code is. What
//! depends on a symbol waits in a [`Unit`] until the object is laid out.

mod directives;
mod expression;
mod function;
mod instructions;
mod lines;
mod macros;
mod template;
mod unit;
mod unwinding;

pub use unit::Expression;
pub(super) use unit::{AsmSymbol, Definition, Hole, Part, Unit};
pub(super) use unwinding::Frame;

use std::rc::Rc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::Assembler;
use super::encoder::Fixup;
use crate::error::{Error, Result};
use crate::mir::{Block, Directive, Function, Inst, Operand};
use crate::target::{Features, Opcode, OperandInfo, RelocationBase, Target};
use instructions::{Unknown, range_of};
use lines::{split_word, squeezed};
use macros::Macro;
use unit::SectionName;

/// The most that one unit may add to the object.
const MOST_BYTES: u64 = 1 << 30;

/// What a module's own assembly leaves for that of its functions.
#[derive(Default)]
pub(super) struct Inherited {
    numbers: HashMap<Vec<u8>, i64>,
    macros: HashMap<String, Macro>,
}

#[derive(Default)]
struct Draft {
    code: Vec<Inst>,
    label_count: u32,
    /// Data that waits for a symbol: its label and its size.
    data: Vec<(u32, u8, Unknown)>,
    /// No less than it will take.
    size: u64,
}

#[derive(Default)]
struct Numbered {
    last: Option<u32>,
    next: Option<u32>,
}

/// All that is known of a unit so far, apart from its function.
#[derive(Default)]
pub struct State {
    unit: Unit,
    drafts: Vec<Draft>,
    unknowns: Vec<Unknown>,
    by_name: HashMap<Vec<u8>, u32>,
    by_section: HashMap<SectionName, usize>,
    numbered: HashMap<i64, Numbered>,
    part: usize,
    previous: usize,
    pushed: Vec<(usize, usize)>,
    is_second_dialect: bool,
    /// Whether the assembler fills delay slots; the last counts, and `.set pop` drops it.
    fills_slots: Vec<bool>,
    size: u64,
    /// Where the statement is in the IR.
    source: Option<u32>,
    frames: unwinding::Frames,

    /// The statements to come, the next one last.
    queue: Vec<Vec<u8>>,
    macros: HashMap<String, Rc<Macro>>,
    open_conditions: u32,
    /// These two make a number for each expansion.
    serial: u32,
    expansions: u32,
    expanded_bytes: usize,

    text: Vec<u8>,
    at: usize,
    /// The symbol for `.`, if the statement has asked for it.
    here: Option<u32>,
    opcode: Opcode,
    operands: SmallVec<[Option<Operand>; 8]>,
    prefix: SmallVec<[u8; 4]>,
    is_first_try: bool,
    shuns_registers: bool,
    knows_mnemonic: bool,
}

pub struct Parser<'a> {
    target: &'a Target,
    /// Holds the operands and the directives of all drafts.
    function: &'a mut Function,
    inherited: &'a Inherited,
    /// The names of the function's own section, and its group.
    own_names: &'a [&'a [u8]],
    own_group: Option<&'a [u8]>,
    state: &'a mut State,
}

impl State {
    /// What the function must be aligned to.
    pub fn alignment(&self) -> u64 {
        self.unit.parts[0].alignment.into()
    }

    fn new(first: SectionName, serial: u32) -> Self {
        let mut state = Self { drafts: vec![Draft::default()], serial, ..Self::default() };
        state.by_section.insert(first.clone(), 0);
        state.unit.parts.push(Part { section: first, alignment: 1, ..Part::default() });
        state
    }
}

impl Parser<'_> {
    fn run(&mut self, text: &[u8]) -> Result<(), String> {
        self.state.queue = lines::statements(self.target, text);
        self.state.queue.reverse();
        self.state.fills_slots = vec![!self.target.assembly.syntax.set_options.is_empty()];
        while let Some(statement) = self.state.queue.pop() {
            self.statement(&statement)?;
        }
        if self.state.open_conditions == 0 { Ok(()) } else { Err("`.endif` is missing".into()) }
    }

    fn statement(&mut self, statement: &[u8]) -> Result<(), String> {
        self.load(statement.to_vec());
        self.state.here = None;
        loop {
            let start = self.state.at;
            let digits = self.take_while(|byte| byte.is_ascii_digit());
            let name = if digits.is_empty() { self.name() } else { None };
            self.take_while(|byte| byte.is_ascii_whitespace());
            match (expression::integer(&digits), name) {
                (Some(number), _) if self.eat(":") => {
                    let label = self.forward_label(number);
                    self.state.numbered.insert(number, Numbered { last: Some(label), next: None });
                    self.define_label(label)?;
                }
                (_, Some(name)) if self.eat(":") => {
                    let label = self.symbol(name);
                    self.define_label(label)?;
                }
                (_, Some(name)) if self.eat("=") => {
                    let (symbol, value) = (self.symbol(name), squeezed(self.rest(), ""));
                    self.load(value);
                    let done = self.assign(symbol).filter(|_| self.rest().is_empty());
                    return done.ok_or_else(|| format!("`{}` is no expression", self.state.text.escape_ascii()))?;
                }
                _ => {
                    let (word, arguments) = split_word(&statement[start..]);
                    let name = String::from_utf8_lossy(word).to_ascii_lowercase();
                    if self.preprocess(&name, arguments)? {
                        return Ok(());
                    }
                    self.load(squeezed(arguments, ""));
                    let is_directive = name.starts_with('.') && self.directive(&name)?;
                    return if is_directive { Ok(()) } else { self.instruction(&statement[start..]) };
                }
            }
            self.take_while(|byte| byte.is_ascii_whitespace());
        }
    }

    fn new_label(&mut self) -> u32 {
        let part = self.state.part;
        let count = if part == 0 { &mut self.function.label_count } else { &mut self.state.drafts[part].label_count };
        let label = std::mem::replace(count, *count + 1);
        let inst = self.function.new_inst(Opcode::LABEL, &[Operand::Label(label)], 0);
        self.state.drafts[part].code.push(inst);
        label
    }

    fn define(&mut self, symbol: u32, definition: Definition) -> Result<(), String> {
        let symbol = &mut self.state.unit.symbols[symbol as usize];
        if symbol.definition != Definition::Elsewhere {
            return Err(format!("`{}` is defined twice", symbol.name.escape_ascii()));
        }
        (symbol.definition, symbol.is_used) = (definition, true);
        Ok(())
    }

    fn define_label(&mut self, symbol: u32) -> Result<(), String> {
        let at = self.new_label();
        self.define(symbol, Definition::Label { part: self.state.part as u32, at })
    }

    fn define_here(&mut self) {
        if let Some(here) = self.state.here.take() {
            let definition = Definition::Label { part: self.state.part as u32, at: self.new_label() };
            self.state.unit.symbols[here as usize].definition = definition;
        }
    }

    fn note_use(&mut self, value: Expression) {
        value
            .plus
            .into_iter()
            .chain(value.minus)
            .for_each(|symbol| self.state.unit.symbols[symbol as usize].is_used = true);
    }

    fn add_directive(&mut self, directive: Directive, size: u64) -> Result<(), String> {
        let directives = &mut self.function.assembly.directives;
        let number = Operand::Immediate(directives.len() as i32);
        directives.push(directive);
        let inst = self.function.new_inst(Opcode::DIRECTIVE, &[number], 0);
        self.state.drafts[self.state.part].code.push(inst);
        self.state.drafts[self.state.part].size += size;
        self.state.size += size;
        if self.state.size > MOST_BYTES { Err("it takes more than 1 GiB".into()) } else { Ok(()) }
    }

    fn bytes(&mut self, bytes: Vec<u8>, count: u32) -> Result<(), String> {
        let size = bytes.len() as u64 * u64::from(count);
        if size == 0 { Ok(()) } else { self.add_directive(Directive::Bytes(bytes, count), size) }
    }
}

impl State {
    /// Lets each branch to a label of its own part go there directly, and grow as it must.
    fn bind_branches(&self, target: &Target, function: &mut Function, own: u32) {
        for inst in &mut function.code {
            for (operand, info) in
                function.operands[inst.operand_range()].iter_mut().zip(target.instruction(inst.opcode).operands)
            {
                let (&mut Operand::Expression(index), &OperandInfo::Label { relocation, .. }) = (&mut *operand, info)
                else {
                    continue;
                };
                let Expression { plus: Some(symbol), minus: None, addend: 0, suffix: "" } =
                    self.unknowns[index as usize].value
                else {
                    continue;
                };
                let symbol = &self.unit.symbols[symbol as usize];
                if let Definition::Label { part, at } = symbol.definition
                    && part == own
                    && symbol.binding.is_none_or(|binding| binding == object::elf::STB_LOCAL)
                    && target.relocation(relocation).base != RelocationBase::Absolute
                {
                    *operand = Operand::Label(at);
                    let relaxed = target.assembly.relaxed.iter().find(|(written, _)| *written == inst.opcode);
                    inst.opcode = relaxed.map_or(inst.opcode, |&(_, relaxed)| relaxed);
                }
            }
        }
    }

    /// Takes the holes of the part that `assembler` has just encoded, and gives the offsets of its labels.
    fn collect(&mut self, target: &Target, assembler: &Assembler, function: &Function, part: usize) -> Vec<u32> {
        let offsets: Vec<_> =
            (function.blocks.len() as u32..assembler.place_count()).map(|it| assembler.offset_of(it)).collect();
        let in_code = assembler.code.fixups.iter().filter_map(|&fixup| {
            let Operand::Expression(index) = fixup.operand else { return None };
            let range = range_of(&target.instruction(fixup.opcode).operands[usize::from(fixup.index)]);
            Some((fixup, self.unknowns[index as usize], range))
        });
        let in_data = self.drafts[part].data.iter().map(|&(label, bytes, unknown)| {
            let (offset, operand) = (offsets[label as usize], Operand::Label(label));
            (
                Fixup { offset, end: offset, operand, opcode: Opcode::DIRECTIVE, index: 0, bytes, fields: &[] },
                unknown,
                None,
            )
        });
        for (fixup, Unknown { value, relocation, source }, range) in in_code.chain(in_data) {
            value.plus.into_iter().chain(value.minus).for_each(|it| self.unit.symbols[it as usize].is_used = true);
            self.unit.parts[part].holes.push(Hole { fixup, value, relocation, range, source });
        }
        offsets
    }

    /// Encodes each part that has no `offsets` yet. `function` is fit for nothing else afterwards.
    fn finish(mut self, target: &Target, function: &mut Function, mut offsets: Vec<Vec<u32>>) -> Result<Unit> {
        let mut assembler = Assembler::default();
        function.packets = 0..0;
        for part in offsets.len()..self.drafts.len() {
            function.code = std::mem::take(&mut self.drafts[part].code);
            function.blocks = vec![Block { code: 0..function.code.len() as u32, ..Block::default() }];
            function.label_count = if part == 0 { function.label_count } else { self.drafts[part].label_count };
            self.bind_branches(target, function, part as u32);
            assembler.assemble(target, function)?;
            offsets.push(self.collect(target, &assembler, function, part));
            self.unit.parts[part].bytes = std::mem::take(&mut assembler.code.bytes);
        }
        self.unit.frames = self.frames.finish(&offsets).map_err(|message| complaint(self.source, message))?;
        for symbol in &mut self.unit.symbols {
            if let Definition::Label { part, at } = &mut symbol.definition {
                *at = offsets[*part as usize][*at as usize];
            }
        }
        Ok(self.unit)
    }
}

/// An error in the statement of inline assembly at `source`, or else in the module's own.
pub(super) fn complaint(source: Option<u32>, message: impl std::fmt::Display) -> Error {
    match source {
        Some(offset) => Error::at(offset, format!("in inline assembly: {message}")),
        None => Error::new(format!("in module-level assembly: {message}")),
    }
}

/// For assembly output, only what functions inherit is wanted, and what is not understood is passed on.
pub(super) fn of_module(target: &Target, text: &[u8], is_object: bool) -> Result<(Option<Unit>, Inherited)> {
    if text.trim_ascii().is_empty() {
        return Ok(Default::default());
    }
    let mut state = State::new(SectionName { name: ".text".into(), ..SectionName::default() }, u16::MAX.into());
    let (function, inherited) =
        (&mut Function { features: Features(u64::MAX), ..Function::default() }, &Inherited::default());
    let done = Parser { target, function, inherited, own_names: &[], own_group: None, state: &mut state }.run(text);
    let numbers = state.unit.symbols.iter().filter_map(|symbol| match symbol.definition {
        Definition::Value(value) => Some((symbol.name.clone(), value.number()?)),
        _ => None,
    });
    let macros = state.macros.drain().map(|(name, it)| (name, Rc::unwrap_or_clone(it))).collect();
    let inherited = Inherited { numbers: numbers.collect(), macros };
    if !is_object {
        return Ok((Some(state.into_symbols()), inherited));
    }
    done.map_err(|message| complaint(None, message))?;
    Ok((Some(state.finish(target, function, Vec::new())?), inherited))
}

impl State {
    /// Just the symbols that the text may name.
    fn into_symbols(mut self) -> Unit {
        self.unit.symbols.iter_mut().for_each(|symbol| symbol.is_used = true);
        Unit { symbols: self.unit.symbols, ..Unit::default() }
    }
}
