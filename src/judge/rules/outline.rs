//! What a program's source defines, calls and imports, from a real parse.
//!
//! The grammars name like things alike, so one walk serves every language.

use std::collections::HashSet;

use tree_sitter::{Node, Parser};

use crate::exercise::LoopKind;
use crate::language::{File, Place};
use crate::submission::Source;

/// Longer than any name. Of a longer chain of calls, only the end is kept.
const LONGEST_PATH: usize = 200;

#[derive(Default)]
pub struct Outline<'a> {
    pub comments: usize,
    /// Functions, methods and classes.
    pub definitions: Vec<String>,
    pub calls: Vec<CallSite<'a>>,
    pub imports: Vec<(String, Spot<'a>)>,
    /// A local name, and the imported thing that it stands for.
    pub aliases: Vec<(String, String)>,
    pub loops: Vec<(LoopKind, Spot<'a>)>,
    pub identifiers: HashSet<&'a [u8]>,
}

pub struct CallSite<'a> {
    /// Dotted, whatever the language: `math.sqrt`, `std.sort`.
    pub path: String,
    /// The index in `definitions` of the function that holds it.
    pub caller: Option<usize>,
    pub spot: Spot<'a>,
}

#[derive(Clone, Copy)]
pub struct Spot<'a> {
    file: &'a File,
    row: usize,
}

impl Spot<'_> {
    pub fn place(&self) -> Place {
        let line = self.file.bytes.split(|&byte| byte == b'\n').nth(self.row).unwrap_or_default();
        let text = String::from_utf8_lossy(line).trim().chars().take(LONGEST_PATH).collect();
        Place { file: self.file.path.display().to_string(), line: self.row + 1, text }
    }
}

impl<'a> Outline<'a> {
    /// `None` when there is no source to parse.
    pub fn of(source: &'a Source) -> Option<Self> {
        let mut parser = Parser::new();
        parser.set_language(&source.language.grammar()?).ok()?;
        let mut outline = Self::default();
        for file in source.program_files().filter(|file| is_code(file, source)) {
            let tree = parser.parse(&file.bytes, None)?;
            let mut pending = vec![(tree.root_node(), None)];
            let mut cursor = tree.walk();
            while let Some((node, mut caller)) = pending.pop() {
                if outline.note(node, file, &mut caller) {
                    let first = pending.len();
                    pending.extend(node.named_children(&mut cursor).map(|child| (child, caller)));
                    pending[first..].reverse();
                }
            }
        }
        Some(outline)
    }

    /// Records what one node is, and says whether to look inside it.
    fn note(&mut self, node: Node<'_>, file: &'a File, caller: &mut Option<usize>) -> bool {
        let bytes = &file.bytes[node.byte_range()];
        let spot = Spot { file, row: node.start_position().row };
        let field = |name| node.child_by_field_name(name);
        let path = |node: Node<'_>| dotted(&file.bytes[node.byte_range()]);
        let mut call = |path| self.calls.push(CallSite { path, caller: *caller, spot });
        match node.kind() {
            "comment" | "line_comment" | "block_comment" => {
                self.comments += usize::from(is_remark(bytes, spot.row));
                return false;
            }
            "expression_statement" if is_docstring(node) => self.comments += usize::from(is_remark(bytes, spot.row)),
            "identifier" | "type_identifier" => drop(self.identifiers.insert(bytes)),
            "for_statement"
            | "for_in_statement"
            | "enhanced_for_statement"
            | "for_range_loop"
            | "for_expression"
            | "for_in_clause" => self.loops.push((LoopKind::For, spot)),
            "while_statement" | "do_statement" | "while_expression" | "loop_expression" => {
                self.loops.push((LoopKind::While, spot));
            }
            "call" | "call_expression" | "macro_invocation" | "new_expression" | "object_creation_expression" => {
                let callee = ["function", "macro", "constructor", "type"].into_iter().find_map(field).map(path);
                let module = field("arguments").and_then(|arguments| arguments.named_child(0));
                if let Some("require" | "import" | "__import__" | "importlib.import_module") = callee.as_deref() {
                    self.imports.extend(module.map(|module| (path(module), spot)));
                }
                callee.into_iter().for_each(call);
            }
            "method_invocation" => {
                call([field("object"), field("name")].into_iter().flatten().map(path).collect::<Vec<_>>().join("."));
            }
            // A Rust macro's arguments are bare tokens, in which a name before a bracket is a call.
            "token_tree" => {
                let children: Vec<_> = node.children(&mut node.walk()).collect();
                let is_call = |pair: &&[Node<'_>]| {
                    pair[0].kind() == "identifier" && file.bytes[pair[1].start_byte()..].starts_with(b"(")
                };
                children.windows(2).filter(is_call).for_each(|pair| call(path(pair[0])));
            }
            "import_statement"
            | "import_from_statement"
            | "import_declaration"
            | "use_declaration"
            | "preproc_include" => {
                self.note_import(node, file, spot);
                return false;
            }
            _ => {
                if let Some(name) = defined_name(node) {
                    *caller = Some(self.definitions.len());
                    self.definitions.push(path(name).rsplit('.').next().unwrap_or_default().to_owned());
                }
            }
        }
        true
    }

