//! The whole pipeline: a module's text or bitcode in, assembly or an object out.

use crate::build::Builder;
use crate::combine::Combiner;
use crate::dag::Dag;
use crate::debug::Describer;
use crate::description::Description;
use crate::emit::{self, Assembler, Emitter, FunctionCode};
use crate::graph::Graph;
use crate::ir::{Body, GlobalId, Module};
use crate::layout::{self, Layout};
use crate::legalize::Legalizer;
use crate::matcher::{Inquiry, Trace};
use crate::read::{self, BodyReader};
use crate::regalloc::Allocator;
use crate::report::{Phase, Report};
use crate::schedule::{Order, Scheduler};
use crate::select::Selector;
use crate::subtarget::Subtargets;
use crate::target::VirtualMachine;
use crate::{Error, Result, vm};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::fmt::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

/// Below this many bytes of function bodies for each, more threads cost more than they save.
const BYTES_FOR_A_THREAD: usize = 32 << 10;

#[derive(Clone, Debug, Default)]
pub struct Settings<'a> {
    pub optimize: bool,
    /// These two stand in for a function's `target-cpu`, and follow its `target-features`.
    pub processor: Option<&'a str>,
    pub features: &'a str,
    pub abi: Option<&'a str>,
    /// Stands in for the target's own choice.
    pub order: Option<Order>,
    pub code_model: Option<&'a str>,
    /// For the functions that have no `frame-pointer` attribute.
    pub frame_pointer: Option<&'a str>,
    pub emit: emit::Options,
    /// The most threads; 0 for as many as there are cores.
    pub threads: usize,
    /// Whether to check the DAG after each phase, and the register allocation.
    pub verify: bool,
    pub time_phases: bool,
    pub print_after: &'a [Phase],
    pub record_rules: bool,
    /// The origins of rules that are switched off.
    pub skipped_rules: &'a [String],
    /// A pattern, rule or instruction to give findings on.
    pub explain: Option<&'a str>,
    pub annotate: bool,
    pub record_graphs: bool,
    /// The only function that listings, rules, findings and graphs are wanted for.
    pub function: Option<&'a str>,
}

pub fn compile(description: &'static Description, source: &[u8], settings: &Settings<'_>) -> Result<(Vec<u8>, Report)> {
    let start = Instant::now();
    check_skipped(description, settings.skipped_rules)?;
    settings.explain.map(|query| Inquiry::new(description, query)).transpose()?;
    let mut module = read::module(source, description.data_layout)?;
    if description.target.is_virtual() {
        vm::adapt(description.target, &mut module).map_err(|error| read::place_error(&module, None, error))?;
    }
    compile_module(description, &module, settings, start).map_err(|error| read::place_error(&module, None, error))
}

fn compile_module(
    description: &'static Description,
    module: &Module<'_>,
    settings: &Settings<'_>,
    start: Instant,
) -> Result<(Vec<u8>, Report)> {
    let mut report = Report::default();
    check_layout(description, module)?;
    if settings.emit.position_independent && description.target.object.refused_features.contains(&"pic") {
        return Err(Error::new(format!("position-independent code is not supported on {}", description.target.name)));
    }
    let is_defined = |name: &&str| module.defined_functions().any(|id| *module[id].name == *name.as_bytes());
    if let Some(name) = settings.function.filter(|name| !is_defined(name)) {
        return Err(Error::new(format!("the module defines no function `{}`", name.escape_debug())));
    }
    let subtargets = Subtargets::new(description, settings, module)?;
    let mut emitter = Emitter::new(description.target, module, settings.emit)?;
    emitter.features = subtargets.of_module();
    if description.target.is_virtual() {
        emitter.declarations = Builder::default().declarations(description, emitter.features, module);
    }
    report.add_time(Phase::Read, start.elapsed());

    let functions =
        compile_functions(&Job { description, module, emitter: &emitter, settings, subtargets }, &mut report)?;

    let start = Instant::now();
    let output = emitter.finish(&functions)?;
    report.add_time(Phase::Emit, start.elapsed());
    Ok((output, report))
}

fn check_skipped(description: &Description, origins: &[String]) -> Result<()> {
    let unknown = origins.iter().find(|&origin| description.rules().iter().all(|rule| rule.origin != origin));
    unknown.map_or(Ok(()), |origin| Err(Error::new(format!("no rule is at `{origin}`; `-print-rules` names them"))))
}

fn check_layout(description: &Description, module: &Module<'_>) -> Result<()> {
    let (target, layout) = (description.target, &module.data_layout);
    if layout.big_endian == target.big_endian && layout.pointer(0).bits == u32::from(target.pointer_bytes) * 8 {
        return Ok(());
    }
    Err(Error::new(format!("the module's data layout has another byte order or pointer size than {}", target.name)))
}

