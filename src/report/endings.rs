//! The words for what ended a program early: an obstacle, a crash or a limit.

use crate::language::Obstacle;
use crate::run::Limit;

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

pub fn crash(signal: Option<i32>) -> String {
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

pub fn exceeded(it: &str, limit: Limit, allowed: f64, input_ended: bool) -> String {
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
