//! The spatial queries of a `Context`. Entities that have been despawned since the boundary are
//! left out here, so an index itself never changes.

use crate::schema::AccessPhase;
use crate::sim::spatial::{Entry, Index, Region, Sphere, point};
use crate::{Context, Entity, Error, Fixed32, Handle, Indexed, MAX_OVERLAPS, Result, Vec3};

/// What [`Context::nearest`] or [`Context::raycast`] has found.
#[derive(Clone, Copy, PartialEq, Eq, derive_more::Debug)]
#[non_exhaustive]
pub struct Hit<E> {
    /// The entity.
    pub handle: Handle<E>,
    /// Where it was at the boundary.
    pub position: Vec3,
    /// Where the ray first touches its hitbox. For `nearest`, its position.
    pub point: Vec3,
    /// From the start of the query to `point`.
    pub distance: Fixed32,
}

/// Spatial queries. They see the Active entities of a type with a `Transform` and a `Hitbox`
/// as they were at the last physics boundary, less those despawned since. Shapes that only touch
/// count, and results are in iteration order. In a tick, a local type has no entities.
impl Context {
    /// Replaces the contents of `found` with each `E` whose hitbox is within `radius` of `centre`.
    /// A negative radius counts as zero.
    ///
    /// A type that is not indexed does not compile:
    ///
    /// ```compile_fail,E0080
    /// # use tnx_core as tnx;
    /// # use tnx::*;
    /// #[entity]
    /// struct Ghost { transform: Transform }
    ///
    /// # fn main() {
    /// let world = World::builder().build().unwrap();
    /// world.within_radius::<Ghost>(Vec3::ZERO, fx!(1), &mut Vec::new());
    /// # }
    /// ```
    pub fn within_radius<E: Indexed>(
        &self,
        centre: Vec3,
        radius: Fixed32,
        found: &mut Vec<Handle<E>>,
    ) {
        self.within(&Region::of(Sphere::new(centre, radius)), found);
    }

    /// Replaces the contents of `found` with each `E` whose hitbox touches the axis-aligned box
    /// that has the opposite corners `a` and `b`.
    pub fn within_box<E: Indexed>(&self, a: Vec3, b: Vec3, found: &mut Vec<Handle<E>>) {
        self.within(&Region::between(point(a), point(b)), found);
    }

    /// The `E` whose position is nearest to `to`, and no further than `within`.
    pub fn nearest<E: Indexed>(&self, to: Vec3, within: Fixed32) -> Option<Hit<E>> {
        self.nearest_where(to, within, |_| true)
    }

    /// [`nearest`](Self::nearest), among the entities that pass `filter`. The filter must have no
    /// effects: which entities it is asked about may differ between peers.
    pub fn nearest_where<E: Indexed>(
        &self,
        to: Vec3,
        within: Fixed32,
        filter: impl Fn(Handle<E>) -> bool,
    ) -> Option<Hit<E>> {
        let mut admit = |entry| self.survivor(entry).is_some_and(&filter);
        let entry = self
            .index::<E>()?
            .nearest(self.env.mode.simd, to, within, &mut admit)?;
        Some(hit(entry, to, entry.sphere.position()))
    }

    /// The first `E` whose hitbox the segment from `from` to `to` touches. One that holds `from`
    /// is hit at distance zero.
    pub fn raycast<E: Indexed>(&self, from: Vec3, to: Vec3) -> Option<Hit<E>> {
        self.raycast_where(from, to, |_| true)
    }

    /// [`raycast`](Self::raycast), among the entities that pass `filter`. The filter must have no
    /// effects: which entities it is asked about may differ between peers.
    pub fn raycast_where<E: Indexed>(
        &self,
        from: Vec3,
        to: Vec3,
        filter: impl Fn(Handle<E>) -> bool,
    ) -> Option<Hit<E>> {
        let mut admit = |entry| self.survivor(entry).is_some_and(&filter);
        let (entry, point) =
            self.index::<E>()?
                .raycast(self.env.mode.simd, from, to, &mut admit)?;
        Some(hit(entry, from, point))
    }

    /// Replaces the contents of `pairs` with each `A` and `B` whose hitboxes touch, ordered by the
    /// `A` and then by the `B`. If the two are one type, each pair is listed once, the earlier
    /// entity first.
    ///
    /// # Errors
    ///
    /// If more than [`MAX_OVERLAPS`] pairs touched at the boundary. `pairs` is then empty.
    pub fn overlaps<A: Indexed, B: Indexed>(
        &self,
        pairs: &mut Vec<(Handle<A>, Handle<B>)>,
    ) -> Result<()> {
        pairs.clear();
        let (Some(first), Some(second)) = (self.index::<A>(), self.index::<B>()) else {
            return Ok(());
        };
        // Until they are sorted, the handles hold slots.
        let mut push = |a, b| pairs.push((Handle::new(a, 0), Handle::new(b, 0)));
        if first
            .pairs(self.env.mode.simd, second, self.is_replaying(), &mut push)
            .is_break()
        {
            pairs.clear();
            let what = format!("more pairs of `{}` and `{}` that overlap", A::NAME, B::NAME);
            let advice = "shrink their hitboxes, or keep a crowd apart with a grid";
            return Err(Error::overflow(what, MAX_OVERLAPS, advice));
        }
        pairs.sort_unstable_by_key(|(a, b)| u64::from(a.id) << 32 | u64::from(b.id));
        pairs.retain_mut(|(a, b)| self.resolve(first, a) && self.resolve(second, b));
        Ok(())
    }

    fn within<E: Entity>(&self, region: &Region, found: &mut Vec<Handle<E>>) {
        found.clear();
        if let Some(index) = self.index::<E>() {
            let mut push = |slot| found.push(Handle::new(slot, 0));
            index.touching(self.env.mode.simd, region, &mut push);
            found.sort_unstable_by_key(|handle| handle.id);
            found.retain_mut(|handle| self.resolve(index, handle));
        }
    }

    /// The index of `E`, unless the phase hides that type.
    #[inline]
    pub(crate) fn index<E: Entity>(&self) -> Option<&Index> {
        let hidden = !E::TIER.is_simulated() && self.access() == AccessPhase::Tick;
        self.entities
            .spatial
            .index(E::slot().index())
            .filter(|_| !hidden)
    }

    #[inline]
    fn survivor<E: Entity>(&self, entry: Entry) -> Option<Handle<E>> {
        let handle = Handle::new(entry.id, entry.generation);
        self.entities.locate(handle).is_ok().then_some(handle)
    }

    /// Turns a handle that holds a slot into that entity's, and says whether it still lives.
    #[inline(always)]
    fn resolve<E: Entity>(&self, index: &Index, handle: &mut Handle<E>) -> bool {
        let survivor = index
            .entry(handle.id)
            .and_then(|entry| self.survivor(entry));
        *handle = survivor.unwrap_or_default();
        survivor.is_some()
    }
}

fn hit<E>(entry: Entry, start: Vec3, point: Vec3) -> Hit<E> {
    Hit {
        handle: Handle::new(entry.id, entry.generation),
        position: entry.sphere.position(),
        point,
        distance: start.distance(point),
    }
}
