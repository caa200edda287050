//! Loads a case that runs the program: its input, and what each reading expects.

use bstr::ByteSlice;
use serde_json::Value;

use super::generate::generator;
use super::options::CaseOptions;
use super::place::TomlPlace;
use super::problem::choose_from;
use super::settings::ExerciseSettings;
use crate::exercise::format::{CallTable, CaseTable, ExpectedFile, Names, PerReading, Text};
use crate::exercise::{Call, Content, DRAWS_VARIABLE, Expected, Input, Reading, Trial};

pub fn load(table: &CaseTable, mut options: CaseOptions, settings: &ExerciseSettings<'_>, place: &TomlPlace) -> Trial {
    match (&settings.draws, table.seed) {
        (Some(draws), Some(seed)) => drop(options.env.insert(DRAWS_VARIABLE.into(), draws.text_from(seed))),
        (None, Some(_)) if !options.steer && place.is_whole() => {
            let help =
                "set `steer = true` or the exercise's `draws`; the exercise's own `seed` goes at the top of its file";
            place.at("seed").report("this case has nothing for a seed to fix", help);
        }
        _ => {}
    }
    let stdin = table.stdin.as_ref().map(|text| place.at("stdin").content(text, Content::TextFile));
    let input = Input {
        stdin: stdin.unwrap_or_default(),
        call: table
            .call
            .as_ref()
            .map(|table| call(table, &place.at("call")))
            .or(table.code.clone().map(|code| Call { code: Some(code), ..Call::default() })),
        args: options.args,
        env: options.env.into_iter().collect(),
        files: options.files.into_iter().collect(),
    };
    let expected = |reading: &Reading| expected(table, reading.name.as_deref(), &settings.declared_readings, place);
    let generator = |generate| generator(generate, &table.name, &input, &place.at("generate"));
    let refused = Names::of(&table.refused).to_vec();
    let typed = if refused.is_empty() { Default::default() } else { input.stdin.read().unwrap_or_default() };
    let is_typed = |line: &String, typed: &[u8]| line.trim().as_bytes() == typed.trim_ascii();
    for line in refused.iter().filter(|line| table.generate.is_none() && !typed.lines().any(|it| is_typed(line, it))) {
        place.at("refused").report(format!("`{line}` is no line of this case's `stdin`"), "add it there too");
    }
    let ends_refused = typed.lines().next_back().is_some_and(|last| refused.iter().any(|line| is_typed(line, last)));
    let trial = Trial {
        is_version_1: settings.format == 1,
        part_way: table.part_way == Some(true) || ends_refused,
        refused,
        generator: table.generate.as_ref().map(generator),
        input,
        expected: settings.readings.iter().map(expected).collect(),
        compare: options.compare,
        exit_status: options.exit_status,
        steer: options.steer.then_some(table.seed.unwrap_or(1)),
    };
    if place.is_whole() {
        check(table, &trial, settings, place);
    }
    trial
}

fn call(table: &CallTable, place: &TomlPlace) -> Call {
    Call {
        function: table.function.clone(),
        args: table.args.iter().flatten().map(|value| place.at("args").value(value)).collect(),
        keywords: table.keywords.iter().flatten().map(|(name, value)| (name.clone(), place.value(value))).collect(),
        or_stdin: table.or_stdin.unwrap_or(false),
        code: None,
    }
}

