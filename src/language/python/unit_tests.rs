//! Finds the tests of a pytest or unittest file. `grader_tests.py` runs them.

use super::Python;
use crate::language::syntax_tree::{Code, descendants, parse};
use crate::language::unit_tests::{Framework, TestBuild, TestClass, TestList, UnitTesting};
use crate::language::{Artifact, BuildError, Builder, File, Language};

const PYTEST: Framework = Framework {
    name: "pytest",
    install: "run `python3 -m pip install pytest`, or activate the environment that has it",
};
const UNITTEST: Framework = Framework { name: "unittest", install: "install Python with its whole standard library" };

/// What has one of these decorators is no test, or one that no program can pass or fail.
const LEFT_OUT: &[&str] = &["fixture", "skip", "xfail", "expectedFailure"];

impl UnitTesting for Python {
    fn list(&self, file: &File, has_companions: bool) -> TestList {
        let Some(tree) = parse(&tree_sitter_python::LANGUAGE.into(), &file.bytes) else {
            return TestList { framework: UNITTEST, tests: Vec::new() };
        };
        let top = Code { node: tree.root_node(), file: &file.bytes };
        let mut classes = Vec::new();
        let functions = functions_in(top, "", true, &mut classes);
        let mut tests: Vec<_> = functions.into_iter().filter(|(_, is_test)| *is_test).map(|(name, _)| name).collect();

        let is_local = |base: &String| base == "object" || classes.iter().any(|class| class.name == *base);
        // A base from another file is taken for a `TestCase`.
        let is_test_case =
            |class: &TestClass| !class.lineage(&classes).iter().flat_map(|class| &class.bases).all(is_local);
        let is_named = |class: &TestClass| class.name.split('.').all(|name| name.starts_with("Test"));
        let is_mixin = |class: &TestClass| classes.iter().any(|other| other.bases.contains(&class.name));
        let is_plain = |class: &TestClass| is_named(class) && !is_test_case(class) && !class.tests(&classes).is_empty();
        let mut names = descendants(top.node).filter(|node| node.kind() == "dotted_name");
        let needs_pytest = has_companions
            || !tests.is_empty()
            || names.any(|node| Code { node, ..top }.text() == "pytest")
            || classes.iter().any(|class| is_plain(class) && !is_mixin(class));

        let collected = classes.iter().filter(|class| is_test_case(class) || needs_pytest && is_plain(class));
        tests.extend(collected.flat_map(|class| class.tests(&classes)));
        TestList { framework: if needs_pytest { PYTEST } else { UNITTEST }, tests }
    }

    fn build_tests(&self, builder: &mut dyn Builder, _build: TestBuild<'_>) -> Result<Artifact, BuildError> {
        self.build(builder)
    }

    fn companions(&self) -> &'static [&'static str] {
        &["conftest.py"]
    }
}

/// The functions of a file or a class, each with whether it is a test. The classes inside it go to `classes`.
fn functions_in(body: Code<'_>, prefix: &str, counts: bool, classes: &mut Vec<TestClass>) -> Vec<(String, bool)> {
    let last_name = |code: Code<'_>| code.dotted().rsplit('.').next().unwrap_or_default().to_owned();
    let mut functions = Vec::new();
    for statement in body.parts() {
        let definition = statement.field("definition").unwrap_or(statement);
        let Some((name, inner)) = definition.dotted_field("name").zip(definition.field("body")) else { continue };
        let decorators = statement.parts().into_iter().filter(|part| part.kind() == "decorator").flat_map(Code::parts);
        let mut decorators = decorators.map(|it| last_name(it.field("function").unwrap_or(it)));
        let counts = counts && !decorators.any(|decorator| LEFT_OUT.contains(&&*decorator));
        if definition.kind() == "class_definition" {
            let bases = definition.field("superclasses").into_iter().flat_map(Code::parts).map(last_name).collect();
            let methods = functions_in(inner, &format!("{prefix}{name}."), counts, classes);
            classes.push(TestClass { name: format!("{prefix}{name}"), bases, methods });
        } else {
            let is_test = counts && name.starts_with("test");
            functions.push((name, is_test));
        }
    }
    functions
}
