//! Judges what a run leaves besides its output: standard error, and files.

use super::compare::{ExpectedText, readable};
use super::{Fault, Finding, Slip, WrittenTo, mismatch};
use crate::exercise::{Compare, Content, ContentError, Expected};
use crate::run::Transcript;

pub fn fault(transcript: &Transcript, expected: &Expected, compare: &Compare) -> Result<Option<Finding>, ContentError> {
    if expected.stderr.is_none() && expected.files.is_empty() {
        return Ok(None);
    }
    let compare = Compare { select: None, ..compare.clone() };
    let differs = |place: WrittenTo, content: &Content, actual: &[u8]| -> Result<_, ContentError> {
        let expected = content.read()?;
        let wanted = ExpectedText::new(&expected, &compare);
        Ok(if matches!(content, Content::DataFile(_)) && str::from_utf8(&expected).is_err() {
            (*expected != *actual).then(|| Fault::Differs(place, Slip::Bytes).into())
        } else {
            wanted.mismatch(&readable(actual, &compare)).map(|mismatch| mismatch::finding(&wanted, &mismatch, place))
        })
    };
    if let Some(content) = &expected.stderr
        && let Some(finding) = differs(WrittenTo::Stderr, content, &transcript.stderr())?
    {
        return Ok(Some(finding));
    }
    for (path, content) in &expected.files {
        let finding = match (transcript.files.iter().find(|(left, _)| left == path), content) {
            (None, _) => Some(Fault::FileMissing(path.clone()).into()),
            (Some((_, bytes)), Some(content)) => differs(WrittenTo::File(path.clone()), content, bytes)?,
            (Some(_), None) => None,
        };
        if finding.is_some() {
            return Ok(finding);
        }
    }
    Ok(None)
}
