//! Builds a program once, confined like any run, or takes it from the cache. Start at [`Program::build`].

mod cache;
mod toolchain;
mod workspace;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

pub use self::cache::Cache;
pub use self::toolchain::Toolchains;
pub use self::workspace::Build;
use self::workspace::Workspace;
use super::sandbox::{Installation, tree};
use crate::common::digest;
use crate::language::{Artifact, BuildError, File, OUTPUT_FOLDER};
use crate::submission::Source;

/// A quicker build is not worth a place in the cache.
const WORTH_KEEPING: Duration = Duration::from_millis(12);
/// Kept in the cache beside a build's files. It holds the artifact and the name of the support files.
const RECORD: &str = ".record.json";

/// A built program, ready for any number of runs at once.
pub struct Program {
    pub(super) id: u64,
    source: Source,
    pub(super) installation: Arc<Installation>,
    pub(super) artifact: Artifact,
    /// What the build left.
    pub(super) files: Vec<File>,
    pub(super) support: Option<PathBuf>,
    /// A run has shown that it polls the keyboard.
    pub(super) polls: AtomicBool,
}

impl Program {
    pub(super) fn build(build: Build<'_>) -> Result<Self, BuildError> {
        let Build { starter, cache, installation, source, flags, inspection, tests } = build;
        // An unconfined compiler may have read what a confined one cannot, so the two never share a build.
        let made_by = (&installation.stamp, starter.sandbox.layers.seccomp, starter.takes_shortcuts);
        let settings = format!("{:?}", (made_by, flags, inspection, source.entry, &source.provided));
        let files = source.files.iter().flat_map(|file| [file.path.as_os_str().as_encoded_bytes(), &file.bytes]);
        let key = digest([digest([settings.as_bytes()].into_iter().chain(files)), format!("{tests:?}")]);
        if let Some(program) = Self::restore(build, &key) {
            return Ok(program);
        }
        let mut workspace = Workspace::new(build, &source.files)?;
        let artifact = match source.language.unit_testing().zip(tests) {
            Some((testing, tests)) => testing.build_tests(&mut workspace, tests)?,
            None => source.language.build(&mut workspace)?,
        };
        let files = tree::read_all(&workspace.cell.work.join(OUTPUT_FOLDER))?;
        if workspace.cpu > WORTH_KEEPING && cache.keeps_builds {
            let bytes = serde_json::to_vec(&(&artifact, &workspace.support)).map_err(io::Error::other)?;
            cache.store(&key, files.iter().chain([&File { path: RECORD.into(), bytes }]));
        }
        Ok(Self::new(build, artifact, files, workspace.support))
    }

    fn restore(build: Build<'_>, key: &str) -> Option<Self> {
        let mut files = tree::read_all(&build.cache.find(key)?).ok()?;
        let record = files.remove(files.iter().position(|file| file.path == Path::new(RECORD))?);
        let (artifact, support): (_, Option<String>) = serde_json::from_slice(&record.bytes).ok()?;
        let missing = || Err(io::Error::from(io::ErrorKind::NotFound).into());
        let unpacks = |key: &String| build.cache.unpack(key, &build.starter.sandbox.scratch.path, missing).is_ok();
        support.iter().all(unpacks).then(|| Self::new(build, artifact, files, support))
    }

    fn new(build: Build<'_>, artifact: Artifact, files: Vec<File>, support: Option<String>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let (source, installation) = (build.source.clone(), build.installation.clone());
        let support = support.map(|key| build.starter.sandbox.scratch.path.join(key));
        Self { id: NEXT_ID.fetch_add(1, Relaxed), source, installation, artifact, files, support, polls: false.into() }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// What the build left.
    pub fn built(&self) -> &[File] {
        &self.files
    }
}
