//! Cases whose own lines use a program's functions and classes.

use crate::support::{Folder, needs, repository};

/// An exercise with a case for each piece of code, filled in from the reference.
pub fn exercise(name: &str, reference: &str, cases: &[&str]) -> Folder {
    let cases = cases.iter().enumerate().map(|(at, code)| format!("[[case]]\nname = 'case {at}'\ncode = {code:?}\n"));
    let folder = Folder::with_cases(&format!("format = 2\nreference = '{name}'\n{}", String::from_iter(cases)));
    folder.write(format!("exercise/{name}"), reference);
    folder.grader(&["generate", "exercise"]).exits(0);
    folder
}

#[track_caller]
fn statuses(folder: &Folder, name: &str, program: &str) -> String {
    folder.grade(name, program).statuses().join(" ")
}

const PYTHON: &str = "
made = 0
class Stack:
    def __init__(self):
        global made
        made += 1
        self.items = []
    def push(self, item): self.items.append(item)
    def pop(self):
        if not self.items: raise IndexError('empty')
        return self.items.pop()
    def show(self): print(*self.items)
";

fn python() -> Folder {
    let cases =
        ["s = Stack()\ns.push(1)\ns.push(2)\nsum([s.pop()])", "Stack().pop()", "s = Stack()\ns.push(3)\ns.show()"];
    exercise("model.py", PYTHON, &cases)
}

#[test]
fn generate_records_a_value_an_exception_and_what_is_printed() {
    needs!("python3");
    let file = python().read("exercise/exercise.toml");
    for recorded in ["returns = 2", "raises = \"IndexError\"", "stdout = \"3\\n\""] {
        assert!(file.contains(recorded), "{file}");
    }
}

#[test]
fn a_demonstration_does_no_harm() {
    needs!("python3");
    let folder = python();
    for demonstration in [
        "s = Stack()\ns.push(9)\nsum = 0\nprint(s.pop())\ns.pop()",
        "while True:\n    Stack().push(input('Item: '))",
        "Stack = Stack()\nraise SystemExit",
    ] {
        folder.report("main.py", &format!("{PYTHON}{demonstration}")).exits(0);
    }
    folder.write("two/stack.py", PYTHON);
    folder.write("two/main.py", "import stack\nprint(stack.Stack())");
    folder.grader(&["run", "two", "--exercise", "exercise"]).exits(0);
}

#[test]
fn a_case_sees_the_programs_variables_as_they_are_now() {
    needs!("python3");
    let folder = exercise("model.py", PYTHON, &["before = made\nStack()\n[made - before for _ in range(1)]"]);
    assert!(folder.read("exercise/exercise.toml").contains("returns = [1]"));
}

#[test]
fn an_exception_counts_by_its_type_and_by_its_message_only_when_asked() {
    needs!("python3");
    let folder = python();
    let raising =
        |what: &str| format!("class Empty(IndexError): pass{}", PYTHON.replace("raise IndexError('empty')", what));
    folder.report("main.py", &raising("raise Empty('nothing here')")).exits(0);
    folder
        .report("main.py", &raising("raise ValueError"))
        .exits(1)
        .says("should raise `IndexError` here, but it raised `ValueError`");
    folder.report("main.py", &raising("return None")).exits(1).says("it raised nothing").says("Stack().pop()");
    let file = folder.read("exercise/exercise.toml");
    folder.write("exercise/exercise.toml", file.replace("\"IndexError\"", "'IndexError: empty'"));
    folder.report("main.py", PYTHON).exits(0);
    folder.report("main.py", &raising("raise IndexError('no')")).exits(1);
}

#[test]
fn ending_the_program_is_no_answer() {
    needs!("python3");
    let program = PYTHON.replace("return self.items.pop()", "raise SystemExit");
    assert_eq!(statuses(&python(), "main.py", &program), "fail pass pass");
}

#[test]
fn a_misnamed_method_costs_only_its_cases() {
    needs!("python3");
    let (folder, program) = (python(), PYTHON.replace("def show", "def display"));
    assert_eq!(statuses(&folder, "main.py", &program), "pass pass fail");
    let run = folder.report("main.py", &program);
    run.says("uses something that your program lacks").says("no attribute 'show'").never_says("grader_");
}

#[test]
fn an_error_in_the_cases_own_line_can_be_what_is_wanted() {
    needs!("python3");
    let folder = Folder::with_cases("[[case]]\nname = 'fixed'\ncode = 'Box().size = 2'\nraises = 'AttributeError'");
    folder.report("main.py", "class Box:\n    size = property(lambda self: 1)").exits(0);
    folder.report("main.py", "class Box:\n    size = 1").exits(1);
    folder.report("main.py", "class Bag: pass").exits(1);
}

