//! Inline assembly and `callbr`: gives each operand a place, and takes values there and back.

use super::constraints::{Direction, Fit, Written, is_allocated, meanings, register_name};
use super::{Lowering, unsupported};
use crate::dag::{Access, Dag, Node, Parts, Ty, Value, op};
use crate::ir::{self, Align, Call, Callee, Constant, Type};
use crate::mir::{AsmArgument, AsmInput, AsmRegister, AsmStatement, Role, StackKind, Symbol};
use crate::target::{ClassId, Constraint, Holder, MemoryForm, PhysReg};
use crate::{Error, Result};

/// As many as GCC allows, if each is both read and written.
const MOST_OPERANDS: usize = 256;

pub(super) struct Source<'a> {
    pub template: &'a [u8],
    pub constraints: &'a [u8],
    pub is_second_dialect: bool,
    pub arguments: &'a [ir::Arg],
    pub results: &'a [Ty],
    /// For each label, its position among the successors.
    pub successors: &'a [u32],
}

#[derive(Clone)]
enum Place {
    Registers(Fit),
    Flag(Holder, &'static str),
    Stack { position: Option<u8>, ty: Ty, names: &'static [&'static str] },
    Memory(MemoryForm),
    Constant(AsmArgument),
    Tied(usize),
}

struct Operand<'a> {
    written: &'a Written<'a>,
    /// The value of an input, or the address of an indirect operand.
    value: Value,
    /// Absent for memory that no register could hold.
    ty: Option<Ty>,
    constant: Option<AsmArgument>,
}

impl Operand<'_> {
    fn is_output(&self) -> bool {
        self.written.direction == Direction::Output
    }
}

fn to_integer(dag: &mut Dag, value: Value) -> Value {
    dag.bitconvert(value, Ty::int(dag.ty(value).total_bits()))
}

fn cut(dag: &mut Dag, value: Value, fit: &Fit) -> Parts {
    if dag.ty(value) == fit.part {
        return Parts::from_slice(&[value]);
    }
    let (bits, extension) = (to_integer(dag, value), if dag.ty(value) == Ty::I1 { op::ZEXT } else { op::ANYEXT });
    let whole = dag.resize(extension, bits, Ty::int(fit.part.total_bits() * fit.fixed.len() as u32));
    let part = |index| {
        let bits = dag.bit_field(whole, index * fit.bits, Ty::int(fit.part.total_bits()));
        dag.bitconvert(bits, fit.part)
    };
    (0..fit.fixed.len() as u32).map(part).collect()
}

fn join(dag: &mut Dag, parts: &[Value], ty: Ty) -> Value {
    if let &[only] = parts
        && dag.ty(only) == ty
    {
        return only;
    }
    let (pieces, integer): (Parts, _) =
        (parts.iter().map(|&it| to_integer(dag, it)).collect(), Ty::int(ty.total_bits()));
    let whole =
        if let [only] = pieces[..] { dag.resize(op::ANYEXT, only, integer) } else { dag.concatenate(&pieces, integer) };
    dag.bitconvert(whole, ty)
}

