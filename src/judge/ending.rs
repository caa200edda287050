//! Judges a build that failed, and a run that ended in a crash or at a limit.

use super::{Fault, Finding, Stretch, Verdict, screen};
use crate::exercise::Limits;
use crate::language::{BuildError, Diagnosis};
use crate::run::{Ending, Limit, Turn, Typed};
use crate::submission::Source;

pub fn unbuilt(failure: &BuildError, source: &Source) -> Verdict {
    match failure {
        BuildError::Rejected(said) => {
            let said = screen(said.as_bytes());
            let diagnosis = explained(&said, source)
                .unwrap_or_else(|| Diagnosis { error: Stretch::start_of(&said).text, ..Diagnosis::default() });
            // A compiler may quote the student's source, so only its first error counts.
            Verdict::fail(Finding { diagnosis: Some(diagnosis), ..Fault::DidNotCompile.into() }).blamed(&[], source)
        }
        other => Verdict::review(Fault::BuildUnfinished(Stretch::start_of(&other.to_string()))),
    }
}

/// Why the run ended abnormally, if it did. An exit status alone, with no error behind it, is not abnormal.
///
/// The finding has no input and no dialogue: the caller adds what shows it best.
pub fn abnormal_ending(turns: &[Turn], ending: Ending, source: &Source, limits: &Limits) -> Option<Finding> {
    let input_ended = turns.iter().any(|turn| turn.typed == Some(Typed::EndOfInput));
    let crash = || {
        let last = turns.last()?;
        // A dialogue records both streams as one.
        let diagnosis = explained(&screen(if last.stderr.is_empty() { &last.stdout } else { &last.stderr }), source)?;
        let fault = if diagnosis.out_of_input { Fault::WantedMoreInput } else { Fault::Crashed { signal: None } };
        Some(Finding { diagnosis: Some(diagnosis), ..fault.into() })
    };
    match ending {
        Ending::Exited(0) | Ending::Stopped => None,
        Ending::KeptAsking => Some(Fault::WantedMoreInput.into()),
        Ending::Exceeded(Limit::Output) if input_ended => Some(Fault::WantedMoreInput.into()),
        Ending::Exceeded(limit) => Some(Fault::Exceeded { limit, allowed: allowed(limit, limits), input_ended }.into()),
        Ending::Exited(_) => crash(),
        Ending::Signalled(signal) => crash().or(Some(Fault::Crashed { signal: Some(signal) }.into())),
    }
}

fn explained(errors: &str, source: &Source) -> Option<Diagnosis> {
    let diagnosis = source.language.explain(errors, &source.files)?;
    Some(Diagnosis { error: Stretch::start_of(&diagnosis.error).text, ..diagnosis })
}

fn allowed(limit: Limit, limits: &Limits) -> f64 {
    match limit {
        Limit::Cpu => limits.cpu.as_secs_f64(),
        Limit::Idle => limits.idle.as_secs_f64(),
        Limit::Memory => limits.memory_mb as f64,
        Limit::Output => limits.output_bytes.div_ceil(1024) as f64,
        Limit::Disk => limits.disk_mb as f64,
        Limit::Tasks => limits.tasks as f64,
    }
}
