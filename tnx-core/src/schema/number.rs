//! Numbers whose type has changed since a save. One converts if its value fits the new type.

use crate::{Fixed32, Fixed64, Unit32};

/// Every value passes through this many fraction bits, which is at least any type's.
const COMMON: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{}", Self::ALL[usize::from(self.code())].1)]
pub(crate) enum Number {
    /// An integer or a fixed-point number. A `bool` is an integer of one bit.
    Exact {
        bits: u8,
        signed: bool,
        fraction: u32,
    },
    Float,
}

impl Number {
    pub const FIXED32: Self = Self::fixed(32, Fixed32::FRACTION_BITS);
    pub const FIXED64: Self = Self::fixed(64, Fixed64::FRACTION_BITS);
    pub const UNIT32: Self = Self::fixed(32, Unit32::FRACTION_BITS);
    /// A save names each by its place here, so new ones go last.
    const ALL: [(Self, &str); 13] = [
        (Self::integer(1, false), "bool"),
        (Self::integer(8, false), "u8"),
        (Self::integer(16, false), "u16"),
        (Self::integer(32, false), "u32"),
        (Self::integer(64, false), "u64"),
        (Self::integer(8, true), "i8"),
        (Self::integer(16, true), "i16"),
        (Self::integer(32, true), "i32"),
        (Self::integer(64, true), "i64"),
        (Self::FIXED32, "Fixed32"),
        (Self::FIXED64, "Fixed64"),
        (Self::UNIT32, "Unit32"),
        (Self::Float, "f32"),
    ];

    pub const fn integer(bits: u8, signed: bool) -> Self {
        Self::Exact {
            bits,
            signed,
            fraction: 0,
        }
    }

    const fn fixed(bits: u8, fraction: u32) -> Self {
        Self::Exact {
            bits,
            signed: true,
            fraction,
        }
    }

    pub fn code(self) -> u8 {
        let found = Self::ALL.iter().position(|(number, _)| *number == self);
        found.expect("every number that a field can be is listed") as u8
    }

    pub fn from_code(code: u8) -> Option<Self> {
        Some(Self::ALL.get(usize::from(code))?.0)
    }

    pub fn words(self) -> usize {
        match self {
            Self::Exact { bits: 64, .. } => 2,
            _ => 1,
        }
    }

    /// Whether any bits in its words are a value.
    pub fn fills_its_words(self) -> bool {
        !matches!(self, Self::Exact { bits: ..32, .. })
    }

    /// The value of `words`, with [`COMMON`] fraction bits.
    fn load(self, words: &[u32]) -> Option<i128> {
        let Self::Exact {
            bits,
            signed,
            fraction,
        } = self
        else {
            // Scaling by a power of two is exact, so this is the same on every CPU.
            let scaled = f64::from(f32::from_bits(words[0])) * (1_u64 << COMMON) as f64;
            return (scaled.abs() < 1e30).then_some(scaled as i128);
        };
        let long = || u64::from(words[1]) << 32 | u64::from(words[0]);
        let steps = match (bits, signed) {
            (64, true) => i128::from(long() as i64),
            (64, false) => i128::from(long()),
            (_, true) => i128::from(words[0] as i32),
            (_, false) => i128::from(words[0]),
        };
        Some(steps << (COMMON - fraction))
    }

    /// Writes the nearest value of type `new`, with halves away from zero, unless it is out of range.
    pub fn convert(self, words: &[u32], new: Self, out: &mut [u32]) -> Option<()> {
        let value = self.load(words)?;
        let Self::Exact {
            bits,
            signed,
            fraction,
        } = new
        else {
            out[0] = (value as f32 / (1_u64 << COMMON) as f32).to_bits();
            return Some(());
        };
        let dropped = COMMON - fraction;
        let steps = value.signum() * ((value.abs() + (1 << (dropped - 1))) >> dropped);
        let low = if signed { -1 << (bits - 1) } else { 0 };
        (low..low + (1 << bits)).contains(&steps).then(|| {
            let words = [steps as u32, (steps >> 32) as u32];
            out[..new.words()].copy_from_slice(&words[..new.words()]);
        })
    }
}
