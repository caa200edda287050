//! Finds the prompts at which no wait was seen: their input had already been typed, or they were printed late for
//! want of a flush.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::labelling::Labelled;
use super::looks::{instructs, is_blank, is_numbers, shape, starts_asking};
use super::{Dialogue, Guide, Role};

/// No prompt is longer, in bytes.
const LONGEST_PROMPT: usize = 200;

const MARKS: [char; 4] = [':', '?', '>', '='];

pub struct UnseenWaits<'a, 'g> {
    dialogue: &'a Dialogue<'a>,
    guide: Guide<'g>,
    /// The shapes of what was asked so far.
    asked: HashSet<String>,
    /// How many waits in a row have come with nothing printed.
    silent: usize,
}

impl<'a, 'g> UnseenWaits<'a, 'g> {
    pub fn of(dialogue: &'a Dialogue<'a>, guide: Guide<'g>) -> Self {
        Self { dialogue, guide, asked: HashSet::new(), silent: 0 }
    }

    /// Takes each turn in order. All but these prompts are given as answers.
    pub fn pieces_of(&mut self, index: usize) -> Vec<Labelled<'a>> {
        let (turn, signs) = (&self.dialogue.turns[index], self.guide.signs);
        let before = index.checked_sub(1).map(|before| &self.dialogue.turns[before]);
        let (typed, mut question) =
            before.map_or((&[][..], ""), |it| (it.typed_text(), it.last_line().unwrap_or_default()));
        let spare = typed.fields().count().max(typed.lines().count()).saturating_sub(1);
        let last_printed = index.checked_sub(self.silent + 1).map(|index| &self.dialogue.turns[index]);
        let late = self.silent + usize::from(signs.holds_back && last_printed.is_some_and(|it| is_blank(it.tail())));
        // Where the first wait had no prompt, there is no sign of any others.
        let follows_prompt = signs.reads_words && !is_blank(&self.dialogue.opening().text);
        let may_ask = (spare > 0 && follows_prompt) || (late > 0 && signs.holds_back);
        // Where nothing showed until now, a welcome or a menu may be anywhere in this turn.
        let mut is_all_late = signs.holds_back && index > 0 && self.silent == index;
        let (mut unseen, mut offset, mut pieces) = (spare + late, 0, Vec::new());
        self.asked.extend((!is_blank(question) && !self.guide.known.resemble(question)).then(|| shape(question)));
        let text_end = turn.text.trim_end().len();
        for line in turn.lines() {
            let mut rest = line;
            while !rest.is_empty() {
                let ends_turn = offset + rest.len() >= text_end;
                // The last thing before a wait is that wait's own prompt.
                let is_last = turn.typed.is_some() && ends_turn;
                // One prompt may have several parts, as `Ready? Enter it:` has.
                let goes_on = pieces.last().is_some_and(|last: &Labelled<'_>| last.role == Role::Prompt);
                let found =
                    (unseen > 0 || goes_on).then(|| self.prompt_in(rest, question, may_ask, ends_turn)).flatten();
                let found = found.filter(|(_, role)| unseen > 0 || *role == Role::Prompt);
                let (length, role) = match found.filter(|(length, _)| !is_last || *length < rest.trim_end().len()) {
                    Some(prompt) => prompt,
                    None if is_all_late && !is_last && self.is_no_answer(rest) => (rest.len(), Role::Unsure),
                    None => (rest.len(), Role::Answer),
                };
                unseen = unseen.saturating_sub(found.iter().len());
                if role == Role::Prompt {
                    question = &rest[..length];
                    self.asked.insert(shape(question));
                }
                is_all_late &= role != Role::Answer || is_blank(rest) || !self.asked.is_empty();
                pieces.push(Labelled { turn: index, offset, text: &rest[..length], role, is_fixed: false });
                (offset, rest) = (offset + length, &rest[length..]);
            }
        }
        self.silent = if is_blank(&turn.text) { self.silent + 1 } else { 0 };
        pieces
    }

    fn is_no_answer(&self, text: &str) -> bool {
        self.guide.expected.is_some() && !is_blank(text) && !self.guide.known.resemble(text)
    }

    /// The length and the role of a prompt at the start of `text`. `question` is the last one that was seen.
    fn prompt_in(&self, text: &str, question: &str, may_ask: bool, ends_turn: bool) -> Option<(usize, Role)> {
        let known = self.guide.known;
        let is_answer = |text: &str| text.len() < 10 * LONGEST_PROMPT && known.resemble(text);
        if is_answer(text) {
            return None;
        }
        if !is_blank(question) && self.asked.contains(&shape(question)) && text.starts_with(question) {
            return Some((question.len(), Role::Prompt));
        }
        let start = || text.char_indices().take_while(|(at, _)| *at < LONGEST_PROMPT);
        let is_outside_brackets = |at: usize| text[..at].matches('(').count() <= text[..at].matches(')').count();
        let mark =
            start().find(|(at, character)| MARKS.contains(character) && is_outside_brackets(*at)).map(|(at, _)| at + 1);
        // With no mark, a prompt ends where an answer starts.
        let starts_answer = |rest: &str| rest.starts_with(' ') && is_answer(rest) && (ends_turn || !is_numbers(rest));
        let before_answer = start().map(|(at, _)| at).find(|&at| starts_answer(&text[at..]));
        let end = mark.into_iter().chain(before_answer).min().or(text.strip_suffix('\n').map(str::len))?;
        let after = text[end..].strip_prefix("- ").unwrap_or(&text[end..]).trim_start_matches([' ', '\t', '>']);
        let (prompt, length) = (&text[..end], if is_blank(after) { text.len() } else { text.len() - after.len() });
        let is_guided = self.guide.expected.is_some();
        let next = after.split_inclusive(MARKS).next().unwrap_or_default();
        let is_like = |other: &str| shape(other) == shape(prompt) || differ_in_one_word(prompt, other);
        let is_one_of_several =
            self.asked.contains(&shape(prompt)) || is_like(question) || (is_like(next) && !is_answer(after));
        let is_prompt = ((is_guided || may_ask) && instructs(prompt, &text[end..])) || (may_ask && is_one_of_several)
            // Of two labels in a row, the first has asked.
            || (may_ask && mark == Some(end) && next.ends_with(MARKS) && !next.contains(char::is_numeric));
        match is_prompt {
            true => Some((length, Role::Prompt)),
            false => {
                (may_ask && is_guided && (mark == Some(end) || starts_asking(prompt))).then_some((length, Role::Unsure))
            }
        }
    }
}

/// As `First number:` and `Second number:` do.
fn differ_in_one_word(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|text| Vec::from_iter(text.split_whitespace()));
    one.len() > 1 && one.len() == other.len() && one.iter().zip(other).filter(|(one, other)| *one != other).count() <= 1
}
