//! What the tests share: a scratch folder, and the binary run inside it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const GRADER: &str = env!("CARGO_BIN_EXE_grader");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Skips the test, visibly, when a command is not installed. In CI that is a failure.
macro_rules! needs {
    ($($command:expr),+) => {
        if $(!$crate::support::installed($command))||+ {
            return;
        }
    };
}
pub(crate) use needs;

pub fn installed(command: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(command).is_file())
        || skip(&format!("`{command}` is missing"))
}

/// Says why the current test cannot run here, and gives `false`. In CI it fails the test.
pub fn skip(reason: &str) -> bool {
    use std::io::Write;
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{reason}");
    // Written past the harness's capture, so that it shows on a passing run.
    let _ = writeln!(std::io::stderr(), "SKIPPED {}: {reason}", std::thread::current().name().unwrap_or("a test"));
    false
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder whose `exercise/exercise.toml` holds these cases.
    pub fn with_cases(cases: &str) -> Self {
        let folder = Self::new();
        folder.write("exercise/exercise.toml", format!("title = \"Test\"\n{cases}"));
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// The binary, ready to run in this folder.
    pub fn command(&self) -> Command {
        let mut command = Command::new(GRADER);
        command.current_dir(self.path()).stdin(Stdio::null());
        command.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }

    pub fn grader(&self, args: &[&str]) -> Run {
        Run::of(self.command().args(args))
    }

    /// Writes a program and grades it against `exercise/`, as text.
    pub fn report(&self, name: &str, program: &str) -> Run {
        self.write(name, program);
        self.grader(&["run", name, "--exercise", "exercise"])
    }

    /// Writes a program and grades it against `exercise/`, as JSON.
    pub fn grade(&self, name: &str, program: &str) -> Run {
        self.write(name, program);
        self.grader(&["run", name, "--exercise", "exercise", "--format", "json"])
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("the grader prints only valid UTF-8");
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Looks on both streams, whatever the line breaks.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.mentions(text), "no {text:?} in stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(!self.mentions(text), "{text:?} in stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    fn mentions(&self, text: &str) -> bool {
        let flowed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        [&self.stdout, &self.stderr].into_iter().any(|stream| flowed(stream).contains(&flowed(text)))
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// The status of each case in a JSON report.
    pub fn statuses(&self) -> Vec<String> {
        self.json()["cases"].as_array().unwrap().iter().map(|case| case["status"].as_str().unwrap().into()).collect()
    }
}
