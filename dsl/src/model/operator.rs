//! The operators and their spellings.

macro_rules! operators {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub(crate) enum Op {
            $($variant,)*
            /// `list[int]`
            Element,
            /// `list[list<int>]`
            Slice,
            /// `int...int`, within a slice
            Through,
        }

        impl Op {
            pub const NAMES: &[&str] = &[$($name),*];

            /// The operator that is written `!name`.
            pub fn named(name: &str) -> Option<Op> {
                match name {
                    $($name => Some(Op::$variant),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                Op::NAMES.get(self as usize).copied().unwrap_or("")
            }
        }
    };
}

operators! {
    Add "add", And "and", Cast "cast", Con "con", Cond "cond", Dag "dag", Div "div", Empty "empty", Eq "eq",
    Exists "exists", Filter "filter", Find "find", Foldl "foldl", Foreach "foreach", Ge "ge", GetDagArg "getdagarg",
    GetDagName "getdagname", GetDagOperator "getdagop", GetDagOpName "getdagopname", Gt "gt", Head "head", If "if",
    Initialized "initialized", Instances "instances", Interleave "interleave", IsA "isa", Le "le",
    ListConcat "listconcat", ListFlatten "listflatten", ListRemove "listremove", ListSplat "listsplat", LogTwo "logtwo",
    Lt "lt", Match "match", Mul "mul", Ne "ne", Not "not", Or "or", Range "range", Repr "repr", SetDagArg "setdagarg",
    SetDagName "setdagname", SetDagOperator "setdagop", SetDagOpName "setdagopname", Shl "shl", Size "size", Sra "sra",
    Srl "srl", StrConcat "strconcat", Sub "sub", Subst "subst", Substr "substr", Tail "tail", ToLower "tolower",
    ToUpper "toupper", Xor "xor",
}
