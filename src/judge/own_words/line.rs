//! Takes a printed line apart into its words and the places where its numbers stand.

use std::ops::Range;

use super::number::{Datum, numbers};
use super::words::{Sentence, Word, is_common};

/// A number, or several in a row, which count as one however many there are.
#[derive(Debug, Clone)]
pub struct NumberPlace {
    pub range: Range<usize>,
    pub data: Vec<Datum>,
    /// How many of the line's words come before it.
    pub words_before: usize,
}

#[derive(Debug, Clone)]
pub struct TextLine {
    pub text: String,
    pub words: Vec<(Range<usize>, Word)>,
    pub places: Vec<NumberPlace>,
    /// Its words and places in order. Lines that differ only in numbers, symbols or word endings share it.
    pub form: String,
    /// It says `yes` or `no` by itself.
    pub verdict: Option<bool>,
    pub has_negation: bool,
    /// It repeats several inputs, and not in the order in which the reference does.
    pub is_reordered: bool,
}

/// What was typed in one run.
#[derive(Debug, Default)]
pub struct TypedData {
    /// Each number, and each line that has none.
    pub data: Vec<Datum>,
    /// The lines that could pick an item of a menu.
    pub keys: Vec<String>,
}

impl TypedData {
    pub fn of(input: &str) -> Self {
        let mut typed = Self::default();
        for line in input.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let is_text = line.contains(char::is_alphabetic);
            typed.data.extend(is_text.then(|| Datum::word(line)));
            typed.data.extend(numbers(line, &|_| false).into_iter().map(|(_, number)| number));
            typed.keys.extend((is_text || line.len() == 1).then(|| line.to_lowercase()));
        }
        typed
    }

    /// Where a line prints typed text again.
    fn echoes_in(&self, line: &str) -> Vec<(Range<usize>, Datum)> {
        // Offsets must stay those of the line, which rules out the few letters that change their length.
        let small = |letter: char| letter.to_lowercase().next().filter(|it| it.len_utf8() == letter.len_utf8());
        let (mut found, lower) = (Vec::new(), String::from_iter(line.chars().map(|it| small(it).unwrap_or(it))));
        for word in self.data.iter().filter(|it| it.value().is_none() && !["yes", "no"].contains(&&*it.text)) {
            let is_apart = |at: &usize| {
                !lower[..*at].ends_with(char::is_alphanumeric)
                    && !lower[at + word.text.len()..].starts_with(char::is_alphanumeric)
            };
            let places = lower.match_indices(&word.text).map(|(at, _)| at).filter(is_apart);
            let most = if is_common(&word.text) { 1 } else { usize::MAX };
            found.extend(places.take(most).map(|at| (at..at + word.text.len(), word.clone())));
        }
        found
    }
}

impl TextLine {
    pub fn read(text: &str, typed: &TypedData, likely: &dyn Fn(&Datum) -> bool) -> Self {
        let mut data = typed.echoes_in(text);
        data.extend(numbers(text, &|number| typed.data.contains(number) || likely(number)));
        data.sort_by_key(|(range, _)| (range.start, usize::MAX - range.end));
        data.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        Self::with(text, places(text, data))
    }

    /// A line as an exercise writes it, with the place of its `{}` if it has one.
    pub fn template(written: &str) -> (Self, Option<usize>) {
        let text = written.replace("{}", "#");
        let marks = text.match_indices('#').map(|(at, _)| (at..at + 1, Datum::word("#")));
        let mut data: Vec<_> = marks.chain(numbers(&text, &|_| false)).collect();
        data.sort_by_key(|(range, _)| range.start);
        let line = Self::with(&text, places(&text, data));
        let place = written.find("{}").and_then(|at| line.places.iter().position(|it| it.range.contains(&at)));
        (line, place)
    }

    fn with(text: &str, mut places: Vec<NumberPlace>) -> Self {
        let (mut sentence, mut words, mut form, mut from) = (Sentence::default(), Vec::new(), String::new(), 0);
        for index in 0..=places.len() {
            let end = places.get(index).map_or(text.len(), |place| place.range.start);
            for piece in text[from..end].split_inclusive(|it: char| !is_letter(it)) {
                let range = from..from + piece.trim_end_matches(|it: char| !is_letter(it)).len();
                from += piece.len();
                if !range.is_empty() {
                    let word = sentence.next(&text[range.clone()], &text[..range.start], &text[range.end..]);
                    form.extend([&word.stem, " "]);
                    words.push((range, word));
                }
            }
            if let Some(place) = places.get_mut(index) {
                (place.words_before, from) = (words.len(), place.range.end);
                form += "# ";
            }
        }
        if sentence.verdict == Some(false) {
            words.iter_mut().for_each(|(_, word)| word.is_negated = true);
        }
        Self {
            text: text.into(),
            words,
            places,
            form,
            verdict: sentence.verdict,
            has_negation: sentence.has_negation,
            is_reordered: false,
        }
    }

    pub fn meaningful(&self) -> impl Iterator<Item = &Word> + Clone {
        self.words.iter().map(|(_, word)| word).filter(|word| word.has_meaning)
    }

