//! The source side of a pattern as a tree, with fragments written out.

use crate::errors::{Result, error, fail, refuse};
use crate::fields::{Fields, operator};
use crate::machine::operands::Range;
use crate::model::Model;
use crate::model::types::TypeSet;
use crate::snippet::Code;
use dagsel_dsl::{Dag, DagArg, Record, Span, Value};

/// Bounds what fragments and commuting can multiply a pattern into.
const MOST_VARIANTS: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind<'a> {
    Node(usize),
    Any,
    Complex(Record<'a>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Check<'a> {
    Inner(usize),
    Equals(i64),
    InRange(Range),
    Flag(Record<'a>),
    OneUse,
    ConstantGuard(Code<'a>),
    NodeGuard(Code<'a>),
}

/// A limit on a type, and why.
#[derive(Clone)]
pub struct Demand {
    pub types: TypeSet,
    pub span: Span,
    pub reason: String,
}

#[derive(Clone)]
pub struct Tree<'a> {
    pub kind: Kind<'a>,
    pub children: Vec<Tree<'a>>,
    pub names: Vec<&'a str>,
    pub checks: Vec<Check<'a>>,
    pub demands: Vec<Demand>,
    pub span: Span,
    /// Whether its name starts with `_`, which says that the result need not use it.
    pub may_be_dropped: bool,
    /// Its type variable, once types are inferred.
    pub variable: usize,
}

impl<'a> Tree<'a> {
    fn new(kind: Kind<'a>, span: Span) -> Self {
        let (children, names, checks, demands) = Default::default();
        Self { kind, children, names, checks, demands, span, may_be_dropped: false, variable: 0 }
    }

    fn check(mut self, check: Check<'a>) -> Self {
        self.checks.push(check);
        self
    }

    /// Itself and all below it, parents first.
    pub fn walk(&self) -> Vec<&Tree<'a>> {
        std::iter::once(self).chain(self.children.iter().flat_map(Tree::walk)).collect()
    }

    pub fn is_constant(&self, model: &Model<'a>) -> bool {
        matches!(self.kind, Kind::Node(node) if matches!(model.nodes.list[node].record.name(), "imm" | "fpimm"))
    }

    /// Itself, and what it becomes with operands exchanged. Constants stay on the right, where the DAG keeps them.
    pub fn commuted(&self, model: &Model<'a>, is_repeated: &dyn Fn(&str) -> bool) -> Result<Vec<Tree<'a>>> {
        let children = self.children.iter().map(|child| child.commuted(model, is_repeated));
        let mut variants = with_each_choice(self, children.collect::<Result<_>>()?)?;
        let is_plain = |tree: &Tree<'_>| {
            tree.kind == Kind::Any && tree.checks.is_empty() && !tree.names.iter().any(|name| is_repeated(name))
        };
        if let Kind::Node(node) = self.kind
            && let Some(swapped) = model.nodes.list[node].swapped
            && !self.children[1].is_constant(model)
            && !self.children[..2].iter().all(is_plain)
        {
            for mut variant in variants.clone() {
                variant.kind = Kind::Node(swapped);
                variant.children.swap(0, 1);
                variants.push(variant);
            }
        }
        Ok(variants)
    }
}

fn with_each_choice<'a>(parent: &Tree<'a>, choices: Vec<Vec<Tree<'a>>>) -> Result<Vec<Tree<'a>>> {
    let mut trees = vec![Tree { children: Vec::new(), ..parent.clone() }];
    for options in choices {
        if trees.len() * options.len() > MOST_VARIANTS {
            return fail(
                format!("the pattern has more than {MOST_VARIANTS} variants"),
                parent.span,
                "they multiply here",
            );
        }
        let with = |tree: &Tree<'a>, option: &Tree<'a>| {
            let mut tree = tree.clone();
            tree.children.push(option.clone());
            tree
        };
        trees = trees.iter().flat_map(|tree| options.iter().map(move |option| with(tree, option))).collect();
    }
    Ok(trees)
}

pub fn expect_count(dag: Dag<'_>, wanted: usize) -> Result<()> {
    match dag.args().len() {
        found if found == wanted => Ok(()),
        found => refuse(
            format!("`{}` takes {wanted} operand{}", dag.operator(), if wanted == 1 { "" } else { "s" }),
            dag.span(),
            format!("{found} given"),
            match dag.operator().as_def().and_then(|record| record.dag("InOperandList").ok()) {
                Some(inputs) => format!("give its inputs `{inputs}` and no output, then the flags if it reads them"),
                None => (if found > wanted { "remove what is too much" } else { "add what is missing" }).into(),
            },
        ),
    }
}

/// The operation and inner type that an `SDNode` or `Narrow` record stands for.
pub fn operation<'a>(model: &Model<'a>, record: Record<'a>) -> Result<Option<(usize, Option<usize>)>> {
    if record.is_a("Narrow") {
        let node = model.nodes.numbers.number(record.def("Node")?);
        return Ok(Some((node, model.types.set(record.def("InnerType")?).only())));
    }
    Ok(model.nodes.numbers.find(record).map(|node| (node, None)))
}

/// The limit that a value type or register class puts on a type.
pub fn demand<'a>(model: &Model<'a>, record: Record<'a>, span: Span) -> Result<Option<Demand>> {
    let (types, reason) = if record.is_a("ValueType") {
        (model.types.set(record), format!("this is {}", record.name()))
    } else if record.is_a("RegisterClass") {
        let types = model.types.field(record, "RegTypes")?;
        (types, format!("{} holds {}", record.name(), model.types.describe(types)))
    } else {
        return Ok(None);
    };
    Ok(Some(Demand { types, span, reason }))
}

