//! Finds the small mistakes that could be planted in a program.

use std::ops::Range;

use rust_decimal::Decimal;

use super::syntax_tree::{Code, NodeRole, Syntax, parse};
use super::{File, Language};

/// Each operator, and what a slip makes of it: a bound off by one, or the sense turned round.
const SLIPS: &[(&str, &[&str])] = &[
    ("<", &["<=", ">"]),
    ("<=", &["<", ">="]),
    (">", &[">=", "<"]),
    (">=", &[">", "<="]),
    ("==", &["!="]),
    ("!=", &["=="]),
    ("===", &["!=="]),
    ("!==", &["==="]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("and", &["or"]),
    ("or", &["and"]),
    ("+", &["-"]),
    ("-", &["+"]),
    ("+=", &["="]),
    ("-=", &["="]),
];

pub struct PlantedMistake<'a> {
    pub file: &'a File,
    bytes: Range<usize>,
    replacement: String,
    pub line: usize,
    /// The code before and after, which also names it in `[[harmless]]`.
    pub change: String,
}

impl<'a> PlantedMistake<'a> {
    /// All that could be planted in a file, in the order of its source. Some will not compile.
    pub fn all_in(file: &'a File, language: &dyn Language) -> Vec<Self> {
        let Some(syntax) = language.facts().syntax else { return Vec::new() };
        let Some(tree) = parse(&(syntax.grammar)(), &file.bytes) else { return Vec::new() };
        let mut mistakes = Vec::new();
        let mut pending = vec![Code { node: tree.root_node(), file: &file.bytes }];
        while let Some(parent) = pending.pop() {
            for child in parent.children(&mut parent.walk()).map(|node| Code { node, ..parent }) {
                mistakes.extend(slips(child, parent, syntax).into_iter().map(|(shown, replacement)| Self {
                    file,
                    bytes: child.byte_range(),
                    line: child.start_position().row + 1,
                    change: wording(shown, child, &replacement),
                    replacement,
                }));
                pending.push(child);
            }
        }
        mistakes.sort_by_key(|mistake| mistake.bytes.start);
        mistakes
    }

    pub fn plant(&self, files: &mut [File]) {
        for file in files.iter_mut().filter(|file| file.path == self.file.path) {
            file.bytes.splice(self.bytes.clone(), self.replacement.bytes());
        }
    }
}

/// What the code could be replaced with, and the code around it that shows the change.
fn slips<'t>(code: Code<'t>, parent: Code<'t>, syntax: Syntax) -> Vec<(Code<'t>, String)> {
    if !code.is_named() {
        let slips = SLIPS.iter().filter(|(operator, _)| *operator == code.kind()).flat_map(|(_, slips)| *slips);
        let slips = slips.filter(|_| matches!((syntax.role)(parent), Some(NodeRole::Operation)));
        return slips.map(|&slip| (parent, slip.into())).collect();
    }
    if matches!((syntax.role)(code), Some(NodeRole::Number))
        && !matches!((syntax.role)(parent), Some(NodeRole::ArraySize))
        && !parent.kind().starts_with("field")
    {
        let says_little = parent.kind().starts_with("argument") || parent.byte_range() == code.byte_range();
        let shown = parent.parent().filter(|_| says_little).map_or(parent, |node| Code { node, ..parent });
        return neighbours(code.text()).into_iter().map(|number| (shown, number)).collect();
    }
    let slip = if is_lone_call(code, syntax) {
        // An empty block is a statement in every one of the languages.
        (!code.text().contains("flush")).then(|| (code, "{}".into()))
    } else {
        receiver(code, syntax)
            .filter(|_| !is_lone_call(parent, syntax) && !code.text().ends_with("flush()"))
            .map(|receiver| (code, receiver.text().into()))
    };
    slip.into_iter().collect()
}

/// The number one up and one down in its last digit, with any letter that gives its type.
fn neighbours(literal: &str) -> Vec<String> {
    let digits = literal.trim_end_matches(['.', 'f', 'F', 'd', 'D', 'l', 'L', 'u', 'U']);
    let Ok(number) = Decimal::from_str_exact(digits) else { return Vec::new() };
    let step = Decimal::new(1, number.scale());
    let moved = [number.checked_add(step), number.checked_sub(step)].into_iter().flatten();
    moved.map(|number| format!("{number}{}", &literal[digits.len()..])).collect()
}

fn is_call(code: Code<'_>, syntax: Syntax) -> bool {
    match (syntax.role)(code) {
        Some(NodeRole::Wrapper) => code.parts().first().is_some_and(|&inner| is_call(inner, syntax)),
        role => matches!(role, Some(NodeRole::Call(_))),
    }
}

/// Whether this is a statement that only makes a call.
fn is_lone_call(code: Code<'_>, syntax: Syntax) -> bool {
    code.kind() == "expression_statement" && code.parts().first().is_some_and(|&inner| is_call(inner, syntax))
}

/// The `word` of `word.lower()`.
fn receiver(code: Code<'_>, syntax: Syntax) -> Option<Code<'_>> {
    let method = code.field("function").unwrap_or(code);
    ["object", "value", "argument"].into_iter().find_map(|field| method.field(field)).filter(|_| is_call(code, syntax))
}

fn wording(shown: Code<'_>, changed: Code<'_>, replacement: &str) -> String {
    let text = changed.file;
    let flowed =
        |parts: &[&[u8]]| String::from_utf8_lossy(&parts.concat()).split_whitespace().collect::<Vec<_>>().join(" ");
    // Only as much of the surroundings as lies on the changed code's own lines.
    let before =
        text[shown.start_byte()..changed.start_byte()].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let after = text[changed.end_byte()..shown.end_byte()].split(|&byte| byte == b'\n').next().unwrap_or_default();
    let old = flowed(&[before, &text[changed.byte_range()], after]);
    let new = if replacement == "{}" { "(nothing)".into() } else { flowed(&[before, replacement.as_bytes(), after]) };
    format!("{old} -> {new}")
}
