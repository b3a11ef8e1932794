//! Turns a typed source tree into the sequence of tests that matches it.
//!
//! The root is in slot 0, and opening a node puts its operands in the next free slots. So two patterns whose tests
//! start alike agree on the slots that those tests fill.

use super::infer::{Inference, Universe};
use super::tree::{Check, Demand, Kind, Tree};
use crate::errors::{Result, fail};
use crate::fields::{Fields, constant_name};
use crate::model::Model;
use crate::snippet::{self, Meaning, Snippets};
use crate::table::Test;

/// As in the interpreter, less the room that opening a node writes over.
pub const SLOT_COUNT: u8 = 32 - 3;

/// A node of the source, and where the matcher has it.
pub struct Matched<'t, 'a> {
    pub tree: &'t Tree<'a>,
    pub slot: u8,
}

pub struct Tests<'t, 'a> {
    pub list: Vec<Test>,
    pub matched: Vec<Matched<'t, 'a>>,
    pub slots_used: u8,
    /// How much the pattern says.
    pub complexity: i64,
}

impl<'t, 'a> Tests<'t, 'a> {
    pub fn new(
        model: &Model<'a>,
        universe: Universe,
        inferred: &Inference<'_, 'a>,
        root: &'t Tree<'a>,
        snippets: &mut Snippets<'a>,
    ) -> Result<Self> {
        let mut known = Inference::new(model, universe);
        let mut shadow = root.clone();
        known.source(&mut shadow, false)?;
        let tests = Self { list: Vec::new(), matched: Vec::new(), slots_used: 1, complexity: 0 };
        let mut writer = Writer { model, universe, inferred, known, snippets, tests, late: Vec::new() };
        writer.visit(root, &shadow, 0)?;
        writer.tests.list.append(&mut writer.late);
        Ok(writer.tests)
    }

    pub fn find(&self, name: &str) -> Option<&Matched<'t, 'a>> {
        self.matched.iter().find(|matched| matched.tree.names.contains(&name))
    }

    /// What Rust in the pattern can name.
    pub fn scope(&self, model: &Model<'a>) -> Vec<(&'a str, Meaning, u8)> {
        let mut scope = vec![("root", Meaning::Value, 0), ("bits", Meaning::Width, 0)];
        for matched in &self.matched {
            let meaning = if matched.tree.is_constant(model) { Meaning::Constant } else { Meaning::Value };
            scope.extend(matched.tree.names.iter().map(|&name| (name, meaning, matched.slot)));
        }
        scope
    }
}

struct Writer<'w, 'm, 't, 'a> {
    model: &'m Model<'a>,
    universe: Universe,
    inferred: &'w Inference<'w, 'a>,
    /// What the operations and the tests so far say about types.
    known: Inference<'m, 'a>,
    snippets: &'w mut Snippets<'a>,
    tests: Tests<'t, 'a>,
    /// The costly tests, which come after all others.
    late: Vec<Test>,
}

impl<'t, 'a> Writer<'_, '_, 't, 'a> {
    /// `shadow` is `tree` with the variables of `known`.
    fn visit(&mut self, tree: &'t Tree<'a>, shadow: &Tree<'a>, slot: u8) -> Result<()> {
        if let Some(earlier) = tree.names.iter().find_map(|name| self.tests.find(name)) {
            if !tree.children.is_empty() {
                return fail("this node's name is taken", tree.span, "write just the name to match the same value");
            }
            let was_said = earlier.tree.kind != Kind::Any || matches!(tree.kind, Kind::Complex(_));
            self.tests.list.push(Test::Same(earlier.slot, slot));
            self.tests.complexity += 2;
            // Exchanging operands may have put the bare name before the place that says what it is.
            if tree.kind == Kind::Any || was_said {
                return Ok(());
            }
        }
        self.tests.matched.push(Matched { tree, slot });
        // Below the root the type comes first, so that patterns for different operations there share the test.
        if slot != 0 {
            self.test_type(tree, shadow, slot)?;
        }
        let first = self.tests.slots_used;
        match tree.kind {
            Kind::Any => {}
            Kind::Complex(record) => {
                if !record.flag("AlwaysMatches")? {
                    self.late.push(Test::Complex(slot, self.snippets.complex(record)?));
                    self.tests.complexity += 3;
                }
            }
            Kind::Node(node) => {
                self.tests.list.push(Test::Open { slot, node, first });
                self.tests.slots_used += tree.children.len() as u8;
                self.tests.complexity += 3;
                if self.tests.slots_used > SLOT_COUNT || tree.children.len() > 3 {
                    return fail("the pattern is too large", tree.span, format!("more than {SLOT_COUNT} nodes"));
                }
            }
        }
        if slot == 0 {
            self.test_type(tree, shadow, slot)?;
        }
        for &check in &tree.checks {
            self.check(check, slot)?;
        }
        if let Kind::Node(node) = tree.kind
            && let info = &self.model.nodes.list[node]
            && slot != 0
            && !info.is("Leaf")
            && !info.is("FreeToFold")
        {
            if self.universe.is_legal {
                self.tests.list.push(Test::Foldable(slot));
            } else if info.has_effect() {
                return fail("a rule can't look into a node with effects", tree.span, "only its root may have them");
            }
        }
        for ((child, shadow), slot) in tree.children.iter().zip(&shadow.children).zip(first..) {
            self.visit(child, shadow, slot)?;
        }
        Ok(())
    }

    fn test_type(&mut self, tree: &Tree<'a>, shadow: &Tree<'a>, slot: u8) -> Result<()> {
        self.known.solve()?;
        let types = self.inferred.types(tree.variable);
        // An operation below the root has not been tested yet, but all that it implies holds once it is.
        if self.known.types(shadow.variable) != types {
            self.tests.list.push(Test::Type(slot, types));
            self.known.limit(shadow.variable, &Demand { types, span: tree.span, reason: String::new() })?;
        }
        Ok(())
    }

    fn check(&mut self, check: Check<'a>, slot: u8) -> Result<()> {
        let (test, complexity) = match check {
            Check::Inner(inner) => (Test::Inner(slot, inner), 1),
            Check::Equals(value) => (Test::Equals(slot, value), 3),
            Check::InRange(range) => (Test::InRange(slot, range), 1),
            Check::Flag(flag) => (Test::HasFlag(slot, constant_name(flag)), 0),
            Check::OneUse => (Test::OneUse(slot), 0),
            Check::ConstantGuard(code) | Check::NodeGuard(code) => {
                let scope =
                    [("node", Meaning::Value, slot), ("imm", Meaning::Constant, slot), ("bits", Meaning::Width, slot)];
                self.late.push(Test::Guard(self.snippets.function(snippet::Kind::Guard, code, &scope)?));
                self.tests.complexity += 2;
                return Ok(());
            }
        };
        self.tests.list.push(test);
        self.tests.complexity += complexity;
        Ok(())
    }
}
