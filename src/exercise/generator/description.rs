//! The set of inputs that a case allows, and how one of them is written out.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use rust_decimal::Decimal;
use serde_json::Value;

#[derive(Debug, Clone)]
pub enum Description {
    Fixed(Value),
    /// A whole number with a decimal point put into it: 125 with two `places` is 1.25.
    Number {
        range: RangeInclusive<i64>,
        places: u32,
    },
    /// One of these, simplest first. Never empty.
    Letter(Vec<char>),
    /// Never empty.
    OneOf(Vec<Description>),
    Row {
        parts: Vec<Description>,
        joining: Joining,
    },
    List {
        item: Box<Description>,
        length: RangeInclusive<usize>,
        joining: Joining,
    },
    /// A regular expression, and the same as a tree.
    Pattern {
        source: String,
        tree: Box<Description>,
        /// Compiled only when shrinking needs it.
        whole: OnceLock<Option<regex::Regex>>,
    },
}

/// How the items of a row or a list are put together.
#[derive(Debug, Clone)]
pub enum Joining {
    /// One piece of text.
    SideBySide,
    /// Each item on a line. An item that is an empty list of lines takes none.
    Lines,
    /// A function gets an array. Typed, the items have the separator between them.
    Separated { separator: String, counted: bool },
}

/// One member of a [`Description`], in the same shape.
#[derive(Debug, Clone, PartialEq)]
pub enum Choice {
    /// A number or the index of a letter.
    Number(i64),
    Branch(usize, Box<Choice>),
    Many(Vec<Choice>),
    /// Text known to match a pattern.
    Text(String),
}

impl Description {
    /// The descriptions and choices directly inside this one.
    pub(super) fn parts<'a>(&'a self, choice: &'a Choice) -> Vec<(&'a Self, &'a Choice)> {
        match (self, choice) {
            (Self::OneOf(branches), Choice::Branch(index, inner)) => vec![(&branches[*index], inner)],
            (Self::Pattern { tree, .. }, Choice::Branch(_, inner)) => vec![(tree, inner)],
            (Self::Row { parts, .. }, Choice::Many(choices)) => parts.iter().zip(choices).collect(),
            (Self::List { item, .. }, Choice::Many(choices)) => {
                choices.iter().map(|choice| (&**item, choice)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// As it is typed.
    pub(super) fn text(&self, choice: &Choice) -> String {
        let texts = || self.parts(choice).into_iter().map(|(part, choice)| part.text(choice));
        match (self, choice) {
            (_, Choice::Text(text)) | (Self::Fixed(Value::String(text)), _) => text.clone(),
            (Self::Fixed(value), _) => value.to_string(),
            (Self::Number { places, .. }, Choice::Number(units)) => Decimal::new(*units, *places).to_string(),
            (Self::Letter(letters), Choice::Number(index)) => letters[*index as usize].to_string(),
            (Self::Row { joining, .. } | Self::List { joining, .. }, _) => match joining {
                Joining::SideBySide => texts().collect(),
                Joining::Lines => self.parts(choice).into_iter().map(|(part, choice)| part.line(choice)).collect(),
                Joining::Separated { separator, counted } => {
                    let items: Vec<_> = texts().collect();
                    match (counted, items.len()) {
                        (true, 0) if separator.contains('\n') => "0".into(),
                        (true, length) => format!("{length}\n{}", items.join(separator)),
                        (false, _) => items.join(separator),
                    }
                }
            },
            _ => texts().collect(),
        }
    }

    fn line(&self, choice: &Choice) -> String {
        let text = self.text(choice);
        let is_list_of_lines = matches!(self, Self::List { joining: Joining::Separated { separator, .. }, .. } if separator.contains('\n'));
        let has_no_lines = is_list_of_lines && text.is_empty() && self.parts(choice).is_empty();
        if has_no_lines || text.ends_with('\n') && !matches!(self, Self::List { .. }) { text } else { text + "\n" }
    }

    /// As a function is given it.
    pub(super) fn value(&self, choice: &Choice) -> Value {
        let values = || self.parts(choice).into_iter().map(|(part, choice)| part.value(choice));
        match (self, choice) {
            (Self::Fixed(value), _) => value.clone(),
            (Self::Number { places: 0, .. }, Choice::Number(number)) => (*number).into(),
            (Self::Number { .. }, _) => self.text(choice).parse::<f64>().unwrap_or_default().into(),
            (Self::OneOf(_), _) => values().next().unwrap_or_default(),
            (
                Self::Row { joining: Joining::Separated { .. }, .. }
                | Self::List { joining: Joining::Separated { .. }, .. },
                _,
            ) => values().collect(),
            _ => self.text(choice).into(),
        }
    }

    /// The simplest input that this allows, which shrinking works towards.
    pub(super) fn simplest(&self) -> Choice {
        match self {
            Self::Fixed(_) | Self::Letter(_) => Choice::Number(0),
            Self::Number { range, .. } => Choice::Number(0.clamp(*range.start(), *range.end())),
            Self::OneOf(branches) => Choice::Branch(0, Box::new(branches[0].simplest())),
            Self::Pattern { tree, .. } => Choice::Branch(0, Box::new(tree.simplest())),
            Self::Row { parts, .. } => Choice::Many(parts.iter().map(Self::simplest).collect()),
            Self::List { item, length, .. } => Choice::Many((0..*length.start()).map(|_| item.simplest()).collect()),
        }
    }

    /// No input that this allows is longer. An empty piece counts as one character, since drawing it takes time.
    pub fn most_characters(&self) -> usize {
        let gap =
            |joining: &Joining| if let Joining::Separated { separator, .. } = joining { separator.len() } else { 0 };
        let most = match self {
            Self::Fixed(_) | Self::Letter(_) => self.text(&self.simplest()).chars().count(),
            Self::Number { range, .. } => {
                let digits = |units: &i64| self.text(&Choice::Number(*units)).len();
                digits(range.start()).max(digits(range.end()))
            }
            Self::OneOf(branches) => branches.iter().map(Self::most_characters).max().unwrap_or(0),
            Self::Pattern { tree, .. } => tree.most_characters(),
            Self::Row { parts, joining } => parts
                .iter()
                .fold(0, |sum: usize, part| sum.saturating_add(part.most_characters()).saturating_add(gap(joining))),
            Self::List { item, length, joining } => {
                item.most_characters().saturating_add(gap(joining)).saturating_mul(*length.end())
            }
        };
        most.max(1)
    }
}
