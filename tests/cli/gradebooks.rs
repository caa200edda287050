//! The instructor's own files: a gradebook to fill in, and adjustments.

use crate::classroom::{PDF, RIGHT, SQUARES, doubling};
use crate::support::Folder;

/// `@` marks the cells that are to get 4, then 1.
const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (8),Test (9),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,4.00,(read only)
\"Doe, Sam \"\"Ace\"\"\",11,007,one,\"A\",1.50,@,
\"Doe, Sam \"\"Ace\"\"\",12,008,two,A,,@,
\"Three, Élève\",13,009,three,A,,3.00,
\"Four, Student\",14,010,four,A,,,
\"Five, Student\",15,011,five,A,,EX,
\"Student, Test\",99,,x,A,,,
";

fn canvas_class() -> Folder {
    let folder = doubling();
    let files = [
        ("doesamace_11_1_a.py", RIGHT),
        ("doesamace_12_2_a.py", SQUARES),
        ("threeélève_13_3_a.pdf", PDF),
        ("fivestudent_15_4_a.py", RIGHT),
    ];
    folder.write_all("class", &files);
    folder
}

fn filled(book: &str, [first, second]: [&str; 2]) -> String {
    book.replacen('@', first, 1).replacen('@', second, 1)
}

fn gradebook(folder: &Folder) -> Vec<u8> {
    std::fs::read(folder.path().join("out/gradebook.csv")).unwrap()
}

#[test]
fn only_final_scores_go_in_however_the_file_was_saved() {
    let folder = canvas_class();
    let savings: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace(',', ";").replace("; ", ", ").replace('.', ",").into(),
        |text| text.replace(',', "\t").trim_end().into(),
        |text| format!("Autumn term\n\n{text},,,\n\n").into(),
        |text| text.chars().map(|character| character as u8).collect(),
    ];
    for save in savings {
        folder.write("book.csv", save(&filled(CANVAS, ["", "2.00"])));
        folder.class("class", &["--gradebook", "book.csv"]).exits(3).says("2 filled in under `Test (9)`");
        assert_eq!(gradebook(&folder), save(&filled(CANVAS, ["4", "1"])));
    }
    assert_eq!((&*folder.row("Four, Student")["status"], &*folder.row("Four, Student")["score"]), ("missing", ""));
    assert_eq!(folder.grades().len(), 5);
}

#[test]
fn scores_are_scaled_to_the_columns_maximum() {
    let folder = canvas_class();
    let book = CANVAS.replace("4.00", "10");
    folder.write("book.csv", filled(&book, ["", ""]));
    folder.class("class", &["--gradebook", "book.csv"]).says("scaled from 4 points to 10");
    assert_eq!(gradebook(&folder), filled(&book, ["10", "2.5"]).as_bytes());
}

#[test]
fn a_column_is_never_guessed() {
    let folder = canvas_class();
    let book = CANVAS.replace("Test (9)", "Lab 2 (9)");
    folder.write("book.csv", filled(&book, ["", ""]));
    folder.class("class", &["--gradebook", "book.csv"]).exits(2).says("--column among `Quiz (8)`, `Lab 2 (9)`");
    assert!(!folder.path().join("out").exists());
    folder.class("class", &["--gradebook", "book.csv", "--column", "lab 2"]).exits(3);
    assert_eq!(gradebook(&folder), filled(&book, ["4", "1"]).as_bytes());
}

#[test]
fn a_plain_folder_is_matched_by_login_and_never_by_a_shared_name() {
    let folder = doubling();
    folder.write_all("class", &[("one.py", RIGHT), ("two.py", SQUARES), ("Sam Ace Doe.py", RIGHT)]);
    folder.write("book.csv", filled(CANVAS, ["", ""]));
    folder.class("class", &["--gradebook", "book.csv"]).exits(3).says("enter them yourself: - Sam Ace Doe");
    assert_eq!(gradebook(&folder), filled(CANVAS, ["4", "1"]).as_bytes());
}

#[test]
fn a_moodle_worksheet_is_filled_in_any_language() {
    let folder = doubling();
    folder.write_all(
        "class",
        &[("One_21_assignsubmission_file/a.py", RIGHT), ("Two_22_assignsubmission_file/a.py", SQUARES)],
    );
    let english = "Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified (grade)\"
\"Participant 21\",One,\"Submitted\nlate\",@,10.00,-\n\"Participant 22\",Two,Submitted,\"@\",10.00,-\n";
    let german = "ID,Name,Bewertung,Bestwertung\nTeilnehmer/in21,One,@,\"10,00\"\nTeilnehmer/in22,Two,@,\"10,00\"\n";
    for (book, options, scores) in [
        (english, &[][..], ["10", "2.5"]),
        (german, &[], ["10", "\"2,5\""]),
        (german, &["--column", "Bewertung"], ["10", "\"2,5\""]),
    ] {
        folder.write("book.csv", filled(book, ["", ""]));
        folder.class("class", &[&["--gradebook", "book.csv"], options].concat()).exits(0);
        assert_eq!(gradebook(&folder), filled(book, scores).as_bytes());
    }
}

