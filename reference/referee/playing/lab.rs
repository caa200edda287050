//! Runs the program as seldom as it can.
//!
//! Every step taken is kept, so walking a known path costs nothing, and a game is started again only
//! to branch from a point that no running one stands at. What is kept never changes what is seen.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::walk::{Pace, Step, Walk};
use crate::judge::referee::{Game, Games};
use crate::reference::referee::reading::screen::Screen;
use crate::run::{Draw, Ending, Limit, RunError, Steering};

const MOST_GAMES_KEPT: usize = 500;
/// The sleeps of a program that cannot be steered are real, so only the clock bounds its grading.
const LONGEST_FROM_OUTSIDE: Duration = Duration::from_secs(90);

/// Why playing cannot go on.
#[derive(Debug)]
pub enum Halt {
    Run(RunError),
    /// The same steering and the same lines gave another game.
    Diverged,
    /// It ran into its limits too often, last on this walk.
    KeptHanging(Box<Walk>),
    TooSlow,
}

impl From<RunError> for Halt {
    fn from(error: RunError) -> Self {
        Self::Run(error)
    }
}

pub struct Lab<'a> {
    table: Cell<Games<'a>>,
    /// When it is not, a walk can go on only from its newest step, and only once.
    pub repeatable: bool,
    first_steps: RefCell<HashMap<Rc<Steering>, Rc<Step>>>,
    /// Each game that waits for input and the step that it stands at, the last used last.
    running: RefCell<Vec<(Rc<Step>, Game<'a>)>>,
    hangs_left: Cell<usize>,
    /// Whether a hang shortens the limits of later games.
    adapting: Cell<bool>,
    opened: Instant,
}

impl<'a> Lab<'a> {
    pub fn new(table: Games<'a>, repeatable: bool) -> Self {
        Self {
            table: Cell::new(table),
            repeatable,
            first_steps: RefCell::default(),
            running: RefCell::default(),
            hangs_left: Cell::new(0),
            adapting: Cell::new(true),
            opened: Instant::now(),
        }
    }

    /// How many more times the program may run into a limit.
    pub fn allow_hangs(&self, count: usize) {
        self.hangs_left.set(count);
    }

    /// From here on no case changes the terms of another.
    pub fn fix_limits(&self) {
        self.adapting.set(false);
    }

    /// The random numbers that belong to the game of this number.
    pub fn dice(&self, game: usize) -> ChaCha8Rng {
        let mut dice = ChaCha8Rng::seed_from_u64(self.table.get().seed);
        dice.set_stream(game as u64);
        dice
    }

    pub fn start(&self, steering: Steering) -> Result<Walk, Halt> {
        let steering = Rc::new(steering);
        let known = self.first_steps.borrow().get(&steering).cloned();
        let step = match known {
            Some(step) => step,
            None => self.record(self.launch(&steering)?, Duration::ZERO, ""),
        };
        if self.repeatable && self.first_steps.borrow().len() < MOST_GAMES_KEPT {
            self.first_steps.borrow_mut().insert(steering.clone(), step.clone());
        }
        let walk = Walk { steering, steps: vec![step], rounds: Vec::new(), pace: Pace::default() };
        self.count_hang(&walk)?;
        Ok(walk)
    }

    /// Types a line, unless the program has ended.
    pub fn say(&self, walk: &mut Walk, line: &str) -> Result<(), Halt> {
        self.say_after(walk, Duration::ZERO, line)
    }

    pub fn say_all(&self, walk: &mut Walk, lines: &[String]) -> Result<(), Halt> {
        lines.iter().try_for_each(|line| self.say(walk, line))
    }

    pub fn say_after(&self, walk: &mut Walk, idle: Duration, line: &str) -> Result<(), Halt> {
        if !walk.is_waiting() {
            return Ok(());
        }
        let known = walk.last().onward.borrow().iter().find(|step| step.idle == idle && step.typed == line).cloned();
        let step = match known {
            Some(step) => step,
            None => {
                let mut game = self.game_at(walk)?;
                type_after(&mut game, idle, line)?;
                let step = self.record(game, idle, line);
                walk.last().onward.borrow_mut().extend(self.repeatable.then(|| step.clone()));
                step
            }
        };
        walk.steps.push(step);
        self.count_hang(walk)
    }

