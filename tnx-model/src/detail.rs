//! Coarser levels for a model that brings none: the vertices in each cell of a grid move to one
//! point, and the triangles that collapse are dropped. A level is used only once its cells are
//! about a pixel or two across.
//!
//! meshopt's simplifiers mix up the colours of a texture atlas unless they weigh its coordinates,
//! and then they take over ten times as long as this.

use std::collections::HashMap;

use glam::{IVec3, Vec3};

use crate::model::{Model, Patch, Patches};

/// The most levels of detail in a model.
pub const MAX_LEVELS: usize = 4;

/// The size on screen below which each level is drawn.
pub(crate) const LEVEL_PIXELS: [f32; MAX_LEVELS] = [f32::INFINITY, 192.0, 64.0, 20.0];

const PIXELS_PER_CELL: f32 = 1.5;

/// Adds each coarser level that saves at least a third of the triangles of the one before.
pub(crate) fn add_coarser_levels(model: &mut Model, finest: &Patches, most_vertices: usize) {
    let count = |patches: &Patches, of: fn(&Patch) -> usize| patches.values().map(of).sum();
    let mut indices_before: usize = count(finest, |patch| patch.indices.len());
    for pixels in &LEVEL_PIXELS[1..] {
        let cell = 2.0 * model.extent.length() * PIXELS_PER_CELL / pixels;
        let level = clustered(finest, cell);
        let indices = count(&level, |patch| patch.indices.len());
        let vertices = model.vertices.len() + count(&level, |patch| patch.vertices.len());
        if (1..=indices_before * 2 / 3).contains(&indices) && vertices <= most_vertices {
            model.add_level(*pixels, &level);
            indices_before = indices;
        }
    }
}

fn clustered(patches: &Patches, cell: f32) -> Patches {
    // All surfaces share the cells, so no crack opens between two of them.
    let cell_of = |position: Vec3| (position / cell).floor().as_ivec3();
    let mut sums = HashMap::<IVec3, (Vec3, f32)>::new();
    for vertex in patches.values().flat_map(|patch| &patch.vertices) {
        let (sum, count) = sums.entry(cell_of(vertex.position)).or_default();
        (*sum, *count) = (*sum + vertex.position, *count + 1.0);
    }
    let coarsen = |fine: &Patch| {
        let mut coarse = Patch::default();
        let mut moved = vec![None; fine.vertices.len()];
        for triangle in fine.indices.as_chunks::<3>().0 {
            let cells = triangle.map(|index| cell_of(fine.vertices[index as usize].position));
            if cells[0] == cells[1] || cells[1] == cells[2] || cells[2] == cells[0] {
                continue;
            }
            for (index, cell) in triangle.iter().zip(cells) {
                // A corner keeps its own normal and coordinates, so seams stay where they were.
                let index = *moved[*index as usize].get_or_insert_with(|| {
                    let mut vertex = fine.vertices[*index as usize];
                    let (sum, count) = sums[&cell];
                    vertex.position = sum / count;
                    coarse.vertices.push(vertex);
                    coarse.vertices.len() as u32 - 1
                });
                coarse.indices.push(index);
            }
        }
        coarse
    };
    let patches = patches.iter();
    (patches.map(|(surface, patch)| (*surface, coarsen(patch)))).collect()
}
