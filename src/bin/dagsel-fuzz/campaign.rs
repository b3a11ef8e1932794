//! Shares out batches of cases among threads, and sums up what they find.
//!
//! A case depends only on the seed, the mode and its number, and how it is compiled only on its batch.

use crate::judge::{self, Finding, Party, Report};
use crate::lab::{Compiler, Lab, Machine, Way};
use crate::program::{self, Patterns};
use crate::{Mode, Options, Reference, abi, csmith, intrinsics, programs};
use dagsel_harness::Failure;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::Write;
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fs, io};

pub struct Campaign<'a> {
    options: &'a Options,
    machine: &'static Machine,
    mode: Mode,
    patterns: Patterns,
}

struct State {
    next_batch: usize,
    total: Report,
    error: Option<Failure>,
}

impl<'a> Campaign<'a> {
    pub fn new(options: &'a Options, machine: &'static Machine, mode: Mode) -> Self {
        Self { options, machine, mode, patterns: Patterns::new(machine) }
    }

    fn batch_size(&self) -> usize {
        match (self.mode, self.options.reference) {
            (Mode::Csmith, _) => 1,
            // No case makes llc fail here, which would cost a new build of all the others.
            (Mode::Ir, Reference::Evaluator) => 200,
            _ => 50,
        }
    }

    fn seed(&self, purpose: u64, number: usize) -> u64 {
        let mix = |seed: u64, word: u64| fastrand::Rng::with_seed(seed ^ word).u64(..);
        [self.options.seed, self.mode as u64, purpose, number as u64].into_iter().fold(0, mix)
    }

    /// Both levels, with the other choices at random. A pattern may need any of them, so that mode takes all.
    pub fn ways(&self, case: usize) -> Vec<Way> {
        let (recipe, mut ways) = (self.machine.recipe, Vec::new());
        let mut rng = fastrand::Rng::with_seed(self.seed(0, case / self.batch_size()));
        let variants = [""].into_iter().chain(recipe.variants.iter().map(String::as_str));
        let mut kinds: Vec<_> = variants.flat_map(|it| recipe.models.keys().map(move |model| (it, model))).collect();
        rng.shuffle(&mut kinds);
        kinds.truncate(if self.mode == Mode::Patterns { usize::MAX } else { 1 });
        let sides = match (self.mode, self.options.reference) {
            (Mode::Abi, Reference::Llc) => {
                vec![[Compiler::Dagsel, Compiler::Llc], [Compiler::Llc, Compiler::Dagsel], [Compiler::Dagsel; 2]]
            }
            _ => vec![[Compiler::Dagsel; 2]],
        };
        for ((variant, model), level) in kinds.into_iter().flat_map(|kind| [(kind, 2), (kind, 0)]) {
            let is_assembly = rng.u32(..4) == 0 && (self.options.reference == Reference::Llc || recipe.is_native());
            ways.extend(sides.iter().map(|&compilers| Way {
                compilers,
                level,
                model,
                variant,
                is_assembly,
                skipped: Vec::new(),
            }));
        }
        ways
    }

    fn check(&self, lab: &Lab, cases: Range<usize>) -> Result<Report, Failure> {
        let (ways, with_llc) = (self.ways(cases.start), self.options.reference == Reference::Llc);
        let seeds: Vec<_> = cases.map(|index| (index, self.seed(1, index))).collect();
        match self.mode {
            Mode::Ir => {
                let cases = seeds.iter().map(|&(index, seed)| (index, program::generate(self.machine, seed)));
                judge::compare(lab, &Vec::from_iter(cases), &ways, with_llc)
            }
            Mode::Patterns => {
                let patterns = &self.patterns;
                let is_plain = |seed: &&(usize, u64)| patterns.intrinsics(patterns.rule_of(seed.0)).is_empty();
                let (plain, others): (Vec<_>, Vec<_>) = seeds.iter().partition(is_plain);
                let mut report =
                    judge::compare(lab, &programs::for_rules(lab, patterns, &plain, &ways)?, &ways, with_llc)?;
                if with_llc {
                    report.add(intrinsics::check(lab, patterns, &others, &ways)?);
                }
                Ok(report)
            }
            Mode::Abi => {
                let cases = seeds.iter().map(|&(index, seed)| (index, abi::generate(self.machine, seed)));
                judge::compare(lab, &Vec::from_iter(cases), &ways, with_llc)
            }
            Mode::Csmith => {
                let mut judge = self.again(seeds[0].0);
                judge.push("--judge".into());
                csmith::check(lab, seeds[0], &ways, &judge, Duration::from_secs(self.options.reduce_seconds))
            }
        }
    }

