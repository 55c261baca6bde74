//! What each cell of the ground costs to cross.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::base::digest::Digest;
use crate::lanes::{Isa, Mask, OneLane, Varying, Word, outlined};
use crate::sim::terrain::HeightMap;
use crate::{Angle, Error, Fixed32, GridLayout, GridPlane, Result, Vec3};

/// Set in the byte of a cell that something stands in. The other bits are the ground's cost.
const OBSTACLE: u8 = 0x80;

/// The cost of a cell's byte, or 0 if it is blocked.
#[inline(always)]
pub(super) fn cost_of(byte: u8) -> u32 {
    if byte < OBSTACLE { byte.into() } else { 0 }
}

/// What each cell costs to cross, from [`OPEN`](Self::OPEN) to [`MAX_COST`](Self::MAX_COST), or that it is
/// [`BLOCKED`](Self::BLOCKED). Obstacles block cells too, and leave the ground's cost as it was when they go.
#[derive(Clone, PartialEq, Eq, derive_more::Debug)]
#[debug("CostMap({layout:?})")]
pub struct CostMap {
    layout: GridLayout,
    /// A byte for each cell, inside a border of blocked ones.
    words: Vec<u32>,
}

impl CostMap {
    /// The cost of a cell that nothing can enter.
    pub const BLOCKED: u8 = 0;
    /// The cost of open ground.
    pub const OPEN: u8 = 1;
    /// The highest cost. A greater one counts as this.
    pub const MAX_COST: u8 = 127;
    /// The most cells along a side.
    pub const MAX_SIDE: u32 = 2048;

    /// Open ground all over.
    ///
    /// # Errors
    ///
    /// If `layout` has over 2,048 cells along a side, or is not on the XZ plane.
    pub fn new(layout: GridLayout) -> Result<Self> {
        let [columns, rows] = layout.size();
        Error::check_range(
            "a cost map's side",
            columns.max(rows).into(),
            1..=Self::MAX_SIDE.into(),
        )?;
        if layout.plane() != GridPlane::XZ {
            return Err(Error::malformed("cost map", "it must lie on the XZ plane"));
        }
        let words = vec![0; ((columns + 2) * (rows + 2)).div_ceil(4) as usize];
        let mut map = Self { layout, words };
        map.paint(|_, _| Self::OPEN);
        Ok(map)
    }

    /// A map of all of a terrain. Ground that is steeper than `max_slope` is blocked. The rest is open up to a third
    /// of that gradient, and costs 2 and 3 in the other thirds.
    ///
    /// # Errors
    ///
    /// If that takes over 2,048 cells along a side.
    pub fn from_terrain(terrain: &HeightMap, cell_size: Fixed32, max_slope: Angle) -> Result<Self> {
        let size = terrain
            .reach()
            .map(|reach| (reach * 2 / cell_size).to_num::<u32>().max(1));
        let mut map = Self::new(GridLayout::centered(cell_size, size)?)?;
        let (sin, cos) = max_slope.sin_cos();
        let steepest = sin.abs() / cos.max(Fixed32::from_bits(1));
        let quarters = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
            .map(|(x, z)| (Vec3::X * x + Vec3::Z * z) * cell_size / 4);
        map.paint(|centre, _| {
            let slopes = quarters.map(|quarter| terrain.slope(centre + quarter).length());
            match slopes.into_iter().max().unwrap_or_default() {
                slope if slope > steepest => Self::BLOCKED,
                slope => Self::OPEN + (slope * 3 / steepest).to_num::<u8>().min(2),
            }
        });
        Ok(map)
    }

    /// Where its cells lie.
    pub fn layout(&self) -> GridLayout {
        self.layout
    }

    /// What a cell costs. It is blocked if an obstacle is there, or it is off the map.
    pub fn cost(&self, cell: [u32; 2]) -> u8 {
        cost_of(self.bytes()[self.place(cell).unwrap_or(0)]) as u8
    }

    /// The same for the cell at a position.
    pub fn cost_at(&self, position: Vec3) -> u8 {
        self.layout
            .cell_at(position)
            .map_or(Self::BLOCKED, |cell| self.cost(cell))
    }

    /// Sets the cost of a cell's ground, if the map has that cell.
    pub fn set(&mut self, cell: [u32; 2], cost: u8) {
        if let Some(at) = self.place(cell) {
            let byte = &mut self.bytes_mut()[at];
            *byte = *byte & OBSTACLE | cost.min(Self::MAX_COST);
        }
    }

    /// Sets the ground of each cell to `cost(its centre, its cost so far)`.
    pub fn paint(&mut self, mut cost: impl FnMut(Vec3, u8) -> u8) {
        for cell in self.layout.cells() {
            let old = self.bytes()[self.place(cell).unwrap_or(0)] & !OBSTACLE;
            self.set(cell, cost(self.layout.center_of(cell), old));
        }
    }

    /// Puts an obstacle in a cell, or takes it out, if the map has that cell.
    pub fn set_obstacle(&mut self, cell: [u32; 2], is_there: bool) {
        if let Some(at) = self.place(cell) {
            let byte = &mut self.bytes_mut()[at];
            *byte = *byte & !OBSTACLE | if is_there { OBSTACLE } else { 0 };
        }
    }

    /// Takes all obstacles out.
    pub fn clear_obstacles(&mut self) {
        self.bytes_mut()
            .iter_mut()
            .for_each(|byte| *byte &= !OBSTACLE);
    }