#[test]
fn add_records_code_and_a_bundle_keeps_it() {
    needs!("python3", "node");
    let folder = python();
    folder
        .grader(&["add", "exercise", "--code", r"s = Stack()\ns.push('a\nb')", "--code", "s.pop()"])
        .exits(0)
        .says("a\nb");
    folder.grader(&["bundle", "exercise", "--out", "copy"]).exits(0);
    folder.grader(&["run", "exercise/model.py", "--exercise", "copy"]).exits(0);
    folder.write("wrong.py", PYTHON.replace("items.pop()", "items.pop(0)"));
    folder.grader(&["run", "wrong.py", "--exercise", "copy"]).exits(1);
    folder.write("other.js", "class Stack {}");
    folder.grader(&["run", "other.js", "--exercise", "copy"]).exits(3).says("not in the language of the program");
}

#[test]
fn check_plants_its_mistakes_through_code() {
    needs!("python3", "gcc");
    let python = exercise("model.py", "def cap(n):\n    return 9 if n > 9 else n\n", &["cap(20)", "cap(1)"]);
    let c = exercise("model.c", "int cap(int n) { return n > 9 ? 9 : n; }\n", &["printf(\"%d %d\", cap(20), cap(1));"]);
    for folder in [python, c] {
        folder.grader(&["check", "exercise"]).exits(0).says("n > 9 -> n > 10").never_says("-> n <= 9");
    }
}

