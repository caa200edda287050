//! The exercises that come with the grader, and their references.

use std::collections::BTreeSet;
use std::fs::File;

use crate::support::{Folder, Run, needs, repository};

const NAMES: [&str; 4] = ["mariokart", "middle-earth", "middle-earth-scripted", "pacman"];

const MARIOKART: &str = "\
letters = input().lower().replace(' ', '')
lead = letters.count('star') - letters.count('shell')
print('INVINCIBLLLLE!' if lead > 0 else 'CRASH!' if lead < 0 else 'Just drive.')
";

const PACMAN: &str = "\
def pacman(word):
    stop = min([word.lower().index(ghost) for ghost in 'ghost' if ghost in word.lower()] + [len(word)])
    print('_' * stop + '<' + word[stop:])
";

fn play(args: &[&str], typed: &str) -> Run {
    let folder = Folder::new();
    let typed = File::open(folder.write("typed", typed)).unwrap();
    Run::of(folder.command().arg("play").args(args).env("PATH", "").stdin(typed))
}

/// A folder whose `exercise` is a bundled one with only its generated cases.
fn generated_cases_of(name: &str) -> Folder {
    let read = |file: &str| std::fs::read_to_string(repository().join("cases").join(name).join(file)).unwrap();
    let folder = Folder::new();
    let header = read("exercise.toml").split("[[requirement]]").next().unwrap().to_owned();
    let cases: String =
        read("generated.toml").split_inclusive('\n').filter(|it| !it.starts_with("depends_on")).collect();
    folder.write("exercise/exercise.toml", header + &cases);
    folder
}

#[test]
fn list_names_them_all() {
    let run = Folder::new().grader(&["list"]);

    assert_eq!(run.exits(0).stdout.lines().map(|line| line.split(' ').next().unwrap()).collect::<Vec<_>>(), NAMES);
}

#[test]
fn references_play_with_no_toolchain() {
    assert_eq!(play(&["mariokart"], "first a ROAR\n").exits(0).stdout, "Enter: INVINCIBLLLLE!\n");
    assert_eq!(play(&["pacman"], "cat\n").exits(0).stdout, "Word: __<t\n");
    assert_eq!(play(&["pacman", "--reading", "hint"], "cat\n").exits(0).stdout, "Word: _<t\n");
}

#[test]
fn a_seed_repeats_the_game_and_smaugs_amount() {
    let game = |seed: u32| play(&["middle-earth", "--seed", &seed.to_string()], "\n").stdout;

    let with_smaug: Vec<_> = (1..20).filter(|&seed| game(seed).contains("Smaug demands")).collect();

    assert_eq!(game(with_smaug[0]), game(with_smaug[0]));
    assert_ne!(game(with_smaug[0]), game(with_smaug[1]));
}

#[test]
fn expected_outputs_are_what_the_references_give() {
    for name in NAMES {
        let cases = repository().join("cases").join(name);
        Folder::new().grader(&["generate", cases.to_str().unwrap(), "--check"]).exits(0);
    }
}

#[test]
#[ignore = "slow; .ci/run includes it"]
fn each_is_sound_and_no_planted_mistake_goes_unexplained() {
    needs!("rustc");
    for name in NAMES {
        Folder::new()
            .grader(&["check", name, "--strict"])
            .exits(0)
            .says("ok the reference earns full marks")
            .says("ok mistakes planted");
    }
}

#[test]
fn a_python_solution_to_the_scripted_handout_earns_full_marks() {
    needs!("python3");
    let (folder, game) =
        (Folder::with_cases("extends = 'middle-earth-scripted'"), include_str!("../programs/scripted_game.py"));

    folder.grade("game.py", game).exits(0);
    folder.grade("game.py", &game.replace("list(\"aeiou\")", "\"aeiou\"")).exits(1);
}

#[test]
fn generated_cases_alone_catch_rare_faults_and_show_a_small_input() {
    needs!("python3");
    let faults = [
        ("mariokart", MARIOKART, ".lower()", ".replace('STAR', 'star').replace('Star', 'star')"),
        ("mariokart", MARIOKART, "' ', ''", "' ', '', 1"),
        ("mariokart", MARIOKART, "lead > 0", "lead > 0 or lead == 0 < letters.count('star')"),
        ("mariokart", MARIOKART, "lead =", "assert not letters.endswith('she')\nlead ="),
        ("pacman", PACMAN, "'ghost' if", "'ghot' if"),
        ("pacman", PACMAN, "word[stop:]", "word[stop:].lower()"),
        ("pacman", PACMAN, "'_' * stop + '<' + word[stop:]", "word.replace(word[:stop], '_' * stop + '<')"),
    ];
    for (name, right, part, fault) in faults {
        let grade = generated_cases_of(name).grade("a.py", &right.replace(part, fault)).exits(1).json();

        let inputs = grade["cases"].as_array().unwrap().iter().filter_map(|case| case["finding"]["input"].as_str());
        let shortest =
            inputs.map(|input| input.trim_end().trim_start_matches("pacman(\"").trim_end_matches("\")").len()).min();
        assert!(shortest.is_some_and(|length| length <= 16), "{fault}: {grade}");
    }
    generated_cases_of("mariokart").grade("a.py", MARIOKART).exits(0);
    generated_cases_of("mariokart").grade("a.py", &MARIOKART.replace("input()", "input()[:79]")).exits(1);
    generated_cases_of("pacman").grade("a.py", PACMAN).exits(0);
}

