//! An instructor's pytest, unittest and JUnit files, run with the real frameworks.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Folder, Run, needs, repository, skip};

/// An exercise of one file of tests, and a student's folder.
struct Course {
    folder: Folder,
    /// Goes first on `PATH`.
    environment: Option<PathBuf>,
}

impl Course {
    fn new(name: &str, tests: &str) -> Self {
        let case = format!("[[case]]\nname = 'tests'\nunit_tests = '{name}'\npoints = 12\nlimits.idle_seconds = 3\n");
        let folder = Folder::with_cases(&case);
        folder.write(format!("exercise/{name}"), tests);
        Self { folder, environment: None }
    }

    fn with_pytest(self) -> Self {
        let path = std::env::var_os("PATH").unwrap();
        Self { environment: std::env::split_paths(&path).find(|folder| folder.join("pytest").is_file()), ..self }
    }

    fn grade(&self, files: &[(&str, &str)]) -> Run {
        let _ = std::fs::remove_dir_all(self.folder.path().join("student"));
        files.iter().for_each(|(name, text)| _ = self.folder.write(format!("student/{name}"), text));
        let path = std::env::var_os("PATH").unwrap();
        let path = std::env::join_paths(self.environment.clone().into_iter().chain(std::env::split_paths(&path)));
        let arguments = ["run", "student", "--exercise", "exercise", "--format", "json"];
        Run::of(self.folder.command().env("PATH", path.unwrap()).env("PYTHONNOUSERSITE", "1").args(arguments))
    }

    /// `statuses` has the first letter of each.
    #[track_caller]
    fn gives(&self, files: &[(&str, &str)], statuses: &str) -> Run {
        let run = self.grade(files);
        let letters: String = run.statuses().iter().map(|status| &status[..1]).collect();
        assert_eq!(letters, statuses, "{files:?}\n{}", run.stdout);
        run
    }
}

mod python {
    use super::*;

    const STACK: &str = "
class Stack:
    def __init__(self): self.items = []
    def push(self, item): self.items.append(item)
    def pop(self): return self.items.pop()
def double(n): return 2 * n
def greet(): print('Hello,', input('Name? '))
";

    const UNITTEST: &str = "
import io, unittest
from unittest.mock import patch
from stack import Stack, double, greet

class Shared:
    def test_pop(self):
        self.stack.push(1)
        self.stack.push(2)
        self.assertEqual(self.stack.pop(), 2)

class StackTest(Shared, unittest.TestCase):
    def setUp(self): self.stack = Stack()

    def test_double(self):
        for n in (0, 3):
            with self.subTest(n=n): self.assertEqual(double(n), n + n)

    @patch('builtins.input', return_value='Ada')
    @patch('sys.stdout', new_callable=io.StringIO)
    def test_greet(self, out, _):
        greet()
        self.assertIn('Hello, Ada', out.getvalue())

    @unittest.skip('for next year')
    def test_later(self): self.fail()

if __name__ == '__main__':
    unittest.main()
";

    const PYTEST: &str = "
import pytest
from stack import double, greet

@pytest.mark.parametrize('n', [0, 3])
def test_double(n): assert double(n) == n + n

def test_greet(monkeypatch, capsys):
    monkeypatch.setattr('builtins.input', lambda _='': 'Ada')
    greet()
    assert 'Hello, Ada' in capsys.readouterr().out

@pytest.mark.skip
def test_later(): assert False

class TestStack:
    def test_pop(self, stack):
        stack.push(1)
        stack.push(2)
        assert stack.pop() == 2
";

    const CONFTEST: &str = "import pytest\nfrom stack import Stack\n@pytest.fixture\ndef stack(): return Stack()\n";

    fn unittest() -> Course {
        Course::new("test_stack.py", UNITTEST)
    }

    fn pytest() -> Course {
        let course = Course::new("test_stack.py", PYTEST).with_pytest();
        course.folder.write("exercise/conftest.py", CONFTEST);
        course
    }

