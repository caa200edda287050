//! Learns from the reference's answers which values and outcomes an answer must hold.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::columns::{Column, columns};
use super::line::{TextLine, TypedData};

use super::words::Word;
use crate::common::grouped;
use crate::exercise::AnswerTables;
use crate::exercise::format::AnswerTable;

/// What the reference answered to one input.
pub struct ModelAnswer {
    pub(super) typed: TypedData,
    pub(super) lines: Vec<TextLine>,
}

impl ModelAnswer {
    pub fn new(input: &str, answer: &str) -> Self {
        let typed = TypedData::of(input);
        Self { lines: answer.lines().map(|line| TextLine::read(line, &typed, &|_| false)).collect(), typed }
    }
}

/// All the lines of one form, each with the index of its answer.
struct Form<'a> {
    lines: Vec<(usize, &'a TextLine)>,
    /// The places that hold a value.
    values: Vec<usize>,
}

/// The values and outcomes that `written` does not yet mention. `source` is the reference's.
pub fn learn(answers: &[ModelAnswer], source: &str, written: &AnswerTables) -> AnswerTables {
    let columns = columns(answers.iter().map(|answer| (&answer.typed, &answer.lines[..])));
    let lines = answers.iter().enumerate().flat_map(|(index, it)| it.lines.iter().map(move |line| (index, line)));
    let form = |lines: Vec<(usize, _)>| {
        let line: &TextLine = lines[0].1;
        let holds_value =
            |&place: &usize| is_value(&columns[&(line.form.clone(), place)], line, place, answers, source);
        Form { values: (0..line.places.len()).filter(holds_value).collect(), lines }
    };
    let forms: Vec<_> = grouped(lines, |(_, line)| &line.form).into_iter().map(form).collect();
    let mentioned = |tables: &[AnswerTable]| -> HashSet<_> {
        let lines = tables.iter().flat_map(|table| table.line.as_slice());
        lines.map(|line| TextLine::template(line)).map(|(line, place)| (line.form, place)).collect()
    };

    let (known, mut values) = (mentioned(&written.values), Vec::new());
    for (form, line) in forms.iter().map(|form| (form, form.lines[0].1)) {
        for &place in form.values.iter().filter(|&&place| !known.contains(&(line.form.clone(), Some(place)))) {
            let label = Some(line.label(place)).filter(|label| !label.is_empty());
            let name = spelled(label.unwrap_or_else(|| line.meaningful().collect())).unwrap_or("answer".into());
            values.push((name, line.masked(|index| Some(if index == place { "{}" } else { "#" }))));
        }
    }
    let table =
        |same: Vec<(String, String)>| AnswerTable::new(same[0].0.clone(), same.into_iter().map(|it| it.1).collect());
    let values = grouped(values, |(name, _)| name.clone()).into_iter().map(table).collect();

    let (known, groups) = (mentioned(&written.outcomes), outcome_lines(&forms, answers));
    let mut outcomes: Vec<AnswerTable> = Vec::new();
    for lines in &groups {
        let plain = |line: &TextLine| line.masked(|_| Some("#"));
        let is_free = |name: &String| written.outcomes.iter().chain(&outcomes).all(|other| other.name != *name);
        let name = gist(&TextLine::template(&plain(lines[0])).0).filter(is_free);
        let new: Vec<_> =
            lines.iter().filter(|it| !known.contains(&(it.form.clone(), None))).map(|it| plain(it)).collect();
        outcomes.extend((!new.is_empty()).then(|| AnswerTable::new(name.unwrap_or_else(|| plain(lines[0])), new)));
    }
    AnswerTables { values, outcomes }
}

/// The line without the fillers at its ends.
fn gist(line: &TextLine) -> Option<String> {
    let first = line.words.iter().position(|(_, word)| word.has_meaning || word.is_negated)?;
    // The `t` of `isn't` needs its verb.
    let first = first.saturating_sub(usize::from(line.words[first].1.text == "t"));
    let (last, _) = line.words.iter().rfind(|(_, word)| word.has_meaning)?;
    Some(line.text[line.words[first].0.start..last.end].into())
}

fn spelled(words: Vec<&Word>) -> Option<String> {
    (!words.is_empty()).then(|| Vec::from_iter(words.iter().map(|word| &*word.text)).join(" "))
}

fn is_value(column: &Column<'_>, line: &TextLine, place: usize, answers: &[ModelAnswer], source: &str) -> bool {
    // Of a line that is printed only once, only the source tells `Choose 1 to 4` from `Sum: 4`.
    let range = &line.places[place].range;
    let start = line.text[..range.start].char_indices().nth_back(3).map_or(0, |(at, _)| at);
    let end = line.text[range.end..].char_indices().nth(4).map_or(line.text.len(), |(at, _)| range.end + at);
    let is_literal = !line.words.is_empty() && source.contains(&line.text[start..end]);
    let is_computed = column.varies() || (column.0.len() == 1 && answers.len() > 1 && !is_literal);
    is_computed && !column.is_echo(!line.words.is_empty()) && !column.is_counter()
}

/// For each outcome, one line of each form that states it.
fn outcome_lines<'a>(forms: &[Form<'a>], answers: &[ModelAnswer]) -> Vec<Vec<&'a TextLine>> {
    let meaning =
        |line: &TextLine| (BTreeSet::from_iter(line.meaningful().map(|it| it.stem.clone())), line.has_negation);
    let mut found = Vec::new();
    for same in grouped(forms.iter().filter(|form| form.lines[0].1.says_something()), |form| meaning(form.lines[0].1)) {
        let mut counts: HashMap<usize, usize> = HashMap::new();
        same.iter().flat_map(|form| &form.lines).for_each(|(answer, _)| *counts.entry(*answer).or_default() += 1);
        let is_always_there = counts.len() == answers.len();
        // `Sum: 7` and `Product: 12` only repeat a choice from a menu, where `Profit: 7` and `Loss: 7` tell something.
        let keys = counts.keys().map(|&answer| HashSet::<_>::from_iter(&answers[answer].typed.keys));
        let is_chosen = keys.reduce(|one, other| &one & &other).is_some_and(|shared| !shared.is_empty());
        let has_value = same.iter().any(|form| !form.values.is_empty());
        let is_constant = is_always_there && HashSet::<_>::from_iter(counts.values()).len() == 1;
        if !(is_constant || has_value && is_chosen) {
            found.push((Vec::from_iter(same.iter().map(|form| form.lines[0].1)), has_value, is_always_there));
        }
    }
    // With nothing to be told apart from, these are only labels and acknowledgements.
    let (with_value, all) = (found.iter().filter(|(_, has_value, _)| *has_value).count(), found.len());
    found.retain(
        |&(_, has_value, is_always_there)| if has_value { with_value > 1 } else { all > 1 || !is_always_there },
    );
    found.into_iter().map(|(lines, ..)| lines).collect()
}
