//! The whole pipeline: a module's text or bitcode in, assembly or an object out.

mod observe;
mod threads;

use crate::build::Builder;
use crate::combine::Combiner;
use crate::dag::Dag;
use crate::debug::Describer;
use crate::description::Description;
use crate::emit::{self, Assembler, Emitter, FunctionCode};
use crate::frame::{self, FrameBuilder};
use crate::ir::{Body, GlobalId, Module};
use crate::layout::Layout;
use crate::legalize::Legalizer;
use crate::lower::Lowerer;
use crate::matcher::{Inquiry, Trace};
use crate::peephole::Peephole;
use crate::read::{self, BodyReader};
use crate::regalloc::Allocator;
use crate::report::{Phase, Report};
use crate::schedule::{Order, Scheduler};
use crate::select::Selector;
use crate::subtarget::Subtargets;
use crate::target::VirtualMachine;
use crate::{Error, Result, vm};
use std::time::Instant;

#[derive(Clone, Debug, Default)]
pub struct Settings<'a> {
    pub optimize: bool,
    /// Stands in for the module's own.
    pub triple: Option<&'a str>,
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
    module.triple = settings.triple.map(Into::into).or(module.triple);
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
    if settings.emit.position_independent && description.refused_features.contains(&"pic") {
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
        threads::compile_functions(&Job { description, module, emitter: &emitter, settings, subtargets }, &mut report)?;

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
    lowerer: Lowerer,
    frame: FrameBuilder,
    peephole: Peephole,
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
        let (subtargets, mut dag) = (job.subtargets.clone(), Dag::new(job.description));
        let Settings { record_rules, skipped_rules, explain, annotate, record_graphs, .. } = *job.settings;
        if record_rules || !skipped_rules.is_empty() || explain.is_some() || annotate || record_graphs {
            let trace = dag.trace.insert(Box::new(Trace::new(job.description, skipped_rules)));
            trace.inquiry = explain.and_then(|query| Inquiry::new(job.description, query).ok());
        }
        dag.function.is_annotated = annotate;
        Self {
            job,
            subtargets,
            reader: BodyReader::default(),
            body: Body::default(),
            dag,
            builder: Builder::default(),
            combiner: Combiner::default(),
            legalizer: Legalizer::default(),
            selector: Selector::default(),
            scheduler: Scheduler::default(),
            allocator: Allocator::default(),
            lowerer: Lowerer::default(),
            frame: FrameBuilder::default(),
            peephole: Peephole::default(),
            layout: Layout::default(),
            stacker: vm::Stacker::default(),
            nester: vm::Nester::default(),
            describer: Describer::default(),
            assembler: Assembler::default(),
            clock: Instant::now(),
            report: Report::default(),
            is_watched: false,
        }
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
        frame::reserve_global_pointer(target, &mut self.dag.function);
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
        let mut debug_info = None;
        if module.has_debug_info() && !target.is_virtual() {
            let address_of = |object, offset| self.frame.address_of(target, object, offset);
            debug_info = self.describer.run(module, &self.body, &mut self.dag.function, address_of)?;
        }
        let code = emitter.function(&mut self.assembler, id, &mut self.dag.function, debug_info)?;
        self.finished(Phase::Emit, id).map(|()| code)
    }

    fn finish_physical(&mut self, id: GlobalId) -> Result<()> {
        let &Job { description: &Description { target, .. }, settings, .. } = self.job;
        let optimize = self.dag.optimize;
        let Dag { function, cfg, loops, .. } = &mut self.dag;
        self.allocator.run(target, function, cfg, loops, optimize, settings.verify)?;
        self.finished(Phase::Allocate, id)?;
        self.lowerer.run(target, &mut self.dag.function, optimize);
        self.finished(Phase::Lower, id)?;
        self.frame.build(target, &mut self.dag.function, optimize)?;
        self.finished(Phase::Frame, id)?;
        if optimize {
            self.peephole.run(target, &mut self.dag.function);
        }
        self.finished(Phase::Peephole, id)?;
        self.layout.run(target, &mut self.dag.function, &mut self.frame, optimize);
        self.finished(Phase::Layout, id)
    }

    fn finish_virtual(&mut self, machine: &VirtualMachine, id: GlobalId) -> Result<()> {
        let target = self.job.description.target;
        vm::assembly::untie(target, &mut self.dag.function, &mut self.stacker.spare)?;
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
}
