//! What is left of a function once its thread is done with it.

use smallvec::SmallVec;

use super::assembler::{pad_code, place_of, reference};
use super::handlers::{self, Handlers};
use super::inline::Unit;
use super::names::{Label, write_number};
use super::stack_maps::Records;
use super::{Assembler, Emitter, Format, Printer, unwind, unwind_index};
use crate::debug::FunctionInfo;
use crate::error::{Error, Result};
use crate::ir::{self, BlockAddressId, FunctionFlags, GlobalId};
use crate::mir::{Directive, Function, Operand, Signature, Symbol, SymbolRef, UnwindStep};
use crate::target::{Features, Opcode, RelocationBase, VirtualMachine};

/// One function's share of the output.
#[derive(Debug, Default)]
pub struct FunctionCode {
    pub(super) id: GlobalId,
    pub(super) features: Features,
    pub(super) alignment: u64,
    pub(super) has_global_entry: bool,
    /// Machine code, or the assembly that follows the function's label.
    pub(super) bytes: Vec<u8>,
    /// By offset, with addends as ELF has them.
    pub(super) references: Vec<(u32, SymbolRef)>,
    /// By offset. Absent if the function needs no unwind table, or its assembly holds it.
    pub(super) unwind_steps: Option<Vec<(u32, UnwindStep)>>,
    /// For a target with an unwind index. Absent if no exception may pass.
    pub(super) unwind_codes: Option<unwind_index::Codes>,
    pub(super) constants: Vec<SmallVec<[u8; 16]>>,
    pub(super) jump_tables: Vec<Vec<u32>>,
    /// The offset of each block and label, if any table or absolute jump needs them.
    pub(super) block_offsets: Vec<u32>,
    pub(super) block_addresses: Vec<(BlockAddressId, u32)>,
    pub(super) handlers: Option<Box<Handlers>>,
    pub(super) stack_maps: Records,
    pub(super) assembled: Option<Box<Unit>>,
    pub(super) debug_info: Option<Box<FunctionInfo>>,
    /// On a virtual machine: the function's, and by offset the signatures and global registers that the linker numbers.
    pub(super) signatures: Vec<Signature>,
    pub(super) indices: Vec<(u32, Operand)>,
}

impl FunctionCode {
    pub(super) fn empty(id: GlobalId, function: &Function) -> Self {
        Self { id, features: function.features, alignment: 1, ..Self::default() }
    }
}

/// What refers to places in a function's code.
struct Tables<'t> {
    unwinds: bool,
    handlers: Option<&'t Handlers>,
    debug_info: Option<&'t mut FunctionInfo>,
}

