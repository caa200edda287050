//! Takes a game from question to question: through its pauses, and up to its end or an offer to play again.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::time::Duration;

use super::opening::{FirstQuestion, Route, follow};
use super::reading::{AGAIN, PAUSE, START, shape};
use super::replies::{find_secret, group};
use super::ruling::{Since, unplayable};
use super::waits::asks_yes_or_no;
use super::{Driver, GamePath, PlayResult};
use crate::run::Steering;

const MOST_PAUSES: usize = 4;
/// Each list starts with its digits, as a letter may send `scanf` into a loop.
const YES: [&str; 8] = ["1", "y", "yes", "Y", "Yes", "s", "j", "o"];
const NO: [&str; 5] = ["0", "2", "n", "no", "N"];

/// What a game is at, after an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Question,
    /// A wait that is taken for a question only because it is nothing else.
    Unknown,
    /// With the key that gets past it.
    Pause(&'static str),
    /// An offer to play again, with the key that takes it up, if one does.
    Offer(Option<&'static str>),
    /// Back at a wait of its opening.
    Opening,
    Ended,
}

/// A game that stands at a question, or is over.
#[derive(Debug, Clone)]
pub struct GamePoint {
    pub path: GamePath,
    pub stage: Stage,
    /// The step of the game's first question.
    pub first: usize,
    /// The first step after the last answer.
    pub since: usize,
}

impl GamePoint {
    pub fn is_over(&self) -> bool {
        !matches!(self.stage, Stage::Question | Stage::Unknown)
    }

    /// All that was printed since the last answer.
    pub fn printed(&self) -> String {
        Vec::from_iter(self.path.screens_from(self.since).map(|screen| screen.shown.as_str())).join("\n")
    }

    /// The lines of that which the game did not already show before its first answer.
    pub fn reply(&self) -> Vec<String> {
        let opening = self.path.screens_from(0).take(self.since.min(self.first + 1));
        let old: HashSet<_> = opening.flat_map(|screen| screen.lines().map(shape)).collect();
        let is_new = |line: &&str| !line.is_empty() && !old.contains(&shape(&line.to_lowercase()));
        self.printed().lines().map(str::trim).filter(is_new).map(str::to_owned).collect()
    }
}

pub struct Navigator<'a> {
    pub driver: Rc<Driver<'a>>,
    question: FirstQuestion,
    route: Route,
    /// What each prompt was found to be.
    stages: HashMap<Option<u64>, Stage>,
}

impl<'a> Navigator<'a> {
    pub fn new(driver: Rc<Driver<'a>>, question: FirstQuestion) -> PlayResult<Self> {
        Ok(Self { route: question.route(&driver)?, driver, question, stages: HashMap::new() })
    }

    /// Whether a point is surely what it is taken for.
    pub fn is_sure_of(&self, point: Option<&GamePoint>) -> bool {
        self.route.is_sure && point.is_none_or(|point| point.stage != Stage::Unknown)
    }

    /// Forgets what games have shown, so that one case has no say in the next.
    pub fn forget(&mut self) {
        self.stages.clear();
    }

    /// A new game, at its first question.
    pub fn begin(&self, steering: Steering) -> PlayResult<GamePoint> {
        let path = follow(&self.driver, steering, &self.route.keys)?.unless_broken()?;
        if !path.is_waiting()
            && !self.route.keys.is_empty()
            && (self.question.shows.is_some() || !self.question.answers.is_empty())
        {
            let message = "This game ended on the way to its first question, though another did not.";
            return Err(unplayable(message, Since(&path, 0)).into());
        }
        let stage = if path.is_waiting() { Stage::Question } else { Stage::Ended };
        Ok(GamePoint { stage, first: path.here(), since: 0, path })
    }

    /// Lets time pass, types a line, and goes on through any pauses.
    pub fn answer(&mut self, point: &GamePoint, idle: Duration, line: &str) -> PlayResult<GamePoint> {
        if !point.path.is_waiting() {
            return Ok(point.clone());
        }
        let mut path = point.path.clone();
        self.driver.type_after(&mut path, idle, line)?;
        if point.stage == Stage::Unknown && path.has_trouble() {
            let message = "The game broke down at a wait that may not be meant for this answer.";
            return Err(unplayable(message, Since(&path, point.since)).into());
        }
        self.settle(GamePoint { since: path.here(), path, ..*point })
    }

    /// Takes up an offer to play again. A game that is not over stays as it is.
    pub fn again(&mut self, point: &GamePoint) -> PlayResult<Option<GamePoint>> {
        let mut point = point.clone();
        for _ in 0..self.route.keys.len() + 2 {
            let key = match (point.stage, opening_step(&point, &point.path)) {
                (Stage::Question | Stage::Unknown, _) => return Ok(Some(point)),
                (Stage::Offer(Some(key)), _) => key.to_owned(),
                (Stage::Opening, Some(step)) => self.route.keys[step].clone(),
                _ => break,
            };
            point = self.answer(&point, Duration::ZERO, &key)?;
        }
        Ok(None)
    }

