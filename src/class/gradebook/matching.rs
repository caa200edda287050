//! Matches submissions to the lines of a gradebook. A match that is not certain is no match.

use std::collections::{BTreeSet, HashMap};

use super::people::Person;
use crate::class::Student;
use crate::class::lms::{ANONYMOUS, Platform};
use crate::common::letters;

/// Indices of people.
type Places = BTreeSet<usize>;

/// The lines that a submission fits.
#[derive(Default)]
pub struct Fit {
    pub places: Places,
    pub kind: FitKind,
}

#[derive(Default, PartialEq)]
pub enum FitKind {
    /// It is the work of all of them.
    #[default]
    Certain,
    /// It is the work of one of them at most.
    Ambiguous,
    /// It is the work of a Canvas group, of which this is one member.
    Group,
    Anonymous,
}

/// One for each student. `platform` is the one whose ids the gradebook has.
pub fn fits(people: &[Person], students: &[&Student], platform: Option<Platform>) -> Vec<Fit> {
    let index = PeopleIndex::of(people);
    let moodle = MoodleDownload::of(&index, students);
    let fit = |student: &&Student| match student.platform.filter(|_| student.platform == platform) {
        Some(Platform::Canvas) => index.canvas(student),
        Some(Platform::Moodle) => moodle.fit(&index, student),
        _ => index.by_name(student),
    };
    students.iter().map(fit).collect()
}

#[derive(Default)]
struct Lookup(HashMap<String, Places>);

impl Lookup {
    fn of<Keys: IntoIterator<Item = String>>(people: &[Person], keys_of: impl Fn(&Person) -> Keys) -> Self {
        let mut index = Self::default();
        for (place, person) in people.iter().enumerate() {
            for key in keys_of(person).into_iter().filter(|key| !key.is_empty()) {
                index.0.entry(key).or_default().insert(place);
            }
        }
        index
    }

    fn get(&self, key: &str) -> Places {
        self.0.get(key).cloned().unwrap_or_default()
    }
}

struct PeopleIndex<'a> {
    people: &'a [Person],
    ids: Lookup,
    aliases: Lookup,
    /// By their letters and digits alone.
    loose_aliases: Lookup,
    names: Lookup,
}

impl<'a> PeopleIndex<'a> {
    fn of(people: &'a [Person]) -> Self {
        let aliases = |key: fn(&str) -> String| {
            Lookup::of(people, |person| {
                Vec::from_iter(person.aliases.iter().chain([&person.id]).map(|alias| key(alias)))
            })
        };
        let names = Lookup::of(people, |person| {
            let turned = person.halves.as_ref().map(|(one, other)| letters(other) + &letters(one));
            [letters(&person.name), sorted_words(&person.name), turned.unwrap_or_default()]
        });
        let ids = Lookup::of(people, |person| [person.id.clone()]);
        Self { people, ids, aliases: aliases(str::to_lowercase), loose_aliases: aliases(letters), names }
    }

    /// Every way to read the name counts, since `Li Wei` may be either `Li, Wei` or `Wei, Li`.
    fn by_name(&self, student: &Student) -> Fit {
        let mut places = Places::new();
        // Some Brightspace sites put the login before the name.
        let parts = student.name.split(" - ").filter(|_| student.platform == Some(Platform::Brightspace));
        for name in parts.chain([student.name.as_str()]) {
            let exact = self.aliases.get(&name.to_lowercase());
            // Blackboard gives the login exactly, and no name.
            if student.platform != Some(Platform::Blackboard) {
                places.extend(self.names.get(&letters(name)).union(&self.names.get(&sorted_words(name))));
                places.extend(self.loose_aliases.get(&letters(name)).into_iter().filter(|_| exact.is_empty()));
            }
            places.extend(exact);
        }
        Fit { kind: if places.len() > 1 { FitKind::Ambiguous } else { FitKind::Certain }, places }
    }

