//! Proves an allocation against its input.
//!
//! It runs the allocated code on symbols: each register unit and spill slot holds the set of values that it is known
//! to equal on every path. Each instruction of the input must appear in order, obey its constraints, and find its
//! inputs where it looks for them. Nothing here shares logic or tables with the allocator.

use crate::cfg::Cfg;
use crate::mir::{Function, Inst, Operand, Role, StackKind, VirtReg};
use crate::target::{ClassId, Opcode, PhysReg, Properties, Source, SpillForm, Target};
use crate::{Error, Result};
use smallvec::{SmallVec, smallvec};
use std::collections::{BTreeMap, BTreeSet};

/// The parts of the input that allocation overwrites.
pub fn copy_input(function: &Function) -> Function {
    Function {
        blocks: function.blocks.clone(),
        edges: function.edges.clone(),
        code: function.code.clone(),
        operands: function.operands.clone(),
        ..Function::default()
    }
}

pub fn check(target: &Target, input: &Function, output: &Function, cfg: &Cfg) -> Result<()> {
    let checker = Checker { target, input, output, cfg };
    let mut states: Vec<Option<State>> = vec![None; input.blocks.len()];
    states[0] = Some(State::default());
    let mut pending = BTreeSet::from([0]);
    let mut block = 0;
    // Sweeps in block order, so that a loop header waits for all of its latches.
    while let Some(&next) = pending.range(block..).next().or(pending.first()) {
        block = next;
        pending.remove(&block);
        let mut state = states[block as usize].clone().unwrap_or_default();
        checker.run_block(block, &mut state)?;
        for (position, edge) in input.successors(block).iter().enumerate() {
            let arriving = checker.cross_edge(block, position, state.clone())?;
            let changed = match &mut states[edge.to as usize] {
                Some(known) => known.meet(arriving),
                unknown => unknown.replace(arriving).is_none(),
            };
            if changed {
                pending.insert(edge.to);
            }
        }
    }
    Ok(())
}

/// A register unit, or the part of a slot that the nth unit of a register is spilled to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cell {
    Unit(u16),
    Slot(u32, u8),
}

/// A cell holds the nth unit of a value.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Fact {
    value: VirtReg,
    unit: u8,
    /// How many bytes can be read, or [`WHOLE`].
    bytes: u8,
}

const WHOLE: u8 = u8::MAX;

type Facts = SmallVec<[Fact; 2]>;

#[derive(Clone, Default)]
struct State {
    cells: BTreeMap<Cell, Facts>,
    /// Phis that are undefined on every path so far, so that every cell holds them.
    undefined: BTreeSet<VirtReg>,
}

impl State {
    /// Keeps what also holds in `other`, and says whether anything was lost.
    fn meet(&mut self, other: State) -> bool {
        let mut changed = false;
        self.cells.retain(|cell, facts| {
            facts.retain(|fact| {
                let mut theirs = other.cells.get(cell).into_iter().flatten();
                let bytes = match theirs.find(|their| (their.value, their.unit) == (fact.value, fact.unit)) {
                    _ if other.undefined.contains(&fact.value) => fact.bytes,
                    Some(their) => their.bytes.min(fact.bytes),
                    None => 0,
                };
                changed |= std::mem::replace(&mut fact.bytes, bytes) != bytes;
                bytes != 0
            });
            !facts.is_empty()
        });
        if !self.undefined.is_subset(&other.undefined) {
            changed = true;
            for (cell, facts) in other.cells {
                for fact in facts {
                    if self.undefined.contains(&fact.value) && !other.undefined.contains(&fact.value) {
                        self.cells.entry(cell).or_default().push(fact);
                    }
                }
            }
            self.undefined.retain(|value| other.undefined.contains(value));
        }
        changed
    }
}

struct Checker<'a> {
    target: &'a Target,
    input: &'a Function,
    output: &'a Function,
    cfg: &'a Cfg,
}

