//! A model as it is drawn: its node tree is flattened, and its triangles are grouped by surface.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::lamp::Lamp;
use crate::rig::Rig;
use crate::surface::{Image, Surface};

/// A corner of a triangle, in the model's own space.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In metres.
    pub position: Vec3,
    /// Of unit length.
    pub normal: Vec3,
    /// Two sets of texture coordinates.
    pub uv: [[f32; 2]; 2],
    /// Linear red, green, blue and alpha.
    pub color: [u16; 4],
    /// The way in which `u` grows and the side on which green points, or zeros if its file has none.
    pub tangent: [i16; 4],
    /// The entry of the model's [`Rig`] that moves it, if there is one.
    pub binding: u32,
}

impl Vertex {
    pub(crate) fn new(position: Vec3, normal: Vec3) -> Self {
        Self {
            position,
            normal,
            uv: [[0.0; 2]; 2],
            color: [u16::MAX; 4],
            tangent: [0; 4],
            binding: 0,
        }
    }

    pub(crate) fn at_uv(self, uv: glam::Vec2) -> Self {
        Self {
            uv: [uv.into(); 2],
            ..self
        }
    }
}

/// The triangles of one level that share a surface.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its place in [`Model::surfaces`].
    pub surface: usize,
    /// Its range of [`Model::indices`].
    pub indices: Range<u32>,
}

/// One level of detail.
#[derive(Clone, Debug)]
pub struct Level {
    /// It is drawn once the model's bounding sphere is fewer pixels across than this.
    pub below_pixels: f32,
    /// One for each surface that it uses.
    pub parts: Vec<Part>,
}

/// A built-in shape, or the contents of a glTF file.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Model {
    /// Those of every level.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle, anticlockwise from its front.
    pub indices: Vec<u32>,
    /// The finest first.
    pub levels: Vec<Level>,
    /// Its materials.
    pub surfaces: Vec<Surface>,
    /// The pictures that its surfaces use.
    pub images: Vec<Image>,
    /// Its lights.
    pub lamps: Vec<Lamp>,
    /// How far it reaches from its origin along each axis, in any pose.
    pub extent: Vec3,
    /// Half of the size that chooses its level, where that is not its extent.
    pub half_size: Option<Vec3>,
    /// Whether it is a terrain, below which there is nothing to see.
    pub is_ground: bool,
    /// What moves it.
    pub rig: Option<Rig>,
    /// The name of the WGSL file that shades it, which has yet to be read.
    pub material: Option<String>,
    /// Whether its file leaves the coarser levels to be made.
    pub(crate) is_simplified: bool,
    /// What its file holds that is left out.
    pub warnings: Vec<String>,
}

/// Some triangles.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patch {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Patch {
    pub fn append(&mut self, other: &Self) {
        let base = self.vertices.len() as u32;
        self.vertices.extend(&other.vertices);
        (self.indices).extend(other.indices.iter().map(|index| base + index));
    }

    /// Gives each triangle its own corners, with the normal of its face.
    pub fn faceted(&self) -> Self {
        let corners = self.indices.as_chunks::<3>().0.iter().flat_map(|triangle| {
            let corners = triangle.map(|index| self.vertices[index as usize]);
            let [a, b, c] = corners.map(|corner| corner.position);
            let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
            corners.map(|corner| Vertex { normal, ..corner })
        });
        Self {
            vertices: corners.collect(),
            indices: (0..self.indices.len() as u32).collect(),
        }
    }
}

/// A level in the making, by surface.
pub(crate) type Patches = BTreeMap<usize, Patch>;

impl Model {
    pub(crate) fn add_level(&mut self, below_pixels: f32, patches: &Patches) {
        let mut parts = Vec::new();
        for (&surface, patch) in patches.iter().filter(|(_, p)| !p.indices.is_empty()) {
            let base = self.vertices.len() as u32;
            let first = self.indices.len() as u32;
            self.vertices.extend(&patch.vertices);
            (self.indices).extend(patch.indices.iter().map(|index| base + index));
            let indices = first..self.indices.len() as u32;
            parts.push(Part { surface, indices });
            let reaches = patch.vertices.iter().map(|vertex| vertex.position.abs());
            self.extent = reaches.fold(self.extent, Vec3::max);
        }
        self.levels.push(Level {
            below_pixels,
            parts,
        });
    }

    /// The vertices of each triangle of the finest level, and its surface.
    pub fn triangles(&self) -> impl Iterator<Item = ([&Vertex; 3], &Surface)> {
        let parts = self.levels.iter().take(1).flat_map(|level| &level.parts);
        parts.flat_map(move |part| {
            let indices = &self.indices[part.indices.start as usize..part.indices.end as usize];
            indices.as_chunks::<3>().0.iter().map(move |triangle| {
                let corners = triangle.map(|index| &self.vertices[index as usize]);
                (corners, &self.surfaces[part.surface])
            })
        })
    }
}
