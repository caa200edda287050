//! Finds out where a Node lies, and the packages that are installed for it.

use std::path::{Path, PathBuf};

use crate::language::{Toolchain, name_of};

const OLDEST_VERSION: u32 = 18;

pub const PROBE: &[&str] =
    &["-p", "[process.versions.node, process.execPath].concat(require('module').globalPaths).join('\\n')"];

/// Any other folder on `NODE_PATH` may hold a person's own files, such as solutions.
const PACKAGE_FOLDERS: &[&str] = &["node_modules", ".node_modules", ".node_libraries"];

pub fn read_probe(_command: &Path, description: &str) -> Option<Toolchain> {
    let mut lines = description.lines();
    let version = lines.next()?;
    let program = PathBuf::from(lines.next()?);
    let prefix = program.parent()?.parent()?;
    // Where `npm install --global` puts them. Distributions send it to /usr/local.
    let chosen = ["NPM_CONFIG_PREFIX", "npm_config_prefix"].into_iter().filter_map(std::env::var_os).map(PathBuf::from);
    let global = chosen.chain([prefix.into()]).chain((prefix == Path::new("/usr")).then(|| prefix.join("local")));
    let packages = lines.map(PathBuf::from).chain(global.map(|prefix| prefix.join("lib/node_modules")));
    let packages: Vec<_> =
        packages.filter(|folder| folder.is_absolute() && PACKAGE_FOLDERS.contains(&name_of(folder))).collect();
    Some(Toolchain {
        version: format!("Node.js {version}"),
        is_too_old: version.split('.').next()?.parse::<u32>().ok()? < OLDEST_VERSION,
        folders: vec![program.clone(), prefix.join("lib"), prefix.join("ssl")],
        env: vec![("NODE_PATH".into(), std::env::join_paths(&packages).ok()?)],
        packages,
        program,
    })
}
