//! Compares names as a person who mistypes them would.

/// The known name that `given` is most likely a slip for, if any is near enough.
pub fn closest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given = given.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        // `area` is far from `area_of_circle` by its letters, and yet the likeliest slip for it.
        let is_start = name.len().min(given.len()) >= 4 && (name.starts_with(&given) || given.starts_with(&name));
        strsim::normalized_damerau_levenshtein(&given, &name).max(if is_start { 0.6 } else { 0.0 })
    };
    let near = known.into_iter().map(|name| (likeness(name), name)).filter(|(likeness, _)| *likeness > 0.55);
    near.max_by(|one, other| one.0.total_cmp(&other.0).then(other.1.cmp(one.1))).map(|(_, name)| name)
}

/// A text's letters and digits, in lower case and without accents.
pub fn letters(text: &str) -> String {
    let split = unicode_normalization::UnicodeNormalization::nfkd(text);
    split.filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
