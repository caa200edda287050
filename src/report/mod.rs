//! Words a grade for its reader. One file per format.
