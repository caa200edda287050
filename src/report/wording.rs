//! The sentence or two that a student reads about each fault.

use super::endings::{crash, exceeded, obstacle};
use super::unit_tests;
use crate::exercise::{Construct, LoopKind, SourceRule};
use crate::judge::{Fault, Slip, Status, WrittenTo};

/// What a message calls a student's program.
pub const YOUR_PROGRAM: &str = "Your program";

pub fn status_word(status: Status) -> &'static str {
    match status {
        Status::Pass => "passed",
        Status::Fail => "failed",
        Status::Review => "review",
        Status::Skipped => "skipped",
    }
}

/// `it` is what the program is called at the start of a sentence, and `name` the function that the case calls.
pub fn message(fault: &Fault, it: &str, name: &str) -> String {
    let callee = if name.is_empty() { "The last line".into() } else { format!("`{name}`") };
    match fault {
        Fault::DidNotCompile => format!("{it} did not compile, so it could not be run."),
        Fault::BuildUnfinished(why) => format!("The build did not finish, which proves no error in the code: {why}"),
        Fault::Obstructed(cause) => obstacle(cause, it),
        Fault::Crashed { signal } => format!("{it} {}.", crash(*signal)),
        Fault::WantedMoreInput => format!("{it} asked for more input than this case has."),
        Fault::DidNotStop => {
            format!("{it} should have ended after this input, but it asked an earlier question again.")
        }
        Fault::MaybeDidNotStop => format!(
            "{it} should have ended after this input, but it waits for more. The grader cannot tell whether that is only a pause. Let it end, or ask \"Press enter to exit\"."
        ),
        Fault::StoppedEarly => format!("{it} should be waiting for more input here, but it has finished."),
        Fault::NotRefused(line) => format!("{it} should refuse `{line}` and ask again, but it went on."),
        Fault::MaybeNotRefused(line) => format!(
            "{it} should refuse `{line}` and ask again. It does wait, but the grader cannot tell whether it asks for the \
             same thing. Repeat the question."
        ),
        Fault::StatusZero => format!(
            "{it} should end with an exit status other than 0 here, as with `exit(1)`, to show that it could not go on."
        ),
        Fault::Exceeded { limit, allowed, input_ended } => exceeded(it, *limit, *allowed, *input_ended),
        Fault::WrongStatus { status, wanted } => format!(
            "The output was right, but your program ended with exit status {status}, not {wanted}. The exit status is \
             the number that a program hands back as it ends, as in `return 0;` or `exit(0)`; 0 means that all went well."
        ),
        Fault::CutShort { after } => format!(
            "{it} had already run too long on \"{after}\" and others, so this case was not given its full time. Fix \
             that first, and this case will be run in full."
        ),
        Fault::NeverRead { has_printed: true } => {
            format!("{it} never read its input, so it only prints a hard-coded answer.")
        }
        Fault::NeverRead { has_printed: false } => format!("{it} never read its input, and printed nothing."),
        Fault::PromptOrAnswer(line) => format!(
            "The expected answers are there, but `{line}` may be a prompt or an extra answer. Print only the answers \
             that are asked for, and make each prompt a plain question, ending in `?` or `:`."
        ),
        Fault::Differs(WrittenTo::Stdout, how) => slip(how, it),
        Fault::Differs(WrittenTo::Stderr, how) => format!("In standard error: {}", slip(how, it)),
        Fault::Differs(WrittenTo::File(path), how) => format!("In the file `{}`: {}", path.display(), slip(how, it)),
        Fault::Rejected(why) => format!("The answer was not accepted. {why}").trim_end().into(),
        Fault::WrongNumber { value, input, wanted, said } => {
            let said = said.as_ref().map_or("does not show it".into(), |said| format!("said {said}"));
            format!("{} {wanted}, and {} {said}.", the_answer(input, Some(value)), it.to_lowercase())
        }
        Fault::WrongLabel { value, said, label } => {
            format!("{it} gives {said} as \"{label}\", but that is \"{value}\".")
        }
        Fault::SameAnswer { input, other, means } => {
            let due = if means.is_empty() {
                "That is not the answer here.".into()
            } else {
                format!("{} \"{means}\".", the_answer(input, None))
            };
            format!(
                "{it} says the same for {input} and for {}. {due}",
                other.as_deref().unwrap_or("an input with another answer")
            )
        }
        Fault::NotStated { input, means } => {
            format!("{} \"{means}\", and {} does not say so.", the_answer(input, None), it.to_lowercase())
        }
        Fault::WrongWording { said, means, .. } if means.is_empty() => {
            format!("{it} said `{said}`, which is not the answer here.")
        }
        Fault::WrongWording { input, said, means } => {
            format!("{} \"{means}\", and {} said `{said}`.", the_answer(input, None), it.to_lowercase())
        }
        Fault::UnclearWording { said, means } => {
            format!("The grader cannot tell whether `{said}` means \"{means}\". A person has to say.")
        }
        Fault::BreaksWordRule { answer, words, is_required } => {
            format!("{it} must {} `{words}` when it gives \"{answer}\".", if *is_required { "say" } else { "not say" })
        }
        Fault::TooLongToRead => {
            format!("{it} printed too much for the grader to find its answer in. A person has to look.")
        }
        Fault::ChargedTo(case) => format!("The answer is right but for one mistake, which is charged to \"{case}\"."),
        Fault::InHiddenCase => format!("{it} gets this wrong in a hidden case."),
        Fault::NothingToJudge => "This is judged on the other cases, and none that would show it has passed.".into(),
        Fault::PartUnreadable { part, file } => {
            format!("`{}` is no source file, so `{part}` could not be run.", file.display())
        }
        Fault::PartMissing(part) => {
            format!("No program was found for `{part}`. Hand in its source file, with `{part}` in the name.")
        }
        Fault::FileMissing(path) => format!("{it} did not write the file `{}`.", path.display()),
        Fault::CannotCall { function, language } if function.is_empty() => {
            format!("This case's lines are not in the language of the program ({language}).")
        }
        Fault::CannotCall { function, language } => format!(
            "This case calls the function `{function}`, which the grader cannot do in a program of this kind ({language})."
        ),
        Fault::FunctionMissing(None) => format!("{it} has no function called `{name}`."),
        Fault::FunctionMissing(Some(other)) => format!("{it} has no function called `{name}`. Rename `{other}`."),
        Fault::WrongParameters { given, takes } => {
            format!("`{name}` is called with {given} argument(s), but yours takes `{takes}`.")
        }
        Fault::NeverReturned(function) if function.is_empty() => format!("{it} ended before the case's last line."),
        Fault::NeverReturned(function) => format!("{it} ended before `{function}` returned."),
        Fault::ReturnsInstead(value) => {
            format!("{callee} returns {value}, but it must print its answer. Only what it prints is compared.")
        }
        Fault::PrintsInstead => {
            format!("{callee} prints, but returns nothing. Its answer is compared only if it is returned.")
        }
        Fault::NotCalled => {
            format!("{callee} gave a function or a method, and not its result. Is a `()` or an `@property` missing?")
        }
        Fault::ReturnedNothing if name.is_empty() => {
            "The last line gave no value. Is what it uses missing or misnamed, or does a function lack a `return`?"
                .into()
        }
        Fault::ReturnedNothing => format!("{callee} returned nothing. Does every path through it end in a `return`?"),
        Fault::WrongType => format!("{callee} returned a value that looks right, but is of another type."),
        Fault::WrongValue => format!("{callee} did not return the expected value."),
        Fault::PrintsOtherwise => {
            format!("{callee} gave an object that prints in other words than the expected one. It may be right.")
        }
        Fault::WrongPart { place, wanted, got } => {
            let [wanted, got] =
                [wanted, got].map(|part| part.as_ref().map_or("nothing".into(), |it| format!("`{it}`")));
            format!(
                "{callee} did not return the expected value. At `{place}` there should be {wanted}, and there is {got}."
            )
        }
        Fault::WrongArgument(position) => {
            format!("{callee} should change its argument number {position}, in place, to the expected value.")
        }
        Fault::WrongException { wanted, raised } => {
            let raised = raised.as_ref().map_or("it raised nothing".into(), |raised| format!("it raised `{raised}`"));
            format!("{it} should raise `{wanted}` here, but {raised}.")
        }
        Fault::DoesNotFit(error) => format!(
            "This case uses something that {} lacks, or has under another name or with other parameters: {error}",
            it.to_lowercase()
        ),
        Fault::BreaksRule(rule, comments) => match rule {
            SourceRule::Defines(name) => format!("{it} must define a function or class called `{name}`."),
            SourceRule::Uses(what) => format!("{it} must use {}, and does not.", named(what)),
            SourceRule::Avoids(what) => format!("{it} must not use {}.", named(what)),
            _ if *comments == 0 => format!("{it} has no comments. Add some that say what its parts do."),
            SourceRule::HasComments(least) => format!("{it} needs at least {least} comments, and has {comments}."),
        },
        Fault::UnitTest(fault) => unit_tests::message(fault, it),
        Fault::Referee { message, trouble: None, .. } => message.clone(),
        Fault::Referee { message, trouble: Some(trouble), .. } => format!("{message} {trouble}"),
        Fault::Worded(saved) => saved["message"].as_str().unwrap_or_default().into(),
    }
}

