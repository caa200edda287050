//! `grader class` finds every student in what a platform hands over, and gives each a row.

use serde_json::Value;

use crate::classroom::{DOUBLING, PDF, RIGHT, SQUARES, doubling, zip};
use crate::support::Folder;

/// Grades the files as a zip, as a zip with a folder around them, and unpacked. All three must agree.
#[track_caller]
fn download(files: &[(&str, &[u8])]) -> Folder {
    let folder = doubling();
    folder.write("class.zip", zip(files.iter().copied()));
    folder.write("wrapped.zip", zip(files.iter().map(|(name, bytes)| (format!("Lab 1/{name}"), bytes))));
    for (name, bytes) in files {
        folder.write(format!("class/{name}"), bytes);
    }
    let grades = ["class.zip", "wrapped.zip", "class"]
        .map(|class| (folder.class(class, &[]).code, folder.read("out/grades.csv")));
    assert_eq!(grades[0], grades[1]);
    assert_eq!(grades[0], grades[2]);
    folder
}

#[test]
fn a_plain_folder_has_a_student_for_each_file_folder_and_zip() {
    let folder = download(&[
        ("a.py", RIGHT.as_bytes()),
        ("b/lab/main.py", SQUARES.as_bytes()),
        ("c.zip", &zip([("lab/x.py", RIGHT)])),
        ("d.pdf", PDF.as_bytes()),
        ("e.py", RIGHT.as_bytes()),
        ("e/x.py", SQUARES.as_bytes()),
        ("f_1_2_a.py", RIGHT.as_bytes()),
        ("README.md", b"Week 1"),
        ("__MACOSX/._a.py", b"\0"),
    ]);
    assert_eq!(folder.scores(), ["a=4", "b=1", "c=4", "d=", "e=1", "e.py=4", "f_1_2_a=4"]);
    assert!(folder.read("out/grades.csv").starts_with("\u{feff}student,score,max_score,"));
    assert!(folder.row("d")["reason"].contains("a PDF"));
    assert_eq!((&*folder.row("b")["small"], &*folder.row("b")["large"]), ("1", "0"));
    folder.class("class", &[]).exits(3).says("6 of 7 students have a grade");
}

#[test]
fn a_canvas_download_is_read() {
    let folder = download(&[
        ("student_11_901_lab-1.py", b"import util\nprint(util.twice(int(input())))"),
        ("student_11_902_util-1.py", b"def twice(n): return 2 * n"),
        ("student_LATE_12_903_lab (2).py", SQUARES.as_bytes()),
        ("e\u{301}le\u{300}ve_13_904_lab.zip", &zip([("lab/main.py", RIGHT), ("__MACOSX/lab/._main.py", "")])),
        ("typist_14_text.html", b"<p>print(4)</p>"),
    ]);
    assert_eq!(folder.scores(), ["student (11)=4", "student (12)=1", "typist=", "élève=4"]);
    assert_eq!((&*folder.row("student (12)")["late"], &*folder.row("élève")["id"]), ("late", "13"));
}

#[test]
fn a_moodle_download_is_read_with_folders_or_without() {
    let folder = download(&[
        ("Student One_21_assignsubmission_file/lab.py", RIGHT.as_bytes()),
        ("Student One_21_assignsubmission_onlinetext/onlinetext.html", b"Done"),
        ("Student One_22_assignsubmission_file_/a/lab.py", SQUARES.as_bytes()),
        ("Student Two_23_assignsubmission_file_my_lab.py", RIGHT.as_bytes()),
    ]);
    assert_eq!(folder.scores(), ["Student One (21)=4", "Student One (22)=1", "Student Two=4"]);
}

#[test]
fn a_blackboard_download_gives_each_students_latest_program() {
    let folder = download(&[
        ("Lab_1_s_one_attempt_2026-09-07-09-00-00_lab.py", SQUARES.as_bytes()),
        ("Lab_1_s_one_attempt_2026-09-07-10-00-00_lab.py", RIGHT.as_bytes()),
        ("Lab_1_s_one_attempt_2026-09-07-10-00-00.txt", b"Name: Student One (s_one)"),
        ("Lab_1_two_attempt_2026-09-07-09-00-00_lab.py", RIGHT.as_bytes()),
        ("Lab_1_two_attempt_2026-09-08-09-00-00_report.pdf", PDF.as_bytes()),
        ("Lab_1_three_attempt_2026-09-07-09-00-00.txt", b"Name: Student Three (three)"),
    ]);
    assert_eq!(folder.scores(), ["s_one=4", "three=", "two=4"]);
    assert!(folder.row("two")["reason"].contains("An earlier attempt was graded"));
}

