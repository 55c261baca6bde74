//! One primitive, as a list of triangles in the model's space.

use glam::{DMat3, DMat4, DVec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::accessor;
use super::checked::Read;
use super::file::File;
use crate::model::{Patch, Vertex};

/// In all levels together. This many fit one buffer under wgpu's default limits.
pub(super) const MAX_VERTICES: usize = 4_000_000;
pub(super) const MAX_TRIANGLES: usize = 4_000_000;
const MAX_PRIMITIVES: usize = 65_536;

/// Metres from the origin: the range of a `Fixed32`.
const MAX_REACH: f64 = 131_071.0;

/// What a model has used of its limits. It is charged before anything is allocated.
#[derive(Default)]
pub(super) struct Budget {
    primitives: usize,
    vertices: usize,
    triangles: usize,
}

fn charge(used: &mut usize, more: usize, most: usize, what: &str) -> Read<()> {
    *used = used.saturating_add(more);
    match *used <= most {
        true => Ok(()),
        false => Err(format!("it has over {most} {what}")),
    }
}

/// Points and lines give no triangles.
pub(super) fn read(
    file: &File,
    primitive: &Primitive,
    transform: DMat4,
    budget: &mut Budget,
) -> Read<Patch> {
    charge(&mut budget.primitives, 1, MAX_PRIMITIVES, "primitives")?;
    let attribute = |name| primitive.attributes.get(&Checked::Valid(name)).copied();
    let (mode, positions) = match (primitive.mode, attribute(Semantic::Positions)) {
        (Checked::Invalid, _) => return Err("a primitive has an unknown mode".to_owned()),
        (
            Checked::Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)),
            Some(positions),
        ) => (mode, positions),
        _ => return Ok(Patch::default()),
    };
    let count = accessor::count(file, positions)?;
    let listed = (primitive.indices).map_or(Ok(count), |list| accessor::count(file, list))?;
    let triangles = match mode {
        Mode::Triangles => listed / 3,
        _ => listed.saturating_sub(2),
    };
    let normals = attribute(Semantic::Normals);
    let kept = normals.map_or(count.max(triangles.saturating_mul(3)), |_| count);
    charge(&mut budget.triangles, triangles, MAX_TRIANGLES, "triangles")?;
    charge(&mut budget.vertices, kept, MAX_VERTICES, "vertices")?;

    let mut vertices = Vec::with_capacity(count);
    for position in accessor::read::<3>(file, positions, 3, count)? {
        let position = transform.transform_point3(position.into());
        if !position.abs().cmple(DVec3::splat(MAX_REACH)).all() {
            return Err("a vertex is not a number, or is over 131 km from the origin".to_owned());
        }
        vertices.push(Vertex {
            binding: vertices.len() as u32,
            ..Vertex::new(position.as_vec3(), glam::Vec3::Y)
        });
    }
    let is_mirrored = transform.determinant() < 0.0;
    if let Some(normals) = normals {
        let turn = cofactors(DMat3::from_mat4(transform)) * if is_mirrored { -1.0 } else { 1.0 };
        let normals = accessor::read::<3>(file, normals, 3, count)?;
        for (vertex, normal) in vertices.iter_mut().zip(normals) {
            vertex.normal = (turn * DVec3::from(normal))
                .normalize_or(DVec3::Y)
                .as_vec3();
        }
    }
    // The format says to ignore tangents that come without normals.
    if let Some(tangents) = normals.and(attribute(Semantic::Tangents)) {
        let tangents = accessor::read::<4>(file, tangents, 4, count)?;
        for (vertex, [x, y, z, side]) in vertices.iter_mut().zip(tangents) {
            let along = transform.transform_vector3(DVec3::new(x, y, z));
            let side = if (side < 0.0) == is_mirrored {
                1.0
            } else {
                -1.0
            };
            let tangent = along.try_normalize().map(|along| along.extend(side));
            let scaled = tangent.unwrap_or_default() * f64::from(i16::MAX);
            vertex.tangent = scaled.round().to_array().map(|part| part as i16);
        }
    }
    for set in 0..2 {
        if let Some(uvs) = attribute(Semantic::TexCoords(set)) {
            let uvs = accessor::read::<2>(file, uvs, 2, count)?;
            for (vertex, uv) in vertices.iter_mut().zip(uvs) {
                vertex.uv[set as usize] = uv.map(|part| part as f32);
            }
        }
    }
    if let Some(colors) = attribute(Semantic::Colors(0)) {
        let colors = accessor::read::<4>(file, colors, 3, count)?;
        for (vertex, color) in vertices.iter_mut().zip(colors) {
            vertex.color = color.map(|part| (part * f64::from(u16::MAX)).round() as u16);
        }
    }

    let list: Vec<u32> = match primitive.indices {
        Some(list) => {
            let list = accessor::read::<1>(file, list, 1, listed)?;
            list.into_iter().map(|[index]| index as u32).collect()
        }
        None => (0..count as u32).collect(),
    };
    if let Some(index) = list.iter().find(|index| **index as usize >= count) {
        return Err(format!("a triangle uses vertex {index}, of only {count}"));
    }
    let indices = (0..triangles).flat_map(|nth| {
        let [a, b, c] = corners(mode, nth).map(|at| list[at]);
        if is_mirrored { [a, c, b] } else { [a, b, c] }
    });
    let indices = indices.collect();
    let patch = Patch { vertices, indices };
    Ok(if normals.is_some() {
        patch
    } else {
        patch.faceted()
    })
}

/// Where in the list of indices a triangle's corners are.
fn corners(mode: Mode, nth: usize) -> [usize; 3] {
    match mode {
        Mode::TriangleStrip => [nth, nth + 1 + nth % 2, nth + 2 - nth % 2],
        Mode::TriangleFan => [nth + 1, nth + 2, 0],
        _ => [3 * nth, 3 * nth + 1, 3 * nth + 2],
    }
}

/// The inverse transpose times the determinant, which turns normals even where a scale is zero.
fn cofactors(matrix: DMat3) -> DMat3 {
    let x = matrix.x_axis;
    let y = matrix.y_axis;
    let z = matrix.z_axis;
    DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y))
}
