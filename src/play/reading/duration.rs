//! Reads a reported time, in any unit, format and language.
//!
//! Every way in which the numbers of a text could be a duration is a [`TimeReading`]. One of them fits
//! almost any time by chance, so [`agreed`] wants the same way to fit games of different lengths.

use std::ops::RangeInclusive;

use super::numbers::{Number, numbers};
use super::vocabulary::{MINUTES, SECONDS};

/// What each of a run of numbers could be worth, in seconds. The likeliest come first.
const FORMATS: [&[f64]; 9] =
    [&[1.0], &[60.0, 1.0], &[3600.0, 60.0, 1.0], &[1.0, 1e-3], &[60.0], &[1e-3], &[1e-6], &[1e-9], &[3600.0]];
/// These are too rare to be what was meant by a number that is called seconds or minutes.
const RARE_FORMATS: [&[f64]; 3] = [&[0.1], &[0.01], &[86_400.0]];
/// A time given more coarsely than this, in seconds, tells nothing about a game.
const COARSEST: f64 = 360.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TimeReading {
    format: usize,
    seconds: f64,
    /// What its last digit is worth, in seconds.
    step: f64,
    /// The word after it names another unit than the one it was read in.
    pub mislabelled: bool,
}

/// `text` is in lower case.
fn readings(text: &str) -> Vec<TimeReading> {
    let numbers = numbers(text);
    let mut readings = Vec::new();
    for (index, number) in numbers.iter().enumerate().filter(|(_, number)| !number.is_negative(text)) {
        for (format, units) in FORMATS.iter().chain(&RARE_FORMATS).enumerate() {
            let Some([larger @ .., last]) = numbers.get(index..index + units.len()) else { continue };
            let parts = larger.iter().zip(*units).map(|(part, unit)| Some(part.whole()? as f64 * unit));
            let Some(sum) = parts.sum() else { continue };
            let unit = units[larger.len()];
            let follower = numbers.get(index + 1).filter(|_| *units == [60.0]);
            if follower.is_some_and(|next| gives_seconds(text, number, next)) {
                continue;
            }
            let label = text[last.span.end..].trim_start_matches(' ');
            // In "7:17 minutes" the word names the whole, not its last part.
            let is_clock = !larger.is_empty() && text[..last.span.start].ends_with(':');
            let mislabelled =
                !is_clock && ((unit != 1.0 && SECONDS.start(label)) || (unit != 60.0 && MINUTES.start(label)));
            if mislabelled && RARE_FORMATS.contains(units) {
                continue;
            }
            for value in last.values.iter().filter(|value| value.step * unit <= COARSEST) {
                let seconds = f64::mul_add(value.size, unit, sum);
                readings.push(TimeReading { format, seconds, step: value.step * unit, mislabelled });
            }
        }
    }
    readings
}

/// Whether some number in the text is called seconds or minutes.
pub fn names_a_unit(text: &str) -> bool {
    numbers(text).iter().any(|number| has_unit(text, number))
}

/// What follows a number.
fn after<'a>(text: &'a str, number: &Number) -> &'a str {
    text[number.span.end..].trim_start()
}

fn has_unit(text: &str, number: &Number) -> bool {
    SECONDS.start(after(text, number)) || MINUTES.start(after(text, number))
}

/// Minutes that come with seconds are right only if the seconds are.
fn gives_seconds(text: &str, minutes: &Number, next: &Number) -> bool {
    let between = &text[minutes.span.end..next.span.start];
    let is_part = next.values.iter().any(|value| value.size < 60.0) && !between.contains('\n');
    between == ":" || (is_part && SECONDS.start(after(text, next)))
}

/// A way of reading that gives each text its true time in seconds, if there is one.
pub fn agreed(games: &[(&str, RangeInclusive<f64>)]) -> Option<TimeReading> {
    let fitting = |(text, truth): &(&str, RangeInclusive<f64>)| {
        // It may have been rounded either way.
        let is_near = |it: &TimeReading| (truth.start() - it.step..=truth.end() + it.step).contains(&it.seconds);
        readings(text).into_iter().filter(|reading| reading.seconds > 0.0 && is_near(reading)).collect()
    };
    let fitting: Vec<Vec<TimeReading>> = games.iter().map(fitting).collect();
    let (first, others) = fitting.split_first()?;
    let is_shared =
        |reading: &&TimeReading| others.iter().all(|other| other.iter().any(|it| it.format == reading.format));
    first.iter().filter(is_shared).min_by_key(|reading| reading.mislabelled).copied()
}

