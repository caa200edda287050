//! Runs an exercise's own referee, confined, and carries out what it asks.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use bstr::ByteSlice;
use serde_json::{Value, json};

use super::protocol::bad_message;
use super::{Game, Games, Play, Request};
use crate::judge::{Exchange, Fault, Finding, NoGrade, OwnProgram, Verdict};
use crate::run::{Ending, Steering};

const PROTOCOL: u32 = 1;
/// With these two, a referee that talks for ever is stopped like one that computes for ever.
const MOST_GAMES: usize = 10_000;
const MOST_MESSAGES: usize = 200_000;
/// One referee plays many games, so it gets several times the CPU time of one.
const CPU_OF_GAMES: u32 = 5;

const USUALLY_SHOWN: usize = 4;
const MOST_SHOWN: usize = 50;

/// Gives one verdict for each case, in their order.
pub fn judge(referee: &OwnProgram<'_>, games: &Games<'_>, cases: &[Play<'_>]) -> Result<Vec<Verdict>, NoGrade> {
    let mut launch = referee.launch(Vec::new());
    launch.limits.cpu = games.limits.cpu * CPU_OF_GAMES;
    let mut session = games.runner.start(&referee.program, &launch)?;
    let verdicts = cases.iter().map(|case| (case.name, None)).collect();
    let mut requests = Requests { games, game: None, started: 0, verdicts };
    let opening = json!({"protocol": PROTOCOL, "seed": games.seed, "settings": games.settings, "cases": cases});
    let mut replies = VecDeque::from([opening]);

    for _ in 0..MOST_MESSAGES {
        let ending = session.ending();
        if ending.is_some_and(|ending| ending != Ending::Exited(0)) {
            return referee.exit_status(&session.finish()?, &launch.limits, &[0]).map(|_| Vec::new());
        }
        let printed = session.turns().last().map_or(&[][..], |turn| &turn.stdout);
        for line in printed.lines().filter(|line| !line.trim().is_empty()) {
            replies.push_back(requests.carry_out(line)?);
        }
        match replies.pop_front() {
            Some(reply) if ending.is_none() => session.type_line(reply.to_string().as_bytes())?,
            // It has ended, or waits for a reply to nothing: either way it has no more to say.
            _ => return cases.iter().map(|case| requests.take_verdict(case.name)).collect(),
        }
    }
    Err(broken(format!("sent more than {MOST_MESSAGES} messages")))
}

fn broken(how: String) -> NoGrade {
    NoGrade::Exercise(format!("the exercise's referee {how}"))
}

/// What a referee's requests act on.
struct Requests<'a> {
    games: &'a Games<'a>,
    game: Option<Game<'a>>,
    started: usize,
    verdicts: HashMap<&'a str, Option<Verdict>>,
}

impl Requests<'_> {
    fn carry_out(&mut self, line: &[u8]) -> Result<Value, NoGrade> {
        match (Request::parse(line)?, &mut self.game) {
            (Request::Start { seed, forced }, game) => {
                self.started += 1;
                if self.started > MOST_GAMES {
                    return Err(broken(format!("started more than {MOST_GAMES} games")));
                }
                *game = None;
                Ok(view(game.insert(self.games.start(Steering { seed, forced })?)))
            }
            (Request::Verdict { case, status, message, mistake, show }, game) => {
                let slot = match self.verdicts.get_mut(case.as_str()) {
                    None => return Err(bad_message(line, "no case to be judged has that name")),
                    Some(Some(_)) => return Err(bad_message(line, "that case has a verdict already")),
                    Some(slot) => slot,
                };
                let shown = show.unwrap_or(USUALLY_SHOWN).min(MOST_SHOWN);
                let finding = (!message.is_empty()).then(|| {
                    let dialogue = Exchange::last_of(game.as_ref().map_or(&[], |game| game.session.turns()), shown);
                    let diagnosis = game.as_ref().and_then(Game::trouble).and_then(|trouble| trouble.diagnosis);
                    let mistake = mistake.unwrap_or_else(|| message.clone());
                    Box::new(Finding {
                        dialogue,
                        diagnosis,
                        ..Fault::Referee { mistake, message, trouble: None }.into()
                    })
                });
                *slot = Some(Verdict { status, finding, ..Verdict::PASS });
                Ok(json!({}))
            }
            (_, None) => Err(bad_message(line, "no game has been started")),
            (Request::Type { line }, Some(game)) => Ok(game.session.type_line(line.as_bytes()).map(|()| view(game))?),
            (Request::EndInput {}, Some(game)) => Ok(game.session.end_input().map(|()| view(game))?),
            (Request::PassTime { seconds }, Some(game)) => {
                game.pass_time(Duration::from_secs_f64(seconds));
                Ok(view(game))
            }
            (Request::Draws {}, Some(game)) => {
                let draws =
                    game.session.draws().into_iter().map(|draw| json!({"bound": draw.bound, "value": draw.value}));
                Ok(json!({"draws": draws.collect::<Vec<_>>()}))
            }
        }
    }

    fn take_verdict(&mut self, case: &str) -> Result<Verdict, NoGrade> {
        let verdict = self.verdicts.remove(case).flatten();
        verdict.ok_or_else(|| broken(format!("stopped with no verdict on the case \"{case}\"")))
    }
}

fn view(game: &Game<'_>) -> Value {
    json!({
        "printed": game.printed(),
        "waiting": game.session.ending().is_none(),
        "status": if let Some(Ending::Exited(status)) = game.session.ending() { Some(status) } else { None },
        "trouble": game.trouble().map(|trouble| trouble.fault.to_string()),
        "clock": game.session.clock().as_secs_f64(),
    })
}