    fn note_import(&mut self, node: Node<'_>, file: &'a File, spot: Spot<'a>) {
        let path = |node: Node<'_>| dotted(&file.bytes[node.byte_range()]);
        if let Some(module) = node.child_by_field_name("source").or_else(|| node.child_by_field_name("path")) {
            return self.imports.push((path(module), spot));
        }
        let module = node.child_by_field_name("module_name");
        let mut pending: Vec<_> = node
            .named_children(&mut node.walk())
            .filter(|&child| Some(child) != module)
            .map(|child| (child, module.map(path)))
            .collect();
        while let Some((item, prefix)) = pending.pop() {
            let field = |name| item.child_by_field_name(name);
            let within = |name: String| prefix.as_ref().map_or(name.clone(), |prefix| format!("{prefix}.{name}"));
            match item.kind() {
                "scoped_use_list" => {
                    pending.extend(field("list").map(|list| (list, field("path").map(path).map(within))))
                }
                "use_list" => {
                    pending.extend(item.named_children(&mut item.walk()).map(|child| (child, prefix.clone())))
                }
                "asterisk" | "visibility_modifier" | "comment" | "line_comment" | "block_comment" => {}
                _ => {
                    let named = field("alias").and_then(|_| field("name").or(field("path"))).unwrap_or(item);
                    let mut full = within(path(named));
                    if item.next_named_sibling().is_some_and(|next| next.kind() == "asterisk") {
                        full += ".*";
                    }
                    let local = field("alias").map_or_else(|| full.rsplit('.').next().unwrap_or_default().into(), path);
                    self.aliases.push((local, full.clone()));
                    self.imports.push((full, spot));
                }
            }
        }
    }
}

fn is_code(file: &File, source: &Source) -> bool {
    let extension = file.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let extensions = source.language.file_types().extensions;
    let is_header = matches!(&*extension, "h" | "hh" | "hpp") && extensions.iter().any(|known| known.starts_with('c'));
    file.path == source.entry().path || is_header || extensions.contains(&&*extension)
}

/// A comment that says something, and to a person.
fn is_remark(comment: &[u8], row: usize) -> bool {
    let text = String::from_utf8_lossy(comment);
    let names_encoding = row < 2 && (text.contains("coding:") || text.contains("coding="));
    let is_for_the_machine = names_encoding || (row == 0 && text.starts_with("#!"));
    !is_for_the_machine && text.contains(char::is_alphanumeric)
}

/// A Python string that stands alone. Only that grammar has `string_start`.
fn is_docstring(statement: Node<'_>) -> bool {
    let opening = statement.named_child(0).and_then(|string| string.named_child(0));
    statement.named_child_count() == 1 && opening.is_some_and(|opening| opening.kind() == "string_start")
}

fn defined_name(node: Node<'_>) -> Option<Node<'_>> {
    let field = |name| node.child_by_field_name(name);
    match node.kind() {
        "function_definition" if field("name").is_none() => std::iter::successors(field("declarator"), |declarator| {
            let wrapped = || declarator.named_child(0).filter(|_| declarator.kind() == "reference_declarator");
            declarator.child_by_field_name("declarator").or_else(wrapped)
        })
        .last(),
        "function_definition"
        | "function_declaration"
        | "generator_function_declaration"
        | "function_item"
        | "method_definition"
        | "method_declaration"
        | "class_definition"
        | "class_declaration"
        | "record_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "struct_item"
        | "enum_item"
        | "trait_item" => field("name"),
        "class_specifier" | "struct_specifier" => field("body").and(field("name")),
        "variable_declarator" | "assignment" | "assignment_expression" => {
            let value = field("value").or(field("right"))?;
            let is_function = matches!(value.kind(), "lambda" | "arrow_function" | "function_expression");
            field("name").or(field("left")).filter(|_| is_function)
        }
        _ => None,
    }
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