struct Job<'a> {
    description: &'static Description,
    module: &'a Module<'a>,
    emitter: &'a Emitter<'a>,
    settings: &'a Settings<'a>,
    subtargets: Subtargets<'a>,
}

/// Threads take the largest function that is left. What each function gives does not depend on who compiles it.
fn compile_functions(job: &Job<'_>, report: &mut Report) -> Result<Vec<FunctionCode>> {
    let size = |id: GlobalId| job.module.function(id).and_then(|function| function.body_size).unwrap_or(0) as usize;
    let mut queue: Vec<_> = job.module.defined_functions().collect();
    let useful = queue.len().min(queue.iter().map(|&id| size(id)).sum::<usize>() / BYTES_FOR_A_THREAD);
    let threads = match job.settings.threads {
        _ if useful <= 1 => 1,
        0 => std::thread::available_parallelism().map_or(1, usize::from).min(useful),
        most => most.min(useful),
    };
    let next = AtomicUsize::new(0);
    let work = |queue: &[GlobalId]| {
        let mut worker = Worker::new(job);
        let ids = std::iter::from_fn(|| queue.get(next.fetch_add(1, Ordering::Relaxed)));
        ids.map(|&id| (id, worker.function(id), worker.take_report())).collect::<Vec<_>>()
    };
    let shares: Vec<_> = if threads == 1 {
        vec![work(&queue)]
    } else {
        queue.sort_by_key(|&id| Reverse(size(id)));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Error::new(format!("can't start threads: {error}")))?;
        pool.install(|| (0..threads).into_par_iter().map(|_| work(&queue)).collect())
    };
    let mut all: Vec<_> = shares.into_iter().flatten().collect();
    all.sort_by_key(|&(id, ..)| id);
    all.into_iter()
        .map(|(id, code, own)| {
            own.into_iter().for_each(|own| report.append(*own));
            code.map_err(|error| read::place_error(job.module, Some(id), error))
        })
        .collect()
}

/// One thread's buffers.
struct Worker<'a> {
    job: &'a Job<'a>,
    subtargets: Subtargets<'a>,
    reader: BodyReader,
    body: Body,
    dag: Dag,
    builder: Builder,
    combiner: Combiner,
    legalizer: Legalizer,
    selector: Selector,
    scheduler: Scheduler,
    allocator: Allocator,
    layout: Layout,
    stacker: vm::Stacker,
    nester: vm::Nester,
    describer: Describer,
    assembler: Assembler,
    clock: Instant,
    report: Report,
    /// Whether the function in hand is one to report on.
    is_watched: bool,
}

impl<'a> Worker<'a> {
    fn new(job: &'a Job<'a>) -> Self {
        let (reader, body, builder, combiner, legalizer, selector, allocator, layout, assembler, report, is_watched) =
            Default::default();
        let (subtargets, mut dag) = (job.subtargets.clone(), Dag::new(job.description));
        let Settings { record_rules, skipped_rules, explain, annotate, record_graphs, .. } = *job.settings;
        if record_rules || !skipped_rules.is_empty() || explain.is_some() || annotate || record_graphs {
            let trace = dag.trace.insert(Box::new(Trace::new(job.description, skipped_rules)));
            trace.inquiry = explain.and_then(|query| Inquiry::new(job.description, query).ok());
        }
        dag.function.is_annotated = annotate;
        let clock = Instant::now();
        Self {
            job,
            subtargets,
            reader,
            body,
            dag,
            builder,
            combiner,
            legalizer,
            selector,
            scheduler: Scheduler::default(),
            allocator,
            layout,
            stacker: vm::Stacker::default(),
            nester: vm::Nester::default(),
            describer: Describer::default(),
            assembler,
            clock,
            report,
            is_watched,
        }
    }

    /// What was timed, printed and recorded of the last function, if anything can be.
    fn take_report(&mut self) -> Option<Box<Report>> {
        let settings = self.job.settings;
        if let Some(trace) = &self.dag.trace {
            let (rules, findings) = (trace.take(), trace.inquiry.as_ref().map(Inquiry::take).unwrap_or_default());
            if self.is_watched {
                (self.report.rules, self.report.findings) =
                    (if settings.record_rules { rules } else { Vec::new() }, findings);
            }
        }
        let has_any = settings.time_phases || !settings.print_after.is_empty() || self.dag.trace.is_some();
        has_any.then(|| Box::new(std::mem::take(&mut self.report)))
    }

