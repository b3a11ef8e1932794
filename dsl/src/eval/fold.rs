//! Computes an operator whose operands are known. `None` throughout means "not yet".

use foldhash::HashSet;

use super::expression::Operand;
use super::resolve::Binding;
use super::{Eval, Evaluator, Stop, Vals};
use crate::model::{Health, Kind, Op, RecordId, Site, Symbol, Type, Val};

/// When a fold happens, which matters to the operators that look for defs.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    /// The record that the value belongs to.
    pub record: Option<RecordId>,
    /// Whether this is the last chance to fold.
    pub is_last: bool,
}

impl Moment {
    pub fn within(record: Option<RecordId>) -> Moment {
        Moment { record, is_last: false }
    }
}

/// What a value is compared by.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Number(i64),
    Text(Symbol),
    Def(RecordId),
}

impl Evaluator {
    /// The result of the operator, or a node that stands for it.
    pub(super) fn apply(&mut self, op: Op, subject: Type, ty: Type, operands: &[Val], moment: Moment) -> Eval<Val> {
        match self.fold(op, subject, ty, operands, moment)? {
            Some(result) => Ok(result),
            None => self.make(Kind::Op(op, subject), ty, operands),
        }
    }

    fn fold(&mut self, op: Op, subject: Type, ty: Type, operands: &[Val], moment: Moment) -> Eval<Option<Val>> {
        use Op::*;
        let first = operands[0];
        match op {
            Add | Sub | Mul | Div | And | Or | Xor | Shl | Sra | Srl => self.arithmetic(op, first, operands[1]),
            Eq | Ne | Le | Lt | Ge | Gt => Ok(self.compare(op, first, operands[1]).map(Val::bit)),
            Not => Ok(self.store.number(first).map(|int| Val::flag(int == 0))),
            LogTwo => match self.store.number(first) {
                Some(int @ ..=0) => Err(self.error(format!("`!logtwo` needs a positive number, not {int}"))),
                int => Ok(int.map(|int| self.store.new_int(int.ilog2().into()))),
            },
            If => Ok(self.store.number(first).map(|condition| operands[if condition != 0 { 1 } else { 2 }])),
            Cond => self.first_true_case(ty, operands),
            Initialized => Ok(self.store.is_concrete(first).then(|| Val::flag(first != Val::UNSET))),
            Cast => self.fold_cast(first, ty, moment),
            IsA => Ok(self.is_a(first, subject).map(Val::flag)),
            Exists => Ok(self.exists(first, subject, moment).map(Val::flag)),
            Instances => self.instances_of(subject, first, moment),
            Size | Empty => {
                let size = match self.store.kind(first) {
                    Kind::List => self.store.operands(first).len(),
                    Kind::Dag(_) => self.store.operands(first).len() - 1,
                    Kind::String(text) | Kind::Code(text, _) => self.store.symbols[text].len(),
                    _ => return Ok(None),
                };
                Ok(Some(if op == Size { self.store.new_int(size as i64) } else { Val::flag(size == 0) }))
            }
            Subst => self.subst(ty, operands),
            Foreach | Filter | Foldl => self.iterate(op, ty, operands, Moment::within(moment.record)),
            Range | Through => self.range(op, operands),
            ListSplat => {
                let Some(count) = self.store.int(operands[1]).filter(|_| first != Val::UNSET) else { return Ok(None) };
                if count < 0 {
                    return Err(self.error(format!("`!listsplat` cannot make {count} copies")));
                }
                self.check_length(count as u64)?;
                self.make_list(self.store.type_of(first), &Vals::from_elem(first, count as usize)).map(Some)
            }
            Head | Tail | Element | Slice | ListConcat | ListRemove | ListFlatten => self.fold_list(op, operands),
            StrConcat | Interleave | Substr | Find | Match | ToLower | ToUpper | Repr => self.fold_text(op, operands),
            Dag => self.assemble_dag(operands),
            Con | GetDagOperator | SetDagOperator | GetDagOpName | SetDagOpName | GetDagArg | SetDagArg
            | GetDagName | SetDagName => self.fold_dag(op, ty, operands),
        }
    }

    fn arithmetic(&mut self, op: Op, left: Val, right: Val) -> Eval<Option<Val>> {
        let (Some(left), Some(right)) = (self.store.number(left), self.store.number(right)) else { return Ok(None) };
        let result = match op {
            Op::Add => left.wrapping_add(right),
            Op::Sub => left.wrapping_sub(right),
            Op::Mul => left.wrapping_mul(right),
            Op::Div => left.checked_div(right).ok_or_else(|| self.error(format!("cannot divide {left} by {right}")))?,
            Op::And => left & right,
            Op::Or => left | right,
            Op::Xor => left ^ right,
            _ if !(0..64).contains(&right) => return Err(self.error(format!("cannot shift by {right} bits"))),
            Op::Shl => left << right,
            Op::Sra => left >> right,
            _ => (left as u64 >> right) as i64,
        };
        Ok(Some(self.store.new_int(result)))
    }

