//! The pseudo-terminal that a program runs on, and how bytes are typed into it unchanged.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::sync::OnceLock;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::pipe::PipeFlags;
use rustix::process::Uid;
use rustix::pty::OpenptFlags;
use rustix::termios::{self, InputModes, LocalModes, OptionalActions, OutputModes, Termios, Winsize};

use crate::run::shared::setup::{ChildSetup, Instruction, LONGEST_FILTER};

/// Ends the input on an empty line, and otherwise hands over the line so far.
pub const END: u8 = 0x04;
/// Makes the next byte an ordinary one.
const LITERAL: u8 = 0x16;
/// What a terminal acts on, unless it follows [`LITERAL`]: interrupt, end, stop and start, erase and the like.
const EDITING_KEYS: &[u8] = b"\x03\x04\x0f\x11\x12\x13\x15\x16\x17\x1a\x1c\x7f";
/// The kernel silently drops what a line holds beyond 4095 bytes.
const PIECE: usize = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputMode {
    Lines,
    Keys,
    /// Keys, with all of the terminal's own help turned off.
    Raw,
}

pub struct Terminal {
    pub keyboard: OwnedFd,
    /// The program's side. Keeping it open lets us see whether typed bytes have been taken.
    pub device: OwnedFd,
    pub path: PathBuf,
    /// Both ends of standard error, unless that goes to the terminal too.
    errors: Option<(OwnedFd, OwnedFd)>,
}

impl Terminal {
    pub fn open(owner: Option<u32>, merge_stderr: bool) -> io::Result<Self> {
        let keyboard = rustix::pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
        rustix::pty::unlockpt(&keyboard)?;
        let path = PathBuf::from(rustix::pty::ptsname(&keyboard, Vec::new())?.to_string_lossy().as_ref());
        let device = rustix::fs::open(&path, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?;
        let mut modes = termios::tcgetattr(&device)?;
        modes.local_modes -= LocalModes::ECHO | LocalModes::ISIG;
        modes.input_modes -= InputModes::IXON;
        modes.output_modes -= OutputModes::OPOST;
        termios::tcsetattr(&device, OptionalActions::Now, &modes)?;
        termios::tcsetwinsize(&device, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 })?;

        let errors = (!merge_stderr).then(|| rustix::pipe::pipe_with(PipeFlags::CLOEXEC)).transpose()?;
        let terminal = Self { keyboard, device, path, errors };
        terminal.outputs().try_for_each(|ours| rustix::io::ioctl_fionbio(ours, true))?;
        if let Some(owner) = owner.map(Uid::from_raw) {
            // Programs reopen their streams by name. An older gVisor gives no pipe away.
            rustix::fs::fchown(&terminal.device, Some(owner), None)?;
            let _ = rustix::fs::fchown(terminal.stderr(), Some(owner), None);
        }
        Ok(terminal)
    }

    /// Puts a new process on this terminal and in `folder`. It has no rules, limits or filter yet.
    pub fn child_setup(&self, folder: &File) -> ChildSetup {
        ChildSetup {
            terminal: self.device.as_raw_fd(),
            stderr: self.stderr().as_raw_fd(),
            folder: folder.as_raw_fd(),
            rules: -1,
            limits: [[0, u64::MAX]; 8],
            filter_length: 0,
            filter: [Instruction::default(); LONGEST_FILTER],
        }
    }

