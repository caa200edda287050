//! The words for each fault: a short label that its repeats share, and a sentence or two.

use super::unit_tests;
use crate::exercise::{Construct, LoopKind, SourceRule};
use crate::judge::{Fault, Slip, Status, WrittenTo};
use crate::language::Obstacle;
use crate::run::Limit;
use crate::score::{Blocker, Note};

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

/// The same for all findings of one mistake, so it holds none of a case's data.
pub fn label(fault: &Fault) -> String {
    let label = match fault {
        Fault::DidNotCompile => "did not compile",
        Fault::BuildUnfinished(_) => "build did not finish",
        Fault::Obstructed(Obstacle::MissingPackage(_)) => "package not installed",
        Fault::Obstructed(Obstacle::NewerFeature) => "needs a newer version",
        Fault::Obstructed(Obstacle::MissingLocale) => "locale not installed",
        Fault::Obstructed(Obstacle::UnseenWait) => "polls the keyboard",
        Fault::Obstructed(Obstacle::InProvidedFile) => "crashed in a provided file",
        Fault::Obstructed(_) => "refused",
        Fault::Crashed { .. } => "crashed",
        Fault::WantedMoreInput => "wanted more input",
        Fault::DidNotStop => "did not stop",
        Fault::MaybeDidNotStop => "may not have stopped",
        Fault::StoppedEarly => "stopped too soon",
        Fault::NotRefused(_) => "took a bad input",
        Fault::MaybeNotRefused(_) => "may have taken a bad input",
        Fault::Exceeded { limit: Limit::Cpu, .. } => "ran too long",
        Fault::Exceeded { limit: Limit::Idle, .. } => "never finished",
        Fault::Exceeded { limit: Limit::Memory, .. } => "used too much memory",
        Fault::Exceeded { limit: Limit::Output, .. } => "printed too much",
        Fault::Exceeded { limit: Limit::Disk, .. } => "wrote too much",
        Fault::Exceeded { limit: Limit::Tasks, .. } => "started too many processes",
        Fault::WrongStatus { .. } | Fault::StatusZero => "wrong exit status",
        Fault::CutShort { .. } => "cut short",
        Fault::NeverRead { .. } => "never read its input",
        Fault::PromptOrAnswer(_) => "prompt or extra answer",
        Fault::Differs(_, Slip::Empty) => "printed nothing",
        Fault::Differs(_, Slip::Capitals) => "capital letters",
        Fault::Differs(_, Slip::Spacing) => "spacing",
        Fault::Differs(_, Slip::Punctuation) => "punctuation",
        Fault::Differs(_, Slip::Unwanted | Slip::MoreBefore | Slip::MoreAfter) => "extra output",
        Fault::Differs(_, Slip::StopsEarly) => "missing output",
        Fault::Differs(..) | Fault::Rejected(_) | Fault::WrongValue => "wrong answer",
        Fault::WrongNumber { .. } | Fault::SameAnswer { .. } | Fault::WrongWording { .. } => "wrong answer",
        Fault::WrongLabel { .. } => "wrong label",
        Fault::NotStated { .. } => "missing output",
        Fault::UnclearWording { .. } => "unknown wording",
        Fault::BreaksWordRule { .. } => "wrong words",
        Fault::TooLongToRead => "long output",
        Fault::ChargedTo(_) => "charged to another case",
        Fault::InHiddenCase => "in a hidden case",
        Fault::NothingToJudge => "nothing to judge",
        Fault::FileMissing(_) => "file missing",
        Fault::CannotCall { .. } => "cannot be called",
        Fault::FunctionMissing(None) => "function missing",
        Fault::FunctionMissing(Some(_)) => "function misnamed",
        Fault::WrongParameters { .. } => "wrong parameters",
        Fault::NeverReturned(_) => "function never returned",
        Fault::ReturnsInstead(_) => "returns instead of printing",
        Fault::PrintsInstead => "prints instead of returning",
        Fault::ReturnedNothing => "returned nothing",
        Fault::WrongType | Fault::NotCalled => "wrong type",
        Fault::PartMissing(_) => "part missing",
        Fault::PartUnreadable { .. } => "part is no program",
        Fault::WrongPart { .. } => "wrong answer",
        Fault::WrongArgument(_) => "argument not changed rightly",
        Fault::WrongException { raised: None, .. } => "no exception",
        Fault::WrongException { .. } => "wrong exception",
        Fault::DoesNotFit(_) => "missing or misnamed",
        Fault::BreaksRule(SourceRule::Defines(name), _) => &format!("does not define {name}"),
        Fault::BreaksRule(SourceRule::Uses(what), _) => &format!("does not use {}", named(what)),
        Fault::BreaksRule(SourceRule::Avoids(what), _) => &format!("uses {}", named(what)),
        Fault::BreaksRule(SourceRule::HasComments(_), _) => "too few comments",
        Fault::UnitTest(fault) => unit_tests::label(fault),
        Fault::Referee { mistake, .. } => mistake,
        Fault::Worded(saved) => saved["mistake"].as_str().unwrap_or_default(),
    };
    label.into()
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

/// The cause and the remedy.
pub fn obstacle(obstacle: &Obstacle, it: &str) -> String {
    match obstacle {
        Obstacle::MissingPackage(name) => format!(
            "{it} needs `{name}`, which is neither installed here nor handed in. If the course allows that package, \
             install it and grade again."
        ),
        Obstacle::NewerFeature => format!(
            "{it} seems to need a newer version of its language than this machine has. If the course allows that \
             version, install it and grade again."
        ),
        Obstacle::Refused => format!(
            "{it} was refused something that it tried. The grader lets a program use only its own folder, and no \
             network. A person has to judge it, unless it is changed to keep to that."
        ),
        Obstacle::MissingLocale => format!("{it} needs a locale that this machine lacks. Install it and grade again."),
        Obstacle::UnseenWait => format!(
            "{it} seems to keep checking for a key, where other programs wait for one, so the grader cannot see when to \
             type. A person has to judge it, unless it is changed to read its input in the usual way."
        ),
        Obstacle::InProvidedFile => format!(
            "{it} crashed inside a file that the exercise provides. That file may be at fault, or what it was given, \
             so a person has to judge it."
        ),
        Obstacle::DiskFull => format!("{it} found the disk full."),
        Obstacle::LauncherCrashed => format!("{it} was stopped by a crash in the grader."),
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

fn exceeded(it: &str, limit: Limit, allowed: f64, input_ended: bool) -> String {
    let what = match limit {
        Limit::Cpu => format!("ran too long, and was stopped after {allowed} s of computing"),
        Limit::Idle => {
            format!("never finished: it slept or waited for {allowed} s without asking for input, and was stopped")
        }
        Limit::Memory => format!("used more than {allowed} MB of memory, and was stopped"),
        Limit::Output => format!("printed too much (over {allowed} KB), and was stopped"),
        Limit::Disk => format!("wrote more than {allowed} MB to files, and was stopped"),
        Limit::Tasks => format!("started more than {allowed} processes or threads, and was stopped"),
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
    format!("{it} {what}.{advice}")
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

fn named(construct: &Construct) -> String {
    match construct {
        Construct::Call(name) => format!("`{name}`"),
        Construct::Import(name) => format!("the `{name}` library"),
        Construct::Loop(LoopKind::Any) => "a loop".into(),
        Construct::Loop(LoopKind::For) => "a `for` loop".into(),
        Construct::Loop(LoopKind::While) => "a `while` loop".into(),
        Construct::Recursion => "recursion".into(),
    }
}

/// The label and the message.
pub fn blocker(blocker: &Blocker, group: &str) -> (String, String) {
    match blocker {
        Blocker::Needs(other) => (format!("needs {other}"), format!("This case counts only once \"{other}\" passes.")),
        Blocker::Awaits(all) => (
            format!("waits for {}", all.join(" and ")),
            format!("This case passed, and counts once a person has accepted \"{}\".", all.join("\" and \"")),
        ),
        Blocker::Broken(requirement, share) => (
            format!("{requirement} is broken"),
            format!(
                "`{requirement}` is not met, so its cases that pass lose {}% of their points.",
                (share * rust_decimal::Decimal::ONE_HUNDRED).normalize()
            ),
        ),
        Blocker::Group(other) => (
            format!("group {group}"),
            format!("The cases of `{group}` earn points only if all pass, and \"{other}\" fell short."),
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
            let lack = message(&lack.fault, YOUR_PROGRAM, lack.function.as_deref().unwrap_or_default());
            format!("{lack} It must either define it, or read its input.")
        }
    }
}
