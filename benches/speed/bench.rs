//! The folder, the clean environment and the stopwatch that every contender shares.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use tempfile::TempDir;

pub const JOBS: usize = 2;

pub struct Bench {
    folder: TempDir,
    pub rounds: usize,
}

impl Bench {
    pub fn new(rounds: usize) -> Self {
        Self { folder: TempDir::new().unwrap(), rounds }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn remove(&self, name: &str) {
        let _ = fs::remove_dir_all(self.path(name));
    }

    /// The distribution's own toolchains come first, so that no version manager's shim is timed.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let rust = Path::new(env!("CARGO")).parent().unwrap();
        let mut command = Command::new(program);
        command.env_clear().env("PATH", format!("/usr/bin:/bin:{}", rust.display())).env("LANG", "C.UTF-8");
        command.env("HOME", self.path("home")).current_dir(self.path("")).stdin(Stdio::null());
        command
    }

    /// A program and its arguments, with spaces between them.
    pub fn line(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = self.command(words.next().unwrap());
        command.args(words);
        command
    }

    /// `ONLY=Java,right` leaves out the rows and tables that have none of these words.
    pub fn wants(&self, name: &str) -> bool {
        std::env::var("ONLY").map_or(true, |only| only.split(',').any(|word| name.split(' ').any(|it| it == word)))
    }

    /// `args` are split at spaces.
    pub fn grader(&self, args: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_grader"));
        command.args(args.split(' ')).args(["--jobs", &JOBS.to_string()]);
        command
    }

    /// The median of each column, over rounds in which every contender takes a turn.
    pub fn medians<const N: usize>(&self, mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
        let rounds: Vec<_> = (0..self.rounds).map(|_| round()).collect();
        std::array::from_fn(|column| {
            let mut times: Vec<_> = rounds.iter().map(|round| round[column]).collect();
            times.sort_by(f64::total_cmp);
            times[times.len() / 2]
        })
    }
}

pub fn program(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/programs").join(name)).unwrap()
}

/// In milliseconds.
pub fn time(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

/// The time that the jobs take to share this many pieces of work.
pub fn on_each_job(count: usize, work: impl Fn(usize) + Sync) -> f64 {
    let next = AtomicUsize::new(0);
    let job =
        || std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|at| *at < count).for_each(&work);
    time(|| std::thread::scope(|scope| (0..JOBS).for_each(|_| drop(scope.spawn(job)))))
}

/// A contender that gives the wrong verdict has no time.
pub fn time_to_exit(command: &mut Command, status: i32) -> f64 {
    time(|| {
        let output = command.output().unwrap();
        let said = [output.stdout, output.stderr].concat();
        assert_eq!(output.status.code(), Some(status), "{command:?}\n{}", String::from_utf8_lossy(&said));
    })
}

pub fn heading(columns: &[&str]) {
    println!("| {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len() - 1));
}

pub fn row(name: &str, figures: &[f64]) {
    let figure = |figure: &f64| if *figure < 100.0 { format!("{figure:.1}") } else { format!("{figure:.0}") };
    println!("| {name} | {} |", figures.iter().map(figure).collect::<Vec<_>>().join(" | "));
}
