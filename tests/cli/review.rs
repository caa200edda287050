//! `grader review`: deciding and marking in a browser.

use serde_json::{Value, json};

use crate::browser::{Browser, Server, eventually};
use crate::classroom::{DOUBLING, PDF, RIGHT, doubling, zip};
use crate::marks::STYLE;
use crate::support::{Folder, needs};

const JSON: &str = "Content-Type: application/json\r\n";
const IDLE: &str = "!isBusy";

fn post(server: &Server, change: Value) -> (u16, String) {
    server.request("POST", "change", JSON, change.to_string())
}

fn reviewed(folder: &Folder) -> Server {
    folder.class("class", &[]).exits(3).says("grader review out");
    Server::start(folder, &["review", "out"])
}

fn with_a_pdf() -> Folder {
    let folder = doubling();
    folder.write_all("class", &[("a.pdf", PDF), ("b.py", RIGHT)]);
    folder
}

#[test]
fn only_its_own_page_with_the_secret_is_answered() {
    needs!("python3");
    let folder = with_a_pdf();
    let server = reviewed(&folder);
    assert!(server.link.starts_with("http://127.0.0.1:"));
    let change = json!({"remove": [], "add": [{"student": "a", "score": "4"}]}).to_string();
    for (method, path, headers, status) in [
        ("GET", "/", String::new(), 404),
        ("POST", "/0123/change", JSON.into(), 404),
        ("GET", "", "Host: other.example\r\n".into(), 403),
        ("POST", "change", format!("{JSON}Origin: http://other.example\r\n"), 403),
        ("POST", "change", "Content-Type: text/plain\r\n".into(), 415),
        ("GET", "change", String::new(), 405),
    ] {
        assert_eq!(server.request(method, path, &headers, &change).0, status, "{method} {path} {headers}");
    }
    assert_eq!(folder.scores(), ["a=", "b=4"]);
    assert!(server.request("GET", "", "", "").1.contains("frame-ancestors 'none'"));
}

#[test]
fn a_decision_outlives_a_kill_and_spares_an_edit_by_hand() {
    needs!("python3");
    let folder = with_a_pdf();
    let server = reviewed(&folder);
    let by_hand = "\u{feff}Notes\r\nStudent;Case;Score;Add;Comment;mine\r\n# kept\r\nb;;;-0,5;\"one; two\";x";
    folder.write("out/adjustments.csv", by_hand);
    let line = json!({"student": "a", "score": "1", "comment": "=1+1; \"sorry\"", "by": "TA"});

    assert_eq!(post(&server, json!({"remove": [], "add": [line]})).0, 204);
    assert_eq!(folder.scores(), ["a=1", "b=3.5"]);
    let added = "\r\na;;1;;\"'=1+1; \"\"sorry\"\"\";;TA\r\n";
    assert_eq!(folder.read("out/adjustments.csv"), by_hand.replace("mine", "mine;by") + added);
    drop(server);

    let mut server = Server::start(&folder, &["review", "out"]);
    eventually("the page is written", || folder.read("out/feedback/a.html").contains("by TA: =1+1;"));
    let (status, said) = post(&server, json!({"remove": [], "add": [{"student": "a", "score": "2"}]}));
    assert!(status == 409 && said.contains("already sets this score"), "{said}");
    folder.write("out/adjustments.csv", folder.read("out/adjustments.csv").replace("a;;1;", "a;;3;"));
    assert!(post(&server, json!({"remove": [line], "add": []})).1.contains("has changed since"));
    assert_eq!(folder.scores(), ["a=3", "b=3.5"]);

    folder.write("class/c.py", RIGHT);
    folder.class("class", &[]).exits(0);
    assert!(server.request("GET", "student?name=c", "", "").1.contains("c.py"));

    folder.write("out/adjustments.csv", "student,score\na,2");
    rustix::process::kill_process(rustix::process::Pid::from_child(&server.process), rustix::process::Signal::INT)
        .unwrap();
    assert!(server.process.wait().unwrap().success());
    assert!(folder.scores()[0] == "a=2" && folder.read("out/feedback/a.html").contains("Score set to 2"));
}