impl Emitter<'_> {
    /// Encodes or prints the function `id`. Afterwards `function` is fit only to be cleared.
    pub fn function(
        &self,
        assembler: &mut Assembler,
        id: GlobalId,
        function: &mut Function,
        mut debug_info: Option<Box<FunctionInfo>>,
    ) -> Result<FunctionCode> {
        let (target, symbol) = (self.target, &self.module[id]);
        match target.virtual_machine {
            Some(VirtualMachine::WebAssembly(_)) => return Ok(super::wasm::function(self, id, function)),
            Some(VirtualMachine::Ptx(_)) => return super::ptx::function(self, id, function),
            None => {}
        }
        let source = symbol.function().ok_or_else(|| Error::new("internal error: code for a variable"))?;
        let stack_maps = Records::take(target, function)?;
        let inline =
            (!function.assembly.statements.is_empty()).then(|| self.expand_assembly(id, function)).transpose()?;
        let personality = source.personality.filter(|_| !function.exceptions.call_sites.is_empty());
        let handlers = personality.map(|personality| take_handlers(function, personality));
        assembler.assemble(target, function).map_err(|error| error.or_at(symbol.offset))?;

        let flags = source.attrs.flags;
        let has_user = handlers.is_some() || debug_info.is_some() || flags.contains(FunctionFlags::UWTABLE);
        let unwinds = (has_user || !flags.contains(FunctionFlags::NOUNWIND)) && target.unwind_relocation().is_some();
        let has_index = target.object.unwind_index.is_some();
        let unwind_codes = (unwinds && has_index).then(|| unwind_index::codes(target, function));
        let unwinds = unwinds && (!has_index || debug_info.is_some());
        let addressed = addressed_blocks(source, function)?;
        let (bytes, unwind_steps) = match self.options.format {
            Format::Assembly => {
                self.expand_long_branches(function);
                let tables = Tables { unwinds, handlers: handlers.as_deref(), debug_info: debug_info.as_deref_mut() };
                (self.print(assembler, id, function, &addressed, tables), None)
            }
            Format::Object => {
                if let Some(info) = &mut debug_info {
                    let places = function.blocks.len() as u32 + info.first_label..;
                    info.rows.iter_mut().zip(places).for_each(|(row, place)| row.place = assembler.offset_of(place));
                }
                (assembler.code.bytes.clone(), unwinds.then(|| assembler.unwind_steps().collect()))
            }
        };
        let mut references = Vec::with_capacity(function.symbols.len());
        let mut lists_places = !function.jump_tables.is_empty() || handlers.is_some() || !stack_maps.list.is_empty();
        for fixup in &assembler.code.fixups {
            if let Some(place) = place_of(function, fixup.operand) {
                let relocation = reference(target, fixup)?.1;
                if target.relocation(relocation).base == RelocationBase::Absolute {
                    references.push((fixup.offset, SymbolRef { symbol: Symbol::Place(place), addend: 0, relocation }));
                    lists_places = true;
                }
            } else if let Operand::Symbol(index) = fixup.operand {
                let mut reference = function.symbols[index as usize];
                if target.relocation(reference.relocation).base == RelocationBase::InstructionEnd {
                    reference.addend = reference.addend.wrapping_sub((fixup.end - fixup.offset).into());
                }
                references.push((fixup.offset, reference));
            }
        }
        let listed_blocks =
            if lists_places { assembler.place_count() } else { (debug_info.is_some() || has_index).into() };
        Ok(FunctionCode {
            alignment: self.alignment(symbol, flags, function).max(inline.as_ref().map_or(1, |it| it.alignment())),
            has_global_entry: function.frame.has_global_entry,
            bytes,
            references,
            handlers,
            stack_maps,
            debug_info,
            unwind_steps,
            unwind_codes,
            constants: std::mem::take(&mut function.constants),
            jump_tables: function.jump_tables.drain(..).map(|table| table.entries).collect(),
            block_offsets: (0..listed_blocks).map(|block| assembler.offset_of(block)).collect(),
            block_addresses: addressed.iter().map(|&(id, block)| (id, assembler.offset_of(block))).collect(),
            assembled: inline.map(|state| self.finish_assembly(*state, assembler, function)).transpose()?,
            ..FunctionCode::empty(id, function)
        })
    }

    fn expand_long_branches(&self, function: &mut Function) {
        let expansion = |opcode| self.target.instruction(opcode).expansion;
        if function.code.iter().any(|inst| expansion(inst.opcode).is_some()) {
            function.rewrite_code(&mut Vec::new(), |function, _, old, new| {
                for &inst in old {
                    match expansion(inst.opcode) {
                        Some(template) => new.extend(function.rewritten(self.target, template, inst)),
                        None => new.push(inst),
                    }
                }
            });
        }
    }

    fn alignment(&self, symbol: &ir::Symbol, flags: FunctionFlags, function: &Function) -> u64 {
        let syntax = &self.target.syntax;
        let mut alignment = syntax.instruction_unit();
        if !flags.intersects(FunctionFlags::OPTSIZE | FunctionFlags::MINSIZE) {
            alignment = alignment.max(syntax.function_alignment);
        }
        if alignment < syntax.loop_alignment && function.blocks.iter().any(|block| block.is_aligned) {
            alignment = syntax.loop_alignment;
        }
        symbol.align.map_or(1, |stated| stated.bytes()).max(alignment.into())
    }

    fn print(
        &self,
        assembler: &mut Assembler,
        id: GlobalId,
        function: &Function,
        addressed: &[(BlockAddressId, u32)],
        Tables { unwinds, handlers, mut debug_info }: Tables,
    ) -> Vec<u8> {
        let Assembler { code, text, is_destination, .. } = assembler;
        is_destination.clear();
        is_destination.resize(function.blocks.len() + function.label_count as usize, false);
        let by_branch = code.fixups.iter().filter_map(|fixup| place_of(function, fixup.operand));
        let by_table = function.jump_tables.iter().flat_map(|table| table.entries.iter().copied());
        let by_handlers = handlers.iter().flat_map(|it| it.exceptions.call_sites.iter().map(|site| site.landing));
        // Tables that name labels measure from the entry.
        is_destination[0] = function.label_count != 0;
        by_branch.chain(by_table).chain(by_handlers).for_each(|place| is_destination[place as usize] = true);

        text.clear();
        let mut printer = Printer { target: self.target, names: &self.names, id, function, operands: &[], out: text };
        let directives = self.target.object.directives.iter().filter(|(test, ..)| test.passes(function.features));
        directives.clone().for_each(|(_, before, _)| printer.text(before));
        if let Some(entry) = self.target.frame.global_entry.as_ref().filter(|_| function.frame.has_global_entry) {
            let (before, after) = entry.directive.split_once("{}").unwrap_or_default();
            printer.text(before);
            self.names.write(printer.out, Label::Global(id));
            printer.text(after);
        }
        printer.text(if unwinds { "\t.cfi_startproc\n" } else { "" });
        if let Some(handlers) = handlers.filter(|_| self.target.object.unwind_index.is_none()) {
            let personality = ("\t.cfi_personality ", handlers::INDIRECT, Label::Pointer(handlers.personality));
            for (directive, encoding, label) in [personality, ("\t.cfi_lsda ", handlers::RELATIVE, Label::Handlers(id))]
            {
                printer.text(&format!("{directive}{}, ", encoding.0));
                self.names.write(printer.out, label);
                printer.text("\n");
            }
        }
        let mut addressed = addressed.iter().peekable();
        for (index, block) in (0..).zip(&function.blocks) {
            if block.is_aligned {
                printer.text("\t.p2align\t");
                write_number(printer.out, self.target.syntax.loop_alignment.ilog2().into());
                printer.text("\n");
            }
            while let Some((address, _)) = addressed.next_if(|entry| entry.1 == index) {
                printer.define(Label::BlockAddress(address.as_u32()));
            }
            if is_destination[index as usize] {
                printer.define(Label::Place { function: id, index });
            }
            for &inst in function.block_code(index) {
                match (inst.opcode, function.operands_of(inst)) {
                    (Opcode::LABEL, &[Operand::Label(label)])
                        if let Some(row) = debug_info.as_mut().and_then(|info| info.row_at(label)) =>
                    {
                        row.place = printer.out.len() as u32;
                    }
                    (Opcode::LABEL, &[Operand::Label(label)]) if function.packets.contains(&label) => {
                        printer.text(["\t{\n", "\t}\n"][(label - function.packets.start) as usize % 2]);
                    }
                    (Opcode::LABEL, &[label, ref filler @ ..]) if let Some(index) = place_of(function, label) => {
                        printer.define(Label::Place { function: id, index });
                        if let [Operand::Immediate(count)] = *filler {
                            let mut bytes = Vec::new();
                            pad_code(self.target, &mut bytes, count as usize);
                            bytes.iter().for_each(|byte| printer.text(&format!("\t.byte\t{byte}\n")));
                        }
                    }
                    (Opcode::UNWIND, &[Operand::Immediate(step)]) => {
                        if unwinds {
                            unwind::print(printer.out, self.target, function.unwind_steps[step as usize]);
                        }
                    }
                    (Opcode::DIRECTIVE, &[Operand::Immediate(index)]) => {
                        if let Directive::Text(lines, _) = &function.assembly.directives[index as usize] {
                            printer.out.extend_from_slice(lines);
                        }
                    }
                    _ => printer.annotated(inst),
                }
            }
        }
        printer.text(if unwinds { "\t.cfi_endproc\n" } else { "" });
        directives.rev().for_each(|(.., after)| printer.text(after));
        text.clone()
    }
}

