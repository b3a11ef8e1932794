//! Type inference: each value has a set of possible types, which constraints narrow.

use super::tree::{Check, Demand, Kind, Tree};
use crate::errors::{Result, error, refuse};
use crate::fields::Fields;
use crate::model::Model;
use crate::model::types::{Type, TypeSet};
use dagsel_dsl::{Record, Span};

/// The types that values may have at all, where the pattern applies.
#[derive(Clone, Copy)]
pub struct Universe {
    pub types: TypeSet,
    pub booleans: TypeSet,
    /// Whether types are legal by then.
    pub is_legal: bool,
}

impl Universe {
    pub fn before_legalizing(model: &Model<'_>) -> Self {
        Self { types: model.types.filter(|_| true), booleans: model.types.filter(Type::is_integer), is_legal: false }
    }
}

/// The types that an operation's legality keys can have, where the first is among `first`.
pub fn keys_of(model: &Model<'_>, node: usize, first: TypeSet) -> Option<[TypeSet; 2]> {
    let (info, span) = (&model.nodes.list[node], Span::default());
    let mut inference = Inference::new(model, Universe::before_legalizing(model));
    let variables: Vec<_> = (0..=info.operands.unwrap_or(0)).map(|_| inference.fresh()).collect();
    inference.operation(node, variables[0], &variables[1..], span).ok()?;
    let key = |index: usize| info.keys.get(index).map(|&position| variables[position + 1 - info.results]);
    inference.limit(key(0)?, &Demand { types: first, span, reason: String::new() }).ok()?;
    inference.solve().ok()?;
    Some([0, 1].map(|index| key(index).map_or(TypeSet(0), |variable| inference.types(variable))))
}

#[derive(Clone)]
struct Variable {
    parent: usize,
    types: TypeSet,
    name: Option<String>,
    /// What narrowed it last.
    cause: Option<(Span, String)>,
    is_pointer: bool,
    is_boolean: bool,
}

