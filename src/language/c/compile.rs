//! Chooses a compiler's flags, and tries the standards in turn. Start at [`Compilation`].
//!
//! The exercise's flags decide what is accepted. The grader's own are aids, each left out where it is in the way.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::aid::{Aid, OPENING, PRELUDE};
use super::reading::Parsed;
use super::{driver, explain, includes, sanitizers, toolchain, warnings};
use crate::language::build::NATIVE_OUTPUT;
use crate::language::syntax_tree::Syntax;
use crate::language::{BuildError, Builder, CommandLine, File, OUTPUT_FOLDER, SecondBuild};

const TRACE: (&str, &str) = (".grader/trace.c", include_str!("trace.c"));

/// Filling more than this at every call could make a correct program run out of time.
const LARGEST_FILLED_FRAME: u64 = 16 << 10;
const CHECKS: &str = "-fsanitize=address,bounds,integer-divide-by-zero,return,signed-integer-overflow,vla-bound";
/// Before version 16, Clang asks for this by name. Other compilers would misread it.
const ALLOW_ZERO: &str = "-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang";

pub struct Compilation {
    dialect: &'static str,
    syntax: Syntax,
    units: Vec<File>,
    header_folders: BTreeSet<PathBuf>,
    inspection: Option<SecondBuild>,
    is_clang: bool,
    main_is_void: bool,
    /// The exercise says which warnings count, so the grader forgives none.
    is_strict: bool,
    /// The exercise's own.
    flags: Vec<String>,
    aids: Vec<Aid>,
    allows_zero: bool,
    /// The student defines something that a provided file defines too.
    overrides: bool,
}

impl Compilation {
    pub fn new(
        builder: &dyn Builder,
        dialect: &'static str,
        syntax: Syntax,
        units: Vec<File>,
        header_folders: BTreeSet<PathBuf>,
    ) -> Self {
        let (inspection, mut flags) = (builder.inspection(), builder.flags().to_vec());
        let is_strict = flags.iter().any(|flag| is_about_warnings(flag));
        if inspection.is_some() {
            flags.retain(|flag| {
                !is_about_warnings(flag) && !flag.starts_with("-fsanitize") && flag != "-w" && flag != "-s"
            });
        }
        let is_clang = builder.toolchain().version.contains("clang");
        let is_checked = inspection == Some(SecondBuild::Checked);
        // That sanitizer looks for unset memory, which filling would hide.
        let fills = !sanitizers::asked_for(&flags).any(|name| name == "memory");
        // Clang keeps the sizes of frames for only the last file of several.
        let frames_are_known = !is_clang || units.len() == 1;
        let has_gold = builder.toolchain().program.with_file_name("ld.gold").exists();
        let names_linker =
            flags.iter().any(|flag| ["-Wl,", "-fuse-ld", "-flto", "-X"].iter().any(|it| flag.starts_with(it)));
        // The shortcuts come first, since the first aid that an error names is the first to go.
        let aids = [
            (Aid::Gold, builder.takes_shortcuts() && has_gold && !names_linker),
            // Clang refuses a precompiled header that has been moved.
            (Aid::PrecompiledOpening, !is_clang && !hides_a_header(builder)),
            (Aid::FilledVariables, fills && (frames_are_known || is_checked)),
            (Aid::Prelude, fills && !flags.iter().any(|flag| flag.contains("-wrap"))),
            (Aid::Sanitizers, is_checked),
            (Aid::Traps, is_checked),
        ];
        let aids = aids.into_iter().filter_map(|(aid, is_wanted)| is_wanted.then_some(aid)).collect();
        let main_is_void = Parsed::new(builder.entry(), syntax).is_some_and(|entry| entry.main_is_void());
        Self {
            dialect,
            syntax,
            units,
            header_folders,
            inspection,
            is_clang,
            main_is_void,
            is_strict,
            flags,
            aids,
            allows_zero: false,
            overrides: false,
        }
    }

