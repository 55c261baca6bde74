//! Colliders as lines, for an inspector.

use std::array::from_fn;

use tnx::{Angle, EntityId, Fixed32, Quat, Transform, Vec3};

use crate::state::Body;
use crate::{Collider, Shape};

/// The lines in a circle.
const SEGMENTS: u32 = 16;
/// The most triangles that are shown of one geometry.
const MAX_TRIANGLES: usize = 4096;

/// One body's collider, where it is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// Its entity.
    pub entity: EntityId,
    /// The ends of each line, in the world. A mesh gives its first 4,096 triangles.
    pub lines: Vec<[Vec3; 2]>,
    /// Whether it sleeps.
    pub asleep: bool,
    /// Whether it is a sensor.
    pub sensor: bool,
}

pub(crate) fn scaled(a: Vec3, b: Vec3) -> Vec3 {
    Vec3::new(a.x * b.x, a.y * b.y, a.z * b.z)
}

/// The part of a circle from segment `first` to `end`, which starts along `u` and turns to `v`.
fn arc(center: Vec3, [u, v]: [Vec3; 2], first: u32, end: u32) -> impl Iterator<Item = [Vec3; 2]> {
    let point = move |at: u32| {
        let (sin, cos) = Angle::from_bits(at.wrapping_mul(u32::MAX / SEGMENTS + 1)).sin_cos();
        center + u * cos + v * sin
    };
    (first..end).map(move |at| [point(at), point(at + 1)])
}

/// An upright cylinder whose ends are `half` from its middle, flat or round.
fn round(radius: Fixed32, half: Fixed32, has_caps: bool) -> Vec<[Vec3; 2]> {
    let [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axis * radius);
    let top = Vec3::Y * half;
    let mut lines: Vec<_> = arc(top, [x, z], 0, SEGMENTS).collect();
    if half > Fixed32::ZERO {
        lines.extend(arc(-top, [x, z], 0, SEGMENTS));
        lines.extend([x, z, -x, -z].map(|side| [side - top, side + top]));
    }
    for side in [x, z].into_iter().filter(|_| has_caps) {
        lines.extend(arc(top, [side, y], 0, SEGMENTS / 2));
        lines.extend(arc(-top, [side, y], SEGMENTS / 2, SEGMENTS));
    }
    lines
}

fn lines(collider: &Collider) -> Option<Vec<[Vec3; 2]>> {
    let half = collider.size * Fixed32::HALF;
    Some(match collider.shape {
        Shape::Box => {
            let corners: [Vec3; 8] = from_fn(|at| {
                let side = |bit: usize, half: Fixed32| if at & bit == 0 { -half } else { half };
                Vec3::new(side(1, half.x), side(2, half.y), side(4, half.z))
            });
            let edges = (0..8).flat_map(|at| [1, 2, 4].map(|bit| (at, at | bit)));
            edges
                .filter(|(from, to)| from != to)
                .map(|(from, to)| [corners[from], corners[to]])
                .collect()
        }
        Shape::Sphere => round(half.x, Fixed32::ZERO, true),
        Shape::Capsule => round(half.x, half.y - half.x, true),
        Shape::Cylinder => round(half.x, half.y, false),
        Shape::Custom => {
            let triangles = collider.geometry.find()?.shape.triangles(MAX_TRIANGLES);
            let scale = collider.scale();
            let edges = triangles.iter().flat_map(|own| {
                let [a, b, c] = own.map(|corner| scaled(corner, scale));
                [[a, b], [b, c], [c, a]]
            });
            edges.collect()
        }
    })
}

impl Outline {
    pub(crate) fn of(body: &Body, drawn: Transform) -> Option<Self> {
        let collider = body.is_live.then_some(&body.declared.collider)?;
        let rotation = body
            .declared
            .character
            .map_or(drawn.rotation, |_| Quat::IDENTITY);
        let place = Transform { rotation, ..drawn };
        Some(Self {
            asleep: body.is_asleep(),
            ..Self::of_collider(body.entity, collider, place)?
        })
    }

    /// That of a collider which need not have a body yet. It has none if its geometry is missing.
    pub fn of_collider(entity: EntityId, collider: &Collider, place: Transform) -> Option<Self> {
        let mut lines = lines(collider)?;
        for end in lines.as_flattened_mut() {
            *end = place.position + place.rotation * (*end + collider.offset);
        }
        Some(Self {
            entity,
            lines,
            asleep: true,
            sensor: collider.sensor,
        })
    }
}