#[derive(Clone)]
pub struct Inference<'m, 'a> {
    model: &'m Model<'a>,
    universe: Universe,
    variables: Vec<Variable>,
    relations: Vec<(Record<'a>, usize, usize, Span)>,
    named: Vec<(&'a str, usize)>,
}

impl<'m, 'a> Inference<'m, 'a> {
    pub fn new(model: &'m Model<'a>, universe: Universe) -> Self {
        Self { model, universe, variables: Vec::new(), relations: Vec::new(), named: Vec::new() }
    }

    pub fn fresh(&mut self) -> usize {
        let (parent, types) = (self.variables.len(), self.universe.types);
        self.variables.push(Variable { parent, types, name: None, cause: None, is_pointer: false, is_boolean: false });
        parent
    }

    fn root(&self, mut variable: usize) -> usize {
        while self.variables[variable].parent != variable {
            variable = self.variables[variable].parent;
        }
        variable
    }

    pub fn types(&self, variable: usize) -> TypeSet {
        self.variables[self.root(variable)].types
    }

    pub fn is_pointer(&self, variable: usize) -> bool {
        self.variables[self.root(variable)].is_pointer
    }

    pub fn is_boolean(&self, variable: usize) -> bool {
        self.variables[self.root(variable)].is_boolean
    }

    pub fn are_same(&self, a: usize, b: usize) -> bool {
        self.root(a) == self.root(b)
    }

    pub fn named(&self, name: &str) -> Option<usize> {
        self.named.iter().find(|(known, _)| *known == name).map(|&(_, variable)| variable)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.named.iter().map(|&(name, _)| name)
    }

    pub fn bind(&mut self, name: &'a str, variable: usize, span: Span) -> Result<()> {
        self.variables[variable].name.get_or_insert_with(|| format!("`${name}`"));
        match self.named(name) {
            Some(earlier) => self.unify(earlier, variable, span),
            None => {
                self.named.push((name, variable));
                Ok(())
            }
        }
    }

    pub fn limit(&mut self, variable: usize, demand: &Demand) -> Result<()> {
        let root = self.root(variable);
        let Variable { types, cause, .. } = &self.variables[root];
        let narrowed = types.and(demand.types);
        if narrowed.is_empty() {
            if self.universe.is_legal && self.universe.types.and(demand.types).is_empty() {
                let what =
                    demand.types.only().map_or("such a type".into(), |_| self.model.types.describe(demand.types));
                let help = "add the type to a `RegisterClass`, or drop the pattern: it can only meet legal types";
                return refuse(format!("no register class holds {what}"), demand.span, demand.reason.clone(), help);
            }
            let subject = self.variables[variable].name.as_deref().unwrap_or("this value");
            let diagnostic = error(format!("no type fits {subject}"), demand.span, demand.reason.clone());
            let (span, reason) = cause.clone().unwrap_or_default();
            return Err(diagnostic
                .secondary(span, reason)
                .help("change one of these so that they share a type")
                .into());
        }
        if narrowed != *types {
            self.variables[root].types = narrowed;
            self.variables[root].cause = Some((demand.span, demand.reason.clone()));
        }
        Ok(())
    }

    pub fn unify(&mut self, a: usize, b: usize, span: Span) -> Result<()> {
        let (kept, merged) = (self.root(a), self.root(b));
        if kept != merged {
            let Variable { types, cause, is_pointer, is_boolean, .. } = self.variables[merged].clone();
            let (cause_span, reason) = cause.unwrap_or((span, "must have the same type".into()));
            self.variables[merged].parent = kept;
            self.variables[kept].is_pointer |= is_pointer;
            self.variables[kept].is_boolean |= is_boolean;
            let limited = self.limit(b, &Demand { types, span: cause_span, reason });
            limited.map_err(
                |error| if error.marks(span) { *error } else { error.secondary(span, "gives both one type") },
            )?;
        }
        Ok(())
    }

    /// Applies an operation's type profile. `result` stands for the result even if there is none.
    pub fn operation(&mut self, node: usize, result: usize, operands: &[usize], span: Span) -> Result<()> {
        let (model, node) = (self.model, &self.model.nodes.list[node]);
        let demand = |types: TypeSet, what: &str| Demand {
            types,
            span,
            reason: format!("`{}` needs {what} here", node.record.name()),
        };
        let at = |position: usize| position.checked_sub(node.results).map_or(result, |index| operands[index]);
        if node.results == 0 {
            self.limit(
                result,
                &Demand { reason: "this has no value".into(), ..demand(model.types.named("Void"), "") },
            )?;
        }
        for &constraint in &node.constraints {
            let variable = at(constraint.int("Operand")?);
            let root = self.root(variable);
            let demand = if constraint.is_a("SDTCisSameAs") {
                self.unify(variable, at(constraint.int("Other")?), span)?;
                continue;
            } else if constraint.is_a("SDTypeRelation") {
                self.relations.push((constraint, variable, at(constraint.int("Other")?), span));
                continue;
            } else if constraint.is_a("SDTCisVT") {
                let ty = constraint.def("Type")?;
                self.variables[root].is_pointer |= ty.name() == "iPTR";
                demand(model.types.set(ty), ty.name())
            } else if constraint.is_a("SDTCisBool") {
                self.variables[root].is_boolean = true;
                demand(self.universe.booleans, "a boolean")
            } else if constraint.is_a("SDTCisInt") {
                demand(model.types.filter(Type::is_integer), "an integer")
            } else if constraint.is_a("SDTCisFP") {
                demand(model.types.filter(Type::is_float), "a floating-point type")
            } else if constraint.is_a("SDTCisVec") {
                demand(model.types.filter(Type::is_vector), "a vector")
            } else {
                demand(model.types.filter(|ty| !ty.is_vector()), "a scalar")
            };
            self.limit(variable, &demand)?;
        }
        Ok(())
    }

    /// Gives every node of a source tree a variable. Without `demands`, only what the operations imply is applied.
    pub fn source(&mut self, tree: &mut Tree<'a>, demands: bool) -> Result<()> {
        for child in &mut tree.children {
            self.source(child, demands)?;
        }
        tree.variable = self.fresh();
        if demands {
            tree.names.iter().try_for_each(|name| self.bind(name, tree.variable, tree.span))?;
            tree.demands.iter().try_for_each(|demand| self.limit(tree.variable, demand))?;
        }
        let Kind::Node(node) = tree.kind else { return Ok(()) };
        let operands: Vec<_> = tree.children.iter().map(|child| child.variable).collect();
        self.operation(node, tree.variable, &operands, tree.span)?;
        let info = &self.model.nodes.list[node];
        for check in &tree.checks {
            if let &Check::Inner(inner) = check {
                let least = self.model.types.list[inner].width + u32::from(!info.is("SideEffect"));
                let types = self.model.types.filter(|ty| ty.record.is_none() || ty.width >= least);
                let outer = if info.results == 0 { operands[0] } else { tree.variable };
                self.limit(
                    outer,
                    &Demand { types, span: tree.span, reason: "is too narrow for the inner type".into() },
                )?;
            }
        }
        Ok(())
    }

    /// Applies the relations between types until nothing changes.
    pub fn solve(&mut self) -> Result<()> {
        loop {
            let mut changed = false;
            for (relation, a, b, span) in self.relations.clone() {
                let before = (self.types(a), self.types(b));
                let pairs = before.0.slots().flat_map(|x| before.1.slots().map(move |y| (x, y)));
                let (left, right): (Vec<_>, Vec<_>) = pairs.filter(|&(x, y)| self.holds(relation, x, y)).unzip();
                for (variable, slots, other) in [(a, left, before.1), (b, right, before.0)] {
                    let reason = format!("can't be combined with {}", self.model.types.describe(other));
                    self.limit(variable, &Demand { types: slots.into_iter().collect(), span, reason })?;
                }
                changed |= before != (self.types(a), self.types(b));
            }
            if !changed {
                return Ok(());
            }
        }
    }

    fn holds(&self, relation: Record<'a>, a: usize, b: usize) -> bool {
        let types = &self.model.types.list;
        let (x, y) = (types[a], types[b]);
        let unknown = x.record.is_none() || y.record.is_none();
        if x.is_special() || y.is_special() {
            false
        } else if relation.is_a("SDTCisSameSizeAs") {
            unknown || x.size() == y.size()
        } else if relation.is_a("SDTCisSameNumEltsAs") {
            x.is_vector() == y.is_vector() && (unknown || x.lanes == y.lanes)
        } else if relation.is_a("SDTCisOpSmallerThanOp") {
            unknown || x.width < y.width
        } else {
            let holds_lane = |ty: Type<'_>| !ty.is_vector() && ty.kind == y.kind && ty.width >= y.width;
            let narrowest = self.universe.types.slots().find(|&slot| holds_lane(types[slot]));
            if self.universe.is_legal { narrowest == Some(a) } else { !x.is_vector() && (unknown || holds_lane(x)) }
        }
    }
}
