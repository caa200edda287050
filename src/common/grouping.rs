//! Sorts items into groups without changing their order.

use std::collections::HashMap;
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
