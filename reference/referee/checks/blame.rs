//! Says whose fault it is when a game that was played rightly is not won.

use std::collections::{HashMap, HashSet};

use super::prelude::*;

const CRASHES_FOR_A_PATTERN: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blame {
    /// It was won too soon, or ended for no reason that belongs to one character.
    Rounds,
    Character(Character),
    /// It stopped at what may be this character's question.
    Perhaps(Character),
}

/// The games that were not won, each with what is to blame for that.
pub fn blames<'a>(history: &'a GameHistory) -> Vec<(&'a PlayedGame, Blame)> {
    let endings = EndText::of_wins(history);
    let lines = endings.iter().flat_map(|it| &it.lines).filter(|line| line.is_time || line.could_announce_a_win());
    let winning = lines.map(|line| shape(line.text)).collect();
    let unwon = history.games.iter().filter(|game| !history.is_won(game) && game.count() <= ROUNDS);
    unwon.filter_map(|game| Some((game, blame(history, game, &winning)?))).collect()
}

fn blame(history: &GameHistory, game: &PlayedGame, winning: &HashSet<u64>) -> Option<Blame> {
    let path = &game.path;
    let suggested = KnownAnswers::likeliest(path.screen());
    let looks_won = path.lines_since_answer().any(|line| winning.contains(&shape(line)));
    match game.finish {
        Finish::Abandoned | Finish::Endless => None,
        _ if history.crashes().any(|it| std::ptr::eq(it, game)) => Some(blame_for_crash(history, path)),
        Finish::DeadEnd if looks_won => Some(Blame::Rounds),
        // A wait that is none of the three's is a fourth character's, which is not graded.
        Finish::DeadEnd => suggested.filter(|it| it.has_task_in(&path.screen().text)).map(Blame::Perhaps),
        Finish::Stuck => {
            let (round, point) = (path.rounds.last()?, path.until(path.last_asked()));
            let (character, memory) = (round.character, &history.player.memory);
            let is_his = memory.by_signature(&point) == Some(&Wait::Question(character))
                || KnownAnswers::likeliest(point.screen()) == Some(character);
            let needs_amount = character == SMAUG && history.player.is_proved(character);
            let knew_answer = !needs_amount || memory.amount(&point).is_some();
            Some(if is_his && knew_answer { Blame::Character(character) } else { Blame::Perhaps(character) })
        }
        Finish::Ended | Finish::ProvedEnd if game.count() >= history.player.length => None,
        Finish::Ended | Finish::ProvedEnd => {
            // The next character may have been shown, and the game lost before he asked.
            let (mid_game, last) = (history.mid_game_lines(), path.characters().last());
            let lines = || path.lines_since_answer().filter(|line| !winning.contains(&shape(line)));
            let is_shown = |it: &Character| {
                lines().any(|line| it.has_task_in(line) || (last != Some(*it) && it.is_named_in(line)))
            };
            let has_loss = lines().any(|line| !mid_game.contains(&shape(line)));
            let others = CHARACTERS.into_iter().filter(|&it| Some(it) != last);
            let next = suggested.into_iter().chain(others).find(is_shown);
            if looks_won && !(has_loss && next.is_some()) {
                return (!has_other_rounds(game)).then_some(Blame::Rounds);
            }
            Some(next.or(last).map_or(Blame::Rounds, Blame::Character))
        }
    }
}

/// A crash is charged to whoever was about to appear, or to the character whom every crash follows.
fn blame_for_crash(history: &GameHistory, path: &GamePath) -> Blame {
    let last = path.characters().last();
    let lasts: Vec<_> = history.crashes().map(|game| game.path.characters().last()).collect();
    let shared = last.filter(|_| lasts.len() >= CRASHES_FOR_A_PATTERN && lasts.iter().all(|it| *it == last));
    // The opening may name all three, and a reply the character who was just passed.
    let appears = |it: &Character, path: &GamePath| {
        KnownAnswers::likeliest(path.screen()) == Some(*it) && path.characters().last().is_some_and(|last| last != *it)
    };
    let shown =
        KnownAnswers::likeliest(path.screen()).filter(|it| history.crashes().any(|game| appears(it, &game.path)));
    let missing = Some(history.missing()).filter(|all| all.len() == 1).map(|all| all[0]);
    missing.or(shared).or(shown).map_or(Blame::Rounds, Blame::Character)
}

