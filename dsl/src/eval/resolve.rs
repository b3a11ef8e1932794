//! Substitution: one pass replaces the variables that it knows, and folds whatever that changes.

use std::cell::Cell;

use smallvec::SmallVec;

use super::fold::Moment;
use super::inherit::Instance;
use super::{Eval, Evaluator, Vals};
use crate::model::{Check, Kind, Needs, Op, RecordId, Site, Symbol, Type, Val};

/// A value for a template parameter or a loop variable.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    name: Symbol,
    value: Val,
    /// Where the argument was written, if it was.
    site: Site,
    progress: Progress,
}

impl Binding {
    pub fn new(name: Symbol, value: Val, site: Site) -> Binding {
        Binding { name, value, site, progress: Progress::Untouched }
    }
}

/// Bindings may refer to each other, and so may fields; each is resolved when it is first needed.
#[derive(Clone, Copy)]
pub(super) enum Progress {
    Untouched,
    Busy,
    Done(Val),
}

#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    id: u32,
    source: Source<'a>,
    /// A value that needs none of this is left as it is, unvisited.
    offers: Needs,
    moment: Moment,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    /// A range of `Evaluator::bindings`; of two with one name, the later counts.
    Bindings(usize, usize),
    /// The fields of a def, with their progress in `Evaluator::resolved_fields` from `first` on.
    Fields { record: RecordId, first: usize, renamed: Option<(Symbol, Symbol)> },
    /// Another pass, less the variables of a `!foreach`, `!filter` or `!foldl`.
    Hiding(&'a Pass<'a>, [Val; 2]),
    /// Another pass, noting whether any variable is left over.
    Watching(&'a Pass<'a>, &'a Cell<bool>),
}