    pub fn run(mut self, builder: &mut dyn Builder, standards: &[&str]) -> Result<(), BuildError> {
        for (path, text) in [PRELUDE].into_iter().chain(self.inspection.map(|_| TRACE)) {
            builder.write(Path::new(path), text.as_bytes())?;
        }
        let is_pinned = self.flags.iter().any(|flag| ["-std=", "--std", "-ansi"].iter().any(|it| flag.starts_with(it)));
        // Warnings differ between standards, and by hand the compiler's own standard is the one that counts.
        let own = (is_pinned || self.is_strict).then_some(None);
        let others = standards.iter().filter(|_| !is_pinned).map(|standard| Some(*standard));
        let mut errors = Vec::new();
        for standard in own.into_iter().chain(others) {
            match self.under(builder, standard) {
                Ok(()) => return self.finish(builder),
                Err(BuildError::Rejected(error)) if error.contains("internal compiler error") => {
                    return Err(BuildError::Unfinished(error));
                }
                Err(BuildError::Rejected(error)) if self.is_strict && has_only_warnings(&error) => {
                    return Err(BuildError::Rejected(error));
                }
                Err(BuildError::Rejected(error)) => errors.push(error),
                Err(other) => return Err(other),
            }
        }
        // The standard that gets furthest is likely the one that the program was written to. Of equals, the first.
        let reach = |error: &String| {
            explain::compile_error(error, builder.files()).map(|found| match found.place {
                Some(place) => place.line,
                None if found.error.starts_with("undefined reference") => usize::MAX,
                None => 0,
            })
        };
        Err(BuildError::Rejected(errors.into_iter().rev().max_by_key(reach).unwrap_or_default()))
    }

    /// Compiles under one standard, with all the aids that work here.
    fn under(&mut self, builder: &mut dyn Builder, standard: Option<&str>) -> Result<(), BuildError> {
        loop {
            let result = self.compile(builder, standard, &self.units);
            let frames = builder.take_output("su")?;
            let in_the_way = match &result {
                Ok(()) => self.fills_too_much(builder, &frames).then_some(Aid::FilledVariables),
                Err(BuildError::Rejected(error)) if error.contains(ALLOW_ZERO) && !self.allows_zero => {
                    self.allows_zero = true;
                    continue;
                }
                Err(BuildError::Rejected(error)) if !self.overrides && self.may_override(builder, error) => {
                    if self.clashes_alone(builder, standard)? {
                        return result;
                    }
                    self.overrides = true;
                    continue;
                }
                Err(BuildError::Rejected(error)) => self.aids.iter().copied().find(|aid| aid.is_named_in(error)),
                Err(_) => None,
            };
            match in_the_way.filter(|aid| self.aids.contains(aid)) {
                Some(dropped) => self.aids.retain(|aid| *aid != dropped),
                None => return result,
            }
        }
    }

    fn may_override(&self, builder: &dyn Builder, error: &str) -> bool {
        defined_twice(error).next().is_some() && self.units.iter().any(|unit| builder.is_provided(unit))
    }

    /// Whether the student's own files clash with one another, as they would with nothing provided.
    fn clashes_alone(&self, builder: &mut dyn Builder, standard: Option<&str>) -> Result<bool, BuildError> {
        let own: Vec<_> = self.units.iter().filter(|unit| !builder.is_provided(unit)).cloned().collect();
        if own.len() < 2 {
            return Ok(false);
        }
        match self.compile(builder, standard, &own) {
            Err(BuildError::Rejected(error)) => Ok(defined_twice(&error).any(|name| name != "main")),
            result => result.map(|()| false),
        }
    }

    /// Each line of `frames` has a function, the bytes of its variables, and whether an array of any size adds to them.
    fn fills_too_much(&self, builder: &dyn Builder, frames: &[File]) -> bool {
        let main_fills_once =
            || Parsed::new(builder.entry(), self.syntax).is_some_and(|entry| entry.main_declares_once());
        let is_costly = |line: &str| {
            let [function, bytes, kind] = line.split('\t').collect::<Vec<_>>()[..] else { return false };
            let is_large = kind == "dynamic" || bytes.parse().is_ok_and(|bytes: u64| bytes > LARGEST_FILLED_FRAME);
            let is_main = function.ends_with(":main") || function.contains(":int main(") && function.ends_with(')');
            is_large && !(is_main && main_fills_once())
        };
        frames.iter().any(|file| file.text().lines().any(is_costly))
    }

