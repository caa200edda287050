//! Serves a referee's requests, and makes each case's verdict from its own and from what the operations found.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use serde_json::{Value, json};

use super::channel::{RefereeChannel, broken};
use crate::exercise::Exercise;
use crate::judge::own_words::{GameReply, Phrasebook, judge_replies};
use crate::judge::referee::{Game, Games, Operation, Play, Request, bad_message};
use crate::judge::{Exchange, Fault, Finding, NoGrade, Status, Verdict};
use crate::play::navigator::{GamePoint, Navigator};
use crate::play::opening::FirstQuestion;
use crate::play::ruling::{LastLines, Nothing, Ruling, hung, into_verdict, review, with_status};
use crate::play::{Driver, PlayError, PlayResult};
use crate::run::{Ending, Steering};

const MOST_GAMES: usize = 10_000;
const HANGS_IN_A_CASE: usize = 8;
pub const USUALLY_SHOWN: usize = 4;
const MOST_SHOWN: usize = 50;

/// Carries out an operation, which may ask the referee for more on the way.
pub type Operate = fn(&mut Requests<'_>, Operation) -> PlayResult<Value>;

/// What a referee's requests act on.
pub struct Requests<'a> {
    pub channel: RefereeChannel<'a>,
    games: &'a Games<'a>,
    game: Option<Game<'a>>,
    started: usize,
    verdicts: HashMap<&'a str, Option<Verdict>>,
    pub phrasebook: Phrasebook<'a>,
    pub driver: Rc<Driver<'a>>,
    pub question: FirstQuestion,
    pub navigator: Option<Navigator<'a>>,
    pub points: Vec<GamePoint>,
    /// These two are what has come to light since the last verdict.
    rulings: Vec<Ruling>,
    pub replies: Vec<GameReply>,
    /// How many operations are waiting for the referee to measure a game.
    pub depth: usize,
}

