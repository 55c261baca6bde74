//! A terrain's heights from an image, and its triangles.

use std::io::Cursor;

use glam::{UVec2, Vec3};
use image::{ImageFormat, ImageReader, Limits};
use tnx_core::{Fixed32, HeightMap};

use crate::folder::Folder;
use crate::model::{Model, Patch, Vertex};
use crate::sources::Sources;
use crate::surface::{Surface, linear_from_srgb};

/// Why a height image could not be loaded.
#[derive(Debug, thiserror::Error)]
#[error("cannot load the height image {0:?}: {1}")]
struct HeightImageError(String, String);

impl Folder {
    /// Loads a PNG as heights that are `spacing` apart: black is 0 and white is `height`. Its top row is at -Z.
    ///
    /// # Errors
    /// With the file and the cause.
    pub fn height_map(
        &self,
        name: &str,
        spacing: Fixed32,
        height: Fixed32,
    ) -> tnx_core::Result<HeightMap> {
        let refuse =
            |cause: String| tnx_core::Error::other(HeightImageError(name.to_owned(), cause));
        let bytes = self.read(name, &mut Sources::default()).map_err(refuse)?;
        let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
        let mut limits = Limits::default();
        (limits.max_image_width, limits.max_image_height) =
            (Some(HeightMap::MAX_SIDE), Some(HeightMap::MAX_SIDE));
        reader.limits(limits);
        let image = reader.decode().map_err(|error| {
            refuse(format!(
                "it must be a PNG of at most 2,048 pixels a side ({error})"
            ))
        })?;
        // One channel, as a weighted sum of three might be rounded differently by another version.
        let greys = image.to_rgb16();
        let scaled = |grey: u16| {
            Fixed32::from_bits((i64::from(height.to_bits()) * i64::from(grey) / 0xffff) as i32)
        };
        let heights = Vec::from_iter(greys.pixels().map(|pixel| scaled(pixel[0])));
        HeightMap::from_rows(image.width(), spacing, &heights)
            .map_err(|error| refuse(error.to_string()))
    }
}

impl Model {
    pub(crate) fn terrain(map: &HeightMap) -> Self {
        let vertex = |(point, color): (tnx_core::Vec3, tnx_core::Color)| {
            let rise = |way: tnx_core::Vec3| {
                (map.height(point + way * map.spacing()) - map.height(point - way * map.spacing()))
                    .to_num::<f32>()
            };
            let normal = Vec3::new(
                -rise(tnx_core::Vec3::X),
                2.0 * map.spacing().to_num::<f32>(),
                -rise(tnx_core::Vec3::Z),
            );
            let mut vertex = Vertex::new(
                [point.x, point.y, point.z].map(Fixed32::to_num).into(),
                normal.normalize(),
            );
            for (part, byte) in vertex.color[..3].iter_mut().zip(color.channels()) {
                *part = (linear_from_srgb(f32::from(byte) / 255.0) * 65535.0) as u16;
            }
            vertex
        };
        let [columns, rows] = map.size();
        let squares = (0..rows - 1)
            .flat_map(|row| (0..columns - 1).map(move |column| row * columns + column));
        let uv = |at: u32| {
            UVec2::new(at % columns, at / columns).as_vec2()
                / UVec2::new(columns - 1, rows - 1).as_vec2()
        };
        let patch = Patch {
            vertices: (0..)
                .zip(map.points().map(vertex))
                .map(|(at, vertex)| vertex.at_uv(uv(at)))
                .collect(),
            indices: squares
                .flat_map(|at| {
                    [0, columns, columns + 1, 0, columns + 1, 1].map(|offset| at + offset)
                })
                .collect(),
        };
        Self {
            is_ground: true,
            ..Self::of_one_surface(vec![patch], Surface::default())
        }
    }
}
