//! Java 11 and later. The files in `runtime/` run inside the JVM: one compiles, the rest start and steer.

mod driver;
mod explain;
mod libraries;
mod sources;
mod unit_tests;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::build::runtime_files;
use super::driver::Imports;
use super::interface::{Language, LanguageFacts, Sign};
use super::syntax_tree::{Code, LoopKind, NodeRole, Syntax, import};
use super::unit_tests::UnitTesting;
use super::{
    Artifact, BuildError, Builder, CommandLine, Diagnosis, File, OUTPUT_FOLDER, StartSettings, Tool, Toolchain,
};

#[derive(rust_embed::Embed)]
#[folder = "src/language/java/runtime"]
struct JavaRuntime;

const OLDEST_VERSION: u32 = 11;
/// A class that was compiled with this loads only in a JVM that has it too.
const PREVIEW: &str = "--enable-preview";
const WITH_PREVIEW: &[&str] = &[PREVIEW, "-Dgrader.preview=true"];
const ARCHIVE: &str = "classes.jsa";
/// They are in a file, so that one warm compiler serves a whole class.
const COMPILER_ARGUMENTS: &str = ".grader-javac";

/// Few threads, and no files of the JVM's own outside the program's folder.
const FRUGAL: &[&str] = &["-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xlog:disable"];

/// The compiler is done before the optimising JIT could repay its cost.
const SHORT_LIVED: &[&str] = &["-XX:TieredStopAtLevel=1", "-Xss16m", "-Xmn48m", "-Xmx512m"];

/// Strings are joined in plain bytecode. Otherwise each run would first have to generate classes to join them.
const JAVAC_OPTIONS: &[&str] = &["-proc:none", "-g", "-nowarn", "-Xlint:none", "-XDstringConcat=inline"];

const LIKE_A_TERMINAL: &[&str] = &[
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Dsun.stdout.encoding=UTF-8",
    "-Dsun.stderr.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Djava.awt.headless=true",
    "-Djdk.console=java.base",
];

/// Java reads these once, at its start. The link leads each fork of a warm JVM to its own folder.
const IN_THE_CURRENT_FOLDER: &[&str] =
    &["-Duser.dir=/proc/self/cwd", "-Duser.home=/proc/self/cwd", "-Djava.io.tmpdir=/proc/self/cwd"];

const STEERED: &[&str] = &[
    "-Dgrader.steered=true",
    // A game is over before the optimising JIT could repay its cost.
    "-XX:TieredStopAtLevel=1",
    // `Launcher` fixes the order of `Set.of` and `Map.of`, so no compiled code may have the old one built in.
    "-Dsun.misc.unsafe.memory.access=allow",
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=exclude,java.util.ImmutableCollections$SetN$*::*",
    "-XX:CompileCommand=exclude,java.util.ImmutableCollections$Set12$*::*",
    "-XX:CompileCommand=exclude,java.util.ImmutableCollections$MapN$*::*",
];

/// What the JVM needs beside its heap.
const OVERHEAD_MB: u64 = 80;
const SMALLEST_HEAP_MB: u64 = 16;
/// Reporting an overflow takes several times the stack's own size.
const MEMORY_PER_STACK: u64 = 32;
/// Twice the JVM's own, so that the frames of our classes never count against a program.
const SMALLEST_STACK_MB: u64 = if cfg!(target_arch = "aarch64") { 4 } else { 2 };
const LARGEST_STACK_MB: u64 = 256;

const FACTS: LanguageFacts = LanguageFacts {
    name: "Java",
    extensions: &["java"],
    syntax: Some(Syntax { grammar: || tree_sitter_java::LANGUAGE.into(), role }),
    tool: Some(Tool {
        commands: &["javac"],
        probe: &["-J-XshowSettings:properties", "-J-XX:TieredStopAtLevel=1", "-J-version"],
        read_probe,
        install: "install a JDK, version 11 or later, for example with `sudo apt install default-jdk-headless`",
        example: ("Example.java", include_str!("../examples/Example.java")),
    }),
    signs: &[
        (Sign::BuildProduct, &["class"]),
        (Sign::Litter, &["target"]),
        (Sign::Scaffolding, &["*Test", "gradlew", "mvnw"]),
        (Sign::ImportOpening, &["import "]),
        (Sign::ReadsInput, &["System.in"]),
        (Sign::ReadsWords, &["Scanner"]),
        (Sign::HoldsBackOutput, &["PrintWriter", "BufferedWriter"]),
        (Sign::FunctionKeyword, &["static "]),
        (Sign::TypeKeyword, &["class", "interface", "enum", "record"]),
    ],
};