impl<'a> Requests<'a> {
    pub fn new(channel: RefereeChannel<'a>, exercise: &'a Exercise, games: &'a Games<'a>, cases: &[Play<'a>]) -> Self {
        let (game, started, question, navigator, points, rulings, replies, depth) = Default::default();
        let verdicts = cases.iter().map(|case| (case.name, None)).collect();
        let phrasebook = Phrasebook::new(&exercise.answers.outcomes, &exercise.rulings);
        let driver = Rc::new(Driver::new(*games, true, false));
        let mut requests = Self {
            channel,
            games,
            game,
            started,
            verdicts,
            phrasebook,
            driver,
            question,
            navigator,
            points,
            rulings,
            replies,
            depth,
        };
        requests.begin_case();
        requests
    }

    fn begin_case(&mut self) {
        self.driver.hangs_left.set(HANGS_IN_A_CASE);
        self.driver.starts_left.set(MOST_GAMES);
        self.navigator.iter_mut().for_each(Navigator::forget);
    }

    /// Goes on until the referee has measured what it was asked to. It is `Stopped` if it ends or gives up first.
    pub fn serve(&mut self, operate: Operate) -> PlayResult<Value> {
        while let Some(line) = self.channel.request()? {
            let request = Request::parse(&line)?;
            let reply = match request {
                Request::Measured { value } if self.depth > 0 => return Ok(value),
                Request::Operation(operation) => operate(self, operation).or_else(|error| self.recover(error))?,
                Request::Verdict { .. } if self.depth > 0 => {
                    return self.carry_out(request, &line).and(Err(PlayError::Stopped));
                }
                request => self.carry_out(request, &line)?,
            };
            self.channel.reply(reply);
        }
        Err(PlayError::Stopped)
    }

    /// The reply to an operation that could not go on.
    fn recover(&mut self, error: PlayError) -> PlayResult<Value> {
        let ruling = match error {
            PlayError::Stopped if self.depth == 0 => return Ok(json!({})),
            PlayError::NoGrade(_) | PlayError::Stopped => return Err(error),
            PlayError::Misuse(problem) => return Ok(json!({"error": problem})),
            PlayError::Ruled(ruling) => *ruling,
            PlayError::KeptHanging(path) => hung(&path),
            PlayError::Diverged | PlayError::NeedsFullLimits => review(
                "could not be played",
                "The game cannot be made to repeat, so answers cannot be compared.",
                Nothing,
            ),
        };
        Ok(self.note(ruling))
    }

    /// Keeps a ruling for the verdict, and tells the referee of it.
    pub fn note(&mut self, ruling: Ruling) -> Value {
        let found = json!({"found": ruling.status});
        self.rulings.push(ruling);
        found
    }

    fn carry_out(&mut self, request: Request, line: &[u8]) -> PlayResult<Value> {
        let game = match (request, &mut self.game) {
            (Request::Start { seed, forced }, game) => {
                self.started += 1;
                if self.started > MOST_GAMES {
                    return Err(broken(format!("started more than {MOST_GAMES} games")).into());
                }
                *game = None;
                game.insert(self.games.start(Steering { seed, forced })?)
            }
            (Request::Verdict { case, status, message, mistake, show, at }, _) => {
                let point =
                    at.map(|at| self.points.get(at).ok_or_else(|| bad_message(line, "no point has that number")));
                let (point, shown) = (point.transpose()?, show.unwrap_or(USUALLY_SHOWN).min(MOST_SHOWN));
                let own = self.own_verdict(status, mistake.as_ref().unwrap_or(&message), &message, point, shown);
                let verdict = self.final_verdict(own, at);
                match self.verdicts.get_mut(case.as_str()) {
                    None => return Err(bad_message(line, "no case to be judged has that name").into()),
                    Some(Some(_)) => return Err(bad_message(line, "that case has a verdict already").into()),
                    Some(slot) => *slot = Some(verdict),
                }
                self.begin_case();
                return Ok(json!({}));
            }
            (Request::Measured { .. } | Request::Operation(_), _) => {
                return Err(bad_message(line, "nothing was to be measured").into());
            }
            (_, None) => return Err(bad_message(line, "no game has been started").into()),
            (Request::Type { line }, Some(game)) => game.session.type_line(line.as_bytes()).map(|()| game)?,
            (Request::EndInput {}, Some(game)) => game.session.end_input().map(|()| game)?,
            (Request::PassTime { seconds }, Some(game)) => {
                game.pass_time(Duration::from_secs_f64(seconds));
                game
            }
            (Request::Draws {}, Some(game)) => {
                let draws =
                    game.session.draws().into_iter().map(|draw| json!({"bound": draw.bound, "value": draw.value}));
                return Ok(json!({"draws": draws.collect::<Vec<_>>()}));
            }
        };
        Ok(view(game))
    }

    fn own_verdict(
        &self,
        status: Status,
        mistake: &str,
        message: &str,
        point: Option<&GamePoint>,
        shown: usize,
    ) -> Verdict {
        if message.is_empty() {
            return Verdict::PASS;
        } else if let Some(point) = point {
            return into_verdict(with_status(status, mistake, message, LastLines(&point.path, shown)));
        }
        let game = self.game.as_ref();
        let dialogue = Exchange::last_of(game.map_or(&[], |game| game.session.turns()), shown);
        let diagnosis = game.and_then(Game::trouble).and_then(|trouble| trouble.diagnosis);
        let fault = Fault::Referee { mistake: mistake.into(), message: message.into(), trouble: None };
        Verdict::new(status, Finding { dialogue, diagnosis, ..fault.into() })
    }

    /// The worst of the referee's verdict, the operations' rulings and the verdict on the wordings.
    fn final_verdict(&mut self, own: Verdict, at: Option<usize>) -> Verdict {
        let worded = judge_replies(&self.phrasebook, &std::mem::take(&mut self.replies));
        let unless_unsure = |verdict: Verdict, at: Option<usize>| {
            let is_sure = self.navigator.as_ref().is_none_or(|it| it.is_sure_of(at.map(|at| &self.points[at])));
            match verdict.status {
                Status::Fail if !is_sure => Verdict { status: Status::Review, wordings: Vec::new(), ..verdict },
                _ => verdict,
            }
        };
        let found = std::mem::take(&mut self.rulings).into_iter().map(|it| unless_unsure(into_verdict(it), None));
        let others = found.chain([unless_unsure(own, at)]);
        let gravity = |verdict: &Verdict| {
            let order = [Status::Fail, Status::Skipped, Status::Review, Status::Pass];
            (order.iter().position(|it| *it == verdict.status), verdict.finding.is_none())
        };
        let (worst, worded) = (others.min_by_key(gravity).unwrap_or(Verdict::PASS), unless_unsure(worded, None));
        // A person's answers about wordings change a verdict, so it has them only if it hangs on nothing else.
        match (worst.status, worded.status) {
            (Status::Pass, _) => Verdict { finding: worded.finding.or(worst.finding), ..worded },
            (Status::Review | Status::Skipped, Status::Fail) => Verdict { wordings: Vec::new(), ..worded },
            _ => worst,
        }
    }

    pub fn take_verdict(&mut self, case: &str) -> Result<Verdict, NoGrade> {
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
