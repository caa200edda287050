//! Keeps a stranger's text from acting on the reader's terminal.

use std::borrow::Cow;

/// Spells out every character that a terminal would obey or hide, except line breaks and tabs.
pub fn safe_text(text: &str) -> Cow<'_, str> {
    spell_out(text, |character| is_unsafe(character) && !matches!(character, '\n' | '\t'))
}

/// The same for a name, which must also stay on its line.
pub fn safe_line(text: &str) -> Cow<'_, str> {
    spell_out(text, is_unsafe)
}

/// Control characters, and those that have no width or turn the text around.
fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

fn spell_out(text: &str, chosen: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.chars().any(&chosen) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        match character {
            _ if !chosen(character) => safe.push(character),
            '\n' | '\r' | '\t' => safe.extend(character.escape_default()),
            '\0'..='\x7f' => safe += &format!("\\x{:02X}", u32::from(character)),
            _ => safe.extend(character.escape_unicode()),
        }
    }
    Cow::Owned(safe)
}
