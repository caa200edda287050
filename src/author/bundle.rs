//! Writes the students' copy of an exercise.
//!
//! The copy is written afresh from the visible cases, so nothing reaches it by being overlooked:
//! no comment, no hidden case, no reference, no generator and no seed.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use rust_decimal::Decimal;

use super::{AuthorError, about, generate, new::copy, write};
use crate::exercise::format::{
    CallTable, CaseTable, ChargeSetting, CompareTable, ExerciseFile, ExpectedFile, HANDOUT, LimitsTable, Names,
    PartTable, PerReading, ReadingTable, RequirementTable, SourceTable, Text, WordingTable,
};
use crate::exercise::{
    AnswerTables, Case, Charge, Check, Compare, Content, Exercise, Expected, Input, Limits, MAIN_FILE, Part,
    ProgramRef, TestSuite, Trial, share,
};
use crate::grade::{OwnPrograms, Reference, model_answer};
use crate::judge::own_words::ModelAnswer;
use crate::language::folder_of;
use crate::run::Runner;
use crate::submission::{Source, imported_by};

/// Longer text goes in a file of its own.
const MAX_INLINE: usize = 4096;
const PROVIDED: &str = "provided";

/// What went into a students' copy.
#[derive(Debug, Default)]
pub struct Bundle {
    pub cases: usize,
    /// Checkers and referees, which students need and can read.
    pub programs: Vec<String>,
}

/// A seed for practice cases, from which the exercise's own cannot be worked out.
pub fn practice_seed(exercise: &Exercise) -> u64 {
    let key = blake3::derive_key("grader practice cases", &exercise.seed.to_le_bytes());
    key.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
}

/// Fills the folder `out`, which must be new or empty, all at once.
pub fn create(runner: &Runner, exercise: &Exercise, seed: u64, out: &Path) -> Result<Bundle, AuthorError> {
    if seed == exercise.seed {
        return Err(AuthorError::Refused(
            "practice cases from the exercise's own seed would give its cases away".into(),
        ));
    }
    if out.exists() && !fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(AuthorError::Refused(format!("{} is already there: remove it, or name another", out.display())));
    }
    let parent = out.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let scratch = fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent)).map_err(about(parent))?;
    let folder = scratch.path().join("copy");

    let bundle = fill(runner, exercise, seed, &folder)?;
    Exercise::open(&folder)?;
    fs::rename(&folder, out).map_err(about(out))?;
    Ok(bundle)
}

fn fill(runner: &Runner, exercise: &Exercise, seed: u64, folder: &Path) -> Result<Bundle, AuthorError> {
    fs::create_dir(folder).map_err(about(folder))?;
    let own = OwnPrograms::new(runner, exercise, seed);
    let mut copy =
        StudentCopy { exercise, own, folder, copied: HashMap::new(), answers: Vec::new(), bundle: Bundle::default() };
    let file = if exercise.parts.is_empty() { copy.exercise_file()? } else { copy.assignment_file()? };
    fs::write(folder.join(MAIN_FILE), write::document(&file)).map_err(about(folder))?;
    exercise.handout.iter().try_for_each(|text| copy.write(Path::new(HANDOUT), text.as_bytes()))?;
    Ok(copy.bundle)
}

struct StudentCopy<'a> {
    exercise: &'a Exercise,
    own: OwnPrograms<'a>,
    folder: &'a Path,
    /// Where each file or content is in the copy.
    copied: HashMap<blake3::Hash, String>,
    /// Of the cases that take a student's own words.
    answers: Vec<ModelAnswer>,
    bundle: Bundle,
}

