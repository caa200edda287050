//! Requirements that a person marks.

use crate::classroom::{DOUBLING, PDF, RIGHT, doubling};
use crate::support::{Folder, needs};

pub const STYLE: &str = "[[requirement]]\nname = 'style'\npoints = 4\nmanual = true
rubric = [{ comment = 'Good names', points = 3 }, { comment = 'Tidy', points = 1 }, { comment = 'Dead code', points = -2 }]\n";

fn class_with(adjustments: &str) -> Folder {
    let folder = Folder::with_cases(&format!("{STYLE}{DOUBLING}"));
    folder.write("class/a.py", format!("n = 0\n{RIGHT}"));
    folder.write("out/adjustments.csv", format!("student,case,score,add,comment,line\n{adjustments}"));
    folder
}

#[test]
fn a_mark_is_pending_until_it_is_given() {
    needs!("python3");
    let folder = class_with("");
    folder.class("class", &[]).exits(3).says("`style` is not marked yet");
    let row = folder.row("a");
    assert_eq!(["score", "earned", "pending", "max_score"].map(|title| &row[title]), ["", "4", "4", "8"]);
    folder
        .report("main.py", RIGHT)
        .exits(3)
        .says("style up to 4, marked by a person")
        .says("4 of 8, and 4 more pending");
    folder.grader(&["bundle", "exercise", "--out", "copy"]).exits(0);
    folder.grader(&["run", "main.py", "--exercise", "copy"]).exits(0);
}

#[test]
fn a_mark_is_a_score_or_the_sum_of_its_ticks() {
    needs!("python3");
    for (lines, total) in [
        ("a,style,2.5", "6.5"),
        ("a,style,50%", "6"),
        ("a,style: Good names\na,Style: tidy", "8"),
        ("a,style: Good names\na,style: Dead code", "5"),
        ("a,style: Dead code", "4"),
        ("a,style: Tidy\na,style,3", "7"),
        ("a,style,4\na,,,-25%", "6"),
    ] {
        let folder = class_with(lines);
        folder.class("class", &[]).exits(0);
        assert_eq!(folder.row("a")["score"], total, "{lines}");
    }
}

#[test]
fn a_mark_cannot_pass_its_maximum() {
    needs!("python3");
    class_with("a,style,7").class("class", &[]).exits(2).says("not between 0 and 4");
    class_with("a,style,,3").class("class", &[]).exits(2).says("goes on a line of its own");
    class_with("a,style: Tidy\na,style: Tidy").class("class", &[]).exits(2).says("already ticks");
}

#[test]
fn the_student_reads_the_ticks_and_the_comments_on_their_lines() {
    needs!("python3");
    let folder = class_with("a,style: Good names\na,,,,Never <used>,a.py:1");
    folder.class("class", &[]).exits(0);
    let page = folder.read("out/feedback/a.html");
    assert!(page.contains("<code>style</code> +3: Good names") && page.contains("0 of 1: Tidy"), "{page}");
    assert!(page.contains("<li>n = 0\n<p class=\"note\">Never &#60;used&#62;</p></li>"), "{page}");
}

#[test]
fn the_total_includes_the_marks() {
    needs!("python3");
    let folder = Folder::with_cases(&format!("total_points = 10\n{STYLE}{DOUBLING}"));
    folder.report("main.py", RIGHT).says("Score: 6 of 10, and 4 more pending");
}

#[test]
fn a_whole_score_invents_no_mark() {
    needs!("python3");
    let folder = class_with("a,,8");
    folder.class("class", &[]).exits(0);
    assert_eq!([&folder.row("a")["score"], &folder.row("a")["style"]], ["8", ""]);
}

#[test]
fn points_that_were_given_for_other_files_are_looked_at_again() {
    needs!("python3");
    let folder = doubling();
    folder.write_all("class", &[("a/work.pdf", PDF), ("b.py", "")]);
    folder.write("class/b.py", "input()");
    let decided = "student,case,score,add,comment\na,,0\nb,small,1\n";
    folder.write("out/adjustments.csv", decided);
    folder.class("class", &[]).exits(0);

    folder.write_all("class", &[("a/work.py", RIGHT), ("b.py", RIGHT)]);
    for options in [&[][..], &["--regrade"]] {
        folder.class("class", options).exits(3).says("a: A program came after").says("b: The files changed after");
        assert_eq!(folder.scores(), ["a=", "b=3"]);
    }
    folder.write("out/adjustments.csv", decided.replace("a,,0", "b,,,,Seen"));
    folder.class("class", &[]).exits(0).never_says("For a person");
    assert_eq!(folder.scores(), ["a=4", "b=3"]);
}

#[test]
fn a_rubric_item_is_found_however_its_accents_and_spaces_are_stored() {
    needs!("python3");
    let folder = class_with("a,Qualité: Très clair");
    let style = STYLE.replace("style", "qualite\u{301}").replace("Good names", "Tre\u{300}s  clair ");
    folder.write("exercise/exercise.toml", style + DOUBLING);
    folder.class("class", &[]).exits(0);
    assert_eq!(folder.scores(), ["a=7"]);
}