/// Whether some number grows in step with the time, in an unknown unit that is not called seconds or minutes.
pub fn in_unknown_unit(games: &[(&str, RangeInclusive<f64>); 2]) -> bool {
    let rates = |(text, truth): &(&str, RangeInclusive<f64>)| -> Vec<f64> {
        let is_unnamed = |number: &Number| !number.is_negative(text) && !has_unit(text, number);
        let values = numbers(text).into_iter().filter(is_unnamed).flat_map(|number| number.values);
        values.map(|value| value.size / truth.end()).filter(|rate| (rate - 1.0).abs() > 0.5).collect()
    };
    let (one, other) = (rates(&games[0]), rates(&games[1]));
    one.iter().any(|one| other.iter().any(|other| (one / other - 1.0).abs() < 0.01))
}

/// The time shown as a share of the true one, if a number that is called seconds has the same in both games.
pub fn rate(games: &[(&str, RangeInclusive<f64>); 2]) -> Option<f64> {
    let [one, other] = games.each_ref().map(|(text, truth)| {
        let is_seconds = |it: &Number| !it.is_negative(text) && SECONDS.start(after(text, it));
        Some(numbers(text).into_iter().find(is_seconds)?.values.last()?.size / truth.end())
    });
    one.zip(other).filter(|(one, other)| (one - other).abs() < 0.01 + 0.05 * one).map(|(one, _)| one)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const RIGHT: [fn(f64) -> String; 19] = [
        |time| format!("{}:{:02} minutes", time as u64 / 60, time as u64 % 60),
        |time| format!("time in ms: {}\nsecond go?", (time * 1e3) as u64),
        |time| format!("{} centièmes de seconde", (time * 100.0) as u64),
        |time| format!("{time} seconds"),
        |time| format!("10 rounds in {time:.0}s!"),
        |time| format!("zeit: {time:.3} sekunden").replace('.', ","),
        |time| format!("{} ms", (time * 1e3) as u64),
        |time| format!("{},{:03} milliseconds", time as u64, (time.fract() * 1e3) as u64),
        |time| format!("{:.5e} microseconds", time * 1e6),
        |time| format!("{} ns", (time * 1e9) as u64),
        |time| format!("{:.2} minutes", time / 60.0),
        |time| format!("about {} minutes, for 10 rounds", (time / 60.0).round()),
        |time| format!("{:.3} hours", time / 3600.0),
        |time| format!("{}:{:02}", time as u64 / 60, time as u64 % 60),
        |time| format!("0:{:02}:{:09.6}", time as u64 / 60, time % 60.0),
        |time| format!("pt{}m{:.3}s", time as u64 / 60, time % 60.0),
        |time| format!("{} minutos y {} segundos", time as u64 / 60, time as u64 % 60),
        |time| format!("{}分{}秒", time as u64 / 60, time as u64 % 60),
        |time| format!("minutes: {}\nseconds: {}", time as u64 / 60, time as u64 % 60),
    ];
    const WRONG: [fn(f64) -> String; 7] = [
        |_| "10 rounds, 30 points, 0.00 seconds".into(),
        |time| format!("{:.1} seconds", time % 60.0),
        |time| format!("{:.1} seconds", -time),
        |time| format!("{:.1} seconds", time * 10.0),
        |time| format!("{:.1} seconds", time + 100.0),
        |time| format!("{}:{:02}", time as u64 / 60 + 1, time as u64 % 60),
        |time| format!("{} seconds", 1.8e9 + time),
    ];

    fn read(write: fn(f64) -> String, times: [f64; 2]) -> Option<TimeReading> {
        let texts = times.map(write);
        agreed(&[0, 1].map(|game| (texts[game].as_str(), times[game] - 1.0..=times[game] + 1.0)))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, ..crate::common::seeded_properties() })]

        #[test]
        fn the_true_time_is_read_in_every_format_and_no_other_is(short in 200.0..900.0, long in 1200.0..3000.0) {
            for write in RIGHT {
                prop_assert!(read(write, [short, long]).is_some_and(|it| !it.mislabelled), "{}", write(short));
            }
            for write in WRONG {
                prop_assert_eq!(read(write, [short, long]), None, "{}", write(short));
            }
            let milliseconds = read(|time| format!("{:.0} seconds", time * 1e3), [short, long]);
            prop_assert!(milliseconds.is_some_and(|it| it.mislabelled));
        }
    }
}
