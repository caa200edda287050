//! Which system calls a program may not make, and what it is told instead.

#![allow(non_upper_case_globals)]

use libc::*;

use super::Layers;
use super::filter::Answer::{self, Allow, Error};
use super::filter::compile;
use crate::run::shared::setup::{Instruction, OWN_GROUP, OWN_ID};

const SYS_fchmodat2: c_long = 452;
const F_SETOWN_EX: c_int = 15;

/// They reach other processes, the machine's settings, or things that outlive the run.
#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    SYS_socket, SYS_connect, SYS_bind, SYS_listen,
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_process_madvise, SYS_process_mrelease,
    SYS_pidfd_getfd, SYS_kcmp, SYS_migrate_pages, SYS_move_pages, SYS_perf_event_open, SYS_bpf, SYS_userfaultfd,
    SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_pivot_root, SYS_chroot, SYS_open_tree, SYS_move_mount,
    SYS_fsopen, SYS_fsconfig, SYS_fsmount, SYS_fspick, SYS_mount_setattr, SYS_name_to_handle_at, SYS_open_by_handle_at,
    SYS_add_key, SYS_request_key, SYS_keyctl, SYS_syslog, SYS_fanotify_init, SYS_inotify_add_watch,
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
    SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
];

/// They would get round this filter or the limits. Told that they do not exist, programs use older calls.
#[rustfmt::skip]
const ABSENT: &[c_long] = &[
    SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register,
    SYS_memfd_create, SYS_memfd_secret,
];

/// Ordinary programs make these and would stop at an error, so they report success and do nothing.
#[rustfmt::skip]
const IGNORED: &[c_long] = &[
    // Landlock does not cover modes, owners and times.
    SYS_fchmod, SYS_fchmodat, SYS_fchmodat2, SYS_fchown, SYS_fchownat,
    // These can name the user's other processes.
    SYS_setpriority, SYS_ioprio_set, SYS_sched_setaffinity, SYS_sched_setattr, SYS_sched_setparam,
    SYS_sched_setscheduler,
    SYS_sync, SYS_syncfs,
];

#[cfg(target_arch = "x86_64")]
const IGNORED_OLD_FORMS: &[c_long] = &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];

/// A longer filter takes longer to install, so a warm runtime takes most of the rules once, for all its forks.
#[derive(Default)]
pub struct Filters {
    pub whole: Vec<Instruction>,
    pub for_runtime: Vec<Instruction>,
    pub for_fork: Vec<Instruction>,
}

impl Filters {
    pub fn new(layers: Layers) -> Self {
        let (lasting, own) = (lasting_rules(layers), process_rules(layers));
        Self { whole: compile([&lasting[..], &own].concat()), for_runtime: compile(lasting), for_fork: compile(own) }
    }
}

/// The rules that do not stop a warm runtime from forking and ending runs.
fn lasting_rules(layers: Layers) -> Vec<(c_long, Answer)> {
    let all = |calls: &'static [c_long], error| calls.iter().map(move |call| (*call, Error(error)));
    let mut rules: Vec<_> = all(REFUSED, EPERM).chain(all(ABSENT, ENOSYS)).chain(all(IGNORED, 0)).collect();
    #[cfg(target_arch = "x86_64")]
    rules.extend(all(IGNORED_OLD_FORMS, 0));

    let namespaces = CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID;
    let meddling = [TIOCSTI, TIOCSETD, TIOCCONS, TIOCLINUX].map(|request| request as c_int);
    // From 2.42 on, glibc reads and sets a terminal's modes with these.
    let newer = [TCGETS2, TCSETS2, TCSETSW2, TCSETSF2].map(|request| request as c_int);
    let only_terminals = masked(1, !0xff, &[0x5400], Allow, masked(1, !0, &newer, Allow, Error(ENOTTY)));
    rules.extend([
        (SYS_clone, masked(0, namespaces | CLONE_NEWNET | CLONE_PARENT, &[0], Allow, Error(EPERM))),
        // A datagram socket could send to any address.
        (SYS_socketpair, masked(1, 0xf, &[SOCK_STREAM, SOCK_SEQPACKET], only(0, &[AF_UNIX]), Error(EPERM))),
        (SYS_ioctl, masked(1, !0, &meddling, Error(EPERM), only_terminals)),
        (SYS_prlimit64, only(0, &[0])),
        (SYS_fallocate, Error(EOPNOTSUPP)),
        // "Touch this path" must fail, or the caller would not go on to create the file.
        (SYS_utimensat, masked(2, !0, &[0], masked(1, !0, &[0], Error(0), Error(ENOENT)), Error(0))),
    ]);

    // Landlock covers truncation from its third version.
    if layers.landlock.is_some_and(|version| version < 3) {
        let only_for_writing =
            |flags| masked(flags, O_TRUNC | O_ACCMODE, &[O_TRUNC, O_TRUNC | O_ACCMODE], Error(EACCES), Allow);
        rules.extend([(SYS_truncate, Error(EPERM)), (SYS_openat, only_for_writing(2))]);
        #[cfg(target_arch = "x86_64")]
        rules.push((SYS_open, only_for_writing(1)));
    }
    rules
}

