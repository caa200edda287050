//! The forms beside one student's result, in which a person marks and decides.

use askama::Template;
use serde::Serialize;

use super::filters;
use crate::class::adjustments::{Adjusted, Adjustment, tick_name};
use crate::class::row::Row;
use crate::exercise::ManualMark;
use crate::judge::Status;
use crate::report::WordedGrade;
use crate::score::Rules;

#[derive(Template)]
#[template(path = "forms.html")]
pub struct Forms<'a> {
    pub row: &'a Row,
    pub rules: &'a Rules,
    pub adjusted: &'a Adjusted,
    pub grade: Option<&'a WordedGrade>,
    pub sections: Vec<String>,
}

/// A mark by hand, with the lines that give it so far. Saving it anew replaces them.
struct MarkForm<'a> {
    mark: &'a ManualMark,
    entries: Vec<&'a Adjustment>,
}

impl MarkForm<'_> {
    fn has(&self, case: &str) -> Option<&Adjustment> {
        self.entries.iter().copied().find(|entry| entry.case.to_lowercase() == case.to_lowercase())
    }
}

impl Forms<'_> {
    fn marks(&self) -> Vec<MarkForm<'_>> {
        let marks = self.rules.cases.iter().filter_map(|case| case.manual.as_ref()).filter(|_| self.grade.is_some());
        let form = |mark| {
            let all = MarkForm { mark, entries: self.adjusted.entries.iter().map(|(entry, _)| entry).collect() };
            let names = mark.rubric.iter().map(|item| tick_name(mark, item)).chain([mark.name.clone()]);
            let names: Vec<_> = names.map(|name| name.to_lowercase()).collect();
            MarkForm {
                mark,
                entries: all.entries.into_iter().filter(|it| names.contains(&it.case.to_lowercase())).collect(),
            }
        };
        marks.map(form).collect()
    }

    /// What a person is likeliest to give points for.
    fn suggested_cases(&self) -> impl Iterator<Item = &String> {
        let lost = self
            .grade
            .iter()
            .flat_map(|grade| &grade.cases)
            .filter(|case| case.status != Status::Pass && !case.is_manual);
        self.rules.requirements.iter().chain(lost.map(|case| &case.name))
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
