//! PTX: text in which registers are still virtual, and arguments are declared as the CUDA ABI has them.

use super::contents::Contents;
use super::names::Label;
use super::signatures::{self, Signatures};
use super::symbols::{self, complain};
use super::{Emitter, Format, FunctionCode, Printer, attributes};
use crate::error::{Error, Result};
use crate::ir::{Address, Chunk, GlobalId, Relocation, Symbol, SymbolKind, Variable};
use crate::mir::{Function, Inst, Shape, Signature};
use crate::target::{ClassId, Opcode, Properties, Target, VirtualMachine};
use std::io::Write;

/// By address space.
pub const SPACES: [&str; 6] = [".global", ".global", "", ".shared", ".const", ""];
const KERNEL_LIMITS: [(&str, &str); 4] = [
    ("nvvm.maxntid", ".maxntid"),
    ("nvvm.reqntid", ".reqntid"),
    ("nvvm.minctasm", ".minnctapersm"),
    ("nvvm.maxnreg", ".maxnreg"),
];

/// One declared argument or result, and the first position that it holds.
struct Parameter {
    name: String,
    shape: Shape,
    first: usize,
}

impl Parameter {
    fn declaration(&self, name: &str) -> String {
        match self.shape.alignment {
            Some(alignment) => format!(".param .align {alignment} .b8 {name}[{}]", self.shape.bytes),
            None => format!(".param .b{} {name}", self.shape.bytes * 8),
        }
    }
}

/// The result, if any, and the arguments. Only a kernel has scalars of less than four bytes.
fn parameters(target: &Target, signature: &Signature, prefix: &str, is_kernel: bool) -> [Vec<Parameter>; 2] {
    let alone = |&class: &ClassId| Shape { bytes: target.class(class).bytes.into(), ..Shape::default() };
    let (result, arguments) = match signature.shapes.split_first() {
        Some((result, arguments)) => ([*result].into(), arguments.into()),
        None => (signature.results.iter().map(alone).collect(), signature.parameters.iter().map(alone).collect()),
    };
    [("result", result), ("", arguments)].map(|(kind, shapes): (_, Vec<Shape>)| {
        let mut next = 0;
        let each = shapes.into_iter().filter(|shape| shape.bytes != 0).enumerate().map(|(index, mut shape)| {
            shape.bytes = if is_kernel || shape.alignment.is_some() { shape.bytes } else { shape.bytes.max(4) };
            let first = next;
            next += (shape.bytes.div_ceil(8) - shape.spare) as usize;
            Parameter { name: format!("_${prefix}{kind}{index}"), shape, first }
        });
        each.collect()
    })
}

/// What stands before and after a function's name.
fn head(all: &[Vec<Parameter>; 2], name: fn(&Parameter) -> &str) -> [String; 2] {
    let [result, arguments] =
        all.each_ref().map(|list| list.iter().map(|it| it.declaration(name(it))).collect::<Vec<_>>().join(", "));
    [if result.is_empty() { result } else { format!("({result}) ") }, format!("({arguments})")]
}

fn linkage(symbol: &Symbol) -> &'static str {
    match () {
        _ if !symbol.is_definition() => ".extern ",
        _ if symbols::is_weak(symbol) => ".weak ",
        _ if symbol.linkage.is_local() => "",
        _ => ".visible ",
    }
}

fn write_head(emitter: &Emitter<'_>, out: &mut Vec<u8>, id: GlobalId, signature: &Signature) {
    let is_kernel = emitter.module.function(id).is_some_and(|function| function.is_kernel());
    let [before, after] = head(&parameters(emitter.target, signature, "in", is_kernel), |it| &it.name);
    _ = write!(out, "{}{} {before}", linkage(&emitter.module[id]), if is_kernel { ".entry" } else { ".func" });
    emitter.names.write(out, Label::Global(id));
    out.extend(after.bytes());
}

/// Moves the operands of `inst` from `skipped` on that are outputs, or inputs, from or to their parameters.
fn pass(printer: &mut Printer<'_>, inst: Inst, skipped: usize, list: &[Parameter], is_load: bool) {
    for (index, operand) in printer.function.operands_of(inst).iter().enumerate().skip(skipped) {
        let Some(position) =
            operand.virt().filter(|it| it.0.is_def() == is_load).and(operand.phys()).and_then(|it| it.position())
        else {
            continue;
        };
        let Parameter { name, shape, first } = &list[list.partition_point(|it| it.first <= position) - 1];
        let (start, at) = ((position - first) as u32 * 8, printer.out.len());
        printer.print(index);
        let register = String::from_utf8_lossy(&printer.out.split_off(at)).into_owned();
        let (end, width) =
            (shape.bytes.min(start + 8), printer.class(index).map_or(64, |class| u32::from(class.bytes) * 8));
        // An array may be aligned to less than the register that carries a part of it.
        let step = shape.alignment.unwrap_or(8).min(1 << (end - start).trailing_zeros());
        for offset in (start..end).step_by(step as usize) {
            let (bits, shift, place) = (step * 8, (offset - start) * 8, format!("[{name}+{offset}]"));
            printer.text(&match (is_load, shift) {
                (true, 0) => format!("\tld.param.b{bits}\t{register}, {place};\n"),
                (false, 0) => format!("\tst.param.b{bits}\t{place}, {register};\n"),
                (true, _) => format!(
                    "\tld.param.b{bits}\t%t{width}, {place};\n\
                     \tbfi.b{width}\t{register}, %t{width}, {register}, {shift}, {bits};\n"
                ),
                (false, _) => format!(
                    "\tshr.b{width}\t%t{width}, {register}, {shift};\n\
                     \tst.param.b{bits}\t{place}, %t{width};\n"
                ),
            });
        }
    }
}

