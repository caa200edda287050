//! Groups the class's failures into mistakes, each with its smallest example.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::grade::{CaseResult, Grade};
use crate::judge::{Finding, Status};

/// Students share a mistake when the same kind of failure costs them the same requirements.
#[derive(Default)]
pub struct Mistakes(BTreeMap<(String, Vec<String>), Mistake>);

pub struct Mistake {
    pub label: String,
    /// The requirements that it costs, or else the case of its example.
    pub topics: Vec<String>,
    /// Indices among the class's rows.
    pub students: Vec<usize>,
    pub example: CaseResult,
    pub example_student: usize,
}

impl Mistakes {
    pub fn add(&mut self, student: usize, grade: &Grade) {
        for cases in by_mistake(grade).into_iter().filter(|cases| cases[0].status == Status::Fail) {
            let requirements: BTreeSet<_> = cases.iter().filter_map(|case| case.requirement.clone()).collect();
            // The example lies within what the heading names. What was printed must not sway which case it is, or
            // students with one mistake would be split up.
            let named = cases.iter().filter(|case| requirements.is_empty() || case.requirement.is_some());
            let Some(&example) = named.min_by_key(|case| (size(case).0, size(case).1)) else { continue };
            let Some(finding) = &example.finding else { continue };
            let topics =
                if requirements.is_empty() { vec![example.name.clone()] } else { requirements.into_iter().collect() };
            let label = shared_label(finding);
            let mistake = self.0.entry((label.clone(), topics.clone())).or_insert_with(|| Mistake {
                label,
                topics,
                students: Vec::new(),
                example: example.clone(),
                example_student: student,
            });
            if mistake.students.last() != Some(&student) {
                mistake.students.push(student);
            }
            if size(example) < size(&mistake.example) {
                (mistake.example, mistake.example_student) = (example.clone(), student);
            }
        }
    }

    pub fn most_common_first(self) -> Vec<Mistake> {
        let mut mistakes: Vec<_> = self.0.into_values().collect();
        mistakes.sort_by_key(|mistake| Reverse(mistake.students.len()));
        mistakes
    }
}

/// The cases that did not pass, those with one status and one mistake together, in the order of the first of each.
pub fn by_mistake(grade: &Grade) -> Vec<Vec<&CaseResult>> {
    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), BTreeMap::new());
    for case in grade.cases.iter().filter(|case| case.status != Status::Pass) {
        let key = (case.status as u8, case.finding.as_ref().map(|finding| &finding.mistake));
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(case);
    }
    groups
}

/// The mistake without its line, which differs from one program to the next, and with the kind of error.
fn shared_label(finding: &Finding) -> String {
    let mistake = finding.mistake.split(" at line ").next().unwrap_or_default();
    let mut words =
        finding.diagnosis.iter().flat_map(|diagnosis| diagnosis.error.split(|c: char| !c.is_alphanumeric()));
    match words.find(|word| ["Error", "Exception"].iter().any(|end| word.len() > end.len() && word.ends_with(end))) {
        Some(kind) if !mistake.contains(kind) => format!("{mistake} ({kind})"),
        _ => mistake.to_owned(),
    }
}

/// Orders examples: a visible one may be shown in a lecture, and a short one is read at a glance.
fn size(case: &CaseResult) -> (bool, usize, usize) {
    let Some(finding) = &case.finding else { return (true, usize::MAX, 0) };
    let length = |text: &Option<String>| text.as_ref().map_or(0, String::len);
    let dialogue: usize = finding.dialogue.iter().map(|turn| turn.printed.len() + length(&turn.typed)).sum();
    (case.hidden, length(&finding.input) + dialogue, length(&finding.actual))
}
