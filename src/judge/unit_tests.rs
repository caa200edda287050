//! Reads what runs of a test file say about its tests. Start at [`TestResults`].
//!
//! A run's request has a line each for a secret, the framework, the student's entry, the exercise's files, and every test
//! that has its result already. The run answers on standard output. Only lines that start with the secret count, and a
//! test passes only when it is said to be done, so neither printing nor ending early earns anything.
//!
//! | Fields after the secret | Meaning |
//! |---|---|
//! | `absent` | The framework is not installed. |
//! | `ready` | The framework works, and no student's code has run yet. |
//! | `found` TEST... | What will run, in order. A parametrised test may be there many times. |
//! | `failed` TEST LABEL MESSAGE TRACE LACKED | An empty TEST stands for all. LACKED is a name that the program lacks. |
//! | `unfit` TEST MESSAGE TRACE LACKED | The test does not compile with the program. |
//! | `cut` TEST MESSAGE TRACE LACKED | Some part of the file does not. TEST is empty. |
//! | `skipped` TEST REASON | |
//! | `tampered` HOW NAME | |
//! | `done` TEST | One of those found is over. |

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::{Fault, Finding, NoGrade, Status, Stretch, Tampering, TestFault, Verdict, abnormal_ending, screen};
use crate::exercise::{Limits, TestSuite};
use crate::language::Diagnosis;
use crate::run::{Ending, RunError, Transcript};
use crate::submission::Source;

const BETWEEN_FIELDS: &str = "\x1f";
const LINE_BREAK: char = '\x1e';

#[derive(Clone)]
pub struct TestResults<'a> {
    suite: &'a TestSuite,
    /// The student's files, with the suite's.
    source: &'a Source,
    settled: BTreeMap<String, Verdict>,
    /// The verdict of every test that has none of its own.
    of_the_rest: Option<Verdict>,
    tampering: Option<Verdict>,
    cut: Option<Verdict>,
    /// The tests that ended a run, in order.
    fatal: Vec<String>,
}

impl<'a> TestResults<'a> {
    pub fn new(suite: &'a TestSuite, source: &'a Source) -> Self {
        let (settled, of_the_rest, tampering, cut, fatal) = Default::default();
        Self { suite, source, settled, of_the_rest, tampering, cut, fatal }
    }

    /// A fresh start, but for the tests that ended a run just as an earlier one had.
    pub fn to_confirm(&self) -> Self {
        let result = |test: &String| (test.clone(), self.settled[test].clone());
        let fatal: Vec<_> = self.fatal.iter().map(result).collect();
        let repeats =
            fatal.iter().enumerate().filter(|(at, (_, it))| fatal[..*at].iter().any(|(_, other)| other == it));
        Self { settled: repeats.map(|(_, result)| result.clone()).collect(), ..Self::new(self.suite, self.source) }
    }

    pub fn request(&self, secret: &str, program: &Path) -> String {
        let trusted: Vec<_> = self.source.provided.iter().map(|path| path.to_string_lossy()).collect();
        let opening = [secret, self.suite.framework.name, &program.to_string_lossy(), &trusted.join(BETWEEN_FIELDS)];
        opening.into_iter().chain(self.settled.keys().map(String::as_str)).collect::<Vec<_>>().join("\n")
    }

