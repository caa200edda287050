//! A finding in words, with its evidence cut to a size that a person reads.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::excerpt::{Excerpt, Position, head};
use super::label::label;
use super::wording::{self, YOUR_PROGRAM};
use crate::judge::{Exchange, Fault, Finding, Given, Slip, Stretch};
use crate::language::Diagnosis;

/// The JSON report's `finding`. Its texts may still hold control characters.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Explanation {
    /// A short label, free of this case's data.
    pub mistake: String,
    pub function: Option<String>,
    pub message: String,
    pub input: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// Where `expected` and `actual` first part.
    pub difference: Option<Position>,
    pub dialogue: Vec<ShownExchange>,
    pub diagnosis: Option<Diagnosis>,
    /// `difference` is also the position in the whole texts.
    #[serde(skip)]
    pub has_start: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ShownExchange {
    pub printed: String,
    pub typed: Option<String>,
    /// The line of `printed`, from 1, where the answer goes wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marked_line: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
}

impl Explanation {
    pub fn of(finding: &Finding) -> Self {
        Self::about(YOUR_PROGRAM, finding)
    }

    fn about(program: &str, finding: &Finding) -> Self {
        let Finding { fault, function, given, expected, actual, dialogue, diagnosis, .. } = finding;
        if let Fault::Worded(saved) = fault
            && let Ok(saved) = Self::deserialize(saved)
        {
            return saved;
        }
        let mut mistake = label(fault);
        let mut message = wording::message(fault, program, function.as_deref().unwrap_or_default());
        if let (Fault::Crashed { .. }, Some(Diagnosis { place: Some(place), .. })) = (fault, diagnosis) {
            mistake += &format!(" at {}", place.position());
        }
        let [wanted, got] = [expected, actual].map(|stretch| stretch.as_ref().map(Excerpt::of));
        let is_in_order = matches!(fault, Fault::Differs(_, slip) if !matches!(slip, Slip::Empty | Slip::Pattern | Slip::Lines { .. }));
        let places =
            wanted.as_ref().zip(got.as_ref()).filter(|_| is_in_order).map(|(one, other)| (one.focus, other.focus));
        if places.is_some_and(|(one, other)| one != other) {
            message += &format!(" Where {} was expected, there is {}.", word_at(expected), word_at(actual));
        }
        Self {
            mistake,
            function: function.clone(),
            message,
            input: Some(input(given)).filter(|input| !input.is_empty()),
            difference: places.filter(|(one, other)| one == other).map(|(place, _)| place),
            has_start: wanted.as_ref().is_some_and(|excerpt| excerpt.has_start),
            expected: wanted.map(|excerpt| excerpt.text),
            actual: got.map(|excerpt| excerpt.text),
            dialogue: dialogue.iter().flat_map(exchanges).collect(),
            diagnosis: diagnosis.clone().map(|diagnosis| Diagnosis { error: head(&diagnosis.error), ..diagnosis }),
        }
    }
}

fn word_at(stretch: &Option<Stretch>) -> String {
    let word = stretch.as_ref().and_then(|stretch| stretch.text[stretch.focus..].split_whitespace().next());
    word.map_or("nothing".into(), |word| format!("`{}`", head(word)))
}

fn input(given: &Given) -> String {
    let mut text: String = given.call.iter().map(|call| format!("{call}\n")).collect();
    if !given.args.is_empty() {
        text +=
            &format!("(arguments: {})\n", shlex::try_join(given.args.iter().map(String::as_str)).unwrap_or_default());
    }
    text.extend(given.env.iter().map(|(name, value)| format!("(environment: {name}={value})\n")));
    text.extend(given.files.iter().map(|path| format!("(file: {})\n", path.display())));
    head(&text) + &given.stdin.to_string()
}

fn exchanges(exchange: &Exchange) -> impl Iterator<Item = ShownExchange> {
    let typed =
        exchange.typed.as_ref().map(Stretch::to_string).or(exchange.input_ended.then(|| "(end of input)".into()));
    let gap = (exchange.left_out > 0).then(|| ShownExchange {
        printed: format!("[{} more answers]", exchange.left_out),
        ..ShownExchange::default()
    });
    let Excerpt { text: printed, focus, .. } = Excerpt::of(&exchange.printed);
    let (marked_line, stderr) =
        (exchange.is_marked.then_some(focus.line), exchange.errors.as_ref().map(Stretch::to_string));
    let is_empty = printed.is_empty() && typed.is_none() && stderr.is_none();
    (!is_empty).then_some(ShownExchange { printed, typed, marked_line, stderr }).into_iter().chain(gap)
}

/// One line of a dialogue, as it stood on the screen.
pub struct ScreenLine<'a> {
    pub printed: &'a str,
    pub typed: Option<&'a str>,
    pub is_marked: bool,
    pub is_stderr: bool,
}

impl Explanation {
    /// Standard error comes first in each exchange, or last where the program ended.
    pub fn screen(&self) -> Vec<ScreenLine<'_>> {
        let mut screen = Vec::new();
        for ShownExchange { printed, typed, marked_line, stderr } in &self.dialogue {
            let line = |printed, is_marked, is_stderr| ScreenLine { printed, typed: None, is_marked, is_stderr };
            let errors = stderr.iter().flat_map(|text| text.lines()).map(|text| line(text, false, true));
            let mut lines: Vec<_> =
                (1..).zip(printed.split('\n')).map(|(at, text)| line(text, *marked_line == Some(at), false)).collect();
            match typed {
                Some(typed) => {
                    lines.last_mut().into_iter().for_each(|last| last.typed = Some(typed));
                    screen.extend(errors.chain(lines));
                }
                None => {
                    lines.pop_if(|last| last.printed.is_empty());
                    screen.extend(lines.into_iter().chain(errors));
                }
            }
        }
        screen
    }
}

/// How an error tells the instructor of a fault in one of the exercise's own programs.
impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Explanation { message, input, actual, diagnosis, .. } = Explanation::about("It", self);
        match self.fault {
            Fault::WrongStatus { status, wanted: 0 } => write!(
                out,
                "It ended with exit status {status}, not 0. If that is right, give such inputs a case of their own, with `exit_status = \"nonzero\"`."
            )?,
            Fault::WrongStatus { status, wanted } => write!(out, "It ended with exit status {status}, not {wanted}.")?,
            _ => out.write_str(&message)?,
        }
        if let Some(Diagnosis { place, error, .. }) = diagnosis {
            place.iter().try_for_each(|place| write!(out, "\n  {}, {}", place.file, place.position()))?;
            write!(out, "\n  {error}")?;
        }
        let texts =
            [("The input was", input), ("It printed", actual)].map(|(title, text)| (title, text.unwrap_or_default()));
        texts
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .try_for_each(|(title, text)| write!(out, "\n{title}:\n{}", text.trim_end()))
    }
}