/// Also puts a label at the end of the code.
fn take_handlers(function: &mut Function, personality: GlobalId) -> Box<Handlers> {
    let (first_label, label) = (function.blocks.len() as u32, function.label_count);
    let end = function.new_inst(Opcode::LABEL, &[Operand::Label(label)], 0);
    function.code.push(end);
    function.blocks[first_label as usize - 1].code.end += 1;
    function.label_count += 1;
    Box::new(Handlers {
        personality,
        exceptions: std::mem::take(&mut function.exceptions),
        first_label,
        end: first_label + label,
    })
}

/// Each address that is taken, with its block, in the order of the blocks. Nothing jumps to a block that was removed,
/// but its address must still be one, so the entry stands in.
fn addressed_blocks(source: &ir::Function, function: &Function) -> Result<Vec<(BlockAddressId, u32)>> {
    let mut addressed: Vec<_> = source.address_taken.iter().map(|&id| (id, 0)).collect();
    for (index, block) in (0..).zip(&function.blocks) {
        if let Some(key) = block.address {
            let position = source.address_taken.binary_search(&BlockAddressId::from_u32(key));
            addressed[position.map_err(|_| Error::new("internal error: a block has an unknown address"))?].1 = index;
        }
    }
    addressed.sort_by_key(|entry| entry.1);
    Ok(addressed)
}