/// Whether its pauses make up the missing rounds, as a fourth character's would.
fn has_other_rounds(game: &PlayedGame) -> bool {
    let waits: usize = game.path.rounds.iter().map(|round| round.asked - round.opened).sum();
    game.count() + waits.saturating_sub(1) == ROUNDS
}

/// Checks that no right answer to this character stopped a game.
pub fn right_answers(history: &GameHistory, character: Character) -> Ruling {
    if let Some(ruling) = unreadable_amount(history).filter(|_| character == SMAUG) {
        return ruling;
    }
    let blames = blames(history);
    let shortest = |blame| blames.iter().filter(|it| it.1 == blame).map(|it| &it.0.path).min_by_key(|path| path.here());
    if let Some(path) = shortest(Blame::Character(character)) {
        let is_first = |path: &GamePath| path.characters().filter(|it| *it == character).count() < 2;
        let mut stopped = blames.iter().filter(|it| it.1 == Blame::Character(character)).map(|it| &it.0.path);
        let is_later_only = character == SMAUG && !stopped.any(|path| is_first(path) || path.has_trouble());
        let advice = if is_later_only {
            " He can be paid the first time, so start the total from 0 at each meeting."
        } else {
            ""
        };
        let message = format!("Every answer in this game was right, but it did not get past {character}.{advice}");
        fail(&format!("{character} refused a right answer"), &message, LastRound(path))
    } else if let Some(path) = shortest(Blame::Perhaps(character)) {
        let message =
            format!("No answer that was tried got past this question. Is it {character}'s, and can it be answered?");
        unplayable(&message, LastRound(path))
    } else if history.missing().contains(&character) {
        blocked(history)
    } else {
        PASS
    }
}

/// A review, when Smaug says something new each time but no number in it changes.
pub fn unreadable_amount(history: &GameHistory) -> Option<Ruling> {
    let points: Vec<_> = history.meetings(SMAUG).map(|(path, round)| path.until(round.asked)).collect();
    let point = points.first().filter(|_| !history.player.is_proved(SMAUG))?;
    let mut values: HashMap<u64, HashSet<u64>> = HashMap::new();
    for number in points.iter().flat_map(shown_numbers).filter(|number| number.value > ROUNDS as u64) {
        values.entry(number.place).or_default().insert(number.value);
    }
    let screens: HashSet<_> = points.iter().map(|point| point.screen().features()).collect();
    (values.values().all(|values| values.len() < 3) && 10 * screens.len() > 8 * points.len()).then(|| {
        let message = "Smaug's amount is not written in digits or in English words, so he could not be paid.";
        unplayable(message, Since(point, point.opened()))
    })
}

/// The ruling on a case that could not be tried: skipped if a failure explains that, and otherwise a review.
pub fn blocked(history: &GameHistory) -> Ruling {
    if let Some(ruling) = unreadable_amount(history) {
        return ruling;
    }
    let culprit = blames(history).into_iter().map(|(_, blame)| blame).find(|it| !matches!(it, Blame::Perhaps(_)));
    let pairs = history.games.iter().flat_map(|game| game.path.rounds.windows(2));
    let repeats: Vec<_> = pairs.map(|pair| pair[0].character == pair[1].character).collect();
    let is_patterned = repeats.len() > 100 && repeats.iter().all(|&repeat| repeat == repeats[0]);
    let is_miscounted = history.player.length != ROUNDS || history.games.iter().any(|game| game.count() > ROUNDS);
    let dead_end = history.games.iter().find(|game| game.finish == Finish::DeadEnd);
    let cause = match (culprit, history.missing().first(), dead_end) {
        (Some(Blame::Character(character)), ..) => &format!("a right answer does not get past {character}"),
        (Some(_), ..) => "the game ends too soon",
        (_, Some(character), None) => &format!("{character} never appears"),
        _ if history.fixed_order.is_some() => "every game is the same",
        _ if !history.checks_answers() && history.repeats() => "no wrong answer ever loses the game",
        _ if is_miscounted => "the game does not have ten rounds",
        _ if is_patterned => "the characters are not picked afresh for each round",
        (.., Some(PlayedGame { path, .. })) => {
            let message = "Nothing that was typed got past this point.";
            return unplayable(message, Since(path, path.opened()));
        }
        _ => {
            let message = format!("None of {} games suited this case.", history.games.len());
            return review("could not be tried", &message, Nothing);
        }
    };
    not_tried(Status::Skipped, cause)
}
