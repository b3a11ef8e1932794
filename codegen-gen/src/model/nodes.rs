//! The operations of the DAG: the prelude's, then the target's own.

use crate::errors::{Errors, Result, fail, unknown};
use crate::fields::{Fields, Numbered, constant_name, number};
use dagsel_dsl::{Record, Records};
use proc_macro2::TokenStream;
use quote::quote;

pub struct Node<'a> {
    pub record: Record<'a>,
    pub results: usize,
    /// `None` if it takes any number.
    pub operands: Option<usize>,
    pub constraints: Vec<Record<'a>>,
    /// Positions among the results and operands.
    pub keys: Vec<usize>,
    pub constant_operands: Vec<usize>,
    /// The operation that gives the same with the first two operands exchanged.
    pub swapped: Option<usize>,
    pub inverse: Option<usize>,
    properties: Vec<&'a str>,
}

impl Node<'_> {
    /// Takes the name of a property without its `SDNP`.
    pub fn is(&self, property: &str) -> bool {
        self.properties.contains(&property)
    }

    pub fn has_effect(&self) -> bool {
        self.is("MayLoad") || self.is("MayStore") || self.is("SideEffect")
    }
}

pub struct Nodes<'a> {
    pub numbers: Numbered<'a>,
    pub list: Vec<Node<'a>>,
}

impl<'a> Nodes<'a> {
    pub fn read(records: &'a Records, errors: &mut Errors) -> Self {
        let numbers = Numbered::new(records, "SDNode");
        let stand_in = |record| {
            let (operands, constraints, keys, constant_operands, swapped, inverse, properties) = Default::default();
            Node { record, results: 1, operands, constraints, keys, constant_operands, swapped, inverse, properties }
        };
        let list = errors.each_or(numbers.iter(), stand_in, |record| read_node(records, &numbers, record));
        Self { numbers, list }
    }

    /// The number of one of the prelude's nodes.
    pub fn named(&self, name: &str) -> usize {
        self.list.iter().position(|node| node.record.name() == name).expect("the prelude declares it")
    }

    pub fn path(&self, node: usize) -> TokenStream {
        let name = constant_name(self.list[node].record);
        quote!(op::#name)
    }

    /// A module `op` with a constant for each operation.
    pub fn constants(&self) -> TokenStream {
        let names = self.numbers.iter().map(constant_name);
        let numbers = (0..self.list.len()).map(number);
        quote!(#[allow(dead_code)] pub mod op { use super::Op; #(pub const #names: Op = Op(#numbers);)* })
    }

    pub fn table(&self) -> TokenStream {
        let rows = self.list.iter().map(|node| {
            let name = node.record.name();
            let (reads, writes) = (node.is("MayLoad"), node.is("MayStore") || node.is("SideEffect"));
            let structural = node.is("Structural");
            let key = |index: usize| match node.keys.get(index) {
                None if index == 1 && node.is("InnerType") => quote!(Key::Inner),
                None => quote!(Key::None),
                Some(&position) if position < node.results => quote!(Key::Result),
                Some(&position) => {
                    let operand = number(position - node.results);
                    quote!(Key::Operand(#operand))
                }
            };
            let (first, second) = (key(0), key(1));
            let [swapped, inverse] = [node.swapped, node.inverse]
                .map(|other| other.map(|other| self.path(other)).map_or(quote!(None), |path| quote!(Some(#path))));
            quote! {
                OpInfo {
                    name: #name, reads: #reads, writes: #writes, structural: #structural,
                    keys: [#first, #second], swapped: #swapped, inverse: #inverse,
                }
            }
        });
        quote!(&[#(#rows),*])
    }
}

fn read_node<'a>(records: &'a Records, numbers: &Numbered<'a>, record: Record<'a>) -> Result<Node<'a>> {
    let profile = record.def("Profile")?;
    let positions = |record: Record<'a>, field| record.list(field, |value| usize::try_from(value.as_int()?).ok());
    let related = |field| match record.text(field)? {
        "" => Ok(None),
        name => records
            .def(name)
            .and_then(|other| numbers.find(other))
            .map(Some)
            .ok_or_else(|| unknown("node", name, record.place(field), numbers.iter().map(|known| known.name()))),
    };
    let mut node = Node {
        record,
        results: profile.int("NumResults")?,
        operands: profile.int::<i64>("NumOperands")?.try_into().ok(),
        constraints: profile.defs("Constraints")?,
        keys: positions(profile, "LegalityKeys")?,
        constant_operands: positions(record, "ConstantOperands")?,
        swapped: related("Swapped")?,
        inverse: related("Inverse")?,
        properties: record.defs("Properties")?.iter().map(|p| p.name().trim_start_matches("SDNP")).collect(),
    };
    if node.is("Commutative") {
        node.swapped = Some(numbers.number(record));
    }
    if node.results > 1 || node.operands > Some(3) {
        return fail("a node has at most one result and three operands", record.span(), "has more");
    }
    if node.swapped.is_some() && node.operands < Some(2) {
        return fail("only two operands can be exchanged", record.span(), "has fewer");
    }
    let mut mentioned = node.keys.clone();
    for constraint in &node.constraints {
        mentioned.push(constraint.int("Operand")?);
        mentioned.extend(constraint.int::<usize>("Other").ok());
    }
    match mentioned.into_iter().find(|&position| position >= node.results + node.operands.unwrap_or(0)) {
        Some(position) => fail(format!("the node has no operand {position}"), profile.span(), "its profile names one"),
        None => Ok(node),
    }
}
