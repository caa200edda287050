//! The formats of CI and course platforms, and the files that call them, against local stand-ins.

use std::process::Command;

use serde_json::{Value, json};

use crate::classroom::{DOUBLING, PDF, RIGHT, SQUARES, doubling};
use crate::machines::{Machine, ROOT, ROOT_WITHOUT_LANDLOCK};
use crate::support::{Folder, GRADER, Run, needs, repository};

const CLASSROOM_50: [(&str, &str); 5] = [
    ("CLASSROOM", "cs1"),
    ("ASSIGNMENT", "lab"),
    ("SUBMISSION_TAG", "submit/1"),
    ("COMMIT_URL", "https://example.org/commit"),
    ("RELEASE_URL", "https://example.org/release"),
];

fn formatted(folder: &Folder, program: &str, format: &str) -> Run {
    folder.write("a.py", program);
    let mut command = folder.command();
    command.args(["run", "a.py", "--exercise", "exercise", "--format", format]).envs(CLASSROOM_50);
    Run::of(command.env("GITHUB_STEP_SUMMARY", "summary.md"))
}

/// A shell in the folder, with the grader on its path.
fn shell(folder: &Folder, script: &str) -> Command {
    let mut command = Command::new("bash");
    command.args(["-eo", "pipefail", "-c", script]).current_dir(folder.path());
    command.env("PATH", format!("{}:{}", GRADER.trim_end_matches("/grader"), std::env::var("PATH").unwrap()));
    command.env("XDG_CACHE_HOME", folder.path().join(".cache"));
    command
}

/// An exercise of 3 points. The referee passes one case, and cannot tell about the two that go together.
fn with_review() -> Folder {
    let cases = "referee = 'referee.py'\n[[case]]\nname = 'sure'\nstdin = '2'\nstdout = '4'\n
        [[case]]\nname = 'unsure'\nplay = {}\ngroup = 'both'\n[[case]]\nname = 'tied'\nstdin = '1'\nstdout = '2'\ngroup = 'both'\n";
    let folder = Folder::with_cases(cases);
    let verdict = r#"{"op": "verdict", "case": "unsure", "status": "review", "message": "Odd."}"#;
    folder.write("exercise/referee.py", format!("input()\nprint('{verdict}', flush=True)\ninput()\n"));
    folder
}

#[test]
fn junit_is_well_formed_whatever_was_printed() {
    needs!("xmllint");
    let folder = doubling();
    let run = formatted(&folder, "input()\nprint('\\x01\\x1f ]]> <b \\uffff')", "junit");
    folder.write("report.xml", &run.exits(1).says("]]&gt; &lt;b").stdout);
    let failures = "xmllint --xpath 'count(//testcase[@classname=\"exercise.small\"]/failure[@message])' report.xml";
    assert_eq!(Run::of(&mut shell(&folder, failures)).exits(0).stdout.trim(), "2");
}

#[test]
fn gradescope_gets_a_result_and_status_0_for_a_wrong_program() {
    let results = formatted(&doubling(), SQUARES, "gradescope").exits(0).json();
    assert_eq!((&results["score"], &results["output_format"]), (&json!(1), &json!("text")));
    let tests = results["tests"].as_array().unwrap();
    let brief: Value = tests.iter().map(|test| json!([test["score"], test["status"], test["visibility"]])).collect();
    assert_eq!(brief, json!([[1, "passed", "visible"], [0, "failed", "visible"], [0, "failed", "after_published"]]));
    assert!(tests[1]["output"].as_str().unwrap().contains("25"));
}

#[test]
fn a_program_cannot_issue_workflow_commands() {
    let folder = doubling();
    let program = "input()\nprint('::add-mask::a\\n  ::error::b\\nx ##[error]c\\r::notice::d\\n```\\n# 100%')";
    let run = formatted(&folder, program, "github");
    let commands: Vec<_> = run.exits(1).stdout.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    let titles = ["::error title=two::", "::error title=five::", "::error title=large::"];
    assert!(
        commands.len() == 3 && commands.iter().zip(titles).all(|(line, title)| line.starts_with(title)),
        "{commands:?}"
    );
    run.says("100%25").never_says("##[");
    assert!(!run.stdout.contains('\r'));
    assert!(
        folder.read("summary.md").starts_with("## Test: 0 of 4 points")
            && folder.read("summary.md").contains("\n````text\n")
    );
    formatted(&folder, "input()\n1 / 0\n", "github").says("::error file=a.py,line=2,title=two::");
}

