//! Gets past greetings, names, menus and pauses to a game's first real question.
//!
//! A menu tells answers apart as a question does, but it does so in the same way in every game. So the question is
//! the first wait whose treatment of the answers changes from one game to another.

use std::collections::{BTreeSet, HashSet};

use regex::Regex;

use super::reading::{AGAIN, PAUSE};
use super::replies::group_past_pause;
use super::ruling::{Since, fail, review, unplayable};
use super::waits::{asks_yes_or_no, keys};
use super::{Driver, GamePath, PlayResult};
use crate::run::Steering;

const GAMES_COMPARED: usize = 6;
const MOST_WAITS: usize = 16;
const MOST_WAYS_ON: usize = 3;

/// How a referee describes the first question. With neither `answers` nor `shows`, it is the first wait after `setup`.
#[derive(Debug, Clone, Default)]
pub struct FirstQuestion {
    /// Lines to type before it is looked for.
    pub setup: Vec<String>,
    /// Some of the lines that it takes.
    pub answers: Vec<String>,
    /// What the screen has when it is asked.
    pub shows: Option<Regex>,
}

/// The lines that lead to the first question.
#[derive(Debug, Clone)]
pub struct Route {
    pub keys: Vec<String>,
    /// If it is not, a failure may be the route's doing.
    pub is_sure: bool,
}

/// How one game treats a wait: which answers it treats alike, and any text that tells more.
type Treatment = (Vec<Vec<usize>>, Vec<BTreeSet<String>>);

enum Likeness {
    None,
    /// It may be the question of a program that plays the same game each time.
    Constant(Treatment),
    Varies,
}

/// The game with these lines typed, as far as it goes.
pub fn follow(driver: &Driver<'_>, steering: Steering, keys: &[String]) -> PlayResult<GamePath> {
    let mut path = driver.start(steering)?;
    keys.iter().try_for_each(|key| driver.type_line(&mut path, key))?;
    Ok(path)
}

impl FirstQuestion {
    pub fn route(&self, driver: &Driver<'_>) -> PlayResult<Route> {
        let first = follow(driver, driver.steering(0), &self.setup)?.unless_broken()?;
        if self.answers.is_empty() && self.shows.is_none() {
            return Ok(Route { keys: self.setup.clone(), is_sure: true });
        } else if !first.is_waiting() {
            let message = "Your program ended before it asked the player anything.";
            let rule = if self.setup.is_empty() || first.here() == 0 { fail } else { review };
            return Err(rule("no game could be played", message, Since(&first, 0)).into());
        }
        let (mut pending, mut seen) = (vec![first.clone()], HashSet::from([first.screen().prompt_shape()]));
        let (mut constant, mut dead_ends) = (Vec::new(), Vec::new());
        for _ in 0..MOST_WAITS {
            let Some(path) = pending.pop() else { break };
            let keys: Vec<_> = path.steps[1..].iter().map(|step| step.typed.clone()).collect();
            let is_offer = !constant.is_empty() && (asks_yes_or_no(path.screen()) || path.screen().asks(AGAIN));
            match self.likeness(driver, &keys)? {
                Likeness::Varies => return Ok(Route { keys, is_sure: true }),
                Likeness::Constant(treatment) if !is_offer => constant.push((keys, treatment)),
                _ => {}
            }
            let ways = ways_on(driver, &path, &mut seen)?;
            dead_ends.extend(ways.is_empty().then_some(path));
            pending.extend(ways.into_iter().rev());
        }
        if let Some((keys, treatment)) = constant.first() {
            let is_sure = self.shows.is_some() || constant.iter().all(|(_, other)| other.0 == treatment.0);
            return Ok(Route { keys: keys.clone(), is_sure });
        }
        // With no other way to go, this is the question, and a crash at it is the program's.
        if let ([path], Some(answer)) = (&dead_ends[..], self.answers.first()) {
            driver.typed(path, answer)?.unless_broken()?;
        }
        let message = "Nothing that was typed led to a question of this game.";
        Err(unplayable(message, Since(dead_ends.first().unwrap_or(&first), 0)).into())
    }

    fn likeness(&self, driver: &Driver<'_>, keys: &[String]) -> PlayResult<Likeness> {
        let mut usual = None;
        for game in 0..GAMES_COMPARED {
            let path = follow(driver, driver.steering(game), keys)?;
            match (self.treatment(driver, &path)?, &usual) {
                (None, None) if game >= GAMES_COMPARED / 2 => break,
                (Some(treatment), Some(usual)) if treatment != *usual => return Ok(Likeness::Varies),
                (treatment, _) => usual = treatment.or(usual),
            }
        }
        Ok(usual.map_or(Likeness::None, Likeness::Constant))
    }

    /// `None` if the wait does not look like the question at all.
    fn treatment(&self, driver: &Driver<'_>, point: &GamePath) -> PlayResult<Option<Treatment>> {
        if let Some(pattern) = &self.shows {
            let shown = BTreeSet::from_iter(pattern.find_iter(&point.screen().shown).map(|it| it.as_str().to_owned()));
            return Ok((point.is_waiting() && !shown.is_empty()).then(|| (Vec::new(), vec![shown])));
        }
        let mut forks = Vec::new();
        for answer in &self.answers {
            forks.push(driver.typed(point, answer)?);
            if forks.last().is_some_and(GamePath::has_hung) {
                return Ok(None);
            }
        }
        // With no other answer to compare it with, the whole reply has to tell.
        if let [fork] = &forks[..] {
            return Ok(Some((Vec::new(), vec![[fork.screen().text.clone()].into()])));
        }
        let groups = group_past_pause(driver, point, &mut forks)?;
        // Where each answer has a reply of its own, as each move has, only the words can change.
        let words: Vec<_> =
            forks.iter().map(|fork| fork.screen().words()).filter(|_| groups.len() == forks.len()).collect();
        let is_own = |word: &&&str| !words.iter().all(|other| other.contains(**word));
        let own =
            words.iter().map(|words| words.iter().filter(is_own).map(|word| word.to_string()).collect()).collect();
        Ok((groups.len() > 1).then_some((groups, own)))
    }
}

/// The new waits that keys lead to, the likeliest first. `seen` has the prompts of those that are not new.
fn ways_on(driver: &Driver<'_>, point: &GamePath, seen: &mut HashSet<Option<u64>>) -> PlayResult<Vec<GamePath>> {
    let mut ways = Vec::new();
    for key in keys(point.screen(), true) {
        let path = driver.typed(point, &key)?;
        if path.has_hung() || ways.len() == MOST_WAYS_ON {
            break;
        }
        // Pages of a story may all end with the same prompt.
        let is_next_page = key.is_empty() && point.screen().asks(PAUSE) && path.screen().text != point.screen().text;
        if path.asks_for_more() && (seen.insert(path.screen().prompt_shape()) || is_next_page) {
            ways.push(path);
        }
    }
    Ok(ways)
}
