//! Plays a scenario: finds a game that it fits, gives its answers there, and judges what came of them.

use super::blame::{self, blocked};
use super::dial::Dial;
use super::outcome::{Model, Outcome};
use super::{loss, outside};
use crate::reference::referee::character::{Character, total};
use crate::reference::referee::playing::{Finish, Halt, Played, Proof, Round, Study, Walk};
use crate::reference::referee::reading::vocabulary::LOST;
use crate::reference::referee::scenario::{Expect, Scenario};
use crate::reference::referee::verdict::{LastRound, Since, Status, Verdict, fail, pass_noting, status};

const GAMES_TO_FIT: usize = 300;
/// A game that fits, though not well, is used once so many more have been no better.
const GAMES_TO_FIT_WELL: usize = 30;

/// A round that a scenario answers, and which of that character's answers it gets.
pub type Part = (usize, usize);

/// How a scenario turned out.
pub struct Attempt {
    pub outcome: Outcome,
    /// Ends with the answer that the outcome is of.
    pub walk: Walk,
    /// The step from which the dialogue shows it.
    pub from: usize,
}

pub fn judge(study: &mut Study<'_>, scenario: &Scenario) -> Result<Verdict, Halt> {
    if study.missing().iter().any(|&character| scenario.answers_for(character) > 0) {
        return Ok(blocked(study));
    }
    if let Some(verdict) = blame::unreadable_amount(study).filter(|_| !scenario.smaug.is_empty()) {
        return Ok(verdict);
    }
    if !study.player.lab.repeatable {
        return outside::judge(study, scenario);
    }
    if let Some(amount) = scenario.smaug.first().and_then(|payment| payment.amount) {
        let game = Dial::game_asking_for(study, amount)?;
        study.games.extend(game);
    }
    let Some((game, parts)) = find_game(study, scenario)? else {
        let verdict = blocked(study);
        if scenario.between.is_none() || status(&verdict) != Status::Skipped {
            return Ok(verdict);
        }
        // Another fault rules out that order of rounds, which should not cost this requirement.
        let verdict = judge(study, &Scenario { between: None, ..scenario.clone() })?;
        return Ok(if verdict.passed() {
            pass_noting("No game had these rounds in the order wanted, so another order was used.")
        } else {
            verdict
        });
    };
    let (first, last) = (parts[0].0, parts[parts.len() - 1].0);
    let mut spot = Model { game: &game, index: first }.spot();
    let from = spot.here();
    for index in first..=last {
        let model = Model { game: &game, index };
        let part = parts.iter().find(|(round, _)| *round == index);
        let answer =
            part.map_or_else(|| model.round().answer.clone(), |&(_, nth)| lines(study, scenario, model.round(), nth));
        let walk = model.follow(study, &spot, answer)?;
        let outcome = model.outcome(study, &spot, &walk)?;
        if index < last && matches!(outcome, Outcome::Accepted | Outcome::Unclear) {
            spot = walk;
            continue;
        }
        let attempt = Attempt { outcome, walk, from };
        return match (scenario.expect, outcome) {
            (Expect::End, Outcome::Refused | Outcome::CarriedOn) => loss::judge(study, model, &attempt),
            (Expect::Lose, Outcome::Refused) if has_broken_down(&attempt.walk) => {
                // When every wrong answer does that, it is the ending that is at fault.
                let is_usual = model.follow(study, &spot, model.wrong_answer(study))?.trouble().is_some();
                Ok(if is_usual { Verdict::PASS } else { broke_down(&attempt) })
            }
            _ => Ok(verdict(study, scenario, &attempt)),
        };
    }
    Ok(blocked(study))
}

pub fn lines(study: &Study<'_>, scenario: &Scenario, round: &Round, nth: usize) -> Vec<String> {
    match round.character {
        Character::Gollum => vec![scenario.gollum[nth].clone()],
        Character::Gandalf => vec![scenario.gandalf[nth].clone()],
        Character::Smaug => study.player.habits.purse.lines(scenario.smaug[nth].counts(round.amount.unwrap_or(0))),
    }
}

/// A crash after the player was told of the loss is only an odd way to exit.
pub fn has_broken_down(walk: &Walk) -> bool {
    walk.trouble().is_some() && !walk.aftermath().any(|line| LOST.within(line))
}

pub fn broke_down(attempt: &Attempt) -> Verdict {
    let message =
        format!("{} is a wrong answer, so the game should say that the player lost.", described(&attempt.walk));
    fail("broke down on a wrong answer", &message, LastRound(&attempt.walk))
}

pub fn verdict(study: &Study<'_>, scenario: &Scenario, attempt: &Attempt) -> Verdict {
    let Attempt { outcome, walk, from } = attempt;
    let Some(round) = walk.rounds.last() else { return blocked(study) };
    let (character, answer) = (round.character, described(walk));
    match (scenario.expect, outcome) {
        (Expect::Pass, Outcome::Refused) => {
            let message = format!("{answer} is a right answer to {character}, but the game did not move on.");
            fail(&format!("{character} refused a right answer"), &message, Since(walk, *from))
        }
        (Expect::Lose, Outcome::Accepted) if !study.checks_answers() => blocked(study),
        (Expect::Lose, Outcome::Accepted) => {
            let message = format!("{answer} is a wrong answer here, but {character} let the player pass.");
            fail(&format!("{character} accepted a wrong answer"), &message, Since(walk, *from))
        }
        (Expect::End, Outcome::Accepted) if !study.checks_answers() => loss::went_on(walk),
        (Expect::End, Outcome::Accepted) => {
            pass_noting(&format!("{character} accepted this answer, so no loss followed."))
        }
        _ => match scenario.smaug.first().and_then(|payment| payment.amount) {
            Some(amount) if walk.rounds.iter().all(|round| round.amount != Some(amount)) => pass_noting(&format!(
                "Smaug could not be made to ask for {amount}, so the bills were fitted to another amount."
            )),
            _ => Verdict::PASS,
        },
    }
}

