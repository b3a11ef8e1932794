//! Mistakes within one pattern or rule that compiling it does not run into.

use super::infer::Inference;
use super::tree::{Check, Kind, Tree};
use super::{Variant, Written};
use crate::errors::{Result, error, refuse};
use crate::fields::Fields;
use crate::machine::operands::Range;
use crate::model::Model;
use crate::model::nodes::Node;
use crate::snippet::Code;
use dagsel_dsl::{Dag, DagArg, Record, Span};

fn node_of<'m, 'a>(model: &'m Model<'a>, tree: &Tree<'a>) -> Option<&'m Node<'a>> {
    if let Kind::Node(node) = tree.kind { Some(&model.nodes.list[node]) } else { None }
}

/// The bits of the widest type that the value can have, if that is known and less than 64.
fn widest(model: &Model<'_>, inference: &Inference<'_, '_>, tree: &Tree<'_>) -> u32 {
    let types = inference.types(tree.variable).slots().map(|slot| model.types.list[slot]);
    types.map(|ty| if ty.record.is_some() { ty.width.min(64) } else { 64 }).max().unwrap_or(64)
}

/// A dag and all dags and arguments in it.
fn parts(dag: Dag<'_>) -> Vec<DagArg<'_>> {
    let mut parts = vec![DagArg { value: dag.as_value(), name: None, span: dag.span() }];
    let mut next = 0;
    while let Some(part) = parts.get(next) {
        parts.extend(part.value.as_dag().map(Dag::args).unwrap_or_default());
        next += 1;
    }
    parts
}

pub fn constants_fit(model: &Model<'_>, inference: &Inference<'_, '_>, source: &Tree<'_>) -> Result<()> {
    for tree in source.walk() {
        for check in &tree.checks {
            let &Check::Equals(value) = check else { continue };
            let bits = widest(model, inference, tree);
            if !(-(1i128 << (bits - 1))..1 << bits).contains(&value.into()) {
                let label = format!("this is {}", model.types.describe(inference.types(tree.variable)));
                return refuse(format!("{value} does not fit its type"), tree.span, label, "write a smaller constant");
            }
        }
    }
    Ok(())
}

/// Every constant that `tree` matches must fit the operand. A guard proves nothing.
pub fn immediate_fits<'a>(
    model: &Model<'a>,
    variant: &Variant<'_, 'a>,
    tree: &Tree<'a>,
    operand: Range,
    span: Span,
) -> Result<()> {
    let is_lane = |parent: &&Tree<'a>| {
        let positions = node_of(model, parent).map_or(&[][..], |node| &node.constant_operands);
        positions.iter().any(|&position| parent.children.get(position).is_some_and(|it| std::ptr::eq(it, tree)))
    };
    // The operation bounds these by the number or the width of the lanes.
    if variant.source.walk().iter().any(is_lane) {
        return Ok(());
    }
    let whole = |signed| Range { width: widest(model, variant.inference, tree) as u8, signed, shift: 0, spare: 0 };
    let mut matched = whole(operand.signed);
    for check in &tree.checks {
        match *check {
            Check::Equals(value) => return operand.expect(value, span),
            Check::InRange(range) => matched = range,
            _ => {}
        }
    }
    let ((least, most), (lowest, highest)) = (matched.bounds(), whole(matched.signed).bounds());
    let (least, most) = (least.max(lowest), most.min(highest));
    let (first, last) = operand.bounds();
    if first <= least && most <= last && matched.shift >= operand.shift {
        return Ok(());
    }
    let steps = |shift: u8| if shift == 0 { String::new() } else { format!(", in steps of {}", 1u64 << shift) };
    let label = format!("this matches {least} to {most}{}", steps(matched.shift));
    let mut diagnostic = error("the constant may not fit its operand", tree.span, label)
        .secondary(span, format!("the operand holds {first} to {last}{}", steps(operand.shift)))
        .help("match it with the operand's `Immediate`, or pass it through an `SDNodeXForm`");
    if tree.checks.iter().any(|check| matches!(check, Check::ConstantGuard(_))) {
        diagnostic = diagnostic.note("nothing is assumed of a guard; an `ImmLeaf` can be an `Immediate` as well");
    }
    Err(diagnostic.into())
}

