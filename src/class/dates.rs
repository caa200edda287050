//! Reads and orders the platforms' dates, in any language, as far as their numbers and words prove them.

use std::cmp::Ordering;
use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;

const MONTHS: &str = "january february march april may june july august september october november december";

/// Which of two dates in the same form is the earlier. `None` if that would be a guess.
pub fn order(one: &str, other: &str) -> Option<Ordering> {
    let (one, other) = (Date::read(one)?, Date::read(other)?);
    let steps: [fn(&Date, &Date) -> Option<Ordering>; 3] =
        [|one, other| Some(one.year.cmp(&other.year)), Date::by_day, Date::by_time];
    steps.iter().map(|step| step(&one, &other)).find(|order| *order != Some(Ordering::Equal))?
}

/// Each minute that the date may stand for. None, if it cannot be read.
pub fn moments(text: &str) -> Vec<DateTime> {
    // What stands before it may hold numbers too, as in `2 days late - Extension granted until: ...`.
    let starts = std::iter::once(text).chain(text.match_indices(": ").map(|(at, _)| &text[at..]));
    let Some(date) = starts.filter_map(Date::read).last().filter(|date| date.is_24_hour) else { return Vec::new() };
    let days = match date.day {
        Day::Known(month, day) => vec![(month, day)],
        Day::EitherWay(one, other) if one == other => vec![(one, other)],
        Day::EitherWay(one, other) => vec![(one, other), (other, one)],
        Day::InNamedMonth(_) => Vec::new(),
    };
    let moment = |(month, day): (u32, u32)| {
        let [month, day, hour, minute] = [month, day, date.hour, *date.rest.first()?].map(i8::try_from);
        DateTime::new(date.year.try_into().ok()?, month.ok()?, day.ok()?, hour.ok()?, minute.ok()?, 0, 0).ok()
    };
    days.into_iter().filter_map(moment).collect()
}

/// Whether a cell seems to hold a date, in any language.
pub fn has_year(text: &str) -> bool {
    text.contains(':')
        && text.split(|c: char| !c.is_ascii_digit()).any(|number| number.len() == 4 && number.starts_with("20"))
}

struct Date {
    year: u32,
    day: Day,
    hour: u32,
    /// Minutes, and seconds if there are any.
    rest: Vec<u32>,
    /// The hour is known to count from midnight. Any word but the month's name could say otherwise.
    is_24_hour: bool,
    /// All but `AM` and `PM`.
    words: Vec<String>,
}

enum Day {
    /// The month, and the day in it.
    Known(u32, u32),
    /// In a month whose name is among the words.
    InNamedMonth(u32),
    /// The day and the month, in an order that depends on the country.
    EitherWay(u32, u32),
}

