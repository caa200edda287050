//! What goes back to the platform, and what goes to the tools that compare programs.

use std::io::Read;
use std::process::Command;

use crate::classroom::{DOUBLING, PDF, RIGHT, SQUARES, doubling};
use crate::late_work::WORKSHEET;
use crate::support::{Folder, Run, needs};

fn feedback_zip(folder: &Folder) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(folder.path().join("out/feedback.zip")).unwrap()).unwrap();
    let entry = |index| {
        let (mut entry, mut text) = (zip.by_index(index).unwrap(), String::new());
        entry.read_to_string(&mut text).unwrap();
        (entry.name().unwrap().into_owned(), text)
    };
    (0..folder.grades().len()).map(entry).collect()
}

#[test]
fn each_page_is_named_as_its_platforms_upload_needs() {
    needs!("python3");
    for (handed_in, returned) in [
        (&["Sam Doe_77_assignsubmission_file/a.py"][..], &["Sam Doe_77_assignsubmission_file_feedback.html"][..]),
        (&["Sam Doe_77_assignsubmission_file_a.py"], &["Sam Doe_77_assignsubmission_file_feedback.html"]),
        (&["doesam_LATE_12_345_a_1.py"], &["doesam_LATE_12_345_feedback.html"]),
        (&["team_1_12_345_a.py", "team_2_13_346_a.py"], &["team1_12_345_feedback.html", "team2_13_346_feedback.html"]),
        (&["12-34 - Sam Doe - Sep 7, 2026 237 PM/a.py"], &["12-34 - Sam Doe - Sep 7, 2026 237 PM - feedback.html"]),
        (&["sam.py"], &["sam.html"]),
    ] {
        let folder = doubling();
        handed_in.iter().for_each(|name| _ = folder.write(format!("class/{name}"), SQUARES));
        folder.class("class", &[]).exits(0);
        let (names, pages): (Vec<_>, Vec<_>) = feedback_zip(&folder).into_iter().unzip();
        assert_eq!(names, returned);
        assert!(pages[0].contains("of 4 points") && !pages[0].contains("7654321"));
    }
}

#[test]
fn moodles_feedback_column_is_filled_with_text_and_never_overwritten() {
    needs!("python3");
    let folder = doubling();
    folder
        .write_all("class", &[("A_1_assignsubmission_file_a.py", SQUARES), ("B_2_assignsubmission_file_b.py", RIGHT)]);
    let lines = "Participant 1,A,Submitted,,4.00,Yes,-,-,Score: 0 of 4\nParticipant 2,B,Submitted,,4.00,Yes,-,-,Mine\n";
    folder.write("sheet.csv", format!("{WORKSHEET}{lines}"));
    folder.write("out/adjustments.csv", "student,case,score,add,comment\nA,,,,\"Use <b>, \"\"twice\"\"\"");
    folder.class("class", &["--gradebook", "sheet.csv"]).exits(0);
    let comment = "\"Score: 1 of 4<br>small: 1 of 2<br>large: 0 of 2<br>Comment: Use &lt;b&gt;, \"\"twice\"\"\"";
    let filled =
        format!("Participant 1,A,Submitted,1,4.00,Yes,-,-,{comment}\nParticipant 2,B,Submitted,4,4.00,Yes,-,-,Mine\n");
    assert_eq!(folder.read("out/gradebook.csv"), format!("{WORKSHEET}{filled}"));
}

#[test]
fn compare50_reads_the_sources_which_hold_no_provided_file() {
    needs!("python3", "compare50");
    let folder = Folder::with_cases(&format!("provide = 'course.py'\n{DOUBLING}"));
    folder.write("exercise/course.py", "TWO = 2");
    let long: String =
        (0..20).map(|n| format!("def step{n}(total):\n    return total + {n} * len(str(total))\n")).collect();
    let copied = format!("{long}{RIGHT}");
    let files = [
        ("one/main.py", &*copied),
        ("one/course.py", "TWO = 2"),
        ("two.py", &copied),
        ("own.py", SQUARES),
        ("none.pdf", PDF),
    ];
    folder.write_all("class", &files);
    folder.class("class", &[]).exits(3);
    let found = walkdir::WalkDir::new(folder.path().join("out/source")).min_depth(2).sort_by_file_name();
    assert_eq!(
        Vec::from_iter(found.into_iter().map(|it| it.unwrap().file_name().to_owned())),
        ["main.py", "own.py", "two.py"]
    );

    Run::of(Command::new("sh").args(["-c", "compare50 out/source/* -o similar"]).current_dir(folder.path())).exits(0);

    let best = folder.read("similar/match_1.html");
    assert!(best.contains("main.py") && best.contains("two.py"));
    std::fs::remove_dir_all(folder.path().join("class/one")).unwrap();
    folder.class("class", &[]).exits(3);
    assert!(!folder.path().join("out/source/one").exists());
}
