//! Turns one instruction into text.

use super::assembler::place_of;
use super::names::{Label, Names, write_addend, write_number};
use crate::ir::GlobalId;
use crate::mir::{Function, Inst, Operand, Role, Symbol};
use crate::target::{AsmPiece, Target};

/// What a target's own operand printers write through.
pub struct Printer<'a> {
    pub(super) target: &'a Target,
    pub(super) names: &'a Names<'a>,
    pub(super) id: GlobalId,
    pub(super) function: &'a Function,
    pub(super) operands: &'a [Operand],
    pub(super) out: &'a mut Vec<u8>,
}

impl Printer<'_> {
    super::operand_getters!();

    #[inline]
    pub fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    /// Prints a register with its prefix, a bare number, a destination, or a symbol as its relocation spells it.
    pub fn print(&mut self, index: usize) {
        let function = self.function;
        match self.operand(index) {
            Operand::Register { class, virt, role, .. } if self.target.is_ptx() && role != Role::Physical => {
                self.text(self.target.register(self.target.class(class).registers[0]).names[0]);
                write_number(self.out, virt.0.into());
            }
            Operand::Register { class, phys, .. } => {
                self.text(self.target.syntax.register_prefix);
                self.text(self.target.register_name(phys, class));
            }
            Operand::Immediate(value) => write_number(self.out, value.into()),
            Operand::WideImmediate(index) => write_number(self.out, function.wide_immediates[index as usize]),
            operand if let Some(index) = place_of(function, operand) => {
                self.names.write(self.out, Label::Place { function: self.id, index });
            }
            Operand::Symbol(index) => {
                let reference = function.symbols[index as usize];
                let relocation = self.target.relocation(reference.relocation);
                let start = self.out.len();
                self.text(relocation.prefix);
                self.names.write(self.out, Label::of(reference.symbol, self.id, &function.constants));
                // `%lo(x+4)`, but `x@GOTPCREL+4`.
                let (before, after) =
                    if relocation.prefix.is_empty() { (relocation.suffix, "") } else { ("", relocation.suffix) };
                self.text(before);
                // PTX has no subtraction in an address, but a negative number may be added.
                self.text(if reference.addend < 0 && self.target.is_ptx() { "+" } else { "" });
                write_addend(self.out, reference.addend);
                self.text(after);
                if self.target.syntax.brackets_quoted_names && self.out[start] == b'"' {
                    self.out.insert(start, b'(');
                    self.text(")");
                }
            }
            // Encoding comes first, and refuses the rest.
            _ => {}
        }
    }

    /// Prints the type of an indirect call in WebAssembly, which is its last operand.
    pub fn signature(&mut self) {
        let index = self.number(self.operands.len() - 1).unwrap_or(0);
        self.text(&super::wasm::signature_text(self.target, &self.function.signatures[index as usize]));
    }

    /// Prints the PTX name of the address space of a symbol.
    pub fn space(&mut self, index: usize) {
        if let Operand::Symbol(index) = self.operand(index)
            && let Symbol::Global(id) = self.function.symbols[index as usize].symbol
        {
            let number = self.names.module[GlobalId::from_u32(id)].address_space;
            self.text(super::ptx::SPACES.get(number as usize).unwrap_or(&""));
        }
    }

    /// Prints an instruction, and where it came from if that is asked for.
    pub(super) fn annotated(&mut self, inst: Inst) {
        self.instruction(inst);
        if self.function.is_annotated {
            self.out.pop();
            let origin = self.function.describe_origin(self.target, inst);
            self.text(&format!("\t{} {origin}\n", self.target.syntax.comment));
        }
    }

    pub(super) fn define(&mut self, label: Label) {
        self.names.write(self.out, label);
        self.text(":\n");
    }

    pub(super) fn instruction(&mut self, inst: Inst) {
        self.operands = self.function.operands_of(inst);
        self.out.push(b'\t');
        let start = self.out.len();
        for piece in self.target.instruction(inst.opcode).assembly {
            match *piece {
                AsmPiece::Text(text) => self.text(text),
                AsmPiece::Operand(index) => self.print(index.into()),
                AsmPiece::Named(index, names) => {
                    self.text(self.number(index.into()).and_then(|number| names.get(number as usize)).unwrap_or(&"?"));
                }
                AsmPiece::Custom(print, _, index) => print.into_iter().for_each(|print| print(self, index.into())),
            }
        }
        self.out.push(b'\n');
        if let (Some(predication), &[.., Operand::Condition(condition)]) = (&self.target.predication, self.operands) {
            let end = start + self.out[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            self.out.splice(end..end, predication.conditions[usize::from(condition)].suffix.bytes());
        }
    }
}
