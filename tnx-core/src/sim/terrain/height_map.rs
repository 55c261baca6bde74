//! Heights on a grid, and the surface between them.

use crate::base::digest::Digest;
use crate::lanes::{Isa, OneLane, Varying, Word, outlined};
use crate::{Color, Error, Fixed32, Result, Vec3, fx};

/// How far from the origin the ground may reach, which is as far as a body can go.
const RANGE: Fixed32 = fx!(16384);

/// Heights at the corners of squares, centred on the origin. Rows run from -X to +X, and follow each
/// other from -Z to +Z. Each square is two triangles, which meet along its diagonal toward +X and +Z.
#[derive(Clone, derive_more::Debug)]
#[debug("HeightMap({size:?}, {spacing} m apart)")]
pub struct HeightMap {
    size: [u32; 2],
    spacing: Fixed32,
    heights: Vec<u32>,
    colors: Vec<Color>,
}

impl HeightMap {
    /// The most heights along a side.
    pub const MAX_SIDE: u32 = 2048;

    /// `size` columns and rows that are `spacing` apart, where `height` gives that of each point.
    ///
    /// # Errors
    ///
    /// Unless there are 2 to 2,048 of each, at least 1 cm apart, and all lies within 16,384 m of the origin.
    pub fn from_fn(
        size: [u32; 2],
        spacing: Fixed32,
        mut height: impl FnMut(Vec3) -> Fixed32,
    ) -> Result<Self> {
        let mut map = Self::flat(size, spacing)?;
        for at in 0..map.heights.len() {
            map.set(at, height(map.point_at(at)))?;
        }
        Ok(map)
    }

    /// Rows of `columns` heights.
    ///
    /// # Errors
    ///
    /// As [`from_fn`](Self::from_fn), and if the last row is not whole.
    pub fn from_rows(columns: u32, spacing: Fixed32, heights: &[Fixed32]) -> Result<Self> {
        if !heights.len().is_multiple_of(columns as usize) {
            let cause = format!("{} heights are no whole rows of {columns}", heights.len());
            return Err(Error::malformed("height map", cause));
        }
        let rows = heights.len() / columns.max(1) as usize;
        let mut map = Self::flat([columns, rows.try_into().unwrap_or(u32::MAX)], spacing)?;
        (heights.iter().enumerate()).try_for_each(|(at, height)| map.set(at, *height))?;
        Ok(map)
    }

    fn flat(size: [u32; 2], spacing: Fixed32) -> Result<Self> {
        let sides = 2..=Self::MAX_SIDE.into();
        Error::check_range("a height map's columns", size[0].into(), sides.clone())?;
        Error::check_range("a height map's rows", size[1].into(), sides)?;
        let widest = RANGE * 2 / (size[0].max(size[1]) - 1) as i32;
        if !(fx!(0.01)..=widest).contains(&spacing) {
            let cause = format!("its spacing can be from 0.01 to {widest} m, not {spacing}");
            return Err(Error::malformed("height map", cause));
        }
        let count = (size[0] * size[1]) as usize;
        Ok(Self {
            size,
            spacing,
            heights: vec![0; count],
            colors: vec![Color::hex(0xffffff); count],
        })
    }

    fn set(&mut self, at: usize, height: Fixed32) -> Result<()> {
        if height.abs() > RANGE {
            let cause = format!("a height of {height} m is past the limit of {RANGE}");
            return Err(Error::malformed("height map", cause));
        }
        self.heights[at] = height.to_bits() as u32;
        Ok(())
    }

    /// The same ground, where `color` gives that of each point from its place and its slope. It is white otherwise.
    #[must_use]
    pub fn painted(mut self, mut color: impl FnMut(Vec3, Vec3) -> Color) -> Self {
        for at in 0..self.heights.len() {
            let point = self.point_at(at);
            self.colors[at] = color(point, self.slope(point));
        }
        self
    }

    /// How many columns and rows of heights it has.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// How far apart they are.
    pub fn spacing(&self) -> Fixed32 {
        self.spacing
    }

    /// How far it reaches from the origin along X and along Z.
    pub fn reach(&self) -> [Fixed32; 2] {
        self.size.map(|count| self.spacing * (count - 1) as i32 / 2)
    }

    fn point_at(&self, at: usize) -> Vec3 {
        let [x, z] = self.reach();
        let [column, row] = [at % self.size[0] as usize, at / self.size[0] as usize];
        let height = Fixed32::from_bits(self.heights[at] as i32);
        Vec3::new(
            self.spacing * column as i32 - x,
            height,
            self.spacing * row as i32 - z,
        )
    }

