//! Takes the prompts out of a dialogue, knowing what the exercise's answers look like.

use std::collections::HashSet;

use super::questions::{self, Evidence};
use super::wording::{
    after_instruction, asks, asks_for_a_key, ends_asking, has_words, is_blank, is_title, menu_key, shape,
    starts_asking, states_a_value,
};
use super::{Answers, Dialogue, LastWait, ReadableTurn, Reprint};

/// One way to see a dialogue: what is left of it without the lines that are taken for prompts.
pub struct View {
    pub answer: String,
    /// One of those lines that may as well be a remark or an answer, so that a match needs a person's look.
    pub doubt: Option<String>,
}

/// Which wins when a line both repeats the opening and resembles an answer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Favour {
    Opening,
    Answer,
}

impl Dialogue<'_> {
    /// All that follows the first read: the answer of a program that asks only once.
    pub fn after_first_read(&self) -> String {
        self.since(self.has_read().into())
    }

    /// Each way to see this dialogue as answers and prompts, the likeliest first.
    pub fn answers(&self, known: &Answers) -> Vec<View> {
        if !self.has_read() {
            return vec![View { answer: self.everything(), doubt: None }];
        }
        let dialogue = self.without_unseen_waits(known);
        let mut prompts = Prompts::of(&dialogue, known);
        let mut answers = vec![prompts.answer(Favour::Opening, true)];
        answers.push(prompts.answer(Favour::Answer, true));
        answers.push(prompts.answer(Favour::Answer, false));
        answers.push(self.bare_answer());
        answers.push(self.after_first_read());
        if is_blank(&answers[0]) && self.typed_nothing() {
            answers.swap(0, 3);
        } else if !is_blank(&answers[1]) {
            // The expected text may start with a banner, as long as something answers the input.
            let lines: Vec<&str> = self.opening().lines().collect();
            let first = lines.iter().position(|line| known.resemble(line));
            if let Some((first, last)) = first.zip(lines.iter().rposition(|line| known.resemble(line))) {
                let mut banner = String::new();
                self.append(&mut banner, &lines[first..=last].concat(), true);
                answers.extend([banner.clone() + &answers[0], banner + &answers[1]]);
            }
            answers.push(self.everything());
        }
        let sound = answers.len();
        let unclear = prompts.evidence.iter().position(|&evidence| evidence == Evidence::Unclear);
        let unclear = unclear.and_then(|index| dialogue.turns[index].last_line());
        if unclear.is_some() {
            prompts.enough = Evidence::Unclear;
            answers.extend([prompts.answer(Favour::Opening, true), prompts.answer(Favour::Answer, true)]);
        }
        let is_suspect = |line: &&str| prompts.starts_as_an_answer(line);
        let suspects: Vec<_> = dialogue.turns[1..].iter().flat_map(ReadableTurn::lines).filter(is_suspect).collect();
        let mut seen = HashSet::new();
        let views = answers.into_iter().enumerate().filter(|(_, answer)| seen.insert(answer.clone()));
        let view = |(index, answer): (usize, String)| {
            let kept: HashSet<_> = answer.lines().map(str::trim).collect();
            let dropped = suspects.iter().copied().find(|line| !kept.contains(line.trim()));
            let doubt = dropped.or(unclear.filter(|_| index >= sound)).map(|line| line.trim().to_owned());
            View { answer, doubt }
        };
        views.map(view).collect()
    }

    /// What the program was doing at the wait that ends this dialogue.
    pub fn last_wait(&self, known: &Answers) -> LastWait {
        let Some((last, earlier)) = self.turns.split_last() else { return LastWait::Unclear };
        let prompt = &last.text[Prompts::of(self, known).answer_length(last, earlier.len(), Favour::Opening)..];
        if is_blank(prompt) {
            return LastWait::Unclear;
        }
        let question = last.question();
        let words = prompt.lines().rev().find(|line| has_words(line)).map(shape);
        let said_before = |words| earlier.iter().flat_map(ReadableTurn::lines).any(|line| shape(line) == words);
        match earlier.iter().filter(|turn| turn.question() == question).count() {
            0 => LastWait::Closing,
            _ if words.is_some_and(|words| !said_before(words)) => LastWait::Closing,
            1 => LastWait::Unclear,
            _ => LastWait::Looping,
        }
    }

    /// Takes out the prompts at which no wait was seen: one that was printed late for want of a
    /// flush, or whose input had already been typed.
    fn without_unseen_waits(&self, known: &Answers) -> Self {
        let mut dialogue = self.clone();
        for (before, turn) in self.turns.iter().zip(&mut dialogue.turns[1..]) {
            if before.typed_ahead() {
                turn.text = turn.without_question_of(self.opening()).into();
            }
            let spare_words = before.typed_text().split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            let unseen = spare_words.count().saturating_sub(1) + usize::from(is_blank(&before.text));
            let mut rest = &*turn.text;
            for _ in 0..unseen {
                let line = rest.split_inclusive('\n').next().unwrap_or_default();
                let may_ask = is_blank(&before.text) || !line.contains(['?', '>']) || starts_asking(line);
                match after_instruction(line).filter(|_| may_ask && !known.resemble(line)) {
                    // What stands before the cursor is the prompt of the next wait.
                    Some("") | None => break,
                    Some(after) => rest = &rest[line.len() - after.len()..],
                }
            }
            if turn.typed.is_none() {
                let last = rest.trim_end().rsplit('\n').next().unwrap_or_default();
                if asks_for_a_key(last) && !known.resemble(last) {
                    rest = &rest[..rest.trim_end().len() - last.len()];
                }
            }
            if rest.len() < turn.text.len() {
                turn.text = rest.to_owned().into();
            }
        }
        dialogue
    }
}

