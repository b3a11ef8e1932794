//! The phases, and what a compilation can say about them.

use crate::graph::Graph;
use crate::matcher::{Applied, Finding};
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

macro_rules! phases {
    ($($phase:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
        pub enum Phase { $($phase,)* }

        impl Phase {
            /// In the order in which they run.
            pub const ALL: &[Self] = &[$(Self::$phase,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$phase => $name,)* }
            }
        }
    };
}

phases! {
    Read = "read",
    Build = "build",
    Combine = "combine",
    Legalize = "legalize",
    CombineLegal = "combine-legal",
    Select = "select",
    Schedule = "schedule",
    Allocate = "allocate",
    Lower = "lower",
    Frame = "frame",
    Peephole = "peephole",
    Layout = "layout",
    Emit = "emit",
}

impl FromStr for Phase {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let names = || Self::ALL.iter().map(|phase| phase.name()).collect::<Vec<_>>().join(", ");
        Self::ALL
            .iter()
            .copied()
            .find(|phase| phase.name() == name)
            .ok_or_else(|| format!("the phases are {}", names()))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Each function after each of the phases that were asked for.
    pub listing: String,
    /// Each use of a rule or pattern, if they were asked for.
    pub rules: Vec<Applied>,
    /// What came of the patterns or rules that were asked about.
    pub findings: Vec<Finding>,
    /// The DAG of each function after each of its phases, if they were asked for.
    pub graphs: Vec<Graph>,
    times: [Duration; Phase::ALL.len()],
}

impl Report {
    /// Summed over all threads.
    pub fn time(&self, phase: Phase) -> Duration {
        self.times[phase as usize]
    }

    pub(crate) fn add_time(&mut self, phase: Phase, time: Duration) {
        self.times[phase as usize] += time;
    }

    pub(crate) fn append(&mut self, other: Self) {
        Phase::ALL.iter().for_each(|&phase| self.add_time(phase, other.time(phase)));
        self.listing.push_str(&other.listing);
        self.rules.extend(other.rules);
        self.findings.extend(other.findings);
        self.graphs.extend(other.graphs);
    }

    pub fn time_table(&self) -> impl fmt::Display + '_ {
        fmt::from_fn(|f| {
            let total: Duration = self.times.iter().sum();
            let rows = Phase::ALL.iter().map(|&phase| (phase.name(), self.time(phase))).chain([("total", total)]);
            for (name, time) in rows {
                writeln!(
                    f,
                    "{name:<14}{:>10.3} ms{:>7.1}%",
                    time.as_secs_f64() * 1e3,
                    100.0 * time.div_duration_f64(total)
                )?;
            }
            Ok(())
        })
    }
}
