//! Gives the symbols of inline and module-level assembly their places, and fills the holes that wait for them.

use std::borrow::Cow;

use foldhash::HashMap;
use object::elf;

use super::file::{ElfSymbol, Home};
use super::{Layout, Pending};
use crate::emit::inline::{Definition, Expression, Hole, Unit, complaint};
use crate::emit::names::Label;
use crate::emit::sections::SectionId;
use crate::error::Result;
use crate::ir::GlobalId;
use crate::target::RelocationBase;

const MOST_DEPTH: u32 = 256;

/// The meaning of the symbols of all units. The symbols of each expression here are anchors.
#[derive(Default)]
pub struct Assembled {
    /// By unit and symbol.
    anchors: Vec<Vec<u32>>,
    /// The anchors that stand for expressions, and whether those are as simple as they get.
    values: HashMap<u32, (Expression, bool)>,
}

impl Assembled {
    fn anchored(&self, unit: usize, value: Expression) -> Expression {
        let [plus, minus] = [value.plus, value.minus].map(|it| it.map(|symbol| self.anchors[unit][symbol as usize]));
        Expression { plus, minus, ..value }
    }
}

impl<'a> Layout<'_, 'a> {
    /// Where a part of a unit starts.
    pub(super) fn start_of(&self, function: Option<GlobalId>, unit: usize, part: usize) -> (SectionId, u64) {
        let anchor = match function.filter(|_| part == 0) {
            Some(function) => self.anchors[function.index()],
            None => {
                self.anchors[self.later_anchors[&Label::Assembled { unit: unit as u32, part: part as u32 }] as usize]
            }
        };
        (anchor.section.unwrap_or(SectionId(0)), anchor.offset)
    }

    pub(super) fn anchor_in_part(&mut self, (section, start): (SectionId, u64), offset: u32) -> u32 {
        let label = Label::Assembled { unit: u32::MAX, part: self.anchors.len() as u32 };
        self.new_anchor(label, Some(section), start + u64::from(offset))
    }

    fn shown(&self, anchor: u32) -> String {
        let mut name = Vec::new();
        self.contents.emitter.names.write(&mut name, self.anchors[anchor as usize].label);
        name.escape_ascii().to_string()
    }

    fn define_unit(
        &mut self,
        all: &mut Assembled,
        index: usize,
        function: Option<GlobalId>,
        unit: &'a Unit,
    ) -> Result<()> {
        let mut anchors = vec![0; unit.symbols.len()];
        for (symbol, anchor) in unit.symbols.iter().zip(&mut anchors) {
            *anchor = match symbol.definition {
                Definition::Operand(operand) => self.anchor(Label::of(operand, GlobalId::from_u32(0), &[])),
                Definition::Label { part, at } if symbol.name.is_empty() || !symbol.is_used => {
                    self.anchor_in_part(self.start_of(function, index, part as usize), at)
                }
                _ if !symbol.is_used => 0,
                _ if symbol.name.is_empty() => {
                    return Err(complaint(symbol.source, "a numeric label is never defined"));
                }
                _ => self.anchor(Label::External(&symbol.name)),
            };
        }
        all.anchors.push(anchors);
        for (symbol, &anchor) in
            unit.symbols.iter().zip(&all.anchors[index]).filter(|(it, _)| it.is_used && !it.name.is_empty())
        {
            let is_placed = self.anchors[anchor as usize].section.is_some();
            match symbol.definition {
                Definition::Label { part, at } if !is_placed && !all.values.contains_key(&anchor) => {
                    let (section, start) = self.start_of(function, index, part as usize);
                    let anchor = &mut self.anchors[anchor as usize];
                    (anchor.section, anchor.offset) = (Some(section), start + u64::from(at));
                }
                Definition::Value(value) if !is_placed => {
                    all.values.insert(anchor, (all.anchored(index, value), false));
                }
                Definition::Label { .. } | Definition::Value(_) => {
                    return Err(complaint(symbol.source, format!("`{}` is defined twice", symbol.name.escape_ascii())));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Puts in what its symbols stand for, and takes the distance between two of one section.
    fn simplify(&self, all: &mut Assembled, value: Expression, depth: u32) -> Result<Expression, String> {
        let mut terms = [Expression::default(); 2];
        for (term, anchor) in terms.iter_mut().zip([value.plus, value.minus]) {
            *term = match anchor.and_then(|anchor| Some((anchor, *all.values.get(&anchor)?))) {
                None => Expression { plus: anchor, ..Expression::default() },
                Some((_, (known, true))) => known,
                Some((anchor, _)) if depth == MOST_DEPTH => {
                    return Err(format!("`{}` is defined by itself", self.shown(anchor)));
                }
                Some((anchor, (written, false))) => {
                    let known = self.simplify(all, written, depth + 1)?;
                    all.values.insert(anchor, (known, true));
                    known
                }
            };
        }
        let [a, b] = terms;
        let either = |a: Option<u32>, b: Option<u32>| {
            if a.and(b).is_none() { Ok(a.or(b)) } else { Err("an expression adds two addresses") }
        };
        let (plus, minus) = (either(a.plus, b.minus)?, either(a.minus, b.plus)?);
        let addend = value.addend.wrapping_add(a.addend).wrapping_sub(b.addend);
        Ok(match [plus, minus].map(|anchor| anchor.map(|it| self.anchors[it as usize])) {
            [Some(to), Some(from)] if to.section.is_some() && to.section == from.section => {
                Expression::constant(addend.wrapping_add(to.offset.wrapping_sub(from.offset) as i64))
            }
            _ => Expression { plus, minus, addend, ..value },
        })
    }

    /// Comes after all contents are written, and before any symbol is made.
    pub(super) fn place_assembled_symbols(&mut self) -> Result<Assembled> {
        let mut all = Assembled::default();
        for (index, (function, unit)) in self.contents.units().enumerate() {
            self.define_unit(&mut all, index, function, unit)?;
        }
        for (index, (_, unit)) in self.contents.units().enumerate() {
            for (position, symbol) in unit.symbols.iter().enumerate() {
                let (Definition::Value(_), anchor) = (symbol.definition, all.anchors[index][position]) else {
                    continue;
                };
                let value = self.simplify(&mut all, Expression { plus: Some(anchor), ..Expression::default() }, 0);
                let value = value.map_err(|message| complaint(symbol.source, message))?;
                let Expression { plus: Some(base), minus: None, addend, .. } = value else { continue };
                let found = self.anchors[base as usize];
                if found.section.is_some() {
                    let own = &mut self.anchors[anchor as usize];
                    (own.section, own.offset, own.size) =
                        (found.section, found.offset.wrapping_add_signed(addend), found.size);
                } else if addend == 0 {
                    self.anchors[anchor as usize].symbol = Some(self.symbol(base));
                }
            }
        }
        Ok(all)
    }

    /// Comes after the module's own symbols are made.
    pub(super) fn finish_assembled(&mut self, mut all: Assembled) -> Result<()> {
        // A definition is local unless a directive, in any unit, says otherwise.
        for is_definition in [true, false] {
            for (index, (_, unit)) in self.contents.units().enumerate() {
                for position in (0..unit.symbols.len()).filter(|&it| unit.symbols[it].is_used) {
                    let done = self.describe_assembled(&mut all, index, unit, position, is_definition);
                    done.map_err(|message| complaint(unit.symbols[position].source, message))?;
                }
            }
        }
        all.values.retain(|&anchor, _| self.anchors[anchor as usize].section.is_none());
        for (index, (function, unit)) in self.contents.units().enumerate() {
            for (position, part) in unit.parts.iter().enumerate() {
                for hole in &part.holes {
                    let (start, value) = (self.start_of(function, index, position), all.anchored(index, hole.value));
                    let done = self.simplify(&mut all, value, 0).and_then(|value| self.fill_hole(start, hole, value));
                    done.map_err(|message| complaint(hole.source, message))?;
                }
            }
        }
        Ok(())
    }

    fn describe_assembled(
        &mut self,
        all: &mut Assembled,
        index: usize,
        unit: &'a Unit,
        position: usize,
        is_definition: bool,
    ) -> Result<(), String> {
        let (symbol, anchor) = (&unit.symbols[position], all.anchors[index][position]);
        let (section, value) = (self.anchors[anchor as usize].section, all.values.get(&anchor).map(|it| it.0));
        if symbol.name.is_empty() || matches!(symbol.definition, Definition::Operand(_)) {
            return Ok(());
        }
        if symbol.name.starts_with(b".L") && symbol.binding.is_none() {
            let is_defined = section.is_some() || value.is_some();
            return if is_defined { Ok(()) } else { Err(format!("`{}` is never defined", symbol.name.escape_ascii())) };
        }
        let is_described =
            symbol.binding.is_some() || symbol.visibility.is_some() || symbol.kind.is_some() || symbol.size.is_some();
        let is_own = symbol.definition != Definition::Elsewhere;
        if section.is_none() && value.is_some_and(|it| it.number().is_none())
            || !(is_own || is_described || !symbol.versions.is_empty())
        {
            return Ok(());
        }
        let base =
            value.and_then(|it| self.anchors[it.plus? as usize].symbol).map(|it| self.file.symbols[it as usize].kind);
        let size = symbol.size.map(|size| self.simplify(all, all.anchored(index, size), 0)).transpose()?;
        let is_thread_local = section.is_some_and(|it| self.contents.sections[it].has(elf::SHF_TLS));
        let own = self.symbol(anchor) as usize;
        let entry = &mut self.file.symbols[own];
        if is_definition {
            match (symbol.definition, value.and_then(Expression::number)) {
                (Definition::Common { size, alignment }, _) => {
                    (entry.home, entry.value, entry.size) = (Home::Common, alignment, size)
                }
                (Definition::Value(_), Some(number)) => {
                    (entry.home, entry.value, entry.binding) = (Home::Absolute, number as u64, elf::STB_LOCAL)
                }
                _ if is_own => (entry.binding, entry.kind) = (elf::STB_LOCAL, base.unwrap_or(entry.kind)),
                _ => {}
            }
            return Ok(());
        }
        let is_undefined = matches!(entry.home, Home::Undefined);
        entry.binding = symbol.binding.filter(|&it| it != elf::STB_LOCAL || !is_undefined).unwrap_or(entry.binding);
        entry.visibility = symbol.visibility.unwrap_or(entry.visibility);
        entry.kind = if is_thread_local { elf::STT_TLS } else { symbol.kind.unwrap_or(entry.kind) };
        if let Some(size) = size {
            entry.size =
                size.number().ok_or_else(|| format!("the size of `{}` is no number", symbol.name.escape_ascii()))?
                    as u64;
        }
        for version in &symbol.versions {
            // Three signs are two for a definition, and otherwise one.
            let mut name = version.clone();
            if let Some(at) = memchr::memmem::find(&name, b"@@@") {
                name.drain(at..at + 1 + usize::from(is_undefined));
            }
            let versioned = ElfSymbol { name: Cow::Owned(name), ..self.file.symbols[own] };
            if is_undefined { self.file.symbols[own] = versioned } else { self.file.symbols.push(versioned) }
        }
        Ok(())
    }

    fn fill_hole(
        &mut self,
        (section, start): (SectionId, u64),
        hole: &Hole,
        mut value: Expression,
    ) -> Result<(), String> {
        let (target, fixup) = (self.contents.emitter.target, hole.fixup);
        let is_marked = hole.relocation.is_some_and(|id| !target.relocation(id).prefix.is_empty());
        if let Some(number) = value.number() {
            if !is_marked {
                let (bits, bytes) = (8 * u32::from(fixup.bytes), &mut self.file.sections[section.0 as usize].bytes);
                let fits =
                    hole.range.map_or(bits == 64 || (-1 << (bits - 1)..1 << bits.min(62)).contains(&number), |it| {
                        it.contains(number)
                    });
                fixup.apply(bytes.patch_at(start), number, target.big_endian);
                return if fits { Ok(()) } else { Err(format!("the value {number} does not fit its place")) };
            }
            // Only the linker knows which bits of it a relocation takes.
            let anchor = self.anchor_in_part((section, 0), 0);
            let symbol = ElfSymbol::local(Cow::Borrowed(b".Lzero"), elf::STT_NOTYPE, Home::Absolute);
            (self.anchors[anchor as usize].symbol, value.plus) = (Some(self.file.add_symbol(symbol)), Some(anchor));
        }
        let Expression { plus: Some(anchor), minus, mut addend, .. } = value else {
            return Err("an address is negated".into());
        };
        let relocation = match (hole.range, minus) {
            (_, None) if hole.relocation.is_some() => hole.relocation,
            (None, None) => target.data_relocation(fixup.bytes, RelocationBase::Absolute, false),
            (None, Some(minus)) if self.anchors[minus as usize].section == Some(section) && !is_marked => {
                target.data_relocation(fixup.bytes, RelocationBase::Field, false)
            }
            _ => None,
        };
        let id = relocation.ok_or_else(|| format!("no relocation can put `{}` there", self.shown(anchor)))?;
        if target.relocation(id).base == RelocationBase::InstructionEnd {
            addend = addend.wrapping_sub((fixup.end - fixup.offset).into());
        }
        let offset = start + u64::from(fixup.offset);
        self.pending.push(Pending { section, offset, anchor, minus, addend, size: 0, relocation });
        if let relocation @ Some(_) = target.relocation(id).companion {
            let anchor = match target.relocation(id).companion_routine {
                "" => self.anchor_in_part((section, start), fixup.offset),
                name => self.anchor(Label::External(name.as_bytes())),
            };
            let offset = offset + u64::from(target.relocation(id).bytes);
            self.pending.push(Pending { section, offset, anchor, minus: None, addend: 0, size: 0, relocation });
        }
        Ok(())
    }
}
