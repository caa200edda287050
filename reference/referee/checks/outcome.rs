//! Tells whether an answer was accepted, by setting what follows it beside what followed a right
//! answer, and if need be a wrong one, at the same point of the same game.

use crate::reference::referee::playing::{Halt, Kind, Played, Proof, Question, Round, Study, Walk};
use crate::reference::referee::reading::screen::{Words, differ, shape, words};
use crate::reference::referee::reading::vocabulary::LOST;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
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
pub struct Model<'a> {
    pub game: &'a Played,
    pub index: usize,
}

impl<'a> Model<'a> {
    pub fn round(self) -> &'a Round {
        &self.game.walk.rounds[self.index]
    }

    pub fn next(self) -> Option<&'a Round> {
        self.game.walk.rounds.get(self.index + 1)
    }

    pub fn spot(self) -> Walk {
        self.game.walk.until(self.round().asked)
    }

    /// The game up to the next question.
    fn right(self) -> Walk {
        self.game.walk.until(self.next().map_or(usize::MAX - 1, |next| next.asked))
    }

    pub fn wrong_answer(self, study: &Study<'_>) -> Vec<String> {
        study.player.habits.wrong(self.round().character, self.round().amount)
    }

    /// Gives an answer, and then types what got through the pauses after the right one.
    pub fn follow(self, study: &Study<'_>, spot: &Walk, answer: Vec<String>) -> Result<Walk, Halt> {
        let mut walk = spot.clone();
        study.player.give(&mut walk, &Question::of(self.round(), answer))?;
        for step in &self.right().steps[self.round().answered + 1..] {
            study.player.lab.say(&mut walk, &step.typed)?;
        }
        Ok(walk)
    }

    /// Whether it stands at the question of a later round.
    pub fn has_moved_on(self, study: &Study<'_>, walk: &Walk) -> bool {
        let Some(next) = self.next().filter(|_| walk.is_waiting()) else { return false };
        let prompt = |step: usize| self.game.walk.steps[step].screen.prompt().map(shape);
        let is_next_prompt = walk.screen().prompt().map(shape) == prompt(next.asked);
        match study.player.recognise(walk) {
            Some(Kind::Question(character)) => character == next.character || character != self.round().character,
            _ if prompt(next.asked) != prompt(self.round().asked) => is_next_prompt,
            // Where all questions share a prompt, the rest of the next one must be there too.
            _ => {
                let mut question = self.game.walk.steps[next.asked].screen.lines().rev().map(shape).take(3);
                let shown: Vec<_> = walk.screen().lines().map(shape).collect();
                is_next_prompt && next.character != self.round().character && question.all(|line| shown.contains(&line))
            }
        }
    }

    /// What became of the answer that `tried` ends with. `spot` is where it was given.
    pub fn outcome(self, study: &mut Study<'_>, spot: &Walk, tried: &Walk) -> Result<Outcome, Halt> {
        let (character, right) = (self.round().character, self.right());
        if self.next().is_none() && !study.is_won(self.game) {
            let goes_on = tried.is_waiting() && matches!(study.player.recognise(tried), Some(Kind::Question(_)));
            return Ok(if goes_on { Outcome::Accepted } else { Outcome::Refused });
        }
        let answers = tried.rounds.iter().chain(&right.rounds).filter(|round| round.character == character);
        let typed = answers.flat_map(|round| round.answer.clone()).collect::<Vec<_>>().join(" ").to_lowercase();
        let (seen, due) = (tried.aftermath_words(), right.aftermath_words());
        if tried.is_waiting() == right.is_waiting() && !differ(&seen, &due, &typed) {
            return self.look_for_a_late_loss(study, tried);
        }
        if !self.has_moved_on(study, tried) {
            // What was left of the line may have been taken for the next answer.
            let showed_next_round = self.next().is_some_and(|next| next.character != character) && due.is_subset(&seen);
            return Ok(if showed_next_round && !due.is_empty() { Outcome::Accepted } else { Outcome::Refused });
        }
        let wrong = self.follow(study, spot, self.wrong_answer(study))?;
        let is_new = |line: &&str| words(line).any(|word| !due.contains(word) && !typed.contains(word));
        let complaints: Vec<_> = wrong.aftermath().filter(is_new).map(shape).collect();
        if tried.aftermath().filter(is_new).any(|line| complaints.contains(&shape(line)) || LOST.within(line)) {
            return Ok(Outcome::CarriedOn);
        }
        let could_be_asking_again = self.next().is_some_and(|next| next.character == character);
        Ok(match self.has_moved_on(study, &wrong) {
            true if !differ(&seen, &wrong.aftermath_words(), &typed) => Outcome::CarriedOn,
            true => Outcome::Unclear,
            false if could_be_asking_again => Outcome::Unclear,
            false => Outcome::Accepted,
        })
    }

    /// Some games say nothing of a wrong answer until their last round is over.
    fn look_for_a_late_loss(self, study: &mut Study<'_>, tried: &Walk) -> Result<Outcome, Halt> {
        let loses_at_once = study.player.proof(self.round().character) >= Proof::Parted;
        if loses_at_once || self.next().is_none() || !study.is_won(self.game) {
            return Ok(Outcome::Accepted);
        }
        let rest = study.play(tried.clone())?;
        let (seen, due): (Words<'_>, _) = (rest.walk.aftermath_words(), self.game.walk.aftermath_words());
        let is_lost = rest.has_ended() && rest.count() == self.game.count() && differ(&seen, &due, "");
        Ok(if is_lost { Outcome::CarriedOn } else { Outcome::Accepted })
    }
}
