//! How an entity's surface meets the light.

use tnx_macros::{component, wide};

use crate::{Fixed32, fx};

/// The surface of an entity that has a `Look`. A model keeps its own `metallic` and `roughness`.
/// Volatile, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Volatile, group = Render, __lowers)]
pub struct Material {
    /// From 0, for paint, wood or stone, to 1, for bare metal.
    pub metallic: Fixed32,
    /// From 0, a mirror, to 1, matt.
    pub roughness: Fixed32,
    /// How many times its own colour it gives off, up to 255. This lights nothing else.
    pub glow: Fixed32,
}

/// Numbers for the WGSL material of an entity's mesh, which reads them as `input.params`.
/// Volatile, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Volatile, group = Render, name = "tnx::MaterialParams", __lowers)]
#[derive(Default)]
pub struct MaterialParams(pub [Fixed32; 8]);

#[wide]
impl Material {
    /// The surface of an entity that has no `Material`.
    pub const PLAIN: Self = Self {
        metallic: Fixed32::ZERO,
        roughness: fx!(0.6),
        glow: Fixed32::ZERO,
    };

    /// Bare metal.
    pub const fn metal(roughness: Fixed32) -> Self {
        Self {
            metallic: Fixed32::ONE,
            roughness,
            glow: Fixed32::ZERO,
        }
    }

    /// A plain surface that gives off `glow` times its colour.
    pub const fn glowing(glow: Fixed32) -> Self {
        Self {
            metallic: Fixed32::ZERO,
            roughness: Self::PLAIN.roughness,
            glow,
        }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl Material {
    /// The drawn word for the bits of the three fields: metallic in the lowest byte, then
    /// roughness, then glow in 256ths. Roughness is XORed with the plain one, which makes
    /// [`PLAIN`](Self::PLAIN) zero.
    #[inline]
    pub(crate) fn pack(metallic: u32, roughness: u32, glow: u32) -> u32 {
        let one = Fixed32::ONE.to_bits();
        let byte = |bits: i32| ((bits.clamp(0, one) * 255 + one / 2) / one) as u32;
        let roughness = byte(roughness as i32) ^ byte(Self::PLAIN.roughness.to_bits());
        let glow = (glow as i32 / (one / 256)).clamp(0, u16::MAX.into()) as u32;
        byte(metallic as i32) | roughness << 8 | glow << 16
    }
}
