//! The options that a case inherits from its exercise, and may override.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::problem::Place;
use super::scope::Scope;
use crate::exercise::format::{CompareTable, ExitStatusSetting, LimitsTable, Text};
use crate::exercise::{Checker, Compare, Content, ExitStatus, Limits, Pattern};

#[derive(Clone, Default)]
pub struct Options {
    pub limits: Limits,
    pub compare: Arc<Compare>,
    pub exit_status: ExitStatus,
    pub steer: bool,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub files: BTreeMap<PathBuf, Content>,
}

/// What an exercise or a case sets of them.
pub struct Overrides<'a> {
    pub limits: &'a Option<LimitsTable>,
    pub compare: &'a Option<CompareTable>,
    pub exit_status: &'a Option<ExitStatusSetting>,
    pub steer: &'a Option<bool>,
    pub args: &'a Option<Vec<String>>,
    pub env: &'a Option<BTreeMap<String, String>>,
    pub files: &'a Option<BTreeMap<String, Text>>,
}

/// Takes the [`Overrides`] of an exercise's file or a case's table, whose keys are the same.
macro_rules! overrides {
    ($table:expr) => {{
        let table = $table;
        $crate::exercise::load::options::Overrides {
            limits: &table.limits,
            compare: &table.compare,
            exit_status: &table.exit_status,
            steer: &table.steer,
            args: &table.args,
            env: &table.env,
            files: &table.files,
        }
    }};
}
pub(super) use overrides;

impl Options {
    pub fn with(mut self, set: &Overrides<'_>, scope: Scope<'_>, place: &Place) -> Self {
        if let Some(table) = set.limits {
            self.limits = limits(self.limits, table, scope, &place.at("limits"));
        }
        if let Some(table) = set.compare {
            self.compare = Arc::new(compare(&self.compare, table, scope, &place.at("compare")));
        }
        match set.exit_status {
            Some(ExitStatusSetting::Is(status)) => self.exit_status = ExitStatus::Is((*status).into()),
            Some(ExitStatusSetting::Word(_)) => self.exit_status = ExitStatus::Any,
            None => {}
        }
        self.steer = set.steer.unwrap_or(self.steer);
        if let Some(args) = set.args {
            if args.iter().any(|argument| argument.contains('\0')) {
                scope.report(&place.at("args"), "an argument cannot hold a null character", "remove it");
            }
            self.args.clone_from(args);
        }
        for (name, value) in set.env.iter().flatten() {
            if name.is_empty() || name.contains(['=', '\0']) || value.contains('\0') {
                let help = "leave out `=` in its name, and null characters";
                scope.report(&place.at("env").at(name), "this cannot be an environment variable", help);
            }
            self.env.insert(name.clone(), value.clone());
        }
        for (name, text) in set.files.iter().flatten() {
            let place = place.at("files").at(name);
            self.files.insert(scope.inner_path(name, &place), scope.content(text, &place, Content::DataFile));
        }
        self
    }
}

fn limits(inherited: Limits, table: &LimitsTable, scope: Scope<'_>, place: &Place) -> Limits {
    let time = |key, seconds: Option<f64>| {
        seconds.filter(|&seconds| scope.within(seconds, 0.01, 3600.0, place, key)).map(Duration::from_secs_f64)
    };
    let size = |key, size: Option<u64>, most| size.filter(|&size| scope.within(size as f64, 1.0, most, place, key));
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

fn compare(inherited: &Compare, table: &CompareTable, scope: Scope<'_>, place: &Place) -> Compare {
    let tolerance = |key, value: Option<f64>| value.filter(|&value| scope.within(value, 0.0, 1e18, place, key));
    let pattern = |source: &String, place: Place| {
        Pattern::new(source).map_err(|error| report_bad_regex(&error, scope, &place)).ok()
    };
    let masks = |sources: &Vec<String>| {
        sources.iter().enumerate().filter_map(|(index, source)| pattern(source, place.at("mask").at(index))).collect()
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
        checker: checker(inherited.checker.clone(), table, scope, place),
        mask: table.mask.as_ref().map_or_else(|| inherited.mask.clone(), masks),
        select: match &table.select {
            Some(source) if source.is_empty() => None,
            Some(source) => pattern(source, place.at("select")),
            None => inherited.select.clone(),
        },
    }
}

fn checker(inherited: Option<Checker>, table: &CompareTable, scope: Scope<'_>, place: &Place) -> Option<Checker> {
    let checker = match table.checker.as_deref() {
        Some("") => None,
        Some(name) => Some(Checker {
            program: scope.program(name, &place.at("checker")),
            args: Vec::new(),
            kattis: false,
            interactive: false,
        }),
        None => inherited,
    };
    if checker.is_none()
        && (table.checker_args.is_some() || table.kattis_checker.is_some() || table.interactive.is_some())
    {
        scope.report(place, "there is no checker for these settings to apply to", "add `checker = \"FILE\"`");
    }
    checker.map(|Checker { program, args, kattis, interactive }| Checker {
        program,
        args: table.checker_args.clone().unwrap_or(args),
        interactive: table.interactive.unwrap_or(interactive),
        kattis: table.kattis_checker.unwrap_or(kattis),
    })
}

pub fn report_bad_regex(error: &impl ToString, scope: Scope<'_>, place: &Place) {
    // The library draws the pattern above its last line, which is the reason.
    let message = error.to_string();
    let reason = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
    let help = "put a backslash before a character that stands for itself, and the whole in '...'";
    scope.report(place, format!("this is not a valid regular expression: {reason}"), help);
}
