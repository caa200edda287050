//! Gives one run its terminal, its shared files and its confinement, and starts it warm or cold.

use std::fs::File;
use std::io::Write;
use std::os::fd::AsRawFd;
use std::sync::Arc;

use super::RunError;
use super::sandbox::{HeldCell, Job, Process, Sandbox, kernel_limits};
use super::shared::TELLS_REFUSALS;
use super::shared::steering::VARIABLE;
use super::steer::SteeringFile;
use super::terminal::{Session, Terminal};
use super::warm::WarmRuntimes;

pub struct Starter {
    // Before the sandbox, so that their processes are gone when its folder is removed.
    pub runtimes: WarmRuntimes,
    pub sandbox: Arc<Sandbox>,
    pub takes_shortcuts: bool,
}

impl Starter {
    pub fn new(sandbox: Arc<Sandbox>, takes_shortcuts: bool) -> Self {
        Self { runtimes: WarmRuntimes::new(takes_shortcuts), sandbox, takes_shortcuts }
    }

    pub fn start<'a>(&self, held: HeldCell<'a>, job: &Job<'_>) -> Result<Session<'a>, RunError> {
        let (sandbox, cell, launch) = (&*self.sandbox, &**held, job.launch);
        let terminal = Terminal::open(cell.owner(), launch.merge_stderr)?;
        let mut variables: Vec<_> = launch.env.iter().map(|(name, value)| (name.clone(), value.into())).collect();
        let (mut steering, mut call_file) = (None, None);
        if let Some(settings) = &launch.steering {
            let file = steering.insert(SteeringFile::new(cell.shared_file("steer")?, settings)?);
            variables.push((VARIABLE.to_string_lossy().into(), file.path().into()));
        }
        if let Some(call) = &launch.call {
            let file = call_file.insert(cell.shared_file("call")?);
            file.write_all(call.request().to_string().as_bytes())?;
            variables.push(("GRADER_CALL".into(), file.path().into()));
        }

        if launch.seeks_obstacles {
            variables.push((TELLS_REFUSALS.to_string_lossy().into(), "1".into()));
        }

        let shared = steering.iter().map(SteeringFile::path).chain(call_file.iter().map(AsRef::as_ref));
        let rules = sandbox.file_rules(cell, job, shared.chain([&*terminal.path]))?;
        let folder = File::open(&cell.work)?;
        let mut setup = terminal.child_setup(&folder);
        setup.rules = rules.as_ref().map_or(-1, AsRawFd::as_raw_fd);
        setup.limits = kernel_limits(&launch.limits, cell.owner().is_some());
        if job.command.reserves_addresses {
            setup.allow_any_reservation();
        }

        let start_cold = || {
            let mut command = sandbox.command(cell, job, job.is_steered_natively() || launch.seeks_obstacles);
            command.args.extend(launch.args.iter().map(Into::into));
            command.env.retain(|(name, _)| variables.iter().all(|(given, _)| given != name));
            command.env.extend_from_slice(&variables);
            let setup = setup.with_filter(&sandbox.filters.whole);
            Process::spawn(&command, sandbox.identity(cell, job), setup, None, sandbox.scratch.reserve()?)
        };
        let process = self.runtimes.fork(sandbox, cell, job, setup, &variables).map_or_else(start_cold, Ok)?;
        Ok(Session::new(held, process, terminal, steering, call_file, launch)?)
    }
}
