//! What the description can't say of x86: addressing modes, shuffles, and the REX, VEX, ModRM and SIB bytes.

mod parser;

use super::*;
pub use parser::*;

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

/// Whether a call or return leaves a function that has 256-bit vectors, and takes none with it.
pub fn leaves_upper_halves(dag: &Dag, exit: Value) -> bool {
    let is_wide = |ty: Ty| ty.total_bits() == 256;
    dag.types_in_use.types().any(is_wide) && !dag.list(exit).iter().any(|&value| is_wide(dag.ty(value)))
}

/// Whether each group of `bits` in a vector is all ones or all zeros.
pub fn is_mask(dag: &Dag, value: Value, bits: u32, depth: u32) -> bool {
    let operands = |bits| depth > 0 && dag[value].operands().iter().all(|&it| is_mask(dag, it, bits, depth - 1));
    match dag.op(value) {
        op::MASK_EQ | op::MASK_GT | op::MASK_OEQ | op::MASK_OGT | op::MASK_OGE | op::MASK_ORDERED => {
            dag.ty(value).bits() >= bits
        }
        op::BITCONVERT | op::LOW_HALF | op::HIGH_HALF | op::AND | op::OR | op::XOR => operands(bits),
        op::EVEN_LANES => operands(2 * bits.max(dag.ty(value).bits())),
        _ => matches!(dag.splat_value(value), Some(0 | -1)),
    }
}

/// Whether lane `at` is `source(at)`, wherever it is defined.
fn follows(lanes: &[Option<u32>], source: impl Fn(u32) -> u32) -> bool {
    lanes.iter().zip(0..).all(|(lane, at)| lane.is_none_or(|lane| lane == source(at)))
}

/// An immediate with a field of `width` bits for each lane.
fn fields(lanes: &[Option<u32>], width: u32, field: impl Fn(u32) -> u32) -> u32 {
    lanes.iter().zip(0..).map(|(lane, at)| (field(lane.unwrap_or(at)) % (1 << width)) << (at * width)).sum()
}

/// The same shuffle on lanes that are cut into `count` pieces.
fn finer(lanes: &[Option<u32>], count: u32) -> Lanes {
    lanes.iter().flat_map(|lane| (0..count).map(|piece| lane.map(|lane| lane * count + piece))).collect()
}

/// The node, if the target has it.
fn with_immediate(dag: &mut Dag, op: Op, sources: &[Value], immediate: u32) -> Option<Value> {
    let (ty, immediate) = (dag.ty(sources[0]), dag.lane_number(immediate));
    dag.legality.has(op, ty).then(|| dag.node(op, ty, &[sources, &[immediate]].concat()))
}

/// The shuffles that take one of x86's own nodes. The legalizer knows the rest.
pub fn shuffle(dag: &mut Dag, root: Value) -> Option<Value> {
    let (ty, lanes, sources) = (dag.ty(root), dag.shuffle_lanes(root), [0, 1].map(|at| dag.operand(root, at)));
    let (count, each) = (ty.lanes(), 128 / ty.bits());
    if count > each && lanes[each as usize..].iter().all(Option::is_none) {
        return None;
    }
    let is_in_place = lanes.iter().zip(0..).all(|(lane, at)| lane.is_none_or(|lane| lane % count == at));
    if is_in_place && ty.bits() >= 32 {
        let from_second = fields(&finer(&lanes, ty.bits() / 32), 1, |dword| dword * 32 / ty.total_bits());
        if let Some(blended) = with_immediate(dag, op::X86BLEND_DWORDS, &sources, from_second) {
            return Some(blended);
        }
    }
    let stays_in_half = lanes.iter().zip(0..).all(|(lane, at)| lane.is_none_or(|it| it % count / each == at / each));
    if !stays_in_half {
        return across_halves(dag, sources, &lanes);
    }
    let local: Lanes = lanes.iter().map(|lane| lane.map(|lane| lane / count * each + lane % each)).collect();
    let shared: Lanes = (0..each as usize).map(|at| local[at].or(local[local.len() - each as usize + at])).collect();
    let repeats = local.iter().zip(shared.iter().cycle()).all(|(own, shared)| own.is_none() || own == shared);
    repeats.then(|| within_halves(dag, sources, &shared)).flatten().or_else(|| {
        // With two sources it takes three instructions, and a pack or a blend may do better.
        let (op, bytes) = (if count > each { op::X86LOOKUP } else { op::LOOKUP_BYTES }, Ty::I8.with_lanes(ty.bytes()));
        let is_best = dag.op(sources[1]) == op::UNDEF || count > each && !is_in_place;
        (is_best && dag.legality.has(op, bytes)).then(|| vectors::look_up(dag, op, bytes, sources, &lanes))
    })
}

