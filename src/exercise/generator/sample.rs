//! Draws one member of a description.
//!
//! A few independent draws would often miss a branch or an end of a range. So each choice is dealt
//! like cards: over a case's inputs, it takes every value of a small set, and both ends of a large
//! one, before it takes any again.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::description::{Choice, Description};

/// The largest set whose every value is dealt.
const SMALL_RANGE: u128 = 6;
const MAX_DECK: usize = 64;

/// Names one choice of a description. Later items of a list have none, and are drawn freely.
type Deck = Option<u64>;

pub struct Dealer {
    key: [u8; 32],
    index: usize,
    random: ChaCha8Rng,
}

impl Description {
    /// A member drawn from this seed alone, as text.
    pub(in crate::exercise) fn text_from(&self, seed: u64) -> String {
        self.text(&Dealer::new(seed, "", 0).choose(self, None))
    }
}

impl Dealer {
    pub fn new(seed: u64, case_name: &str, index: usize) -> Self {
        let key = *blake3::Hasher::new().update(&seed.to_le_bytes()).update(case_name.as_bytes()).finalize().as_bytes();
        let mut random = ChaCha8Rng::from_seed(key);
        random.set_stream(index as u64);
        Self { key, index, random }
    }

    pub fn deal(&mut self, description: &Description) -> Choice {
        self.choose(description, Some(1))
    }

    /// Small enough for any language's `int`.
    pub fn program_seed(&mut self) -> u64 {
        below(&mut self.random, 1 << 30) as u64
    }

    fn choose(&mut self, description: &Description, deck: Deck) -> Choice {
        let inner = |position: usize| deck.map(|deck| deck.wrapping_mul(1_000_003).wrapping_add(position as u64 + 1));
        match description {
            Description::Fixed(_) => Choice::Number(0),
            Description::Number { range, .. } => Choice::Number(self.number(range, deck)),
            Description::Letter(letters) => Choice::Number(self.card(letters.len(), deck) as i64),
            Description::OneOf(branches) => {
                let index = self.card(branches.len(), deck);
                Choice::Branch(index, Box::new(self.choose(&branches[index], inner(index))))
            }
            Description::Pattern { tree, .. } => Choice::Branch(0, Box::new(self.choose(tree, deck))),
            Description::Row { parts, .. } => {
                Choice::Many(parts.iter().enumerate().map(|(index, part)| self.choose(part, inner(index))).collect())
            }
            Description::List { item, length, .. } => {
                let length = self.number(&(*length.start() as i64..=*length.end() as i64), deck);
                Choice::Many((0..length).map(|index| self.choose(item, inner(0).filter(|_| index == 0))).collect())
            }
        }
    }

    fn number(&mut self, range: &RangeInclusive<i64>, deck: Deck) -> i64 {
        let (least, most) = (*range.start(), *range.end());
        let size = u128::from(most.abs_diff(least)) + 1;
        let offset = if size <= SMALL_RANGE {
            self.card(size as usize, deck) as u128
        } else {
            match deck.map(|_| self.card(SMALL_RANGE as usize, deck)) {
                Some(0) => return least,
                Some(1) => return most,
                Some(2) if least < 0 && most > 0 => return 0,
                _ => below(&mut self.random, size),
            }
        };
        least.wrapping_add(offset as i64)
    }

    /// One of `0..size`: this input's card of a deck that is shuffled anew each time it runs out.
    fn card(&mut self, size: usize, deck: Deck) -> usize {
        let Some(deck) = deck.filter(|_| size <= MAX_DECK) else {
            return below(&mut self.random, size as u128) as usize;
        };
        let round = (self.index / size) as u64;
        let key = blake3::keyed_hash(&self.key, [deck.to_le_bytes(), round.to_le_bytes()].as_flattened());
        let mut shuffler = ChaCha8Rng::from_seed(key.into());
        let mut cards: Vec<_> = (0..size).collect();
        let position = self.index % size;
        for dealt in 0..=position {
            cards.swap(dealt, dealt + below(&mut shuffler, (size - dealt) as u128) as usize);
        }
        cards[position]
    }
}

/// Scales the raw stream by hand: the stream is stable across library versions, and samplers are not.
fn below(random: &mut ChaCha8Rng, bound: u128) -> u128 {
    (u128::from(random.next_u64()) * bound) >> 64
}
