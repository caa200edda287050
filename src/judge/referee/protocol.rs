//! The messages that a referee sends, one JSON object to a line. `docs/referees.md` describes them.

use serde::Deserialize;

use crate::judge::{NoGrade, Status};

/// A year, which no game outlasts and no clock overflows on.
const MOST_SECONDS: f64 = 31_536_000.0;
const MOST_QUOTED: usize = 200;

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
    },
}

impl Request {
    pub fn parse(line: &[u8]) -> Result<Self, NoGrade> {
        let request = serde_json::from_slice(line).map_err(|error| bad_message(line, &error.to_string()))?;
        match &request {
            Self::Type { line: typed } if typed.contains(['\n', '\r']) => {
                Err(bad_message(line, "`line` holds a line break; type one line at a time"))
            }
            Self::PassTime { seconds } if !(0.0..=MOST_SECONDS).contains(seconds) => {
                Err(bad_message(line, &format!("`seconds` must be from 0 to {MOST_SECONDS}")))
            }
            Self::Verdict { status, message, .. } if *status != Status::Pass && message.trim().is_empty() => {
                Err(bad_message(line, "a verdict other than `pass` needs a `message` that says why"))
            }
            _ => Ok(request),
        }
    }
}

pub(super) fn bad_message(line: &[u8], problem: &str) -> NoGrade {
    let line: String = String::from_utf8_lossy(line).chars().take(MOST_QUOTED).collect();
    NoGrade::Exercise(format!("the exercise's referee sent a message that is not understood: {problem}\n  {line}"))
}