#[test]
fn classroom_50_gets_whole_points_that_add_up() {
    let case = |name: &str, points: &str| {
        format!("[[case]]\nname = '{name}'\nstdin = '{name}'\nstdout = '4'\npoints = {points}\n")
    };
    let tenths = Folder::with_cases(&[case("2", "0.7"), case("02", "0.2"), case("-2", "0.1")].concat());
    for (folder, program, total) in
        [(&doubling(), SQUARES, [1, 4]), (&tenths, SQUARES, [1, 1]), (&tenths, RIGHT, [0, 1])]
    {
        let result = formatted(folder, program, "classroom50").exits(0).json();
        for (key, total) in ["score", "max-score"].into_iter().zip(total) {
            let sum: u64 = result["tests"].as_array().unwrap().iter().map(|test| test[key].as_u64().unwrap()).sum();
            assert_eq!((result[key].as_u64(), sum), (Some(total), total));
        }
        assert_eq!((&result["schema"], &result["review"]), (&json!("classroom50/result/v1"), &result["commit"]));
    }
}

#[test]
fn classroom_50s_release_says_why_a_case_failed() {
    let folder = doubling();
    folder.write("other.txt", "untouched");
    std::os::unix::fs::symlink("other.txt", folder.path().join("release-body.md")).unwrap();
    formatted(&folder, "input()\nprint('``` @staff 25')", "classroom50").exits(0);
    let body = folder.read("release-body.md");
    assert!(body.contains("### Failed: five\n\n````text\n") && body.contains("``` @staff 25"), "{body}");
    assert_eq!(folder.read("other.txt"), "untouched");
}

#[test]
fn classroom_50s_release_fits_githubs_limit() {
    let case =
        |number| format!("[[case]]\nname = '{number}'\nstdin = '1'\nstdout = '2'\nhint = '{}'\n", "word ".repeat(4000));
    let folder = Folder::with_cases(&(0..8).map(case).collect::<String>());
    formatted(&folder, SQUARES, "classroom50").exits(0);
    let body = folder.read("release-body.md");
    assert!(body.len() < 125_000 && body.ends_with("no room for the other cases.\n"));
}

#[test]
fn no_format_shows_a_hidden_case() {
    let folder = doubling();
    for format in ["junit", "gradescope", "github", "classroom50"] {
        formatted(&folder, "int('x' + input())", format).says("large").never_says("7654321").never_says("15308642");
    }
    for file in ["summary.md", "release-body.md"] {
        assert!(folder.read(file).contains("large") && !folder.read(file).contains("7654321"));
    }
}

#[test]
fn pending_points_are_never_a_zero() {
    let folder = with_review();
    formatted(&folder, RIGHT, "junit").exits(3).says("<skipped").never_says("<failure");
    formatted(&folder, RIGHT, "github").exits(3).says("::warning title=unsure::").never_says("::error");
    let gradescope = formatted(&folder, RIGHT, "gradescope").exits(0).says("not final").json();
    assert!(gradescope["tests"][1].get("score").is_none() && gradescope["tests"][1].get("status").is_none());
    let classroom = formatted(&folder, RIGHT, "classroom50").exits(0).json();
    assert_eq!((&classroom["score"], &classroom["max-score"]), (&json!(0), &json!(0)));
    assert!(
        folder.read("release-body.md").contains("1 of 3 points")
            && folder.read("release-body.md").contains("not final")
    );

    folder.write_all("class", &[("a.py", RIGHT), ("b.py", RIGHT), ("c.py", RIGHT)]);
    folder.write("decided.csv", "student,case,score\na,unsure,1\nb,unsure,0\n");
    folder.class("class", &["--adjustments", "decided.csv"]).exits(3).says("c: The grader cannot tell: `unsure`");
    assert_eq!(folder.scores(), ["a=3", "b=1", "c="]);
}

