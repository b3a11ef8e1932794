//! Checks the encoding of every instruction of every target against what `llvm-mc-22` makes of its printed text, and
//! against what our own assembler does.
//!
//! Each sample is a function of its own. Each operand goes through all its registers or edge values, with only the
//! features that the instruction asks for. Where the bytes differ, the disassembly must not.

use dagsel_backend::description::Description;
use dagsel_backend::emit::{self, Assembler, Emitter, Format};
use dagsel_backend::mir::{Block, Function, Operand, Role, Symbol, SymbolRef};
use dagsel_backend::target::*;
use dagsel_harness::{Failure, Workshop};
use regex_lite::Regex;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone)]
struct Sample {
    opcode: Opcode,
    /// Which of its choices each operand takes.
    picks: Vec<usize>,
    /// Whether its text has an address where its encoding has a distance.
    needs_symbol: bool,
}

/// A branch is repeated this often on each side of its destination.
const REPEATS: [u32; 2] = [1, 15];

fn edges(range: Range) -> Vec<i64> {
    let top = range.bits - u8::from(range.signed);
    let walk = (0..top).flat_map(|bit| [1i64 << bit, (-1 << bit), (u64::MAX >> (63 - bit)) as i64]);
    let all = [0, -129, -1 << top.min(63)].into_iter().chain(walk).map(|value| value << range.shift);
    let mut all: Vec<_> = all.filter(|&value| range.contains(value)).collect();
    all.sort_unstable();
    all.dedup();
    all
}

fn choices(target: &Target, operand: OperandInfo) -> usize {
    match operand {
        OperandInfo::Register { role, fixed, .. } if role == Role::TiedUse || fixed != PhysReg::NONE => 1,
        OperandInfo::Register { class, .. } => target.class(class).registers.len(),
        OperandInfo::Immediate(range) => edges(range).len(),
        OperandInfo::Label { .. } => REPEATS.len(),
    }
}

/// The operands step at once, but out of phase, which also keeps them in different registers.
fn samples(target: &Target, opcode: Opcode, symbolic: &Regex) -> impl Iterator<Item = Sample> + use<> {
    let info = target.instruction(opcode);
    let needs_symbol = info.has(Properties::CALL) && info.operands.len() == 1 || symbolic.is_match(info.name);
    let counts: Vec<_> = info.operands.iter().map(|&it| choices(target, it)).collect();
    (0..counts.iter().copied().max().unwrap_or(1)).map(move |step| {
        let picks = counts.iter().enumerate().map(|(index, count)| (step + index * 3) % count);
        Sample { opcode, picks: picks.collect(), needs_symbol }
    })
}

fn build(target: &Target, sample: &Sample) -> Function {
    let (info, mut function) = (target.instruction(sample.opcode), Function::default());
    let (mut operands, mut tied, mut repeats) = (Vec::<Operand>::new(), Vec::new(), 0);
    for (&operand, &pick) in info.operands.iter().zip(&sample.picks) {
        operands.push(match operand {
            OperandInfo::Register { role: Role::TiedUse, class, .. } => Operand::physical(class, tied.remove(0)),
            OperandInfo::Register { role, class, fixed } => {
                let all = target.class(class).registers;
                let is_free = |&it: &PhysReg| !operands.iter().flat_map(|o| o.phys()).any(|o| target.overlap(o, it));
                let free = all.iter().chain(all).skip(pick).copied().find(is_free).unwrap_or(all[pick]);
                let register = if fixed == PhysReg::NONE { free } else { fixed };
                tied.extend((role == Role::TiedDef).then_some(register));
                Operand::physical(class, register)
            }
            OperandInfo::Immediate(_) if sample.needs_symbol => {
                let bare = target.relocations.iter().position(|it| it.prefix.is_empty() && it.suffix.is_empty());
                let relocation = RelocationId(bare.unwrap() as u16);
                function.symbols.push(SymbolRef { symbol: Symbol::External("callee"), addend: 0, relocation });
                Operand::Symbol(0)
            }
            OperandInfo::Immediate(range) => function.immediate(edges(range)[pick]),
            OperandInfo::Label { .. } => {
                repeats = REPEATS[pick];
                Operand::Block(1)
            }
        });
    }
    let count = (2 * repeats).max(1);
    function.code = vec![function.new_inst(sample.opcode, &operands, 0); count as usize];
    function.blocks = [0..repeats, repeats..count].map(|code| Block { code, ..Block::default() }).into();
    function
}

