//! Compiles, links and runs cases, many to an executable, and tells what became of each.

use dagsel_backend::description::Description;
use dagsel_harness::{Failure, Recipe, Tool, Workshop};
use std::cell::RefCell;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

/// The size of the array in which a case leaves its results.
pub const MEMORY_BYTES: usize = 4096;

/// Starts each line of the C source that a module of the mode `abi` ends with.
pub const C_LINE: &str = "; C: ";

const TOO_LARGE: &str = "the program does not fit in the machine";

/// What the memory holds when a case starts: mostly bytes at some edge.
pub fn initial_byte(at: usize) -> u8 {
    let [.., kind, any] = ((at % 256 + 1) as u32).pow(3).wrapping_mul(0x9E37_79B9).to_le_bytes();
    [0, 0, 0xFF, 0xFF, 0x80, 0x7F, 1].get(usize::from(kind % 12)).copied().unwrap_or(any)
}

/// Takes three bytes for each product, as those are most of a small machine's work.
pub fn checksum(bytes: &[u8]) -> u32 {
    bytes.chunks(3).fold(2_166_136_261, |sum, group| {
        let product = group
            .iter()
            .zip([0, 8, 16])
            .fold(sum, |sum, (&byte, at)| sum ^ u32::from(byte) << at)
            .wrapping_mul(16_777_619);
        product ^ product >> 16
    })
}

#[derive(Clone)]
pub struct Machine {
    pub recipe: &'static Recipe,
    pub description: &'static Description,
    pub pointer_bits: u32,
    pub big_endian: bool,
    /// The address space of code, if it has one of its own.
    pub code_space: Option<&'static str>,
    /// The most instructions in one executable.
    pub capacity: usize,
    /// The types, operations and other things that programs may not use.
    pub without: Vec<String>,
    /// Whether each trial must say which rules it used.
    pub counts_rules: bool,
    /// The compiler under test, if it is not the one in this command.
    pub compiler: Option<PathBuf>,
}

impl Machine {
    pub fn has(&self, name: &str) -> bool {
        self.without.iter().all(|other| other != name)
    }

    pub fn has_fences(&self) -> bool {
        self.has("atomics") && self.has("fences")
    }

    pub fn has_atomics_of(&self, bits: u32) -> bool {
        self.has("atomics") && bits <= self.pointer_bits && (bits >= 32 || self.has("narrow-atomics"))
    }

    /// The machine that this runs on, as far as llc needs to know it.
    pub fn host(&self) -> Option<Self> {
        let recipe = dagsel_harness::recipes().iter().find(|recipe| recipe.is_native())?;
        Some(Self { recipe, code_space: None, capacity: usize::MAX, ..self.clone() })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Compiler {
    Dagsel,
    Llc,
}

/// How to compile.
#[derive(Clone)]
pub struct Way {
    /// For the first module, and for the second if there is one.
    pub compilers: [Compiler; 2],
    pub level: u8,
    pub model: &'static str,
    pub variant: &'static str,
    pub is_assembly: bool,
    pub skipped: Vec<String>,
}

impl Way {
    pub fn by_llc(&self, level: u8) -> Self {
        Self { compilers: [Compiler::Llc; 2], level, is_assembly: false, skipped: Vec::new(), ..*self }
    }

    /// The options for one module, and the extension of what they make.
    pub fn flags(&self, recipe: &Recipe, part: usize) -> (String, &'static str) {
        let is_ours = self.compilers[part] == Compiler::Dagsel;
        let level = if is_ours || self.compilers[0] == self.compilers[1] { self.level } else { 2 };
        let (filetype, extension) = if is_ours && self.is_assembly { ("asm", "s") } else { ("obj", "o") };
        let (Self { model, variant, .. }, target) = (self, recipe.target_flags());
        let own =
            if is_ours { "-verify-machineinstrs" } else { &format!("-disable-symbolication {}", recipe.llc_flags) };
        let flags = format!("{target} {variant} -O{level} -relocation-model={model} -filetype={filetype} {own}");
        (flags.split_whitespace().collect::<Vec<_>>().join(" "), extension)
    }
}

#[derive(Clone, PartialEq, Debug)]
pub enum Outcome {
    Gave(u32),
    Crashed(String),
    /// It could not be compiled, assembled or linked.
    Refused(String),
}

impl Outcome {
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Refused(_))
    }

