//! Arguments and results, compared as their language compares them.

use crate::code::exercise;
use crate::support::{Folder, needs};

fn returning(value: &str) -> String {
    format!("import collections, decimal, fractions\ndef f():\n    return {value}\n")
}

#[track_caller]
fn tells_apart(value: &str, equal: &[&str], unequal: &[&str]) {
    let folder = exercise("model.py", &returning(value), &["f()"]);
    for (others, code) in [(equal, 0), (unequal, 1)] {
        for other in others {
            assert_eq!(folder.report("main.py", &returning(other)).code, Some(code), "{value} and {other}");
        }
    }
}

/// An exercise in which `add` has recorded one call.
fn called(reference: &str, call: &str) -> Folder {
    let folder = Folder::with_cases("reference = 'model.py'");
    folder.write("exercise/model.py", reference);
    folder.grader(&["add", "exercise", "--call", call]).exits(0);
    folder
}

#[test]
fn python_values_are_equal_where_python_says_so() {
    needs!("python3");
    tells_apart(
        "{'b', 'a', 8, 0}",
        &["{0, 8, 'a', 'b'}", "frozenset([8, 0, 'b', 'a'])"],
        &["['a', 'b', 0, 8]", "{0, 8}"],
    );
    tells_apart("(1, 2)", &["collections.namedtuple('P', 'x y')(1, 2)", "(1.0, 2)"], &["[1, 2]", "(2, 1)"]);
    tells_apart("[1, 2]", &["[decimal.Decimal(1), fractions.Fraction(4, 2)]"], &["(1, 2)", "[True, 2]"]);
    tells_apart("{1: 'a', (2, 3): 'b'}", &["{(2, 3): 'b', 1.0: 'a'}"], &["{'1': 'a', (2, 3): 'b'}"]);
    tells_apart("{'1': 2}", &["collections.Counter('11')"], &["{1: 2}"]);
    tells_apart("0.1 + 0.2", &["0.3"], &["0.31", "'0.3'"]);
    tells_apart("{(0.1 + 0.2, 'a'), (0.3, 'b')}", &["{(0.3, 'a'), (0.3, 'b')}"], &["{(0.3, 'a'), (0.3, 'c')}"]);
    tells_apart("{2**60: 1, 2**60 + 1: 2}", &["{2**60 + 1: 2, 2**60: 1}"], &["{2**60: 2, 2**60 + 1: 1}"]);
}

#[test]
fn tables_in_any_order_may_have_their_keys_in_any_order() {
    needs!("python3");
    let case = "[[case]]\nname = 'a'\ncall.function = 'f'\nreturns = [{ a = 1, b = 2 }, { a = 2, b = 1 }]";
    let folder = Folder::with_cases(&format!("format = 2\ncompare.any_order = true\n{case}"));
    folder.report("main.py", &returning("[dict(b=2, a=1), dict(b=1, a=2)]")).exits(0);
    folder.report("main.py", &returning("[dict(b=2, a=1), dict(b=2, a=1)]")).exits(1);
}

#[test]
fn an_object_is_never_recorded_by_its_address() {
    needs!("python3");
    let program = "class Box: pass\ndef f():\n    return [Box()]\n";
    let folder = called(program, "f()");
    assert!(!folder.read("exercise/exercise.toml").contains("0x"));
    folder.report("main.py", &format!("others = [object() for _ in range(99)]\n{program}")).exits(0);
    folder.report("main.py", &returning("[1]")).exits(1);
}

#[test]
fn an_object_that_prints_in_other_words_is_left_to_a_person() {
    needs!("python3", "javac");
    for (file, code, class) in [
        ("point.py", "Point()", "class Point:\n    def __repr__(self): return 'TEXT'\n"),
        ("Point.java", "new Point()", "class Point { public String toString() { return \"TEXT\"; } }"),
    ] {
        let program = |text| class.replace("TEXT", text);
        let folder = exercise(file, &program("Point(1, 2)"), &[code]);
        folder.report(file, &program("Point(1, 2)")).exits(0);
        folder.report(file, &program("x=1 y=2")).exits(3).says("prints in other words");
        folder.report(file, &program("Point(1, -3)")).exits(1);
    }
    tells_apart("b'yes'", &[], &["b'no'"]);
}

