//! Damage that code suffers when it is copied from a web page or a word processor.

use super::{File, Place};

/// Advice for each kind of damage in the line that a compiler rejected, or in its file's indentation.
pub fn advice(files: &[File], rejected: &Place) -> Vec<String> {
    let text = rejected.source(files);
    let indented_with_no_break =
        |line: &str| line.chars().take_while(|character| character.is_whitespace()).any(|space| space == '\u{a0}');
    let causes = [
        (
            text.lines().any(indented_with_no_break),
            "The file is indented with no-break spaces, as text copied from a web page often is. They look like \
             spaces but are not: delete the indentation and type it again.",
        ),
        (
            rejected.text.contains('\u{a0}'),
            "This line holds a no-break space, which looks like a space but is not one. Type the line again.",
        ),
        (
            rejected.text.contains(['\u{201c}', '\u{201d}', '\u{2018}', '\u{2019}']),
            "This line has curly quotes, as a word processor types them. Use straight ones: \" or '.",
        ),
        (
            text.lines().any(first_quote_is_escaped),
            "There are backslashes before the quotes, left by copying from a web page. Write \"text\", not \
             \\\"text\\\".",
        ),
    ];
    causes.into_iter().filter(|(found, _)| *found).map(|(_, advice)| advice.to_owned()).collect()
}

/// A backslash before a line's first quote lies outside any string.
fn first_quote_is_escaped(line: &str) -> bool {
    line.find(['"', '\'']).is_some_and(|quote| line[..quote].ends_with('\\'))
}
