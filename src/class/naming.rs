//! Reads the names of a download together, which settles what a single name leaves open.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::download::Item;
use super::lms::{self, Name, Platform};

/// One for each item. `None` where the name is not a platform's.
type ItemNames<'a> = Vec<Option<Name<'a>>>;

pub fn read(items: &[Item]) -> ItemNames<'_> {
    let mut readings = Platform::ALL.map(|platform| {
        let mut names: ItemNames<'_> = items.iter().map(|item| platform.parse(&item.name)).collect();
        match platform {
            Platform::Canvas => settle_canvas(items, &mut names),
            Platform::Blackboard => settle_blackboard(items, &mut names),
            Platform::Moodle | Platform::Brightspace => {}
        }
        names
    });
    // A student's own name for a file may look like another platform's.
    readings.sort_by_key(|names| Reverse(names.iter().flatten().count()));
    (0..items.len()).map(|index| readings.iter_mut().find_map(|names| names[index].take())).collect()
}

fn settle_canvas<'a>(items: &'a [Item], names: &mut ItemNames<'a>) {
    let mut namesakes = HashMap::<_, Vec<_>>::new();
    for (index, (item, name)) in items.iter().zip(names.iter_mut()).enumerate() {
        name.take_if(|_| item.is_folder);
        if let Some(name) = name {
            namesakes.entry(name.student).or_default().push((index, name.id));
        }
    }
    // `team_1_12_345_a.py` and `team_2_13_346_a.py` are not by two people called `team`.
    for files in namesakes.into_values() {
        let groups: Option<Vec<_>> =
            files.iter().map(|&(index, _)| lms::as_numbered_group(&items[index].name)).collect();
        let Some(groups) = groups else { continue };
        // Read the first way, that would be two files with one attachment's id.
        let repeats_an_id = groups.iter().map(|group| group.id).collect::<HashSet<_>>().len() < groups.len();
        let counts_up = files.iter().all(|(_, id)| id.len() <= 2) && files.iter().any(|(_, id)| *id != files[0].1);
        if repeats_an_id || counts_up {
            files.iter().zip(groups).for_each(|(&(index, _), group)| names[index] = Some(group));
        }
    }
    // Any name with two numbers in it looks like Canvas's. In a real download most do, and an id has one name.
    let mut owners = HashMap::new();
    if names.iter().flatten().count() * 2 < items.len()
        || names.iter().flatten().any(|name| *owners.entry(name.id).or_insert(name.student) != name.student)
    {
        names.fill(None);
    }
}

fn settle_blackboard<'a>(items: &'a [Item], names: &mut ItemNames<'a>) {
    let named = || items.iter().zip(names.iter()).filter_map(|(item, name)| Some((item, name.as_ref()?)));
    let mut receipts = named().filter(|(item, name)| !item.is_folder && name.file.is_empty()).peekable();
    let words: HashSet<_> = named().map(|(item, _)| lms::word_for_attempt(&item.name)).collect();
    if receipts.peek().is_none() && (words.len() != 1 || named().count() * 2 < items.len()) {
        return names.fill(None);
    }
    // Both the assignment's title and a user name may hold `_`. A receipt starts `Name: Sam Doe (sdoe)`.
    let from_receipt = receipts.find_map(|(item, name)| {
        let line = item.first_line()?;
        let user = line.trim_end().strip_suffix(')')?.rsplit_once('(')?.1;
        name.student.strip_suffix(user).filter(|title| title.ends_with('_'))
    });
    let first = named().next().map_or("", |(_, name)| name.student);
    let mut titles = from_receipt.into_iter().chain(first.rmatch_indices('_').map(|(end, _)| &first[..=end]));
    if let Some(title) = titles.find(|title| named().all(|(_, name)| name.student.starts_with(title))) {
        for name in names.iter_mut().flatten() {
            name.student = &name.student[title.len()..];
            name.id = name.student;
        }
    }
}
