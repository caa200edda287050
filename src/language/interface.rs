//! What each language must say about itself.

use std::path::{Path, PathBuf};

use super::driver::Imports;
use super::syntax_tree::Syntax;
use super::unit_tests::UnitTesting;
use super::{
    Artifact, BuildError, Builder, Clues, CommandLine, Diagnosis, File, SecondBuild, StartSettings, Tool, folder_of,
};

pub trait Language: Sync + std::fmt::Debug {
    fn facts(&self) -> &LanguageFacts;
    /// Turns the builder's files into something that [`Language::start`] can run.
    fn build(&self, builder: &mut dyn Builder) -> Result<Artifact, BuildError>;
    /// Puts a compiler's or a crash's message in a beginner's words, at the student's own line.
    fn explain(&self, errors: &str, files: &[File]) -> Option<Diagnosis>;
    /// Unless a language says otherwise, its build has left a native program at `NATIVE_OUTPUT`.
    fn start(&self, start: &StartSettings<'_>) -> CommandLine {
        start.native_program()
    }
    /// The second builds that may show why a program failed, in the order to try them.
    fn inspections(&self) -> &'static [SecondBuild] {
        &[]
    }
    /// Why a case failed, going by a run of one of those builds.
    fn find_cause(&self, _clues: &Clues<'_>) -> Option<Diagnosis> {
        None
    }
    /// The language that a file with one of this one's extensions is really written in, if it is another.
    fn true_language(&self, _path: &Path, _text: &[u8]) -> Option<&'static dyn Language> {
        None
    }
    /// Whether a program could start in this file, going by its text.
    fn could_start_in(&self, _text: &str) -> bool {
        true
    }
    /// Whether its runs are forked from a runtime that has already started.
    fn starts_warm(&self) -> bool {
        false
    }
    /// The folder in which the imports of a program that starts in this file are looked for.
    fn import_root<'a>(&self, entry: &'a File) -> &'a Path {
        folder_of(&entry.path)
    }
    /// Each path from which this file may load code: inside `top`, which is the import root, or in a library folder.
    fn imported_paths(&self, _file: &File, _top: &Path) -> Vec<PathBuf> {
        Vec::new()
    }
    /// Whether a case may call one function of the program.
    fn has_callable_functions(&self) -> bool {
        false
    }
    /// `None` unless an exercise can give it unit tests.
    fn unit_testing(&self) -> Option<&'static dyn UnitTesting> {
        None
    }
    /// For a compiled language: the files that run these `code` cases on the program, the one to start in first.
    fn driver(&self, _entry: &File, _cases: &[&str], _imports: Imports) -> Option<Vec<File>> {
        None
    }
    fn needs_driver(&self) -> bool {
        self.driver(&File { path: "program".into(), bytes: Vec::new() }, &[], Imports::Few).is_some()
    }
    /// Whether it tells a tuple from a list, and passes arguments by name.
    fn has_tuples(&self) -> bool {
        false
    }
    /// Whether its usual table turns every key into text.
    fn has_only_text_keys(&self) -> bool {
        false
    }
    /// How its programs write these three values.
    fn null_true_false(&self) -> [&'static str; 3] {
        ["null", "true", "false"]
    }
    /// Whether a correct function earns full marks even when the code around it reads the input and goes wrong.
    fn functions_stand_alone(&self) -> bool {
        false
    }
}

impl dyn Language {
    pub fn name(&self) -> &'static str {
        self.facts().name
    }

    pub fn grammar(&self) -> Option<tree_sitter::Language> {
        self.facts().syntax.map(|syntax| (syntax.grammar)())
    }

    pub fn tool(&self) -> Option<Tool> {
        self.facts().tool
    }

    pub fn signs(&self, wanted: Sign) -> &'static [&'static str] {
        self.facts().signs.iter().find(|(sign, _)| *sign == wanted).map_or(&[], |(_, signs)| signs)
    }
}

#[derive(Debug)]
pub struct LanguageFacts {
    /// The name people know it by, such as `C++`.
    pub name: &'static str,
    /// Lower case, without the dot. The usual one comes first.
    pub extensions: &'static [&'static str],
    /// `None` when there is no source to parse.
    pub syntax: Option<Syntax>,
    /// `None` when nothing has to be installed.
    pub tool: Option<Tool>,
    /// It lists only the kinds that it has.
    pub signs: &'static [(Sign, &'static [&'static str])],
}

/// The kinds of names and text that tell something about a submission's files.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sign {
    /// What a `#!` line names, without a version.
    Interpreter,
    /// The extension of code that other files include, and in which no program starts.
    Header,
    /// The extension of a file that is imported in place of any library of the same name.
    HidesLibrary,
    /// The extension of a file that a build left.
    BuildProduct,
    /// The extension of compiled code that cannot be started.
    ObjectCode,
    /// A folder that a tool left, and that is never read.
    Litter,
    /// A folder of other people's code, which the program may need.
    LibraryFolder,
    /// A file that marks its folder as an installation of the language.
    EnvironmentMarker,
    /// The name, without its extension, of a test or of a file that a tool asks for. `*` stands for any text.
    Scaffolding,
    /// What the file in which a program starts is often called, besides `main`.
    MainName,
    /// How a line that brings in another file starts.
    ImportOpening,
    /// Text that brings in another file, wherever it is in a line.
    ImportCall,
    /// Text that reads standard input.
    ReadsInput,
    /// Text that reads a word, so that one typed line may serve several reads.
    ReadsWords,
    /// Text that may leave a prompt in a buffer while the program waits.
    HoldsBackOutput,
    /// A function whose first argument is a module that it loads, for source rules.
    ImportFunction,
    /// A word on the line that defines a function which a case could call.
    FunctionKeyword,
    /// What marks a function in `name = ...`.
    FunctionArrow,
    /// The word before the name of a type, after which its file may have to be named.
    TypeKeyword,
}
