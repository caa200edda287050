//! Rust, compiled by `rustc` alone: the standard library, and no crates.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::build::NATIVE_OUTPUT;
use super::diagnosis::pasting_advice;
use super::interface::{Language, LanguageFacts, Sign};
use super::syntax_tree::{Code, LoopKind, NodeRole, Syntax, descendants, import, parse};
use super::{Artifact, BuildError, Builder, CommandLine, Diagnosis, File, Obstacle, Place, Tool, Toolchain, folder_of};

const FACTS: LanguageFacts = LanguageFacts {
    name: "Rust",
    extensions: &["rs"],
    syntax: Some(Syntax { grammar: || tree_sitter_rust::LANGUAGE.into(), role }),
    tool: Some(Tool {
        commands: &["rustc"],
        probe: &["--print", "sysroot"],
        read_probe,
        install: "install Rust, for example with `sudo apt install rustc` or from https://rustup.rs",
        example: ("example.rs", include_str!("examples/example.rs")),
    }),
    signs: &[
        (Sign::Litter, &["target"]),
        (Sign::Scaffolding, &["build"]),
        (Sign::ImportOpening, &["mod ", "pub mod "]),
        (Sign::ReadsInput, &["stdin"]),
        (Sign::HoldsBackOutput, &["print!(", "BufWriter"]),
    ],
};

#[derive(Debug)]
pub struct Rust;

impl Language for Rust {
    fn facts(&self) -> &LanguageFacts {
        &FACTS
    }

    fn could_start_in(&self, text: &str) -> bool {
        text.contains("fn main")
    }

    fn imported_paths(&self, file: &File, _top: &Path) -> Vec<PathBuf> {
        let Some(tree) = parse(&tree_sitter_rust::LANGUAGE.into(), &file.bytes) else { return Vec::new() };
        let modules = descendants(tree.root_node()).map(|node| Code { node, file: &file.bytes });
        let modules = modules.filter(|code| code.kind() == "mod_item" && code.field("body").is_none());
        // The modules of a crate's root and of `mod.rs` lie beside it, and any other file's in a folder of its name.
        let folders = [folder_of(&file.path).to_owned(), file.path.with_extension("")];
        let mut paths = Vec::new();
        for module in modules {
            let around = std::iter::successors(Some(module.node), tree_sitter::Node::parent);
            let around = around.filter(|node| node.kind() == "mod_item");
            let names: Vec<_> = around.filter_map(|node| Code { node, ..module }.dotted_field("name")).collect();
            let name: PathBuf = names.iter().rev().collect();
            paths.extend(
                folders.iter().flat_map(|at| [at.join(&name).with_extension("rs"), at.join(&name).join("mod.rs")]),
            );
        }
        paths
    }

    fn build(&self, builder: &mut dyn Builder) -> Result<Artifact, BuildError> {
        let mut compile = |edition: &str| {
            let options = ["--crate-name=program", "--cap-lints=allow", "-Cstrip=symbols", "-o", NATIVE_OUTPUT];
            let edition = (!builder.flags().iter().any(|flag| flag.starts_with("--edition"))).then_some(edition);
            let command = CommandLine::new(&builder.toolchain().program, options).with(edition).with(builder.flags());
            builder.run(&command.with([builder.entry().argument()]))
        };
        match compile("--edition=2021") {
            Err(BuildError::Rejected(error)) if error.contains("2024") => compile("--edition=2024"),
            // Plain `rustc` still takes the first edition. What it says against a program helps nobody today.
            Err(BuildError::Rejected(error)) => compile("--edition=2015").map_err(|_| BuildError::Rejected(error)),
            other => other,
        }?;
        Ok(Artifact::default())
    }

