//! The instructor's decisions, kept in one small CSV file and applied afresh to every grading.

mod file;
mod names;

use std::collections::HashMap;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

pub use self::file::{Adjustment, AdjustmentsFile, empty_file};
pub use self::names::name_key;
use self::names::{StudentNames, cases_called};
use super::sheet::points;
use super::{ClassError, Student};
use crate::common::{grouped, safe_line};
use crate::exercise::{ManualMark, RubricItem};
use crate::score::{Decision, Decisions, Rules};

const MAX_DAYS: u32 = 10_000;

#[derive(Debug, Default)]
pub struct Adjustments {
    by_label: HashMap<String, Adjusted>,
    nothing: Adjusted,
}

/// All that was decided about one student.
#[derive(Debug, Default)]
pub struct Adjusted {
    pub decisions: Decisions,
    /// Each line of the file, with what the student reads of it.
    pub entries: Vec<(Adjustment, String)>,
    /// The index of each mark by hand, with an item of its rubric that is ticked.
    pub ticks: Vec<(usize, RubricItem)>,
    pub extension_days: Option<u32>,
    /// In place of what the platform says.
    pub days_late: Option<u32>,
}

impl Adjustment {
    /// The file and the line of source that its comment is on. The file may be left out.
    pub fn place(&self) -> Option<(&str, usize)> {
        let (file, number) = self.line.rsplit_once(':').unwrap_or(("", &self.line));
        Some((file.trim(), number.trim().parse().ok().filter(|&number| number > 0)?))
    }
}

/// What `case` holds to tick an item of a rubric.
pub fn tick_name(mark: &ManualMark, item: &RubricItem) -> String {
    format!("{}: {}", mark.name, item.comment)
}

impl Adjustments {
    pub fn of_file(file: &AdjustmentsFile, students: &[&Student], rules: &Rules) -> Result<Self, ClassError> {
        let (names, mut by_label) = (StudentNames::of(students), HashMap::<_, Adjusted>::new());
        for line in file.sheet.lines() {
            let line = line?;
            let is_remark = line.cells[0].starts_with('#') && names.find(&line.cells[0]).is_err();
            let mut add =
                |entry: Adjustment| by_label.entry(names.find(&entry.student)?.into()).or_default().add(entry, rules);
            if !is_remark {
                file.entry(&line).and_then(&mut add).map_err(|problem| file.sheet.error(Some(&line), problem))?;
            }
        }
        by_label.values_mut().for_each(|adjusted| adjusted.mark_by_ticks(rules));
        Ok(Self { by_label, nothing: Adjusted::default() })
    }

    pub fn of(&self, label: &str) -> &Adjusted {
        self.by_label.get(label).unwrap_or(&self.nothing)
    }
}

impl Adjusted {
    fn add(&mut self, entry: Adjustment, rules: &Rules) -> Result<(), String> {
        let Adjustment { student, case, score, add, comment, by, line, extension, days_late } = &entry;
        if [score, add, line, extension, days_late].iter().filter(|cell| !cell.is_empty()).count() > 1
            || !case.is_empty() && [add, line, extension, days_late].iter().any(|cell| !cell.is_empty())
        {
            let alone = [("add", add), ("line", line), ("extension", extension), ("days_late", days_late)];
            let title = alone.iter().find(|(_, cell)| !cell.is_empty()).map_or("", |(title, _)| title);
            return Err(format!("`{title}` goes on a line of its own, with no `case` and no `score`"));
        }
        let twice = |what| format!("an earlier line already sets this {what} for `{student}`");
        let decision = |points| Decision { points, by: decider(by) };
        let set_days = |cell: &str, days: &mut Option<u32>| {
            let given = points(cell).filter(Decimal::is_integer).and_then(|days| days.to_u32());
            let given =
                given.filter(|&days| days <= MAX_DAYS).ok_or(format!("`{cell}` is not a whole number of days"))?;
            rules.late.as_ref().ok_or("the exercise has no `[late]` policy")?;
            days.replace(given).map_or(Ok(given), |_| Err(twice("number of days")))
        };
        let change = if !extension.is_empty() {
            format!("Extension of {}", days(set_days(extension, &mut self.extension_days)?))
        } else if !days_late.is_empty() {
            format!("Counted as {} late", days(set_days(days_late, &mut self.days_late)?))
        } else if !add.is_empty() {
            let added = amount(add, rules.points(None))?;
            self.decisions.added += added;
            format!("Adjusted by {added:+}")
        } else if !score.is_empty() && case.is_empty() {
            let total = out_of(score, rules.points(None))?;
            self.decisions.whole.replace(decision(total)).map_or(Ok(()), |_| Err(twice("score")))?;
            format!("Score set to {total}")
        } else if !score.is_empty() {
            let cases = cases_called(case, rules)?;
            let most = cases.iter().map(|&index| rules.cases[index].points).sum::<Decimal>().normalize();
            let given = out_of(score, most)?;
            if self
                .decisions
                .parts
                .iter()
                .flat_map(|(earlier, _)| earlier)
                .any(|index| cases.binary_search(index).is_ok())
            {
                return Err(twice("score"));
            }
            self.decisions.parts.push((cases, decision(given)));
            format!("`{case}` set to {given} of {most}")
        } else if let Some((index, mark, item)) = rubric_item(case, rules) {
            if self.ticks.contains(&(index, item.clone())) {
                return Err(format!("an earlier line already ticks this for `{student}`"));
            }
            self.ticks.push((index, item.clone()));
            format!("`{}` {:+}: {}", mark.name, item.points, item.comment.trim_end_matches('.'))
        } else if marks(rules).any(|(_, mark)| name_key(case).starts_with(&format!("{}: ", name_key(&mark.name)))) {
            return Err(format!("the rubric has no item `{case}`: if you have reworded it, do so here too"));
        } else if comment.is_empty() || !case.is_empty() {
            return Err("the line gives no `score`".into());
        } else if !line.is_empty() {
            entry.place().ok_or_else(|| format!("`{line}` is not a line of source, such as `main.py:12`"))?;
            format!("On `{line}`")
        } else {
            "Comment".into()
        };
        let change = if by.is_empty() { change } else { format!("{change} by {by}") };
        let words = if comment.is_empty() { format!("{change}.") } else { format!("{change}: {comment}") };
        self.entries.push((entry, words));
        Ok(())
    }

