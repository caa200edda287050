//! What the grader adds to a build, and how an error shows that one of these is in the way.

pub const PRELUDE: (&str, &str) = (".grader/prelude.h", include_str!("prelude.h"));
pub const OPENING: &str = "grader_opening.h";

#[derive(Clone, Copy, PartialEq)]
pub enum Aid {
    /// The compiler gives each unset variable a value.
    FilledVariables,
    /// See `prelude.h`.
    Prelude,
    Sanitizers,
    /// Stands in for the sanitizers where their library is missing. A bad index then stops the program.
    Traps,
    /// The prelude and the headers with which the program opens are compiled once, for all that open alike.
    PrecompiledOpening,
    /// It links in a third of the usual linker's time.
    Gold,
}

impl Aid {
    /// Whether it may be why the compiler said this.
    pub fn is_named_in(self, error: &str) -> bool {
        let signs: &[&str] = match self {
            Self::FilledVariables => &["auto-var-init", "stack-usage", "internal compiler error"],
            Self::Prelude => &[PRELUDE.0, "__wrap_", "__real_", "--wrap"],
            Self::Sanitizers => &["sanitize", "asan", "ubsan"],
            Self::Traps => &["sanitize"],
            Self::PrecompiledOpening => &[OPENING, "PCH", "precompiled", "internal compiler error"],
            // Whatever it rejects is left to the usual linker, to accept or to word.
            Self::Gold => &["collect2", "linker command failed", "fuse-ld"],
        };
        signs.iter().any(|sign| error.contains(sign))
    }
}
