//! Runs an exercise's own referee, confined, and carries out what it asks.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::time::Duration;

use bstr::ByteSlice;
use serde_json::{Value, json};

use super::protocol::bad_message;
use super::{Game, Games, Play, RefereeError, Request};
use crate::exercise::Limits;
use crate::judge::{Exchange, Finding, Verdict, abnormal_ending, excerpt, screen};
use crate::run::{Ending, Launch, Program, Steering, Transcript};

const PROTOCOL: u32 = 1;
/// With these two, a referee that talks for ever is stopped like one that computes for ever.
const MOST_GAMES: usize = 10_000;
const MOST_MESSAGES: usize = 200_000;
/// One referee plays many games, so it gets several times the CPU time of one.
const CPU_OF_GAMES: u32 = 5;
const MOST_OUTPUT_BYTES: usize = 16 << 20;
const USUALLY_SHOWN: usize = 4;
const MOST_SHOWN: usize = 50;

pub(super) fn judge(
    referee: &Program,
    readable: &[PathBuf],
    table: &Games<'_>,
    cases: &[Play<'_>],
) -> Result<Vec<Verdict>, RefereeError> {
    let limits = Limits { cpu: table.limits.cpu * CPU_OF_GAMES, output_bytes: MOST_OUTPUT_BYTES, ..Limits::default() };
    let launch = Launch { readable: readable.to_vec(), limits, ..Launch::default() };
    let mut session = table.runner.start(referee, &launch)?;
    let verdicts = cases.iter().map(|case| (case.name, None)).collect();
    let mut clerk = Clerk { table, game: None, games: 0, verdicts };
    let opening = json!({"protocol": PROTOCOL, "seed": table.seed, "settings": table.settings, "cases": cases});
    let mut replies = VecDeque::from([opening]);

    for _ in 0..MOST_MESSAGES {
        let ending = session.ending();
        if ending.is_some_and(|ending| ending != Ending::Exited(0)) {
            return Err(breakdown(&session.finish()?, referee, &limits));
        }
        let printed = session.turns().last().map_or(&[][..], |turn| &turn.stdout);
        for line in printed.lines().filter(|line| !line.trim().is_empty()) {
            replies.push_back(clerk.carry_out(line)?);
        }
        match replies.pop_front() {
            Some(reply) if ending.is_none() => session.type_line(reply.to_string().as_bytes())?,
            // It has ended, or waits for a reply to nothing: either way it has no more to say.
            _ => return cases.iter().map(|case| clerk.take_verdict(case.name)).collect(),
        }
    }
    Err(RefereeError::Failed(format!("sent more than {MOST_MESSAGES} messages")))
}

fn breakdown(transcript: &Transcript, referee: &Program, limits: &Limits) -> RefereeError {
    let cause = abnormal_ending(transcript, referee.source(), limits);
    let cause = cause.map_or_else(|| "ended with an exit status other than 0".to_owned(), |finding| finding.mistake);
    RefereeError::Failed(format!("{cause}\n{}", excerpt::tail(&screen(&transcript.stderr()))).trim_end().to_owned())
}

struct Clerk<'a> {
    table: &'a Games<'a>,
    game: Option<Game<'a>>,
    games: usize,
    verdicts: HashMap<&'a str, Option<Verdict>>,
}

impl Clerk<'_> {
    fn carry_out(&mut self, line: &[u8]) -> Result<Value, RefereeError> {
        match (Request::parse(line)?, &mut self.game) {
            (Request::Start { seed, forced }, game) => {
                self.games += 1;
                if self.games > MOST_GAMES {
                    return Err(RefereeError::Failed(format!("started more than {MOST_GAMES} games")));
                }
                *game = None;
                Ok(view(game.insert(self.table.start(Steering { seed, forced })?)))
            }
            (Request::Verdict { case, status, message, mistake, show }, game) => {
                let slot = match self.verdicts.get_mut(case.as_str()) {
                    None => return Err(bad_message(line, "no case to be judged has that name")),
                    Some(Some(_)) => return Err(bad_message(line, "that case has a verdict already")),
                    Some(slot) => slot,
                };
                let dialogue = game.as_ref().map_or(&[][..], Game::dialogue);
                let dialogue =
                    &dialogue[dialogue.len().saturating_sub(show.unwrap_or(USUALLY_SHOWN).min(MOST_SHOWN))..];
                let finding = (!message.is_empty()).then(|| Finding {
                    mistake: mistake.unwrap_or_else(|| message.clone()),
                    message,
                    dialogue: dialogue.iter().map(Exchange::shortened).collect(),
                    diagnosis: game.as_ref().and_then(Game::trouble).and_then(|trouble| trouble.diagnosis),
                    ..Finding::default()
                });
                *slot = Some(Verdict { status, finding });
                Ok(json!({}))
            }
            (_, None) => Err(bad_message(line, "no game has been started")),
            (Request::Type { line }, Some(game)) => Ok(game.type_line(&line).map(|()| view(game))?),
            (Request::EndInput {}, Some(game)) => Ok(game.end_input().map(|()| view(game))?),
            (Request::PassTime { seconds }, Some(game)) => {
                game.pass_time(Duration::from_secs_f64(seconds));
                Ok(view(game))
            }
            (Request::Draws {}, Some(game)) => {
                let draws = game.draws().into_iter().map(|draw| json!({"bound": draw.bound, "value": draw.value}));
                Ok(json!({"draws": draws.collect::<Vec<_>>()}))
            }
        }
    }

    fn take_verdict(&mut self, case: &str) -> Result<Verdict, RefereeError> {
        let verdict = self.verdicts.remove(case).flatten();
        verdict.ok_or_else(|| RefereeError::Failed(format!("stopped with no verdict on the case \"{case}\"")))
    }
}

fn view(game: &Game<'_>) -> Value {
    json!({
        "printed": game.printed(),
        "waiting": game.ending().is_none(),
        "status": if let Some(Ending::Exited(status)) = game.ending() { Some(status) } else { None },
        "trouble": game.trouble().map(|trouble| trouble.message),
        "clock": game.clock().as_secs_f64(),
    })
}
