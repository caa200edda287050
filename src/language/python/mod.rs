//! Python 3.8 and later. The `.py` files here run inside the interpreter, around the student's program.

mod explain;
mod imports;
pub mod notebook;
mod toolchain;
mod unit_tests;

use std::path::{Path, PathBuf};

use super::interface::{Language, LanguageFacts, Sign};
use super::syntax_tree::{Code, LoopKind, NodeRole, Syntax, import};
use super::unit_tests::UnitTesting;
use super::{
    Artifact, BuildError, Builder, CommandLine, Diagnosis, File, OUTPUT_FOLDER, StartSettings, Tool, Toolchain,
};

const SUPPORT: &[(&str, &str)] = &[
    ("grader_start.py", include_str!("grader_start.py")),
    ("grader_call.py", include_str!("grader_call.py")),
    ("grader_depth.py", include_str!("grader_depth.py")),
    ("grader_packages.py", include_str!("grader_packages.py")),
    ("grader_guard.py", include_str!("grader_guard.py")),
    ("grader_modules.py", include_str!("grader_modules.py")),
    ("grader_tests.py", include_str!("grader_tests.py")),
    ("grader_steer.py", include_str!("grader_steer.py")),
];

/// These are slow to import, and safe to share among forks. Only `random` holds any state, and it is reseeded.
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

/// These take longer to import than most programs take to run. `grader_packages.py` makes them safe to share. A
/// package that reads settings from the home folder as it loads must never be here, since that folder is a student's.
const PACKAGES: &[&str] = &["numpy", "pandas"];
/// Otherwise numpy starts a thread for each core, and a large machine's would exceed the limits.
const THREAD_COUNTS: &[&str] = &["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS"];

const START: &str = "import sys; sys.path[0] = sys.argv.pop(1); import grader_start; sys.exit(grader_start.main())";

const FACTS: LanguageFacts = LanguageFacts {
    name: "Python",
    extensions: &["py", "pyw", "py3", notebook::EXTENSION],
    syntax: Some(Syntax { grammar: || tree_sitter_python::LANGUAGE.into(), role }),
    tool: Some(Tool {
        commands: &["python3", "python"],
        probe: toolchain::PROBE,
        read_probe: toolchain::read_probe,
        install: "install Python 3.8 or later as `python3`, for example with `sudo apt install python3`",
        example: ("example.py", include_str!("../examples/example.py")),
    }),
    signs: &[
        (Sign::Interpreter, &["python", "pypy"]),
        (Sign::HidesLibrary, &["py"]),
        (Sign::BuildProduct, &["pyc"]),
        (Sign::Litter, &["__pycache__", "venv", "site-packages"]),
        (Sign::EnvironmentMarker, &["pyvenv.cfg"]),
        (Sign::Scaffolding, &["setup", "conftest", "__init__"]),
        (Sign::ImportOpening, &["import ", "from "]),
        (Sign::ImportFunction, imports::IMPORT_FUNCTIONS),
        (Sign::ReadsInput, &["input(", "stdin"]),
        (Sign::HoldsBackOutput, &["stdin.readline"]),
        (Sign::FunctionKeyword, &["def "]),
    ],
};

#[derive(Debug)]
pub struct Python;

impl Language for Python {
    fn facts(&self) -> &LanguageFacts {
        &FACTS
    }

    fn null_true_false(&self) -> [&'static str; 3] {
        ["None", "True", "False"]
    }

    fn imported_paths(&self, file: &File, top: &Path) -> Vec<PathBuf> {
        imports::imported_paths(file, top)
    }

    fn build(&self, builder: &mut dyn Builder) -> Result<Artifact, BuildError> {
        let precompile = ["-I", "-m", "compileall", "-q", "--invalidation-mode=unchecked-hash", "."];
        let support = builder.support(SUPPORT, &[CommandLine::new(&builder.toolchain().program, precompile)])?;
        let entry = builder.entry().path.clone();
        let artifact = Artifact { imports: to_load_ahead(builder.files()), ..Artifact::default() };
        builder.write(&Path::new(OUTPUT_FOLDER).join("entry"), entry.as_os_str().as_encoded_bytes())?;
        builder.run(&interpreter(builder.toolchain(), &support, &artifact, false))?;
        Ok(artifact)
    }

