//! Gets past the waits that are no character's question: the start, menus, names and pauses.

use super::player::Player;
use super::{AnswerBook, Wait};
use crate::play::reading::{AGAIN, PAUSE, ScreenText};
use crate::play::waits::{is_refused, keys, returns_to};
use crate::play::{GamePath, PlayResult};

const MOST_CLOSING_WAITS: usize = 3;

/// Whether the wait asks for Enter, and really goes on alike whatever is typed.
pub fn is_plain_pause<R: AnswerBook>(player: &Player<R>, point: &GamePath) -> PlayResult<bool> {
    if !asks_for_enter::<R>(point.screen()) {
        return Ok(false);
    }
    let press = |line: &str| player.try_move(point, &line);
    let Some(entered) = press("")?.filter(GamePath::asks_for_more) else { return Ok(false) };
    for line in R::PROBES {
        let Some(path) = press(line)?.filter(GamePath::is_waiting) else { return Ok(false) };
        if player.replies_differ(&path, &entered, &R::PROBES.join(" ").to_lowercase()) {
            return Ok(false);
        }
    }
    Ok(!leads_back(player, point, entered, "")?)
}

/// What kind of wait this is, given that it is no question.
pub fn classify<R: AnswerBook>(player: &Player<R>, point: &GamePath) -> PlayResult<Wait> {
    let (screen, passed) = (point.screen(), point.rounds.len());
    // A pause that follows every round would be known by now, so this "again" is not one.
    if passed > R::CHARACTERS.len() && screen.asks(AGAIN) {
        return Ok(Wait::Closing);
    }
    let (mut way, mut circular, mut crashes) = (None, Vec::new(), false);
    for key in keys(screen, passed == 0) {
        let Some(path) = player.try_move(point, &key.as_str())? else { break };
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
    let is_passable = point.here() == 0 || (crashes && asks_for_enter::<R>(screen));
    let way = way.or_else(|| Some(circular.into_iter().min_by_key(|(asks_the_same, _)| *asks_the_same)?.1));
    Ok(match way.or(is_passable.then(String::new)) {
        None => Wait::DeadEnd,
        Some(key) if passed == 0 => Wait::Opening(key),
        Some(key) if key.is_empty() => Wait::Pause(key),
        // A choice that first comes so late is likelier to follow a short game than to be part of one.
        Some(_) if passed + 1 >= player.length && R::likeliest(screen).is_none() => Wait::Closing,
        Some(_) if AGAIN.within(&screen.text) => Wait::Closing,
        Some(key) => Wait::Pause(key),
    })
}

/// Whether a key only has the question asked again, at once or after a page of rules.
fn leads_back<R: AnswerBook>(player: &Player<R>, point: &GamePath, pressed: GamePath, key: &str) -> PlayResult<bool> {
    if is_refused(&player.driver, &pressed)? {
        return Ok(true);
    }
    let pressed = if key.is_empty() { None } else { player.try_move(point, &key)? };
    pressed.map_or(Ok(false), |pressed| returns_to(&player.driver, point.screen(), &pressed))
}

/// Goes on through the pauses of an ending, and stops short of a new game.
pub fn finish_ending<R: AnswerBook>(player: &Player<R>, path: &mut GamePath) -> PlayResult<()> {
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

pub fn asks_for_enter<R: AnswerBook>(screen: &ScreenText) -> bool {
    screen.asks(PAUSE) && !R::any_task_asked(screen)
}
