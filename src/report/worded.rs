//! A grade in words, holding only what its reader may see.

use rust_decimal::Decimal;

use super::mistake::{self, Mistake, MistakeKind};
use super::{Explanation, notes};
use crate::common::grouped;
use crate::judge::{Fault, Status};
use crate::score::{CaseResult, Grade, Totals};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    /// Sees nothing of a hidden case but its name and points.
    Student,
    Instructor,
}

/// What every format is given: a grade, and how it was asked for.
#[derive(Debug, Clone, Copy)]
pub struct Report<'a> {
    /// Worded for its student.
    pub grade: &'a WordedGrade,
    /// The submission's path, as it was given.
    pub submission: &'a str,
    /// The value of `--exercise` that gives this exercise.
    pub exercise: &'a str,
}

#[derive(Debug, Clone)]
pub struct WordedGrade {
    pub exercise: String,
    pub title: String,
    pub language: String,
    pub seed: u64,
    pub reading: Option<String>,
    pub totals: Totals,
    pub source_rules_dropped: bool,
    pub notes: Vec<String>,
    pub requirements: Vec<(Option<String>, Totals)>,
    pub cases: Vec<WordedCase>,
}

#[derive(Debug, Clone)]
pub struct WordedCase {
    pub name: String,
    pub requirement: Option<String>,
    pub status: Status,
    pub score: Decimal,
    pub max_score: Decimal,
    pub hidden: bool,
    pub part: Option<String>,
    /// It is a mark by hand.
    pub is_manual: bool,
    pub hint: Option<String>,
    pub settled_by: Option<String>,
    /// A person gave it all its points.
    pub is_accepted: bool,
    pub finding: Option<Explanation>,
    pub mistake: Option<Mistake>,
    /// Names the mistake to a whole class.
    pub mistake_title: String,
}

impl WordedGrade {
    pub fn new(grade: &Grade<'_>, reader: Reader) -> Self {
        let verdicts = grade.verdicts;
        let requirements = grade.by_requirement().into_iter().map(|(name, totals)| (name.map(String::from), totals));
        let mut cases: Vec<_> = grade.cases.iter().map(|case| WordedCase::new(case, reader)).collect();
        drop_narrow_hints(&mut cases);
        Self {
            exercise: grade.rules.name.clone(),
            title: grade.rules.title.clone(),
            language: verdicts.language.clone(),
            seed: verdicts.seed,
            reading: verdicts.reading.clone(),
            totals: grade.totals(),
            source_rules_dropped: verdicts.source_rules_dropped,
            notes: verdicts.notes.iter().map(notes::note).collect(),
            requirements: requirements.collect(),
            cases,
        }
    }

    /// The cases that did not pass, with those of one mistake together. Each mistake starts with its simplest
    /// example, and the simplest failure comes first.
    pub fn by_mistake(&self) -> Vec<Vec<&WordedCase>> {
        let others = self.cases.iter().filter(|case| case.status != Status::Pass && !case.is_manual);
        let mut mistakes = grouped(others, |case| (&case.part, case.status, &case.mistake, &case.settled_by));
        let size = |case: &WordedCase| case.finding.as_ref().and_then(|finding| Some(finding.input.as_ref()?.len()));
        for cases in &mut mistakes {
            let simplest = (0..cases.len()).min_by_key(|&at| size(cases[at])).unwrap_or_default();
            cases[..=simplest].rotate_right(1);
        }
        let is_blocked =
            |case: &WordedCase| case.mistake.as_ref().is_some_and(|it| matches!(it.kind, MistakeKind::Blocked(_)));
        let place = |case: &WordedCase| self.requirements.iter().position(|(name, _)| *name == case.part);
        mistakes.sort_by_key(|cases| {
            (place(cases[0]), cases[0].finding.is_none(), cases[0].status, is_blocked(cases[0]), size(cases[0]))
        });
        mistakes
    }
}

/// One case's hint would mislead about a mistake that cuts across requirements.
fn drop_narrow_hints(cases: &mut [WordedCase]) {
    let known = cases.iter_mut().filter(|case| case.mistake.is_some());
    for same in grouped(known, |case| (case.part.clone(), case.status, case.mistake.clone())) {
        if same.iter().any(|case| case.requirement != same[0].requirement) {
            same.into_iter().for_each(|case| case.hint = None);
        }
    }
}

impl WordedCase {
    pub fn new(case: &CaseResult<'_>, reader: Reader) -> Self {
        let (rule, is_open) = (case.rule, !case.rule.hidden || reader == Reader::Instructor);
        let blocker =
            case.blocker.as_ref().filter(|_| !case.finding.is_some_and(|it| matches!(it.fault, Fault::PartMissing(_))));
        // A compiler never sees a case, so what it said gives nothing away.
        let finding = case
            .finding
            .filter(|it| blocker.is_none() && (is_open || Mistake::of(it, None).kind.precedes_every_case()));
        let mut explanation = finding.map(Explanation::of);
        let mut mistake = finding.map(|finding| Mistake::of(finding, rule.requirement.as_deref()));
        if let (Some(explanation), Some(said), Reader::Instructor) =
            (&mut explanation, finding.and_then(|it| it.for_staff.as_ref()), reader)
        {
            explanation.message += &format!(" For the instructor: {said}");
        }
        if let Some(blocker) = blocker.filter(|_| is_open) {
            let (label, message) = notes::blocker(blocker, rule.group.as_deref().unwrap_or_default());
            explanation = Some(Explanation { mistake: label, message, ..Explanation::default() });
            mistake = Some(MistakeKind::Blocked(blocker.clone()).into());
        }
        if let Some(explanation) = explanation.as_mut().filter(|_| case.settlement.is_some_and(|it| it.was_in_review)) {
            // Its message was a question for the instructor, who has now answered it.
            explanation.message = "The grader could not tell, and a person has settled it.".into();
        }
        // A hint is about the answer, so it would mislead where the program never got as far as one.
        let is_no_answer = |fault: &Fault| {
            fault.lacks_function()
                || matches!(
                    fault,
                    Fault::DidNotCompile | Fault::PartMissing(_) | Fault::NeverRead { .. } | Fault::ReturnsInstead(_)
                )
        };
        let may_hint = case.status == Status::Fail
            && case.blocker.is_none()
            && !finding.is_some_and(|finding| is_no_answer(&finding.fault));
        Self {
            name: rule.name.clone(),
            requirement: rule.requirement.clone(),
            status: case.status,
            score: case.score,
            max_score: rule.points,
            hidden: rule.hidden,
            part: rule.part.clone(),
            is_manual: rule.manual.is_some(),
            hint: rule.hint.clone().filter(|_| is_open && may_hint),
            settled_by: case.settlement.map(|settlement| settlement.by.into()),
            is_accepted: case.settlement.is_some_and(|settlement| settlement.is_accepted),
            finding: explanation,
            mistake,
            mistake_title: finding.map(mistake::title).unwrap_or_default(),
        }
    }

    /// A failed build or a missing part is no one case's, so it stands for them all, with the points of them all.
    pub fn for_every_case(&self, score: Decimal, max_score: Decimal) -> Option<Self> {
        let name = self.part.clone().unwrap_or_else(|| "every case".into());
        let is_so = self.mistake.as_ref().is_some_and(|it| it.kind.precedes_every_case());
        is_so.then(|| Self { name, score, max_score, hidden: false, hint: None, ..self.clone() })
    }
}
