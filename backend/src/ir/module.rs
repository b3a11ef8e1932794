//! Everything outside function bodies. Index a module with its ids: `module[symbol]`, `module[comdat]`.

use std::borrow::Cow;
use std::ops::Index;

use super::{
    AggregateTable, Align, CallingConv, DataLayout, FunctionAttrs, Initializer, MetadataId, ParamAttrs, Type, Types,
};

/// A name or a string. It is any bytes, and borrows from the source unless it had escapes.
pub type Text<'s> = Cow<'s, [u8]>;

id! {
    /// A function, variable, alias or ifunc, numbered in source order.
    GlobalId, "@"
}
id!(ComdatId, "comdat");
id!(AttributeGroupId, "#");
id! {
    /// A block whose address is taken, numbered across the module.
    BlockAddressId, "blockaddress"
}

#[derive(Debug, Default)]
pub struct Module<'s> {
    pub source_filename: Option<Text<'s>>,
    pub triple: Option<String>,
    pub data_layout: DataLayout,
    /// Module-level assembly, each line ended by a newline.
    pub asm: Vec<u8>,
    pub comdats: Vec<Comdat<'s>>,
    pub symbols: Vec<Symbol<'s>>,
    pub attribute_groups: Vec<FunctionAttrs<'s>>,
    /// The function of each block whose address is taken. Its body says which block that is.
    pub block_addresses: Vec<GlobalId>,
    /// `llvm.global_ctors`, in source order.
    pub constructors: Vec<Structor>,
    /// `llvm.global_dtors`, in source order.
    pub destructors: Vec<Structor>,
    /// `llvm.used`: symbols that the linker must keep.
    pub used: Vec<GlobalId>,
    /// `llvm.compiler.used`.
    pub compiler_used: Vec<GlobalId>,
    /// `!llvm.module.flags`.
    pub flags: Vec<(Text<'s>, ModuleFlag<'s>)>,
    /// `!llvm.ident`: who produced the module.
    pub producers: Vec<Text<'s>>,
    /// `!llvm.dbg.cu`.
    pub compile_units: Vec<MetadataId>,
    pub(crate) aggregates: AggregateTable,
    /// For text: where the bodies are in the source, and what the names in them mean.
    pub(crate) outline: crate::read::text::Outline<'s>,
    /// The same for bitcode.
    pub(crate) bitcode: Option<crate::read::bitcode::Outline<'s>>,
}

impl<'s> Module<'s> {
    /// The types of symbols and signatures. For the types in a body, ask the body.
    #[inline]
    pub fn types(&self) -> Types<'_> {
        Types { layout: &self.data_layout, shared: &self.aggregates, local: &self.aggregates }
    }

    pub fn symbols(&self) -> impl ExactSizeIterator<Item = (GlobalId, &Symbol<'s>)> {
        self.symbols.iter().enumerate().map(|(index, symbol)| (GlobalId(index as u32), symbol))
    }

    /// The functions to compile: those with a body that is not `available_externally`.
    pub fn defined_functions(&self) -> impl Iterator<Item = GlobalId> {
        self.symbols().filter(|(_, symbol)| symbol.function().is_some() && symbol.is_definition()).map(|(id, _)| id)
    }

    #[inline]
    pub fn function(&self, id: GlobalId) -> Option<&Function<'s>> {
        self[id].function()
    }

    /// What an alias stands for, or else the symbol itself.
    pub fn aliased(&self, id: GlobalId) -> GlobalId {
        if let SymbolKind::Alias { target, .. } = self[id].kind { target } else { id }
    }

    pub fn flag(&self, key: &str) -> Option<&ModuleFlag<'s>> {
        self.flags.iter().find(|flag| *flag.0 == *key.as_bytes()).map(|flag| &flag.1)
    }

    /// A module flag that holds an integer, such as `"PIC Level"`.
    pub fn int_flag(&self, key: &str) -> Option<u64> {
        if let ModuleFlag::Int(value) = self.flag(key)? { Some(*value) } else { None }
    }
}

impl<'s> Index<GlobalId> for Module<'s> {
    type Output = Symbol<'s>;

    #[inline]
    fn index(&self, id: GlobalId) -> &Symbol<'s> {
        &self.symbols[id.index()]
    }
}

impl<'s> Index<ComdatId> for Module<'s> {
    type Output = Comdat<'s>;

    fn index(&self, id: ComdatId) -> &Comdat<'s> {
        &self.comdats[id.index()]
    }
}

impl<'s> Index<AttributeGroupId> for Module<'s> {
    type Output = FunctionAttrs<'s>;

    fn index(&self, id: AttributeGroupId) -> &FunctionAttrs<'s> {
        &self.attribute_groups[id.index()]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModuleFlag<'s> {
    Int(u64),
    Text(Text<'s>),
    /// A node or another kind of constant.
    Other,
}

#[derive(Clone, Debug)]
pub struct Comdat<'s> {
    pub name: Text<'s>,
    pub selection: ComdatSelection,
}

keywords! {
    ComdatSelection {
        Any = "any", ExactMatch = "exactmatch", Largest = "largest", NoDeduplicate = "nodeduplicate",
        SameSize = "samesize",
    }
}

/// A function that runs before or after `main`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Structor {
    pub priority: u32,
    pub function: GlobalId,
    /// The entry is discarded together with this symbol.
    pub associated: Option<GlobalId>,
}

