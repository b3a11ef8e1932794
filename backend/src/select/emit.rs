//! Runs the results of selection patterns.

use super::Selector;
use crate::Result;
use crate::dag::{Dag, Node, Op, OperandParts, Part, Ty, Value, op};
use crate::matcher::{ComplexPattern, Outcome, Slots, number};
use crate::mir::{Inst, Operand, Origin, Role, SymbolRef, VirtReg};
use crate::target::{BitField, ClassId, Opcode, OperandInfo, PhysReg, RelocationId};
use smallvec::SmallVec;

/// A step of a program that works on a stack of operands. The first number of each is a slot, if it needs one.
pub enum Emit {
    Register(u8),
    /// The same, but the constant 0 is this register.
    RegisterOrZero(u8, PhysReg),
    Bits(u8, &'static BitField),
    /// A constant, read as signed or not.
    Immediate(u8, bool),
    Number(i64),
    Computed(fn(&Dag, &Slots) -> i64),
    Symbol(u8, RelocationId),
    /// A branch destination or a stack object.
    Place(u8),
    Physical(PhysReg),
    Complex(u8, ComplexPattern),
    /// Takes the instruction's inputs, and leaves the output with this number.
    Inst(Opcode, u8),
    /// The same, where the output is the value of the root.
    Root(Opcode, u8),
    /// An instruction that is there only to set the flags.
    ForFlags(Opcode),
    /// The register on the stack is the value of the root.
    Alias,
    /// Selects a node that sets the flags.
    Flags(u8),
    NewFlags(Op, &'static [FlagsInput]),
}

pub enum FlagsInput {
    Slot(u8),
    /// Of the type of the first input.
    Constant(i64),
}

impl Selector {
    /// `result` is the register for the value in slot 0.
    pub(super) fn emit(
        &mut self,
        dag: &mut Dag,
        outcome: &'static Outcome<Emit>,
        slots: &Slots,
        result: VirtReg,
    ) -> Result<()> {
        let at = |slot: u8| slots[usize::from(slot)];
        for step in outcome.1 {
            match *step {
                Emit::RegisterOrZero(slot, zero) if dag.constant_value(at(slot)) == Some(0) => {
                    self.push_part(dag, Part::Physical(zero))?
                }
                Emit::Bits(slot, field) => self.push_part(dag, Part::Number(field.of(dag.constant_bits(at(slot)))))?,
                Emit::Register(slot) | Emit::RegisterOrZero(slot, _) => {
                    self.push_part(dag, Part::Register(at(slot)))?
                }
                Emit::Immediate(slot, signed) => self.push_part(dag, Part::Number(number(dag, at(slot), signed)))?,
                Emit::Number(value) => self.push_part(dag, Part::Number(value))?,
                Emit::Computed(compute) => self.push_part(dag, Part::Number(compute(dag, slots)))?,
                Emit::Symbol(slot, relocation) => self.push_part(dag, Part::Symbol(at(slot), 0, relocation))?,
                Emit::Place(slot) if dag.op(at(slot)) == op::BB => self.stack.push(Operand::Successor(0)),
                Emit::Place(slot) => self.push_part(dag, Part::Slot(at(slot)))?,
                Emit::Physical(register) => self.push_part(dag, Part::Physical(register))?,
                Emit::Complex(slot, take_apart) => {
                    let mut parts = OperandParts::new();
                    take_apart(dag, at(slot), &mut parts);
                    parts.into_iter().try_for_each(|part| self.push_part(dag, part))?;
                }
                Emit::Inst(opcode, output) => {
                    let output = self.instruction(dag, opcode, output, VirtReg::NONE, None)?;
                    self.stack.push(output);
                }
                Emit::Root(opcode, output) => drop(self.instruction(dag, opcode, output, result, Some(slots[0]))?),
                Emit::ForFlags(opcode) => drop(self.instruction(dag, opcode, 0, VirtReg::NONE, None)?),
                Emit::Alias => {
                    self.aliases.extend(self.stack.pop().and_then(Operand::virt).map(|same| (result, same.1)))
                }
                Emit::Flags(slot) => self.select_flags(dag, at(slot))?,
                Emit::NewFlags(op, inputs) => {
                    let mut operands = SmallVec::<[Value; 3]>::new();
                    for input in inputs {
                        operands.push(match *input {
                            FlagsInput::Slot(slot) => at(slot),
                            FlagsInput::Constant(value) => dag.constant(dag.ty(operands[0]), value),
                        });
                    }
                    dag.nodes.push(Node::new(op, Ty::FLAGS, &operands));
                    self.select_here(dag, Value(dag.nodes.len() as u32 - 1), VirtReg::NONE)?;
                }
            }
            if dag.trace.is_some() && matches!(step, Emit::Inst(..) | Emit::Root(..) | Emit::ForFlags(_)) {
                let node = self.root.unwrap_or(slots[0]);
                let origin = |&Inst { source, opcode, first_operand, .. }: &Inst| Origin {
                    source,
                    opcode,
                    first_operand,
                    node,
                    pattern: outcome.0,
                };
                dag.function.origins.extend(self.group.last().map(origin));
            }
        }
        Ok(())
    }

    /// Selects a floating node, or one that sets the flags, as part of the current group.
    pub(super) fn select_here(&mut self, dag: &mut Dag, value: Value, result: VirtReg) -> Result<()> {
        if dag.op(value) == op::UNDEF {
            let output = Operand::virtual_register(Role::Def, dag.legality.class(dag.ty(value)), result);
            self.push_inst(dag, Opcode::IMPLICIT_DEF, &[output]);
            return Ok(());
        }
        let (program, slots) = self.find(dag, value)?;
        self.emit(dag, program, &slots, result)
    }

    pub(super) fn input(&mut self, dag: &mut Dag, value: Value) -> Result<Operand> {
        Ok(Operand::virtual_register(Role::Use, dag.legality.class(dag.ty(value)), self.demand(dag, value)?))
    }

    #[inline]
    pub(super) fn push_part(&mut self, dag: &mut Dag, part: Part) -> Result<()> {
        let operand = match part {
            Part::Register(value) => self.input(dag, value)?,
            Part::Slot(value) => Operand::Slot(dag.stack_object_of(value)),
            Part::Physical(register) => Operand::physical(ClassId(0), register),
            Part::Number(value) => dag.function.immediate(value),
            Part::Symbol(value, offset, relocation) => {
                let (symbol, addend) = dag.symbol_of(value);
                dag.function.symbols.push(SymbolRef { symbol, addend: addend + offset, relocation });
                Operand::Symbol(dag.function.symbols.len() as u32 - 1)
            }
        };
        self.stack.push(operand);
        Ok(())
    }

    /// Makes an instruction from the top of the stack, and gives its output `wanted`, which goes in `result` if given.
    fn instruction(
        &mut self,
        dag: &mut Dag,
        opcode: Opcode,
        wanted: u8,
        result: VirtReg,
        root: Option<Value>,
    ) -> Result<Operand> {
        let opcode = dag.description.target.successor(opcode, dag.function.features);
        let infos = dag.description.target.instruction(opcode).operands;
        let is_output = |info: &&OperandInfo| matches!(info, OperandInfo::Register { role, .. } if role.is_def());
        let outputs = infos.iter().take_while(is_output).count();
        let first_input = self.stack.len() - (infos.len() - outputs);
        if let Some(root) = root.filter(|&root| dag[root].has_list) {
            self.push_call_operands(dag, root)?;
        }
        let function = &mut dag.function;
        let first_operand = function.operands.len();
        for (index, info) in infos.iter().enumerate() {
            let given = index.checked_sub(outputs).map(|input| self.stack[first_input + input]);
            let operand = match (*info, given) {
                (OperandInfo::Register { role, class, fixed: phys }, None) => {
                    let is_given = index == usize::from(wanted) && result != VirtReg::NONE;
                    Operand::Register {
                        role,
                        class,
                        phys,
                        virt: if is_given { result } else { function.new_register(class) },
                    }
                }
                (OperandInfo::Register { class, .. }, Some(Operand::Register { role: Role::Physical, phys, .. })) => {
                    Operand::physical(class, phys)
                }
                (OperandInfo::Register { role, class, fixed: phys }, Some(Operand::Register { virt, .. })) => {
                    Operand::Register { role, class, phys, virt }
                }
                (_, given) => given.unwrap_or(Operand::Immediate(0)),
            };
            function.operands.push(operand);
        }
        function.operands.extend(self.stack.drain(first_input..).skip(infos.len() - outputs));
        let operand_count = (function.operands.len() - first_operand) as u32;
        self.group.push(Inst { opcode, first_operand: first_operand as u32, operand_count, source: dag.source });
        Ok(function.operands.get(first_operand + usize::from(wanted)).copied().unwrap_or(Operand::Immediate(0)))
    }

    /// The register arguments of a call or return, what a call overwrites, and its results.
    fn push_call_operands(&mut self, dag: &mut Dag, root: Value) -> Result<()> {
        for index in dag[root].list_range() {
            let (value, phys) = (dag.lists[index], dag.list_registers[index]);
            if phys == PhysReg::SIGNATURE {
                self.stack.push(Operand::Immediate(dag.constant_bits(value) as i32));
                continue;
            }
            let (class, virt) = (dag.legality.class(dag.ty(value)), self.demand(dag, value)?);
            self.stack.push(Operand::Register { role: Role::Use, class, phys, virt });
        }
        if dag.op(root) == op::CALL {
            self.stack
                .extend((!dag.description.target.is_virtual()).then_some(Operand::Clobbers(dag[root].inner as u8)));
            self.stack.append(&mut self.results);
        }
        Ok(())
    }
}