fn write(description: &Description, samples: &[Sample], features: u64, format: Format) -> Vec<u8> {
    let define = |index| format!("define void @sample{index}() nounwind optsize {{\nunreachable\n}}\n");
    let source: String = (0..samples.len()).map(define).collect();
    let module = dagsel_backend::read::module(source.as_bytes(), description.data_layout).unwrap();
    let options = emit::Options { format, function_sections: true, ..Default::default() };
    let (emitter, mut assembler) = (Emitter::new(description.target, &module, options).unwrap(), Assembler::default());
    let encode = |(id, sample)| {
        let mut function = Function { features: Features(features), ..build(description.target, sample) };
        emitter.function(&mut assembler, id, &mut function, None).unwrap()
    };
    emitter.finish(&module.defined_functions().zip(samples).map(encode).collect::<Vec<_>>()).unwrap()
}

/// What our own assembler makes of a text.
fn assemble(description: &Description, text: &str) -> dagsel_backend::Result<Vec<u8>> {
    let mut module = dagsel_backend::read::module(b"", description.data_layout)?;
    module.asm = text.into();
    Emitter::new(description.target, &module, emit::Options { format: Format::Object, ..Default::default() })?
        .finish(&[])
}

/// The number of the sample that a line of assembly or disassembly opens.
fn opens(line: &str) -> Option<usize> {
    line.split_once("sample")?.1.strip_suffix(':')?.trim_end_matches('>').parse().ok()
}

#[derive(Default, Debug, PartialEq)]
struct Listing {
    bytes: String,
    text: String,
    has_relocation: bool,
}

fn disassemble(workshop: &Workshop, object: &str, flags: &str) -> BTreeMap<usize, Listing> {
    let flags = flags.split(' ').filter(|flag| flag.starts_with("-mattr") || flag.starts_with("-mcpu"));
    let flags: String = flags.map(|flag| format!(" -{flag}")).collect();
    let dump = workshop.llvm("llvm-objdump", &format!("-drz --no-leading-addr{flags} {object}")).run().unwrap();
    let (mut all, mut current) = (BTreeMap::<_, Listing>::new(), 0);
    for line in dump.lines().skip_while(|line| !line.starts_with('<')) {
        current = opens(line).unwrap_or(current);
        let listing = all.entry(current).or_default();
        if line.trim_start().starts_with("R_") || line.contains(":  R_") {
            listing.has_relocation = true;
        } else if let Some((bytes, text)) = line.trim_start_matches('\t').split_once('\t') {
            listing.bytes += bytes.trim_end();
            listing.text += &format!("{}; ", text.split(" # ").next().unwrap_or(text).trim());
        }
    }
    all
}

