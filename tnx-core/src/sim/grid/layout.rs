//! Where a grid's cells lie. A position's cell is exact, and the same at every width.

use crate::lanes::{Isa, Long, Mask, OneLane, Varying, Word};
use crate::{Error, Fixed32, Result, Vec3};

/// The two axes along which a grid's columns and rows run. The third is ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GridPlane {
    /// The ground: columns along X, and rows along Z.
    #[default]
    XZ,
    /// Columns along X, and rows along Y.
    XY,
    /// Columns along Y, and rows along Z.
    YZ,
}

/// The place and size of a grid of square cells. A cell is named by `[column, row]`, and holds
/// its lower edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridLayout {
    plane: GridPlane,
    corner: [i32; 2],
    /// A cell's side, in steps.
    side: u32,
    /// `u32::MAX / side`.
    reciprocal: u32,
    size: [u32; 2],
}

impl GridLayout {
    /// The most cells along either side.
    pub const MAX_SIDE: u32 = 1 << 16;
    /// The most 32-bit words in a grid: 64 MiB, or 4,096 by 4,096 cells of one word.
    pub const MAX_WORDS: usize = 1 << 24;

    /// `size` columns and rows on the XZ plane, whose lowest corner is at `corner`.
    ///
    /// # Errors
    ///
    /// If the grid is empty, is too large, or reaches past the range of a `Fixed32`.
    pub fn new(corner: [Fixed32; 2], cell_size: Fixed32, size: [u32; 2]) -> Result<Self> {
        Self::checked(corner.map(|at| at.to_bits().into()), cell_size, size)
    }

    /// `size` columns and rows on the XZ plane, around the origin.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new).
    pub fn centered(cell_size: Fixed32, size: [u32; 2]) -> Result<Self> {
        let corner = size.map(|cells| -(i64::from(cells) * i64::from(cell_size.to_bits()) / 2));
        Self::checked(corner, cell_size, size)
    }

    fn checked(corner: [i64; 2], cell_size: Fixed32, size: [u32; 2]) -> Result<Self> {
        let [columns, rows] = size;
        let side = i64::from(cell_size.to_bits());
        let fits = |axis: usize| {
            let last = corner[axis] + side * i64::from(size[axis]) - 1;
            i32::try_from(corner[axis]).is_ok() && i32::try_from(last).is_ok()
        };
        let problem = if side <= 0 || size.contains(&0) {
            "is empty: give it at least one cell, of a positive size".to_owned()
        } else if columns.max(rows) > Self::MAX_SIDE
            || u64::from(columns) * u64::from(rows) > Self::MAX_WORDS as u64
        {
            let side = Self::MAX_SIDE;
            let cells = Self::MAX_WORDS;
            format!("is past the limits of {side} a side and {cells} in all: use larger cells")
        } else if !(fits(0) && fits(1)) {
            "reaches past ±131,072 m, where no position lies: shrink it or move it".to_owned()
        } else {
            return Ok(Self {
                plane: GridPlane::XZ,
                corner: corner.map(|at| at as i32),
                side: side as u32,
                reciprocal: u32::MAX / side as u32,
                size,
            });
        };
        Err(Error::Invalid(format!(
            "a grid of {columns} by {rows} cells of {cell_size} m {problem}"
        )))
    }

    /// The same cells on another plane.
    #[must_use]
    pub fn on(self, plane: GridPlane) -> Self {
        Self { plane, ..self }
    }

    /// The plane that it lies on.
    pub fn plane(&self) -> GridPlane {
        self.plane
    }

    /// How many columns and rows it has.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The length of a cell's side.
    pub fn cell_size(&self) -> Fixed32 {
        Fixed32::from_bits(self.side as i32)
    }

    /// The cell that holds `position`, if any does.
    #[inline]
    pub fn cell_at(&self, position: Vec3) -> Option<[u32; 2]> {
        let (cell, inside) = self.locate::<OneLane>(Varying::splat(position));
        inside.any().then(|| cell.map(|at| at.lane(0)))
    }

    /// The middle of a cell, at zero on the axis that the plane ignores.
    pub fn center_of(&self, cell: [u32; 2]) -> Vec3 {
        let [u, v] = [0, 1].map(|axis| {
            let offset = cell[axis]
                .wrapping_mul(self.side)
                .wrapping_add(self.side / 2);
            Fixed32::from_bits(self.corner[axis].wrapping_add_unsigned(offset))
        });
        match self.plane {
            GridPlane::XZ => Vec3::new(u, Fixed32::ZERO, v),
            GridPlane::XY => Vec3::new(u, v, Fixed32::ZERO),
            GridPlane::YZ => Vec3::new(Fixed32::ZERO, u, v),
        }
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = [u32; 2]> + use<> {
        let [columns, rows] = self.size;
        (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row]))
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    /// A cell's place in [`Self::cells`].
    #[inline(always)]
    pub(crate) fn number(&self, [column, row]: [u32; 2]) -> Option<usize> {
        (column < self.size[0] && row < self.size[1])
            .then(|| (row * self.size[0] + column) as usize)
    }

    /// The number of each lane's cell, and the lanes that have one.
    #[inline(always)]
    pub(crate) fn numbers<I: Isa>(&self, position: Varying<Vec3, I>) -> (Word<I>, Mask<I>) {
        let ([column, row], inside) = self.locate(position);
        let first = row.wrapping_mul(Word::splat(self.size[0]));
        (first.wrapping_add(column), inside)
    }

    #[inline(always)]
    pub(crate) fn locate<I: Isa>(&self, position: Varying<Vec3, I>) -> ([Word<I>; 2], Mask<I>) {
        let (u, v) = match self.plane {
            GridPlane::XZ => (position.x, position.z),
            GridPlane::XY => (position.x, position.y),
            GridPlane::YZ => (position.y, position.z),
        };
        let column = self.along(0, u.0);
        let row = self.along(1, v.0);
        let inside = column.less(Word::splat(self.size[0])) & row.less(Word::splat(self.size[1]));
        ([column, row], inside)
    }

    /// A place before the corner wraps to one past the far edge, since that edge is in range.
    #[inline(always)]
    fn along<I: Isa>(&self, axis: usize, at: Word<I>) -> Word<I> {
        let offset = at.wrapping_sub(Word::splat(self.corner[axis] as u32));
        // The estimate is the quotient, or one less.
        let estimate = Long::product(offset, Word::splat(self.reciprocal)).high();
        let side = Word::splat(self.side);
        let rest = offset.wrapping_sub(estimate.wrapping_mul(side));
        estimate.wrapping_add(Word::from_mask(!rest.less(side)))
    }

    pub(crate) fn to_words(self) -> [u32; 6] {
        let [u, v] = self.corner.map(|at| at as u32);
        let [columns, rows] = self.size;
        [self.plane as u32, u, v, self.side, columns, rows]
    }

    pub(crate) fn from_words([plane, u, v, side, columns, rows]: [u32; 6]) -> Option<Self> {
        let plane = *[GridPlane::XZ, GridPlane::XY, GridPlane::YZ].get(plane as usize)?;
        let [u, v, side] = [u, v, side].map(|word| Fixed32::from_bits(word as i32));
        Some(Self::new([u, v], side, [columns, rows]).ok()?.on(plane))
    }
}
