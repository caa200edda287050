//! Splits points exactly.

use rust_decimal::Decimal;

pub const MAX_PLACES: u32 = 12;

/// Splits `total` in proportion to the weights, into parts that add up to it exactly. The parts have two
/// decimal places, or more if a part with some weight would otherwise be rounded to nothing.
pub fn share(total: Decimal, weights: &[Decimal]) -> Vec<Decimal> {
    let Some(&lightest) = weights.iter().filter(|weight| !weight.is_zero()).min() else {
        return if weights.is_empty() { Vec::new() } else { share(total, &vec![Decimal::ONE; weights.len()]) };
    };
    let sum: Decimal = weights.iter().sum();
    let smallest_part = total * (lightest / sum);
    let places = (total.scale().max(2)..MAX_PLACES).find(|&places| smallest_part > Decimal::new(1, places));
    let (mut weight_so_far, mut given) = (Decimal::ZERO, Decimal::ZERO);
    let part = |weight: &Decimal| {
        weight_so_far += weight;
        let due = (total * (weight_so_far / sum)).round_dp(places.unwrap_or(MAX_PLACES));
        (due - std::mem::replace(&mut given, due)).normalize()
    };
    weights.iter().map(part).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::common::seeded_properties())]

        #[test]
        fn shares_are_fair_and_add_up_exactly(
            total in (1..1_000_000i64, 0..4u32),
            weights in prop::collection::vec((0..1000i64, 0..3u32), 1..200),
        ) {
            let total = Decimal::new(total.0, total.1);
            let mut weights: Vec<_> = weights.into_iter().map(|(digits, places)| Decimal::new(digits, places)).collect();
            weights.push(Decimal::ONE);
            let sum: Decimal = weights.iter().sum();

            let parts = share(total, &weights);

            prop_assert_eq!(parts.iter().sum::<Decimal>(), total);
            for (part, weight) in parts.iter().zip(&weights) {
                prop_assert_eq!(part.is_zero(), weight.is_zero());
                prop_assert!((part - total * weight / sum).abs() <= Decimal::new(1, 2));
            }
        }
    }
}