type Verdict = std::result::Result<(), String>;

fn require(condition: bool, complaint: &str) -> Verdict {
    if condition { Ok(()) } else { Err(complaint.into()) }
}

impl Checker<'_> {
    fn fail(&self, block: u32, inst: Inst, why: String) -> Error {
        let text = self.output.display_inst(self.target, inst);
        Error::at(inst.source, format!("internal error: wrong register allocation at `{text}` in block{block}: {why}"))
    }

    fn run_block(&self, block: u32, state: &mut State) -> Result<()> {
        // A value that can be made anywhere need not be made where the input made it.
        let is_kept = |inst: &&Inst| inst.opcode != Opcode::PHI && self.made_value(self.input, **inst).is_none();
        let mut expected = self.input.block_code(block).iter().filter(is_kept).peekable();
        let mut in_edge_moves = self.cfg.predecessors(block).len() == 1;
        let mut has_branched = false;
        for &inst in self.output.block_code(block) {
            let verdict = if has_branched {
                Err("it follows the branch".into())
            } else if let Some(&original) = expected.next_if(|&&original| original == inst) {
                in_edge_moves = false;
                self.run_original(original, self.output.operands_of(inst), None, state)
            } else if let Some(verdict) = self.run_move(inst, state) {
                if in_edge_moves {
                    self.define_phis(block, 0, state);
                }
                verdict
            } else {
                in_edge_moves = false;
                expected.next().map_or(Err("it is not in the input".into()), |&next| self.run_form(next, inst, state))
            };
            verdict.map_err(|why| self.fail(block, inst, why))?;
            has_branched = self.target.instruction(inst.opcode).has(Properties::BRANCH);
        }
        expected.next().map_or(Ok(()), |&lost| Err(self.fail(block, lost, "it is missing".into())))
    }

    fn cross_edge(&self, from: u32, position: usize, mut state: State) -> Result<State> {
        let to = self.input.successors(from)[position].to;
        let mut reached = self.output.successors(from).get(position).map(|edge| edge.to);
        if let Some(middle) = reached.filter(|&block| block as usize >= self.input.blocks.len()) {
            for &inst in self.output.block_code(middle) {
                let verdict = self.run_move(inst, &mut state).unwrap_or(Err("it is not a move".into()));
                verdict.map_err(|why| self.fail(middle, inst, why))?;
            }
            let may_split = self.input.blocks[to as usize].address.is_none();
            reached = self.output.successors(middle).first().map(|edge| edge.to).filter(|_| may_split);
        }
        match self.cfg.predecessor_index(from, to) {
            Some(index) if reached == Some(to) => self.define_phis(to, index, &mut state),
            _ => return Err(Error::new(format!("internal error: register allocation lost block{from} to block{to}"))),
        }
        Ok(state)
    }

    /// Makes every cell that holds a phi's input hold the phi, all phis at once.
    fn define_phis(&self, block: u32, predecessor: usize, state: &mut State) {
        let mut phis_of_input = BTreeMap::<VirtReg, SmallVec<[VirtReg; 2]>>::new();
        let mut is_undefined = BTreeMap::new();
        for &phi in self.input.block_code(block).iter().take_while(|inst| inst.opcode == Opcode::PHI) {
            let operands = self.input.operands_of(phi);
            if let (Some((_, phi)), Some((_, input))) = (operands[0].virt(), operands[predecessor + 1].virt()) {
                phis_of_input.entry(input).or_default().push(phi);
                is_undefined.insert(phi, self.is_undefined(input, state));
            }
        }
        if is_undefined.is_empty() {
            return;
        }
        let keeps_old = self.cfg.predecessors(block).len() == 1;
        for (cell, facts) in &mut state.cells {
            for fact in std::mem::take(facts) {
                let kept = (keeps_old || !is_undefined.contains_key(&fact.value)).then_some(fact);
                let phis = phis_of_input.get(&fact.value).into_iter().flatten().filter(|phi| !is_undefined[phi]);
                let renamed = phis.filter_map(|&value| {
                    let bytes = if matches!(cell, Cell::Unit(_)) { WHOLE } else { fact.bytes };
                    let is_intact = fact.bytes >= self.bytes(value).min(self.bytes(fact.value));
                    is_intact.then_some(Fact { value, bytes, ..fact })
                });
                for fact in kept.into_iter().chain(renamed) {
                    match facts.iter_mut().find(|known| (known.value, known.unit) == (fact.value, fact.unit)) {
                        Some(known) => known.bytes = known.bytes.max(fact.bytes),
                        None => facts.push(fact),
                    }
                }
            }
        }
        for (phi, is_undefined) in is_undefined {
            if is_undefined {
                state.undefined.insert(phi);
            } else {
                state.undefined.remove(&phi);
            }
        }
    }

    fn is_undefined(&self, value: VirtReg, state: &State) -> bool {
        let remat = self.output.registers[value.index()].remat;
        remat.is_some_and(|inst| inst.opcode == Opcode::IMPLICIT_DEF) || state.undefined.contains(&value)
    }

    fn bytes(&self, value: VirtReg) -> u8 {
        self.target.class(self.output.registers[value.index()].class).bytes
    }

    /// The value whose `remat` the instruction is, or stands for in the input.
    fn made_value(&self, function: &Function, inst: Inst) -> Option<VirtReg> {
        let (role, value) = function.operands_of(inst).first()?.virt()?;
        let remat = self.output.registers.get(value.index())?.remat.filter(|_| role.is_def())?;
        let is_same =
            || remat.opcode == inst.opcode && self.input.operands_of(remat)[1..] == function.operands_of(inst)[1..];
        (inst.opcode != Opcode::PHI && (std::ptr::eq(function, self.input) || is_same())).then_some(value)
    }

    fn cells(&self, operand: Operand, count: usize) -> SmallVec<[Cell; 2]> {
        match operand {
            Operand::Register { phys, .. } => self.target.register(phys).units.iter().map(|&u| Cell::Unit(u)).collect(),
            Operand::Slot(slot) => (0..count as u8).map(|unit| Cell::Slot(slot, unit)).collect(),
            _ => SmallVec::new(),
        }
    }

    fn units_of_class(&self, class: ClassId) -> usize {
        self.target.class(class).registers.first().map_or(1, |&register| self.target.register(register).units.len())
    }

    fn check_place(&self, place: Operand, bytes: u8) -> Verdict {
        match place {
            Operand::Slot(slot) => {
                let object = self.output.frame.objects.get(slot as usize);
                let fits = object.is_some_and(|it| it.kind == StackKind::Spill && it.bytes >= u64::from(bytes));
                require(fits, "the slot is too small")
            }
            Operand::Register { phys, .. } => {
                require(phys != PhysReg::NONE && phys.index() < self.target.registers.len(), "a register is missing")?;
                let mut reserved = self.output.reserved_registers(self.target);
                require(!reserved.any(|reserved| self.target.overlap(reserved, phys)), "the register is reserved")
            }
            _ => Err("a register or a slot is missing".into()),
        }
    }

    fn erase(&self, place: Operand, state: &mut State) {
        let count = match place {
            Operand::Slot(slot) => match state.cells.range(Cell::Slot(slot, 0)..=Cell::Slot(slot, u8::MAX)).last() {
                Some((&Cell::Slot(_, last), _)) => usize::from(last) + 1,
                _ => 0,
            },
            _ => 0,
        };
        for cell in self.cells(place, count) {
            state.cells.remove(&cell);
        }
    }

    fn define(&self, place: Operand, class: ClassId, value: VirtReg, bytes: u8, state: &mut State) {
        self.erase(place, state);
        for (unit, cell) in self.cells(place, self.units_of_class(class)).into_iter().enumerate() {
            state.cells.insert(cell, smallvec![Fact { value, unit: unit as u8, bytes }]);
        }
    }

    /// Runs an instruction that the allocator may add anywhere; `None` if it is not one.
    fn run_move(&self, inst: Inst, state: &mut State) -> Option<Verdict> {
        let operands = self.output.operands_of(inst);
        let &register @ Operand::Register { class, phys, .. } = operands.first()? else { return None };
        if let Some(value) = self.made_value(self.output, inst) {
            let remat = self.output.registers[value.index()].remat?;
            let Operand::Register { class, .. } = self.input.operands_of(remat)[0] else { return None };
            self.define(register, class, value, WHOLE, state);
            let is_in_class = self.target.class(class).registers.contains(&phys);
            return Some(self.check_place(register, 0).and(require(is_in_class, "the register is not of its class")));
        }
        let (to, from) = match inst.opcode {
            _ if (inst.first_operand as usize) < self.input.operands.len() => return None,
            Opcode::COPY | Opcode::RELOAD => (register, *operands.get(1)?),
            Opcode::SPILL => (*operands.get(1)?, register),
            _ => return None,
        };
        let bytes = self.target.class(class).bytes;
        let count = self.units_of_class(class);
        let carry = |mut fact: Fact| {
            let value_class = self.output.registers[fact.value.index()].class;
            if count == 1 && self.units_of_class(value_class) == 1 {
                if inst.opcode == Opcode::RELOAD && bytes > fact.bytes {
                    return None;
                }
                fact.bytes = fact.bytes.min(bytes);
                if inst.opcode != Opcode::SPILL && fact.bytes >= self.bytes(fact.value) {
                    fact.bytes = WHOLE;
                }
            }
            Some(fact)
        };
        Some(self.check_place(to, bytes).and(self.check_place(from, bytes)).map(|()| {
            let facts_of = |cell| state.cells.get(&cell).into_iter().flatten().copied().filter_map(carry).collect();
            let moved: SmallVec<[Facts; 2]> = self.cells(from, count).into_iter().map(facts_of).collect();
            self.erase(to, state);
            state.cells.extend(self.cells(to, count).into_iter().zip(moved));
        }))
    }

    /// Runs `inst` as a spill form of `original`.
    fn run_form(&self, original: Inst, inst: Inst, state: &mut State) -> Verdict {
        let forms = self.target.instruction(original.opcode).spill_forms;
        let mut verdict = Err("it is not the next instruction of the input".into());
        for form in forms.iter().filter(|form| form.result[0].opcode == inst.opcode) {
            let mut holes: SmallVec<[Operand; 8]> = self.output.operands_of(original).into();
            let mut slot = None;
            for (&source, &operand) in form.result[0].operands.iter().zip(self.output.operands_of(inst)) {
                match (source, operand) {
                    (Source::Hole(hole), _) if u32::from(form.operands) >> hole & 1 != 0 => slot = Some(operand),
                    (Source::Hole(hole), _) => holes[usize::from(hole)] = operand,
                    _ => {}
                }
            }
            if let Some(slot @ Operand::Slot(_)) = slot {
                let mut after = state.clone();
                verdict = self.run_original(original, &holes, Some((form, slot)), &mut after);
                if verdict.is_ok() {
                    *state = after;
                    break;
                }
            }
        }
        verdict
    }

    fn run_original(
        &self,
        original: Inst,
        operands: &[Operand],
        form: Option<(&SpillForm, Operand)>,
        state: &mut State,
    ) -> Verdict {
        let info = self.target.instruction(original.opcode);
        let mut wanted: SmallVec<[Operand; 8]> = self.input.operands_of(original).into();
        if info.has(Properties::COMMUTABLE)
            && let Some(tied) = wanted.iter().position(|operand| matches!(operand.virt(), Some((Role::TiedUse, _))))
            && wanted[tied].virt().map(|it| it.1) != operands[tied].virt().map(|it| it.1)
            && let [Operand::Register { virt: a, .. }, Operand::Register { virt: b, .. }, ..] = &mut wanted[tied..]
        {
            std::mem::swap(a, b);
        }

        let mut places = SmallVec::<[(Role, VirtReg, ClassId, Operand); 8]>::new();
        for (index, (&wanted, &actual)) in wanted.iter().zip(operands).enumerate() {
            let (Some((role, value)), Operand::Register { class, phys: fixed, .. }) = (wanted.virt(), wanted) else {
                require(wanted == actual || wanted.phys().is_some_and(|it| Some(it) == actual.phys()), "it changed")?;
                continue;
            };
            let (place, bytes) = match form {
                Some((form, slot)) if index < 8 && form.operands >> index & 1 != 0 => {
                    require(!role.is_def() || form.bytes >= self.bytes(value), "it writes part of the value")?;
                    self.check_place(slot, form.bytes)?;
                    (slot, form.bytes)
                }
                _ => {
                    self.check_place(actual, 0)?;
                    let phys = actual.phys().unwrap_or_default();
                    let is_free_choice = fixed == PhysReg::NONE && self.target.class(class).registers.contains(&phys);
                    require(phys == fixed || is_free_choice, &format!("operand {index} is in a wrong register"))?;
                    (actual, self.bytes(value).min(self.target.class(class).bytes))
                }
            };
            if role.is_use() && !self.is_undefined(value, state) {
                let holds = self.cells(place, self.units_of_class(class)).iter().enumerate().all(|(unit, cell)| {
                    let mut facts = state.cells.get(cell).into_iter().flatten();
                    facts.any(|fact| fact.value == value && usize::from(fact.unit) == unit && fact.bytes >= bytes)
                });
                require(holds, &format!("operand {index} does not hold v{}", value.0))?;
            }
            places.push((role, value, class, place));
        }
        self.check_sharing(&places)?;
        if info.has(Properties::RETURN) && self.target.frame.window.is_none() {
            let restored = self.target.conventions[usize::from(self.output.frame.convention)].callee_saved;
            let survives = |phys| !restored.iter().any(|&saved| self.target.overlap(saved, phys));
            require(places.iter().all(|place| place.3.phys().is_some_and(survives)), "the epilogue takes an input")?;
        }

        for &register in info.clobbers {
            self.erase(Operand::physical(ClassId(0), register), state);
        }
        for &operand in operands {
            if let Operand::Clobbers(convention) = operand {
                let saved = self.target.conventions[usize::from(convention)].callee_saved;
                let is_saved = |unit| saved.iter().any(|&saved| self.target.register(saved).units.contains(&unit));
                for unit in (0..self.target.unit_count).filter(|&unit| !is_saved(unit)) {
                    state.cells.remove(&Cell::Unit(unit));
                }
            }
        }
        for &(_, value, class, place) in places.iter().filter(|place| place.0.is_def()) {
            let bytes = form.filter(|_| place.phys().is_none()).map_or(WHOLE, |(form, _)| form.bytes);
            self.define(place, class, value, bytes, state);
        }
        Ok(())
    }

    /// Checks which operands of one instruction share a register.
    fn check_sharing(&self, places: &[(Role, VirtReg, ClassId, Operand)]) -> Verdict {
        let with_role = |role| places.iter().filter(move |place| place.0 == role).map(|place| place.3.phys());
        require(with_role(Role::TiedDef).eq(with_role(Role::TiedUse)), "tied operands differ")?;
        for (index, &(role, _, _, place)) in places.iter().enumerate().filter(|(_, place)| place.0.is_def()) {
            for (other_index, &(other_role, _, _, other)) in places.iter().enumerate() {
                if let (Some(a), Some(b)) = (place.phys(), other.phys())
                    && index != other_index
                    && (other_role.is_def() || role == Role::EarlyDef)
                {
                    require(!self.target.overlap(a, b), "an output overlaps another operand")?;
                }
            }
        }
        Ok(())
    }
}