#[derive(Debug)]
pub struct Java;

impl Language for Java {
    fn facts(&self) -> &LanguageFacts {
        &FACTS
    }

    fn could_start_in(&self, text: &str) -> bool {
        text.match_indices("main").any(|(at, word)| {
            text[..at].trim_end().ends_with("void") && text[at + word.len()..].trim_start().starts_with('(')
        })
    }

    fn import_root<'a>(&self, entry: &'a File) -> &'a Path {
        sources::package_root(entry)
    }

    fn imported_paths(&self, file: &File, top: &Path) -> Vec<PathBuf> {
        sources::imported_paths(file, top)
    }

    fn build(&self, builder: &mut dyn Builder) -> Result<Artifact, BuildError> {
        let sources = sources::needed(builder);
        let class_path = libraries::class_path(builder);
        if !class_path.is_empty() {
            builder.write(&Path::new(OUTPUT_FOLDER).join("class-path"), class_path.as_bytes())?;
        }
        compile(builder, &["program", OUTPUT_FOLDER], &sources)
    }

    /// The command names nothing of the student's, so that one warm JVM serves a whole class.
    fn start(&self, start: &StartSettings<'_>) -> CommandLine {
        let heap_mb = start.memory_mb.saturating_sub(OVERHEAD_MB).max(SMALLEST_HEAP_MB);
        let stack_mb = (start.memory_mb / MEMORY_PER_STACK).clamp(SMALLEST_STACK_MB, LARGEST_STACK_MB);
        let sizes = [format!("-Xmx{heap_mb}m"), format!("-Xms{SMALLEST_HEAP_MB}m"), format!("-Xss{stack_mb}m")];
        let steered = if start.steered { STEERED } else { &[] };
        let own: Vec<_> = sizes.iter().chain(&start.artifact.options).map(String::as_str).collect();
        let options = [IN_THE_CURRENT_FOLDER, steered, &own].concat();
        CommandLine { warm: true, ..jvm(&start.toolchain.program, start.support, &options, "Launcher") }
    }

    fn explain(&self, errors: &str, files: &[File]) -> Option<Diagnosis> {
        explain::explain(errors, files)
    }

    fn unit_testing(&self) -> Option<&'static dyn UnitTesting> {
        Some(&Java)
    }

    fn driver(&self, entry: &File, cases: &[&str], _: Imports) -> Option<Vec<File>> {
        Some(driver::driver(entry, cases))
    }

    fn starts_warm(&self) -> bool {
        true
    }

    fn has_callable_functions(&self) -> bool {
        true
    }
}

/// A JVM that runs one of the classes in `support`.
fn jvm(java: &Path, support: &Path, options: &[&str], class: &str) -> CommandLine {
    let archive = Some(support.join(ARCHIVE)).filter(|archive| archive.exists());
    CommandLine::new(java, [FRUGAL, LIKE_A_TERMINAL, options].concat())
        .with(archive.map(|archive| OsString::from_iter(["-XX:SharedArchiveFile=".as_ref(), archive.as_os_str()])))
        .with([Path::new("-cp"), support, Path::new(&format!("grader.runtime.{class}"))])
}

/// `Compiler.java` says what the `first` arguments are.
fn compile(builder: &mut dyn Builder, first: &[&str], sources: &[File]) -> Result<Artifact, BuildError> {
    let support = support(builder)?;
    sources.iter().try_for_each(|source| builder.write(&source.path, &source.bytes))?;
    let flags: Vec<_> = builder.flags().iter().map(String::as_str).collect();
    let preview = if flags.contains(&PREVIEW) { WITH_PREVIEW } else { &[] };
    let names: Vec<_> = sources.iter().filter_map(|source| source.path.to_str()).collect();
    let arguments = [first, JAVAC_OPTIONS, &flags, &["--"], &names].concat().join("\0");
    builder.write(Path::new(COMPILER_ARGUMENTS), arguments.as_bytes())?;
    let options = [SHORT_LIVED, IN_THE_CURRENT_FOLDER, preview].concat();
    let javac = jvm(&builder.toolchain().program, &support, &options, "Compiler").with([COMPILER_ARGUMENTS]);
    // Warming up costs more than one build does.
    builder.run(&CommandLine { warm: builder.is_one_of_many(), ..javac })?;
    Ok(Artifact { options: preview.iter().map(ToString::to_string).collect(), ..Artifact::default() })
}

