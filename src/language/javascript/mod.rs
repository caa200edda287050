//! JavaScript on Node 18 and later. The files in `runtime/` run inside Node, around the student's program.

mod explain;
mod imports;
mod toolchain;
mod top_level;

use std::path::{Path, PathBuf};

use serde_json::json;

use super::build::runtime_files;
use super::interface::{Language, LanguageFacts, Sign};
use super::syntax_tree::{Code, LoopKind, NodeRole, Syntax};
use super::{Artifact, BuildError, Builder, CommandLine, Diagnosis, File, OUTPUT_FOLDER, StartSettings, Tool};
use top_level::TopLevel;

#[derive(rust_embed::Embed)]
#[folder = "src/language/javascript/runtime"]
struct NodeRuntime;

/// What Node needs beside the old generation of its heap.
const OVERHEAD_MB: u64 = 112;
const SMALLEST_HEAP_MB: u64 = 16;
/// V8's own 984 KB, and room for the frames of our files.
const STACK_SIZE: &str = "--stack-size=1048";

const FACTS: LanguageFacts = LanguageFacts {
    name: "JavaScript",
    extensions: imports::EXTENSIONS,
    syntax: Some(Syntax { grammar: || tree_sitter_javascript::LANGUAGE.into(), role }),
    tool: Some(Tool {
        commands: &["node", "nodejs"],
        probe: toolchain::PROBE,
        read_probe: toolchain::read_probe,
        install: "install Node.js, version 18 or later, for example with `sudo apt install nodejs`",
        example: ("example.js", include_str!("../examples/example.js")),
    }),
    signs: &[
        (Sign::Interpreter, &["node", "nodejs"]),
        (Sign::LibraryFolder, &[imports::LIBRARY_FOLDER]),
        (Sign::Scaffolding, &["*.test", "*.spec", "*.config"]),
        (Sign::MainName, &["index"]),
        (Sign::ImportOpening, &["import ", "export ", "} from "]),
        (Sign::ImportCall, &["require("]),
        (Sign::ImportFunction, &["require", "import"]),
        (Sign::ReadsInput, &["stdin", "readFileSync(0", "readSync(0", "prompt-sync", "readline-sync"]),
        (Sign::FunctionKeyword, &["function "]),
        (Sign::FunctionArrow, &["=>"]),
    ],
};

#[derive(Debug)]
pub struct JavaScript;

impl Language for JavaScript {
    fn facts(&self) -> &LanguageFacts {
        &FACTS
    }

    fn imported_paths(&self, file: &File, top: &Path) -> Vec<PathBuf> {
        imports::imported_paths(file, top)
    }

    fn build(&self, builder: &mut dyn Builder) -> Result<Artifact, BuildError> {
        builder.support(&runtime_files::<NodeRuntime>(), &[])?;
        let entry = builder.entry().clone();
        let top = TopLevel::of(&entry);
        // Starting Node costs more than the runs do, so it is asked only about a file that looks wrong.
        if top.looks_broken && (!top.is_module || entry.extension() == "mjs") {
            builder.run(&CommandLine::new(&builder.toolchain().program, ["--check".into(), entry.argument()]))?;
        }
        let main = entry.path.to_string_lossy();
        let packages = if top.is_module { imports::packages(builder.files()) } else { Vec::new() };
        let program = json!({ "entry": main, "isModule": top.is_module, "names": top.names, "packages": packages });
        builder.write(&Path::new(OUTPUT_FOLDER).join("program.json"), program.to_string().as_bytes())?;
        builder.write(&Path::new(OUTPUT_FOLDER).join("callable"), &top.callable)?;
        Ok(Artifact { imports: top.is_module.then(|| "module".into()).into_iter().collect(), ..Artifact::default() })
    }

    /// The command names nothing of the student's, so that one warm Node serves a whole class.
    fn start(&self, start: &StartSettings<'_>) -> CommandLine {
        let heap_mb = start.memory_mb.saturating_sub(OVERHEAD_MB).max(SMALLEST_HEAP_MB);
        let features = [("steered", start.steered), ("calling", start.calling), ("raw", start.raw_input)];
        let features: Vec<_> = features.into_iter().filter_map(|(name, wanted)| wanted.then_some(name)).collect();
        let mut command = CommandLine::new(&start.toolchain.program, [format!("--max-old-space-size={heap_mb}")]);
        // V8's memory reducer keeps a timer running, under which a wait for input looks like a pause.
        command.args.extend(["--no-memory-reducer".into(), "--v8-pool-size=1".into(), STACK_SIZE.into()]);
        let launcher = start.support.join("start.cjs").into();
        if start.artifact.imports.is_empty() {
            command.args.extend(["--require".into(), launcher, "/program".into()]);
        } else {
            // With `--require`, Node 18 would note that there is no package.json before the launcher writes one.
            command.args.push(launcher);
        }
        // io_uring is turned off, since the forks of a warm Node would all share one.
        command.env =
            vec![("UV_USE_IO_URING".into(), "0".into()), ("GRADER_FEATURES".into(), features.join(",").into())];
        command.env.extend_from_slice(&start.toolchain.env);
        CommandLine { warm: true, ..command }
    }

    fn explain(&self, errors: &str, files: &[File]) -> Option<Diagnosis> {
        explain::explain(errors, files)
    }

    fn starts_warm(&self) -> bool {
        true
    }

    fn has_only_text_keys(&self) -> bool {
        true
    }

    fn has_callable_functions(&self) -> bool {
        true
    }
}

fn role(code: Code<'_>) -> Option<NodeRole> {
    let is_function = |field| Some(matches!(code.field(field)?.kind(), "arrow_function" | "function_expression"));
    Some(match code.kind() {
        "for_statement" | "for_in_statement" => NodeRole::Loop(LoopKind::For),
        "while_statement" | "do_statement" => NodeRole::Loop(LoopKind::While),
        "function_declaration" | "generator_function_declaration" | "method_definition" | "class_declaration" => {
            NodeRole::Definition(code.dotted_field("name")?)
        }
        "variable_declarator" if is_function("value")? => NodeRole::Definition(code.dotted_field("name")?),
        "assignment_expression" if is_function("right")? => NodeRole::Definition(code.dotted_field("left")?),
        "call_expression" => NodeRole::Call(code.dotted_field("function")?),
        "new_expression" => NodeRole::FixedCalls(vec![code.dotted_field("constructor")?]),
        "import_statement" => NodeRole::Imports(vec![(code.dotted_field("source")?, None)]),
        "augmented_assignment_expression" | "binary_expression" => NodeRole::Operation,
        "number" => NodeRole::Number,
        _ => return None,
    })
}