/// What the rest of the dialogue shows about its prompts.
struct Prompts<'a> {
    dialogue: &'a Dialogue<'a>,
    known: &'a Answers,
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
    /// How much of that it takes.
    enough: Evidence,
}

impl<'a> Prompts<'a> {
    fn of(dialogue: &'a Dialogue<'a>, known: &'a Answers) -> Self {
        let waits = || dialogue.turns.iter().filter(|turn| turn.typed.is_some());
        let answers = |turn: &ReadableTurn<'_>| turn.lines().any(|line| known.resemble(line));
        let asks_on_own_line = waits().all(|turn| {
            let last = turn.lines().rev().find(|line| has_words(line));
            last.is_some_and(|line| (line.ends_with('\n') || asks(line)) && !known.resemble(line))
        }) && !has_words(dialogue.opening().tail());
        let mut loop_starts: HashSet<_> = waits().filter(|turn| answers(turn)).map(ReadableTurn::question).collect();
        loop_starts.insert(dialogue.opening().question());
        let mut asked = HashSet::new();
        let preamble = waits().take_while(|turn| asked.insert(turn.question()) && !answers(turn)).count();

        let mut items = HashSet::new();
        let mut titles = HashSet::new();
        for turn in waits() {
            let lines: Vec<&str> = turn.lines().filter(|line| has_words(line)).collect();
            for (index, line) in lines.iter().enumerate().filter(|(_, line)| menu_key(line).is_some()) {
                if items.insert(shape(line)) && index > 0 && menu_key(lines[index - 1]).is_none() {
                    titles.insert(shape(lines[index - 1]));
                }
            }
        }
        let opening = dialogue.opening().lines().filter(|line| !is_blank(line)).map(shape).collect();
        let (menus, evidence) = (dialogue.menus(), questions::evidence(dialogue, known, &loop_starts));
        let enough = Evidence::Question;
        Self { dialogue, known, opening, menus, titles, asks_on_own_line, loop_starts, preamble, evidence, enough }
    }

    fn starts_as_an_answer(&self, line: &str) -> bool {
        self.known.begin(line) && menu_key(line).is_none() && !self.opening.contains(&shape(line))
    }

    /// `trimmed` drops the blank lines around each turn's answer.
    fn answer(&self, favour: Favour, trimmed: bool) -> String {
        let mut answer = String::new();
        for (index, turn) in self.dialogue.turns.iter().enumerate().skip(1) {
            let length = if turn.typed.is_some() { self.answer_length(turn, index, favour) } else { turn.text.len() };
            self.dialogue.append(&mut answer, &turn.text[..length], trimmed);
        }
        answer
    }

    fn answer_length(&self, turn: &ReadableTurn<'_>, index: usize, favour: Favour) -> usize {
        let question = turn.question();
        let back_at_start = self.loop_starts.contains(&question);
        let mid_question = self.evidence[index] == Evidence::SubQuestion
            || ((index < self.preamble || !back_at_start) && !is_blank(turn.tail()));
        let ends_in_a_question = self.asks_on_own_line || mid_question || self.evidence[index] >= self.enough;
        let mut reprint = Reprint { remaining: &self.opening };
        let (mut asked, mut in_menu) = (false, false);
        turn.length_before(|line| {
            let is_answer = self.known.resemble(line);
            let is_item = menu_key(line).is_some() && (!self.known.has_lists || self.menus.contains(line.trim()));
            let is_prompt = if (favour == Favour::Opening || !is_answer) && reprint.continues_with(&shape(line)) {
                true
            } else if is_answer || (asked && back_at_start && self.starts_as_an_answer(line)) {
                false
            } else if is_item || !has_words(line) || ends_asking(line) {
                true
            } else if !asked {
                let at_cursor = !line.ends_with('\n');
                asks(line) || (!states_a_value(line) && (at_cursor || ends_in_a_question))
            } else if states_a_value(line) {
                false
            } else {
                let heads_menu = in_menu && (is_title(line) || self.titles.contains(&shape(line)));
                let instructs = starts_asking(line) && self.opening.last() != Some(&question);
                heads_menu || instructs || mid_question
            };
            asked |= has_words(line);
            in_menu |= is_item;
            is_prompt
        })
    }
}
