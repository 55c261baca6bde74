//! A colour in one word.

use smart_default::SmartDefault;
use tnx_macros::{Field, wide};

use crate::Fixed32;

/// An sRGB colour with alpha, a byte for each. The default is white.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Field, derive_more::Debug, SmartDefault)]
#[tnx(__shape = Color)]
#[debug("#{:08x}", _0.swap_bytes())]
pub struct Color(#[default(Self::WHITE.0)] u32);

#[wide]
impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xff_ff_ff);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0);

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self::rgba(red, green, blue, u8::MAX)
    }

    /// A colour with alpha.
    pub const fn rgba(red: u8, green: u8, blue: u8, alpha: u8) -> Self {
        Self(red as u32 | (green as u32) << 8 | (blue as u32) << 16 | (alpha as u32) << 24)
    }

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self::rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
    }

    /// Red, green, blue and alpha.
    pub const fn channels(self) -> [u8; 4] {
        [
            self.0 as u8,
            (self.0 >> 8) as u8,
            (self.0 >> 16) as u8,
            (self.0 >> 24) as u8,
        ]
    }

    /// Blends each channel toward `other`. `amount` is clamped to `[0, 1]`.
    pub fn lerp(self, other: Self, amount: Fixed32) -> Self {
        let one = Fixed32::ONE.to_bits();
        let weight = amount.to_bits().clamp(0, one);
        let mut blended = 0;
        for shift in [0_u32, 8, 16, 24] {
            let from = (self.0 >> shift & 0xff) as i32;
            let to = (other.0 >> shift & 0xff) as i32;
            let channel = (from * (one - weight) + to * weight + one / 2) >> one.trailing_zeros();
            blended |= (channel as u32) << shift;
        }
        Self(blended)
    }

    /// Red in the lowest byte, alpha in the highest.
    pub const fn to_bits(self) -> u32 {
        self.0
    }
}
