//! Checks a `generate` table, and turns it into a [`Generator`].

use serde_json::Value;

use super::pattern;
use super::place::TomlPlace;
use crate::exercise::Input;
use crate::exercise::format::{GenerateTable, InputForm, InputPiece, Length};
use crate::exercise::generator::{Description, Generator, Joining, Recipe};

const MAX_COUNT: usize = 10_000;
const MAX_CHARACTERS: usize = 1_000_000;
const MAX_PLACES: u32 = 12;

pub fn generator(table: &GenerateTable, name: &str, fixed: &Input, place: &TomlPlace) -> Generator {
    let count = table.count.unwrap_or(10);
    place.within("count", count as f64, 1.0..=MAX_COUNT as f64);
    if (table.stdin.is_some() || table.args.is_some()) == table.program.is_some() {
        let help = "describe it with `stdin` or `args`, or else name a `program` that prints it";
        place.report("`generate` must say in one way what the input is", help);
    }
    let recipe = match &table.program {
        Some(program) => Recipe::Program(place.at("program").program(program)),
        None => {
            let mut parts = pieces(table.args.as_deref().unwrap_or_default(), &place.at("args"));
            parts.extend(table.stdin.as_ref().map(|stdin| {
                let lines = if let InputPiece::Pieces(lines) = stdin { lines } else { std::slice::from_ref(stdin) };
                Description::Row { parts: pieces(lines, &place.at("stdin")), joining: Joining::Lines }
            }));
            let joining = Joining::Separated { separator: String::new(), counted: false };
            let parts = bounded(Description::Row { parts, joining }, place);
            Recipe::Described { parts, has_stdin: table.stdin.is_some() }
        }
    };
    Generator { count, case_name: name.into(), fixed: fixed.clone(), recipe }
}

pub fn description(written: &InputPiece, place: &TomlPlace) -> Description {
    bounded(piece(written, place), place)
}

/// Stands in for a description that was reported as wrong.
fn nothing() -> Description {
    Description::Fixed(Value::from(""))
}

fn bounded(description: Description, place: &TomlPlace) -> Description {
    if description.most_characters() <= MAX_CHARACTERS {
        return description;
    }
    let title = format!("this input could be longer than the limit of {MAX_CHARACTERS} characters");
    place.report(title, "shorten it, or have a `program` print it");
    nothing()
}

fn pieces(written: &[InputPiece], place: &TomlPlace) -> Vec<Description> {
    written.iter().enumerate().map(|(index, one)| piece(one, &place.at(index))).collect()
}

fn piece(written: &InputPiece, place: &TomlPlace) -> Description {
    match written {
        InputPiece::Text(text) => Description::Fixed(text.as_str().into()),
        InputPiece::Flag(flag) => Description::Fixed((*flag).into()),
        InputPiece::Whole(number) => Description::Fixed((*number).into()),
        InputPiece::Number(number) => Description::Fixed(place.value(&(*number).into())),
        InputPiece::Pieces(parts) => Description::Row { parts: pieces(parts, place), joining: Joining::SideBySide },
        InputPiece::Form(written) => form(written, place),
    }
}

fn form(form: &InputForm, place: &TomlPlace) -> Description {
    let refuse = |key: &str, title: &str, help: &str| {
        place.at(key).report(title, help);
        nothing()
    };
    let InputForm { pattern, int, decimal, places, one_of, row, list, length, separator, counted } = form;
    if places.is_some() && decimal.is_none() {
        return refuse("places", "only a `decimal` has `places`", "remove it");
    }
    if (length.is_some() || counted.is_some()) && list.is_none() {
        return refuse("length", "only a `list` has a `length` or is `counted`", "in a pattern, write `{1,10}`");
    }
    if separator.is_some() && list.is_none() && row.is_none() {
        return refuse("separator", "only a `list` or a `row` has a `separator`", "remove it");
    }
    let joining =
        Joining::Separated { separator: separator.clone().unwrap_or(" ".into()), counted: counted.unwrap_or(false) };
    let backwards = |key| refuse(key, "nothing lies in this range", "write `[least, most]`");
    match (pattern, int, decimal, one_of, row, list) {
        (Some(source), None, None, None, None, None) => match regex_syntax::parse(source) {
            Ok(syntax) => {
                let help = "leave out `\\b` and empty classes";
                pattern::describe(source, &syntax)
                    .unwrap_or_else(|| refuse("pattern", "no text can be drawn from this pattern", help))
            }
            Err(error) => {
                place.at("pattern").report_bad_regex(&error);
                nothing()
            }
        },
        (None, Some([least, most]), None, None, None, None) if least > most => backwards("int"),
        (None, &Some([least, most]), None, None, None, None) => Description::Number { range: least..=most, places: 0 },
        (None, None, &Some(ends), None, None, None) => {
            let places = places.unwrap_or(2);
            let units = ends.map(|end| end * 10f64.powi(places.min(MAX_PLACES) as i32));
            if places > MAX_PLACES || !units.iter().all(|units| units.abs() < 1e15) {
                return refuse("decimal", "these numbers have too many digits", "keep to 15, with at most 12 `places`");
            }
            // The slack takes up the error of a float such as 0.07 * 100.
            let slack = |units: f64| (units.abs() * 4.0 * f64::EPSILON).min(0.25);
            let range = (units[0] - slack(units[0])).ceil() as i64..=(units[1] + slack(units[1])).floor() as i64;
            if range.is_empty() { backwards("decimal") } else { Description::Number { range, places } }
        }
        (None, None, None, Some(branches), None, None) if branches.is_empty() => {
            refuse("one_of", "there is nothing to choose from", "list the choices")
        }
        (None, None, None, Some(branches), None, None) => Description::OneOf(pieces(branches, &place.at("one_of"))),
        (None, None, None, None, Some(parts), None) => {
            Description::Row { parts: pieces(parts, &place.at("row")), joining }
        }
        (None, None, None, None, None, Some(item)) => {
            let length = match length.unwrap_or(Length::Between([1, 10])) {
                Length::Exactly(length) => length..=length,
                Length::Between([least, most]) => least..=most,
            };
            let item = Box::new(piece(item, &place.at("list")));
            if length.is_empty() { backwards("length") } else { Description::List { item, length, joining } }
        }
        _ => refuse(
            "",
            "a description must be of one kind",
            "use one of `pattern`, `int`, `decimal`, `one_of`, `row` and `list`",
        ),
    }
}
