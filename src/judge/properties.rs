//! Properties of comparison, over seeded random dialogues.

use proptest::prelude::*;

use super::compare::{Difference, ExpectedText};
use super::dialogue::{Answers, Dialogue, Guide, Role, SourceSigns};
use super::{mismatch, screen};
use crate::common::seeded_properties;
use crate::exercise::Compare;
use crate::run::{Ending, Turn, Typed};

const PROMPTS: &[&str] =
    &["", "> ", "Value: ", "Next value?\n", "Zahl bitte\n", "\n--- Menu ---\n1. Go\n2. Stop\nChoice: "];

/// A program that prompts, reads and answers, once for each answer.
fn turns(prompt: &str, answers: &[String]) -> Vec<Turn> {
    let turn = |text: String, typed| Turn { stdout: text.into(), stderr: Vec::new(), typed };
    let printed = std::iter::once("").chain(answers.iter().map(String::as_str));
    let mut turns: Vec<_> =
        printed.map(|answer| turn(format!("{answer}{prompt}"), Some(Typed::Text("x\n".into())))).collect();
    turns.pop();
    turns.push(turn(answers[answers.len() - 1].clone(), None));
    turns
}

fn guide<'a>(known: &'a Answers, expected: Option<&'a str>, compare: &'a Compare) -> Guide<'a> {
    Guide { known, expected, compare, refused: &[], files: &[], signs: SourceSigns::default(), is_reviewed: true }
}

fn passes(turns: &[Turn], expected: &str) -> bool {
    let (compare, mut known) = (Compare::default(), Answers::default());
    known.learn(expected);
    let dialogue = Dialogue::new(turns, Ending::Exited(0), &compare);
    let labelling = dialogue.labelled(guide(&known, Some(expected), &compare));
    assert_eq!(labelling.pieces.iter().map(|piece| piece.text).collect::<String>(), dialogue.everything());
    labelling.with_role(Role::Unsure).next().is_none()
        && ExpectedText::new(expected.as_bytes(), &compare).mismatch(&labelling.answer()).is_none()
}

fn answer() -> impl Strategy<Value = String> {
    "(-?[0-9]{1,3}|Total: [0-9]{1,2}|yes|no|[*]{1,4}|[a-d]{3} [a-d]{3}[.])\n"
}

fn any_options() -> impl Strategy<Value = Compare> {
    any::<[bool; 5]>().prop_map(|[exact, ignore_case, tokens, any_order, tolerant]| Compare {
        exact,
        ignore_case,
        tokens,
        any_order,
        absolute_tolerance: tolerant.then_some(0.01),
        ..Compare::default()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 512, ..seeded_properties() })]

    #[test]
    fn right_answers_pass_under_any_prompt(
        answers in prop::collection::vec(answer(), 1..6),
        prompt in prop::sample::select(PROMPTS),
        reference_prompt in prop::sample::select(PROMPTS),
    ) {
        let reference = turns(reference_prompt, &answers);
        let (compare, known) = (Compare::default(), Answers::default());
        let expected = Dialogue::new(&reference, Ending::Exited(0), &compare).labelled(guide(&known, None, &compare)).recorded();
        prop_assert_eq!(&expected, &answers.concat());
        prop_assert!(passes(&turns(prompt, &answers), &expected));
    }

    #[test]
    fn changed_dropped_or_added_answer_fails_under_any_prompt(
        answers in prop::collection::vec(answer(), 1..6),
        other in answer(),
        place in any::<prop::sample::Index>(),
        prompt in prop::sample::select(PROMPTS),
    ) {
        let place = place.index(answers.len());
        let right = &answers[place];
        for wrong in [other.clone(), String::new(), right.repeat(2), format!("{other}{right}")] {
            let mut given = answers.clone();
            given[place] = wrong;
            prop_assert_eq!(passes(&turns(prompt, &given), &answers.concat()), given == answers, "{:?}", given);
        }
    }

    #[test]
    fn any_bytes_match_themselves(bytes in prop::collection::vec(any::<u8>(), 0..60), compare in any_options()) {
        let printed = super::compare::readable(&bytes, &compare);
        prop_assert_eq!(ExpectedText::new(&bytes, &compare).mismatch(&printed), None);
    }

    #[test]
    fn any_mismatch_can_be_worded(expected in "[aAé1.\\-e \n]{0,12}", actual in "[aAé1.\\-e \n]{0,12}", compare in any_options()) {
        let wanted = ExpectedText::new(expected.as_bytes(), &compare);
        if let Some(found) = wanted.mismatch(&actual) {
            let finding = mismatch::finding(&wanted, &found, super::WrittenTo::Stdout);
            prop_assert!(finding.to_string().contains(char::is_alphabetic));
            if let Difference::At { expected, actual } = found.difference {
                prop_assert_ne!(&wanted.text[expected..], &found.actual[actual..]);
            }
        }
    }

    #[test]
    fn any_order_accepts_every_shuffle(
        (lines, shuffled) in prop::collection::vec(answer(), 1..8).prop_flat_map(|lines| (Just(lines.clone()), Just(lines).prop_shuffle())),
        compare in any_options(),
    ) {
        let compare = Compare { any_order: true, ..compare };
        let wanted = ExpectedText::new(lines.concat().as_bytes(), &compare);
        prop_assert_eq!(wanted.mismatch(&shuffled.concat()), None);
        prop_assert!(wanted.mismatch(&shuffled[1..].concat()).is_some());
    }

    #[test]
    fn screen_leaves_no_escape_and_settles(bytes in "([ab\r\n\x08]|\x1b\\[[0-9;]{0,3}[A-KHm]|\x1b){0,30}") {
        let seen = screen(bytes.as_bytes());
        prop_assert!(!seen.contains(['\x1b', '\r', '\x08']));
        prop_assert_eq!(&screen(seen.as_bytes()), &seen);
    }
}