    /// As much of `step` as can be taken from `position` without entering a blocked cell or cutting its corner. What
    /// runs into one slides along it. Along X and Z it is at most 7/8 of a cell, and from a blocked cell any way is free.
    pub fn slide(&self, position: Vec3, step: Vec3) -> Vec3 {
        self.slide_lanes::<OneLane>(Varying::splat(position), Varying::splat(step))
            .lane(0)
    }

    #[inline(always)]
    pub(crate) fn slide_lanes<I: Isa>(
        &self,
        position: Varying<Vec3, I>,
        step: Varying<Vec3, I>,
    ) -> Varying<Vec3, I> {
        outlined::<I, _>(
            #[inline(always)]
            || {
                let side = self.layout.cell_size();
                let zero = Varying::<Fixed32, I>::splat(Fixed32::ZERO);
                let flat = step
                    .with_y(zero)
                    .clamp_length_max(Varying::splat(side - side / 8));
                // A step that is taken in many parts may add up to a little more.
                let margin = Varying::<Fixed32, I>::splat(side / 16);
                let to_x = position.x + flat.x + flat.x.signum() * margin;
                let to_z = position.z + flat.z + flat.z.signum() * margin;
                let is_stuck = !self.is_open(position);
                let x_is_open = self.is_open(position.with_x(to_x));
                let z_is_open = self.is_open(position.with_z(to_z));
                let is_free = is_stuck
                    | (x_is_open & z_is_open & self.is_open(position.with_x(to_x).with_z(to_z)));
                let keeps_x = x_is_open & (!z_is_open | !flat.x.abs().0.less(flat.z.abs().0));
                step.with_x(Varying::select(is_free | keeps_x, flat.x, zero))
                    .with_z(Varying::select(
                        is_free | (z_is_open & !keeps_x),
                        flat.z,
                        zero,
                    ))
            },
        )
    }

    /// This map with each cost and each obstacle that differs between `old` and `new` as in that.
    pub(super) fn changed_as(&self, old: &Self, new: &Self) -> Self {
        let mut map = new.clone();
        if self.layout == old.layout && old.layout == new.layout {
            let cells = self.bytes().iter().zip(old.bytes());
            for (new, (own, old)) in map.bytes_mut().iter_mut().zip(cells) {
                let part = |bits: u8| {
                    if (*new ^ old) & bits == 0 {
                        own & bits
                    } else {
                        *new & bits
                    }
                };
                *new = part(OBSTACLE) | part(!OBSTACLE);
            }
        }
        map
    }

    #[inline(always)]
    fn is_open<I: Isa>(&self, position: Varying<Vec3, I>) -> Mask<I> {
        self.costs(position).is_nonzero()
    }

    /// The cost at each lane's position.
    #[inline(always)]
    pub(crate) fn costs<I: Isa>(&self, position: Varying<Vec3, I>) -> Word<I> {
        outlined::<I, _>(
            #[inline(always)]
            || {
                let at = self.places(position);
                let byte = (Word::gather(&self.words, at >> 2) >> ((at & Word::splat(3)) << 3))
                    & Word::splat(0xff);
                byte.only(byte.less(Word::splat(OBSTACLE.into())))
            },
        )
    }

    /// The place of each lane's cell among the bytes, or off the map that of the border's first.
    #[inline(always)]
    pub(super) fn places<I: Isa>(&self, position: Varying<Vec3, I>) -> Word<I> {
        let ([column, row], inside) = self.layout.locate(position);
        let stride = self.stride() as u32;
        let place = row.wrapping_mul(Word::splat(stride)).wrapping_add(column);
        place.wrapping_add(Word::splat(stride + 1)).only(inside)
    }

    /// The place of a cell among the bytes.
    pub(super) fn place(&self, [column, row]: [u32; 2]) -> Option<usize> {
        let place = (row as usize + 1) * self.stride() + column as usize + 1;
        self.layout.number([column, row]).map(|_| place)
    }

    /// The bytes from one row to the next.
    #[inline(always)]
    pub(super) fn stride(&self) -> usize {
        self.layout.size()[0] as usize + 2
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &cast_slice(&self.words)[..self.stride() * (self.layout.size()[1] as usize + 2)]
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        cast_slice_mut(&mut self.words)
    }

    /// For a file.
    pub(crate) fn words(&self) -> &[u32] {
        &self.words
    }

    /// The map that has these [`words`](Self::words), whatever they hold in its border.
    pub(crate) fn from_words(layout: GridLayout, words: &[u32]) -> Option<Self> {
        let mut map = Self::new(layout)
            .ok()
            .filter(|map| map.words.len() == words.len())?;
        for cell in layout.cells() {
            let at = map.place(cell)?;
            map.bytes_mut()[at] = cast_slice(words)[at];
        }
        Some(map)
    }
}

/// A map that no longer changes. Two are compared by their hashes.
#[derive(Debug)]
pub(crate) struct SharedMap {
    pub map: CostMap,
    pub hash: u64,
}

impl SharedMap {
    pub fn new(map: CostMap) -> Self {
        let mut digest = Digest::new();
        digest.add_words(&map.layout.to_words());
        digest.add_words(&map.words);
        let hash = digest.finish();
        Self { map, hash }
    }
}

impl PartialEq for SharedMap {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Eq for SharedMap {}
