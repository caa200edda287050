//! Who a submission, or a line of a gradebook, belongs to.

use serde::{Deserialize, Serialize};

use super::lms::Platform;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Student {
    /// Unique in the class: the name, with the id after it where two share a name.
    pub label: String,
    pub name: String,
    /// The platform's id for the student, or empty.
    pub id: String,
    pub platform: Option<Platform>,
    pub late: bool,
    /// When the attempt that counts was made, as the download's names give it. Empty if they do not.
    #[serde(default)]
    pub handed_in: String,
    /// What the platform's upload needs at the start of a file's name, to give it to this student.
    #[serde(default)]
    pub upload_prefix: Option<String>,
}
