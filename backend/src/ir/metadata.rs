//! Metadata. A node stays in the form that the input gave it until [`Module::node`] is asked for it, so what nobody
//! uses costs nothing, and threads decode the nodes of their own functions.

use smallvec::SmallVec;

use super::{GlobalId, Module, Text, Value};
use crate::error::Result;

id! {
    /// A metadata node. The numbers are sparse, and their order means nothing.
    MetadataId, "!"
}
id!(LocationId, "location");

keywords! {
    NodeKind {
        Location = "DILocation", LocalVariable = "DILocalVariable", DerivedType = "DIDerivedType",
        LexicalBlock = "DILexicalBlock", Subprogram = "DISubprogram", Expression = "DIExpression",
        BasicType = "DIBasicType", CompositeType = "DICompositeType", SubroutineType = "DISubroutineType",
        Subrange = "DISubrange", Enumerator = "DIEnumerator", File = "DIFile", CompileUnit = "DICompileUnit",
        LexicalBlockFile = "DILexicalBlockFile", Namespace = "DINamespace", Module = "DIModule",
        TemplateTypeParameter = "DITemplateTypeParameter", TemplateValueParameter = "DITemplateValueParameter",
        GlobalVariable = "DIGlobalVariable", GlobalVariableExpression = "DIGlobalVariableExpression",
        ImportedEntity = "DIImportedEntity",
        /// `!{...}`
        Tuple = "",
        /// A kind that nothing here uses.
        Other = "?",
    }
}

keywords! {
    /// The fields of debug nodes that something here uses.
    Field {
        Line = "line", Column = "column", Scope = "scope", InlinedAt = "inlinedAt", Name = "name", File = "file",
        Type = "type", Tag = "tag", BaseType = "baseType", Size = "size", Offset = "offset", Align = "align",
        Flags = "flags", Arg = "arg", Elements = "elements", Types = "types", Value = "value", Count = "count",
        LowerBound = "lowerBound", UpperBound = "upperBound", Encoding = "encoding", ExtraData = "extraData",
        Discriminator = "discriminator", VtableHolder = "vtableHolder", TemplateParams = "templateParams",
        LinkageName = "linkageName", ScopeLine = "scopeLine", ContainingType = "containingType", SpFlags = "spFlags",
        VirtualIndex = "virtualIndex", Unit = "unit", Declaration = "declaration", RetainedNodes = "retainedNodes",
        IsUnsigned = "isUnsigned", IsLocal = "isLocal", IsDefinition = "isDefinition", Defaulted = "defaulted",
        ExportSymbols = "exportSymbols", Convention = "cc", Var = "var", Expr = "expr", Entity = "entity",
        Filename = "filename", Directory = "directory", Language = "language", Producer = "producer",
        EmissionKind = "emissionKind", Enums = "enums", RetainedTypes = "retainedTypes", Globals = "globals",
        Imports = "imports",
        /// An operand of a tuple or an expression.
        Item = "",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand<'s> {
    /// Absent, `null`, or a constant that is none of the below.
    Null,
    /// A number, a truth, a set of flags or a DWARF constant. An integer with an IR type is sign-extended from it.
    Int(i128),
    Text(Text<'s>),
    Node(MetadataId),
    Symbol(GlobalId),
}

impl<'s> Operand<'s> {
    pub fn int(&self) -> Option<i128> {
        if let Self::Int(number) = *self { Some(number) } else { None }
    }

    pub fn text(&self) -> Option<&Text<'s>> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn node(&self) -> Option<MetadataId> {
        if let Self::Node(id) = *self { Some(id) } else { None }
    }
}

/// Nothing checks that a field holds what it should, so one of another sort counts as absent.
#[derive(Clone, Debug)]
pub struct Node<'s> {
    pub kind: NodeKind,
    pub(crate) fields: SmallVec<[(Field, Operand<'s>); 4]>,
}

impl<'s> Node<'s> {
    pub(crate) fn new(kind: NodeKind) -> Self {
        Self { kind, fields: SmallVec::new() }
    }

    pub fn get(&self, field: Field) -> &Operand<'s> {
        self.fields.iter().find(|entry| entry.0 == field).map_or(&Operand::Null, |entry| &entry.1)
    }

    /// 0 if the field is absent.
    pub fn number(&self, field: Field) -> u64 {
        self.get(field).int().unwrap_or(0) as u64
    }

    pub fn text(&self, field: Field) -> Option<&[u8]> {
        self.get(field).text().map(|text| &**text).filter(|text| !text.is_empty())
    }

    pub fn node(&self, field: Field) -> Option<MetadataId> {
        self.get(field).node()
    }

    /// The operands of a tuple or an expression.
    pub fn items(&self) -> impl Iterator<Item = &Operand<'s>> {
        self.fields.iter().filter(|entry| entry.0 == Field::Item).map(|entry| &entry.1)
    }
}