    fn function(&mut self, id: GlobalId) -> Result<FunctionCode> {
        let &Job { description: &Description { target, .. }, module, emitter, settings, .. } = self.job;
        self.is_watched = settings.function.is_none_or(|name| *module[id].name == *name.as_bytes());
        self.reader.read(module, id, &mut self.body)?;
        self.finished(Phase::Read, id)?;

        let (features, optimize) = self.subtargets.of(&module[id])?;
        self.dag.reset(features, optimize);
        self.builder.run(&mut self.dag, module, id, &self.body)?;
        let stated = || module.function(id)?.attrs.get("frame-pointer");
        self.dag.function.frame.keep_frame_pointer(stated().or(settings.frame_pointer).unwrap_or(""));
        self.describer.note_objects(&self.body, |value| self.builder.stack_place(&self.dag, &self.body, value));
        self.finished(Phase::Build, id)?;
        if optimize {
            self.combiner.run(&mut self.dag);
            self.finished(Phase::Combine, id)?;
        }
        self.legalizer.run(&mut self.dag)?;
        self.finished(Phase::Legalize, id)?;
        if optimize {
            self.combiner.run(&mut self.dag);
            self.finished(Phase::CombineLegal, id)?;
        }
        self.selector.run(&mut self.dag)?;
        self.dag.function.origins.sort_by_key(|origin| origin.source);
        self.finished(Phase::Select, id)?;
        let order = settings.order.unwrap_or(self.job.description.order);
        if optimize && order != Order::Source {
            self.scheduler.run(self.job.description, &mut self.dag.function, order);
            self.finished(Phase::Schedule, id)?;
        }

        match &target.virtual_machine {
            Some(machine) => self.finish_virtual(machine, id)?,
            None => self.finish_physical(id)?,
        }
        let code = emitter.function(&mut self.assembler, id, &mut self.dag.function)?;
        self.finished(Phase::Emit, id).map(|()| code)
    }

    fn finish_physical(&mut self, id: GlobalId) -> Result<()> {
        let &Job { description: &Description { target, .. }, module, settings, .. } = self.job;
        let optimize = self.dag.optimize;
        let Dag { function, cfg, loops, .. } = &mut self.dag;
        self.allocator.run(target, function, cfg, loops, optimize, settings.verify)?;
        self.finished(Phase::Allocate, id)?;
        for (step, phase) in
            layout::Phase::ALL.into_iter().zip([Phase::Lower, Phase::Frame, Phase::Peephole, Phase::Layout])
        {
            self.layout.run_phase(step, target, &mut self.dag.function, optimize)?;
            self.finished(phase, id)?;
        }
        if module.has_debug_info() {
            let home = |object, offset| self.layout.frame.home(target, object, offset);
            self.describer.run(module, &self.body, &mut self.dag.function, home)?;
        }
        Ok(())
    }

    fn finish_virtual(&mut self, machine: &VirtualMachine, id: GlobalId) -> Result<()> {
        let target = self.job.description.target;
        vm::frame::build(target, &mut self.dag.function, &mut self.stacker.spare)?;
        self.finished(Phase::Frame, id)?;
        let Dag { function, cfg, loops, optimize, .. } = &mut self.dag;
        if let VirtualMachine::WebAssembly(machine) = machine {
            self.stacker.run(target, machine, function);
            self.allocator.run(target, function, cfg, loops, *optimize, self.job.settings.verify)?;
            self.finished(Phase::Allocate, id)?;
            self.nester.run(target, machine, &mut self.dag.function);
        } else {
            vm::names::finish(target, function, cfg, &mut self.stacker.spare);
        }
        self.finished(Phase::Layout, id)
    }

    /// Times, checks and prints the outcome of a phase, as the settings ask.
    #[inline]
    fn finished(&mut self, phase: Phase, id: GlobalId) -> Result<()> {
        let Job { description, module, settings, .. } = self.job;
        if settings.time_phases {
            self.report.add_time(phase, self.clock.elapsed());
        }
        let is_dag = (Phase::Build..Phase::Select).contains(&phase);
        let prints = settings.print_after.contains(&phase) && phase != Phase::Emit && self.is_watched;
        let is_drawn = settings.record_graphs && self.is_watched && (is_dag || phase == Phase::Select);
        if is_dag && (settings.verify || prints || is_drawn) {
            self.dag.count_uses();
        }
        if is_drawn {
            self.report.graphs.push(Graph::of(&self.dag, module[id].display_name().into(), phase));
        }
        if prints {
            let (listing, name) = (&mut self.report.listing, module[id].display_name());
            let _ = writeln!(listing, "; {} after {}", name.escape_debug(), phase.name());
            let _ = match phase {
                Phase::Read => writeln!(listing, "{}", self.body.display(module, id)),
                _ if is_dag => writeln!(listing, "{}", self.dag),
                _ => writeln!(listing, "{}", self.dag.function.display(description.target)),
            };
        }
        if is_dag && settings.verify {
            self.dag.verify()?;
        }
        if settings.time_phases {
            self.clock = Instant::now();
        }
        Ok(())
    }
}
