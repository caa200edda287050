//! Keeps a program that hangs from costing the full time limit on each of many cases.
//!
//! Only a program that has already run too long on two cases is ever cut short. A case that was not given its
//! full limits is pending, never lost.

use super::cases::{CaseRunner, Outcome, ScriptedCase, TimeLimit};
use crate::judge::{Fault, NoGrade, Verdict};
use crate::run::Limit;

/// How many cases may hang at the full limit before it is shortened, and again afterwards.
const FULL_HANGS: usize = 2;
/// How many more cases a program gets to show that it does anything but hang.
const SAMPLE: usize = 10;

/// One outcome for each case, in their order.
pub fn run_all(runner: CaseRunner<'_>, cases: &[ScriptedCase<'_>]) -> Result<Vec<Outcome>, NoGrade> {
    let most_hangs = if cases.len() <= 2 * FULL_HANGS { usize::MAX } else { FULL_HANGS };
    let mut outcomes = runner.until_hangs(cases, TimeLimit::Full, most_hangs)?;
    let rest = &cases[outcomes.len()..];
    let Some(first) = outcomes.iter().position(|outcome| outcome.hang().is_some()).filter(|_| !rest.is_empty()) else {
        return Ok(outcomes);
    };
    let cut_short = Verdict::review(Fault::CutShort { after: cases[first].case.name.clone() });
    let mut later = vec![Outcome::of_all_readings(cut_short, outcomes[0].verdicts.len()); rest.len()];
    let briefly = |cases: &[ScriptedCase<'_>]| runner.until_hangs(cases, TimeLimit::Short, usize::MAX);
    let sample: Vec<_> = rest.iter().copied().step_by(rest.len().div_ceil(SAMPLE)).collect();
    let hangs_alike = |brief: &Outcome| outcomes.iter().any(|full| full.hang() == brief.hang());
    let only_hangs = outcomes.iter().all(|full| full.hang().is_some()) && briefly(&sample)?.iter().all(hangs_alike);
    if !only_hangs {
        let brief = briefly(rest)?;
        // What was cut off gets the full limit, for as long as it turns out to be only slow. Loops and pauses are
        // counted apart, since a program that loops on some cases may merely pause on the others.
        for limit in [Limit::Cpu, Limit::Idle] {
            let cut_off = || (0..rest.len()).filter(|&position| brief[position].hang() == Some(limit));
            let again: Vec<_> = cut_off().map(|position| rest[position]).collect();
            let full = runner.until_hangs(&again, TimeLimit::Full, FULL_HANGS)?;
            cut_off().zip(full).for_each(|(position, outcome)| later[position] = outcome);
        }
        later.iter_mut().zip(brief).filter(|(_, brief)| brief.hang().is_none()).for_each(|(gap, brief)| *gap = brief);
    }
    outcomes.extend(later);
    Ok(outcomes)
}
