//! Landlock: which files a program may read and write.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope,
};
use rustix::fs::{FileType, Mode, OFlags};

/// Not all of `/usr`, `/opt` or `/etc`, where people also keep their own files.
const SYSTEM_FOLDERS: &[&str] = &[
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/include",
    "/usr/share",
    "/usr/local/lib",
    "/usr/local/include",
    "/bin",
    "/lib",
    "/lib64",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf",
    "/etc/crypto-policies",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
];
const WRITABLE_DEVICES: &[&str] = &["/dev/null", "/dev/tty"];

/// The newest interface whose rights we have reviewed.
const NEWEST: u32 = 6;

/// Permission to use a file, or a folder and all that is in it.
pub struct Grant {
    place: OwnedFd,
    access: BitFlags<AccessFs>,
}

impl Grant {
    pub fn read(path: &Path) -> io::Result<Self> {
        Self::new(path, AccessFs::from_read(ABI::V6))
    }

    pub fn write(path: &Path) -> io::Result<Self> {
        Self::new(path, AccessFs::from_all(ABI::V6) & !(AccessFs::MakeChar | AccessFs::MakeBlock))
    }

    fn new(path: &Path, access: BitFlags<AccessFs>) -> io::Result<Self> {
        let place = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let is_folder = FileType::from_raw_mode(rustix::fs::fstat(&place)?.st_mode).is_dir();
        Ok(Self { place, access: if is_folder { access } else { access & AccessFs::from_file(ABI::V6) } })
    }
}

pub fn version() -> Option<u32> {
    const ASK_VERSION: libc::c_long = 1;
    // SAFETY: with this flag the call reads no memory.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_VERSION) };
    u32::try_from(version).ok().filter(|version| *version > 0)
}

pub fn system(secrets: &[PathBuf]) -> Vec<Grant> {
    let mut grants = readable(SYSTEM_FOLDERS.iter().map(Path::new), secrets);
    grants.extend(WRITABLE_DEVICES.iter().filter_map(|device| Grant::write(Path::new(device)).ok()));
    grants
}

pub fn beyond_system(folders: &[PathBuf], secrets: &[PathBuf]) -> Vec<Grant> {
    let covered = |real: PathBuf| SYSTEM_FOLDERS.iter().any(|system| real.starts_with(system));
    readable(folders.iter().filter(|folder| !folder.canonicalize().is_ok_and(covered)).map(PathBuf::as_path), secrets)
}

/// Landlock cannot make an exception, so a folder that holds a secret is granted entry by entry.
fn readable<'a>(folders: impl Iterator<Item = &'a Path>, secrets: &[PathBuf]) -> Vec<Grant> {
    let mut pending: Vec<_> = folders.filter_map(|folder| folder.canonicalize().ok()).collect();
    pending.sort();
    pending.dedup();
    let mut grants = Vec::new();
    while let Some(path) = pending.pop() {
        if !secrets.iter().any(|secret| secret.starts_with(&path)) {
            grants.extend(Grant::read(&path));
        } else if !secrets.contains(&path) {
            let entries = std::fs::read_dir(&path).into_iter().flatten().flatten();
            pending.extend(entries.map(|entry| entry.path()).filter(|entry| !entry.is_symlink()));
        }
    }
    grants
}

pub fn rules<'a>(version: u32, grants: impl Iterator<Item = &'a Grant>) -> io::Result<OwnedFd> {
    let abi = ABI::from(version.min(NEWEST) as i32);
    let handled = AccessFs::from_all(abi);
    let build = || {
        let mut rules = Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(handled)?;
        if !Scope::from_all(abi).is_empty() {
            rules = rules.scope(Scope::from_all(abi))?;
        }
        let mut beneath = grants.map(|grant| PathBeneath::new(&grant.place, grant.access & handled));
        beneath.try_fold(rules.create()?, RulesetCreatedAttr::add_rule)
    };
    Option::from(build().map_err(io::Error::other)?).ok_or_else(|| io::Error::other("Landlock made no rules"))
}
