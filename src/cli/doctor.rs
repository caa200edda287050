//! `grader doctor`: what this machine can confine and run, found by trying.

use std::process::ExitCode;

use super::Global;
use super::output::{Error, NO_GRADE, say};
use crate::common::in_parallel;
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
    language::ALL.iter().zip(states).try_for_each(|(language, state)| row(language.name(), &state))?;
    Ok(ExitCode::SUCCESS)
}

fn row(name: &str, state: &str) -> Result<(), Error> {
    say(format!("  {name:11} {state}"))
}

fn try_out(runner: &Runner, language: &'static dyn language::Language) -> String {
    match runner.try_toolchain(language).and_then(|()| runner.toolchain(language)) {
        Ok(toolchain) => format!("ok: {} ({})", toolchain.version, toolchain.program.display()),
        Err(RunError::MissingToolchain { install, .. }) => format!("missing: {install}"),
        Err(error) => format!("broken: {error}"),
    }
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
