//! What a flow field says at one place.

use tnx_macros::Field;

use super::FieldData;
use super::march::UNREACHABLE;
use crate::lanes::{Isa, Varying, Word, outlined};
use crate::{Fixed32, Vec3};

/// Names one of a world's flow fields, from [`Context::flow_field`](crate::Context::flow_field). The default names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
pub struct FlowField(pub(crate) u32);

impl FlowField {
    /// The most that a world has at once.
    pub const MAX: usize = 64;
}

/// Whether a flow field leads from a place to its goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
pub enum Reach {
    /// The field has been dropped, or never was.
    #[default]
    NoField,
    /// The field has yet to appear.
    Pending,
    /// It does.
    Reachable,
    /// No way leads there, or either end is off the map or deep in what is blocked.
    Unreachable,
}

/// What a flow field says at one place. Unless the goal is reachable, its other fields are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Field)]
pub struct Way {
    /// Where to go, along the ground. Its length is 1, or 0 at the goal.
    pub direction: Vec3,
    /// The metres that are left, each multiplied by its cost: to within a cell and 2%, and at most 65,534 cells.
    pub distance: Fixed32,
    /// Whether there is a way.
    pub reach: Reach,
}

impl Way {
    pub(super) const fn none(reach: Reach) -> Self {
        Self {
            direction: Vec3::ZERO,
            distance: Fixed32::ZERO,
            reach,
        }
    }
}

impl FieldData {
    #[inline(always)]
    pub(super) fn sample<I: Isa>(&self, position: Varying<Vec3, I>) -> Varying<Way, I> {
        outlined::<I, _>(
            #[inline(always)]
            || {
                let map = &self.map.map;
                let cell = Word::gather(self.cells(), map.places(position));
                let zero = Varying::<Vec3, I>::splat(Vec3::ZERO);
                let to_goal = (Varying::<Vec3, I>::splat(self.goal) - position).with_y(zero.y);
                let downhill = zero
                    .with_x(Varying((cell << 24).shr_signed(24)))
                    .with_z(Varying((cell << 16).shr_signed(24)));
                let is_straight = (cell << 16).is_zero();
                let cells = Varying::<Fixed32, I>((cell >> 16) << Fixed32::FRACTION_BITS);
                let mut way = Varying::<Way, I>::splat(Way::none(Reach::Reachable));
                way.direction = Varying::select(is_straight, to_goal, downhill).normalize();
                way.distance = Varying::select(
                    is_straight,
                    to_goal.length(),
                    cells * Varying::<Fixed32, I>::splat(map.layout().cell_size()),
                );
                let is_cut_off = cell.equals(Word::splat(UNREACHABLE));
                Varying::select(
                    is_cut_off,
                    Varying::splat(Way::none(Reach::Unreachable)),
                    way,
                )
            },
        )
    }
}