/// Reports settings that do not go together.
fn check(table: &CaseTable, trial: &Trial, settings: &ExerciseSettings<'_>, place: &TomlPlace) {
    super::own_words::check(&trial.compare, settings.readings.len(), place);
    let is_incomplete = trial.expected.iter().any(Expected::is_incomplete);
    if is_incomplete && !settings.has_reference && trial.compare.checker.is_none() {
        let title = format!("the case `{}` has no expected output, and there is no reference to give one", table.name);
        place.report(title, "write the answer, or add `reference = \"FILE\"` to exercise.toml");
    }
    let of_calls = [("returns", &table.returns), ("raises", &table.raises), ("args_after", &table.args_after)];
    for (key, _) in of_calls.into_iter().filter(|(_, value)| value.is_some() && trial.input.call.is_none()) {
        place.at(key).report(format!("only a function has `{key}`"), "add `call = { function = \"NAME\" }`, or `code`");
    }
    if table.code.is_some()
        && (table.call.is_some()
            || table.args_after.is_some()
            || table.generate.as_ref().is_some_and(|it| it.args.is_some()))
    {
        place.at("code").report("a case with `code` has no `call`, and so no arguments", "write the call in its lines");
    }
    if table.raises.is_some() && trial.expected.iter().all(|one| one.raises.is_none()) {
        place.at("raises").report("`raises` must name a type", "write it like `raises = \"ValueError\"`");
    }
    if trial.input.call.as_ref().is_some_and(|call| call.or_stdin) && (table.returns.is_some() || table.stdin.is_some())
    {
        let title = "a case with `or_stdin` cannot have `returns` or `stdin`";
        place.at("call").at("or_stdin").report(title, "remove one of them");
    }
    if let Some(generate) = &table.generate {
        let fixed = [
            ("stdout", table.stdout.is_some()),
            ("stderr", table.stderr.is_some()),
            ("returns", table.returns.is_some()),
            ("expected_files", trial.expected.iter().flat_map(|one| &one.files).any(|(_, content)| content.is_some())),
            ("stdin", table.stdin.is_some() && (generate.stdin.is_some() || generate.program.is_some())),
        ];
        for (key, _) in fixed.into_iter().filter(|&(_, is_set)| is_set) {
            let help = "remove it: the input is drawn, and the reference gives the answer";
            place.at(key).report(format!("a generated case cannot have a fixed `{key}`"), help);
        }
    }
    if trial.compare.regex {
        if is_incomplete {
            place.report("the reference cannot write a regular expression", "write `stdout`, or set `regex = false`");
        }
        for (key, content) in trial.expected.iter().flat_map(|one| [("stdout", &one.stdout), ("stderr", &one.stderr)]) {
            let Some(source) = content.as_ref().and_then(|content| content.read().ok()) else { continue };
            if let Err(error) = regex_syntax::parse(&String::from_utf8_lossy(&source)) {
                place.at(key).report_bad_regex(&error);
            }
        }
    }
}

/// What the case expects under one reading. `declared` names all the exercise's readings.
fn expected(table: &CaseTable, reading: Option<&str>, declared: &[&str], place: &TomlPlace) -> Expected {
    let stream = |key: &str, text: &Option<PerReading<Text>>| {
        let (text, place) = (text.as_ref()?, place.at(key));
        Some(place.content(pick(text, reading, declared, &place)?, Content::TextFile))
    };
    let file = |(name, file): (&String, &PerReading<ExpectedFile>)| {
        let place = place.at("expected_files").at(name);
        let content = match pick(file, reading, declared, &place) {
            Some(ExpectedFile::Holds(text)) => Some(place.content(text, Content::TextFile)),
            Some(ExpectedFile::AsReference(false)) => return None,
            Some(ExpectedFile::AsReference(true)) | None => None,
        };
        Some((place.inner_path(name), content))
    };
    // A table is a value for each reading only when all of its keys name one.
    let value = |key: &str, value: &Option<Value>| {
        match value.as_ref()? {
            Value::Object(each) if !each.is_empty() && each.keys().all(|key| declared.contains(&&**key)) => {
                each.get(reading?)
            }
            value => Some(value),
        }
        .map(|value| place.at(key).value(value))
    };
    Expected {
        stdout: stream("stdout", &table.stdout),
        stderr: stream("stderr", &table.stderr),
        returns: value("returns", &table.returns),
        args_after: value("args_after", &table.args_after),
        raises: value("raises", &table.raises).and_then(|raises| raises.as_str().map(String::from)),
        files: table.expected_files.iter().flatten().filter_map(file).collect(),
    }
}

fn pick<'v, T>(value: &'v PerReading<T>, reading: Option<&str>, declared: &[&str], place: &TomlPlace) -> Option<&'v T> {
    let table = match value {
        PerReading::Same(value) => return Some(value),
        PerReading::Each(table) => table,
    };
    for name in table.keys().filter(|name| place.is_whole() && !declared.contains(&name.as_str())) {
        let help = choose_from(name, declared.iter().copied().chain(["file"]));
        place.at(name).report(format!("no reading is named `{name}`"), help);
    }
    table.get(reading?)
}
