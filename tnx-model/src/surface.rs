//! A metallic-roughness material, and the textures that it uses.

use smart_default::SmartDefault;

/// What a surface's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Alpha {
    /// Nothing.
    #[default]
    Opaque,
    /// The surface has holes where alpha is below this.
    Mask(f32),
    /// What is behind shows through.
    Blend,
}

/// What lies beyond the edge of a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// The colour of its edge.
    Clamp,
}

/// How a texture is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampling {
    /// Across, then down.
    pub wrap: [Wrap; 2],
    /// Whether its texels stay sharp squares when it is enlarged.
    pub is_blocky: bool,
    /// Whether it takes the nearest texel, and blends none, when it is reduced.
    pub is_blocky_afar: bool,
    /// Whether it is always read at its full size, with no mipmaps.
    pub lacks_mipmaps: bool,
}

/// A surface's use of an image.
#[derive(Clone, Copy, Debug)]
pub struct Texture {
    /// Its place in [`Model::images`](crate::Model::images).
    pub image: usize,
    /// How it is read.
    pub sampling: Sampling,
    /// Which of a vertex's two sets of coordinates it uses.
    pub set: u32,
    /// Turns and scales those coordinates.
    pub matrix: glam::Mat2,
    /// Then shifts them.
    pub offset: glam::Vec2,
}

/// A picture, still in its file's format.
#[derive(Debug)]
pub struct Image {
    /// What to call it in a message.
    pub name: String,
    /// PNG, JPEG, WebP or KTX2, if the file is right.
    pub bytes: Vec<u8>,
    /// Whether it holds sRGB colours, and not plain numbers.
    pub is_color: bool,
}

/// A material. Its colours are linear, and each factor multiplies its texture.
///
/// The default is white, and otherwise as the entity says.
#[derive(Clone, Debug, SmartDefault)]
pub struct Surface {
    /// Red, green, blue and alpha.
    #[default([1.0; 4])]
    pub color: [f32; 4],
    /// Metallic and roughness, or `None` to take those of the entity.
    pub finish: Option<[f32; 2]>,
    /// The light that it gives off.
    pub emission: [f32; 3],
    /// Scales the slopes of the normal texture.
    #[default(1.0)]
    pub normal_scale: f32,
    /// How much the occlusion texture counts.
    #[default(1.0)]
    pub occlusion_strength: f32,
    /// What its alpha means.
    pub alpha: Alpha,
    /// Whether its back is drawn too.
    pub is_double_sided: bool,
    /// Whether it shows its colour whatever the light.
    pub is_unlit: bool,
    /// Colour, metallic-roughness, normal, occlusion and emission.
    pub textures: [Option<Texture>; 5],
}

/// The light that a part of an sRGB colour stands for. Both are from 0 to 1.
pub fn linear_from_srgb(value: f32) -> f32 {
    match value <= 0.04045 {
        true => value / 12.92,
        false => ((value + 0.055) / 1.055).powf(2.4),
    }
}
