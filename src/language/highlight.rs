//! Marks a file's comments, strings, numbers and keywords, for a page to colour.

use std::ops::Range;
use std::path::Path;

use super::recognise::language_of;
use super::syntax_tree::parse;

/// In order, and without overlaps. Each range comes with the name of its kind.
pub fn highlights(path: &Path, text: &str) -> Vec<(Range<usize>, &'static str)> {
    let tree = language_of(path, text.as_bytes()).and_then(|language| parse(&language.grammar()?, text.as_bytes()));
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(tree.as_ref().map(|tree| tree.root_node())));
    while let Some(node) = pending.pop() {
        let is = |words: &[&str]| node.is_named() && words.iter().any(|word| node.kind().contains(word));
        let kind = match () {
            () if is(&["comment"]) => "comment",
            () if is(&["string", "char_literal", "character_literal"]) => "string",
            () if is(&["number", "integer", "float"]) && !is(&["type"]) => "number",
            () if !node.is_named() && node.kind().starts_with(char::is_alphabetic) => "keyword",
            () => {
                let children: Vec<_> = node.children(&mut node.walk()).collect();
                pending.extend(children.into_iter().rev());
                continue;
            }
        };
        found.extend(text.get(node.byte_range()).map(|_| (node.byte_range(), kind)));
    }
    found
}
