//! The farthest levels of an animated model, in which it has from a few hundred triangles down to a dozen.
//!
//! Each merges the vertices in a cell of a grid. What can be seen of a cell from outside gives its place and its
//! colour, so a face under a helmet tints nothing, and no texture is read across its atlas.

use std::collections::{BTreeMap, BTreeSet};

use glam::{UVec3, Vec2, Vec3, Vec4};

use crate::detail::in_cache_order;
use crate::model::{Model, Patch, Vertex};
use crate::raster::{Sight, look_around};
use crate::rig::Rig;
use crate::surface::{Alpha, Surface, Texture};

/// The size on screen below which each is drawn, and its cells along the model's longest side.
const LEVELS: [(f32, f32); 3] = [(64.0, 8.0), (30.0, 4.0), (14.0, 2.0)];

/// A level with fewer triangles than this for each of those pixels is cheap enough to keep.
const LIGHT: f32 = 2.0;

/// The most by which a level is enlarged, to cover as many pixels as the model does.
const MAX_GROWTH: f32 = 1.8;

/// A point that can be seen, or the sum of some.
#[derive(Clone, Copy, Default)]
struct Spot {
    count: f32,
    position: Vec3,
    normal: Vec3,
    color: Vec4,
    emission: Vec3,
    /// Metallic, roughness, and whether it is unlit.
    finish: Vec3,
}

impl Spot {
    fn add(&mut self, other: &Self) {
        self.count += other.count;
        self.position += other.position;
        self.normal += other.normal;
        self.color += other.color;
        self.emission += other.emission;
        self.finish += other.finish;
    }
}

/// The model in its usual pose.
struct Posed<'a> {
    rig: &'a Rig,
    triangles: Vec<([Vec3; 3], bool)>,
    /// Each with the binding of its nearest vertex.
    spots: Vec<(Spot, u32)>,
    bounds: [Vec3; 2],
}

impl Model {
    /// Gives an animated model its farthest levels. `texel` reads an image as light.
    pub fn add_far_levels(&mut self, texel: impl Fn(&Texture, Vec2) -> Vec4) {
        let Some(rig) = &self.rig else { return };
        let posed = Posed::new(self, rig, texel);
        let half_size = (posed.bounds[1] - posed.bounds[0]) / 2.0;
        let is_solid = self
            .surfaces
            .iter()
            .all(|surface| surface.alpha != Alpha::Blend);
        let mut all = Spot::default();
        posed.spots.iter().for_each(|(spot, _)| all.add(spot));
        let wanted = LEVELS.iter().filter(|_| {
            self.is_simplified && self.material.is_none() && is_solid && all.count > 0.0
        });
        let levels = Vec::from_iter(wanted.map(|(pixels, cells)| (*pixels, posed.merge(*cells))));
        self.half_size = (all.count > 0.0).then_some(half_size);
        let surface = self.surfaces.len();
        self.surfaces.push(Surface {
            finish: Some((all.finish / all.count).truncate().into()),
            emission: (all.emission / all.count).into(),
            is_unlit: all.finish.z > all.count / 2.0,
            ..Surface::default()
        });
        if levels.iter().any(|(_, patch)| !patch.indices.is_empty()) {
            // Simplified that far, what is inside a model shows through it.
            self.levels.retain(|level| level.below_pixels > LEVELS[0].0);
        }
        for (pixels, patch) in levels {
            let parts = self
                .levels
                .last()
                .into_iter()
                .flat_map(|level| &level.parts);
            let before: usize = parts.map(|part| part.indices.len()).sum();
            let is_light = before as f32 / 3.0 < pixels * LIGHT;
            if !is_light && (1..=before * 2 / 3).contains(&patch.indices.len()) {
                self.add_level(pixels, &[(surface, patch)].into());
            }
        }
    }
}