    /// The single draws made up to the end of a walk.
    pub fn draws(&self, walk: &Walk) -> Result<Vec<Draw>, Halt> {
        if let Some(draws) = walk.last().draws.get() {
            return Ok(draws.clone());
        }
        let game = self.game_at(walk)?;
        let draws = walk.last().draws.get_or_init(|| game.draws()).clone();
        self.keep(walk.last(), game);
        Ok(draws)
    }

    fn launch(&self, steering: &Steering) -> Result<Game<'a>, Halt> {
        let mut running = self.running.borrow_mut();
        running.retain(|(step, _)| Rc::strong_count(step) > 1);
        // One is the game being played, which an experiment interrupts. From outside, none can be replaced.
        let spare = running.len().saturating_sub(if self.repeatable { 1 } else { 12 });
        running.drain(..spare);
        Ok(self.table.get().start(steering.clone())?)
    }

    fn game_at(&self, walk: &Walk) -> Result<Game<'a>, Halt> {
        if !self.repeatable && self.opened.elapsed() > LONGEST_FROM_OUTSIDE {
            return Err(Halt::TooSlow);
        }
        let on_path = |(index, (step, _)): (usize, &(Rc<Step>, _))| {
            Some((walk.steps.iter().rposition(|own| Rc::ptr_eq(own, step))?, index))
        };
        let furthest = self.running.borrow().iter().enumerate().filter_map(on_path).max();
        let (reached, mut game) = match furthest {
            Some((reached, index)) => (reached, self.running.borrow_mut().remove(index).1),
            None if self.repeatable => (0, self.launch(&walk.steering)?),
            None => return Err(Halt::Diverged),
        };
        for (index, step) in walk.steps.iter().enumerate().skip(reached) {
            if index > reached {
                type_after(&mut game, step.idle, &step.typed)?;
            } else if furthest.is_some() {
                continue;
            }
            let is_same =
                game.printed() == step.screen.shown || Screen::new(&game.printed(), false).shown == step.screen.shown;
            if !is_same || game.ending() != step.ending {
                return Err(Halt::Diverged);
            }
        }
        Ok(game)
    }

    fn record(&self, game: Game<'a>, idle: Duration, typed: &str) -> Rc<Step> {
        let trouble = game.trouble().map(Box::new);
        let step = Rc::new(Step {
            idle,
            typed: typed.to_owned(),
            screen: Screen::new(&game.printed(), trouble.is_some()),
            ending: game.ending(),
            trouble,
            clock: game.clock(),
            draws: OnceCell::new(),
            onward: RefCell::default(),
        });
        self.keep(&step, game);
        step
    }

    fn keep(&self, step: &Rc<Step>, game: Game<'a>) {
        if step.ending.is_none() {
            self.running.borrow_mut().push((step.clone(), game));
        }
    }

    /// A known step counts like a new one, so that a case ends alike whichever cases came before it.
    fn count_hang(&self, walk: &Walk) -> Result<(), Halt> {
        let Some(Ending::Exceeded(limit)) = walk.last().ending else { return Ok(()) };
        if matches!(limit, Limit::Cpu | Limit::Idle) && self.adapting.replace(false) {
            let mut table = self.table.get();
            (table.limits.cpu, table.limits.idle) = (table.limits.cpu / 4, table.limits.idle / 8);
            self.table.set(table);
        }
        let left = self.hangs_left.get().checked_sub(1).ok_or_else(|| Halt::KeptHanging(Box::new(walk.clone())))?;
        self.hangs_left.set(left);
        Ok(())
    }
}

fn type_after(game: &mut Game<'_>, idle: Duration, line: &str) -> Result<(), RunError> {
    if !idle.is_zero() {
        game.pass_time(idle);
    }
    game.type_line(line)
}
