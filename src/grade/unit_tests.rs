//! Runs each file of unit tests: once if all goes well, and again after each test that ends the run.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rand::TryRng;
use rand::rngs::SysRng;

use crate::common::grouped;
use crate::exercise::{Case, Limits, TestSuite};
use crate::judge::{NoGrade, TestFault, TestResults, Verdict, unbuilt};
use crate::language::{File, TestBuild, name_of};
use crate::run::{Launch, Program, RunError, Runner};
use crate::score::Verdicts;
use crate::submission::Source;

const REQUEST: &str = ".grader-tests";
/// What a framework may use for itself, on top of the case's limits.
const FRAMEWORK_CPU: Duration = Duration::from_secs(3);
const FRAMEWORK_MEMORY_MB: u64 = 128;
const FRAMEWORK_OUTPUT_BYTES: usize = 4 << 20;

/// Adds the verdicts of the unit tests among `cases`. Gives `false` if a failure did not come about again with the
/// `plain` runner. A file is always run whole, since its tests may build on each other.
pub fn grade(
    runner: &Runner,
    plain: Option<&Runner>,
    source: &Source,
    flags: &[String],
    cases: &[(usize, &Case)],
    verdicts: &mut Verdicts,
) -> Result<bool, NoGrade> {
    let tests = cases.iter().filter_map(|&(index, case)| Some((index, case, case.unit_test()?)));
    for tests in grouped(tests, |(.., test)| Arc::as_ptr(&test.suite)) {
        let (_, case, test) = tests[0];
        let of_suite = if test.suite.language.name() == source.language.name() {
            SuiteRun::new(&test.suite, source, case.limits)
                .verdicts(runner, plain, flags)
                .map_err(|it| it.in_case(case))?
        } else {
            let verdict = Verdict::fail(TestFault::OtherLanguage(test.suite.language.name().into()));
            Some(vec![verdict; test.suite.case_count()])
        };
        let Some(of_suite) = of_suite else { return Ok(false) };
        tests.iter().for_each(|&(index, _, test)| verdicts.cases[index] = Some(of_suite[test.index].clone()));
    }
    Ok(true)
}

struct SuiteRun<'a> {
    suite: &'a TestSuite,
    /// The student's files and the suite's. It starts in the test file.
    source: Source,
    /// Where the student's program starts.
    program: PathBuf,
    limits: Limits,
}

impl<'a> SuiteRun<'a> {
    fn new(suite: &'a TestSuite, source: &Source, limits: Limits) -> Self {
        let companions = suite.language.unit_testing().map_or(&[][..], |testing| testing.companions());
        let is_replaced = |file: &File| {
            suite.paths().any(|path| name_of(&path) == name_of(&file.path))
                || companions.contains(&name_of(&file.path)) && !source.is_provided(file)
        };
        let mut program = source.entry().clone();
        let others = source.files.iter().filter(|file| file.path != program.path && !is_replaced(file));
        let mut files: Vec<_> = others.chain(&suite.files).cloned().collect();
        // Beginners do call their program `test.py`.
        if is_replaced(&program) {
            program.path.set_file_name(format!("your_{}", name_of(&program.path)));
        }
        files.push(program.clone());
        files.sort_by(|one, other| one.path.cmp(&other.path));
        let entry = files.partition_point(|file| file.path < suite.files[0].path);
        let limits = Limits {
            cpu: limits.cpu + FRAMEWORK_CPU,
            memory_mb: limits.memory_mb + FRAMEWORK_MEMORY_MB,
            output_bytes: limits.output_bytes + FRAMEWORK_OUTPUT_BYTES,
            ..limits
        };
        let provided = source.provided.iter().cloned().chain(suite.paths()).collect();
        let source = Source { files, entry, provided, rivals: Vec::new(), ..source.clone() };
        Self { suite, source, program: program.path, limits }
    }

    fn verdicts(
        &self,
        runner: &Runner,
        plain: Option<&Runner>,
        flags: &[String],
    ) -> Result<Option<Vec<Verdict>>, NoGrade> {
        let build = TestBuild { framework: self.suite.framework, program: &self.program };
        let built = match runner.build_tests(&self.source, flags, build)? {
            Ok(built) => built,
            Err(failure) => return self.unbuilt(unbuilt(&failure, &self.source)).map(Some),
        };
        let results = match self.run(runner, &built, TestResults::new(self.suite, &self.source)) {
            // The framework may only have failed to start warm.
            Err(NoGrade::Run(RunError::BrokenToolchain { .. })) if plain.is_some() => return Ok(None),
            results => results?,
        };
        let verdicts = results.verdicts();

        if let Some(plain) = plain.filter(|_| verdicts.iter().any(Verdict::is_adverse)) {
            let again = self.run(plain, &built, results.to_confirm())?.verdicts();
            if verdicts.iter().zip(&again).any(|(one, other)| one.fault() != other.fault()) {
                return Ok(None);
            }
        }
        Ok(Some(verdicts))
    }

    /// Only an error in one of the student's own files is the student's.
    fn unbuilt(&self, verdict: Verdict) -> Result<Vec<Verdict>, NoGrade> {
        let Some(finding) = verdict.finding.clone().filter(|it| it.diagnosis.is_some()) else {
            return Ok(vec![verdict; self.suite.case_count()]);
        };
        let place = finding.diagnosis.as_ref().and_then(|diagnosis| diagnosis.place.as_ref());
        if place.is_some_and(|place| self.suite.paths().all(|path| path != place.file)) {
            return Ok(vec![verdict; self.suite.case_count()]);
        }
        Err(NoGrade::OwnProgram { what: format!("{} cannot be used", self.suite.files[0].path.display()), finding })
    }

    fn run<'r>(
        &self,
        runner: &Runner,
        built: &Program,
        mut results: TestResults<'r>,
    ) -> Result<TestResults<'r>, NoGrade> {
        loop {
            let secret = SysRng.try_next_u64().map_err(|error| RunError::Io(std::io::Error::other(error)))?;
            let secret = format!("{secret:016x}");
            let request = results.request(&secret, &self.program);
            let launch = Launch {
                env: vec![("GRADER_TESTS".into(), REQUEST.into())],
                files: vec![File { path: REQUEST.into(), bytes: request.into() }],
                limits: self.limits,
                ..Launch::default()
            };
            if !results.record(&runner.run(built, &launch, b"")?, &secret, &self.limits)? {
                return Ok(results);
            }
        }
    }
}