#[test]
fn a_blackboard_download_is_read_in_any_language() {
    for word in ["poging", "Tentative", "尝试"] {
        let name = |user: &str, rest: &str| format!("Lab_1_{user}_{word}_2026-09-07-09-00-00{rest}");
        let files = [
            (name("s_one", ".txt"), "Naam: Student One (s_one)\r\n"),
            (name("s_one", "_main.py"), "import util\n"),
            (name("s_one", "_util.py"), RIGHT),
            (name("s_two", "_lab.py"), SQUARES),
        ];
        let folder = download(&files.each_ref().map(|(name, text)| (name.as_str(), text.as_bytes())));
        assert_eq!(folder.scores(), ["s_one=4", "s_two=1"]);
    }
}

#[test]
fn a_time_in_a_name_does_not_make_it_blackboards() {
    let folder = doubling();
    folder.write("unpacked/gradebook_CS1_Lab_2026-09-08-09-00-00/Lab_one_attempt_2026-09-07-09-00-00_a.py", RIGHT);
    folder.class("unpacked", &[]).exits(0);
    assert_eq!(folder.scores(), ["one=4"]);

    let [right, squares] = [RIGHT, SQUARES].map(str::as_bytes);
    let plain = download(&[("cs_one_2026-09-07-09-00-00_a.py", right), ("cs_two_2026-09-07-09-00-00_a.py", squares)]);
    assert_eq!(plain.scores(), ["cs_one_2026-09-07-09-00-00_a=4", "cs_two_2026-09-07-09-00-00_a=1"]);
    let canvas = download(&[("one_11_901_lab_2026-09-07-09-00-00_a.py", right), ("two_12_902_a.py", squares)]);
    assert_eq!(canvas.scores(), ["one=4", "two=1"]);
}

#[test]
fn a_number_that_ends_a_canvas_groups_name_is_no_id() {
    let folder = download(&[
        ("team_1_12_901_a.py", RIGHT.as_bytes()),
        ("team_2_1_902_a.py", SQUARES.as_bytes()),
        ("doesam_13_903_2026_lab.py", RIGHT.as_bytes()),
    ]);
    assert_eq!(["team_1", "team_2", "doesam"].map(|name| folder.row(name)["id"].clone()), ["12", "1", "13"]);
}

#[test]
fn a_brightspace_download_is_ordered_by_date_and_not_by_name() {
    let folder = download(&[
        ("31-7 - Student One - Sep 7, 2026 959 AM - lab.py", SQUARES.as_bytes()),
        ("31-7 - Student One - Oct 1, 2026 1201 PM - lab.py", RIGHT.as_bytes()),
        ("32-7 - Student Two - Sep 7, 2026 237 PM/lab/main.py", SQUARES.as_bytes()),
        ("33-7 - Student Three - 7 août 2026 1437 - lab.py", RIGHT.as_bytes()),
        ("33-7 - Student Three - 9 août 2026 1437 - lab.py", SQUARES.as_bytes()),
        ("34-7 - Student Four - 31 janv. 2026 1437 - lab.py", RIGHT.as_bytes()),
        ("34-7 - Student Four - 1 févr. 2026 1437 - lab.py", SQUARES.as_bytes()),
        ("35-7 - Student Five - 7 de sep de 2026 959 a. m. - lab.py", SQUARES.as_bytes()),
        ("35-7 - Student Five - 7 de sep de 2026 237 p. m. - lab.py", RIGHT.as_bytes()),
        ("index.html", b"<html>"),
    ]);
    assert_eq!(
        folder.scores(),
        ["Student Five=4", "Student Four=", "Student One=4", "Student Three=1", "Student Two=1"]
    );
    assert!(folder.row("Student Four")["reason"].contains("which is the latest"));
}

#[test]
fn files_uploaded_one_at_a_time_make_one_program() {
    let uses_random: &[u8] = b"import random\nprint(int(input()) * random.randint(2, 2))";
    let main: &[u8] = b"import util\nprint(util.twice(int(input())))";
    let folder = download(&[
        ("31-7 - One - Sep 7, 2026 237 PM - lab.py", main),
        ("31-7 - One - Sep 7, 2026 238 PM - util.py", b"def twice(n): return 2 * n"),
        ("32-7 - Two - Sep 7, 2026 237 PM - util.py", b"def twice(n): return 2 * n"),
        ("32-7 - Two - Sep 7, 2026 238 PM - lab.py", main),
        ("33-7 - Three - Sep 7, 2026 237 PM - random.py", uses_random),
        ("33-7 - Three - Sep 7, 2026 238 PM - random (2).py", uses_random),
    ]);
    assert_eq!(folder.scores(), ["One=4", "Three=4", "Two=4"]);
    assert!(folder.row("One")["reason"].contains("together with `lab.py`"));
}

