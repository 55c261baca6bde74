//! The built-in shapes, and the placeholder for a model that cannot be loaded.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use tnx_core::Mesh;

use crate::detail::LEVEL_PIXELS;
use crate::model::{Model, Patch, Patches, Vertex};
use crate::surface::Surface;

/// Steps around a round shape, at each level.
const SEGMENTS: [u32; LEVEL_PIXELS.len()] = [48, 24, 16, 8];

impl Model {
    /// The geometry of a built-in shape, if `mesh` is one.
    pub fn built_in(mesh: Mesh) -> Option<Self> {
        let round = |outline: fn(u32) -> Outline| {
            Vec::from(SEGMENTS.map(|segments| lathe(&outline(segments), segments)))
        };
        let levels = match mesh {
            Mesh::Cube => vec![cube(Vec3::ZERO, 1.0)],
            Mesh::Plane => vec![squares([Vec3::Y, Vec3::NEG_Y], Vec3::ZERO, 0.0, 1.0)],
            Mesh::Sphere => round(|segments| rounded(segments, 0.0)),
            Mesh::Capsule => round(|segments| rounded(segments, 0.5)),
            Mesh::Cylinder => round(|_| cylinder()),
            _ => return None,
        };
        Some(Self::of_one_surface(levels, Surface::default()))
    }

    /// A cube of 1 m in magenta and black checks, which shows in any light.
    pub fn placeholder() -> Self {
        let mut checks = Patch::default();
        for corner in 0..8_u32 {
            let centre = Vec3::from([0, 1, 2].map(|axis| (corner >> axis & 1) as f32 / 2.0 - 0.25));
            let mut check = cube(centre, 0.5);
            let lit = if corner.count_ones() % 2 == 0 {
                u16::MAX
            } else {
                0
            };
            (check.vertices.iter_mut()).for_each(|vertex| vertex.color = [lit, 0, lit, u16::MAX]);
            checks.append(&check);
        }
        let unlit = Surface {
            is_unlit: true,
            ..Surface::default()
        };
        Self::of_one_surface(vec![checks], unlit)
    }

    pub(crate) fn of_one_surface(levels: Vec<Patch>, surface: Surface) -> Self {
        let mut model = Self {
            surfaces: vec![surface],
            ..Self::default()
        };
        for (patch, pixels) in levels.into_iter().zip(LEVEL_PIXELS) {
            model.add_level(pixels, &Patches::from([(0, patch)]));
        }
        model
    }
}

fn cube(centre: Vec3, side: f32) -> Patch {
    let normals = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    squares(normals, centre, side / 2.0, side)
}

/// A square that faces each of `normals`, `out` metres from the centre.
fn squares(normals: impl IntoIterator<Item = Vec3>, centre: Vec3, out: f32, side: f32) -> Patch {
    let mut patch = Patch::default();
    for normal in normals {
        let across = Vec3::new(normal.y, normal.z, normal.x) * side / 2.0;
        let up = normal.cross(across);
        let corners = [-across - up, across - up, across + up, up - across];
        let vertex = |corner: Vec3| {
            let uv = Vec2::new(corner.dot(across), -corner.dot(up)) / across.length_squared();
            Vertex::new(centre + normal * out + corner, normal).at_uv(uv / 2.0 + 0.5)
        };
        patch.append(&Patch {
            vertices: corners.map(vertex).into(),
            indices: vec![0, 1, 2, 0, 2, 3],
        });
    }
    patch
}

/// Points and their normals, as radius and height, from the top down.
type Outline = Vec<(Vec2, Vec2)>;

/// Two half spheres, each `lift` metres from the middle.
fn rounded(segments: u32, lift: f32) -> Outline {
    let rings = segments / 2;
    let equator = segments / 4;
    let point = |ring: u32, lift| {
        let (out, up) = (PI * ring as f32 / rings as f32).sin_cos();
        let normal = Vec2::new(if ring == rings { 0.0 } else { out }, up);
        (normal / 2.0 + Vec2::Y * lift, normal)
    };
    let upper = (0..=equator).map(|ring| point(ring, lift));
    (upper.chain((equator..=rings).map(|ring| point(ring, -lift)))).collect()
}

fn cylinder() -> Outline {
    let top = Vec2::new(0.5, 0.5);
    let bottom = Vec2::new(0.5, -0.5);
    vec![
        (top.with_x(0.0), Vec2::Y),
        (top, Vec2::Y),
        (top, Vec2::X),
        (bottom, Vec2::X),
        (bottom, Vec2::NEG_Y),
        (bottom.with_x(0.0), Vec2::NEG_Y),
    ]
}

/// Turns an outline about Y.
fn lathe(outline: &Outline, segments: u32) -> Patch {
    let mut patch = Patch::default();
    for (ring, &(point, normal)) in (0..).zip(outline) {
        let below = outline.get(ring as usize + 1).map(|(next, _)| *next);
        // The first comes twice, as its texture coordinates differ on the two sides of the seam.
        for segment in 0..=segments {
            let (x, z) = (TAU * (segment % segments) as f32 / segments as f32).sin_cos();
            let uv = Vec2::new(
                segment as f32 / segments as f32,
                0.5 - point.y / outline[0].0.y / 2.0,
            );
            let turned = |flat: Vec2| Vec3::new(x * flat.x, flat.y, z * flat.x);
            (patch.vertices).push(Vertex::new(turned(point), turned(normal)).at_uv(uv));
            let Some(below) = below.filter(|below| *below != point && segment < segments) else {
                continue;
            };
            let at = |down: u32, along: u32| (ring + down) * (segments + 1) + segment + along;
            if below.x > 0.0 {
                patch.indices.extend([at(0, 0), at(1, 0), at(1, 1)]);
            }
            if point.x > 0.0 {
                patch.indices.extend([at(0, 0), at(1, 1), at(0, 1)]);
            }
        }
    }
    patch
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_solid_faces_outward_and_encloses_its_volume() {
        for (mesh, volume) in [
            (Mesh::Cube, 1.0),
            (Mesh::Sphere, PI / 6.0),
            (Mesh::Cylinder, PI / 4.0),
            (Mesh::Capsule, PI / 6.0 + PI / 4.0),
        ] {
            let model = Model::built_in(mesh).unwrap();
            let uvs = || model.vertices.iter().map(|vertex| Vec2::from(vertex.uv[0]));
            assert_eq!(
                (uvs().reduce(Vec2::min), uvs().reduce(Vec2::max)),
                (Some(Vec2::ZERO), Some(Vec2::ONE))
            );
            let cones = (model
                .triangles()
                .map(|(corners, surface)| (corners.map(|it| it.position), surface)))
            .map(|([a, b, c], _)| a.dot(b.cross(c)) / 6.0);
            let enclosed: f32 = cones.inspect(|cone| assert!(*cone > 0.0)).sum();
            assert!((enclosed / volume - 1.0).abs() < 0.01, "{mesh:?}");
        }
    }
}
