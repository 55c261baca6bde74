//! A game framework that turns plain structs into deterministic SIMD sweeps at 512 Hz.
