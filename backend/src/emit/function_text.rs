//! Writes the body of a function as assembly, with its labels and directives.

use super::assembler::{pad_code, place_of};
use super::handlers::{self, Handlers};
use super::names::{Label, write_number};
use super::{Assembler, Emitter, Printer, unwind};
use crate::debug::FunctionInfo;
use crate::ir::{BlockAddressId, GlobalId};
use crate::mir::{Directive, Function, Operand};
use crate::target::Opcode;

/// What refers to places in a function's code.
pub(super) struct Tables<'t> {
    pub unwinds: bool,
    pub handlers: Option<&'t Handlers>,
    pub debug_info: Option<&'t mut FunctionInfo>,
}

impl Emitter<'_> {
    pub(super) fn expand_long_branches(&self, function: &mut Function) {
        let expansion = |opcode| self.target.instruction(opcode).expansion;
        if function.code.iter().any(|inst| expansion(inst.opcode).is_some()) {
            function.rewrite_code(&mut Vec::new(), |function, _, old, new| {
                for &inst in old {
                    match expansion(inst.opcode) {
                        Some(template) => new.extend(function.rewritten(self.target, template, inst)),
                        None => new.push(inst),
                    }
                }
            });
        }
    }

    pub(super) fn print(
        &self,
        assembler: &mut Assembler,
        id: GlobalId,
        function: &Function,
        addressed: &[(BlockAddressId, u32)],
        Tables { unwinds, handlers, mut debug_info }: Tables,
    ) -> Vec<u8> {
        let Assembler { code, text, is_destination, .. } = assembler;
        is_destination.clear();
        is_destination.resize(function.blocks.len() + function.label_count as usize, false);
        let by_branch = code.fixups.iter().filter_map(|fixup| place_of(function, fixup.operand));
        let by_table = function.jump_tables.iter().flat_map(|table| table.entries.iter().copied());
        let by_handlers = handlers.iter().flat_map(|it| it.exceptions.call_sites.iter().map(|site| site.landing));
        // Tables that name labels measure from the entry.
        is_destination[0] = function.label_count != 0;
        by_branch.chain(by_table).chain(by_handlers).for_each(|place| is_destination[place as usize] = true);

        text.clear();
        let mut printer = Printer { target: self.target, names: &self.names, id, function, operands: &[], out: text };
        let directives = self.target.object.directives.iter().filter(|(test, ..)| test.passes(function.features));
        directives.clone().for_each(|(_, before, _)| printer.text(before));
        if let Some(entry) = self.target.frame.local_entry().filter(|_| function.frame.has_global_entry) {
            let (before, after) = entry.directive.split_once("{}").unwrap_or_default();
            printer.text(before);
            self.names.write(printer.out, Label::Global(id));
            printer.text(after);
        }
        printer.text(if unwinds { "\t.cfi_startproc\n" } else { "" });
        if let Some(handlers) = handlers.filter(|_| self.target.object.unwind_index.is_none()) {
            let personality = ("\t.cfi_personality ", handlers::INDIRECT, Label::Pointer(handlers.personality));
            for (directive, encoding, label) in [personality, ("\t.cfi_lsda ", handlers::RELATIVE, Label::Handlers(id))]
            {
                printer.text(&format!("{directive}{}, ", encoding.0));
                self.names.write(printer.out, label);
                printer.text("\n");
            }
        }
        let mut addressed = addressed.iter().peekable();
        for (index, block) in (0..).zip(&function.blocks) {
            if block.is_aligned {
                printer.text("\t.p2align\t");
                write_number(printer.out, self.target.syntax.loop_alignment.ilog2().into());
                printer.text("\n");
            }
            while let Some((address, _)) = addressed.next_if(|entry| entry.1 == index) {
                printer.define(Label::BlockAddress(address.as_u32()));
            }
            if is_destination[index as usize] {
                printer.define(Label::Place { function: id, index });
            }
            for &inst in function.block_code(index) {
                match (inst.opcode, function.operands_of(inst)) {
                    (Opcode::LABEL, &[Operand::Label(label)])
                        if let Some(row) = debug_info.as_mut().and_then(|info| info.row_at(label)) =>
                    {
                        row.place = printer.out.len() as u32;
                    }
                    (Opcode::LABEL, &[Operand::Label(label)]) if function.packets.contains(&label) => {
                        printer.text(["\t{\n", "\t}\n"][(label - function.packets.start) as usize % 2]);
                    }
                    (Opcode::LABEL, &[label, ref filler @ ..]) if let Some(index) = place_of(function, label) => {
                        printer.define(Label::Place { function: id, index });
                        if let [Operand::Immediate(count)] = *filler {
                            let mut bytes = Vec::new();
                            pad_code(self.target, &mut bytes, count as usize);
                            bytes.iter().for_each(|byte| printer.text(&format!("\t.byte\t{byte}\n")));
                        }
                    }
                    (Opcode::UNWIND, &[Operand::Immediate(step)]) => {
                        if unwinds {
                            unwind::print(printer.out, self.target, function.unwind_steps[step as usize]);
                        }
                    }
                    (Opcode::DIRECTIVE, &[Operand::Immediate(index)]) => {
                        if let Directive::Text(lines, _) = &function.assembly.directives[index as usize] {
                            printer.out.extend_from_slice(lines);
                        }
                    }
                    _ => printer.annotated(inst),
                }
            }
        }
        printer.text(if unwinds { "\t.cfi_endproc\n" } else { "" });
        directives.rev().for_each(|(.., after)| printer.text(after));
        text.clone()
    }
}
