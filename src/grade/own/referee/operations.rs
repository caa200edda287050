//! Offers the operations of [`crate::play`] to a referee.

use std::time::Duration;

use regex::RegexBuilder;
use serde_json::{Value, json};

use super::requests::{Requests, USUALLY_SHOWN};
use crate::judge::own_words::GameReply;
use crate::judge::referee::Operation;
use crate::play::chance::{check_choices, check_differ};
use crate::play::draws::{DrawBehind, DrawnNumber, Sampler};
use crate::play::navigator::{GamePoint, Navigator};
use crate::play::opening::FirstQuestion;
use crate::play::range::check_range;
use crate::play::reading::{duration, values};
use crate::play::replies::{MOST_TRIED, group_past_pause};
use crate::play::ruling::{Nothing, dialogue, review};
use crate::play::{GamePath, PlayError, PlayResult};
use crate::run::{Draw, Steering};

/// In how many games a number is looked for, whose draw is to be found.
const GAMES_FOR_AN_EXAMPLE: usize = 40;
/// More answers would tell no more about a wait.
const MOST_ANSWERS: usize = 26;
const MOST_DEPTH: usize = 8;

pub fn carry_out(requests: &mut Requests<'_>, operation: Operation) -> PlayResult<Value> {
    operation.problem().map_or(Ok(()), |problem| Err(PlayError::Misuse(problem)))?;
    Ok(match operation {
        Operation::Question { setup, answers, shows } => {
            let shows = shows.map(|pattern| RegexBuilder::new(&pattern).case_insensitive(true).build()).transpose();
            let shows = shows.map_err(|error| PlayError::Misuse(format!("`shows` is not understood: {error}")))?;
            let count = answers.len().min(MOST_ANSWERS);
            let answers = (0..count).map(|at| answers[at * (answers.len() - 1) / (count - 1).max(1)].clone()).collect();
            (requests.question, requests.navigator) = (FirstQuestion { setup, answers, shows }, None);
            json!({})
        }
        Operation::Begin { game } => requests.begin(requests.driver.steering(game))?,
        Operation::Answer { at, line, seconds } => {
            let point = requests.point(at)?;
            let point = requests.navigator()?.answer(&point, Duration::from_secs_f64(seconds), &line)?;
            requests.add(point)
        }
        Operation::Again { at } => {
            let point = requests.point(at)?;
            requests.navigator()?.again(&point)?.map_or(json!({}), |point| requests.add(point))
        }
        Operation::Groups { at, lines } => {
            let point = requests.point(at)?;
            let forks =
                lines.iter().map(|line| requests.driver.typed(&point.path, line).and_then(GamePath::unless_broken));
            let groups = group_past_pause(&requests.driver, &point.path, &mut forks.collect::<PlayResult<Vec<_>>>()?)?;
            let texts = |group: &Vec<usize>| Vec::from_iter(group.iter().map(|&at| &lines[at]));
            json!({"groups": Vec::from_iter(groups.iter().map(texts))})
        }
        Operation::Secret { at, least, most } => {
            let point = requests.point(at)?;
            let secret = requests.navigator()?.secret(&point, least.into()..=most.into())?;
            if secret.is_none() && u64::from(least.abs_diff(most)) >= MOST_TRIED {
                return Err(
                    review("could not be played", "The replies to guesses did not lead to a secret.", Nothing).into()
                );
            }
            json!({"secret": secret})
        }
        Operation::Numbers { at } => {
            let point = requests.point(at)?;
            json!({"numbers": values(&point.printed())})
        }
        Operation::TellsTime { at } => {
            let points = at.into_iter().map(|at| requests.point(at)).collect::<PlayResult<Vec<_>>>()?;
            let texts: Vec<_> = points.iter().map(|point| point.printed().to_lowercase()).collect();
            let truth = |GamePoint { path, .. }: &GamePoint| {
                path.steps.iter().map(|step| step.idle.as_secs_f64()).sum()..=path.last().clock.as_secs_f64() + 1.0
            };
            let games: Vec<_> = texts.iter().map(String::as_str).zip(points.iter().map(truth)).collect();
            json!({"tells_time": duration::agreed(&games).is_some_and(|reading| !reading.mislabelled)})
        }
        Operation::Says { at, outcome } => {
            json!({"says": requests.phrasebook.says(&requests.point(at)?.reply(), requests.outcome(&outcome)?)})
        }
        Operation::Means { at, outcome } => {
            let (point, outcome) = (requests.point(at)?, requests.outcome(&outcome)?);
            let (path, typed) = (&point.path, point.path.steps[point.since].typed.clone());
            let dialogue = dialogue(path, point.since.saturating_sub(USUALLY_SHOWN - 1)..=path.here());
            requests.replies.push(GameReply {
                typed,
                printed: point.printed(),
                lines: point.reply(),
                outcome,
                dialogue,
            });
            json!({})
        }
        Operation::CheckRange { name, least, most } => {
            let ruling = check_range(requests, &name, least.into()..=most.into())?;
            let message = format!("{name} were seen in too few games to tell their range.");
            requests.note(ruling.unwrap_or_else(|| review("could not be tried", &message, Nothing)))
        }
        Operation::SetNumber { value, least, most } => {
            let draw = DrawBehind::find(requests, 0, u64::from(least.abs_diff(most)) + 1)?;
            let number = draw.map(|draw| draw.game_with(requests, value.into())).transpose()?.flatten();
            let number = number.filter(|number| number.value == i64::from(value));
            number.map_or(Ok(json!({})), |number| requests.begin(Steering::clone(&number.path.steering)))?
        }
        Operation::CheckChoices { name, choices } => {
            let ruling = check_choices(&mut |game| requests.observe(game), &name, &choices)?;
            requests.note(ruling)
        }
        Operation::CheckDiffer { name } => {
            let ruling = check_differ(&mut |game| requests.observe(game), &name)?;
            requests.note(ruling)
        }
    })
}