/// The text of the instruction is that of its callee.
fn call(printer: &mut Printer<'_>, inst: Inst) {
    let (function, operands) = (printer.function, printer.function.operands_of(inst));
    let Some(index) = operands.iter().rev().find_map(|&it| function.immediate_value(it)) else { return };
    let all = parameters(printer.target, &function.signatures[index as usize], "out", false);
    printer.text("\t{\n");
    all.iter().flatten().for_each(|it| printer.text(&format!("\t{};\n", it.declaration(&it.name))));
    pass(printer, inst, 1, &all[1], false);
    let is_indirect = operands[0].virt().is_some();
    if is_indirect {
        let [before, after] = head(&all, |_| "_");
        printer.text(&format!("\t_$type{index}: .callprototype {before}_ {after};\n"));
    }
    let [result, arguments] = all.each_ref().map(|list| list.iter().map(|it| &*it.name).collect::<Vec<_>>().join(", "));
    printer.text(&if result.is_empty() { "\tcall\t".into() } else { format!("\tcall\t({result}), ") });
    printer.print(0);
    printer.text(&if is_indirect {
        format!(", ({arguments}), _$type{index};\n")
    } else {
        format!(", ({arguments});\n")
    });
    pass(printer, inst, 1, &all[0], true);
    printer.text("\t}\n");
}

pub(super) fn function(emitter: &Emitter<'_>, id: GlobalId, function: &mut Function) -> Result<FunctionCode> {
    let (target, mut code) = (emitter.target, FunctionCode::empty(id, function));
    let source = emitter.module.function(id).ok_or_else(|| Error::new("internal error: code for a variable"))?;
    write_head(emitter, &mut code.bytes, id, &function.signatures[0]);
    let mut statements = emitter.assembly_texts(id, function)?.into_iter();
    let mut printer = Printer { target, names: &emitter.names, id, function, operands: &[], out: &mut code.bytes };
    for (attribute, directive) in KERNEL_LIMITS.iter().filter(|_| source.is_kernel()) {
        let limit = source.attrs.get(attribute).filter(|it| it.split(',').all(|number| number.parse::<u32>().is_ok()));
        limit.into_iter().for_each(|limit| printer.text(&format!("\n{directive} {limit}")));
    }
    printer.text("\n{\n\t.reg .pred %p;\n\t.reg .b32 %t32, %u32;\n\t.reg .b64 %t64;\n");
    for class in target.classes {
        let name = target.register(class.registers[0]).names[0];
        printer.text(&format!("\t.reg .b{} {name}<{}>;\n", u32::from(class.bytes) * 8, function.registers.len()));
    }
    if let Some(bytes @ 1..) = function.frame.bytes {
        let name = target.register(target.frame.stack_pointer).names[0];
        printer.text(&format!("\t.local .align {} .b8 {name}[{bytes}];\n", target.frame.stack_alignment));
    }
    let [result, arguments] = parameters(target, &function.signatures[0], "in", source.is_kernel());
    for block in 0..function.blocks.len() as u32 {
        printer.define(Label::Place { function: id, index: block });
        for &inst in function.block_code(block) {
            let info = target.instruction(inst.opcode);
            printer.operands = function.operands_of(inst);
            match () {
                _ if inst.opcode == Opcode::ENTRY => pass(&mut printer, inst, 0, &arguments, true),
                _ if inst.opcode == Opcode::INLINE_ASM => {
                    printer.out.extend([b"\t", &statements.next().unwrap_or_default()[..], b"\n"].concat())
                }
                _ if info.has(Properties::CALL) => call(&mut printer, inst),
                _ => {
                    pass(&mut printer, inst, info.operands.len(), &result, false);
                    printer.annotated(inst);
                }
            }
        }
        // Or else the assembler takes it to run on into the next block.
        let stops =
            function.block_code(block).last().is_some_and(|it| target.instruction(it.opcode).has(Properties::BARRIER));
        printer.text(if function.successors(block).is_empty() && !stops { "\texit;\n" } else { "" });
    }
    printer.text("}\n\n");
    let references = signatures::references(function);
    Ok(FunctionCode { references, signatures: std::mem::take(&mut function.signatures), ..code })
}

