//! `grader serve`: a page on which students check their programs.

use std::net::TcpListener;
use std::path::PathBuf;

use clap::Args;

use super::Global;
use super::output::{Error, remark, say};
use crate::author::bundle;
use crate::exercise::Exercise;
use crate::grade::SubmissionGrader;
use crate::report::same_mistake;
use crate::run::{RunError, Runner, RunnerOptions};
use crate::submission::Wanted;
use crate::web::{self, Secret};

#[derive(Debug, Args)]
pub struct ServeArguments {
    /// Bundled exercises, or exercises' folders
    #[arg(value_name = "NAME|DIR", required = true)]
    exercises: Vec<PathBuf>,
    /// Where to listen. Port 0 picks a free one
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:8000")]
    listen: String,
    /// Keeps the link's secret, and is made if it is not there [default: ~/.local/state/grader/secret]
    #[arg(long, value_name = "FILE")]
    secret_file: Option<PathBuf>,
}

pub fn execute(arguments: ServeArguments, global: &Global) -> Result<(), Error> {
    let mut options = RunnerOptions { forgets_builds: true, ..global.runner_options(Vec::new()) };
    if options.no_sandbox {
        return Err(Error::new(
            "`serve` runs strangers' programs, so it never runs them unconfined: leave out --no-sandbox",
        ));
    }
    let exercises = arguments.exercises.iter().map(Exercise::open).collect::<Result<Vec<_>, _>>()?;
    let path = arguments
        .secret_file
        .or_else(usual_secret_file)
        .ok_or_else(|| Error::new("there is no home folder: give --secret-file"))?;
    let secret = Secret::kept_in(&path).map_err(|error| Error::new(format!("{}: {error}", path.display())))?;
    options.secrets = exercises.iter().flat_map(|exercise| Wanted::from(exercise).excluded).chain([path]).collect();
    let runner = Runner::new(options).map_err(|error| match error {
        RunError::CannotConfine(why) => {
            Error::new(format!("`serve` needs confinement, and this machine has none: {why}"))
        }
        other => other.into(),
    })?;
    let listener = TcpListener::bind(&arguments.listen)
        .map_err(|error| Error::new(format!("cannot listen on {}: {error}", arguments.listen)))?;

    let mut copies: Vec<Exercise> = Vec::new();
    for exercise in &exercises {
        if copies.iter().any(|other| other.name == exercise.name) {
            return Err(Error::new(format!("two exercises are called `{}`: rename one's folder", exercise.name)));
        }
        SubmissionGrader::new(&runner, exercise, exercise.seed, 1, same_mistake).check_references(global.jobs())?;
        let folder = runner.scratch().join("exercises").join(&exercise.name);
        bundle::create(&runner, exercise, bundle::practice_seed(exercise), &folder)?;
        copies.push(Exercise::open(folder)?);
    }
    say(secret.link(listener.local_addr()?))?;
    remark("Give students that link. It stays the same when you start again. Ctrl-C ends the page.");
    Ok(web::practice(listener, secret, &runner, &copies, global.jobs(), remark)?)
}

fn usual_secret_file() -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(variable("XDG_STATE_HOME").or_else(|| Some(variable("HOME")?.join(".local/state")))?.join("grader/secret"))
}
