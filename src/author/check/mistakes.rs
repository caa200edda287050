//! Finds the small mistakes that could be planted in a program.

use std::ops::Range;

use rust_decimal::Decimal;
use tree_sitter::{Node, Parser};

use crate::submission::Source;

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
const OPERATIONS: &[&str] = &[
    "assignment_expression",
    "augmented_assignment",
    "augmented_assignment_expression",
    "binary_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "compound_assignment_expr",
];
const NUMBERS: &[&str] = &[
    "decimal_floating_point_literal",
    "decimal_integer_literal",
    "float",
    "float_literal",
    "integer",
    "integer_literal",
    "number",
    "number_literal",
];
const CALLS: &[&str] = &["call", "call_expression", "macro_invocation", "method_invocation"];
/// A number in one of these is a buffer's size, and one more is no mistake.
const SIZES: &[&str] = &["array_declarator", "array_type", "dimensions_expr"];

pub struct Mistake {
    file: usize,
    bytes: Range<usize>,
    replacement: String,
    pub line: usize,
    /// The code before and after, which also names it in `[[harmless]]`.
    pub change: String,
}

impl Mistake {
    pub fn file_name(&self, source: &Source) -> String {
        source.files[self.file].path.display().to_string()
    }

    pub fn planted_in(&self, source: &Source) -> Source {
        let mut source = source.clone();
        source.files[self.file].bytes.splice(self.bytes.clone(), self.replacement.bytes());
        source
    }
}

/// In the order of the source. Some will not compile.
pub fn find(source: &Source) -> Vec<Mistake> {
    let mut parser = Parser::new();
    if source.language.grammar().is_none_or(|grammar| parser.set_language(&grammar).is_err()) {
        return Vec::new();
    }
    let is_code = |index: usize| {
        let extension = source.files[index].path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        index == source.entry || source.language.file_types().extensions.contains(&extension.as_str())
    };
    let mut mistakes = Vec::new();
    for file in (0..source.files.len()).filter(|&index| is_code(index)) {
        let text = &source.files[file].bytes;
        let Some(tree) = parser.parse(text, None) else { continue };
        let mut pending = vec![tree.root_node()];
        while let Some(node) = pending.pop() {
            for child in node.children(&mut node.walk()) {
                mistakes.extend(slips(child, node, text).into_iter().map(|(shown, replacement)| Mistake {
                    file,
                    bytes: child.byte_range(),
                    line: child.start_position().row + 1,
                    change: wording(shown, child, &replacement, text),
                    replacement,
                }));
                pending.push(child);
            }
        }
    }
    mistakes.sort_by_key(|mistake| (mistake.file, mistake.bytes.start));
    mistakes
}

/// What the node could be replaced with, and the code around it that shows the change.
fn slips<'t>(node: Node<'t>, parent: Node<'t>, text: &[u8]) -> Vec<(Node<'t>, String)> {
    let code = |node: Node<'_>| node.utf8_text(text).unwrap_or_default().to_owned();
    if !node.is_named() && OPERATIONS.contains(&parent.kind()) {
        let slips = SLIPS.iter().filter(|(operator, _)| *operator == node.kind()).flat_map(|(_, slips)| *slips);
        return slips.map(|&slip| (parent, slip.into())).collect();
    }
    if NUMBERS.contains(&node.kind()) && !SIZES.contains(&parent.kind()) && !parent.kind().starts_with("field") {
        let says_little = parent.kind().starts_with("argument") || parent.byte_range() == node.byte_range();
        let shown = parent.parent().filter(|_| says_little).unwrap_or(parent);
        return neighbours(&code(node)).into_iter().map(|number| (shown, number)).collect();
    }
    let slip = if is_lone_call(node) {
        // An empty block is a statement in every one of the languages.
        (!code(node).contains("flush")).then(|| (node, "{}".into()))
    } else {
        receiver(node)
            .filter(|_| !is_lone_call(parent) && !code(node).ends_with("flush()"))
            .map(|receiver| (node, code(receiver)))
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

/// Whether this is a statement that only makes a call.
fn is_lone_call(node: Node<'_>) -> bool {
    let inner = node.named_child(0).filter(|_| node.kind() == "expression_statement");
    let inner =
        inner.and_then(|inner| if inner.kind() == "try_expression" { inner.named_child(0) } else { Some(inner) });
    inner.is_some_and(|inner| CALLS.contains(&inner.kind()))
}

/// The `word` of `word.lower()`.
fn receiver(node: Node<'_>) -> Option<Node<'_>> {
    let method = CALLS.contains(&node.kind()).then(|| node.child_by_field_name("function").unwrap_or(node))?;
    ["object", "value", "argument"].into_iter().find_map(|field| method.child_by_field_name(field))
}

fn wording(shown: Node<'_>, changed: Node<'_>, replacement: &str, text: &[u8]) -> String {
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
