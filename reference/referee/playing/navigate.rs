//! Gets past the waits that are no character's question: the start, menus, names and pauses.

use std::collections::HashSet;

use rand::Rng;

use super::lab::Halt;
use super::memory::Kind;
use super::player::Player;
use super::walk::Walk;
use crate::reference::referee::character::{Character, PHRASE};
use crate::reference::referee::reading::screen::{Screen, differ, shape};
use crate::reference::referee::reading::vocabulary::{AGAIN, PAUSE, START};
use crate::run::Steering;

/// What answers a menu, a question or a request for a name. Digits come first: they never upset `scanf`.
pub const USUAL_KEYS: [&str; 8] = ["", "1", "y", "yes", "s", "j", "o", "Frodo"];
const MOST_KEYS: usize = 40;
const GAMES_TO_FIND_A_SCREEN: usize = 80;
const MOST_CLOSING_WAITS: usize = 3;

impl Player<'_> {
    /// A game of its own that stands at the same wait, or from outside at one that looks the same.
    pub fn fork(&mut self, spot: &Walk) -> Result<Option<Walk>, Halt> {
        if self.lab.repeatable {
            return Ok(Some(spot.clone()));
        }
        if spot.rounds.len() >= self.length {
            return Ok(None);
        }
        let look = |walk: &Walk| {
            let screen = walk.screen();
            (screen.prompt().map(shape), Character::suggested_by(screen).first().copied())
        };
        let wanted = look(spot);
        let is_alike = |walk: &Walk| {
            let is_same_stage = !spot.rounds.is_empty() || walk.here() == spot.here();
            let has_vowels =
                !self.habits.is_out_of_vowels(walk) && self.habits.vowels(walk).contains(&self.habits.vowels(spot)[0]);
            is_same_stage && has_vowels && walk.rounds.len() + 1 < self.length && look(walk) == wanted
        };
        for game in 0..GAMES_TO_FIND_A_SCREEN {
            let mut walk = self.lab.start(Steering { seed: self.lab.dice(game).next_u64(), forced: Vec::new() })?;
            while walk.is_waiting() && walk.rounds.len() < self.length && walk.here() < 10 * self.length {
                if is_alike(&walk) {
                    return Ok(Some(walk));
                }
                match self.recognise(&walk) {
                    Some(Kind::Opening(key) | Kind::Pause(key)) => self.lab.say(&mut walk, &key)?,
                    Some(Kind::Question(character)) => match self.routine(&walk, character) {
                        Some(question) => self.give(&mut walk, &question)?,
                        None => break,
                    },
                    _ => break,
                }
            }
        }
        Ok(None)
    }

    /// Whether it asks for Enter, and does go on alike whatever is typed.
    pub(super) fn is_plain_pause(&mut self, spot: &Walk) -> Result<bool, Halt> {
        if !asks_for_enter(spot.screen()) {
            return Ok(false);
        }
        let Some(entered) = self.press(spot, "")?.filter(|walk| walk.is_waiting() && !walk.screen().is_blank()) else {
            return Ok(false);
        };
        for line in ["i", PHRASE] {
            let Some(walk) = self.press(spot, line)?.filter(Walk::is_waiting) else { return Ok(false) };
            if self.lab.repeatable && differ(&walk.screen().words(), &entered.screen().words(), &PHRASE.to_lowercase())
            {
                return Ok(false);
            }
        }
        Ok(!self.leads_back(spot, entered, "")?)
    }

    /// What kind of wait this is, given that it is no question.
    pub(super) fn navigate(&mut self, spot: &Walk) -> Result<Kind, Halt> {
        let (screen, passed) = (spot.screen(), spot.rounds.len());
        // A pause that follows every round has been met by then.
        if passed > Character::ALL.len() && screen.prompt().is_some_and(|prompt| AGAIN.within(prompt)) {
            return Ok(Kind::Closing);
        }
        let (mut way, mut circular, mut crashes) = (None, Vec::new(), false);
        for key in keys(screen, passed == 0) {
            let Some(walk) = self.press(spot, &key)? else { break };
            crashes |= key.is_empty() && walk.trouble().is_some();
            if walk.is_waiting() && !walk.screen().is_blank() {
                let asks_the_same = walk.screen().prompt() == screen.prompt();
                if !self.leads_back(spot, walk, &key)? {
                    way = Some(key);
                    break;
                }
                circular.push((asks_the_same, key));
            }
        }
        // What lies behind the start or a pause can end one game and not the next.
        let is_passable = spot.here() == 0 || (crashes && asks_for_enter(screen));
        let way = way.or_else(|| Some(circular.into_iter().min_by_key(|(asks_the_same, _)| *asks_the_same)?.1));
        Ok(match way.or(is_passable.then(String::new)) {
            None => Kind::DeadEnd,
            Some(key) if passed == 0 => Kind::Opening(key),
            Some(key) if key.is_empty() => Kind::Pause(key),
            // A choice that first comes so late is likelier to follow a short game than to be part of one.
            Some(_) if passed + 1 >= self.length && Character::suggested_by(screen).is_empty() => Kind::Closing,
            Some(_) if AGAIN.within(screen.text()) => Kind::Closing,
            Some(key) => Kind::Pause(key),
        })
    }

    fn press(&mut self, spot: &Walk, key: &str) -> Result<Option<Walk>, Halt> {
        let Some(mut walk) = self.fork(spot)? else { return Ok(None) };
        self.lab.say(&mut walk, key)?;
        Ok(Some(walk))
    }

    /// Whether a key only has the question asked again, at once or after a page of rules.
    fn leads_back(&mut self, spot: &Walk, pressed: Walk, key: &str) -> Result<bool, Halt> {
        let mut again = pressed.clone();
        self.lab.say(&mut again, key)?;
        if again.is_waiting() && again.screen().text() == pressed.screen().text() {
            return Ok(true);
        }
        let Some(mut after) = (if key.is_empty() { None } else { self.press(spot, key)? }) else { return Ok(false) };
        self.lab.say(&mut after, "")?;
        let menu: HashSet<_> = spot.screen().lines().map(shape).collect();
        Ok(after.is_waiting()
            && !after.screen().is_blank()
            && after.screen().lines().all(|it| menu.contains(&shape(it))))
    }

    /// What to type, without an experiment, to see what lies behind a wait.
    pub(super) fn likely_key(&self, screen: &Screen) -> &'static str {
        let prompt = screen.prompt().unwrap_or_default();
        if (prompt.contains("y/n") || prompt.contains("yes/no")) && !AGAIN.within(prompt) { "y" } else { "" }
    }

    /// Goes on through the pauses of an ending, and stops short of a new game.
    pub fn see_out(&mut self, walk: &mut Walk) -> Result<(), Halt> {
        for _ in 0..MOST_CLOSING_WAITS {
            if !walk.is_waiting() || walk.screen().prompt().is_some_and(|prompt| AGAIN.within(prompt)) {
                break;
            }
            let mut onward = walk.clone();
            self.lab.say(&mut onward, "")?;
            let is_new_game = onward.is_waiting() && {
                let afresh = Walk { rounds: Vec::new(), ..onward.clone() };
                matches!(self.recognise(&afresh), Some(Kind::Question(_) | Kind::Opening(_)))
            };
            if is_new_game || (onward.trouble().is_some() && onward.screen().is_blank()) {
                break;
            }
            *walk = onward;
        }
        Ok(())
    }
}

