//! What a language with test frameworks must say about them. Start at [`UnitTesting`].
//!
//! A run finds its request in the file that `GRADER_TESTS` names, and deletes it before any student's code runs.
//! `judge/unit_tests.rs` describes the request, and what the run answers.

use std::collections::HashSet;
use std::path::Path;

use super::{Artifact, BuildError, Builder, File};

pub trait UnitTesting: Sync {
    /// The tests that the file's text shows. The framework may find more.
    fn list(&self, file: &File, has_companions: bool) -> TestList;
    /// The builder's entry is the test file.
    fn build_tests(&self, builder: &mut dyn Builder, build: TestBuild<'_>) -> Result<Artifact, BuildError>;
    /// The files that a framework reads from beside a test file. A student's never count.
    fn companions(&self) -> &'static [&'static str] {
        &[]
    }
}

#[derive(Debug, Clone)]
pub struct TestList {
    pub framework: Framework,
    /// As `Class.method` or `function`, in the file's order.
    pub tests: Vec<String>,
}

/// As an error, it says that the framework is missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the unit tests need {name}, which is not installed: {install}")]
pub struct Framework {
    pub name: &'static str,
    pub install: &'static str,
}

#[derive(Debug, Clone, Copy)]
pub struct TestBuild<'a> {
    pub framework: Framework,
    /// The file in which the student's program starts.
    pub program: &'a Path,
}

/// A class of a test file.
pub(super) struct TestClass {
    /// With the classes around it, as `Outer.Inner`.
    pub name: String,
    pub bases: Vec<String>,
    /// Each method, and whether it is a test that counts.
    pub methods: Vec<(String, bool)>,
}

impl TestClass {
    /// Itself, and then those of `all` that it inherits from.
    pub fn lineage<'a>(&'a self, all: &'a [Self]) -> Vec<&'a Self> {
        let mut found = vec![self];
        let mut next = 0;
        while let Some(class) = found.get(next).copied() {
            let is_base = |other: &&Self| class.bases.iter().any(|base| other.name.rsplit('.').next() == Some(base));
            let is_new = |other: &&Self| found.iter().all(|seen| seen.name != other.name);
            found.extend(all.iter().filter(is_base).filter(is_new).collect::<Vec<_>>());
            next += 1;
        }
        found
    }

    /// Its own tests, and those that it inherits and does not override.
    pub fn tests(&self, all: &[Self]) -> Vec<String> {
        let mut seen = HashSet::new();
        let methods = self.lineage(all).into_iter().flat_map(|class| &class.methods);
        let tests = methods.filter(|(name, is_test)| seen.insert(name) && *is_test);
        tests.map(|(name, _)| format!("{}.{name}", self.name)).collect()
    }
}
