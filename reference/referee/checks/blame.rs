//! Says whose fault it is when a game that was played rightly is not won.

use std::collections::{HashMap, HashSet};

use super::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blame {
    /// It was won too soon, or ended for no reason that belongs to one character.
    Rounds,
    Character(Asker),
    /// It stopped at what may be this character's question.
    Perhaps(Asker),
}

/// The games that were not won, each with what is to blame for that.
pub fn blames<'a>(history: &'a Journeys) -> Vec<(&'a PlayedGame, Blame)> {
    let endings = EndText::of_wins(history);
    let lines = endings.iter().flat_map(|it| &it.lines).filter(|line| line.is_time || line.could_announce_a_win());
    let winning = lines.map(|line| shape(line.text)).collect();
    let unwon = history.games.iter().filter(|game| !history.is_won(game) && game.count() <= ROUNDS);
    unwon.filter_map(|game| Some((game, blame(history, game, &winning)?))).collect()
}

fn blame(history: &Journeys, game: &PlayedGame, winning: &HashSet<u64>) -> Option<Blame> {
    let path = &game.path;
    let suggested = KnownAnswers::likeliest(path.screen());
    let looks_won = path.lines_since_answer().any(|line| winning.contains(&shape(line)));
    match game.finish {
        Finish::Abandoned | Finish::Endless => None,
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
            // The next character may have been shown, and the game lost or crashed before he asked.
            let (mid_game, last) = (history.mid_game_lines(), path.characters().last());
            let lines = || path.lines_since_answer().filter(|line| !winning.contains(&shape(line)));
            let is_shown = |it: &Asker| {
                lines().any(|line| it.has_task_in(line) || (last != Some(*it) && it.is_named_in(line)))
                    || (path.has_trouble() && history.missing().contains(it))
            };
            let has_loss = lines().any(|line| !mid_game.contains(&shape(line)));
            let others = OPPONENTS.into_iter().filter(|&it| Some(it) != last);
            let next = suggested.into_iter().chain(others).find(is_shown);
            if looks_won && !(has_loss && next.is_some()) {
                return (!has_other_rounds(game)).then_some(Blame::Rounds);
            }
            Some(next.or(last).map_or(Blame::Rounds, Blame::Character))
        }
    }
}

/// Whether its pauses make up the missing rounds, as a fourth character's would.
fn has_other_rounds(game: &PlayedGame) -> bool {
    let waits: usize = game.path.rounds.iter().map(|round| round.asked - round.opened).sum();
    game.count() + waits.saturating_sub(1) == ROUNDS
}

/// Checks that no right answer to this character stopped a game.
pub fn right_answers(history: &Journeys, character: Asker) -> Ruling {
    if let Some(verdict) = unreadable_amount(history).filter(|_| character == SMAUG) {
        return verdict;
    }
    let blames = blames(history);
    let shortest = |blame| blames.iter().filter(|it| it.1 == blame).map(|it| &it.0.path).min_by_key(|path| path.here());
    if let Some(path) = shortest(Blame::Character(character)) {
        let message = format!("Every answer in this game was right, but it did not get past {character}.");
        fail(&format!("{character} refused a right answer"), &message, LastRound(path))
    } else if let Some(path) = shortest(Blame::Perhaps(character)) {
        let message =
            format!("No answer that was tried got past this question. Is it {character}'s, and can it be answered?");
        review("could not be played", &message, LastRound(path))
    } else if history.missing().contains(&character) {
        blocked(history)
    } else {
        PASS
    }
}

/// A review, when Smaug says something new each time but no number in it changes.
pub fn unreadable_amount(history: &Journeys) -> Option<Ruling> {
    let points: Vec<_> = history.meetings(SMAUG).map(|(path, round)| path.until(round.asked)).collect();
    let point = points.first().filter(|_| !history.player.is_proved(SMAUG))?;
    let mut values: HashMap<u64, HashSet<u64>> = HashMap::new();
    for number in points.iter().flat_map(shown_numbers).filter(|number| number.value > ROUNDS as u64) {
        values.entry(number.place).or_default().insert(number.value);
    }
    let screens: HashSet<_> = points.iter().map(|point| point.screen().features()).collect();
    (values.values().all(|values| values.len() < 3) && 10 * screens.len() > 8 * points.len()).then(|| {
        let message = "Smaug's amount is not written in digits or in English words, so he could not be paid.";
        review("could not be played", message, Since(point, point.opened()))
    })
}

/// The verdict on a case that could not be tried: skipped if a failure explains that, and otherwise a review.
pub fn blocked(history: &Journeys) -> Ruling {
    if let Some(verdict) = unreadable_amount(history) {
        return verdict;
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
            return review("could not be played", message, Since(path, path.opened()));
        }
        _ => {
            let message = format!("None of {} games suited this case.", history.games.len());
            return review("could not be tried", &message, Nothing);
        }
    };
    not_tried(Status::Skipped, cause)
}
