//! Makes the instruction for a statement of inline assembly.

use super::Selector;
use crate::dag::{Dag, OperandParts, Value};
use crate::mir::{AsmInput, AsmRegister, Operand, Role};
use crate::target::{MemoryForm, Opcode, PhysReg};
use crate::{Error, Result};

impl Selector {
    #[cold]
    pub(super) fn inline_assembly(&mut self, dag: &mut Dag, root: Value) -> Result<()> {
        let (index, target) = (dag[root].words[0].index(), dag.description.target);
        let statement = std::mem::take(&mut dag.function.assembly.statements[index]);
        for reserved in dag.function.reserved_registers(target) {
            if statement.changed.iter().any(|&register| target.overlap(register, reserved)) {
                let name = target.register(reserved).names[0];
                return Err(Error::at(dag.source, format!("inline assembly changes `{name}`, which the frame needs")));
            }
        }
        self.stack.push(Operand::Immediate(index as i32));
        for (position, &AsmRegister { role, class, fixed: phys }) in (0..).zip(&statement.outputs) {
            // A `result` has its position in the place of a register.
            let used = self.results.iter().find(|result| result.phys() == Some(PhysReg(position)));
            let virt = used.and_then(|it| it.virt()).map_or_else(|| dag.function.new_register(class), |it| it.1);
            self.stack.push(Operand::Register { role, class, phys, virt });
        }
        self.results.clear();
        let mut placed = Vec::<(PhysReg, Value, _)>::new();
        for (at, &input) in dag[root].list_range().zip(&statement.inputs) {
            let value = dag.lists[at];
            let AsmRegister { role, class, fixed: phys } = match input {
                AsmInput::Register(register) => register,
                AsmInput::Address(MemoryForm::Register(class, _)) => {
                    AsmRegister { role: Role::Use, class, fixed: PhysReg::NONE }
                }
                AsmInput::Address(MemoryForm::Address { find, .. }) => {
                    let mut parts = OperandParts::new();
                    find(dag, value, &mut parts);
                    parts.into_iter().try_for_each(|part| self.push_part(dag, part))?;
                    continue;
                }
            };
            if let Some(&(_, other, virt)) = placed.iter().find(|it| it.0 == phys) {
                if other != value {
                    return Err(Error::at(dag.source, "two inputs of inline assembly need the same register"));
                }
                self.stack.push(Operand::Register { role, class, phys, virt });
                continue;
            }
            let mut virt = self.demand(dag, value)?;
            // Another input with the same value must not be read from the register that is overwritten.
            let is_changed = phys != PhysReg::NONE && statement.changed.iter().any(|&it| target.overlap(it, phys));
            if (role == Role::TiedUse || is_changed) && statement.inputs.len() > 1 {
                let own = dag.legality.class(dag.ty(value));
                let source = Operand::virtual_register(Role::Use, own, virt);
                virt = dag.function.new_register(own);
                self.push_inst(dag, Opcode::COPY, &[Operand::virtual_register(Role::Def, own, virt), source]);
            }
            placed.extend((phys != PhysReg::NONE).then_some((phys, value, virt)));
            self.stack.push(Operand::Register { role, class, phys, virt });
        }
        for &AsmRegister { role, class, fixed: phys } in &statement.clobbers {
            self.stack.push(Operand::Register { role, class, phys, virt: dag.function.new_register(class) });
        }
        self.group.push(dag.function.new_inst(Opcode::INLINE_ASM, &self.stack, dag.source));
        self.stack.clear();
        dag.function.assembly.statements[index] = statement;
        Ok(())
    }
}
