//! Plays whole games until the program is known. Every case starts from a copy of the same study, so
//! that none depends on which others are run.

use std::collections::HashSet;
use std::rc::Rc;

use rand::Rng;

use super::experiment::Proof;
use super::lab::{Halt, Lab};
use super::player::{Finish, Player};
use super::walk::{Round, Walk};
use crate::reference::referee::character::{Character, ROUNDS};
use crate::reference::referee::reading::screen::shape;
use crate::run::Steering;

const USUAL_GAMES: usize = 8;
/// Played before a character is taken to be missing or broken.
const GAMES_TO_MEET_ALL: usize = 20;
/// One game in 58 is without a given character, so these nearly always hold one that can be won.
const GAMES_TO_WIN: usize = 500;
/// So many rounds that match the first game's prove that the order is fixed.
const MATCHING_ROUNDS: usize = 35;
const HANGS: usize = 30;
const STIRRED_DRAWS: usize = 64;

#[derive(Debug, Clone)]
pub struct Played {
    pub walk: Walk,
    pub finish: Finish,
}

impl Played {
    pub fn count(&self) -> usize {
        self.walk.rounds.len()
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.finish, Finish::Ended { .. })
    }
}

#[derive(Clone)]
pub struct Study<'a> {
    pub player: Player<'a>,
    pub games: Vec<Played>,
    /// Every seed gave the same characters in the same order.
    pub fixed_order: Option<Played>,
    /// The bounds of the draws that are overridden, to vary a game that its seed does not.
    stirred: Vec<u64>,
}

impl<'a> Study<'a> {
    pub fn of(lab: &Rc<Lab<'a>>) -> Result<Self, Halt> {
        lab.allow_hangs(HANGS);
        let mut study =
            Self { player: Player::new(lab.clone()), games: Vec::new(), fixed_order: None, stirred: Vec::new() };
        study.meet_all()?;
        if study.has_fixed_order() {
            let first = study.games[0].clone();
            let draws = if lab.repeatable { lab.draws(&first.walk)? } else { Vec::new() };
            study.stirred = draws.iter().map(|draw| draw.bound.max(1)).collect();
            study.fixed_order = Some(first);
            study.games.clear();
            study.meet_all()?;
        }
        // A short game that ends in a pause looks like one that cannot be got through.
        if let Some(length) = study.common_length(|game| game.finish == Finish::DeadEnd) {
            study.start_over(length, Vec::new())?;
        }
        let unproved = Character::ALL.into_iter().filter(|&it| study.player.proof(it) == Proof::None).collect();
        if !Vec::is_empty(&unproved) {
            study.start_over(study.player.length, unproved)?;
        }
        if let Some(length) = study.common_length(Played::has_ended) {
            study.player.length = length;
        }
        match study.find_a_win() {
            Ok(()) | Err(Halt::KeptHanging(_)) => Ok(study),
            Err(halt) => Err(halt),
        }
    }

    fn start_over(&mut self, length: usize, assumed: Vec<Character>) -> Result<(), Halt> {
        self.player = Player::new(self.player.lab.clone());
        (self.player.length, self.player.assumed) = (length, assumed);
        self.games.clear();
        self.player.lab.allow_hangs(HANGS);
        self.meet_all()
    }

    fn meet_all(&mut self) -> Result<(), Halt> {
        while self.games.len() < if self.missing().is_empty() { USUAL_GAMES } else { GAMES_TO_MEET_ALL } {
            self.play_another()?;
        }
        Ok(())
    }

    fn find_a_win(&mut self) -> Result<(), Halt> {
        let is_hopeless = |study: &Self| {
            let endless = study.games.iter().filter(|game| game.count() > study.player.length).count();
            let is_always_the_same = study.fixed_order.is_some() && !study.is_stirred();
            endless > 2 || is_always_the_same || study.games.iter().all(|game| game.count() <= 1)
        };
        while self.wins().next().is_none() && self.games.len() < GAMES_TO_WIN && !is_hopeless(self) {
            self.play_another()?;
        }
        if self.wins().next().is_none() {
            let ended = self.games.iter().filter(|game| game.finish == Finish::Ended { proved: true });
            self.player.length =
                ended.map(Played::count).filter(|&count| count > 1).max().unwrap_or(self.player.length);
        }
        Ok(())
    }

