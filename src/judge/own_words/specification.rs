//! An exercise's values and outcomes, ready to be looked for.

use std::collections::{HashMap, HashSet};

use super::columns::ColumnKey;
use super::labels::Label;
use super::learn::ModelAnswer;
use super::line::TextLine;
use super::meanings::Meanings;
use super::number::Datum;
use crate::exercise::format::{AnswerTable, Names};
use crate::exercise::{AnswerTables, Rulings};
use crate::judge::Fault;

pub struct Specification {
    pub tables: AnswerTables,
    pub(super) rulings: Rulings,
    pub(super) meanings: Meanings,
    /// For each value.
    pub(super) labels: Vec<Label>,
    values: HashMap<ColumnKey, usize>,
    outcomes: HashMap<String, usize>,
}

pub type Demand = (usize, Datum);

/// What the answer to one input must hold, each in order and with the index of its table.
#[derive(Default)]
pub struct Demands {
    pub values: Vec<Demand>,
    pub outcomes: Vec<usize>,
}

impl Specification {
    pub fn new(tables: AnswerTables, rulings: Rulings) -> Self {
        let lines = |tables: &[AnswerTable]| -> Vec<_> {
            let wanted = tables.iter().enumerate().filter(|(_, table)| table.ignore != Some(true));
            wanted
                .flat_map(|(index, it)| it.line.as_slice().iter().map(move |it| (TextLine::template(it), index)))
                .collect()
        };
        Self {
            values: lines(&tables.values)
                .into_iter()
                .filter_map(|((it, at), index)| Some(((it.form, at?), index)))
                .collect(),
            outcomes: lines(&tables.outcomes).into_iter().map(|((line, _), index)| (line.form, index)).collect(),
            labels: Label::of_all(&tables.values),
            meanings: Meanings::of(&tables),
            tables,
            rulings,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.outcomes.is_empty()
    }

    pub(super) fn demands(&self, answer: &ModelAnswer) -> Demands {
        let mut demands = Demands::default();
        for line in &answer.lines {
            demands.outcomes.extend(self.outcomes.get(&line.form));
            for (index, place) in line.places.iter().enumerate() {
                let Some(&value) = self.values.get(&(line.form.clone(), index)) else { continue };
                demands.values.extend(place.data.iter().map(|datum| (value, datum.clone())));
            }
        }
        demands
    }

    /// Only the tables that these answers have a use for.
    pub fn tables_for(&self, answers: &[ModelAnswer]) -> AnswerTables {
        let demands: Vec<_> = answers.iter().map(|answer| self.demands(answer)).collect();
        let kept = |tables: &[AnswerTable], used: HashSet<usize>| {
            (0..).zip(tables).filter(|(index, _)| used.contains(index)).map(|(_, table)| table.clone()).collect()
        };
        AnswerTables {
            values: kept(&self.tables.values, demands.iter().flat_map(|it| &it.values).map(|it| it.0).collect()),
            outcomes: kept(&self.tables.outcomes, demands.iter().flat_map(|it| it.outcomes.clone()).collect()),
        }
    }
}

/// How these lines break a table's `require` or `forbid`.
pub fn broken_word_rule(table: &AnswerTable, lines: &[&TextLine]) -> Option<Fault> {
    let said: HashSet<_> =
        lines.iter().flat_map(|line| &line.words).map(|(_, word)| word.stem.to_lowercase()).collect();
    let is_said =
        |words: &String| TextLine::template(words).0.words.iter().all(|(_, it)| said.contains(&it.stem.to_lowercase()));
    let rules = [(&table.require, true), (&table.forbid, false)];
    rules.into_iter().find_map(|(words, is_required)| {
        let words = Names::of(words).iter().find(|words| is_said(words) != is_required)?.clone();
        Some(Fault::BreaksWordRule { answer: table.name.clone(), words, is_required })
    })
}
