//! The words that are known in any game. Mostly they suggest what to try first, or speak for a program.
//!
//! A few also take part in failing one. "Where words count" in `docs/game.md` lists every such place.

/// Terms separated by `|`, in lower case. Each starts a word; a `$` at its end makes it a whole one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Terms(pub &'static str);

pub const PAUSE: Terms =
    Terms("press|hit$|push|enter to|return to|enter when|enter anything|type anything|[enter|<enter|(enter");
pub const START: Terms = Terms("start|begin|play|ready|set off");
pub const AGAIN: Terms = Terms("again|replay");
pub const WELCOME: Terms = Terms("welcome|hello|hi$|greeting");
/// Said only to a winner.
pub const WON: Terms = Terms("you win|you won|you have won|winner|victor|congrat|ganaste");
/// Said to a winner, though a loser's score or a title might hold them too.
pub const SUCCEEDED: Terms = Terms(
    "win$|wins$|won$|champion|success|surviv|escaped|made it|did it|well done|beat$|beaten|\
     cleared|saved|is yours|are home|destroyed|🏆|🎉",
);
pub const LOST: Terms = Terms("lose|lost|loose|loss$|game over|defeat$|fail|died|dead$|perish|💀");

/// Said to winners and losers alike.
pub const FAREWELL: Terms = Terms("thank|the end");

pub const SECONDS: Terms = Terms("second|sec$|secs$|s$|segund|sekund|秒");
pub const MINUTES: Terms = Terms("minut|min$|分");

impl Terms {
    /// `text` is in lower case.
    pub fn within(self, text: &str) -> bool {
        self.0.split('|').any(|term| {
            let stem = term.trim_end_matches('$');
            text.contains(stem)
                && text.match_indices(stem).any(|(at, _)| {
                    let is_inside_word = text[..at].ends_with(is_joined) && stem.starts_with(is_joined);
                    !is_inside_word && starts(&text[at..], term)
                })
        })
    }

    pub fn start(self, text: &str) -> bool {
        self.0.split('|').any(|term| starts(text, term))
    }

    /// Also finds a term that is written with its letters apart, as in a banner.
    pub fn spelled_within(self, text: &str) -> bool {
        let letters: String = text.chars().filter(|character| character.is_alphabetic()).collect();
        self.within(text) || self.0.split('|').any(|term| term.len() > 4 && letters.contains(term))
    }
}

fn starts(text: &str, term: &str) -> bool {
    match term.strip_suffix('$') {
        Some(word) => text.strip_prefix(word).is_some_and(|rest| !rest.starts_with(is_joined)),
        None => text.starts_with(term),
    }
}

/// Part of a word, in a script that puts spaces between words.
fn is_joined(character: char) -> bool {
    character.is_alphanumeric() && character < '\u{3000}'
}
