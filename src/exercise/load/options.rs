//! The options that a case inherits from its exercise, and may override.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::place::TomlPlace;
use crate::exercise::format::{CaseTable, CompareTable, ExerciseFile, ExitStatusSetting, LimitsTable, StatusWord};
use crate::exercise::{Checker, Compare, Content, ExitStatus, Limits, Pattern};

#[derive(Clone, Default)]
pub struct CaseOptions {
    pub limits: Limits,
    pub compare: Arc<Compare>,
    pub exit_status: ExitStatus,
    pub steer: bool,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub files: BTreeMap<PathBuf, Content>,
}

impl CaseOptions {
    /// These options, overridden by those at the top of an exercise's file. It has the same keys for them as a case.
    pub fn with_file(self, file: &ExerciseFile, place: &TomlPlace) -> Self {
        let (limits, compare, args) = (file.limits.clone(), file.compare.clone(), file.args.clone());
        let (env, files, exit_status, steer) = (file.env.clone(), file.files.clone(), file.exit_status, file.steer);
        self.with(&CaseTable { limits, compare, args, env, files, exit_status, steer, ..CaseTable::default() }, place)
    }

    pub fn with(mut self, set: &CaseTable, place: &TomlPlace) -> Self {
        if let Some(table) = &set.limits {
            self.limits = limits(self.limits, table, &place.at("limits"));
        }
        if let Some(table) = &set.compare {
            self.compare = Arc::new(compare(&self.compare, table, &place.at("compare")));
        }
        match set.exit_status {
            Some(ExitStatusSetting::Is(status)) => self.exit_status = ExitStatus::Is(status.into()),
            Some(ExitStatusSetting::Word(StatusWord::Nonzero)) => self.exit_status = ExitStatus::Nonzero,
            Some(ExitStatusSetting::Word(StatusWord::Any)) => self.exit_status = ExitStatus::Any,
            None => {}
        }
        self.steer = set.steer.unwrap_or(self.steer);
        if let Some(args) = &set.args {
            if args.iter().any(|argument| argument.contains('\0')) {
                place.at("args").report("an argument cannot hold a null character", "remove it");
            }
            self.args.clone_from(args);
        }
        for (name, value) in set.env.iter().flatten() {
            if name.is_empty() || name.contains(['=', '\0']) || value.contains('\0') {
                let help = "leave out `=` in its name, and null characters";
                place.at("env").at(name).report("this cannot be an environment variable", help);
            }
            self.env.insert(name.clone(), value.clone());
        }
        for (name, text) in set.files.iter().flatten() {
            let place = place.at("files").at(name);
            self.files.insert(place.inner_path(name), place.content(text, Content::DataFile));
        }
        self
    }
}

fn limits(inherited: Limits, table: &LimitsTable, place: &TomlPlace) -> Limits {
    let time = |key, seconds: Option<f64>| {
        seconds.filter(|&seconds| place.within(key, seconds, 0.01..=3600.0)).map(Duration::from_secs_f64)
    };
    let size = |key, size: Option<u64>, most| size.filter(|&size| place.within(key, size as f64, 1.0..=most));
    Limits {
        cpu: time("cpu_seconds", table.cpu_seconds).unwrap_or(inherited.cpu),
        idle: time("idle_seconds", table.idle_seconds).unwrap_or(inherited.idle),
        memory_mb: size("memory_mb", table.memory_mb, 65_536.0).unwrap_or(inherited.memory_mb),
        output_bytes: size("output_kb", table.output_kb, 262_144.0)
            .map_or(inherited.output_bytes, |kb| kb as usize * 1024),
        disk_mb: size("disk_mb", table.disk_mb, 65_536.0).unwrap_or(inherited.disk_mb),
        tasks: size("tasks", table.tasks, 4096.0).map_or(inherited.tasks, |tasks| tasks as usize),
    }
}

fn compare(inherited: &Compare, table: &CompareTable, place: &TomlPlace) -> Compare {
    let tolerance = |key, value: Option<f64>| value.filter(|&value| place.within(key, value, 0.0..=1e18));

    let patterns = |key: &str, sources: &Option<Vec<String>>, inherited: &Vec<Pattern>| {
        let Some(sources) = sources else { return inherited.clone() };
        sources.iter().enumerate().filter_map(|(index, source)| place.at(key).at(index).pattern(source)).collect()
    };
    Compare {
        exact: table.exact.unwrap_or(inherited.exact),
        pin_prompts: table.pin_prompts.unwrap_or(inherited.pin_prompts),
        ignore_case: table.ignore_case.unwrap_or(inherited.ignore_case),
        ignore_blank_lines: table.ignore_blank_lines.unwrap_or(inherited.ignore_blank_lines),
        tokens: table.tokens.unwrap_or(inherited.tokens),
        absolute_tolerance: tolerance("absolute_tolerance", table.absolute_tolerance).or(inherited.absolute_tolerance),
        relative_tolerance: tolerance("relative_tolerance", table.relative_tolerance).or(inherited.relative_tolerance),
        any_order: table.any_order.unwrap_or(inherited.any_order),
        regex: table.regex.unwrap_or(inherited.regex),
        checker: checker(inherited.checker.clone(), table, place),
        mask: patterns("mask", &table.mask, &inherited.mask),
        answer_lines: patterns("answer_lines", &table.answer_lines, &inherited.answer_lines),
        prompt_lines: patterns("prompt_lines", &table.prompt_lines, &inherited.prompt_lines),
        further_rounds: table.further_rounds.or(inherited.further_rounds),
        own_words: table.own_words.unwrap_or(inherited.own_words),
        select: match &table.select {
            Some(source) if source.is_empty() => None,
            Some(source) => place.at("select").pattern(source),
            None => inherited.select.clone(),
        },
    }
}

fn checker(inherited: Option<Checker>, table: &CompareTable, place: &TomlPlace) -> Option<Checker> {
    let new = |program| Checker { program, args: Vec::new(), kattis: false, interactive: false };
    let checker = match table.checker.as_deref() {
        Some("") => None,
        Some(name) => Some(new(place.at("checker").program(name))),
        None => inherited,
    };
    if checker.is_none()
        && (table.checker_args.is_some() || table.kattis_checker.is_some() || table.interactive.is_some())
    {
        place.report("there is no checker for these settings to apply to", "add `checker = \"FILE\"`");
    }
    checker.map(|Checker { program, args, kattis, interactive }| Checker {
        program,
        args: table.checker_args.clone().unwrap_or(args),
        interactive: table.interactive.unwrap_or(interactive),
        kattis: table.kattis_checker.unwrap_or(kattis),
    })
}
