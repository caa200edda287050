//! Each language's toolchain, made ready for confined use and, when in doubt, tried.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock, PoisonError};

use super::cache::{self, own_stamp};
use super::confine::Grant;
use super::{Ending, Launch, Program, RunError, Runner, toolchain};
use crate::language::{File, Language, Tool, Toolchain};
use crate::submission::Source;

/// A toolchain, with what a confined program needs in order to use it.
pub struct Kit {
    pub toolchain: Toolchain,
    /// Changes with the toolchain or the grader.
    pub stamp: String,
    pub grants: Vec<Grant>,
    pub needs_passage: bool,
    /// Its runtime is not to be forked.
    pub cold: AtomicBool,
    /// What went wrong with its example, once that has been tried.
    fault: OnceLock<Option<String>>,
}

impl Runner {
    pub(super) fn kit(&self, language: &'static dyn Language) -> Result<Arc<Kit>, RunError> {
        let mut kits = self.kits.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kit) = kits.get(language.name()) {
            return Ok(kit.clone());
        }
        let needs_passage = |toolchain: &Toolchain| {
            self.confinement
                .needs_passage(&[&toolchain.folders[..], &[toolchain.program.clone(), self.preload.clone()]].concat())
        };
        let toolchain = match language.tool() {
            Some(tool) => toolchain::candidates(&tool, &self.cache)
                .find(|toolchain| self.layers().landlock.is_some() || !needs_passage(toolchain))
                .ok_or(RunError::MissingToolchain { language: language.name(), install: tool.install })?,
            None => Toolchain::default(),
        };
        let kit = Kit {
            stamp: cache::key((&toolchain.program, &toolchain.version, cache::stamp(&toolchain.program), own_stamp())),
            grants: self.confinement.readable(&toolchain.folders),
            needs_passage: needs_passage(&toolchain),
            cold: self.cold.into(),
            fault: OnceLock::new(),
            toolchain,
        };
        Ok(kits.entry(language.name()).or_insert(kit.into()).clone())
    }

    /// Builds and runs a program that is known to be right, once for each language.
    pub fn try_toolchain(&self, language: &'static dyn Language) -> Result<(), RunError> {
        let (kit, Some(Tool { example: (name, text), .. })) = (self.kit(language)?, language.tool()) else {
            return Ok(());
        };
        let attempt = || {
            let files = vec![File { path: name.into(), bytes: text.into() }];
            let program = self
                .build_trusting(&Source { language, files, entry: 0, rivals: Vec::new(), notes: Vec::new() }, &[])??;
            let run = self.run_trusting(&program, &Launch::default(), &[])?;
            let said = format!("{:?} {}", run.ending, String::from_utf8_lossy(&run.stderr()));
            if run.ending == Ending::Exited(0) { Ok(()) } else { Err(said.into()) }
        };
        let fault =
            kit.fault.get_or_init(|| attempt().err().map(|error: Box<dyn std::error::Error>| error.to_string()));
        fault.clone().map_or(Ok(()), |reason| Err(RunError::BrokenToolchain { language: language.name(), reason }))
    }

    /// A program that fails before its first read may have been let down by the helpers that start it.
    pub(super) fn vouch(&self, program: &Program, turns: usize, ending: Option<Ending>) -> Result<(), RunError> {
        let failed = matches!(ending, Some(Ending::Exited(1..) | Ending::Signalled(_)));
        if failed && turns == 1 && program.support.is_some() {
            self.try_toolchain(program.source.language)
        } else {
            Ok(())
        }
    }
}
