//! The forms beside one student's result, in which a person marks and decides.

use askama::Template;
use serde::Serialize;

use super::filters;
use crate::class::adjustments::{Adjusted, Adjustment, name_key, tick_name};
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

impl<'a> MarkForm<'a> {
    fn new(mark: &'a ManualMark, adjusted: &'a Adjusted) -> Self {
        let names = mark.rubric.iter().map(|item| tick_name(mark, item)).chain([mark.name.clone()]);
        let keys: Vec<_> = names.map(|name| name_key(&name)).collect();
        let entries = adjusted.entries.iter().map(|(entry, _)| entry);
        Self { mark, entries: entries.filter(|entry| keys.contains(&name_key(&entry.case))).collect() }
    }

    fn has(&self, case: &str) -> Option<&Adjustment> {
        self.entries.iter().copied().find(|entry| name_key(&entry.case) == name_key(case))
    }
}

impl Forms<'_> {
    fn marks(&self) -> Vec<MarkForm<'_>> {
        let marks = self.rules.cases.iter().filter_map(|case| case.manual.as_ref()).filter(|_| self.grade.is_some());
        marks.map(|mark| MarkForm::new(mark, self.adjusted)).collect()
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