    fn identity(&self, value: Val) -> Option<Identity> {
        let number = || self.store.number(value).map(Identity::Number);
        value.as_def().map(Identity::Def).or_else(number).or_else(|| self.store.text(value).map(Identity::Text))
    }

    fn compare(&mut self, op: Op, left: Val, right: Val) -> Option<bool> {
        let is_equality = matches!(op, Op::Eq | Op::Ne);
        let order = match (self.identity(left)?, self.identity(right)?) {
            (Identity::Number(left), Identity::Number(right)) => left.cmp(&right),
            (Identity::Def(left), Identity::Def(right)) if is_equality => left.index().cmp(&right.index()),
            (Identity::Text(left), Identity::Text(right)) if is_equality => left.index().cmp(&right.index()),
            (Identity::Text(left), Identity::Text(right)) => {
                let (left, right) = (&self.store.symbols[left], &self.store.symbols[right]);
                self.steps += left.len().min(right.len()) / 64;
                left.cmp(right)
            }
            _ => return None,
        };
        Some(match op {
            Op::Eq => order.is_eq(),
            Op::Ne => order.is_ne(),
            Op::Le => order.is_le(),
            Op::Lt => order.is_lt(),
            Op::Ge => order.is_ge(),
            _ => order.is_gt(),
        })
    }

    fn first_true_case(&mut self, ty: Type, operands: &[Val]) -> Eval<Option<Val>> {
        for case in operands.chunks(2) {
            match self.store.number(case[0]) {
                None => return Ok(None),
                Some(0) => {}
                Some(_) => return self.convert(case[1], ty)?.map_or_else(|| self.cast(case[1], ty), |v| Ok(Some(v))),
            }
        }
        Err(self.error("no condition of this `!cond` is true"))
    }

    /// The def of this name. The record under construction counts only at the last moment, when its type is known.
    fn find_def(&self, name: Symbol, moment: Moment) -> Option<RecordId> {
        let own = || moment.record.filter(|&own| moment.is_last && self.store.record_symbol(own) == Some(name));
        self.store.def(name).or_else(own)
    }

    fn fold_cast(&mut self, value: Val, to: Type, moment: Moment) -> Eval<Option<Val>> {
        if to == Type::STRING {
            if let Some(name) = value.as_def().and_then(|def| self.store.record_symbol(def)) {
                return Ok(Some(Val::string(name)));
            }
            if let Some(int) = self.store.number(value) {
                return Ok(Some(Val::string(self.store.symbol(&int.to_string()))));
            }
        }
        let Some(name) = self.store.text(value).filter(|_| self.store.types.is_record(to)) else {
            return self.convert(value, to);
        };
        match self.find_def(name, moment) {
            Some(def) if self.store.is_subtype(self.store[def].ty, to) => Ok(Some(Val::def(def))),
            Some(def) if self.store[def].health == Health::LacksFields => Err(Stop),
            Some(def) => Err(self.expected_type(to, Operand { value: Val::def(def), span: self.blamed })),
            None if moment.is_last => Err(self.unknown("def", name, self.blamed, Self::def_names)),
            None => Ok(None),
        }
    }

    fn is_a(&self, value: Val, wanted: Type) -> Option<bool> {
        let ty = self.store.type_of(value);
        if value == Val::UNSET {
            return None;
        }
        if self.store.converts(ty, wanted) {
            return Some(true);
        }
        let is_hopeless = !self.store.types.is_record(wanted)
            || value.as_def().is_some()
            || !self.store.converts(wanted, ty) && self.store.is_concrete(value);
        is_hopeless.then_some(false)
    }

    fn exists(&self, name: Val, wanted: Type, moment: Moment) -> Option<bool> {
        match self.find_def(self.store.text(name)?, moment) {
            Some(def) => Some(self.store.is_subtype(self.store[def].ty, wanted)),
            None => moment.is_last.then_some(false),
        }
    }

    /// `record.field`; `ty` is the type that it was thought to have.
    pub(super) fn field_of(&mut self, record: Val, field: Symbol, ty: Type, moment: Moment) -> Eval<Val> {
        let Some(def) = record.as_def() else {
            let ty = self.store.field_type(self.store.type_of(record), field).unwrap_or(ty);
            return self.make(Kind::FieldOf(field), ty, &[record]);
        };
        if moment.record == Some(def) {
            let (record, field) = (self.quote(record), self.store.name(field));
            return Err(self.error(format!("{record} cannot read its own field `{field}` through its name")));
        }
        match self.store[def].field(field) {
            Some((_, slot)) if self.store.is_concrete(slot.value) => Ok(slot.value),
            _ if self.store[def].health != Health::Sound => Err(Stop),
            Some((declared, _)) => self.make(Kind::FieldOf(field), declared.ty, &[record]),
            None => Err(self.unknown_field(&[def], field, self.blamed)),
        }
    }

    fn subst(&mut self, ty: Type, operands: &[Val]) -> Eval<Option<Val>> {
        let [target, replacement, subject] = [0, 1, 2].map(|place| self.store.kind(operands[place]));
        Ok(match (target, replacement, subject) {
            (Kind::Def(target), Kind::Def(_), Kind::Def(subject)) => {
                Some(operands[if target == subject { 1 } else { 2 }])
            }
            (Kind::Variable(target), Kind::Variable(replacement), Kind::Variable(subject)) => {
                Some(self.variable(if target == subject { replacement } else { subject }, ty))
            }
            _ => self.fold_text(Op::Subst, operands)?,
        })
    }