    pub fn says_something(&self) -> bool {
        self.meaningful().next().is_some() || self.verdict.is_some()
    }

    /// Whether all its numbers were typed, but in another order, as in `8 is more than 2` for 2 and 8.
    pub fn reorders(&self, typed: &TypedData) -> bool {
        let (data, mut rest) = (|| self.places.iter().flat_map(|place| &place.data), typed.data.iter());
        let are_distinct = || data().enumerate().all(|(at, it)| data().take(at).all(|earlier| earlier != it));
        self.places.len() > 1
            && data().all(|it| typed.data.contains(it))
            && !data().all(|it| rest.any(|typed| typed == it))
            && are_distinct()
    }

    /// The words that stand right before a place or, with none there, right after it.
    pub fn label(&self, place: usize) -> Vec<&Word> {
        self.sides(place).into_iter().find(|side| !side.is_empty()).unwrap_or_default()
    }

    /// The meaningful words before a place and after it, as far as the next places.
    pub fn sides(&self, place: usize) -> [Vec<&Word>; 2] {
        let words_before = |place: usize| self.places.get(place).map_or(self.words.len(), |it| it.words_before);
        let mut before = &self.words[place.checked_sub(1).map_or(0, words_before)..words_before(place)];
        if place > 0 {
            // What follows another number is its unit: all of it where the line has labels last, as in `3 hours
            // 5 minutes`, and else as far as the first filler or symbol.
            let is_mark = |at: usize| self.text[..at].trim_end().ends_with([',', ';', '|']);
            let ends_unit = |(range, word): &(Range<usize>, Word)| {
                !word.has_meaning || is_mark(range.start) || self.text[..range.start].trim_end().ends_with('=')
            };
            let has_labels_last = !self.words[..words_before(0)].iter().any(|(_, word)| word.has_meaning);
            let is_unit = has_labels_last || is_mark(self.places[place].range.start);
            before = &before[before.iter().position(ends_unit).unwrap_or(if is_unit { before.len() } else { 0 })..];
        }
        let after = &self.words[words_before(place)..words_before(place + 1)];
        let is_last = place + 1 == self.places.len();
        let after = &after[..after.iter().position(|(_, word)| !is_last && !word.has_meaning).unwrap_or(after.len())];
        let sides = [before, after];
        sides.map(|side| side.iter().map(|(_, word)| word).filter(|word| word.has_meaning).collect())
    }

    /// Whether the last place is given as a result, as in `... is 5` or `... = 5`.
    pub fn ends_in_a_result(&self) -> bool {
        let [.., before, last] = &self.places[..] else { return false };
        let words = &self.words[before.words_before..last.words_before];
        let gap = self.text[before.range.end..last.range.start].trim_end();
        let is_verb = |(_, word): &(_, Word)| word.has_meaning || ["is", "are"].contains(&&*word.text);
        let has_label = words.iter().any(|(_, word)| word.has_meaning && word.text.chars().count() > 3);
        !has_label
            && last.words_before == self.words.len()
            && (gap.ends_with(['=', ':']) || words.last().is_some_and(is_verb))
    }

    /// The text with single spaces, and with each place as `mask` says or else as it was printed.
    pub fn masked(&self, mask: impl Fn(usize) -> Option<&'static str>) -> String {
        let (mut text, mut from) = (String::new(), 0);
        for (index, place) in self.places.iter().enumerate() {
            text += &self.text[from..place.range.start].replace(['#', '{', '}'], " ");
            text += mask(index).unwrap_or(&self.text[place.range.clone()]);
            from = place.range.end;
        }
        text += &self.text[from..].replace(['#', '{', '}'], " ");
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// Joins a list, or a chain such as `3 x 2 x 1`, into one place. The two sides of a single operator stay apart.
fn places(text: &str, data: Vec<(Range<usize>, Datum)>) -> Vec<NumberPlace> {
    type Found = (Range<usize>, Datum);
    let gap = |one: &Found, other: &Found| text[one.0.end..other.0.start].trim();
    let joins = |one: &Found, other: &Found| {
        let gap = gap(one, other);
        // Each mark of a written line is a whole place already.
        one.1.text != "#"
            && other.1.text != "#"
            && (gap.eq_ignore_ascii_case("x") || !gap.contains(|it: char| it.is_alphabetic() || "=:().!".contains(it)))
    };
    let mut places = Vec::new();
    for row in data.chunk_by(joins) {
        let is_operation = row.len() == 2 && !["", ",", ";", "|", "->", "→"].contains(&gap(&row[0], &row[1]));
        places.extend(row.chunks(if is_operation { 1 } else { row.len() }).map(|row| NumberPlace {
            range: row[0].0.start..row[row.len() - 1].0.end,
            data: row.iter().map(|(_, datum)| datum.clone()).collect(),
            words_before: 0,
        }));
    }
    places
}

/// Many type the ordinal sign for degrees.
fn is_letter(character: char) -> bool {
    character.is_alphabetic() && character != 'º'
}
