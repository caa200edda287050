//! Plays a scenario: finds a game that it fits, gives its answers there, and judges what came of them.

use super::amounts::steering_for;
use super::blame::blocked;
use super::prelude::*;
use crate::play::rounds::endings::{broke_down, has_broken_down, judge_loss, went_on};

const GAMES_TO_FIT: usize = 300;
/// If a game fits, though not well, so many more are played in search of a better one.
const GAMES_TO_FIT_WELL: usize = 30;

/// The index of a round that a scenario answers, and which of that character's answers it gets.
pub type ScriptedRound = (usize, usize);

pub fn judge(history: &mut GameHistory, scenario: &Scenario) -> PlayResult<Ruling> {
    if let Some(amount) = scenario.chosen_amount()
        && let Some(steering) = steering_for(history, amount)?
    {
        let game = history.play_new(steering)?;
        history.games.push(game);
    }
    let Some((game, scripted)) = find_game(history, scenario)? else {
        let ruling = blocked(history);
        if scenario.between.is_none() || ruling.status != Status::Skipped {
            return Ok(ruling);
        }
        // Another fault rules out that order of rounds, which should not cost this requirement.
        let ruling = judge(history, &Scenario { between: None, ..scenario.clone() })?;
        let note = "No game had these rounds in the order wanted, so another order was used.";
        return Ok(if ruling.status == Status::Pass { pass_noting(note) } else { ruling });
    };
    let (first, last) = (scripted[0].0, scripted[scripted.len() - 1].0);
    let mut point = Baseline { game: &game, index: first }.point();
    let from = point.here();
    for index in first..=last {
        let baseline = Baseline { game: &game, index };
        let (round, own) = (baseline.round(), scripted.iter().find(|it| it.0 == index));
        let answer = own.map_or_else(|| round.clone(), |&(_, nth)| scripted_answer(history, scenario, round, nth));
        let path = baseline.follow(history, &point, answer)?;
        let reaction = baseline.reaction(history, &point, &path)?;
        if index < last && matches!(reaction, Reaction::Accepted | Reaction::Unclear) {
            point = path;
            continue;
        }
        return match (scenario.expect, reaction) {
            (Expect::End, Reaction::Refused | Reaction::CarriedOn) => judge_loss(history, baseline, &path),
            (Expect::Lose, Reaction::Refused) if has_broken_down(&path) => {
                // When every wrong answer does that, it is the ending that is at fault.
                let is_usual = baseline.follow(history, &point, history.player.answers.wrong(round))?.has_trouble();
                Ok(if is_usual { PASS } else { broke_down::<KnownAnswers>(&path) })
            }
            _ => Ok(ruling(history, scenario, reaction, &path, from)),
        };
    }
    Ok(blocked(history))
}

/// The round, with the scenario's `nth` answer to its character.
pub fn scripted_answer(history: &GameHistory, scenario: &Scenario, round: &Round, nth: usize) -> Round {
    round.with(match round.character {
        GOLLUM => vec![scenario.gollum[nth].clone()],
        GANDALF => vec![scenario.gandalf[nth].clone()],
        _ => history.player.answers.format.lines(scenario.smaug[nth].counts(round.amount.unwrap_or(0))),
    })
}

/// `path` ends with the answer that the reaction is to, and is shown from the step `from`.
pub fn ruling(history: &GameHistory, scenario: &Scenario, reaction: Reaction, path: &GamePath, from: usize) -> Ruling {
    let Some(round) = path.rounds.last() else { return blocked(history) };
    let (character, answer) = (round.character, KnownAnswers::describe(round));
    match (scenario.expect, reaction) {
        (Expect::Pass, Reaction::Refused) => {
            let mut message = format!("{answer} is a right answer to {character}, but the game did not move on.");
            let taken = history.player.answers.phrase;
            if character == GANDALF && history.player.is_proved(GANDALF) && round.answer != [taken] {
                message += &format!(" He takes \"{taken}\", so change the answer to one case before you compare it.");
            }
            fail(&format!("{character} refused a right answer"), &message, Since(path, from))
        }
        (Expect::Lose, Reaction::Accepted) if !history.checks_answers() => blocked(history),
        (Expect::Lose, Reaction::Accepted) => {
            let message =
                format!("{answer} is a wrong answer here{}, but {character} let the player pass.", why_wrong(path));
            fail(&format!("{character} accepted a wrong answer"), &message, Since(path, from))
        }
        (Expect::End, Reaction::Accepted) if !history.checks_answers() => went_on(path),
        (Expect::End, Reaction::Accepted) => {
            pass_noting(&format!("{character} accepted this answer, so no loss followed."))
        }
        _ => match scenario.chosen_amount() {
            Some(amount) if path.rounds.iter().all(|round| round.amount != Some(amount)) => pass_noting(&format!(
                "Smaug could not be made to ask for {amount}, so the bills were fitted to another amount."
            )),
            _ => PASS,
        },
    }
}

