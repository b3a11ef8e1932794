//! What the description can't say of x86: addressing modes, and the REX, ModRM and SIB bytes.

use super::*;

/// Leaves room in a 32-bit displacement for the offset of a stack object or a symbol.
fn is_near(offset: i64) -> bool {
    offset.unsigned_abs() < 1 << 24
}

pub fn address(dag: &Dag, value: Value) -> Option<[Part; 4]> {
    let Address { base, index, shift, offset } = dag.address(value, 3, is_near);
    let none = Part::Physical(register::NOREG);
    let (base, displacement) = match base.map(|base| (base, dag.op(base))) {
        None => (none, Part::Number(offset)),
        Some((object, op::FRAMEINDEX)) => (Part::Slot(object), Part::Number(offset)),
        Some((symbol, op::SYMBOL)) if index.is_none() => {
            (Part::Physical(register::RIP), Part::Symbol(symbol, offset, relocation::PCRELATIVE))
        }
        Some((symbol, op::SYMBOL)) if !dag.has_features(Features::POSITION_INDEPENDENT) => {
            (none, Part::Symbol(symbol, offset, relocation::ABSOLUTE32S))
        }
        Some((base, _)) => (Part::Register(base), Part::Number(offset)),
    };
    Some([base, displacement, index.map_or(none, Part::Register), Part::Number(shift.into())])
}

/// Whether an i32 is made by an instruction that writes all of its register.
pub fn clears_upper_half(dag: &Dag, value: Value) -> bool {
    let is_written_here = |value: Value| {
        !dag.info(dag.op(value)).structural && !matches!(dag.op(value), op::TRUNC | op::ATOMIC_CMP_SWAP)
    };
    match dag.list(value) {
        inputs if dag.op(value) == op::PHI => inputs.len() <= 4 && inputs.iter().copied().all(is_written_here),
        _ => is_written_here(value),
    }
}

pub fn print_memory(out: &mut Printer<'_>, first: usize) {
    let (has_base, has_index) = (out.register(first).is_some(), out.register(first + 2).is_some());
    if out.number(first + 1) != Some(0) || !has_base {
        out.print(first + 1);
    }
    out.text("(");
    if has_base {
        out.print(first);
    }
    if has_index {
        out.text(",");
        out.print(first + 2);
        out.text(["", ",2", ",4", ",8"][out.number(first + 3).unwrap_or(0) as usize & 3]);
    }
    out.text(")");
}

const REX: u8 = 0x40;

/// The number of a register operand, and the REX prefix that it needs as a byte register.
#[inline]
fn number_of(code: &Encoder<'_>, index: usize) -> (u8, u8) {
    let number = code.register(index).map_or(0, |register| register.encoding as u8);
    (number, if number >= 4 && code.class(index).is_some_and(|class| class.bytes == 1) { REX } else { 0 })
}

#[inline]
fn start(code: &mut Encoder<'_>, rex: u8, map: u8, opcode: u8) {
    if rex != 0 {
        code.byte(REX | rex);
    }
    if map != 0 {
        code.byte(0x0F);
    }
    if map > 0x0F {
        code.byte(map);
    }
    code.byte(opcode);
}

pub fn plus_register(code: &mut Encoder<'_>, arguments: &[Argument]) {
    use Argument::{Number, Operand};
    let &[Number(w), Number(map), Number(opcode), Operand(register)] = arguments else { return };
    let (number, _) = number_of(code, register.into());
    start(code, w << 3 | number >> 3, map, opcode + (number & 7));
}

pub fn modrm(code: &mut Encoder<'_>, arguments: &[Argument]) {
    use Argument::{Compound, Number, Operand};
    let &[Number(prefix), Number(w), Number(map), Number(opcode), first, second] = arguments else { return };
    if prefix != 0 {
        code.byte(prefix);
    }
    let (reg, rex) = match first {
        Number(digit) => (digit, 0),
        Operand(index) | Compound(index) => number_of(code, index.into()),
    };
    let (rex, reg) = (rex | w << 3 | reg >> 3 << 2, (reg & 7) << 3);
    let (Number(at) | Operand(at) | Compound(at)) = second;
    let (at, (base, base_rex)) = (usize::from(at), number_of(code, at.into()));
    if matches!(second, Operand(_)) {
        start(code, rex | base_rex | base >> 3, map, opcode);
        return code.byte(0xC0 | reg | base & 7);
    }
    // As an index, 4 means none. As a base with no displacement, 5 means none, or RIP if there is no SIB byte.
    let index = code.register(at + 2).map_or(4, |register| register.encoding as u8);
    let (has_base, is_relative) = (code.register(at).is_some(), code.operand(at).phys() == Some(register::RIP));
    start(code, rex | index >> 3 << 1 | base >> 3, map, opcode);
    let (mode, displacement_bytes) = match code.number(at + 1) {
        _ if is_relative || !has_base => (0, 4),
        Some(0) if base & 7 != 5 => (0, 0),
        Some(-128..=127) => (0x40, 1),
        _ => (0x80, 4),
    };
    if has_base && index == 4 && base & 7 != 4 {
        code.byte(mode | reg | base & 7);
    } else {
        let shift = code.number(at + 3).unwrap_or(0) as u8;
        code.byte(mode | reg | 4);
        code.byte(shift << 6 | (index & 7) << 3 | if has_base { base & 7 } else { 5 });
    }
    if displacement_bytes != 0 {
        code.value(at + 1, displacement_bytes);
    }
}
