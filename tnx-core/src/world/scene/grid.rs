//! Grids: one entry as many entities, X fastest, then Y, then Z. Every cell's position is in range.

use super::blend::Cell;
use super::draft::Draft;
use super::node::{Checked, Node};
use super::number;
use super::placement::check_reach;
use crate::lanes::Lane;
use crate::schema::EntityInfo;
use crate::schema::builtin::compose;
use crate::storage::MAX_CAPACITY;
use crate::{Fixed32, Fixed64, Rng, Transform};

/// Spacing keeps these bits more than a position, so that its rounding does not add up along a row.
const EXTRA_BITS: u32 = Fixed64::FRACTION_BITS - Fixed32::FRACTION_BITS;

#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub count: [u32; 3],
    /// Both in the steps of a `Fixed64`.
    spacing: [i128; 3],
    origin: [i128; 3],
    /// The first column of the position, if the type has one.
    position: Option<usize>,
    /// Where its scene is placed.
    pub frame: Option<Transform>,
}

impl Grid {
    pub const SINGLE: Self = Self {
        count: [1; 3],
        spacing: [0; 3],
        origin: [0; 3],
        position: None,
        frame: None,
    };

    pub fn read(node: Node<'_>, info: &EntityInfo, draft: &Draft) -> Checked<Self> {
        let [count, spacing, origin, center] =
            node.settings(["count", "spacing", "origin", "center"])?;
        let position = info.column_of::<Transform>();
        if let (None, Some(setting)) = (position, spacing.or(origin).or(center)) {
            return Err(setting.fault(format!(
                "a `{}` has no `Transform` to lay out: give its grid only a `count`",
                info.name
            )));
        }
        let count =
            count.ok_or_else(|| node.fault("a grid needs a `count`, such as [10, 1, 10]"))?;
        let count = read_count(count)?;
        let spacing = spacing.map_or(Ok([Fixed64::ONE.to_bits().into(); 3]), lengths)?;
        let origin = match (origin, center) {
            (Some(_), Some(center)) => {
                return Err(center.fault("a grid has an `origin` or a `center`: remove one"));
            }
            (_, Some(center)) => {
                let center = lengths(center)?;
                [0, 1, 2].map(|at| center[at] - spacing[at] * i128::from(count[at] - 1) / 2)
            }
            _ => origin.map_or(Ok([0; 3]), lengths)?,
        };
        let grid = Self {
            count,
            spacing,
            origin,
            position,
            frame: None,
        };
        if position.is_some_and(|column| !grid.stays_in_range(draft, column)) {
            return Err(node.fault(format!(
                "this grid reaches past the positions from {} to {}: make it smaller",
                Fixed32::MIN,
                Fixed32::MAX
            )));
        }
        Ok(grid)
    }

    fn stays_in_range(&self, draft: &Draft, column: usize) -> bool {
        (0..3).all(|axis| {
            let ends = [0, self.count[axis] - 1].map(|place| self.shift(axis, place));
            let fits = |start: &i128| ends.iter().all(|end| i32::try_from(start + end).is_ok());
            draft.extremes(column + axis).iter().all(fits)
        })
    }

    /// The same grid, in a scene that is placed at `frame`.
    pub fn placed(
        mut self,
        node: Node<'_>,
        frame: Transform,
        info: &EntityInfo,
        draft: &Draft,
    ) -> Checked<Self> {
        if let Some(column) = info.column_of::<Transform>() {
            let ends = [0, 1, 2].map(|axis| {
                let shifts = [0, self.count[axis] - 1].map(|place| self.shift(axis, place));
                let starts = draft.extremes(column + axis).into_iter();
                let ends = starts.flat_map(|start| shifts.map(|shift| (start + shift).abs()));
                ends.max().unwrap_or(0)
            });
            check_reach(node, frame, ends)?;
            self.position = Some(column);
            self.frame = Some(frame);
        }
        Ok(self)
    }

    pub fn len(&self) -> usize {
        self.count.iter().product::<u32>() as usize
    }

    /// One cell, with its own stream forked from `rng`.
    pub fn cell(&self, index: usize, rng: Rng) -> Cell {
        let index = index as u32;
        let [x, y, z] = self.count;
        Cell {
            place: [index % x, index / x % y, index / x / y, index],
            count: [x, y, z, x * y * z],
            rng: rng.fork(index),
        }
    }

    pub fn cells(&self, rng: Rng) -> impl Iterator<Item = Cell> {
        (0..self.len()).map(move |index| self.cell(index, rng))
    }

    /// Moves an entity's words to their cell.
    pub fn place(&self, cell: &Cell, words: &mut [u32]) {
        let Some(column) = self.position else { return };
        for (axis, word) in words[column..column + 3].iter_mut().enumerate() {
            *word = word.wrapping_add(self.shift(axis, cell.place[axis]) as u32);
        }
        if let Some(frame) = self.frame {
            let own = Transform::from_words(column, &mut |at| words[at]);
            compose(frame, own).to_words(column, &mut |at, word| words[at] = word);
        }
    }

    /// In the steps of a `Fixed32`. Halves round away from zero, so a centred grid is symmetric.
    fn shift(&self, axis: usize, place: u32) -> i128 {
        let fine = self.origin[axis] + self.spacing[axis] * i128::from(place);
        fine.signum() * ((fine.abs() + (1 << (EXTRA_BITS - 1))) >> EXTRA_BITS)
    }
}

fn read_count(node: Node<'_>) -> Checked<[u32; 3]> {
    let side = |side| Ok(number::integer(side, 1, MAX_CAPACITY as i128)? as u32);
    let count = match node.exactly() {
        Some([x, y, z]) => [side(x)?, side(y)?, side(z)?],
        None if node.value.is_array() => return Err(node.expected("a number or [x, y, z]")),
        None => [side(node)?, 1, 1],
    };
    let total: u128 = count.map(u128::from).iter().product();
    if total > MAX_CAPACITY as u128 {
        return Err(node.fault(format!(
            "this grid has {total} entities, but the limit is {MAX_CAPACITY}"
        )));
    }
    Ok(count)
}

fn lengths(node: Node<'_>) -> Checked<[i128; 3]> {
    let length = |node| Ok(i128::from(number::fixed::<Fixed64>(node)?.to_bits()));
    match node.exactly() {
        Some([x, y, z]) => Ok([length(x)?, length(y)?, length(z)?]),
        None if node.value.is_array() => Err(node.expected("a number or [x, y, z]")),
        None => Ok([length(node)?; 3]),
    }
}
