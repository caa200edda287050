//! What nearly every check needs from the rest of the referee.

pub use crate::reference::referee::{opponent::*, playing::*, reading::*, scenario::*, verdict::*};