    fn start(&self, start: &StartSettings<'_>) -> CommandLine {
        interpreter(start.toolchain, start.support, start.artifact, start.steered)
    }

    fn explain(&self, errors: &str, files: &[File]) -> Option<Diagnosis> {
        explain::explain(errors, files)
    }

    fn unit_testing(&self) -> Option<&'static dyn UnitTesting> {
        Some(&Python)
    }

    fn starts_warm(&self) -> bool {
        true
    }

    fn has_callable_functions(&self) -> bool {
        true
    }

    fn has_tuples(&self) -> bool {
        true
    }

    fn functions_stand_alone(&self) -> bool {
        true
    }
}

/// The command names nothing of the student's, so that one warm interpreter builds and runs for a whole class.
fn interpreter(toolchain: &Toolchain, support: &Path, artifact: &Artifact, steered: bool) -> CommandLine {
    let (packages, modules): (Vec<_>, Vec<_>) =
        artifact.imports.iter().map(String::as_str).partition(|name| PACKAGES.contains(name));
    let mut command = CommandLine::new(&toolchain.program, ["-B", "-c", START]);
    command.args.extend([support.into(), modules.join(",").into()]);
    command.env = vec![("PYTHONHASHSEED".into(), "0".into()), ("PYTHONUTF8".into(), "1".into())];
    command.env.extend(THREAD_COUNTS.iter().map(|&name| (name.into(), "1".into())));
    // A package draws entropy as it loads, which in a steered run must come from the seed.
    if !packages.is_empty() && !steered {
        command.env.push(("GRADER_PACKAGES".into(), packages.join(" ").into()));
    }
    command.env.extend_from_slice(&toolchain.env);
    CommandLine { steered_natively: true, warm: true, ..command }
}

/// The modules to load ahead for these files. A wrong guess costs only time.
fn to_load_ahead(files: &[File]) -> Vec<String> {
    let sources: Vec<_> = files.iter().filter(|file| file.extension() != "txt").map(File::text).collect();
    let lines = sources.iter().flat_map(|source| source.lines()).filter(|line| line.contains("import "));
    let words: Vec<_> = lines.flat_map(|line| line.split([' ', '\t', ',', '.', ';'])).collect();
    WORTH_LOADING_AHEAD
        .iter()
        .chain(PACKAGES)
        .filter(|module| words.contains(module))
        .map(|&module| module.into())
        .collect()
}

fn role(code: Code<'_>) -> Option<NodeRole> {
    Some(match code.kind() {
        "expression_statement" if code.named_child_count() == 1 => {
            (code.named_child(0)?.named_child(0)?.kind() == "string_start").then_some(NodeRole::Docstring)?
        }
        "for_statement" | "for_in_clause" => NodeRole::Loop(LoopKind::For),
        "while_statement" => NodeRole::Loop(LoopKind::While),
        "function_definition" | "class_definition" => NodeRole::Definition(code.dotted_field("name")?),
        "assignment" if code.field("right")?.kind() == "lambda" => NodeRole::Definition(code.dotted_field("left")?),
        "call" => NodeRole::Call(code.dotted_field("function")?),
        "import_statement" | "import_from_statement" => {
            let module = code.dotted_field("module_name");
            let imported = |item: Code<'_>| {
                let name = item.field("name").unwrap_or(item).dotted();
                import(module.clone().into_iter().chain([name]), item.dotted_field("alias"))
            };
            NodeRole::Imports(code.parts().into_iter().skip(module.iter().len()).map(imported).collect())
        }
        "augmented_assignment" | "binary_operator" | "boolean_operator" | "comparison_operator" => NodeRole::Operation,
        "integer" | "float" => NodeRole::Number,
        _ => return None,
    })
}
