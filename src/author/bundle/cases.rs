//! Writes each visible case out in full, with its answers, as a table of the students' copy.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use rust_decimal::Decimal;

use super::folder::CopyFolder;
use crate::author::{AuthorError, generate, write};
use crate::exercise::format::{
    CallTable, CaseTable, ChargeSetting, CompareTable, ExpectedFile, LimitsTable, Names, PerReading, SourceTable, Text,
};
use crate::exercise::{Case, Charge, Check, Compare, Content, Expected, Input, Limits, TestSuite, Trial, share};
use crate::grade::{OwnPrograms, Reference, model_answer};
use crate::judge::own_words::ModelAnswer;

pub struct CaseWriter<'a, 'b> {
    pub own: &'b OwnPrograms<'a>,
    pub folder: &'b mut CopyFolder<'a>,
    /// Of the cases that take a student's own words.
    pub answers: Vec<ModelAnswer>,
}

impl CaseWriter<'_, '_> {
    pub fn all(&mut self) -> Result<Vec<CaseTable>, AuthorError> {
        let mut tables: Vec<Vec<CaseTable>> = Vec::new();
        for case in &self.own.exercise.cases {
            let mut own = if case.hidden { Vec::new() } else { self.cases(case)? };
            let needed = case.depends_on.iter().flat_map(|&earlier| &tables[earlier]).map(|table| table.name.clone());
            let needed = some(needed.collect()).map(Names::Many);
            own.iter_mut().for_each(|table| table.depends_on = needed.clone());
            tables.push(own);
        }
        Ok(tables.into_iter().flatten().collect())
    }

    /// The case itself, or the practice cases that stand in for a generated one.
    fn cases(&mut self, case: &Case) -> Result<Vec<CaseTable>, AuthorError> {
        let table = CaseTable {
            name: case.name.clone(),
            requirement: case.requirement.clone(),
            points: number(case.points),
            hint: case.hint.clone(),
            group: case.group.clone(),
            limits: (case.limits != Limits::default()).then(|| LimitsTable::from(&case.limits)),
            ..CaseTable::default()
        };
        let trial = match &case.check {
            Check::Play(game) => return Ok(vec![CaseTable { play: Some(game.clone()), ..table }]),
            Check::Source(rules) => {
                return Ok(vec![CaseTable { source: Some(SourceTable::from(&rules[..])), ..table }]);
            }
            Check::UnitTest(test) if test.index > 0 => return Ok(Vec::new()),
            Check::UnitTest(test) => return Ok(vec![self.unit_tests(table, &test.suite)?]),
            Check::Charge(charge) => {
                let setting = match charge {
                    Charge::Crash => ChargeSetting::Crash,
                    Charge::Capitals => ChargeSetting::Capitals,
                    Charge::Wording(message) => ChargeSetting::Wording(message.clone()),
                    Charge::Part(pattern) => ChargeSetting::Part(pattern.regex().as_str().into()),
                };
                return Ok(vec![CaseTable { charged_for: Some(setting), ..table }]);
            }
            Check::Run(trial) => trial,
        };
        let Some(generator) = &trial.generator else { return Ok(vec![self.run(table, case, trial, &trial.input)?]) };
        let mut practice = Vec::new();
        for (draw, points) in share(case.points, &vec![Decimal::ONE; generator.count]).into_iter().enumerate() {
            let table = CaseTable {
                name: format!("{} (practice {})", case.name, draw + 1),
                points: number(points),
                group: case.group.clone().or_else(|| Some(case.name.clone())),
                ..table.clone()
            };
            if let Some(drawn) = self.own.draw(trial, draw)? {
                practice.push(self.run(table, case, trial, &drawn.input)?);
            }
        }
        Ok(practice)
    }

    /// The one table that all the cases of a file of unit tests came from.
    fn unit_tests(&self, table: CaseTable, suite: &TestSuite) -> Result<CaseTable, AuthorError> {
        let is_its = |case: &Case| case.unit_test().is_some_and(|test| test.suite.name == suite.name);
        let cases = &self.own.exercise.cases;
        let inner = PathBuf::from(format!("tests/{}", cases.iter().take_while(|case| !is_its(case)).count() + 1));
        suite.files.iter().try_for_each(|file| self.folder.write(&inner.join(&file.path), &file.bytes))?;
        Ok(CaseTable {
            name: suite.name.clone(),
            points: number(cases.iter().filter(|case| is_its(case)).map(|case| case.points).sum()),
            unit_tests: Some(inner.join(&suite.files[0].path).to_string_lossy().into()),
            ..table
        })
    }