impl Lowering<'_> {
    #[cold]
    pub(super) fn inline_assembly(&mut self, call: &Call, ty: Type, successors: &[u32]) -> Result<Value> {
        let Callee::Asm(id) = call.callee else { return unsupported("a `callbr` of anything but inline assembly") };
        let (body, asm) = (self.body, self.body[id]);
        if asm.unwinds {
            return unsupported("inline assembly that unwinds");
        }
        self.dag.function.frame.has_calls |= asm.align_stack;
        let leaves = self.assembly_statement(&Source {
            template: &body[asm.template],
            constraints: &body[asm.constraints],
            is_second_dialect: asm.intel_dialect,
            arguments: &body[call.args],
            results: &self.leaf_types(ty)?,
            successors,
        })?;
        Ok(self.gather(ty, &leaves))
    }

    #[cold]
    pub(super) fn assembly_branch(&mut self, inst: &ir::Inst) -> Result<()> {
        let ir::InstKind::CallBr { call, fallthrough, targets } = inst.kind else { return Ok(()) };
        let (body, mut blocks) = (self.body, vec![fallthrough]);
        let position = |&block: &ir::Block| {
            let known = blocks.iter().position(|&known| known == block);
            blocks.extend(known.is_none().then_some(block));
            known.unwrap_or(blocks.len() - 1) as u32
        };
        let successors: Vec<_> = body[targets].iter().take(MOST_OPERANDS + 1).map(position).collect();
        let value = self.inline_assembly(&body[call], inst.ty, &successors)?;
        if let Some(result) = inst.result.expand() {
            self.state.values[result.index()] = value;
        }
        self.prepare_phi_inputs()?;
        self.dag.push(Node::new(op::ASM_GOTO, Ty::VOID, &[]));
        blocks.iter().for_each(|&block| self.add_edge(block.into(), if block == fallthrough { 16.0 } else { 1.0 }));
        Ok(())
    }

    /// A number or an address that the assembler can know.
    fn known_argument(&mut self, value: ir::Value) -> Result<(Value, Option<AsmArgument>)> {
        let made = self.value(value)?;
        let known = match (self.body.constant(value), self.dag.op(made)) {
            (Some(Constant::Global { symbol, addend }), _) => {
                AsmArgument::Symbol(Symbol::Global(symbol.as_u32()), addend)
            }
            (_, op::IMM) if self.dag.ty(made) == Ty::I1 => AsmArgument::Number(self.dag.constant_bits(made) & 1),
            (_, op::IMM | op::FPIMM) => AsmArgument::Number(self.dag.constant_bits(made)),
            (_, op::SYMBOL | op::GOT_SYMBOL) => {
                let (symbol, addend) = self.dag.symbol_of(made);
                AsmArgument::Symbol(symbol, addend)
            }
            _ => return Ok((made, None)),
        };
        Ok((made, Some(known)))
    }

    fn assembly_operands<'a>(&mut self, source: &Source<'_>, all: &'a [Written<'a>]) -> Result<Vec<Operand<'a>>> {
        let (mut arguments, mut results, mut labels) =
            (source.arguments.iter(), source.results.iter(), source.successors.iter());
        let mismatch = || Error::new("the constraints of inline assembly do not match its operands");
        let mut operands = Vec::new();
        for written in all.iter().filter(|written| written.direction != Direction::Clobber) {
            let mut operand = Operand { written, value: Value::NONE, ty: None, constant: None };
            match written.direction {
                Direction::Label => {
                    operand.constant = Some(AsmArgument::Successor(*labels.next().ok_or_else(mismatch)?))
                }
                _ if written.is_indirect => {
                    let argument = arguments.next().filter(|it| self.body.type_of(it.value).is_pointer());
                    let argument = argument.ok_or_else(mismatch)?;
                    if let Some(space) = self.address_space(argument.value) {
                        return unsupported(format_args!("an operand in address space {}", space.number));
                    }
                    let pointee = argument.attrs.pointee;
                    let bytes =
                        Some(pointee).filter(|ty| ty.is_aggregate() && ty.is_sized()).map(|ty| self.types.size(ty));
                    let as_integer =
                        bytes.filter(|bytes| (1..=16).contains(bytes)).map(|bytes| Ty::int(bytes as u32 * 8));
                    (operand.value, operand.ty) = (self.value(argument.value)?, as_integer.or(self.ty(pointee).ok()));
                }
                Direction::Output => operand.ty = Some(*results.next().ok_or_else(mismatch)?),
                _ => {
                    let value = arguments.next().ok_or_else(mismatch)?.value;
                    operand.ty = Some(self.ty(self.body.type_of(value))?);
                    (operand.value, operand.constant) = self.known_argument(value)?;
                }
            }
            operands.push(operand);
        }
        if operands.len() > MOST_OPERANDS {
            return Err(Error::new(format!("inline assembly has more than {MOST_OPERANDS} operands")));
        }
        let is_exact = arguments.len() + results.len() + labels.len() == 0;
        if is_exact { Ok(operands) } else { Err(mismatch()) }
    }

    /// A constant is best, then memory that is already there, then a register. `spare` counts those that are left.
    fn choose_place(
        &self,
        operands: &[Operand<'_>],
        index: usize,
        alternative: usize,
        spare: &mut i32,
    ) -> Result<Place> {
        let (target, operand) = (self.dag.description.target, &operands[index]);
        let (written, mut found, mut fits) = (operand.written, Vec::new(), Vec::new());
        if let Some(label @ AsmArgument::Successor(_)) = &operand.constant {
            return Ok(Place::Constant(label.clone()));
        }
        if let Some(output) = written.tie(alternative) {
            let is_tie = !operand.is_output() && output < index && operands[output].is_output();
            return if is_tie { Ok(Place::Tied(output)) } else { Err(written.refusal("names no output")) };
        }
        let mut is_known = false;
        for &code in written.codes(alternative) {
            meanings(target, code, &mut found);
            let name = register_name(code).filter(|&name| target.registers_called(name).next().is_some());
            fits.extend(name.zip(operand.ty).and_then(|(name, ty)| Fit::named(self.dag, name, ty)));
            is_known |= name.is_some() || !found.is_empty();
        }
        let (mut memory, bits) = (None, operand.ty.map_or(0, Ty::bits));
        for constraint in found {
            match (constraint, operand.constant.clone(), operand.ty) {
                (Constraint::Number { least, most, test, stand_in }, Some(AsmArgument::Number(signed)), _) => {
                    let passes =
                        |number: &i64| (least..=most).contains(number) && test.is_none_or(|it| it(*number, bits));
                    match [signed, crate::dag::unsigned(signed, bits) as i64].into_iter().find(passes) {
                        Some(number) if stand_in == PhysReg::NONE => {
                            return Ok(Place::Constant(AsmArgument::Number(number)));
                        }
                        Some(_) => return Ok(Place::Constant(AsmArgument::Register(stand_in, target.pointer_class))),
                        None => {}
                    }
                }
                (Constraint::Symbol, Some(symbol @ AsmArgument::Symbol(..)), _) => return Ok(Place::Constant(symbol)),
                (Constraint::Flag(holder, text), _, Some(ty)) if operand.is_output() && ty.is_small_integer() => {
                    return Ok(Place::Flag(holder, text));
                }
                (Constraint::Stack { position, ty, names }, _, Some(own)) if own.is_float() && !own.is_vector() => {
                    return Ok(Place::Stack { position, ty, names });
                }
                (Constraint::Registers(bank), _, Some(ty)) => fits.extend(Fit::new(self.dag, &bank, ty)),
                (Constraint::Memory(form), ..) => memory = memory.or(Some(form)),
                _ => {}
            }
        }
        let is_tied = operands.iter().any(|other| other.written.tie(alternative) == Some(index));
        let fit = fits.into_iter().min_by_key(|fit| (!fit.is_natural, fit.fixed.len()));
        let prefers_memory = !is_tied && (written.is_indirect || *spare <= 0);
        match (fit, memory) {
            (Some(fit), memory) if memory.is_none() || !prefers_memory && (is_tied || fit.fixed.len() == 1) => {
                *spare -= i32::from(memory.is_some());
                Ok(Place::Registers(fit))
            }
            (_, Some(form)) => Ok(Place::Memory(form)),
            _ if is_known => Err(written.refusal("does not allow this operand")),
            _ => Err(written.refusal(format_args!("is not known for {}", target.name))),
        }
    }

    fn choose_places(&self, all: &[Written<'_>], operands: &[Operand<'_>]) -> Result<Vec<Place>> {
        let target = self.dag.description.target;
        let choose = |alternative| {
            // Any other operand may need a register, and so may the frame.
            let is_flexible = |written: &&Written<'_>| {
                written.codes(alternative).len() > 1 && !written.is_indirect || written.tie(alternative).is_some()
            };
            let others = all.len() - all.iter().filter(is_flexible).count();
            let mut spare = target.class(target.pointer_class).registers.len() as i32 - others.min(1 << 16) as i32;
            (0..operands.len()).map(|index| self.choose_place(operands, index, alternative, &mut spare)).collect()
        };
        let count = operands.iter().map(|operand| operand.written.alternative_count()).max().unwrap_or(1);
        (1..count.min(MOST_OPERANDS))
            .fold(choose(0), |best: Result<_>, next| best.or_else(|error| choose(next).map_err(|_| error)))
    }

    /// An input that names the register of an early output is tied to it. No two outputs can have one register.
    fn settle_shared_registers(&self, operands: &[Operand<'_>], places: &mut [Place]) -> Result<()> {
        let target = self.dag.description.target;
        let overlap = |a: PhysReg, b: PhysReg| a != PhysReg::NONE && b != PhysReg::NONE && target.overlap(a, b);
        for (output, first) in operands.iter().enumerate().filter(|(_, operand)| operand.is_output()) {
            for (index, other) in operands.iter().enumerate().filter(|&(index, _)| index != output) {
                let (Place::Registers(a), Place::Registers(b)) = (&places[output], &places[index]) else { continue };
                let is_shared = a.fixed.iter().any(|&a| b.fixed.iter().any(|&b| overlap(a, b)));
                if !is_shared || !(other.is_output() || first.written.is_early) {
                    continue;
                }
                if other.is_output() || a.fixed != b.fixed {
                    return Err(other.written.refusal("needs the register of another output"));
                }
                if !places.iter().any(|place| matches!(place, Place::Tied(tied) if *tied == output)) {
                    places[index] = Place::Tied(output);
                }
            }
        }
        Ok(())
    }

    fn input_value(&mut self, operand: &Operand<'_>) -> Result<Value> {
        match operand.ty {
            Some(ty) if operand.written.is_indirect => {
                Ok(self.dag.load(ty, operand.value, 0, Access::aligned(Align::ONE)))
            }
            Some(_) => Ok(operand.value),
            None => Err(operand.written.refusal("does not allow this operand")),
        }
    }

    /// Gives the results.
    pub(super) fn assembly_statement(&mut self, source: &Source<'_>) -> Result<Parts> {
        let all = Written::all(source.constraints)?;
        let mut operands = self.assembly_operands(source, &all)?;
        let mut places = self.choose_places(&all, &operands)?;
        self.settle_shared_registers(&operands, &mut places)?;
        let (template, is_second_dialect) = (source.template.to_vec(), source.is_second_dialect);
        let arguments = vec![AsmArgument::Number(0); operands.len()];
        let statement = AsmStatement { template, is_second_dialect, arguments, ..AsmStatement::default() };
        let mut plan = Plan { statement, parts: Vec::new(), values: Vec::new(), next_operand: 1 };

        for (operand, place) in operands.iter_mut().zip(&places) {
            if let (Place::Memory(_), false, Some(ty)) = (place, operand.written.is_indirect, operand.ty) {
                let (bytes, given) = (ty.bytes().next_power_of_two().into(), operand.value);
                let access = Access::aligned(Align::covering(bytes).min(self.dag.stack_access().align));
                operand.value = self.dag.stack_object(StackKind::Local, bytes, access.align);
                if !operand.is_output() {
                    self.dag.store(given, operand.value, 0, access);
                }
            }
        }
        self.plan_outputs(&mut plan, &operands, &places);
        self.plan_inputs(&mut plan, &operands, &places)?;
        let stacked = self.push_stacked(&mut plan, &all, &operands, &places)?;
        self.plan_clobbers(&mut plan.statement, &all);

        let statements = &mut self.dag.function.assembly.statements;
        let words = [Value(statements.len() as u32), Value::NONE, Value::NONE];
        statements.push(plan.statement);
        let list = plan.values.into_iter().map(|value| (value, PhysReg::NONE));
        let root = self.dag.push_with_list(Node { words, ..Node::new(op::INLINE_ASM, Ty::VOID, &[]) }, list);
        let result = |(position, &ty)| self.dag.push(Node::new(op::RESULT, ty, &[root]).with_inner(position));
        let registers: Vec<_> = (0..).zip(&plan.parts).map(result).collect();
        let popped: Vec<_> =
            stacked.into_iter().map(|(index, ty)| (index, self.dag.result(root, PhysReg::NONE, ty))).collect();

        let (mut registers, mut results) = (registers.into_iter(), Parts::new());
        for (index, (operand, place)) in operands.iter().zip(&places).enumerate() {
            let (Some(ty), true, dag) = (operand.ty, operand.is_output(), &mut *self.dag) else { continue };
            let value = match place {
                Place::Registers(fit) => join(dag, &registers.by_ref().take(fit.fixed.len()).collect::<Parts>(), ty),
                Place::Flag(..) => {
                    let byte = join(dag, &registers.by_ref().take(1).collect::<Parts>(), Ty::I8);
                    dag.resize(op::ZEXT, byte, ty)
                }
                _ if let Some(&(_, value)) = popped.iter().find(|it| it.0 == index) => dag.resize_float(value, ty),
                _ if operand.written.is_indirect => continue,
                _ => dag.load(ty, operand.value, 0, Access::aligned(Align::ONE)),
            };
            match operand.written.is_indirect {
                true => drop(dag.store(value, operand.value, 0, Access::aligned(Align::ONE))),
                false => results.push(value),
            }
        }
        Ok(results)
    }

    fn plan_outputs(&mut self, plan: &mut Plan, operands: &[Operand<'_>], places: &[Place]) {
        for (index, (operand, place)) in operands.iter().zip(places).enumerate().filter(|it| it.1.0.is_output()) {
            let is_tied = places.iter().any(|other| matches!(other, Place::Tied(output) if *output == index));
            match place {
                Place::Registers(fit) => {
                    let untied = if operand.written.is_early { Role::EarlyDef } else { Role::Def };
                    plan.statement.arguments[index] =
                        plan.add(self.dag, fit, if is_tied { Role::TiedDef } else { untied });
                }
                &Place::Flag(Holder { class, types }, text) => {
                    let (part, fixed) = (types[0], vec![PhysReg::NONE]);
                    let fit = Fit { class, view: class, part, bits: 8, fixed, is_natural: true };
                    plan.statement.arguments[index] = plan.add(self.dag, &fit, Role::Def);
                    plan.statement
                        .template
                        .extend(format!("\n\t{}", text.replace("{}", &format!("${{{index}}}"))).bytes());
                }
                _ => {}
            }
        }
    }

    fn plan_inputs(&mut self, plan: &mut Plan, operands: &[Operand<'_>], places: &[Place]) -> Result<()> {
        let mut ties: Vec<_> = (0..places.len())
            .filter_map(|input| if let Place::Tied(output) = places[input] { Some((output, input)) } else { None })
            .collect();
        ties.sort_unstable();
        for (index, (operand, place)) in operands.iter().zip(places).enumerate() {
            plan.statement.arguments[index] = match place {
                Place::Registers(fit) if !operand.is_output() => {
                    let value = self.input_value(operand)?;
                    plan.values.extend(cut(self.dag, value, fit));
                    plan.add(self.dag, fit, Role::Use)
                }
                &Place::Memory(form) => {
                    let first = plan.next_operand;
                    plan.next_operand += if let MemoryForm::Address { parts, .. } = form { parts.into() } else { 1 };
                    plan.statement.inputs.push(AsmInput::Address(form));
                    plan.values.push(operand.value);
                    AsmArgument::Memory(first, form)
                }
                Place::Constant(constant) => constant.clone(),
                _ => continue,
            };
        }
        for (position, &(output, input)) in ties.iter().enumerate() {
            let (value, written) = (self.input_value(&operands[input])?, operands[input].written);
            plan.statement.arguments[input] = plan.statement.arguments[output].clone();
            match &places[output] {
                _ if position > 0 && ties[position - 1].0 == output => return Err(written.refusal("stands twice")),
                Place::Registers(fit) => {
                    // The input may be the wider of the two.
                    let wide = operands[input].ty.filter(|ty| ty.total_bits() > fit.bits * fit.fixed.len() as u32);
                    let pointer = self.dag.pointer_type();
                    let fit = match wide.filter(|&ty| ty == pointer && fit.part.is_small_integer()) {
                        Some(part) => &Fit { part, ..fit.clone() },
                        None => fit,
                    };
                    plan.values.extend(cut(self.dag, value, fit));
                    plan.add(self.dag, fit, Role::TiedUse);
                }
                Place::Memory(_) => drop(self.dag.store(value, operands[output].value, 0, Access::aligned(Align::ONE))),
                Place::Stack { .. } if self.dag.ty(value).is_float() && !self.dag.ty(value).is_vector() => {}
                _ => return Err(written.refusal("can't share the place of that output")),
            }
        }
        Ok(())
    }

    /// Pushes the inputs that go on a stack of registers. Gives what is on it afterwards, from the top: the outputs,
    /// and then the inputs that are neither tied nor clobbered.
    fn push_stacked(
        &mut self,
        plan: &mut Plan,
        all: &[Written<'_>],
        operands: &[Operand<'_>],
        places: &[Place],
    ) -> Result<Vec<(usize, Ty)>> {
        let mut clobbered = Vec::new();
        for code in all.iter().filter(|it| it.direction == Direction::Clobber).flat_map(|it| it.codes(0)) {
            meanings(self.dag.description.target, code, &mut clobbered);
        }
        let is_clobbered = |depth: usize| {
            clobbered
                .iter()
                .any(|it| matches!(it, Constraint::Stack { position: Some(own), .. } if usize::from(*own) == depth))
        };
        let stacked = |wants_outputs: bool| {
            let described =
                (0..places.len()).filter(|&index| operands[index].is_output() == wants_outputs).filter_map(|index| {
                    let home = if let Place::Tied(output) = places[index] { output } else { index };
                    let Place::Stack { position, ty, names } = places[home] else { return None };
                    Some((position.unwrap_or(u8::MAX), home, index, ty, names))
                });
            let mut list: Vec<_> = described.collect();
            list.sort_by_key(|&(position, home, ..)| (position, home));
            list
        };
        let (inputs, outputs) = (stacked(false), stacked(true));
        let mut left: Vec<_> = outputs.iter().map(|&(_, _, index, ty, _)| (index, ty)).collect();
        for (depth, &(position, home, index, ty, names)) in outputs.iter().enumerate().chain(inputs.iter().enumerate())
        {
            let name = names.get(depth).filter(|_| position == u8::MAX || usize::from(position) == depth);
            let name = name.ok_or_else(|| operands[index].written.refusal("leaves a gap in the stack of registers"))?;
            plan.statement.arguments[index] = AsmArgument::Named(name);
            left.extend((home == index && !operands[index].is_output() && !is_clobbered(depth)).then_some((index, ty)));
        }
        let mut values = Vec::new();
        for &(_, _, index, ty, _) in &inputs {
            values.push(self.input_value(&operands[index]).map(|value| self.dag.resize_float(value, ty))?);
        }
        for value in values.into_iter().rev() {
            let operands = [value, self.dag.scratch_slot()];
            self.dag.push(Node::new(op::PUSH_RESULT, Ty::VOID, &operands));
        }
        Ok(left)
    }

    /// Like LLVM, it passes over names that are not of registers.
    fn plan_clobbers(&mut self, statement: &mut AsmStatement, all: &[Written<'_>]) {
        let target = self.dag.description.target;
        let codes = all.iter().filter(|written| written.direction == Direction::Clobber).flat_map(|it| it.codes(0));
        let names = codes.filter_map(|code| register_name(code));
        let mut clobbered = Vec::new();
        for name in names {
            // A name may mean one register at several widths, or several registers side by side.
            let Some(first) = target.registers_called(name).next() else { continue };
            clobbered.extend(target.registers_called(name).filter(|&it| it == first || !target.overlap(it, first)));
        }
        clobbered.sort_unstable();
        clobbered.dedup();
        statement.changed.extend(&clobbered);
        self.dag.function.frame.has_calls |= statement.changed.contains(&target.frame.return_address);
        for named in clobbered {
            let fixed =
                Some(named).filter(|&it| is_allocated(target, it)).or(target.register(named).parts.first().copied());
            let holds = |class: &ClassId| fixed.is_some_and(|it| target.class(*class).registers.contains(&it));
            let classes = (0..target.classes.len() as u8).map(ClassId).filter(holds);
            let class = classes.into_iter().find(|&it| target.class(it).features.passes(self.dag.function.features));
            let (Some(fixed), Some(class)) = (fixed, class) else { continue };
            let is_there = |register: &AsmRegister| target.overlap(register.fixed, fixed);
            let is_input = statement.inputs.iter().any(|it| matches!(it, AsmInput::Register(it) if is_there(it)));
            if !statement.outputs.iter().chain(&statement.clobbers).any(is_there) {
                let role = if is_input { Role::Def } else { Role::EarlyDef };
                statement.clobbers.push(AsmRegister { role, class, fixed });
            }
        }
    }
}

struct Plan {
    statement: AsmStatement,
    /// The type of each output register.
    parts: Vec<Ty>,
    /// The value of each input.
    values: Vec<Value>,
    next_operand: usize,
}

impl Plan {
    fn add(&mut self, dag: &Dag, fit: &Fit, role: Role) -> AsmArgument {
        let (statement, first, mut relayed) = (&mut self.statement, self.next_operand, None);
        for &named in &fit.fixed {
            let mut register = AsmRegister { role, class: fit.class, fixed: named };
            let (target, is_fixed) = (dag.description.target, named != PhysReg::NONE);
            let is_relayed = is_fixed && !is_allocated(target, named);
            if is_relayed {
                (register.fixed, relayed) = (PhysReg::NONE, Some(AsmArgument::Register(named, fit.view)));
                statement.relays.push((self.next_operand, named));
            }
            // An output that is only read from the frame pointer leaves it as it was.
            if is_fixed && !(is_relayed && role.is_def() && named == target.frame.frame_pointer) {
                statement.changed.push(named);
            }
            if role.is_def() {
                statement.outputs.push(register);
                self.parts.push(fit.part);
            } else {
                statement.inputs.push(AsmInput::Register(register));
            }
            self.next_operand += 1;
        }
        relayed.unwrap_or(AsmArgument::Registers(first..self.next_operand, fit.view))
    }
}
