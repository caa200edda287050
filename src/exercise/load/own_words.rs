//! Loads values, outcomes and what is known of wordings.

use std::path::Path;

use super::place::TomlPlace;
use super::settings::ExerciseSettings;
use super::{LoadError, shape};
use crate::exercise::format::{AnswerTable, WordingFile, WordingTable, YesOrNo};
use crate::exercise::{AnswerTables, Compare, Rulings};

pub fn answer_tables(settings: &ExerciseSettings<'_>) -> AnswerTables {
    let (values, outcomes) = (settings.all("value", |file| &file.value), settings.all("outcome", |file| &file.outcome));
    for (table, place) in &values {
        table.precision.into_iter().for_each(|precision| _ = place.within("precision", precision, 0.0..=1e18));
        if table.line.as_slice().iter().any(|line| line.matches("{}").count() != 1) {
            place.at("line").report("a value's line needs one `{}`", "write it where the value stands");
        }
    }
    for (_, place) in outcomes.iter().filter(|(table, _)| table.precision.is_some()) {
        place.at("precision").report("only a value has a precision", "move it to a `[[value]]`");
    }
    let owned = |tables: Vec<(&AnswerTable, _)>| tables.into_iter().map(|(table, _)| table.clone()).collect();
    AnswerTables { values: owned(values), outcomes: owned(outcomes) }
}

pub fn rulings<'a>(tables: impl IntoIterator<Item = (&'a WordingTable, TomlPlace)>) -> Rulings {
    let mut rulings = Rulings::default();
    for (WordingTable { text, means, answer }, place) in tables {
        let answer = match answer {
            YesOrNo::Flag(flag) => Some(*flag),
            YesOrNo::Word(word) => match word.trim().to_lowercase().as_str() {
                "yes" | "y" | "true" => Some(true),
                "no" | "n" | "false" => Some(false),
                "?" | "" => None,
                _ => {
                    place.at("answer").report(format!("`answer` cannot be \"{word}\""), "write \"yes\" or \"no\"");
                    None
                }
            },
        };
        if rulings.insert(text, means, answer).is_some() {
            place.at("answer").report("this question has the opposite answer further up", "keep one of the two");
        }
    }
    rulings
}

impl Rulings {
    /// Reads a file that holds only `[[wording]]` tables.
    pub fn open(path: &Path) -> Result<Self, LoadError> {
        let whole = TomlPlace::default().in_file(path, "");
        let place = whole.in_file(path, whole.read_text(path).unwrap_or_default());
        let file: WordingFile = shape::read(&place).unwrap_or_default();
        let rulings = rulings(
            (0..).zip(file.wording.iter().flatten()).map(|(index, table)| (table, place.at("wording").at(index))),
        );
        if whole.problem_count() == 0 { Ok(rulings) } else { Err(LoadError::new(whole.log.problems.take())) }
    }
}

/// Reports what does not go with a case's `own_words`.
pub fn check(compare: &Compare, readings: usize, place: &TomlPlace) {
    let others = [
        ("`exact`", compare.exact),
        ("`pin_prompts`", compare.pin_prompts),
        ("`regex`", compare.regex),
        ("`mask`", !compare.mask.is_empty()),
        ("`select`", compare.select.is_some()),
        ("`checker`", compare.checker.is_some()),
        ("several readings", readings > 1),
    ];
    for (other, _) in others.into_iter().filter(|&(_, is_set)| is_set && compare.own_words) {
        place.report(format!("`own_words` does not go with {other}"), "turn one of them off, at least for this case");
    }
}
