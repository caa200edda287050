//! What nearly every check needs from the rest of the referee.

pub use crate::reference::referee::reading::vocabulary::{
    AGAIN, FAREWELL, LOST, PAUSE, START, SUCCEEDED, WELCOME, WON,
};
pub use crate::reference::referee::{opponent::*, playing::*, reading::*, scenario::*, verdict::*};
