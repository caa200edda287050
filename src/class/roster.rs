//! Works out who handed in what.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::download::{self, Item};
use super::{ClassError, Student, dates, naming};
use crate::language::File;
use crate::submission::{Problem, Source, Upload, Wanted};

/// A student, with what they handed in.
pub struct Submitter {
    pub student: Student,
    /// Oldest first.
    attempts: Vec<DatedUpload>,
    /// The dates do not show which attempt is the latest.
    unordered: bool,
}

/// One attempt.
struct DatedUpload {
    /// As the download's names give it. Empty if they do not.
    time: String,
    /// With the student's own name for each that is a file.
    items: Vec<(Item, String)>,
}

/// Everyone who handed something in, sorted by label.
pub fn open(path: &Path, ignored: &[PathBuf]) -> Result<Vec<Submitter>, ClassError> {
    let submitters = submitters(&download::items(path, ignored)?);
    if submitters.is_empty() { Err(ClassError::NoSubmissions(path.to_owned())) } else { Ok(submitters) }
}

impl Submitter {
    /// Those of the latest attempt, whatever they are.
    pub fn files(&self, wanted: &Wanted) -> Vec<File> {
        self.attempts
            .last()
            .and_then(|attempt| upload(attempt, wanted).and_then(Upload::unpack).ok())
            .unwrap_or_default()
    }

    /// The latest attempt that holds a program, and its time. Or else why there is none.
    pub fn source(&self, wanted: &Wanted) -> Result<(Source, &str), String> {
        if self.unordered {
            return Err(
                "There are several attempts, and their dates do not show which is the latest: remove the others."
                    .into(),
            );
        }
        let refusal = |problem| format!("The submission {problem}.");
        let mut attempts = self.attempts.iter().rev().map(|attempt| {
            Source::from_upload(upload(attempt, wanted)?, wanted).map(|source| (source, attempt.time.as_str()))
        });
        match attempts.next().unwrap_or(Err(Problem::Empty)) {
            Ok((latest, time)) => {
                let whole = attempts.flatten().try_fold(latest, |it, (earlier, _)| it.completed_from(&earlier, wanted));
                Ok((whole.map_err(refusal)?, time))
            }
            Err(problem @ (Problem::Empty | Problem::EmptySource(_) | Problem::NoProgram(_))) => {
                let (mut source, time) = attempts.flatten().next().ok_or_else(|| refusal(problem))?;
                source.notes.push("An earlier attempt was graded, as the latest holds no program.".into());
                Ok((source, time))
            }
            Err(problem) => Err(refusal(problem)),
        }
    }
}

fn upload(attempt: &DatedUpload, wanted: &Wanted) -> Result<Upload, Problem> {
    let mut upload = Upload::default();
    for (item, file_name) in &attempt.items {
        item.read(file_name, &wanted.excluded, &mut upload)?;
    }
    Ok(upload)
}

fn submitters(items: &[Item]) -> Vec<Submitter> {
    let names = naming::read(items);
    let from_platform = names.iter().any(Option::is_some);
    let mut submitters = Vec::new();
    let mut owners = BTreeMap::new();
    for (item, name) in items.iter().zip(names) {
        let Some(name) = name else {
            let is_listing = from_platform && item.name == "index.html";
            if !is_listing && !is_readme(&item.name) {
                let student = Student { name: plain_name(item).into(), ..Student::default() };
                let attempts =
                    vec![DatedUpload { time: String::new(), items: vec![(item.clone(), item.name.clone())] }];
                submitters.push((Submitter { student, attempts, unordered: false }, item.name.clone()));
            }
            continue;
        };
        let (student, attempts) = owners.entry((name.platform, name.id)).or_insert_with(|| {
            let student = Student { name: name.student.into(), id: name.id.into(), ..Student::default() };
            (Student { platform: Some(name.platform), ..student }, BTreeMap::<_, Vec<_>>::new())
        });
        student.late |= name.late;
        student.upload_prefix = name.upload_prefix(&item.name).or(student.upload_prefix.take());
        let files = attempts.entry(name.attempt).or_default();
        if item.is_folder || !name.file.is_empty() {
            files.push((item.clone(), name.file.to_owned()));
        }
    }
    for (mut student, mut attempts) in owners.into_values() {
        // Of two files with one name, the later has the higher number, and replaces the other.
        attempts.values_mut().for_each(|files| files.sort_by_key(|(item, _)| item.name.len()));
        let times: Vec<_> = attempts.keys().copied().collect();
        let earlier = |time| times.iter().filter(|other| dates::order(other, time) == Some(Ordering::Less)).count();
        let mut attempts: Vec<_> = attempts.into_iter().map(|(time, files)| (earlier(time), time, files)).collect();
        attempts.sort_by_key(|(earlier, ..)| *earlier);
        student.handed_in = attempts.last().map_or("", |(_, time, _)| time).into();
        let unordered = attempts.last().is_some_and(|(earlier, ..)| earlier + 1 < times.len());
        let attempts = attempts.into_iter().map(|(_, time, items)| DatedUpload { time: time.into(), items }).collect();
        let fuller_label = format!("{} ({})", student.name, student.id);
        submitters.push((Submitter { student, attempts, unordered }, fuller_label));
    }
    labelled(submitters)
}

fn is_readme(name: &str) -> bool {
    name.to_lowercase().strip_prefix("readme").is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

/// A folder's name, or a file's without its extension.
fn plain_name(item: &Item) -> &str {
    let is_extension = |text: &str| text.len() <= 5 && text.starts_with(|c: char| c.is_ascii_alphabetic());
    match item.name.rsplit_once('.') {
        Some((stem, extension)) if !item.is_folder && is_extension(extension) => stem,
        _ => &item.name,
    }
}

/// Gives each submitter their name as a label, or the fuller label beside it where a name is shared.
fn labelled(submitters: Vec<(Submitter, String)>) -> Vec<Submitter> {
    let mut bearers = HashMap::new();
    for (submitter, _) in &submitters {
        *bearers.entry(submitter.student.name.clone()).or_insert(0) += 1;
    }
    let mut by_label = BTreeMap::new();
    for (mut submitter, fuller_label) in submitters {
        let name = &submitter.student.name;
        let mut label = if bearers[name] == 1 && !name.is_empty() { name.clone() } else { fuller_label };
        while by_label.contains_key(&label) {
            label.push('+');
        }
        submitter.student.label = label.clone();
        by_label.insert(label, submitter);
    }
    by_label.into_values().collect()
}
