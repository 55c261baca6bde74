//! The shapes that queries test. All of it is exact over the whole range of `Fixed32`.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use crate::{Fixed32, Vec3};

/// A position, in steps.
pub(crate) type Point = [i32; 3];

pub(crate) fn point(position: Vec3) -> Point {
    [position.x, position.y, position.z].map(Fixed32::to_bits)
}

pub(crate) fn position(point: Point) -> Vec3 {
    let [x, y, z] = point.map(Fixed32::from_bits);
    Vec3::new(x, y, z)
}

/// A hitbox: its centre, then its radius, which is never negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Sphere(pub(crate) [i32; 4]);

impl Sphere {
    #[inline(always)]
    pub fn new(centre: Vec3, radius: Fixed32) -> Self {
        let [x, y, z] = point(centre);
        Self([x, y, z, radius.to_bits().max(0)])
    }

    #[inline(always)]
    pub fn position(self) -> Vec3 {
        position(self.centre())
    }

    #[inline(always)]
    pub(super) fn touches(self, other: Self) -> bool {
        let gap = |axis: usize| u64::from(self.0[axis].abs_diff(other.0[axis])).pow(2);
        let reach = u64::from(self.radius() + other.radius());
        gap(0).saturating_add(gap(1)).saturating_add(gap(2)) <= reach * reach
    }

    #[inline(always)]
    pub(crate) fn centre(self) -> Point {
        [self.0[0], self.0[1], self.0[2]]
    }

    #[inline(always)]
    pub(crate) fn radius(self) -> u32 {
        self.0[3] as u32
    }
}

/// The points within `radius` of a box: a sphere, a box, or what covers a set of spheres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    pub low: Point,
    pub high: Point,
    /// Below 2^31, so that the sum of two fits.
    pub radius: u32,
}

impl Region {
    /// The box with these opposite corners.
    pub fn between(a: Point, b: Point) -> Self {
        Self {
            low: from_fn(|axis| a[axis].min(b[axis])),
            high: from_fn(|axis| a[axis].max(b[axis])),
            radius: 0,
        }
    }

    #[inline(always)]
    pub fn of(sphere: Sphere) -> Self {
        Self {
            low: sphere.centre(),
            high: sphere.centre(),
            radius: sphere.radius(),
        }
    }

    /// With a box that is `slack` larger on every side.
    #[inline(always)]
    pub fn widened(&self, slack: u32) -> Self {
        Self {
            low: self.low.map(|at| at.saturating_sub_unsigned(slack)),
            high: self.high.map(|at| at.saturating_add_unsigned(slack)),
            radius: self.radius,
        }
    }

    /// The squared distance from the box to `point`, or `u64::MAX` past 262 km.
    #[inline(always)]
    fn squared_gap(&self, point: Point) -> u64 {
        let mut sum = 0_u64;
        for (axis, at) in point.into_iter().enumerate() {
            let gap = u64::from(at.abs_diff(at.max(self.low[axis]).min(self.high[axis])));
            sum = sum.saturating_add(gap * gap);
        }
        sum
    }

    #[inline(always)]
    pub fn touches(&self, sphere: Sphere) -> bool {
        let reach = u64::from(self.radius + sphere.radius());
        self.squared_gap(sphere.centre()) <= reach * reach
    }
}

/// A search for the sphere with the lowest score.
pub(crate) trait Search {
    /// A region that every sphere touches which scores `limit` or less.
    fn region(&self, limit: Option<u128>) -> Region;
    /// A score that no sphere beats whose centre is in the box and whose radius is no greater.
    fn bound(&self, cover: &Region) -> Option<u128>;
    /// `None` for a sphere that is no candidate.
    fn score(&self, sphere: Sphere) -> Option<u128>;
}

/// Scores a sphere by the squared distance to its centre.
pub(crate) struct Nearest {
    pub point: Point,
    /// Below 2^31.
    pub within: u32,
}

impl Search for Nearest {
    fn region(&self, limit: Option<u128>) -> Region {
        let radius = limit.map_or(self.within, |squared| (squared as u64).isqrt() as u32 + 1);
        Region {
            radius: radius.min(self.within),
            ..Region::between(self.point, self.point)
        }
    }