pub(super) fn write(contents: &Contents) -> Result<Vec<u8>> {
    let (emitter @ Emitter { target, module, .. }, mut out) = (contents.emitter, Vec::new());
    if emitter.options.format != Format::Assembly {
        return Err(Error::new("PTX is only text; `ptxas` makes an object of it"));
    }
    attributes::print(&mut out, target, contents.features());
    for (_, symbol) in contents.namespace.symbols() {
        if matches!(symbol.kind, SymbolKind::Alias { .. }) || symbol.thread_local.is_some() {
            return Err(complain(symbol, "is an alias or thread-local, which PTX lacks"));
        } else if !symbol.linkage.is_local() && !emitter.names.can_spell(&symbol.name) {
            return Err(complain(symbol, "has a name that PTX can't spell"));
        }
    }
    let routines = if let Some(VirtualMachine::Ptx(routines)) = target.virtual_machine { routines } else { &[] };
    for (label, signature) in Signatures::of(contents)?.list {
        let (name, is_defined) = match label {
            Label::Global(id) => (&*module[id].name, module[id].is_definition()),
            Label::External(name) => (name, false),
            _ => continue,
        };
        match (label, routines.iter().find(|(own, _)| own.as_bytes() == name && !is_defined)) {
            (_, Some((_, text))) => out.extend(text.bytes()),
            (Label::Global(id), _) => {
                write_head(emitter, &mut out, id, &signature);
                out.extend(b";\n");
            }
            _ => return Err(Error::new(format!("this needs `{}`, and PTX has no library", name.escape_ascii()))),
        }
    }
    write_variables(contents, &mut out)?;
    out.push(b'\n');
    contents.functions.iter().for_each(|code| out.extend_from_slice(&code.bytes));
    Ok(out)
}

/// Each comes after those that its value names.
fn write_variables(contents: &Contents, out: &mut Vec<u8>) -> Result<()> {
    let module = contents.emitter.module;
    let (mut is_started, mut is_written) = (vec![false; module.symbols.len()], vec![false; module.symbols.len()]);
    let mut stack: Vec<_> = contents.namespace.symbols().map(|(id, _)| (id, false)).collect();
    stack.reverse();
    while let Some((id, is_ready)) = stack.pop() {
        let Some(variable) = module[id].variable().filter(|_| !is_written[id.index()]) else { continue };
        if is_ready {
            is_written[id.index()] = true;
            write_variable(contents.emitter, out, id, variable)?;
        } else if std::mem::replace(&mut is_started[id.index()], true) {
            return Err(complain(&module[id], "has a value that leads back to it, which PTX can't declare"));
        } else {
            stack.push((id, true));
            let named = variable.initializer.iter().flat_map(|data| data.relocations());
            stack.extend(
                named.filter_map(|it| if let Address::Symbol(id) = it.target { Some((id, false)) } else { None }),
            );
        }
    }
    Ok(())
}

fn write_variable(emitter: &Emitter<'_>, out: &mut Vec<u8>, id: GlobalId, variable: &Variable) -> Result<()> {
    let symbol = &emitter.module[id];
    let data = variable.initializer.as_ref().filter(|data| symbol.is_definition() && !data.is_zero());
    let space =
        SPACES.get(symbol.address_space as usize).filter(|&&it| !it.is_empty() && (it != ".shared" || data.is_none()));
    let space = space.ok_or_else(|| complain(symbol, "can't be in its address space"))?;
    _ = write!(out, "{}{space} .align {} .u8 ", linkage(symbol), variable.align.bytes());
    emitter.names.write(out, Label::Global(id));
    _ = if variable.size == 0 && !symbol.is_definition() {
        write!(out, "[]")
    } else {
        write!(out, "[{}]", variable.size.max(1))
    };
    if data.is_some() && variable.size > super::MAX_OBJECT_BYTES / 8 {
        return Err(complain(symbol, "is too large to write as text"));
    }
    out.extend(data.map_or("", |_| " = {").bytes());
    for chunk in data.iter().flat_map(|data| data.chunks()) {
        match chunk {
            Chunk::Bytes(bytes) => bytes.iter().for_each(|byte| _ = write!(out, "{byte},")),
            Chunk::Zeros(count) => (0..count).for_each(|_| out.extend(b"0,")),
            Chunk::Relocation(Relocation { size, target: Address::Symbol(target), minus: None, addend }) => {
                let mut name = Vec::new();
                emitter.names.write(&mut name, Label::Global(target));
                let name = String::from_utf8_lossy(&name);
                let address = if emitter.module[target].variable().is_some() {
                    format!("generic({name})+{addend}")
                } else {
                    name.into()
                };
                (0..size).for_each(|byte| _ = write!(out, "0x{:X}({address}),", 0xFFu64 << (8 * byte)));
            }
            Chunk::Relocation(_) => return Err(complain(symbol, "holds a distance or the address of a block")),
        }
    }
    if out.pop_if(|last| *last == b',').is_some() {
        out.push(b'}');
    }
    out.extend(b";\n");
    Ok(())
}
