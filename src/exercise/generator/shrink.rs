//! Makes a failing choice smaller, one edit at a time, for as long as it goes on failing.

use std::ops::Range;

use super::description::{Choice, Description};

/// Up to this many items, every run of them is tried for removal. Longer lists are halved.
const SHORT_LIST: usize = 8;
/// An edit that changes nothing costs no run, so the limit on runs would never stop those.
const MAX_EDITS: usize = 5_000;

/// Removing comes first, since it leaves less to simplify.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Remove,
    Simplify,
    /// Cuts letters out of a pattern's text. This reaches short matches that edits of its tree would miss.
    Letters,
}

enum Reduction {
    Remove(Range<usize>),
    Replace(Choice),
    /// Removes these bytes of a pattern's text, if what is left still matches.
    Cut(Range<usize>),
}

/// The positions that lead to a choice, and what to do to it.
type ShrinkStep = (Vec<usize>, Reduction);

/// `keep` says whether a candidate still fails, or `None` to stop.
pub fn shrink<E>(
    description: &Description,
    mut choice: Choice,
    mut keep: impl FnMut(&Choice) -> Result<Option<bool>, E>,
) -> Result<(), E> {
    let mut edits_left = MAX_EDITS;
    for phases in [&[Phase::Remove, Phase::Simplify][..], &[Phase::Letters]] {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &phase in phases {
                let (mut edits, mut next) = (edits_of(description, &choice, phase), 0);
                while let Some((path, change)) = edits.get(next) {
                    let Some(left) = edits_left.checked_sub(1) else { return Ok(()) };
                    edits_left = left;
                    let mut candidate = choice.clone();
                    let is_allowed = apply(description, &mut candidate, path, change);
                    match if is_allowed { keep(&candidate)? } else { Some(false) } {
                        None => return Ok(()),
                        Some(false) => next += 1,
                        Some(true) => {
                            // What worked here may work again, so go back to this choice's first edit.
                            next = edits.iter().position(|edit| edit.0 == *path).unwrap_or(next);
                            (choice, changed) = (candidate, true);
                            edits = edits_of(description, &choice, phase);
                        }
                    }
                }
            }
        }
    }
    Ok(())
}

fn edits_of(description: &Description, choice: &Choice, phase: Phase) -> Vec<ShrinkStep> {
    let mut edits = Vec::new();
    collect(description, choice, phase, &mut Vec::new(), &mut edits);
    edits
}

fn collect(
    description: &Description,
    choice: &Choice,
    phase: Phase,
    path: &mut Vec<usize>,
    edits: &mut Vec<ShrinkStep>,
) {
    edits.extend(changes(description, choice, phase).into_iter().map(|change| (path.clone(), change)));
    for (position, (part, inner)) in description.parts(choice).into_iter().enumerate() {
        if edits.len() < MAX_EDITS {
            path.push(position);
            collect(part, inner, phase, path, edits);
            path.pop();
        }
    }
}

/// Each gives a choice that is smaller, so that shrinking ends.
fn changes(description: &Description, choice: &Choice, phase: Phase) -> Vec<Reduction> {
    match (phase, description, choice) {
        (Phase::Remove, Description::List { length, .. }, Choice::Many(items)) => {
            runs(items.len(), items.len() - length.start()).map(Reduction::Remove).collect()
        }
        (Phase::Remove, Description::OneOf(branches), Choice::Branch(index, _)) => {
            let length = description.text(choice).len();
            let earlier = branches[..*index].iter().enumerate();
            let earlier = earlier.map(|(index, branch)| Choice::Branch(index, Box::new(branch.simplest())));
            earlier.filter(|simpler| description.text(simpler).len() <= length).map(Reduction::Replace).collect()
        }
        (Phase::Simplify, Description::Number { range, places }, &Choice::Number(number)) => {
            let goal = 0.clamp(*range.start(), *range.end());
            let whole = number - number % 10i64.pow(*places);
            let steps =
                (0..64).map(|halvings| (number - goal) / 2i64.saturating_pow(halvings)).take_while(|&step| step != 0);
            let mut nearer: Vec<_> = steps.map(|step| number - step).collect();
            let shortcuts = [goal.saturating_add((number - goal).signum() * 10i64.pow(*places)), whole];
            let is_nearer = |other: &i64| range.contains(other) && other.abs_diff(goal) < number.abs_diff(goal);
            nearer.splice(nearer.len().min(1)..nearer.len().min(1), shortcuts.into_iter().filter(is_nearer));
            nearer.into_iter().map(|number| Reduction::Replace(Choice::Number(number))).collect()
        }
        (Phase::Simplify, Description::Letter(letters), &Choice::Number(index @ 1..)) => {
            let lower_case = letters[index as usize].to_ascii_lowercase();
            let same_letter = letters[..index as usize].iter().position(|&letter| letter == lower_case);
            [0].into_iter().chain(same_letter).map(|index| Reduction::Replace(Choice::Number(index as i64))).collect()
        }
        (Phase::Letters, Description::Pattern { .. }, _) => {
            let text = description.text(choice);
            let starts: Vec<_> = text.char_indices().map(|(start, _)| start).chain([text.len()]).collect();
            runs(starts.len() - 1, starts.len() - 1)
                .map(|run| Reduction::Cut(starts[run.start]..starts[run.end]))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Runs of at most `longest` among `length` items, longest first.
fn runs(length: usize, longest: usize) -> impl Iterator<Item = Range<usize>> {
    let is_short = length <= SHORT_LIST;
    let sizes = std::iter::successors(Some(longest), move |&size| {
        Some(if is_short { size.saturating_sub(1) } else { size / 2 })
    });
    let of_size = move |size| {
        let starts = (0..length).step_by(if is_short { 1 } else { size });
        starts
            .filter(move |start| !is_short || start + size <= length)
            .map(move |start| start.min(length - size))
            .map(move |start| start..start + size)
    };
    sizes.take_while(|&size| size > 0).flat_map(of_size).take(MAX_EDITS)
}

/// Whether the edited choice is one that the description allows.
fn apply(description: &Description, choice: &mut Choice, path: &[usize], change: &Reduction) -> bool {
    if let Some((&position, rest)) = path.split_first() {
        let (part, inner) = match (description, choice) {
            (Description::OneOf(branches), Choice::Branch(index, inner)) => (&branches[*index], &mut **inner),
            (Description::Pattern { tree, .. }, Choice::Branch(_, inner)) => (&**tree, &mut **inner),
            (Description::Row { parts, .. }, Choice::Many(items)) => (&parts[position], &mut items[position]),
            (Description::List { item, .. }, Choice::Many(items)) => (&**item, &mut items[position]),
            _ => return false,
        };
        return apply(part, inner, rest, change);
    }
    match (change, description, &mut *choice) {
        (Reduction::Remove(run), _, Choice::Many(items)) => drop(items.drain(run.clone())),
        (Reduction::Replace(simpler), ..) => *choice = simpler.clone(),
        (Reduction::Cut(bytes), Description::Pattern { source, whole, .. }, _) => {
            let mut text = description.text(choice);
            text.replace_range(bytes.clone(), "");
            // Going by way of the parsed form drops any `(?x)` comment, which would swallow the closing bracket.
            let compile = || regex::Regex::new(&format!(r"\A(?:{})\z", regex_syntax::parse(source).ok()?)).ok();
            let matches = whole.get_or_init(compile).as_ref().is_some_and(|whole| whole.is_match(&text));
            *choice = Choice::Text(text);
            return matches;
        }
        _ => return false,
    }
    true
}
