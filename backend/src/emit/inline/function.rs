//! Puts the statements of inline assembly into a function's final code.

use foldhash::HashMap;

use super::template::Template;
use super::unit::{Definition, SectionName, Unit};
use super::{Parser, State, complaint};
use crate::emit::{Assembler, Emitter, Format};
use crate::error::Result;
use crate::ir::GlobalId;
use crate::mir::{AsmStatement, Directive, Function, Inst, Operand, Symbol};
use crate::target::{Opcode, Target};

/// The size that a statement is taken to have if it is passed on unread.
const GUESSED_BYTES: u64 = 64;

fn new_label(function: &mut Function) -> u32 {
    function.label_count += 1;
    function.label_count - 1
}

fn define(function: &mut Function, label: u32) -> Inst {
    function.new_inst(Opcode::LABEL, &[Operand::Label(label)], 0)
}

/// A copy of some code, with labels of its own.
fn repeat(function: &mut Function, code: &[Inst], out: &mut Vec<Inst>) {
    let mut labels = HashMap::default();
    for &inst in code {
        let mut operands = function.operands_of(inst).to_vec();
        for operand in &mut operands {
            if let Operand::Label(label) = operand {
                *label = *labels.entry(*label).or_insert_with(|| new_label(function));
            }
        }
        out.push(function.new_inst(inst.opcode, &operands, inst.source));
    }
}

/// Copies the relayed inputs to their registers, or the outputs from theirs.
fn relay(
    target: &Target,
    function: &mut Function,
    statement: &AsmStatement,
    inst: Inst,
    outward: bool,
    out: &mut Vec<Inst>,
) {
    for &(index, register) in &statement.relays {
        let Operand::Register { role, class, phys, .. } = function.operands_of(inst)[index] else { continue };
        if role.is_def() == outward {
            let pair = if outward { [phys, register] } else { [register, phys] };
            let copy = function.new_inst(Opcode::COPY, &pair.map(|it| Operand::physical(class, it)), inst.source);
            crate::mir::expand(target, function, copy, out);
        }
    }
}