#[test]
fn a_moodle_teams_score_goes_to_its_members() {
    let folder = doubling();
    folder.write("class/Team A_23_assignsubmission_file/a.py", RIGHT);
    let book = "Identifier,Full name,Group,Grade,Maximum Grade
Participant 21,One,Team A,@,4\nParticipant 22,Two,Team A,@,4\nParticipant 23,Three,Team B,,4\n";
    folder.write("book.csv", filled(book, ["", ""]));
    folder.class("class", &["--gradebook", "book.csv"]);
    assert_eq!(gradebook(&folder), filled(book, ["4", "4"]).as_bytes());
}

#[test]
fn adjustments_survive_regrading_and_reach_every_output() {
    let folder = canvas_class();
    folder.write("book.csv", filled(CANVAS, ["", ""]));
    folder.class("class", &["--gradebook", "book.csv"]).exits(3);
    let decisions =
        "11,,,-0.5,Late\ndoesamace (12),large,2,,Agreed\n12,,,0.25,\n13,,3,,On paper\n\"Four, Student\",,0,,\n";
    folder.write("out/adjustments.csv", folder.read("out/adjustments.csv") + decisions);
    for options in [&[][..], &["--regrade"]] {
        folder.class("class", &[&["--gradebook", "book.csv"], options].concat()).exits(0);
        assert_eq!(
            folder.scores(),
            ["Four, Student=0", "doesamace (11)=3.5", "doesamace (12)=3.25", "fivestudent=4", "threeélève=3"]
        );
    }
    let expected = filled(CANVAS, ["3.5", "3.25"]).replace("3.00", "3").replace("four,A,,,", "four,A,,0,");
    assert_eq!(gradebook(&folder), expected.as_bytes());
    assert!(folder.read("out/feedback/threeélève.html").contains("Score set to 3: On paper"));
}

#[test]
fn a_mistake_in_the_adjustments_is_named_with_its_line() {
    let folder = canvas_class();
    for (line, message) in [
        ("fivestudnet,,1,,", "did you mean `fivestudent`?"),
        ("doesamace,,1,,", "could be any of `doesamace (11)`, `doesamace (12)`"),
        ("15,fiv,1,,", "did you mean `five`?"),
        ("15,,40,,", "not between 0 and 4"),
        ("15,,one,,", "`one` is not a number"),
        ("15,,1,5,,", "`add` goes on a line of its own"),
        ("15,,,1,Late, again", "put quotes around"),
        ("11,,2,,", "an earlier line already sets"),
        ("15,,1,,\"open", "never closed"),
    ] {
        folder.write("mine.csv", format!("student,case,score,add,comment\n11,,1,,\n{line}\n"));
        folder.class("class", &["--adjustments", "mine.csv"]).exits(2).says("mine.csv, line 3:").says(message);
    }
}

#[test]
fn numbers_may_have_an_exponent() {
    let folder = canvas_class();
    let book = CANVAS.replace("4.00", "1.00E+01");
    folder.write("book.csv", filled(&book, ["", ""]));
    folder.write("mine.csv", "student,case,score,add,comment\n11,,,-5E-01,\n12,,2e0,,\n");
    folder.class("class", &["--gradebook", "book.csv", "--adjustments", "mine.csv"]).exits(3);
    assert_eq!(gradebook(&folder), filled(&book, ["8.75", "5"]).as_bytes());
}

#[test]
fn the_adjustments_may_have_columns_of_the_instructors_own() {
    let folder = canvas_class();
    folder.write("mine.csv", "row,student,case,score,add,comment,marker\n1,11,,3,,,TA\n");
    folder.class("class", &["--adjustments", "mine.csv"]).exits(3);
    assert_eq!(folder.row("doesamace (11)")["score"], "3");
    folder.write("mine.csv", "student,case,score,ad,comment\n11,,,1,Bonus\n");
    folder.class("class", &["--adjustments", "mine.csv"]).exits(2).says("the column `ad` is unknown");
}

#[test]
fn a_columns_id_may_be_in_full_width_brackets() {
    let folder = canvas_class();
    let book = CANVAS.replace("Test (9)", "Test（9）");
    folder.write("book.csv", filled(&book, ["", ""]));
    folder.class("class", &["--gradebook", "book.csv"]).exits(3);
    assert_eq!(gradebook(&folder), filled(&book, ["4", "1"]).as_bytes());
}

#[test]
fn adding_to_no_grade_is_pointed_to_score() {
    let folder = canvas_class();
    folder.write("mine.csv", "student,case,score,add,comment\n13,,,2,\n");
    folder.class("class", &["--adjustments", "mine.csv"]).exits(3).says("no grade to add to: use `score`");
    assert_eq!(folder.row("threeélève")["score"], "");
}

#[test]
fn a_scaled_score_below_full_stays_below_full() {
    let folder = canvas_class();
    let book = CANVAS.replace("4.00", "1").replace("Points Possible", "Mögliche Punkte");
    folder.write("book.csv", filled(&book, ["", ""]));
    folder.write("mine.csv", "student,score\n12,3.99\n");
    folder.class("class", &["--gradebook", "book.csv", "--adjustments", "mine.csv"]).exits(3);
    assert_eq!(gradebook(&folder), filled(&book, ["1", "0.99"]).as_bytes());
}

