//! `grader add`: records a case.

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use clap::Args;

use super::generate::prompts_shown;
use super::output::{Error, remark, say};
use super::{Global, play};
use crate::author::{AuthorError, add};
use crate::exercise::format::{CaseTable, Names, Text};
use crate::exercise::{Exercise, decode_text};

/// Longer input belongs in a file that the case names.
const MAX_INPUT_BYTES: u64 = 1 << 20;

#[derive(Debug, Args)]
pub struct AddArguments {
    /// The exercise's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A file that holds the input [default: what you type to the reference]
    #[arg(conflicts_with = "stdin")]
    file: Option<PathBuf>,
    /// The input, with `\n` between lines; without TEXT, or with `-`, all of standard input
    #[arg(long, value_name = "TEXT", num_args = 0..=1, default_missing_value = "-")]
    stdin: Vec<String>,
    /// Add a case for each of these inputs, with `\n` between its lines
    #[arg(long, value_name = "TEXT", num_args = 1.., allow_negative_numbers = true, conflicts_with_all = ["file", "stdin", "name"])]
    each: Vec<String>,
    /// Call a function, as in `area(3, 4.5)`
    #[arg(long, value_name = "CALL")]
    call: Option<String>,
    /// Run lines that use the program's functions and classes, with `\n` between them; may be repeated
    #[arg(long, value_name = "LINES", conflicts_with = "call", allow_hyphen_values = true)]
    code: Vec<String>,
    /// A command-line argument; may be repeated
    #[arg(long = "arg", value_name = "ARG", allow_hyphen_values = true)]
    args: Vec<String>,
    /// A line of the input that a program must refuse, and ask for again; may be repeated
    #[arg(long, value_name = "LINE", allow_hyphen_values = true)]
    refused: Vec<String>,
    /// Stop the case where its input ends, with the program waiting for more
    #[arg(long)]
    part_way: bool,
    /// What students see it called [default: made from the input]
    #[arg(long, allow_hyphen_values = true)]
    name: Option<String>,
    /// The requirement that it tests
    #[arg(long, value_name = "NAME")]
    requirement: Option<String>,
    /// What it is worth [default: 1]
    #[arg(long, value_name = "N")]
    points: Option<f64>,
    /// Shown when it fails
    #[arg(long, value_name = "TEXT")]
    hint: Option<String>,
    /// Show students only its name and points
    #[arg(long)]
    hidden: bool,
    /// Fixes what it takes from the exercise's `draws`, or its randomness under `steer`
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn execute(arguments: AddArguments, global: &Global) -> Result<(), Error> {
    let folder = &arguments.folder;
    Exercise::open_draft(folder, None)?.reference.ok_or(AuthorError::NoReference)?;
    let table = CaseTable {
        name: arguments.name.clone().unwrap_or_else(|| "(a new case)".into()),
        requirement: arguments.requirement.clone(),
        points: arguments.points,
        hidden: arguments.hidden.then_some(true),
        hint: arguments.hint.clone(),
        seed: arguments.seed,
        args: Some(arguments.args.clone()).filter(|args| !args.is_empty()),
        code: (!arguments.code.is_empty()).then(|| arguments.code.iter().map(|lines| code_lines(lines)).collect()),
        call: arguments.call.as_deref().map(add::parse_call).transpose()?,
        ..CaseTable::default()
    };
    let inputs = match (
        arguments.each.is_empty().then(|| given_input(&arguments)).transpose()?,
        table.call.is_some() || table.code.is_some(),
    ) {
        (None, _) => arguments.each.iter().map(|text| as_lines(text)).collect(),
        (Some(Some(text)), _) => vec![text],
        (Some(None), true) => vec![String::new()],
        (Some(None), false) => {
            // A mistake in the options must show before a dialogue is typed, not after.
            Exercise::open_draft(folder, Some(table.clone()))?;
            remark("Running the reference. Type what a student's program will be given; Ctrl-D ends the input.\n");
            vec![text_of(&play::talk(folder, table.clone(), None, global)?.typed[..])?]
        }
    };
    let (runner, mut recordings) = (global.runner(Vec::new())?, Vec::new());
    for typed in inputs {
        let mut table = CaseTable {
            stdin: (!typed.is_empty()).then_some(Text::Inline(typed)),
            refused: Some(arguments.refused.clone()).filter(|lines| !lines.is_empty()).map(Names::Many),
            part_way: arguments.part_way.then_some(true),
            ..table.clone()
        };
        if arguments.name.is_none() {
            table.name = add::name_for(&Exercise::open_draft(folder, None)?, &table);
        }
        let (added, recording) = add::append(&runner, folder, table)?;
        say(format!("{}\n{}", if recordings.is_empty() { "\nAdded:\n" } else { "" }, added.trim()))?;
        recordings.push(recording);
    }
    Some(prompts_shown(&recordings)).filter(|shown| !shown.is_empty()).map_or(Ok(()), |shown| say(shown.trim_end()))
}

/// The text of an option, with `\n` for a line break, as whole lines.
fn as_lines(text: &str) -> String {
    let text = Vec::from_iter(text.split(r"\\").map(|part| part.replace(r"\n", "\n"))).join(r"\");
    if text.ends_with('\n') { text } else { text + "\n" }
}

/// The same for code, in whose strings a `\n` stays as it is.
fn code_lines(text: &str) -> String {
    let strings = regex::Regex::new(r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\\n"#).expect("it is valid");
    let unescaped = strings.replace_all(
        text,
        |found: &regex::Captures<'_>| if &found[0] == r"\n" { "\n".into() } else { found[0].to_owned() },
    );
    format!("{}\n", unescaped.trim_end())
}

fn given_input(arguments: &AddArguments) -> Result<Option<String>, Error> {
    if let Some(path) = &arguments.file {
        let file = std::fs::File::open(path).map_err(|error| Error::new(format!("{}: {error}", path.display())))?;
        return text_of(file).map(Some);
    }
    match &arguments.stdin[..] {
        [] if arguments.call.is_some() || !arguments.code.is_empty() || io::stdin().is_terminal() => Ok(None),
        [] => text_of(io::stdin()).map(Some),
        [dash] if dash == "-" => text_of(io::stdin()).map(Some),
        texts => Ok(Some(texts.iter().map(|text| as_lines(text)).collect())),
    }
}

fn text_of(input: impl Read) -> Result<String, Error> {
    let mut bytes = Vec::new();
    if input.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_INPUT_BYTES {
        return Err(Error::new(
            "the input is over 1 MB: keep it in the exercise's folder as NAME.in, and run `grader generate`",
        ));
    }
    decode_text(&bytes).ok_or_else(|| Error::new("the input is not UTF-8 text"))
}