pub fn nothing_is_dropped<'a>(
    model: &Model<'a>,
    written: &Written<'a>,
    source: &Tree<'a>,
    guard: Option<Code<'a>>,
    is_repeated: &dyn Fn(&str) -> bool,
) -> Result<()> {
    let result = written.result().map_or_else(|| written.record.dag("InOperandList"), Ok)?;
    let words = |code: &'a str| code.split(|c: char| !c.is_alphanumeric() && c != '_');
    let parts = parts(result);
    let mut used: Vec<_> = parts.iter().filter_map(|part| part.value.as_str()).flat_map(words).collect();
    // Rust that is handed the root can reach all of it.
    if used.contains(&"root") {
        return Ok(());
    }
    used.extend(parts.iter().filter_map(|part| part.name).chain(guard.into_iter().flat_map(|code| words(code.text))));
    let mut pending = vec![source];
    while let Some(tree) = pending.pop() {
        if tree.may_be_dropped || tree.names.iter().any(|name| used.contains(name) || is_repeated(name)) {
            continue;
        }
        pending.extend(tree.children.iter().rev());
        let is_value = node_of(model, tree).is_none_or(|node| node.is("Leaf") && node.record.name() != "undef");
        let is_decided = |check: &Check<'_>| match check {
            Check::ConstantGuard(_) | Check::NodeGuard(_) => tree.names.is_empty(),
            check => matches!(check, Check::Equals(_)),
        };
        let is_guarded_root = std::ptr::eq(tree, source) && used.contains(&"root");
        if is_value && !is_guarded_root && !tree.checks.iter().any(is_decided) {
            let name = tree.names.first().copied().unwrap_or("");
            let what = if name.is_empty() { "an operand".into() } else { format!("`${name}`") };
            return Err(error(format!("the result drops {what}"), tree.span, "matched here")
                .secondary(result.span(), "not used here")
                .help(format!("use it, or name it `$_{name}` if it does not matter"))
                .into());
        }
    }
    Ok(())
}

/// A pattern may hold for several types, but an instruction reads or writes only so many bytes.
pub fn accesses_have_one_size(model: &Model<'_>, inference: &Inference<'_, '_>, source: &Tree<'_>) -> Result<()> {
    for tree in source.walk() {
        let types = match tree.kind {
            Kind::Node(node) if node == model.nodes.named("load") => inference.types(tree.variable),
            Kind::Node(node) if node == model.nodes.named("store") => inference.types(tree.children[0].variable),
            _ => continue,
        };
        let size = |slot: usize| model.types.list[slot].size();
        let types = types.and(model.types.filter(|ty| !ty.is_special()));
        if types.slots().map(size).min() != types.slots().map(size).max() {
            let label = format!("it can be {}, which differ in size", model.types.describe(types));
            return refuse(
                "the type of this access can't be inferred",
                tree.span,
                label,
                "state it, as in `(i32 ...)`",
            );
        }
    }
    Ok(())
}

pub fn effects_agree<'a>(model: &Model<'a>, written: &Written<'a>, source: &Tree<'a>) -> Result<()> {
    let instructions: Vec<Record<'a>> = written.result().map_or(vec![written.record], |result| {
        let operators = parts(result).into_iter().filter_map(|part| part.value.as_dag()?.operator().as_def());
        operators.filter(|record| record.is_a("Instruction")).collect()
    });
    let with_flag = |field| instructions.iter().copied().find(|record| record.flag(field).unwrap_or(false));
    let trees = source.walk();
    let with_property = |name| trees.iter().find(|tree| node_of(model, tree).is_some_and(|node| node.is(name)));
    // Nothing moves past these, so their instructions may do more than the operation says.
    let is_ordered = with_property("SideEffect").is_some();
    // A constant or an address may come from a table.
    let is_constant = node_of(model, source).is_some_and(|node| node.is("Leaf"))
        || trees.iter().any(
            |tree| matches!(tree.kind, Kind::Node(node) if model.nodes.list[node].record.name().ends_with("_symbol")),
        );
    for (property, field, verb) in [("MayLoad", "mayLoad", "reads"), ("MayStore", "mayStore", "writes")] {
        match (with_property(property), with_flag(field)) {
            (Some(tree), None) if !is_ordered || with_flag("hasSideEffects").is_none() => {
                let message = format!("the pattern {verb} memory, but its instruction does not");
                let declared = instructions.first().map_or(Span::default(), |record| record.span());
                return Err(error(message, tree.span, format!("this {verb} memory"))
                    .secondary(declared, format!("has no `{field}`"))
                    .help(format!("give the instruction `let {field} = true;`"))
                    .into());
            }
            (None, Some(instruction)) if !(is_ordered || is_constant && field == "mayLoad") => {
                let message = format!("the instruction {verb} memory, but its pattern does not");
                return Err(error(message, written.source.span, format!("nothing here {verb} memory"))
                    .secondary(instruction.place(field), format!("set for `{instruction}`"))
                    .help(format!("match the access too, or clear `{field}`"))
                    .into());
            }
            _ => {}
        }
    }
    Ok(())
}
