//! What late work costs, by each platform's times.

use crate::classroom::{DOUBLING, PDF, RIGHT};
use crate::support::{Folder, needs};

pub const POLICY: &str =
    "[late]\ndue = '2027-03-01 23:59'\npercent_per_day = 10\ngrace_minutes = 15\ncap_percent = 50\n";
pub const WORKSHEET: &str = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments\n";

/// The exercise is worth 10.
fn class_of(names: &[&str]) -> Folder {
    let folder = Folder::with_cases(&format!("total_points = 10\n{POLICY}{DOUBLING}"));
    names.iter().for_each(|name| _ = folder.write(format!("class/{name}"), RIGHT));
    folder
}

#[test]
fn each_day_begun_costs_after_the_grace_and_up_to_the_cap() {
    needs!("python3");
    let times =
        ["03-01-23-59-59", "03-02-00-14-30", "03-02-00-15-00", "03-02-23-59-00", "03-03-00-00-00", "04-01-09-00-00"];
    let names: Vec<_> =
        ('a'..).zip(times).map(|(user, time)| format!("Lab_{user}_attempt_2027-{time}_main.py")).collect();
    let folder = class_of(&Vec::from_iter(names.iter().map(String::as_str)));
    folder.class("class", &[]).exits(0);
    assert_eq!(folder.scores(), ["a=10", "b=10", "c=9", "d=9", "e=8", "f=5"]);
    assert_eq!([&folder.row("b")["late"], &folder.row("c")["late"]], ["", "late"]);
    assert!(folder.read("out/feedback/e.html").contains("Late by 2 days: -2, which is 20% of the points."));

    folder.write("out/adjustments.csv", "student,extension,days_late\nd,1,\ne,1.0,\nf,,3");
    folder.class("class", &[]).exits(0).says("6 unchanged");
    assert_eq!(folder.scores(), ["a=10", "b=10", "c=9", "d=10", "e=10", "f=7"]);
}

#[test]
fn canvas_has_only_a_flag_and_a_penalty_of_its_own() {
    needs!("python3");
    let folder = class_of(&["roeal_1_11_main.py", "poebo_LATE_2_12_main.py"]);
    folder.write("book.csv", "Student,ID,Section,Test (5)\nPoints Possible,,,10\n\"Roe, Al\",1,A,\n\"Poe, Bo\",2,A,\n");
    folder.class("class", &["--gradebook", "book.csv"]).exits(0).says("Turn off Canvas's own late policy");
    assert_eq!(folder.scores(), ["poebo=9", "roeal=10"]);
    folder.class("class", &[]).says("poebo: Canvas does not say how late");
    folder.write("out/adjustments.csv", "student,days_late\npoebo,0");
    folder.class("class", &[]).exits(0).never_says("For a person");
    assert_eq!(folder.scores(), ["poebo=10", "roeal=10"]);
}

#[test]
fn moodle_has_its_times_and_extensions_in_the_worksheet() {
    needs!("python3");
    let extension = "Submitted for grading - Extension granted until: Thursday, 4 March 2027, 11:59 PM";
    let lines = [
        ("A", "Submitted for grading", "Monday, 1 March 2027, 9:05 PM"),
        ("B", "Submitted for grading - 1 day 9 hours late", "Wednesday, 3 March 2027, 9:05 AM"),
        ("C", extension, "Wednesday, 3 March 2027, 9:05 AM"),
        ("D", "Submitted for grading", "Tuesday, 2 March 2027, 09:05"),
        ("E", "Submitted for grading", "2. maaliskuuta 2027, 09:05"),
    ];
    let names: Vec<_> =
        (1..).zip(lines).map(|(id, (name, ..))| format!("{name}_{id}_assignsubmission_file/main.py")).collect();
    let folder = class_of(&Vec::from_iter(names.iter().map(String::as_str)));
    let line = |(id, (name, status, time))| format!("Participant {id},{name},\"{status}\",,10.00,Yes,\"{time}\",-,\n");
    folder.write("sheet.csv", WORKSHEET.to_owned() + &String::from_iter((1..).zip(lines).map(line)));

    folder.class("class", &[]).exits(2).says("give its grading worksheet");
    folder
        .class("class", &["--gradebook", "sheet.csv"])
        .exits(3)
        .says("cannot read the date `2. maaliskuuta 2027, 09:05`");

    assert_eq!(folder.scores(), ["A=10", "B=8", "C=10", "D=9", "E="]);

    folder.write("sheet.csv", WORKSHEET.to_owned() + &String::from_iter((1..4).zip(lines).map(line)));
    folder.class("class", &["--gradebook", "sheet.csv"]).exits(3).says("No line of the worksheet says when");
    assert_eq!(folder.scores(), ["A=10", "B=8", "C=10", "D=", "E="]);
}

#[test]
fn a_later_attempt_that_holds_no_program_makes_nothing_late() {
    needs!("python3");
    let folder = class_of(&["Lab_a_attempt_2027-03-01-12-00-00_main.py"]);
    folder.write("class/Lab_a_attempt_2027-03-04-12-00-00_notes.pdf", PDF);
    folder.class("class", &[]).exits(0);
    assert_eq!(folder.scores(), ["a=10"]);
}

#[test]
fn a_worksheets_times_are_known_by_their_titles() {
    needs!("python3");
    let (folder, time) = (class_of(&["A_1_assignsubmission_file/main.py"]), "3 March 2027 9:05 AM");
    let run = |title| {
        let titles = format!("Identifier,Full name,Maximum Grade,Last modified ({title}),Grade");
        folder.write("sheet.csv", format!("{titles}\nParticipant 1,A,10,{time},\n"));
        folder.class("class", &["--gradebook", "sheet.csv"])
    };
    run("grade").exits(2).says("give its grading worksheet");
    run("submission").exits(0);
    assert_eq!(folder.scores(), ["A=8"]);
}
