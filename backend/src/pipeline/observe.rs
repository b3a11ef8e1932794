//! Times, checks, prints and draws a function between its phases, as the settings ask.

use super::{Job, Worker};
use crate::Result;
use crate::graph::Graph;
use crate::ir::GlobalId;
use crate::matcher::Inquiry;
use crate::report::{Phase, Report};
use std::fmt::Write;
use std::time::Instant;

impl Worker<'_> {
    /// What was timed, printed and recorded of the last function, if anything can be.
    pub(super) fn take_report(&mut self) -> Option<Box<Report>> {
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

    /// Call it after each phase.
    #[inline]
    pub(super) fn finished(&mut self, phase: Phase, id: GlobalId) -> Result<()> {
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
