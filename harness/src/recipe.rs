//! How a target's programs are built and run.

use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Commands and flags are words that spaces separate; no shell sees them.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    #[serde(skip)]
    pub name: String,
    pub triple: String,
    /// For dagsel and llc alike.
    pub flags: String,
    /// Further flags, each set for another processor that `run` can stand in for.
    pub variants: Vec<String>,
    /// The relocation models, each with what the linker needs for it.
    pub models: BTreeMap<String, String>,
    pub llc_flags: String,
    pub clang_flags: String,
    pub mc_flags: String,
    /// A regular expression for the instructions whose operands allow more than `llvm-mc` does.
    pub mc_may_reject: String,
    /// The instructions that `llvm-mc` takes only together with others.
    pub mc_skipped: String,
    /// Whether our own assembler can't read its instructions, which start with no mnemonic.
    pub mc_only: bool,
    /// The instructions whose immediate can only be a symbol.
    pub mc_needs_symbol: String,
    /// Flags, each with a regular expression for the intrinsics that are run with them. The first allow all.
    pub intrinsic_variants: Vec<[String; 2]>,
    pub packages: String,
    pub pip: String,
    pub assemble: String,
    pub link: String,
    pub run: String,
    /// The C compiler that takes the place of llc on the other side of a call.
    pub abi_partner: Option<String>,
    /// The most IR instructions in one program, if the machine is small. A wide one counts once for each 32 bits.
    pub capacity: Option<usize>,
    /// If no argument can go on the stack: how many registers there are for them. A result then has one.
    pub argument_registers: Option<usize>,
    /// Words by which the compiler or the linker says that a program does not fit. `|` separates several.
    pub too_large: Option<String>,
    /// Absolute addresses, at each of which a program may use two bytes.
    pub free_addresses: Vec<u32>,
    /// What the fuzzer must leave out, for want of routines in the target's libraries.
    pub without: String,
    /// The programs of `tests/run` that the machine or its libraries can't run.
    pub lacks: String,
    /// If it can run only a few: those.
    pub runs: String,
    /// By name: files that the commands find in `{files}`.
    pub files: BTreeMap<String, String>,
}

impl Recipe {
    /// What tells dagsel or llc the target.
    pub fn target_flags(&self) -> String {
        format!("-mtriple={} {}", self.triple, self.flags)
    }

    /// Whether it can run a program of `tests/run`.
    pub fn can_run_test(&self, name: &str) -> bool {
        let has = |list: &str| list.split_whitespace().any(|it| it == name);
        self.can_run() && !has(&self.lacks) && (self.runs.is_empty() || has(&self.runs))
    }

    pub fn can_run(&self) -> bool {
        !self.run.is_empty()
    }

    /// Whether programs run with nothing but the system's C compiler.
    pub fn is_native(&self) -> bool {
        self.run == "{exe}" && self.triple.split('-').next() == Some(std::env::consts::ARCH)
    }
}

/// Those of all targets, whether or not they are built.
pub fn recipes() -> &'static [Recipe] {
    static ALL: LazyLock<Vec<Recipe>> = LazyLock::new(|| {
        let text = include_str!(concat!(env!("OUT_DIR"), "/run.toml"));
        let all: BTreeMap<String, Recipe> = toml::from_str(text).unwrap_or_else(|error| panic!("run.toml: {error}"));
        all.into_iter().map(|(name, recipe)| Recipe { name, ..recipe }).collect()
    });
    &ALL
}
