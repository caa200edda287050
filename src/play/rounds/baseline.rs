//! Tells whether an answer was accepted, by comparing what follows it with what followed a right
//! answer at the same point of the same game, and if need be with what follows a wrong one.

use super::{History, PlayedGame, Rulebook, Wait};
use crate::play::reading::{LOST, differ, shape, words};
use crate::play::{GamePath, PlayResult, Round};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reaction {
    Accepted,
    /// The game ended, or asked again.
    Refused,
    /// The game went on, though it took the answer for a wrong one.
    CarriedOn,
    /// The game went on, neither as after a right answer nor as after a wrong one.
    Unclear,
}

/// A round of a game that was played rightly, to be played again with another answer.
#[derive(Clone, Copy)]
pub struct Baseline<'a> {
    pub game: &'a PlayedGame,
    pub index: usize,
}

impl<'a> Baseline<'a> {
    pub fn round(self) -> &'a Round {
        &self.game.path.rounds[self.index]
    }

    pub fn next(self) -> Option<&'a Round> {
        self.game.path.rounds.get(self.index + 1)
    }

    pub fn point(self) -> GamePath {
        self.game.path.until(self.round().asked)
    }

    /// The game up to the next question.
    fn right(self) -> GamePath {
        self.game.path.until(self.next().map_or(usize::MAX - 1, |next| next.asked))
    }

    /// Gives an answer, and then types what got through the pauses after the right one.
    pub fn follow<R: Rulebook>(self, history: &History<R>, point: &GamePath, answer: Round) -> PlayResult<GamePath> {
        let mut path = point.clone();
        history.player.answer(&mut path, answer)?;
        for step in &self.right().steps[self.round().answered + 1..] {
            history.player.driver.type_line(&mut path, &step.typed)?;
        }
        Ok(path)
    }

    /// Whether the path stands at the question of a later round.
    pub fn has_moved_on<R: Rulebook>(self, history: &History<R>, path: &GamePath) -> bool {
        let Some(next) = self.next().filter(|_| path.is_waiting()) else { return false };
        let prompt = |step: usize| self.game.path.steps[step].screen.prompt_shape();
        let is_next_prompt = path.screen().prompt_shape() == prompt(next.asked);
        match history.player.recognise(path) {
            Some(Wait::Question(character)) => character == next.character || character != self.round().character,
            _ if prompt(next.asked) != prompt(self.round().asked) => is_next_prompt,
            // Where all questions share a prompt, the rest of the next one must be there too.
            _ => {
                let mut question = self.game.path.steps[next.asked].screen.lines().rev().map(shape).take(3);
                let shown: Vec<_> = path.screen().lines().map(shape).collect();
                is_next_prompt && next.character != self.round().character && question.all(|line| shown.contains(&line))
            }
        }
    }

    /// What became of the answer that `tried` ends with. `point` is where it was given.
    pub fn reaction<R: Rulebook>(
        self,
        history: &mut History<R>,
        point: &GamePath,
        tried: &GamePath,
    ) -> PlayResult<Reaction> {
        let (character, right) = (self.round().character, self.right());
        if self.next().is_none() && !history.is_won(self.game) {
            let goes_on = tried.is_waiting() && matches!(history.player.recognise(tried), Some(Wait::Question(_)));
            return Ok(if goes_on { Reaction::Accepted } else { Reaction::Refused });
        }
        let rounds = tried.rounds.iter().chain(&right.rounds).filter(|round| round.character == character);
        let typed = rounds.flat_map(|round| round.answer.clone()).collect::<Vec<_>>().join(" ").to_lowercase();
        let (seen, due) = (tried.words_since_answer(), right.words_since_answer());
        if tried.is_waiting() == right.is_waiting() && !differ(&seen, &due, &typed) {
            return self.look_for_a_late_loss(history, tried);
        }
        if !self.has_moved_on(history, tried) {
            // What was left of the line may have been taken for the next answer.
            let showed_next_round = self.next().is_some_and(|next| next.character != character) && due.is_subset(&seen);
            return Ok(if showed_next_round && !due.is_empty() { Reaction::Accepted } else { Reaction::Refused });
        }
        let wrong = self.follow(history, point, history.player.answers.wrong(self.round()))?;
        let is_new = |line: &&str| words(line).any(|word| !due.contains(word) && !typed.contains(word));
        let complaints: Vec<_> = wrong.lines_since_answer().filter(is_new).map(shape).collect();
        let is_complaint = |line| complaints.contains(&shape(line)) || LOST.within(line);
        if tried.lines_since_answer().filter(is_new).any(is_complaint) {
            return Ok(Reaction::CarriedOn);
        }
        let could_be_asking_again = self.next().is_some_and(|next| next.character == character);
        Ok(match self.has_moved_on(history, &wrong) {
            true if !differ(&seen, &wrong.words_since_answer(), &typed) => Reaction::CarriedOn,
            false if !could_be_asking_again => Reaction::Accepted,
            _ => Reaction::Unclear,
        })
    }

    /// Some games say nothing of a wrong answer until their last round is over.
    fn look_for_a_late_loss<R: Rulebook>(self, history: &mut History<R>, tried: &GamePath) -> PlayResult<Reaction> {
        let can_be_late = self.next().is_some() && !history.player.refuses_at_once(self.round().character);
        if !can_be_late || !history.is_won(self.game) {
            return Ok(Reaction::Accepted);
        }
        let rest = history.play(tried.clone())?;
        let (seen, due) = (rest.path.words_since_answer(), self.game.path.words_since_answer());
        let is_lost = rest.has_ended() && rest.count() == self.game.count() && differ(&seen, &due, "");
        Ok(if is_lost { Reaction::CarriedOn } else { Reaction::Accepted })
    }
}
