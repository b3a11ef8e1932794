//! Puts the generated files together.

use crate::analysis::Analysis;
use crate::checks;
use crate::errors::{Errors, Result, fail};
use crate::fields::Fields;
use crate::machine::Machine;
use crate::machine::features::FeatureTest;
use crate::model::Model;
use crate::pattern::rule;
use crate::pattern::selection::Selector;
use crate::snippet::Snippets;
use crate::table::{Entry, matcher, rank};
use dagsel_dsl::{Record, Records};
use proc_macro2::TokenStream;
use quote::quote;

pub fn is_in_prelude(records: &Records, record: Record<'_>) -> bool {
    let outermost = record.instantiations().last().copied().unwrap_or(record.span());
    let file = records.sources().location(outermost).file;
    crate::PRELUDE.iter().any(|(name, _)| *name == file)
}

/// One generated file.
pub struct File {
    pub tables: TokenStream,
    /// The functions for `[{ }]` blocks, which keep their lines.
    pub functions: String,
}

impl File {
    /// Laid out for a person, with the comments in the tables.
    pub fn readable(self) -> String {
        let file = syn::parse2(self.tables).expect("generated tokens are made of parsed parts");
        let uncommented = |line: &str| match line.trim_start().starts_with("///") {
            true => line.replacen("///", "//", 1),
            false => line.into(),
        };
        prettyplease::unparse(&file).split_inclusive('\n').map(uncommented).collect::<String>() + &self.functions
    }

    pub fn compact(self) -> String {
        format!("{}\n{}", self.tables, self.functions)
    }
}

/// The entries of all the records that have no mistake, ranked.
fn entries<'a>(
    records: impl Iterator<Item = Record<'a>>,
    errors: &mut Errors,
    mut compile: impl FnMut(Record<'a>) -> Result<Vec<Entry<'a>>>,
) -> Vec<Entry<'a>> {
    rank(records.filter_map(|record| errors.note(record, compile(record))).flatten().collect())
}

/// The ranked entries of the prelude's rules of one class, or with a machine those of the target's own.
fn rule_entries<'a>(
    model: &Model<'a>,
    machine: Option<&Machine<'a>>,
    class: &str,
    snippets: &mut Snippets<'a>,
    errors: &mut Errors,
) -> Vec<Entry<'a>> {
    let entries = entries(own(model.records, class, machine.is_some()), errors, |record| {
        let features = machine.map_or(Ok(FeatureTest::default()), |machine| machine.features.test(record))?;
        rule::compile(model, record, features, snippets)
    });
    checks::repeated_rules(&entries, errors);
    entries
}

fn own<'a>(records: &'a Records, class: &str, is_target: bool) -> impl Iterator<Item = Record<'a>> + use<'a> {
    records.derived_from(class).filter(move |&record| is_in_prelude(records, record) != is_target)
}