    /// The number that wins at this point, if one does.
    pub fn secret(&mut self, point: &GamePoint, range: RangeInclusive<i64>) -> PlayResult<Option<i64>> {
        find_secret(&self.driver.clone(), &point.path, range, &mut |path| {
            Ok(self.settle(GamePoint { since: path.here(), path: path.clone(), ..*point })?.is_over())
        })
    }

    fn settle(&mut self, mut point: GamePoint) -> PlayResult<GamePoint> {
        for _ in 0..MOST_PAUSES {
            point.stage = self.stage(&point)?;
            let Stage::Pause(key) = point.stage else { break };
            self.driver.type_line(&mut point.path, key)?;
            point.stage = Stage::Unknown;
        }
        Ok(GamePoint { path: point.path.unless_broken()?, ..point })
    }

    fn stage(&mut self, point: &GamePoint) -> PlayResult<Stage> {
        let prompt = point.path.screen().prompt_shape();
        if !point.path.is_waiting() {
            return Ok(Stage::Ended);
        } else if self.is_question(point, &point.path) {
            return Ok(Stage::Question);
        } else if !self.stages.contains_key(&prompt) {
            self.stages.insert(prompt, self.try_keys(point)?);
        }
        Ok(self.stages[&prompt])
    }

    /// Whether a wait looks just like the first question.
    fn is_question(&self, point: &GamePoint, path: &GamePath) -> bool {
        let (screen, first) = (path.screen(), &point.path.steps[point.first].screen);
        let is_aside = asks_yes_or_no(screen) || screen.asks(PAUSE) || (screen.asks(AGAIN) && screen.asks(START));
        let is_shown = self.question.shows.as_ref().is_some_and(|it| !is_aside && it.is_match(&screen.shown));
        path.is_waiting() && (is_shown || screen.prompt_shape() == first.prompt_shape())
    }

    /// Finds out what a wait with a new prompt is. Words alone would take `Guess again` for an offer.
    fn try_keys(&self, point: &GamePoint) -> PlayResult<Stage> {
        let (screen, answers) = (point.path.screen(), &self.question.answers);
        let press = |key: &str| self.driver.typed(&point.path, key);
        let samples = match answers.len() {
            0 => vec!["3", "4"],
            count => vec![&*answers[0], &answers[count / 2], &answers[count - 1]],
        };
        let mut forks = samples.into_iter().map(press).collect::<PlayResult<Vec<_>>>()?;
        let (is_deaf, is_choice) = (group(&point.path, &forks).len() == 1, asks_yes_or_no(screen));
        let says_again = screen.asks(AGAIN) && (is_choice || screen.asks(START));
        let leads_on = |path: &GamePath| self.is_question(point, path) || opening_step(point, path).is_some();
        let stops =
            |path: &GamePath| !path.has_trouble() && (!path.is_waiting() || opening_step(point, path).is_some());

        if is_deaf && !is_choice && !says_again {
            let entered = press("")?;
            let is_likely = screen.asks(PAUSE) || self.is_question(point, &entered) || !entered.is_waiting();
            if is_likely && !entered.has_trouble() {
                // A last chance to guess takes most answers alike too.
                for answer in answers {
                    forks.push(press(answer)?);
                }
                forks.push(entered);
                if group(&point.path, &forks).len() == 1 {
                    return Ok(Stage::Pause(""));
                }
            }
        }
        let first_key = |keys: &[&'static str], test: &dyn Fn(&GamePath) -> bool| -> PlayResult<_> {
            for &key in keys.iter().filter(|key| is_deaf || is_choice || says_again || key.parse::<u8>().is_ok()) {
                if test(&press(key)?) {
                    return Ok(Some(key));
                }
            }
            Ok(None)
        };
        if is_choice && !says_again && self.is_question(point, &press("n")?) {
            return Ok(Stage::Pause("n"));
        }
        // Where a choice is spelled out, a digit may only be refused.
        let yes = first_key(&YES[usize::from(is_choice)..], &leads_on)?;
        let is_offer = match yes {
            Some(_) => is_choice || says_again || first_key(&NO, &stops)?.is_some(),
            None => is_deaf && (is_choice || says_again),
        };
        Ok(match () {
            () if opening_step(point, &point.path).is_some() => Stage::Opening,
            () if is_offer => Stage::Offer(yes),
            () if is_deaf => Stage::Unknown,
            () => Stage::Question,
        })
    }
}

/// The wait of the game's opening that a path has come back to.
fn opening_step(point: &GamePoint, path: &GamePath) -> Option<usize> {
    let prompt = path.screen().prompt_shape().filter(|_| path.is_waiting())?;
    point.path.screens_from(0).take(point.first).position(|screen| screen.prompt_shape() == Some(prompt))
}
