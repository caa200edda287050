//! Turns a regular expression into a description of the texts that match it.

use regex_syntax::hir::{Class, Hir, HirKind, Look};

use crate::exercise::generator::{Description, Joining};

/// How many more times than it must an open repetition, such as `*`, may go.
const OPEN_REPEATS: usize = 8;
const MAX_LETTERS: usize = 1024;

/// `None` when the pattern has a part that cannot be drawn.
pub fn describe(source: &str, syntax: &Hir) -> Option<Description> {
    Some(Description::Pattern {
        source: source.into(),
        tree: Box::new(tree(source, syntax)?),
        whole: Default::default(),
    })
}

fn tree(source: &str, syntax: &Hir) -> Option<Description> {
    let all = |parts: &[Hir]| parts.iter().map(|part| tree(source, part)).collect::<Option<Vec<_>>>();
    Some(match syntax.kind() {
        HirKind::Empty | HirKind::Look(Look::Start | Look::End) => Description::Fixed("".into()),
        HirKind::Look(_) => return None,
        HirKind::Literal(literal) => Description::Fixed(String::from_utf8_lossy(&literal.0).into()),
        HirKind::Class(class) => Description::Letter(letters(source, class)?),
        HirKind::Capture(group) => tree(source, &group.sub)?,
        HirKind::Concat(parts) => Description::Row { parts: all(parts)?, joining: Joining::SideBySide },
        HirKind::Alternation(branches) => Description::OneOf(all(branches)?),
        HirKind::Repetition(repetition) => {
            let least = repetition.min as usize;
            let most = repetition.max.map_or(least + OPEN_REPEATS, |most| most as usize);
            Description::List {
                item: Box::new(tree(source, &repetition.sub)?),
                length: least..=most,
                joining: Joining::SideBySide,
            }
        }
    })
}

/// The members of a class that its writer had in mind, simplest first. `.`, `\d` and `[^x]` hold
/// most of Unicode, and `(?i)s` holds a long s; none of that is drawn.
fn letters(source: &str, class: &Class) -> Option<Vec<char>> {
    let class = match class {
        Class::Unicode(class) => class.clone(),
        Class::Bytes(class) => class.to_unicode_class()?,
    };
    let mut letters: Vec<_> = class.iter().flat_map(|range| range.start()..=range.end()).take(MAX_LETTERS).collect();
    let is_spelled_out = letters.len() < MAX_LETTERS && !letters.contains(&'\u{b}');
    let is_meant = |letter: &char| match letter {
        ' '..='~' => true,
        '\u{17f}' | '\u{212a}' => source.contains(*letter),
        _ => is_spelled_out && (letter.is_ascii() || !source.is_ascii()) && !letter.is_numeric(),
    };
    if letters.iter().any(is_meant) {
        letters.retain(is_meant);
    }
    letters.sort_by_key(|letter| (!letter.is_lowercase(), !letter.is_ascii_digit(), !letter.is_alphabetic(), *letter));
    (!letters.is_empty()).then_some(letters)
}