    pub fn is_stirred(&self) -> bool {
        !self.stirred.is_empty()
    }

    pub fn steering(&self, game: usize) -> Steering {
        let mut dice = self.player.lab.dice(game);
        let seed = dice.next_u64();
        let bounds = self.stirred.iter().cycle().take(STIRRED_DRAWS);
        Steering { seed, forced: bounds.map(|bound| dice.next_u64() % bound).enumerate().collect() }
    }

    pub fn play(&mut self, mut walk: Walk) -> Result<Played, Halt> {
        let finish = self.player.play_on(&mut walk)?;
        Ok(Played { walk, finish })
    }

    pub fn play_another(&mut self) -> Result<(), Halt> {
        let game = self.play(self.player.lab.start(self.steering(self.games.len()))?)?;
        self.games.push(game);
        Ok(())
    }

    /// The number of rounds after which all games stop in this way, if there is one.
    fn common_length(&self, stops: impl Fn(&Played) -> bool) -> Option<usize> {
        let games: Vec<_> = self.games.iter().filter(|game| game.finish != Finish::Abandoned).collect();
        let length = games.first()?.count();
        (length > 0 && games.iter().all(|game| stops(game) && game.count() == length)).then_some(length)
    }

    fn has_fixed_order(&self) -> bool {
        let Some((first, others)) = self.games.split_first() else { return false };
        let mut pairs = others.iter().flat_map(|game| game.walk.characters().zip(first.walk.characters()));
        pairs.clone().count() >= MATCHING_ROUNDS && pairs.all(|(one, other)| one == other)
    }

    pub fn rounds(&self) -> impl Iterator<Item = (&Walk, &Round)> {
        self.games.iter().flat_map(|game| game.walk.rounds.iter().map(move |round| (&game.walk, round)))
    }

    pub fn missing(&self) -> Vec<Character> {
        Character::ALL.into_iter().filter(|&it| self.rounds().all(|(_, round)| round.character != it)).collect()
    }

    /// Whether the program treats any wrong answer otherwise than a right one.
    pub fn checks_answers(&self) -> bool {
        Character::ALL.iter().any(|&character| self.player.proof(character) > Proof::None)
    }

    pub fn is_won(&self, game: &Played) -> bool {
        let is_full = |game: &Played| game.count() == self.player.length || game.count() == ROUNDS;
        let is_proved = |game: &Played| game.finish == Finish::Ended { proved: true } && is_full(game);
        let is_likely = || {
            let last = game.walk.characters().last();
            let is_stuck_there =
                |other: &Played| other.finish == Finish::Stuck && other.walk.characters().last() == last;
            (!self.checks_answers() || last.is_some_and(|last| self.player.proof(last) > Proof::None))
                && !self.games.iter().any(is_stuck_there)
                && (!self.player.lab.repeatable || !self.games.iter().any(is_proved))
        };
        is_proved(game) || (game.has_ended() && is_full(game) && is_likely())
    }

    pub fn wins(&self) -> impl Iterator<Item = &Played> {
        self.games.iter().filter(|game| self.is_won(game))
    }

    /// The shapes of the lines that are shown while a game is under way.
    pub fn mid_game_lines(&self) -> HashSet<u64> {
        let later = self.games.iter().flat_map(|game| {
            let walk = &game.walk;
            let span = walk.rounds.first().zip(walk.rounds.last()).map(|(first, last)| first.answered..=last.asked);
            span.into_iter().flatten().map(|step| &walk.steps[step].screen)
        });
        later.flat_map(|screen| screen.lines().map(shape)).collect()
    }
}
