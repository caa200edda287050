//! The record of one run: what the program printed, when it waited, what was typed, how it ended.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

#[derive(Debug, Clone, PartialEq)]
pub struct Transcript {
    /// Never empty. Every turn but the last ends with something typed.
    pub turns: Vec<Turn>,
    pub ending: Ending,
    pub cpu: Duration,
    /// It polls the keyboard, so its waits were guessed or missed. Only a pass can be trusted.
    pub was_polling: bool,
    /// What became of the function call, if one was asked for and the program got that far.
    pub call: Option<CallOutcome>,
    /// The files that the run was asked to collect, where the program left them.
    pub files: Vec<(PathBuf, Vec<u8>)>,
}

/// What a program printed up to a wait for input, or up to its end.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Turn {
    /// Raw terminal bytes, prompt included, without any echo of what was typed.
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub typed: Option<Typed>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Typed {
    /// One line with its newline; many lines, when a long input was sent ahead.
    Text(Vec<u8>),
    EndOfInput,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Exceeded(Limit),
    /// It went on asking after being told, again and again, that the input had ended.
    KeptAsking,
    /// The caller ended it while it waited for input.
    Stopped,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Limit {
    Cpu,
    Idle,
    Memory,
    Output,
    Disk,
    Tasks,
}

#[derive(Debug, Clone, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallOutcome {
    /// No function has that name; these are the ones that the program defines.
    Missing(Vec<String>),
    /// It does not take these arguments; this is what it takes, as its language writes it.
    WrongArguments(String),
    /// `null` when it returned nothing. `exercise/value.rs` has the tags for what JSON cannot hold.
    Returned(Value),
    /// What it returned, and the list of its arguments as it left them.
    Changed(Value, Value),
    Raised(Raised),
}

#[derive(Debug, Clone, PartialEq, serde::Deserialize)]
pub struct Raised {
    /// Its own, and then those that it is derived from.
    pub types: Vec<String>,
    pub message: String,
    /// It came from the case's own lines, and not from the program's.
    pub is_in_case: bool,
}

impl CallOutcome {
    pub fn returned(&self) -> Option<&Value> {
        if let Self::Returned(value) | Self::Changed(value, _) = self { Some(value) } else { None }
    }
}

impl Raised {
    /// `wanted` is a type, or a type and a message as in `ValueError: too small`.
    pub fn is(&self, wanted: &str) -> bool {
        let (kind, message) = wanted.split_once(": ").map_or((wanted, None), |(kind, message)| (kind, Some(message)));
        let last_name = |name: &str| name.trim().rsplit([':', '.', '$']).next().map(String::from);
        self.types.iter().any(|own| last_name(own) == last_name(kind))
            && message.is_none_or(|it| it.trim() == self.message.trim())
    }
}

impl fmt::Display for Raised {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.types.first().map_or("", String::as_str);
        if self.message.is_empty() { out.write_str(kind) } else { write!(out, "{kind}: {}", self.message) }
    }
}

impl Transcript {
    pub fn stdout(&self) -> Vec<u8> {
        self.turns.iter().flat_map(|turn| &turn.stdout).copied().collect()
    }

    pub fn was_typed_ahead(&self) -> bool {
        let is_several_lines = |text: &[u8]| text.split_last().is_some_and(|(_, rest)| rest.contains(&b'\n'));
        self.turns.iter().any(|turn| matches!(&turn.typed, Some(Typed::Text(text)) if is_several_lines(text)))
    }

    pub fn stderr(&self) -> Vec<u8> {
        self.turns.iter().flat_map(|turn| &turn.stderr).copied().collect()
    }
}
