//! Tells the waits that are no question of the game, and finds what gets past them.

use std::collections::HashSet;

use super::reading::{START, ScreenText, shape};
use super::{Driver, GamePath, PlayResult};

/// What answers a menu, a question or a request for a name. Digits come first: they never upset `scanf`.
pub const USUAL_KEYS: [&str; 8] = ["", "1", "y", "yes", "s", "j", "o", "Alex"];
const MOST_KEYS: usize = 40;

/// What a wait might take, the likeliest first.
pub fn keys(screen: &ScreenText, is_opening: bool) -> Vec<String> {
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

/// Whether the prompt spells out a choice of yes or no.
pub fn asks_yes_or_no(screen: &ScreenText) -> bool {
    let letters = |prompt: &str| prompt.replace(" or ", "/").replace(|it: char| !it.is_alphabetic() && it != '/', "");
    screen.prompt().map(letters).is_some_and(|prompt| prompt.contains("y/n") || prompt.contains("yes/no"))
}

/// Whether the key that led here gets the same screen once more, as one that is refused does.
pub fn is_refused(driver: &Driver<'_>, pressed: &GamePath) -> PlayResult<bool> {
    let again = driver.typed(pressed, &pressed.last().typed)?;
    Ok(again.is_waiting() && again.screen().text == pressed.screen().text)
}

/// Whether Enter leads from here back to a menu, as it does from a page of rules.
pub fn returns_to(driver: &Driver<'_>, menu: &ScreenText, pressed: &GamePath) -> PlayResult<bool> {
    let (after, menu) = (driver.typed(pressed, "")?, HashSet::<_>::from_iter(menu.lines().map(shape)));
    Ok(after.asks_for_more() && after.screen().lines().all(|line| menu.contains(&shape(line))))
}