    pub fn is_too_large(&self) -> bool {
        matches!(self, Self::Refused(why) if why == TOO_LARGE)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gave(_) => f.write_str("wrong result"),
            Self::Crashed(how) => write!(f, "the program crashed or hung: {how}"),
            Self::Refused(why) => write!(f, "not compiled: {why}"),
        }
    }
}

#[derive(Default)]
pub struct Sources {
    pub modules: Vec<String>,
    /// For each line of the first module, if known: whose it is, and whether it is executed.
    pub lines: Vec<(usize, bool)>,
}

/// One use of a rule by the compiler.
pub struct Fired {
    pub line: usize,
    pub number: usize,
    pub is_combine: bool,
    pub origin: String,
}

pub struct Trial {
    pub outcome: Outcome,
    /// The numbers of the rules that made the code that was executed.
    pub rules: Vec<usize>,
}

/// A function, `caseN`, that leaves a known result in the memory.
pub trait Case: Clone {
    /// Whether its result says something of the target when it runs on another machine.
    const IS_PORTABLE: bool = false;

    fn sources(cases: &[&Self], lab: &Lab) -> Result<Sources, Failure>;

    /// Modules with a `main` that gives 0 if the result is right.
    fn self_checking(&self, lab: &Lab) -> Result<Vec<String>, Failure>;

    fn expected(&self) -> &[u8];

    /// What reduction lowers.
    fn weight(&self) -> (usize, usize);

    /// What counts against a machine's capacity.
    fn bulk(&self) -> usize {
        self.weight().0
    }

    /// What each edit from the one of this number on makes of it, with that number.
    fn smaller(&self, first: usize) -> impl Iterator<Item = (usize, Self)>;

    /// A tool other than dagsel and llc that gets the expected result, if there is one.
    fn witness(&self, lab: &Lab, way: &Way) -> Result<Option<&'static str>, Failure>;

    fn suits_llc(&self) -> bool {
        true
    }

    fn is_right(&self, outcome: &Outcome) -> bool {
        *outcome == Outcome::Gave(checksum(self.expected()))
    }
}

/// One thread's folder.
pub struct Lab<'a> {
    pub machine: &'a Machine,
    pub workshop: Workshop,
    /// The last few C sources, with their IR.
    translated: RefCell<Vec<(String, String)>>,
}

/// Tells a command that failed, which says something about the case, from one that can't run at all.
pub fn verdict<T>(result: Result<T, Failure>) -> Result<Result<T, String>, Failure> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Failure::Hung { command, .. }) => Ok(Err(format!("`{command}` did not end"))),
        Err(Failure::Failed { status, stderr, .. }) => {
            let is_news = |line: &&str| !line.is_empty() && !line.starts_with("note:");
            let lines: Vec<_> = stderr.lines().filter(is_news).take(2).collect();
            Ok(Err(if lines.is_empty() { status.to_string() } else { lines.join(" ") }))
        }
        Err(failure) => Err(failure),
    }
}

impl<'a> Lab<'a> {
    pub fn new(machine: &'a Machine) -> Result<Self, Failure> {
        Ok(Self { machine, workshop: Workshop::new(machine.recipe)?, translated: RefCell::default() })
    }

    /// Turns C into IR.
    pub fn translate(&self, c: &str, flags: &str) -> Result<String, Failure> {
        let (recipe, mut translated) = (self.machine.recipe, self.translated.borrow_mut());
        if let Some((_, ir)) = translated.iter().find(|(known, _)| known == c) {
            return Ok(ir.clone());
        }
        self.workshop.write("source.c", c)?;
        let words = format!("--target={} {} {flags} -w -S -emit-llvm source.c -o -", recipe.triple, recipe.clang_flags);
        let ir = self.workshop.llvm("clang", &words).run()?;
        translated.insert(0, (c.into(), ir.clone()));
        translated.truncate(2);
        Ok(ir)
    }

    /// Makes `partN.o`, and gives the rules that were used.
    pub fn compile(&self, module: &str, part: usize, way: &Way) -> Result<Vec<Fired>, Failure> {
        self.compile_with(module, part, way, "-print-rules")
    }

