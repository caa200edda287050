//! `grader doctor`: what this machine can confine and run, found by trying.

use std::process::ExitCode;

use super::Global;
use super::output::{Error, NO_GRADE, say};
use crate::common::in_parallel;
use crate::grade::RunKind;
use crate::language;
use crate::run::{Layers, RunError, Runner};

pub fn execute(global: &Global) -> Result<ExitCode, Error> {
    say("Confinement")?;
    let runner = match global.runner(Vec::new()) {
        Ok(runner) => runner,
        Err(error) => return row("none", &error.to_string()).map(|()| NO_GRADE.into()),
    };
    describe(runner.layers()).iter().try_for_each(|(layer, state)| row(layer, state))?;
    say("\nToolchains, each tried on a small program")?;
    let states = in_parallel(global.jobs(), language::ALL, |language| Ok::<_, RunError>(try_out(&runner, *language)))?;
    language::ALL
        .iter()
        .zip(&states)
        .try_for_each(|(language, state)| row(language.name(), state.as_ref().unwrap_or_else(|broken| broken)))?;
    Ok(if states.iter().all(Result::is_ok) { ExitCode::SUCCESS } else { NO_GRADE.into() })
}

fn row(name: &str, state: &str) -> Result<(), Error> {
    say(format!("  {name:11} {state}"))
}

/// A missing toolchain is no error, since few courses need them all.
fn try_out(runner: &Runner, language: &'static dyn language::Language) -> Result<String, String> {
    let broken = |error: RunError| format!("broken: {error}");
    let toolchain = match runner.toolchain(language) {
        Err(RunError::MissingToolchain { install, .. }) => return Ok(format!("missing: {install}")),
        Err(error @ RunError::OldToolchain { .. }) => return Ok(format!("missing: {error}")),
        toolchain => toolchain.map_err(broken)?,
    };
    runner.check_room().map_err(broken)?;
    let (mut tried, mut is_slow) = (Vec::new(), false);
    for kind in RunKind::ALL.into_iter().filter(|kind| kind.applies_to(language)) {
        if let Some(fault) = kind.try_with(&runner.plain(), language).map_err(broken)? {
            return Err(format!("broken: {} failed in {}: {fault}", toolchain.version, kind.name()));
        }
        is_slow |= language.starts_warm() && !kind.try_with(runner, language).is_ok_and(|fault| fault.is_none());
        tried.push(kind.name());
    }
    let mut state =
        format!("ok: {} ({})\n{:14}tried {}", toolchain.version, toolchain.program.display(), "", tried.join(", "));
    if is_slow || language.starts_warm() && runner.has_failed_to_fork(language) {
        state += &format!("\n{:14}slower: warm starts do not work here, so programs start cold", "");
    }
    Ok(state)
}

fn describe(layers: Layers) -> [(&'static str, String); 5] {
    let files = match layers.landlock {
        Some(version) => format!("on: Landlock, version {version}"),
        None if layers.own_user => "partly: no Landlock, so a program can read and write whatever any user can".into(),
        None => "off".into(),
    };
    let on_with = |on: bool, means: &str| if on { format!("on: {means}") } else { "off".into() };
    let user = match (layers.own_user, layers.seccomp) {
        (true, _) => "on: a separate user for each running program",
        (false, true) => "off: programs run as you, with no capabilities",
        (false, false) => "off",
    };
    [
        ("files", files),
        ("network", on_with(layers.seccomp, "seccomp")),
        ("signals", on_with(layers.seccomp, if layers.scopes_signals() { "Landlock" } else { "seccomp" })),
        ("user", user.into()),
        ("limits", "on: time, memory, output, disk and processes".into()),
    ]
}