/// Complaints about the instructions that need these features.
fn check(workshop: &Workshop, description: &Description, features: u64, mut samples: Vec<Sample>) -> Vec<String> {
    let (target, recipe, mut complaints) = (description.target, workshop.recipe, Vec::new());
    let name = |sample: &Sample| target.instruction(sample.opcode).name;
    let needed = target.features.iter().zip(0..).filter(|(it, bit)| features >> bit & 1 == 1 && !it.name.is_empty());
    let flags = needed.fold(recipe.mc_flags.clone(), |flags, (it, _)| format!("{flags} -mattr=+{}", it.name));
    let may_reject = Regex::new(&format!("^({})$", recipe.mc_may_reject)).unwrap();
    loop {
        let assembly = String::from_utf8(write(description, &samples, features, Format::Assembly)).unwrap();
        workshop.write("all.s", &assembly).unwrap();
        let words = format!("-triple={} {flags} -filetype=obj all.s -o theirs.o", recipe.triple);
        let errors = match workshop.llvm("llvm-mc", &words).run() {
            Ok(_) => break,
            Err(Failure::Failed { stderr, .. }) => stderr,
            Err(failure) => panic!("{failure}"),
        };
        let lines: Vec<_> = assembly.lines().collect();
        let rejected = errors.lines().filter(|error| error.contains("error:")).filter_map(|error| {
            let line: usize = error.strip_prefix("all.s:")?.split(':').next()?.parse().ok()?;
            Some((lines[..line].iter().rev().find_map(|line| opens(line))?, format!("{}: {error}", lines[line - 1])))
        });
        let rejected: BTreeMap<_, _> = rejected.collect();
        assert!(!rejected.is_empty(), "{errors}");
        for (&index, error) in rejected.iter().rev() {
            let sample = samples.remove(index);
            if !may_reject.is_match(name(&sample)) || samples.iter().all(|other| other.opcode != sample.opcode) {
                complaints.push(format!("{}: {error}", name(&sample)));
            }
        }
    }
    workshop.write("ours.o", write(description, &samples, features, Format::Object)).unwrap();
    let [ours, theirs] = ["ours.o", "theirs.o"].map(|object| disassemble(workshop, object, &flags));
    // This mark is for the linker, and only compiled code has it.
    let text = |samples| {
        let text = String::from_utf8(write(description, samples, features, Format::Assembly)).unwrap();
        text.split_inclusive('\n').filter(|line| !line.contains(".tlsdesccall")).collect::<String>()
    };
    let parsed = assemble(description, &if recipe.mc_only { String::new() } else { text(&samples) }).map(|object| {
        workshop.write("parsed.o", object).unwrap();
        disassemble(workshop, "parsed.o", &flags)
    });
    let parsed = parsed.unwrap_or_else(|error| {
        complaints.push(error.to_string());
        for group in samples.chunk_by(|a, b| a.opcode == b.opcode) {
            complaints.extend(assemble(description, &text(group)).err().map(|it| format!("{}: {it}", name(&group[0]))));
        }
        BTreeMap::new()
    });
    let (mut confirmed, mut ambiguous) = (BTreeSet::new(), Vec::new());
    for (index, sample) in samples.iter().enumerate() {
        let (ours, theirs) = (&ours[&index], &theirs[&index]);
        // One text may stand for several encodings, and an assembler is free to choose.
        // Ours leaves even a local call to the linker.
        let is_call = target.instruction(sample.opcode).has(Properties::CALL);
        let agrees = |parsed: &Listing| {
            is_call && parsed.has_relocation && !ours.has_relocation && parsed.bytes.len() == ours.bytes.len()
                || [ours, theirs].iter().any(|it| it.bytes == parsed.bytes || it.text == parsed.text)
        };
        if let Some(parsed) = parsed.get(&index).filter(|parsed| !agrees(parsed)) {
            complaints.push(format!("{}: it is encoded as {ours:?}, and assembled as {parsed:?}", name(sample)));
        }
        assert!(!ours.bytes.is_empty());
        // Some assemblers leave even a local branch to the linker, so that only its mnemonic can be compared.
        let is_open = theirs.has_relocation && !ours.has_relocation && !theirs.text.contains("<unknown>");
        let info = target.instruction(sample.opcode);
        // What stands in a field that the linker fills in does not matter either.
        let is_branch = is_open && info.has(Properties::BRANCH)
            || ours.has_relocation && ours.bytes.len() == theirs.bytes.len() && info.has(Properties::CALL);
        let words = |it: &Listing| {
            it.text
                .split([' ', '\t', ';'])
                .filter(|word| !word.is_empty())
                .take(if is_branch { 1 } else { usize::MAX })
                .collect()
        };
        let [our_words, their_words]: [String; 2] = [ours, theirs].map(words);
        let complaint = || format!("{}: ours is {ours:?}, and llvm-mc's {theirs:?}", name(sample));
        if ours.bytes == theirs.bytes || our_words == their_words && !ours.text.contains("<unknown>") {
            confirmed.insert(sample.opcode);
        } else if theirs.bytes.len() < ours.bytes.len() || parsed.get(&index).is_some_and(|it| it.bytes == theirs.bytes)
        {
            // With these operands the text stands for another instruction too. Others must then show this one right.
            ambiguous.push((sample.opcode, complaint()));
        } else {
            complaints.push(complaint());
        }
    }
    let is_shortened = |opcode| !target.instruction(opcode).shorter.is_empty();
    complaints
        .extend(ambiguous.into_iter().filter(|it| !confirmed.contains(&it.0) && !is_shortened(it.0)).map(|it| it.1));
    complaints
}

#[test]
#[ignore = "needs llvm-22"]
fn encodings_agree_with_llvm_mc() {
    let (mut complaints, mut count) = (Vec::new(), 0);
    for recipe in dagsel_harness::recipes() {
        // Virtual machines have a test of their own.
        let Some(description) = dagsel::description(&recipe.triple).ok().filter(|it| !it.target.is_virtual()) else {
            continue;
        };
        let symbolic = Regex::new(&format!("^({})$", recipe.mc_needs_symbol)).unwrap();
        let skipped = Regex::new(&format!("^({})$", recipe.mc_skipped)).unwrap();
        let (mut by_features, mut seen) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        for (info, opcode) in description.target.instructions.iter().zip(0..) {
            if let Some(first) = info.encoding.first().filter(|_| !skipped.is_match(info.name)) {
                // Where one function encodes them, a full round for each kind of operands is enough.
                let is_known = matches!(first, Piece::Custom { .. }) && !seen.insert(format!("{:?}", info.operands));
                let samples = samples(description.target, Opcode(opcode), &symbolic).collect::<Vec<_>>();
                let step = if is_known && samples.len() > 32 { 13 } else { 1 };
                by_features.entry(info.features.with).or_default().extend(samples.into_iter().step_by(step));
            }
        }
        let workshop = Workshop::new(recipe).unwrap();
        for (features, samples) in by_features {
            count += samples.len();
            let found = check(&workshop, description, features, samples);
            complaints.extend(found.iter().map(|complaint| format!("{}: {complaint}", recipe.name)));
        }
    }
    assert!(count > 0);
    // The first for each instruction is enough.
    complaints.dedup_by_key(|complaint| complaint.split(": ").take(2).collect::<String>());
    assert!(complaints.is_empty(), "\n{}", complaints.join("\n"));
}
