//! Works out what answers in a student's own words must hold.

use std::sync::Arc;

use super::OwnPrograms;
use super::inputs::input_count;
use crate::common::in_parallel;
use crate::exercise::{AnswerTables, Expected, Input};
use crate::judge::own_words::{ModelAnswer, Specification, learn};
use crate::judge::{NoGrade, screen};

/// With more, the answers are texts that the program makes up, and no wording of them is free.
const MOST_OUTCOMES: usize = 50;
/// Of one answer.
const MOST_BYTES: usize = 16 << 10;

pub fn model_answer(input: &Input, expected: &Expected) -> Result<Option<ModelAnswer>, NoGrade> {
    let Some(stdout) = expected.stdout.as_ref().map(|stdout| stdout.read()).transpose()? else { return Ok(None) };
    let stdin = input.stdin.read()?;
    if stdout.len().max(stdin.len()) > MOST_BYTES {
        let most = MOST_BYTES >> 10;
        return Err(NoGrade::Exercise(format!(
            "an input or answer is over {most} KB: set `own_words = false` for that case"
        )));
    }
    Ok(Some(ModelAnswer::new(&input.as_text(&stdin), &screen(&stdout))))
}

impl OwnPrograms<'_> {
    /// The values and outcomes that the reference's answers show, and that the exercise does not yet mention.
    pub fn unwritten_answers(&self, jobs: usize) -> Result<AnswerTables, NoGrade> {
        let trials =
            self.exercise.cases.iter().enumerate().filter_map(|(index, case)| Some((index, case, case.trial()?)));
        let inputs = trials.filter(|(.., trial)| trial.compare.own_words);
        let inputs: Vec<_> = inputs.flat_map(|case| (0..input_count(case.2)).map(move |input| (case, input))).collect();
        let answers = in_parallel(jobs, &inputs, |&((index, case, trial), input)| {
            let ready = self.ready_input(index, trial, input).map_err(|error| error.in_case(case))?;
            model_answer(ready.input(trial), &ready.expected[0])
        })?;
        // What a students' copy has written is all that it has to go by.
        if self.exercise.reference.is_none() && !self.exercise.answers.is_empty() {
            return Ok(AnswerTables::default());
        }
        let source = self.reference_source();
        let code = source.iter().flat_map(|source| source.code()).map(|file| String::from_utf8_lossy(&file.bytes));
        let learned =
            learn(&Vec::from_iter(answers.into_iter().flatten()), &code.collect::<String>(), &self.exercise.answers);
        if learned.outcomes.len() > MOST_OUTCOMES {
            return Err(NoGrade::Exercise(format!(
                "the reference gives more than {MOST_OUTCOMES} different texts, so `own_words` cannot tell its wording \
                 from its answer. Compare exactly, or pick out the answer with `select`"
            )));
        }
        Ok(learned)
    }

    pub fn specification(&self, jobs: usize) -> Result<&Arc<Specification>, NoGrade> {
        if let Some(known) = self.specification.get() {
            return Ok(known);
        }
        let (mut tables, learned) = (self.exercise.answers.clone(), self.unwritten_answers(jobs)?);
        tables.values.extend(learned.values);
        tables.outcomes.extend(learned.outcomes);
        let specification = Specification::new(tables, self.exercise.rulings.clone());
        if specification.is_empty() {
            return Err(NoGrade::Exercise(
                "nothing can be learned for `own_words`, so any answer would pass: in every case the reference says the \
                 same, or repeats the same part of its input. Add cases with other answers"
                    .into(),
            ));
        }
        Ok(self.specification.get_or_init(|| specification.into()))
    }
}