    /// Our compiler runs as a process of its own, so that it may crash or hang.
    fn compile_with(&self, module: &str, part: usize, way: &Way, options: &str) -> Result<Vec<Fired>, Failure> {
        self.workshop.write(&format!("part{part}.ll"), module)?;
        let (flags, extension) = way.flags(self.machine.recipe, part);
        let words = format!("{flags} part{part}.ll -o part{part}.{extension}");
        let limit = Duration::from_secs(10 + module.len() as u64 / 20_000);
        if way.compilers[part] == Compiler::Llc {
            if let Some(command) = self.machine.recipe.abi_partner.as_ref().filter(|_| module.contains(C_LINE)) {
                let lines: Vec<_> = module.lines().filter_map(|line| line.strip_prefix(C_LINE)).collect();
                self.workshop.write("partner.c", lines.join("\n"))?;
                return self.workshop.compile_c(command, "partner.c", &format!("part{part}.o")).map(|()| Vec::new());
            }
            return self.workshop.llvm("llc", &words).working_for(limit).run().map(|_| Vec::new());
        }
        let program = self.machine.compiler.clone().map_or_else(std::env::current_exe, Ok)?;
        let tool = Tool::new(program, "dagsel").named("dagsel").words(&words).arg("-j1").words(options);
        let tool = way.skipped.iter().fold(tool, |tool, origin| tool.arg(format!("-skip-rule={origin}")));
        let [_, rules] = tool.inside(self.workshop.folder()).working_for(limit).run_for_both()?;
        if extension == "s" {
            self.workshop.assemble(&format!("part{part}.s"), &format!("part{part}.o"))?;
        }
        let parse = |line: &str| {
            let (line, rest) = line.split_once(':')?.1.split_once(": ")?;
            let (number, origin) = rest.split_once('#')?.1.split_once(": ")?;
            let is_combine = rest.starts_with("combine");
            Some(Fired { line: line.parse().ok()?, number: number.parse().ok()?, is_combine, origin: origin.into() })
        };
        Ok(rules.lines().filter_map(parse).collect())
    }

    /// Makes the executable of modules and perhaps a C file, and gives the rules that were used.
    pub fn build(&self, modules: &[String], c: &str, way: &Way) -> Result<Vec<Fired>, Failure> {
        let (mut fired, mut inputs) = (Vec::new(), c.to_owned());
        let mut built = modules.iter().enumerate().try_for_each(|(part, module)| {
            let options = if self.machine.counts_rules { "-print-rules" } else { "" };
            inputs += &format!(" part{part}.o");
            self.compile_with(module, part, way, options).map(|own| fired.extend(own))
        });
        built = built.and_then(|()| self.workshop.link(&inputs, way.model, "program"));
        if let (Err(Failure::Failed { stderr, .. }), Some(words)) = (&mut built, &self.machine.recipe.too_large)
            && words.split('|').any(|words| stderr.contains(words))
        {
            // Later lines are not shown, but may name the case.
            *stderr = format!("{TOO_LARGE}\nnote: {}", stderr.replace('\n', " "));
        }
        built.map(|()| fired)
    }

    pub fn run(&self, seconds: u64) -> Result<String, Failure> {
        self.workshop.run("program", Duration::from_secs(seconds))
    }

    /// Whether a program with a `main` of its own succeeds.
    pub fn succeeds(&self, modules: &[String], c: &str, way: &Way) -> Result<bool, Failure> {
        Ok(verdict(self.build(modules, c, way).and_then(|_| self.run(5)))?.is_ok())
    }

