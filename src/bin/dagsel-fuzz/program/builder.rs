//! Appends instructions to a function. Random programs and those for patterns are both made through this.

use super::constants::Constants;
use super::operations::Operation;
use super::types::Type;
use super::{Access, Block, Function, Inst, Op, Operand};
use crate::lab::Machine;

pub struct Builder<'a> {
    pub machine: &'static Machine,
    pub random: &'a mut Constants,
    pub function: Function,
    pub block: usize,
    /// Its first parameter says where its results go. They take this many bytes so far.
    pub output_bytes: usize,
    /// For each variable, whether anything uses it.
    pub is_used: Vec<bool>,
}

pub const OUTPUT: Operand = Operand::Var(0);

impl<'a> Builder<'a> {
    pub fn new(machine: &'static Machine, random: &'a mut Constants) -> Self {
        let function = Function { blocks: vec![Block::default()], attributes: "nounwind", ..Function::default() };
        Self { machine, random, function, block: 0, output_bytes: 0, is_used: Vec::new() }
    }

    pub fn type_of(&self, operand: &Operand) -> Type {
        self.function.type_of(operand)
    }

    pub fn param(&mut self, block: usize, ty: Type) -> Operand {
        let var = self.function.new_var(ty);
        self.is_used.push(false);
        self.function.blocks[block].params.push(var);
        Operand::Var(var)
    }

    pub fn mark_used(&mut self, operand: &Operand) {
        if let Operand::Var(var) = *operand {
            self.is_used[var] = true;
        }
    }

    fn append(&mut self, inst: Inst) {
        inst.args.iter().for_each(|arg| self.mark_used(arg));
        self.function.blocks[self.block].insts.push(inst);
    }

    pub fn effect(&mut self, op: Op, args: Vec<Operand>) {
        self.append(Inst::new(None, op, args));
    }

    pub fn push(&mut self, ty: Type, op: Op, args: Vec<Operand>) -> Operand {
        let var = self.function.new_var(ty);
        self.is_used.push(false);
        self.append(Inst::new(Some(var), op, args));
        Operand::Var(var)
    }

    pub fn constant(&mut self, ty: Type) -> Operand {
        Operand::Constant(ty, self.random.value(ty))
    }

    pub fn binary(&mut self, name: &str, a: Operand, b: Operand) -> Operand {
        let (operation, ty) = (Operation::named(name), self.type_of(&a));
        self.push(if operation.gives(ty, ty) { ty } else { ty.with_bits(1) }, Op::Lanewise(operation, 0), vec![a, b])
    }

    /// Changes the width of integers, by `extension` if they grow.
    pub fn resize(&mut self, extension: &str, value: Operand, bits: u32) -> Operand {
        let ty = self.type_of(&value);
        let operation = Operation::named(if bits < ty.bits() { "trunc" } else { extension });
        if bits == ty.bits() { value } else { self.push(ty.with_bits(bits), Op::Lanewise(operation, 0), vec![value]) }
    }

    pub fn reserve(&mut self, bytes: usize) -> i64 {
        let start = self.output_bytes.next_multiple_of(bytes.next_power_of_two().min(8));
        self.output_bytes = start + bytes;
        start as i64
    }

    /// Stores a value where nothing else will.
    pub fn output(&mut self, mut value: Operand) {
        let ty = self.type_of(&value);
        if ty == Type::POINTER {
            value = self.push(Type::int(8), Op::Load(Access { align: 1, ..Access::default() }), vec![value]);
        } else if !ty.is_storable() {
            let extension = self.random.pick(&["zext", "sext"]);
            value = self.resize(extension, value, ty.bits().next_multiple_of(8));
        }
        let access = Access { offset: self.reserve(self.type_of(&value).bytes()), align: 8, ..Access::default() };
        self.effect(Op::Store(access), vec![OUTPUT, value]);
    }
}
