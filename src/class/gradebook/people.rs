//! Matches the lines of a gradebook to submissions. A match that is not certain is no match.

use std::collections::{HashMap, HashSet};

use super::columns::Layout;
use crate::class::Student;
use crate::class::lms::Platform;
use crate::class::sheet::Line;
use crate::common::letters;

pub struct Person {
    pub name: String,
    pub id: String,
    aliases: Vec<String>,
    group: String,
}

impl Person {
    /// `None` for a line that is about no student.
    pub fn on(line: &Line, layout: &Layout) -> Option<Self> {
        let name = layout.names.iter().map(|&column| line.cell(Some(column))).collect::<Vec<_>>().join(" ");
        let id = id_in(line.cell(layout.id));
        let aliases = layout.aliases.iter().map(|&column| line.cell(Some(column)));
        let aliases: Vec<_> =
            aliases.flat_map(|alias| [alias, alias.split('@').next().unwrap_or(alias)]).map(letters).collect();
        let is_someone = if layout.id.is_some() { !id.is_empty() } else { !name.trim().is_empty() };
        // Canvas lists the account with which a teacher previews the course.
        (is_someone && letters(&name) != "studenttest").then(|| Self {
            name,
            id,
            aliases,
            group: line.cell(layout.group).into(),
        })
    }
}

/// The number in `4711`, `Participant 4711`, or a spreadsheet's `4,711` and `4711.0`.
fn id_in(cell: &str) -> String {
    let whole = [".0", ",0", ".00", ",00"].iter().find_map(|fraction| cell.strip_suffix(fraction)).unwrap_or(cell);
    letters(whole).chars().filter(char::is_ascii_digit).collect()
}

/// The same for `Doe, Sam` and `sam_doe`.
fn words_in_order(name: &str) -> String {
    let mut words: Vec<_> =
        name.split([' ', ',', '_', '.', '-']).map(letters).filter(|word| !word.is_empty()).collect();
    words.sort();
    words.join(" ")
}

/// For each person, the label of the submission that is theirs.
pub fn owners(people: &[Person], students: &[&Student], platform: Option<Platform>) -> Vec<Option<String>> {
    let index = |keys_of: &dyn Fn(&Person) -> Vec<String>| {
        let mut index = HashMap::<_, Vec<_>>::new();
        for (place, person) in people.iter().enumerate() {
            let keys: HashSet<_> = keys_of(person).into_iter().filter(|key| !key.is_empty()).collect();
            keys.into_iter().for_each(|key| index.entry(key).or_default().push(place));
        }
        index
    };
    let by_group = index(&|person| vec![letters(&person.group)]);
    let by_id = index(&|person| vec![person.id.clone()]);
    let by_anything = index(&|person| {
        [person.id.clone(), letters(&person.name), words_in_order(&person.name)]
            .into_iter()
            .chain(person.aliases.clone())
            .collect()
    });

    let mut claims = vec![Vec::new(); people.len()];
    for student in students {
        let places = if student.platform.is_some() && student.platform == platform {
            // A Moodle team's id is its group's, and may equal some other participant's.
            by_group.get(&letters(&student.name)).or_else(|| by_id.get(&student.id))
        } else {
            let keys = [letters(&student.name), words_in_order(&student.name)];
            keys.iter().find_map(|key| by_anything.get(key)).filter(|places| places.len() == 1)
        };
        places.into_iter().flatten().for_each(|&place| claims[place].push(&student.label));
    }
    claims.into_iter().map(|labels| (labels.len() == 1).then(|| labels[0].clone())).collect()
}

/// Those people as students, with labels that nobody else has.
pub fn absent<'a>(
    people: impl Iterator<Item = &'a Person>,
    present: &[&Student],
    platform: Option<Platform>,
) -> Vec<Student> {
    let mut taken: HashSet<_> = present.iter().map(|student| student.label.clone()).collect();
    let students = people.filter_map(|person| {
        let mut labels = [person.name.clone(), format!("{} ({})", person.name, person.id)].into_iter();
        let label = labels.find(|label| !label.is_empty() && taken.insert(label.clone()))?;
        Some(Student { label, name: person.name.clone(), id: person.id.clone(), platform, late: false })
    });
    students.collect()
}