    /// The options that run one case again.
    fn again(&self, index: usize) -> Vec<String> {
        let (Options { target, seed, without, .. }, mode) = (self.options, self.mode);
        let mut words = vec![format!("--target={target}"), format!("--mode={mode}"), format!("--seed={seed}")];
        words.extend((self.options.reference == Reference::Evaluator).then(|| "--reference=evaluator".into()));
        words.extend(without.iter().map(|name| format!("--without={name}")));
        words.extend(self.machine.compiler.iter().map(|path| format!("--compiler={}", path.display())));
        words.push(format!("--only={index}"));
        words
    }

    pub fn run(&self) -> Result<Report, Failure> {
        let Options { shard: (shard, shards), seconds, only, .. } = *self.options;
        let usual = [1000, self.patterns.count(), 500, 20][self.mode as usize];
        let count = self.options.count.unwrap_or(if seconds.is_some() { usize::MAX } else { usual });
        let (all, size) = (only.map_or(0..count, |only| only..only + 1), self.batch_size());
        let style =
            ProgressStyle::with_template("{prefix} {wide_bar} {human_pos} cases, {elapsed}").expect("it is fixed");
        let bar =
            if count == usize::MAX { ProgressBar::no_length() } else { ProgressBar::new((all.len() / shards) as u64) };
        let bar = bar.with_style(style).with_prefix(format!("{} {}", self.options.target, self.mode));
        let state =
            Mutex::new(State { next_batch: all.start / size + shard - 1, total: Report::default(), error: None });
        let (start, lock) = (Instant::now(), || state.lock().expect("no thread panics"));
        let claim = || {
            let mut state = lock();
            let first = state.next_batch * size;
            state.next_batch += shards;
            let failures = state.total.findings.iter().filter(|finding| finding.party.is_failure()).count();
            let is_over = seconds.is_some_and(|limit| start.elapsed().as_secs() >= limit)
                || failures >= self.options.max_failures
                || state.error.is_some();
            Some(first.max(all.start)..all.end.min(first + size)).filter(|cases| !cases.is_empty() && !is_over)
        };
        let work = || {
            let lab = Lab::new(self.machine)?;
            while let Some(cases) = claim() {
                let mut report = self.check(&lab, cases.clone())?;
                for finding in &mut report.findings {
                    let text = self.save(finding)?;
                    finding.modules = Vec::new();
                    bar.suspend(|| writeln!(io::stdout(), "{text}"))?;
                }
                bar.inc(cases.len() as u64);
                let total = &mut lock().total;
                let tens = |total: &Report| total.checked / (size * 100).min(5000);
                let before = tens(total);
                total.add(report);
                // A log gets a line now and then, in place of the bar.
                if bar.is_hidden() && tens(total) > before {
                    eprintln!("{}: {} cases in {} s", bar.prefix(), total.checked, start.elapsed().as_secs());
                }
            }
            Ok(())
        };
        let threads = self.options.threads.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
        std::thread::scope(|scope| {
            (0..threads).for_each(|_| drop(scope.spawn(|| work().map_err(|error| lock().error = Some(error)))));
        });
        bar.finish_and_clear();
        let State { total, error, .. } = state.into_inner().expect("no thread panics");
        error.map_or(Ok(()), Err)?;
        writeln!(io::stdout(), "{}: {}", bar.prefix(), total.summary())?;
        eprintln!("{:.0} functions a second", total.functions as f64 / start.elapsed().as_secs_f64());
        Ok(total)
    }

