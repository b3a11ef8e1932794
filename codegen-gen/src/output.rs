//! Puts the generated files together.

use crate::errors::{Errors, Result, fail};
use crate::fields::Fields;
use crate::machine::Machine;
use crate::machine::features::FeatureTest;
use crate::model::Model;
use crate::pattern::rule;
use crate::pattern::selection::{Covered, Selector};
use crate::snippet::Snippets;
use crate::table::matcher;
use dagsel_dsl::{Record, Records};
use proc_macro2::TokenStream;
use quote::quote;

pub fn is_in_prelude(records: &Records, record: Record<'_>) -> bool {
    let outermost = record.instantiations().last().copied().unwrap_or(record.span());
    let file = records.sources().location(outermost).file;
    crate::PRELUDE.iter().any(|(name, _)| *name == file)
}

/// The tables of combines, expansions and library calls: the target's own if there is one, or else the prelude's.
fn rules<'a>(
    model: &Model<'a>,
    machine: Option<&Machine<'a>>,
    snippets: &mut Snippets<'a>,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let records = model.records;
    let own = |class| records.derived_from(class).filter(|&record| is_in_prelude(records, record) == machine.is_none());
    let [combines, expansions] = ["Combine", "Expand"].map(|class| {
        errors.each(own(class), |record| {
            let features = machine.map_or(Ok(FeatureTest::default()), |machine| machine.features.test(record))?;
            rule::compile(model, record, features, snippets)
        })
    });
    let libcalls = errors.each(own("Libcall"), |record| libcall(model, record))?;
    let [combines, expansions] =
        [combines?, expansions?].map(|all| matcher(model, all.into_iter().flatten().collect()));
    Some(quote!(Rules { combines: #combines, expansions: #expansions, libcalls: &[#(#libcalls),*] }))
}

fn libcall<'a>(model: &Model<'a>, record: Record<'a>) -> Result<TokenStream> {
    let node = model.nodes.numbers.number(record.def("Node")?);
    let mut types: Vec<_> = record.defs("Types")?.into_iter().map(|ty| model.types.path(model.types.set(ty))).collect();
    let wanted = model.nodes.list[node].keys.len();
    if types.len() != wanted {
        return fail(format!("the operation needs {wanted} types"), record.span(), format!("{} given", types.len()));
    }
    types.resize(2, Some(quote!(Ty::VOID)));
    let (op, name) = (model.nodes.path(node), record.text("Name")?);
    Ok(quote!(Libcall(#op, [#(#types),*], #name)))
}

pub fn generic(records: &Records, errors: &mut Errors) -> Option<[TokenStream; 2]> {
    let model = Model::read(records, errors)?;
    let mut snippets = Snippets::new(records);
    let rules = rules(&model, None, &mut snippets, errors)?;
    let (types, ops) = (model.types.declarations(), model.nodes.constants());
    Some([quote!(#types #ops), quote!(pub static GENERIC: Rules = #rules; #snippets)])
}

pub fn target(records: &Records, errors: &mut Errors) -> Option<[TokenStream; 1]> {
    let model = Model::read(records, errors)?;
    let machine = Machine::read(&model, errors)?;
    let mut snippets = Snippets::new(records);
    let tables = machine.tables(&model, errors);
    let rules = rules(&model, Some(&machine), &mut snippets, errors);
    let mut selector = Selector { model: &model, machine: &machine, covered: Vec::new() };
    let patterns = records.defs().filter(|record| record.is_a("Pat") || record.is_a("Instruction"));
    let selection = errors.each(patterns, |record| selector.compile(record, &mut snippets));
    let selection = matcher(&model, selection?.into_iter().flatten().collect());
    let covered = selector.covered.iter().map(|Covered { node, keys: [first, second], features }| {
        let op = model.nodes.path(*node);
        quote!(Covered(#op, [#first, #second], #features))
    });
    let identity = errors.only(records, "Target", |record| {
        let architectures = record.list("Architectures", |value| value.as_str())?;
        let (summary, abi, data_layout) =
            (record.text("Description")?, record.text("Abi")?, record.text("DataLayout")?);
        let (processor, unaligned) = (record.def("DefaultProcessor")?.text("Name")?, record.flag("UnalignedAccess")?);
        Ok(quote! {
            summary: #summary, architectures: &[#(#architectures),*], abi: #abi, data_layout: #data_layout,
            default_processor: #processor, unaligned_access: #unaligned
        })
    })?;
    let (tables, rules) = (tables?, rules?);
    let (ops, op_table) = (model.nodes.constants(), model.nodes.table());
    let (constants, legal_types) = (machine.constants(), machine.registers.type_table(&model));
    Some([quote! {
        pub static DESCRIPTION: Description = Description {
            #identity, target: &TARGET, ops: #op_table, legal_types: #legal_types, covered: &[#(#covered),*],
            rules: #rules, selection: #selection,
        };
        static TARGET: Target = #tables;
        #ops #constants #snippets
    }])
}
