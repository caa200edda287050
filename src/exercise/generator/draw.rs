//! Draws one member of a description.
//!
//! A few independent draws would often miss a branch or an end of a range. So over a case's inputs,
//! each choice goes through its values in a shuffled order: it takes every value of a small set, and
//! both ends of a large one, before it takes any again.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::description::{Choice, Description};

/// A range up to this size has every value taken. A larger one has only its ends, and zero, taken for sure.
const SMALL_RANGE: u128 = 6;
const MAX_SHUFFLED: usize = 64;

/// Tells one choice of a description from the others. Later items of a list have none, and are drawn freely.
type ChoiceId = Option<u64>;

pub struct Chooser {
    key: [u8; 32],
    index: usize,
    random: ChaCha8Rng,
}

impl Description {
    /// A member drawn from this seed alone, as text.
    pub(in crate::exercise) fn text_from(&self, seed: u64) -> String {
        self.text(&Chooser::new(seed, "", 0).choose(self, None))
    }
}

impl Chooser {
    pub fn new(seed: u64, case_name: &str, index: usize) -> Self {
        let key = *blake3::Hasher::new().update(&seed.to_le_bytes()).update(case_name.as_bytes()).finalize().as_bytes();
        let mut random = ChaCha8Rng::from_seed(key);
        random.set_stream(index as u64);
        Self { key, index, random }
    }

    pub fn choose_input(&mut self, description: &Description) -> Choice {
        self.choose(description, Some(1))
    }

    /// Small enough for any language's `int`.
    pub fn program_seed(&mut self) -> u64 {
        below(&mut self.random, 1 << 30) as u64
    }

    fn choose(&mut self, description: &Description, id: ChoiceId) -> Choice {
        let inner = |position: usize| id.map(|id| id.wrapping_mul(1_000_003).wrapping_add(position as u64 + 1));
        match description {
            Description::Fixed(_) => Choice::Number(0),
            Description::Number { range, .. } => Choice::Number(self.number(range, id)),
            Description::Letter(letters) => Choice::Number(self.in_turn(letters.len(), id) as i64),
            Description::OneOf(branches) => {
                let index = self.in_turn(branches.len(), id);
                Choice::Branch(index, Box::new(self.choose(&branches[index], inner(index))))
            }
            Description::Pattern { tree, .. } => Choice::Branch(0, Box::new(self.choose(tree, id))),
            Description::Row { parts, .. } => {
                Choice::Many(parts.iter().enumerate().map(|(index, part)| self.choose(part, inner(index))).collect())
            }
            Description::List { item, length, .. } => {
                let length = self.number(&(*length.start() as i64..=*length.end() as i64), id);
                Choice::Many((0..length).map(|index| self.choose(item, inner(0).filter(|_| index == 0))).collect())
            }
        }
    }

    fn number(&mut self, range: &RangeInclusive<i64>, id: ChoiceId) -> i64 {
        let (least, most) = (*range.start(), *range.end());
        let size = u128::from(most.abs_diff(least)) + 1;
        let offset = if size <= SMALL_RANGE {
            self.in_turn(size as usize, id) as u128
        } else {
            match id.map(|_| self.in_turn(SMALL_RANGE as usize, id)) {
                Some(0) => return least,
                Some(1) => return most,
                Some(2) if least < 0 && most > 0 => return 0,
                _ => below(&mut self.random, size),
            }
        };
        least.wrapping_add(offset as i64)
    }

    /// One of `0..size`. Successive inputs take them in turn, in an order that is shuffled anew for each round.
    fn in_turn(&mut self, size: usize, id: ChoiceId) -> usize {
        let Some(id) = id.filter(|_| size <= MAX_SHUFFLED) else {
            return below(&mut self.random, size as u128) as usize;
        };
        let round = (self.index / size) as u64;
        let key = blake3::keyed_hash(&self.key, [id.to_le_bytes(), round.to_le_bytes()].as_flattened());
        let mut shuffler = ChaCha8Rng::from_seed(key.into());
        let mut order: Vec<_> = (0..size).collect();
        let position = self.index % size;
        for taken in 0..=position {
            order.swap(taken, taken + below(&mut shuffler, (size - taken) as u128) as usize);
        }
        order[position]
    }
}

/// Scales the raw stream by hand: the stream is stable across library versions, and samplers are not.
fn below(random: &mut ChaCha8Rng, bound: u128) -> u128 {
    (u128::from(random.next_u64()) * bound) >> 64
}