/// The rules that tie a run to its own process group.
fn process_rules(layers: Layers) -> Vec<(c_long, Answer)> {
    // These report success and do nothing, so every process stays in the one group that the grader ends.
    let mut rules = vec![(SYS_setsid, Error(0)), (SYS_setpgid, Error(0))];
    if !layers.scopes_signals() {
        let own = OWN_ID as c_int;
        rules.extend(
            [SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo].map(|call| (call, only(0, &[own]))),
        );
        rules.extend([
            (SYS_kill, only(0, &[own, OWN_GROUP as c_int, 0])),
            (SYS_pidfd_send_signal, Error(ENOSYS)),
            (SYS_fcntl, masked(1, !0, &[F_SETOWN, F_SETOWN_EX], Error(EPERM), Allow)),
        ]);
    }
    rules
}

fn masked(argument: u32, mask: c_int, values: &[c_int], then: Answer, otherwise: Answer) -> Answer {
    let is = values.iter().map(|value| *value as u32).collect();
    Answer::If { argument, mask: mask as u32, is, then: then.into(), otherwise: otherwise.into() }
}

fn only(argument: u32, values: &[c_int]) -> Answer {
    masked(argument, !0, values, Allow, Error(EPERM))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::sandbox::filter::{ARCHITECTURE, FIRST_UNKNOWN_CALL};
    use crate::run::shared::setup::LONGEST_FILTER;

    /// Interprets a filter as the kernel does. The high half of each argument is junk, which must not count.
    fn decision(filter: &[Instruction], architecture: u32, call: c_long, arguments: [u32; 6]) -> u32 {
        let data = [&[call as u32, architecture, 0, 0], arguments.map(|low| [low, !0]).as_flattened()].concat();
        let (mut next, mut value) = (0, 0);
        loop {
            let Instruction { code, if_true, if_false, operand } = filter[next];
            let jump = |test| usize::from(if test { if_true } else { if_false });
            match u32::from(code) {
                BPF_RET => return operand,
                code if code == BPF_LD | BPF_W | BPF_ABS => value = data[operand as usize / 4],
                code if code == BPF_ALU | BPF_AND => value &= operand,
                code if code == BPF_JMP | BPF_JEQ => next += jump(value == operand),
                code if code == BPF_JMP | BPF_JGE => next += jump(value >= operand),
                code => panic!("unknown instruction {code:#x}"),
            }
            next += 1;
        }
    }

    fn expected(answer: &Answer, arguments: [u32; 6]) -> u32 {
        match answer {
            Allow => SECCOMP_RET_ALLOW,
            Error(number) => SECCOMP_RET_ERRNO | *number as u32,
            Answer::If { argument, mask, is, then, otherwise } => {
                expected(if is.contains(&(arguments[*argument as usize] & mask)) { then } else { otherwise }, arguments)
            }
        }
    }

    /// Each value that an answer looks for, and each that is one bit away from it, down both of its branches.
    fn samples(answer: &Answer, mut arguments: [u32; 6]) -> Vec<[u32; 6]> {
        let Answer::If { argument, is, then, otherwise, .. } = answer else { return vec![arguments] };
        let values = is.iter().flat_map(|value| (0..32).map(move |bit| value ^ (1 << bit)).chain([*value]));
        let below = |value| {
            arguments[*argument as usize] = value;
            [samples(then, arguments), samples(otherwise, arguments)].concat()
        };
        values.flat_map(below).collect()
    }

    #[test]
    fn every_filter_answers_every_call_as_its_rules_say() {
        const X32: c_long = 1 << 30;
        for landlock in [None, Some(1), Some(3), Some(6)] {
            let layers = Layers { landlock, seccomp: true, own_user: false };
            let (filters, lasting, own) = (Filters::new(layers), lasting_rules(layers), process_rules(layers));
            let both = [&lasting[..], &own].concat();
            for (filter, rules) in [(filters.whole, both), (filters.for_runtime, lasting), (filters.for_fork, own)] {
                assert!(filter.len() <= LONGEST_FILTER);
                assert_eq!(decision(&filter, !ARCHITECTURE, SYS_read, [0; 6]), SECCOMP_RET_KILL_PROCESS);
                for call in (0..1024).chain(X32..X32 + 1024) {
                    let unlisted = if call < FIRST_UNKNOWN_CALL { Allow } else { Error(ENOSYS) };
                    let answer = rules.iter().find(|rule| rule.0 == call).map_or(&unlisted, |rule| &rule.1);
                    for arguments in samples(answer, [0; 6]) {
                        let given = decision(&filter, ARCHITECTURE, call, arguments);
                        assert_eq!(given, expected(answer, arguments), "{landlock:?}: call {call} {arguments:x?}");
                    }
                }
            }
        }
    }
}
