//! What a program's top level declares, and a form of it whose functions can be called from outside.

use tree_sitter::Node;

use crate::language::{File, syntax_tree};

/// Hands `call.cjs` a way to read the file's own names.
const OFFER_NAMES: &str = ";graderLoading.offer((graderName) => eval(graderName));";

#[derive(Debug, Default)]
pub struct TopLevel {
    pub looks_broken: bool,
    /// It uses `import`, `export` or `await` at its top level.
    pub is_module: bool,
    pub names: Vec<String>,
    /// The source, with every line where it was. A top-level statement that throws does not stop the rest.
    pub callable: Vec<u8>,
}

impl TopLevel {
    pub fn of(file: &File) -> Self {
        let Some(tree) = syntax_tree::parse(&tree_sitter_javascript::LANGUAGE.into(), &file.bytes) else {
            return Self { looks_broken: true, ..Self::default() };
        };
        let mut top = Self { looks_broken: tree.root_node().has_error(), ..Self::default() };
        let mut insertions = Vec::new();
        for statement in tree.root_node().named_children(&mut tree.walk()).skip_while(|node| is_preamble(*node)) {
            if insertions.is_empty() {
                insertions.push((statement.start_byte(), OFFER_NAMES));
            }
            top.is_module |= matches!(statement.kind(), "import_statement" | "export_statement") || awaits(statement);
            let statement = statement.child_by_field_name("declaration").unwrap_or(statement);
            let declared = match statement.kind() {
                "lexical_declaration" | "variable_declaration" => statement.named_children(&mut tree.walk()).collect(),
                _ => vec![statement],
            };
            for node in declared {
                let name = node.child_by_field_name("name").filter(|name| name.kind() == "identifier");
                top.names.extend(name.and_then(|name| name.utf8_text(&file.bytes).ok()).map(String::from));
                insertions.extend(guard(node).into_iter().flatten());
            }
        }
        top.is_module = match &*file.extension() {
            "mjs" => true,
            "cjs" => false,
            _ => top.is_module,
        };

        let mut copied = 0;
        for (at, text) in insertions.into_iter().chain([(file.bytes.len(), "")]) {
            top.callable.extend([&file.bytes[copied..at], text.as_bytes()].concat());
            copied = at;
        }
        top
    }
}

/// `#!` and `"use strict"` work only at the very top, so nothing may be put before them.
fn is_preamble(node: Node<'_>) -> bool {
    let is_directive =
        node.kind() == "expression_statement" && node.child(0).is_some_and(|text| text.kind() == "string");
    is_directive || matches!(node.kind(), "hash_bang_line" | "comment")
}

/// The text to put around a statement, or a variable's first value, so that loading goes on if it fails.
fn guard(node: Node<'_>) -> Option<[(usize, &'static str); 2]> {
    let (node, before, after) = match node.kind() {
        "variable_declarator" => match node.child_by_field_name("value").filter(|value| !is_function(*value))? {
            value if awaits(value) => (value, "await graderLoading.settle(async () => (", "))"),
            value => (value, "graderLoading.attempt(() => (", "))"),
        },
        "import_statement" | "export_statement" => return None,
        kind if !kind.ends_with("_statement") => return None,
        _ if awaits(node) => (node, ";await graderLoading.settle(async () => { ", " });"),
        _ => (node, ";try { ", " } catch {}"),
    };
    Some([(node.start_byte(), before), (node.end_byte(), after)])
}

fn is_function(node: Node<'_>) -> bool {
    node.kind().contains("function") || matches!(node.kind(), "method_definition" | "class")
}

/// Whether it has an `await` outside any function.
fn awaits(node: Node<'_>) -> bool {
    let mut outside_from = 0;
    syntax_tree::descendants(node).any(|inner| {
        if is_function(inner) {
            outside_from = outside_from.max(inner.end_byte());
        }
        inner.kind() == "await" && inner.start_byte() >= outside_from
    })
}
