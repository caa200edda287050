//! Parses source, and says what its nodes mean in terms that all the languages share.

use std::ops::Deref;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tree_sitter::{Node, Parser, Tree};

/// Longer than any name. Of a longer chain of calls, only the end is kept.
const LONGEST_PATH: usize = 200;

#[derive(Debug, Clone, Copy)]
pub struct Syntax {
    pub grammar: fn() -> tree_sitter::Language,
    /// Comments and identifiers need no role, since every grammar names them alike.
    pub role: fn(Code<'_>) -> Option<NodeRole>,
}

/// What a node is to source rules and planted mistakes. Every name is [`dotted`].
pub enum NodeRole {
    /// A string that serves as a comment.
    Docstring,
    Loop(LoopKind),
    /// Of a function, a method or a class.
    Definition(String),
    Call(String),
    /// Calls that cannot be left out or cut short as a planted mistake, such as `new Name()`.
    FixedCalls(Vec<String>),
    /// Each thing that is brought in, with the name that the file then knows it by.
    Imports(Vec<(String, Option<String>)>),
    /// Its operator could be mistyped.
    Operation,
    Number,
    /// A number in it is a buffer's size, and one more is no mistake.
    ArraySize,
    /// It only passes on the result of what it holds.
    Wrapper,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LoopKind {
    Any,
    For,
    While,
}

/// A node, with the text of its file.
#[derive(Clone, Copy)]
pub struct Code<'t> {
    pub node: Node<'t>,
    pub file: &'t [u8],
}

impl<'t> Deref for Code<'t> {
    type Target = Node<'t>;

    fn deref(&self) -> &Node<'t> {
        &self.node
    }
}

impl<'t> Code<'t> {
    pub fn field(self, name: &str) -> Option<Self> {
        Some(Self { node: self.child_by_field_name(name)?, ..self })
    }

    /// Its named children, without comments.
    pub fn parts(self) -> Vec<Self> {
        let parts = |node: Node<'t>| (!node.kind().ends_with("comment")).then_some(Self { node, ..self });
        self.named_children(&mut self.walk()).filter_map(parts).collect()
    }

    pub fn text(self) -> &'t str {
        self.utf8_text(self.file).unwrap_or_default()
    }

    pub fn dotted(self) -> String {
        dotted(&self.file[self.byte_range()])
    }

    pub fn dotted_field(self, name: &str) -> Option<String> {
        self.field(name).map(Self::dotted)
    }
}

/// One entry of [`NodeRole::Imports`]. Without an alias, the thing is known by the last part of its path.
pub fn import(path: impl IntoIterator<Item = String>, alias: Option<String>) -> (String, Option<String>) {
    let path = Vec::from_iter(path).join(".");
    let local = alias.or_else(|| path.rsplit('.').next().map(String::from));
    (path, local)
}

pub fn parse(grammar: &tree_sitter::Language, source: &[u8]) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(grammar).ok()?;
    parser.parse(source, None)
}

/// The node and all below it, in the order of the source.
pub fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = node.walk();
    std::iter::successors(Some(node), move |_| {
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return None;
                }
            }
        }
        Some(cursor.node())
    })
}

/// A name or a module as `a.b.c`, without quotes, type arguments or a macro's `!`.
pub fn dotted(written: &[u8]) -> String {
    let text = String::from_utf8_lossy(&written[written.len().saturating_sub(LONGEST_PATH)..]);
    let text = text.trim_start_matches(['<', '"', '\'']).trim_start_matches("node:").replace("->", ".");
    let mut depth = 0_usize;
    let outside_brackets: String = text
        .chars()
        .filter(|&character| {
            depth += usize::from(character == '<');
            let outside = depth == 0;
            depth = depth.saturating_sub((character == '>').into());
            outside && !character.is_whitespace() && !"\"'!>".contains(character)
        })
        .collect();
    outside_brackets.split(['.', ':', '/']).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".")
}