pub fn asks_for_enter(screen: &Screen) -> bool {
    let has_task = |prompt| Character::ALL.iter().any(|character| character.has_task_in(prompt));
    screen.prompt().is_some_and(|prompt| PAUSE.within(prompt) && !has_task(prompt))
}

/// What a wait might take, the likeliest first.
fn keys(screen: &Screen, is_opening: bool) -> Vec<String> {
    let tokens = |line: &str| -> Vec<String> {
        line.split(|character: char| !character.is_alphanumeric())
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .collect()
    };
    let lines: Vec<_> = screen.lines().rev().take(12).collect();
    let short = |line: &&str| tokens(line).into_iter().filter(|token| token.chars().count() == 1);
    let mut keys = vec![String::new()];
    keys.extend(lines.iter().filter(|line| START.within(line)).flat_map(short).filter(|key| key.parse::<u8>().is_ok()));
    keys.extend(USUAL_KEYS.map(str::to_owned));
    if is_opening {
        keys.extend(lines.iter().flat_map(short).flat_map(|key| [key.clone(), key.to_uppercase()]));
        let shown = screen.shown.lines().rev().filter(|line| !line.trim().is_empty());
        keys.extend(shown.take(4).flat_map(tokens));
    }
    let mut seen = HashSet::new();
    keys.retain(|key| seen.insert(key.clone()));
    keys.truncate(MOST_KEYS);
    keys
}