/// `lanes` is for 128 bits of each source.
fn within_halves(dag: &mut Dag, [a, b]: [Value; 2], lanes: &[Option<u32>]) -> Option<Value> {
    let (ty, count, is_single) = (dag.ty(a), lanes.len() as u32, dag.op(b) == op::UNDEF);
    if is_single && count <= 4 {
        return with_immediate(dag, op::X86DWORDS, &[a], fields(&finer(lanes, 4 / count), 2, |lane| lane));
    }
    // Shifting whole bytes brings in zeros.
    let (first, first_at) = lanes.iter().zip(0..).find_map(|(lane, at)| Some((lane.filter(|&it| it < count)?, at)))?;
    let source = |at: u32| (at + first).wrapping_sub(first_at).min(count);
    let zeroed: Lanes = lanes.iter().map(|lane| lane.map(|lane| lane.min(count))).collect();
    if (is_single || dag.splat_value(b) == Some(0)) && follows(&zeroed, source) {
        let op = if first > first_at { op::X86BYTES_DOWN } else { op::X86BYTES_UP };
        return with_immediate(dag, op, &[a], first.abs_diff(first_at) * 16 / count);
    }
    let unpacks = [(op::INTERLEAVE_LOW, op::X86UNPACK_LOW, 0), (op::INTERLEAVE_HIGH, op::X86UNPACK_HIGH, count)];
    for (narrow, wide, start) in unpacks {
        let op = if ty.total_bits() == 128 { narrow } else { wide };
        if dag.legality.has(op, ty) && follows(lanes, |at| (start + at) / 2 + at % 2 * u32::from(!is_single) * count) {
            return Some(dag.binary(op, a, if is_single { a } else { b }));
        }
    }
    let source_of = |lane: Option<u32>| if lane >= Some(count) { b } else { a };
    match *lanes {
        [low, high] => with_immediate(dag, op::X86SHUFPD, &[low, high].map(source_of), fields(lanes, 1, |it| it) * 5),
        // Each half of the result comes from one register, so a half that mixes the sources is gathered first.
        [_, _, _, _] => {
            let mut half = |first: Option<u32>, second: Option<u32>| {
                let sources = [first.or(second), second.or(first)].map(source_of);
                if sources[0] == sources[1] {
                    return Some((sources[0], [first, second]));
                }
                let both = fields(&[first, first, second, second], 2, |lane| lane);
                Some((with_immediate(dag, op::X86SHUFPS, &sources, both)?, [Some(0), Some(2)]))
            };
            let (low, high) = (half(lanes[0], lanes[1])?, half(lanes[2], lanes[3])?);
            with_immediate(dag, op::X86SHUFPS, &[low.0, high.0], fields([low.1, high.1].as_flattened(), 2, |it| it))
        }
        _ if count != 8 => None,
        _ if lanes.iter().zip(0..).all(|(lane, at)| lane.is_none_or(|lane| lane % 8 == at)) => {
            with_immediate(dag, op::X86BLEND_WORDS, &[a, b], fields(lanes, 1, |lane| lane / 8))
        }
        _ if is_single => words(dag, a, lanes),
        _ => None,
    }
}

/// Brings the dwords that each four words need beside them, if those are at most two, and then sorts the words.
fn words(dag: &mut Dag, mut vector: Value, lanes: &[Option<u32>]) -> Option<Value> {
    let (mut dwords, mut words) = (Lanes::new(), Lanes::new());
    for (four, own) in lanes.chunks(4).zip([[0, 1], [2, 3]]) {
        let needed = || four.iter().flatten().map(|word| word / 2);
        let holds_all = |pair: &[u32; 2]| needed().all(|dword| pair.contains(&dword));
        let pair = [own, [needed().min().unwrap_or(0), needed().max().unwrap_or(0)]].into_iter().find(holds_all)?;
        dwords.extend(pair.map(Some));
        words.extend(four.iter().map(|word| word.map(|word| 2 * u32::from(word / 2 != pair[0]) + word % 2)));
    }
    let steps = [(op::X86DWORDS, &dwords[..]), (op::X86LOW_WORDS, &words[..4]), (op::X86HIGH_WORDS, &words[4..])];
    for (op, lanes) in steps.into_iter().filter(|(_, lanes)| !follows(lanes, |at| at)) {
        vector = with_immediate(dag, op, &[vector], fields(lanes, 2, |lane| lane))?;
    }
    Some(vector)
}

