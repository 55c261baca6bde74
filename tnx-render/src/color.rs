//! From the sRGB bytes that games write to the linear light that shaders add up.

use glam::Vec3;
use tnx_core::Color;
pub(crate) use tnx_model::linear_from_srgb;

pub(crate) fn linear(color: Color) -> Vec3 {
    let [red, green, blue, _] = color.channels();
    Vec3::from([red, green, blue].map(|byte| linear_from_srgb(f32::from(byte) / 255.0)))
}