#[test]
fn a_call_takes_any_literal_and_keywords() {
    needs!("python3");
    let program = "def f(*given, **named):\n    return repr((given, named))\n";
    let folder = called(program, "f((1,), {2}, {3: None}, 'it\\'s', -1.5, up=True)");
    let file = folder.read("exercise/exercise.toml");
    assert!(file.contains("(1,), {2}, {3: None}") && file.contains("{'up': True}"), "{file}");
    folder.report("main.py", program).exits(0);
}

#[test]
fn a_change_to_an_argument_is_checked() {
    needs!("python3");
    let folder = called("def tidy(items):\n    items.sort()\n", "tidy([3, 1, 2])");
    folder.report("main.py", "def tidy(items):\n    items[:] = sorted(items)\n").exits(0);
    let run = folder.report("main.py", "def tidy(items):\n    items = sorted(items)\n");
    run.exits(1).says("should change its argument").says("[1,2,3]");
}

#[test]
fn the_report_points_at_the_first_difference() {
    needs!("python3");
    let folder = exercise("model.py", &returning("[{'n': n} for n in range(500)]"), &["f()"]);
    let run = folder.report("main.py", &returning("[{'n': n + (n == 321)} for n in range(500)]"));
    run.exits(1).says("At `[321][\"n\"]` there should be `321`, and there is `322`.");
}

#[test]
fn version_1_wrote_tuples_as_lists() {
    needs!("python3");
    let folder = Folder::with_cases("[[case]]\nname = 'a'\ncall.function = 'f'\nreturns = [[1, 2], { 3 = 4 }]");
    folder.write("exercise/model.py", returning("((1, 2), {3: 4})"));
    folder
        .write("exercise/exercise.toml", format!("reference = 'model.py'\n{}", folder.read("exercise/exercise.toml")));
    folder.grader(&["add", "exercise", "--call", "f()"]).exits(0);
    folder.report("main.py", &returning("((1, 2), {3: 4})")).exits(0);
}

#[test]
fn the_first_values_that_are_recorded_are_in_the_newest_format() {
    needs!("python3");
    let generated = Folder::with_cases("reference = 'model.py'\n[[case]]\nname = 'a'\ncall.function = 'f'");
    generated.write("exercise/model.py", returning("[1, 2]"));
    generated.grader(&["generate", "exercise"]).exits(0);
    for folder in [generated, called(&returning("[1, 2]"), "f()")] {
        folder.report("main.py", &returning("[1, 2]")).exits(0);
        folder.report("main.py", &returning("(1, 2)")).exits(1);
    }
}

#[test]
fn java_tells_keys_apart_and_takes_a_set_in_any_order() {
    needs!("javac");
    let returning =
        |value: &str| format!("import java.util.*;\npublic class Main {{ static Object f() {{ return {value}; }} }}");
    let folder = exercise("Main.java", &returning("Map.of(1, new TreeSet<>(List.of(1, 2)))"), &["Main.f()"]);
    folder.report("Main.java", &returning("Map.of(1, new LinkedHashSet<>(List.of(2, 1)))")).exits(0);
    folder.report("Main.java", &returning("Map.of(\"1\", Set.of(1, 2))")).exits(1);
}

#[test]
fn a_checker_sees_the_arguments_and_the_returned_value() {
    needs!("python3");
    let case = "[[case]]\nname = 'a'\ncall = { function = 'factor', args = [12] }";
    let folder = Folder::with_cases(&format!("format = 2\ncompare.checker = 'checker.py'\n{case}"));
    let checker = "import json, sys\n[n], d = json.load(open(sys.argv[1])), json.load(sys.stdin)\n\
                   if n % d:\n    print(d, 'does not divide', n)\n    sys.exit(1)";
    folder.write("exercise/checker.py", checker);
    folder.report("main.py", "def factor(n):\n    return 3").exits(0);
    folder.report("main.py", "def factor(n):\n    print('Thinking')\n    return 4").exits(0);
    folder.report("main.py", "def factor(n):\n    return 5").exits(1).says("5 does not divide 12");
}