impl<'a> Requests<'a> {
    fn navigator(&mut self) -> PlayResult<&mut Navigator<'a>> {
        let known =
            self.navigator.take().map_or_else(|| Navigator::new(self.driver.clone(), self.question.clone()), Ok);
        Ok(self.navigator.insert(known?))
    }

    fn point(&self, at: usize) -> PlayResult<GamePoint> {
        self.points.get(at).cloned().ok_or_else(|| PlayError::Misuse(format!("no point has the number {at}")))
    }

    fn outcome(&self, name: &str) -> PlayResult<usize> {
        self.phrasebook.names().position(|it| it == name).ok_or_else(|| {
            let known = Vec::from_iter(self.phrasebook.names());
            PlayError::Misuse(format!("the exercise has no [[outcome]] with the name {name:?}. It has {known:?}"))
        })
    }

    fn add(&mut self, point: GamePoint) -> Value {
        let (printed, reply, clock) =
            (point.printed(), point.reply().join("\n"), point.path.last().clock.as_secs_f64());
        let (at, over) = (self.points.len(), point.is_over());
        self.points.push(point);
        json!({"at": at, "printed": printed, "reply": reply, "over": over, "clock": clock})
    }

    fn begin(&mut self, steering: Steering) -> PlayResult<Value> {
        let point = self.navigator()?.begin(steering)?;
        Ok(self.add(point))
    }

    /// Has the referee play a game. Gives what it measured, and the last point that it got to.
    fn measure(&mut self, steering: Steering) -> PlayResult<(Value, GamePath)> {
        if self.depth == MOST_DEPTH {
            return Err(PlayError::Misuse("checks are nested too deeply".into()));
        }
        let (first, game) = (self.points.len(), self.begin(steering)?);
        self.channel.reply(json!({"measure": game}));
        self.depth += 1;
        let value = self.serve(carry_out);
        self.depth -= 1;
        let own = self.points[first..].iter().rfind(|point| point.path.steering == self.points[first].path.steering);
        Ok((value?, own.unwrap_or(&self.points[first]).path.clone()))
    }

    fn observe(&mut self, game: usize) -> PlayResult<String> {
        let (value, _) = self.measure(self.driver.steering(game))?;
        Ok(value.as_str().map_or_else(|| value.to_string(), String::from))
    }

    fn measure_numbers(&mut self, steering: Steering) -> PlayResult<Vec<DrawnNumber>> {
        let (value, path) = self.measure(steering)?;
        let all =
            value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice).iter().filter(|it| !it.is_null());
        let number = |it: &Value| {
            let value = it.as_f64().filter(|it| it.fract() == 0.0).map(|it| it.clamp(-1e15, 1e15) as i64);
            let value =
                value.ok_or_else(|| PlayError::Misuse(format!("a range holds whole numbers, and {it} is none")))?;
            Ok(DrawnNumber { value, path: path.clone() })
        };
        all.map(number).collect()
    }
}

impl Sampler for Requests<'_> {
    fn numbers(&mut self, game: usize) -> PlayResult<Option<Vec<DrawnNumber>>> {
        self.measure_numbers(self.driver.steering(game)).map(Some)
    }

    fn example(&mut self, rank: usize) -> PlayResult<Option<(DrawnNumber, Vec<Draw>)>> {
        let mut found = Vec::new();
        for game in 0..GAMES_FOR_AN_EXAMPLE {
            found.extend(self.measure_numbers(self.driver.steering(game))?.into_iter().next());
            if let Some(number) = found.get(rank) {
                return Ok(Some((number.clone(), self.driver.draws(&number.path)?)));
            }
        }
        Ok(None)
    }

    fn steered(&mut self, _: &DrawnNumber, steering: Steering) -> PlayResult<Option<DrawnNumber>> {
        Ok(self.measure_numbers(steering)?.into_iter().next())
    }
}
