//! What the metadata that code generation uses means, in either form of input.

use crate::error::{Error, Result};
use crate::ir::{
    Body, CallingConv, Constant, Flags, GlobalId, Inst, InstKind, List, Location, LocationId, MetadataId, Module,
    ModuleFlag, Operand, SymbolKind, Type, Value,
};

/// The one version of debug information. LLVM drops any other, too.
const DEBUG_INFO_VERSION: u64 = 3;

/// Takes in one operand of the named node `name`.
pub fn add_named(module: &mut Module, name: &[u8], id: MetadataId) -> Result<()> {
    match name {
        b"llvm.dbg.cu" => module.compile_units.push(id),
        b"llvm.ident" => module.producers.extend(module.node(id)?.items().next().and_then(Operand::text).cloned()),
        // Up to LLVM 19, this is what marks a kernel.
        b"nvvm.annotations" => {
            let node = module.node(id)?;
            let is_kernel = node.items().any(|it| it.text().is_some_and(|key| **key == *b"kernel"));
            if let Some(&Operand::Symbol(kernel)) = node.items().next().filter(|_| is_kernel)
                && let SymbolKind::Function(function) = &mut module.symbols[kernel.index()].kind
            {
                function.convention = CallingConv::PTX_KERNEL;
            }
        }
        b"llvm.module.flags" => {
            let node = module.node(id)?;
            let mut operands = node.items();
            let (Some(Operand::Text(key)), Some(value)) = (operands.nth(1), operands.next()) else {
                return Err(Error::new("a module flag needs a behaviour, a name and a value"));
            };
            let flag = match value {
                Operand::Int(number) => ModuleFlag::Int(*number as u64),
                Operand::Text(text) => ModuleFlag::Text(text.clone()),
                _ => ModuleFlag::Other,
            };
            module.flags.push((key.clone(), flag));
        }
        _ => {}
    }
    Ok(())
}

pub fn finish_named(module: &mut Module) {
    if module.int_flag("Debug Info Version") != Some(DEBUG_INFO_VERSION) {
        module.compile_units.clear();
    }
}

/// What a node that is attached to an instruction or a symbol says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    Debug,
    Profile,
    /// Flags for the instruction; none if the attachment is of no use.
    Flags(Flags),
}

impl Attachment {
    #[inline]
    pub fn named(name: &[u8]) -> Self {
        match name {
            b"dbg" => Self::Debug,
            b"prof" => Self::Profile,
            b"invariant.load" => Self::Flags(Flags::INVARIANT),
            b"nontemporal" => Self::Flags(Flags::NONTEMPORAL),
            b"unpredictable" => Self::Flags(Flags::UNPREDICTABLE),
            _ => Self::Flags(Flags::empty()),
        }
    }

    #[inline]
    pub fn apply(self, module: &Module, body: &mut Body, inst: &mut Inst, id: MetadataId) -> Result<()> {
        match self {
            Self::Flags(flags) => inst.flags |= flags,
            Self::Debug => inst.location = location(module, body, id)?.into(),
            Self::Profile => branch_weights(module, body, &mut inst.kind, id)?,
        }
        Ok(())
    }
}

/// Adds the location that a node holds to the body.
pub fn location(module: &Module, body: &mut Body, id: MetadataId) -> Result<Option<LocationId>> {
    if !module.has_debug_info() {
        return Ok(None);
    }
    Ok(Location::of(&module.node(id)?).map(|location| body.push_location(location)))
}

/// Weights are only hints, so a node of another shape is ignored.
fn branch_weights(module: &Module, body: &mut Body, kind: &mut InstKind, id: MetadataId) -> Result<()> {
    let count = match kind {
        InstKind::CondBr { .. } => 2,
        InstKind::Switch { cases, .. } => cases.len() + 1,
        _ => return Ok(()),
    };
    let node = module.node(id)?;
    let mut operands = node.items();
    if operands.next().and_then(Operand::text).is_none_or(|name| **name != *b"branch_weights") {
        return Ok(());
    }
    let found: smallvec::SmallVec<[u32; 8]> = operands.filter_map(Operand::int).map(|weight| weight as u32).collect();
    match kind {
        _ if found.len() != count => {}
        InstKind::CondBr { weights, .. } => weights.copy_from_slice(&found),
        InstKind::Switch { cases, default_weight, .. } => {
            *default_weight = found[0];
            body[*cases].iter_mut().zip(&found[1..]).for_each(|(case, &weight)| case.weight = weight);
        }
        _ => {}
    }
    Ok(())
}

/// An argument of type `metadata`.
pub fn argument(module: &Module, body: &mut Body, operand: Operand) -> Result<Value> {
    let text = match operand {
        Operand::Text(text) => Some(text),
        Operand::Node(id) => {
            let node = module.node(id)?;
            let mut operands = node.items();
            operands.next().and_then(Operand::text).filter(|_| operands.next().is_none()).cloned()
        }
        _ => None,
    };
    let text = List::append(&mut body.bytes, text.unwrap_or_default().iter().copied());
    Ok(body.push_constant(Type::METADATA, Constant::Metadata(text)))
}

/// A debug record, or a call of the intrinsic that older versions have for it. Neither becomes an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugRecord {
    /// An address, a variable and an expression.
    Declare,
    /// A value, a variable, an expression, an id, an address and its expression. The one that stands for the `alloca`
    /// has no value yet, and tells where the variable is at home.
    Assign,
    Other,
}

impl DebugRecord {
    pub fn named(name: &[u8]) -> Self {
        match name {
            b"declare" | b"addr" => Self::Declare,
            b"assign" => Self::Assign,
            _ => Self::Other,
        }
    }

    #[inline]
    pub fn of_callee(module: &Module, callee: GlobalId) -> Option<Self> {
        let symbol = &module[callee];
        let function = symbol.function().filter(|function| function.is_intrinsic && function.result.is_void());
        function.and_then(|_| symbol.name.strip_prefix(b"llvm.dbg.")).map(Self::named)
    }

    /// Notes where the record says that a variable lives.
    pub fn add(self, body: &mut Body, operands: &[DebugOperand], location: Option<LocationId>) {
        use DebugOperand::{Node, Undefined};
        let (address, variable, expression, fragment) = match (self, operands) {
            (Self::Declare, &[address, Node(variable), Node(expression), ..]) => {
                (address, variable, expression, expression)
            }
            (Self::Assign, &[Undefined, Node(variable), Node(fragment), _, address, Node(expression), ..]) => {
                (address, variable, expression, fragment)
            }
            _ => return,
        };
        let address = if let DebugOperand::Local(value) = address { Some(value) } else { None };
        body.declares.push(crate::ir::Declare { variable, expression, fragment, address, location });
    }
}

#[derive(Clone, Copy, Debug)]
pub enum DebugOperand {
    Node(MetadataId),
    Local(Value),
    /// `undef` or `poison`.
    Undefined,
    Other,
}