impl<'s> Module<'s> {
    pub fn node(&self, id: MetadataId) -> Result<Node<'s>> {
        crate::read::node(self, id)
    }

    /// Whether there is debug information to write.
    #[inline]
    pub fn has_debug_info(&self) -> bool {
        !self.compile_units.is_empty()
    }
}

/// A place in the program's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    pub scope: MetadataId,
    /// The location of the call, if the scope is in an inlined function.
    pub inlined_at: Option<MetadataId>,
}

impl Location {
    pub fn of(node: &Node) -> Option<Self> {
        let scope = node.node(Field::Scope).filter(|_| node.kind == NodeKind::Location)?;
        let [line, column] = [Field::Line, Field::Column].map(|field| node.number(field) as u32);
        Some(Self { line, column, scope, inlined_at: node.node(Field::InlinedAt) })
    }
}

/// Says that a variable of the source, or a fragment of one, lives in memory. It is no use of the address.
#[derive(Clone, Copy, Debug)]
pub struct Declare {
    pub variable: MetadataId,
    /// How to get from the address to the variable.
    pub expression: MetadataId,
    /// The expression that names the fragment, if there is one.
    pub fragment: MetadataId,
    pub address: Option<Value>,
    pub location: Option<LocationId>,
}

/// The numbers that LLVM gives to what DWARF has none for.
pub mod debug_flags {
    /// In `flags`: 1 private, 2 protected, 3 public.
    pub const ACCESS: u64 = 3;
    pub const DECLARATION: u64 = 1 << 2;
    pub const VIRTUAL: u64 = 1 << 5;
    pub const ARTIFICIAL: u64 = 1 << 6;
    pub const EXPLICIT: u64 = 1 << 7;
    pub const PROTOTYPED: u64 = 1 << 8;
    pub const OBJECT_POINTER: u64 = 1 << 10;
    pub const VECTOR: u64 = 1 << 11;
    pub const STATIC_MEMBER: u64 = 1 << 12;
    pub const LVALUE_REFERENCE: u64 = 1 << 13;
    pub const RVALUE_REFERENCE: u64 = 1 << 14;
    pub const EXPORT_SYMBOLS: u64 = 1 << 15;
    pub const BIT_FIELD: u64 = 1 << 19;
    pub const NO_RETURN: u64 = 1 << 20;
    pub const PASS_BY_VALUE: u64 = 1 << 22;
    pub const PASS_BY_REFERENCE: u64 = 1 << 23;
    pub const ENUM_CLASS: u64 = 1 << 24;

    /// In `spFlags`: 1 virtual, 2 pure.
    pub const VIRTUALITY: u64 = 3;
    pub const LOCAL_TO_UNIT: u64 = 1 << 2;
    pub const DEFINITION: u64 = 1 << 3;
    pub const MAIN_SUBPROGRAM: u64 = 1 << 8;
    pub const DELETED: u64 = 1 << 9;

    /// An `emissionKind`. 0 is none, and the others are line tables only.
    pub const FULL_DEBUG: u64 = 1;

    /// In an expression, before an offset and a size in bits.
    pub const FRAGMENT: u64 = 0x1000;
}
