//! Gives each piece of a dialogue its role.
//!
//! In a turn that ends in a wait the answers come first, so the turn is read from its last line upwards until a line
//! shows that it is one.

use std::collections::HashSet;

use super::labelling::Labelled;
use super::looks::{
    asks, asks_for_a_key, ends_asking, has_words, is_blank, is_numbers, is_title, menu_key, names_a_menu, shape,
    starts_asking, states_a_value,
};
use super::questions::{self, Evidence};
use super::unseen::UnseenWaits;
use super::{Dialogue, Guide, Labelling, Role, TextTurn};
use crate::exercise::Pattern;
use crate::run::Typed;

/// How many times in a row a case types something that is refused.
const TRIES: usize = 10;

impl Dialogue<'_> {
    pub fn labelled<'a>(&'a self, guide: Guide<'_>) -> Labelling<'a> {
        let (classifier, mut unseen) = (Classifier::of(self, guide), UnseenWaits::of(self, guide));
        let mut pieces = Vec::new();
        for (index, turn) in self.turns.iter().enumerate() {
            let mut own = unseen.pieces_of(index);
            match (index, turn.typed) {
                (0, None) => {}
                (0, Some(_)) => classifier.label_opening(&mut own),
                (_, None) => classifier.label_closing(&mut own),
                (_, Some(_)) => classifier.label_prompt(index, &mut own),
            }
            for piece in &mut own {
                let matches =
                    |patterns: &[Pattern]| patterns.iter().any(|it| it.regex().is_match(piece.text.trim_end()));
                match (matches(&guide.compare.answer_lines), matches(&guide.compare.prompt_lines)) {
                    _ if is_blank(piece.text) && self.has_read() && !guide.compare.exact => piece.role = Role::Remark,
                    (true, _) => (piece.role, piece.is_fixed) = (Role::Answer, true),
                    (_, true) => (piece.role, piece.is_fixed) = (Role::Prompt, true),
                    _ => {}
                }
            }
            pieces.extend(own);
        }
        let mut labelling = Labelling { dialogue: self, pieces, is_exact: guide.compare.exact };
        match guide.expected {
            Some(expected) => labelling.claim_expected(expected),
            None => labelling.claim_opening(guide),
        }
        labelling
    }
}

/// What the whole dialogue shows about its prompts.
struct Classifier<'a> {
    dialogue: &'a Dialogue<'a>,
    guide: Guide<'a>,
    /// The shapes of the opening's lines that are not blank.
    opening: Vec<String>,
    menus: HashSet<&'a str>,
    /// The shapes of the lines that introduced a menu when it was first shown.
    titles: HashSet<String>,
    /// Every wait has a question on a line of its own.
    asks_on_own_line: bool,
    /// The questions that the program comes back to between answers.
    loop_starts: HashSet<String>,
    /// The turns before this one hold no answer and repeat no question.
    preamble: usize,
    /// For each turn, what shows that its last line is a question.
    evidence: Vec<Evidence>,
}

impl<'a> Classifier<'a> {
    fn of(dialogue: &'a Dialogue<'a>, guide: Guide<'a>) -> Self {
        let (known, waits) = (guide.known, || dialogue.waits());
        let answers = |turn: &TextTurn<'_>| turn.lines().any(|line| known.resemble(line));
        let asks_on_own_line = waits().all(|turn| {
            let last = turn.lines().rev().find(|line| has_words(line));
            last.is_some_and(|line| (line.ends_with('\n') || asks(line)) && !known.resemble(line))
        }) && !has_words(dialogue.opening().tail());
        let mut loop_starts: HashSet<_> = waits().filter(|turn| answers(turn)).map(TextTurn::question).collect();
        loop_starts.insert(dialogue.opening().question());
        let mut asked = HashSet::new();
        let preamble = waits().take_while(|turn| asked.insert(turn.question()) && !answers(turn)).count();

        let (mut items, mut titles) = (HashSet::new(), HashSet::new());
        for turn in waits() {
            let lines: Vec<&str> = turn.lines().filter(|line| has_words(line)).collect();
            for (index, line) in lines.iter().enumerate().filter(|(_, line)| menu_key(line).is_some()) {
                if items.insert(shape(line)) && index > 0 && menu_key(lines[index - 1]).is_none() {
                    titles.insert(shape(lines[index - 1]));
                }
            }
        }
        let opening = dialogue.opening().lines().filter(|line| !is_blank(line)).map(shape).collect();
        let (menus, evidence) = (menus(dialogue), questions::evidence(dialogue, known, &loop_starts));
        Self { dialogue, guide, opening, menus, titles, asks_on_own_line, loop_starts, preamble, evidence }
    }

