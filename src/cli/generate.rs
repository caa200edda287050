//! `grader generate`: fills in expected output from the reference.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::Global;
use super::output::{Error, say};
use crate::author::generate::{Update, apply, survey, upgraded};
use crate::author::learn;
use crate::common::grouped;
use crate::exercise::{Exercise, MAIN_FILE};
use crate::grade::OwnPrograms;
use crate::judge::RecordedOutput;
use crate::report::Explanation;
use crate::report::excerpt::head;
use crate::run::Runner;

/// How many cases are shown in full. The rest are counted.
const MOST_SHOWN: usize = 20;

#[derive(Debug, Args)]
pub struct GenerateArguments {
    /// The exercise's folder
    #[arg(value_name = "DIR")]
    exercise: PathBuf,
    /// Change nothing, and exit 1 if an expected output is missing or differs
    #[arg(long)]
    check: bool,
    /// Also replace expected outputs that differ from the reference's
    #[arg(long, conflicts_with = "check")]
    overwrite: bool,
}

pub fn execute(arguments: GenerateArguments, global: &Global) -> Result<ExitCode, Error> {
    let exercise = upgraded(Exercise::open_draft(&arguments.exercise, None)?);
    let runner = global.runner(Vec::new())?;
    let updates = survey(&OwnPrograms::new(&runner, &exercise, exercise.seed), global.jobs())?;
    let (missing, differing): (Vec<_>, Vec<_>) = updates.iter().partition(|update| update.conflict.is_none());
    for update in differing.iter().take(MOST_SHOWN).chain(missing.iter().take(MOST_SHOWN)) {
        say(shown(update)?)?;
    }

    let prompts = prompts_shown(updates.iter().map(|update| &update.recording));
    if !prompts.is_empty() {
        say(prompts.trim_start())?;
    }
    let (new, changed) = (missing.len(), differing.len());
    let summary = if updates.is_empty() {
        "Every expected output is current.".into()
    } else if arguments.check {
        format!("{new} missing, {changed} different. Nothing was changed.")
    } else if arguments.overwrite {
        apply(&exercise, &[missing, differing].concat())?;
        format!("{new} filled in, {changed} replaced.")
    } else {
        apply(&exercise, &missing)?;
        let advice = " left unchanged, though different. If the reference is right, run this again with --overwrite.";
        format!("{new} filled in.") + &if changed > 0 { format!(" {changed}{advice}") } else { String::new() }
    };
    say(summary)?;
    let is_current = updates.is_empty() || arguments.overwrite || (!arguments.check && changed == 0);
    let is_current = learn_own_words(&arguments, &runner, global.jobs())? && is_current;
    Ok(if is_current { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Gives whether all that can be learned is now written. The expected outputs may just have changed.
fn learn_own_words(arguments: &GenerateArguments, runner: &Runner, jobs: usize) -> Result<bool, Error> {
    let exercise = Exercise::open_draft(&arguments.exercise, None)?;
    let tables = learn::unwritten(&OwnPrograms::new(runner, &exercise, exercise.seed), jobs)?;
    if tables.is_empty() {
        return Ok(true);
    }
    if !arguments.check {
        learn::append(&exercise, &tables)?;
    }
    let place = if arguments.check { "This is not yet in" } else { "To change this, edit it in" };
    say(format!(
        "\nAn answer in a student's own words must hold these. {place} {MAIN_FILE}.\n\n{}",
        learn::as_toml(&tables).trim()
    ))?;
    Ok(!arguments.check)
}

/// What was not recorded, and what may have been recorded wrongly. Each part starts with a blank line.
pub fn prompts_shown<'a>(recordings: impl IntoIterator<Item = &'a RecordedOutput> + Clone) -> String {
    let part = |heading: &str, lines: fn(&RecordedOutput) -> &Vec<String>| {
        let distinct =
            grouped(recordings.clone().into_iter().flat_map(lines), |line| line.replace(char::is_numeric, ""));
        let lines: String = distinct.iter().take(MOST_SHOWN).map(|same| format!("  {}\n", head(same[0]))).collect();
        let more = if distinct.len() > MOST_SHOWN {
            format!("  and {} more\n", distinct.len() - MOST_SHOWN)
        } else {
            String::new()
        };
        if lines.is_empty() { lines } else { format!("\n{heading}\n{lines}{more}") }
    };
    part("Taken for prompts, and not checked (`answer_lines` under [compare] overrules this):", |it| &it.left_out)
        + &part("Kept as answers, though they may be prompts (`prompt_lines` overrules this):", |it| &it.unsure)
}

fn shown(update: &Update<'_>) -> Result<String, Error> {
    let block = |heading: &str, text: &str| {
        format!("  {heading}\n{}", text.lines().map(|line| format!("    {line}\n")).collect::<String>())
    };
    let name = &update.case.name;
    if let Some(finding) = update.conflict.as_deref().map(Explanation::of) {
        let sides =
            [("Input", &finding.input), ("Written", &finding.expected), ("The reference gives", &finding.actual)];
        let sides = sides.into_iter().filter_map(|(heading, text)| Some(block(heading, text.as_ref()?)));
        return Ok(format!("DIFFERS  {name}\n{}", sides.collect::<String>()));
    }
    let mut text = format!("NEW  {name}\n");
    for expected in update.expected.iter().take(1) {
        for (heading, (_, value)) in ["Returns", "Leaves its arguments as", "Raises"].into_iter().zip(expected.values())
        {
            text.extend(value.map(|value| block(heading, &head(&value.to_string()))));
        }
        let files = expected.files.iter().map(|(path, content)| (format!("Writes {}", path.display()), content));
        for (heading, content) in [("Prints".to_owned(), &expected.stdout)].into_iter().chain(files) {
            let Some(content) = content else { continue };
            text += &block(&heading, &head(&String::from_utf8_lossy(&content.read()?)));
        }
    }
    Ok(text)
}
