//! Finds the program for each part of an assignment. Names suggest, and grades decide.

use std::path::Path;

use rust_decimal::Decimal;

use super::detect::by_behaviour;
use super::grader::Grader;
use crate::common::letters;
use crate::exercise::{Check, Part};
use crate::judge::{Fault, NoGrade, Verdict};
use crate::language::File;
use crate::run::Runner;
use crate::score::{Note, Totals, Verdicts};
use crate::submission::{MAX_PROGRAMS, Source, Wanted};

/// With less than this share of the points, a program may well be meant for something else.
const TOO_LITTLE: Decimal = Decimal::from_parts(25, 0, 0, false, 2);
/// With more than this, a file counts for a part although it is another part's too.
const HALF: Decimal = Decimal::from_parts(5, 0, 0, false, 1);

pub struct PartGrader<'a> {
    pub part: &'a Part,
    pub grader: &'a Grader<'a>,
    pub wanted: &'a Wanted,
}

/// One file, graded as one part.
struct Fitting<'s> {
    part: usize,
    file: &'s Path,
    is_meant: bool,
    /// Of the points for what the program does, with those that are pending.
    share: Decimal,
    verdicts: Verdicts,
}

impl PartGrader<'_> {
    fn share(&self, verdicts: &Verdicts) -> Decimal {
        let (grade, cases) = (self.grader.score(verdicts), &self.part.exercise.cases);
        let of_runs = grade.cases.iter().filter(|case| !matches!(cases[case.index].check, Check::Source(_)));
        let totals = Some(Totals::of(of_runs)).filter(|it| !it.max_score.is_zero()).unwrap_or(grade.totals());
        let hangs =
            grade.cases.iter().any(|case| case.finding.is_some_and(|it| matches!(it.fault, Fault::CutShort { .. })));
        let pending = if hangs { Decimal::ZERO } else { totals.pending * Decimal::new(99, 2) };
        (totals.score + pending).checked_div(totals.max_score).unwrap_or_default()
    }
}

/// Gives the verdicts of all the parts in a row, and the guesses that a person should look at.
pub fn grade_parts(
    runner: &Runner,
    parts: &[PartGrader<'_>],
    source: &Source,
) -> Result<(Verdicts, Vec<String>), NoGrade> {
    let mut fittings = fittings(runner, parts, source)?;
    fittings.sort_by_key(|it| (!(it.is_meant || it.share > HALF), std::cmp::Reverse(it.share), !it.is_meant));
    let mut chosen: Vec<Option<Fitting<'_>>> = parts.iter().map(|_| None).collect();
    for fitting in fittings {
        let is_taken = chosen.iter().flatten().any(|other| other.file == fitting.file);
        if chosen[fitting.part].is_none() && (!is_taken || fitting.is_meant || fitting.share > HALF) {
            let part = fitting.part;
            chosen[part] = Some(fitting);
        }
    }

    let (mut whole, mut guesses, mut languages) = (Verdicts::default(), Vec::new(), Vec::new());
    let unused = |file: &&File| chosen.iter().flatten().all(|it| it.file != file.path);
    let has_unused = source.own_code().any(|file| unused(&file)) || source.strays().next().is_some();
    for (PartGrader { part: Part { name, exercise }, .. }, fitting) in parts.iter().zip(chosen) {
        let Some(Fitting { file, is_meant, share, verdicts, .. }) = fitting else {
            let meant = source.strays().find(|file| letters(&file.path.to_string_lossy()).contains(&letters(name)));
            let verdict = meant.map_or_else(
                || Verdict::fail(Fault::PartMissing(name.clone())),
                |file| Verdict::review(Fault::PartUnreadable { part: name.clone(), file: file.path.clone() }),
            );
            whole.cases.extend(vec![Some(verdict); exercise.cases.len()]);
            guesses.extend((has_unused && meant.is_none()).then(|| format!("No file was found for `{name}`.")));
            continue;
        };
        let note = format!("`{}` was graded as `{name}`.", file.display());
        guesses.extend((!is_meant && share <= HALF).then(|| note.clone()));
        whole.notes.extend((!is_meant).then_some(Note::Worded(note)));
        whole.notes.extend(
            verdicts.reading.map(|reading| Note::Worded(format!("`{name}` was graded under the reading `{reading}`."))),
        );
        whole.notes.extend(verdicts.notes);
        whole.source_rules_dropped |= verdicts.source_rules_dropped;
        whole.cases.extend(verdicts.cases);
        languages.extend(Some(verdicts.language).filter(|language| !languages.contains(language)));
    }
    whole.language = if languages.is_empty() { source.language.name().into() } else { languages.join(", ") };
    Ok((whole, guesses))
}

/// Tries first the files that are meant for each part, and then, for a part that is not settled, the files that are left.
fn fittings<'s>(runner: &Runner, parts: &[PartGrader<'_>], source: &'s Source) -> Result<Vec<Fitting<'s>>, NoGrade> {
    let starts: Vec<_> = parts.iter().map(|it| source.starts_for(&it.part.name, it.wanted)).collect();
    let is_spoken_for =
        |file: &File| starts.iter().flatten().any(|(other, is_meant)| *is_meant && other.path == file.path);
    let mut fittings: Vec<Fitting<'_>> = Vec::new();
    for is_meant in [true, false] {
        for (index, (part, starts)) in parts.iter().zip(&starts).enumerate() {
            let does_well = |test: &dyn Fn(&Fitting<'_>) -> bool| fittings.iter().any(|it| it.share > HALF && test(it));
            let has_own = starts.iter().any(|start| start.1);
            let mut files: Vec<_> = starts.iter().filter(|start| start.1 == is_meant).map(|start| start.0).collect();
            // One file may hold every part.
            if !is_meant && (has_own || files.len() > 1) {
                // A name may mislead, so a part that has found nothing good also tries the files of the others.
                let has_found = does_well(&|it| it.part == index);
                let is_free = |file: &File| {
                    let is_done = |it: &Fitting<'_>| it.file == file.path && (it.is_meant || it.share == Decimal::ONE);
                    !(does_well(&is_done) || has_found && is_spoken_for(file))
                };
                files.retain(|file| is_free(file));
            }
            for file in files.into_iter().take(MAX_PROGRAMS + parts.len()) {
                if fittings.iter().any(|it| it.part == index && it.share == Decimal::ONE) {
                    break;
                }
                let Ok(program) = source.part(file, part.wanted) else { continue };
                let verdicts = part.grader.grade(&program)?;
                let share = part.share(&verdicts);
                // What any program would earn is not enough. One that earns nothing is kept, to show what is wrong.
                let earns_by_chance = !is_meant
                    && share < TOO_LITTLE
                    && !part.grader.score(&verdicts).totals().score.is_zero()
                    && by_behaviour(runner, std::slice::from_ref(&part.part.exercise), &program, 1)?.is_none();
                if !earns_by_chance {
                    fittings.push(Fitting { part: index, file: &file.path, is_meant, share, verdicts });
                }
            }
        }
    }
    Ok(fittings)
}
