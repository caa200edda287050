//! A package's folder, and the settings in its YAML files.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use yaml_rust2::{Yaml, YamlLoader};

use crate::exercise::load::place::TomlPlace;

/// Holds a folder's settings in the format of 2025-09.
pub const GROUP_FILE: &str = "test_group.yaml";
pub const LEGACY_GROUP_FILE: &str = "testdata.yaml";

/// All paths start at the package's folder.
pub struct Package<'a> {
    pub folder: &'a Path,
    pub place: &'a TomlPlace,
    read: HashMap<PathBuf, Yaml>,
}

impl<'a> Package<'a> {
    pub fn new(folder: &'a Path, place: &'a TomlPlace) -> Self {
        Self { folder, place, read: HashMap::new() }
    }

    /// A file's settings, of which a missing file has none.
    pub fn yaml(&mut self, path: impl AsRef<Path>) -> &Yaml {
        let path = self.folder.join(path);
        self.read.entry(path).or_insert_with_key(|path| {
            let report = |error| self.place.in_file(path, "").report(format!("this is not valid YAML: {error}"), "");
            let text = path.is_file().then(|| self.place.read_text(path)).flatten();
            let documents = text.and_then(|text| YamlLoader::load_from_str(&text).map_err(report).ok());
            documents.into_iter().flatten().next().unwrap_or(Yaml::Null)
        })
    }

    pub fn optional_text(&self, path: &str) -> Option<String> {
        TomlPlace::default().read_text(&self.folder.join(path))
    }

    /// The first of these keys that the case or folder, or else the nearest folder around it, sets.
    pub fn inherited(&mut self, path: &str, keys: &[&str]) -> Yaml {
        let folders = Path::new(path).ancestors().take_while(|folder| folder.starts_with("data"));
        let files = folders.flat_map(|folder| [folder.join(GROUP_FILE), folder.join(LEGACY_GROUP_FILE)]);
        let setting = |path: PathBuf| {
            let yaml = self.yaml(path);
            keys.iter().map(|&key| &yaml[key]).find(|value| !value.is_badvalue()).cloned()
        };
        [format!("{path}.yaml").into()].into_iter().chain(files).find_map(setting).unwrap_or(Yaml::Null)
    }

    /// What lies directly in the folder.
    pub fn entries(&self, folder: &str) -> Vec<String> {
        let names = fs::read_dir(self.folder.join(folder)).into_iter().flatten().flatten();
        let names = names.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let mut paths: Vec<_> =
            names.filter(|name| !name.starts_with('.')).map(|name| format!("{folder}/{name}")).collect();
        paths.sort();
        paths
    }

    /// The files at any depth of a folder, or the file itself.
    pub fn files(&self, path: &str) -> Vec<String> {
        let walk = WalkDir::new(self.folder.join(path)).follow_links(true).sort_by_file_name();
        let files = walk.into_iter().flatten().filter(|entry| entry.file_type().is_file());
        files.filter_map(|file| Some(file.path().strip_prefix(self.folder).ok()?.to_string_lossy().into())).collect()
    }

    /// The files that hold settings for a folder of cases.
    pub fn group_files(&self) -> Vec<String> {
        let is_settings = |file: &String| [GROUP_FILE, LEGACY_GROUP_FILE].iter().any(|name| is_named(file, name));
        self.files("data").into_iter().filter(is_settings).collect()
    }

    pub fn report(&self, path: &str, title: impl Into<String>, help: impl Into<String>) {
        self.place.in_file(self.folder.join(path), "").report(title, help);
    }
}

/// What the package calls the case or group at this path.
pub fn name_of(path: &str) -> String {
    path.strip_prefix("data/").unwrap_or(path).into()
}

pub fn is_named(path: &str, name: &str) -> bool {
    Path::new(path).ends_with(name)
}

pub fn keys(table: &Yaml) -> impl Iterator<Item = &str> {
    table.as_hash().into_iter().flat_map(|table| table.keys()).filter_map(Yaml::as_str)
}

/// A list's items, or a string's words.
pub fn words(value: &Yaml) -> Vec<String> {
    let item = |item: &Yaml| match item {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    };
    match value {
        Yaml::Array(items) => items.iter().filter_map(item).collect(),
        _ => item(value).unwrap_or_default().split_whitespace().map(String::from).collect(),
    }
}

pub fn number(value: &Yaml) -> Option<f64> {
    words(value).first()?.parse().ok()
}