    /// If the cases can't be built together, those that the message names are built alone. Failing that, in halves.
    pub fn try_all<C: Case>(&self, cases: &[&C], way: &Way) -> Result<Vec<Trial>, Failure> {
        let in_parts = |first: usize| -> Result<Vec<Trial>, Failure> {
            Ok([self.try_all(&cases[..first], way)?, self.try_all(&cases[first..], way)?]
                .into_iter()
                .flatten()
                .collect())
        };
        let mut total = 0;
        let overflows = |case: &&C| {
            total += case.bulk();
            total > self.machine.capacity
        };
        if self.machine.recipe.capacity.is_some()
            && cases.len() > 1
            && let Some(fitting) = cases.iter().position(overflows)
        {
            return in_parts(fitting.max(1));
        } else if cases.is_empty() {
            return Ok(Vec::new());
        }
        let sources = C::sources(cases, self)?;
        self.workshop.write("driver.c", driver(cases))?;
        let built = self.build(&sources.modules, "driver.c", way);
        let suspects =
            if let Err(Failure::Failed { stderr, .. }) = &built { sources.named_in(stderr) } else { Vec::new() };
        let fired = match verdict(built)? {
            Ok(fired) => fired,
            Err(why) if cases.len() == 1 => {
                return Ok(vec![Trial { outcome: Outcome::Refused(why), rules: Vec::new() }]);
            }
            Err(_) if suspects.iter().any(|&at| at < cases.len()) => return self.try_apart(cases, &suspects, way),
            Err(_) => return in_parts(cases.len() / 2),
        };
        // A small machine has no timer to end a case that hangs, as llc's code there often does.
        let is_impatient = self.machine.recipe.capacity.is_some() && way.compilers == [Compiler::Llc; 2];
        let result = self.run(if is_impatient { 2 } else { 30 });
        let printed = result.as_ref().map_or_else(Failure::stdout, String::as_str);
        let outcome = |text: &str| text.parse().map_or_else(|_| Outcome::Crashed(text.into()), Outcome::Gave);
        let mut outcomes: Vec<_> = printed.lines().filter_map(|line| line.strip_prefix("case ")).map(outcome).collect();
        // A virtual machine refuses the whole program for a fault in any case.
        if outcomes.is_empty() && cases.len() > 1 && matches!(result, Err(Failure::Failed { .. })) {
            return in_parts(cases.len() / 2);
        }
        outcomes.push(Outcome::Crashed(verdict(result)?.err().unwrap_or_else(|| "it ended early".into())));
        let trial = |outcome| Trial { outcome, rules: Vec::new() };
        let mut trials: Vec<_> = outcomes.into_iter().take(cases.len()).map(trial).collect();
        for (case, number) in sources.executed(&fired) {
            trials.get_mut(case).into_iter().for_each(|trial| trial.rules.push(number));
        }
        trials.extend(self.try_all(&cases[trials.len()..], way)?);
        Ok(trials)
    }

    fn try_apart<C: Case>(&self, cases: &[&C], suspects: &[usize], way: &Way) -> Result<Vec<Trial>, Failure> {
        let rest: Vec<_> = (0..cases.len()).filter(|at| !suspects.contains(at)).map(|at| cases[at]).collect();
        let mut trials = self.try_all(&rest, way)?;
        for at in (0..cases.len()).filter(|at| suspects.contains(at)) {
            trials.insert(at, self.try_all(&cases[at..=at], way)?.remove(0));
        }
        Ok(trials)
    }

    pub fn try_one<C: Case>(&self, case: &C, way: &Way) -> Result<Outcome, Failure> {
        Ok(self.try_all(&[case], way)?.remove(0).outcome)
    }
}

impl Sources {
    /// The cases that a message names, by a function or by a line.
    fn named_in(&self, message: &str) -> Vec<usize> {
        let numbers_after = |word| {
            let digits = message.split(word).skip(1).map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next());
            digits.filter_map(|digits| digits?.parse::<usize>().ok())
        };
        let by_line = numbers_after("part0.ll:").filter_map(|line| Some(self.lines.get(line.checked_sub(1)?)?.0));
        numbers_after("case").chain(by_line).collect()
    }

    /// The case and the rule of each use on a line that is executed.
    pub fn executed(&self, fired: &[Fired]) -> impl Iterator<Item = (usize, usize)> {
        fired.iter().filter_map(|it| self.lines.get(it.line - 1).filter(|line| line.1).map(|line| (line.0, it.number)))
    }
}

fn driver<C: Case>(cases: &[&C]) -> String {
    let pattern: String = (0..256).map(|at| format!("{},", initial_byte(at))).collect();
    let list: String =
        cases.iter().zip(0..).map(|(case, at)| format!("CASE({at}, {}) ", case.expected().len())).collect();
    format!("#define PATTERN {pattern}\n#define CASES {list}\n{}", include_str!("driver.c"))
}