impl Emitter<'_> {
    /// Replaces each `INLINE_ASM` and `ASM_GOTO`.
    #[cold]
    pub(in crate::emit) fn expand_assembly(&self, id: GlobalId, function: &mut Function) -> Result<Box<State>> {
        let mut state = Box::new(State::new(SectionName::default(), id.as_u32()));
        let statements = std::mem::take(&mut function.assembly.statements);
        let is_goto = |inst: &Inst| inst.opcode == Opcode::ASM_GOTO;
        let mut block_labels = vec![None; function.blocks.len()];
        for block in 0..function.blocks.len() as u32 {
            if function.block_code(block).iter().any(is_goto) {
                for edge in function.successors(block).to_vec() {
                    block_labels[edge.to as usize].get_or_insert_with(|| new_label(function));
                }
            }
        }
        let mut result = Ok(());
        function.rewrite_code(&mut Vec::new(), |function, block, old, new| {
            new.extend(block_labels[block as usize].map(|label| define(function, label)));
            let goto = old.iter().position(is_goto);
            let jumper = goto.and_then(|end| old[..end].iter().rposition(|inst| inst.opcode == Opcode::INLINE_ASM));
            let edges = if goto.is_some() { function.successors(block).to_vec() } else { Vec::new() };
            let (mut labels, mut after, mut is_direct) = (Vec::new(), Vec::new(), true);
            for (position, &inst) in old.iter().enumerate() {
                match (inst.opcode, function.operands_of(inst)) {
                    (Opcode::INLINE_ASM, &[Operand::Immediate(number), ..]) if result.is_ok() => {
                        let statement = &statements[number as usize];
                        after.clear();
                        relay(self.target, function, statement, inst, true, &mut after);
                        let relayed = after.len();
                        if let Some(end) = goto.filter(|_| jumper == Some(position)) {
                            after.extend(&old[position + 1..end]);
                            is_direct = after.is_empty();
                            let own = |to: u32| block_labels[to as usize].filter(|_| is_direct);
                            labels = edges.iter().map(|it| own(it.to).unwrap_or_else(|| new_label(function))).collect();
                        }
                        relay(self.target, function, statement, inst, false, new);
                        state.source = Some(inst.source);
                        let done = self.statement(&mut state, id, function, (statement, inst), &labels, new);
                        result = done.map_err(|message| complaint(Some(inst.source), message));
                        if !is_direct {
                            new.push(define(function, labels[0]));
                        }
                        new.extend(&after[..relayed]);
                    }
                    (Opcode::UNWIND, &[Operand::Immediate(step)]) => {
                        state.frames.follow(function.unwind_steps[step as usize]);
                        new.push(inst);
                    }
                    (Opcode::ASM_GOTO, _) => {
                        let ways = if is_direct { 1 } else { edges.len() };
                        for (way, edge) in edges.iter().enumerate().take(ways) {
                            if way > 0 {
                                new.push(define(function, labels[way]));
                                repeat(function, &after, new);
                            }
                            if way + 1 < ways || edge.to != block + 1 {
                                let jump =
                                    function.new_inst(self.target.frame.jump, &[Operand::Block(edge.to)], inst.source);
                                crate::mir::expand(self.target, function, jump, new);
                                let filler = self.target.frame.slot_filler;
                                new.extend(filler.map(|filler| function.new_inst(filler, &[], inst.source)));
                            }
                        }
                    }
                    _ => new.push(inst),
                }
            }
        });
        state.bind_branches(self.target, function, 0);
        result.map(|()| state)
    }

    /// The text of each statement in the code, in order, for a machine whose assembly is not read.
    pub(in crate::emit) fn assembly_texts(&self, id: GlobalId, function: &mut Function) -> Result<Vec<Vec<u8>>> {
        let (target, statements) = (self.target, std::mem::take(&mut function.assembly.statements));
        let code: Vec<_> = function.code.iter().copied().filter(|inst| inst.opcode == Opcode::INLINE_ASM).collect();
        let text = |inst: Inst| {
            let operands = function.operands_of(inst).to_vec();
            let number = function.immediate_value(operands[0]).unwrap_or(0) as u32;
            let (names, statement) = (&self.names, &statements[number as usize]);
            Template { target, names, id, function, statement, operands, labels: &[], symbols: Vec::new() }
                .fill(number)
                .map_err(|message| complaint(Some(inst.source), message))
        };
        code.into_iter().map(text).collect()
    }

    fn statement(
        &self,
        state: &mut State,
        id: GlobalId,
        function: &mut Function,
        (statement, inst): (&AsmStatement, Inst),
        labels: &[u32],
        out: &mut Vec<Inst>,
    ) -> Result<(), String> {
        let (target, own, operands) = (self.target, &self.module[id], function.operands_of(inst).to_vec());
        let number = function.immediate_value(operands[0]).unwrap_or(0) as u32;
        let mut template =
            Template { target, names: &self.names, id, function, statement, operands, labels, symbols: Vec::new() };
        let (text, symbols) = (template.fill(number)?, template.symbols);
        if text.trim_ascii().is_empty() {
            return Ok(());
        }
        let (own_names, own_group) =
            (&[own.section.as_deref().unwrap_or(b".text")], own.comdat.map(|it| &*self.module[it].name));
        let (first_label, size_before) = (function.blocks.len() as u32, state.drafts[0].size);
        let mut parser = Parser { target, function, inherited: &self.inherited, own_names, own_group, state };
        for (spelling, symbol) in symbols {
            parser.load(spelling);
            let Some(named) = parser.name().map(|name| parser.symbol(name)) else { continue };
            let entry = &mut parser.state.unit.symbols[named as usize];
            match symbol {
                Symbol::Place(place) => entry.definition = Definition::Label { part: 0, at: place - first_label },
                _ if entry.definition == Definition::Elsewhere && entry.name.starts_with(b".L") => {
                    entry.definition = Definition::Operand(symbol);
                }
                _ => {}
            }
        }
        (parser.state.is_second_dialect, parser.state.part) = (statement.is_second_dialect, 0);
        let done = parser.run(&text);
        if self.options.format == Format::Object {
            out.append(&mut parser.state.drafts[0].code);
            return done;
        }
        let guess = || GUESSED_BYTES * super::lines::statements(target, &text).len() as u64 + text.len() as u64;
        let size = (parser.state.drafts[0].size - size_before + done.map_or_else(|_| guess(), |()| 0)).min(1 << 30);
        let mut lines = Vec::new();
        let syntax = &target.assembly.syntax;
        let dialects = if statement.is_second_dialect { syntax.dialect_directives } else { syntax.around_statement };
        for line in dialects
            .first()
            .map(|it| it.as_bytes())
            .into_iter()
            .chain([&text[..]])
            .chain(dialects.get(1).map(|it| it.as_bytes()))
        {
            lines.extend([b"\t", line, b"\n"].concat());
        }
        parser.state.part = 0;
        parser.state.drafts[0].code.clear();
        parser.add_directive(Directive::Text(lines, size.next_multiple_of(4) as u32), size)?;
        out.append(&mut parser.state.drafts[0].code);
        Ok(())
    }

    /// `assembler` holds the function's code.
    #[cold]
    pub(in crate::emit) fn finish_assembly(
        &self,
        mut state: State,
        assembler: &Assembler,
        function: &mut Function,
    ) -> Result<Box<Unit>> {
        if self.options.format == Format::Assembly {
            return Ok(Box::new(state.into_symbols()));
        }
        let offsets = state.collect(self.target, assembler, function, 0);
        state.finish(self.target, function, vec![offsets]).map(Box::new)
    }
}