    fn run(&mut self, table: CaseTable, case: &Case, trial: &Trial, input: &Input) -> Result<CaseTable, AuthorError> {
        let expected =
            (0..trial.expected.len()).map(|reading| Reference { own: self.own, case, trial, reading }.completed(input));
        let expected = expected.collect::<Result<Vec<_>, _>>()?;
        if trial.compare.own_words {
            self.answers.extend(model_answer(input, &expected[0])?);
        }
        // Students have no reference to show whether a program should end.
        let further_rounds = match trial.compare.further_rounds {
            None if input.call.is_none()
                && !trial.part_way
                && !trial.compare.pin_prompts
                && trial.compare.interactive_checker().is_none() =>
            {
                Reference { own: self.own, case, trial, reading: 0 }.has_further_rounds(input)?
            }
            set => set,
        };
        let mut files = BTreeMap::new();
        for (path, content) in &input.files {
            files.insert(path.to_string_lossy().into_owned(), self.folder.text(content)?);
        }
        let mut expected_files = BTreeMap::new();
        for (path, _) in expected.iter().flat_map(|one| &one.files) {
            let file = self.per_reading(&expected, |one| one.file(path), ExpectedFile::Holds)?;
            expected_files.extend(file.map(|file| (path.to_string_lossy().into_owned(), file)));
        }
        let mut values: HashMap<_, _> = generate::values_by_key(&expected).collect();
        let mut value = |key| generate::per_reading(self.own.exercise, values.remove(key)?);
        let (returns, args_after, raises) = (value("returns"), value("args_after"), value("raises"));
        Ok(CaseTable {
            compare: self.compare(&Compare { further_rounds, ..Compare::clone(&trial.compare) })?,
            seed: trial.steer,
            steer: trial.steer.map(|_| true),
            args: some(input.args.clone()),
            env: some(input.env.iter().cloned().collect()),
            files: some(files),
            code: case.code().map(String::from),
            call: input.call.as_ref().filter(|call| call.code.is_none()).map(|call| CallTable {
                keywords: some(
                    call.keywords.iter().map(|(name, value)| (name.clone(), write::escaped(value))).collect(),
                ),
                function: call.function.clone(),
                args: some(call.args.iter().map(write::escaped).collect()),
                or_stdin: some(call.or_stdin),
            }),
            stdin: some(input.stdin.clone()).map(|stdin| self.folder.text(&stdin)).transpose()?,
            stdout: self.per_reading(&expected, |one| one.stdout.as_ref(), |text| text)?,
            stderr: self.per_reading(&expected, |one| one.stderr.as_ref(), |text| text)?,
            returns,
            args_after,
            raises,
            expected_files: some(expected_files),
            exit_status: some(trial.exit_status).map(Into::into),
            refused: some(trial.refused.clone()).map(Names::Many),
            part_way: some(trial.part_way),
            ..table
        })
    }

    fn per_reading<T>(
        &mut self,
        expected: &[Expected],
        part: impl Fn(&Expected) -> Option<&Content>,
        wrap: fn(Text) -> T,
    ) -> Result<Option<PerReading<T>>, AuthorError> {
        let is_same = expected.windows(2).all(|pair| part(&pair[0]) == part(&pair[1]));
        let mut texts = Vec::new();
        for one in expected {
            texts.push(part(one).map(|content| self.folder.text(content)).transpose()?.map(wrap));
        }
        Ok(match is_same {
            true => texts.pop().flatten().map(PerReading::Same),
            false => Some(PerReading::Each(generate::by_reading(self.own.exercise, texts).collect())),
        })
    }

    fn compare(&mut self, compare: &Compare) -> Result<Option<CompareTable>, AuthorError> {
        let checker = compare.checker.as_ref().map(|checker| self.folder.program(&checker.program)).transpose()?;
        Ok(some(CompareTable { checker, ..CompareTable::from(compare) }))
    }
}

/// `None` for what need not be written.
pub fn some<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}

fn number(points: Decimal) -> Option<f64> {
    points.to_string().parse().ok().filter(|_| points != Decimal::ONE)
}