#[test]
fn a_bad_archive_costs_only_its_own_student() {
    let folder = doubling();
    let bomb = zip([("main.py", vec![b'\n'; 65 << 20])]);
    let files: [(&str, &[u8]); 5] = [
        ("a/main.py", RIGHT.as_bytes()),
        ("b/../a/main.py", SQUARES.as_bytes()),
        ("c.zip", &zip([("../../c.py", RIGHT)])),
        ("d.zip", &bomb),
        ("../e.py", RIGHT.as_bytes()),
    ];
    let wrapped =
        files.map(|(name, bytes)| (if name == "../e.py" { name.into() } else { format!("all/{name}") }, bytes));
    folder.write("in/class.zip", zip(wrapped));
    folder.class("in/class.zip", &[]).exits(3).says("leads outside").says("limit of 64 MB");
    assert_eq!(folder.scores(), ["../e.py=", "a=4", "b=", "c=", "d="]);
}

#[test]
fn a_link_to_someone_elses_program_earns_nothing() {
    let folder = doubling();
    folder.write("class/a.py", RIGHT);
    std::os::unix::fs::symlink("a.py", folder.path().join("class/b.py")).unwrap();
    folder.class("class", &[]).exits(3);
    assert_eq!(folder.scores(), ["a=4", "b="]);
}

#[test]
fn a_missing_toolchain_is_no_zero_and_is_tried_again() {
    let folder = doubling();
    folder.write("class/a.py", RIGHT);
    let mut without_python = folder.command();
    without_python.args(["class", "class", "--exercise", "exercise", "--out", "out"]).env("PATH", folder.path());
    crate::support::Run::of(&mut without_python).exits(2);
    assert_eq!((&*folder.row("a")["score"], &*folder.row("a")["status"]), ("", "fault"));
    folder.class("class", &[]).exits(0);
    assert_eq!(folder.scores(), ["a=4"]);
}

#[test]
fn a_submission_without_source_waits_for_a_person() {
    let folder = Folder::with_cases(&format!("{DOUBLING}\n[[case]]\nname = 'comments'\nsource = {{ comments = 1 }}\n"));
    folder.write("class/a", "#!/bin/sh\nread n\necho $((n * 2))\n");
    folder.class("class", &[]).exits(3);
    let row = folder.row("a");
    assert_eq!(
        ["score", "max_score", "status", "earned", "pending"].map(|title| &*row[title]),
        ["", "5", "review", "4", "1"]
    );
}

#[test]
fn the_json_holds_what_run_gives_for_each_student() {
    let folder = doubling();
    folder.write_all("class", &[("a.py", RIGHT), ("b.py", SQUARES), ("c.pdf", PDF)]);
    folder.class("class", &[]);
    let results: Value = serde_json::from_str(&folder.read("out/results.json")).unwrap();
    assert_eq!(results["version"], 1);
    assert_eq!(results["students"][0]["grade"], folder.grade("class/a.py", RIGHT).json());
    assert_eq!(results["students"][1]["grade"]["cases"][1], folder.grade("class/b.py", SQUARES).json()["cases"][1]);
    assert!(results["students"][2]["score"].is_null());
}

#[test]
fn names_and_output_stay_text() {
    let folder = doubling();
    let markup = "input()\nprint('x <b && y> z </pre></script><script>')\n";
    folder.write_all(
        "class",
        &[("Doe, Sam \"Ace\".py", RIGHT), ("=1+1.py", RIGHT), ("<img src=x>\x1b[2J/<i>.py", markup)],
    );
    folder.class("class", &[]).exits(0);
    assert_eq!(folder.scores(), ["<img src=x>\\x1B[2J=0", "'=1+1=4", "Doe, Sam \"Ace\"=4"]);
    let results: Value = serde_json::from_str(&folder.read("out/results.json")).unwrap();
    for page in ["index.html", results["students"][0]["feedback"].as_str().unwrap()] {
        let page = folder.read(&format!("out/{page}"));
        assert!(page.contains("x &#60;b &#38;&#38; y&#62; z &#60;/pre&#62;"));
        assert!(["<img", "<i>.py", "<b &&", "</script><script>", "\x1b"].iter().all(|raw| !page.contains(raw)));
    }
}

#[test]
fn a_hidden_case_shows_to_the_instructor_alone() {
    let folder = doubling();
    folder.write("class/a.py", "n = int(input())\nprint(n * 2 if n < 9 else int(f'x{n}'))\n");
    folder.class("class", &[]).exits(0);
    assert!(folder.read("out/index.html").contains("7654321"));
    let feedback = folder.read("out/feedback/a.html");
    assert!(feedback.contains("hidden case") && !feedback.contains("7654321") && !feedback.contains("15308642"));
}

#[test]
fn the_instructors_own_files_are_neither_students_nor_overwritten() {
    let folder = doubling();
    folder.write("a.py", RIGHT);
    for _ in 0..2 {
        folder.class(".", &[]).exits(0);
        assert_eq!(folder.scores(), ["a=4"]);
    }
    folder.write("site/index.html", "mine");
    folder.grader(&["class", ".", "--exercise", "exercise", "--out", "site"]).exits(2).says("would be overwritten");
    assert_eq!(folder.read("site/index.html"), "mine");
    folder.class("a.py", &[]).exits(2).says("neither a folder nor a zip");
}