impl StudentCopy<'_> {
    /// Each part gets a folder. Marks by hand and lateness are no part of practice.
    fn assignment_file(&mut self) -> Result<ExerciseFile, AuthorError> {
        let mut tables = Vec::new();
        for (number, Part { name, exercise }) in (1..).zip(&self.exercise.parts) {
            let folder = format!("{number}-{}", exercise.name);
            let seed = if self.own.seed == exercise.seed { practice_seed(exercise) } else { self.own.seed };
            let Bundle { cases, programs } = fill(self.own.runner, exercise, seed, &self.folder.join(&folder))?;
            self.bundle.cases += cases;
            self.bundle.programs.extend(programs.iter().map(|program| format!("{folder}/{program}")));
            tables.push(PartTable { exercise: folder, name: Some(name.clone()), points: None });
        }
        let (format, title) = (Some(self.exercise.format), Some(self.exercise.title.clone()));
        Ok(ExerciseFile { format, title, part: Some(tables), ..ExerciseFile::default() })
    }

    fn exercise_file(&mut self) -> Result<ExerciseFile, AuthorError> {
        let exercise = self.exercise;
        let mut tables: Vec<Vec<CaseTable>> = Vec::new();
        for case in &exercise.cases {
            let mut own = if case.hidden { Vec::new() } else { self.cases(case)? };
            let needed = case.depends_on.iter().flat_map(|&earlier| &tables[earlier]).map(|table| table.name.clone());
            let needed = some(needed.collect()).map(Names::Many);
            own.iter_mut().for_each(|table| table.depends_on = needed.clone());
            tables.push(own);
        }
        let cases: Vec<_> = tables.into_iter().flatten().collect();
        if cases.iter().all(|case| case.points == Some(0.0)) {
            return Err(AuthorError::Refused(
                "no visible case is worth points, so students would have nothing to try".into(),
            ));
        }
        self.bundle.cases = cases.len();

        let referee = exercise.referee.as_ref().filter(|_| cases.iter().any(|case| case.play.is_some()));
        let readings = exercise.readings.iter().filter_map(|reading| reading.name.clone());
        let requirements = exercise
            .requirements
            .iter()
            .filter(|requirement| cases.iter().any(|case| case.requirement.as_ref() == Some(&requirement.name)));
        let requirements = requirements.map(|requirement| RequirementTable {
            name: requirement.name.clone(),
            description: requirement.description.clone(),
            failure_costs: some(requirement.failure_costs).and_then(|share| share.to_string().parse().ok()),
            ..RequirementTable::default()
        });
        // What only a hidden case calls for stays hidden.
        let own = OwnPrograms::new(self.own.runner, exercise, exercise.seed);
        let specification = (!self.answers.is_empty()).then(|| own.specification(1)).transpose()?;
        let AnswerTables { values, outcomes } =
            specification.map(|it| it.tables_for(&self.answers)).unwrap_or_default();
        // A referee may ask for any of them.
        let outcomes = if referee.is_some() { exercise.answers.outcomes.clone() } else { outcomes };
        let is_used = |wording: &WordingTable| {
            values.iter().chain(&outcomes).any(|it| wording.means.contains(&it.name.to_lowercase()))
        };
        let wordings: Vec<_> = exercise.rulings.tables().filter(is_used).collect();
        Ok(ExerciseFile {
            wording: (!wordings.is_empty()).then_some(wordings),
            value: some(values),
            outcome: some(outcomes),
            format: Some(exercise.format),
            code_language: cases
                .iter()
                .any(|case| case.code.is_some())
                .then(|| self.own.code_language().map(String::from))
                .flatten(),
            title: Some(exercise.title.clone()),
            referee: referee.map(|referee| self.program(&referee.program)).transpose()?,
            referee_settings: referee.and_then(|referee| serde_json::from_value(referee.settings.clone()).ok()),
            entry: some(exercise.entry.clone()).map(Names::Many),
            provide: some(self.provided()?).map(Names::Many),
            flags: some(exercise.flags.clone()),
            reading: some(readings.map(|name| ReadingTable { name, reference_args: None }).collect()),
            requirement: some(requirements.collect()),
            case: Some(cases),
            ..ExerciseFile::default()
        })
    }

    /// Writes the provided files, and gives the names under which the copy provides them.
    fn provided(&self) -> Result<Vec<String>, AuthorError> {
        let mut names = Vec::new();
        for file in self.exercise.provided.iter() {
            self.write(&Path::new(PROVIDED).join(&file.path), &file.bytes)?;
            names.extend(file.path.iter().next().map(|top| format!("{PROVIDED}/{}", top.display())));
        }
        names.dedup();
        Ok(names)
    }

    fn write(&self, name: &Path, bytes: &[u8]) -> Result<(), AuthorError> {
        let path = self.folder.join(name);
        fs::create_dir_all(folder_of(&path)).and_then(|()| fs::write(&path, bytes)).map_err(about(self.folder))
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
        let cases = &self.exercise.cases;
        let inner = PathBuf::from(format!("tests/{}", cases.iter().take_while(|case| !is_its(case)).count() + 1));
        let folder = self.folder.join(&inner);
        fs::create_dir_all(&folder).map_err(about(&folder))?;
        suite.files.iter().try_for_each(|it| fs::write(folder.join(&it.path), &it.bytes)).map_err(about(&folder))?;
        Ok(CaseTable {
            name: suite.name.clone(),
            points: number(cases.iter().filter(|case| is_its(case)).map(|case| case.points).sum()),
            unit_tests: Some(inner.join(&suite.files[0].path).to_string_lossy().into()),
            ..table
        })
    }

    fn run(&mut self, table: CaseTable, case: &Case, trial: &Trial, input: &Input) -> Result<CaseTable, AuthorError> {
        let expected = (0..trial.expected.len())
            .map(|reading| Reference { own: &self.own, case, trial, reading }.completed(input));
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
                Reference { own: &self.own, case, trial, reading: 0 }.has_further_rounds(input)?
            }
            set => set,
        };
        let mut files = BTreeMap::new();
        for (path, content) in &input.files {
            files.insert(path.to_string_lossy().into_owned(), self.text(content)?);
        }
        let mut expected_files = BTreeMap::new();
        for (path, _) in expected.iter().flat_map(|one| &one.files) {
            let file = self.per_reading(&expected, |one| one.file(path), ExpectedFile::Holds)?;
            expected_files.extend(file.map(|file| (path.to_string_lossy().into_owned(), file)));
        }
        let mut values: HashMap<_, _> = generate::values_by_key(&expected).collect();
        let mut value = |key| generate::per_reading(self.exercise, values.remove(key)?);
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
            stdin: some(input.stdin.clone()).map(|stdin| self.text(&stdin)).transpose()?,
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
            texts.push(part(one).map(|content| self.text(content)).transpose()?.map(wrap));
        }
        Ok(match is_same {
            true => texts.pop().flatten().map(PerReading::Same),
            false => Some(PerReading::Each(generate::by_reading(self.exercise, texts).collect())),
        })
    }

    fn text(&mut self, content: &Content) -> Result<Text, AuthorError> {
        let bytes = content.read()?;
        // Reading a file back would change its line endings, so text that has any stays inline.
        if let Some(text) = str::from_utf8(&bytes).ok().filter(|text| text.len() <= MAX_INLINE || text.contains('\r')) {
            return Ok(Text::Inline(text.into()));
        }
        let name = format!("data/{}.txt", self.copied.len() + 1);
        let file = self.copied.entry(blake3::hash(&bytes)).or_insert(name).clone();
        self.write(file.as_ref(), &bytes)?;
        Ok(Text::File { file })
    }

    fn compare(&mut self, compare: &Compare) -> Result<Option<CompareTable>, AuthorError> {
        let checker = compare.checker.as_ref().map(|checker| self.program(&checker.program)).transpose()?;
        Ok(some(CompareTable { checker, ..CompareTable::from(compare) }))
    }

    fn program(&mut self, program: &ProgramRef) -> Result<String, AuthorError> {
        let ProgramRef::Path(path) = program else { return Ok(program.to_string()) };
        let key = blake3::hash(path.as_os_str().as_encoded_bytes());
        if let Some(name) = self.copied.get(&key) {
            return Ok(name.clone());
        }
        let imported = imported_by(path);
        let reference = self.exercise.reference.as_ref().map(|reference| PathBuf::from(reference.to_string()));
        let real_reference = reference.as_ref().and_then(|reference| reference.canonicalize().ok());
        if real_reference.is_some_and(|reference| imported.iter().any(|file| file.starts_with(&reference))) {
            return Err(AuthorError::Refused(format!(
                "students need {program}, which imports the reference: keep it apart"
            )));
        }
        if reference.iter().chain(&self.exercise.folders).any(|secret| secret.starts_with(path)) {
            let refusal = format!("students need {program}, which holds the reference or the cases: keep it apart");
            return Err(AuthorError::Refused(refusal));
        }
        let folder = PathBuf::from(format!("programs/{}", self.bundle.programs.len() + 1));
        let mut name = folder.join(path.file_name().unwrap_or_default());
        if imported.is_empty() {
            copy(path, &self.folder.join(&name))?;
        } else {
            let source = Source::of_own_program(path)?;
            source.files.iter().try_for_each(|file| self.write(&folder.join(&file.path), &file.bytes))?;
            name = folder.join(&source.entry().path);
        }
        let name = name.to_string_lossy().into_owned();
        self.copied.insert(key, name.clone());
        self.bundle.programs.push(name.clone());
        Ok(name)
    }
}

/// `None` for what need not be written.
fn some<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}

fn number(points: Decimal) -> Option<f64> {
    points.to_string().parse().ok().filter(|_| points != Decimal::ONE)
}
