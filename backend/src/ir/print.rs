//! The text form of a body: like LLVM's, but with numbers for names, and addresses and members as the body holds them.

use std::fmt::{self, Display, Formatter, from_fn};

use super::{
    Access, Body, CallId, Callee, CallingConv, Clause, Constant, Def, GlobalId, Inst, InstKind, Module, SyncScope,
    TailKind, Type, Value, sign_extend,
};

impl Body {
    /// Prints this as the body of the function `id`.
    pub fn display<'a>(&'a self, module: &'a Module, id: GlobalId) -> impl Display + 'a {
        let printer = Printer { module, body: self };
        from_fn(move |f| {
            let result = printer.ty(module.function(id).map_or(Type::VOID, |function| function.result));
            let arguments = list(self.arguments(), |value| printer.typed(value));
            writeln!(f, "define {result} {}({arguments}) {{", printer.symbol(id))?;
            for block in self.blocks() {
                writeln!(f, "{block}:")?;
                self.insts(block).iter().try_for_each(|inst| printer.inst(f, inst))?;
            }
            writeln!(f, "}}")
        })
    }
}

fn list<T, D: Display>(items: impl IntoIterator<Item = T>, show: impl Fn(T) -> D) -> String {
    items.into_iter().map(|item| show(item).to_string()).collect::<Vec<_>>().join(", ")
}

/// The names of flags in lower case, each after a space.
fn words(flags: impl bitflags::Flags) -> String {
    flags.iter_names().map(|(name, _)| format!(" {}", name.to_lowercase())).collect()
}

fn scope(scope: SyncScope) -> String {
    if scope == SyncScope::System { String::new() } else { format!(" syncscope({scope})") }
}

fn manner(access: Access) -> String {
    let atomic =
        if access.is_atomic() { format!(", {}{}", access.ordering, scope(access.scope)) } else { String::new() };
    format!("{}{atomic}, align {}", if access.volatile { ", volatile" } else { "" }, access.align.bytes())
}

#[derive(Clone, Copy)]
struct Printer<'a> {
    module: &'a Module<'a>,
    body: &'a Body,
}

