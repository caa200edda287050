//! Passes lines to and from a referee's process.

use std::collections::VecDeque;

use bstr::ByteSlice;
use serde_json::{Value, json};

use crate::judge::referee::{Games, Play};
use crate::judge::{NoGrade, OwnProgram};
use crate::language::File;
use crate::run::{Ending, Launch, Session};

const PROTOCOL: u32 = 1;
/// A referee that talks for ever is stopped like one that computes for ever.
const MOST_MESSAGES: usize = 200_000;
/// One referee plays many games, so it gets several times the CPU time of one.
const CPU_OF_GAMES: u32 = 5;
/// Put beside each referee, unless it has a file of that name.
const MODULE: (&str, &str) = ("grader_referee.py", include_str!("grader_referee.py"));

pub struct RefereeChannel<'a> {
    referee: &'a OwnProgram<'a>,
    launch: Launch,
    /// `None` once it has broken down.
    session: Option<Session<'a>>,
    requests: VecDeque<Vec<u8>>,
    replies: VecDeque<Value>,
    sent: usize,
}

pub fn broken(how: String) -> NoGrade {
    NoGrade::Exercise(format!("the exercise's referee {how}"))
}

impl<'a> RefereeChannel<'a> {
    pub fn open(referee: &'a OwnProgram<'a>, games: &Games<'_>, cases: &[Play<'_>]) -> Result<Self, NoGrade> {
        let (mut launch, source) = (referee.launch(Vec::new()), referee.program.source());
        launch.limits.cpu = games.limits.cpu * CPU_OF_GAMES;
        let module = File { path: source.entry().path.with_file_name(MODULE.0), bytes: MODULE.1.into() };
        launch.files.extend(source.files.iter().all(|file| file.path != module.path).then_some(module));
        let session = Some(referee.runner.start(&referee.program, &launch)?);
        let opening = json!({"protocol": PROTOCOL, "seed": games.seed, "settings": games.settings, "cases": cases});
        let mut channel =
            Self { referee, launch, session, requests: VecDeque::new(), replies: [opening].into(), sent: 0 };
        channel.read().map(|()| channel)
    }

    pub fn reply(&mut self, reply: Value) {
        self.replies.push_back(reply);
    }

    /// `None` if it has ended, or waits for a reply to nothing: either way it has no more to say.
    pub fn request(&mut self) -> Result<Option<Vec<u8>>, NoGrade> {
        while self.requests.is_empty() {
            let session = self.session.as_mut().filter(|session| session.ending().is_none());
            let Some((session, reply)) = session.zip(self.replies.pop_front()) else { break };
            self.sent += 1;
            if self.sent > MOST_MESSAGES {
                return Err(broken(format!("sent more than {MOST_MESSAGES} messages")));
            }
            session.type_line(reply.to_string().as_bytes())?;
            self.read()?;
        }
        Ok(self.requests.pop_front())
    }

    fn read(&mut self) -> Result<(), NoGrade> {
        if let Some(session) = self.session.take_if(|it| it.ending().is_some_and(|it| it != Ending::Exited(0))) {
            self.referee.exit_status(&session.finish()?, &self.launch.limits, &[0])?;
        }
        let printed =
            self.session.iter().filter_map(|session| session.turns().last()).flat_map(|turn| turn.stdout.lines());
        self.requests.extend(printed.filter(|line| !line.trim().is_empty()).map(Vec::from));
        Ok(())
    }
}
