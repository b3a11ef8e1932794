//! Writes programs as LLVM IR.

use super::operations::{Guard, Operation, Shape, Syntax};
use super::types::{Type, power};
use super::{
    Access, Block, Callee, Exit, Function, Inst, Op, Operand, Program, TABLE_BYTES, TABLE_MIDDLE, THREAD_MODELS,
};
use crate::lab::{MEMORY_BYTES, Machine, Sources, initial_byte};
use num_bigint::BigInt;
use std::collections::BTreeSet;
use std::fmt::{self, Display};

/// An operand, which shows with its type.
#[derive(Clone)]
struct Typed {
    ty: Type,
    name: String,
}

impl Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

fn splat(ty: Type, number: impl Into<BigInt>) -> Typed {
    Typed { ty, name: ty.literal(&ty.splat(number)) }
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn initial_bytes(count: usize) -> String {
    (0..count).map(|at| format!("\\{:02X}", initial_byte(at))).collect()
}

#[derive(Default)]
struct Printer {
    sources: Sources,
    text: String,
    declarations: BTreeSet<String>,
    case: usize,
    /// What follows `ptr` and `call` where code has an address space of its own.
    space: String,
    free_addresses: &'static [u32],
    only_internal_is_local: bool,
    has_run: bool,
    /// The name of the instruction in hand, and how many lines it has taken.
    stem: String,
    steps: usize,
    instructions: usize,
}

impl Program {
    /// One module for all, in which program `n` starts at `@caseN`.
    pub fn module(programs: &[&Self], machine: &Machine) -> Sources {
        let mut printer = Printer::new(machine);
        programs.iter().for_each(|program| printer.program(program));
        let memory = format!("@memory = dso_local global [{MEMORY_BYTES} x i8] zeroinitializer, align 16\n");
        printer.finish(&memory)
    }

    /// A whole program whose `main` gives 0 if the result is right.
    pub fn self_checking(&self) -> String {
        let mut printer = Printer::new(self.machine);
        printer.program(self);
        let size = self.memory.len();
        let before = initial_bytes(size);
        let after: String = self.memory.iter().map(|byte| format!("\\{byte:02X}")).collect();
        let rest = include_str!("check.ll").replace("SIZE", &size.to_string());
        printer.finish(&rest.replace("BEFORE", &before).replace("AFTER", &after)).modules.remove(0)
    }

    /// The same, in a form that an optimiser can fold to the stores of its results. It must leave the check alone.
    pub fn foldable(&self) -> String {
        let (size, module) = (self.memory.len(), self.self_checking());
        let changes = [
            (" optsize minsize", ""),
            (" volatile", ""),
            ("@main() {\nentry:\n  call void @case0()", "@main() noinline optnone {\nentry:\n  call void @start()"),
        ];
        let module = changes.iter().fold(module, |module, (old, new)| module.replace(old, new));
        module + &include_str!("start.ll").replace("SIZE", &size.to_string()).replace("BEFORE", &initial_bytes(size))
    }

    /// How many LLVM instructions it comes to.
    pub fn instructions(&self) -> usize {
        let mut printer = Printer::new(self.machine);
        printer.program(self);
        printer.instructions
    }
}

impl Printer {
    fn new(machine: &Machine) -> Self {
        let space = machine.code_space.map(|number| format!(" addrspace({number})")).unwrap_or_default();
        let only_internal_is_local =
            machine.description.target.object.got_scope == dagsel_backend::target::GotScope::Globals;
        Self { space, only_internal_is_local, ..Self::default() }
    }

    fn finish(mut self, rest: &str) -> Sources {
        self.text.extend(self.declarations.iter().map(|line| format!("{line}\n")));
        self.sources.modules.push(self.text + rest);
        self.sources
    }

    fn line(&mut self, line: impl Display) {
        self.text += &format!("{line}\n");
        self.sources.lines.push((self.case, self.has_run));
    }

    fn effect(&mut self, text: impl Display) {
        self.instructions += 1;
        self.line(format_args!("  {text}"));
    }

    /// An instruction on the way to the one in hand.
    fn step(&mut self, ty: Type, text: impl Display) -> Typed {
        self.steps += 1;
        let name = format!("{}.{}", self.stem, self.steps);
        self.effect(format_args!("{name} = {text}"));
        Typed { ty, name }
    }

    fn binary(&mut self, name: &str, a: &Typed, b: &Typed) -> Typed {
        let ty = if name.contains("cmp") { a.ty.with_bits(1) } else { a.ty };
        self.step(ty, format_args!("{name} {a}, {}", b.name))
    }

    fn intrinsic(&mut self, result: impl Display, name: &str, args: &[Typed]) -> String {
        self.declarations.insert(format!("declare {result} @llvm.{name}({})", list(args.iter().map(|arg| arg.ty))));
        format!("call {result} @llvm.{name}({})", list(args))
    }

    fn name(&self, function: usize) -> String {
        if function == 0 { format!("@case{}", self.case) } else { format!("@case{}.f{function}", self.case) }
    }

    fn operand(&mut self, function: &Function, operand: &Operand) -> Typed {
        let name = match *operand {
            Operand::Var(var) => format!("%v{var}"),
            Operand::Cell(index) if let Some(model) = THREAD_MODELS.get(index) => {
                self.declarations.insert(format!("@local{index} = thread_local{model} global i16 0"));
                format!("@local{index}")
            }
            Operand::Cell(index) => {
                format!("inttoptr (i32 {} to ptr)", self.free_addresses[index - THREAD_MODELS.len()])
            }
            Operand::Constant(ty, ref value) => ty.literal(value),
            Operand::Memory { is_local, offset } => {
                let (name, alias) = match (is_local, self.only_internal_is_local) {
                    (false, _) => ("@shared", Some("@shared = alias i8, ptr @memory")),
                    (true, true) => ("@own", Some("@own = internal alias i8, ptr @memory")),
                    (true, false) => ("@memory", None),
                };
                self.declarations.extend(alias.map(String::from));
                if offset == 0 { name.into() } else { format!("getelementptr (i8, ptr {name}, i32 {offset})") }
            }
        };
        Typed { ty: function.type_of(operand), name }
    }

    fn program(&mut self, program: &Program) {
        self.free_addresses = &program.machine.recipe.free_addresses;
        for (index, function) in program.functions.iter().enumerate() {
            let Function { linkage, attributes, blocks, .. } = function;
            let params =
                blocks[0].params.iter().map(|&var| Typed { ty: function.types[var], name: format!("%v{var}") });
            self.has_run = blocks[0].has_run;
            let head = signature(function, "", &self.name(index), params);
            self.line(format!("define {linkage} {head} {attributes} {{").replace("  ", " "));
            (0..blocks.len()).for_each(|block| self.block(program, index, block));
            self.line("}");
        }
        self.case += 1;
    }

    fn block(&mut self, program: &Program, index: usize, at: usize) {
        let function = &program.functions[index];
        let block = &function.blocks[at];
        self.has_run = block.has_run;
        self.line(format_args!("b{at}:"));
        for (position, &var) in block.params.iter().enumerate().filter(|_| at > 0) {
            let mut inputs = Vec::new();
            for (from, other) in function.blocks.iter().enumerate() {
                for (number, edge) in other.edges.iter().enumerate().filter(|(_, edge)| edge.to == at) {
                    let input = format!("[ {}, %b{from} ]", self.operand(function, &edge.args[position]).name);
                    inputs.extend(std::iter::repeat_n(input, mentions(other, number)));
                }
            }
            self.effect(format_args!("%v{var} = phi {} {}", function.types[var], list(inputs)));
        }
        for var in function.insts().filter(|inst| at == 0 && matches!(inst.op, Op::Opaque)).flat_map(|inst| inst.result)
        {
            self.effect(format_args!("%v{var}.slot = alloca {}", function.types[var]));
        }
        for (position, inst) in block.insts.iter().enumerate() {
            self.stem = inst.result.map_or_else(|| format!("%b{at}.{position}"), |var| format!("%v{var}"));
            self.steps = 0;
            let args: Vec<_> = inst.args.iter().map(|arg| self.operand(function, arg)).collect();
            let text = self.inst(program, inst, args, inst.result.map_or(Type::BOOL, |var| function.types[var]));
            self.effect(inst.result.map_or_else(|| text.clone(), |var| format!("%v{var} = {text}")));
        }
        (self.stem, self.steps) = (format!("%b{at}.exit"), 0);
        let selector = block.selector.as_ref().map(|selector| self.operand(function, selector));
        let text = self.exit(block, selector, &self.name(index), at);
        self.effect(text);
    }

    fn exit(&mut self, block: &Block, selector: Option<Typed>, function: &str, at: usize) -> String {
        let label = |edge: usize| format!("label %b{}", block.edges[edge].to);
        let code = format!("ptr{}", self.space);
        let address = |edge: usize| format!("{code} blockaddress({function}, %b{})", block.edges[edge].to);
        match (&block.exit, selector) {
            (Exit::Return, None) => "ret void".into(),
            (Exit::Return, Some(value)) => format!("ret {value}"),
            (Exit::Branch, Some(holds)) => format!("br {holds}, {}, {}", label(0), label(1)),
            (Exit::Indirect(callee), Some(holds)) => {
                let to = if *callee == Callee::InMemory {
                    let table = format!("{function}.table{at}");
                    self.declarations.insert(format!("{table} = global [2 x {code}] [{}, {}]", address(1), address(0)));
                    let index = self.step(Type::int(8), format_args!("zext {holds} to i8"));
                    let entry = self.step(Type::POINTER, format_args!("getelementptr {code}, ptr {table}, {index}"));
                    self.step(Type::POINTER, format_args!("load {code}, {entry}"))
                } else {
                    self.step(Type::POINTER, format_args!("select {holds}, {}, {}", address(0), address(1)))
                };
                format!("indirectbr {code} {}, [{}, {}]", to.name, label(0), label(1))
            }
            (Exit::Switch(cases), Some(value)) => {
                let case =
                    |(number, edge): &(BigInt, _)| format!("{}, {} ", splat(value.ty, number.clone()), label(*edge));
                format!("switch {value}, {} [ {}]", label(0), cases.iter().map(case).collect::<String>())
            }
            _ => format!("br {}", label(0)),
        }
    }

    fn place(&mut self, pointer: &Typed, access: &Access) -> Typed {
        let text = format!("getelementptr i8, {pointer}, i32 {}", access.offset);
        if access.offset == 0 { pointer.clone() } else { self.step(Type::POINTER, text) }
    }

    /// Writes all but the last of the instruction's lines, and gives that.
    fn inst(&mut self, program: &Program, inst: &Inst, mut args: Vec<Typed>, ty: Type) -> String {
        let kind = |access: &Access| match access {
            Access { ordering: Some(_), .. } => " atomic",
            Access { is_volatile: true, .. } => " volatile",
            _ => "",
        };
        let how = |it: &Access| format!("{}, align {}", it.ordering.map_or("".into(), |it| format!(" {it}")), it.align);
        match &inst.op {
            Op::Lanewise(operation, flags) if inst.is_guarded => self.guarded(operation, *flags, args, ty),
            Op::Lanewise(operation, flags) => self.lanewise(operation, *flags, args, ty),
            Op::Reduce(operation) => {
                self.intrinsic(ty, &format!("vector.reduce.{}.{}", operation.name, args[0].ty.suffix()), &args)
            }
            Op::Select => format!("select {}", list(args)),
            Op::BitCast => format!("bitcast {} to {ty}", args[0]),
            Op::Freeze => format!("freeze {}", args[0]),
            Op::Opaque => {
                let slot = format!("ptr {}.slot", self.stem);
                self.effect(format_args!("store volatile {}, {slot}", args[0]));
                format!("load volatile {ty}, {slot}")
            }
            Op::Extract | Op::Insert => {
                let (last, count) = (args.len() - 1, args[0].ty.count());
                if inst.is_guarded {
                    args[last] = self.binary("urem", &args[last], &splat(args[last].ty, count));
                }
                format!("{} {}", if last == 1 { "extractelement" } else { "insertelement" }, list(args))
            }
            Op::Shuffle(mask) => {
                let lanes = list(mask.iter().map(|lane| format!("i32 {lane}")));
                format!("shufflevector {}, <{} x i32> <{lanes}>", list(args), mask.len())
            }
            Op::Address(1) => format!("getelementptr i8, {}", list(args)),
            Op::Address(scale) => format!("getelementptr [{scale} x i8], {}", list(args)),
            Op::Alloca { align } => format!("alloca i8, {}, align {align}", args[0]),
            Op::Load(access) => format!("load{} {ty}, {}{}", kind(access), self.place(&args[0], access), how(access)),
            Op::Lookup => {
                let (space, bytes) = (self.space.clone(), initial_bytes(TABLE_BYTES));
                self.declarations.insert(format!("@table = private{space} constant [{TABLE_BYTES} x i8] c\"{bytes}\""));
                let middle = format!("getelementptr (i8, ptr{space} @table, i32 {TABLE_MIDDLE})");
                let place = self.step(ty, format_args!("getelementptr i8, ptr{space} {middle}, {}", args[0]));
                format!("load {ty}, ptr{space} {}, align 1", place.name)
            }
            Op::Store(it) => format!("store{} {}, {}{}", kind(it), args[1], self.place(&args[0], it), how(it)),
            Op::MaskedLoad | Op::MaskedStore => {
                let (is_load, ty) = (inst.result.is_some(), args[2].ty);
                args.rotate_right(usize::from(!is_load));
                let (result, name) = if is_load { (ty.to_string(), "load") } else { ("void".into(), "store") };
                let call = self.intrinsic(result, &format!("masked.{name}.{}.p0", ty.suffix()), &args);
                call.replacen("ptr ", "ptr align 1 ", 1)
            }
            Op::Bulk(name) => {
                let name = if inst.is_guarded { "memmove" } else { name };
                let name = format!("{name}.p0{}.{}", if name == "memset" { "" } else { ".p0" }, args[2].ty);
                args.push(splat(Type::BOOL, 0));
                self.intrinsic("void", &name, &args)
            }
            Op::Update(operation, access) => {
                let name = operation.map_or("xchg", |it| it.name.strip_prefix("sm").map_or(it.name, |_| &it.name[1..]));
                format!("atomicrmw {name} {}, {}{}", self.place(&args[0], access), args[1], how(access))
            }
            Op::CompareAndSwap(access) => {
                let (place, ordering) = (self.place(&args[0], access), access.ordering.unwrap_or("seq_cst"));
                let pair = self.step(ty, format_args!("cmpxchg {place}, {} {ordering} monotonic", list(&args[1..])));
                format!("extractvalue {{ {}, i1 }} {}, {}", args[1].ty, pair.name, u8::from(ty == Type::BOOL))
            }
            Op::Fence(ordering) => format!("fence {ordering}"),
            &Op::Call { function, callee, is_tail } => {
                let (mut name, space) = (self.name(function), self.space.clone());
                if callee != Callee::Direct {
                    self.declarations.insert(format!("{name}.pointer = global ptr{space} {name}"));
                    let volatile = if callee == Callee::InRegister { " volatile" } else { "" };
                    name = self.step(Type::POINTER, format_args!("load{volatile} ptr{space}, ptr {name}.pointer")).name;
                }
                let call = signature(&program.functions[function], &space, &name, args);
                format!("{}call {call}", if is_tail { "tail " } else { "" })
            }
        }
    }

    fn lanewise(&mut self, operation: &Operation, flags: u8, mut args: Vec<Typed>, ty: Type) -> String {
        let (name, from) = (operation.name, args[0].ty);
        match operation.syntax {
            Syntax::Instruction => {
                let set = operation.flags.iter().enumerate().filter(|(bit, _)| flags >> bit & 1 == 1);
                let head = set.fold(name.to_owned(), |head, (_, flag)| format!("{head} {flag}"));
                match &args[..] {
                    [a, b] => format!("{head} {a}, {}", b.name),
                    _ if operation.shape == Shape::Float(1) => format!("{head} {}", args[0]),
                    _ => format!("{head} {} to {ty}", args[0]),
                }
            }
            Syntax::Intrinsic => {
                args.extend(operation.flags.iter().map(|_| splat(Type::BOOL, flags)));
                self.intrinsic(ty, &format!("{name}.{}", from.suffix()), &args)
            }
            Syntax::Converter => self.intrinsic(ty, &format!("{name}.{}.{}", ty.suffix(), from.suffix()), &args),
            Syntax::Member(member) => {
                let pair = format!("{{ {from}, {} }}", from.with_bits(1));
                let call = self.intrinsic(&pair, &format!("{name}.{}", from.suffix()), &args);
                format!("extractvalue {pair} {}, {member}", self.step(ty, call).name)
            }
        }
    }

    /// What gives the evaluator's result for all inputs.
    fn guarded(&mut self, operation: &Operation, flags: u8, mut args: Vec<Typed>, ty: Type) -> String {
        let from = args[0].ty;
        let plain = |this: &mut Self, args: &[Typed]| {
            let text = this.lanewise(operation, flags, args.to_vec(), ty);
            this.step(ty, text)
        };
        let float = match operation.guard {
            Guard::Shift => {
                args[1] = self.binary("and", &args[1], &splat(ty, ty.bits().next_power_of_two() - 1));
                if !ty.bits().is_power_of_two() {
                    let most = splat(ty, ty.bits() - 1);
                    let fits = self.binary("icmp ult", &args[1], &most);
                    args[1] = self.step(ty, format_args!("select {fits}, {}, {most}", args[1]));
                }
                return self.lanewise(operation, flags, args, ty);
            }
            Guard::Divisor { is_signed } => {
                let mut is_bad = self.binary("icmp eq", &args[1], &splat(ty, 0));
                if is_signed {
                    let is_least = self.binary("icmp eq", &args[0], &splat(ty, power(ty.bits() - 1)));
                    let negates = self.binary("icmp eq", &args[1], &splat(ty, -1));
                    let overflows = self.binary("and", &is_least, &negates);
                    is_bad = self.binary("or", &is_bad, &overflows);
                }
                args[1] = self.step(ty, format_args!("select {is_bad}, {}, {}", splat(ty, 1), args[1]));
                return self.lanewise(operation, flags, args, ty);
            }
            Guard::Convertible { is_signed } => {
                let [least, limit] = from.format().expect("it converts a float").convertible(ty.bits(), is_signed);
                let above = self.binary("fcmp oge", &args[0], &splat(from, least));
                let below = self.binary("fcmp olt", &args[0], &splat(from, limit));
                let fits = self.binary("and", &above, &below);
                return format!("select {fits}, {}, {}", plain(self, &args), splat(ty, 0));
            }
            Guard::Extremum => {
                let (extremum, differ) = (plain(self, &args), self.binary("fcmp one", &args[0], &args[1]));
                let is_nan = self.binary("fcmp uno", &args[0], &args[0]);
                let either = self.step(ty, format_args!("select {is_nan}, {}, {}", args[1], args[0]));
                self.step(ty, format_args!("select {differ}, {extremum}, {either}"))
            }
            Guard::Unfused => {
                let product = self.binary("fmul", &args[0], &args[1]);
                self.binary("fadd", &product, &args[2])
            }
            Guard::Nan | Guard::None => plain(self, &args),
        };
        let nan = splat(ty, ty.format().expect("the other guards are for floats").nan());
        format!("select {}, {nan}, {float}", self.binary("fcmp uno", &float, &float))
    }
}

/// How often the block's last instruction names the destination of an edge.
fn mentions(block: &Block, edge: usize) -> usize {
    let Exit::Switch(cases) = &block.exit else { return 1 };
    cases.iter().filter(|case| case.1 == edge).count() + usize::from(edge == 0)
}

fn signature(function: &Function, space: &str, name: &str, args: impl IntoIterator<Item = Typed>) -> String {
    let extension = |ty: Type| if ty.is_int() && ty.lanes == 0 && ty.bits() <= 32 { function.extension } else { "" };
    let result = function.result.map_or(format!("{space} void"), |ty| format!("{} {space} {ty}", extension(ty)));
    let args = list(args.into_iter().map(|Typed { ty, name }| format!("{ty} {} {name}", extension(ty))));
    format!("{} {result} {name}({args})", function.convention).split_whitespace().collect::<Vec<_>>().join(" ")
}
