//! Finds the tests of a JUnit file, and builds it. `runtime/UnitTests.java` runs them, through a file of `junit/`.

use std::io;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::sources::{self, package_of};
use super::{Java, compile, libraries};
use crate::language::syntax_tree::{Code, descendants, parse};
use crate::language::unit_tests::{Framework, TestBuild, TestClass, TestList, UnitTesting};
use crate::language::{Artifact, BuildError, Builder, File, OUTPUT_FOLDER};

struct JUnit {
    framework: Framework,
    /// The name and text of the class that drives it.
    driver: (&'static str, &'static str),
    /// Jars that hold all these classes are a whole JUnit.
    classes: &'static [&'static str],
    system_jars: &'static [&'static str],
}

const JUNIT_4: JUnit = JUnit {
    framework: Framework {
        name: "JUnit 4",
        install: "run `sudo apt install junit4`, or list its jar and Hamcrest's under `provide`",
    },
    driver: ("GraderJUnit4.java", include_str!("junit/GraderJUnit4.java")),
    classes: &["org/junit/runner/JUnitCore.class"],
    system_jars: &["junit4"],
};

const JUNIT_5: JUnit = JUnit {
    framework: Framework {
        name: "JUnit 5",
        install: "run `sudo apt install junit5`, or list the jar junit-platform-console-standalone under `provide`",
    },
    driver: ("GraderJUnit5.java", include_str!("junit/GraderJUnit5.java")),
    classes: &["org/junit/platform/launcher/Launcher.class", "org/junit/jupiter/engine/JupiterTestEngine.class"],
    system_jars: &[
        "junit-jupiter-api",
        "junit-jupiter-engine",
        "junit-jupiter-params",
        "junit-platform-commons",
        "junit-platform-engine",
        "junit-platform-launcher",
        "opentest4j",
    ],
};

const SYSTEM_FOLDER: &str = "/usr/share/java";
/// Used if they are installed, after the exercise's own jars.
const SYSTEM_EXTRAS: &[&str] = &["apiguardian-api", "univocity-parsers", "junit4", "hamcrest", "assertj-core"];
const MARKS_A_TEST: &[&str] = &["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"];
/// Courses hand out their tests switched off, for students to switch on one by one.
const SWITCHES_OFF: &[&str] = &["Disabled", "Ignore"];

impl UnitTesting for Java {
    fn list(&self, file: &File, _has_companions: bool) -> TestList {
        let framework = if file.bytes.contains_str("org.junit.jupiter") { JUNIT_5 } else { JUNIT_4 }.framework;
        let (mut classes, mut concrete) = (Vec::new(), Vec::new());
        if let Some(tree) = parse(&tree_sitter_java::LANGUAGE.into(), &file.bytes) {
            classes_in(Code { node: tree.root_node(), file: &file.bytes }, "", &mut classes, &mut concrete);
        }
        let tests = classes.iter().filter(|class| concrete.contains(&class.name));
        TestList { framework, tests: tests.flat_map(|class| class.tests(&classes)).collect() }
    }

    fn build_tests(&self, builder: &mut dyn Builder, build: TestBuild<'_>) -> Result<Artifact, BuildError> {
        let junit = if build.framework == JUNIT_5.framework { JUNIT_5 } else { JUNIT_4 };
        let jars = builder.files().iter().filter(|file| file.extension() == "jar" && builder.is_provided(file));
        let trusted = trusted_jars(&junit, &jars.collect::<Vec<_>>())?;
        let trusted = std::env::join_paths(trusted).map_err(io::Error::other)?;
        let others = std::env::join_paths(libraries::class_path(builder).lines()).map_err(io::Error::other)?;

        let mut sources = sources::needed_by(&prepared(builder, build.program), builder);
        sources.retain(|file| file.path == builder.entry().path || !is_junit(file));
        sources.insert(0, File { path: Path::new(OUTPUT_FOLDER).join(junit.driver.0), bytes: junit.driver.1.into() });
        compile(builder, &["tests", OUTPUT_FOLDER, &trusted.to_string_lossy(), &others.to_string_lossy()], &sources)
    }
}