/// Compiles our classes. Then saves the library's classes that a rehearsal loads, already parsed, for a quick start.
fn support(builder: &mut dyn Builder) -> Result<PathBuf, BuildError> {
    let (java, runtime) = (&builder.toolchain().program.clone(), runtime_files::<JavaRuntime>());
    let names: Vec<_> = runtime.iter().map(|(name, _)| *name).collect();
    let javac = ["-m", "jdk.compiler/com.sun.tools.javac.Main", "-d", "."];
    let rehearsal = ["-XX:DumpLoadedClassList=classes.txt", "-cp", ".", "grader.runtime.Rehearsal", OUTPUT_FOLDER];
    let archive = format!("-XX:SharedArchiveFile={ARCHIVE}");
    let dump = [
        "-Xshare:dump",
        "-XX:-UsePerfData",
        "-Xmx128m",
        "-XX:SharedClassListFile=classes.txt",
        &archive,
        "-Djava.class.path=",
    ];
    // Some JVMs, such as Java 11, cannot make or use this archive. It is then removed, and runs go without.
    let script = format!(r#""$0" "$@" && "$0" -Xshare:on {archive} -cp . -version || rm -f {ARCHIVE}"#);
    let short_lived = CommandLine::new(java, FRUGAL).with(SHORT_LIVED);
    builder.support(
        &runtime,
        &[
            short_lived.clone().with(javac).with(JAVAC_OPTIONS).with(names),
            short_lived.with(rehearsal).with(JAVAC_OPTIONS).with(["--", "Json.java", "Steering.java"]),
            CommandLine::new("/bin/sh", ["-c", &script]).with([java]).with(dump),
        ],
    )
}

fn role(code: Code<'_>) -> Option<NodeRole> {
    let name = || code.dotted_field("name").map(NodeRole::Definition);
    Some(match code.kind() {
        "for_statement" | "enhanced_for_statement" => NodeRole::Loop(LoopKind::For),
        "while_statement" | "do_statement" => NodeRole::Loop(LoopKind::While),
        "class_declaration" | "record_declaration" | "interface_declaration" | "enum_declaration" => name()?,
        "method_declaration" => name()?,
        "method_invocation" => {
            let parts = ["object", "name"].into_iter().filter_map(|field| code.dotted_field(field));
            NodeRole::Call(parts.collect::<Vec<_>>().join("."))
        }
        "object_creation_expression" => NodeRole::FixedCalls(vec![code.dotted_field("type")?]),
        "import_declaration" => NodeRole::Imports(vec![import(code.parts().into_iter().map(Code::dotted), None)]),
        "assignment_expression" | "binary_expression" => NodeRole::Operation,
        "decimal_integer_literal" | "decimal_floating_point_literal" => NodeRole::Number,
        "dimensions_expr" => NodeRole::ArraySize,
        _ => return None,
    })
}

fn read_probe(_command: &Path, description: &str) -> Option<Toolchain> {
    let property =
        |name: &str| description.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "));
    // Up to Java 8 this reads `1.8`.
    let feature: u32 = property("java.specification.version")?.split('.').next()?.parse().ok()?;
    let home = PathBuf::from(property("java.home")?);
    // Distributions keep these elsewhere, behind links.
    let settings = ["lib/jvm.cfg", "conf/logging.properties", "conf/security/java.security", "lib/tzdb.dat"];
    let linked = settings.iter().filter_map(|file| Some(home.join(file).canonicalize().ok()?.parent()?.to_owned()));
    // Conda keeps it in `lib/jvm`, and the libraries that it needs in `lib`.
    let libraries = home.parent().filter(|_| home.ends_with("lib/jvm")).map(Path::to_owned);
    Some(Toolchain {
        program: home.join("bin/java"),
        version: format!("Java {}", property("java.runtime.version")?),
        folders: linked.filter(|folder| !folder.starts_with(&home)).chain([home.clone()]).chain(libraries).collect(),
        is_too_old: feature < OLDEST_VERSION,
        ..Toolchain::default()
    })
}
