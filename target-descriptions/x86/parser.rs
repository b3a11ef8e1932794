//! What the description can't say of x86's assembly: memory operands, the width of immediates, and Intel's syntax.

use super::*;

const SEGMENTS: [(&str, u8); 6] =
    [("%es:", 0x26), ("%cs:", 0x2E), ("%ss:", 0x36), ("%ds:", 0x3E), ("%fs:", 0x64), ("%gs:", 0x65)];
const HIGH_BYTES: [PhysReg; 4] = [register::AH, register::CH, register::DH, register::BH];

/// A register of an address, and whether it has only 32 bits.
fn address_register(parser: &mut Parser<'_>) -> Option<(PhysReg, bool)> {
    let is_narrow = parser.attempt(|parser| parser.register(class::GR32));
    is_narrow.map(|it| (it, true)).or_else(|| Some((parser.register(class::GR64)?, false)))
}

pub fn parse_memory(parser: &mut Parser<'_>, first: usize) -> Option<()> {
    use relocation::*;
    if let Some(&(_, prefix)) = SEGMENTS.iter().find(|(name, _)| parser.eat(name)) {
        parser.add_prefix(prefix);
    }
    let has_no_offset = matches!(parser.rest(), [b'(', b'%' | b',', ..]);
    let offset = if has_no_offset { Expression::constant(0) } else { parser.expression()? };
    let (mut base, mut index, mut shift) = (None, None, 0);
    // That of a gather is a vector.
    let OperandInfo::Register { class: index_class, .. } =
        parser.target().instruction(parser.opcode()).operands[first + 2]
    else {
        return None;
    };
    if parser.eat("(%rip)") {
        base = Some((register::RIP, false));
    } else if parser.eat("(") {
        base = address_register(parser);
        if parser.eat(",") {
            index = Some(match index_class {
                class::GR64 => address_register(parser).filter(|index| index.0 != register::RSP)?,
                _ => (parser.register(index_class)?, base.is_some_and(|base| base.1)),
            });
            let scale = if parser.eat(",") { parser.number().unwrap_or(1) } else { 1 };
            shift = [1, 2, 4, 8].iter().position(|&it| it == scale)?;
        }
        parser.expect(")").filter(|()| base.zip(index).is_none_or(|(base, index)| base.1 == index.1))?;
    }
    (index.is_some() || index_class == class::GR64).then_some(())?;
    if base.or(index).is_some_and(|(_, is_narrow)| is_narrow) {
        parser.add_prefix(0x67);
    }
    for (place, part) in [(first, base), (first + 2, index)] {
        parser.set_register(place, class::GR64, part.map_or(register::NOREG, |part| part.0));
    }
    parser.set_number(first + 3, shift as i64);
    let relocations: &[_] = match base {
        Some((register::RIP, _)) => &[PCRELATIVE, PLAINGOT, PLT, THREADGOT, THREADDYNAMIC, THREADBLOCK, DESCRIPTOR],
        _ => &[ABSOLUTE32S, THREADOFFSET, BLOCKOFFSET],
    };
    parser.set_value(first + 1, offset, relocations)
}

pub fn print_stacked(out: &mut Printer<'_>, index: usize) {
    out.text(&format!("%st({})", out.number(index).unwrap_or(0)));
}

pub fn parse_stacked(parser: &mut Parser<'_>, index: usize) -> Option<()> {
    parser.expect("%st")?;
    let depth = if parser.rest().starts_with(b"(") { parser.number()? } else { 0 };
    parser.set_number(index, depth);
    Some(())
}

/// An immediate as wide as its operation may be written with or without a sign. With a REX prefix there is no `%ah`.
pub fn check_instruction(parser: &mut Parser<'_>) -> bool {
    let (target, opcode) = (parser.target(), parser.opcode());
    let (mnemonic, infos) = (target.mnemonic(opcode), target.instruction(opcode).operands);
    let width = ["b", "w", "l"].iter().position(|&it| mnemonic.ends_with(it)).map_or(64, |log| 8u8 << log);
    let (mut needs_rex, mut has_high_byte) = (width == 64, false);
    for (index, &info) in infos.iter().enumerate() {
        let is_offset = matches!(infos.get(index + 2), Some(OperandInfo::Immediate(Range { bits: 2, .. })));
        let wraps = width < 64 && (!is_offset || mnemonic == "leal");
        match (info, parser.operand(index), parser.operand_number(index)) {
            (OperandInfo::Immediate(range), _, Some(number)) if range.signed && wraps && number >> width == 0 => {
                parser.set_number(index, number << (64 - width) >> (64 - width));
            }
            (OperandInfo::Immediate(Range { bits: 8, signed: false, .. }), _, Some(number @ -128..0)) => {
                parser.set_number(index, number & 255)
            }
            (_, Some(Operand::Register { phys, .. }), _) if HIGH_BYTES.contains(&phys) => {
                has_high_byte = true;
                parser.set_register(index, class::GR8H, phys);
            }
            (_, Some(Operand::Register { phys, class, .. }), _) => {
                needs_rex |= target.register(phys).encoding >= if class == class::GR8 { 4 } else { 8 };
            }
            _ => {}
        }
    }
    !has_high_byte || !needs_rex || mnemonic.starts_with("set")
}

