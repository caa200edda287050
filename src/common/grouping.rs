//! Sorts items into groups, or into pairs.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

/// Items with equal keys together, in the order in which each key first came.
pub fn grouped<Item, Key: Hash + Eq>(
    items: impl IntoIterator<Item = Item>,
    key: impl Fn(&Item) -> Key,
) -> Vec<Vec<Item>> {
    let mut positions = HashMap::new();
    let mut groups: Vec<Vec<Item>> = Vec::new();
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(item);
    }
    groups
}

/// Whether each of `ones` finds one of `others` to itself, with none left over. Each search spreads out from where the
/// last ended, so lists that are nearly in the same order take little time.
pub fn pair_up<Item>(ones: &[Item], others: &[Item], go_together: impl Fn(&Item, &Item) -> bool) -> bool {
    let mut left = VecDeque::from_iter(others);
    ones.len() == others.len()
        && ones.iter().all(|one| {
            let mut nearest =
                (0..left.len()).map(|step| if step % 2 == 0 { step / 2 } else { left.len() - 1 - step / 2 });
            let Some(at) = nearest.find(|&at| go_together(one, left[at])) else { return false };
            left.rotate_left(at);
            left.pop_front().is_some()
        })
}