#[test]
fn a_bonus_is_cut_to_what_moodle_takes() {
    let folder = doubling();
    folder.write("class/One_21_assignsubmission_file/a.py", RIGHT);
    folder.write("book.csv", "Identifier,Full name,Grade,Maximum Grade\nParticipant 21,One,,10\n");
    folder.write("mine.csv", "student,add\nOne,1\n");
    folder
        .class("class", &["--gradebook", "book.csv", "--adjustments", "mine.csv"])
        .exits(0)
        .says("cut to the maximum");
    assert!(gradebook(&folder).ends_with(b"One,10,10\n"));
}

#[test]
fn a_whole_courses_export_is_read_by_its_structure() {
    let folder = doubling();
    folder.write_all("class", &[("sdoe.py", RIGHT), ("Ann Roe.py", SQUARES)]);
    let blackboard =
        "Achternaam,Voornaam,Gebruikersnaam,Quiz [Totaal punten: 5 Score] |8,Test [Totaal punten: 100 Score] |9
Doe,Sam,sdoe,5,@\nRoe,Ann,aroe,,@\nTotaal,,,5,\n";
    let brightspace =
        "OrgDefinedId,Username,Nom,Prénom,Test Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator
#1,#sdoe,Doe,Sam,@,#\n#2,#aroe,Roe,Ann,@,#\n";
    let moodle = "Vorname,Nachname,ID-Nummer,Institution,Login,Aufgabe: Quiz (Punkte),Aufgabe: Test (Punkte)
Sam,Doe,1,,sdoe,-,@\nAnn,Roe,2,,aroe,-,@\n";
    for (book, scores) in [(blackboard, ["100", "25"]), (brightspace, ["20", "5"]), (moodle, ["4", "1"])] {
        folder.write("book.csv", filled(book, ["", ""]));
        let run = folder.class("class", &["--gradebook", "book.csv"]);
        assert_eq!(run.exits(0).stdout.contains("states no maximum"), book == moodle);
        assert_eq!(gradebook(&folder), filled(book, scores).as_bytes());
    }
    folder.write("book.csv", filled(moodle, ["", "80"]));
    folder.class("class", &["--gradebook", "book.csv"]).exits(2).says("line 3: the file states no maximum");
    folder.write("book.csv", filled(moodle, ["", "2 %"]));
    folder.class("class", &["--gradebook", "book.csv"]).exits(2).says("shows percentages");
}

#[test]
fn a_sheet_of_no_known_layout_is_refused() {
    let folder = doubling();
    folder.write_all("class", &[("1.py", RIGHT), ("2.py", SQUARES)]);
    for book in ["Who,Room,Lab 1,Lab 2\nSam,B1,,10\nAnn,B2,,10\n", "Login,Who,Lab 1,Lab 2\ns1,Sam,,10\ns2,Ann,,10\n"] {
        folder.write("book.csv", book);
        folder.class("class", &["--gradebook", "book.csv", "--column", "Lab 1"]).exits(2).says("book.csv: it");
    }
}

#[test]
fn accents_survive_excels_plain_csv() {
    let folder = canvas_class();
    folder.write("mine.csv", b"student,score,comment\nthree\xe9l\xe8ve,3,Tr\xe8s bien\n");
    folder.class("class", &["--adjustments", "mine.csv"]).exits(0);
    assert!(folder.row("threeélève")["reason"].contains("Très bien"));
}

#[test]
fn a_worksheet_may_have_its_columns_in_any_order_and_stays_in_one_encoding() {
    let folder = doubling();
    folder.write("class/Zoé_21_assignsubmission_file/a.py", RIGHT);
    folder
        .write("book.csv", b"Feedback comments,Identifier,Full name,Maximum Grade,Grade\n,Participant 21,Zo\xe9,4,\n");
    folder.write("mine.csv", "student,score,comment\nZoé,,Très bien\n");
    folder.class("class", &["--gradebook", "book.csv", "--adjustments", "mine.csv"]).exits(0);
    assert!(folder.read("out/gradebook.csv").ends_with("Très bien,Participant 21,Zoé,4,4\n"));
}

#[test]
fn a_draft_and_a_grade_that_is_replaced_are_pointed_out() {
    let folder = doubling();
    for name in ["A_1", "B_2", "C_3"] {
        folder.write(format!("class/{name}_assignsubmission_file/a.py"), RIGHT);
    }
    let lines =
        "Participant 1,A,Draft (not submitted),,4\nParticipant 2,B,Submitted,3.00,4\nParticipant 3,C,Submitted,4.00,4";
    folder.write("book.csv", format!("Identifier,Full name,Status,Grade,Maximum Grade\n{lines}"));
    let run = || folder.class("class", &["--gradebook", "book.csv"]);
    run().exits(0).says("- A: Moodle has it as a draft").says("the grade that the file has for B (3.00). To keep");

    folder.write("out/adjustments.csv", "student,score,comment\nA,,Accepted\nB,3,");
    run().exits(0).never_says("draft").never_says("replaces");
}
