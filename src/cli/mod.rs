//! Arguments in, exit status out. One file per command.

mod about;
mod add;
mod bundle;
mod check;
mod class;
mod doctor;
mod generate;
mod list;
mod new;
mod output;
mod play;
mod run;
mod slips;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use self::output::Error;
use crate::run::{RunError, Runner, RunnerOptions};

/// The exit status of every command that could not do its work.
const NO_GRADE: u8 = 2;

/// Grades beginners' console programs.
#[derive(Debug, Parser)]
#[command(name = "grader", version, arg_required_else_help = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Grade one program
    Run(run::Arguments),
    /// Grade a whole class
    Class(class::Arguments),
    /// Join the shards of a class
    Merge(class::MergeArguments),
    /// List the bundled exercises
    List,
    /// Run an exercise's reference solution in the terminal
    Play(play::Arguments),
    /// Start an exercise
    New(new::Arguments),
    /// Record a case, with the reference's answer
    Add(add::Arguments),
    /// Fill in expected output from the reference
    Generate(generate::Arguments),
    /// Test whether an exercise is sound
    Check(check::Arguments),
    /// Write the students' copy of an exercise
    Bundle(bundle::Arguments),
    /// Show the toolchains and the confinement on this machine
    Doctor,
    /// Print the JSON Schema of an exercise's TOML
    Schema,
    /// Print a shell's completion script
    Completions(about::Completions),
    /// Print the manual page
    Man(about::Man),
}

impl Command {
    fn execute(self, global: &Global) -> Result<ExitCode, Error> {
        match self {
            Self::Run(arguments) => run::execute(arguments, global),
            Self::Class(arguments) => class::execute(arguments, global),
            Self::Merge(arguments) => class::merge(arguments),
            Self::List => list::execute(),
            Self::Play(arguments) => play::execute(arguments, global),
            Self::New(arguments) => new::execute(arguments),
            Self::Add(arguments) => add::execute(arguments, global),
            Self::Generate(arguments) => generate::execute(arguments, global),
            Self::Check(arguments) => check::execute(arguments, global),
            Self::Bundle(arguments) => bundle::execute(arguments, global),
            Self::Doctor => doctor::execute(global),
            Self::Schema => about::schema(),
            Self::Completions(arguments) => about::completions(arguments),
            Self::Man(arguments) => about::man(arguments),
        }
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Options for every command")]
struct Global {
    /// How many programs to run at once [default: one for each core]
    #[arg(long, short, global = true, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run programs unconfined, with all your own rights
    #[arg(long, global = true)]
    no_sandbox: bool,
    /// Start a fresh runtime for every run
    #[arg(long, global = true, hide = true)]
    cold: bool,
}

impl Global {
    fn jobs(&self) -> usize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    /// `secrets` are the files and folders that no student's program may read.
    fn runner(&self, secrets: Vec<PathBuf>) -> Result<Runner, RunError> {
        Runner::new(RunnerOptions { no_sandbox: self.no_sandbox, cold: self.cold, secrets })
    }
}

pub fn main() -> ExitCode {
    let outcome = match Cli::try_parse_from(slips::with_texts_attached(std::env::args_os())) {
        Ok(cli) => cli.command.execute(&cli.global),
        Err(error) => Err(slips::program_for_command(&error).unwrap_or_else(|| error.exit())),
    };
    outcome.unwrap_or_else(|error| {
        error.draw();
        ExitCode::from(NO_GRADE)
    })
}
