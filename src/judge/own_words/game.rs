//! Judges together all the replies of a game of which a referee has said what they must mean.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::phrasebook::{ANY_WORDING, Mention, Phrasebook, SILENCE, masked};
use crate::common::grouped;
use crate::judge::{Exchange, Fault, Finding, Status, Verdict, Wording};

/// With fewer inputs, a number that is taken for their echo may be what is said, as in `Player 2 wins`.
const INPUTS_TO_SHOW_AN_ECHO: usize = 3;

pub struct GameReply {
    pub typed: String,
    /// All that was printed after it.
    pub printed: String,
    /// Those of its lines that may be the reply.
    pub lines: Vec<String>,
    /// What it must mean.
    pub outcome: usize,
    pub dialogue: Vec<Exchange>,
}

/// What all of the replies show about one line, whatever its numbers.
struct LineUse {
    mentions: Vec<Mention>,
    /// The outcomes for which it is ever printed, and those for which it always is.
    ever: BTreeSet<usize>,
    always: usize,
}

pub fn judge_replies(book: &Phrasebook<'_>, replies: &[GameReply]) -> Verdict {
    let finding = |fault: Fault, reply: &GameReply| Finding { dialogue: reply.dialogue.clone(), ..fault.into() };
    let name = |reply: &GameReply| book.outcomes[reply.outcome].name.clone();
    if let Some((reply, other)) = one_text_for_two(book, replies) {
        let other = Some(other.typed.clone()).filter(|typed| *typed != reply.typed);
        let fault = Fault::SameAnswer { input: reply.typed.clone(), other, means: name(reply) };
        return Verdict::fail(finding(fault, reply));
    }
    let texts: Vec<Vec<_>> = replies.iter().map(|reply| reply.lines.iter().map(|it| masked(it)).collect()).collect();
    let by_outcome = grouped(replies.iter().zip(&texts), |(reply, _)| reply.outcome);
    let line_use = |text: &String| LineUse {
        mentions: book.mentions(text),
        ever: replies.iter().zip(&texts).filter(|(_, own)| own.contains(text)).map(|(it, _)| it.outcome).collect(),
        always: by_outcome.iter().filter(|same| same.iter().all(|(_, own)| own.contains(text))).count(),
    };
    let uses: HashMap<_, _> =
        HashSet::<_>::from_iter(texts.iter().flatten()).into_iter().map(|it| (it, line_use(it))).collect();

    let mut wordings = Vec::new();
    for (reply, own) in replies.iter().zip(&texts) {
        let lines: Vec<_> = own.iter().map(|text| (text, &uses[text])).collect();
        let (status, chosen) = place(book, reply.outcome, &lines, by_outcome.len());
        let quote = |lines: &[String]| {
            let text = Vec::from_iter(chosen.iter().map(|&index| lines[index].as_str())).join(" / ");
            Wording::shortened(if text.is_empty() { "(nothing)" } else { &text })
        };
        let (text, example, means, input) = (quote(own), quote(&reply.lines), name(reply), reply.typed.clone());
        wordings.push(Wording { text, due: means.clone(), means, status, is_outcome: true, input, example });
    }
    // A person's answers come first, so that the reply shown is one that they leave at fault.
    for wording in &mut wordings {
        wording.apply(book.rulings);
    }
    Verdict::of_wordings(wordings, |fault, at| finding(fault, &replies[at]))
}

/// Two replies that are the same, though they must mean different things. The first is likelier to be the wrong one.
fn one_text_for_two<'a>(book: &Phrasebook<'_>, replies: &'a [GameReply]) -> Option<(&'a GameReply, &'a GameReply)> {
    let without_echo = |reply: &&GameReply| {
        let mut tokens = reply.printed.split(|it: char| !it.is_alphanumeric());
        let echoes = tokens.any(|token| token.eq_ignore_ascii_case(&reply.typed));
        if echoes { reply.printed.replacen(&reply.typed, "#", 1) } else { reply.printed.clone() }
    };
    let is_general = |same: &Vec<&GameReply>| grouped(same, |it| &it.typed).len() >= INPUTS_TO_SHOW_AN_ECHO;
    let mut groups = grouped(replies, |reply| &reply.printed)
        .into_iter()
        .chain(grouped(replies, without_echo).into_iter().filter(is_general));
    groups.find_map(|same| {
        let mut meanings = grouped(same, |reply| reply.outcome);
        if meanings.len() > 1 {
            meanings.sort_by_cached_key(|all| (book.says(&all[0].lines, all[0].outcome), all.len()));
        }
        Some((meanings[0][0], meanings.get(1)?[0]))
    })
}

