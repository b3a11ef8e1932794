//! Runs a command under a time limit.

use rustix::process::{Pid, Signal, kill_process_group};
use std::ffi::OsStr;
use std::io::{self, ErrorKind, Read, Seek};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use wait_timeout::ChildExt;

/// A program that has gone wrong may print without end.
const MOST_OUTPUT: u64 = 1 << 28;
const MOST_SLOWDOWN: u32 = 30;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("`{program}` is missing; install {packages}")]
    Missing { program: String, packages: String },
    #[error("`{command}` did not end in time")]
    Hung { command: String, stdout: String },
    #[error("`{command}` ended with {status}\n{stderr}")]
    Failed { command: String, status: ExitStatus, stdout: String, stderr: String },
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Failure {
    /// What the command had printed by then.
    pub fn stdout(&self) -> &str {
        match self {
            Self::Hung { stdout, .. } | Self::Failed { stdout, .. } => stdout,
            _ => "",
        }
    }
}

/// A command, and the packages to name if it is missing.
pub struct Tool {
    command: Command,
    name: String,
    packages: String,
    limit: Duration,
    processor_seconds: Option<u64>,
}

impl Tool {
    pub fn new(program: impl AsRef<OsStr>, packages: &str) -> Self {
        let name = program.as_ref().display().to_string();
        Self {
            command: Command::new(program),
            name,
            packages: packages.into(),
            limit: Duration::ZERO,
            processor_seconds: None,
        }
        .working_for(Duration::from_secs(120))
    }

    /// Sets the name by which the program knows itself, and by which messages call it.
    pub fn named(mut self, name: &str) -> Self {
        self.command.arg0(name);
        Self { name: name.into(), ..self }
    }

    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.command.arg(argument);
        self
    }

    pub fn words(self, words: &str) -> Self {
        words.split_whitespace().fold(self, Self::arg)
    }

    /// Limits the time on the clock.
    pub fn within(self, limit: Duration) -> Self {
        Self { limit, processor_seconds: None, ..self }
    }

    /// Limits the processor time, so that a busy machine does not make the command seem to hang.
    pub fn working_for(self, limit: Duration) -> Self {
        Self { limit: limit * MOST_SLOWDOWN, processor_seconds: Some(limit.as_secs()), ..self }
    }

    pub fn inside(mut self, folder: &Path) -> Self {
        self.command.current_dir(folder);
        self
    }

    fn text(&self) -> String {
        self.command.get_args().fold(self.name.clone(), |text, argument| format!("{text} {}", argument.display()))
    }

    /// Its standard output, if it succeeds.
    pub fn run(self) -> Result<String, Failure> {
        self.run_for_both().map(|[stdout, _]| stdout)
    }

    /// Its standard output and standard error, if it succeeds.
    pub fn run_for_both(mut self) -> Result<[String; 2], Failure> {
        // Unlike pipes, files never fill up while we wait.
        let (out, err) = (tempfile::tempfile()?, tempfile::tempfile()?);
        // In a group of its own, so that what it has started ends with it.
        self.command.process_group(0);
        let mut child =
            match self.command.stdin(Stdio::null()).stdout(out.try_clone()?).stderr(err.try_clone()?).spawn() {
                Err(cause) if cause.kind() == ErrorKind::NotFound => {
                    return Err(Failure::Missing { program: self.name, packages: self.packages });
                }
                child => child?,
            };
        #[cfg(target_os = "linux")]
        if let Some(seconds) = self.processor_seconds {
            use rustix::process::{Resource, Rlimit, prlimit};
            let limit = Rlimit { current: Some(seconds), maximum: Some(seconds + 2) };
            // If this fails, the clock still ends it.
            _ = prlimit(Some(Pid::from_child(&child)), Resource::Cpu, limit);
        }
        let status = child.wait_timeout(self.limit)?;
        if status.is_none() {
            kill_process_group(Pid::from_child(&child), Signal::KILL).map_err(io::Error::from)?;
            child.wait()?;
        }
        let read = |mut file: std::fs::File| {
            let mut bytes = Vec::new();
            file.rewind()?;
            file.take(MOST_OUTPUT).read_to_end(&mut bytes).map(|_| String::from_utf8_lossy(&bytes).into_owned())
        };
        let (stdout, stderr) = (read(out)?, read(err)?);
        match status.filter(|status| status.signal() != Some(Signal::XCPU.as_raw()) || !stderr.is_empty()) {
            None => Err(Failure::Hung { command: self.text(), stdout }),
            Some(status) if status.success() => Ok([stdout, stderr]),
            Some(status) => Err(Failure::Failed { command: self.text(), status, stdout, stderr }),
        }
    }
}
