//! Lowers a case that runs the program: its input, and what each reading expects.

use serde_json::Value;

use super::options::{Options, report_bad_regex};
use super::problem::{Place, choose_from};
use super::scope::Scope;
use super::settings::Settings;
use crate::exercise::format::{CaseTable, ExpectedFile, PerReading, Text};
use crate::exercise::{Call, Content, DRAWS_VARIABLE, Expected, Generator, Input, Trial};

pub fn lower(
    table: &CaseTable,
    mut options: Options,
    settings: &Settings<'_>,
    scope: Scope<'_>,
    place: &Place,
) -> Trial {
    match (&settings.draws, table.seed) {
        (Some(draws), Some(seed)) => drop(options.env.insert(DRAWS_VARIABLE.into(), draws.text_from(seed))),
        (None, Some(_)) if !options.steer && settings.is_whole => {
            let help =
                "set `steer = true` or the exercise's `draws`; the exercise's own `seed` goes at the top of its file";
            scope.report(&place.at("seed"), "this case has nothing for a seed to fix", help);
        }
        _ => {}
    }
    let input = Input {
        stdin: table
            .stdin
            .as_ref()
            .map(|text| scope.content(text, &place.at("stdin"), Content::TextFile))
            .unwrap_or_default(),
        call: table.call.as_ref().map(|call| Call {
            function: call.function.clone(),
            args: call.args.iter().flatten().map(|value| scope.value(value, &place.at("call").at("args"))).collect(),
            or_stdin: call.or_stdin.unwrap_or(false),
        }),
        args: options.args,
        env: options.env.into_iter().collect(),
        files: options.files.into_iter().collect(),
    };
    let expectations = Expectations { table, settings, scope, place };
    let trial = Trial {
        generator: table
            .generate
            .as_ref()
            .map(|generate| Generator::lower(generate, &table.name, &input, scope, &place.at("generate"))),
        input,
        expected: settings.readings.iter().map(|reading| expectations.under(reading.name.as_deref())).collect(),
        compare: options.compare,
        exit_status: options.exit_status,
        steer: options.steer.then_some(table.seed.unwrap_or(1)),
    };
    if settings.is_whole {
        check(table, &trial, settings, scope, place);
    }
    trial
}

/// Reports settings that do not go together.
fn check(table: &CaseTable, trial: &Trial, settings: &Settings<'_>, scope: Scope<'_>, place: &Place) {
    let is_incomplete = trial.expected.iter().any(Expected::is_incomplete);
    if is_incomplete && !settings.has_reference && trial.compare.checker.is_none() {
        let title = format!("the case `{}` has no expected output, and there is no reference to give one", table.name);
        scope.report(place, title, "write the answer, or add `reference = \"FILE\"` to exercise.toml");
    }
    if table.returns.is_some() && table.call.is_none() {
        scope.report(&place.at("returns"), "only a function returns a value", "add `call = { function = \"NAME\" }`");
    }
    if trial.input.call.as_ref().is_some_and(|call| call.or_stdin) && (table.returns.is_some() || table.stdin.is_some())
    {
        let title = "a case with `or_stdin` cannot have `returns` or `stdin`";
        scope.report(&place.at("call").at("or_stdin"), title, "remove one of them");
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
            scope.report(&place.at(key), format!("a generated case cannot have a fixed `{key}`"), help);
        }
    }
    if trial.compare.regex {
        if is_incomplete {
            scope.report(
                place,
                "the reference cannot write a regular expression",
                "write `stdout`, or set `regex = false`",
            );
        }
        for (key, content) in trial.expected.iter().flat_map(|one| [("stdout", &one.stdout), ("stderr", &one.stderr)]) {
            let Some(source) = content.as_ref().and_then(|content| content.read().ok()) else { continue };
            if let Err(error) = regex_syntax::parse(&String::from_utf8_lossy(&source)) {
                report_bad_regex(&error, scope, &place.at(key));
            }
        }
    }
}

struct Expectations<'a> {
    table: &'a CaseTable,
    settings: &'a Settings<'a>,
    scope: Scope<'a>,
    place: &'a Place,
}

impl Expectations<'_> {
    fn under(&self, reading: Option<&str>) -> Expected {
        let stream = |key: &str, text: &Option<PerReading<Text>>| {
            let place = text.as_ref().map(|_| self.place.at(key))?;
            Some(self.scope.content(self.pick(text.as_ref()?, reading, &place)?, &place, Content::TextFile))
        };
        let file = |(name, file): (&String, &PerReading<ExpectedFile>)| {
            let place = self.place.at("expected_files").at(name);
            let content = match self.pick(file, reading, &place) {
                Some(ExpectedFile::Holds(text)) => Some(self.scope.content(text, &place, Content::TextFile)),
                Some(ExpectedFile::AsReference(false)) => return None,
                Some(ExpectedFile::AsReference(true)) | None => None,
            };
            Some((self.scope.inner_path(name, &place), content))
        };
        Expected {
            stdout: stream("stdout", &self.table.stdout),
            stderr: stream("stderr", &self.table.stderr),
            returns: self.returns(reading).map(|value| self.scope.value(value, &self.place.at("returns"))),
            files: self.table.expected_files.iter().flatten().filter_map(file).collect(),
        }
    }

    fn pick<'v, T>(&self, value: &'v PerReading<T>, reading: Option<&str>, place: &Place) -> Option<&'v T> {
        let table = match value {
            PerReading::Same(value) => return Some(value),
            PerReading::Each(table) => table,
        };
        let declared = &self.settings.declared;
        for name in table.keys().filter(|name| self.settings.is_whole && !declared.contains(&name.as_str())) {
            let help = choose_from(name, declared.iter().copied().chain(["file"]));
            self.scope.report(&place.at(name), format!("no reading is named `{name}`"), help);
        }
        table.get(reading?)
    }

    /// A table is a value for each reading only when all of its keys name one.
    fn returns(&self, reading: Option<&str>) -> Option<&Value> {
        match self.table.returns.as_ref()? {
            Value::Object(table)
                if !table.is_empty() && table.keys().all(|key| self.settings.declared.contains(&&**key)) =>
            {
                table.get(reading?)
            }
            value => Some(value),
        }
    }
}
