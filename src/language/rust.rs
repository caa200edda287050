//! Rust, compiled by `rustc` alone: the standard library, and no crates.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::{
    Artifact, BuildError, Builder, CommandLine, Diagnosis, File, FileTypes, Language, Place, StartSettings, Tool,
    Toolchain, native, pasted,
};

#[derive(Debug)]
pub struct Rust;

impl Language for Rust {
    fn name(&self) -> &'static str {
        "Rust"
    }

    fn file_types(&self) -> FileTypes {
        FileTypes { extensions: &["rs"], interpreters: &[] }
    }

    fn grammar(&self) -> Option<tree_sitter::Language> {
        Some(tree_sitter_rust::LANGUAGE.into())
    }

    fn could_start_in(&self, text: &str) -> bool {
        text.contains("fn main")
    }

    fn tool(&self) -> Option<Tool> {
        Some(Tool {
            commands: &["rustc"],
            probe: &["--print", "sysroot"],
            read_probe,
            install: "install Rust, for example with `sudo apt install rustc` or from https://rustup.rs",
            example: ("main.rs", "fn main() {}"),
        })
    }

    fn build(&self, builder: &mut dyn Builder) -> Result<Artifact, BuildError> {
        let mut compile = |edition: &str| {
            let options = ["--crate-name=program", "--cap-lints=allow", "-Cstrip=symbols", "-o", &native::output()];
            let mut command = CommandLine::new(&builder.toolchain().program, options);
            if !builder.flags().iter().any(|flag| flag.starts_with("--edition")) {
                command.args.push(edition.into());
            }
            command.args.extend(builder.flags().iter().map(Into::into));
            command.args.push(builder.entry().argument());
            builder.run(&command)
        };
        match compile("--edition=2021") {
            Err(BuildError::Rejected(error)) if error.contains("2024") => compile("--edition=2024"),
            other => other,
        }?;
        Ok(native::artifact())
    }

    fn start(&self, start: &StartSettings<'_>) -> CommandLine {
        native::start(start)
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
        let mut advice = rejected.map(|place| pasted::advice(files, place)).unwrap_or_default();
        if error.starts_with("unresolved import") || error.contains("crate `") {
            advice.push("Only the standard library is available: crates are not downloaded.".into());
        }
        Some(Diagnosis { error, place, advice, out_of_input: false })
    }
}

fn read_probe(_command: &Path, description: &str) -> Option<Toolchain> {
    let sysroot = Path::new(description.lines().next()?);
    let program = sysroot.join("bin/rustc");
    let version = std::process::Command::new(&program).arg("--version").output().ok()?.stdout;
    let version = String::from_utf8_lossy(&version).trim().to_owned();
    Some(Toolchain { program, version, folders: vec![sysroot.join("bin"), sysroot.join("lib")] })
}
