//! Makes instructions from the description's templates.

use super::{Function, Inst, Operand, Role, SymbolRef};
use crate::target::{BitField, OperandInfo, Source, Target, Template};
use smallvec::SmallVec;

/// The operands that a template is filled with.
pub type Holes = SmallVec<[Operand; 8]>;

impl Function {
    /// What a template makes of the operands of `inst`.
    #[inline]
    pub fn rewritten(&mut self, target: &Target, template: Template, inst: Inst) -> SmallVec<[Inst; 4]> {
        let (holes, mut code) = (Holes::from_slice(self.operands_of(inst)), SmallVec::new());
        self.instantiate(target, template, &holes, inst.source, |part| code.push(part));
        code
    }

    /// Fills a template and hands each instruction to `emit`. A register takes the role and class of its new place.
    pub fn instantiate(
        &mut self,
        target: &Target,
        template: Template,
        holes: &[Operand],
        source: u32,
        mut emit: impl FnMut(Inst),
    ) {
        let first_label = self.label_count;
        for line in template {
            let first_operand = self.operands.len() as u32;
            let infos = target.instruction(line.opcode).operands;
            for (index, &operand) in line.operands.iter().enumerate() {
                let mut operand = match operand {
                    Source::Hole(hole) => holes[usize::from(hole)],
                    Source::Part(hole, part) => {
                        let mut operand = holes[usize::from(hole)];
                        if let Operand::Register { phys, .. } = &mut operand {
                            *phys = target.register(*phys).parts.get(usize::from(part)).copied().unwrap_or(*phys);
                        }
                        operand
                    }
                    Source::Bits(hole, field) => self.field(holes[usize::from(hole)], *field),
                    Source::Register(register) => Operand::physical(target.pointer_class, register),
                    Source::Immediate(value) => self.immediate(value),
                    Source::Label(label) => {
                        self.label_count = self.label_count.max(first_label + u32::from(label) + 1);
                        Operand::Label(first_label + u32::from(label))
                    }
                };
                if let Operand::Register { role, class, .. } = &mut operand
                    && let Some(&OperandInfo::Register { role: new_role, class: new_class, .. }) = infos.get(index)
                {
                    *class = new_class;
                    if *role != Role::Physical {
                        *role = new_role;
                    }
                }
                self.operands.push(operand);
            }
            emit(Inst { opcode: line.opcode, first_operand, operand_count: line.operands.len() as u32, source });
        }
    }

    fn field(&mut self, operand: Operand, field: BitField) -> Operand {
        if let Operand::Symbol(index) = operand {
            let symbol = self.symbols[index as usize];
            self.symbols.push(SymbolRef { addend: symbol.addend + i64::from(field.bias), ..symbol });
            return Operand::Symbol(self.symbols.len() as u32 - 1);
        }
        self.immediate_value(operand).map_or(operand, |number| self.immediate(field.of(number)))
    }
}
