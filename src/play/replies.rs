//! Gives several answers at the same point of the same game, and tells which get the same reply.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::reading::{AGAIN, PAUSE};
use super::waits::asks_yes_or_no;
use super::{Driver, GamePath, PlayResult};

/// A secret that no pattern in the replies leads to is looked for among at most so many numbers.
pub const MOST_TRIED: u64 = 1000;

/// Whether two forks were treated alike, whose answers are at this step. Numbers, spacing and echoes do not count.
fn are_alike(one: &GamePath, other: &GamePath, step: usize) -> bool {
    let mut typed = [one, other].map(|path| path.steps.get(step).map_or(String::new(), |it| it.typed.to_lowercase()));
    typed.sort_by_key(|line| std::cmp::Reverse(line.len()));
    let state = |path: &GamePath| (path.is_waiting(), path.has_trouble(), marks(&path.screen().text, &typed));
    state(one) == state(other)
}

/// What is left of a text without either answer.
fn marks(text: &str, typed: &[String]) -> Vec<char> {
    let rest = typed.iter().fold(text.to_owned(), |text, line| text.replace(line, ""));
    let mut marks: Vec<_> = rest.chars().filter(|it| !it.is_whitespace() && !it.is_numeric() && *it != '-').collect();
    // Blanks may be dashes, which are otherwise signs.
    marks.extend(rest.split('-').skip(1).filter(|after| !after.starts_with(char::is_numeric)).map(|_| '-'));
    // A letter that is struck from an alphabet leaves its gap in another place.
    if typed.iter().all(|line| line.chars().count() == 1 && line.starts_with(char::is_alphabetic)) {
        marks.sort_unstable();
    }
    marks
}

/// The indices of the forks that were treated alike, in the order of the first of each.
pub fn group(point: &GamePath, forks: &[GamePath]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, fork) in forks.iter().enumerate() {
        match groups.iter_mut().find(|group| are_alike(&forks[group[0]], fork, point.here() + 1)) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}

/// Like [`group`]. Forks that are all alike so far first go on through a pause, as the reply may come after it.
pub fn group_past_pause(driver: &Driver<'_>, point: &GamePath, forks: &mut [GamePath]) -> PlayResult<Vec<Vec<usize>>> {
    let groups = group(point, forks);
    let screen = forks.first().filter(|_| groups.len() == 1).map(GamePath::screen);
    let key = match screen.filter(|screen| screen.prompt_shape() != point.screen().prompt_shape()) {
        Some(screen) if asks_yes_or_no(screen) && !screen.asks(AGAIN) => "n",
        Some(screen) if screen.asks(PAUSE) => "",
        _ => return Ok(groups),
    };
    forks.iter_mut().try_for_each(|fork| driver.type_line(fork, key))?;
    Ok(group(point, forks))
}

/// The one number that is treated unlike all the others at this point. `is_over` tells whether a fork's game is.
pub fn find_secret(
    driver: &Driver<'_>,
    point: &GamePath,
    range: RangeInclusive<i64>,
    is_over: &mut dyn FnMut(&GamePath) -> PlayResult<bool>,
) -> PlayResult<Option<i64>> {
    let try_number = |number: i64| driver.typed(point, &number.to_string()).and_then(GamePath::unless_broken);
    let (least, most) = range.clone().into_inner();
    let mut tried = BTreeMap::from([(least, try_number(least)?), (most, try_number(most)?)]);
    // Hints change at the secret, so only a stretch whose ends are treated differently is split.
    let mut stretches = vec![(least, most)];
    while let Some((low, high)) = stretches.pop().filter(|_| tried.len() < MOST_TRIED as usize) {
        if low.abs_diff(high) > 1 && !are_alike(&tried[&low], &tried[&high], point.here() + 1) {
            let middle = low.midpoint(high);
            tried.insert(middle, try_number(middle)?);
            stretches.extend([(low, middle), (middle, high)]);
        }
    }
    if let Some(secret) = odd_one_out(point, &tried, is_over)? {
        return Ok(Some(secret));
    }
    for number in range.take(MOST_TRIED as usize) {
        tried.insert(number, try_number(number)?);
    }
    odd_one_out(point, &tried, is_over)
}

fn odd_one_out(
    point: &GamePath,
    tried: &BTreeMap<i64, GamePath>,
    is_over: &mut dyn FnMut(&GamePath) -> PlayResult<bool>,
) -> PlayResult<Option<i64>> {
    let (numbers, forks): (Vec<_>, Vec<_>) = tried.clone().into_iter().unzip();
    let groups = group(point, &forks);
    let (mut lone, mut ending) = (Vec::new(), Vec::new());
    for (place, members) in groups.iter().enumerate().filter(|(_, members)| members.len() == 1) {
        lone.push(place);
        ending.extend(is_over(&forks[members[0]])?.then_some(place));
    }
    // Next to an end of the range, a hint is given for one number alone too.
    let place = match (&ending[..], &lone[..]) {
        ([place], _) | (_, [place]) => Some(*place),
        _ => (groups.len() == 3 && lone.contains(&1)).then_some(1),
    };
    Ok(place.map(|place| numbers[groups[place][0]]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alike([one, other]: [(&str, &str); 2]) -> bool {
        let typed = [one.0.to_owned(), other.0.to_owned()];
        marks(one.1, &typed) == marks(other.1, &typed)
    }

    #[test]
    fn echoes_and_numbers_make_no_difference() {
        assert!(alike([("-7", "-7 is too low, 4 left"), ("12", "12 is too low, 3 left")]));
        assert!(alike([("a", "no a. guess a letter of _bc"), ("c", "no c. guess a letter of ab_")]));
    }

    #[test]
    fn words_and_blanks_do() {
        assert!(!alike([("7", "too low, go higher"), ("12", "too high, go lower")]));
        assert!(!alike([("a", "_ a _"), ("z", "_ _ _")]));
        assert!(!alike([("a", "-a-"), ("z", "---")]));
    }
}
