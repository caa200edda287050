//! Checks the reported time, by winning two games slowly on the grader's own clock.

use std::ops::RangeInclusive;

use super::blame::blocked;
use super::prelude::*;

/// The least time for a round in each game. Both stay under an hour, where `%M:%S` would wrap.
const ROUND_SECONDS: [u64; 2] = [20, 140];
const OPENING_SECONDS: u64 = 200;
const MOST_GAMES: usize = 200;
/// How long typing a line takes.
const TYPING_SECONDS: RangeInclusive<f64> = 2.0..=4.0;

/// Two won games of different lengths, each with the text of its ending.
struct Timed([(GamePath, String); 2]);

impl Timed {
    fn play(history: &mut GameHistory, opening: u64) -> PlayResult<Option<Self>> {
        let [short, long] = ROUND_SECONDS.map(|round| Delays { opening, round });
        let Some(short) = win_at(history, short)? else { return Ok(None) };
        Ok(win_at(history, long)?.map(|long| Self([short, long])))
    }

    /// Each ending and its true time, had the timer started so many waits before the first round.
    fn truths(&self, counted: usize) -> [(&str, RangeInclusive<f64>); 2] {
        self.0.each_ref().map(|(path, text)| {
            let seconds = |waits: usize| (waits as u64 * path.delays.opening) as f64;
            let counted = counted.min(path.opening_waits());
            let (early, left_out) = (seconds(counted), seconds(path.opening_waits() - counted));
            (text.as_str(), time_answering(path) + early..=path.last().clock.as_secs_f64() - left_out + 1.0)
        })
    }

    fn path(&self) -> &GamePath {
        &self.0[0].0
    }

    fn message(&self, problem: &str) -> String {
        let seconds = time_answering(self.path()).round() as u64;
        let (minutes, rest) = (seconds / 60, seconds % 60);
        format!(
            "The grader simulates the clock, and on it this game took about {seconds} \
             seconds ({minutes}:{rest:02}). {problem}"
        )
    }
}

/// The least that a right timer can show. It may leave out the program's own sleeps and pauses.
fn time_answering(path: &GamePath) -> f64 {
    let answers = path.rounds.iter().flat_map(|round| path.steps[round.asked..=round.answered].windows(2));
    let times = answers.map(|pair| {
        let typing = pair[1].clock.saturating_sub(pair[0].clock + pair[1].idle).as_secs_f64();
        pair[1].idle.as_secs_f64() + if TYPING_SECONDS.contains(&typing) { typing } else { *TYPING_SECONDS.start() }
    });
    times.sum::<f64>() - TYPING_SECONDS.end()
}

/// A game that seeds itself from the clock changes with the delays, so one that was won may not be won again.
fn win_at(history: &mut GameHistory, delays: Delays) -> PlayResult<Option<(GamePath, String)>> {
    let won: Vec<_> = history.wins().map(|game| game.path.steering.as_ref().clone()).collect();
    let fresh = (history.games.len()..).take(if won.is_empty() { 0 } else { MOST_GAMES });
    for steering in won.into_iter().chain(fresh.map(|game| history.steering(game)).collect::<Vec<_>>()) {
        let game = history.play(GamePath { delays, ..history.player.driver.start(steering)? })?;
        if history.is_won(&game) {
            let text = game.path.lines_since_answer().collect::<Vec<_>>().join("\n");
            return Ok(Some((game.path, text)));
        }
    }
    Ok(None)
}

pub fn time(history: &mut GameHistory) -> PlayResult<Ruling> {
    let Some(timed) = Timed::play(history, 0)? else { return Ok(blocked(history)) };
    let mistake = match duration::rate(&timed.truths(0)) {
        Some(..0.01) => "The time shown is next to nothing. Read the time of day, since processor \
                time stands still while a program waits."
            .into(),
        Some(rate) if !(0.7..1.5).contains(&rate) => format!("The time shown is about {} times that.", rounded(rate)),
        _ => "The ending does not show that time in any unit.".into(),
    };
    let unsure = |problem| (Status::Review, "reported time unclear", problem);
    let (status, label, problem) = match duration::agreed(&timed.truths(0)) {
        Some(reading) if !reading.mislabelled => return Ok(PASS),
        Some(_) => (Status::Fail, "wrong unit", "The number shown is that time, but not in the unit that it names."),
        None if duration::in_unknown_unit(&timed.truths(0)) => {
            unsure("The number shown grows with the time, in a unit that is not known.")
        }
        None if !history.repeats() => {
            unsure("The ending does not show that, but the program may not use the grader's clock.")
        }
        None => (Status::Fail, "wrong time or none", mistake.as_str()),
    };
    Ok(with_status(status, label, &timed.message(problem), LastRound(timed.path())))
}

/// To one digit.
fn rounded(number: f64) -> f64 {
    format!("{number:.0e}").parse().unwrap_or(number)
}

pub fn time_from_start(history: &mut GameHistory) -> PlayResult<Ruling> {
    let Some(timed) = Timed::play(history, OPENING_SECONDS)? else { return Ok(blocked(history)) };
    let (path, waits) = (timed.path(), timed.path().opening_waits());
    let Some(counted) = (0..=waits).find(|&counted| duration::agreed(&timed.truths(counted)).is_some()) else {
        let ruling = time(history)?;
        let message = timed.message("After a wait at the start, the ending shows another time.");
        return Ok(match ruling.status {
            Status::Fail => not_tried(Status::Skipped, "the reported time is wrong or missing"),
            Status::Pass => fail("timer starts too soon", &message, LastRound(path)),
            _ => ruling,
        });
    };
    if waits == 0 {
        return Ok(pass_noting("The game has no wait before it starts, so the timer could not start too soon."));
    }
    // The start is the last wait before the first round, unless that is a pause like those between rounds.
    let mid_game = history.mid_game_lines();
    let (before, timed_waits) = path.steps[..waits].split_at(waits - counted);
    let prompts = || timed_waits.iter().map(|step| step.screen.prompt().unwrap_or_default());
    let began_at_a_start = before.last().is_some_and(|it| it.screen.lines().rev().take(6).any(|it| START.within(it)));
    let status = match (began_at_a_start, prompts().any(|prompt| START.within(prompt))) {
        _ if before.is_empty() => Status::Fail,
        _ if prompts().all(|prompt| mid_game.contains(&shape(prompt))) => return Ok(PASS),
        (true, false) => return Ok(PASS),
        (false, true) => Status::Fail,
        _ => Status::Review,
    };
    let waited = counted as u64 * OPENING_SECONDS;
    let problem = format!("The time shown also counts the {waited} seconds that the player waited before starting it.");
    Ok(with_status(status, "timer starts too soon", &timed.message(&problem), StartAndLastRound(path)))
}
