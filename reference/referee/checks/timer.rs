//! Checks the reported time, by winning two games slowly on the grader's own clock.

use std::ops::RangeInclusive;

use super::blame::blocked;
use crate::reference::referee::playing::{Halt, Pace, Study, Walk};
use crate::reference::referee::reading::duration::{Reading, agreed, in_unknown_unit};
use crate::reference::referee::reading::screen::shape;
use crate::reference::referee::reading::vocabulary::START;
use crate::reference::referee::verdict::{
    LastRound, StartAndLastRound, Status, Verdict, fail, pass_noting, skipped, status, with_status,
};

/// The least time for a round in each game. Both stay under an hour, where `%M:%S` would wrap.
const ROUND_SECONDS: [u64; 2] = [20, 140];
const OPENING_SECONDS: u64 = 200;
const MOST_GAMES: usize = 200;
/// How long typing a line takes.
const TYPING_SECONDS: RangeInclusive<f64> = 2.0..=4.0;

/// Two won games of different lengths.
struct Timed([(Walk, String); 2]);

impl Timed {
    fn play(study: &mut Study<'_>, opening: u64) -> Result<Option<Self>, Halt> {
        let [short, long] = ROUND_SECONDS.map(|round| Pace { opening, round });
        let Some(short) = win_at(study, short)? else { return Ok(None) };
        let with_text = |walk: Walk| {
            let text = walk.aftermath().collect::<Vec<_>>().join("\n");
            (walk, text)
        };
        Ok(win_at(study, long)?.map(|long| Self([short, long].map(with_text))))
    }

    /// Each ending and its true time, had the timer started so many waits before the first round.
    fn truths(&self, counted: usize) -> [(&str, RangeInclusive<f64>); 2] {
        self.0.each_ref().map(|(walk, text)| {
            let counted = counted.min(walk.opening_waits());
            let (early, left_out) =
                [counted, walk.opening_waits() - counted].map(|it| (it as u64 * walk.pace.opening) as f64).into();
            (text.as_str(), time_answering(walk) + early..=walk.last().clock.as_secs_f64() - left_out + 1.0)
        })
    }

    fn reading(&self, counted: usize) -> Option<Reading> {
        agreed(&self.truths(counted))
    }

    fn walk(&self) -> &Walk {
        &self.0[0].0
    }

    fn message(&self, problem: &str) -> String {
        let seconds = time_answering(self.walk()).round() as u64;
        let (minutes, rest) = (seconds / 60, seconds % 60);
        format!("On the grader's clock this game took about {seconds} seconds ({minutes}:{rest:02}). {problem}")
    }
}

/// The least that a right timer can show. It may leave out the program's own sleeps and pauses.
fn time_answering(walk: &Walk) -> f64 {
    let answers = walk.rounds.iter().flat_map(|round| walk.steps[round.asked..=round.answered].windows(2));
    let times = answers.map(|pair| {
        let typing = pair[1].clock.saturating_sub(pair[0].clock + pair[1].idle).as_secs_f64();
        pair[1].idle.as_secs_f64() + if TYPING_SECONDS.contains(&typing) { typing } else { *TYPING_SECONDS.start() }
    });
    times.sum::<f64>() - TYPING_SECONDS.end()
}

/// A game that seeds itself from the clock changes with its pace, so one that was won may not be again.
fn win_at(study: &mut Study<'_>, pace: Pace) -> Result<Option<Walk>, Halt> {
    let won: Vec<_> = study.wins().map(|game| game.walk.steering.as_ref().clone()).collect();
    let fresh = (study.games.len()..).take(if won.is_empty() { 0 } else { MOST_GAMES });
    for steering in won.into_iter().chain(fresh.map(|game| study.steering(game)).collect::<Vec<_>>()) {
        let game = study.play(Walk { pace, ..study.player.lab.start(steering)? })?;
        if study.is_won(&game) {
            return Ok(Some(game.walk));
        }
    }
    Ok(None)
}

pub fn time(study: &mut Study<'_>) -> Result<Verdict, Halt> {
    let Some(timed) = Timed::play(study, 0)? else { return Ok(blocked(study)) };
    let unsure = |problem| (Status::Review, "reported time unclear", problem);
    let (status, label, problem) = match timed.reading(0) {
        Some(reading) if !reading.mislabelled => return Ok(Verdict::PASS),
        Some(_) => (Status::Fail, "wrong unit", "The number shown is that time, but not in the unit that it names."),
        None if in_unknown_unit(&timed.truths(0)) => {
            unsure("The number shown grows with the time, in a unit that is not known.")
        }
        None if !study.player.lab.repeatable => {
            unsure("The ending does not show that, but the program may not use the grader's clock.")
        }
        None => (Status::Fail, "wrong time or none", "The ending does not show that time in any unit."),
    };
    Ok(with_status(status, label, &timed.message(problem), LastRound(timed.walk())))
}

pub fn time_from_start(study: &mut Study<'_>) -> Result<Verdict, Halt> {
    let Some(timed) = Timed::play(study, OPENING_SECONDS)? else { return Ok(blocked(study)) };
    let (walk, waits) = (timed.walk(), timed.walk().opening_waits());
    let Some(counted) = (0..=waits).find(|&counted| timed.reading(counted).is_some()) else {
        let verdict = time(study)?;
        let message = timed.message("After a wait at the start, the ending shows another time.");
        return Ok(match status(&verdict) {
            Status::Fail => skipped("the reported time is wrong or missing"),
            Status::Pass => fail("timer starts too soon", &message, LastRound(walk)),
            _ => verdict,
        });
    };
    if waits == 0 {
        return Ok(pass_noting("The game has no wait before it starts, so the timer could not start too soon."));
    }
    // The start is the last wait before the first round, unless that is a pause like those between rounds.
    let mid_game = study.mid_game_lines();
    let (before, timed_waits) = walk.steps[..waits].split_at(waits - counted);
    let prompts = || timed_waits.iter().map(|step| step.screen.prompt().unwrap_or_default());
    let began_at_a_start =
        before.last().is_some_and(|step| step.screen.lines().rev().take(6).any(|it| START.within(it)));
    let status = match (began_at_a_start, prompts().any(|prompt| START.within(prompt))) {
        _ if before.is_empty() => Status::Fail,
        _ if prompts().all(|prompt| mid_game.contains(&shape(prompt))) => return Ok(Verdict::PASS),
        (true, false) => return Ok(Verdict::PASS),
        (false, true) => Status::Fail,
        _ => Status::Review,
    };
    let waited = counted as u64 * OPENING_SECONDS;
    let problem = format!("The time shown also counts the {waited} seconds that the player waited before starting it.");
    Ok(with_status(status, "timer starts too soon", &timed.message(&problem), StartAndLastRound(walk)))
}