impl Date {
    /// `Sep 7, 2026 237 PM`, `7 août 2026 14:37`, `07-09-2026 1437` or `2026-09-07-14-37-00`.
    fn read(text: &str) -> Option<Self> {
        static HALF: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?:^|\P{L})([ap])\.?\s?m\b").expect("the pattern is valid"));
        let text = text.to_lowercase();
        let is_afternoon = HALF.captures(&text).map(|half| &half[1] == "p");
        let words = HALF.replace(&text, " ");
        let words: Vec<String> =
            words.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(String::from).collect();
        let numbers: Vec<u32> = text.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse().ok()).collect();
        let (year, day, time) = match numbers[..] {
            [year @ (2000..), month @ ..=12, day, ref time @ ..] => (year, Day::Known(month, day), time),
            [day, year @ (2000..), ref time @ ..] => {
                (year, month_in(&words).map_or(Day::InNamedMonth(day), |month| Day::Known(month, day)), time)
            }
            [day @ (13..), month, year @ (2000..), ref time @ ..]
            | [month, day @ (13..), year @ (2000..), ref time @ ..] => (year, Day::Known(month, day), time),
            [one, other, year @ (2000..), ref time @ ..] => (year, Day::EitherWay(one, other), time),
            _ => return None,
        };
        let (hour, rest) = match *time {
            [both] => (both / 100, vec![both % 100]),
            [hour, ref rest @ ..] => (hour, rest.to_vec()),
            [] => return None,
        };
        let hour = is_afternoon.map_or(hour, |is_afternoon| hour % 12 + 12 * u32::from(is_afternoon));
        // With the time written as `9:05`, a second word is the day of the week.
        let has_weekday = text.contains(':') && matches!(day, Day::Known(..)) && numbers[1] == year;
        let has_other_words = words.len() > usize::from(numbers[1] == year) + usize::from(has_weekday);
        let is_24_hour = is_afternoon.is_some() || !has_other_words || !(1..=12).contains(&hour);
        Some(Self { year, day, hour, rest, is_24_hour, words })
    }

    fn by_day(&self, other: &Self) -> Option<Ordering> {
        let readings = |day: &Day| match *day {
            Day::Known(month, day) => Some([(month, day); 2]),
            Day::EitherWay(one, other) => Some([(one, other), (other, one)]),
            Day::InNamedMonth(_) => None,
        };
        if let (Day::InNamedMonth(day), Day::InNamedMonth(others)) = (&self.day, &other.day) {
            return (self.words == other.words).then(|| day.cmp(others));
        }
        let ([one, turned], [others, others_turned]) = (readings(&self.day)?, readings(&other.day)?);
        Some(one.cmp(&others)).filter(|order| *order == turned.cmp(&others_turned))
    }

    /// Any word may say which half of the day it is, and on a 12-hour clock 12 comes before 1.
    fn by_time(&self, other: &Self) -> Option<Ordering> {
        let is_same_clock = self.words == other.words && (self.hour == 12) == (other.hour == 12);
        let is_sure = self.is_24_hour || other.is_24_hour || is_same_clock;
        is_sure.then(|| (self.hour, &self.rest).cmp(&(other.hour, &other.rest)))
    }
}

/// Many languages shorten a month's name to the start of the English one. Two such words may be a weekday and a month.
fn month_in(words: &[String]) -> Option<u32> {
    let is_named = |month: &str| words.iter().any(|word| word.len() >= 3 && month.starts_with(word.as_str()));
    let mut months = (1..).zip(MONTHS.split(' ')).filter(|(_, month)| is_named(month));
    months.next().filter(|_| months.next().is_none()).map(|(number, _)| number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_sort_as_time_does() {
        let runs: [&[&str]; 6] = [
            &["Sep 7, 2026 1205 AM", "Sep 7, 2026 959 AM", "Sep 7, 2026 12_01 PM", "Oct 1, 2026 100 AM"],
            &["7 août 2026 959", "7 août 2026 1205", "7 août 2026 1437", "9 août 2026 800", "2 janv. 2027 800"],
            &["7 de ene de 2026 959 a. m.", "7 de ene de 2026 237 p. m.", "17 de ene de 2026 100 a. m."],
            &["2026年9月7日 午後 237", "2026年9月7日 午後 300", "2026年10月1日 午前 100"],
            &["07-09-2026 1437", "08-09-2026 900", "13-09-2026 900"],
            &["2026-09-07-09-00-00", "2026-09-07-12-00-00", "2026-09-07-12-00-01"],
        ];
        for pair in runs.iter().flat_map(|run| run.windows(2)) {
            assert_eq!(
                (order(pair[0], pair[1]), order(pair[1], pair[0])),
                (Some(Ordering::Less), Some(Ordering::Greater)),
                "{pair:?}"
            );
        }
    }

    #[test]
    fn no_order_is_guessed() {
        for (one, other) in [
            ("1 marraskuuta 2026 1437", "30 September 2026 1437"),
            ("31 janv. 2026 1437", "1 févr. 2026 1437"),
            ("02-03-2026 1437", "03-02-2026 1437"),
            ("2026年9月7日 午前 959", "2026年9月7日 午後 237"),
            ("2026年9月7日 午後 1205", "2026年9月7日 午後 237"),
        ] {
            assert_eq!(order(one, other), None, "{one}");
        }
    }
}
