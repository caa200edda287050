//! Which column of a gradebook holds what.

use crate::class::lms::Platform;
use crate::class::sheet::Sheet;
use crate::common::letters;
use crate::score::Rules;

/// Besides the name and the platform's own id, what a plain folder of submissions may be named by.
const ALIASES: [&str; 6] = ["SIS User ID", "SIS Login ID", "Integration ID", "ID number", "Email address", "Username"];

pub struct Layout {
    /// Whose ids the `id` column holds.
    pub platform: Option<Platform>,
    pub id: Option<usize>,
    /// Together they hold the name.
    pub names: Vec<usize>,
    pub aliases: Vec<usize>,
    pub group: Option<usize>,
    pub grade: usize,
    /// Moodle gives the maximum on every line.
    pub maximum: Option<usize>,
}

pub fn is_header(cells: &[String], grade_title: Option<&str>) -> bool {
    let has = |title: &str| cells.iter().any(|cell| letters(cell) == letters(title));
    cells.len() > 1 && (has("Student") || has("Identifier") || has("First name") || grade_title.is_some_and(has))
}

impl Layout {
    pub fn of(sheet: &Sheet, grade_title: Option<&str>, rules: &Rules) -> Result<Self, String> {
        let columns = |titles: &[&str]| titles.iter().filter_map(|title| sheet.column(title)).collect::<Vec<_>>();
        let grade = grade_column(sheet, grade_title, rules)?;
        let (aliases, group) = (columns(&ALIASES), sheet.column("Group"));
        let layout = |platform, id, names, maximum| Self { platform, id, names, aliases, group, grade, maximum };
        Ok(if let Some(name) = sheet.column("Student") {
            let id = sheet.column("ID").ok_or("it has no `ID` column, by which Canvas knows each student")?;
            layout(Some(Platform::Canvas), Some(id), vec![name], None)
        } else if let Some(id) = sheet.column("Identifier") {
            let maximum =
                sheet.column("Maximum Grade").ok_or("it has no `Maximum Grade` column: is the grade in points?")?;
            layout(Some(Platform::Moodle), Some(id), columns(&["Full name"]), Some(maximum))
        } else if sheet.column("First name").is_some() {
            layout(None, None, columns(&["First name", "Last name", "Surname"]), None)
        } else {
            // Moodle translates the worksheet's titles, and keeps their order.
            layout(Some(Platform::Moodle), Some(0), vec![1], Some(grade + 1))
        })
    }
}

fn grade_column(sheet: &Sheet, title: Option<&str>, rules: &Rules) -> Result<usize, String> {
    let all = || sheet.header.iter().enumerate();
    let assignments: Vec<_> = all().filter_map(|(index, cell)| Some((index, assignment_title(cell)?))).collect();
    let called = |title: &str| -> Vec<_> {
        let is_it = |other: &str| letters(other) == letters(title);
        let whole = all().filter(|(_, cell)| is_it(cell)).map(|(index, _)| index);
        whole.chain(assignments.iter().filter(|(_, bare)| is_it(bare)).map(|&(index, _)| index)).collect()
    };
    let found = match title {
        Some(title) => called(title),
        // A lone column of another name may well be last week's.
        None => ["Grade", &rules.title, &rules.name]
            .map(called)
            .into_iter()
            .find(|found| !found.is_empty())
            .unwrap_or_default(),
    };
    if let [only] = found[..] {
        return Ok(only);
    }
    let choices: Vec<_> =
        all().filter(|(_, cell)| assignments.is_empty() || assignment_title(cell).is_some()).collect();
    let choices: Vec<_> = choices.iter().map(|(_, cell)| format!("`{cell}`")).collect();
    let (count, title) = (if found.is_empty() { "no" } else { "more than one" }, title.unwrap_or(&rules.title));
    Err(format!("{count} column is called `{title}`: choose with --column among {}", choices.join(", ")))
}

/// `Lab 1` from Canvas's `Lab 1 (4711)` or Moodle's `Assignment: Lab 1 (Real)`.
fn assignment_title(cell: &str) -> Option<&str> {
    let (title, tag) = cell.strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
    match tag {
        "Real" => title.split_once(':').map(|(_, title)| title),
        _ => tag.parse::<u64>().is_ok().then_some(title),
    }
}
