//! Coarser levels for a model that brings none, by meshopt's simplifier. They reuse the vertices of
//! the finest, and each is drawn only once it strays from that by about a pixel.

use meshoptimizer_rs::{
    Attributes, Error, Positions, SimplifyOptions, SimplifySettings, VertexFlags, Workspace,
    generate_position_remap, optimize_vertex_cache, simplify_with_attributes,
};

use crate::model::{Level, Model, Part, Vertex};

/// The most levels of detail in a model.
pub const MAX_LEVELS: usize = 5;

/// The size on screen below which each level is drawn.
pub(crate) const LEVEL_PIXELS: [f32; 4] = [f32::INFINITY, 192.0, 64.0, 20.0];

/// How far a level may stray from the one before, at the largest size at which it is drawn.
const ERROR_PIXELS: f32 = 1.0;
/// Characters come in crowds, and their motion hides more.
const RIGGED_ERROR_PIXELS: f32 = 2.0;

/// What a change of 1 in each of [`attributes`] counts as, in sizes of the model. Texture coordinates
/// weigh most: with less, triangles reach across an atlas and take other colours from it.
const WEIGHTS: [f32; 11] = [0.05, 0.05, 0.05, 3.0, 3.0, 3.0, 3.0, 1.0, 1.0, 1.0, 1.0];

fn attributes(vertex: &Vertex) -> [f32; 11] {
    let [x, y, z] = vertex.normal.to_array();
    let [[u, v], [s, t]] = vertex.uv;
    let [red, green, blue, alpha] = vertex.color.map(|part| f32::from(part) / 65535.0);
    [x, y, z, u, v, s, t, red, green, blue, alpha]
}

/// The same triangles, in an order in which a GPU runs fewer vertices twice.
pub(crate) fn in_cache_order(indices: &[u32], vertices: usize) -> Vec<u32> {
    optimize_vertex_cache(indices, vertices, &mut Workspace::default())
        .unwrap_or_else(|_| indices.to_vec())
}

/// Adds each coarser level that saves at least a third of the triangles of the one before.
pub(crate) fn add_coarser_levels(model: &mut Model) -> Result<(), Error> {
    let space = &mut Workspace::default();
    let points = Vec::from_iter(model.vertices.iter().map(|it| it.position.to_array()));
    let positions = Positions::from_packed(&points);
    let values = Vec::from_iter(model.vertices.iter().map(attributes));
    let width = WEIGHTS.len();
    let attributes =
        Attributes::from_interleaved(values.as_flattened(), values.len(), width, width, 0)?;

    // All surfaces are simplified as one, along their seams, so that no crack opens between two.
    let mut surfaces = vec![0; points.len()];
    for part in &model.levels[0].parts {
        for index in &model.indices[part.indices.start as usize..part.indices.end as usize] {
            surfaces[*index as usize] = part.surface;
        }
    }
    let twins = generate_position_remap(positions, space)?
        .into_iter()
        .zip(&surfaces);
    let seams = Vec::from_iter(
        twins.map(|(twin, own)| match surfaces[twin as usize] == *own {
            true => VertexFlags::EMPTY,
            false => VertexFlags::PROTECT,
        }),
    );

    let error_pixels = model
        .rig
        .as_ref()
        .map_or(ERROR_PIXELS, |_| RIGGED_ERROR_PIXELS);
    let mut indices = model.indices.clone();
    let mut count = indices.len();
    for &below_pixels in &LEVEL_PIXELS[1..] {
        let settings = SimplifySettings {
            target_index_count: 0,
            target_error: error_pixels / below_pixels,
            options: SimplifyOptions::PERMISSIVE | SimplifyOptions::PRUNE,
        };
        let flags = Some(&seams[..]);
        indices = simplify_with_attributes(
            &indices, positions, attributes, &WEIGHTS, flags, settings, space,
        )?
        .indices;
        if !(1..=count * 2 / 3).contains(&indices.len()) {
            continue;
        }
        count = indices.len();
        let surface_of = |triangle: &[u32; 3]| surfaces[triangle[0] as usize];
        let triangles = indices.as_chunks_mut().0;
        triangles.sort_by_key(surface_of);
        let parts = triangles
            .chunk_by(|a, b| surface_of(a) == surface_of(b))
            .map(|triangles| {
                let first = model.indices.len() as u32;
                model
                    .indices
                    .extend(in_cache_order(triangles.as_flattened(), points.len()));
                Part {
                    surface: surface_of(&triangles[0]),
                    indices: first..model.indices.len() as u32,
                }
            });
        model.levels.push(Level {
            below_pixels,
            parts: parts.collect(),
        });
    }
    Ok(())
}
