//! Decodes an image, and halves it down to one texel. Colours are averaged as light, not as bytes.

use std::io::Cursor;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{DynamicImage, ImageDecoder, ImageReader};
use tnx_model::{Image, Sampling, Wrap};

use crate::color::linear_from_srgb;
use crate::gpu::LONGEST_SIDE;

/// In all of one model's images: 512 MiB, and a third more with their mipmaps.
const MAX_TEXELS: u64 = 1 << 27;

const KTX2: &[u8] = b"\xabKTX 20";

pub(crate) struct Mipmaps {
    pub size: [u32; 2],
    pub levels: u32,
    /// RGBA bytes, each level after the last.
    pub bytes: Vec<u8>,
    pub is_color: bool,
}

impl Mipmaps {
    pub(super) fn decode_all(images: Vec<Image>) -> Result<Vec<Self>, String> {
        let mut room = MAX_TEXELS;
        let decoded = images.into_iter().map(|image| {
            let failed = |cause| format!("{} cannot be used: {cause}", image.name);
            Self::decode(&image, &mut room).map_err(failed)
        });
        decoded.collect()
    }

    fn decode(image: &Image, room: &mut u64) -> Result<Self, Box<dyn std::error::Error>> {
        let mut charge = |(width, height): (u32, u32)| {
            if width.min(height) == 0 || width.max(height) > LONGEST_SIDE {
                return Err(format!(
                    "it is {width} x {height}, and a side is 1 to {LONGEST_SIDE}"
                ));
            }
            *room = (room.checked_sub(u64::from(width * height)))
                .ok_or_else(|| format!("a model's images have at most {MAX_TEXELS} texels"))?;
            Ok([width, height])
        };
        let ([width, height], bytes) = if image.bytes.starts_with(KTX2) {
            let damaged = |error| format!("it is no Basis Universal texture: {error:?}");
            let texture = Transcoder::new(&image.bytes).map_err(damaged)?;
            let size = charge(texture.base_dimensions())?;
            let texels = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE);
            (size, texels.map_err(damaged)?)
        } else {
            let reader = ImageReader::new(Cursor::new(&image.bytes)).with_guessed_format()?;
            let decoder = reader.into_decoder()?;
            let size = charge(decoder.dimensions())?;
            (
                size,
                DynamicImage::from_decoder(decoder)?.into_rgba8().into_raw(),
            )
        };
        let mut mipmaps = Self {
            size: [width, height],
            levels: width.max(height).ilog2() + 1,
            bytes,
            is_color: image.is_color,
        };
        mipmaps.add_levels();
        Ok(mipmaps)
    }

    /// The nearest texel of the finest level, as light if it is a colour.
    pub(super) fn texel(&self, sampling: Sampling, uv: glam::Vec2) -> glam::Vec4 {
        let [x, y] = [0, 1].map(|axis| {
            let share = match sampling.wrap[axis] {
                Wrap::Repeat => uv[axis].rem_euclid(1.0),
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                Wrap::Clamp => uv[axis],
            };
            ((share * self.size[axis] as f32) as u32).min(self.size[axis] - 1) as usize
        });
        let bytes = &self.bytes[4 * (y * self.size[0] as usize + x)..];
        let parts = [0, 1, 2, 3].map(|at| match f32::from(bytes[at]) / 255.0 {
            part if self.is_color && at < 3 => linear_from_srgb(part),
            part => part,
        });
        parts.into()
    }

    fn add_levels(&mut self) {
        let plain: [f32; 256] = std::array::from_fn(|byte| byte as f32 / 255.0);
        let light = plain.map(linear_from_srgb);
        let mut start = 0;
        let [mut width, mut height] = self.size.map(|side| side as usize);
        self.bytes.reserve_exact(self.bytes.len() / 3 + 4);
        for _ in 1..self.levels {
            let end = self.bytes.len();
            for y in 0..(height / 2).max(1) {
                let top = start + 2 * y * width * 4;
                let down = width * 4 * usize::from(height > 1);
                let across = 4 * usize::from(width > 1);
                for at in 0..(width / 2).max(1) * 4 {
                    let first = top + at / 4 * 8 + at % 4;
                    let bytes = &self.bytes;
                    let a = bytes[first] as usize;
                    let b = bytes[first + across] as usize;
                    let c = bytes[first + down] as usize;
                    let d = bytes[first + down + across] as usize;
                    let mean = if self.is_color && at % 4 < 3 && (a != b || a != c || a != d) {
                        let mean = (light[a] + light[b] + light[c] + light[d]) / 4.0;
                        nearest(&light, mean)
                    } else {
                        (a + b + c + d + 2) / 4
                    };
                    self.bytes.push(mean as u8);
                }
            }
            (start, width, height) = (end, (width / 2).max(1), (height / 2).max(1));
        }
    }
}

/// The place in a rising table whose value is nearest.
fn nearest(table: &[f32; 256], value: f32) -> usize {
    let above = table.partition_point(|entry| *entry < value).clamp(1, 255);
    above - usize::from(value - table[above - 1] < table[above] - value)
}
