//! Finds the cells of a cost map that static colliders stand in, in fixed point.
//!
//! Each triangle of a collider is clipped to each cell, which leaves the heights that it takes up there.

use std::collections::BTreeMap;
use std::ops::Range;

use tnx::physics_backend::is_enabled;
use tnx::{Angle, Context, CostMap, EntityId, Fixed32, Transform, Vec3};

use crate::outline::scaled;
use crate::{BodyKind, Character, Collider, Geometry, RigidBody, Shape};

/// The sides of a round shape.
const SIDES: u32 = 16;

/// X, Y and Z, in the steps of a `Fixed32`.
type Point = [i64; 3];

fn steps(point: Vec3) -> Point {
    [point.x, point.y, point.z].map(|axis| axis.to_bits().into())
}

fn moves(context: &Context, entity: EntityId) -> bool {
    let is_rigid = |body: RigidBody| body.kind != BodyKind::Static;
    context.component(entity).is_some_and(is_rigid)
        || context.component::<Character>(entity).is_some()
        || (context.parent(entity)).is_some_and(|parent| moves(context, parent))
}

/// The faces between rings of equally many points, and those that close the first and the last.
fn skin(rings: &[Vec<Vec3>]) -> Vec<[Vec3; 3]> {
    let mut triangles = Vec::new();
    for (at, next) in (0..rings[0].len()).map(|at| (at, (at + 1) % rings[0].len())) {
        for end in [&rings[0], &rings[rings.len() - 1]] {
            triangles.push([end[0], end[at], end[next]]);
        }
        for [low, high] in rings.array_windows() {
            triangles.extend([
                [low[at], low[next], high[next]],
                [low[at], high[next], high[at]],
            ]);
        }
    }
    triangles
}

/// A collider's surface in its own frame, and whether that is one convex piece.
fn surface(collider: &Collider) -> Option<(Vec<[Vec3; 3]>, bool)> {
    let half = collider.size / 2;
    let ring = |radius: Fixed32, y: Fixed32| {
        let around =
            (0..SIDES).map(|side| Angle::from_bits(side * (u32::MAX / SIDES + 1)).sin_cos());
        Vec::from_iter(around.map(|(sin, cos)| Vec3::new(cos * radius, y, sin * radius)))
    };
    let rounded = |straight: Fixed32| {
        let latitudes = [-90, -60, -30, 0, 0, 30, 60, 90].into_iter().zip(0..);
        Vec::from_iter(latitudes.map(|(degrees, at)| {
            let (sin, cos) = Angle::from_degrees(Fixed32::ONE * degrees).sin_cos();
            ring(
                half.x * cos,
                half.x * sin + if at < 4 { -straight } else { straight },
            )
        }))
    };
    let square = |y| {
        [(1, 1), (1, -1), (-1, -1), (-1, 1)]
            .map(|(x, z)| Vec3::new(half.x * x, y, half.z * z))
            .to_vec()
    };
    let rings = match collider.shape {
        Shape::Box => vec![square(-half.y), square(half.y)],
        Shape::Cylinder => vec![ring(half.x, -half.y), ring(half.x, half.y)],
        Shape::Sphere => rounded(Fixed32::ZERO),
        Shape::Capsule => rounded(half.y - half.x),
        Shape::Custom => {
            let geometry = collider.geometry.find()?;
            let scale = collider.scale();
            let triangles = geometry
                .triangles()
                .iter()
                .map(|own| own.map(|corner| scaled(corner, scale)));
            return Some((triangles.collect(), geometry.is_convex));
        }
    };
    Some((skin(&rings), true))
}

/// The part of a polygon that lies within `bounds` along an axis.
fn clip(polygon: &[Point], axis: usize, [low, high]: [i64; 2]) -> Vec<Point> {
    let mut polygon = polygon.to_vec();
    for (bound, inward) in [(low, 1), (high, -1)] {
        let depth = |point: Point| (point[axis] - bound) * inward;
        let mut kept = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            kept.extend((depth(from) >= 0).then_some(from));
            if (depth(from) >= 0) != (depth(to) >= 0) {
                let share = |length: i64| {
                    i128::from(length) * i128::from(depth(from))
                        / i128::from(depth(from) - depth(to))
                };
                kept.push([0, 1, 2].map(|at| from[at] + share(to[at] - from[at]) as i64));
            }
        }
        polygon = kept;
    }
    polygon
}

fn extent(polygon: &[Point], axis: usize) -> Option<[i64; 2]> {
    let along = polygon.iter().map(|point| point[axis]);
    Some([along.clone().min()?, along.max()?])
}

/// Gives each cell that a triangle is in, with the least and the greatest height that it has there.
fn each_cell(map: &CostMap, triangle: [Point; 3], mut visit: impl FnMut([u32; 2], [i64; 2])) {
    let layout = map.layout();
    let side = i64::from(layout.cell_size().to_bits());
    let first = steps(layout.center_of([0, 0])).map(|centre| centre - side / 2);
    let slices = |polygon: Vec<Point>, axis: usize, count: u32| {
        let [low, high] = extent(&polygon, axis).map_or([0, -1], |ends| {
            ends.map(|end| (end - first[axis]).div_euclid(side))
        });
        (low.max(0)..=high.min(i64::from(count) - 1)).map(move |at| {
            // What only touches a cell's edge is not in it.
            let start = first[axis] + at * side;
            (
                at as u32,
                clip(
                    &polygon,
                    axis,
                    [start + side / 64, start + side - side / 64],
                ),
            )
        })
    };
    for (row, strip) in slices(triangle.to_vec(), 2, layout.size()[1]) {
        for (column, piece) in slices(strip, 0, layout.size()[0]) {
            extent(&piece, 1)
                .into_iter()
                .for_each(|heights| visit([column, row], heights));
        }
    }
}

/// The cells of `map` in which a static collider takes up some of `heights` above the ground.
pub(crate) fn cells(context: &Context, map: &CostMap, heights: Range<Fixed32>) -> Vec<[u32; 2]> {
    let terrain = context.terrain();
    let ground = terrain.map(|terrain| Geometry::named(terrain.name()));
    let is_in_the_way = |cell: [u32; 2], [low, high]: [i64; 2]| {
        let floor = terrain.map_or(Fixed32::ZERO, |terrain| {
            terrain.height(map.layout().center_of(cell))
        });
        let [from, to] =
            [heights.start, heights.end].map(|height| i64::from((floor + height).to_bits()));
        high > from && low < to
    };
    let mut cells = Vec::new();
    for (entity, collider) in context.query::<Collider>() {
        let is_ground = collider.shape == Shape::Custom && Some(collider.geometry) == ground;
        if is_ground || collider.sensor || !is_enabled(context, entity) || moves(context, entity) {
            continue;
        }
        let (Some(place), Some((triangles, is_convex))) =
            (context.component::<Transform>(entity), surface(&collider))
        else {
            continue;
        };
        let mut spans = BTreeMap::new();
        for triangle in triangles {
            let placed = triangle
                .map(|corner| steps(place.position + place.rotation * (corner + collider.offset)));
            each_cell(map, placed, |cell, [low, high]| match is_convex {
                true => {
                    let span = spans.entry(cell).or_insert([low, high]);
                    *span = [low.min(span[0]), high.max(span[1])];
                }
                false => cells.extend(is_in_the_way(cell, [low, high]).then_some(cell)),
            });
        }
        cells.extend(
            spans
                .into_iter()
                .filter_map(|(cell, span)| is_in_the_way(cell, span).then_some(cell)),
        );
    }
    cells
}