#[test]
fn the_gradescope_bundle_grades_in_the_platforms_layout() {
    needs!("unzip", "python3", "gcc", "g++", "javac", "node", "rustc");
    if !ROOT_WITHOUT_LANDLOCK.is_possible() {
        return;
    }
    let folder = Folder::with_cases(&format!(
        "reference = '../model/double.py'\n{DOUBLING}\n[[case]]\nname = 'new'\nstdin = '3'\n"
    ));
    folder.write("model/double.py", RIGHT);
    folder.grader(&["bundle", "exercise", "--gradescope", "--out", "bundle.zip"]).exits(0);
    let build = "rm -r exercise model; mkdir -p autograder/{submission,results}; cd autograder
        unzip -q ../bundle.zip -d source; cp source/run_autograder .; bash source/setup.sh";
    Run::of(&mut shell(&folder, build)).exits(0);
    let autograde = |machine: Machine| {
        let mut command = shell(&folder, "chmod 755 .; cd autograder; ./run_autograder");
        Run::of(command.envs(machine.command(&folder).get_envs().filter_map(|(name, value)| Some((name, value?)))))
    };

    folder.write("autograder/submission/lab.py", RIGHT);
    for machine in [ROOT_WITHOUT_LANDLOCK, ROOT] {
        autograde(machine).exits(0);
        let results: Value = serde_json::from_str(&folder.read("autograder/results/results.json")).unwrap();
        assert_eq!(results["score"], 5);
    }
    folder.write("autograder/submission/lab.py", PDF);
    autograde(ROOT).exits(2).says("a PDF");
    assert!(!folder.path().join("autograder/results/results.json").exists());
}

/// Unpacks the bundle of `exercise/` on an image that has no toolchain, and only this package manager.
/// That logs what it is asked, and installs a package by linking the command from the real `PATH`.
fn bare_image(folder: &Folder, manager: &str, packages: &str) {
    folder.grader(&["bundle", "exercise", "--gradescope", "--out", "bundle.zip"]).exits(0);
    let (root, path) = (folder.path().display(), std::env::var("PATH").unwrap());
    let stand_in = format!(
        r#"#!/bin/bash
PATH='{path}'
echo "$*" >> '{root}/asked'
[ "$1" = install ] || exit 0
for word in "${{@:2}}"; do
  case $word in
    --*) ;;
    {packages}) [[ $word != python* ]] || ln -s "$(python3 -c 'import sys; print(sys.executable)')" "{root}/image/$word" ;;
    *) exit 1 ;;
  esac
done
"#
    );
    folder.write(format!("image/{manager}"), stand_in);
    let unpack = "chmod +x image/*; mkdir autograder; unzip -q bundle.zip -d autograder/source
        for tool in bash cat chmod dirname ln mkdir mktemp mv rm; do ln -s \"$(command -v $tool)\" image; done";
    Run::of(&mut shell(folder, unpack)).exits(0);
}

fn build_image(folder: &Folder) -> Run {
    Run::of(&mut shell(folder, "PATH=$PWD/image; bash autograder/source/setup.sh"))
}

const UBUNTU: &str = "libc6-dev|python3|gcc|g++|default-jdk-headless|nodejs|rustc";

#[test]
fn gradescopes_setup_installs_with_the_images_package_manager() {
    needs!("unzip", "python3");
    let rocky = "python3.11|gcc|gcc-c++|java-17-openjdk-devel|nodejs|rust";
    for (manager, packages) in [("apt-get", UBUNTU), ("dnf", rocky)] {
        let folder = doubling();
        bare_image(&folder, manager, packages);
        build_image(&folder).exits(0).says("The trial grading worked.");
        let asked = folder.read("asked");
        assert!(packages.split('|').all(|package| asked.split_whitespace().any(|word| word == package)), "{asked}");
        assert_eq!(asked.contains("module enable --assumeyes nodejs:22"), manager == "dnf");

        folder.write("autograder/submission/lab.py", RIGHT);
        Run::of(&mut shell(&folder, "PATH=$PWD/image; cd autograder; mkdir results; source/run_autograder")).exits(0);
        let results: Value = serde_json::from_str(&folder.read("autograder/results/results.json")).unwrap();
        assert_eq!(results["score"], 4);
    }
}