    /// A group's submission has the group's name, and the id of one member.
    fn canvas(&self, student: &Student) -> Fit {
        let places = self.ids.get(&student.id);
        let is_named = |&place: &usize| {
            let [mut one, mut other] = [&student.name, &self.people[place].name].map(|name| letters(name).into_bytes());
            // Separate columns for the name may lack a suffix, or hold its parts in another order.
            let is_start = !one.is_empty() && (one.starts_with(&other) || other.starts_with(&one));
            one.sort();
            other.sort();
            is_start || one == other
        };
        if student.name == ANONYMOUS && !places.iter().any(is_named) {
            return Fit { places: Places::new(), kind: FitKind::Anonymous };
        }
        Fit { kind: if places.iter().all(is_named) { FitKind::Certain } else { FitKind::Group }, places }
    }

    /// The lines with the submission's id, if they have its name too.
    fn participant(&self, student: &Student) -> Places {
        let is_named = |&place: &usize| {
            let person = &self.people[place];
            let [one, other]: [BTreeSet<_>; 2] = [words(&student.name), words(&person.name)];
            [&person.anonym, &letters(&person.name)].contains(&&letters(&student.name))
                || !one.is_empty() && !other.is_empty() && (one.is_subset(&other) || other.is_subset(&one))
        };
        self.ids.get(&student.id).into_iter().filter(is_named).collect()
    }
}

/// Moodle names a team's files as it does a participant's, with the team's id. So an id alone proves nothing.
enum MoodleDownload {
    /// With the members of each, and the place of the column among a person's `teams`.
    Teams(Lookup, usize),
    /// Most ids and names agree with the worksheet, so the other ids are participants' too.
    Participants,
    Unknown,
}

impl MoodleDownload {
    fn of(index: &PeopleIndex<'_>, students: &[&Student]) -> Self {
        let from_moodle = || students.iter().filter(|student| student.platform == Some(Platform::Moodle));
        let participants = from_moodle().filter(|student| !index.participant(student).is_empty()).count();
        let columns = (0..index.people.first().map_or(0, |person| person.teams.len())).map(|column| {
            let members = Lookup::of(index.people, |person| [team_key(&person.teams[column])]);
            (from_moodle().filter(|student| members.0.contains_key(&team_key(&student.name))).count(), members, column)
        });
        match columns.max_by_key(|(teams, ..)| *teams) {
            Some((teams, members, column)) if teams > participants => Self::Teams(members, column),
            _ if participants * 2 > from_moodle().count() => Self::Participants,
            _ => Self::Unknown,
        }
    }

    fn fit(&self, index: &PeopleIndex<'_>, student: &Student) -> Fit {
        let places = match self {
            Self::Teams(members, _) => members.get(&team_key(&student.name)),
            Self::Participants => index.ids.get(&student.id),
            Self::Unknown => index.participant(student),
        };
        let Self::Teams(_, column) = *self else { return Fit { places, kind: FitKind::Certain } };
        let teams: BTreeSet<_> = places.iter().map(|&place| &index.people[place].teams[column]).collect();
        Fit { kind: if teams.len() > 1 { FitKind::Ambiguous } else { FitKind::Certain }, places }
    }
}

/// A team's name without what Moodle drops or changes to make a file's name of it.
fn team_key(name: &str) -> String {
    let name =
        ["amp;", "&lt;", "&gt;", "lt;", "gt;"].iter().fold(name.to_owned(), |name, entity| name.replace(entity, ""));
    name.chars().filter(|&c| !c.is_whitespace() && !"_&<>\"`|':\\/".contains(c)).collect()
}

fn words<Words: FromIterator<String>>(name: &str) -> Words {
    name.split([' ', ',', '_', '.', '-']).map(letters).filter(|word| !word.is_empty()).collect()
}

/// The same for `Doe, Sam` and `sam_doe`.
fn sorted_words(name: &str) -> String {
    let mut words: Vec<_> = words(name);
    words.sort();
    words.join(" ")
}
