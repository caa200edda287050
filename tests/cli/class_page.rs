//! The class's page and the students' pages, in Chromium.

use serde_json::json;

use crate::browser::Browser;
use crate::classroom::{PDF, RIGHT, SQUARES, doubling};
use crate::support::{Folder, needs};

const NAMES: &str = "texts('tbody td:first-child')";

#[test]
fn the_page_groups_mistakes_sorts_and_shows_output_as_text() {
    needs!("chromium", "python3");
    let folder = doubling();
    let markup = "n = int(input())\nprint(n * 2 if n != 5 else '</pre></script><img src=x> x <b && y> z')\n";
    let files = [("k10.py", SQUARES), ("b.py", RIGHT), ("c.pdf", PDF), ("k2.py", SQUARES), ("<img src=x>.py", markup)];
    folder.write_all("class", &files);
    folder.class("class", &[]).exits(3);
    let mut page = Browser::new(400);
    page.open_file(&folder, "out/index.html").fits_but(".scrolls").picture("class-phone");

    assert_eq!(
        page.get("texts('.mistake > summary')[0]"),
        "2 students: wrong answer for 5, giving 25 · fails “small”, “large” · points lost: 6"
    );
    assert_eq!(page.get("texts('.mistake pre').slice(0, 3)"), json!(["5", "10", "25"]));
    assert_eq!(page.get("[texts('.queue button'), texts('.queue code')]"), json!([["c"], ["c.pdf"]]));
    assert_eq!(page.get(NAMES), json!(["<img src=x>", "b", "c", "k2", "k10"]));
    assert_eq!(page.click("th:nth-child(3) button").get(NAMES), json!(["k2", "k10", "<img src=x>", "b", "c"]));
    assert_eq!(page.click("th:nth-child(3) button").get(NAMES), json!(["b", "<img src=x>", "k2", "k10", "c"]));
    page.click("#search").press("b").click("[data-mistake]");
    assert_eq!(page.get(&format!("[{NAMES}, document.activeElement.innerText]")), json!([["k2", "k10"], "k2"]));
    page.click("#everyone").click("tbody tr:nth-child(2) button").until("one('dialog[open]')");
    assert_eq!(
        page.get(&format!("[one('dialog').textContent.includes({}), all('img').length]", json!(markup))),
        json!([true, 0])
    );
}

#[test]
fn reload_and_back_keep_the_search_the_sort_and_the_student() {
    needs!("chromium", "python3");
    let folder = doubling();
    folder.write_all("class", &[("José A.py", SQUARES), ("José B.py", RIGHT), ("Kim.py", RIGHT)]);
    folder.class("class", &[]).exits(0);
    let mut page = Browser::new(1200);
    page.open_file(&folder, "out/index.html").click("nav a[href='#students']").click("#search").press("jose");
    page.click("th:nth-child(3) button").click("th:nth-child(3) button").click("tbody button");
    let state = format!("[one('#search').value, {NAMES}, one('dialog[open] h2')?.innerText]");
    let chosen = |student| json!(["jose", ["José B", "José A"], student]);

    assert_eq!(page.reload().until("one('dialog[open]')").get(&state), chosen(Some("José B")));
    page.click("#feedback").until("one('main.narrow')").back().until("one('dialog[open]')");
    assert_eq!(page.get(&state), chosen(Some("José B")));
    assert_eq!(page.back().until("!one('dialog[open]')").get(&state), chosen(None));
}

#[test]
fn a_wide_table_shows_its_last_column_and_keeps_its_headings_in_sight() {
    needs!("chromium", "python3");
    let case = |n| {
        format!("[[case]]\nname = '{n}'\nrequirement = 'a long requirement {n}'\nstdin = '{n}'\nstdout = '{}'\n", 2 * n)
    };
    let folder = Folder::with_cases(&String::from_iter((1..=12).map(case)));
    (0..40).for_each(|n| _ = folder.write(format!("class/{n}.pdf"), PDF));
    folder.class("class", &[]).exits(3);
    let mut page = Browser::new(1920);
    page.open_file(&folder, "out/index.html")
        .fits_but("hr")
        .get("one('.scrolls').scrollIntoView(); one('.scrolls').scrollTop = 400");
    let last = "all('th').at(-1)";
    let is_in_sight = format!("const box = {last}.getBoundingClientRect(); box.top >= 0 && box.right <= innerWidth");
    assert_eq!(page.picture("class-wide").get(&is_in_sight), true);
    assert_eq!(page.get(&format!("{last}.textContent")), "a long requirement 12 of 1");
}

#[test]
fn a_feedback_page_shows_everything_on_a_phone_and_on_paper() {
    needs!("chromium", "python3");
    let folder = doubling();
    let long =
        format!("{}n = int(input())  # {}THE END\nprint(n // 0)\n", "pass\n".repeat(60), "very long ".repeat(30));
    folder.write("class/a.py", long);
    folder.class("class", &[]).exits(0);
    let mut page = Browser::new(360);
    page.open_file(&folder, "out/feedback/a.html").fits_but("hr").picture("feedback-phone");
    assert_eq!(
        page.get("[texts('.source .failed'), document.body.innerText.includes('five')]"),
        json!([["print(n // 0)"], false])
    );

    assert!(page.call("Page.printToPDF", json!({}))["data"].is_string());
    page.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    page.shows("five").shows("THE END").fits_but("hr");
}

#[test]
fn mistakes_are_told_apart_by_behaviour_ranked_by_cost_and_never_dropped() {
    needs!("python3");
    let folder = doubling();
    for n in 0..14 {
        folder.write(format!("class/{n}.py"), format!("n = int(input())\nprint({} if n == 2 else 2 * n)", 100 + n));
    }
    folder.write("class/costly.py", "n = int(input())\nprint(2 * n % 100)");
    folder.class("class", &[]).exits(0);
    let page = folder.read("out/index.html");
    assert_eq!(page.matches("<b>1 student</b>").count(), 15);
    assert!(
        page.find("fails “large” · points lost: 2") < page.find("fails “small”")
            && page.contains("3 more, which cost fewer")
    );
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
