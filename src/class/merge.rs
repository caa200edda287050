//! Joins the output folders of a class's shards.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::publish::Publisher;
use super::record::{FORMAT, Manifest, Record};
use super::row::Row;
use super::store::Store;
use super::{ClassError, Outputs, Progress, Shard, Summary};

#[derive(Debug, thiserror::Error)]
pub enum MergeError {
    #[error("there are no shards to merge")]
    Nothing,
    #[error("{} and {} {difference}, so they cannot be merged", one.display(), other.display())]
    Differ { one: PathBuf, other: PathBuf, difference: &'static str },
    #[error("{} and {} both hold shard {shard}", one.display(), other.display())]
    Duplicate { one: PathBuf, other: PathBuf, shard: Shard },
    #[error("missing shards: {}", .0.iter().map(Shard::to_string).collect::<Vec<_>>().join(", "))]
    Missing(Vec<Shard>),
    #[error("{} is one of the shards: give --out a folder of its own", .0.display())]
    IntoShard(PathBuf),
}

/// Writes what one run over the whole class would have written. Unless the shards fit together, writes nothing.
pub fn merge(folders: &[PathBuf], outputs: &Outputs, progress: &dyn Progress) -> Result<Summary, ClassError> {
    let out = outputs.folder.canonicalize().ok();
    let mut parts = Vec::new();
    for folder in folders {
        if Some(folder.canonicalize().map_err(ClassError::reading(folder))?) == out {
            return Err(MergeError::IntoShard(folder.clone()).into());
        }
        let store = Store::for_reading(folder);
        let manifest = store.manifest().filter(|manifest| manifest.format == FORMAT);
        parts.push((manifest.ok_or_else(|| ClassError::Unfinished(folder.clone()))?, store));
    }
    let whole = whole_manifest(&parts)?;
    let students = records(&parts).map(|record| Ok(record?.student)).collect::<Result<Vec<_>, ClassError>>()?;
    let publisher = Publisher::new(outputs, &students.iter().collect::<Vec<_>>(), &whole.outline, Shard::WHOLE)?;

    let store = Store::for_writing(&outputs.folder, progress)?;
    progress.started(students.len());
    let mut rows = Vec::with_capacity(students.len());
    for record in records(&parts) {
        let mut record = record?;
        store.save_record(&record)?;
        rows.push(Row::new(&mut record, &whole.outline, &publisher.adjustments));
        progress.advanced();
    }
    publisher.publish(&store, &whole, rows)
}

/// A record that is not the one in its manifest comes from a later run, which did not finish.
fn records(parts: &[(Manifest, Store)]) -> impl Iterator<Item = Result<Record, ClassError>> {
    parts.iter().flat_map(|(manifest, store)| {
        manifest.records.iter().map(|(label, listed)| {
            let found = store.record(label).filter(|(_, digest)| digest == listed);
            found.map(|(record, _)| record).ok_or_else(|| ClassError::Unfinished(store.folder.clone()))
        })
    })
}

fn whole_manifest(parts: &[(Manifest, Store)]) -> Result<Manifest, MergeError> {
    let (first, first_store) = parts.first().ok_or(MergeError::Nothing)?;
    let mut holders = BTreeMap::new();
    for (manifest, store) in parts {
        let differences = [
            (manifest.outline.fingerprint != first.outline.fingerprint, "were graded against different exercises"),
            (manifest.outline.seed != first.outline.seed, "were graded with different seeds"),
            (manifest.grader != first.grader, "were graded by different versions of the grader"),
            (manifest.class != first.class, "are shards of different classes"),
            (manifest.shard.count != first.shard.count, "split the class into different numbers of shards"),
        ];
        let other = store.folder.clone();
        if let Some(&(_, difference)) = differences.iter().find(|(differs, _)| *differs) {
            return Err(MergeError::Differ { one: first_store.folder.clone(), other, difference });
        }
        if let Some(one) = holders.insert(manifest.shard.number, other.clone()) {
            return Err(MergeError::Duplicate { one, other, shard: manifest.shard });
        }
    }
    let count = first.shard.count;
    let missing: Vec<_> =
        (1..=count).filter(|number| !holders.contains_key(number)).map(|number| Shard { number, count }).collect();
    if !missing.is_empty() {
        return Err(MergeError::Missing(missing));
    }
    let mut records: Vec<_> = parts.iter().flat_map(|(manifest, _)| manifest.records.clone()).collect();
    records.sort();
    Ok(Manifest { shard: Shard::WHOLE, records, ..first.clone() })
}