#[test]
fn one_mistake_fails_one_requirement_and_gets_its_own_hint() {
    needs!("python3");
    let deleting = "while 'star' in letters and 'shell' in letters:\n    \
                    letters = letters.replace('star', '', 1).replace('shell', '', 1)\nlead =";
    let faults = [
        ("mariokart", "letters.count('star')", "letters[:-1].count('star')", "hidden", Some("the very end")),
        ("mariokart", "lead > 0", "lead in (1, 2, 3)", "cancel", Some("Any number of items")),
        ("mariokart", "lead < 0", "-9 < lead < 0", "cancel", Some("Any number of items")),
        ("mariokart", "lead =", deleting, "cancel", Some("can join letters")),
        ("mariokart", "LLLLE", "LE", "wording", Some("four Ls")),
        ("mariokart", "CRASH!", "Boom", "wording", Some("in capitals, with an exclamation mark")),
        ("mariokart", "lead =", "1 / (80 - len(letters))\nlead =", "crash", None),
        ("pacman", "'ghost' if", "'ghos' if", "ghost-letters", Some("and no other letter")),
        ("pacman", "'_' * stop", "'_' * (stop + 1)", "position", Some("Count the underscores")),
        ("pacman", "word[stop:]", "word[stop:][::-1]", "remainder", Some("printed unchanged")),
        ("pacman", "word[stop:]", "word[stop:][:10]", "remainder", Some("printed unchanged")),
        ("pacman", "word[stop:]", "word[stop:].upper()", "case", Some("as they were given")),
    ];
    for (name, part, fault, requirement, hint) in faults {
        let folder = Folder::with_cases(&format!("extends = '{name}'"));
        let program = if name == "pacman" { PACMAN } else { MARIOKART }.replace(part, fault);

        let (grade, report) = (folder.grade("a.py", &program).exits(1).json(), folder.report("a.py", &program));

        let cases = || grade["cases"].as_array().unwrap().iter();
        let failed: BTreeSet<_> =
            cases().filter(|case| case["status"] == "fail").map(|case| case["requirement"].as_str().unwrap()).collect();
        assert_eq!(failed, [requirement].into(), "{fault}");
        let mut apart = cases()
            .filter(|case| case["requirement"] != requirement)
            .filter(|case| case["requirement"] == "wording" || case["requirement"] == "crash");
        assert!(apart.all(|case| case["status"] == "pass"), "{fault}: {}", report.stdout);
        assert_eq!(report.stdout.matches("Hint:").count(), hint.iter().count(), "{fault}: {}", report.stdout);
        report.says(hint.unwrap_or("crashed"));
    }
}

#[test]
fn hard_coding_every_visible_case_does_not_earn_full_marks() {
    needs!("python3");
    let folder = Folder::with_cases("extends = 'mariokart'");
    folder.grader(&["bundle", "exercise", "--out", "copy"]).exits(0);
    let copy = folder.read("copy/exercise.toml");
    let values = |key: &'static str| copy.lines().filter_map(move |line| line.strip_prefix(key));
    let answers: String =
        values("stdin = ").zip(values("stdout = ")).map(|(input, answer)| format!("{input}: {answer},\n")).collect();
    folder.write("a.py", format!("print({{{answers}}}.get(input() + '\\n', 'Just drive.'))"));

    folder.grader(&["run", "a.py", "--exercise", "copy"]).exits(0);
    folder.grader(&["run", "a.py", "--exercise", "exercise"]).exits(1);
}

#[test]
fn generated_inputs_are_only_what_the_assignments_allow() {
    use grader::exercise::{Check, Exercise};
    for (name, may_have_spaces) in [("mariokart", true), ("pacman", false)] {
        let cases = Exercise::bundled(name).unwrap().cases.into_iter();
        let generators =
            cases.filter_map(|case| if let Check::Run(trial) = case.check { trial.generator } else { None });
        let lines: Vec<_> = generators
            .flat_map(|generator| (0..500).map(move |draw| generator.draw(draw / 5, draw as usize % 5, |_, _| Err(()))))
            .map(|drawn| drawn.unwrap().input)
            .map(|input| {
                input
                    .call
                    .and_then(|call| call.as_stdin())
                    .map_or(input.stdin.read().unwrap().into(), String::into_bytes)
            })
            .collect();

        assert!(lines.len() > 1000);
        for line in lines.iter().map(|line| line.strip_suffix(b"\n").unwrap()) {
            let is_allowed = |byte: &u8| byte.is_ascii_alphabetic() || (may_have_spaces && *byte == b' ');
            assert!(line.len() <= 80 && !line.trim_ascii().is_empty() && line.iter().all(is_allowed), "{line:?}");
        }
    }
}
