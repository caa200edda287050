//! The ordered steps by which a new process enters its confinement, cold or warm.
//!
//! They run between `fork` and the student's code, so they neither allocate nor lock.

use core::ffi::{c_int, c_long, c_ulong};

use super::sys::{CURRENT_FOLDER, checked, close, ioctl, openat, prctl, syscall};

pub const LONGEST_FILTER: usize = 256;
/// Placeholders in a filter for the process's own id and its group, which are known only after the fork.
pub const OWN_ID: u32 = 0x7e57_0001;
pub const OWN_GROUP: u32 = 0x7e57_0002;

#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct Instruction {
    pub code: u16,
    pub if_true: u8,
    pub if_false: u8,
    pub operand: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChildSetup {
    pub terminal: c_int,
    pub stderr: c_int,
    pub folder: c_int,
    /// Landlock rules, or -1.
    pub rules: c_int,
    /// A resource and its limit. Unused places have the limit `u64::MAX`.
    pub limits: [[u64; 2]; 8],
    pub filter_length: usize,
    pub filter: [Instruction; LONGEST_FILTER],
}

unsafe extern "C" {
    fn setsid() -> c_int;
    safe fn personality(persona: c_ulong) -> c_int;
    fn dup2(from: c_int, to: c_int) -> c_int;
    fn fchdir(descriptor: c_int) -> c_int;
    fn prlimit(process: c_int, resource: c_int, new: *const [u64; 2], old: *mut [u64; 2]) -> c_int;
}

const TIOCSCTTY: c_ulong = 0x540e;
const ASK_PERSONALITY: c_ulong = 0xffff_ffff;
const ADDR_NO_RANDOMIZE: c_ulong = 0x4_0000;
const RLIMIT_DATA: u64 = 2;
const O_PATH: c_int = 0o10_000_000;
const PR_SET_SECCOMP: c_int = 22;
const PR_SET_NO_NEW_PRIVS: c_int = 38;
const SECCOMP_MODE_FILTER: c_ulong = 2;
const LANDLOCK_ADD_RULE: c_long = 445;
const LANDLOCK_RESTRICT_SELF: c_long = 446;
const READ_FILES_AND_FOLDERS: u64 = 0b1100;

impl ChildSetup {
    pub fn with_filter(mut self, filter: &[Instruction]) -> Self {
        self.filter[..filter.len()].copy_from_slice(filter);
        Self { filter_length: filter.len(), ..self }
    }

    /// Leaves memory to the meter, which counts what is used and not what is only reserved.
    pub fn allow_any_reservation(&mut self) {
        self.limits.iter_mut().filter(|[resource, _]| *resource == RLIMIT_DATA).for_each(|[_, most]| *most = u64::MAX);
    }

    /// Gives the error number of the first step that fails, after which the process must exit.
    ///
    /// # Safety
    /// Only for a new process, whose standard streams it replaces.
    pub unsafe fn apply(&mut self) -> Result<(), c_int> {
        fix_addresses();
        // SAFETY: the caller gives up the streams. The calls take numbers, and pointers to locals that outlive them.
        unsafe {
            let own_id = checked(setsid())? as u32;
            checked(ioctl(self.terminal, TIOCSCTTY, 0 as c_ulong))?;
            for (from, to) in [(self.terminal, 0), (self.terminal, 1), (self.stderr, 2)] {
                checked(dup2(from, to))?;
            }
            checked(fchdir(self.folder))?;
            checked(prctl(PR_SET_NO_NEW_PRIVS, 1 as c_ulong, 0 as c_ulong, 0 as c_ulong, 0 as c_ulong))?;
            if self.rules >= 0 {
                self.restrict_files()?;
            }
            for [resource, limit] in self.limits.into_iter().filter(|[_, limit]| *limit != u64::MAX) {
                checked(prlimit(0, resource as c_int, &[limit, limit], core::ptr::null_mut()))?;
            }
            if self.filter_length > 0 { self.restrict_calls(own_id) } else { Ok(()) }
        }
    }

    fn restrict_files(&self) -> Result<(), c_int> {
        #[repr(C, packed)]
        struct PathBeneath(u64, c_int);
        // SAFETY: the path ends in NUL, the rule has the kernel's layout, and `own` is opened here.
        unsafe {
            // Only the process itself can name its own part of /proc, which runtimes read.
            let own = checked(openat(CURRENT_FOLDER, c"/proc/self".as_ptr(), O_PATH))? as c_int;
            let rule = PathBeneath(READ_FILES_AND_FOLDERS, own);
            checked(syscall(LANDLOCK_ADD_RULE, self.rules as c_long, 1 as c_long, &raw const rule, 0 as c_long))?;
            close(own);
            checked(syscall(LANDLOCK_RESTRICT_SELF, self.rules as c_long, 0 as c_long)).map(drop)
        }
    }

    fn restrict_calls(&mut self, own_id: u32) -> Result<(), c_int> {
        #[repr(C)]
        struct Program(u16, *const Instruction);
        for instruction in self.filter.iter_mut().take(self.filter_length) {
            match instruction.operand {
                OWN_ID => instruction.operand = own_id,
                OWN_GROUP => instruction.operand = own_id.wrapping_neg(),
                _ => {}
            }
        }
        let program = Program(self.filter_length as u16, self.filter.as_ptr());
        // SAFETY: the program has the kernel's layout, and the kernel copies it during the call.
        checked(unsafe { prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &raw const program) }).map(drop)
    }
}

/// Gives the next program the same addresses on every run, so that one which prints a pointer, or reads memory that it
/// never set, repeats itself. A fork of a warm runtime has its runtime's. Containers may refuse, which does no harm.
fn fix_addresses() {
    if let Ok(current) = checked(personality(ASK_PERSONALITY)) {
        personality(current as c_ulong | ADDR_NO_RANDOMIZE);
    }
}