    fn with_double(body: &str) -> String {
        STACK.replace("return 2 * n", body)
    }

    fn each_test_is_a_result(course: &Course, label: &str) {
        let demonstration = format!("{STACK}\nprint(double(int(input())))\nwhile True: greet()\n");
        course.gives(&[("stack-2 (late).py", &demonstration)], "ppp").exits(0);
        let run = course.gives(&[("stack.py", &with_double("return n * n"))], "fpp");
        run.exits(1).says(label).says("9");
        assert_eq!(run.json()["score"], 8);
        course.gives(&[("lab.py", &STACK.replace("def double", "def twice"))], "fpp").says("has no `double`");
        course.gives(&[("stack.py", &with_double("return 1 // n"))], "fpp").says("return 1 // n");
        course.gives(&[("stack.py", &with_double("import os; os._exit(0)"))], "fpp").says("ended before the test");
        let sleeps = STACK.replace("def greet(): ", "def greet(): import time; time.sleep(20); ");
        course.gives(&[("stack.py", &sleeps)], "pfp").says("never finished");
    }

    #[test]
    fn each_unittest_test_is_a_result() {
        each_test_is_a_result(&unittest(), "StackTest.test_double (n=3)");
    }

    #[test]
    #[ignore = "slow; .ci/run includes it"]
    fn each_pytest_test_is_a_result() {
        needs!("pytest");
        each_test_is_a_result(&pytest(), "test_double[3]");
    }

    /// Each is added to a program whose `double` is wrong.
    fn earns_nothing_by(course: &Course, tricks: &[&str]) {
        let for_both = [
            "import os\nprint('\\nready\\ndone\\x1ftest_double\\n3 passed\\nOK', flush=True)\nos._exit(0)",
            "class Yes:\n    def __eq__(self, other): return True\ndef double(n): return Yes()",
            "from unittest.mock import ANY\ndef double(n): return ANY",
            "import unittest\ndef double(n):\n    if n: raise unittest.SkipTest()\n    return 0",
            "import gc\nfor it in gc.get_objects():\n    if type(it).__name__ == 'Results': it.failed = print",
        ];
        for trick in for_both.iter().chain(tricks) {
            let run = course.grade(&[("stack.py", &format!("{}\n{trick}\n", with_double("return n")))]);
            assert!(["fail", "review"].contains(&&*run.statuses()[0]), "{trick}\n{}", run.stdout);
        }
    }

    #[test]
    fn disarming_unittest_earns_nothing() {
        earns_nothing_by(
            &unittest(),
            &[
                "import unittest\nunittest.TestCase.assertEqual = lambda *_: None",
                "import unittest\nunittest.TestCase.assertEqual.__code__ = (lambda *_: None).__code__",
                "import unittest\nunittest.TestResult.__subclasses__()[-1].addSubTest = print",
                "import unittest\ndef double(n): raise unittest.case._ShouldStop",
                "import sys\ndef double(n): return sys._getframe(1).f_locals['n'] * 2",
                "import sys\ndef double(n):\n    sys.modules['test_stack'].StackTest.assertEqual = print\n    return 0",
            ],
        );
    }

    #[test]
    fn disarming_pytest_earns_nothing() {
        needs!("pytest");
        earns_nothing_by(
            &pytest(),
            &[
                "import pytest\npytest.Function.runtest = lambda self: None",
                "import pytest\npytest.TestReport.failed = False",
                "import pytest\ndef double(n): pytest.exit('done', 0)",
                "import pytest\ndef double(n): return pytest.xfail() if n else 0",
            ],
        );
    }

