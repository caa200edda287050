//! Compiles rules about system calls into one seccomp filter.
//!
//! The `seccompiler` crate does not fit. Its filters give one answer each, we need several, and every
//! extra filter slows each start. Ours must also name the process's own id.

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W, c_long};

use crate::run::shared::setup::Instruction;

#[cfg(target_arch = "x86_64")]
pub const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
pub const ARCHITECTURE: u32 = 0xc000_00b7;

/// Newer calls have not been reviewed, so programs are told that they do not exist. So are the x32 calls.
pub const FIRST_UNKNOWN_CALL: c_long = 457;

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

    let mut filter = FilterWriter::default();
    filter.search(&ranges);
    let known_architecture = filter.load(0);
    let other_architecture = filter.statement(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS);
    filter.branch(BPF_JEQ, ARCHITECTURE, known_architecture, other_architecture);
    filter.load(4);
    filter.code.into_iter().rev().collect()
}

/// A filter written from its end, since jumps only go forwards. Each method gives the place of what it wrote.
#[derive(Default)]
struct FilterWriter {
    code: Vec<Instruction>,
    /// Each answer is written once: the kernel compiles the filter at every start.
    written: Vec<(Answer, usize)>,
}

impl FilterWriter {
    /// A binary search, since the kernel also runs the filter for every call number when it is installed.
    fn search(&mut self, ranges: &[(u32, Answer)]) -> usize {
        if let [(_, only)] = ranges {
            return self.answer(only);
        }
        let (lower, upper) = ranges.split_at(ranges.len() / 2);
        let (above, below) = (self.search(upper), self.search(lower));
        self.branch(BPF_JGE, upper[0].0, above, below)
    }

    fn answer(&mut self, answer: &Answer) -> usize {
        if let Some((_, place)) = self.written.iter().find(|(written, _)| written == answer) {
            return *place;
        }
        let place = match answer {
            Answer::Allow => self.statement(BPF_RET, libc::SECCOMP_RET_ALLOW),
            Answer::Error(number) => self.statement(BPF_RET, libc::SECCOMP_RET_ERRNO | *number as u32),
            Answer::If { argument, mask, is, then, otherwise } => {
                let (then, otherwise) = (self.answer(then), self.answer(otherwise));
                is.iter().fold(otherwise, |next, value| self.branch(BPF_JEQ, *value, then, next));
                if *mask != !0 {
                    self.statement(BPF_ALU | BPF_AND, *mask);
                }
                self.load(16 + 8 * argument)
            }
        };
        self.written.push((answer.clone(), place));
        place
    }

    fn branch(&mut self, test: u32, operand: u32, if_true: usize, if_false: usize) -> usize {
        let [if_true, if_false] =
            [if_true, if_false].map(|place| u8::try_from(self.code.len() - place).expect("filters are short"));
        self.code.push(Instruction { code: (BPF_JMP | test) as u16, if_true, if_false, operand });
        self.code.len()
    }

    fn load(&mut self, offset: u32) -> usize {
        self.statement(BPF_LD | BPF_W | BPF_ABS, offset)
    }

    fn statement(&mut self, code: u32, operand: u32) -> usize {
        self.code.push(Instruction { code: code as u16, operand, ..Instruction::default() });
        self.code.len()
    }
}
