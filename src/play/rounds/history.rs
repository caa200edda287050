//! Plays whole games until the program is known. Every case starts from a copy of the same history,
//! so that none depends on which others are run.

use std::collections::HashSet;

use rand::Rng;

use super::pauses::finish_ending;
use super::player::Player;
use super::{Finish, Next, Rulebook, next_question, play_round};
use crate::play::reading::shape;
use crate::play::{Character, GamePath, PlayError, PlayResult, Round};
use crate::run::Steering;

const USUAL_GAMES: usize = 8;
/// Played before a character is taken to be missing or broken.
const GAMES_TO_MEET_ALL: usize = 20;
/// Of ten rounds and three characters, one game in 58 lacks a given one. So one of these can be won without him.
const GAMES_TO_WIN: usize = 500;
/// So many rounds that match the first game's prove that the order is fixed.
const MATCHING_ROUNDS: usize = 35;
/// So many crashes show whether they all follow one character.
const CRASHES_COMPARED: usize = 8;
const GAMES_TO_CRASH: usize = 60;
const HANGS: usize = 30;
const MOST_ROUNDS: usize = 32;
const OVERRIDDEN_DRAWS: usize = 64;

#[derive(Debug, Clone)]
pub struct PlayedGame {
    pub path: GamePath,
    pub finish: Finish,
}

impl PlayedGame {
    pub fn count(&self) -> usize {
        self.path.rounds.len()
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.finish, Finish::Ended | Finish::ProvedEnd)
    }
}

#[derive(Clone)]
pub struct History<'a, R> {
    pub player: Player<'a, R>,
    pub games: Vec<PlayedGame>,
    /// The game that every seed gave, if all had the same characters in the same order.
    pub fixed_order: Option<PlayedGame>,
    /// The bounds of the draws that are overridden, to vary a game that its seed does not.
    overridden_bounds: Vec<u64>,
}

impl<'a, R: Rulebook> History<'a, R> {
    pub fn of(player: Player<'a, R>) -> PlayResult<Self> {
        let driver = player.driver.clone();
        let mut history = Self { player, games: Vec::new(), fixed_order: None, overridden_bounds: Vec::new() };
        driver.hangs_left.set(HANGS);
        history.meet_all()?;
        if history.has_fixed_order() {
            let first = history.games[0].clone();
            let draws = driver.draws(&first.path)?;
            history.overridden_bounds = draws.iter().map(|draw| draw.bound.max(1)).collect();
            history.fixed_order = Some(first);
            history.games.clear();
            history.meet_all()?;
        }
        // A game with too few rounds that ends in a pause looks like one that is stuck there.
        if let Some(length) = history.common_length(|game| game.finish == Finish::DeadEnd) {
            history.start_over(length, Vec::new())?;
        }
        let unproved: Vec<_> = R::CHARACTERS.iter().copied().filter(|&it| !history.player.is_proved(it)).collect();
        if !unproved.is_empty() {
            history.start_over(history.player.length, unproved)?;
        }
        if let Some(length) = history.common_length(PlayedGame::has_ended) {
            history.player.length = length;
        }
        match history.find_a_win().and_then(|()| history.gather_crashes()) {
            Ok(()) | Err(PlayError::KeptHanging(_)) => Ok(history),
            Err(error) => Err(error),
        }
    }

    fn start_over(&mut self, length: usize, assumed: Vec<Character>) -> PlayResult<()> {
        self.player = Player { length, assumed, ..Player::new(self.player.driver.clone()) };
        self.games.clear();
        self.player.driver.hangs_left.set(HANGS);
        self.meet_all()
    }

    fn meet_all(&mut self) -> PlayResult<()> {
        while self.games.len() < if self.missing().is_empty() { USUAL_GAMES } else { GAMES_TO_MEET_ALL } {
            self.play_another()?;
        }
        Ok(())
    }

    fn find_a_win(&mut self) -> PlayResult<()> {
        let is_hopeless = |history: &Self| {
            let endless = history.games.iter().filter(|game| game.count() > history.player.length).count();
            endless > 2 || !history.can_vary() || history.games.iter().all(|game| game.count() <= 1)
        };
        while self.wins().next().is_none() && self.games.len() < GAMES_TO_WIN && !is_hopeless(self) {
            self.play_another()?;
        }
        if self.wins().next().is_none() {
            let ended = self.games.iter().filter(|game| game.finish == Finish::ProvedEnd);
            let longest = ended.map(PlayedGame::count).filter(|&count| count > 1).max();
            self.player.length = longest.unwrap_or(self.player.length);
        }
        Ok(())
    }

    fn gather_crashes(&mut self) -> PlayResult<()> {
        while (1..CRASHES_COMPARED).contains(&self.crashes().count()) && self.games.len() < GAMES_TO_CRASH {
            self.play_another()?;
        }
        Ok(())
    }