keywords! {
    Linkage {
        External = "external", Private = "private", Internal = "internal",
        AvailableExternally = "available_externally", LinkOnce = "linkonce", LinkOnceOdr = "linkonce_odr",
        Weak = "weak", WeakOdr = "weak_odr", Common = "common", Appending = "appending", ExternWeak = "extern_weak",
    }
}

impl Linkage {
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    /// Whether the symbol has weak binding in an object file.
    pub fn is_weak(self) -> bool {
        matches!(self, Self::LinkOnce | Self::LinkOnceOdr | Self::Weak | Self::WeakOdr | Self::ExternWeak)
    }
}

keywords! {
    Visibility { Default = "default", Hidden = "hidden", Protected = "protected", }
}

keywords! {
    TlsModel {
        GeneralDynamic = "generaldynamic", LocalDynamic = "localdynamic", InitialExec = "initialexec",
        LocalExec = "localexec",
    }
}

/// Whether the address of a symbol means nothing, so that equal contents may be merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnnamedAddr {
    No,
    /// Only within this module.
    Local,
    Global,
}

#[derive(Clone, Debug)]
pub struct Symbol<'s> {
    /// Not empty, free of NUL, and unique among definitions. A numbered symbol is called `__unnamed_N`.
    pub name: Text<'s>,
    /// The name began with `\01`, now removed, which asks that no prefix be added.
    pub verbatim_name: bool,
    pub kind: SymbolKind<'s>,
    pub linkage: Linkage,
    pub visibility: Visibility,
    /// Stated, or implied by the linkage or the visibility.
    pub dso_local: bool,
    pub unnamed_addr: UnnamedAddr,
    pub thread_local: Option<TlsModel>,
    pub section: Option<Text<'s>>,
    pub comdat: Option<ComdatId>,
    /// The stated alignment. See also [`Variable::align`].
    pub align: Option<Align>,
    pub address_space: u32,
    /// The `!dbg` attachments. Those of a function in bitcode are known only to its body.
    pub debug_info: Vec<MetadataId>,
    /// Where the symbol is declared in text, or its number in bitcode, for errors.
    pub offset: u32,
}

#[derive(Clone, Debug)]
pub enum SymbolKind<'s> {
    Function(Function<'s>),
    Variable(Variable<'s>),
    /// Another name for `target + addend`. The target is not itself an alias.
    Alias {
        target: GlobalId,
        addend: i64,
        /// [`Type::OPAQUE`] for a function.
        ty: Type,
    },
    IFunc {
        resolver: GlobalId,
    },
    /// `llvm.used`, `llvm.global_ctors` and their kin, or a variable in the section `llvm.metadata`.
    /// Nothing is emitted for it; the fields of [`Module`] hold what it says.
    Directive,
}

impl<'s> Symbol<'s> {
    #[inline]
    pub fn function(&self) -> Option<&Function<'s>> {
        if let SymbolKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    #[inline]
    pub fn variable(&self) -> Option<&Variable<'s>> {
        if let SymbolKind::Variable(variable) = &self.kind { Some(variable) } else { None }
    }

    /// Whether this module's output defines the symbol.
    pub fn is_definition(&self) -> bool {
        self.linkage != Linkage::AvailableExternally
            && match &self.kind {
                SymbolKind::Function(function) => function.body_size.is_some(),
                SymbolKind::Variable(variable) => variable.initializer.is_some(),
                SymbolKind::Alias { .. } | SymbolKind::IFunc { .. } => true,
                SymbolKind::Directive => false,
            }
    }

    /// The name, for messages.
    pub fn display_name(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.name)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub ty: Type,
    pub attrs: ParamAttrs,
}

#[derive(Clone, Debug, Default)]
pub struct Function<'s> {
    pub result: Type,
    pub result_attrs: ParamAttrs,
    pub params: Vec<Param>,
    pub variadic: bool,
    pub convention: CallingConv,
    pub attrs: FunctionAttrs<'s>,
    pub personality: Option<GlobalId>,
    /// The name of the garbage collection strategy.
    pub gc: Option<Text<'s>>,
    /// The name begins with `llvm.`. Calls agree with the declaration, but nothing checks that against the name.
    pub is_intrinsic: bool,
    /// The size that the body has as text, a measure of the work to compile it. Absent for a declaration.
    pub body_size: Option<u32>,
    /// The function's blocks whose address is taken.
    pub address_taken: Vec<BlockAddressId>,
}

impl Function<'_> {
    /// Whether the host starts it on a device.
    pub fn is_kernel(&self) -> bool {
        self.convention == CallingConv::PTX_KERNEL
    }
}

#[derive(Clone, Debug)]
pub struct Variable<'s> {
    pub ty: Type,
    pub size: u64,
    /// The alignment to give a definition: the stated one, raised where the data layout asks and no section forbids.
    pub align: Align,
    pub is_constant: bool,
    pub externally_initialized: bool,
    /// Absent for a declaration.
    pub initializer: Option<Initializer>,
    /// For an array of `i8`, `i16` or `i32` whose only zero is its last element, the size of an element.
    pub string_unit: Option<u8>,
    /// `code_model "..."`.
    pub code_model: Option<Text<'s>>,
    /// String attributes such as `"bss-section"`.
    pub attrs: FunctionAttrs<'s>,
}
