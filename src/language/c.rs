//! C and C++, which differ only in their compiler and their grammar.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::build::NATIVE_OUTPUT;
use super::diagnosis::pasting_advice;
use super::interface::{Language, LanguageFacts, Sign};
use super::syntax_tree::{Code, LoopKind, NodeRole, Syntax};
use super::{Artifact, BuildError, Builder, CommandLine, Diagnosis, File, Place, Tool, Toolchain, name_of};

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
    standards: &["-std=gnu17", "-std=gnu2x", "-std=c17"],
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
    standards: &["-std=gnu++17", "-std=gnu++2a"],
};

const SIGNS: &[(Sign, &[&str])] = &[
    (Sign::Header, &["h", "hh", "hpp", "hxx"]),
    (Sign::BuildProduct, &["exe"]),
    (Sign::ObjectCode, &["o", "so"]),
    (Sign::Litter, &["CMakeFiles"]),
    (Sign::ImportOpening, &["#include"]),
    (Sign::ReadsInput, &["stdin"]),
];

const fn compiler(commands: &'static [&'static str], install: &'static str) -> Option<Tool> {
    let example = ("example", include_str!("examples/example.c"));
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

    fn imported_paths(&self, file: &File, top: &Path) -> Vec<PathBuf> {
        super::includes::included_paths(file, top, self.facts.extensions, (self as &dyn Language).signs(Sign::Header))
    }

    fn build(&self, builder: &mut dyn Builder) -> Result<Artifact, BuildError> {
        let mut first_error = None;
        for standard in self.standards {
            match builder.run(&self.compile(builder, standard)) {
                Ok(()) => return Ok(Artifact::default()),
                Err(BuildError::Rejected(error)) if error.contains("internal compiler error") => {
                    return Err(BuildError::Unfinished(error));
                }
                Err(BuildError::Rejected(error)) => drop(first_error.get_or_insert(error)),
                Err(other) => return Err(other),
            }
        }
        Err(BuildError::Rejected(first_error.unwrap_or_default()))
    }

    fn explain(&self, errors: &str, files: &[File]) -> Option<Diagnosis> {
        compile_error(errors, files).or_else(|| runtime_error(errors))
    }
}

impl CFamily {
    /// Unoptimised, as students compile: an optimiser changes what sloppy code does.
    fn compile(&self, builder: &dyn Builder, standard: &str) -> CommandLine {
        let options =
            [standard, "-pipe", "-w", "-fpermissive", "-fmax-errors=5", "-pthread", "-I.", "-o", NATIVE_OUTPUT];
        let command = CommandLine::new(&builder.toolchain().program, options).with(["-x", self.dialect]);
        command.with(self.units(builder).map(File::argument)).with(["-x", "none"]).with(builder.flags()).with(["-lm"])
    }

    /// The entry, and each other source file that has no `main` and that nothing includes.
    fn units<'a>(&'a self, builder: &'a dyn Builder) -> impl Iterator<Item = &'a File> {
        let included = move |file: &File| {
            let name = format!("{}\"", name_of(&file.path));
            let names_it = |line: &str| {
                line.trim_start().starts_with('#')
                    && line.split_once(&name).is_some_and(|(before, _)| before.ends_with(['"', '/']))
            };
            builder.files().iter().any(|other| other.text().lines().any(names_it))
        };
        builder.files().iter().filter(move |file| {
            file.path == builder.entry().path
                || self.facts.extensions.contains(&&*file.extension())
                    && !self.could_start_in(&file.text())
                    && !included(file)
        })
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

fn read_probe(command: &Path, description: &str) -> Option<Toolchain> {
    // ccache stands in for the compiler under its name, and cannot work confined.
    let real = command.canonicalize().ok().filter(|real| !real.ends_with("ccache"))?;
    let prefix = real.parent()?.parent()?;
    Some(Toolchain {
        program: command.to_owned(),
        version: description.lines().next()?.to_owned(),
        folders: ["bin", "include", "lib", "lib64", "libexec"].map(|folder| prefix.join(folder)).into(),
        ..Toolchain::default()
    })
}

fn compile_error(errors: &str, files: &[File]) -> Option<Diagnosis> {
    static ERROR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(.+?):([0-9]+):[0-9]+: (?:fatal )?error: (.+)|(undefined reference to .+)").expect("valid")
    });
    let found = ERROR.captures(errors)?;
    let error = found.get(3).or(found.get(4))?.as_str().trim().to_owned();
    let place = found.get(1).and_then(|path| Place::find(files, path.as_str(), found[2].parse().ok()?));
    let mut advice = pasting_advice(files, place.as_ref());
    if error.contains("conio.h") || error.contains("windows.h") {
        advice.push("That header exists only on Windows. Use the standard library instead.".into());
    } else if error.starts_with("undefined reference") {
        advice
            .push("A function is used but never defined. Check its spelling, and that every file is handed in.".into());
    }
    Some(Diagnosis { error, place, advice, ..Diagnosis::default() })
}

fn runtime_error(errors: &str) -> Option<Diagnosis> {
    let (error, advice) = if let Some((_, thrown)) =
        errors.split_once("terminate called after throwing an instance of ")
    {
        (thrown.split_whitespace().take(40).collect::<Vec<_>>().join(" "), "An exception was thrown and never caught.")
    } else {
        let line =
            errors.lines().find(|line| line.contains("smashing detected") || line.contains("overflow detected"))?;
        (line.to_owned(), "The program wrote past the end of an array. Leave room for the longest input and its '\\0'.")
    };
    Some(Diagnosis { error, advice: vec![advice.into()], ..Diagnosis::default() })
}
