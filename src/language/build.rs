//! What a language and `run` tell each other to build a program and start it.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::File;

/// How to find a language's compiler or interpreter.
#[derive(Debug, Clone, Copy)]
pub struct Tool {
    /// Looked for on `PATH`, in this order.
    pub commands: &'static [&'static str],
    /// Arguments that make the command describe itself.
    pub probe: &'static [&'static str],
    /// Reads that description (standard output, then standard error) of the command at this path.
    pub read_probe: fn(command: &Path, description: &str) -> Option<Toolchain>,
    /// What to tell someone who lacks it.
    pub install: &'static str,
    /// The name and text of a program that tells a broken toolchain from a broken submission. It reads a number, and
    /// prints what its function `twice` makes of that, and then a random number.
    pub example: (&'static str, &'static str),
}

/// An installed compiler or interpreter, behind any version manager's shim.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Toolchain {
    pub program: PathBuf,
    pub version: String,
    /// What it must read besides the system's own folders.
    pub folders: Vec<PathBuf>,
    /// Where other people's packages may be installed for it. It works without them.
    pub packages: Vec<PathBuf>,
    /// The variables that lead it to those packages.
    pub env: Vec<(String, OsString)>,
    /// The grader does not work with this version.
    pub is_too_old: bool,
}

/// Where a build happens.
pub trait Builder {
    fn toolchain(&self) -> &Toolchain;
    /// The submission's files, which lie in the folder where commands run.
    fn files(&self) -> &[File];
    /// The file in which the program starts.
    fn entry(&self) -> &File;
    /// Whether the file is the exercise's, and not the student's own.
    fn is_provided(&self, file: &File) -> bool;
    /// Extra compiler arguments that the exercise asks for.
    fn flags(&self) -> &[String];
    /// `None` for the build that is graded.
    fn inspection(&self) -> Option<SecondBuild>;
    /// Adds or replaces a file in the folder where commands run.
    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()>;
    /// Runs a command confined. A status other than 0 is [`BuildError::Rejected`].
    fn run(&mut self, command: &CommandLine) -> Result<(), BuildError>;
    /// What the last command printed.
    fn said(&self) -> &str;
    /// Takes the files with this extension out of [`OUTPUT_FOLDER`].
    fn take_output(&mut self, extension: &str) -> io::Result<Vec<File>>;
    /// Builds the grader's own helpers for this language, once for each toolchain: runs `commands`
    /// in a folder that holds only `sources`. Gives that folder, which later commands may read.
    fn support(&mut self, sources: &[(&str, &str)], commands: &[CommandLine]) -> Result<PathBuf, BuildError>;
    /// Like [`Builder::support`], for files that only make builds quicker. They are made once several builds have asked.
    fn shortcut(&mut self, sources: &[(&str, &str)], commands: &[CommandLine]) -> Option<PathBuf>;
    fn takes_shortcuts(&self) -> bool;
    /// Whether this toolchain has built another program already, so that more are likely to follow.
    fn is_one_of_many(&self) -> bool;
}

/// A second build of a program that has failed a case. It explains the failure, and decides nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SecondBuild {
    /// With the compiler's warnings, and checks as it runs. It may behave unlike the graded build.
    Checked,
    /// It behaves as the graded build does, and says where it crashes in a way that `Language::explain` reads.
    Traced,
}

/// What a [`SecondBuild`] showed on the input of a failed case.
pub struct Clues<'a> {
    pub files: &'a [File],
    /// What its build left in [`OUTPUT_FOLDER`].
    pub built: &'a [File],
    /// What it printed to standard error.
    pub errors: &'a str,
    /// The graded build crashes on this input.
    pub crashed: bool,
    /// It ran to its end, and the graded build printed something else or ended otherwise.
    pub differs: bool,
}

/// The names and texts of an embedded folder's files, for [`Builder::support`].
pub fn runtime_files<Folder: rust_embed::RustEmbed>() -> Vec<(&'static str, &'static str)> {
    let file = |name: Cow<'static, str>| match (Folder::get(&name).map(|file| file.data), name) {
        (Some(Cow::Borrowed(bytes)), Cow::Borrowed(name)) => (name, str::from_utf8(bytes).expect("it is our source")),
        _ => unreachable!("every build embeds the files"),
    };
    Folder::iter().map(file).collect()
}

/// The folder, inside the one where build commands run, whose files are kept as the built program.
pub const OUTPUT_FOLDER: &str = ".built";
/// Where in that folder a language that compiles to a native program leaves it.
pub const NATIVE_OUTPUT: &str = ".built/program";

/// What a build leaves for `Language::start`, besides the files in [`OUTPUT_FOLDER`].
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Artifact {
    /// What a warm runtime should load ahead for this program.
    pub imports: Vec<String>,
    /// What the runtime must be told, because of how the program was compiled.
    pub options: Vec<String>,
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

/// What `Language::start` needs to know about one run.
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

impl StartSettings<'_> {
    /// Starts what a build has left at [`NATIVE_OUTPUT`].
    pub fn native_program(&self) -> CommandLine {
        CommandLine { program: self.built.join("program"), steered_natively: true, ..CommandLine::default() }
    }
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
    /// It reserves terabytes that it never uses, as a sanitizer does, so only the memory in use can be limited.
    pub reserves_addresses: bool,
}

impl CommandLine {
    pub fn new<Arg: Into<OsString>>(program: impl Into<PathBuf>, args: impl IntoIterator<Item = Arg>) -> Self {
        Self { program: program.into(), ..Self::default() }.with(args)
    }

    pub fn with<Arg: Into<OsString>>(mut self, args: impl IntoIterator<Item = Arg>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }
}
