//! The two ways to try several answers at one point: in the same game again, or in others that look like it.

use super::player::{Player, Strategy};
use super::{Finish, Move, Next, ProofLevel, Rulebook, Wait, next_question, play_round};
use crate::play::reading::{AGAIN, PAUSE, differ, shape, words};
use crate::play::{GamePath, PlayResult, Round};

const GAMES_TO_FIND_A_SCREEN: usize = 80;
/// From the outside each try meets another next round, so only what several tries share counts.
const TRIES_FROM_OUTSIDE: usize = 6;

/// For a program that steering makes repeat.
pub struct Replaying;

/// For one that plays another game each time.
pub struct FromOutside;

impl<R: Rulebook> Strategy<R> for Replaying {
    fn repeats(&self) -> bool {
        true
    }

    fn fork(&self, _: &Player<R>, point: &GamePath) -> PlayResult<Option<GamePath>> {
        Ok(Some(point.clone()))
    }

    fn replies_differ(&self, [one, other]: [&GamePath; 2], typed: &str) -> bool {
        differ(&one.screen().words(), &other.screen().words(), typed)
    }

    fn compare_waits(
        &self,
        _: &Player<R>,
        _: &GamePath,
        [(_, one), (_, other)]: [(&dyn Move, &GamePath); 2],
        typed: &str,
    ) -> PlayResult<Option<ProofLevel>> {
        Ok((one.asks_for_more() && prompts_differ(one, other, typed)).then_some(ProofLevel::OtherQuestion))
    }

    fn without_retest(&self, player: &mut Player<R>, path: &mut GamePath, _: bool) -> PlayResult<Option<Next>> {
        if !path.rounds.last().is_some_and(|round| round.tested) {
            return Ok(None);
        }
        player.endings.extend(path.lines_since_answer().map(|line| (path.rounds.len(), shape(line))));
        Ok(Some(Next::Finished(Finish::ProvedEnd)))
    }

    fn after_retest(
        &self,
        player: &mut Player<R>,
        path: &mut GamePath,
        point: GamePath,
        proved: Round,
    ) -> PlayResult<Next> {
        *path = point;
        play_round(player, path, proved)
    }
}

impl<R: Rulebook> Strategy<R> for FromOutside {
    fn repeats(&self) -> bool {
        false
    }

    fn fork(&self, player: &Player<R>, point: &GamePath) -> PlayResult<Option<GamePath>> {
        if point.rounds.len() >= player.length {
            return Ok(None);
        }
        let look = |path: &GamePath| (path.screen().prompt_shape(), R::likeliest(path.screen()));
        let wanted = look(point);
        let is_alike = |path: &GamePath| {
            let is_same_stage = !point.rounds.is_empty() || path.here() == point.here();
            is_same_stage
                && player.answers.carries_over(point, path)
                && path.rounds.len() + 1 < player.length
                && look(path) == wanted
        };
        for game in 0..GAMES_TO_FIND_A_SCREEN {
            let mut path = player.driver.start(player.driver.steering(game))?;
            while path.is_waiting() && path.rounds.len() < player.length && path.here() < 10 * player.length {
                if is_alike(&path) {
                    return Ok(Some(path));
                }
                match player.recognise(&path) {
                    Some(Wait::Opening(key) | Wait::Pause(key)) => player.driver.type_line(&mut path, &key)?,
                    Some(Wait::Question(character)) => match player.remembered(&path, character) {
                        Some(question) => player.answer(&mut path, question)?,
                        None => break,
                    },
                    _ => break,
                }
            }
        }
        Ok(None)
    }

    /// Two games differ in their words whatever is typed.
    fn replies_differ(&self, _: [&GamePath; 2], _: &str) -> bool {
        false
    }

    /// Looks for a prompt that follows the wrong answer every time, and the right one never.
    fn compare_waits(
        &self,
        player: &Player<R>,
        point: &GamePath,
        [(right, _), (wrong, _)]: [(&dyn Move, &GamePath); 2],
        typed: &str,
    ) -> PlayResult<Option<ProofLevel>> {
        let Some(first) = player.try_move(point, wrong)? else { return Ok(Some(ProofLevel::None)) };
        let tries = if first.screen().asks(AGAIN) || first.screen().asks(PAUSE) { 1 } else { TRIES_FROM_OUTSIDE };
        for (answer, is_wrong) in [(right, false), (wrong, true)].repeat(tries) {
            if player.try_move(point, answer)?.is_none_or(|path| prompts_differ(&path, &first, typed) == is_wrong) {
                return Ok(Some(ProofLevel::None));
            }
        }
        Ok(Some(ProofLevel::OtherQuestion))
    }

    fn without_retest(&self, player: &mut Player<R>, path: &mut GamePath, is_over: bool) -> PlayResult<Option<Next>> {
        if !is_over {
            return next_question(player, path).map(Some);
        }
        Ok((path.rounds.len() >= player.length).then_some(Next::Finished(Finish::Ended)))
    }

    /// The game is gone, so if it was given another answer, it shows nothing.
    fn after_retest(&self, _: &mut Player<R>, path: &mut GamePath, _: GamePath, proved: Round) -> PlayResult<Next> {
        let was_right = path.rounds.last().is_some_and(|round| round.answer == proved.answer);
        Ok(Next::Finished(if was_right { Finish::Ended } else { Finish::Abandoned }))
    }
}

fn prompts_differ(one: &GamePath, other: &GamePath, typed: &str) -> bool {
    let [one, other] = [one, other].map(|path| words(path.screen().prompt().unwrap_or_default()).collect());
    differ(&one, &other, typed)
}
