//! Says whose fault it is when a game that was played rightly is not won.

use std::collections::{HashMap, HashSet};

use super::ending::Ending;

use crate::reference::referee::character::{Character, ROUNDS};
use crate::reference::referee::playing::{Finish, Kind, Played, Proof, Study, figures};
use crate::reference::referee::reading::screen::shape;
use crate::reference::referee::verdict::{LastRound, Nothing, Since, Verdict, fail, review, skipped};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blame {
    /// It was won too soon, or ended for no reason that belongs to one character.
    Rounds,
    Character(Character),
    /// It stopped at what may be this character's question.
    Perhaps(Character),
}

pub fn blames<'a>(study: &'a Study<'_>) -> Vec<(&'a Played, Blame)> {
    let endings = Ending::of_wins(study);
    let lines = endings.iter().flat_map(|ending| &ending.lines);
    let winning =
        lines.filter(|line| line.is_time || line.could_announce_a_win()).map(|line| shape(line.text)).collect();
    let unwon = study.games.iter().filter(|game| !study.is_won(game) && game.count() <= ROUNDS);
    unwon.filter_map(|game| Some((game, blame(study, game, &winning)?))).collect()
}

fn blame(study: &Study<'_>, game: &Played, winning: &HashSet<u64>) -> Option<Blame> {
    let walk = &game.walk;
    let suggested = Character::suggested_by(walk.screen()).first().copied();
    let looks_won = walk.aftermath().any(|line| winning.contains(&shape(line)));
    match game.finish {
        Finish::Abandoned | Finish::Endless => None,
        Finish::DeadEnd if looks_won => Some(Blame::Rounds),
        // A wait that is none of the three's is a fourth character's, which is not graded.
        Finish::DeadEnd => suggested.filter(|it| it.has_task_in(walk.screen().text())).map(Blame::Perhaps),
        Finish::Stuck => {
            let (round, spot) = (walk.rounds.last()?, walk.until(walk.last_asked()));
            let (character, memory) = (round.character, &study.player.memory);
            let is_his = memory.by_signature(&spot) == Some(&Kind::Question(character))
                || Character::suggested_by(spot.screen()).first() == Some(&character);
            let knew_answer = character != Character::Smaug
                || study.player.proof(character) == Proof::None
                || memory.amount(&spot).is_some();
            Some(if is_his && knew_answer { Blame::Character(character) } else { Blame::Perhaps(character) })
        }
        Finish::Ended { .. } if game.count() >= study.player.length => None,
        Finish::Ended { .. } => {
            // The next character may have been shown, and the game lost or crashed before he asked.
            let mid_game = study.mid_game_lines();
            let is_shown = |it: &Character| {
                let is_other = walk.characters().last() != Some(*it);
                let mut lines = walk.aftermath().filter(|line| !winning.contains(&shape(line)));
                lines.any(|line| it.has_task_in(line) || (is_other && it.is_named_in(line)))
                    || (walk.trouble().is_some() && study.missing().contains(it))
            };
            let has_loss = walk.aftermath().any(|it| !winning.contains(&shape(it)) && !mid_game.contains(&shape(it)));
            let others = Character::ALL.into_iter().filter(|&it| Some(it) != walk.characters().last());
            let next = suggested.into_iter().chain(others).find(is_shown);
            match next.or(walk.characters().last()) {
                _ if looks_won && !(has_loss && next.is_some()) => (!has_other_rounds(game)).then_some(Blame::Rounds),
                Some(character) => Some(Blame::Character(character)),
                None => Some(Blame::Rounds),
            }
        }
    }
}

/// Whether its pauses make up the missing rounds, as a fourth character's would.
fn has_other_rounds(game: &Played) -> bool {
    let waits: usize = game.walk.rounds.iter().map(|round| round.asked - round.opened).sum();
    game.count() + waits.saturating_sub(1) == ROUNDS
}

/// No right answer to this character ended a game.
pub fn right_answers(study: &Study<'_>, character: Character) -> Verdict {
    if let Some(verdict) = unreadable_amount(study).filter(|_| character == Character::Smaug) {
        return verdict;
    }
    let blames = blames(study);
    let shortest =
        |wanted| blames.iter().filter(|(_, blame)| *blame == wanted).map(|(it, _)| &it.walk).min_by_key(|it| it.here());
    if let Some(walk) = shortest(Blame::Character(character)) {
        let message = format!("Every answer in this game was right, but it did not get past {character}.");
        fail(&format!("{character} refused a right answer"), &message, LastRound(walk))
    } else if let Some(walk) = shortest(Blame::Perhaps(character)) {
        let message =
            format!("No answer that was tried got past this question. Is it {character}'s, and can it be answered?");
        review("could not be played", &message, LastRound(walk))
    } else if study.missing().contains(&character) {
        blocked(study)
    } else {
        Verdict::PASS
    }
}

/// A review, when Smaug says something new each time but no number in it changes.
pub fn unreadable_amount(study: &Study<'_>) -> Option<Verdict> {
    let meetings = study.rounds().filter(|(_, round)| round.character == Character::Smaug);
    let spots: Vec<_> = meetings.map(|(walk, round)| walk.until(round.asked)).collect();
    let spot = spots.first().filter(|_| study.player.proof(Character::Smaug) == Proof::None)?;
    let mut values: HashMap<u64, HashSet<u64>> = HashMap::new();
    for figure in spots.iter().flat_map(figures).filter(|figure| figure.value > ROUNDS as u64) {
        values.entry(figure.slot).or_default().insert(figure.value);
    }
    let screens: HashSet<_> = spots.iter().map(|spot| spot.screen().features()).collect();
    (values.values().all(|values| values.len() < 3) && 10 * screens.len() > 8 * spots.len()).then(|| {
        let message = "Smaug's amount is not written in digits or in English words, so he could not be paid.";
        review("could not be played", message, Since(spot, spot.opened()))
    })
}

/// The verdict on a case that could not be tried: skipped if a failure explains that, and else a review.
pub fn blocked(study: &Study<'_>) -> Verdict {
    if let Some(verdict) = unreadable_amount(study) {
        return verdict;
    }
    let culprit = blames(study).into_iter().find(|(_, blame)| !matches!(blame, Blame::Perhaps(_)));
    let pairs = || study.games.iter().flat_map(|game| game.walk.rounds.windows(2));
    let dead_end = study.games.iter().find(|game| game.finish == Finish::DeadEnd);
    match (culprit, study.missing().first()) {
        (Some((_, Blame::Character(character))), _) => {
            skipped(&format!("a right answer does not get past {character}"))
        }
        (Some(_), _) => skipped("the game ends too soon"),
        (_, Some(character)) if dead_end.is_none() => skipped(&format!("{character} never appears")),
        _ if study.fixed_order.is_some() => skipped("every game is the same"),
        _ if !study.checks_answers() && study.player.lab.repeatable => skipped("no wrong answer ever loses the game"),
        _ if study.player.length != ROUNDS || study.games.iter().any(|game| game.count() > ROUNDS) => {
            skipped("the game does not have ten rounds")
        }
        _ if pairs().count() > 100
            && pairs().map(|it| it[0].character == it[1].character).collect::<HashSet<_>>().len() == 1 =>
        {
            skipped("the characters are not picked afresh for each round")
        }
        _ => match dead_end {
            Some(Played { walk, .. }) => {
                review("could not be played", "Nothing that was typed got past this point.", Since(walk, walk.opened()))
            }
            None => {
                review("could not be tried", &format!("None of {} games suited this case.", study.games.len()), Nothing)
            }
        },
    }
}