/// The tables of combines, expansions and library calls: the target's own if there is one, or else the prelude's.
/// Gives the expansions as entries too.
fn rules<'a>(
    model: &Model<'a>,
    machine: Option<&Machine<'a>>,
    snippets: &mut Snippets<'a>,
    errors: &mut Errors,
) -> (TokenStream, Vec<Entry<'a>>) {
    let [combines, entries] = ["Combine", "Expand"].map(|class| rule_entries(model, machine, class, snippets, errors));
    let libcalls = own(model.records, "Libcall", machine.is_some());
    let libcalls = errors.each_or(libcalls, |_| quote!(), |record| libcall(model, record));
    let (combines, expansions) = (matcher(model, &combines), matcher(model, &entries));
    (quote!(Rules { combines: #combines, expansions: #expansions, libcalls: &[#(#libcalls),*] }), entries)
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

pub fn generic(records: &Records, errors: &mut Errors) -> Option<[File; 2]> {
    let model = Model::read(records, errors)?;
    let mut snippets = Snippets::new(records);
    let (rules, _) = rules(&model, None, &mut snippets, errors);
    let (types, ops, op_table) = (model.types.declarations(), model.nodes.constants(), model.nodes.table());
    let tables = quote!(pub static GENERIC: Rules = #rules; #[cfg(test)] pub static OPS: &[OpInfo] = #op_table;);
    Some([File { tables: quote!(#types #ops), functions: String::new() }, File { tables, functions: snippets.text }])
}

pub fn target(
    records: &Records,
    is_commented: bool,
    analysis: Option<&mut Analysis>,
    errors: &mut Errors,
) -> Option<File> {
    let model = Model { is_commented, ..Model::read(records, errors)? };
    let machine = Machine::read(&model, errors)?;
    let mut snippets = Snippets::new(records);
    let tables = machine.tables(&model, errors);
    checks::encodings(&machine, errors);
    let (rules, mut expansions) = rules(&model, Some(&machine), &mut snippets, errors);
    let selector = Selector { model: &model, machine: &machine };
    let patterns = records.defs().filter(|record| record.is_a("Pat") || record.is_a("Instruction"));
    let patterns = entries(patterns, errors, |record| selector.compile(record, &mut snippets));
    checks::beaten_patterns(&machine, &patterns, errors);
    expansions.extend(rule_entries(&model, None, "Expand", &mut Snippets::new(records), errors));
    checks::coverage(&model, &machine, &patterns, &expansions, errors);
    if let Some(analysis) = analysis {
        let combines =
            rule_entries(&model, Some(&machine), "Combine", &mut Snippets::new(records), &mut Errors::default());
        let typing = |Entry { summary, .. }: &Entry<'_>| {
            (summary.written.source.span, summary.written.record.span(), summary.typed.clone())
        };
        analysis.typings.extend(patterns.iter().chain(&expansions).chain(&combines).map(typing));
        if let Some(features) = &analysis.features {
            let report = checks::report(&model, &machine, &patterns, &expansions, features);
            analysis.report = report.map_err(|error| errors.push(*error)).unwrap_or_default();
        }
    }
    let unsupported = errors.each(records.derived_from("Unsupported"), |record| {
        let ops = record.defs("Nodes")?.into_iter().map(|node| model.nodes.path(model.nodes.numbers.number(node)));
        let (types, reason) = (model.types.field(record, "Types")?, record.text("Reason")?);
        Ok(quote!(Unsupported(&[#(#ops),*], #types, #reason)))
    });
    let selection = matcher(&model, &patterns);
    let covered = patterns.iter().filter_map(|Entry { summary, origin, .. }| {
        let ([first, second], features) = (summary.covers?, summary.written.features);
        let keys = || [first, second].into_iter().filter(|key| key.0 != !0).map(|key| model.types.describe(key));
        let comment = model.comment(|| format!("{} by {origin}", keys().collect::<Vec<_>>().join(" with ")));
        let op = model.nodes.path(summary.node);
        Some(quote!(#comment Covered(#op, [#first, #second], #features)))
    });
    let identity = errors.only(records, "Target", |record| {
        let architectures = record.list("Architectures", |value| value.as_str())?;
        let (summary, data_layout) = (record.text("Description")?, record.text("DataLayout")?);
        let (processor, unaligned) = (record.def("DefaultProcessor")?.text("Name")?, record.flag("UnalignedAccess")?);
        let strict = record.int::<u32>("StrictAlignment")?;
        let order = record.def("Scheduling")?.ident("Order")?;
        let suits_all = record.flag("DefaultSuitsAll")?;
        let (has_library, triple_ending) = (record.flag("HasLibrary")?, record.text("TripleEnding")?);
        let refused = record.list("RefusedFeatures", |value| value.as_str())?;
        Ok(quote! {
            default_suits_all: #suits_all, summary: #summary, architectures: &[#(#architectures),*],
            data_layout: #data_layout, default_processor: #processor, unaligned_access: #unaligned,
            strict_alignment: #strict, order: Order::#order, has_library: #has_library, triple_ending: #triple_ending,
            refused_features: &[#(#refused),*]
        })
    })?;
    let latencies = errors.each(records.derived_from("Instruction"), |record| record.int::<u8>("Latency"));
    let (tables, unsupported, latencies) = (tables?, unsupported?, latencies?);
    let (ops, op_table) = (model.nodes.constants(), model.nodes.table());
    let (constants, legal_types) = (machine.constants(), machine.registers.type_table(&model));
    let tables = quote! {
        pub static DESCRIPTION: Description = Description {
            #identity, target: &TARGET, ops: #op_table, legal_types: #legal_types, covered: &[#(#covered),*],
            unsupported: &[#(#unsupported),*], rules: #rules, selection: #selection,
            latencies: &[#(#latencies),*],
        };
        static TARGET: Target = #tables;
        #ops #constants
    };
    Some(File { tables, functions: snippets.text })
}
