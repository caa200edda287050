//! What one line of output looks like. Wording only ever counts for a program: it can show that a
//! line asks for input, and never that it does not.

use crate::judge::pieces::number_length;

const ASKING_WORDS: &[&str] =
    &["enter", "type", "input", "press", "hit", "choose", "select", "pick", "give", "provide", "please", "next", "now"];

/// The line without its case, its spacing, the values of its numbers or the lengths of its runs of
/// symbols. Two answers to one kind of question have one shape, and so do two askings of it.
pub fn shape(line: &str) -> String {
    let mut shape = String::with_capacity(line.len());
    let mut offset = 0;
    while let Some(character) = line[offset..].chars().next() {
        let number = number_length(line, offset);
        offset += number.max(character.len_utf8());
        let character = if number > 0 { '0' } else { character };
        if character.is_alphabetic() {
            shape.extend(character.to_lowercase());
        } else if !character.is_whitespace() && !shape.ends_with(character) {
            shape.push(character);
        }
    }
    shape
}

pub fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

pub fn has_words(line: &str) -> bool {
    line.chars().any(char::is_alphanumeric)
}

/// Numbers and nothing else, which ask nobody anything.
pub fn is_numbers(line: &str) -> bool {
    line.contains(|character: char| character.is_ascii_digit())
        && line.chars().all(|character| character.is_ascii_digit() || " \t\r\n.,-+$%".contains(character))
        && line.trim_end().ends_with(|character: char| character.is_ascii_digit() || character == '%')
}

/// Such as `Total: 12` or `3 + 4 = 7`.
pub fn states_a_value(line: &str) -> bool {
    line.rsplit_once([':', '=']).is_some_and(|(_, value)| is_numbers(value))
}

/// Ends as a question does, or offers a choice such as `(y/n)`.
pub fn ends_asking(line: &str) -> bool {
    let line = line.trim_end();
    line.ends_with(['?', ':', '>', '？', '：', '»'])
        || (line.ends_with([')', ']']) && line.rsplit(['(', '[']).next().is_some_and(|choice| choice.contains('/')))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty())
}

fn is_one_of(word: &str, known: &[&str]) -> bool {
    known.iter().any(|known| word.eq_ignore_ascii_case(known))
}

/// Starts as an instruction does.
pub fn starts_asking(line: &str) -> bool {
    words(line).next().is_some_and(|word| is_one_of(word, ASKING_WORDS))
}

pub fn asks(line: &str) -> bool {
    ends_asking(line) || (words(line).nth(1).is_some() && words(line).any(|word| is_one_of(word, ASKING_WORDS)))
}

/// Such as `Press enter to exit`.
pub fn asks_for_a_key(line: &str) -> bool {
    let has = |known| words(line).any(|word| is_one_of(word, known));
    // `Type a coin and press Enter` asks for more than that.
    let asks_only_that = words(line).take(2).any(|word| is_one_of(word, &["press", "hit"]))
        || has(&["exit", "quit", "close", "continue"]);
    has(&["press", "hit"]) && has(&["enter", "return", "key"]) && asks_only_that
}

/// A menu's title, such as `=== Bank ===` or `Main menu`.
pub fn is_title(line: &str) -> bool {
    let line = line.trim();
    (line.starts_with(['=', '-', '*', '#', '~']) && line.ends_with(['=', '-', '*', '#', '~'])) || names_a_menu(line)
}

pub fn names_a_menu(line: &str) -> bool {
    words(line).any(|word| is_one_of(word, &["menu", "options", "choose"]))
}

/// What picks a menu's item, such as the `2` of `2. Withdraw` or the `q` of `[q] Quit`.
pub fn menu_key(line: &str) -> Option<&str> {
    let line = line.trim_start_matches([' ', '\t', '|', '(', '[']);
    let (key, rest) = line.split_at(line.find(|character: char| !character.is_ascii_alphanumeric())?);
    let is_key = key.len() == 1 || (key.len() == 2 && key.bytes().all(|byte| byte.is_ascii_digit()));
    let label = rest.trim_start().strip_prefix(['.', ')', ']', ':', '-', '='])?;
    (is_key && label.contains(char::is_alphabetic)).then_some(key)
}

/// Whether the start of a line can only be a prompt, whatever comes `after` it.
pub fn instructs(start: &str, after: &str) -> bool {
    let points = start.strip_suffix('>').is_some_and(|word| !word.ends_with(['-', '=', ' '])) && after.starts_with(' ');
    let orders = words(start).any(|word| is_one_of(word, &["enter", "type", "input"]));
    points || start.ends_with('?') || (orders && (ends_asking(start) || (starts_asking(start) && is_blank(after))))
}