    /// The games that crashed before their last round, with every answer right.
    pub fn crashes(&self) -> impl Iterator<Item = &PlayedGame> {
        let is_early = |game: &&PlayedGame| game.count() < self.player.length && game.finish != Finish::Abandoned;
        self.games.iter().filter(is_early).filter(|game| game.path.has_trouble() && !game.path.has_hung())
    }

    pub fn repeats(&self) -> bool {
        self.player.driver.repeats
    }

    /// Whether another game can have other characters.
    pub fn can_vary(&self) -> bool {
        self.fixed_order.is_none() || !self.overridden_bounds.is_empty()
    }

    pub fn steering(&self, game: usize) -> Steering {
        let mut rng = self.player.driver.rng(game);
        let seed = rng.next_u64();
        let bounds = self.overridden_bounds.iter().cycle().take(OVERRIDDEN_DRAWS);
        Steering { seed, forced: bounds.map(|bound| rng.next_u64() % bound).enumerate().collect() }
    }

    /// Plays from any wait to the end of the game.
    pub fn play(&mut self, mut path: GamePath) -> PlayResult<PlayedGame> {
        let mut next = next_question(&mut self.player, &mut path)?;
        let finish = loop {
            next = match next {
                Next::Asked(_) if path.rounds.len() >= MOST_ROUNDS => break Finish::Endless,
                Next::Asked(question) => play_round(&mut self.player, &mut path, question)?,
                Next::Finished(finish) => break finish,
            }
        };
        let mut game = PlayedGame { path, finish };
        if game.has_ended() {
            finish_ending(&self.player, &mut game.path)?;
        }
        Ok(game)
    }

    pub fn play_new(&mut self, steering: Steering) -> PlayResult<PlayedGame> {
        self.play(self.player.driver.start(steering)?)
    }

    /// The game of this number. One that the history lacks is played, and not kept.
    pub fn game(&mut self, number: usize) -> PlayResult<PlayedGame> {
        self.games.get(number).cloned().map_or_else(|| self.play_new(self.steering(number)), Ok)
    }

    pub fn play_another(&mut self) -> PlayResult<()> {
        let game = self.game(self.games.len())?;
        self.games.push(game);
        Ok(())
    }

    /// The number of rounds after which all games stop in this way, if there is one.
    fn common_length(&self, stops: impl Fn(&PlayedGame) -> bool) -> Option<usize> {
        let games: Vec<_> = self.games.iter().filter(|game| game.finish != Finish::Abandoned).collect();
        let length = games.first()?.count();
        (length > 0 && games.iter().all(|game| stops(game) && game.count() == length)).then_some(length)
    }

    fn has_fixed_order(&self) -> bool {
        let Some((first, others)) = self.games.split_first() else { return false };
        let mut pairs = others.iter().flat_map(|game| game.path.characters().zip(first.path.characters()));
        pairs.clone().count() >= MATCHING_ROUNDS && pairs.all(|(one, other)| one == other)
    }

    pub fn rounds(&self) -> impl Iterator<Item = (&GamePath, &Round)> {
        self.games.iter().flat_map(|game| game.path.rounds.iter().map(move |round| (&game.path, round)))
    }

    pub fn meetings(&self, character: Character) -> impl Iterator<Item = (&GamePath, &Round)> {
        self.rounds().filter(move |(_, round)| round.character == character)
    }

    pub fn missing(&self) -> Vec<Character> {
        R::CHARACTERS.iter().copied().filter(|&it| self.meetings(it).next().is_none()).collect()
    }

    /// Whether any character was seen to tell a right answer from a wrong one.
    pub fn checks_answers(&self) -> bool {
        R::CHARACTERS.iter().any(|&character| self.player.is_proved(character))
    }

    pub fn is_won(&self, game: &PlayedGame) -> bool {
        let is_full = |game: &PlayedGame| game.count() == self.player.length || game.count() == R::ROUNDS;
        let is_proved = |game: &PlayedGame| game.finish == Finish::ProvedEnd && is_full(game);
        let last = game.path.characters().last();
        let is_stuck_there = |it: &PlayedGame| it.finish == Finish::Stuck && it.path.characters().last() == last;
        let casts_doubt = |it: &PlayedGame| is_stuck_there(it) || (self.repeats() && is_proved(it));
        let checks_last = !self.checks_answers() || last.is_some_and(|last| self.player.is_proved(last));
        is_proved(game) || (game.has_ended() && is_full(game) && checks_last && !self.games.iter().any(casts_doubt))
    }

    pub fn wins(&self) -> impl Iterator<Item = &PlayedGame> {
        self.games.iter().filter(|game| self.is_won(game))
    }

    /// The shapes of the lines that are shown while a game is under way.
    pub fn mid_game_lines(&self) -> HashSet<u64> {
        let steps = self
            .games
            .iter()
            .filter_map(|PlayedGame { path, .. }| path.steps.get(path.rounds.first()?.answered..=path.last_asked()));
        steps.flatten().flat_map(|step| step.screen.lines().map(shape)).collect()
    }
}