    fn finish(&self, builder: &mut dyn Builder) -> Result<(), BuildError> {
        if self.inspection == Some(SecondBuild::Checked) {
            let said = builder.said().to_owned();
            builder.write(&Path::new(OUTPUT_FOLDER).join(warnings::FILE), said.as_bytes())?;
        }
        if self.aids.contains(&Aid::Sanitizers) {
            Ok(sanitizers::mark(builder, &[CHECKS.into()], sanitizers::INSPECTING)?)
        } else {
            Ok(sanitizers::mark(builder, &self.flags, "")?)
        }
    }

    /// Unoptimised, as students compile: an optimiser changes what sloppy code does.
    fn compile(&self, builder: &mut dyn Builder, standard: Option<&str>, units: &[File]) -> Result<(), BuildError> {
        let tools = builder.toolchain().clone();
        let compiler =
            CommandLine { env: toolchain::environment(&tools), ..CommandLine::new(&tools.program, standard) }
                .with(["-pipe", "-pthread"])
                .with(self.lenience().iter())
                .with(self.aids.iter().flat_map(|aid| self.flags_of(*aid)));
        let prelude = self
            .aids
            .contains(&Aid::Prelude)
            .then(|| self.precompiled_opening(builder, &compiler, units).unwrap_or(PRELUDE.0.into()));
        let needs_trace = self.inspection.is_some() && !self.aids.contains(&Aid::Sanitizers);
        let rpath = |folder: &Path| ["-Xlinker".into(), "-rpath".into(), "-Xlinker".into(), OsString::from(folder)];
        // Reading that library takes a while. After a wrong guess, the usual linker is tried with it.
        let needs_maths =
            !self.aids.contains(&Aid::Gold) || builder.files().iter().any(|file| file.bytes.contains_str("math"));
        let any_errors = if self.is_clang { "-ferror-limit=0" } else { "-fmax-errors=0" };
        let command = compiler
            .with(["-I.", "-o", NATIVE_OUTPUT])
            .with(self.header_folders.iter().flat_map(|folder| [Path::new("-I"), folder]))
            .with(self.overrides.then_some("-Wl,-z,muldefs"))
            // Each case that does not compile must be named.
            .with(driver::is_driver(builder.entry()).then_some(any_errors))
            .with(prelude.into_iter().flat_map(|header| ["-include".into(), header]))
            .with(["-x", self.dialect])
            .with(units.iter().map(File::argument))
            .with(needs_trace.then_some(TRACE.0))
            .with(["-x", "none"])
            .with(&self.flags)
            .with(self.flags_for_causes())
            .with(toolchain::runtime_folders(&tools).flat_map(|folder| rpath(folder)))
            .with(needs_maths.then_some("-lm"));
        builder.run(&command)
    }

    /// A header that stands in for the prelude. It holds only what each of `units` includes first, in that order.
    fn precompiled_opening(
        &self,
        builder: &mut dyn Builder,
        compiler: &CommandLine,
        units: &[File],
    ) -> Option<PathBuf> {
        let opening = includes::opening(units.first()?);
        let is_shared = !opening.is_empty() && units.iter().all(|unit| includes::opening(unit) == opening);
        (is_shared && self.aids.contains(&Aid::PrecompiledOpening)).then_some(())?;
        let text = format!("#include \"{}\"\n{opening}", PRELUDE.0);
        let command = compiler.clone().with(["-c", "-x", "c++-header", OPENING, "-x", "none"]);
        let command = command.with(&self.flags).with(self.flags_for_causes());
        Some(builder.shortcut(&[PRELUDE, (OPENING, &text)], &[command])?.join(OPENING))
    }