    /// All that comes before the first read is free, unless it is all that a program given no input prints.
    fn label_opening(&self, pieces: &mut [Labelled<'_>]) {
        let is_all = |turn: &TextTurn<'_>| is_blank(&turn.text) && turn.typed_text().trim_ascii().is_empty();
        let is_all =
            self.dialogue.opening().typed_text().trim_ascii().is_empty() && self.dialogue.turns[1..].iter().all(is_all);
        let mut is_prompt = true;
        for piece in pieces.iter_mut().rev() {
            is_prompt &= is_blank(piece.text) || asks(piece.text) || !piece.text.ends_with('\n');
            piece.role = match (is_prompt, is_all) {
                (true, _) => Role::Prompt,
                (false, true) => Role::Answer,
                (false, false) => Role::Remark,
            };
        }
    }

    /// A "press enter to exit" takes the line break that was left over, and so may never wait.
    fn label_closing(&self, pieces: &mut [Labelled<'_>]) {
        let last = pieces.iter_mut().rfind(|piece| !is_blank(piece.text));
        if let Some(last) = last.filter(|last| asks_for_a_key(last.text) && !self.guide.known.resemble(last.text)) {
            last.role = Role::Prompt;
        }
    }

    fn label_prompt(&self, index: usize, pieces: &mut [Labelled<'_>]) {
        let (before, turn, known) = (&self.dialogue.turns[index - 1], &self.dialogue.turns[index], self.guide.known);
        let (question, is_guided) = (turn.question(), self.guide.expected.is_some());
        let back_at_start = self.loop_starts.contains(&question);
        let mid_question = self.evidence[index] == Evidence::SubQuestion
            || ((index < self.preamble || !back_at_start) && !is_blank(turn.tail()));
        let ends_in_a_question = self.asks_on_own_line || mid_question || self.evidence[index] >= Evidence::Question;
        let was_refused = before.typed_one_of(self.guide.refused).is_some();
        let asks_again = is_guided
            && !question.is_empty()
            && question == before.question()
            && !turn.lines().any(|line| known.resemble(line) && !self.opening.contains(&shape(line)));
        // Of any other line, only the exercise can say that it was refused, and not just taken in silence.
        let is_count =
            |turn: &TextTurn<'_>| str::from_utf8(turn.typed_text()).is_ok_and(|it| is_numbers(it) && !it.contains('-'));
        let later = self.dialogue.turns[index..].iter().take(TRIES).take_while(|turn| turn.question() == question);
        let is_no_count = || !is_count(before) && later.clone().any(is_count);
        let has_said_why = was_refused || (asks_again && is_no_count());
        let lacks_its_prompt = is_blank(turn.tail())
            && has_words(self.dialogue.opening().tail())
            && turn.typed != Some(&Typed::EndOfInput);
        // Such a sign is enough once the line is known to be like none of the answers.
        let likely_prompt = if is_guided { Role::Prompt } else { Role::Unsure };
        let mut reprint = Reprint { remaining: &self.opening };
        let (mut asked, mut in_menu) = (false, false);
        for piece in pieces.iter_mut().rev().filter(|piece| piece.role == Role::Answer) {
            let line = piece.text;
            let starts_as_an_answer = known.begin(line) && menu_key(line).is_none();
            let is_item =
                menu_key(line).is_some() && (is_guided && !known.has_lists || self.menus.contains(line.trim()));
            let heads_menu = in_menu && (is_title(line) || ends_asking(line) || !has_words(line));
            // A rule or a row of stars has the shape of any other.
            let may_be_reprint = is_guided || has_words(line) || self.dialogue.opening().lines().any(|it| it == line);
            let is_reprint = !is_blank(line) && may_be_reprint && reprint.continues_with(&shape(line));
            let role = match () {
                () if is_blank(line) && (asked || !line.ends_with('\n')) => Role::Prompt,
                () if is_blank(line) => continue,
                () if is_reprint => Role::Prompt,
                // The heading of an empty list is an answer only where it is expected.
                () if is_guided && ends_asking(line) && known.resemble(line) => Role::Prompt,
                () if known.resemble(line) || (asked && back_at_start && starts_as_an_answer && !heads_menu) => break,
                () if is_item || (!asked && self.plainly_asks(line)) => Role::Prompt,
                () if !has_words(line) || ends_asking(line) => {
                    if heads_menu {
                        Role::Prompt
                    } else {
                        likely_prompt
                    }
                }
                () if has_said_why => Role::Remark,
                () if states_a_value(line) && is_guided && !asked && lacks_its_prompt => Role::Unsure,
                () if states_a_value(line) => break,
                () if !asked && (asks(line) || !line.ends_with('\n') || ends_in_a_question) => likely_prompt,
                () if !asked && self.evidence[index] == Evidence::Unclear => Role::Unsure,
                () if !asked => break,
                () if heads_menu => Role::Prompt,
                () if in_menu && self.titles.contains(&shape(line)) => likely_prompt,
                () if mid_question || (starts_asking(line) && self.opening.last() != Some(&question)) => likely_prompt,
                () if asks_again => Role::Unsure,
                () => break,
            };
            piece.role = if starts_as_an_answer && !is_reprint && is_guided { Role::Unsure } else { role };
            if role == Role::Unsure && !is_guided {
                break;
            }
            asked |= has_words(line);
            in_menu |= is_item;
        }
    }

    /// Whether the last line before a wait is a prompt whatever the answers look like.
    fn plainly_asks(&self, line: &str) -> bool {
        let opening = self.dialogue.opening();
        match line.ends_with('\n') {
            true => asks_for_a_key(line) || (!is_blank(&opening.text) && asks(line)),
            false => {
                asks(line)
                    || (!is_blank(opening.tail())
                        && !is_numbers(line)
                        && (line.ends_with(' ') || !states_a_value(line)))
            }
        }
    }
}

/// The items of every menu. A numbered answer looks the same, so a menu must also be picked from,
/// and have a title or come with the first asking of its question.
fn menus<'a>(dialogue: &'a Dialogue<'a>) -> HashSet<&'a str> {
    let (mut menus, mut asked) = (HashSet::new(), HashSet::new());
    for turn in &dialogue.turns {
        let mut lines = turn.lines().rev().filter(|line| !is_blank(line)).peekable();
        let question_lines = (0..3).map_while(|_| lines.next_if(|line| menu_key(line).is_none())).count();
        let (mut items, mut keys) = (Vec::new(), HashSet::new());
        // Above its first item there may be a numbered answer.
        while !keys.contains("1".as_bytes())
            && let Some(item) = lines.next_if(|line| menu_key(line).is_some())
        {
            keys.extend(menu_key(item).map(|key| key.to_ascii_lowercase().into_bytes()));
            items.push(item.trim());
        }
        let is_picked_from = items.len() >= 2 && keys.contains(&turn.typed_text().trim_ascii().to_ascii_lowercase());
        let is_new = asked.insert(turn.question()) && question_lines > 0;
        if is_picked_from && (is_new || lines.next().is_some_and(names_a_menu)) {
            menus.extend(items);
        }
    }
    menus
}

/// Follows a turn from its end for as long as it repeats the opening, each line at most once.
struct Reprint<'a> {
    remaining: &'a [String],
}

impl Reprint<'_> {
    /// How many lines of the opening may have been left out between two that are printed again.
    const GAP: usize = 8;

    fn continues_with(&mut self, line: &str) -> bool {
        let found = self.remaining.iter().rev().take(Self::GAP).position(|opening| opening == line);
        found.inspect(|skipped| self.remaining = &self.remaining[..self.remaining.len() - skipped - 1]).is_some()
    }
}
