//! Which system calls a program may not make, and what it is told instead.

#![allow(non_upper_case_globals)]

use libc::*;

use super::Layers;
use super::filter::Answer::{self, Allow, Error};
use crate::run::shared::setup::{OWN_GROUP, OWN_ID};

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

/// They slip past this filter or past the limits, and their users fall back on older calls.
#[rustfmt::skip]
const ABSENT: &[c_long] = &[
    SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register,
    SYS_memfd_create, SYS_memfd_secret,
];

/// Ordinary programs make these and would stop at an error, so they seem to work.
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
#[cfg(not(target_arch = "x86_64"))]
const IGNORED_OLD_FORMS: &[c_long] = &[];

/// The rules that a warm runtime can itself live with.
pub fn lasting_rules(layers: Layers) -> Vec<(c_long, Answer)> {
    let all = |calls: &'static [c_long], error| calls.iter().map(move |call| (*call, Error(error)));
    let mut rules: Vec<_> = all(REFUSED, EPERM)
        .chain(all(ABSENT, ENOSYS))
        .chain(all(IGNORED, 0))
        .chain(all(IGNORED_OLD_FORMS, 0))
        .collect();

    let namespaces = CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID;
    let meddling = [TIOCSTI, TIOCSETD, TIOCCONS, TIOCLINUX].map(|request| request as c_int);
    let only_terminals = masked(1, !0xff, &[0x5400], Allow, Error(ENOTTY));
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
pub fn process_rules(layers: Layers) -> Vec<(c_long, Answer)> {
    // These seem to work, but every process stays in the one group that the grader ends.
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
    use super::super::{Filters, Layers};
    use crate::run::shared::setup::LONGEST_FILTER;

    #[test]
    fn the_filter_for_the_oldest_kernel_fits() {
        let layers = Layers { landlock: Some(1), seccomp: true, own_user: false };
        assert!(Filters::new(layers).whole.len() <= LONGEST_FILTER);
    }
}
