//! Every reason for which a case may not pass. `report/wording.rs` has the words for each.
//!
//! These types are saved with a class's grades, so a variant or a field that is renamed needs a migration.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Stretch, TestFault};
use crate::exercise::SourceRule;
use crate::language::Obstacle;
use crate::run::Limit;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    DidNotCompile,
    /// The compiler hit a limit, or broke down.
    BuildUnfinished(Stretch),
    /// Something other than the student's code stopped it.
    Obstructed(Obstacle),

    /// It has a signal only when the language gave no diagnosis.
    Crashed {
        signal: Option<i32>,
    },
    WantedMoreInput,
    /// It asked an earlier question again, where it should have ended.
    DidNotStop,
    /// There it waits without a word, for a closing key or for its next command.
    MaybeDidNotStop,
    /// It ended, where it should have waited for more input.
    StoppedEarly,
    /// It went on with this line, which it should have refused.
    NotRefused(Stretch),
    /// After this line it asks something else, which may or may not be the same thing in other words.
    MaybeNotRefused(Stretch),
    /// `allowed` is the limit: in seconds, megabytes, kilobytes of output, or processes.
    Exceeded {
        limit: Limit,
        allowed: f64,
        input_ended: bool,
    },
    WrongStatus {
        status: i32,
        wanted: i32,
    },
    /// It ended with status 0, where any other would have done.
    StatusZero,
    /// It was not given its full time, because the program had run too long on the case `after`.
    CutShort {
        after: String,
    },

    NeverRead {
        has_printed: bool,
    },
    /// The answers are there, and so is this line, which may be a prompt or one answer too many.
    PromptOrAnswer(Stretch),
    Differs(WrittenTo, Slip),
    /// A checker refused the answer, and said this.
    Rejected(Stretch),
    FileMissing(PathBuf),

    /// These are about answers in the student's own words. `value` and `means` are the exercise's names.
    WrongNumber {
        value: String,
        input: String,
        wanted: Stretch,
        said: Option<Stretch>,
    },
    /// The number is right for one value, and has the label of another.
    WrongLabel {
        value: String,
        said: Stretch,
        label: String,
    },
    /// It uses one text for two outcomes. `other` is the input of the other, unless that is hidden.
    SameAnswer {
        input: String,
        other: Option<String>,
        means: String,
    },
    NotStated {
        input: String,
        means: String,
    },
    WrongWording {
        input: String,
        said: String,
        means: String,
    },
    UnclearWording {
        said: String,
        means: String,
    },
    BreaksWordRule {
        answer: String,
        words: String,
        is_required: bool,
    },
    TooLongToRead,

    CannotCall {
        function: String,
        language: String,
    },
    /// With the function that was probably meant, if there is one.
    FunctionMissing(Option<Stretch>),
    WrongParameters {
        given: usize,
        takes: Stretch,
    },
    /// With the function's name.
    NeverReturned(String),
    ReturnsInstead(Stretch),
    PrintsInstead,
    ReturnedNothing,
    WrongType,
    /// It gave a function or a method, where a value is due.
    NotCalled,
    WrongValue,
    /// An object of the program's own class prints in other words than the reference's.
    PrintsOtherwise,
    /// The first place inside the value where it is wrong, such as `[2]["name"]`. `None` stands for nothing there.
    WrongPart {
        place: Stretch,
        wanted: Option<Stretch>,
        got: Option<Stretch>,
    },
    /// The argument at this position, from 1, was not changed as it should be.
    WrongArgument(usize),
    WrongException {
        wanted: String,
        raised: Option<Stretch>,
    },
    /// A case's lines use something that the program lacks, as this error says.
    DoesNotFit(Stretch),

    UnitTest(TestFault),
    /// The submission has no program for the assignment's part of this name.
    PartMissing(String),
    /// A file is named for the part, and is no program.
    PartUnreadable {
        part: String,
        file: PathBuf,
    },

    /// The case passes. Its one fault is charged to the case of this name.
    ChargedTo(String),
    /// These are for a case that is charged for a kind of fault, and has no run of its own.
    InHiddenCase,
    NothingToJudge,

    /// With the number of comments that the program has.
    BreaksRule(SourceRule, usize),
    /// A referee belongs to its exercise, and brings its own words. `trouble` is what ended the game.
    Referee {
        mistake: String,
        message: String,
        trouble: Option<Box<Fault>>,
    },
    /// Version 1 of the saved grades kept only the words, as the JSON report has them.
    Worded(serde_json::Value),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WrittenTo {
    Stdout,
    Stderr,
    File(PathBuf),
}

/// How a text differs from the expected one.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slip {
    Empty,
    Capitals,
    Spacing,
    Punctuation,
    /// Nothing was expected.
    Unwanted,
    MoreBefore,
    MoreAfter,
    StopsEarly,
    Other,
    /// It does not match the expected regular expression.
    Pattern,
    /// With lines in any order: one that is lacking, and one that is not wanted.
    Lines {
        missing: Option<Stretch>,
        extra: Option<Stretch>,
    },
    /// The expected file is not text.
    Bytes,
}

impl Fault {
    /// Whether the answer is wrong in a way that has no name of its own.
    pub fn is_wrong_answer(&self) -> bool {
        let is_unnamed = |slip: &Slip| matches!(slip, Slip::Other | Slip::Pattern | Slip::Lines { .. } | Slip::Bytes);
        matches!(
            self,
            Self::Rejected(_)
                | Self::WrongValue
                | Self::WrongPart { .. }
                | Self::WrongNumber { .. }
                | Self::SameAnswer { .. }
                | Self::WrongWording { .. }
        ) || matches!(self, Self::Differs(_, slip) if is_unnamed(slip))
    }

    /// Whether all that was printed may be right, as far as it goes.
    pub fn lacks_output(&self) -> bool {
        !matches!(self, Self::Differs(_, slip) if !matches!(slip, Slip::Empty | Slip::StopsEarly))
    }

    pub fn lacks_function(&self) -> bool {
        matches!(self, Self::FunctionMissing(_) | Self::WrongParameters { .. })
    }

    /// The limit of time that the program ran into, if it did.
    pub fn hang(&self) -> Option<Limit> {
        match self {
            Self::Exceeded { limit: limit @ (Limit::Cpu | Limit::Idle), .. } => Some(*limit),
            Self::Obstructed(Obstacle::UnseenWait) => Some(Limit::Idle),
            _ => None,
        }
    }
}