    /// Writes a finding's files, each with the commands that show it, and says what it is.
    fn save(&self, finding: &Finding) -> io::Result<String> {
        let (Finding { index, party, summary, remarks, way, modules }, recipe) = (finding, self.machine.recipe);
        let (Options { target, seed, output, .. }, mode) = (self.options, self.mode);
        let stem = format!("{}{target}-{mode}-{seed}-{index}", if *party == Party::Llc { "llc-" } else { "" });
        let names = if modules.len() == 1 {
            vec![stem.clone()]
        } else {
            vec![format!("{stem}-caller"), format!("{stem}-callee")]
        };
        let mut commands = Vec::new();
        for (part, name) in names.iter().enumerate() {
            let (flags, extension) = way.flags(recipe, part);
            commands.push(format!(
                "{} {flags} {name}.ll",
                if way.compilers[part] == Compiler::Llc { "llc-22" } else { "dagsel" }
            ));
            let assemble =
                recipe.assemble.replace("{asm}", &format!("{name}.s")).replace("{obj}", &format!("{name}.o"));
            commands.extend((extension == "s").then_some(assemble));
        }
        let objects = format!("{} {}.o", recipe.models[way.model], names.join(".o "));
        commands.push(recipe.link.replace("{objs}", objects.trim()).replace("{exe}", &stem));
        commands.push(recipe.run.replace("{exe}", &format!("./{stem}")));
        let commands = dagsel_harness::expand(&commands.join(" && "));
        let doubt = if *party == Party::Evaluator { "dagsel and llc agree, but not with the evaluator: " } else { "" };
        let mut lines = vec![format!("{doubt}{summary}")];
        lines.extend(remarks.iter().cloned());
        lines.push(format!("found by: dagsel-fuzz {}", self.again(*index).join(" ")));
        let header: String = lines.iter().chain([&commands]).map(|line| format!("; {line}\n")).collect();
        fs::create_dir_all(output)?;
        recipe.files.iter().try_for_each(|(name, text)| fs::write(output.join(name), text))?;
        for (name, module) in names.iter().zip(modules) {
            fs::write(output.join(format!("{name}.ll")), format!("{header}\n{module}"))?;
        }
        let lines = if *party == Party::Llc { &lines[..1] } else { &lines };
        let kind = if party.is_failure() { "FAILURE" } else { "note" };
        Ok(format!("{kind} {}.ll: {}", output.join(&names[0]).display(), lines.join("\n    ")))
    }
}

impl Report {
    fn add(&mut self, other: Self) {
        self.checked += other.checked;
        self.functions += other.functions;
        self.instructions += other.instructions;
        self.failed += other.failed;
        self.beyond_llc += other.beyond_llc;
        self.too_large += other.too_large;
        self.skipped += other.skipped;
        self.findings.extend(other.findings);
        self.rules.extend(other.rules);
        self.rules.sort_unstable();
        self.rules.dedup();
    }

    fn summary(&self) -> String {
        let of = |party| self.findings.iter().filter(|finding| finding.party == party).count();
        let asides = [
            (of(Party::Llc), "that llc gets wrong"),
            (self.beyond_llc, "that llc can't build, compared with their known result"),
            (of(Party::Evaluator), "on which both compilers differ from the evaluator"),
            (self.too_large, "builds left out, as they don't fit in the machine"),
            (self.skipped, "more left out, as llc's build of them gives no result"),
        ];
        let Self { checked, functions, instructions, failed, .. } = self;
        let head = format!("{checked} cases of {instructions} instructions in {functions} functions, {failed} failed");
        asides.iter().filter(|aside| aside.0 > 0).fold(head, |text, (count, what)| format!("{text}; {count} {what}"))
    }
}