impl Printer<'_> {
    fn ty(self, ty: Type) -> impl Display {
        self.body.types(self.module).display(ty)
    }

    fn symbol(self, id: GlobalId) -> impl Display {
        from_fn(move |f| write!(f, "@{}", self.module[id].name.escape_ascii()))
    }

    fn typed(self, value: Value) -> impl Display {
        from_fn(move |f| write!(f, "{} {}", self.ty(self.body.type_of(value)), self.value(value)))
    }

    fn value(self, value: Value) -> impl Display {
        from_fn(move |f| match self.body.def(value) {
            Def::Constant(constant) => self.constant(f, constant, self.body.type_of(value)),
            Def::Argument(_) | Def::Inst(_) => value.fmt(f),
        })
    }

    fn constant(self, f: &mut Formatter<'_>, constant: Constant, ty: Type) -> fmt::Result {
        let body = self.body;
        match constant {
            Constant::Int(bits) if ty == Type::I1 => (bits != 0).fmt(f),
            Constant::Int(bits) => sign_extend(bits, ty.int_bits().unwrap_or(64)).fmt(f),
            Constant::Float(bits) => write!(f, "{bits:#x}"),
            Constant::Wide(words) => {
                f.write_str("0x")?;
                body[words].iter().rev().try_for_each(|word| write!(f, "{word:016x}"))
            }
            Constant::Zero => f.write_str(if ty.is_pointer() { "null" } else { "zeroinitializer" }),
            Constant::Undef => f.write_str("undef"),
            Constant::Poison => f.write_str("poison"),
            Constant::Global { symbol, addend: 0 } => self.symbol(symbol).fmt(f),
            Constant::Global { symbol, addend } => write!(f, "{}{addend:+}", self.symbol(symbol)),
            Constant::BlockAddress(id) => id.fmt(f),
            Constant::Splat(lane) => write!(f, "splat({})", self.value(lane)),
            Constant::Elements(elements) => write!(f, "[{}]", list(&body[elements], |&element| self.value(element))),
            Constant::Expr(id) => write!(f, "({})", from_fn(|f| self.operation(f, body[id], ty))),
            Constant::Metadata(text) => write!(f, "!\"{}\"", body[text].escape_ascii()),
        }
    }

    fn inst(self, f: &mut Formatter<'_>, inst: &Inst) -> fmt::Result {
        f.write_str("  ")?;
        if let Some(result) = inst.result.expand() {
            write!(f, "{result} = ")?;
        }
        self.operation(f, inst.kind, inst.ty)?;
        writeln!(f, "{}{}", if inst.flags.is_empty() { "" } else { "," }, words(inst.flags))
    }

    fn operation(self, f: &mut Formatter<'_>, kind: InstKind, ty: Type) -> fmt::Result {
        use InstKind::*;
        let (body, ty) = (self.body, self.ty(ty));
        let all = from_fn(|f| {
            let mut operands = Vec::new();
            body.for_each_operand(&kind, |value| operands.push(value));
            f.write_str(&list(operands, |value| self.typed(value)))
        });
        match kind {
            Binary { op, .. } => write!(f, "{op} {all}"),
            FNeg { .. } => write!(f, "fneg {all}"),
            Freeze { .. } => write!(f, "freeze {all}"),
            Cast { op, .. } => write!(f, "{op} {all} to {ty}"),
            ICmp { predicate, .. } => write!(f, "icmp {predicate} {all}"),
            FCmp { predicate, .. } => write!(f, "fcmp {predicate} {all}"),
            Select { .. } => write!(f, "select {all}"),
            Phi { incoming } => {
                let entries = list(&body[incoming], |entry| format!("[{}, {}]", self.value(entry.value), entry.block));
                write!(f, "phi {ty} {entries}")
            }
            Alloca { size, count: None, align } => write!(f, "alloca {size}, align {}", align.bytes()),
            Alloca { size, count: Some(_), align } => write!(f, "alloca {size} * {all}, align {}", align.bytes()),
            Load { access, .. } => write!(f, "load {ty}, {all}{}", manner(access)),
            Store { access, .. } => write!(f, "store {all}{}", manner(access)),
            Gep { base, offset, indices } => {
                write!(f, "getelementptr {} + {offset}", self.typed(base))?;
                body[indices].iter().try_for_each(|term| write!(f, " + {} * {}", term.scale, self.typed(term.index)))
            }
            AtomicRmw { op, access, .. } => write!(f, "atomicrmw {op} {all}{}", manner(access)),
            CmpXchg { access, failure, weak, .. } => {
                write!(f, "cmpxchg {}{all}{}, else {failure}", if weak { "weak " } else { "" }, manner(access))
            }
            Fence { ordering, scope: threads } => write!(f, "fence {ordering}{}", scope(threads)),
            ExtractElement { .. } => write!(f, "extractelement {all}"),
            InsertElement { .. } => write!(f, "insertelement {all}"),
            ShuffleVector { mask, .. } => write!(f, "shufflevector {all}, {:?}", &body[mask]),
            ExtractValue { first_leaf, .. } => write!(f, "extractvalue {ty}, {all}, leaf {first_leaf}"),
            InsertValue { first_leaf, .. } => write!(f, "insertvalue {all}, leaf {first_leaf}"),
            Call { call } => write!(f, "call {ty} {}", self.call(call)),
            VaArg { .. } => write!(f, "va_arg {all}, {ty}"),
            LandingPad { cleanup, clauses } => {
                write!(f, "landingpad {ty}{}", if cleanup { " cleanup" } else { "" })?;
                body[clauses].iter().try_for_each(|&clause| match clause {
                    Clause::Catch(value) => write!(f, " catch {}", self.value(value)),
                    Clause::Filter(value) => write!(f, " filter {}", self.value(value)),
                })
            }
            Ret { value: None } => f.write_str("ret void"),
            Ret { .. } => write!(f, "ret {all}"),
            Br { target } => write!(f, "br {target}"),
            CondBr { if_true, if_false, weights: [0, 0], .. } => write!(f, "br {all}, {if_true}, {if_false}"),
            CondBr { if_true, if_false, weights, .. } => {
                write!(f, "br {all}, {if_true}, {if_false}, weights {weights:?}")
            }
            Switch { default, cases, .. } => {
                let cases = list(&body[cases], |case| format!("{}: {}", self.value(case.value), case.target));
                write!(f, "switch {all}, {default} [{cases}]")
            }
            IndirectBr { targets, .. } => write!(f, "indirectbr {all}, [{}]", list(&body[targets], |block| block)),
            Invoke { call, normal, unwind } => write!(f, "invoke {ty} {} to {normal} unwind {unwind}", self.call(call)),
            CallBr { call, fallthrough, targets } => {
                write!(f, "callbr {ty} {} to {fallthrough} [{}]", self.call(call), list(&body[targets], |block| block))
            }
            Resume { .. } => write!(f, "resume {all}"),
            Unreachable => f.write_str("unreachable"),
        }
    }

    fn call(self, id: CallId) -> impl Display {
        let (body, call) = (self.body, &self.body[id]);
        from_fn(move |f| {
            match call.callee {
                Callee::Direct(symbol) => self.symbol(symbol).fmt(f)?,
                Callee::Indirect(value) => self.value(value).fmt(f)?,
                Callee::Asm(asm) => {
                    let (template, constraints) = (&body[body[asm].template], &body[body[asm].constraints]);
                    write!(f, "asm \"{}\", \"{}\"", template.escape_ascii(), constraints.escape_ascii())?;
                }
            }
            let args = list(&body[call.args], |arg| format!("{}{}", self.typed(arg.value), words(arg.attrs.flags)));
            write!(f, "({args}){}", words(call.flags))?;
            if call.variadic {
                write!(f, ", variadic after {}", call.fixed_args)?;
            }
            if call.convention != CallingConv::C {
                write!(f, ", {}", call.convention)?;
            }
            for bundle in &body[call.bundles] {
                let operands = list(&body[bundle.operands], |&value| self.typed(value));
                write!(f, ", \"{}\"({operands})", body[bundle.tag].escape_ascii())?;
            }
            f.write_str(match call.tail {
                TailKind::None => "",
                TailKind::Tail => ", tail",
                TailKind::MustTail => ", musttail",
                TailKind::NoTail => ", notail",
            })
        })
    }
}
