//! Gets past the waits that are no character's question: the start, menus, names and pauses.

use std::collections::HashSet;

use super::{GamePath, Move, PlayResult, Player, Wait};
use crate::reference::referee::opponent::{Opponent, PHRASE};
use crate::reference::referee::reading::{AGAIN, PAUSE, START, ScreenText, differ, shape};

/// What answers a menu, a question or a request for a name. Digits come first: they never upset `scanf`.
pub const USUAL_KEYS: [&str; 8] = ["", "1", "y", "yes", "s", "j", "o", "Frodo"];
const MOST_KEYS: usize = 40;
const MOST_CLOSING_WAITS: usize = 3;

/// Whether the wait asks for Enter, and really goes on alike whatever is typed.
pub fn is_plain_pause(player: &Player, point: &GamePath) -> PlayResult<bool> {
    if !asks_for_enter(point.screen()) {
        return Ok(false);
    }
    let press = |line| player.try_move(point, &Move::line(line));
    let Some(entered) = press("")?.filter(GamePath::asks_for_more) else { return Ok(false) };
    for line in ["i", PHRASE] {
        let Some(path) = press(line)?.filter(GamePath::is_waiting) else { return Ok(false) };
        if player.driver.repeatable && differ(&path.screen().words(), &entered.screen().words(), &PHRASE.to_lowercase())
        {
            return Ok(false);
        }
    }
    Ok(!leads_back(player, point, entered, "")?)
}

/// What kind of wait this is, given that it is no question.
pub fn classify(player: &Player, point: &GamePath) -> PlayResult<Wait> {
    let (screen, passed) = (point.screen(), point.rounds.len());
    // A pause that follows every round would be known by now, so this "again" is not one.
    if passed > Opponent::ALL.len() && screen.asks(AGAIN) {
        return Ok(Wait::Closing);
    }
    let (mut way, mut circular, mut crashes) = (None, Vec::new(), false);
    for key in keys(screen, passed == 0) {
        let Some(path) = player.try_move(point, &Move::line(&key))? else { break };
        crashes |= key.is_empty() && path.has_trouble();
        if path.asks_for_more() {
            let asks_the_same = path.screen().prompt() == screen.prompt();
            if !leads_back(player, point, path, &key)? {
                way = Some(key);
                break;
            }
            circular.push((asks_the_same, key));
        }
    }
    // If this game ends right after the start or a pause, the next one may still go on.
    let is_passable = point.here() == 0 || (crashes && asks_for_enter(screen));
    let way = way.or_else(|| Some(circular.into_iter().min_by_key(|(asks_the_same, _)| *asks_the_same)?.1));
    Ok(match way.or(is_passable.then(String::new)) {
        None => Wait::DeadEnd,
        Some(key) if passed == 0 => Wait::Opening(key),
        Some(key) if key.is_empty() => Wait::Pause(key),
        // A choice that first comes so late is likelier to follow a short game than to be part of one.
        Some(_) if passed + 1 >= player.length && Opponent::likeliest(screen).is_none() => Wait::Closing,
        Some(_) if AGAIN.within(&screen.text) => Wait::Closing,
        Some(key) => Wait::Pause(key),
    })
}

/// Whether a key only has the question asked again, at once or after a page of rules.
fn leads_back(player: &Player, point: &GamePath, pressed: GamePath, key: &str) -> PlayResult<bool> {
    let again = player.driver.typed(&pressed, key)?;
    if again.is_waiting() && again.screen().text == pressed.screen().text {
        return Ok(true);
    }
    let pressed = if key.is_empty() { None } else { player.try_move(point, &Move::line(key))? };
    let Some(pressed) = pressed else { return Ok(false) };
    let after = player.driver.typed(&pressed, "")?;
    let menu: HashSet<_> = point.screen().lines().map(shape).collect();
    Ok(after.asks_for_more() && after.screen().lines().all(|line| menu.contains(&shape(line))))
}

/// Goes on through the pauses of an ending, and stops short of a new game.
pub fn finish_ending(player: &Player, path: &mut GamePath) -> PlayResult<()> {
    for _ in 0..MOST_CLOSING_WAITS {
        if !path.is_waiting() || path.screen().asks(AGAIN) {
            break;
        }
        let onward = player.driver.typed(path, "")?;
        let is_new_game = onward.is_waiting()
            && matches!(player.recognise(&onward.as_new_game()), Some(Wait::Question(_) | Wait::Opening(_)));
        if is_new_game || (onward.has_trouble() && onward.screen().is_blank()) {
            break;
        }
        *path = onward;
    }
    Ok(())
}

pub fn asks_for_enter(screen: &ScreenText) -> bool {
    screen.asks(PAUSE) && !Opponent::any_task_asked(screen)
}

/// What a wait might take, the likeliest first.
fn keys(screen: &ScreenText, is_opening: bool) -> Vec<String> {
    fn tokens(line: &str) -> impl Iterator<Item = String> {
        line.split(|character: char| !character.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_owned)
    }
    let lines = || screen.lines().rev().take(12);
    let short = |line| tokens(line).filter(|token| token.chars().count() == 1);
    let mut keys = vec![String::new()];
    keys.extend(lines().filter(|line| START.within(line)).flat_map(short).filter(|key| key.parse::<u8>().is_ok()));
    keys.extend(USUAL_KEYS.map(str::to_owned));
    if is_opening {
        keys.extend(lines().flat_map(short).flat_map(|key| [key.clone(), key.to_uppercase()]));
        keys.extend(screen.shown.lines().rev().filter(|line| !line.trim().is_empty()).take(4).flat_map(tokens));
    }
    let mut seen = HashSet::new();
    keys.into_iter().filter(|key| seen.insert(key.clone())).take(MOST_KEYS).collect()
}
