//! Properties of reading lines and numbers, over seeded random texts.

use proptest::prelude::*;

use super::line::{TextLine, TypedData};
use super::number::{Agreement, Datum, Tolerance, numbers};
use crate::common::seeded_properties;

fn only(text: &str, likely: &str) -> Datum {
    let likely = numbers(likely, &|_| false).remove(0).1;
    let found = numbers(text, &|number| likely.fit(number, Tolerance::default()) == Agreement::Right);
    assert_eq!(found.len(), 1, "{text}");
    found[0].1.clone()
}

fn fit(expected: &str, printed: &str) -> Agreement {
    only(expected, expected).fit(&only(printed, expected), Tolerance::default())
}

#[test]
fn numbers_fit_as_a_reader_would_say() {
    let samples = [
        ("98.6", "98.599998", Agreement::Right),
        ("97.88000000000001", "97.879997", Agreement::Right),
        ("100", "Interest100.00", Agreement::Right),
        ("12000", "Rs.12,000.00", Agreement::Right),
        ("98.6", "98,6", Agreement::Right),
        ("42", "Answer:-42", Agreement::Right),
        ("0.5", "is .5", Agreement::Right),
        ("-14", "a-b=-14", Agreement::Right),
        ("14", "is -14", Agreement::Wrong),
        ("14", "Tax: -$14", Agreement::Wrong),
        ("359.64", "359", Agreement::Wrong),
        ("359.64", "360", Agreement::Rounded),
        ("479001600", "4.79002e+08", Agreement::Rounded),
        ("1234567", "1234568.0", Agreement::Wrong),
        ("15511210043330985984000000", "15511210043330985984000001", Agreement::Wrong),
    ];
    for (expected, printed, verdict) in samples {
        assert_eq!(fit(expected, printed), verdict, "{printed} for {expected}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 512, ..seeded_properties() })]

    #[test]
    fn any_rounding_to_decimals_fits_and_one_digit_off_does_not(value in -1000.0..1000.0, one in 1..3_usize, other in 3..7_usize) {
        let [short, long] = [one, other].map(|places| format!("{value:.places$}"));
        prop_assert_eq!((fit(&short, &long), fit(&long, &short)), (Agreement::Right, Agreement::Right));
        let off = format!("{:.one$}", value + 2.0 * 10_f64.powi(-(one as i32)));
        prop_assert_eq!(fit(&long, &off), Agreement::Wrong);
    }

    #[test]
    fn a_line_that_is_written_down_is_known_again(text in "([aé]{1,3}|no|not|-?[0-9]{1,4}|[ .,:=x#{}()º$-]){0,12}", typed in "[aé1]{0,3}") {
        let line = TextLine::read(&text, &TypedData::of(&typed), &|_| false);
        for place in 0..line.places.len() {
            let written = line.masked(|index| Some(if index == place { "{}" } else { "#" }));
            let (again, found) = TextLine::template(&written);
            prop_assert_eq!((&again.form, found), (&line.form, Some(place)), "{}", written);
            prop_assert!(line.label(place).len() <= line.words.len());
        }
    }
}