fn across_halves(dag: &mut Dag, sources: [Value; 2], lanes: &[Option<u32>]) -> Option<Value> {
    let (ty, count) = (dag.ty(sources[0]), lanes.len() as u32);
    let halves = lanes.chunks(lanes.len() / 2);
    let halves: Lanes = halves.map(|half| half.iter().find_map(|it| Some((*it)? * 2 / count))).collect();
    if follows(lanes, |at| halves[(at * 2 / count) as usize].unwrap_or(0) * count / 2 + at % (count / 2)) {
        return with_immediate(dag, op::X86HALVES, &sources, fields(&halves, 4, |half| half));
    }
    if count > 8 || !dag.legality.has(op::X86PERMUTE, ty) {
        return None;
    }
    if dag.op(sources[1]) != op::UNDEF {
        let own = |index: u32| lanes.iter().map(move |lane| lane.filter(|lane| lane / count == index));
        let placed = [0, 1].map(|index| dag.shuffle(sources, own(index)));
        return Some(dag.shuffle(placed, lanes.iter().zip(0..).map(|(lane, at)| Some((*lane)? / count * count + at))));
    }
    if count == 4 {
        return with_immediate(dag, op::X86QWORDS, &sources[..1], fields(lanes, 2, |lane| lane));
    }
    let indices = dag.number_vector(Ty::V8I32, |at| lanes[at as usize].unwrap_or(0).into());
    Some(dag.binary(op::X86PERMUTE, sources[0], indices))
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

/// A digit, or the number of a register and the REX prefix that it needs.
#[inline]
fn field(code: &Encoder<'_>, argument: Argument) -> (u8, u8) {
    match argument {
        Argument::Number(digit) => (digit, 0),
        Argument::Operand(index) | Argument::Compound(index) => number_of(code, index.into()),
    }
}

pub fn modrm(code: &mut Encoder<'_>, arguments: &[Argument]) {
    use Argument::Number;
    let &[Number(prefix), Number(w), Number(map), Number(opcode), first, second] = arguments else { return };
    if prefix != 0 {
        code.byte(prefix);
    }
    with_operands(code, first, second, |code, rex| start(code, rex | w << 3, map, opcode));
}

pub fn vex(code: &mut Encoder<'_>, arguments: &[Argument]) {
    use Argument::Number;
    let &[Number(prefix), Number(w), Number(map), Number(opcode), Number(long), first, further, second] = arguments
    else {
        return;
    };
    let number = |all: [u8; 4], wanted: u8| all.iter().position(|&it| it == wanted).unwrap_or(0) as u8;
    let last = (!field(code, further).0 & 15) << 3 | long << 2 | number([0, 0x66, 0xF3, 0xF2], prefix);
    with_operands(code, first, second, |code, rex| {
        if rex & 3 == 0 && w == 0 && map == 0x0F {
            code.byte(0xC5);
            code.byte((!rex & 4) << 5 | last);
        } else {
            code.byte(0xC4);
            code.byte((!rex & 7) << 5 | number([0, 0x0F, 0x38, 0x3A], map));
            code.byte(w << 7 | last);
        }
        code.byte(opcode);
    });
}

/// The short prefix has no bit for a high register in the last place. Of comparisons, only some are symmetric.
pub fn symmetric_vex(code: &mut Encoder<'_>, arguments: &[Argument]) {
    let Ok(mut all @ [_, _, map, opcode, .., further, second]) = <[Argument; 8]>::try_from(arguments) else { return };
    let is_ordering = opcode == Argument::Number(0xC2) && matches!(code.number(3).unwrap_or(0) & 3, 1 | 2);
    if map == Argument::Number(0x0F) && field(code, further).0 < 8 && field(code, second).0 >= 8 && !is_ordering {
        all.swap(6, 7);
    }
    vex(code, &all);
}

pub fn register_byte(code: &mut Encoder<'_>, arguments: &[Argument]) {
    arguments.iter().for_each(|&register| code.byte(field(code, register).0 << 4));
}

/// Has `opening` write up to the opcode, given the bits of REX, and then writes ModRM and what follows it.
#[inline]
fn with_operands(code: &mut Encoder<'_>, first: Argument, second: Argument, opening: impl Fn(&mut Encoder<'_>, u8)) {
    use Argument::{Compound, Number, Operand};
    let (reg, rex) = field(code, first);
    let (rex, reg) = (rex | reg >> 3 << 2, (reg & 7) << 3);
    let (Number(at) | Operand(at) | Compound(at)) = second;
    let (at, (base, base_rex)) = (usize::from(at), number_of(code, at.into()));
    if matches!(second, Operand(_)) {
        opening(code, rex | base_rex | base >> 3);
        return code.byte(0xC0 | reg | base & 7);
    }
    // As an index, 4 means none. As a base with no displacement, 5 means none, or RIP if there is no SIB byte.
    let index = code.register(at + 2).map_or(4, |register| register.encoding as u8);
    let (has_base, is_relative) = (code.register(at).is_some(), code.operand(at).phys() == Some(register::RIP));
    opening(code, rex | index >> 3 << 1 | base >> 3);
    let (mode, displacement_bytes) = match code.number(at + 1) {
        _ if is_relative || !has_base => (0, 4),
        Some(0) if base & 7 != 5 => (0, 0),
        Some(-128..=127) => (0x40, 1),
        _ => (0x80, 4),
    };
    if has_base && code.register(at + 2).is_none() && base & 7 != 4 {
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
