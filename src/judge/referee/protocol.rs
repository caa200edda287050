//! The messages that a referee sends, one JSON object to a line. `docs/referees.md` describes them.

use serde::Deserialize;
use serde_json::Value;

use crate::judge::{NoGrade, Status};

/// A year, which no game outlasts and no clock overflows on.
const MOST_SECONDS: f64 = 31_536_000.0;
const MOST_QUOTED: usize = 200;
/// The requests that are no [`Operation`].
const BASIC: [&str; 7] = ["start", "type", "end_input", "pass_time", "draws", "verdict", "measured"];

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    /// Ends the current game, if any, and starts another.
    Start {
        seed: u64,
        #[serde(default)]
        forced: Vec<(usize, u64)>,
    },
    Type {
        line: String,
    },
    EndInput {},
    PassTime {
        seconds: f64,
    },
    Draws {},
    Verdict {
        case: String,
        status: Status,
        #[serde(default)]
        message: String,
        mistake: Option<String>,
        /// How many of the current game's last exchanges prove it.
        show: Option<usize>,
        /// The point to show, in place of the current game.
        at: Option<usize>,
    },
    /// Answers the grader's `measure`.
    Measured {
        value: Value,
    },
    #[serde(skip)]
    Operation(Operation),
}

/// A request about points of games. Each point has a number, and can be played on from any number of times.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Operation {
    /// Describes the first question.
    Question {
        #[serde(default)]
        setup: Vec<String>,
        #[serde(default)]
        answers: Vec<String>,
        shows: Option<String>,
    },
    Begin {
        game: usize,
    },
    Answer {
        at: usize,
        line: String,
        #[serde(default)]
        seconds: f64,
    },
    Again {
        at: usize,
    },
    Groups {
        at: usize,
        lines: Vec<String>,
    },
    Secret {
        at: usize,
        least: i32,
        most: i32,
    },
    Numbers {
        at: usize,
    },
    TellsTime {
        at: Vec<usize>,
    },
    Says {
        at: usize,
        outcome: String,
    },
    Means {
        at: usize,
        outcome: String,
    },
    CheckRange {
        name: String,
        least: i32,
        most: i32,
    },
    SetNumber {
        value: i32,
        least: i32,
        most: i32,
    },
    CheckChoices {
        name: String,
        choices: Vec<String>,
    },
    CheckDiffer {
        name: String,
    },
}

impl Request {
    pub fn parse(line: &[u8]) -> Result<Self, NoGrade> {
        let is_basic = |message: Value| BASIC.iter().any(|op| message["op"] == *op);
        let request = match serde_json::from_slice(line).is_ok_and(is_basic) {
            true => serde_json::from_slice(line),
            false => serde_json::from_slice(line).map(Self::Operation),
        };
        let request = request.map_err(|error| bad_message(line, &error.to_string()))?;
        let problem = match &request {
            Self::Type { line } => line_problem([line]),
            Self::PassTime { seconds } => time_problem(*seconds),
            Self::Verdict { status, message, .. } if *status != Status::Pass && message.trim().is_empty() => {
                Some("a verdict other than `pass` needs a `message` that says why".into())
            }
            _ => None,
        };
        problem.map_or(Ok(request), |problem| Err(bad_message(line, &problem)))
    }
}

impl Operation {
    /// Why it cannot be carried out. The referee is told, so that it can point at its own line.
    pub fn problem(&self) -> Option<String> {
        match self {
            Self::Answer { line, seconds, .. } => line_problem([line]).or(time_problem(*seconds)),
            Self::Groups { lines, .. } => line_problem(lines),
            Self::Question { setup, answers, .. } => line_problem(setup.iter().chain(answers)),
            Self::Secret { least, most, .. }
            | Self::CheckRange { least, most, .. }
            | Self::SetNumber { least, most, .. } => {
                (least > most).then(|| format!("there are no numbers from {least} to {most}"))
            }
            Self::CheckChoices { choices, .. } => choices.is_empty().then(|| "there are no choices".into()),
            _ => None,
        }
    }
}

fn line_problem<'a>(lines: impl IntoIterator<Item = &'a String>) -> Option<String> {
    let has_break = lines.into_iter().any(|line| line.contains(['\n', '\r']));
    has_break.then(|| "`line` holds a line break; type one line at a time".into())
}

fn time_problem(seconds: f64) -> Option<String> {
    (!(0.0..=MOST_SECONDS).contains(&seconds)).then(|| format!("`seconds` must be from 0 to {MOST_SECONDS}"))
}

pub fn bad_message(line: &[u8], problem: &str) -> NoGrade {
    let line: String = String::from_utf8_lossy(line).chars().take(MOST_QUOTED).collect();
    NoGrade::Exercise(format!("the exercise's referee sent a message that is not understood: {problem}\n  {line}"))
}
