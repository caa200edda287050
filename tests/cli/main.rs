//! Drives the real binary with real compilers. One module per subject.

mod support;
