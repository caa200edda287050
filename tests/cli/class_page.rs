//! The class's page, driven in headless Chromium.

use std::process::Command;

use serde_json::{Value, json};

use crate::classroom::{PDF, RIGHT, SQUARES, doubling};
use crate::machines::is_root;
use crate::support::{Folder, Run, needs};

/// Clicks through the page as a reader would, and leaves what it saw as the document's only text.
const READER: &str = r##"<script>addEventListener("load", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const names = () => all("tbody td:first-child").map((cell) => cell.textContent);
  const seen = { mistakes: all(".mistake > summary").map((summary) => summary.textContent) };
  seen.example = all(".mistake pre").slice(0, 3).map((text) => text.textContent.trim());
  seen.queue = all(".queue button").map((button) => button.textContent);
  seen.fits = document.documentElement.scrollWidth <= innerWidth;
  all("th button")[2].click();
  seen.ascending = names();
  all("th button")[2].click();
  seen.descending = names();
  all("[data-mistake]")[0].click();
  seen.makers = names();
  all("#everyone")[0].click();
  all("tbody button").find((button) => button.textContent.startsWith("<")).click();
  seen.details = all("dialog[open]")[0].textContent;
  seen.intruders = all("img").length;
  document.documentElement.textContent = JSON.stringify(seen).replace(/[<>&]/g, (c) => `\\u00${c.charCodeAt().toString(16)}`);
});</script>"##;

fn read_in_chromium(folder: &Folder) -> Value {
    let page = folder.write("out/driven.html", folder.read("out/index.html") + READER);
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-sync",
    ]);
    chromium.args(["--disable-component-update", "--window-size=500,900", "--dump-dom"]);
    chromium.args(is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", folder.path().join("profile").display())).arg(page);
    let run = Run::of(&mut chromium);
    let seen = run.exits(0).stdout.split(['<', '>']).find(|text| text.starts_with("{\"mistakes"));
    serde_json::from_str(seen.expect("the script ran to its end")).unwrap()
}

#[test]
fn the_page_groups_mistakes_sorts_and_shows_output_as_text() {
    needs!("chromium");
    let folder = doubling();
    let markup = "n = int(input())\nprint(n * 2 if n != 5 else '</pre></script><img src=x> x <b && y> z')\n";
    let files = [("a.py", SQUARES), ("b.py", RIGHT), ("c.pdf", PDF), ("d.py", SQUARES), ("<img src=x>.py", markup)];
    folder.write_all("class", &files);
    folder.class("class", &[]).exits(3);

    let seen = read_in_chromium(&folder);

    assert!(seen["mistakes"][0].as_str().unwrap().starts_with("2 students: "), "{seen}");
    assert_eq!(seen["example"], json!(["5", "10", "25"]));
    assert_eq!(seen["makers"], json!(["a", "d"]));
    assert_eq!(seen["queue"], json!(["c"]));
    assert_eq!(seen["ascending"], json!(["a", "d", "<img src=x>", "b", "c"]));
    assert_eq!(seen["descending"], json!(["b", "<img src=x>", "a", "d", "c"]));
    assert!(seen["details"].as_str().unwrap().contains(markup));
    assert_eq!((&seen["intruders"], &seen["fits"]), (&json!(0), &json!(true)));
}

#[test]
fn a_mistake_is_headed_with_the_case_that_it_shows() {
    let case = |name, n: u32| format!("[[case]]\nname = '{name}'\nstdin = '{n}'\nstdout = '{}'\n", 2 * n);
    let folder = Folder::with_cases(&(case("long", 1234) + &case("short", 7)));
    folder.write("class/a.py", SQUARES);
    folder.class("class", &[]).exits(0);

    let page = folder.read("out/index.html");

    let (_, mistake) = page.split_once("fails “short”").expect("the heading names the smallest case");
    let (example, _) = mistake.split_once("The smallest example").unwrap();
    assert!(example.contains("<b>short</b>"), "{example}");
}
