//! Python 3. The `.py` files here run inside the interpreter, around the student's program.

mod explain;

use std::path::{Path, PathBuf};

use super::{
    Artifact, BuildError, Builder, CommandLine, Diagnosis, File, FileTypes, Language, OUTPUT_FOLDER, StartSettings,
    Tool, Toolchain,
};

const SUPPORT: &[(&str, &str)] = &[
    ("grader_start.py", include_str!("grader_start.py")),
    ("grader_call.py", include_str!("grader_call.py")),
    ("grader_steer.py", include_str!("grader_steer.py")),
];

/// Slow to import, and keep nothing that a fork would have to renew (`random` is reseeded).
const WORTH_LOADING_AHEAD: &[&str] = &[
    "collections",
    "dataclasses",
    "datetime",
    "decimal",
    "enum",
    "fractions",
    "functools",
    "json",
    "math",
    "random",
    "re",
    "secrets",
    "statistics",
    "string",
    "textwrap",
    "typing",
];

const START: &str = "import sys; sys.path[0] = sys.argv.pop(1); import grader_start; sys.exit(grader_start.main())";
const DESCRIBE: &str =
    "import sys; print(sys.version.split()[0], sys.executable, sys.prefix, sys.base_prefix, sep='\\n')";

#[derive(Debug)]
pub struct Python;

impl Language for Python {
    fn name(&self) -> &'static str {
        "Python"
    }

    fn null_true_false(&self) -> [&'static str; 3] {
        ["None", "True", "False"]
    }

    fn file_types(&self) -> FileTypes {
        FileTypes { extensions: &["py", "pyw", "py3"], interpreters: &["python", "pypy"] }
    }

    fn grammar(&self) -> Option<tree_sitter::Language> {
        Some(tree_sitter_python::LANGUAGE.into())
    }

    fn could_start_in(&self, _text: &str) -> bool {
        true
    }

    fn tool(&self) -> Option<Tool> {
        Some(Tool {
            commands: &["python3", "python"],
            probe: &["-I", "-c", DESCRIBE],
            read_probe,
            install: "install Python 3, for example with `sudo apt install python3`",
            example: ("main.py", "import random"),
        })
    }

    fn build(&self, builder: &mut dyn Builder) -> Result<Artifact, BuildError> {
        let precompile = ["-I", "-m", "compileall", "-q", "--invalidation-mode=unchecked-hash", "."];
        let support = builder.support(SUPPORT, &[CommandLine::new(&builder.toolchain().program, precompile)])?;
        let entry = builder.entry().path.clone();
        let artifact = Artifact { main: entry.to_string_lossy().into_owned(), imports: imports(builder.files()) };
        builder.write(&Path::new(OUTPUT_FOLDER).join("entry"), entry.as_os_str().as_encoded_bytes())?;
        builder.run(&interpreter(builder.toolchain(), &support, &artifact))?;
        Ok(artifact)
    }

    fn start(&self, start: &StartSettings<'_>) -> CommandLine {
        interpreter(start.toolchain, start.support, start.artifact)
    }

    fn explain(&self, errors: &str, files: &[File]) -> Option<Diagnosis> {
        explain::explain(errors, files)
    }

    fn has_callable_functions(&self) -> bool {
        true
    }

    fn functions_stand_alone(&self) -> bool {
        true
    }
}

/// Names nothing of the student's, so that one warm interpreter builds and runs for a whole class.
fn interpreter(toolchain: &Toolchain, support: &Path, artifact: &Artifact) -> CommandLine {
    // -s: the home folder is the student's, so its site-packages must never load outside confinement.
    let mut command = CommandLine::new(&toolchain.program, ["-s", "-B", "-c", START]);
    command.args.extend([support.into(), artifact.imports.join(",").into()]);
    command.env = vec![("PYTHONHASHSEED".into(), "0".into()), ("PYTHONUTF8".into(), "1".into())];
    CommandLine { steered_natively: true, warm: true, ..command }
}

/// A wrong guess here costs only time.
fn imports(files: &[File]) -> Vec<String> {
    let sources: Vec<_> = files.iter().filter(|file| file.extension() != "txt").map(File::text).collect();
    let lines = sources.iter().flat_map(|source| source.lines()).filter(|line| line.contains("import "));
    let words: Vec<_> = lines.flat_map(|line| line.split([' ', '\t', ',', '.', ';'])).collect();
    WORTH_LOADING_AHEAD.iter().filter(|module| words.contains(module)).map(|&module| module.into()).collect()
}

fn read_probe(_command: &Path, description: &str) -> Option<Toolchain> {
    let mut lines = description.lines();
    let version = format!("Python {}", lines.next().filter(|version| version.starts_with("3."))?);
    let program = PathBuf::from(lines.next()?);
    // Not the prefix itself: a virtual environment may be the very folder that holds a course.
    let parts = |prefix: &str| ["bin", "lib", "lib64", "pyvenv.cfg"].map(|part| Path::new(prefix).join(part));
    Some(Toolchain { program, version, folders: lines.take(2).flat_map(parts).collect() })
}
