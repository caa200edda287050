//! Runs the program as seldom as it can.
//!
//! Every step is kept, so following a known path costs nothing. A game is started again only to branch
//! from a point where no running game stands. Keeping steps never changes what a caller sees.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::reading::ScreenText;
use super::ruling::{LastLines, Nothing, Ruling, fail, unplayable};
use super::{Delays, GamePath, GameStep};
use crate::judge::NoGrade;
use crate::judge::referee::{Game, Games};

use crate::run::{Draw, Ending, Limit, RunError, Steering};

const MOST_GAMES_KEPT: usize = 500;
/// A program that cannot be steered really sleeps, so only the clock can bound its grading.
const LONGEST_FROM_OUTSIDE: Duration = Duration::from_secs(90);
/// How many different hangs may use up the full limits. The last of them is kept for a case that fails.
const MOST_PROVED_HANGS: usize = 3;
const TOO_SLOW: &str = "The game cannot be made to repeat or to skip its pauses, and took too long to play.";
const TOO_MANY: &str = "This case was still open after thousands of games.";
const LOST_TRACK: &str = "The game cannot be made to repeat, and could not be followed from the outside.";

pub type PlayResult<T> = Result<T, PlayError>;

#[derive(Debug)]
pub enum PlayError {
    NoGrade(NoGrade),
    /// The same steering and the same lines gave another game.
    Diverged,
    /// The shortened limits stopped a game that was only slow.
    NeedsFullLimits,
    /// The program ran into its limits too often, last on this path.
    KeptHanging(Box<GamePath>),
    /// The case can go no further.
    Ruled(Box<Ruling>),
    /// A referee has given its verdict in the middle of an operation.
    Stopped,
    /// What is wrong with the operation that a referee asked for.
    Misuse(String),
}

impl From<NoGrade> for PlayError {
    fn from(error: NoGrade) -> Self {
        Self::NoGrade(error)
    }
}

impl From<Ruling> for PlayError {
    fn from(ruling: Ruling) -> Self {
        Self::Ruled(ruling.into())
    }
}

impl GamePath {
    /// Fails the case if the game has crashed or run into a limit.
    pub fn unless_broken(self) -> PlayResult<Self> {
        if self.has_trouble() {
            return Err(fail("the game broke down", "This game did not get to its end.", LastLines(&self, 4)).into());
        }
        Ok(self)
    }
}

impl From<RunError> for PlayError {
    fn from(error: RunError) -> Self {
        Self::NoGrade(error.into())
    }
}

pub struct Driver<'a> {
    games: Games<'a>,
    /// When it does not, a path can go on only from its newest step, and only once.
    pub repeats: bool,
    may_shorten_limits: bool,
    /// A game that the shortened limits stopped, and that is not known to hang under the full ones.
    pub cut_short: Cell<Option<GamePath>>,
    /// The [`GamePath::situation`] of each hang that had the full limits. After the first, games get less time.
    proved_hangs: RefCell<Vec<u64>>,
    /// How many more times the program may run into a limit.
    pub hangs_left: Cell<usize>,
    /// How many more times it may be started.
    pub starts_left: Cell<usize>,
    /// Once the cases begin, a hang no longer shortens the limits, so that no case changes the terms of another.
    pub is_learning: Cell<bool>,
    first_steps: RefCell<HashMap<Rc<Steering>, Rc<GameStep>>>,
    /// Each game that waits for input, with the step that it stands at. The one used last comes last.
    running: RefCell<Vec<(Rc<GameStep>, Game<'a>)>>,
    began: Instant,
}

impl<'a> Driver<'a> {
    pub fn new(games: Games<'a>, repeats: bool, may_shorten_limits: bool) -> Self {
        Self {
            games,
            repeats,
            may_shorten_limits,
            cut_short: Cell::new(None),
            proved_hangs: RefCell::default(),
            hangs_left: Cell::new(0),
            starts_left: Cell::new(usize::MAX),
            is_learning: Cell::new(true),
            first_steps: RefCell::default(),
            running: RefCell::default(),
            began: Instant::now(),
        }
    }

