//! Reads Smaug's amounts from games, so that their draw can be set and their range checked.

use super::blame::{blocked, unreadable_amount};
use super::prelude::*;
use crate::play::draws::{DrawBehind, DrawnNumber, Sampler};
use crate::run::{Draw, Steering};

const GAMES_FOR_A_ROUND_SUM: usize = 60;

struct Amounts<'a, 'game>(&'a mut GameHistory<'game>);

fn asked_in(path: &GamePath, round: &Round) -> Option<DrawnNumber> {
    Some(DrawnNumber { value: round.amount? as i64, path: path.until(round.asked) })
}

impl Sampler for Amounts<'_, '_> {
    fn numbers(&mut self, game: usize) -> PlayResult<Option<Vec<DrawnNumber>>> {
        let history = &mut *self.0;
        let game = history.game(game)?;
        // If Smaug can be paid, an amount that stopped a game may have been misread.
        let is_last_in_doubt = history.player.is_proved(SMAUG) && !game.has_ended();
        let rounds = game.path.rounds.iter().take(game.count().saturating_sub(usize::from(is_last_in_doubt)));
        let is_cut_short = game.path.has_trouble() && game.count() < history.player.length;
        Ok((!is_cut_short).then(|| rounds.filter_map(|round| asked_in(&game.path, round)).collect()))
    }

    /// The game that meets Smaug soonest comes first.
    fn example(&mut self, rank: usize) -> PlayResult<Option<(DrawnNumber, Vec<Draw>)>> {
        let first = |game: &PlayedGame| asked_in(&game.path, game.path.rounds.iter().find(|it| it.character == SMAUG)?);
        let mut amounts: Vec<_> = self.0.games.iter().filter_map(first).collect();
        amounts.sort_by_key(|amount| amount.path.rounds.len());
        amounts.get(rank).map(|amount| Ok((amount.clone(), self.0.player.driver.draws(&amount.path)?))).transpose()
    }

    fn steered(&mut self, example: &DrawnNumber, steering: Steering) -> PlayResult<Option<DrawnNumber>> {
        let mut path = self.0.player.driver.start(steering)?;
        let mut next = next_question(&mut self.0.player, &mut path)?;
        while let Next::Asked(question) = next {
            if question.character == SMAUG || path.rounds.len() >= example.path.rounds.len() {
                return Ok(asked_in(&path, &question).filter(|_| path.here() == example.path.here()));
            }
            next = play_round(&mut self.0.player, &mut path, question)?;
        }
        Ok(None)
    }
}

/// The steering that has Smaug ask for this amount, if one can be found.
pub fn steering_for(history: &mut GameHistory, amount: u64) -> PlayResult<Option<Steering>> {
    Ok(DrawBehind::find(&mut Amounts(history), 0, MOST_AMOUNT)?.and_then(|draw| draw.steering_for(amount as i64)))
}

pub fn judge(history: &mut GameHistory) -> PlayResult<Ruling> {
    if history.fixed_order.is_some() || history.missing().contains(&SMAUG) || unreadable_amount(history).is_some() {
        return Ok(blocked(history));
    }
    let is_proved = history.player.is_proved(SMAUG);
    let ruling =
        range::check_range(&mut Amounts(history), "Smaug's amounts", LEAST_AMOUNT as i64..=MOST_AMOUNT as i64)?;
    let ruling = ruling.unwrap_or_else(|| blocked(history));
    let status = if history.repeats() { Status::Skipped } else { Status::Review };
    let cause = "no payment shows which number is Smaug's amount";
    Ok(if is_proved || ruling.status == Status::Pass { ruling } else { not_tried(status, cause) })
}

/// The assignment has him ask for every bill. A Smaug who stops once he is paid is left to a person.
pub fn every_bill(history: &mut GameHistory) -> PlayResult<Ruling> {
    if !history.repeats() || !history.player.is_proved(SMAUG) || history.player.answers.format.separator.is_some() {
        return Ok(PASS);
    }
    // Before another Smaug, stopping would look like going on.
    let suits = |pair: &&[Round]| pair[0].amount.is_some_and(|it| it % 5 == 0) && pair[1].character != SMAUG;
    for game in 0..GAMES_FOR_A_ROUND_SUM {
        let game = history.game(game)?;
        let Some([round, _]) = game.path.rounds.windows(2).find(suits) else { continue };
        let mut path = game.path.until(round.asked);
        for count in &fewest_bills(round.amount.unwrap_or(0))[..5] {
            history.player.driver.type_line(&mut path, &count.to_string())?;
            let is_usual = path.screen().prompt_shape() == game.path.steps[path.here()].screen.prompt_shape();
            if path.is_waiting() && !is_usual && !path.screen().asks(SMAUG.task) {
                let message = "Smaug stops asking for bills once he is paid. Does that meet the assignment?";
                return Ok(review("Smaug stops asking", message, Since(&path, round.asked)));
            }
        }
        break;
    }
    Ok(PASS)
}
