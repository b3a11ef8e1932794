//! Reads back from a matcher table what each of its entries matches.

use dagsel_backend::dag::{Flags, OpInfo, Ty};
use dagsel_backend::description::Description;
use dagsel_backend::matcher::{Matcher, Test};
use dagsel_backend::target::Range;

/// What the tests say of the node in one slot.
#[derive(Clone, Default)]
pub struct Node {
    pub op: Option<&'static OpInfo>,
    /// The slot of its first operand.
    pub first: usize,
    /// Empty if any will do.
    pub types: Vec<Ty>,
    pub inner: Option<u32>,
    pub equals: Option<i64>,
    pub range: Option<Range>,
    pub same_as: Option<usize>,
    pub flags: Vec<Flags>,
    pub is_complex: bool,
}

/// By slot. The root is the first.
#[derive(Clone)]
pub struct Tree {
    pub nodes: Vec<Node>,
}

impl Node {
    pub fn name(&self) -> &'static str {
        self.op.map_or("", |op| op.name)
    }

    pub fn has(&self, flag: Flags) -> bool {
        self.flags.iter().any(|flags| flags.has(flag))
    }
}

/// In the order of [`Description::rules`].
pub fn trees(description: &'static Description) -> Vec<Tree> {
    let rewrites = description.rewrites().into_iter().flat_map(|(_, table)| trees_of(description, table));
    rewrites.chain(trees_of(description, &description.selection)).collect()
}

fn trees_of<Action>(description: &'static Description, table: &Matcher<Action>) -> Vec<Tree> {
    table.paths().iter().map(|path| tree_of(description, table, path)).collect()
}

fn tree_of<Action>(description: &'static Description, table: &Matcher<Action>, path: &[Test]) -> Tree {
    let mut nodes = vec![Node::default(); 40];
    for &test in path {
        let at = usize::from;
        match test {
            Test::Open(slot, op, first) => {
                (nodes[at(slot)].op, nodes[at(slot)].first) = (Some(&description.ops[usize::from(op.0)]), at(first));
            }
            Test::Type(slot, ty) => nodes[at(slot)].types = vec![ty],
            Test::TypeIn(slot, set) => nodes[at(slot)].types = table.type_sets[usize::from(set)].types().collect(),
            Test::Inner(slot, ty) => nodes[at(slot)].inner = Some(ty.bits()),
            Test::Equals(slot, number) => nodes[at(slot)].equals = Some(table.numbers[usize::from(number)]),
            Test::InRange(slot, range) => nodes[at(slot)].range = Some(range),
            Test::Same(a, b) => {
                let (plain, other) = if nodes[at(a)].op.is_some() || nodes[at(a)].is_complex { (b, a) } else { (a, b) };
                let other = nodes[at(other)].same_as.unwrap_or(at(other));
                nodes[at(plain)].same_as = Some(other).filter(|&other| other != at(plain));
            }
            Test::HasFlags(slot, flags) => nodes[at(slot)].flags.push(flags),
            Test::Complex(slot, _) => nodes[at(slot)].is_complex = true,
            _ => {}
        }
    }
    // A test of either of two equal nodes is one of both.
    for slot in 0..nodes.len() {
        if let Some(other) = nodes[slot].same_as {
            nodes[other].is_complex |= nodes[slot].is_complex;
        }
    }
    Tree { nodes }
}
