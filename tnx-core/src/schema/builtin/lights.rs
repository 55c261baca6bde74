//! The lights of a scene. A brightness of 1 shows a white surface that faces the light as white.

use tnx_macros::component;

use crate::{Color, Fixed32, Vec3, fx};

/// A lamp at its entity's position. It casts no shadow.
/// Volatile, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Volatile, group = Logic, __lowers)]
pub struct PointLight {
    /// Its colour.
    pub color: Color,
    /// Its brightness 1 m away. That falls with the square of the distance.
    pub brightness: Fixed32,
    /// The metres at which it has faded to nothing.
    pub range: Fixed32,
}

impl Default for PointLight {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            brightness: fx!(10),
            range: fx!(15),
        }
    }
}

/// The light that casts shadows. The first active entity that has one sets it for the world, and
/// without any it is the default. Volatile, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Volatile, group = Logic, __lowers)]
pub struct Sun {
    /// The way to the sun, of any length.
    pub direction: Vec3,
    /// Its colour.
    pub color: Color,
    /// Its brightness. Zero turns it off.
    pub brightness: Fixed32,
    /// How many metres from the camera shadows reach. Shorter is sharper, and zero is none.
    pub shadow_range: Fixed32,
}

impl Default for Sun {
    fn default() -> Self {
        Self {
            direction: Vec3::new(fx!(-0.45), fx!(0.75), fx!(0.48)),
            color: Color::hex(0xfff3e0),
            brightness: fx!(0.95),
            shadow_range: fx!(160),
        }
    }
}

/// The background, and the light that comes from all around. The first active entity that has one
/// sets it for the world, and without any it is the default.
/// Volatile, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Volatile, group = Logic, __lowers)]
pub struct Sky {
    /// The colour straight up.
    pub zenith: Color,
    /// The colour at the horizon.
    pub horizon: Color,
    /// The colour straight down.
    pub ground: Color,
    /// The light on a surface in the shade that faces up. One that faces down gets a third.
    pub ambient: Color,
    /// The metres over which haze hides half of a thing. Zero is clear air.
    pub haze: Fixed32,
    /// Multiplies all light, before tone mapping.
    pub exposure: Fixed32,
}

impl Default for Sky {
    fn default() -> Self {
        Self {
            zenith: Color::hex(0x3f69aa),
            horizon: Color::hex(0x95aac4),
            ground: Color::hex(0x121827),
            ambient: Color::hex(0x8693a6),
            haze: Fixed32::ZERO,
            exposure: Fixed32::ONE,
        }
    }
}