pub fn print_intel_memory(out: &mut Printer<'_>, first: usize) {
    let name = |index| out.register(index).map(|register| register.names[0]);
    let scale = 1 << out.number(first + 3).unwrap_or(0);
    let (base, index) =
        (name(first).map(|it| format!("{it} + ")), name(first + 2).map(|it| format!("{scale}*{it} + ")));
    out.text(&format!("[{}{}", base.unwrap_or_default(), index.unwrap_or_default()));
    out.print(first + 1);
    out.text("]");
}

/// The pieces of `text` between the `marks` that are in no brackets or quotes. Each but the first starts with its mark.
fn split_outside<'a>(text: &'a str, marks: &str) -> Vec<&'a str> {
    let (mut pieces, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0, false);
    for (at, letter) in text.char_indices() {
        is_quoted ^= letter == '"';
        depth += i32::from(!is_quoted && "([".contains(letter)) - i32::from(!is_quoted && ")]".contains(letter));
        if depth == 0 && !is_quoted && marks.contains(letter) {
            pieces.push(&text[std::mem::replace(&mut start, at)..at]);
        }
    }
    pieces.push(&text[start..]);
    pieces
}

/// What follows `word`, if `text` starts with that.
fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = text.split_at_checked(word.len())?;
    let is_whole = !rest.starts_with(|it: char| it.is_alphanumeric() || it == '_');
    (first.eq_ignore_ascii_case(word) && is_whole).then(|| rest.trim_start())
}

fn is_register(parser: &Parser<'_>, word: &str) -> bool {
    after_word(word, "st").is_some()
        || parser.target().registers_called(word.as_bytes()).any(|it| it != register::EFLAGS)
}

fn intel_address(parser: &Parser<'_>, text: &str) -> String {
    let (mut registers, mut scaled, mut offset) = (Vec::new(), None, String::new());
    let sum = text.replace('[', "+").replace(']', "");
    for term in split_outside(&sum, "+-") {
        let plain = term.trim_start_matches('+').trim();
        match plain.split_once('*').map(|(a, b)| (a.trim(), b.trim())) {
            _ if is_register(parser, plain) => registers.push(format!("%{plain}")),
            Some((index, scale) | (scale, index)) if scaled.is_none() && is_register(parser, index) => {
                scaled = Some(format!("%{index},{scale}"));
            }
            _ if plain.is_empty() => {}
            _ => offset += term,
        }
    }
    // The stack pointer can only be the base.
    registers.sort_by_key(|name| !name.eq_ignore_ascii_case("%rsp"));
    registers.extend((registers.is_empty() && scaled.is_some()).then(String::new));
    registers.extend(scaled);
    if registers.is_empty() { offset } else { format!("{offset}({})", registers.join(",")) }
}

/// The ways to write an instruction of Intel's syntax in AT&T's.
pub fn from_intel(parser: &mut Parser<'_>, mnemonic: &str, text: &str) -> Vec<(String, String)> {
    const SIZES: [&str; 7] = ["byte", "word", "dword", "qword", "tbyte", "xmmword", "ymmword"];
    let is_branch = mnemonic.starts_with('j') || mnemonic.starts_with("loop") || ["call", "xbegin"].contains(&mnemonic);
    let (mut size, mut operands) = (None, Vec::new());
    for operand in split_outside(text, ",").into_iter().rev().filter(|_| !text.is_empty()) {
        let mut operand = operand.trim_start_matches(',').trim();
        let stated =
            SIZES.iter().enumerate().find_map(|(log, it)| Some((log, after_word(after_word(operand, it)?, "ptr")?)));
        (size, operand) = stated.map_or((size, operand), |(log, rest)| (Some(log), rest));
        let segment =
            SEGMENTS.iter().find_map(|(name, _)| Some((*name, after_word(operand, &name[1..3])?.strip_prefix(':')?)));
        let star = if is_branch { "*" } else { "" };
        operands.push(match segment.unwrap_or(("", operand)) {
            (segment, address) if stated.is_some() || !segment.is_empty() || address.ends_with(']') => {
                format!("{star}{segment}{}", intel_address(parser, address))
            }
            _ if is_register(parser, operand) => format!("{star}%{operand}"),
            _ if let Some(symbol) = after_word(operand, "offset") => format!("${symbol}"),
            _ if !is_branch && parser.is_number(operand) => format!("${operand}"),
            _ => after_word(operand, "short").unwrap_or(operand).to_string(),
        });
    }
    let suffixes = match mnemonic.as_bytes() {
        [b'f', b'i', ..] => ["", "s", "l", "ll", ""],
        [b'f', ..] => ["", "", "s", "l", "t"],
        _ => ["b", "w", "l", "q", ""],
    };
    let stem = if ["movzx", "movsx", "movsxd"].contains(&mnemonic) { &mnemonic[..4] } else { mnemonic };
    let sized = size.and_then(|log| suffixes.get(log)).map(|suffix| format!("{stem}{suffix}"));
    // Where the result is not the top of the stack, the two syntaxes disagree on which order is the reversed one.
    let is_below = mnemonic.ends_with('p') || operands.len() == 2 && !["%st", "%st(0)"].contains(&&*operands[1]);
    let plain = match mnemonic.split_at_checked(4) {
        Some((stem @ ("fsub" | "fdiv"), rest)) if is_below => {
            rest.strip_prefix('r').map_or_else(|| format!("{stem}r{rest}"), |rest| format!("{stem}{rest}"))
        }
        _ => mnemonic.to_string(),
    };
    sized.into_iter().chain([plain]).map(|mnemonic| (mnemonic, operands.join(","))).collect()
}
