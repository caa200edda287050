//! Reads a Kattis problem package, in the legacy format or that of 2025-09.
//!
//! A scoring problem gives the scores that the specification gives, or else it is refused.

mod awards;
mod files;
mod groups;
mod legacy;
mod scoring;
mod unsupported;

use std::path::Path;

use yaml_rust2::Yaml;

use self::files::{Package, name_of, number, words};
use super::pairs;
use super::place::TomlPlace;
use crate::exercise::format::{CaseTable, CompareTable, ExerciseFile, LimitsTable, PairsTable, SampleTable, Text};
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
    Package::new(folder, place).exercise()
}

impl Package<'_> {
    fn exercise(&mut self) -> ExerciseFile {
        let problem = self.yaml("problem.yaml").clone();
        let kinds = [words(&problem["type"]), words(&problem["validation"])].concat();
        let is = |word: &str| kinds.iter().any(|kind| kind == word);
        let is_legacy = words(&problem["problem_format_version"]).iter().all(|version| version.starts_with("legacy"));
        let problems_before = self.place.problem_count();
        unsupported::check_kinds(self, &kinds);
        if self.place.problem_count() > problems_before {
            return ExerciseFile::default();
        }
        // Drafts of the newer format have the older folder, and no `validation` to ask for it.
        let has_draft_validator = !is_legacy && !self.entries("output_validators").is_empty();
        let checker = self.validator(is("custom") || is("interactive") || has_draft_validator);
        unsupported::check_parts(self, &problem, checker.as_deref(), is("scoring"));

        let mut cases = Vec::new();
        for part in ["data/sample", "data/secret"].into_iter().filter(|part| self.folder.join(part).is_dir()) {
            let table =
                PairsTable { folder: part.into(), hidden: Some(part == "data/secret"), ..PairsTable::default() };
            cases.extend(pairs::find(self.folder, &table, usize::MAX, self.place));
        }
        for case in &mut cases {
            self.complete(case, &words(&problem["validator_flags"]), checker.as_deref());
            if let Some(compare) = case.compare.as_mut().filter(|_| is("interactive")) {
                compare.interactive = Some(true);
            }
            case.name = name_of(&case.name);
        }
        if is("scoring")
            && let Err(refusal) = scoring::apply(self, &mut cases, is_legacy)
        {
            self.report(&refusal.path, refusal.title, refusal.help);
        }
        let samples = self.samples();
        let title = problem["name"].as_str().or(problem["name"]["en"].as_str());
        ExerciseFile {
            title: title.map(String::from),
            reference: samples.iter().find(|sample| sample.passes == Some(true)).map(|sample| sample.path.clone()),
            limits: Some(self.limits(&problem["limits"])),
            sample: Some(samples),
            case: Some(cases),
            ..ExerciseFile::default()
        }
    }

    fn complete(&mut self, case: &mut CaseTable, problem_flags: &[String], checker: Option<&str>) {
        let path = case.name.clone();
        let own_flags = self.inherited(&path, &["output_validator_args", "output_validator_flags"]);
        // The legacy format also has a table of `name` and `flags`.
        let flags = [problem_flags, &words(&own_flags), &words(&own_flags["flags"])].concat();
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
        let given = format!("{path}.files/");
        let named = |file: String| Some((file.strip_prefix(&given)?.to_owned(), Text::File { file }));
        case.files = Some(self.files(&given).into_iter().filter_map(named).collect());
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
        let is_known =
            |path: &String| self.files(path).iter().any(|file| language::by_extension(Path::new(file)).is_some());
        let of_verdict = |&(verdict, passes): &(&str, bool)| {
            let paths = self.entries(&format!("submissions/{verdict}")).into_iter().filter(is_known);
            paths.map(move |path| SampleTable { path, passes: Some(passes), fails: None })
        };
        VERDICTS.iter().flat_map(of_verdict).collect()
    }
}