    /// The random numbers that belong to the game of this number.
    pub fn rng(&self, game: usize) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.games.seed);
        rng.set_stream(game as u64);
        rng
    }

    /// The steering of the game of this number.
    pub fn steering(&self, game: usize) -> Steering {
        Steering { seed: self.rng(game).next_u64(), forced: Vec::new() }
    }

    pub fn start(&self, steering: Steering) -> PlayResult<GamePath> {
        let steering = Rc::new(steering);
        let known = self.first_steps.borrow().get(&steering).cloned();
        let step =
            known.map_or_else(|| self.launch(&steering).map(|game| self.record(game, Duration::ZERO, "")), Ok)?;
        if self.repeats && self.first_steps.borrow().len() < MOST_GAMES_KEPT {
            self.first_steps.borrow_mut().insert(steering.clone(), step.clone());
        }
        let path = GamePath { steering, steps: vec![step], rounds: Vec::new(), delays: Delays::default() };
        self.count_hang(&path)?;
        Ok(path)
    }

    pub fn type_line(&self, path: &mut GamePath, line: &str) -> PlayResult<()> {
        self.type_after(path, Duration::ZERO, line)
    }

    /// A copy of the path, with one more line typed.
    pub fn typed(&self, path: &GamePath, line: &str) -> PlayResult<GamePath> {
        let mut path = path.clone();
        self.type_line(&mut path, line)?;
        Ok(path)
    }

    /// Lets time pass and then types a line, unless the program has ended.
    pub fn type_after(&self, path: &mut GamePath, idle: Duration, line: &str) -> PlayResult<()> {
        if !path.is_waiting() {
            return Ok(());
        }
        let known = path.last().onward.borrow().iter().find(|step| step.idle == idle && step.typed == line).cloned();
        let step = match known {
            Some(step) => step,
            None => {
                let mut game = self.game_at(path)?;
                wait_and_type(&mut game, idle, line)?;
                let step = self.record(game, idle, line);
                path.last().onward.borrow_mut().extend(self.repeats.then(|| step.clone()));
                step
            }
        };
        path.steps.push(step);
        self.count_hang(path)
    }

    /// The single draws made up to the end of a path. None are known of a game that does not repeat.
    pub fn draws(&self, path: &GamePath) -> PlayResult<Vec<Draw>> {
        if !self.repeats {
            return Ok(Vec::new());
        } else if let Some(draws) = path.last().draws.get() {
            return Ok(draws.clone());
        }
        let game = self.game_at(path)?;
        let draws = path.last().draws.get_or_init(|| game.session.draws()).clone();
        self.keep(path.last(), game);
        Ok(draws)
    }

    fn launch(&self, steering: &Steering) -> PlayResult<Game<'a>> {
        self.starts_left.set(self.starts_left.get().checked_sub(1).ok_or_else(|| unplayable(TOO_MANY, Nothing))?);
        let mut running = self.running.borrow_mut();
        running.retain(|(step, _)| Rc::strong_count(step) > 1);
        // The game that an experiment interrupts is kept. So are more of those that cannot be played again.
        let spare = running.len().saturating_sub(if self.repeats { 1 } else { 12 });
        running.drain(..spare);
        let mut games = self.games;
        if !self.proved_hangs.borrow().is_empty() {
            (games.limits.cpu, games.limits.idle) = (games.limits.cpu / 4, games.limits.idle / 8);
        }
        games.start(steering.clone()).map_err(PlayError::from)
    }

    /// A running game that stands at the end of a path.
    fn game_at(&self, path: &GamePath) -> PlayResult<Game<'a>> {
        if !self.repeats && self.began.elapsed() > LONGEST_FROM_OUTSIDE {
            return Err(unplayable(TOO_SLOW, Nothing).into());
        }
        let on_path = |(index, (step, _)): (usize, &(Rc<GameStep>, _))| {
            Some((path.steps.iter().rposition(|own| Rc::ptr_eq(own, step))?, index))
        };
        let furthest = self.running.borrow().iter().enumerate().filter_map(on_path).max();
        match furthest {
            Some((reached, index)) => self.replay(self.running.borrow_mut().remove(index).1, path, reached + 1),
            None if self.repeats => self.replay(self.launch(&path.steering)?, path, 0),
            None => Err(unplayable(LOST_TRACK, Nothing).into()),
        }
    }

    /// Takes a game through a path's steps from this one on, and checks that each goes as it did before.
    fn replay(&self, mut game: Game<'a>, path: &GamePath, from: usize) -> PlayResult<Game<'a>> {
        for (index, step) in path.steps.iter().enumerate().skip(from) {
            if index > 0 {
                wait_and_type(&mut game, step.idle, &step.typed)?;
            }
            if !self.proved_hangs.borrow().is_empty() && is_timeout(game.session.ending()) != is_timeout(step.ending) {
                return Err(PlayError::NeedsFullLimits);
            }
            let (printed, shown) = (game.printed(), &step.screen.shown);
            // How much a loop prints depends on how long it is let run.
            let is_same =
                printed == *shown || is_timeout(step.ending) || ScreenText::new(&printed, false).shown == *shown;
            if !is_same || game.session.ending() != step.ending {
                return Err(PlayError::Diverged);
            }
        }
        Ok(game)
    }

    fn record(&self, game: Game<'a>, idle: Duration, typed: &str) -> Rc<GameStep> {
        let trouble = game.trouble().map(Box::new);
        let step = Rc::new(GameStep {
            idle,
            typed: typed.to_owned(),
            screen: ScreenText::new(&game.printed(), trouble.is_some()),
            ending: game.session.ending(),
            trouble,
            clock: game.session.clock(),
            draws: OnceCell::new(),
            onward: RefCell::default(),
        });
        self.keep(&step, game);
        step
    }

    fn keep(&self, step: &Rc<GameStep>, game: Game<'a>) {
        if step.ending.is_none() {
            self.running.borrow_mut().push((step.clone(), game));
        }
    }

    /// A known step counts like a new one, so that a case ends alike whichever cases came before it.
    fn count_hang(&self, path: &GamePath) -> PlayResult<()> {
        if !path.has_hung() {
            return Ok(());
        } else if is_timeout(path.last().ending) && self.may_shorten_limits {
            let (proved, is_learning) = (self.proved_hangs.borrow().len(), self.is_learning.get());
            if proved == 0 {
                self.proved_hangs.borrow_mut().extend(is_learning.then(|| path.situation()));
            } else if !self.prove_hang(path, is_learning && proved + 1 < MOST_PROVED_HANGS)? {
                self.cut_short.set(Some(path.clone()));
            }
        }
        let left = self.hangs_left.get().checked_sub(1);
        self.hangs_left.set(left.ok_or_else(|| PlayError::KeptHanging(Box::new(path.clone())))?);
        Ok(())
    }

    /// Whether a game is known to hang under the full limits. It may be run again to find out.
    pub fn prove_hang(&self, path: &GamePath, may_retry: bool) -> PlayResult<bool> {
        let is_proved = || is_timeout(path.last().ending) && self.proved_hangs.borrow().contains(&path.situation());
        let may_retry = may_retry && self.repeats && self.proved_hangs.borrow().len() < MOST_PROVED_HANGS;
        if is_timeout(path.last().ending) && !is_proved() && may_retry {
            self.replay(self.games.start(Steering::clone(&path.steering))?, path, 0)?;
            self.proved_hangs.borrow_mut().push(path.situation());
        }
        Ok(is_proved())
    }
}

fn is_timeout(ending: Option<Ending>) -> bool {
    matches!(ending, Some(Ending::Exceeded(Limit::Cpu | Limit::Idle)))
}

fn wait_and_type(game: &mut Game<'_>, idle: Duration, line: &str) -> PlayResult<()> {
    if !idle.is_zero() {
        game.pass_time(idle);
    }
    game.session.type_line(line.as_bytes()).map_err(PlayError::from)
}
