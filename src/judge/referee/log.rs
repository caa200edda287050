//! Remembers the games that a referee has played, so that those which show a failure can be played again.

use std::collections::HashSet;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use crate::common::{hash, lock};
use crate::judge::{Fault, Finding, screen};
use crate::run::{Ending, Launch, Program, RunError, Runner, Session, Typed};

#[derive(Default)]
pub struct GameLog {
    games: Mutex<Vec<LoggedGame>>,
    /// Set by the first game that something other than the program stopped. A referee cannot know of that.
    pub obstructed: OnceLock<Finding>,
}

struct LoggedGame {
    launch: Launch,
    /// What was typed, each after how long.
    moves: Vec<(Duration, Typed)>,
    outcome: (u64, Option<Ending>),
    /// A hash of each line that it printed.
    lines: HashSet<u64>,
}

/// A hash of what it printed, and how it ended. A crash's text and a loop's length may vary, so they are left out.
fn outcome(session: &Session<'_>) -> (u64, Option<Ending>) {
    let is_abnormal = session.ending().is_some_and(|ending| ending != Ending::Exited(0));
    let turns = &session.turns()[..session.turns().len() - usize::from(is_abnormal)];
    (hash(turns.iter().map(|turn| screen(&turn.stdout)).collect::<Vec<_>>()), session.ending())
}

impl GameLog {
    /// `pauses` has the time that was let pass in each turn.
    pub(super) fn add(&self, launch: Launch, pauses: &[Duration], session: &Session<'_>) {
        let (mut moves, mut lines) = (Vec::new(), HashSet::new());
        for (index, turn) in session.turns().iter().enumerate() {
            moves.extend(turn.typed.clone().map(|typed| (pauses.get(index).copied().unwrap_or_default(), typed)));
            lines.extend(screen(&turn.stdout).lines().map(|line| hash(line.trim())));
        }
        lock(&self.games).push(LoggedGame { launch, moves, outcome: outcome(session), lines });
    }

    /// Whether the game that shows each finding goes just as before when `runner` plays it. That game is taken to be
    /// the longest of those that printed most of the finding's dialogue.
    pub fn repeats<'a>(
        &self,
        findings: impl Iterator<Item = &'a Finding>,
        runner: &Runner,
        program: &Program,
    ) -> Result<bool, RunError> {
        let games = lock(&self.games);
        let showing = |finding: &Finding| {
            let shown = finding.dialogue.iter().flat_map(|exchange| exchange.printed.text.lines());
            let shown: Vec<_> = shown.map(|line| hash(line.trim())).collect();
            let is_trouble =
                finding.diagnosis.is_some() || matches!(finding.fault, Fault::Referee { trouble: Some(_), .. });
            (0..games.len()).max_by_key(|&index| {
                let LoggedGame { lines, moves, outcome: (_, ending), .. } = &games[index];
                let ends_alike = is_trouble == ending.is_some_and(|ending| ending != Ending::Exited(0));
                (ends_alike, shown.iter().filter(|line| lines.contains(line)).count(), moves.len())
            })
        };
        let mut chosen: Vec<_> = findings.filter_map(showing).collect();
        // Each game that hangs costs a whole limit, and one is enough to show that the start is not the cause.
        chosen.sort_by_key(|&index| (matches!(games[index].outcome.1, Some(Ending::Exceeded(_))), index));
        chosen.dedup_by_key(|&mut index| {
            if let Some(Ending::Exceeded(limit)) = games[index].outcome.1 { Err(limit) } else { Ok(index) }
        });
        for index in chosen {
            let mut session = runner.start(program, &games[index].launch)?;
            for (pause, typed) in &games[index].moves {
                session.pass_time(*pause);
                match typed {
                    Typed::Text(line) => session.type_line(line.strip_suffix(b"\n").unwrap_or(line))?,
                    Typed::EndOfInput => session.end_input()?,
                }
            }
            if outcome(&session) != games[index].outcome {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
