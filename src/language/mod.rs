//! What is particular to each programming language: how to recognise, build, start and steer it, and
//! how to explain its errors.
//!
//! Start at [`Language`]. A language only describes commands; `run` carries them out, confined.

/// The names and texts of files in the `runtime` folder beside the caller, for [`Builder::support`].
macro_rules! runtime_files {
    ($($name:literal),+) => {
        &[$(($name, include_str!(concat!("runtime/", $name)))),+]
    };
}

mod c;
mod executable;
mod java;
mod javascript;
mod native;
mod pasted;
mod python;
mod rust;
pub mod syntax_tree;

use std::borrow::Cow;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Every language, in the order tried.
pub static ALL: &[&dyn Language] =
    &[&python::Python, &c::C, &c::CPP, &rust::Rust, &java::Java, &javascript::JavaScript];

/// Anything that runs by itself: a compiled program, or a script in a language that is not in [`ALL`].
pub static EXECUTABLE: &dyn Language = &executable::Executable;

pub trait Language: Sync + std::fmt::Debug {
    /// The name people know it by, such as `C++`.
    fn name(&self) -> &'static str;
    fn file_types(&self) -> FileTypes;
    /// `None` when there is no source to parse.
    fn grammar(&self) -> Option<tree_sitter::Language>;
    /// Whether a program could start in this file, going by its text.
    fn could_start_in(&self, text: &str) -> bool;
    /// `None` when nothing has to be installed.
    fn tool(&self) -> Option<Tool>;
    /// Turns the builder's files into something that [`Language::start`] can run.
    fn build(&self, builder: &mut dyn Builder) -> Result<Artifact, BuildError>;
    fn start(&self, start: &StartSettings<'_>) -> CommandLine;
    /// Puts a compiler's or a crash's message in a beginner's words, at the student's own line.
    fn explain(&self, errors: &str, files: &[File]) -> Option<Diagnosis>;
    /// Whether a case may call one function of the program.
    fn has_callable_functions(&self) -> bool {
        false
    }
    /// How its programs write these three values.
    fn null_true_false(&self) -> [&'static str; 3] {
        ["null", "true", "false"]
    }
    /// Whether a right function is a whole answer even when the code around it reads the input, and errs.
    fn functions_stand_alone(&self) -> bool {
        false
    }
}

/// How a file shows that it is written in a language.
pub struct FileTypes {
    /// Lower case, without the dot.
    pub extensions: &'static [&'static str],
    /// What a `#!` line would name, without a version.
    pub interpreters: &'static [&'static str],
}

/// One file of a program.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    /// Relative, and never leading out of its folder.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl File {
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    pub fn extension(&self) -> String {
        extension_of(&self.path)
    }

    /// The path as an argument that no command takes for an option.
    fn argument(&self) -> OsString {
        Path::new(".").join(&self.path).into()
    }
}

/// Lower case, without the dot.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// How to find a language's compiler or interpreter.
pub struct Tool {
    /// Looked for on `PATH`, in this order.
    pub commands: &'static [&'static str],
    /// Arguments that make the command describe itself.
    pub probe: &'static [&'static str],
    /// Reads that description (standard output, then standard error) of the command at this path.
    pub read_probe: fn(command: &Path, description: &str) -> Option<Toolchain>,
    /// What to tell someone who lacks it.
    pub install: &'static str,
    /// The name and text of a program that does nothing, to tell a broken toolchain from a broken program.
    pub example: (&'static str, &'static str),
}

/// An installed compiler or interpreter, behind any version manager's shim.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Toolchain {
    pub program: PathBuf,
    pub version: String,
    /// What it must read besides the system's own folders.
    pub folders: Vec<PathBuf>,
}

/// Where a build happens.
pub trait Builder {
    fn toolchain(&self) -> &Toolchain;
    /// The submission's files, which lie in the folder where commands run.
    fn files(&self) -> &[File];
    /// The file in which the program starts.
    fn entry(&self) -> &File;
    /// Extra compiler arguments that the exercise asks for.
    fn flags(&self) -> &[String];
    /// Adds or replaces a file in the folder where commands run.
    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()>;
    /// Runs a command confined. A status other than 0 is [`BuildError::Rejected`].
    fn run(&mut self, command: &CommandLine) -> Result<(), BuildError>;
    /// Builds the grader's own helpers for this language, once for each toolchain: runs `commands`
    /// in a folder that holds only `sources`. Gives that folder, which later commands may read.
    fn support(&mut self, sources: &[(&str, &str)], commands: &[CommandLine]) -> Result<PathBuf, BuildError>;
}

/// The folder, inside the one where build commands run, whose files are kept as the built program.
pub const OUTPUT_FOLDER: &str = ".built";

/// What a build leaves for [`Language::start`], besides the files in [`OUTPUT_FOLDER`].
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Artifact {
    /// Where the program starts, in the language's own terms: a file, or a class.
    pub main: String,
    /// What a warm runtime should load ahead for this program.
    pub imports: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// The student's code is at fault; this is what the compiler said.
    #[error("{0}")]
    Rejected(String),
    /// The compiler hit a limit, which proves no error in the code.
    #[error("{0}")]
    Unfinished(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What [`Language::start`] needs to know about one run.
pub struct StartSettings<'a> {
    pub toolchain: &'a Toolchain,
    pub artifact: &'a Artifact,
    /// Holds what the build left in [`OUTPUT_FOLDER`].
    pub built: &'a Path,
    /// What [`Builder::support`] gave.
    pub support: &'a Path,
    pub memory_mb: u64,
    /// The grader supplies randomness and time, through the file named in `GRADER_STEER`.
    pub steered: bool,
    /// One function is to be called, as the file named in `GRADER_CALL` says.
    pub calling: bool,
    /// The input is nothing that a person could type, so no line editor should touch it.
    pub raw_input: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CommandLine {
    pub program: PathBuf,
    /// A case's own arguments follow these.
    pub args: Vec<OsString>,
    pub env: Vec<(String, OsString)>,
    /// The preloaded library steers this command's C library calls, when the run is steered.
    pub steered_natively: bool,
    /// The runtime can be started once and forked for each run.
    pub warm: bool,
}

impl CommandLine {
    pub fn new<Arg: Into<OsString>>(program: impl Into<PathBuf>, args: impl IntoIterator<Item = Arg>) -> Self {
        Self { program: program.into(), args: args.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

/// An error from a compiler or a running program, made plain.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnosis {
    /// The error as the language words it, such as `IndexError: string index out of range`.
    pub error: String,
    pub place: Option<Place>,
    /// Each cause that was found, in words a beginner can act on.
    pub advice: Vec<String>,
    /// The error came from reading past the end of the input.
    pub out_of_input: bool,
}

/// A line of the student's own source.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub text: String,
}

impl Place {
    /// The line that a message names, if `path` is one of the student's files.
    fn find(files: &[File], path: &str, line: usize) -> Option<Self> {
        let named = files.iter().filter(|file| Path::new(path).ends_with(&*file.path.to_string_lossy()));
        let file = named.max_by_key(|file| file.path.as_os_str().len())?;
        let text = file.text().lines().nth(line.checked_sub(1)?).unwrap_or_default().trim().chars().take(200).collect();
        Some(Self { file: file.path.to_string_lossy().into_owned(), line, text })
    }

    /// The text of the whole file.
    fn source<'a>(&self, files: &'a [File]) -> Cow<'a, str> {
        files.iter().find(|file| file.path.to_string_lossy() == self.file).map(File::text).unwrap_or_default()
    }
}
