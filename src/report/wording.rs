//! The words for each fault: a short label that its repeats share, and a sentence or two.

use super::excerpt::{head, shown};
use crate::exercise::{Construct, LoopKind, SourceRule};
use crate::judge::{Fault, Slip, Stretch, WrittenTo};
use crate::run::Limit;
use crate::score::{Blocker, Note};

pub const STUDENTS: &str = "Your program";
const WRONG_ANSWER: &str = "wrong answer";

/// The label and the message.
pub type Wording = (String, String);

fn worded(label: impl Into<String>, message: impl Into<String>) -> Wording {
    (label.into(), message.into())
}

/// `it` is what the program is called at the start of a sentence, and `name` the function that the case calls.
pub fn fault(fault: &Fault, it: &str, name: &str) -> Wording {
    let (label, message) = match fault {
        Fault::DidNotCompile => ("did not compile", format!("{it} did not compile, so it could not be run.")),
        Fault::BuildUnfinished(why) => (
            "build did not finish",
            format!("The build did not finish, which proves no error in the code: {}", shown(why)),
        ),
        Fault::Crashed { signal } => ("crashed", format!("{it} {}.", crash(*signal))),
        Fault::WantedMoreInput => ("wanted more input", format!("{it} asked for more input than this case has.")),
        Fault::Exceeded { limit, allowed, input_ended } => exceeded(it, *limit, *allowed, *input_ended),
        Fault::WrongStatus { status, wanted } => (
            "wrong exit status",
            format!(
                "The output was right, but your program ended with exit status {status}, not {wanted}. The exit status \
                 is the number that a program hands back as it ends, as in `return 0;` or `exit(0)`; 0 means that all \
                 went well."
            ),
        ),
        Fault::CutShort { after } => (
            "cut short",
            format!(
                "{it} had already run too long on \"{after}\" and others, so this case was not given its full time. \
                 Fix that first, and this case will be run in full."
            ),
        ),
        Fault::NeverRead { has_printed } => {
            let so = if *has_printed { "so it only prints a hard-coded answer" } else { "and printed nothing" };
            ("never read its input", format!("{it} never read its input, {so}."))
        }
        Fault::PromptOrAnswer(line) => (
            "prompt or extra answer",
            format!(
                "The expected answers are there, but `{}` may be a prompt or an extra answer. Print only the answers \
                 that are asked for, and make each prompt a plain question, ending in `?` or `:`.",
                shown(line)
            ),
        ),
        Fault::Differs(place, how) => match (place, slip(how, it)) {
            (WrittenTo::Stdout, words) => words,
            (WrittenTo::Stderr, (label, message)) => (label, format!("In standard error: {message}")),
            (WrittenTo::File(path), (label, message)) => {
                (label, format!("In the file `{}`: {message}", path.display()))
            }
        },
        Fault::Rejected(why) => {
            (WRONG_ANSWER, format!("The answer was not accepted. {}", shown(why)).trim_end().into())
        }
        Fault::FileMissing(path) => ("file missing", format!("{it} did not write the file `{}`.", path.display())),
        Fault::CannotCall { function, language } => {
            let why = format!("which the grader cannot do in a program of this kind ({language})");
            ("cannot be called", format!("This case calls the function `{function}`, {why}."))
        }
        Fault::FunctionMissing(None) => ("function missing", format!("{it} has no function called `{name}`.")),
        Fault::FunctionMissing(Some(other)) => {
            ("function misnamed", format!("{it} has no function called `{name}`. Rename `{}`.", head(other)))
        }
        Fault::WrongParameters { given, takes } => (
            "wrong parameters",
            format!("`{name}` is called with {given} argument(s), but yours takes `{}`.", shown(takes)),
        ),
        Fault::NeverReturned { function } => {
            ("function never returned", format!("{it} ended before `{function}` returned."))
        }
        Fault::ReturnsInstead(value) => {
            let but = "but it must print its answer. Only what it prints is compared.";
            ("returns instead of printing", format!("`{name}` returns {}, {but}", shown(value)))
        }
        Fault::PrintsInstead => (
            "prints instead of returning",
            format!("`{name}` prints, but returns nothing. Its answer is compared only if it is returned."),
        ),
        Fault::ReturnedNothing => {
            ("returned nothing", format!("`{name}` returned nothing. Does every path through it end in a `return`?"))
        }
        Fault::WrongType => {
            ("wrong type", format!("`{name}` returned a value that looks right, but is of another type."))
        }
        Fault::WrongValue => (WRONG_ANSWER, format!("`{name}` did not return the expected value.")),
        Fault::BreaksRule { rule, comments } => return broken_rule(rule, *comments, it),
        Fault::Referee { mistake, message, trouble: None } => return worded(mistake, message),
        Fault::Referee { mistake, message, trouble: Some(trouble) } => {
            return worded(mistake, format!("{message} {trouble}"));
        }
        Fault::Worded(saved) => {
            let text = |key: &str| saved[key].as_str().unwrap_or_default();
            return worded(text("mistake"), text("message"));
        }
    };
    worded(label, message)
}

/// The sentence that the referees' protocol promises for a game that crashed or hit a limit.
impl std::fmt::Display for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&fault(self, STUDENTS, "").1)
    }
}

fn crash(signal: Option<i32>) -> String {
    let cause = match signal {
        None => return "crashed".into(),
        Some(libc::SIGSEGV | libc::SIGBUS) => {
            "it used memory that is not its own (a segmentation fault). Look for an index past the end of an array, \
             a pointer that points nowhere, or a function that calls itself without end"
        }
        Some(libc::SIGFPE) => "an arithmetic error, most often a division or remainder by zero",
        Some(libc::SIGABRT) => "it was aborted, as after a failed assertion, an uncaught exception or an overrun array",
        Some(libc::SIGILL | libc::SIGTRAP) => {
            "it reached an illegal instruction. Look for a function that lacks a `return`"
        }
        Some(signal) => return format!("was ended by signal {signal}"),
    };
    format!("crashed: {cause}")
}

