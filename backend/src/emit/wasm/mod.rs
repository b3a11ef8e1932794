//! WebAssembly: the code of a function, and what its assembly declares. [`object`] writes the binary form.

pub(super) mod object;

use super::contents::Contents;
use super::encoder::Encoded;
use super::names::{Label, write_symbol};
use super::signatures::{self, Signatures};
use super::symbols::complain;
use super::{Emitter, Format, FunctionCode, Printer};
use crate::error::Result;
use crate::ir::GlobalId;
use crate::mir::{Function, Operand, Signature};
use crate::target::{ClassId, Register, Target};
use wasm_encoder::Encode;

/// The registers of a class have the name and the number of its type.
fn type_of(target: &Target, class: ClassId) -> &'static Register {
    target.register(target.class(class).registers[0])
}

fn type_names(target: &Target, classes: &[ClassId]) -> String {
    classes.iter().map(|&class| type_of(target, class).names[0]).collect::<Vec<_>>().join(", ")
}

pub(super) fn signature_text(target: &Target, signature: &Signature) -> String {
    format!("({}) -> ({})", type_names(target, &signature.parameters), type_names(target, &signature.results))
}

pub(super) fn function(emitter: &Emitter<'_>, id: GlobalId, function: &mut Function) -> FunctionCode {
    let (target, mut code) = (emitter.target, FunctionCode::empty(id, function));
    if emitter.options.format == Format::Assembly {
        let mut printer = Printer { target, names: &emitter.names, id, function, operands: &[], out: &mut code.bytes };
        printer.text("\t.functype\t");
        emitter.names.write(printer.out, Label::Global(id));
        printer.text(&format!(" {}\n", signature_text(target, &function.signatures[0])));
        if !function.variables.is_empty() {
            printer.text(&format!("\t.local\t{}\n", type_names(target, &function.variables)));
        }
        function.code.iter().for_each(|&inst| printer.annotated(inst));
        printer.text("\tend_function\n");
        code.references = signatures::references(function);
    } else {
        let (mut encoded, groups) = (Encoded::default(), function.variables.chunk_by(|a, b| a == b));
        groups.clone().count().encode(&mut encoded.bytes);
        for group in groups {
            group.len().encode(&mut encoded.bytes);
            encoded.bytes.push(type_of(target, group[0]).encoding as u8);
        }
        function.code.iter().for_each(|&inst| encoded.push(target, function, inst));
        wasm_encoder::Instruction::End.encode(&mut encoded.bytes);
        for fixup in encoded.fixups {
            match fixup.operand {
                Operand::Symbol(index) => code.references.push((fixup.offset, function.symbols[index as usize])),
                other => code.indices.push((fixup.offset, other)),
            }
        }
        code.bytes = encoded.bytes;
    }
    FunctionCode { signatures: std::mem::take(&mut function.signatures), ..code }
}

/// The attributes that name a function to the host, with their directives.
const HOST_NAMES: [(&str, &str); 3] = [
    ("wasm-import-module", ".import_module"),
    ("wasm-import-name", ".import_name"),
    ("wasm-export-name", ".export_name"),
];

/// An assembler must know the type of each function before it is named.
pub(super) fn declarations(contents: &Contents, out: &mut Vec<u8>) -> Result<()> {
    let Emitter { target, module, names, .. } = contents.emitter;
    let stack_pointer = target.register(target.frame.stack_pointer).names[0];
    out.extend(format!("\t.globaltype\t{stack_pointer}, {}\n", type_of(target, target.pointer_class).names[0]).bytes());
    for (label, signature) in Signatures::of(contents)?.list {
        out.extend(b"\t.functype\t");
        names.write(out, label);
        out.extend(format!(" {}\n", signature_text(target, &signature)).bytes());
        let Label::Global(id) = label else { continue };
        for (attribute, directive) in HOST_NAMES {
            let Some(name) = module.function(id).and_then(|it| it.attrs.get(attribute)) else { continue };
            if name.contains(char::is_control) {
                return Err(complain(&module[id], "has a name for the host that assembly can't spell"));
            }
            out.extend(format!("\t{directive}\t").bytes());
            names.write(out, label);
            out.extend(b", ");
            write_symbol(out, name.as_bytes());
            out.push(b'\n');
        }
    }
    Ok(())
}
