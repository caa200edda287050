//! Groups the class's failures into mistakes, each with its smallest example.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::common::grouped;
use crate::judge::Status;
use crate::report::{MistakeKind, WordedCase, WordedGrade};

/// Students share a mistake when the same kind of mistake costs them the same requirements.
#[derive(Default)]
pub struct Mistakes(HashMap<(MistakeKind, Vec<String>), CommonMistake>);

pub struct CommonMistake {
    /// The requirements that it costs, or else the case of its example.
    pub topics: Vec<String>,
    /// Indices among the class's rows.
    pub students: Vec<usize>,
    pub example: WordedCase,
    pub example_student: usize,
}

impl Mistakes {
    pub fn add(&mut self, student: usize, grade: &WordedGrade) {
        let failed = grade.cases.iter().filter(|case| case.status == Status::Fail && !case.is_accepted);
        for cases in grouped(failed, |case| case.mistake.as_ref().map(|mistake| &mistake.kind)) {
            let lost = grade.requirements.iter().filter(|(name, _)| cases.iter().any(|case| case.requirement == *name));
            let requirements: Vec<_> = lost.filter_map(|(name, _)| name.clone()).collect();
            // The example lies within what the heading names. What was printed must not sway which case it is, or
            // students with one mistake would be split up.
            let named = cases.iter().filter(|case| requirements.is_empty() || case.requirement.is_some());
            let Some(&example) = named.min_by_key(|case| (size(case).0, size(case).1)) else { continue };
            let Some(kind) = example.mistake.as_ref().map(|mistake| mistake.kind.clone()) else { continue };
            let topics = if requirements.is_empty() { vec![example.name.clone()] } else { requirements };

            let mistake = self.0.entry((kind, topics.clone())).or_insert_with(|| CommonMistake {
                topics,
                students: Vec::new(),
                example: example.clone(),
                example_student: student,
            });
            mistake.students.push(student);
            if size(example) < size(&mistake.example) {
                (mistake.example, mistake.example_student) = (example.clone(), student);
            }
        }
    }

    pub fn most_common_first(self) -> Vec<CommonMistake> {
        let mut mistakes: Vec<_> = self.0.into_values().collect();
        mistakes.sort_by_cached_key(|it| {
            (
                Reverse(it.students.len()),
                it.example.mistake_title.clone(),
                it.topics.clone(),
                it.example_student,
                it.example.name.clone(),
            )
        });
        mistakes
    }
}

/// Orders examples: a visible one may be shown in a lecture, and a short one is read at a glance.
fn size(case: &WordedCase) -> (bool, usize, usize) {
    let Some(finding) = &case.finding else { return (true, usize::MAX, 0) };
    let length = |text: &Option<String>| text.as_ref().map_or(0, String::len);
    let dialogue: usize = finding.dialogue.iter().map(|turn| turn.printed.len() + length(&turn.typed)).sum();
    (case.hidden, length(&finding.input) + dialogue, length(&finding.actual))
}