fn exceeded(it: &str, limit: Limit, allowed: f64, input_ended: bool) -> (&'static str, String) {
    let (label, what) = match limit {
        Limit::Cpu => ("ran too long", format!("ran too long, and was stopped after {allowed} s of computing")),
        Limit::Idle => (
            "never finished",
            format!("never finished: it slept or waited for {allowed} s without asking for input, and was stopped"),
        ),
        Limit::Memory => ("used too much memory", format!("used more than {allowed} MB of memory, and was stopped")),
        Limit::Output => ("printed too much", format!("printed too much (over {allowed} KB), and was stopped")),
        Limit::Disk => ("wrote too much", format!("wrote more than {allowed} MB to files, and was stopped")),
        Limit::Tasks => {
            ("started too many processes", format!("started more than {allowed} processes or threads, and was stopped"))
        }
    };
    let advice = match limit {
        Limit::Cpu if input_ended => {
            " It asked for more input than this case has, and may be looping because none came."
        }
        Limit::Cpu => " Look for a loop that never ends.",
        Limit::Memory => " Look for something that grows without end.",
        Limit::Output => " Look for a loop that prints and never ends.",
        Limit::Idle | Limit::Disk | Limit::Tasks => "",
    };
    (label, format!("{it} {what}.{advice}"))
}

fn slip(slip: &Slip, it: &str) -> (&'static str, String) {
    const ONLY: &str = "Print only what is asked for.";
    match slip {
        Slip::Empty => ("printed nothing", format!("{it} printed nothing as its answer.")),
        Slip::Capitals => ("capital letters", "The answer differs only in capital and small letters.".into()),
        Slip::Spacing => ("spacing", "The answer differs only in its spaces or line breaks.".into()),
        Slip::Punctuation => ("punctuation", "The answer differs only in its punctuation.".into()),
        Slip::Unwanted => ("extra output", format!("{it} should print no answer here.")),
        Slip::MoreBefore => ("extra output", format!("{it} printed something else before the answer. {ONLY}")),
        Slip::MoreAfter => ("extra output", format!("{it} printed the right answer, and then more. {ONLY}")),
        Slip::StopsEarly => ("missing output", "The answer starts right, but stops too soon.".into()),
        Slip::Other => (WRONG_ANSWER, "The answer is not the expected one.".into()),
        Slip::Pattern => (WRONG_ANSWER, "The answer does not fit the expected pattern.".into()),
        Slip::Bytes => (WRONG_ANSWER, "The bytes are not as expected.".into()),
        Slip::Lines { missing, extra } => {
            let line = |line: &Option<Stretch>, what| {
                line.iter().map(|it| format!("The line `{}` {what}. ", shown(it))).collect::<String>()
            };
            (
                WRONG_ANSWER,
                line(missing, "is missing") + &line(extra, "should not be there") + "The order does not matter.",
            )
        }
    }
}

fn broken_rule(rule: &SourceRule, comments: usize, it: &str) -> Wording {
    let named = |construct: &Construct| match construct {
        Construct::Call(name) => format!("`{name}`"),
        Construct::Import(name) => format!("the `{name}` library"),
        Construct::Loop(LoopKind::Any) => "a loop".into(),
        Construct::Loop(LoopKind::For) => "a `for` loop".into(),
        Construct::Loop(LoopKind::While) => "a `while` loop".into(),
        Construct::Recursion => "recursion".into(),
    };
    match rule {
        SourceRule::Defines(name) => {
            (format!("does not define {name}"), format!("{it} must define a function or class called `{name}`."))
        }
        SourceRule::HasComments(_) if comments == 0 => {
            worded("too few comments", format!("{it} has no comments. Add some that say what its parts do."))
        }
        SourceRule::HasComments(least) => {
            worded("too few comments", format!("{it} needs at least {least} comments, and has {comments}."))
        }
        SourceRule::Uses(what) => {
            (format!("does not use {}", named(what)), format!("{it} must use {}, and does not.", named(what)))
        }
        SourceRule::Avoids(what) => (format!("uses {}", named(what)), format!("{it} must not use {}.", named(what))),
    }
}

pub fn blocker(blocker: &Blocker<'_>, group: &str) -> Wording {
    match blocker {
        Blocker::Needs(other) => (format!("needs {other}"), format!("This case counts only once \"{other}\" passes.")),
        Blocker::Awaits(others) => (
            format!("waits for {}", others.join(" and ")),
            format!("This case passed, and counts once a person has accepted \"{}\".", others.join("\" and \"")),
        ),
        Blocker::Group(other) => (
            format!("group {group}"),
            format!("The cases of `{group}` earn points only if all pass, and \"{other}\" did not."),
        ),
    }
}

pub fn note(note: &Note) -> String {
    match note {
        Note::Worded(text) => text.clone(),
        Note::NoSource => "There is no source code, so the rules about the source are left out of the total.".into(),
        Note::SameAnswerThroughout => {
            "Your program gives the same answer whatever its input is, as if it only prints a hard-coded answer.".into()
        }
        Note::NoWayIn(lack) => {
            let (_, lack) = fault(&lack.fault, STUDENTS, lack.function.as_deref().unwrap_or_default());
            format!("{lack} It must either define it, or read its input.")
        }
    }
}
