//! Machine code for one function.
//!
//! Until allocation it is in SSA form, every block is reachable, and blocks are numbered in a reverse postorder. A
//! phase that adds or removes instructions writes a new `code` array; operands stay where they are.
//!
//! Until layout, jumps are implicit. A block with one successor just ends. A block that ends in a conditional branch
//! goes to successor 0 if it is taken and to successor 1 if not. A block that ends in an indirect branch reaches its
//! successors through a jump table or their addresses. Successors are distinct.
//!
//! The condition flags are not an operand. They may be live between any two instructions, also across an edge to a
//! block with one predecessor, so copies, spills, reloads and rematerialised instructions never write them.

mod assembly;
mod exceptions;
mod expand;
mod flags;
mod frame;
mod operand;
mod origins;
mod print;
pub mod reorder;
mod signature;
mod stack_maps;
mod templates;

pub use assembly::*;
pub use exceptions::{CallSite, Exceptions};
pub use expand::*;
pub use flags::{FlagLiveness, FlagsRead};
pub use frame::*;
pub use operand::*;
pub use origins::Origin;
pub use signature::{Shape, Signature};
pub use stack_maps::{StackMap, Whereabouts};
pub use templates::Holes;

use crate::cfg::Cfg;
use crate::target::{ClassId, Features, Opcode, OperandInfo, PhysReg, Target};
use smallvec::SmallVec;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Inst {
    pub opcode: Opcode,
    pub first_operand: u32,
    pub operand_count: u32,
    /// The byte offset of the IR instruction that it came from.
    pub source: u32,
}