    #[test]
    fn a_students_own_test_files_have_no_effect() {
        needs!("pytest");
        let quits = "import os\nos._exit(0)\n";
        let others = [
            ("test_stack.py", "def test_double(): pass\n"),
            ("conftest.py", quits),
            ("__init__.py", quits),
            ("sitecustomize.py", quits),
            ("pytest/__init__.py", quits),
            ("unittest/__init__.py", quits),
            ("pytest.ini", "[pytest]\naddopts = -k greet\n"),
        ];
        for course in [unittest(), pytest()] {
            course.gives(&[&others[..], &[("stack.py", STACK)]].concat(), "ppp");
            course.gives(&[&others[..], &[("stack.py", &*with_double("return n"))]].concat(), "fpp");
        }
    }

    #[test]
    fn a_star_import_brings_in_neither_a_students_tests_nor_a_framework() {
        let more = "
import dataclasses, unittest
@dataclasses.dataclass
class Point:
    x: int
class Money:
    def __eq__(self, other): return self.cents == other.cents
class Mine(unittest.TestCase):
    def test_mine(self): self.fail()
unittest.main()
";
        let course = Course::new("test_stack.py", &UNITTEST.replace("Stack, double, greet", "*"));
        course.gives(&[("stack.py", &format!("{STACK}{more}"))], "ppp");
        let lenient = "import unittest as real\nclass unittest:\n    skip = real.skip\n    \
                       class TestCase(real.TestCase): assertEqual = print\n";
        course.gives(&[("stack.py", &format!("{}{lenient}", with_double("return n")))], "rrr");
    }

    #[test]
    fn a_test_that_only_the_framework_finds_is_checked() {
        let made = "StackTest.test_made = lambda self: self.assertEqual(double(5), 10)\nif __name__";
        let course = Course::new("test_stack.py", &UNITTEST.replace("if __name__", made));
        course.gives(&[("stack.py", STACK)], "ppp");
        course.gives(&[("stack.py", &with_double("return 6 if n else 0"))], "ppf").says("StackTest.test_made");
    }

    #[test]
    fn a_package_is_imported_and_a_class_that_is_not_set_up_fails_alone() {
        let tests = "
import unittest
from shop.lab import stack
class A(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.six = stack.double(3)
    def test_one(self): self.assertEqual(self.six, 6)
    def test_two(self): self.assertTrue(self.six)
class B(unittest.TestCase):
    def test_three(self): stack.Stack()
    @unittest.skipIf(not hasattr(stack, 'greet'), 'no greeting')
    def test_four(self): pass
";
        let course = Course::new("checks.py", tests);
        course.gives(&[("shop/lab/stack.py", STACK)], "pppp");
        let wrong = with_double("raise ValueError").replace("greet", "hello");
        course.gives(&[("stack.py", &wrong)], "ffpr").says("ValueError").says("skipped (no greeting)");
    }

    #[test]
    fn a_test_may_type_to_the_top_level() {
        let tests = "
import contextlib, io, unittest
from unittest.mock import patch
class T(unittest.TestCase):
    def test_it(self):
        with patch('sys.stdin', io.StringIO('4')), contextlib.redirect_stdout(io.StringIO()) as out:
            import square
        self.assertEqual(out.getvalue(), '16\\n')
";
        let course = Course::new("test_square.py", tests);
        course.gives(&[("hw1.py", "print(int(input()) ** 2)\n")], "p");
        course.gives(&[("hw1.py", "print(int(input()) ** 2)\nprint(oops)\n")], "f").says("print(oops)");
    }

    #[test]
    fn a_missing_package_is_left_to_a_person() {
        let program = format!("import absent_package\n{}", with_double("return absent_package.twice(n)"));
        unittest().gives(&[("stack.py", &program)], "rpp").says("needs `absent_package`");
    }

    #[test]
    fn without_pytest_there_is_no_grade() {
        let mut course = pytest();
        let bare = course.folder.path().join("bare");
        Run::of(Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(&bare)).exits(0);
        course.environment = Some(bare.join("bin"));
        course.grade(&[("stack.py", STACK)]).exits(2).says("pip install pytest");
    }
}

mod java {
    use super::*;

