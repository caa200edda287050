//! Cases that call one function, and programs that read its arguments instead.

use crate::support::{Folder, needs};

const SHOUT: &str = r#"
[[case]]
name = "cat"
call = { function = "shout", args = ["cat"], or_stdin = true }
stdout = "CAT"
[[case]]
name = "dog"
call = { function = "shout", args = ["dog"], or_stdin = true }
stdout = "DOG"
"#;

#[test]
fn function_or_program_or_the_better_of_both_passes() {
    needs!("python3");
    let folder = Folder::with_cases(SHOUT);
    for program in [
        "def shout(word):\n    print(word.upper())",
        "def shout(word):\n    print(word.upper())\nprint('Testing')\nshout('demo')",
        "def shout(word):\n    print(word.upper())\nprint('Loud:', end=' ')\nshout(input('Word? '))",
        "def shout(word):\n    return word.upper()\nprint(shout(input('Word? ')))",
        "def shout():\n    print(input().upper())\nshout()",
        "print(input('Word? ').upper())",
    ] {
        folder.report("main.py", program).exits(0);
    }
}

#[test]
fn one_way_must_serve_every_case() {
    needs!("python3");
    let program = "def shout(word):\n    print('CAT')\ninput()\nprint('DOG')";
    assert_eq!(Folder::with_cases(SHOUT).grade("main.py", program).json()["score"], 1);
}

#[test]
fn each_way_of_missing_the_function_is_named() {
    needs!("python3");
    let folder = Folder::with_cases(SHOUT);
    for (program, message) in [
        ("def shout(word):\n    return word.upper()\nprint(shout('cat'))", "must print its answer"),
        ("def Shout(word):\n    print(word.upper())", "Rename `Shout`"),
        ("def shout(word, times):\n    print(word.upper())", "yours takes `shout(word, times)`"),
        ("word = 'cat'\nprint(word.upper())", "only prints a hard-coded answer"),
        ("def shout(word):\n    print('CAT')", "only prints a hard-coded answer"),
    ] {
        folder.report("main.py", program).exits(1).says(message);
    }
}

#[test]
fn returned_value_is_compared_by_type_and_value() {
    needs!("python3");
    let folder =
        Folder::with_cases("[[case]]\nname = 'a'\ncall = { function = 'split', args = [0.6, 2] }\nreturns = [0.3, 2]");
    let returning = |body: &str| folder.report("main.py", &format!("def split(x, n):\n    {body}"));
    returning("return [x / n, n]").exits(0);
    returning("return (0.1 + 0.2, 2.0)").exits(0);
    returning("return [0.31, 2]").exits(1).says("[0.31,2]");
    returning("return [0.3, '2']").exits(1);
    returning("print([0.3, 2])").exits(1).says("prints, but returns nothing");
    returning("import os; print('{\"returned\": [0.3, 2]}', flush=True); os._exit(0)").exits(1);
}

#[test]
fn outside_python_a_right_function_does_not_excuse_the_program_around_it() {
    needs!("node");
    let folder = Folder::with_cases(SHOUT);
    let function = "function shout(word) { console.log(word.toUpperCase()); }";
    let read = "require('fs').readFileSync(0, 'utf8').trim()";

    folder.report("main.js", function).exits(0);
    folder.report("main.js", &format!("{function}\nshout({read});")).exits(0);
    folder.report("main.js", &format!("{function}\nshout({read}.slice(1));")).exits(1);
}

#[test]
fn misnamed_function_is_the_headline() {
    needs!("python3");
    let run = Folder::with_cases(SHOUT).report("main.py", "def sh_out(word):\n    print(word.upper())\nsh_out('a')");
    run.exits(1).says("Rename `sh_out`").never_says("never read its input");
}

#[test]
fn mistakes_in_two_functions_are_two_and_values_are_the_languages_own() {
    needs!("python3");
    let folder = Folder::with_cases(
        "[[case]]\nname = 'a'\ncall = { function = 'even', args = [3] }\nreturns = false\n\
         [[case]]\nname = 'b'\ncall = { function = 'flip', args = [[true]] }\nreturns = [false]",
    );
    folder.report("main.py", "x = 1").says("called `even`").says("called `flip`").never_says("more like it");
    let run = folder.report("main.py", "def even(n):\n    return True\ndef flip(xs):\n    return [None]");
    run.says("`even` did not").says("`flip` did not").says("flip([True])").says("[False]").says("[None]");
}
