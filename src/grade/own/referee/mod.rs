//! Runs an exercise's own referee, confined, and carries out what it asks.

mod channel;
mod operations;
mod requests;

use self::channel::RefereeChannel;
use self::requests::Requests;
use crate::exercise::Exercise;
use crate::judge::referee::{Games, Play};
use crate::judge::{NoGrade, OwnProgram, Verdict};
use crate::play::PlayError;

/// Gives one verdict for each case, in their order.
pub fn judge(
    referee: &OwnProgram<'_>,
    exercise: &Exercise,
    games: &Games<'_>,
    cases: &[Play<'_>],
) -> Result<Vec<Verdict>, NoGrade> {
    let mut requests = Requests::new(RefereeChannel::open(referee, games, cases)?, exercise, games, cases);
    match requests.serve(operations::carry_out) {
        Err(PlayError::NoGrade(error)) => Err(error),
        _ => cases.iter().map(|case| requests.take_verdict(case.name)).collect(),
    }
}