    /// What one version of a compiler only warns of, another rejects.
    fn lenience(&self) -> &'static [&'static str] {
        match (self.inspection, self.is_clang) {
            // Clang would warn of the grader's own `-x none`.
            (None, true) if self.is_strict => &["-ferror-limit=5", "-Wno-unused-command-line-argument"],
            (None, false) if self.is_strict => &["-fmax-errors=5"],
            (_, true) => &["-ferror-limit=5", "-Wno-everything"],
            (Some(SecondBuild::Checked), false) => &["-fmax-errors=5", "-fpermissive"],
            (_, false) => &["-fmax-errors=5", "-fpermissive", "-w"],
        }
    }

    /// The checked build fills with zero. So where it behaves unlike the graded one, unset memory is the likely cause.
    fn flags_of(&self, aid: Aid) -> Vec<String> {
        let is_checked = self.inspection == Some(SecondBuild::Checked);
        let flags: &[&str] = match aid {
            Aid::FilledVariables if !is_checked => &["-ftrivial-auto-var-init=pattern", "-fstack-usage"],
            Aid::FilledVariables if self.allows_zero => &["-ftrivial-auto-var-init=zero", ALLOW_ZERO],
            Aid::FilledVariables => &["-ftrivial-auto-var-init=zero"],
            Aid::Prelude => &[
                if is_checked { "-D__GRADER_FILL=0" } else { "-D__GRADER_FILL=0xbe" },
                if self.main_is_void { "-D__GRADER_MAIN_IS_VOID=1" } else { "-D__GRADER_MAIN_IS_VOID=0" },
                "-Wl,--wrap=main,--wrap=malloc",
                if self.dialect == "c" { "" } else { "-Wl,--wrap=_Znwm,--wrap=_Znam" },
            ],
            Aid::PrecompiledOpening => &[],
            Aid::Gold if self.is_clang => &["-fuse-ld=gold"],
            Aid::Gold => &["-fuse-ld=gold", "-fno-use-linker-plugin"],
            Aid::Sanitizers => &[CHECKS, "-fno-sanitize-recover=all"],
            Aid::Traps if self.aids.contains(&Aid::Sanitizers) => &[],
            Aid::Traps => &["-fsanitize=bounds", "-fsanitize-undefined-trap-on-error", "-D__GRADER_TRAPS"],
        };
        flags.iter().filter(|flag| !flag.is_empty()).map(|flag| flag.to_string()).collect()
    }

    fn flags_for_causes(&self) -> Vec<&'static str> {
        let mut flags = Vec::new();
        if self.inspection.is_some() || sanitizers::asked_for(&self.flags).next().is_some() {
            // Older readers of line numbers know no later version.
            flags.push("-gdwarf-4");
        }
        if self.inspection == Some(SecondBuild::Checked) {
            flags.extend(warnings::flags(self.is_clang).iter().chain(&["-D_GLIBCXX_ASSERTIONS"]));
        }
        flags
    }
}

/// Whether one of the files may be taken for a system header, which would change what the others hold.
fn hides_a_header(builder: &dyn Builder) -> bool {
    let folders = builder.toolchain().folders.iter().filter(|folder| folder.iter().any(|part| part == "include"));
    let mut names = builder.files().iter().flat_map(|file| file.path.iter());
    names.any(|name| folders.clone().any(|folder| folder.join(name).exists()))
}

/// The names that the linker found two definitions of, in the words of GNU's linkers or of LLVM's.
fn defined_twice(said: &str) -> impl Iterator<Item = &str> {
    let after = said
        .lines()
        .filter_map(|line| line.split_once("multiple definition of ").or(line.split_once("duplicate symbol: ")));
    after.filter_map(|(_, rest)| rest.split(['`', '\'']).find(|part| !part.is_empty()))
}

fn is_about_warnings(flag: &str) -> bool {
    let is_passed_on = ["-Wl,", "-Wa,", "-Wp,"].iter().any(|start| flag.starts_with(start));
    let asks = flag.starts_with("-W") && !is_passed_on && !flag.starts_with("-Wno-");
    asks || flag.trim_start_matches('-').starts_with("pedantic") || flag == "-fno-permissive"
}

/// Whether every error is a warning that was made to count. The compiler then names its flag.
fn has_only_warnings(said: &str) -> bool {
    let mut errors = said.lines().filter(|line| line.contains(": error: ")).peekable();
    errors.peek().is_some() && errors.all(|line| line.contains(" [-W"))
}
