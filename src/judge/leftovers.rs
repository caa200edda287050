//! Judges what a run leaves besides its output: standard error, and files.

use super::compare::{Wanted, readable};
use super::{Finding, mismatch};
use crate::exercise::{Compare, Content, ContentError, Expected};
use crate::run::Transcript;

pub fn fault(transcript: &Transcript, expected: &Expected, compare: &Compare) -> Result<Option<Finding>, ContentError> {
    if expected.stderr.is_none() && expected.files.is_empty() {
        return Ok(None);
    }
    let compare = Compare { select: None, ..compare.clone() };
    let differs = |place: &str, content: &Content, actual: &[u8]| -> Result<_, ContentError> {
        let expected = content.read()?;
        let wanted = Wanted::new(&expected, &compare);
        let finding = if matches!(content, Content::DataFile(_)) && str::from_utf8(&expected).is_err() {
            (*expected != *actual).then(|| Finding::new(mismatch::WRONG_ANSWER, "The bytes are not as expected."))
        } else {
            wanted.mismatch(&readable(actual, &compare)).map(|mismatch| mismatch::finding(&wanted, &mismatch))
        };
        Ok(finding.map(|finding| Finding { message: format!("In {place}: {}", finding.message), ..finding }))
    };
    if let Some(content) = &expected.stderr
        && let Some(finding) = differs("standard error", content, &transcript.stderr())?
    {
        return Ok(Some(finding));
    }
    for (path, content) in &expected.files {
        let place = format!("the file `{}`", path.display());
        let finding = match (transcript.files.iter().find(|(left, _)| left == path), content) {
            (None, _) => Some(Finding::new("file missing", format!("Your program did not write {place}."))),
            (Some((_, bytes)), Some(content)) => differs(&place, content, bytes)?,
            (Some(_), None) => None,
        };
        if finding.is_some() {
            return Ok(finding);
        }
    }
    Ok(None)
}
