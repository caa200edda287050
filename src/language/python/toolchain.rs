//! Finds out where a Python keeps its library, and the packages that are installed for it.

use std::path::{Path, PathBuf};

use crate::language::{Toolchain, name_of};

const OLDEST_VERSION: (u32, u32) = (3, 8);

/// A Python too old for us can still answer this, so that it can be named.
const DESCRIBE: &str = "import site, sys; print('\\n'.join([sys.version.split()[0], sys.executable, sys.prefix, \
                        getattr(sys, 'base_prefix', sys.prefix), site.getuserbase(), site.getusersitepackages()]))";
pub const PROBE: &[&str] = &["-I", "-c", DESCRIBE];

/// Not the prefix itself: a virtual environment may be the very folder that holds a course.
/// Conda brings its own tables of terminals and time zones.
const PARTS: &[&str] = &["bin", "lib", "lib64", "pyvenv.cfg", "share/terminfo", "share/zoneinfo"];
const PACKAGE_FOLDERS: &[&str] = &["site-packages", "dist-packages"];

pub fn read_probe(_command: &Path, description: &str) -> Option<Toolchain> {
    let [version, program, prefix, base_prefix, user_base, user_site, ..] = description.lines().collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let mut numbers = version.split(|c: char| !c.is_ascii_digit()).map(|number| number.parse().ok());
    // Any other folder on this path may hold a person's own files, such as solutions.
    let mut packages: Vec<_> = std::env::split_paths(&std::env::var_os("PYTHONPATH").unwrap_or_default())
        .filter(|folder| folder.is_absolute() && PACKAGE_FOLDERS.contains(&name_of(folder)))
        .collect();
    let search_path = std::env::join_paths(&packages).ok()?;
    let mut env = Vec::from_iter((!packages.is_empty()).then(|| ("PYTHONPATH".into(), search_path)));
    // A run's home folder is the student's, so its site-packages must never load outside confinement.
    if std::env::var_os("PYTHONNOUSERSITE").is_none_or(|value| value.is_empty()) && user_base.starts_with('/') {
        env.push(("PYTHONUSERBASE".into(), user_base.into()));
        packages.push(user_site.into());
    } else {
        env.push(("PYTHONNOUSERSITE".into(), "1".into()));
    }
    Some(Toolchain {
        program: PathBuf::from(program),
        version: format!("Python {version}"),
        is_too_old: (numbers.next()??, numbers.next()??) < OLDEST_VERSION,
        folders: [prefix, base_prefix]
            .iter()
            .flat_map(|at| PARTS.iter().map(|part| Path::new(*at).join(part)))
            .collect(),
        packages,
        env,
    })
}