/// The start of a sentence such as "For 4 the answer is 8".
fn the_answer(input: &str, value: Option<&String>) -> String {
    let name = value.filter(|name| *name != "answer").map(|name| format!(" ({name})")).unwrap_or_default();
    if input.is_empty() { format!("The answer{name} is") } else { format!("For {input} the answer{name} is") }
}

/// The sentence that the referees' protocol promises for a game that crashed or hit a limit.
impl std::fmt::Display for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&message(self, YOUR_PROGRAM, ""))
    }
}

fn slip(slip: &Slip, it: &str) -> String {
    match slip {
        Slip::Empty => format!("{it} printed nothing as its answer."),
        Slip::Capitals => "The answer differs only in capital and small letters.".into(),
        Slip::Spacing => "The answer differs only in its spaces or line breaks.".into(),
        Slip::Punctuation => "The answer differs only in its punctuation.".into(),
        Slip::Unwanted => format!("{it} should print no answer here."),
        Slip::MoreBefore => format!("{it} printed something else before the answer. Print only what is asked for."),
        Slip::MoreAfter => format!("{it} printed the right answer, and then more. Print only what is asked for."),
        Slip::StopsEarly => "The answer starts right, but stops too soon.".into(),
        Slip::Other => "The answer is not the expected one.".into(),
        Slip::Pattern => "The answer does not fit the expected pattern.".into(),
        Slip::Bytes => "The bytes are not as expected.".into(),
        Slip::Lines { missing, extra } => {
            let missing = missing.iter().map(|line| format!("The line `{line}` is missing. "));
            let extra = extra.iter().map(|line| format!("The line `{line}` should not be there. "));
            missing.chain(extra).collect::<String>() + "The order does not matter."
        }
    }
}

pub fn named(construct: &Construct) -> String {
    match construct {
        Construct::Call(name) => format!("`{name}`"),
        Construct::Import(name) => format!("the `{name}` library"),
        Construct::Loop(LoopKind::Any) => "a loop".into(),
        Construct::Loop(LoopKind::For) => "a `for` loop".into(),
        Construct::Loop(LoopKind::While) => "a `while` loop".into(),
        Construct::Recursion => "recursion".into(),
    }
}
