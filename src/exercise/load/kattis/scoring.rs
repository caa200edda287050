//! Gives the cases of a scoring problem their points, by the rules of the format that its settings are in.

use std::path::Path;

use super::awards::{self, Refusal};
use super::files::{GROUP_FILE, LEGACY_GROUP_FILE, Package, is_named, keys, name_of};
use super::{groups, legacy};
use crate::exercise::format::CaseTable;
use crate::exercise::load::problem::choose_from;

/// Settings of a folder that have no part in its score.
const OTHER_KEYS: [&str; 8] = [
    "args",
    "full_feedback",
    "input_validator_args",
    "input_validator_flags",
    "input_visualizer_args",
    "output_validator_args",
    "output_validator_flags",
    "output_visualizer_args",
];

pub fn apply(package: &mut Package<'_>, cases: &mut [CaseTable], is_legacy: bool) -> Result<(), Refusal> {
    cases.sort_by(|one, other| Path::new(&one.name).cmp(Path::new(&other.name)));
    // Drafts between the two formats have the new version and the old files.
    let files = package.group_files();
    let is_legacy = files.first().map_or(is_legacy, |file| is_named(file, LEGACY_GROUP_FILE));
    let (name, own_keys) = if is_legacy { (LEGACY_GROUP_FILE, legacy::KEYS) } else { (GROUP_FILE, groups::KEYS) };
    for file in &files {
        if !is_named(file, name) {
            return Err(Refusal::new(file, format!("other folders have their settings in `{name}`"), "use one format"));
        }
        let known = || own_keys.iter().copied().chain(OTHER_KEYS);
        if let Some(key) = keys(package.yaml(file)).find(|key| known().all(|known| known != *key)) {
            return Err(Refusal::new(file, format!("the setting `{key}` is not supported"), choose_from(key, known())));
        }
    }

    let paths: Vec<_> = cases.iter().map(|case| format!("data/{}", case.name)).collect();
    let awards = if is_legacy { legacy::awards(package, &paths) } else { groups::awards(package, &paths, &files) }?;
    for (case, path) in cases.iter_mut().zip(&paths) {
        let mut folders = Path::new(path).ancestors().skip(1);
        let is_group = |folder: &&Path| {
            is_legacy
                || folder.parent() == Some(Path::new("data"))
                || package.folder.join(folder).join(GROUP_FILE).is_file()
        };
        case.requirement = folders.find(is_group).map(|folder| name_of(&folder.to_string_lossy()));
    }
    awards::apply(&awards, cases)
}