    /// Whether a person has looked at the submission as a whole, and not only marked it or granted days.
    pub fn has_looked(&self, rules: &Rules) -> bool {
        let is_mark = |name: &str| marks(rules).any(|(_, mark)| name_key(&mark.name) == name_key(name));
        let is_routine = |it: &Adjustment| {
            [&it.line, &it.extension, &it.days_late].iter().any(|cell| !cell.is_empty())
                || (!it.case.is_empty() && (it.score.is_empty() || is_mark(&it.case)))
        };
        self.entries.iter().any(|(entry, _)| !is_routine(entry))
    }

    /// For each mark with ticks, the items that would have given more.
    pub fn missed_items(&self, rules: &Rules) -> Vec<String> {
        let ticked = grouped(&self.ticks, |(index, _)| *index);
        let marks = ticked.iter().filter_map(|ticks| Some((rules.cases[ticks[0].0].manual.as_ref()?, ticks)));
        let missed = marks.flat_map(|(mark, ticks)| {
            let items = mark
                .rubric
                .iter()
                .filter(|item| item.points > Decimal::ZERO && ticks.iter().all(|(_, it)| it != *item));
            items.map(|item| format!("`{}` 0 of {}: {}", mark.name, item.points, item.comment))
        });
        missed.collect()
    }

    /// A score that is written out counts in place of the ticks' sum.
    fn mark_by_ticks(&mut self, rules: &Rules) {
        for (index, _) in &self.ticks {
            let is_scored = self.decisions.parts.iter().any(|(cases, _)| cases.contains(index));
            if let Some(mark) = rules.cases[*index].manual.as_ref().filter(|_| !is_scored) {
                let points =
                    mark.with_ticks(self.ticks.iter().filter(|(other, _)| other == index).map(|(_, item)| item));
                self.decisions.parts.push((vec![*index], Decision { points, by: decider("") }));
            }
        }
    }
}

fn decider(by: &str) -> String {
    if by.is_empty() { "the instructor" } else { by }.into()
}

pub fn days(count: u32) -> String {
    crate::report::excerpt::counted(count as usize, "day")
}

/// Points, or a percentage of `most`.
fn amount(cell: &str, most: Decimal) -> Result<Decimal, String> {
    let share = |percent: &str| Some((points(percent.trim_end())? * most / Decimal::ONE_HUNDRED).normalize());
    let amount = cell.strip_suffix('%').map_or_else(|| points(cell), share);
    amount.ok_or_else(|| format!("`{}` is not a number of points, such as 2 or 0.5, or a percentage", safe_line(cell)))
}

fn out_of(cell: &str, most: Decimal) -> Result<Decimal, String> {
    match amount(cell, most)? {
        score if (Decimal::ZERO..=most).contains(&score) => Ok(score),
        _ => Err(format!("the score {cell} is not between 0 and {most}: for a bonus or a penalty, use `add`")),
    }
}

/// The marks by hand, each with its index among the rules' cases.
fn marks(rules: &Rules) -> impl Iterator<Item = (usize, &ManualMark)> {
    rules.cases.iter().enumerate().rev().map_while(|(index, case)| Some((index, case.manual.as_ref()?)))
}

fn rubric_item<'a>(name: &str, rules: &'a Rules) -> Option<(usize, &'a ManualMark, &'a RubricItem)> {
    let key = name_key(name);
    let mut items = marks(rules).flat_map(|(index, mark)| mark.rubric.iter().map(move |item| (index, mark, item)));
    items.find(|(_, mark, item)| name_key(&tick_name(mark, item)) == key)
}