/// JUnit's parts must be of one version, so the system's come first unless the exercise provides them all.
fn trusted_jars(junit: &JUnit, provided: &[&File]) -> io::Result<Vec<PathBuf>> {
    let in_system = |name: &&str| Path::new(SYSTEM_FOLDER).join(format!("{name}.jar"));
    let is_provided = junit.classes.iter().all(|class| provided.iter().any(|jar| jar.bytes.contains_str(class)));
    let mut jars: Vec<_> = junit.system_jars.iter().filter(|_| !is_provided).map(in_system).collect();
    if !jars.iter().all(|jar| jar.exists()) {
        return Err(io::Error::other(junit.framework));
    }
    jars.extend(provided.iter().map(|jar| jar.path.clone()));
    jars.extend(SYSTEM_EXTRAS.iter().map(in_system).filter(|jar| jar.exists()));
    Ok(jars)
}

/// The test file with every test switched on. If the student has nothing in its package, and it imports nothing from
/// the student's, it moves into that. Each line keeps its number.
fn prepared(builder: &dyn Builder, program: &Path) -> File {
    let tests = builder.entry();
    let own: Vec<_> = builder
        .files()
        .iter()
        .filter(|file| file.extension() == "java" && !builder.is_provided(file) && !is_junit(file))
        .collect();
    let program = own.iter().find(|file| file.path == program).map(|file| package_of(file));
    let package = package_of(tests);
    let is_reached =
        |other: String| other == package || tests.bytes.contains_str(format!(" {other}.")) && !other.is_empty();
    let moved_to = program.filter(|_| !own.iter().map(|file| package_of(file)).any(is_reached));

    let mut bytes = tests.bytes.clone();
    if let Some(tree) = parse(&tree_sitter_java::LANGUAGE.into(), &tests.bytes) {
        let is_dropped = |code: &Code<'_>| {
            annotation(*code).is_some_and(|name| SWITCHES_OFF.contains(&name))
                || moved_to.is_some() && code.kind() == "package_declaration"
        };
        for code in descendants(tree.root_node()).map(|node| Code { node, file: &tests.bytes }).filter(is_dropped) {
            bytes[code.byte_range()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
    }
    let opening = moved_to.filter(|package| !package.is_empty()).map(|package| format!("package {package}; "));
    File { path: tests.path.clone(), bytes: [opening.unwrap_or_default().into_bytes(), bytes].concat() }
}

/// Whether it is a copy of one of JUnit's own classes.
fn is_junit(file: &File) -> bool {
    let package = package_of(file) + ".";
    package.starts_with("org.junit.") || package.starts_with("junit.")
}

/// Its name without a package, if it is an annotation.
fn annotation(code: Code<'_>) -> Option<&str> {
    code.field("name").filter(|_| code.kind().ends_with("annotation"))?.text().rsplit('.').next()
}

fn classes_in(body: Code<'_>, prefix: &str, classes: &mut Vec<TestClass>, concrete: &mut Vec<String>) {
    fn modifiers(code: Code<'_>) -> Option<Code<'_>> {
        code.parts().into_iter().find(|part| part.kind() == "modifiers")
    }
    let has = |code, word| modifiers(code).is_some_and(|all| all.text().split_whitespace().any(|it| it == word));
    for class in body.parts().into_iter().filter(|part| part.kind() == "class_declaration") {
        let Some((name, inner)) = class.dotted_field("name").zip(class.field("body")) else { continue };
        let name = format!("{prefix}{name}");
        let bases: Vec<_> = class.field("superclass").into_iter().flat_map(Code::parts).map(Code::dotted).collect();
        let is_junit_3 = bases.iter().any(|base| base.ends_with("TestCase"));
        let methods = inner.parts().into_iter().filter(|part| part.kind() == "method_declaration");
        let tests = methods.filter_map(|method| {
            let name = method.dotted_field("name")?;
            let mut marks = modifiers(method).into_iter().flat_map(Code::parts).filter_map(annotation);
            let is_test = marks.any(|mark| MARKS_A_TEST.contains(&mark))
                || is_junit_3 && name.starts_with("test") && has(method, "public");
            is_test.then_some((name, true))
        });
        concrete.extend((!has(class, "abstract")).then(|| name.clone()));
        classes.push(TestClass { name: name.clone(), methods: tests.collect(), bases });
        classes_in(inner, &format!("{name}."), classes, concrete);
    }
}
