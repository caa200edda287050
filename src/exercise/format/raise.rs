//! The way back from the model to the tables that would load as it.

use super::{CompareTable, LimitsTable, Names, RuleTable, SourceTable};
use crate::exercise::{Compare, Construct, Limits, Pattern, SourceRule};

impl From<&Limits> for LimitsTable {
    fn from(limits: &Limits) -> Self {
        Self {
            cpu_seconds: Some(limits.cpu.as_secs_f64()),
            idle_seconds: Some(limits.idle.as_secs_f64()),
            memory_mb: Some(limits.memory_mb),
            output_kb: Some(limits.output_bytes.div_ceil(1024) as u64),
            disk_mb: Some(limits.disk_mb),
            tasks: Some(limits.tasks as u64),
        }
    }
}

impl From<&Compare> for CompareTable {
    fn from(compare: &Compare) -> Self {
        let set = |flag: bool| flag.then_some(true);
        let source = |pattern: &Pattern| pattern.regex().as_str().to_owned();
        let checker = compare.checker.as_ref();
        Self {
            exact: set(compare.exact),
            pin_prompts: set(compare.pin_prompts),
            ignore_case: set(compare.ignore_case),
            ignore_blank_lines: set(compare.ignore_blank_lines),
            tokens: set(compare.tokens),
            absolute_tolerance: compare.absolute_tolerance,
            relative_tolerance: compare.relative_tolerance,
            any_order: set(compare.any_order),
            regex: set(compare.regex),
            mask: (!compare.mask.is_empty()).then(|| compare.mask.iter().map(source).collect()),
            select: compare.select.as_ref().map(source),
            checker: checker.map(|checker| checker.program.to_string()),
            checker_args: checker.map(|checker| checker.args.clone()).filter(|args| !args.is_empty()),
            interactive: checker.and_then(|checker| set(checker.interactive)),
            kattis_checker: checker.and_then(|checker| set(checker.kattis)),
        }
    }
}

impl From<&[SourceRule]> for SourceTable {
    fn from(rules: &[SourceRule]) -> Self {
        let mut table = Self::default();
        for rule in rules {
            match rule {
                SourceRule::Defines(name) => push(&mut table.defines, name),
                SourceRule::Uses(construct) => table.uses.get_or_insert_default().add(construct),
                SourceRule::Avoids(construct) => table.avoids.get_or_insert_default().add(construct),
                SourceRule::HasComments(least) => table.comments = Some(*least),
            }
        }
        table
    }
}

impl RuleTable {
    fn add(&mut self, construct: &Construct) {
        match construct {
            Construct::Call(name) => push(&mut self.call, name),
            Construct::Import(name) => push(&mut self.import, name),
            Construct::Loop(kind) => self.r#loop = Some(*kind),
            Construct::Recursion => self.recursion = Some(true),
        }
    }
}

fn push(names: &mut Option<Names>, name: &str) {
    *names = Some(Names::Many([Names::of(names), &[name.into()]].concat()));
}
