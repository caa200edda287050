//! A grade goes on its own student's line of a gradebook, or on none.

use crate::classroom::{RIGHT, SQUARES, doubling};
use crate::support::{Folder, Run};

/// Grades the files with this gradebook, whose `?` marks each student's grade. Checks what those cells then hold.
#[track_caller]
fn fill(files: &[(&str, &str)], book: &str, grades: &[&str]) -> (Folder, Run) {
    let folder = doubling();
    folder.write_all("class", files);
    folder.write("book.csv", book.replace('?', ""));
    let run = folder.class("class", &["--gradebook", "book.csv"]);
    assert_ne!(run.code, Some(2), "{run:?}");
    let expected = grades.iter().fold(book.to_owned(), |book, grade| book.replacen('?', grade, 1));
    assert_eq!(folder.read("out/gradebook.csv"), expected);
    (folder, run)
}

#[track_caller]
fn refused(files: &[(&str, &str)], book: &str, message: &str) {
    let folder = doubling();
    folder.write_all("class", files);
    folder.write("book.csv", book.replace('?', ""));
    folder.class("class", &["--gradebook", "book.csv"]).exits(2).says(message);
}

fn canvas(lines: &str) -> String {
    format!("Student,ID,SIS Login ID,Section,Test (9)\n    Points Possible,,,,4\n{lines}")
}

/// With a column for each student's team, and one for the marker.
fn worksheet(teams: [&str; 3]) -> String {
    let line = |(team, (id, name))| format!("Teilnehmer/in{id},{name},Abgegeben,{team},Kim Poe,?,4,Ja\n");
    let lines: String = teams.into_iter().zip([(7, "Ann Roe"), (8, "Sam Doe"), (9, "Kim Poe")]).map(line).collect();
    format!("ID,Vollständiger Name,Status,Gruppe,Bewerter/in,Bewertung,Bestwertung,Änderbar\n{lines}")
}

const TEAMS: [(&str, &str); 2] =
    [("Team 1_7_assignsubmission_file/a.py", RIGHT), ("Team 2_8_assignsubmission_file/a.py", SQUARES)];

#[test]
fn a_moodle_teams_id_is_never_taken_for_a_participants() {
    fill(&TEAMS, &worksheet(["Team 2", "Team 1", "Team 1"]), &["1", "4", "4"]).1.exits(0);
    let (folder, run) = fill(&TEAMS, &worksheet(["Team 1", "Team 3", "Team 1"]), &["4", "", "4"]);
    run.exits(3).says("Team 2: it fits no line");
    assert_eq!(folder.row("Sam Doe")["status"], "missing");
    refused(&TEAMS, &worksheet(["", "", ""]), "none of its students");
    refused(&TEAMS, "Identifier,Full name,Grade,Maximum Grade\nParticipant 7,Ann Roe,,4\n", "none of its students");
}

#[test]
fn teams_with_like_names_are_kept_apart() {
    let files = [("C++_1_assignsubmission_file/a.py", RIGHT), ("Team 11_2_assignsubmission_file/a.py", SQUARES)];
    fill(&files, &worksheet(["C++", "C#", "Team 1.1"]), &["4", "", ""]).1.says("Team 11: it fits no line");
    fill(&files, &worksheet(["C++", "Team 11", "Team 1/1"]), &["4", "", ""])
        .1
        .says("could be that of `Sam Doe` (8) or");
}

#[test]
fn a_marker_who_is_also_a_student_is_no_team() {
    let files = [("Kim Poe_9_assignsubmission_file/a.py", RIGHT)];
    fill(&files, &worksheet(["", "", ""]), &["", "", "4"]);
}

#[test]
fn blind_marking_in_moodle_goes_by_id() {
    let files = [("Teilnehmerin_8_assignsubmission_file/a.py", RIGHT)];
    let book = "ID,Status,Bewertung,Bestwertung\nTeilnehmer/in7,Keine Abgabe,?,4\nTeilnehmer/in8,Abgegeben,?,4\n";
    assert_eq!(fill(&files, book, &["", "4"]).0.row("Teilnehmer/in7")["status"], "missing");
}

