//! The procedural macros of tnx. Games use them through the `tnx` crate.