    fn explain(&self, errors: &str, files: &[File]) -> Option<Diagnosis> {
        static ERROR: LazyLock<Regex> = LazyLock::new(|| {
            let compile = r"^error(?:\[E[0-9]+\])?: (?<error>.+)\n *--> (?<path>.+):(?<line>[0-9]+):[0-9]+";
            let panic = r"panicked at (?<at>.+):(?<row>[0-9]+):[0-9]+:\n(?<panic>.+)";
            Regex::new(&format!("(?m){compile}|{panic}")).expect("valid")
        });
        if errors.contains("has overflowed its stack") {
            let advice = vec!["A function keeps calling itself. Check that the recursion has a way to stop.".into()];
            return Some(Diagnosis { error: "stack overflow".into(), advice, ..Diagnosis::default() });
        }
        let found = ERROR.captures(errors)?;
        let either = |compile, panic| found.name(compile).or(found.name(panic)).map(|part| part.as_str());
        let error = either("error", "panic")?.to_owned();
        let place = Place::find(files, either("path", "at")?, either("line", "row")?.parse().ok()?);
        let rejected = place.as_ref().filter(|_| found.name("error").is_some());
        let advice = pasting_advice(files, rejected);
        let obstacle = rejected.and_then(|place| obstacle(&found[0], place, files));
        Some(Diagnosis { error, place, advice, out_of_input: false, obstacle })
    }
}

/// `said` is the compiler's first error, with its code.
fn obstacle(said: &str, place: &Place, files: &[File]) -> Option<Obstacle> {
    // E0658 is for what is not yet stable in this version.
    if said.starts_with("error[E0658]") {
        return Some(Obstacle::NewerFeature);
    }
    let path = place.text.strip_prefix("use ").or(place.text.strip_prefix("extern crate "))?;
    let name = path.trim_start_matches(':').split([':', ';', ' ']).next()?;
    let is_unknown = ["error[E0432]", "error[E0433]", "error[E0463]"].iter().any(|code| said.starts_with(code));
    Obstacle::of_missing_package(name, files, "std core crate self super cmp collections env fmt fs io process")
        .filter(|_| is_unknown)
}

fn role(code: Code<'_>) -> Option<NodeRole> {
    Some(match code.kind() {
        "for_expression" => NodeRole::Loop(LoopKind::For),
        "while_expression" | "loop_expression" => NodeRole::Loop(LoopKind::While),
        "function_item" | "struct_item" | "enum_item" | "trait_item" => {
            NodeRole::Definition(code.dotted_field("name")?)
        }
        "call_expression" => NodeRole::Call(code.dotted_field("function")?),
        "macro_invocation" => NodeRole::Call(code.dotted_field("macro")?),
        // A macro's arguments are bare tokens, in which a name before a bracket is a call.
        "token_tree" => {
            let tokens: Vec<_> = code.children(&mut code.walk()).map(|node| Code { node, ..code }).collect();
            let is_call = |pair: &&[Code<'_>]| {
                pair[0].kind() == "identifier" && code.file[pair[1].start_byte()..].starts_with(b"(")
            };
            NodeRole::FixedCalls(tokens.windows(2).filter(is_call).map(|pair| pair[0].dotted()).collect())
        }
        "use_declaration" => NodeRole::Imports(imports(code.field("argument")?)),
        "binary_expression" | "compound_assignment_expr" => NodeRole::Operation,
        "integer_literal" | "float_literal" => NodeRole::Number,
        "array_type" => NodeRole::ArraySize,
        "try_expression" => NodeRole::Wrapper,
        _ => return None,
    })
}

/// Opens out the nested lists of a `use`.
fn imports(argument: Code<'_>) -> Vec<(String, Option<String>)> {
    let (mut found, mut pending) = (Vec::new(), vec![(argument, Vec::new())]);
    while let Some((item, mut path)) = pending.pop() {
        match item.kind() {
            "use_list" => pending.extend(item.parts().into_iter().map(|part| (part, path.clone()))),
            "scoped_use_list" => {
                path.extend(item.dotted_field("path"));
                pending.extend(item.field("list").map(|list| (list, path)));
            }
            kind => {
                path.push(item.field("path").filter(|_| kind == "use_as_clause").unwrap_or(item).dotted());
                found.push(import(path, item.dotted_field("alias")));
            }
        }
    }
    found
}

fn read_probe(_command: &Path, description: &str) -> Option<Toolchain> {
    let sysroot = Path::new(description.lines().next()?);
    let program = sysroot.join("bin/rustc");
    let version = std::process::Command::new(&program).arg("--version").output().ok()?.stdout;
    let version = String::from_utf8_lossy(&version).trim().to_owned();
    Some(Toolchain {
        program,
        version,
        folders: vec![sysroot.join("bin"), sysroot.join("lib")],
        ..Toolchain::default()
    })
}
