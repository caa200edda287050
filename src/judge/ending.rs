//! Words a run that did not end well: a crash, a limit, or an exit status.

use super::Finding;
use super::excerpt::tail;
use super::screen::screen;
use crate::exercise::Limits;
use crate::language::Diagnosis;
use crate::run::{Ending, Limit, Transcript, Typed};
use crate::submission::Source;

/// The mistake of a program that asked for more input than it was given.
pub const WANTED_MORE_INPUT: &str = "wanted more input";
pub const RAN_TOO_LONG: &str = "ran too long";
pub const NEVER_FINISHED: &str = "never finished";

/// Why the run ended abnormally, if it did. An exit status alone, with no error behind it, is not abnormal.
///
/// The finding has no input and no dialogue: the caller adds what shows it best.
pub fn abnormal_ending(transcript: &Transcript, source: &Source, limits: &Limits) -> Option<Finding> {
    let input_ended = transcript.turns.iter().any(|turn| turn.typed == Some(Typed::EndOfInput));
    match transcript.ending {
        Ending::Exited(0) | Ending::Stopped => None,
        Ending::KeptAsking => Some(wanted_more_input(None)),
        Ending::Exceeded(Limit::Output) if input_ended => Some(wanted_more_input(None)),
        Ending::Exceeded(limit) => Some(exceeded(limit, limits, input_ended)),
        Ending::Exited(_) => diagnose(transcript, source).map(crashed),
        Ending::Signalled(signal) => Some(match diagnose(transcript, source) {
            Some(diagnosis) => crashed(diagnosis),
            None => signalled(signal),
        }),
    }
}

/// The error that ended the run, as its language explains it.
fn diagnose(transcript: &Transcript, source: &Source) -> Option<Diagnosis> {
    let last = transcript.turns.last()?;
    // A dialogue records both streams as one.
    let errors = if last.stderr.is_empty() { &last.stdout } else { &last.stderr };
    source.language.explain(&screen(errors), &source.files).map(|mut diagnosis| {
        diagnosis.error = tail(&diagnosis.error);
        diagnosis
    })
}

pub fn wrong_status(status: i32, wanted: i32) -> Finding {
    let message = format!(
        "The output was right, but your program ended with exit status {status}, not {wanted}. The exit status is the \
         number that a program hands back as it ends, as in `return 0;` or `exit(0)`; 0 means that all went well."
    );
    Finding::new("wrong exit status", message)
}

fn wanted_more_input(diagnosis: Option<Diagnosis>) -> Finding {
    let message = "Your program asked for more input than this case has.";
    Finding { diagnosis, ..Finding::new(WANTED_MORE_INPUT, message) }
}

fn crashed(diagnosis: Diagnosis) -> Finding {
    if diagnosis.out_of_input {
        return wanted_more_input(Some(diagnosis));
    }
    let mistake = match &diagnosis.place {
        Some(place) => format!("crashed at line {}", place.line),
        None => "crashed".to_owned(),
    };
    Finding { diagnosis: Some(diagnosis), ..Finding::new(mistake, "Your program crashed.") }
}

fn signalled(signal: i32) -> Finding {
    let cause = match signal {
        libc::SIGSEGV | libc::SIGBUS => {
            "it used memory that is not its own (a segmentation fault). Look for an index past the end of an array, \
             a pointer that points nowhere, or a function that calls itself without end"
        }
        libc::SIGFPE => "an arithmetic error, most often a division or remainder by zero",
        libc::SIGABRT => "it was aborted, as after a failed assertion, an uncaught exception or an overrun array",
        libc::SIGILL | libc::SIGTRAP => "it reached an illegal instruction. Look for a function that lacks a `return`",
        _ => return Finding::new("crashed", format!("Your program was ended by signal {signal}.")),
    };
    Finding::new("crashed", format!("Your program crashed: {cause}."))
}

fn exceeded(limit: Limit, limits: &Limits, input_ended: bool) -> Finding {
    match limit {
        Limit::Cpu => {
            let seconds = limits.cpu.as_secs_f64();
            let advice = if input_ended {
                "It asked for more input than this case has, and may be looping because none came."
            } else {
                "Look for a loop that never ends."
            };
            let message = format!("Your program ran too long, and was stopped after {seconds} s of computing.");
            Finding::new(RAN_TOO_LONG, format!("{message} {advice}"))
        }
        Limit::Idle => Finding::new(
            NEVER_FINISHED,
            format!(
                "Your program never finished: it slept or waited for {} s without asking for input, and was stopped.",
                limits.idle.as_secs_f64()
            ),
        ),
        Limit::Memory => Finding::new(
            "used too much memory",
            format!(
                "Your program used more than {} MB of memory, and was stopped. Look for something that grows without end.",
                limits.memory_mb
            ),
        ),
        Limit::Output => Finding::new(
            "printed too much",
            format!(
                "Your program printed too much (over {} KB), and was stopped. Look for a loop that prints and never ends.",
                limits.output_bytes.div_ceil(1024)
            ),
        ),
        Limit::Disk => Finding::new(
            "wrote too much",
            format!("Your program wrote more than {} MB to files, and was stopped.", limits.disk_mb),
        ),
        Limit::Tasks => Finding::new(
            "started too many processes",
            format!("Your program started more than {} processes or threads, and was stopped.", limits.tasks),
        ),
    }
}