    /// Each point and its colour, row by row.
    pub fn points(&self) -> impl Iterator<Item = (Vec3, Color)> {
        (0..self.heights.len()).map(|at| (self.point_at(at), self.colors[at]))
    }

    /// The height of the ground at the X and Z of `position`. Beyond an edge it is as on that edge.
    pub fn height(&self, position: Vec3) -> Fixed32 {
        self.sample::<OneLane>(Varying::splat(position)).0.lane(0)
    }

    /// How much the ground rises there in a metre along X, and along Z. It points uphill, and its Y is zero.
    pub fn slope(&self, position: Vec3) -> Vec3 {
        self.sample::<OneLane>(Varying::splat(position)).1.lane(0)
    }

    /// Each lane's height and slope.
    #[inline(always)]
    pub(crate) fn sample<I: Isa>(
        &self,
        position: Varying<Vec3, I>,
    ) -> (Varying<Fixed32, I>, Varying<Vec3, I>) {
        outlined::<I, _>(
            #[inline(always)]
            || {
                let (column, u) = self.along(0, position.x);
                let (row, v) = self.along(1, position.z);
                let columns = Word::splat(self.size[0]);
                let first = row.wrapping_mul(columns).wrapping_add(column);
                let height = std::convert::identity(
                    #[inline(always)]
                    |offset: Word<I>| {
                        Varying::<Fixed32, I>(Word::gather(
                            &self.heights,
                            first.wrapping_add(offset),
                        ))
                    },
                );
                let is_along_z = u.0.less(v.0);
                let near = height(Word::splat(0));
                let side = height(Word::select(is_along_z, columns, Word::splat(1)));
                let far = height(columns.wrapping_add(Word::splat(1)));
                let rise_x = Varying::select(is_along_z, far - side, side - near);
                let rise_z = Varying::select(is_along_z, side - near, far - side);
                let spacing = Varying::<Fixed32, I>::splat(self.spacing);
                let slope = Varying::<Vec3, I>::splat(Vec3::ZERO)
                    .with_x(rise_x / spacing)
                    .with_z(rise_z / spacing);
                (near + rise_x * u + rise_z * v, slope)
            },
        )
    }

    /// The square that holds `at` along an axis, and how far across that it lies.
    #[inline(always)]
    fn along<I: Isa>(
        &self,
        axis: usize,
        at: Varying<Fixed32, I>,
    ) -> (Word<I>, Varying<Fixed32, I>) {
        let reach = self.reach()[axis];
        let [low, high, spacing] = [-reach, reach, self.spacing].map(Varying::<Fixed32, I>::splat);
        let squares = ((at.clamp(low, high) - low) / spacing).0;
        let square = (squares >> Fixed32::FRACTION_BITS).min(Word::splat(self.size[axis] - 2));
        (
            square,
            Varying(squares.wrapping_sub(square << Fixed32::FRACTION_BITS)),
        )
    }

    /// Where a line from `from` along `direction` first goes into the ground, as a line of sight through the pointer
    /// does. It may miss a ridge that is thinner than half the spacing.
    pub fn raycast(&self, from: Vec3, direction: Vec3) -> Option<Vec3> {
        let direction = direction.normalize();
        let [x, z] = self.reach();
        let mut near = Fixed32::ZERO;
        let mut far = Fixed32::MAX;
        for (start, way, reach) in [
            (from.x, direction.x, x),
            (from.y, direction.y, RANGE),
            (from.z, direction.z, z),
        ] {
            if way != Fixed32::ZERO {
                let [a, b] = [-reach, reach].map(|edge| (edge - start) / way);
                (near, far) = (near.max(a.min(b)), far.min(a.max(b)));
            } else if start.abs() > reach {
                return None;
            }
        }
        let is_below = |distance: Fixed32| {
            let point = from + direction * distance;
            point.y <= self.height(point)
        };
        // A steep line crosses few squares, and takes long strides.
        let stride = self.spacing / 2 / direction.with_y(Fixed32::ZERO).length().max(fx!(0.001));
        let mut above = near;
        while near < far && !is_below(near) {
            (above, near) = (near, near + stride.min(far - near));
        }
        if near > far || direction == Vec3::ZERO || !is_below(near) {
            return None;
        }
        while near - above > fx!(0.001) {
            let middle = above + (near - above) / 2;
            match is_below(middle) {
                true => near = middle,
                false => above = middle,
            }
        }
        let point = from + direction * near;
        Some(point.with_y(self.height(point)))
    }

    /// Its colours are no part of it.
    pub(super) fn hash(&self) -> u64 {
        let mut digest = Digest::new();
        digest.add_words(&[self.size[0], self.spacing.to_bits() as u32]);
        digest.add_words(&self.heights);
        digest.finish()
    }
}
