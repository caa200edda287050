//! Properties of scoring, over seeded random rules, verdicts and decisions.

use grader::judge::{Status, Verdict};
use grader::score::{CaseRule, Decision, Decisions, Rules, Verdicts, score};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rust_decimal::Decimal;

fn exercises() -> impl Strategy<Value = (Rules, Verdicts)> {
    let status = prop::sample::select(vec![Status::Pass, Status::Pass, Status::Fail, Status::Review, Status::Skipped]);
    let case = (status, 0..40i64, prop::option::of(0..2u8), prop::collection::vec(0..12usize, 0..3));
    prop::collection::vec(case, 1..12).prop_map(|cases| {
        let verdicts = cases.iter().map(|case| Some(Verdict { status: case.0, ..Verdict::PASS })).collect();
        let rule = |(index, (_, tenths, group, needed)): (usize, (_, _, Option<u8>, Vec<usize>))| CaseRule {
            name: index.to_string(),
            points: Decimal::new(tenths, 1),
            group: group.map(|group| group.to_string()),
            depends_on: needed.into_iter().filter(|&earlier| earlier < index).collect(),
            ..CaseRule::default()
        };
        let cases = cases.into_iter().enumerate().map(rule).collect();
        let rules = Rules { name: String::new(), title: String::new(), requirements: Vec::new(), cases, late: None };
        (rules, Verdicts { cases: verdicts, ..Verdicts::default() })
    })
}

fn giving(cases: Vec<usize>, points: Decimal) -> Decisions {
    Decisions { parts: vec![(cases, Decision { points, by: String::new() })], ..Decisions::default() }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn accepting_a_case_scores_as_if_it_had_passed((mut rules, verdicts) in exercises(), case: prop::sample::Index) {
        let case = case.index(rules.cases.len());
        // A decided case keeps its points whatever the others do, so it must not hang on any.
        (rules.cases[case].depends_on, rules.cases[case].group) = (Vec::new(), None);
        let (accepted, mut passed) = (giving(vec![case], rules.cases[case].points), verdicts.clone());
        passed.cases[case] = Some(Verdict::PASS);
        let [one, other] = [score(&rules, &verdicts, &accepted), score(&rules, &passed, Decisions::NONE)].map(|grade| grade.totals());
        prop_assert_eq!((one.score, one.pending, one.status), (other.score, other.pending, other.status));
    }

    #[test]
    fn points_are_shared_exactly_and_change_no_verdict((rules, verdicts) in exercises(), percent in 0..=100i64) {
        let given = rules.points(None) * Decimal::new(percent, 2);
        let decisions = giving((0..rules.cases.len()).collect(), given);
        let grade = score(&rules, &verdicts, &decisions);
        prop_assert_eq!((grade.totals().score, grade.totals().is_open), (given, false));
        for (case, verdict) in grade.cases.iter().zip(verdicts.cases.iter().flatten()) {
            prop_assert!((Decimal::ZERO..=case.rule.points).contains(&case.score));
            prop_assert!(case.status == verdict.status || verdict.status == Status::Review);
        }
    }

    #[test]
    fn a_whole_score_is_final((rules, verdicts) in exercises(), percent in 0..=100i64) {
        let points = rules.points(None) * Decimal::new(percent, 2);
        let decisions = Decisions { whole: Some(Decision { points, by: String::new() }), ..Decisions::default() };
        let grade = score(&rules, &verdicts, &decisions);
        prop_assert_eq!((grade.adjusted_score, grade.totals().is_open), (points, false));
    }
}
