//! Compiles rules about system calls into one seccomp filter.
//!
//! A filter here gives several different answers and names the process's own id. `seccompiler` has
//! one answer to a filter, and every filter more is paid for at each start.

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W, c_long};

use crate::run::shared::entry::Instruction;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

/// Newer calls have not been weighed, so they seem not to exist. That covers the x32 numbers too.
const FIRST_UNKNOWN_CALL: c_long = 457;

#[derive(Debug, Clone, PartialEq)]
pub enum Answer {
    Allow,
    /// Fails with this error number. With 0 the call does nothing, and seems to have worked.
    Error(i32),
    /// Looks at the low half of an argument, under a mask: the first answer is for any of these values.
    If {
        argument: u32,
        mask: u32,
        is: Vec<u32>,
        then: Box<Answer>,
        otherwise: Box<Answer>,
    },
}

pub fn available() -> bool {
    // SAFETY: the kernel checks the pointer, and a null one installs nothing.
    let result = unsafe { libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER as libc::c_ulong, 0_usize) };
    result == -1 && std::io::Error::last_os_error().raw_os_error() == Some(libc::EFAULT)
}

/// Calls without a rule are allowed.
pub fn compile(rules: Vec<(c_long, Answer)>) -> Vec<Instruction> {
    let mut answers = vec![Answer::Allow; FIRST_UNKNOWN_CALL as usize];
    for (call, answer) in rules {
        answers[call as usize] = answer;
    }
    answers.push(Answer::Error(libc::ENOSYS));
    let mut ranges: Vec<_> = (0..).zip(answers).collect();
    ranges.dedup_by(|next, previous| next.1 == previous.1);

    let mut filter = vec![load(4), jump(BPF_JEQ, ARCHITECTURE, 1, 0), give(libc::SECCOMP_RET_KILL_PROCESS), load(0)];
    filter.extend(search(&ranges));
    filter
}

/// A binary search, since the kernel runs the filter for every call number when it is installed.
fn search(ranges: &[(u32, Answer)]) -> Vec<Instruction> {
    if let [(_, only)] = ranges {
        return answer(only);
    }
    let (lower, upper) = ranges.split_at(ranges.len() / 2);
    let (below, first_above) = (search(lower), upper[0].0);
    let choice = match u8::try_from(below.len()) {
        Ok(skip) => vec![jump(BPF_JGE, first_above, skip, 0)],
        Err(_) => vec![jump(BPF_JGE, first_above, 0, 1), jump(BPF_JA, below.len() as u32, 0, 0)],
    };
    [choice, below, search(upper)].concat()
}

fn answer(rule: &Answer) -> Vec<Instruction> {
    match rule {
        Answer::Allow => vec![give(libc::SECCOMP_RET_ALLOW)],
        Answer::Error(number) => vec![give(libc::SECCOMP_RET_ERRNO | *number as u32)],
        Answer::If { argument, mask, is, then, otherwise } => {
            let otherwise = answer(otherwise);
            let left = (0..is.len()).rev();
            let tests =
                is.iter().zip(left).map(|(value, left)| jump(BPF_JEQ, *value, (left + otherwise.len()) as u8, 0));
            let masked = vec![load(16 + 8 * argument), statement(BPF_ALU | BPF_AND, *mask)];
            [masked, tests.collect(), otherwise, answer(then)].concat()
        }
    }
}

fn statement(code: u32, operand: u32) -> Instruction {
    Instruction { code: code as u16, operand, ..Instruction::default() }
}

fn load(offset: u32) -> Instruction {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn give(action: u32) -> Instruction {
    statement(BPF_RET, action)
}

fn jump(test: u32, operand: u32, if_true: u8, if_false: u8) -> Instruction {
    Instruction { if_true, if_false, ..statement(BPF_JMP | test, operand) }
}
