//! From the sRGB bytes that games write to the linear light that shaders add up.

use glam::Vec3;
use tnx_core::Color;

pub(crate) fn linear_from_srgb(value: f32) -> f32 {
    match value <= 0.04045 {
        true => value / 12.92,
        false => ((value + 0.055) / 1.055).powf(2.4),
    }
}

pub(crate) fn linear(color: Color) -> Vec3 {
    let [red, green, blue, _] = color.channels();
    Vec3::from([red, green, blue].map(|byte| linear_from_srgb(f32::from(byte) / 255.0)))
}