/// Why the last answer is wrong, if it is Gollum's.
fn why_wrong(path: &GamePath) -> String {
    let mut answers = path.rounds.iter().rev().filter(|it| it.character == GOLLUM).map(|it| it.answer.concat());
    let Some(answer) = answers.next().filter(|_| path.characters().last() == Some(GOLLUM)) else {
        return String::new();
    };
    match answers.find(|earlier| earlier.eq_ignore_ascii_case(&answer)) {
        _ if answer.chars().count() != 1 => ", as it is not one letter".into(),
        _ if !"aeiouAEIOU".contains(&answer) => ", as it is not a vowel".into(),
        earlier => earlier.map(|it| format!(", as he has already been given \"{it}\"")).unwrap_or_default(),
    }
}

/// The rounds that a scenario answers, in order, if it skips so many meetings with each character.
pub fn scripted_rounds(scenario: &Scenario, rounds: &[Round], skipped: usize) -> Option<Vec<ScriptedRound>> {
    let mut scripted = Vec::new();
    for character in CHARACTERS {
        let meetings = || rounds.iter().enumerate().filter(|(_, round)| round.character == character);
        let wanted = scenario.answers_for(character);
        scripted.extend(meetings().skip(skipped).map(|(index, _)| index).zip(0..wanted));
        // A vowel that was given earlier may be banned, and there are only five.
        let mut earlier = meetings().take(skipped).flat_map(|(_, round)| &round.answer).map(|it| it.to_lowercase());
        let is_reused = earlier.any(|vowel| scenario.gollum.iter().any(|it| it.to_lowercase().contains(&vowel)));
        let clashes = character == GOLLUM && wanted > 0 && (is_reused || skipped + wanted > 5.max(wanted));
        if clashes || meetings().skip(skipped).count() < wanted {
            return None;
        }
    }
    scripted.sort_unstable();
    let (Some(between), [.., (one, _), (other, _)]) = (scenario.between, &scripted[..]) else { return Some(scripted) };
    between.holds(&rounds[one + 1..*other].iter().map(|round| round.character).collect::<Vec<_>>()).then_some(scripted)
}

/// What makes these rounds of a game a fair test of a scenario. The most important comes first.
fn merits(history: &GameHistory, scenario: &Scenario, game: &PlayedGame, scripted: &[ScriptedRound]) -> [bool; 5] {
    let baseline = Baseline { game, index: scripted[scripted.len() - 1].0 };
    let character = baseline.round().character;
    let payments = scripted.iter().map(|&(index, nth)| (&game.path.rounds[index], nth));
    let mut payments = payments.filter(|(round, _)| round.character == SMAUG);
    let is_suited = payments.all(|(round, nth)| scenario.smaug[nth].suits(round.amount.unwrap_or(0)));
    let has_chosen_amount = is_suited && scenario.names_an_amount();
    [
        // A chosen amount may be the very thing that a game is stuck on.
        baseline.next().is_some() || (has_chosen_amount && game.finish == Finish::Stuck),
        is_suited,
        // With the same character next, moving on would look like asking again.
        scenario.expect == Expect::Pass || baseline.next().is_some_and(|next| next.character != character),
        // In the first round, asking again would look like a new game.
        scenario.expect != Expect::End || baseline.index > 0,
        history.player.refuses_at_once(character) || history.is_won(game),
    ]
}

fn find_game(history: &mut GameHistory, scenario: &Scenario) -> PlayResult<Option<(PlayedGame, Vec<ScriptedRound>)>> {
    let (known, has_other_fault) = (history.games.len(), blocked(history).status == Status::Skipped);
    let mut best: Option<([bool; 5], usize, Vec<ScriptedRound>)> = None;
    for number in 0.. {
        if number == history.games.len() {
            let more = match &best {
                Some(([true, ..], ..)) if scenario.names_an_amount() => 0,
                Some(_) => GAMES_TO_FIT_WELL,
                None if has_other_fault => 2 * GAMES_TO_FIT_WELL,
                None => GAMES_TO_FIT,
            };
            if number >= known + more || !history.can_vary() {
                break;
            }
            history.play_another()?;
        }
        let game = &history.games[number];
        let usable = &game.path.rounds[..game.count().saturating_sub(usize::from(game.finish == Finish::Abandoned))];
        for scripted in (0..usable.len()).filter_map(|skipped| scripted_rounds(scenario, usable, skipped)) {
            let merits = merits(history, scenario, game, &scripted);
            if best.as_ref().is_none_or(|(best, ..)| merits > *best) {
                best = Some((merits, number, scripted));
            }
        }
        if best.as_ref().is_some_and(|(merits, ..)| *merits == [true; 5]) {
            break;
        }
    }
    Ok(best.map(|(_, number, scripted)| (history.games[number].clone(), scripted)))
}
