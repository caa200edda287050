//! A place where one program runs at a time: its folders, its user and its warm runtimes.

use std::fs::{self, FileTimes};
use std::io;
use std::ops::{Deref, DerefMut};
use std::os::unix::fs::{MetadataExt, chown, lchown};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::confine::{Identity, Layers, User};
use super::pace::Habit;
use super::warm::Runtime;
use super::{Program, tree};
use crate::language::{CommandLine, File};

/// The time given to all that we put in a folder. A confined program cannot set times, so whatever
/// still shows this one is untouched, and a wholly untouched folder is as good as a new one.
const UNTOUCHED: Duration = Duration::from_secs(1_600_000_000);

pub struct Cell {
    root: PathBuf,
    /// The program's current folder, and the only one that it may write to.
    pub work: PathBuf,
    /// What the build left.
    pub built: PathBuf,
    pub user: Option<User>,
    /// The most recently used comes last.
    pub runtimes: Vec<(CommandLine, Identity, Arc<Runtime>)>,
    layers: Layers,
    /// The programs whose files are in `work` and in `built`.
    in_work: Option<u64>,
    in_built: Option<u64>,
    entries: Vec<PathBuf>,
    /// How much of `work` we filled ourselves.
    pub given_bytes: u64,
    /// How the last program here began.
    pub habit: Habit,
}

impl Cell {
    fn new(root: PathBuf, layers: Layers) -> io::Result<Self> {
        let user = layers.own_user.then(User::claim).transpose()?;
        tree::create_folder(&root, if user.is_some() { 0o710 } else { 0o700 })?;
        chown(&root, None, user.as_ref().map(|user| user.id))?;
        let (work, built) = (root.join("work"), root.join("built"));
        let (runtimes, entries) = (Vec::new(), Vec::new());
        Ok(Self {
            root,
            work,
            built,
            user,
            runtimes,
            layers,
            in_work: None,
            in_built: None,
            entries,
            given_bytes: 0,
            habit: Habit::default(),
        })
    }

    pub fn owner(&self) -> Option<u32> {
        self.user.as_ref().map(|user| user.id)
    }

    /// Makes the folders hold this program and these files, and nothing else.
    pub fn load(&mut self, program: &Program, extra: &[File]) -> io::Result<()> {
        if self.in_built != Some(program.id) {
            self.fill_built(&program.built)?;
            self.in_built = Some(program.id);
        }
        if self.in_work != Some(program.id) || !extra.is_empty() || !self.is_untouched() {
            self.fill_work(&[&program.source.files, extra])?;
            self.in_work = extra.is_empty().then_some(program.id);
        }
        Ok(())
    }

    pub fn fill_built(&mut self, files: &[File]) -> io::Result<()> {
        self.in_built = None;
        refill(&self.built, &[files])
    }

    pub fn fill_work(&mut self, files: &[&[File]]) -> io::Result<()> {
        self.in_work = None;
        refill(&self.work, files)?;
        self.hand_over()
    }

    /// Gives what is now in the working folder to the program, as its starting state.
    pub fn hand_over(&mut self) -> io::Result<()> {
        let untouched = FileTimes::new().set_modified(SystemTime::UNIX_EPOCH + UNTOUCHED);
        self.entries.clear();
        for entry in WalkDir::new(&self.work) {
            let entry = entry?;
            if entry.file_type().is_file() || entry.file_type().is_dir() {
                lchown(entry.path(), self.owner(), self.owner())?;
                fs::File::open(entry.path())?.set_times(untouched)?;
            }
            self.entries.push(entry.into_path());
        }
        self.given_bytes = tree::size(&self.work, u64::MAX);
        Ok(())
    }

    pub fn is_untouched(&self) -> bool {
        let untouched =
            |entry: &PathBuf| entry.symlink_metadata().is_ok_and(|found| found.mtime() == UNTOUCHED.as_secs() as i64);
        self.layers.seccomp && self.entries.iter().all(untouched)
    }

    /// A new file, outside the working folder, that the grader and one run both use.
    pub fn shared_file(&self, name: &str) -> io::Result<tempfile::NamedTempFile> {
        let file = tempfile::Builder::new().prefix(name).rand_bytes(0).tempfile_in(&self.root)?;
        std::os::unix::fs::fchown(&file, self.owner(), self.owner())?;
        Ok(file)
    }
}

fn refill(folder: &Path, files: &[&[File]]) -> io::Result<()> {
    tree::remove(folder)?;
    tree::create_folder(folder, 0o755)?;
    files.iter().try_for_each(|files| tree::write_all(folder, files))
}

/// The cells that are not in use. There are as many in all as programs have ever run at once.
#[derive(Default)]
pub struct Cells {
    idle: Mutex<Vec<Cell>>,
    made: AtomicUsize,
}

/// A cell in use, which goes back on drop.
pub struct Lease<'a> {
    cell: Option<Cell>,
    cells: &'a Cells,
}

impl Cells {
    /// Prefers a cell that already holds `program`, and then the one used last.
    pub fn lease(&self, scratch: &Path, layers: Layers, program: Option<&Program>) -> io::Result<Lease<'_>> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let holding = idle.iter().rposition(|cell| cell.in_built == program.map(|program| program.id));
        let reused = holding.or(idle.len().checked_sub(1)).map(|index| idle.remove(index));
        drop(idle);
        let new = || Cell::new(scratch.join(format!("cell-{}", self.made.fetch_add(1, Relaxed))), layers);
        Ok(Lease { cell: Some(reused.map_or_else(new, Ok)?), cells: self })
    }
}

impl Deref for Lease<'_> {
    type Target = Cell;

    fn deref(&self) -> &Cell {
        self.cell.as_ref().expect("held until dropped")
    }
}

impl DerefMut for Lease<'_> {
    fn deref_mut(&mut self) -> &mut Cell {
        self.cell.as_mut().expect("held until dropped")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let Some(user) = self.user.as_ref().filter(|_| self.layers.landlock.is_none()) {
            user.sweep();
        }
        self.cells.idle.lock().unwrap_or_else(PoisonError::into_inner).extend(self.cell.take());
    }
}
