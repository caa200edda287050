//! Opens the grades that version 1 of the format saved.
//!
//! That version saved finished results, with dependencies and groups already applied and each finding in words.
//! Its labels are the only trace of what was applied, so this one file has to read them.

use serde_json::{Value, json};

use super::record::{FORMAT, Record};
use crate::judge::{Fault, Finding, Status, Verdict};
use crate::score::Rules;

/// Also adds to `rules` what version 1 kept in the records alone: hidden cases, hints and dependencies.
pub fn record(bytes: &[u8], rules: &mut Rules) -> Option<Record> {
    let mut record: Value = serde_json::from_slice(bytes).ok().filter(|record: &Value| record["format"] == 1)?;
    record["format"] = FORMAT.into();
    if let Some(grade) = record["outcome"].get_mut("graded") {
        grade["notes"] = grade["notes"].as_array()?.iter().map(|note| json!({ "worded": note })).collect();
        let saved = grade["cases"].as_array()?;
        let mut verdicts = vec![None; rules.cases.len()];
        let mut index = 0;
        for case in saved {
            index += rules.cases[index..].iter().position(|rule| case["name"] == *rule.name)?;
            verdicts[index] = Some(verdict(case, saved, index, rules)?);
        }
        grade["cases"] = json!(verdicts);
    }
    serde_json::from_value(record).ok()
}

fn verdict(case: &Value, all: &[Value], index: usize, rules: &mut Rules) -> Option<Verdict> {
    let (earlier, [rule, ..]) = rules.cases.split_at_mut(index) else { return None };
    rule.hidden = case["hidden"] == true;
    rule.hint = rule.hint.take().or(case["hint"].as_str().map(String::from));
    let (status, finding) = (serde_json::from_value(case["status"].clone()).ok()?, &case["finding"]);
    let Some(label) = finding["mistake"].as_str() else { return Some(Verdict { status, ..Verdict::PASS }) };
    let named =
        |prefix| label.strip_prefix(prefix).and_then(|name| earlier.iter().position(|other| other.name == name));
    let (needed, verdict) = match status {
        Status::Pass if rule.group.as_ref().is_some_and(|group| label == format!("group {group}")) => {
            (None, Verdict::PASS)
        }
        Status::Review
            if label.starts_with("waits for ") && (rule.group.is_some() || named("waits for ").is_some()) =>
        {
            // Its group alone may have made it wait, but then no other case would be waiting for it.
            let is_awaited = all.iter().any(|other| other["finding"]["mistake"] == format!("waits for {}", rule.name));
            let is_needed = |other: &usize| rule.group.is_none() || earlier[*other].group != rule.group || is_awaited;
            (named("waits for ").filter(is_needed), Verdict::PASS)
        }
        Status::Skipped if named("needs ").is_some() => {
            let message = "The grader's first version did not save this case's own result. Grade the class again.";
            (named("needs "), Verdict::review(Fault::Worded(json!({ "mistake": "not saved", "message": message }))))
        }
        _ if label.starts_with("crashed") => {
            // The line differs from one program to the next, and is in the diagnosis too.
            let (diagnosis, mut saved) = (serde_json::from_value(finding["diagnosis"].clone()).ok()?, finding.clone());
            saved["mistake"] = label.split(" at line ").next().into();
            (None, Verdict::new(status, Finding { diagnosis, ..Fault::Worded(saved).into() }))
        }
        _ if label == "did not compile" => {
            let diagnosis = serde_json::from_value(finding["diagnosis"].clone()).ok()?;
            (None, Verdict::fail(Finding { diagnosis, ..Fault::DidNotCompile.into() }))
        }
        _ => (None, Verdict::new(status, Fault::Worded(finding.clone()))),
    };
    rule.depends_on.extend(needed.filter(|needed| !rule.depends_on.contains(needed)));
    Some(verdict)
}
