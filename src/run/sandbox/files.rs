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
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
];
/// The tables that standard libraries read. Being readable by all does not make a file in `/etc` public: `pip.conf`
/// and `environment` hold tokens, and `passwd` lists people. So these are named, and none says who or where we are.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "ld.so.cache", "localtime", "timezone", "locale.alias", "terminfo", "inputrc", "fonts", "services", "protocols",
    "os-release", "lsb-release", "debian_version", "redhat-release", "magic", "ssl/openssl.cnf", "pki/tls/openssl.cnf",
    "crypto-policies", "mime.types", "httpd/mime.types", "httpd/conf/mime.types", "apache/mime.types",
    "apache2/mime.types",
];
/// What the kernel says of the machine as a whole, and of no process.
const MACHINE_FACTS: &[&str] =
    &["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/uptime", "/proc/version", "/sys/devices/system/cpu"];
/// The tables that come with any `lib` folder, as in a conda environment or `/usr/local`.
const BESIDE_LIBRARIES: &[&str] = &["share/zoneinfo", "share/terminfo", "share/locale", "etc/mime.types"];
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

/// The newest interface whose rules the kernel accepts. RHEL 9 claims the sixth, but rejects part of it.
pub fn version() -> Option<u32> {
    const ASK_VERSION: libc::c_long = 1;
    // SAFETY: with this flag the call reads no memory.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_VERSION) };
    (1..=u32::try_from(version).ok()?).rev().find(|version| rules(*version, std::iter::empty()).is_ok())
}

pub fn system(secrets: &[PathBuf]) -> Vec<Grant> {
    let settings = SETTINGS.iter().map(|name| Path::new("/etc").join(name));
    let folders = SYSTEM_FOLDERS.iter().chain(MACHINE_FACTS).map(PathBuf::from);
    let mut grants =
        readable(folders.chain(beyond(settings.chain(tables_beside(Path::new("/usr/local/lib"))))), secrets);
    grants.extend(WRITABLE_DEVICES.iter().filter_map(|device| Grant::write(Path::new(device)).ok()));
    grants
}

pub fn beyond_system(folders: &[PathBuf], secrets: &[PathBuf]) -> Vec<Grant> {
    let tables = folders.iter().filter(|folder| folder.ends_with("lib")).flat_map(|folder| tables_beside(folder));
    readable(beyond(folders.iter().cloned().chain(tables)), secrets)
}

fn tables_beside(libraries: &Path) -> impl Iterator<Item = PathBuf> {
    BESIDE_LIBRARIES.iter().map(|table| libraries.with_file_name(table))
}

/// Leaves out what the system's folders hold, since each grant slows every start.
fn beyond(paths: impl Iterator<Item = PathBuf>) -> impl Iterator<Item = PathBuf> {
    let real = paths.filter_map(|path| path.canonicalize().ok());
    real.filter(|real| !SYSTEM_FOLDERS.iter().any(|system| real.starts_with(system)))
}

/// Landlock cannot make an exception, so a folder that holds a secret is granted entry by entry.
fn readable(folders: impl Iterator<Item = PathBuf>, secrets: &[PathBuf]) -> Vec<Grant> {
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
