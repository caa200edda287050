//! Java 11 and later. The files in `runtime/` run inside the JVM: one compiles, the rest start and steer.

mod explain;
mod sources;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{
    Artifact, BuildError, CommandLine, Diagnosis, File, Language, OUTPUT_FOLDER, Signs, Start, Tool, Toolchain,
    Workshop,
};

const SUPPORT: &[(&str, &str)] = runtime_files![
    "Arguments.java",
    "Call.java",
    "ClassFile.java",
    "Compiler.java",
    "Json.java",
    "Launcher.java",
    "Program.java",
    "Rewriter.java",
    "Sleeps.java",
    "SteeredRandom.java",
    "Steering.java",
    "Substitutes.java",
    "WarmStart.java"
];

const OLDEST_VERSION: u32 = 11;

/// Few threads, and no files of the JVM's own outside the program's folder.
const FRUGAL: &[&str] = &["-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xlog:disable"];

/// The compiler is done before the optimising JIT could repay its cost.
const SHORT_LIVED: &[&str] = &["-XX:TieredStopAtLevel=1", "-Xss16m", "-Xmn48m", "-Xmx512m"];

/// Joining strings in plain bytecode saves each run the making of classes for it.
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

/// Java reads these once, and each fork has a folder of its own.
const IN_THE_CURRENT_FOLDER: &[&str] =
    &["-Duser.dir=/proc/self/cwd", "-Duser.home=/proc/self/cwd", "-Djava.io.tmpdir=/proc/self/cwd"];

/// `Launcher` fixes the order of `Set.of` and `Map.of`, so no compiled code may have the old one built in.
const STEERED: &[&str] = &[
    "-Dgrader.steered=true",
    "-Dsun.misc.unsafe.memory.access=allow",
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=exclude,java.util.ImmutableCollections$SetN$*::*",
    "-XX:CompileCommand=exclude,java.util.ImmutableCollections$Set12$*::*",
    "-XX:CompileCommand=exclude,java.util.ImmutableCollections$MapN$*::*",
];

/// What the JVM needs beside its heap.
const OVERHEAD_MB: u64 = 80;
const SMALLEST_HEAP_MB: u64 = 16;

#[derive(Debug)]
pub struct Java;

impl Language for Java {
    fn name(&self) -> &'static str {
        "Java"
    }

    fn signs(&self) -> Signs {
        Signs { extensions: &["java"], interpreters: &[] }
    }

    fn grammar(&self) -> Option<tree_sitter::Language> {
        Some(tree_sitter_java::LANGUAGE.into())
    }

    fn could_start_in(&self, text: &str) -> bool {
        text.match_indices("main").any(|(at, word)| {
            text[..at].trim_end().ends_with("void") && text[at + word.len()..].trim_start().starts_with('(')
        })
    }

    fn tool(&self) -> Option<Tool> {
        Some(Tool {
            commands: &["javac"],
            probe: &["-J-XshowSettings:properties", "-J-XX:TieredStopAtLevel=1", "-J-version"],
            read_probe,
            install: "install a JDK, version 11 or later, for example with `sudo apt install default-jdk-headless`",
            example: ("Main.java", "class Main { public static void main(String[] args) {} }"),
        })
    }

    fn build(&self, workshop: &mut dyn Workshop) -> Result<Artifact, BuildError> {
        let java = workshop.toolchain().program.clone();
        let support = workshop.support(SUPPORT, &support_commands(&java))?;
        let sources = sources::needed(workshop.files(), workshop.entry());
        for source in &sources {
            workshop.write(&source.path, &source.bytes)?;
        }
        let mut command = compiler(&java, &support, OUTPUT_FOLDER);
        command.args.extend(workshop.flags().iter().map(OsString::from));
        command.args.push("--".into());
        command.args.extend(sources.into_iter().map(|source| source.path.into()));
        workshop.run(&command)?;
        Ok(Artifact::default())
    }

    /// Names nothing of the student's, so that one warm JVM serves a whole class.
    fn start(&self, start: &Start<'_>) -> CommandLine {
        let heap_mb = start.memory_mb.saturating_sub(OVERHEAD_MB).max(SMALLEST_HEAP_MB);
        let mut command =
            CommandLine::new(&start.toolchain.program, [FRUGAL, LIKE_A_TERMINAL, IN_THE_CURRENT_FOLDER].concat());
        command.args.extend(
            [format!("-Xmx{heap_mb}m"), format!("-Xms{SMALLEST_HEAP_MB}m"), "-Xss16m".into()].map(OsString::from),
        );
        command.args.extend(STEERED.iter().filter(|_| start.steered).map(OsString::from));
        command.args.extend(["-cp".into(), start.support.into(), "grader.runtime.Launcher".into()]);
        CommandLine { warm: true, ..command }
    }

    fn explain(&self, errors: &str, files: &[File]) -> Option<Diagnosis> {
        explain::explain(errors, files)
    }

    fn has_callable_functions(&self) -> bool {
        true
    }
}

fn compiler(java: &Path, support: &Path, output: &str) -> CommandLine {
    let mut command = CommandLine::new(java, [FRUGAL, SHORT_LIVED, LIKE_A_TERMINAL].concat());
    command.args.extend(["-cp".into(), support.into(), "grader.runtime.Compiler".into(), output.into()]);
    command.args.extend(JAVAC_OPTIONS.iter().map(OsString::from));
    command
}

fn support_commands(java: &Path) -> Vec<CommandLine> {
    let javac = ["-m", "jdk.compiler/com.sun.tools.javac.Main", "-d", "."];
    let mut compile = CommandLine::new(java, [FRUGAL, SHORT_LIVED, &javac, JAVAC_OPTIONS].concat());
    compile.args.extend(SUPPORT.iter().map(|(name, _)| name.into()));
    vec![compile]
}

fn read_probe(_command: &Path, description: &str) -> Option<Toolchain> {
    let property =
        |name: &str| description.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "));
    property("java.specification.version")?.parse::<u32>().ok().filter(|version| *version >= OLDEST_VERSION)?;
    let home = PathBuf::from(property("java.home")?);
    // Distributions keep these elsewhere, behind links.
    let settings = ["lib/jvm.cfg", "conf/logging.properties", "conf/security/java.security", "lib/tzdb.dat"];
    let linked = settings.iter().filter_map(|file| Some(home.join(file).canonicalize().ok()?.parent()?.to_owned()));
    Some(Toolchain {
        program: home.join("bin/java"),
        version: format!("Java {}", property("java.runtime.version")?),
        folders: linked.filter(|folder| !folder.starts_with(&home)).chain([home.clone()]).collect(),
    })
}
