//! JavaScript on Node 18 and later. The files in `runtime/` run inside Node, around the student's program.

mod explain;
mod outline;

use std::path::{Path, PathBuf};

use super::{
    Artifact, BuildError, Builder, CommandLine, Diagnosis, File, FileTypes, Language, OUTPUT_FOLDER, StartSettings,
    Tool, Toolchain,
};
use outline::Outline;

const SUPPORT: &[(&str, &str)] = runtime_files![
    "start.cjs",
    "call.cjs",
    "clock.cjs",
    "generator.cjs",
    "input.cjs",
    "steer.cjs",
    "timers.cjs",
    "warm.cjs",
    "words.cjs"
];

const OLDEST_VERSION: u32 = 18;

/// What Node needs beside the old generation of its heap.
const OVERHEAD_MB: u64 = 112;
const SMALLEST_HEAP_MB: u64 = 16;

#[derive(Debug)]
pub struct JavaScript;

impl Language for JavaScript {
    fn name(&self) -> &'static str {
        "JavaScript"
    }

    fn file_types(&self) -> FileTypes {
        FileTypes { extensions: &["js", "mjs", "cjs"], interpreters: &["node", "nodejs"] }
    }

    fn grammar(&self) -> Option<tree_sitter::Language> {
        Some(tree_sitter_javascript::LANGUAGE.into())
    }

    fn could_start_in(&self, _text: &str) -> bool {
        true
    }

    fn tool(&self) -> Option<Tool> {
        Some(Tool {
            commands: &["node", "nodejs"],
            probe: &["-p", "process.versions.node + '\\n' + process.execPath"],
            read_probe,
            install: "install Node.js, version 18 or later, for example with `sudo apt install nodejs`",
            example: ("main.js", "require('readline');"),
        })
    }

    fn build(&self, builder: &mut dyn Builder) -> Result<Artifact, BuildError> {
        builder.support(SUPPORT, &[])?;
        let entry = builder.entry().clone();
        let outline = Outline::of(&entry);
        // Starting Node costs more than the runs do, so it is asked only about a file that looks wrong.
        if outline.looks_broken && (!outline.is_module || entry.extension() == "mjs") {
            builder.run(&CommandLine::new(&builder.toolchain().program, ["--check".into(), entry.argument()]))?;
        }
        let main = entry.path.to_string_lossy().into_owned();
        let program = serde_json::json!({ "entry": main, "isModule": outline.is_module, "names": outline.names });
        builder.write(&Path::new(OUTPUT_FOLDER).join("program.json"), program.to_string().as_bytes())?;
        builder.write(&Path::new(OUTPUT_FOLDER).join("callable"), &outline.callable)?;
        Ok(Artifact { main, imports: outline.is_module.then(|| "module".into()).into_iter().collect() })
    }

    /// Names nothing of the student's, so that one warm Node serves a whole class.
    fn start(&self, start: &StartSettings<'_>) -> CommandLine {
        let heap_mb = start.memory_mb.saturating_sub(OVERHEAD_MB).max(SMALLEST_HEAP_MB);
        let features = [("steered", start.steered), ("calling", start.calling), ("raw", start.raw_input)];
        let features: Vec<_> = features.into_iter().filter_map(|(name, wanted)| wanted.then_some(name)).collect();
        let mut command = CommandLine::new(&start.toolchain.program, [format!("--max-old-space-size={heap_mb}")]);
        // The memory reducer sets a timer, and a wait with a timer is not plainly a wait for input.
        command.args.push("--no-memory-reducer".into());
        command.args.push("--v8-pool-size=1".into());
        let launcher = start.support.join(SUPPORT[0].0).into();
        if start.artifact.imports.is_empty() {
            command.args.extend(["--require".into(), launcher, "/program".into()]);
        } else {
            // With `--require`, Node 18 would note that there is no package.json before the launcher writes one.
            command.args.push(launcher);
        }
        // V8's memory reducer keeps a timer running, under which a wait for input looks like a pause.
        command.args.insert(0, "--no-memory-reducer".into());
        // A fork could not be given an io_uring of its own.
        command.env =
            vec![("UV_USE_IO_URING".into(), "0".into()), ("GRADER_FEATURES".into(), features.join(",").into())];
        CommandLine { warm: true, ..command }
    }

    fn explain(&self, errors: &str, files: &[File]) -> Option<Diagnosis> {
        explain::explain(errors, files)
    }

    fn has_callable_functions(&self) -> bool {
        true
    }
}

fn read_probe(_command: &Path, description: &str) -> Option<Toolchain> {
    let mut lines = description.lines();
    let version = lines.next()?;
    version.split('.').next()?.parse::<u32>().ok().filter(|major| *major >= OLDEST_VERSION)?;
    let program = PathBuf::from(lines.next()?);
    let prefix = program.parent()?.parent()?;
    let folders = vec![program.clone(), prefix.join("lib"), prefix.join("ssl")];
    Some(Toolchain { version: format!("Node.js {version}"), program, folders })
}
