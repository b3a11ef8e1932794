//! Operands of machine instructions.

use crate::target::{ClassId, PhysReg, RelocationId};

/// An index into [`Function::registers`](super::Function::registers).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct VirtReg(pub u32);

impl VirtReg {
    pub const NONE: Self = Self(u32::MAX);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// How an instruction uses a register operand.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Role {
    Use,
    /// Written after all inputs are read, so it may share a register with one.
    Def,
    /// Written before all inputs are read.
    EarlyDef,
    /// The nth tied output shares its register with the nth tied input.
    TiedDef,
    TiedUse,
    /// A register outside of allocation, such as the stack pointer, or [`PhysReg::NONE`].
    Physical,
}

impl Role {
    pub fn is_def(self) -> bool {
        matches!(self, Self::Def | Self::EarlyDef | Self::TiedDef)
    }

    pub fn is_use(self) -> bool {
        matches!(self, Self::Use | Self::TiedUse)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Operand {
    /// Before allocation `phys` is the register that the operand is fixed to, or [`PhysReg::NONE`]; then it must be
    /// one of `class`. After allocation it is where the value is.
    Register {
        role: Role,
        class: ClassId,
        phys: PhysReg,
        virt: VirtReg,
    },
    Immediate(i32),
    /// An index into [`Function::wide_immediates`](super::Function::wide_immediates).
    WideImmediate(u32),
    /// An index into [`Function::symbols`](super::Function::symbols).
    Symbol(u32),
    /// A stack object, in the place of a base register. Its offset is added to the next operand, an immediate.
    Slot(u32),
    /// A successor of the block, by position, so that splitting an edge changes no instruction.
    Successor(u32),
    /// A block, once the layout is fixed.
    Block(u32),
    /// A label within a block.
    Label(u32),
    /// What the assembler of inline assembly has yet to work out.
    Expression(u32),
    /// Overwrites all registers that this calling convention does not preserve, after the inputs are read.
    Clobbers(u8),
    /// Comes last, and is one of the target's conditions. The instruction runs only if that holds.
    Condition(u8),
}

const _: () = assert!(size_of::<Operand>() == 8);

impl Operand {
    pub fn virtual_register(role: Role, class: ClassId, virt: VirtReg) -> Self {
        Self::Register { role, class, phys: PhysReg::NONE, virt }
    }

    pub fn physical(class: ClassId, phys: PhysReg) -> Self {
        Self::Register { role: Role::Physical, class, phys, virt: VirtReg::NONE }
    }

    /// The virtual register that it reads or writes, and how.
    pub fn virt(self) -> Option<(Role, VirtReg)> {
        match self {
            Self::Register { role, virt, .. } if role != Role::Physical => Some((role, virt)),
            _ => None,
        }
    }

    pub fn phys(self) -> Option<PhysReg> {
        match self {
            Self::Register { phys, .. } => Some(phys),
            _ => None,
        }
    }
}

/// Something with an address that the linker decides.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Symbol {
    /// By its index among the module's globals.
    Global(u32),
    /// A library routine, which the module may or may not declare.
    External(&'static str),
    /// An index into [`Function::constants`](super::Function::constants).
    Constant(u32),
    /// An index into [`Function::jump_tables`](super::Function::jump_tables).
    JumpTable(u32),
    /// A function's index among the globals, and the IR's key for one of its blocks.
    BlockAddress { function: u32, block: u32 },
    /// A block or a label of this function, as the destination of an absolute jump.
    Place(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct SymbolRef {
    pub symbol: Symbol,
    pub addend: i64,
    pub relocation: RelocationId,
}
