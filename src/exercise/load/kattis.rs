//! Reads a Kattis problem package, in the legacy format or that of 2025-09.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use yaml_rust2::{Yaml, YamlLoader};

use super::pairs;
use super::place::TomlPlace;
use crate::exercise::format::{
    CaseTable, CompareTable, ExerciseFile, LimitsTable, PairsTable, RequirementTable, SampleTable, Text,
};
use crate::language;

/// The folders of `submissions/` whose verdict is certain, and whether it is a pass.
const VERDICTS: &[(&str, bool)] = &[
    ("accepted", true),
    ("partially_accepted", false),
    ("rejected", false),
    ("wrong_answer", false),
    ("time_limit_exceeded", false),
    ("run_time_error", false),
];

pub fn read(folder: &Path, place: &TomlPlace) -> ExerciseFile {
    KattisPackage { folder, place, read: HashMap::new() }.exercise()
}

struct KattisPackage<'a> {
    folder: &'a Path,
    place: &'a TomlPlace,
    read: HashMap<PathBuf, Yaml>,
}

impl KattisPackage<'_> {
    fn exercise(&mut self) -> ExerciseFile {
        let problem = self.yaml("problem.yaml").clone();
        let kind = [words(&problem["type"]), words(&problem["validation"])].concat();
        let is = |word: &str| kind.iter().any(|found| found == word);
        if let Some(word) = ["multi-pass", "submit-answer", "score"].into_iter().find(|word| is(word)) {
            let help = "write it as an exercise with a referee";
            self.place.report(format!("`{word}` problems are not supported"), help);
            return ExerciseFile::default();
        }
        let checker = self.validator(is("custom") || is("interactive"));
        let mut cases = Vec::new();
        for part in ["data/sample", "data/secret"].into_iter().filter(|part| self.folder.join(part).is_dir()) {
            let table =
                PairsTable { folder: part.into(), hidden: Some(part == "data/secret"), ..PairsTable::default() };
            cases.extend(pairs::find(self.folder, &table, usize::MAX, self.place));
        }
        let mut groups = BTreeMap::new();
        for case in &mut cases {
            self.complete(case, &words(&problem["validator_flags"]), checker.as_deref());
            if let Some(compare) = case.compare.as_mut().filter(|_| is("interactive")) {
                compare.interactive = Some(true);
            }
            if is("scoring") {
                self.score(case, &mut groups);
            }
        }
        let samples = self.samples();
        let title = problem["name"].as_str().or(problem["name"]["en"].as_str());
        ExerciseFile {
            title: title.map(String::from),
            reference: samples.iter().find(|sample| sample.passes == Some(true)).map(|sample| sample.path.clone()),
            limits: Some(self.limits(&problem["limits"])),
            requirement: Some(groups.into_values().collect()),
            sample: Some(samples),
            case: Some(cases),
            ..ExerciseFile::default()
        }
    }

    /// A file's settings, of which a missing file has none.
    fn yaml(&mut self, path: impl AsRef<Path>) -> &Yaml {
        let path = self.folder.join(path);
        self.read.entry(path).or_insert_with_key(|path| {
            let report = |error| self.place.in_file(path, "").report(format!("this is not valid YAML: {error}"), "");
            let text = path.is_file().then(|| self.place.read_text(path)).flatten();
            let documents = text.and_then(|text| YamlLoader::load_from_str(&text).map_err(report).ok());
            documents.into_iter().flatten().next().unwrap_or(Yaml::Null)
        })
    }

    fn optional_text(&self, path: &str) -> Option<String> {
        TomlPlace::default().read_text(&self.folder.join(path))
    }

    /// The first of these keys that the case, or else its nearest group, sets.
    fn inherited(&mut self, case: &str, keys: &[&str]) -> Yaml {
        let groups = Path::new(case).ancestors().skip(1).take_while(|group| group.starts_with("data"));
        let files = groups.flat_map(|group| [group.join("test_group.yaml"), group.join("testdata.yaml")]);
        let setting = |path: PathBuf| {
            let yaml = self.yaml(path);
            keys.iter().map(|&key| &yaml[key]).find(|value| !value.is_badvalue()).cloned()
        };
        [format!("{case}.yaml").into()].into_iter().chain(files).find_map(setting).unwrap_or(Yaml::Null)
    }

    fn complete(&mut self, case: &mut CaseTable, problem_flags: &[String], checker: Option<&str>) {
        let path = case.name.clone();
        let own_flags = words(&self.inherited(&path, &["output_validator_args", "output_validator_flags"]));
        let flags = [problem_flags, &own_flags].concat();
        let compare = match checker {
            Some(checker) => CompareTable {
                checker: Some(checker.into()),
                checker_args: Some(flags),
                kattis_checker: Some(true),
                ..CompareTable::default()
            },
            None => self.default_validator(&flags),
        };
        case.compare = Some(CompareTable { pin_prompts: Some(true), ..compare });
        case.args = Some(words(&self.inherited(&path, &["args"])));
        let hint = self.yaml(format!("{path}.yaml"))["hint"].as_str().map(String::from);
        case.hint = hint.or(self.optional_text(&format!("{path}.hint"))).map(|hint| hint.trim().into());
        let given = self.folder.join(format!("{path}.files"));
        let files = WalkDir::new(&given).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let named = |entry: walkdir::DirEntry| {
            let name = entry.path().strip_prefix(&given).ok()?.to_string_lossy().into_owned();
            Some((name.clone(), Text::File { file: format!("{path}.files/{name}") }))
        };
        case.files = Some(files.filter_map(named).collect());
        case.name = path.trim_start_matches("data/").into();
    }

    fn default_validator(&mut self, flags: &[String]) -> CompareTable {
        let mut compare = CompareTable { tokens: Some(true), ignore_case: Some(true), ..CompareTable::default() };
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let mut tolerance = || flags.next().and_then(|number| number.parse().ok()).or(Some(f64::NAN));
            match flag.as_str() {
                "case_sensitive" => compare.ignore_case = None,
                "space_change_sensitive" => compare.exact = Some(true),
                "float_absolute_tolerance" => compare.absolute_tolerance = tolerance(),
                "float_relative_tolerance" => compare.relative_tolerance = tolerance(),
                "float_tolerance" => {
                    compare.absolute_tolerance = tolerance();
                    compare.relative_tolerance = compare.absolute_tolerance;
                }
                _ => self.place.report(format!("the default validator has no flag `{flag}`"), ""),
            }
        }
        compare
    }

    /// Makes a requirement of the scored group that holds the case.
    fn score(&mut self, case: &mut CaseTable, groups: &mut BTreeMap<String, RequirementTable>) {
        let path = format!("data/{}", case.name);
        let group = Path::new(&case.name).parent().unwrap_or(Path::new("")).to_string_lossy().into_owned();
        let group_file = self.yaml(format!("data/{group}/test_group.yaml")).clone();
        let accept_score = number(&self.inherited(&path, &["accept_score"]));
        let takes_least = words(&self.inherited(&path, &["grader_flags"])).iter().any(|flag| flag == "min");
        let (points, all_or_nothing) = match number(&group_file["max_score"]) {
            Some(points) => {
                let aggregation = group_file["score_aggregation"].as_str();
                (Some(points), aggregation.map_or(group != "secret", |aggregation| aggregation != "sum"))
            }
            None => (accept_score.filter(|_| takes_least), takes_least),
        };
        case.points = if case.hidden == Some(true) { accept_score } else { Some(0.0) };
        case.requirement = Some(group.clone());
        let all_or_nothing = Some(all_or_nothing);
        groups.insert(group.clone(), RequirementTable { name: group, points, all_or_nothing, description: None });
    }

    fn validator(&mut self, is_required: bool) -> Option<String> {
        let (folder, mut programs) = match self.entries("output_validator") {
            programs if !programs.is_empty() => ("output_validator", programs),
            _ if is_required => ("output_validators", self.entries("output_validators")),
            _ => return None,
        };
        if programs.len() == 1 {
            return programs.pop();
        }
        if folder == "output_validators" {
            self.place.report("`output_validators` must hold exactly one program", "");
        }
        Some(folder.into())
    }

    fn limits(&self, limits: &Yaml) -> LimitsTable {
        let legacy_time = || self.optional_text(".timelimit")?.trim().parse().ok();
        let mebibytes = |key: &str, default| number(&limits[key]).map_or(default, |size| size as u64);
        LimitsTable {
            cpu_seconds: number(&limits["time_limit"]).or_else(legacy_time),
            memory_mb: Some(mebibytes("memory", 2048)),
            output_kb: Some(mebibytes("output", 8).saturating_mul(1024)),
            ..LimitsTable::default()
        }
    }

    /// The filed submissions, without those in languages that the grader does not know.
    fn samples(&self) -> Vec<SampleTable> {
        let is_source = |entry: walkdir::DirEntry| language::by_extension(entry.path()).is_some();
        let is_known = |path: &String| WalkDir::new(self.folder.join(path)).into_iter().flatten().any(is_source);
        let of_verdict = |&(verdict, passes): &(&str, bool)| {
            let paths = self.entries(&format!("submissions/{verdict}")).into_iter().filter(is_known);
            paths.map(move |path| SampleTable { path, passes: Some(passes), fails: None })
        };
        VERDICTS.iter().flat_map(of_verdict).collect()
    }

    fn entries(&self, folder: &str) -> Vec<String> {
        let names = fs::read_dir(self.folder.join(folder)).into_iter().flatten().flatten();
        let names = names.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let mut paths: Vec<_> =
            names.filter(|name| !name.starts_with('.')).map(|name| format!("{folder}/{name}")).collect();
        paths.sort();
        paths
    }
}

/// A list's items, or a string's words.
fn words(value: &Yaml) -> Vec<String> {
    let item = |item: &Yaml| match item {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    };
    match value {
        Yaml::Array(items) => items.iter().filter_map(item).collect(),
        _ => item(value).unwrap_or_default().split_whitespace().map(String::from).collect(),
    }
}

fn number(value: &Yaml) -> Option<f64> {
    words(value).first()?.parse().ok()
}
