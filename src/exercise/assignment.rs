//! What concerns a week's work as a whole: its parts, its marks by hand, and late work.

use jiff::civil::DateTime;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

const MINUTES_IN_A_DAY: i64 = 24 * 60;

/// A requirement whose points a person gives.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ManualMark {
    pub name: String,
    pub description: Option<String>,
    pub points: Decimal,
    pub rubric: Vec<RubricItem>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RubricItem {
    pub comment: String,
    pub points: Decimal,
}

impl ManualMark {
    /// Marking starts from the points that no item gives, so that items may give points or take them.
    pub fn start(&self) -> Decimal {
        let to_give: Decimal = self.rubric.iter().map(|item| item.points.max(Decimal::ZERO)).sum();
        (self.points - to_give).max(Decimal::ZERO)
    }

    pub fn with_ticks<'a>(&self, ticked: impl IntoIterator<Item = &'a RubricItem>) -> Decimal {
        let sum = self.start() + ticked.into_iter().map(|item| item.points).sum::<Decimal>();
        sum.clamp(Decimal::ZERO, self.points).normalize()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LatePolicy {
    pub due: DateTime,
    pub percent_per_day: Decimal,
    pub grace_minutes: u32,
    pub cap_percent: Decimal,
}

impl LatePolicy {
    /// The days begun since `due`. Seconds do not count, so all of the minute that is named is in time.
    pub fn days_late(&self, due: DateTime, handed_in: DateTime, extension_days: u32) -> u32 {
        let minutes = handed_in.duration_since(due).as_mins() - i64::from(extension_days) * MINUTES_IN_A_DAY;
        if minutes <= self.grace_minutes.into() { 0 } else { ((minutes - 1) / MINUTES_IN_A_DAY + 1) as u32 }
    }

    pub fn percent(&self, days: u32) -> Decimal {
        (self.percent_per_day * Decimal::from(days)).min(self.cap_percent).normalize()
    }
}