    /// The program's standard error.
    fn stderr(&self) -> BorrowedFd<'_> {
        self.errors.as_ref().map_or(&self.device, |(_, theirs)| theirs).as_fd()
    }

    /// Where standard output arrives, then standard error if it is apart.
    pub fn outputs(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        [&self.keyboard].into_iter().chain(self.errors.as_ref().map(|(ours, _)| ours)).map(AsFd::as_fd)
    }

    /// Polling also makes the kernel deliver what is still on its way.
    pub fn has_unread_input(&self) -> bool {
        let mut device = [PollFd::new(&self.device, PollFlags::IN)];
        rustix::event::poll(&mut device, Some(&Timespec::default())) != Ok(0)
    }

    /// How the program now takes its input. This also turns off any echo that it has asked the terminal for.
    pub fn input_mode(&self) -> io::Result<InputMode> {
        let mut modes = termios::tcgetattr(&self.device)?;
        if modes.local_modes.contains(LocalModes::ECHO) {
            modes.local_modes -= LocalModes::ECHO;
            self.set_modes(&modes)?;
        }
        Ok(match [LocalModes::ICANON, LocalModes::IEXTEN].map(|mode| modes.local_modes.contains(mode)) {
            [true, _] => InputMode::Lines,
            [false, true] => InputMode::Keys,
            [false, false] => InputMode::Raw,
        })
    }

    /// The keys that deliver `text` to a program that takes lines.
    pub fn keys_for(&self, text: &[u8]) -> io::Result<Vec<u8>> {
        let is_control = |byte: &u8| byte.is_ascii_control() && *byte != b'\n';
        let quotes = !text.iter().any(is_control) || abilities()?.quotes;
        if !quotes && text.iter().any(|byte| EDITING_KEYS.contains(byte)) {
            return Err(io::Error::other("this machine's terminals cannot pass on a control character of the input"));
        }
        if !quotes && text.contains(&b'\r') {
            let mut modes = termios::tcgetattr(&self.device)?;
            modes.input_modes -= InputModes::ICRNL;
            self.set_modes(&modes)?;
        }
        let mut keys = Vec::with_capacity(text.len() + 1);
        for piece in text.chunks(PIECE) {
            for &byte in piece {
                if quotes && is_control(&byte) {
                    keys.push(LITERAL);
                }
                keys.push(byte);
            }
            if !piece.ends_with(b"\n") {
                keys.push(END);
            }
        }
        Ok(keys)
    }

    /// Lets bytes through in blocks, as a pipe would. Gives the modes to restore, or `None` if the
    /// program has set its own.
    pub fn pass_blocks(&self) -> io::Result<Option<Termios>> {
        let by_line = termios::tcgetattr(&self.device)?;
        if !by_line.local_modes.contains(LocalModes::ICANON) {
            return Ok(None);
        }
        let mut by_block = by_line.clone();
        by_block.make_raw();
        self.set_modes(&by_block)?;
        Ok(Some(by_line))
    }

    pub fn set_modes(&self, modes: &Termios) -> io::Result<()> {
        Ok(termios::tcsetattr(&self.device, OptionalActions::Now, modes)?)
    }

    /// Types as many keys as there is room for, and gives the rest.
    pub fn press<'a>(&self, keys: &'a [u8]) -> io::Result<&'a [u8]> {
        match rustix::io::write(&self.keyboard, keys) {
            Ok(written) => Ok(&keys[written..]),
            Err(Errno::AGAIN | Errno::INTR) => Ok(keys),
            Err(error) => Err(error.into()),
        }
    }
}

/// What this machine's terminals can do. Those of gVisor can do less than those of Linux.
#[derive(Clone, Copy)]
pub struct Abilities {
    /// [`LITERAL`] works.
    quotes: bool,
    /// [`END`] ends the input, for a program that polls too.
    pub ends_input: bool,
}

/// They are tried once, on a terminal that no program has.
pub fn abilities() -> io::Result<Abilities> {
    static KNOWN: OnceLock<Abilities> = OnceLock::new();
    if let Some(known) = KNOWN.get() {
        return Ok(*known);
    }
    let terminal = Terminal::open(None, true)?;
    rustix::io::ioctl_fionbio(&terminal.device, true)?;
    let attempt = |keys| -> io::Result<_> {
        terminal.press(keys)?;
        Ok((terminal.has_unread_input(), rustix::io::read(&terminal.device, &mut [0; 8])))
    };
    let ((_, quoted), (polls_end, end)) = (attempt(&[LITERAL, b'\t', b'\n'])?, attempt(&[END])?);
    Ok(*KNOWN.get_or_init(|| Abilities { quotes: quoted == Ok(2), ends_input: polls_end && end == Ok(0) }))
}

/// Appends what has arrived, but no more than a little over `room`. Gives how much that was.
pub fn drain(output: BorrowedFd<'_>, into: &mut Vec<u8>, room: usize) -> usize {
    let mut block = [std::mem::MaybeUninit::uninit(); 16 * 1024];
    let mut taken = 0;
    while taken <= room
        && let Ok((bytes @ [_, ..], _)) = rustix::io::read(output, &mut block)
    {
        into.extend_from_slice(bytes);
        taken += bytes.len();
    }
    taken
}