impl<'a> Posed<'a> {
    fn new(model: &Model, rig: &'a Rig, texel: impl Fn(&Texture, Vec2) -> Vec4) -> Self {
        let sources = Vec::from_iter(model.triangles());
        let triangles = Vec::from_iter(sources.iter().map(|(corners, surface)| {
            (
                corners.map(|vertex| rig.place(rig.usual_frame, vertex.position, vertex.binding)),
                surface.is_double_sided,
            )
        }));
        let spot = |sight: &Sight| {
            let (vertices, surface) = sources[sight.triangle];
            let [a, b, c] = triangles[sight.triangle].0;
            let mix = |of: &dyn Fn(&Vertex) -> Vec4| {
                (0..3)
                    .map(|at| of(vertices[at]) * sight.shares[at])
                    .sum::<Vec4>()
            };
            let read = |nth: usize| {
                surface.textures[nth].map_or(Vec4::ONE, |texture| {
                    let uv = mix(&|vertex| {
                        Vec2::from(vertex.uv[usize::from(texture.set == 1)])
                            .extend(0.0)
                            .extend(0.0)
                    });
                    texel(
                        &texture,
                        texture.matrix * uv.truncate().truncate() + texture.offset,
                    )
                })
            };
            let [metallic, roughness] = surface.finish.unwrap_or([0.0, 1.0]);
            let finish = read(1);
            Spot {
                count: 1.0,
                position: a * sight.shares.x + b * sight.shares.y + c * sight.shares.z,
                normal: (b - a).cross(c - a).normalize_or_zero()
                    * if sight.is_back { -1.0 } else { 1.0 },
                color: mix(&|vertex| Vec4::from(vertex.color.map(f32::from)) / 65535.0)
                    * Vec4::from(surface.color)
                    * read(0),
                emission: Vec3::from(surface.emission) * read(4).truncate(),
                finish: Vec3::new(
                    metallic * finish.z,
                    roughness * finish.y,
                    surface.is_unlit.into(),
                ),
            }
        };
        let is_solid = |sight: &Sight| match sources[sight.triangle].1.alpha {
            Alpha::Mask(cutoff) => spot(sight).color.w >= cutoff,
            _ => true,
        };
        let corners = triangles.iter().flat_map(|(corners, _)| *corners);
        let bounds = corners.fold([Vec3::MAX, Vec3::MIN], |[low, high], at| {
            [low.min(at), high.max(at)]
        });
        let sights = look_around(sphere(bounds), &triangles, is_solid);
        let binding =
            |sight: &Sight| sources[sight.triangle].0[sight.shares.max_position()].binding;
        let spots = sights
            .iter()
            .map(|sight| (spot(sight), binding(sight)))
            .collect();
        Self {
            rig,
            triangles,
            spots,
            bounds,
        }
    }

    /// A level with this many cells along the longest side, and at least two along each.
    fn merge(&self, cells: f32) -> Patch {
        let [low, high] = self.bounds;
        let counts = ((high - low) / (high - low).max_element() * cells)
            .round()
            .max(Vec3::splat(2.0));
        let cell_of = |at: Vec3| {
            ((at - low) / (high - low) * counts)
                .as_uvec3()
                .min(counts.as_uvec3() - UVec3::ONE)
                .to_array()
        };
        let mut sums = BTreeMap::<_, Spot>::new();
        for (spot, _) in &self.spots {
            sums.entry(cell_of(spot.position)).or_default().add(spot);
        }
        let points = Vec::from_iter(sums.values().map(|sum| sum.position / sum.count));
        let mut numbers = BTreeMap::from_iter(sums.keys().copied().zip(0..));
        let mut merged = BTreeSet::new();
        for (corners, has_back) in &self.triangles {
            // A cell of which nothing is seen goes to the nearest other.
            let [a, b, c] = corners.map(|at| {
                *numbers
                    .entry(cell_of(at))
                    .or_insert_with(|| nearest(points.iter().copied(), at))
            });
            for mut own in [[a, b, c], [a, c, b]]
                .into_iter()
                .take(1 + usize::from(*has_back))
            {
                let first = (0..3).min_by_key(|at| own[*at]).unwrap_or(0);
                own.rotate_left(first);
                merged.extend((a != b && b != c && c != a).then_some(own));
            }
        }
        let merged = Vec::from_iter(merged);
        let triangles = Vec::from_iter(merged.iter().map(|own| (own.map(|at| points[at]), false)));
        let sights = look_around(sphere(self.bounds), &triangles, |_| true);
        let mut pixels = vec![0; merged.len()];
        sights.iter().for_each(|sight| pixels[sight.triangle] += 1);
        // A cell's mean lies inside its outline.
        let growth = (self.spots.len() as f32 / sights.len() as f32)
            .sqrt()
            .clamp(1.0, MAX_GROWTH);
        let centre = self
            .spots
            .iter()
            .map(|(spot, _)| spot.position)
            .sum::<Vec3>()
            / self.spots.len() as f32;

        let vertices = points.iter().zip(sums.values()).map(|(point, sum)| {
            let binding =
                self.spots[nearest(self.spots.iter().map(|(spot, _)| spot.position), *point)].1;
            let skin = self.rig.skin(self.rig.usual_frame, binding);
            let back = if skin.determinant().abs() > 1e-12 {
                skin.inverse()
            } else {
                glam::Mat4::IDENTITY
            };
            let position = (back * centre.lerp(*point, growth).extend(1.0)).truncate();
            let normal = (back * sum.normal.extend(0.0))
                .truncate()
                .normalize_or(Vec3::Y);
            Vertex {
                color: (sum.color / sum.count * 65535.0)
                    .with_w(65535.0)
                    .to_array()
                    .map(|part| part as u16),
                binding,
                ..Vertex::new(position, normal)
            }
        });
        let seen = merged.iter().zip(pixels).filter(|(_, pixels)| *pixels > 0);
        let indices = Vec::from_iter(seen.flat_map(|(own, _)| own.map(|at| at as u32)));
        Patch {
            vertices: vertices.collect(),
            indices: in_cache_order(&indices, points.len()),
        }
    }
}

fn sphere([low, high]: [Vec3; 2]) -> (Vec3, f32) {
    (low.midpoint(high), low.distance(high) / 2.0)
}

/// The place of the one that is nearest to `point`.
fn nearest(points: impl Iterator<Item = Vec3>, point: Vec3) -> usize {
    let distances = points.map(|own| own.distance_squared(point)).enumerate();
    distances
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(0, |(at, _)| at)
}
