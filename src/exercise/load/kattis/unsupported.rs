//! Refuses the parts of a package that change a result on Kattis, and that an exercise cannot express.

use regex::Regex;
use yaml_rust2::Yaml;

use super::files::{Package, is_named, keys, words};
use crate::exercise::load::problem::choose_from;

const KINDS: [&str; 5] = ["pass-fail", "scoring", "interactive", "default", "custom"];
const UNSUPPORTED_KINDS: [&str; 3] = ["multi-pass", "submit-answer", "score"];
const SCORING_KEYS: [&str; 5] = ["max_score", "score_aggregation", "require_pass", "accept_score", "reject_score"];
const USE_A_REFEREE: &str = "write it as an exercise with a referee";

/// `kinds` are the words of the problem's `type` and `validation`.
pub fn check_kinds(package: &Package<'_>, kinds: &[String]) {
    for kind in kinds.iter().filter(|kind| !KINDS.contains(&kind.as_str())) {
        if UNSUPPORTED_KINDS.contains(&kind.as_str()) {
            package.place.report(format!("`{kind}` problems are not supported"), USE_A_REFEREE);
        } else {
            package.place.report(format!("`{kind}` is no kind of problem"), choose_from(kind, KINDS));
        }
    }
}

pub fn check_parts(package: &mut Package<'_>, problem: &Yaml, validator: Option<&str>, is_scoring: bool) {
    for (folder, what) in [("include", "files included with submissions"), ("static_validator", "static validators")] {
        if !package.entries(folder).is_empty() {
            package.report(folder, format!("{what} are not supported"), "remove it, if the problem can do without");
        }
    }
    let (settings, validator) = (package.group_files(), validator.map(|path| package.files(path)).unwrap_or_default());
    let constants: Vec<_> = keys(&problem["constants"]).map(regex::escape).collect();
    if !constants.is_empty() {
        let files = [&settings[..], &validator, &package.files("submissions")].concat();
        if let Some(file) = first_match(package, &files, &format!(r"\{{\{{(?:{})[.}}]", constants.join("|"))) {
            package.report(file, "`constants` are not filled in", "write their values in their place");
        }
    }
    if is_scoring {
        return check_scores(package, problem, validator);
    }
    for file in &settings {
        if let Some(key) = SCORING_KEYS.iter().find(|&&key| !package.yaml(file)[key].is_badvalue()) {
            let help = "remove it, or put `type: scoring` in problem.yaml";
            package.report(file, format!("`{key}` has no meaning in a pass-fail problem"), help);
        }
    }
}

fn check_scores(package: &Package<'_>, problem: &Yaml, mut validator: Vec<String>) {
    for table in [&problem["grading"], &problem["scoring"]] {
        let is_neutral =
            |key: &str| key == "show_test_data_groups" || key == "objective" && words(&table[key]) == ["max"];
        for key in keys(table).filter(|key| !is_neutral(key)) {
            package.place.report(format!("`{key}: {}` is not supported", words(&table[key]).join(" ")), "");
        }
    }
    // Kattis's own header defines `accept_with_score` for every validator, so only a call to that counts.
    validator.retain(|file| !is_named(file, "validate.h"));
    if let Some(file) = first_match(package, &validator, r#"score\.txt|score_multiplier|_with_score|["'/]score["'{]"#) {
        let title = "validators that give a score, in `score.txt` or `score_multiplier.txt`, are not supported";
        package.report(file, title, "have it only accept or reject, and give the points to groups of cases");
    }
}

fn first_match<'a>(package: &Package<'_>, files: &'a [String], pattern: &str) -> Option<&'a String> {
    let pattern = Regex::new(pattern).ok()?;
    let text = |file| std::fs::read(package.folder.join(file)).unwrap_or_default();
    files.iter().find(|&file| pattern.is_match(&String::from_utf8_lossy(&text(file))))
}
