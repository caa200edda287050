//! Finds the student and the cases that a line of `adjustments.csv` names.

use std::collections::{HashMap, HashSet};

use crate::class::Student;
use crate::class::sheet::inert;
use crate::common::{closest, letters, safe_line};
use crate::exercise::folded;
use crate::score::{CaseRule, Rules};

/// Capitals, spacing and the way that an accent or a line break is stored make no difference to a name.
pub fn name_key(name: &str) -> String {
    folded(&safe_line(name.trim()))
}

/// The index of the case of that name, or else those of all the cases of that requirement or part.
pub fn cases_called(name: &str, rules: &Rules) -> Result<Vec<usize>, String> {
    if let Some(exact) = rules.cases.iter().position(|case| case.name == name) {
        return Ok(vec![exact]);
    }
    let key = name_key(name);
    let loosely = |other: &String| name_key(other) == key;
    let indices = |is_it: &dyn Fn(&CaseRule) -> bool| {
        (0..rules.cases.len()).filter(|&index| is_it(&rules.cases[index])).collect::<Vec<_>>()
    };
    let requirement = rules.requirements.iter().find(|requirement| loosely(requirement));
    let meanings = [
        indices(&|case| requirement.is_some() && case.heading() == requirement),
        indices(&|case| case.requirement.as_ref().is_some_and(loosely)),
        Some(indices(&|case| loosely(&case.name))).filter(|cases| cases.len() == 1).unwrap_or_default(),
    ];
    meanings.into_iter().find(|cases| !cases.is_empty()).ok_or_else(|| {
        let known =
            rules.cases.iter().map(|case| case.name.as_str()).chain(rules.requirements.iter().map(String::as_str));
        format!("the exercise has no case or requirement called `{name}`{}", suggestion(name, known))
    })
}

/// Finds a student's label from what an instructor would write: the label as `grades.csv` has it, or else an id or a name.
pub struct StudentNames<'a> {
    exact: HashMap<String, &'a str>,
    loose: HashMap<String, Vec<&'a str>>,
}

impl<'a> StudentNames<'a> {
    pub fn of(students: &[&'a Student]) -> Self {
        let (mut exact, mut loose) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for student in students {
            let label = student.label.as_str();
            exact.extend([(inert(label), label), (safe_line(label).into_owned(), label), (label.to_owned(), label)]);
            let keys = HashSet::from([label, &student.name, &student.id].map(letters));
            keys.into_iter().filter(|key| !key.is_empty()).for_each(|key| loose.entry(key).or_default().push(label));
        }
        Self { exact, loose }
    }

    pub fn find(&self, written: &str) -> Result<&'a str, String> {
        match (self.exact.get(written), self.loose.get(&letters(written)).map(Vec::as_slice)) {
            (Some(label), _) | (None, Some([label])) => Ok(label),
            (None, Some(labels)) => Err(format!("`{written}` could be any of `{}`", labels.join("`, `"))),
            _ if written.is_empty() => Err("the line names no `student`".into()),
            _ => Err(format!(
                "the class has no student `{written}`{}",
                suggestion(written, self.exact.values().copied())
            )),
        }
    }
}

fn suggestion<'a>(written: &str, known: impl Iterator<Item = &'a str>) -> String {
    closest(written, known).map(|name| format!(": did you mean `{name}`?")).unwrap_or_default()
}