/// The trees that a source stands for; several if it uses fragments with alternatives.
pub fn parse<'a>(model: &Model<'a>, source: DagArg<'a>) -> Result<Vec<Tree<'a>>> {
    Parser { model, arguments: &[] }.value(source.value, source.name, source.span)
}

struct Parser<'p, 'a> {
    model: &'p Model<'a>,
    /// Inside a fragment: what its operand names stand for.
    arguments: &'p [(&'a str, Vec<Tree<'a>>)],
}

impl<'a> Parser<'_, 'a> {
    fn dag(&self, dag: Dag<'a>) -> Result<Vec<Tree<'a>>> {
        let (record, span) = (operator(dag)?, dag.operator_span());
        let arguments = dag.args().into_iter().map(|argument| self.value(argument.value, argument.name, argument.span));
        let mut children = arguments.collect::<Result<Vec<_>>>()?;
        let mut trees = if let Some((node, inner)) = operation(self.model, record)? {
            expect_count(dag, self.model.nodes.list[node].operands.unwrap_or(children.len()))?;
            let mut tree = Tree::new(Kind::Node(node), span);
            tree.checks.extend(inner.map(Check::Inner));
            with_each_choice(&tree, children)?
        } else if record.is_a("PatFrags") {
            expect_count(dag, record.dag("Operands")?.args().len())?;
            self.fragment(record, children)?
        } else {
            let demand = demand(self.model, record, span)?;
            let check = match record.name() {
                "one_use" => Some(Check::OneUse),
                _ if record.is_a("NodeFlag") => Some(Check::Flag(record)),
                _ if demand.is_some() => None,
                name => return fail(format!("`{name}` can't be matched"), span, "not a node, fragment or type"),
            };
            expect_count(dag, 1)?;
            let mut trees = children.remove(0);
            for tree in &mut trees {
                tree.checks.extend(check);
                tree.demands.extend(demand.clone());
            }
            trees
        };
        trees.iter_mut().for_each(|tree| tree.names.extend(dag.name()));
        Ok(trees)
    }

    fn fragment(&self, record: Record<'a>, children: Vec<Vec<Tree<'a>>>) -> Result<Vec<Tree<'a>>> {
        let names = record.dag("Operands")?.args().into_iter().map(|operand| operand.name.unwrap_or(""));
        let arguments: Vec<_> = names.zip(children).collect();
        let test = Code::field(record, "Test")?;
        let mut trees = Vec::new();
        for fragment in record.dags("Fragments")? {
            trees.extend(Parser { model: self.model, arguments: &arguments }.dag(fragment)?);
        }
        if !test.text.trim().is_empty() {
            trees.iter_mut().for_each(|tree| tree.checks.push(Check::NodeGuard(test)));
        }
        Ok(trees)
    }

    fn value(&self, value: Value<'a>, name: Option<&'a str>, span: Span) -> Result<Vec<Tree<'a>>> {
        if let Some((_, trees)) = self.arguments.iter().find(|(known, _)| Some(*known) == name) {
            let demand = value.as_def().map(|record| demand(self.model, record, span)).transpose()?.flatten();
            let mut trees = trees.clone();
            trees.iter_mut().for_each(|tree| tree.demands.extend(demand.clone()));
            return Ok(trees);
        }
        let mut trees = match (value.as_dag(), value.as_def(), value.as_int()) {
            (Some(dag), ..) => self.dag(dag)?,
            (_, Some(record), _) if record.is_a("PatFrags") && record.dag("Operands")?.args().is_empty() => {
                self.fragment(record, Vec::new())?
            }
            (_, Some(record), _) => vec![self.leaf(record, span)?],
            (.., Some(literal)) => vec![self.constant(span).check(Check::Equals(literal))],
            _ if value.is_unset() => vec![Tree::new(Kind::Any, span)],
            _ => return fail("this can't be matched", span, "expected a dag, a def or a number"),
        };
        for tree in &mut trees {
            tree.may_be_dropped |= name.is_some_and(|name| name.starts_with('_'));
            tree.names.extend(name.filter(|&name| name != "_"));
        }
        Ok(trees)
    }

    fn constant(&self, span: Span) -> Tree<'a> {
        Tree::new(Kind::Node(self.model.nodes.named("imm")), span)
    }

    fn leaf(&self, record: Record<'a>, span: Span) -> Result<Tree<'a>> {
        let typed = |mut tree: Tree<'a>, ty| -> Result<_> {
            tree.demands.extend(demand(self.model, ty, span)?);
            Ok(tree)
        };
        if record.is_a("ValueType") || record.is_a("RegisterClass") || record.name() == "node" {
            typed(Tree::new(Kind::Any, span), record)
        } else if record.is_a("BranchTarget") {
            Ok(Tree::new(Kind::Node(self.model.nodes.named("bb")), span))
        } else if record.is_a("ImmLeaf") {
            let mut tree = self.constant(span).check(Check::ConstantGuard(Code::field(record, "Test")?));
            tree.checks.extend(record.is_a("Immediate").then(|| Range::of(record)).transpose()?.map(Check::InRange));
            typed(tree, record.def("Type")?)
        } else if record.is_a("Immediate") {
            Ok(self.constant(span).check(Check::InRange(Range::of(record)?)))
        } else if record.is_a("ComplexPattern") {
            typed(Tree::new(Kind::Complex(record), span), record.def("Type")?)
        } else if let Some(node) = self.model.nodes.numbers.find(record)
            && self.model.nodes.list[node].operands == Some(0)
        {
            Ok(Tree::new(Kind::Node(node), span))
        } else {
            let diagnostic = error(format!("`{}` can't stand here", record.name()), span, "not an operand");
            Err(diagnostic.help("use a register class, a type, an immediate, a complex pattern or a leaf node").into())
        }
    }
}