impl Evaluator {
    fn pass<'a>(&mut self, source: Source<'a>, offers: Needs, moment: Moment) -> Pass<'a> {
        self.passes += 1;
        let last = if moment.is_last { Needs::LAST_PASS } else { Needs::default() };
        Pass { id: self.passes, source, offers: offers | last | Needs::ANY_PASS, moment }
    }

    /// Runs `work` with a pass that substitutes `bindings`.
    #[inline]
    pub(super) fn with_bindings<T>(
        &mut self,
        bindings: &[Binding],
        moment: Moment,
        work: impl FnOnce(&mut Self, &Pass<'_>) -> Eval<T>,
    ) -> Eval<T> {
        self.spend(1 + bindings.len() / 4)?;
        let first = self.bindings.len();
        self.bindings.extend_from_slice(bindings);
        let offers = bindings.iter().fold(Needs::default(), |all, binding| all | Needs::variable(binding.name));
        let pass = self.pass(Source::Bindings(first, self.bindings.len()), offers, moment);
        let result = work(self, &pass)?;
        self.bindings.truncate(first);
        Ok(result)
    }

    pub(super) fn substitute(&mut self, value: Val, bindings: &[Binding], moment: Moment) -> Eval<Val> {
        self.with_bindings(bindings, moment, |this, pass| this.resolve(value, pass))
    }

    pub(super) fn substitute_in_record(&mut self, record: RecordId, bindings: &[Binding]) -> Eval<()> {
        self.with_bindings(bindings, Moment::within(Some(record)), |this, pass| this.resolve_record(record, pass))
    }

    /// The last pass over a def, in which its fields stand for their values. An anonymous def can be given a new name.
    pub(super) fn resolve_fields(&mut self, record: RecordId, renamed: Option<(Symbol, Symbol)>) -> Eval<()> {
        let first = self.resolved_fields.len();
        self.resolved_fields.resize(first + self.store[record].slots.len(), Progress::Untouched);
        let moment = Moment { record: Some(record), is_last: true };
        let pass = self.pass(Source::Fields { record, first, renamed }, Needs::EVERYTHING, moment);
        self.resolve_record(record, &pass)?;
        self.resolved_fields.truncate(first);
        Ok(())
    }

    fn resolve_record(&mut self, record: RecordId, pass: &Pass<'_>) -> Eval<()> {
        let outer_blame = std::mem::replace(&mut self.blamed, self.store[record].span);
        self.spend(self.store[record].slots.len() / 8 + self.store[record].checks.len())?;
        self.store[record].name = self.resolve(self.store[record].name, pass)?;
        for place in 0..self.store[record].params.len() {
            let param = self.store[record].params[place];
            self.store[record].params[place].default = self.resolve(param.default, pass)?;
        }
        let mut next = 0;
        while let Some(skipped) = self.store[record].slots[next..].iter().position(|s| self.may_change(s.value, pass)) {
            self.resolve_field(record, next + skipped, pass)?;
            next += skipped + 1;
        }
        for place in 0..self.store[record].checks.len() {
            self.store[record].checks[place] = self.resolve_check(self.store[record].checks[place], pass)?;
        }
        self.blamed = outer_blame;
        Ok(())
    }

    pub(super) fn resolve_check(&mut self, check: Check, pass: &Pass<'_>) -> Eval<Check> {
        self.blamed = check.span;
        let condition = check.condition.map(|condition| self.resolve(condition, pass)).transpose()?;
        Ok(Check { condition, message: self.resolve(check.message, pass)?, ..check })
    }

    fn resolve_field(&mut self, record: RecordId, place: usize, pass: &Pass<'_>) -> Eval<()> {
        let mut slot = self.store[record].slots[place];
        self.blamed = self.store.span(slot.site);
        let resolved = self.resolve(slot.value, pass)?;
        if resolved == slot.value {
            return Ok(());
        }
        // A field that merely copies an argument was, for its author, set by that argument.
        if let (Kind::Variable(name), Source::Bindings(first, end)) = (self.store.kind(slot.value), pass.source)
            && let Some(binding) = self.bindings[first..end].iter().rfind(|binding| binding.name == name)
            && binding.site != Site::default()
        {
            slot.site = binding.site;
        }
        let field = self.store[record].layout.fields[place];
        slot.value = self.fit_field(resolved, field, self.blamed)?;
        self.store[record].slots[place] = slot;
        Ok(())
    }

    #[inline]
    fn may_change(&self, value: Val, pass: &Pass<'_>) -> bool {
        value.is_open() && self.store.node(value).needs.meets(pass.offers)
    }

    #[inline]
    pub(super) fn resolve(&mut self, value: Val, pass: &Pass<'_>) -> Eval<Val> {
        if self.may_change(value, pass) { self.visit(value, pass) } else { Ok(value) }
    }

    fn visit(&mut self, value: Val, pass: &Pass<'_>) -> Eval<Val> {
        let node = self.store.node(value);
        if node.memo.0 == pass.id {
            return Ok(node.memo.1);
        }
        let (kind, cycles_before) = (node.kind, self.cycles_met);
        self.spend(1)?;
        let resolved = self.descend(|this| match kind {
            Kind::Variable(name) => Ok(this.look_up(name, pass)?.unwrap_or(value)),
            Kind::Anonymous(name) => {
                Ok(this.look_up(name, pass)?.unwrap_or(if pass.moment.is_last { Val::string(name) } else { value }))
            }
            Kind::Bits => this.resolve_bits(value, pass),
            Kind::Instance(keys, site) => {
                let instance = Instance { ty: this.store.type_of(value), keys, site, earlier: Some(value) };
                this.resolve_instance(value, instance, pass)
            }
            Kind::Op(op, subject) => this.resolve_operator(value, op, subject, pass),
            _ => this.resolve_parts(value, kind, pass),
        })?;
        // What met a cycle depends on where the cycle was entered.
        if self.cycles_met == cycles_before {
            self.store.node_mut(value).memo = (pass.id, resolved);
        }
        Ok(resolved)
    }

    fn look_up(&mut self, name: Symbol, pass: &Pass<'_>) -> Eval<Option<Val>> {
        match pass.source {
            Source::Bindings(first, end) => {
                let Some(found) = self.bindings[first..end].iter().rposition(|binding| binding.name == name) else {
                    return Ok(None);
                };
                let value = self.bindings[first + found].value;
                if end - first == 1 || !self.may_change(value, pass) {
                    return Ok(Some(value));
                }
                self.resolve_once(value, pass, |this| &mut this.bindings[first + found].progress)
            }
            Source::Fields { record, first, renamed } => {
                let Some(place) = self.store[record].layout.place(name) else {
                    return Ok(renamed.filter(|&(old, _)| old == name).map(|(_, new)| Val::string(new)));
                };
                match (self.store[record].slots[place].value, self.resolved_fields[first + place]) {
                    (Val::UNSET, Progress::Untouched) => Ok(None),
                    (value, _) => self.resolve_once(value, pass, |this| &mut this.resolved_fields[first + place]),
                }
            }
            Source::Hiding(_, hidden) if hidden.contains(&Val::string(name)) => Ok(None),
            Source::Hiding(outer, _) => self.look_up(name, outer),
            Source::Watching(outer, is_left_over) => {
                let found = self.look_up(name, outer)?;
                if !is_left_over.get() && found.map_or(Ok(true), |value| self.has_variables(value))? {
                    is_left_over.set(true);
                }
                Ok(found)
            }
        }
    }

    fn resolve_once(
        &mut self,
        value: Val,
        pass: &Pass<'_>,
        progress: impl Fn(&mut Self) -> &mut Progress,
    ) -> Eval<Option<Val>> {
        match *progress(self) {
            Progress::Done(resolved) => Ok(Some(resolved)),
            Progress::Busy => {
                self.cycles_met += 1;
                Ok(None)
            }
            Progress::Untouched => {
                *progress(self) = Progress::Busy;
                let resolved = self.resolve(value, pass)?;
                *progress(self) = Progress::Done(resolved);
                Ok(Some(resolved))
            }
        }
    }

    /// Whether a variable occurs free in the value.
    pub(super) fn has_variables(&mut self, value: Val) -> Eval<bool> {
        if !value.is_open() {
            return Ok(false);
        }
        let is_left_over = Cell::new(false);
        self.with_bindings(&[], Moment::within(None), |this, nothing| {
            let watching = this.pass(Source::Watching(nothing, &is_left_over), Needs::EVERYTHING, nothing.moment);
            this.resolve(value, &watching)
        })?;
        Ok(is_left_over.get())
    }

    /// Resolves each in place, and tells whether any changed.
    #[inline]
    fn resolve_all(&mut self, values: &mut [Val], pass: &Pass<'_>) -> Eval<bool> {
        let mut has_changed = false;
        self.steps += values.len() / 4;
        for value in values {
            let resolved = self.resolve(*value, pass)?;
            has_changed |= std::mem::replace(value, resolved) != resolved;
        }
        Ok(has_changed)
    }

    fn resolve_parts(&mut self, value: Val, kind: Kind, pass: &Pass<'_>) -> Eval<Val> {
        let mut parts = Vals::from_slice(self.store.operands(value));
        // The operator of a dag comes last.
        let (last, first) = parts.split_at_mut(usize::from(matches!(kind, Kind::Dag(_))));
        if !(self.resolve_all(first, pass)? | self.resolve_all(last, pass)?) {
            return Ok(value);
        }
        match kind {
            Kind::BitOf(place) => self.bit_of(parts[0], place as usize),
            Kind::FieldOf(field) => self.field_of(parts[0], field, self.store.type_of(value), pass.moment),
            _ => self.make(kind, self.store.type_of(value), &parts),
        }
    }

    fn resolve_bits(&mut self, value: Val, pass: &Pass<'_>) -> Eval<Val> {
        let mut bits = SmallVec::<[Val; 64]>::from_slice(self.store.operands(value));
        self.steps += bits.len() / 2;
        let mut has_changed = false;
        for bit in &mut bits {
            if !bit.is_open() {
                continue;
            }
            let resolved = match self.store.kind(*bit) {
                Kind::BitOf(_) if !self.may_change(*bit, pass) => continue,
                Kind::BitOf(place) => {
                    let whole = self.store.operands(*bit)[0];
                    let resolved = self.resolve(whole, pass)?;
                    if resolved == whole { *bit } else { self.bit_of(resolved, place as usize)? }
                }
                _ => {
                    let resolved = self.resolve(*bit, pass)?;
                    self.bit_of(resolved, 0)?
                }
            };
            // An encoding keeps its references to the operand fields that are still unset.
            if resolved != Val::UNSET || !matches!(pass.source, Source::Fields { .. }) {
                has_changed |= std::mem::replace(bit, resolved) != resolved;
            }
        }
        if has_changed { self.make(Kind::Bits, self.store.type_of(value), &bits) } else { Ok(value) }
    }

    fn resolve_instance(&mut self, value: Val, instance: Instance, pass: &Pass<'_>) -> Eval<Val> {
        let mut arguments = Vals::from_slice(self.store.operands(value));
        let is_left_over = Cell::new(false);
        let moment = Moment::within(pass.moment.record);
        let mut watching = self.pass(Source::Watching(pass, &is_left_over), Needs::EVERYTHING, moment);
        let mut has_changed = false;
        for argument in arguments.chunks_mut(1) {
            if is_left_over.get() {
                watching.offers = pass.offers;
            }
            has_changed |= self.resolve_all(argument, &watching)?;
        }
        match (has_changed, is_left_over.get()) {
            (false, _) => Ok(value),
            (true, true) => self.postpone(instance, &arguments),
            (true, false) => self.instantiate(instance, &arguments),
        }
    }

    fn resolve_operator(&mut self, value: Val, op: Op, subject: Type, pass: &Pass<'_>) -> Eval<Val> {
        let mut operands = SmallVec::<[Val; 6]>::from_slice(self.store.operands(value));
        let mut has_changed = self.resolve_all(&mut operands[..1], pass)?;
        // Operands that cannot matter are not evaluated, which is what lets a recursion end.
        match op {
            Op::If if let Some(condition) = self.store.number(operands[0]) => {
                return self.resolve(operands[if condition != 0 { 1 } else { 2 }], pass);
            }
            Op::And | Op::Or
                if let first @ Some(int) = self.store.number(operands[0])
                    && op.is_settled_by(first) =>
            {
                return Ok(self.store.new_int(int));
            }
            Op::Foreach | Op::Filter | Op::Foldl => {
                let hidden = if op == Op::Foldl { [operands[2], operands[3]] } else { [operands[0]; 2] };
                let body = operands.len() - 1;
                has_changed |= self.resolve_all(&mut operands[1..2], pass)?;
                let hiding = self.pass(Source::Hiding(pass, hidden), pass.offers, pass.moment);
                has_changed |= self.resolve_all(&mut operands[body..], &hiding)?;
            }
            _ => has_changed |= self.resolve_all(&mut operands[1..], pass)?,
        }
        if has_changed || pass.moment.is_last && matches!(op, Op::Cast | Op::Exists | Op::Instances) {
            return self.apply(op, subject, self.store.type_of(value), &operands, pass.moment);
        }
        Ok(value)
    }
}
