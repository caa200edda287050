//! What a program's source defines, calls and imports, from a real parse.

use std::collections::HashSet;

use super::syntax_tree::{Code, LoopKind, NodeRole, parse};
use super::{File, Language};

/// A file, and a row of it that counts from 0.
pub type SourceRow<'a> = (&'a File, usize);

#[derive(Default)]
pub struct Outline<'a> {
    pub comments: usize,
    /// Functions, methods and classes.
    pub definitions: Vec<String>,
    pub calls: Vec<CallSite<'a>>,
    pub imports: Vec<(String, SourceRow<'a>)>,
    /// A local name, and the imported thing that it stands for.
    pub aliases: Vec<(String, String)>,
    pub loops: Vec<(LoopKind, SourceRow<'a>)>,
    pub identifiers: HashSet<&'a [u8]>,
}

pub struct CallSite<'a> {
    /// Dotted, whatever the language: `math.sqrt`, `std.sort`.
    pub path: String,
    /// The index in `definitions` of the function that holds it.
    pub caller: Option<usize>,
    pub row: SourceRow<'a>,
}

impl<'a> Outline<'a> {
    /// `None` when the language has no source to parse.
    pub fn of_files(language: &dyn Language, files: impl Iterator<Item = &'a File>) -> Option<Self> {
        let syntax = language.facts().syntax?;
        let mut outline = Self::default();
        for file in files {
            let tree = parse(&(syntax.grammar)(), &file.bytes)?;
            let mut pending = vec![(tree.root_node(), None)];
            let mut cursor = tree.walk();
            while let Some((node, mut caller)) = pending.pop() {
                let role = (syntax.role)(Code { node, file: &file.bytes });
                // A name inside an import is no use of that name.
                let is_import = matches!(role, Some(NodeRole::Imports(_)));
                let (bytes, row) = (&file.bytes[node.byte_range()], node.start_position().row);
                match (node.kind(), role) {
                    ("comment" | "line_comment" | "block_comment", _) | (_, Some(NodeRole::Docstring)) => {
                        outline.comments += usize::from(is_remark(bytes, row));
                    }
                    ("identifier" | "type_identifier", _) => drop(outline.identifiers.insert(bytes)),
                    (_, Some(role)) => outline.note(role, (file, row), &mut caller),
                    (_, None) => {}
                }
                if !is_import {
                    let first = pending.len();
                    pending.extend(node.named_children(&mut cursor).map(|child| (child, caller)));
                    pending[first..].reverse();
                }
            }
        }
        Some(outline)
    }

    /// A definition becomes the `caller` of all that lies inside it.
    fn note(&mut self, role: NodeRole, row: SourceRow<'a>, caller: &mut Option<usize>) {
        let call = |path| CallSite { path, caller: *caller, row };
        match role {
            NodeRole::Loop(kind) => self.loops.push((kind, row)),
            NodeRole::Call(path) => self.calls.push(call(path)),
            NodeRole::FixedCalls(paths) => self.calls.extend(paths.into_iter().map(call)),
            NodeRole::ImportCall(path, module) => {
                self.calls.push(call(path));
                self.imports.extend(module.map(|module| (module, row)));
            }
            NodeRole::Imports(imports) => {
                for (path, local) in imports {
                    self.aliases.extend(local.map(|local| (local, path.clone())));
                    self.imports.push((path, row));
                }
            }
            NodeRole::Definition(path) => {
                *caller = Some(self.definitions.len());
                self.definitions.push(path.rsplit('.').next().unwrap_or_default().to_owned());
            }
            _ => {}
        }
    }
}

/// Whether a comment has words in it, and is not a `#!` line or the name of an encoding.
fn is_remark(comment: &[u8], row: usize) -> bool {
    let text = String::from_utf8_lossy(comment);
    let names_encoding = row < 2 && (text.contains("coding:") || text.contains("coding="));
    let is_for_the_machine = names_encoding || (row == 0 && text.starts_with("#!"));
    !is_for_the_machine && text.contains(char::is_alphanumeric)
}
