//! Works out how late a submission is, from what its platform says and what the instructor has granted.

use std::collections::HashMap;

use rust_decimal::Decimal;

use super::adjustments::{Adjusted, days};
use super::{Student, dates};
use crate::exercise::LatePolicy;

/// A Moodle worksheet, by the students' labels.
pub type Worksheet = HashMap<String, WorksheetEntry>;

/// What a Moodle worksheet says about one student, in its own words.
#[derive(Debug, Clone)]
pub struct WorksheetEntry {
    pub is_draft: bool,
    pub handed_in: String,
    /// Each cell that may hold a deadline of the student's own.
    pub deadlines: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Lateness {
    Days(u32),
    /// This date could not be read for certain.
    Unknown(String),
    NotInWorksheet,
}

impl Lateness {
    pub fn of(policy: &LatePolicy, student: &Student, worksheet: Option<&Worksheet>, adjusted: &Adjusted) -> Self {
        let extension = adjusted.extension_days.unwrap_or(0);
        let entry = worksheet.and_then(|entries| entries.get(&student.label));
        let handed_in = entry.map_or(&student.handed_in, |entry| &entry.handed_in);
        if adjusted.days_late.is_none() && worksheet.is_some() && entry.is_none() {
            return Self::NotInWorksheet;
        } else if adjusted.days_late.is_some() || handed_in.is_empty() {
            // A flag alone proves no more than one day.
            return Self::Days(adjusted.days_late.unwrap_or(student.late.into()).saturating_sub(extension));
        }
        let mut dues = vec![policy.due];
        for deadline in entry.iter().flat_map(|entry| &entry.deadlines) {
            match dates::moments(deadline)[..] {
                [due] => dues.push(due),
                _ => return Self::Unknown(deadline.clone()),
            }
        }
        let due = dues.into_iter().max().unwrap_or(policy.due);
        // A date such as 02-03 has two readings. The one that is months from the deadline is not meant.
        let mut moments = dates::moments(handed_in);
        if moments.len() > 1 {
            moments.retain(|moment| moment.duration_since(due).as_hours().abs() < 14 * 24);
        }
        match moments[..] {
            [moment] => Self::Days(policy.days_late(due, moment, extension)),
            _ => Self::Unknown(handed_in.clone()),
        }
    }

    /// Why a person has to say how late it is.
    pub fn doubt(&self) -> Option<String> {
        let cause = match self {
            Self::Days(_) => return None,
            Self::Unknown(date) => format!("The grader cannot read the date `{date}`"),
            Self::NotInWorksheet => "No line of the worksheet says when this was handed in".into(),
        };
        Some(format!("{cause}, so a person has to give `days_late`."))
    }

    /// The points that it costs, and the student's explanation.
    pub fn penalty(&self, policy: &LatePolicy, max_score: Decimal) -> Option<(Decimal, String)> {
        let Self::Days(count @ 1..) = *self else { return None };
        let percent = policy.percent(count);
        let points = (percent * max_score / Decimal::ONE_HUNDRED).normalize();
        Some((points, format!("Late by {}: -{points}, which is {percent}% of the points.", days(count))))
    }
}
