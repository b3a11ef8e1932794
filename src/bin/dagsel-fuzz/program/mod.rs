//! The programs that the fuzzer makes: a small IR of its own, which it can evaluate, edit and print as LLVM's.
//!
//! A program's result is what it leaves in one array, `@memory`. It is free of undefined behaviour because the
//! evaluator has run it: see [`Program::settle`].

mod builder;
mod constants;
mod evaluate;
mod floats;
mod generate;
mod idioms;
mod operations;
mod patterns;
mod print;
mod shrink;
mod statements;
mod trees;
mod types;

pub use generate::generate;
pub use patterns::{Patterns, llvm_type};

use crate::lab::Machine;
use num_bigint::BigInt;
use operations::Operation;
use types::{Type, Value};

/// The start of the memory, where accesses overlap. After it, each result has a place of its own.
const SCRATCH: usize = 256;

/// The size of the table that [`Op::Lookup`] reads, from its middle.
const TABLE_BYTES: usize = 272;
const TABLE_MIDDLE: usize = 128;

const THREAD_MODELS: [&str; 3] = ["(localexec)", "(initialexec)", ""];

/// An index into [`Function::types`].
type Var = usize;

#[derive(Clone, PartialEq)]
enum Operand {
    Var(Var),
    Constant(Type, Value),
    /// An address in the memory, by a name that another module might or might not define.
    Memory {
        is_local: bool,
        offset: i64,
    },
    /// Two bytes apart from the memory: a thread-local variable of one of the models, or after those a free address.
    Cell(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Callee {
    Direct,
    InRegister,
    InMemory,
}

/// Each says what its operands are, where LLVM's instruction of the name does not.
#[derive(Clone)]
enum Op {
    /// With one bit for each of the operation's flags.
    Lanewise(&'static Operation, u8),
    Reduce(&'static Operation),
    Select,
    BitCast,
    Freeze,
    /// Gives its operand, by way of a volatile stack slot.
    Opaque,
    Extract,
    Insert,
    Shuffle(Vec<usize>),
    /// A pointer plus an index times this many bytes.
    Address(u32),
    Alloca {
        align: u32,
    },
    Load(Access),
    /// Reads from a table in the address space of code, which is like the memory at the start. It takes an i8 offset.
    Lookup,
    /// The pointer comes first.
    Store(Access),
    /// They take a pointer, a mask, and the lanes to keep or to store. All lanes are within one object.
    MaskedLoad,
    MaskedStore,
    /// `memcpy`, `memmove` or `memset`.
    Bulk(&'static str),
    /// `atomicrmw`. With no operation, an exchange.
    Update(Option<&'static Operation>, Access),
    /// `cmpxchg`. It gives whether it succeeded if its type is i1, and else the old value.
    CompareAndSwap(Access),
    Fence(&'static str),
    Call {
        function: usize,
        callee: Callee,
        is_tail: bool,
    },
}

#[derive(Clone, Copy, Default)]
struct Access {
    offset: i64,
    align: u32,
    is_volatile: bool,
    ordering: Option<&'static str>,
}

#[derive(Clone)]
struct Inst {
    result: Option<Var>,
    op: Op,
    args: Vec<Operand>,
    is_guarded: bool,
}

#[derive(Clone)]
struct Edge {
    to: usize,
    args: Vec<Operand>,
}

#[derive(Clone, Default)]
enum Exit {
    /// Gives the block's `selector`.
    #[default]
    Return,
    Jump,
    /// These two take the first edge if the selector is true.
    Branch,
    Indirect(Callee),
    /// Each case names an edge. The first edge is the default.
    Switch(Vec<(BigInt, usize)>),
}

#[derive(Clone, Default)]
struct Block {
    /// Its phis; for the first block, the function's parameters.
    params: Vec<Var>,
    insts: Vec<Inst>,
    exit: Exit,
    selector: Option<Operand>,
    /// No two go to the same block.
    edges: Vec<Edge>,
    has_run: bool,
}

#[derive(Clone, Default)]
struct Function {
    linkage: &'static str,
    convention: &'static str,
    /// `signext` or `zeroext` for narrow parameters and results, or neither.
    extension: &'static str,
    attributes: &'static str,
    result: Option<Type>,
    types: Vec<Type>,
    blocks: Vec<Block>,
}

#[derive(Clone)]
pub struct Program {
    machine: &'static Machine,
    /// The first takes nothing and gives nothing. Each calls only later ones.
    functions: Vec<Function>,
    /// What it must leave, as far as it touches it.
    memory: Vec<u8>,
}

impl Program {
    pub fn memory(&self) -> &[u8] {
        &self.memory
    }

    /// Its instructions, each once for every 32 bits of its widest value, and for every lane.
    pub fn bulk(&self) -> usize {
        let words = |ty: Type| if ty == Type::POINTER { 1 } else { ty.count() * ty.bits().div_ceil(32) as usize };
        let further = self.functions.iter().flat_map(|function| {
            function.insts().map(move |inst| {
                let types = inst.args.iter().map(|arg| function.type_of(arg));
                types.chain(inst.result.map(|var| function.types[var])).map(words).max().unwrap_or(1) - 1
            })
        });
        self.instructions() + further.sum::<usize>()
    }

    /// Whether llc's code for it needs only routines that the libraries have, and that do what the IR says.
    pub fn suits_llc(&self) -> bool {
        let mut unsuited =
            ["bfloat", "minnum", "maxnum"].iter().filter(|word| !self.machine.has(&format!("llc-{word}")));
        !unsuited.any(|word| Self::module(&[self], self.machine).modules[0].contains(word))
    }
}

/// Whether `--without` knows a name.
pub fn can_leave_out(name: &str) -> bool {
    [
        "vectors",
        "wide",
        "floats",
        "atomics",
        "narrow-atomics",
        "fences",
        "variable-lengths",
        "indirect",
        "threads",
        "long-double",
        "subnormals",
        "variadic",
        "variadic-aggregates",
        "irregular-arguments",
        "empty-structs",
        "llc-O0",
        "llc-bfloat",
        "llc-minnum",
        "llc-maxnum",
    ]
    .contains(&name)
        || floats::Format::ALL.iter().any(|format| format.name() == name)
        || operations::OPERATIONS.iter().any(|operation| operation.name == name)
}

impl Function {
    fn type_of(&self, operand: &Operand) -> Type {
        match *operand {
            Operand::Var(var) => self.types[var],
            Operand::Constant(ty, _) => ty,
            Operand::Memory { .. } | Operand::Cell(_) => Type::POINTER,
        }
    }

    fn new_var(&mut self, ty: Type) -> Var {
        self.types.push(ty);
        self.types.len() - 1
    }

    fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    fn insts_mut(&mut self) -> impl Iterator<Item = &mut Inst> {
        self.blocks.iter_mut().flat_map(|block| &mut block.insts)
    }
}

impl Block {
    fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        let on_edges = self.edges.iter_mut().flat_map(|edge| &mut edge.args);
        self.insts.iter_mut().flat_map(|inst| &mut inst.args).chain(&mut self.selector).chain(on_edges)
    }
}

impl Inst {
    fn new(result: Option<Var>, op: Op, args: Vec<Operand>) -> Self {
        Self { result, op, args, is_guarded: false }
    }

    fn has_effect(&self) -> bool {
        self.result.is_none() || matches!(self.op, Op::Update(..) | Op::CompareAndSwap(_) | Op::Call { .. })
    }
}

impl Operand {
    fn int(bits: u32, number: impl Into<BigInt>) -> Self {
        Self::splat(Type::int(bits), number)
    }

    fn splat(ty: Type, number: impl Into<BigInt>) -> Self {
        Self::Constant(ty, ty.splat(number))
    }

    fn memory(offset: usize) -> Self {
        Self::Memory { is_local: true, offset: offset as i64 }
    }
}
