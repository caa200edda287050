//! What can be read off a C or C++ file's syntax tree, where a compiler does not say it.

use tree_sitter::Tree;

use crate::language::syntax_tree::{Code, NodeRole, Syntax, descendants, parse};
use crate::language::{File, Place};

pub struct Parsed<'a> {
    file: &'a File,
    syntax: Syntax,
    tree: Tree,
}

/// A function or a variable, with the line that brings it in.
pub struct Named {
    pub name: String,
    pub place: Place,
}

impl<'a> Parsed<'a> {
    pub fn new(file: &'a File, syntax: Syntax) -> Option<Self> {
        Some(Self { file, syntax, tree: parse(&(syntax.grammar)(), &file.bytes)? })
    }

    pub fn main_is_void(&self) -> bool {
        self.main().and_then(|main| main.field("type")).is_some_and(|returned| returned.text() == "void")
    }

    /// Whether the loops in `main` declare nothing but single numbers and the like.
    pub fn main_declares_once(&self) -> bool {
        let is_small = |declaration: Code<'_>| {
            let kind = declaration.field("type").map(|it| it.kind());
            matches!(kind, Some("primitive_type" | "sized_type_specifier" | "placeholder_type_specifier"))
                && within(declaration).all(|part| part.kind() != "array_declarator")
        };
        let is_loop = |code: &Code<'_>| matches!((self.syntax.role)(*code), Some(NodeRole::Loop(_)));
        let mut repeated = self.main().into_iter().flat_map(within).filter(is_loop).flat_map(within);
        repeated.all(|code| code.kind() != "declaration" || is_small(code))
    }

    /// The innermost function that holds this line.
    pub fn function_at(&self, line: usize) -> Option<Named> {
        let holds = |code: &Code<'_>| (code.start_position().row + 1..=code.end_position().row + 1).contains(&line);
        let (name, code) = self.functions().filter(|(_, code)| holds(code)).last()?;
        Some(self.named(last_part(&name), code))
    }

    pub fn uses_result_of(&self, function: &str) -> bool {
        self.all().any(|code| {
            matches!((self.syntax.role)(code), Some(NodeRole::Call(name)) if last_part(&name) == function)
                && code.parent().is_some_and(|parent| parent.kind() != "expression_statement")
        })
    }

    /// The first local variable, array or fresh block that is added to before anything could have set it.
    pub fn unset_total(&self) -> Option<Named> {
        self.functions().find_map(|(_, function)| {
            let is_local = |code: &Code<'_>| code.kind() == "declaration" && !code.text().starts_with("static");
            let declarators = within(function).filter(is_local).flat_map(|declaration| declaration.parts());
            declarators.filter(|declarator| leaves_unset(*declarator)).find_map(|declarator| {
                let name = within(declarator).find(|part| part.kind() == "identifier")?.text();
                let is_later = |code: &Code<'_>| code.start_byte() >= declarator.end_byte();
                let first_use =
                    within(function).filter(is_later).find(|it| it.kind() == "identifier" && it.text() == name)?;
                is_added_to(first_use).then(|| self.named(name, declarator))
            })
        })
    }

    fn all(&self) -> impl Iterator<Item = Code<'_>> {
        within(Code { node: self.tree.root_node(), file: &self.file.bytes })
    }

    fn functions(&self) -> impl Iterator<Item = (String, Code<'_>)> {
        self.all().filter(|code| code.kind() == "function_definition").filter_map(|code| {
            match (self.syntax.role)(code) {
                Some(NodeRole::Definition(name)) => Some((name, code)),
                _ => None,
            }
        })
    }

    fn main(&self) -> Option<Code<'_>> {
        self.functions().find(|(name, _)| name == "main").map(|(_, code)| code)
    }

    fn named(&self, name: &str, code: Code<'_>) -> Named {
        Named { name: name.into(), place: Place::of_row(self.file, code.start_position().row) }
    }
}

fn within(code: Code<'_>) -> impl Iterator<Item = Code<'_>> {
    descendants(code.node).map(move |node| Code { node, ..code })
}

fn last_part(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}

fn leaves_unset(declarator: Code<'_>) -> bool {
    let is_fresh = |code: Code<'_>| match code.kind() {
        "new_expression" => code.field("arguments").is_none(),
        _ => code.kind() == "identifier" && code.text() == "malloc",
    };
    match declarator.kind() {
        "init_declarator" => declarator.field("value").into_iter().flat_map(within).any(is_fresh),
        kind => matches!(kind, "identifier" | "array_declarator"),
    }
}

/// Whether this use of a name, or of an element or a field of it, builds on what is there already.
fn is_added_to(mut used: Code<'_>) -> bool {
    while let Some(parent) = used.parent().map(|node| Code { node, ..used }) {
        if parent.parts().first().is_none_or(|first| first.node != used.node) {
            return false;
        }
        match parent.kind() {
            "subscript_expression" | "field_expression" | "argument_list" => used = parent,
            "assignment_expression" => return parent.field("operator").is_some_and(|operator| operator.text() != "="),
            kind => return kind == "update_expression",
        }
        if used.kind() == "argument_list" {
            let called = used.prev_named_sibling().map(|node| Code { node, ..used }.text());
            return matches!(called, Some("strcat" | "strncat"));
        }
    }
    false
}
