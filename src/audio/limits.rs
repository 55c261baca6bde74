//! The rate of the mix, and the bounds on what it plays.

/// Samples a second.
pub(super) const RATE: u32 = 48_000;

/// The most sounds at once. Beyond it, the quietest give way.
pub(super) const MAX_VOICES: usize = 64;

/// Keeps a setting within its limits, and takes NaN for the lower.
pub(super) fn within(value: f32, least: f32, most: f32) -> f32 {
    if value >= least {
        value.min(most)
    } else {
        least
    }
}