/// The last answer, to start a sentence with.
fn described(walk: &Walk) -> String {
    let Some(round) = walk.rounds.last() else { return String::new() };
    let counts: Vec<u64> = round.answer.iter().flat_map(|line| line.split([' ', ','])).flat_map(str::parse).collect();
    match (round.character, counts.try_into(), round.amount, round.answer.concat()) {
        (Character::Smaug, Ok(counts), Some(amount), _) => format!("Paying ${} for ${amount}", total(counts)),
        (Character::Smaug, Ok(counts), None, _) => format!("Paying ${}", total(counts)),
        (.., line) if line.is_empty() => "An empty line".to_owned(),
        (.., line) => format!("\"{line}\""),
    }
}

/// The rounds that a scenario answers, in order, if it skips so many meetings with each character.
pub fn parts(scenario: &Scenario, rounds: &[Round], skipped: usize) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    for character in Character::ALL {
        let meetings = || rounds.iter().enumerate().filter(|(_, round)| round.character == character);
        let wanted = scenario.answers_for(character);
        let own: Vec<Part> = meetings().skip(skipped).map(|(index, _)| index).zip(0..wanted).collect();
        // A vowel that was given earlier may be banned.
        let is_scripted =
            |line: &String| scenario.gollum.iter().any(|it| it.to_lowercase().contains(&line.to_lowercase()));
        let clashes = character == Character::Gollum
            && !scenario.gollum.is_empty()
            && (skipped + wanted > 5.max(wanted)
                || meetings().take(skipped).any(|(_, it)| it.answer.iter().any(is_scripted)));
        if own.len() < wanted || clashes {
            return None;
        }
        parts.extend(own);
    }
    parts.sort_unstable();
    let is_placed = match (scenario.between, &parts[..]) {
        (Some(between), [.., (one, _), (other, _)]) => {
            between.holds(rounds[one + 1..*other].iter().map(|it| it.character))
        }
        _ => true,
    };
    is_placed.then_some(parts)
}

/// What makes a place in a game a fair test of a scenario, the weightiest first.
fn merits(study: &Study<'_>, scenario: &Scenario, game: &Played, parts: &[Part]) -> [bool; 5] {
    let model = Model { game, index: parts[parts.len() - 1].0 };
    let character = model.round().character;
    let payments = parts.iter().map(|&(index, nth)| (&game.walk.rounds[index], nth));
    let mut payments = payments.filter(|(round, _)| round.character == Character::Smaug);
    let is_suited = payments.all(|(round, nth)| scenario.smaug[nth].suits(round.amount.unwrap_or(0)));
    let is_dialled = is_suited && scenario.smaug.iter().any(|payment| payment.amount.is_some());
    [
        // A chosen amount may be the very thing that a game is stuck on.
        model.next().is_some() || (is_dialled && game.finish == Finish::Stuck),
        is_suited,
        // Else moving on would look like asking again.
        scenario.expect == Expect::Pass || model.next().is_some_and(|next| next.character != character),
        // Else asking again would look like a new game.
        scenario.expect != Expect::End || model.index > 0,
        study.player.proof(character) >= Proof::Parted || study.is_won(game),
    ]
}

fn find_game(study: &mut Study<'_>, scenario: &Scenario) -> Result<Option<(Played, Vec<Part>)>, Halt> {
    let is_dialled = scenario.smaug.iter().any(|payment| payment.amount.is_some());
    let is_varied = study.fixed_order.is_none() || study.is_stirred();
    let (known, has_other_fault) = (study.games.len(), status(&blocked(study)) == Status::Skipped);
    let mut best: Option<([bool; 5], usize, Vec<Part>)> = None;
    for number in 0.. {
        if number == study.games.len() {
            let more = match &best {
                Some(([true, ..], ..)) if is_dialled => 0,
                Some(_) => GAMES_TO_FIT_WELL,
                None if has_other_fault => 2 * GAMES_TO_FIT_WELL,
                None => GAMES_TO_FIT,
            };
            if number >= known + more || !is_varied {
                break;
            }
            study.play_another()?;
        }
        let game = &study.games[number];
        let usable = &game.walk.rounds[..game.count().saturating_sub(usize::from(game.finish == Finish::Abandoned))];
        for parts in (0..usable.len()).filter_map(|skipped| parts(scenario, usable, skipped)) {
            let merits = merits(study, scenario, game, &parts);
            if best.as_ref().is_none_or(|(best, ..)| merits > *best) {
                best = Some((merits, number, parts));
            }
        }
        if best.as_ref().is_some_and(|(merits, ..)| *merits == [true; 5]) {
            break;
        }
    }
    Ok(best.map(|(_, number, parts)| (study.games[number].clone(), parts)))
}
