//! Seeded inputs of every size and sign, rich in extremes.

use tnx_core::{Fixed32, Vec3, lanes::Lane};

/// How many inputs a property gets. Optimised builds can afford many more.
pub const CASES: usize = if cfg!(debug_assertions) {
    4_000
} else {
    400_000
};

const EXTREMES: [u32; 8] = [0, 1, 2, 1 << 13, 1 << 14, 1 << 30, i32::MAX as u32, 1 << 31];

/// A generator that owes nothing to the code under test.
pub struct Source(pub u64);

impl Source {
    pub fn bits(&mut self) -> u32 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.0 >> 32) as u32
    }

    fn word(&mut self, extreme: bool, shift: Option<u32>) -> u32 {
        let size = if extreme || self.bits().is_multiple_of(8) {
            EXTREMES[self.bits() as usize % EXTREMES.len()]
        } else {
            self.bits() >> shift.unwrap_or(self.bits() % 32)
        };
        if self.bits().is_multiple_of(2) {
            size
        } else {
            size.wrapping_neg()
        }
    }

    /// The words of a value are all extremes, all of one size, or unrelated.
    pub fn value<T: Lane>(&mut self) -> T {
        let kind = self.bits() % 4;
        let shift = (kind == 1).then_some(self.bits() % 32);
        T::from_words(0, &mut |_| self.word(kind == 0, shift))
    }
}

pub fn samples<T: Lane>() -> Vec<T> {
    let mut source = Source(1);
    (0..CASES).map(|_| source.value()).collect()
}

/// The number of steps, with room for exact arithmetic.
pub fn steps(value: Fixed32) -> i128 {
    value.to_bits().into()
}

pub fn wrapped(steps: i128) -> Fixed32 {
    Fixed32::from_bits(steps as i32)
}

pub fn saturated(steps: i128) -> Fixed32 {
    wrapped(steps.clamp(i32::MIN.into(), i32::MAX.into()))
}

pub fn components(v: Vec3) -> [i128; 3] {
    [v.x, v.y, v.z].map(steps)
}

pub fn norm<const N: usize>(parts: [f64; N]) -> f64 {
    parts.iter().map(|part| part * part).sum::<f64>().sqrt()
}

/// One, in steps.
pub const ONE: i128 = 1 << 14;