impl Inst {
    pub fn operand_range(self) -> Range<usize> {
        self.first_operand as usize..(self.first_operand + self.operand_count) as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// Its part of [`Function::code`], phis first.
    pub code: Range<u32>,
    /// Its part of [`Function::edges`].
    pub edges: Range<u32>,
    /// Executions for each execution of the entry block.
    pub frequency: f32,
    /// The IR's key for the block whose address this one has. An indirect branch reaches such a block by an edge that
    /// can't be split, and is then its only predecessor.
    pub address: Option<u32>,
    /// The action, if it ends in a call that returns to successor 0 and unwinds to successor 1. Each of those has no
    /// other predecessor, and starts with an `ENTRY` that defines what arrives in registers.
    pub action: Option<u32>,
    /// The source of the jump that may end it; 0 if that is the source of its last instruction.
    pub jump_source: u32,
    /// Whether layout wants it at a multiple of the target's loop alignment.
    pub is_aligned: bool,
    /// Whether the prologue has run when it starts.
    pub has_frame: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: u32,
    pub probability: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct VirtualRegister {
    pub class: ClassId,
    /// An instruction that yields the value anywhere: its first operand is the output, and it reads no virtual
    /// register. The value may have no definition in `code` at all, if only phis use it: it is then made on the edge.
    pub remat: Option<Inst>,
}

/// A table of 32-bit distances from the table to blocks.
#[derive(Clone, Debug)]
pub struct JumpTable {
    /// The block that jumps through it.
    pub block: u32,
    /// Positions among that block's successors; blocks once the layout is fixed.
    pub entries: Vec<u32>,
}

#[derive(Debug, Default)]
pub struct Function {
    pub features: Features,
    /// The offset of its symbol, which is the source of its prologue.
    pub source: u32,
    pub blocks: Vec<Block>,
    pub edges: Vec<Edge>,
    pub code: Vec<Inst>,
    pub operands: Vec<Operand>,
    pub registers: Vec<VirtualRegister>,
    pub wide_immediates: Vec<i64>,
    pub symbols: Vec<SymbolRef>,
    /// Read-only data in the target's byte order, each aligned to its size, a power of two.
    pub constants: Vec<SmallVec<[u8; 16]>>,
    pub jump_tables: Vec<JumpTable>,
    pub frame: Frame,
    pub unwind_steps: Vec<UnwindStep>,
    pub label_count: u32,
    /// The labels that open and close packets, in turn.
    pub packets: Range<u32>,
    pub exceptions: Exceptions,
    pub stack_maps: Vec<StackMap>,
    /// On a virtual machine: its own, and then those that it names. And the variables that are not parameters.
    pub signatures: Vec<Signature>,
    pub variables: Vec<ClassId>,
    /// Only if rules are traced.
    pub origins: Vec<Origin>,
    /// Whether its assembly names them.
    pub is_annotated: bool,
    pub assembly: InlineAssembly,
    /// The sources of the volatile and atomic accesses, in order.
    pub volatile_sources: Vec<u32>,
}

impl Function {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.edges.clear();
        self.code.clear();
        self.operands.clear();
        self.registers.clear();
        self.wide_immediates.clear();
        self.symbols.clear();
        self.constants.clear();
        self.jump_tables.clear();
        self.frame.objects.clear();
        self.frame = Frame { objects: std::mem::take(&mut self.frame.objects), ..Frame::default() };
        self.unwind_steps.clear();
        (self.label_count, self.packets) = (0, 0..0);
        self.assembly.statements.clear();
        self.assembly.directives.clear();
        self.exceptions = Exceptions::default();
        self.stack_maps.clear();
        self.signatures.clear();
        self.variables.clear();
        self.origins.clear();
        self.volatile_sources.clear();
    }

    pub fn block_code(&self, block: u32) -> &[Inst] {
        let range = &self.blocks[block as usize].code;
        &self.code[range.start as usize..range.end as usize]
    }

    pub fn successors(&self, block: u32) -> &[Edge] {
        let range = &self.blocks[block as usize].edges;
        &self.edges[range.start as usize..range.end as usize]
    }

    pub fn operands_of(&self, inst: Inst) -> &[Operand] {
        &self.operands[inst.operand_range()]
    }

    pub fn compute_cfg(&self, cfg: &mut Cfg) {
        cfg.compute(self.blocks.len(), |block, list| list.extend(self.successors(block).iter().map(|edge| edge.to)));
    }

    /// Replaces the code of each block, in order. `rewrite` gets the block's number and its old code, and appends the
    /// new. Meanwhile `code` is empty, and the block's range is still the old one.
    #[inline]
    pub fn rewrite_code(
        &mut self,
        spare: &mut Vec<Inst>,
        mut rewrite: impl FnMut(&mut Self, u32, &[Inst], &mut Vec<Inst>),
    ) {
        let old = std::mem::take(&mut self.code);
        spare.clear();
        for block in 0..self.blocks.len() {
            let (Range { start, end }, new_start) = (self.blocks[block].code.clone(), spare.len() as u32);
            rewrite(self, block as u32, &old[start as usize..end as usize], spare);
            self.blocks[block].code = new_start..spare.len() as u32;
        }
        self.code = std::mem::replace(spare, old);
    }

    /// Calls `visit` with each register that an allocated instruction writes, apart from [`Operand::Clobbers`].
    #[inline]
    pub fn for_each_written(&self, target: &Target, inst: Inst, mut visit: impl FnMut(PhysReg)) {
        let info = target.instruction(inst.opcode);
        for (index, &operand) in self.operands_of(inst).iter().enumerate() {
            let Operand::Register { role, phys, .. } = operand else { continue };
            let is_output = || match info.operands.get(index) {
                Some(OperandInfo::Register { role, .. }) => role.is_def(),
                _ => inst.opcode == Opcode::COPY && index == 0,
            };
            if role.is_def() || role == Role::Physical && is_output() {
                visit(phys);
            }
        }
        info.clobbers.iter().copied().for_each(visit);
    }

    pub fn new_register(&mut self, class: ClassId) -> VirtReg {
        self.registers.push(VirtualRegister { class, remat: None });
        VirtReg(self.registers.len() as u32 - 1)
    }

    /// Makes an instruction that is in no block yet.
    pub fn new_inst(&mut self, opcode: Opcode, operands: &[Operand], source: u32) -> Inst {
        let first_operand = self.operands.len() as u32;
        self.operands.extend_from_slice(operands);
        Inst { opcode, first_operand, operand_count: operands.len() as u32, source }
    }

    pub fn immediate(&mut self, value: i64) -> Operand {
        i32::try_from(value).map(Operand::Immediate).unwrap_or_else(|_| {
            self.wide_immediates.push(value);
            Operand::WideImmediate(self.wide_immediates.len() as u32 - 1)
        })
    }

    pub fn immediate_value(&self, operand: Operand) -> Option<i64> {
        match operand {
            Operand::Immediate(value) => Some(value.into()),
            Operand::WideImmediate(index) => Some(self.wide_immediates[index as usize]),
            _ => None,
        }
    }

    /// Whether each number among the operands is in its range.
    #[inline]
    pub fn is_in_range(&self, target: &Target, inst: Inst) -> bool {
        self.operands_of(inst).iter().zip(target.instruction(inst.opcode).operands).all(|(&operand, info)| {
            match (self.immediate_value(operand), info) {
                (Some(value), OperandInfo::Immediate(range)) => range.contains(value),
                _ => true,
            }
        })
    }

    /// The registers that the frame keeps from the allocator.
    pub fn reserved_registers(&self, target: &Target) -> impl Iterator<Item = PhysReg> + use<> {
        let frame_pointer = self.frame.has_frame_pointer(target).then_some(target.frame.frame_pointer);
        let base_pointer = self.frame.has_base_pointer(target).then_some(target.frame.base_pointer);
        let global_pointer = self.frame.global_pointer.and_then(|(it, is_kept)| is_kept.then_some(it.register));
        frame_pointer.into_iter().chain(base_pointer).chain(global_pointer)
    }
}
