//! An instructor's file of unit tests. Each test is a case of its own.

use std::path::PathBuf;
use std::sync::Arc;

use crate::language::{File, Framework, Language, stem_of};

#[derive(Debug)]
pub struct TestSuite {
    /// The name of the `[[case]]` table.
    pub name: String,
    pub language: &'static dyn Language,
    pub framework: Framework,
    /// The test file, and then those that its framework reads from beside it.
    pub files: Vec<File>,
    /// Those that the file's text shows. With none, the whole file is one case.
    pub tests: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct UnitTest {
    pub suite: Arc<TestSuite>,
    /// Its place among the suite's cases.
    pub index: usize,
}

impl TestSuite {
    pub fn case_count(&self) -> usize {
        self.tests.len().max(1)
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().map(|file| file.path.clone())
    }

    /// What the file under test is probably called, without its extension.
    pub fn subject(&self) -> &str {
        let stem = stem_of(&self.files[0].path);
        let without_start = ["test_", "Test"].iter().find_map(|start| stem.strip_prefix(start));
        without_start.or(["_test", "Test", "Tests"].iter().find_map(|end| stem.strip_suffix(end))).unwrap_or(stem)
    }
}
