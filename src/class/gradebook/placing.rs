//! Settles whose grade goes on each line of a gradebook, and says why a submission has no line.

use super::matching::{self, Fit, FitKind};
use super::people::{self, Person};
use crate::class::Student;
use crate::class::lms::Platform;

const ANONYMOUS: &str = "the download is anonymous, so its names fit no line: enter the scores of a run without \
                         --gradebook in SpeedGrader, or download both again once the names are shown";
const STRANGERS: &str = "none of its students has a submission: is it from the same course and assignment?";

/// What is known of the work of one line's student.
pub enum Claim {
    /// The label of their submission.
    By(String),
    /// Some submission may be theirs.
    Unsure,
    None,
    /// Canvas's test student, who owes nothing.
    NotAStudent,
}

pub struct Placing {
    /// One for each line.
    pub claims: Vec<Claim>,
    /// Each submission that has no line, with the reason.
    pub unplaced: Vec<String>,
    /// The label of a Canvas submission that is a group's.
    pub group: Option<String>,
}

impl Placing {
    pub fn of(people: &[Person], students: &[&Student], platform: Option<Platform>) -> Result<Self, String> {
        let fits = matching::fits(people, students, platform);
        if fits.iter().all(|fit| fit.places.is_empty()) {
            return Err(
                if fits.iter().any(|fit| fit.kind == FitKind::Anonymous) { ANONYMOUS } else { STRANGERS }.into()
            );
        }
        let mut claimants = vec![Vec::new(); people.len()];
        for (index, fit) in fits.iter().enumerate() {
            fit.places.iter().for_each(|&place| claimants[place].push(index));
        }
        // A submission that may be one of several people's does not take a line from one that is certain.
        let certain = |place: usize| claimants[place].iter().filter(|&&index| fits[index].kind != FitKind::Ambiguous);

        let is_canvas = platform == Some(Platform::Canvas);
        let test_student = people::test_student(people).filter(|_| is_canvas);
        let is_groups = |fit: &Fit| fit.kind == FitKind::Group && fit.places.first() != test_student.as_ref();
        let group =
            students.iter().zip(&fits).find(|(_, fit)| is_groups(fit)).map(|(student, _)| student.label.clone());
        let claim = |place: usize| match certain(place).collect::<Vec<_>>()[..] {
            [&only] => Claim::By(students[only].label.clone()),
            [] if test_student == Some(place) => Claim::NotAStudent,
            [] if claimants[place].is_empty() && group.is_none() => Claim::None,
            _ => Claim::Unsure,
        };

        let reason = |index: usize| {
            let (student, fit) = (students[index], &fits[index]);
            let rival = fit.places.iter().flat_map(|&place| certain(place)).find(|&&other| other != index);
            let reason = match (&fit.kind, rival) {
                (FitKind::Anonymous, _) => "it is anonymous".into(),
                (FitKind::Ambiguous, _) => format!("it could be that of {}", names(people, fit)),
                (_, Some(&rival)) => format!("`{}` fits the same line", students[rival].label),
                _ if !fit.places.is_empty() || is_canvas && people::is_test_students(&student.name) => return None,
                _ => "it fits no line".into(),
            };
            Some(format!("{}: {reason}", student.label))
        };
        let unplaced = (0..students.len()).filter_map(reason).collect();
        Ok(Self { claims: (0..people.len()).map(claim).collect(), unplaced, group })
    }
}

fn names(people: &[Person], fit: &Fit) -> String {
    const NAMED: usize = 4;
    let name = |&place: &usize| match &people[place] {
        Person { name, id, .. } if !id.is_empty() => format!("`{name}` ({id})"),
        Person { name, .. } => format!("`{name}`"),
    };
    let more = (fit.places.len() > NAMED).then(|| "others".to_owned());
    fit.places.iter().take(NAMED).map(name).chain(more).collect::<Vec<_>>().join(" or ")
}