    /// Takes in one run. Gives whether another is needed, for the tests that this one did not reach.
    pub fn record(&mut self, run: &Transcript, secret: &str, limits: &Limits) -> Result<bool, NoGrade> {
        let (printed, settled_before) = (String::from_utf8_lossy(&run.stdout()).into_owned(), self.settled.len());
        let (mut is_ready, mut waiting) = (false, None::<Vec<String>>);
        let mut passes: HashMap<String, usize> = HashMap::new();
        let (mut skip, mut skips) = (None, HashMap::new());
        for line in printed.lines().filter_map(|line| line.trim_end_matches('\r').strip_prefix(secret)) {
            let line = line.replace(LINE_BREAK, "\n");
            match line.split(BETWEEN_FIELDS).skip(1).collect::<Vec<_>>()[..] {
                ["absent"] if !is_ready => return Err(NoGrade::Exercise(self.suite.framework.to_string())),
                ["ready"] => is_ready = true,
                ["found", ref tests @ ..] => waiting = Some(tests.iter().map(|&test| test.into()).collect()),
                ["failed", test, label, message, trace, lacked] => {
                    let fault = if test.is_empty() { TestFault::NotLoaded } else { TestFault::Failed(short(label)) };
                    self.settle(test, self.failure(fault, message, trace, lacked));
                }
                ["unfit", test, message, trace, lacked] => {
                    self.settle(test, self.failure(TestFault::Unfit(short(message)), message, trace, lacked));
                }
                ["cut", _, message, trace, lacked] => {
                    self.cut = Some(self.failure(TestFault::Unfit(short(message)), message, trace, lacked));
                }
                ["skipped", test, reason] => skip = Some(test.to_owned()).zip(Some(short(reason))),
                ["tampered", how, name] => {
                    let how = match how {
                        "changed" => Tampering::Changed,
                        "equal" => Tampering::EqualsAnything,
                        _ => Tampering::Reached,
                    };
                    self.tampering.get_or_insert(Verdict::review(TestFault::Tampered(how, short(name))));
                }
                ["done", test] => {
                    let Some(waiting) = &mut waiting else { continue };
                    waiting.iter().position(|other| other == test).map(|at| waiting.remove(at));
                    let skipped = skips.remove(test);
                    *passes.entry(test.into()).or_default() += usize::from(skipped.is_none());
                    if waiting.iter().all(|other| other != test) {
                        let unrun = skipped.filter(|_| passes[test] == 0);
                        self.settle(test, unrun.map_or(Verdict::PASS, |why| Verdict::review(TestFault::Skipped(why))));
                    }
                }
                _ => {}
            }
            skips.extend(skip.take());
        }
        if !is_ready {
            let reason = format!("{:?} {}", run.ending, Stretch::end_of(screen(&run.stderr()).trim()).text);
            return Err(RunError::BrokenToolchain { language: self.suite.framework.name, reason }.into());
        }
        let ended = abnormal_ending(&run.turns, run.ending, self.source, limits);
        let ended = Verdict::fail(ended.unwrap_or(TestFault::Unfinished.into())).blamed(&run.turns, self.source);
        let Some(waiting) = waiting.filter(|_| self.of_the_rest.is_none()) else {
            self.of_the_rest.get_or_insert(ended);
            return Ok(false);
        };
        let Some(running) = waiting.first() else { return Ok(false) };
        // The tests before it have used up part of the limits, so it gets a run in which it comes first.
        let deserves_more = matches!(run.ending, Ending::Exceeded(_)) && self.settled.len() > settled_before;
        if !deserves_more && !self.settled.contains_key(running) {
            self.fatal.push(running.clone());
            self.settle(running, ended.clone());
        }
        if self.settled.len() == settled_before {
            self.of_the_rest = Some(ended);
        }
        Ok(self.of_the_rest.is_none() && waiting.iter().any(|test| !self.settled.contains_key(test)))
    }

    /// A test's first failure stands, even one that comes after it has passed, as a class's clean-up does.
    fn settle(&mut self, test: &str, verdict: Verdict) {
        if test.is_empty() {
            self.of_the_rest.get_or_insert(verdict);
        } else if self.settled.get(test).is_none_or(Verdict::passed) {
            self.settled.insert(test.into(), verdict);
        }
    }

    fn failure(&self, fault: TestFault, message: &str, trace: &str, lacked: &str) -> Verdict {
        let explained = self.source.language.explain(trace, &self.source.files).unwrap_or_default();
        let is_in_tests = explained.place.as_ref().is_none_or(|at| self.suite.paths().any(|path| path == at.file));
        let mut diagnosis = Diagnosis { error: Stretch::start_of(message).text, ..explained };
        if is_in_tests {
            // It is about mistakes in the line shown, which the student did not write.
            diagnosis.advice.clear();
        }
        let fault = if lacked.is_empty() { fault } else { TestFault::Lacks(short(lacked)) };
        Verdict::fail(Finding { diagnosis: Some(diagnosis), ..fault.into() }).blamed(&[], self.source)
    }

    /// One for each of the suite's cases. The last also answers for the tests that the file's text did not show.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let unrun = self.of_the_rest.clone().unwrap_or(Verdict::review(TestFault::NotRun));
        let of = |test| self.settled.get(test).unwrap_or(&unrun).clone();
        let mut verdicts: Vec<_> = self.suite.tests.iter().map(of).collect();
        let is_skipped = |it: &Verdict| matches!(it.fault(), Some(Fault::UnitTest(TestFault::Skipped(_))));
        let unlisted = self.settled.iter().filter(|(test, it)| !self.suite.tests.contains(test) && !is_skipped(it));
        let unlisted: Vec<_> = unlisted.map(|(_, verdict)| verdict).collect();
        let last = verdicts.pop().unwrap_or(if unlisted.is_empty() { unrun } else { Verdict::PASS });
        let unspent = self.cut.iter().filter(|_| verdicts.iter().all(Verdict::passed));
        let all: Vec<_> = [&last].into_iter().chain(unlisted).chain(&self.of_the_rest).chain(unspent).collect();
        let with = |status| all.iter().find(|verdict| verdict.status == status).map(|&verdict| verdict.clone());
        verdicts.push(with(Status::Fail).or(with(Status::Review)).unwrap_or(Verdict::PASS));
        if let Some(tampering) = &self.tampering {
            verdicts.iter_mut().filter(|verdict| verdict.passed()).for_each(|verdict| verdict.clone_from(tampering));
        }
        verdicts
    }
}

impl From<TestFault> for Finding {
    fn from(fault: TestFault) -> Self {
        Fault::UnitTest(fault).into()
    }
}

/// The start of its first line.
fn short(text: &str) -> String {
    Stretch::start_of(text.lines().next().unwrap_or_default()).text
}