    /// The body of a `!foreach`, `!filter` or `!foldl` for these values of its variables.
    pub(super) fn body_with<const N: usize>(
        &mut self,
        body: Val,
        values: [(Val, Val); N],
        moment: Moment,
    ) -> Eval<Val> {
        let bindings = values.map(|(name, value)| {
            Binding::new(name.as_string().expect("a bound variable is named by a string"), value, Site::default())
        });
        self.substitute(body, &bindings, moment)
    }

    fn iterate(&mut self, op: Op, ty: Type, operands: &[Val], moment: Moment) -> Eval<Option<Val>> {
        let (first, sequence, body) = (operands[0], operands[1], operands[operands.len() - 1]);
        if op == Op::Foreach && self.store.dag(sequence).is_some() {
            return self.map_dag(sequence, first, body, moment).map(Some);
        }
        let Some(items) = self.store.list(sequence).map(Vals::from_slice) else { return Ok(None) };
        if op == Op::Foldl {
            let step = |sum, item| self.body_with(body, [(operands[2], sum), (operands[3], item)], moment);
            return items.into_iter().try_fold(first, step).map(Some);
        }
        let mut results = Vals::new();
        for item in items {
            let result = self.body_with(body, [(first, item)], moment)?;
            match (op, self.store.number(result)) {
                (Op::Foreach, _) => results.push(result),
                (_, None) => return Ok(None),
                (_, Some(0)) => {}
                (_, Some(_)) => results.push(item),
            }
        }
        self.make(Kind::List, ty, &results).map(Some)
    }

    fn range(&mut self, op: Op, operands: &[Val]) -> Eval<Option<Val>> {
        let int = |place: usize| operands.get(place).and_then(|&operand| self.store.int(operand));
        let ints = match (op, int(0), int(1), int(2)) {
            (Op::Through, Some(first), Some(last), _) => self.ints_through(first, last)?,
            (_, Some(_), Some(_), Some(0)) => return Err(self.error("the step of `!range` cannot be 0")),
            (_, Some(start), Some(end), Some(step)) => {
                let is_empty = start == end || (start < end) != (step > 0);
                self.ints(start, step, if is_empty { 0 } else { start.abs_diff(end).div_ceil(step.unsigned_abs()) })?
            }
            _ => return Ok(None),
        };
        self.make(Kind::List, Type::INTS, &ints).map(Some)
    }

    /// From `first` up or down to `last`, both included.
    pub(super) fn ints_through(&mut self, first: i64, last: i64) -> Eval<Vals> {
        self.ints(first, if first <= last { 1 } else { -1 }, first.abs_diff(last).saturating_add(1))
    }

    fn ints(&mut self, start: i64, step: i64, count: u64) -> Eval<Vals> {
        self.check_length(count)?;
        self.spend(count as usize)?;
        Ok((0..count as i64).map(|place| self.store.new_int(start.wrapping_add(place.wrapping_mul(step)))).collect())
    }

    fn fold_list(&mut self, op: Op, operands: &[Val]) -> Eval<Option<Val>> {
        if matches!(op, Op::ListRemove | Op::ListFlatten) {
            self.spend(operands.iter().map(|&list| self.store.operands(list).len()).sum())?;
        }
        let store = &self.store;
        let Some(items) = store.list(operands[0]) else { return Ok(None) };
        let mut ty = store.type_of(operands[0]);
        let item = |&index: &Val| items.get(usize::try_from(store.int(index)?).ok()?).copied();
        let other = operands.get(1).and_then(|&other| store.list(other));
        let result: Option<Vals> = match op {
            Op::Head | Op::Tail if items.is_empty() => {
                return Err(self.error(format!("an empty list has no `!{}`", op.name())));
            }
            Op::Head => return Ok(Some(items[0])),
            Op::Tail => Some(Vals::from_slice(&items[1..])),
            Op::Element => return Ok(item(&operands[1])),
            Op::Slice => other.and_then(|indexes| indexes.iter().map(item).collect()),
            Op::ListConcat => other.map(|other| items.iter().chain(other).copied().collect()),
            Op::ListRemove => other.map(|other| {
                let unwanted: HashSet<_> = other.iter().filter_map(|&item| self.identity(item)).collect();
                items
                    .iter()
                    .copied()
                    .filter(|&item| self.identity(item).is_none_or(|id| !unwanted.contains(&id)))
                    .collect()
            }),
            _ => {
                let inner = store.types.element(ty).filter(|&inner| store.types.element(inner).is_some());
                let Some(inner) = inner else { return Ok(Some(operands[0])) };
                ty = inner;
                let lists: Option<Vec<_>> = items.iter().map(|&item| store.list(item)).collect();
                lists.map(|lists| lists.concat().into())
            }
        };
        result.map(|result| self.make(Kind::List, ty, &result)).transpose()
    }
}
