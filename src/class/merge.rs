//! Joins the output folders of a class's shards.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::outputs::InstructorFiles;
use super::record::{FORMAT, Manifest, Record};
use super::store::Store;
use super::writer::write_outputs;
use super::{ClassError, Outputs, Progress, Shard, Summary, version_1};
use crate::score::Rules;

/// Writes what one run over the whole class would have written. Unless the shards fit together, writes nothing.
pub fn merge(folders: &[PathBuf], outputs: &Outputs, progress: &dyn Progress) -> Result<Summary, ClassError> {
    let out = outputs.folder.canonicalize().ok();
    let mut parts = Vec::new();
    for folder in folders {
        if Some(folder.canonicalize().map_err(ClassError::reading(folder))?) == out {
            return Err(ClassError::OutputIsShard(folder.clone()));
        }
        let store = Store::for_reading(folder);
        let manifest = store.manifest().filter(|manifest| manifest.format <= FORMAT);
        parts.push((manifest.ok_or_else(|| ClassError::Unfinished(folder.clone()))?, store));
    }
    let mut whole = whole_manifest(&parts)?;
    let listed = || parts.iter().flat_map(|(manifest, store)| manifest.records.iter().map(move |entry| (store, entry)));
    let rules = &mut whole.exercise.rules;
    let students = listed().map(|(store, entry)| Ok(record(store, entry, rules)?.student));
    let students = students.collect::<Result<Vec<_>, ClassError>>()?;
    let instructor_files = InstructorFiles::new(outputs, &students.iter().collect::<Vec<_>>(), rules, Shard::WHOLE)?;
    let out = Store::for_writing(&outputs.folder, progress)?;
    progress.started(students.len());
    let mut rows = Vec::with_capacity(students.len());
    for (store, entry) in listed() {
        let record = record(store, entry, rules)?;
        whole.records.push((record.student.label.clone(), out.save_record(&record)?));
        rows.push(instructor_files.row(record, rules));
        progress.advanced();
    }
    whole.records.sort();
    write_outputs(&instructor_files, &out, outputs, &whole, rows)
}

/// A record that is not the one in its manifest comes from a later run, which did not finish.
fn record(store: &Store, (label, listed): &(String, String), rules: &mut Rules) -> Result<Record, ClassError> {
    let saved = store.saved_record(label).filter(|(digest, _)| digest == listed);
    let record = saved.and_then(|(_, bytes)| Record::parse(&bytes).or_else(|| version_1::record(&bytes, rules)));
    record.ok_or_else(|| ClassError::Unfinished(store.folder.clone()))
}

/// It lists no records yet.
fn whole_manifest(parts: &[(Manifest, Store)]) -> Result<Manifest, ClassError> {
    let (first, first_store) = parts.first().ok_or(ClassError::NoShards)?;
    let mut holders = BTreeMap::new();
    for (manifest, store) in parts {
        let differences = [
            (manifest.exercise.fingerprint != first.exercise.fingerprint, "were graded against different exercises"),
            (manifest.exercise.seed != first.exercise.seed, "were graded with different seeds"),
            (manifest.grader != first.grader, "were graded by different versions of the grader"),
            (manifest.class != first.class, "are shards of different classes"),
            (manifest.shard.count != first.shard.count, "split the class into different numbers of shards"),
        ];
        let other = store.folder.clone();
        if let Some(&(_, difference)) = differences.iter().find(|(differs, _)| *differs) {
            return Err(ClassError::ShardsDiffer { one: first_store.folder.clone(), other, difference });
        }
        if let Some(one) = holders.insert(manifest.shard.number, other.clone()) {
            return Err(ClassError::DuplicateShard { one, other, shard: manifest.shard });
        }
    }
    let count = first.shard.count;
    let missing: Vec<_> =
        (1..=count).filter(|number| !holders.contains_key(number)).map(|number| Shard { number, count }).collect();
    if !missing.is_empty() {
        return Err(ClassError::MissingShards(missing));
    }
    Ok(Manifest { format: FORMAT, shard: Shard::WHOLE, records: Vec::new(), ..first.clone() })
}
