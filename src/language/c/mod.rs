//! C and C++, which differ only in their compiler and their grammar.

mod aid;
mod cause;
mod compile;
mod crash;
mod driver;
mod explain;
mod includes;
mod reading;
mod sanitizers;
mod toolchain;
mod units;
mod warnings;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use self::compile::Compilation;
use self::crash::Crash;
use self::toolchain::read_probe;
use super::driver::Imports;
use super::interface::{Language, LanguageFacts, Sign};
use super::syntax_tree::{Code, LoopKind, NodeRole, Syntax, parse};
use super::{Artifact, BuildError, Builder, Clues, CommandLine, Diagnosis, File, SecondBuild, StartSettings, Tool};

#[derive(Debug)]
pub struct CFamily {
    facts: LanguageFacts,
    /// What `-x` calls it.
    dialect: &'static str,
    /// Tried in turn, since a correct program may be written to an older or a newer standard.
    standards: &'static [&'static str],
}

pub static C: CFamily = CFamily {
    facts: LanguageFacts {
        name: "C",
        extensions: &["c"],
        syntax: Some(Syntax { grammar: || tree_sitter_c::LANGUAGE.into(), role }),
        tool: compiler(&["gcc", "cc", "clang"], "install a C compiler, for example with `sudo apt install gcc`"),
        signs: SIGNS,
    },
    dialect: "c",
    // Only the strict dialect leaves a program free to name its own `getline` or `index`.
    standards: &["-std=gnu17", "-std=gnu2x", "-std=c17", "-std=gnu2y"],
};

pub static CPP: CFamily = CFamily {
    facts: LanguageFacts {
        name: "C++",
        extensions: &["cpp", "cc", "cxx", "c++"],
        syntax: Some(Syntax { grammar: || tree_sitter_cpp::LANGUAGE.into(), role }),
        tool: compiler(&["g++", "c++", "clang++"], "install a C++ compiler, for example with `sudo apt install g++`"),
        signs: SIGNS,
    },
    dialect: "c++",
    // Only the oldest leaves a program free to name its own `size` or `data` beside `using namespace std`.
    standards: &["-std=gnu++17", "-std=gnu++2a", "-std=gnu++2b", "-std=gnu++2c", "-std=gnu++14"],
};

const HEADERS: &[&str] = &["h", "hh", "hpp", "hxx"];
const SIGNS: &[(Sign, &[&str])] = &[
    (Sign::Header, HEADERS),
    (Sign::BuildProduct, &["exe"]),
    (Sign::ObjectCode, &["o", "so"]),
    (Sign::Litter, &["CMakeFiles"]),
    (Sign::ImportOpening, &["#include"]),
    (Sign::ReadsInput, &["stdin"]),
    (Sign::ReadsWords, &["scanf", "cin"]),
    (Sign::HoldsBackOutput, &[".tie(", "setvbuf"]),
];

const fn compiler(commands: &'static [&'static str], install: &'static str) -> Option<Tool> {
    let example = ("example", include_str!("../examples/example.c"));
    Some(Tool { commands, probe: &["--version"], read_probe, install, example })
}

impl Language for CFamily {
    fn facts(&self) -> &LanguageFacts {
        &self.facts
    }

    fn could_start_in(&self, text: &str) -> bool {
        text.match_indices("main").any(|(at, word)| {
            let starts_word = !text[..at].ends_with(|before: char| before.is_alphanumeric() || before == '_');
            starts_word && text[at + word.len()..].trim_start().starts_with('(')
        })
    }

    /// `g++` takes a `.c` file for C++, and `gcc` a `.C` too. Only the headers of C++ have no extension.
    fn true_language(&self, path: &Path, text: &[u8]) -> Option<&'static dyn Language> {
        static HEADER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?m)^# *include *<([a-z_]+|bits/stdc\+\+\.h)>").expect("valid"));
        let names_std = text.contains_str("std::") || text.contains_str("namespace std");
        let parses = |language: &CFamily| {
            parse(&(language.syntax().grammar)(), text).is_some_and(|tree| !tree.root_node().has_error())
        };
        let is_capital = path.extension().is_some_and(|extension| extension == "C");
        let includes_cpp = HEADER.is_match(text) && (names_std || is_capital) && !text.contains_str("__cplusplus");
        (includes_cpp || is_capital && (text.contains_str(".hpp\"") || parses(&CPP) && !parses(&C))).then_some(&CPP)
    }

    fn imported_paths(&self, file: &File, top: &Path) -> Vec<PathBuf> {
        includes::included_paths(file, top, self.facts.extensions, (self as &dyn Language).signs(Sign::Header))
    }

    fn build(&self, builder: &mut dyn Builder) -> Result<Artifact, BuildError> {
        let (units, folders) = (units::needed(self, builder), units::header_folders(self, builder));
        Compilation::new(builder, self.dialect, self.syntax(), units, folders).run(builder, self.standards)?;
        Ok(Artifact::default())
    }

    fn driver(&self, entry: &File, cases: &[&str], imports: Imports) -> Option<Vec<File>> {
        Some(vec![driver::driver(entry, cases, imports, self.facts.extensions[0])])
    }

    fn start(&self, start: &StartSettings<'_>) -> CommandLine {
        sanitizers::set_up(start.native_program(), start)
    }

    fn explain(&self, errors: &str, files: &[File]) -> Option<Diagnosis> {
        explain::compile_error(errors, files).or_else(|| Some(Crash::read(errors, files)?.diagnosis))
    }

    fn inspections(&self) -> &'static [SecondBuild] {
        &[SecondBuild::Checked, SecondBuild::Traced]
    }

    fn find_cause(&self, clues: &Clues<'_>) -> Option<Diagnosis> {
        let is_code = |file: &File| self.facts.extensions.iter().chain(HEADERS).any(|it| *it == file.extension());
        cause::find(clues, self.syntax(), is_code)
    }
}

impl CFamily {
    fn syntax(&self) -> Syntax {
        self.facts.syntax.expect("both have a grammar")
    }
}

fn role<'t>(code: Code<'t>) -> Option<NodeRole> {
    Some(match code.kind() {
        "for_statement" | "for_range_loop" => NodeRole::Loop(LoopKind::For),
        "while_statement" | "do_statement" => NodeRole::Loop(LoopKind::While),
        // The name lies inside a declarator for each `*`, `&` and list of parameters around it.
        "function_definition" => {
            let inner = |outer: &Code<'t>| {
                let referred = || outer.parts().first().copied().filter(|_| outer.kind() == "reference_declarator");
                outer.field("declarator").or_else(referred)
            };
            NodeRole::Definition(std::iter::successors(code.field("declarator"), inner).last()?.dotted())
        }
        "class_specifier" | "struct_specifier" => {
            NodeRole::Definition(code.field("body").and(code.dotted_field("name"))?)
        }
        "call_expression" => NodeRole::Call(code.dotted_field("function")?),
        "new_expression" => NodeRole::FixedCalls(vec![code.dotted_field("type")?]),
        "preproc_include" => NodeRole::Imports(vec![(code.dotted_field("path")?, None)]),
        "assignment_expression" | "binary_expression" => NodeRole::Operation,
        "number_literal" => NodeRole::Number,
        "array_declarator" => NodeRole::ArraySize,
        _ => return None,
    })
}