#[test]
fn canvas_may_export_the_halves_of_a_name_apart() {
    let book = "LastName,FirstName,ID,SIS Login ID,Section,Test (9)\n    Points Possible,,,,,8
Doe,Sam,11,sd,A,?\nDoe,Sam,12,sd2,A,?\nRoe,Ann,13,ar,A,?\n";
    let (folder, _) = fill(&[("doesam_12_1_a.py", RIGHT)], book, &["", "8", ""]);
    assert_eq!(folder.row("Roe, Ann")["status"], "missing");
}

#[test]
fn the_other_members_of_a_canvas_group_are_not_missing() {
    let book = canvas("\"Doe, Sam\",11,sd,A,?\n\"Roe, Ann\",12,ar,A,?\n\"Poe, Kim\",13,kp,A,?\n");
    let (folder, run) = fill(&[("owls_12_1_a.py", RIGHT), ("poekim_13_2_a.py", SQUARES)], &book, &["", "4", "1"]);
    run.exits(3).says("Canvas gives it to the others").never_says("Nothing was handed in");
    assert_eq!(folder.scores(), ["owls=4", "poekim=1"]);

    folder.write("mine.csv", "student,score\n11,4\n");
    folder.class("class", &["--gradebook", "book.csv", "--adjustments", "mine.csv"]).exits(0);
    assert!(folder.read("out/gradebook.csv").contains("11,sd,A,4"));
}

#[test]
fn canvas_test_student_and_those_not_assigned_owe_nothing() {
    let hash = "0123456789abcdef0123456789abcdef01234567";
    let book =
        canvas(&format!("\"Doe, Sam\",11,sd,A,?\n\"Roe, Ann\",12,ar,A,N/A\n\"prueba, Estudiante de\",99,{hash},A,?\n"));
    let sam = ("doesam_11_1_a.py", RIGHT);
    fill(&[sam], &book, &["4", ""]).1.exits(0);
    fill(&[sam, ("estudiantedeprueba_99_2_a.py", SQUARES)], &book, &["4", "1"]).1.exits(0);
    fill(&[sam, ("studenttest_99_2_a.py", SQUARES)], &canvas("\"Doe, Sam\",11,sd,A,?\n"), &["4"]).1.exits(0);
}

#[test]
fn an_anonymous_id_is_never_taken_for_a_students() {
    let files = [("anon_x7Kq2_1_a.py", RIGHT), ("anon_48213_2_a.py", RIGHT)];
    refused(&files, &canvas("\"Doe, Sam\",48213,sd,A,N/A\n"), "the download is anonymous");
}

#[test]
fn a_name_that_two_people_could_have_is_neithers() {
    let book =
        canvas("\"Li, Wei\",11,a1,A,?\n\"Wei, Li\",12,a2,A,?\n\"Doe, Sam\",13,s.doe,A,?\n\"Doe, Sue\",14,sdoe,A,?\n");
    let (folder, run) =
        fill(&[("Li Wei.py", RIGHT), ("s.doe.py", RIGHT), ("sdoe.py", SQUARES)], &book, &["", "", "4", "1"]);
    run.exits(3)
        .says("Li Wei: it could be that of `Li, Wei` (11) or `Wei, Li` (12)")
        .never_says("Nothing was handed in");
    assert_eq!(folder.grades().len(), 3);

    let (_, run) = fill(&[("Sam Doe.py", RIGHT), ("s.doe.py", SQUARES)], &book, &["", "", "", ""]);
    run.exits(3).says("Sam Doe: `s.doe` fits the same line");
}

#[test]
fn a_decision_on_an_absent_student_does_not_reach_their_namesake() {
    let book = "First name,Last name,ID number,Test\nAnn,Roe,1,?\nSam,Doe,2,?\nSam,Doe,3,?\n";
    let (folder, _) = fill(&[("Ann Roe.py", RIGHT)], book, &["4", "", ""]);
    folder.write("mine.csv", "student,score\n3,2\n");
    folder.class("class", &["--gradebook", "book.csv", "--adjustments", "mine.csv"]).exits(3);
    assert!(folder.read("out/gradebook.csv").ends_with("Sam,Doe,2,\nSam,Doe,3,2\n"));
}

#[test]
fn an_id_that_a_spreadsheet_rounded_is_refused() {
    refused(&[("doesam_12345611_1_a.py", RIGHT)], &canvas("\"Doe, Sam\",1.23456E+11,sd,A,\n"), "has rounded the id");
}