    #[inline(always)]
    fn bound(&self, cover: &Region) -> Option<u128> {
        let squared = cover.squared_gap(self.point);
        (squared <= u64::from(self.within).pow(2)).then_some(squared.into())
    }

    #[inline(always)]
    fn score(&self, sphere: Sphere) -> Option<u128> {
        self.bound(&Region::of(sphere))
    }
}

type Span = [i64; 3];

fn span(from: Point, to: Point) -> Span {
    from_fn(|axis| i64::from(to[axis]) - i64::from(from[axis]))
}

#[inline(always)]
fn product(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

#[inline(always)]
fn dot(a: Span, b: Span) -> i128 {
    product(a[0], b[0]) + product(a[1], b[1]) + product(a[2], b[2])
}

/// The two other axes of each axis, in the order of a cross product.
const ACROSS: [(usize, usize); 3] = [(1, 2), (2, 0), (0, 1)];

/// Scores a sphere by how far along a segment it is first touched, from 0 to `squared_length`.
pub(crate) struct Ray {
    from: Point,
    along: Span,
    squared_length: u128,
    /// The box around the segment.
    bounds: Region,
}

impl Ray {
    pub fn new(from: Point, to: Point) -> Self {
        let along = span(from, to);
        Self {
            from,
            along,
            squared_length: dot(along, along) as u128,
            bounds: Region {
                radius: 1,
                ..Region::between(from, to)
            },
        }
    }

    /// The point that a score stands for, within a step.
    pub fn point_at(&self, score: u128) -> Point {
        from_fn(|axis| {
            let moved = i128::from(self.along[axis]) * score as i128;
            (i128::from(self.from[axis]) + moved / self.squared_length.max(1) as i128) as i32
        })
    }
}

impl Search for Ray {
    fn region(&self, limit: Option<u128>) -> Region {
        limit.map_or(self.bounds, |score| Region {
            // `point_at` rounds toward the start.
            radius: 1,
            ..Region::between(self.from, self.point_at(score))
        })
    }

    #[inline(always)]
    fn bound(&self, cover: &Region) -> Option<u128> {
        let along = self.along;
        let radius = i64::from(cover.radius);
        let low = span(self.from, cover.low).map(|at| at - radius);
        let high = span(self.from, cover.high).map(|at| at + radius);
        // Seen down each axis, the line must pass between the box's corners.
        for (a, b) in ACROSS {
            let off_centre =
                product(low[a] + high[a], along[b]) - product(low[b] + high[b], along[a]);
            let size = product(high[a] - low[a], along[b].abs())
                + product(high[b] - low[b], along[a].abs());
            if off_centre.abs() > size {
                return None;
            }
        }
        let first = from_fn(|axis| {
            if along[axis] < 0 {
                high[axis]
            } else {
                low[axis]
            }
        });
        Some(dot(first, along).max(0) as u128)
    }

    #[inline(always)]
    fn score(&self, sphere: Sphere) -> Option<u128> {
        // Most of a leaf stops here, before any wide arithmetic.
        self.bounds.touches(sphere).then_some(())?;
        let offset = span(self.from, sphere.centre());
        let along = self.along;
        let squared_radius = u128::from(sphere.radius()).pow(2);
        if dot(offset, offset) as u128 <= squared_radius {
            return Some(0);
        }
        let closest = u128::try_from(dot(offset, along)).ok()?;
        if closest == 0 {
            return None;
        }
        // The discriminant as `|along|² r² - |offset × along|²`, whose first term is below 2^128.
        let mut discriminant = self.squared_length * squared_radius;
        for (a, b) in ACROSS {
            let cross = product(offset[a], along[b]) - product(offset[b], along[a]);
            let cross = u128::from(u64::try_from(cross.unsigned_abs()).ok()?);
            discriminant = discriminant.checked_sub(cross * cross)?;
        }
        Some(closest - discriminant.isqrt()).filter(|entry| *entry <= self.squared_length)
    }
}
