//! Asks a compiler which folders it uses, so that one outside `/usr` works confined.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::language::Toolchain;

/// A program built by a newer compiler than the system's needs that compiler's copies of these.
const RUNTIME_LIBRARIES: &[&str] = &["libstdc++.so.6", "libgcc_s.so.1", "libc++.so.1"];

pub fn read_probe(command: &Path, description: &str) -> Option<Toolchain> {
    // ccache stands in for the compiler under its name, and cannot work confined.
    let real = command.canonicalize().ok().filter(|real| !real.ends_with("ccache"))?;
    let prefix = real.parent()?.parent()?;
    let beside = ["bin", "include", "lib", "lib64", "libexec"].map(|folder| prefix.join(folder));
    let named = named_folders(command, &real).into_iter().filter(|folder| folder.is_absolute());
    let mut folders = Vec::new();
    for folder in named.chain(beside).filter_map(|folder| folder.canonicalize().ok()) {
        // A compiler may search the very folder that it is installed in, which can be `/usr` or someone's home.
        if folder.is_dir() && !prefix.starts_with(&folder) && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    Some(Toolchain {
        program: command.to_owned(),
        version: description.lines().next()?.to_owned(),
        folders,
        ..Toolchain::default()
    })
}

/// Where the compiler looks for headers, libraries and its own parts, and where those parts find their libraries.
fn named_folders(command: &Path, real: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    let searched = ask(command, ["-print-search-dirs"]);
    folders.extend(
        searched.lines().filter_map(|line| line.split_once(": =")).flat_map(|(_, list)| env::split_paths(list)),
    );

    let mut parts = vec![real.to_owned()];
    for line in ask(command, ["-E", "-v", "-x", "c", "/dev/null", "-x", "c++", "/dev/null"]).lines() {
        // The folders of headers are indented, as are the commands that it runs. The command may be only a script.
        folders.extend(line.strip_prefix(' ').map(PathBuf::from));
        parts.extend(line.strip_prefix("COLLECT_GCC=").map(PathBuf::from));
        folders.extend(line.strip_prefix("InstalledDir: ").map(PathBuf::from));
    }
    for part in ["cc1", "as", "ld"] {
        let named = PathBuf::from(ask(command, [format!("-print-prog-name={part}")]).trim());
        parts.extend(listed_in("PATH").map(|folder| folder.join(&named)).find(|part| part.is_file()));
    }
    parts.retain(|part| part.is_absolute());
    parts.sort();
    parts.dedup();

    let loaded = ask(Path::new("ldd"), &parts);
    let libraries =
        loaded.lines().filter_map(|line| Some(PathBuf::from(line.split_once(" => ")?.1.rsplit_once(" (")?.0)));
    let real_parts: Vec<_> = parts.iter().filter_map(|part| part.canonicalize().ok()).collect();
    folders.extend(libraries.chain(parts).chain(real_parts).filter_map(|file| Some(file.parent()?.to_owned())));
    folders
}

/// All that a command prints. It gets no variable that would add folders which a build does not search.
fn ask(command: &Path, args: impl IntoIterator<Item: AsRef<OsStr>>) -> String {
    let kept = env::vars_os().filter(|(name, _)| name == "PATH" || name == "LD_LIBRARY_PATH");
    let output = Command::new(command).args(args).env_clear().envs(kept).current_dir("/").stdin(Stdio::null()).output();
    output.map(|output| String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into()).unwrap_or_default()
}

fn listed_in(variable: &str) -> impl Iterator<Item = PathBuf> {
    let folders = Vec::from_iter(env::split_paths(&env::var_os(variable).unwrap_or_default()));
    folders.into_iter().filter(|folder| folder.is_absolute())
}

/// A cluster's module sets search paths without which its compiler cannot run. This keeps the compiler's part of them.
pub fn environment(toolchain: &Toolchain) -> Vec<(String, OsString)> {
    let is_own = |folder: &PathBuf| {
        folder.canonicalize().is_ok_and(|real| toolchain.folders.contains(&real) && real != Path::new("/usr/bin"))
    };
    let own_part = |(name, variable): (&str, &str)| {
        let list = env::join_paths(listed_in(variable).filter(is_own)).ok().filter(|list| !list.is_empty())?;
        Some((name.into(), list))
    };
    // A run's `PATH` is fixed, so the assembler and the linker are found through the compiler's own variable.
    [("LD_LIBRARY_PATH", "LD_LIBRARY_PATH"), ("COMPILER_PATH", "PATH")].into_iter().filter_map(own_part).collect()
}

/// Where a built program must look for libraries. A folder with a C library is the system's, or is only for linking.
pub fn runtime_folders(toolchain: &Toolchain) -> impl Iterator<Item = &PathBuf> {
    let holds = |folder: &Path, library: &str| folder.join(library).exists();
    toolchain.folders.iter().filter(move |folder| {
        RUNTIME_LIBRARIES.iter().any(|library| holds(folder, library)) && !holds(folder, "libc.so.6")
    })
}
