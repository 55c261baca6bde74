//! The physics of tnx: Jolt, rolled back exactly.