#[test]
fn gradescopes_setup_fails_on_an_image_that_cannot_grade() {
    needs!("unzip", "python3");
    let folder = doubling();
    bare_image(&folder, "dnf", "python3.11|gcc");
    build_image(&folder).exits(1).says("could be installed: gcc-c++");

    let folder = doubling();
    bare_image(&folder, "no-manager", "none");
    build_image(&folder).exits(2).says("neither apt-get nor dnf").says("The trial grading failed");

    let folder = Folder::with_cases(&format!("[compare]\nchecker = 'check.py'\n{DOUBLING}"));
    folder.write("exercise/check.py", "raise SystemExit(7)\n");
    bare_image(&folder, "apt-get", UBUNTU);
    build_image(&folder).exits(2).says("check.py").says("The trial grading failed");

    let folder = Folder::with_cases(&format!("reference = 'model.py'\n{DOUBLING}"));
    folder.write("exercise/model.py", format!("import a_package_that_the_image_lacks\n{RIGHT}"));
    bare_image(&folder, "apt-get", UBUNTU);
    build_image(&folder).exits(2).says("a_package_that_the_image_lacks").says("The trial grading failed");
}

#[test]
fn the_actions_steps_install_and_grade() {
    needs!("curl");
    let action = std::fs::read_to_string(repository().join("action.yml")).unwrap();
    let steps = yaml_rust2::YamlLoader::load_from_str(&action).unwrap()[0]["runs"]["steps"].clone();
    let step = |folder: &Folder, number: usize, variables: &[(&str, &str)]| {
        let mut command = shell(folder, steps[number]["run"].as_str().unwrap());
        command.env("RUNNER_TEMP", folder.path()).env("GITHUB_PATH", "path").env("GITHUB_STEP_SUMMARY", "summary.md");
        Run::of(command.envs(variables.iter().copied()))
    };
    let folder = with_review();
    step(&folder, 0, &[("BINARY", GRADER), ("SHA256", &"0".repeat(64))]).exits(1).says("FAILED");
    let release = format!("releases/v{}", env!("CARGO_PKG_VERSION"));
    let publish = format!(
        "mkdir -p {release}; cd {release}; b=grader-$(uname -m)-linux; cp {GRADER} $b; sha256sum $b > $b.sha256"
    );
    Run::of(&mut shell(&folder, &publish)).exits(0);
    let releases = format!("file://{}/releases", folder.path().display());
    let released =
        [("BINARY", ""), ("SHA256", ""), ("RELEASES", &releases), ("GITHUB_ACTION_PATH", env!("CARGO_MANIFEST_DIR"))];
    step(&folder, 0, &released).exits(0);
    Run::of(&mut shell(&folder, &format!("echo >> {release}/grader-$(uname -m)-linux"))).exits(0);
    step(&folder, 0, &released).exits(1).says("FAILED");
    step(&folder, 0, &[("BINARY", GRADER), ("SHA256", "")]).exits(0);
    Run::of(Command::new(format!("{}/grader", folder.read("path").lines().last().unwrap())).arg("--version")).exits(0);
    for (program, status) in [(RIGHT, 0), (SQUARES, 1)] {
        folder.write("my work/a.py", program);
        step(&folder, 1, &[("EXERCISE", "exercise"), ("SUBMISSION", "my work")]).exits(status);
    }
}

#[test]
fn the_classroom_50_script_replaces_a_planted_result() {
    let folder = Folder::new();
    folder.write_all("checkout", &[("result.json", "{\"score\": 99}"), ("main.py", "input()")]);
    let script = "mkdir bundle; cp \"$(command -v grader)\" \"$SCRIPT\" bundle; chmod -x bundle/grader
        cd checkout; python3 ../bundle/autograder.py";
    Run::of(shell(&folder, script).env("SCRIPT", repository().join("examples/ci/autograder.py")).envs(CLASSROOM_50))
        .exits(0);
    let result: Value = serde_json::from_str(&folder.read("checkout/result.json")).unwrap();
    assert_eq!((&result["score"], &result["classroom"]), (&json!(0), &json!("cs1")));
    assert!(folder.read("checkout/release-body.md").contains("### Failed: "));
}

#[test]
fn the_examples_pass_their_platforms_checkers() {
    needs!("actionlint", "check-jsonschema", "shellcheck");
    let checks = "actionlint examples/ci/github*.yml .github/workflows/*.yml
        check-jsonschema --builtin-schema vendor.github-actions action.yml
        check-jsonschema --builtin-schema vendor.gitlab-ci examples/ci/gitlab.yml
        shellcheck examples/slurm/* src/class/gradescope/{setup.sh,run_autograder}";
    Run::of(shell(&Folder::new(), checks).current_dir(repository())).exits(0);
}
