//! A place where one program runs at a time: its folders and its user.

use std::fs::{self, FileTimes};
use std::io;
use std::ops::{Deref, DerefMut};
use std::os::unix::fs::{MetadataExt, chown, lchown};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;
use walkdir::WalkDir;

use super::user::User;
use super::{Layers, tree};
use crate::common::lock;
use crate::language::File;

/// The time given to all that we put in a folder. A confined program cannot set times, so whatever
/// still shows this one is untouched, and a wholly untouched folder is as good as a new one.
const UNTOUCHED: Duration = Duration::from_secs(1_600_000_000);
/// The starts of names that may work only with the preloaded library.
const LIBRARY_NAMES: &[&str] =
    &["getpw", "getgr", "getlogin", "sem_open", "shm_open", "tmpfile", "memfd_create", "/dev/tty"];

#[derive(Default)]
pub struct Cell {
    pub number: usize,
    root: PathBuf,
    /// The program's current folder, and the only one that it may write to.
    pub work: PathBuf,
    /// What the build left.
    pub built: PathBuf,
    /// The build needs the preloaded library. Other native programs start sooner without it.
    pub calls_library: bool,
    user: Option<User>,
    layers: Layers,
    /// The programs whose files are in `work` and in `built`.
    in_work: Option<u64>,
    in_built: Option<u64>,
    entries: Vec<PathBuf>,
    is_empty: bool,
    /// How much of `work` we filled ourselves.
    given_bytes: u64,
    /// How long to leave a new program alone before the first look, going by the last one here.
    pub first_delay: Duration,
    /// The last program here ended by itself after its last line of input.
    pub ends_with_input: bool,
}

impl Cell {
    fn new(scratch: &Path, number: usize, layers: Layers) -> io::Result<Self> {
        let root = scratch.join(format!("cell-{number}"));
        let user = layers.own_user.then(User::claim).transpose()?;
        tree::create_folder(&root, if user.is_some() { 0o710 } else { 0o700 })?;
        chown(&root, None, user.as_ref().map(|user| user.id))?;
        Ok(Self { number, work: root.join("work"), built: root.join("built"), root, user, layers, ..Self::default() })
    }

    pub fn owner(&self) -> Option<u32> {
        self.user.as_ref().map(|user| user.id)
    }

    /// Whether a program needs the grader's help to signal one child.
    pub fn passes_signals(&self) -> bool {
        self.layers.seccomp && !self.layers.scopes_signals()
    }

    /// Makes the folders hold the program with this id and the `extra` files, and nothing else.
    pub fn load(&mut self, id: u64, source: &[File], built: &[File], extra: &[File]) -> io::Result<()> {
        if self.in_built != Some(id) {
            self.fill_built(built)?;
            self.in_built = Some(id);
        }
        if self.in_work != Some(id) || !extra.is_empty() || !self.is_untouched() {
            self.fill_work(source.iter().chain(extra))?;
            self.in_work = extra.is_empty().then_some(id);
        }
        Ok(())
    }

    pub fn fill_built(&mut self, files: &[File]) -> io::Result<()> {
        self.in_built = None;
        let mut names = LIBRARY_NAMES.iter().chain(self.passes_signals().then_some(&"\0kill\0"));
        self.calls_library = names.any(|name| files.iter().any(|file| file.bytes.contains_str(name)));
        tree::refill(&self.built, files)
    }

    pub fn fill_work<'a>(&mut self, files: impl Iterator<Item = &'a File>) -> io::Result<()> {
        self.in_work = None;
        tree::refill(&self.work, files)?;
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

    /// Whether the program has added more than `megabytes` to its folder, counting `other_bytes` too.
    pub fn is_over(&self, megabytes: u64, other_bytes: u64) -> bool {
        let most = megabytes.saturating_mul(1 << 20).saturating_add(self.given_bytes);
        tree::size(&self.work, most).saturating_add(other_bytes) > most
    }

    /// A new file, outside the working folder, that the grader and one run both use.
    pub fn shared_file(&self, name: &str) -> io::Result<tempfile::NamedTempFile> {
        let file = tempfile::Builder::new().prefix(name).rand_bytes(0).tempfile_in(&self.root)?;
        std::os::unix::fs::fchown(&file, self.owner(), self.owner())?;
        Ok(file)
    }
}

/// The cells that are not in use. There are as many in all as programs have ever run at once.
#[derive(Default)]
pub struct Cells {
    idle: Mutex<Vec<Cell>>,
    made: AtomicUsize,
}

/// A cell that a run owns, or one that it borrows from a build.
pub type HeldCell<'a> = Box<dyn DerefMut<Target = Cell> + Send + Sync + 'a>;

/// A cell in use, which goes back on drop.
pub struct CellInUse<'a> {
    cell: Cell,
    cells: &'a Cells,
}

impl Cells {
    /// Removes the programs that idle cells still hold.
    pub fn empty(&self) -> io::Result<()> {
        for cell in lock(&self.idle).iter_mut().filter(|cell| !cell.is_empty) {
            cell.fill_built(&[]).and_then(|()| cell.fill_work(std::iter::empty()))?;
            cell.is_empty = true;
        }
        Ok(())
    }

    /// Prefers a cell that already holds `program`, and then the one used last.
    pub fn take(&self, scratch: &Path, layers: Layers, program: Option<u64>) -> io::Result<CellInUse<'_>> {
        let mut idle = lock(&self.idle);
        let holding = idle.iter().rposition(|cell| cell.in_built == program);
        let reused = holding.or(idle.len().checked_sub(1)).map(|index| idle.remove(index));
        drop(idle);
        let new = || Cell::new(scratch, self.made.fetch_add(1, Relaxed), layers);
        Ok(CellInUse { cell: Cell { is_empty: false, ..reused.map_or_else(new, Ok)? }, cells: self })
    }
}

impl Deref for CellInUse<'_> {
    type Target = Cell;

    fn deref(&self) -> &Cell {
        &self.cell
    }
}

impl DerefMut for CellInUse<'_> {
    fn deref_mut(&mut self) -> &mut Cell {
        &mut self.cell
    }
}

impl Drop for CellInUse<'_> {
    fn drop(&mut self) {
        if let Some(user) = self.user.as_ref().filter(|_| self.layers.landlock.is_none()) {
            user.remove_leftovers();
        }
        lock(&self.cells.idle).push(std::mem::take(&mut self.cell));
    }
}
