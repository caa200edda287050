//! The little English that is needed to see which words of a sentence carry its meaning.

use std::collections::HashSet;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Words that any answer may have, whatever it says.
static FILLERS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "a an the this that these those it its is are was were be been being am has have had do does did will would can \
     i you your yours we our they their there here s re ve ll of in on at to for from by with as and or but so \
     then than which what indeed also just hence therefore thus because since given above entered enter typed input \
     inputted provided number numbers num no integer integers value values string word text result answer output \
     yes true please equal equals"
        .split_whitespace()
        .collect()
});

const NEGATIONS: &[&str] = &["not", "t", "never", "non", "neither", "nor", "cannot", "isnt", "doesnt", "false"];
/// What is left of `isn't` and its like before the apostrophe.
const BEFORE_NT: &[&str] = &["isn", "aren", "wasn", "weren", "doesn", "don", "didn", "hasn", "haven", "won", "ain"];
/// A negation reaches no further than one of these.
const CLAUSE_WORDS: &[&str] = &["and", "but", "so", "because", "since", "as", "hence", "therefore", "thus"];

/// What beginners' programs work out, each with its usual names.
const QUANTITIES: &[&str] = &[
    "largest biggest greatest highest maximum max",
    "smallest lowest least minimum min",
    "sum",
    "difference",
    "product",
    "quotient",
    "remainder",
    "average mean",
    "median",
    "area",
    "perimeter circumference",
    "volume",
];

#[derive(Debug, Clone)]
pub struct Word {
    /// In small letters, but for a capital that stands alone, as a grade does.
    pub text: String,
    pub stem: String,
    /// It is no filler, and no negation.
    pub has_meaning: bool,
    pub is_negated: bool,
}

/// Follows the negations through the words of one line.
#[derive(Default)]
pub struct Sentence {
    previous: Option<String>,
    is_negated: bool,
    /// The words that the latest negation has reached.
    denied: HashSet<String>,
    /// It has a `yes`, a `no` or the like that stands by itself.
    pub verdict: Option<bool>,
    pub has_negation: bool,
}

impl Sentence {
    /// `before` and `after` are the rest of the line on each side.
    pub fn next(&mut self, written: &str, before: &str, after: &str) -> Word {
        let is_mark = |it: char| ",.;:!?(=".contains(it);
        let gap = &before[before.trim_end_matches(|it: char| !it.is_alphanumeric()).len()..];
        let lower = written.to_lowercase();
        if gap.contains(is_mark) || CLAUSE_WORDS.contains(&&*lower) {
            (self.previous, self.is_negated) = (None, false);
        }
        // `no` is also short for `number`, as in `the given no is prime` and `a prime no.`
        let is_last = after.trim_start().chars().next().is_none_or(|next| is_mark(next) || !next.is_alphabetic());
        let is_number = matches!(self.previous.as_deref(), Some("the" | "this" | "given" | "entered" | "your" | "a"))
            || after.trim_start_matches(['.', ' ']).starts_with("is ");
        let is_alone = self.previous.is_none() && !is_number;
        let says_no = lower == "no" && (is_alone || !(is_last || is_number));
        let negates = says_no || (NEGATIONS.contains(&&*lower) && (lower != "t" || gap.ends_with(['\'', '’'])));
        match &*lower {
            "yes" | "true" => self.verdict = Some(true),
            "false" => self.verdict = Some(false),
            "no" if is_alone && after.trim_start().chars().next().is_none_or(is_mark) => self.verdict = Some(false),
            _ => {}
        }
        self.is_negated |= negates;
        self.has_negation |= negates;
        let is_grade = written.len() == 1 && written != lower && written != "I";
        let sign = after.chars().next().filter(|sign| is_grade && "+-".contains(*sign));
        let text = if is_grade { written.chars().chain(sign).collect() } else { lower.clone() };
        let has_meaning = !negates && !FILLERS.contains(&*text) && !BEFORE_NT.contains(&&*text);
        if negates {
            self.denied.clear();
        }
        // No word is denied twice over, so `not prime it is prime` is two sentences.
        self.is_negated = self.is_negated && (!has_meaning || self.denied.insert(text.clone()));
        self.previous = Some(lower);
        Word { stem: stem(&text), text, has_meaning, is_negated: self.is_negated }
    }
}

pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// Which of the [`QUANTITIES`] a word names.
pub fn quantity(word: &Word) -> Option<usize> {
    QUANTITIES.iter().position(|names| names.split(' ').any(|name| name == word.text))
}

/// Whether a typed line is too common a word to be taken for an echo wherever it appears.
pub fn is_common(word: &str) -> bool {
    word.chars().count() == 1 || FILLERS.contains(word) || NEGATIONS.contains(&word)
}

/// Whether two words differ only in accents or, if they are long, by a slip of the pen, as `negetive` and `negative` do.
pub fn is_misspelling(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|word| word.nfd().filter(|it| !is_combining_mark(*it)).collect::<String>());
    let slips = match other.chars().count() {
        ..5 => 0,
        5..9 => 1,
        _ => 2,
    };
    one.chars().next() == other.chars().next() && one.len() < 40 && strsim::osa_distance(&one, &other) <= slips
}

/// As `avg` is for `average`.
pub fn is_short_for(short: &str, long: &str) -> bool {
    let mut letters = long.chars();
    short.chars().next() == long.chars().next() && short.chars().all(|letter| letters.any(|it| it == letter))
}

/// The word for a digit.
pub fn in_words(digits: &str) -> Option<&'static str> {
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
        .get(digits.parse::<usize>().ok()?)
        .copied()
}