const JAVA: &str = "
public class Stack {
    private final java.util.List<Integer> items = new java.util.ArrayList<>();
    public void push(int item) { items.add(item); }
    public int pop() {
        if (items.isEmpty()) throw new IllegalStateException(\"empty\");
        return items.remove(items.size() - 1);
    }
    public void show() { System.out.println(items); }
}";

#[test]
fn java_runs_lines_on_a_class() {
    needs!("javac");
    let cases =
        ["Stack s = new Stack();\ns.push(1);\ns.push(2);\ns.pop()", "new Stack().pop();", "new Stack().show();"];
    let folder = exercise("Stack.java", JAVA, &cases);
    let with_main =
        JAVA.replace("public void show", "public static void main(String[] a) { System.exit(3); } void show");
    folder.report("Stack.java", &format!("package course.week7;{with_main}")).exits(0);
    assert_eq!(statuses(&folder, "Stack.java", &JAVA.replace("items.size() - 1", "0")), "fail pass pass");
    assert_eq!(statuses(&folder, "Stack.java", &JAVA.replace("IllegalState", "Runtime")), "pass fail pass");
    let misnamed = JAVA.replace("void show", "void display");
    assert_eq!(statuses(&folder, "Stack.java", &misnamed), "pass pass fail");
    folder.report("Stack.java", &misnamed).says("your program lacks").says("show()").never_says("grader_");
    folder.report("Stack.java", &JAVA.replace("(item);", "(item)")).exits(1).says("did not compile").says("line 4");
}

const C: &str = "
void swap(int *a, int *b) { int kept = *a; *a = *b; *b = kept; }
static int length(const char *text) { int n = 0; while (text[n]) n++; return n; }
";

#[test]
fn c_runs_lines_on_functions() {
    needs!("gcc");
    let cases =
        ["int a = 1, b = 2;\nswap(&a, &b);\nprintf(\"%d %d\\n\", a, b);", "printf(\"%d\\n\", length(\"four\"));"];
    let folder = exercise("model.c", C, &cases);
    // The library's own names are free for a program that does not include them.
    folder
        .report("main.c", &format!("int remove, index;\nvoid strcmp(void) {{}}\n{C}int main() {{ for (;;); }}"))
        .exits(0);
    assert_eq!(statuses(&folder, "main.c", &C.replace("*b = kept", "*b = *a")), "fail pass");
    let misnamed = C.replace("length", "len");
    assert_eq!(statuses(&folder, "main.c", &misnamed), "pass fail");
    folder.report("main.c", &misnamed).says("your program lacks").says("length").never_says("grader_");
    folder.report("main.c", &C.replace("*b = kept", "*(int *) 0 = kept")).exits(1).says("line 2").never_says("grader_");
}

#[test]
fn code_and_typed_cases_share_an_exercise() {
    needs!("gcc");
    let cases = "[[case]]\nname = 'whole'\nstdout = 'hello'\n[[case]]\nname = 'part'\nstdout = '2'\ncode = 'printf(\"%d\", length(\"ab\"));'";
    let folder = Folder::with_cases(cases);
    assert_eq!(statuses(&folder, "main.c", &format!("{C}int main() {{ __builtin_puts(\"hello\"); }}")), "pass pass");
    assert_eq!(statuses(&folder, "main.c", C), "fail pass");
}

const CPP: &str = "#include <stdexcept>
#include <vector>
class Stack {
    std::vector<int> items;
public:
    void push(int item) { items.push_back(item); }
    int pop() {
        if (items.empty()) throw std::out_of_range(\"empty\");
        int last = items.back();
        items.pop_back();
        return last;
    }
    int size() { return items.size(); }
};
";

#[test]
fn cpp_runs_lines_on_a_class() {
    needs!("g++");
    let cases =
        ["Stack s;\ns.push(4);\ncout << setw(3) << s.pop() << endl;", "Stack().pop();", "cout << Stack().size();"];
    let folder = exercise("model.cpp", &format!("#include <iomanip>\nusing namespace std;\n{CPP}"), &cases);
    assert!(folder.read("exercise/exercise.toml").contains("raises = \"std::out_of_range\""));
    // The first case relies on what only the reference includes.
    folder.report("Stack.h", CPP).exits(0);
    let program = CPP.replace("int size", "int count").replace("out_of_range", "runtime_error");
    assert_eq!(statuses(&folder, "main.cpp", &format!("{program}int main() {{}}")), "pass fail fail");
}

#[test]
fn javascript_runs_lines_on_a_class() {
    needs!("node");
    let program = "class Stack {
        items = [];
        push(item) { this.items.push(item); }
        pop() { if (!this.items.length) throw new RangeError('empty'); return this.items.pop(); }
        show() { console.log(this.items.join()); }
    }\n";
    let cases = [
        "const s = new Stack();\ns.push(1);\ns.push(2);\ns.pop()",
        "new Stack().pop()",
        "const s = new Stack();\ns.push(5);\ns.show();",
    ];
    let folder = exercise("model.js", program, &cases);
    folder.report("main.js", &format!("{program}const s = new Stack();\nconsole.log(s.pop());")).exits(0);
    folder.report("main.mjs", &format!("export {program}")).exits(0);
    assert_eq!(statuses(&folder, "main.js", &program.replace("items.pop", "items.shift")), "fail pass pass");
    assert_eq!(statuses(&folder, "main.js", &program.replace("RangeError", "Error")), "pass fail pass");
    folder
        .report("main.js", &program.replace("show()", "display()"))
        .exits(1)
        .says("lacks")
        .says("s.show is not a function");
}

#[test]
fn lines_that_do_not_fit_the_reference_are_the_exercises_fault() {
    needs!("python3", "gcc");
    for (name, reference) in [("model.py", PYTHON), ("model.c", C)] {
        let folder = Folder::with_cases(&format!("reference = '{name}'\n[[case]]\nname = 'a'\ncode = 'nowhere();'"));
        folder.write(format!("exercise/{name}"), reference);
        folder.grader(&["generate", "exercise"]).exits(2).says("nowhere");
    }
}

#[test]
fn the_example_is_sound() {
    needs!("python3");
    Folder::new().grader(&["check", "--strict", repository().join("examples/account").to_str().unwrap()]).exits(0);
}

#[test]
fn the_driver_gives_a_program_no_name_and_takes_none() {
    needs!("g++");
    let folder = exercise("model.cpp", "int f() { return 3; }", &["cout << f();"]);
    let own = "#include <vector>\nusing namespace std;\nbool out_of_range(int n) { return n > 9; }\n";
    folder.report("own.cpp", &format!("{own}int f() {{ return out_of_range(3) ? 0 : 3; }}")).exits(0);
    let unincluded = "int f() { try { return 3; } catch (std::out_of_range &) { return 0; } }";
    folder.report("unincluded.cpp", unincluded).exits(1).says("did not compile");
}

#[test]
fn a_header_needs_no_guard() {
    needs!("gcc");
    let case = |n| {
        format!(
            "[[case]]\nname = '{n}'\nstdout = '{n}'\ncode = \"#include \\\"box.h\\\"\\nprintf(\\\"%d\\\", box({n}).n);\"\n"
        )
    };
    let folder = Folder::with_cases(&(case(1) + &case(2)));
    folder.write("work/box.h", "struct Box { int n; };\nstruct Box box(int n);");
    folder.write("work/box.c", "#include \"box.h\"\nstruct Box box(int n) { return (struct Box) {n}; }");
    folder.grader(&["run", "work", "--exercise", "exercise"]).exits(0);
}

#[test]
fn a_method_in_place_of_its_value_is_named() {
    needs!("python3");
    let folder = exercise("model.py", "class Box:\n    size = 1", &["Box().size"]);
    folder.report("main.py", "class Box:\n    def size(self): return 1").exits(1).says("@property");
}

#[test]
fn what_a_pinned_standard_forbids_is_a_failure() {
    needs!("gcc");
    let folder = Folder::with_cases("flags.c = ['-std=c11']\n[[case]]\nname = 'a'\nstdout = ''");
    folder.report("main.c", "int main(void) { bool is = 0; return is; }").exits(1).says("stdbool.h");
}

#[test]
fn a_program_that_refuses_its_arguments_is_not_called_hard_coded() {
    needs!("python3");
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nargs = ['0']\nstdin = 'abc'\nstdout = 'abc'");
    folder.report("main.py", "print('Usage: key')\nraise SystemExit(1)").exits(1).never_says("hard-coded");
}
