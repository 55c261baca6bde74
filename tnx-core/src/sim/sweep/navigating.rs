//! What a hook reads of the terrain, the cost map and the flow fields.

use super::{Tick, WideTick};
use crate::lanes::{Isa, Mask, Varying};
use crate::{Fixed32, FlowField, Vec3, Way};

impl Tick<'_> {
    /// The height of the world's [terrain](crate::Context::set_terrain) at the X and Z of `position`, or with none 0.
    #[inline]
    pub fn ground_height(&self, position: Vec3) -> Fixed32 {
        self.0.ground_height(Mask::all(), position.into()).lane(0)
    }

    /// Its [slope](crate::HeightMap::slope) there.
    #[inline]
    pub fn ground_slope(&self, position: Vec3) -> Vec3 {
        self.0.ground_slope(Mask::all(), position.into()).lane(0)
    }

    /// The [cost](crate::CostMap::cost_at) of the cell at `position`. With no cost map, all ground is open.
    #[inline]
    pub fn ground_cost(&self, position: Vec3) -> i32 {
        self.0.ground_cost(Mask::all(), position.into()).lane(0)
    }

    /// What a flow field says at `position`.
    #[inline]
    pub fn way(&self, field: FlowField, position: Vec3) -> Way {
        self.0
            .way(Mask::all(), field.into(), position.into())
            .lane(0)
    }

    /// As much of `step` as the cost map [lets](crate::CostMap::slide) an entity take from `position`, or with none all of it.
    #[inline]
    pub fn slide(&self, position: Vec3, step: Vec3) -> Vec3 {
        self.0
            .slide(Mask::all(), position.into(), step.into())
            .lane(0)
    }
}

#[allow(missing_docs, reason = "each method is documented on `Tick`")]
impl<I: Isa> WideTick<'_, I> {
    #[inline(always)]
    pub fn ground_height(&self, _: Mask<I>, position: Varying<Vec3, I>) -> Varying<Fixed32, I> {
        match self.navigation().and_then(|it| it.terrain) {
            Some(terrain) => terrain.sample(position).0,
            None => Varying::splat(Fixed32::ZERO),
        }
    }

    #[inline(always)]
    pub fn ground_slope(&self, _: Mask<I>, position: Varying<Vec3, I>) -> Varying<Vec3, I> {
        match self.navigation().and_then(|it| it.terrain) {
            Some(terrain) => terrain.sample(position).1,
            None => Varying::splat(Vec3::ZERO),
        }
    }

    #[inline(always)]
    pub fn ground_cost(&self, _: Mask<I>, position: Varying<Vec3, I>) -> Varying<i32, I> {
        match self.navigation().and_then(|it| it.map.as_ref()) {
            Some(shared) => Varying(shared.map.costs(position)),
            None => Varying::splat(1),
        }
    }

    #[inline(always)]
    pub fn way(
        &self,
        exec: Mask<I>,
        field: Varying<FlowField, I>,
        position: Varying<Vec3, I>,
    ) -> Varying<Way, I> {
        match self.navigation() {
            Some(navigation) => navigation.ways(exec, field, position),
            None => Varying::splat(Way::default()),
        }
    }

    #[inline(always)]
    pub fn slide(
        &self,
        _: Mask<I>,
        position: Varying<Vec3, I>,
        step: Varying<Vec3, I>,
    ) -> Varying<Vec3, I> {
        match self.navigation().and_then(|it| it.map.as_ref()) {
            Some(shared) => shared.map.slide_lanes(position, step),
            None => step,
        }
    }
}
