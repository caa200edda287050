//! Properties of drawing and shrinking, on generators loaded from TOML.

use std::collections::HashSet;
use std::convert::Infallible;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regex::Regex;
use serde_json::json;

use grader::exercise::{Check, Drawn, Exercise, Generator, Input, MAIN_FILE, ProgramRef};

fn generator(case: &str) -> Generator {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("reference = 'builtin:any'\n[[case]]\nname = 'a'\n{case}");
    std::fs::write(folder.path().join(MAIN_FILE), text).unwrap();
    let exercise = Exercise::open(folder.path()).unwrap_or_else(|error| panic!("{error}"));
    let Check::Run(trial) = &exercise.cases[0].check else { unreachable!("the case runs a program") };
    trial.generator.clone().unwrap()
}

fn no_program(_: &ProgramRef, _: &[String]) -> Result<Vec<u8>, Infallible> {
    unreachable!("the input is described")
}

fn typed(input: &Input) -> String {
    let stdin = || String::from_utf8(input.stdin.read().unwrap().into()).unwrap();
    input.call.as_ref().and_then(|call| call.as_stdin()).unwrap_or_else(stdin)
}

fn inputs(generator: &Generator, seed: u64) -> Vec<Drawn> {
    (0..generator.count).map(|index| generator.draw(seed, index, no_program).unwrap()).collect()
}

fn texts(generator: &Generator, seed: u64) -> Vec<String> {
    inputs(generator, seed).iter().map(|drawn| typed(&drawn.input)).collect()
}

/// What each failing input shrinks to. Every input tried on the way must be `allowed`.
fn shrunk(
    generator: &Generator,
    seed: u64,
    allowed: impl Fn(&str) -> bool,
    fails: impl Fn(&str) -> bool,
) -> Vec<String> {
    let still_fails = |input: &Input| {
        assert!(allowed(&typed(input)), "{:?}", typed(input));
        Ok(fails(&typed(input)))
    };
    let failing = inputs(generator, seed).into_iter().filter(|drawn| still_fails(&drawn.input) == Ok(true));
    failing.map(|drawn| typed(&generator.shrink(drawn, no_program, still_fails).unwrap())).collect()
}

fn patterns() -> impl Strategy<Value = String> {
    let atom =
        prop::sample::select(vec!["a", "b", "é", "[a-c]", r"\d", ".", "[^a]", "(?i:s)", r"\s"]).prop_map(String::from);
    atom.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| parts.concat()),
            prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| format!("({})", parts.join("|"))),
            (inner, prop::sample::select(vec!["?", "*", "{2}", "{1,3}"]))
                .prop_map(|(part, times)| format!("({part}){times}")),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn drawing_and_shrinking_keep_to_the_pattern(pattern in patterns(), seed: u64) {
        let generator = generator(&format!("generate = {{ count = 3, stdin = {{ pattern = '{pattern}' }} }}"));
        let whole = Regex::new(&format!("^(?:{pattern})\n$")).unwrap();
        let fails = |text: &str| text.contains(['b', 'é']);

        let before = texts(&generator, seed).into_iter().filter(|text| fails(text));
        for (before, after) in before.zip(shrunk(&generator, seed, |text| whole.is_match(text), fails)) {
            prop_assert!(fails(&after) && after.chars().count() <= before.chars().count(), "{before:?} became {after:?}");
        }
    }

    #[test]
    fn a_number_shrinks_to_where_it_starts_to_fail(least in -1000..1000i64, span in 1..1_000_000i64, part in 0.0..1.0f64, seed: u64) {
        let (most, goal) = (least + span, 0.clamp(least, least + span));
        let bound = goal + ((most - goal) as f64 * part) as i64;
        let generator = generator(&format!("generate = {{ count = 6, stdin = {{ int = [{least}, {most}] }} }}"));
        let number = |text: &str| text.trim().parse::<i64>().unwrap();

        let smallest = shrunk(&generator, seed, |text| (least..=most).contains(&number(text)), |text| number(text) >= bound);

        prop_assert!(!smallest.is_empty());
        prop_assert!(smallest.iter().all(|text| number(text) == bound), "{smallest:?} for {bound}");
    }

    #[test]
    fn a_counted_list_keeps_its_count_and_only_what_matters(seed: u64) {
        let generator = generator("generate.stdin = { list = { int = [-50, 50] }, length = [2, 60], counted = true }");
        let is_counted = |text: &str| text.split_once('\n').is_some_and(|(count, rest)| count.parse() == Ok(rest.split(' ').count()));

        for text in shrunk(&generator, seed, is_counted, |text| text.contains('-')) {
            prop_assert!(["2\n-1 0\n", "2\n0 -1\n"].contains(&&*text), "{text:?}");
        }
    }

    #[test]
    fn a_few_inputs_reach_every_branch_and_both_ends(seed: u64) {
        let generator = generator("generate = { count = 6, stdin = [{ pattern = '[ghost]' }, { int = [-900, 900] }] }");

        let lines: HashSet<_> = texts(&generator, seed).iter().flat_map(|text| text.lines().map(String::from)).collect();

        prop_assert!(["g", "h", "o", "s", "t", "-900", "0", "900"].iter().all(|&line| lines.contains(line)), "{lines:?}");
    }
}

#[test]
fn a_seed_draws_the_same_in_every_version() {
    let generator =
        generator("generate = { count = 3, stdin = { row = [{ decimal = [0, 9] }, { pattern = '[a-z]{4}' }] } }");

    assert_eq!(texts(&generator, 7), ["5.80 cuxx\n", "3.36 xmma\n", "9.00 ovdk\n"]);
    assert_ne!(texts(&generator, 7), texts(&generator, 8));
}

#[test]
fn arguments_keep_their_types() {
    let generator = generator(
        "call.function = 'f'\ngenerate.args = [{ int = [4, 4] }, { decimal = [0.07, 0.07] }, { pattern = '7' }, \
         { list = { one_of = [true] }, length = 2 }, { row = [1, 'b'] }, ['a', 1]]",
    );

    let call = inputs(&generator, 1).remove(0).input.call.unwrap();

    assert_eq!(json!(call.args), json!([4, 0.07, "7", [true, true], [1, "b"], "a1"]));
}

#[test]
fn an_empty_list_of_lines_leaves_no_blank_line() {
    let generator = generator(
        "generate.stdin = [{ list = 'x', length = 0, separator = \"\\n\" }, { list = 'x', length = 0 }, 'end']",
    );

    assert_eq!(texts(&generator, 1)[0], "\nend\n");
}

#[test]
fn the_widest_range_shrinks_without_overflow() {
    let generator = generator(&format!("generate = {{ count = 6, stdin.int = [{}, {}] }}", i64::MIN, i64::MAX));

    let smallest = shrunk(&generator, 1, |_| true, |text| text.len() > 3);

    assert!(smallest.iter().all(|text| text == "100\n" || text == "-10\n"), "{smallest:?}");
}

#[test]
fn a_long_list_shrinks_within_the_budget() {
    let generator = generator("generate = { count = 1, stdin = { list = { int = [0, 999] }, length = [1, 100000] } }");
    let is_long = |seed: &u64| texts(&generator, *seed)[0].len() > 100_000;

    let smallest = shrunk(&generator, (0..).find(is_long).unwrap(), |_| true, |text| text.contains("777"));

    assert_eq!(smallest, ["777\n"]);
}
