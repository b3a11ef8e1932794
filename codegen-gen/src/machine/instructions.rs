//! Instructions: their operands, constraints and properties.

use super::features::{FeatureTest, Features};
use super::operands::{Named, Operand, Range, Role};
use super::registers::Registers;
use crate::errors::{Errors, Result, error, fail, unknown};
use crate::fields::{Fields, Numbered, constant_name};
use dagsel_dsl::{DagArg, Record, Records, Span};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

const PROPERTIES: &[(&str, &str)] = &[
    ("mayLoad", "MAY_LOAD"),
    ("mayStore", "MAY_STORE"),
    ("hasSideEffects", "SIDE_EFFECTS"),
    ("isCall", "CALL"),
    ("isReturn", "RETURN"),
    ("isBranch", "BRANCH"),
    ("isBarrier", "BARRIER"),
    ("hasDelaySlot", "DELAY_SLOT"),
    ("isCommutable", "COMMUTABLE"),
    ("readsOnlyZeroAndSign", "READS_ONLY_ZERO_AND_SIGN"),
    ("setsFlagsFromResult", "FLAGS_FROM_RESULT"),
    ("testsRegister", "TESTS_REGISTER"),
];

pub struct Instruction<'a> {
    pub record: Record<'a>,
    /// Outputs, then inputs, with compound operands flattened.
    pub operands: Vec<Operand<'a>>,
    pub named: Vec<Named<'a>>,
    pub outputs: usize,
    pub features: FeatureTest,
    pub reads_flags: bool,
    pub writes_flags: bool,
}

impl<'a> Instruction<'a> {
    pub fn inputs(&self) -> impl Iterator<Item = &Named<'a>> {
        self.named.iter().filter(|named| named.first >= self.outputs)
    }

    pub fn parts(&self, named: &Named<'a>) -> &[Operand<'a>] {
        &self.operands[named.first..][..named.count]
    }

    pub fn find(&self, name: &str, span: Span) -> Result<&Named<'a>> {
        let found = self.named.iter().find(|named| named.name == name);
        found.ok_or_else(|| unknown("operand", name, span, self.named.iter().map(|named| named.name)))
    }

    pub fn properties(&self) -> Result<TokenStream> {
        let mut names = Vec::new();
        for &(field, name) in PROPERTIES {
            names.extend(self.record.flag(field)?.then_some(name));
        }
        names.extend(self.reads_flags.then_some("READS_FLAGS"));
        names.extend(self.writes_flags.then_some("WRITES_FLAGS"));
        let names = names.iter().map(|name| format_ident!("{name}"));
        Ok(quote!(Properties(0) #(.union(Properties::#names))*))
    }

    fn set_role(&mut self, name: &str, from: Role, to: Role) -> Result<usize> {
        let span = self.record.place("Constraints");
        let index = self.find(name.trim().trim_start_matches('$'), span)?.first;
        match &mut self.operands[index] {
            Operand::Register { role, .. } if *role == from => *role = to,
            _ => {
                return fail(format!("`{}` can't be constrained so", name.trim()), span, "expected `$input = $output`");
            }
        }
        Ok(index)
    }

    fn constrain(&mut self) -> Result<()> {
        let mut ties = Vec::new();
        for constraint in self.record.text("Constraints")?.split(',').map(str::trim).filter(|text| !text.is_empty()) {
            if let Some(output) = constraint.strip_prefix("@earlyclobber") {
                self.set_role(output, Role::Def, Role::EarlyDef)?;
            } else if let Some((input, output)) = constraint.split_once('=') {
                ties.push((
                    self.set_role(output, Role::Def, Role::TiedDef)?,
                    self.set_role(input, Role::Use, Role::TiedUse)?,
                ));
            } else {
                let help = "expected `$input = $output` or `@earlyclobber $output`";
                return fail(format!("unknown constraint `{constraint}`"), self.record.place("Constraints"), help);
            }
        }
        ties.sort_unstable();
        if !ties.is_sorted_by_key(|&(_, input)| input) {
            return fail(
                "tied inputs must be in the order of their outputs",
                self.record.place("Constraints"),
                "these cross",
            );
        }
        Ok(())
    }
}

pub struct Instructions<'a> {
    pub numbers: Numbered<'a>,
    pub list: Vec<Instruction<'a>>,
}

impl<'a> Instructions<'a> {
    pub fn read(
        records: &'a Records,
        features: &Features<'a>,
        registers: &Registers<'a>,
        relocations: &Numbered<'a>,
        errors: &mut Errors,
    ) -> Option<Self> {
        let numbers = Numbered::new(records, "Instruction");
        let stand_in = |record| {
            let (operands, named, outputs, features, reads_flags, writes_flags) = Default::default();
            Instruction { record, operands, named, outputs, features, reads_flags, writes_flags }
        };
        let list = errors.each_or(numbers.iter(), stand_in, |record| {
            let has_flags = |field| Ok::<_, Box<_>>(record.defs(field)?.iter().any(|r| r.is_a("FlagsRegister")));
            if record.defs("Uses")?.iter().any(|register| !register.is_a("FlagsRegister")) {
                return fail(
                    "`Uses` is only for the flags",
                    record.place("Uses"),
                    "make the register an input operand",
                );
            }
            let mut instruction = Instruction {
                record,
                operands: Vec::new(),
                named: Vec::new(),
                outputs: 0,
                features: features.test(record)?,
                reads_flags: has_flags("Uses")?,
                writes_flags: has_flags("Defs")?,
            };
            for (field, role) in [("OutOperandList", Role::Def), ("InOperandList", Role::Use)] {
                instruction.outputs = instruction.operands.len();
                for argument in record.dag(field)?.args() {
                    let (first, span) = (instruction.operands.len(), argument.span);
                    let record = flatten(registers, relocations, &argument, role, &mut instruction.operands)?;
                    let Some(name) = argument.name.filter(|name| instruction.find(name, span).is_err()) else {
                        return fail("each operand needs a name of its own", span, "write `:$name` after it");
                    };
                    instruction.named.push(Named {
                        name,
                        record,
                        span,
                        first,
                        count: instruction.operands.len() - first,
                    });
                }
            }
            instruction.constrain()?;
            Ok(instruction)
        });
        Some(Self { numbers, list })
    }

    pub fn path(&self, opcode: usize) -> TokenStream {
        let name = constant_name(self.list[opcode].record);
        quote!(opcode::#name)
    }
}

fn flatten<'a>(
    registers: &Registers<'a>,
    relocations: &Numbered<'a>,
    argument: &DagArg<'a>,
    role: Role,
    operands: &mut Vec<Operand<'a>>,
) -> Result<Record<'a>> {
    let mistake = || {
        let diagnostic =
            error(format!("`{}` is not a kind of operand", argument.value), argument.span, "declared here");
        diagnostic
            .help("outputs are classes or allocatable registers; inputs may also be immediates or compound operands")
    };
    let record = argument.value.as_def().ok_or_else(mistake)?;
    if let Some(operand) = registers.operand(record, role) {
        operands.push(operand);
    } else if role == Role::Def {
        return Err(mistake().into());
    } else if record.is_a("BranchTarget") {
        operands.push(Operand::Label(Range::of(record)?, relocations.number(record.def("Fixup")?)));
    } else if record.is_a("Immediate") {
        operands.push(Operand::Immediate(Range::of(record)?));
    } else if record.is_a("CompoundOperand") {
        for part in record.dag("MIOperandInfo")?.args() {
            flatten(registers, relocations, &part, role, operands)?;
        }
    } else {
        return Err(mistake().into());
    }
    Ok(record)
}
