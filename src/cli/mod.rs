//! Arguments in, exit status out. One file per command.

mod about;
mod add;
mod bundle;
mod check;
mod class;
mod doctor;
mod generate;
mod global;
mod near_misses;
mod new;
mod output;
mod play;
mod progress;
mod review;
mod run;
mod serve;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::global::Global;
use self::output::{Error, NO_GRADE};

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
    Run(run::RunArguments),
    /// Grade a whole class
    Class(class::ClassArguments),
    /// Join the shards of a class
    Merge(class::MergeArguments),
    /// Decide and mark a graded class in a browser
    Review(review::ReviewArguments),
    /// Serve a page on which students check their programs
    Serve(serve::ServeArguments),
    /// List the bundled exercises
    List,
    /// Run an exercise's reference solution in the terminal
    Play(play::PlayArguments),
    /// Start an exercise
    New(new::NewArguments),
    /// Record a case, with the reference's answer
    Add(add::AddArguments),
    /// Fill in expected output from the reference
    Generate(generate::GenerateArguments),
    /// Test whether an exercise is sound
    Check(check::CheckArguments),
    /// Write the students' copy of an exercise
    Bundle(bundle::BundleArguments),
    /// Show the toolchains and the confinement on this machine
    Doctor,
    /// Print the JSON Schema of an exercise's TOML
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man {
        /// Write a page for every command into this folder, in place of printing the main one
        #[arg(long, value_name = "DIR")]
        out: Option<std::path::PathBuf>,
    },
}

impl Command {
    fn execute(self, global: &Global) -> Result<ExitCode, Error> {
        let success = |()| ExitCode::SUCCESS;
        match self {
            Self::Run(arguments) => run::execute(arguments, global),
            Self::Class(arguments) => class::execute(arguments, global),
            Self::Merge(arguments) => class::merge(arguments),
            Self::Review(arguments) => review::execute(arguments).map(success),
            Self::Serve(arguments) => serve::execute(arguments, global).map(success),
            Self::List => about::list().map(success),
            Self::Play(arguments) => play::execute(arguments, global),
            Self::New(arguments) => new::execute(arguments).map(success),
            Self::Add(arguments) => add::execute(arguments, global).map(success),
            Self::Generate(arguments) => generate::execute(arguments, global),
            Self::Check(arguments) => check::execute(arguments, global),
            Self::Bundle(arguments) => bundle::execute(arguments, global).map(success),
            Self::Doctor => doctor::execute(global),
            Self::Schema => about::schema().map(success),
            Self::Completions { shell } => about::completions(shell, Cli::command()).map(success),
            Self::Man { out } => about::man(out, Cli::command()).map(success),
        }
    }
}

pub fn main() -> ExitCode {
    let outcome = match Cli::try_parse_from(near_misses::with_texts_attached(std::env::args_os())) {
        Ok(cli) => cli.command.execute(&cli.global),
        Err(error) => Err(near_misses::program_for_command(&error).unwrap_or_else(|| error.exit())),
    };
    outcome.unwrap_or_else(|error| {
        error.draw();
        ExitCode::from(NO_GRADE)
    })
}
