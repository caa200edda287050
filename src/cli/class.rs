//! `grader class` and `grader merge`: grade a whole class, and say how it went.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::Global;
use super::output::{Error, NO_GRADE, say};
use super::progress::ProgressDisplay;
use crate::class::{
    self, ADJUSTMENTS, Class, FEEDBACK_ZIP, GRADEBOOK, GRADES, INDEX, Outputs, Shard, SharedWording, Standing, Summary,
    WORDINGS,
};
use crate::common::safe_line;
use crate::exercise::Exercise;
use crate::judge::Status;
use crate::report::excerpt::{counted, listed};

const NEEDS_A_PERSON: u8 = 3;
/// How many students the closing summary names.
const NAMED: usize = 10;

#[derive(Debug, Args)]
pub struct ClassArguments {
    /// A folder with a file or folder for each student, or the zip from Canvas, Moodle, Blackboard or Brightspace
    #[arg(value_name = "FOLDER|ZIP")]
    submissions: PathBuf,
    /// A bundled exercise or an exercise's folder
    #[arg(long, short, value_name = "NAME|DIR")]
    exercise: PathBuf,
    /// Fixes generated inputs and random games [default: the exercise's own]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Grade only part I of N, counting from 1, for `grader merge` to join
    #[arg(long, value_name = "I/N", conflicts_with_all = ["gradebook", "adjustments"])]
    shard: Option<Shard>,
    /// Grade everyone afresh, also those for whom nothing has changed
    #[arg(long)]
    regrade: bool,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(Debug, Args)]
pub struct MergeArguments {
    /// The output folder of each shard
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn execute(arguments: ClassArguments, global: &Global) -> Result<ExitCode, Error> {
    let exercise = Exercise::open(&arguments.exercise)?;
    let class = Class {
        submissions: &arguments.submissions,
        exercise: &exercise,
        seed: arguments.seed.unwrap_or(exercise.seed),
        shard: arguments.shard.unwrap_or(Shard::WHOLE),
        regrade: arguments.regrade,
        outputs: &arguments.outputs,
    };
    let progress = ProgressDisplay::new();
    let summary = class.grade(|| global.runner(class.secrets()), global.jobs(), &progress)?;
    drop(progress);
    conclude(&summary, &arguments.outputs, class.shard.count == 1)
}

pub fn merge(arguments: MergeArguments) -> Result<ExitCode, Error> {
    let summary = class::merge(&arguments.shards, &arguments.outputs, &ProgressDisplay::new())?;
    conclude(&summary, &arguments.outputs, true)
}

fn conclude(summary: &Summary, outputs: &Outputs, is_whole: bool) -> Result<ExitCode, Error> {
    let rows = &summary.rows;
    let in_output = |name| outputs.folder.join(name).display().to_string();
    let graded = rows.iter().filter(|row| row.score.is_some()).count();
    let full = rows.iter().filter(|row| row.score >= Some(summary.max_score)).count();
    let mut lines = vec![format!("{graded} of {} students have a grade, {full} with full marks.", rows.len())];
    if summary.reused > 0 {
        lines.push(format!("{} unchanged since the last run.", summary.reused));
    }
    let queue = class::queue(rows);
    if !queue.is_empty() {
        lines.push(format!("\nFor a person to look at (decisions go in {}):", outputs.adjustments_path().display()));
        lines.extend(first_few(queue.iter().map(|places| {
            let names = listed(places.iter().map(|&place| &rows[place].student.label), NAMED);
            format!("{names}: {}", rows[places[0]].needs())
        })));
    }
    let questions = class::wordings(rows, Status::Review);
    if !questions.is_empty() {
        lines.push(format!("\nQuestions about wording (answer them in {}):", in_output(WORDINGS)));
        lines.extend(first_few(questions.iter().map(|SharedWording { wording, students }| {
            format!("Does \"{}\" mean \"{}\"? ({})", wording.text, wording.means, counted(students.len(), "student"))
        })));
    }
    if !queue.is_empty() && is_whole {
        let folder = shlex::try_quote(&outputs.folder.to_string_lossy()).unwrap_or_default().into_owned();
        lines.push(format!("\nTo decide in a browser: grader review {folder}"));
    }
    lines.push(format!(
        "\nGrades: {}\nReport: {}\nFeedback: {}",
        in_output(GRADES),
        in_output(INDEX),
        in_output(FEEDBACK_ZIP)
    ));
    if let Some(filling) = &summary.gradebook {
        let scaled = filling.scaled_to.map(|most| format!(", scaled from {} points to {most}", summary.max_score));
        let (filled, column, scaled) = (filling.filled, &filling.column, scaled.unwrap_or_default());
        lines.push(format!("Gradebook: {} ({filled} filled in under `{column}`{scaled})", in_output(GRADEBOOK)));
        lines.extend(filling.notes.iter().map(|note| safe_line(note).into_owned()));
        if !filling.unplaced.is_empty() {
            lines.push("\nThese fit no single line of the gradebook, so enter them yourself:".into());
            lines.extend(first_few(filling.unplaced.iter().cloned()));
        }
    } else if summary.stale_gradebook {
        lines
            .push(format!("{} is from an earlier run: give --gradebook to bring it up to date.", in_output(GRADEBOOK)));
    }
    lines.extend(summary.spared.iter().map(|path| {
        format!("Your edited copy is now {}. Changes that should last go in {ADJUSTMENTS}.", path.display())
    }));
    // GitHub's runner obeys `##[name]` anywhere in a line.
    say(lines.join("\n").replace("##[", "## ["))?;

    let all_placed = summary.gradebook.as_ref().is_none_or(|filling| !filling.needs_a_person);
    Ok(if rows.iter().any(|row| row.standing == Standing::Fault) {
        NO_GRADE.into()
    } else if graded < rows.len() || !all_placed {
        NEEDS_A_PERSON.into()
    } else {
        ExitCode::SUCCESS
    })
}

/// As a list whose lines a CI runner cannot take for commands.
fn first_few(lines: impl ExactSizeIterator<Item = String>) -> impl Iterator<Item = String> {
    let left_out = Some(lines.len().saturating_sub(NAMED)).filter(|&count| count > 0);
    let lines = lines.take(NAMED).chain(left_out.map(|count| format!("and {count} more")));
    lines.map(|line| format!("  - {}", safe_line(&line)))
}
