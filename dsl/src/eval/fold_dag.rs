//! Folds the operators on dags, keeping the span of each argument with it.

use smallvec::SmallVec;

use super::expression::Operand;
use super::fold::Moment;
use super::{Eval, Evaluator, Vals};
use crate::Span;
use crate::model::{Kind, Label, Op, Type, Val};

/// A dag taken apart: the operator, then the arguments.
pub(super) struct DagParts {
    span: Span,
    operands: Vals,
    labels: SmallVec<[Label; 8]>,
}

impl DagParts {
    pub fn new(span: Span) -> DagParts {
        DagParts { span, operands: Vals::new(), labels: SmallVec::new() }
    }

    pub fn push(&mut self, operand: Val, label: Label) {
        self.operands.push(operand);
        self.labels.push(label);
    }
}

impl Evaluator {
    pub(super) fn make_dag(&mut self, mut parts: DagParts) -> Eval<Val> {
        self.spend(parts.labels.len())?;
        parts.labels.insert(0, Label { name: None, span: parts.span });
        let labels = self.store.labels.intern(&parts.labels);
        self.make(Kind::Dag(labels), Type::DAG, &parts.operands)
    }

    fn dag_parts(&self, dag: Val) -> Option<DagParts> {
        let (span, labels) = self.store.dag(dag)?;
        Some(DagParts { span, operands: self.store.operands(dag).into(), labels: labels.into() })
    }

    pub(super) fn fold_dag(&mut self, op: Op, ty: Type, operands: &[Val]) -> Eval<Option<Val>> {
        let Some((_, labels)) = self.store.dag(operands[0]) else { return Ok(None) };
        let place = match (op, operands.get(1).map(|&key| self.store.kind(key))) {
            (Op::Con, _) => return self.concatenate_dags(operands[0], operands[1]),
            (Op::GetDagOperator | Op::GetDagOpName, _)
            | (Op::SetDagOperator, Some(Kind::Def(_)))
            | (Op::SetDagOpName, Some(Kind::String(_) | Kind::Code(..))) => Some(0),
            (Op::GetDagArg | Op::SetDagArg | Op::GetDagName | Op::SetDagName, Some(Kind::Int(_))) => {
                let index = self.store.int(operands[1]).and_then(|index| usize::try_from(index).ok());
                index.map(|index| index + 1).filter(|&place| place < labels.len())
            }
            (Op::GetDagArg | Op::SetDagArg | Op::SetDagName, Some(Kind::String(name) | Kind::Code(name, _))) => {
                (1..labels.len()).find(|&place| labels[place].name == Some(name))
            }
            _ => return Ok(None),
        };
        let Some(place) = place else {
            return Err(self.error(format!("{} has no argument {}", self.quote(operands[0]), self.quote(operands[1]))));
        };
        let found = self.store.operands(operands[0])[place];
        match op {
            Op::GetDagOpName | Op::GetDagName => Ok(Some(labels[place].name.map_or(Val::UNSET, Val::string))),
            Op::GetDagArg => {
                Ok(Some(if self.store.converts(self.store.type_of(found), ty) { found } else { Val::UNSET }))
            }
            Op::GetDagOperator if self.store.is_subtype(self.store.type_of(found), ty) => Ok(Some(found)),
            Op::GetDagOperator => Err(self.expected_type(ty, Operand { value: found, span: self.blamed })),
            _ => self.dag_with(op, operands[0], place, operands[operands.len() - 1]),
        }
    }

    fn dag_with(&mut self, op: Op, dag: Val, place: usize, new: Val) -> Eval<Option<Val>> {
        let Some(mut parts) = self.dag_parts(dag) else { return Ok(None) };
        match op {
            Op::SetDagName | Op::SetDagOpName => parts.labels[place].name = self.store.text(new),
            _ => parts.operands[place] = new,
        }
        // As in llvm-tblgen, a new operator has no name.
        if op == Op::SetDagOperator {
            parts.labels[0].name = None;
        }
        self.make_dag(parts).map(Some)
    }

    fn concatenate_dags(&mut self, left: Val, right: Val) -> Eval<Option<Val>> {
        let (Some(mut parts), Some(more)) = (self.dag_parts(left), self.dag_parts(right)) else { return Ok(None) };
        let operators = [parts.operands[0], more.operands[0]];
        match operators {
            _ if operators.iter().any(|&operator| operator != Val::UNSET && operator.as_def().is_none()) => {
                return Ok(None);
            }
            [Val::UNSET, operator] => (parts.operands[0], parts.labels[0].span) = (operator, more.labels[0].span),
            [first, second] if first == second || second == Val::UNSET => {}
            _ => {
                let (left, right) = (self.quote(left), self.quote(right));
                return Err(self.error(format!("`!con` needs the same operator in {left} and {right}")));
            }
        }
        parts.labels[0].name = parts.labels[0].name.or(more.labels[0].name);
        parts.operands.extend_from_slice(&more.operands[1..]);
        parts.labels.extend_from_slice(&more.labels[1..]);
        self.make_dag(parts).map(Some)
    }

    /// `!dag(operator, arguments, names)`
    pub(super) fn assemble_dag(&mut self, operands: &[Val]) -> Eval<Option<Val>> {
        let (arguments, names) = (self.store.list(operands[1]), self.store.list(operands[2]));
        let count = match (arguments, names) {
            (Some(arguments), Some(names)) if arguments.len() == names.len() => names.len(),
            (Some(list), None) | (None, Some(list)) if operands[1..].contains(&Val::UNSET) => list.len(),
            _ => return Ok(None),
        };
        let mut parts = DagParts::new(self.blamed);
        parts.push(operands[0], Label { name: None, span: self.blamed });
        for place in 0..count {
            let [argument, name] = [arguments, names].map(|list| list.map_or(Val::UNSET, |list| list[place]));
            if name != Val::UNSET && self.store.text(name).is_none() {
                return Ok(None);
            }
            let span = self.store.dag(argument).map_or(self.blamed, |(span, _)| span);
            parts.push(argument, Label { name: self.store.text(name), span });
        }
        self.make_dag(parts).map(Some)
    }

    /// `!foreach` over a dag: the operator and the leaves of the whole tree.
    pub(super) fn map_dag(&mut self, dag: Val, variable: Val, body: Val, moment: Moment) -> Eval<Val> {
        let mut operands = Vals::from_slice(self.store.operands(dag));
        for (place, operand) in operands.iter_mut().enumerate() {
            *operand = match self.store.kind(*operand) {
                Kind::Dag(_) if place > 0 => self.descend(|this| this.map_dag(*operand, variable, body, moment))?,
                _ => self.body_with(body, [(variable, *operand)], moment)?,
            };
        }
        self.make(self.store.kind(dag), Type::DAG, &operands)
    }
}
