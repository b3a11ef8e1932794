//! What is left of a function once its thread is done with it.

use smallvec::SmallVec;

use super::assembler::{place_of, reference};
use super::function_text::Tables;
use super::handlers::Handlers;
use super::inline::Unit;
use super::stack_maps::Records;
use super::{Assembler, Emitter, Format, unwind_index};
use crate::debug::FunctionInfo;
use crate::error::{Error, Result};
use crate::ir::{self, BlockAddressId, FunctionFlags, GlobalId};
use crate::mir::{Function, Operand, Signature, Symbol, SymbolRef, UnwindStep};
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