/// Whether a reply's lines mean this outcome, and the indices of those that decide it.
fn place(
    book: &Phrasebook<'_>,
    outcome: usize,
    lines: &[(&String, &LineUse)],
    outcomes: usize,
) -> (Status, Vec<usize>) {
    let those = |test: &dyn Fn(&LineUse) -> bool| Vec::from_iter((0..lines.len()).filter(|&at| test(lines[at].1)));
    let is_plain = |line: &LineUse| line.mentions.iter().any(Mention::is_plain);
    // A prompt or a scoreboard may have an outcome's words too, but it is printed whatever happened.
    let tiers = [
        (true, those(&|line| is_plain(line) && line.always < outcomes.max(2))),
        (false, those(&|line| !line.mentions.is_empty() && line.always < 2)),
    ];
    if let Some((are_plain, chosen)) = tiers.into_iter().find(|(_, chosen)| !chosen.is_empty()) {
        let mentions = chosen.iter().flat_map(|&at| &lines[at].1.mentions).filter(|it| it.is_plain() == are_plain);
        let stated = BTreeSet::from_iter(mentions.map(|it| it.outcome));
        // The program itself shows what a text means, if it also uses it for that.
        let is_borne_out = chosen.iter().all(|&at| stated.is_subset(&lines[at].1.ever)) && stated.len() == 1;
        // `A new high score` does not make a win any less the program's own wording.
        let is_aside =
            |line: &LineUse| line.ever.len() == 1 && line.mentions.iter().all(|it| !it.is_whole && !it.is_definite);
        let status = match stated.contains(&outcome) {
            _ if book.allows(outcome, ANY_WORDING) && chosen.iter().all(|&at| is_aside(lines[at].1)) => Status::Pass,
            true if stated.len() == 1 => Status::Pass,
            false if are_plain || (is_borne_out && lines.iter().all(|(_, line)| line.ever.len() > 1)) => Status::Fail,
            _ => Status::Review,
        };
        return (status, chosen);
    }
    let own = those(&|line| line.ever.len() == 1);
    let hints = BTreeSet::from_iter(own.iter().flat_map(|&at| book.hints(lines[at].0)));
    let is_allowed = book.allows(outcome, if own.is_empty() { SILENCE } else { ANY_WORDING });
    let status = if is_allowed || hints == [outcome].into() { Status::Pass } else { Status::Review };
    (status, if own.is_empty() && !is_allowed { those(&|_| true) } else { own })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exercise::Rulings;
    use crate::exercise::format::AnswerTable;

    /// The status of a program that gives these replies to a win and to a loss.
    fn status(won: &str, lost: &str) -> Status {
        let table =
            |name: &str, lines: &[&str]| AnswerTable::new(name.into(), lines.iter().map(|it| it.to_string()).collect());
        let outcomes = [
            table("a win", &["you win|won", "congratulations", "winner ... you"]),
            table("a loss", &["you lose", "I|computer win|wins"]),
        ];
        let reply = |(outcome, text): (usize, &str)| GameReply {
            typed: outcome.to_string(),
            printed: text.into(),
            lines: text.lines().map(String::from).collect(),
            outcome,
            dialogue: Vec::new(),
        };
        judge_replies(&Phrasebook::new(&outcomes, &Rulings::default()), &[(0, won), (1, lost)].map(reply)).status
    }

    #[test]
    fn phrases_are_found_among_other_words_and_lines() {
        assert_eq!(status("Rock blunts scissors, YOU WIN!", "Ha, I win."), Status::Pass);
        assert_eq!(status("The winner is: you", "The computer wins this round"), Status::Pass);
        assert_eq!(status("Congratulation\nComputer wins: 0", "You lose\nComputer wins: 1"), Status::Pass);
    }

    #[test]
    fn plain_opposites_and_one_text_for_both_fail() {
        assert_eq!(status("I win", "You win"), Status::Fail);
        assert_eq!(status("Fin du jeu", "Fin du jeu"), Status::Fail);
    }

    #[test]
    fn anything_else_is_a_question() {
        let unclear = [("Gagné", "Perdu"), ("You never win", "You lose"), ("You win. You lose.", "I win"), ("1", "0")];
        for (won, lost) in unclear.into_iter().chain([("You win", "Congratulations"), ("Computer 1 wins", "I win")]) {
            assert_eq!(status(won, lost), Status::Review, "{won}");
        }
    }
}
