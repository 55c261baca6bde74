//! The lights of a scene. A brightness of 1 shows a white surface that faces the light as white.

use smart_default::SmartDefault;
use tnx_macros::component;

use crate::{Angle, Color, Fixed32, Vec3, fx};

/// A lamp at its entity's position. It casts no shadow, unless that has [`Shadows`].
/// Volatile, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Volatile, group = Logic, __lowers)]
#[derive(SmartDefault)]
pub struct PointLight {
    /// Its colour.
    pub color: Color,
    /// Its brightness 1 m away. That falls with the square of the distance.
    #[default(fx!(10))]
    pub brightness: Fixed32,
    /// The metres at which it has faded to nothing.
    #[default(fx!(15))]
    pub range: Fixed32,
}

/// Narrows its entity's [`PointLight`] to a cone along that entity's -Z.
/// Volatile, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Volatile, group = Logic, name = "tnx::Spot", __lowers)]
#[derive(SmartDefault)]
pub struct Spot {
    /// The angle from its axis at which it starts to fade.
    #[default(Angle::from_degrees(fx!(20)))]
    pub inner: Angle,
    /// That at which it ends.
    #[default(Angle::from_degrees(fx!(30)))]
    pub outer: Angle,
}

/// Makes its entity's [`PointLight`] cast shadows, if it is among the nearest few that do.
/// Volatile, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Volatile, group = Logic, name = "tnx::Shadows", __lowers)]
#[derive(Default)]
pub struct Shadows;

/// A halo around all that is brighter than the screen can show. The first active entity that has one sets it for
/// the world, and without any there is none. Volatile, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Volatile, group = Logic, name = "tnx::Bloom", __lowers)]
#[derive(SmartDefault)]
pub struct Bloom {
    /// The share of the light above white that is spread.
    #[default(fx!(0.3))]
    pub strength: Fixed32,
}

/// The light that casts shadows everywhere. The first active entity that has one sets it for the world, and
/// without any it is the default. Volatile, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Volatile, group = Logic, __lowers)]
#[derive(SmartDefault)]
pub struct Sun {
    /// The way to the sun, of any length.
    #[default(Vec3::new(fx!(-0.45), fx!(0.75), fx!(0.48)))]
    pub direction: Vec3,
    /// Its colour.
    #[default(Color::hex(0xfff3e0))]
    pub color: Color,
    /// Its brightness. Zero turns it off.
    #[default(fx!(0.95))]
    pub brightness: Fixed32,
    /// How many metres from the camera shadows reach. Shorter is sharper, and zero is none.
    #[default(fx!(160))]
    pub shadow_range: Fixed32,
}

/// The background, and the light that comes from all around. The first active entity that has one
/// sets it for the world, and without any it is the default.
/// Volatile, unless `#[entity(tier = ..)]` lowers it.
#[component(tier = Volatile, group = Logic, __lowers)]
#[derive(SmartDefault)]
pub struct Sky {
    /// The colour straight up.
    #[default(Color::hex(0x3f69aa))]
    pub zenith: Color,
    /// The colour at the horizon.
    #[default(Color::hex(0x95aac4))]
    pub horizon: Color,
    /// The colour straight down.
    #[default(Color::hex(0x121827))]
    pub ground: Color,
    /// The light on a surface in the shade that faces up. One that faces down gets a third.
    #[default(Color::hex(0x8693a6))]
    pub ambient: Color,
    /// The metres over which haze hides half of a thing. Zero is clear air.
    pub haze: Fixed32,
    /// Multiplies all light, before tone mapping.
    #[default(Fixed32::ONE)]
    pub exposure: Fixed32,
}