#[test]
fn questions_doubts_and_files_are_decided_and_undone_from_the_keyboard() {
    needs!("python3", "chromium");
    let reference = "print('odd' if int(input()) % 2 else 'even')";
    let folder = crate::own_words::exercise(reference, &["1", "2", "3", "4"], "");
    let (german, importing) = (reference.replace("even", "gerade"), format!("import not_installed_here\n{reference}"));
    folder.write_all("class", &[("a.py", &german), ("b.py", &german), ("c.py", &importing), ("d.py", &importing)]);
    folder.write("class/e.docx", zip([("word/document.xml", "<w:p><w:t>print(1 &lt; 2)</w:t></w:p>")]));
    let (server, mut page) = (reviewed(&folder), Browser::new(1200));

    page.open(&server.link).shows("Does gerade mean “even”?").picture("review").press("y").shows("Saved.").until(IDLE);
    assert_eq!(folder.scores(), ["a=4", "b=4", "c=", "d=", "e="]);
    page.reload().press("u").shows("Does gerade mean").until(IDLE);
    assert_eq!(folder.scores(), ["a=", "b=", "c=", "d=", "e="]);
    page.press("n").until("all('.task').length === 2").until(IDLE);
    assert!(folder.read("out/wordings.toml").contains("answer = \"no\""));

    page.press("j\n").shows("print(1 < 2)").picture("review-no-program").back().until("!one('dialog[open]')");
    page.press("n")
        .until("all('.task').length === 1")
        .until(IDLE)
        .shows("2 students")
        .press("y")
        .shows("ready to upload");
    assert_eq!(folder.scores(), ["a=2", "b=2", "c=4", "d=4", "e=0"]);
    eventually("the class's file is written", || folder.read("out/index.html").contains("Nobody."));
}

#[test]
fn marks_and_comments_are_given_beside_the_source() {
    needs!("python3", "chromium");
    let folder = Folder::with_cases(&format!("{STYLE}{DOUBLING}"));
    folder.write_all("class", &[("a.py", &format!("# Doubles.\nif True:\n    {RIGHT}")), ("b.py", RIGHT)]);
    let (server, mut page) = (reviewed(&folder), Browser::new(1400));
    let is_open = |name| format!("{IDLE} && one('dialog[open] h2')?.innerText === '{name}' && one('.mark')");

    page.open(&server.link).press("\n").until(&is_open("a"));
    assert_eq!(page.get("texts('.source .comment, .source .keyword')"), json!(["# Doubles.", "if"]));
    page.press("\n1")
        .click(".source li:nth-child(2)")
        .press("Always <true>.\n")
        .until("one('.source li:nth-child(2) .note')")
        .until(IDLE);
    page.press("2").picture("review-marking").press("\n").until(&is_open("b"));
    page.press("p7\n").shows("not between 0 and 4").until(IDLE).get("one('.mark').elements.score.select()");
    page.press("2.5\n").shows("ready to upload").until(IDLE);
    assert_eq!(folder.scores(), ["a=8", "b=6.5"]);

    page.press("u").until(&is_open("b")).press("k").until(&is_open("a")).press("2\n").until(&is_open("b"));
    assert_eq!(folder.scores(), ["a=7", "b="]);
    eventually("the page is written", || folder.read("out/feedback/a.html").contains("Always &#60;true&#62;."));

    for points in ["3", "5"] {
        page.get(&format!("one('#decide').elements.number.value = {points}; one('#decide').requestSubmit()"));
        page.shows(&format!("Score set to {points}")).until(IDLE);
    }
    assert_eq!(folder.scores(), ["a=7", "b=5"]);
    page.click("button[data-remove]").shows("No grade yet").until(IDLE);

    let mut phone = Browser::new(380);
    phone
        .open(&server.link)
        .fits_but(".scrolls")
        .click("#mark")
        .until(&is_open("b"))
        .fits_but(".scrolls")
        .picture("review-phone");
}

#[test]
fn a_decision_with_accents_leaves_excels_plain_csv_in_one_encoding() {
    needs!("python3");
    let folder = with_a_pdf();
    let server = reviewed(&folder);
    folder.write("out/adjustments.csv", b"student,score,comment\r\nb,3,Tr\xe8s bien\r\n");
    assert_eq!(
        post(&server, json!({"remove": [], "add": [{"student": "a", "score": "1", "comment": "Zoë ✓"}]})).0,
        204
    );
    assert_eq!(folder.read("out/adjustments.csv"), "\u{feff}student,score,comment\r\nb,3,Très bien\r\na,1,Zoë ✓\r\n");
}
