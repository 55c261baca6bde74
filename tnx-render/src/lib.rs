//! The renderer of tnx. Games use it through the `tnx` crate.
