//! What a program's source defines, calls and imports, from a real parse.

use std::collections::HashSet;

use super::diagnosis::{CELL_HEADING, NOTEBOOK_HEADING};
use super::syntax_tree::{Code, LoopKind, NodeRole, parse};
use super::{File, Language, Sign};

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
    pub fn of_files(language: &(dyn Language + 'static), files: impl Iterator<Item = &'a File>) -> Option<Self> {
        let syntax = language.facts().syntax?;
        let mut outline = Self::default();
        for file in files {
            let tree = parse(&(syntax.grammar)(), &file.bytes)?;
            let mut pending = vec![(tree.root_node(), None)];
            let mut cursor = tree.walk();
            while let Some((node, mut caller)) = pending.pop() {
                let code = Code { node, file: &file.bytes };
                let (bytes, row) = (&file.bytes[node.byte_range()], (file, node.start_position().row));
                let call = |path| CallSite { path, caller, row };
                match (node.kind(), (syntax.role)(code)) {
                    ("comment" | "line_comment" | "block_comment", _) | (_, Some(NodeRole::Docstring)) => {
                        outline.comments += usize::from(is_remark(bytes, row.1));
                    }
                    ("identifier" | "type_identifier", _) => drop(outline.identifiers.insert(bytes)),
                    (_, Some(NodeRole::Loop(kind))) => outline.loops.push((kind, row)),
                    (_, Some(NodeRole::FixedCalls(paths))) => outline.calls.extend(paths.into_iter().map(call)),
                    (_, Some(NodeRole::Call(path))) => {
                        if language.signs(Sign::ImportFunction).contains(&&*path) {
                            let arguments = code.field("arguments").map(Code::parts).unwrap_or_default();
                            outline.imports.extend(arguments.first().map(|module| (module.dotted(), row)));
                        }
                        outline.calls.push(call(path));
                    }
                    (_, Some(NodeRole::Imports(imports))) => {
                        for (path, local) in imports {
                            outline.aliases.extend(local.map(|local| (local, path.clone())));
                            outline.imports.push((path, row));
                        }
                        // A name inside an import is no use of that name.
                        continue;
                    }
                    (_, Some(NodeRole::Definition(path))) => {
                        caller = Some(outline.definitions.len());
                        outline.definitions.push(path.rsplit('.').next().unwrap_or_default().to_owned());
                    }
                    _ => {}
                }
                let first = pending.len();
                pending.extend(node.named_children(&mut cursor).map(|child| (child, caller)));
                pending[first..].reverse();
            }
        }
        Some(outline)
    }
}

/// Whether a comment has words in it, and is not a `#!` line, the name of an encoding or the heading of a cell.
fn is_remark(comment: &[u8], row: usize) -> bool {
    let text = String::from_utf8_lossy(comment);
    let names_encoding = row < 2 && (text.contains("coding:") || text.contains("coding="));
    let is_heading = text == NOTEBOOK_HEADING || text.starts_with(CELL_HEADING);
    let is_for_the_machine = names_encoding || is_heading || (row == 0 && text.starts_with("#!"));
    !is_for_the_machine && text.contains(char::is_alphanumeric)
}
