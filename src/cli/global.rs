//! The options of every command.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use crate::run::{RunError, Runner, RunnerOptions};

#[derive(Debug, Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// How many programs to run at once [default: one for each core]
    #[arg(long, short, global = true, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run programs unconfined, with all your own rights
    #[arg(long, global = true)]
    no_sandbox: bool,
    /// Take no shortcut in building, starting or typing
    #[arg(long, global = true, hide = true)]
    cold: bool,
}

impl Global {
    pub fn jobs(&self) -> usize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    /// `secrets` are the files and folders that no student's program may read.
    pub fn runner(&self, secrets: Vec<PathBuf>) -> Result<Runner, RunError> {
        Runner::new(self.runner_options(secrets))
    }

    pub fn runner_options(&self, secrets: Vec<PathBuf>) -> RunnerOptions {
        RunnerOptions { no_sandbox: self.no_sandbox, cold: self.cold, secrets, forgets_builds: false }
    }
}