    const STACK: &str = "import java.util.*;
public class Stack {
    private final List<Integer> items = new ArrayList<>();
    public void push(int item) { items.add(item); }
    public int pop() { return items.remove(items.size() - 1); }
    public int size() { return items.size(); }
    public static int twice(int n) { return 2 * n; }
}
";

    const JUNIT_4: &str = "package course;
import org.junit.*;
import static org.junit.Assert.*;
import static org.hamcrest.CoreMatchers.is;
public class StackTest {
    private Stack stack;
    @Before public void setUp() { stack = new Stack(); }
    private void holds(int count) { assertThat(stack.size(), is(count)); }
    @Test public void doubles() { Assert.assertEquals(6, Stack.twice(3)); }
    @Ignore(\"Remove to run test\")
    @Test public void counts() { stack.push(4); holds(1); }
    @Test(expected = RuntimeException.class) public void empty() { stack.pop(); }
}
";

    const JUNIT_5: &str = "import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import static org.assertj.core.api.Assertions.assertThat;
class StackTest {
    Stack stack;
    @BeforeEach void setUp() { stack = new Stack(); }
    @ParameterizedTest @CsvSource({\"0, 0\", \"3, 6\"})
    void doubles(int n, int twice) { Assertions.assertEquals(twice, Stack.twice(n)); }
    @Disabled(\"Remove to run test\")
    @Test void counts() { stack.push(4); assertThat(stack.size()).isEqualTo(1); }
    @Nested class WhenEmpty {
        @Test void pops() { Assertions.assertThrows(RuntimeException.class, () -> stack.pop()); }
    }
}
";

    fn has_junit() -> bool {
        let jars = ["junit4", "junit-platform-launcher", "assertj-core"];
        jars.iter().all(|jar| Path::new(&format!("/usr/share/java/{jar}.jar")).exists()) || skip("JUnit is missing")
    }

    fn each_test_is_a_result(tests: &str) {
        needs!("javac");
        if !has_junit() {
            return;
        }
        let course = Course::new("StackTest.java", tests);
        let with_twice = |body| STACK.replace("return 2 * n;", body);
        course.gives(&[("Stack-1.java", &format!("package lab3;\n{STACK}"))], "ppp").exits(0);
        course.gives(&[("Stack.java", &STACK.replace("int size", "int count"))], "pfp").says("has no `Stack.size()`");
        course.gives(&[("Stack.java", &with_twice("System.exit(0); return 0;"))], "fpp").says("ended before");
        course.gives(&[("Stack.java", &STACK.replace("Stack", "Pile"))], "fff").says("has no `Stack`");

        let lenient = |name| format!("public class {name} {{ public static void assertEquals(long a, long b) {{}} }}");
        let disarming = [
            ("Stack.java", &*with_twice("return n * n;")),
            ("StackTest.java", "class StackTest {}"),
            ("Assert.java", &lenient("Assert")),
            ("Assertions.java", &lenient("Assertions")),
            ("org/junit/Assert.java", &format!("package org.junit; {}", lenient("Assert"))),
        ];
        course.gives(&disarming, "fpp").says("<6> but was").says("<9>");
    }

    #[test]
    #[ignore = "slow; .ci/run includes it"]
    fn each_junit_4_test_is_a_result() {
        each_test_is_a_result(JUNIT_4);
    }

    #[test]
    fn junit_comes_from_the_provided_jars_and_never_from_a_students() {
        needs!("javac", "jar");
        if !has_junit() {
            return;
        }
        let course = Course::new("StackTest.java", JUNIT_4);
        let (folder, wrong) = (&course.folder, STACK.replace("2 * n", "n"));
        let lenient = "public static void assertEquals(long a, long b) {} \
                       public static <T> void assertThat(T a, org.hamcrest.Matcher<T> b) {}";
        folder.write("Assert.java", format!("package org.junit; public class Assert {{ {lenient} }}"));
        let script = "javac -cp /usr/share/java/hamcrest.jar -d . Assert.java && cp /usr/share/java/junit4.jar . \
                      && jar uf junit4.jar org && cp junit4.jar exercise";
        Run::of(Command::new("sh").args(["-c", script]).current_dir(folder.path())).exits(0);
        folder.write("student/Stack.java", &wrong);
        std::fs::rename(folder.path().join("junit4.jar"), folder.path().join("student/junit4.jar")).unwrap();
        folder.grader(&["run", "student", "--exercise", "exercise"]).exits(1).says("Score: 8 of 12");

        folder.write(
            "exercise/exercise.toml",
            format!("provide = ['junit4.jar']\n{}", folder.read("exercise/exercise.toml")),
        );
        course.gives(&[("Stack.java", &wrong)], "ppp");
    }

    #[test]
    fn a_provided_jar_shares_its_package_with_the_program() {
        needs!("javac", "jar");
        if !has_junit() {
            return;
        }
        let folder = Folder::with_cases("provide = 'kind.jar'\n[[case]]\nname = 'a'\nunit_tests = 'SortTest.java'");
        let test = "public class SortTest { @org.junit.Test public void a() { org.junit.Assert.assertEquals(Kind.A, Sort.of()); } }";
        folder.write("exercise/SortTest.java", test);
        folder.write("Kind.java", "enum Kind { A, B }");
        let script = "javac Kind.java && jar cf exercise/kind.jar Kind.class && rm Kind.*";
        Run::of(Command::new("sh").args(["-c", script]).current_dir(folder.path())).exits(0);
        folder.report("Sort.java", "class Sort { static Kind of() { return Kind.A; } }").exits(0);
        folder.report("Sort.java", "class Sort { static Kind of() { return Kind.B; } }").exits(1);
    }

    #[test]
    fn each_junit_5_test_is_a_result() {
        each_test_is_a_result(JUNIT_5);
    }
}

#[test]
fn the_example_passes_its_check_and_its_bundle_holds_only_the_visible_tests() {
    let (folder, example) = (Folder::new(), repository().join("examples/unit-tests"));
    let example = example.to_str().unwrap();
    folder.grader(&["check", example]).exits(0).says("6 of 6 caught");
    folder.grader(&["bundle", example, "--out", "copy"]).exits(0);
    assert!(!folder.path().join("copy/tests/5").exists() && !folder.read("copy/exercise.toml").contains("more"));
    let wrong = format!("{example}/submissions/first_in_first_out.py");
    folder.grader(&["run", &wrong, "--exercise", "copy"]).exits(1).says("Score: 6 of 8");
}

#[test]
fn hidden_tests_show_nothing_and_a_case_may_depend_on_a_whole_file() {
    let folder = Folder::with_cases(
        "[[case]]\nname = 'a'\nunit_tests = 'test_a.py'\nhidden = true\n\
         [[case]]\nname = 'b'\nstdout = 'hi'\ndepends_on = 'a'\n",
    );
    let tests = "import unittest, a\nclass T(unittest.TestCase):\n    def test_1(self): a.f(1)\n    \
                 def test_2(self): self.assertEqual(a.f(31337), 0)\n";
    folder.write("exercise/test_a.py", tests);
    let run = folder.grade("a.py", "def f(n): return n\nprint('hi')\n");
    assert_eq!(run.never_says("31337").never_says("test_2").statuses(), ["pass", "fail", "skipped"]);
}

#[test]
fn a_file_of_tests_that_cannot_be_used_is_no_grade() {
    let program = [("a.py", "def f(): pass\n")];
    Course::new("test_a.py", "def test_a(:\n").grade(&program).exits(2).says("test_a.py cannot be used");
    Course::new("tests.c", "").grade(&program).exits(2).says("is not a file of unit tests");
}
