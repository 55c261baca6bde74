//! A plain hook's reads of other entities: the widened ones, on one lane.

use super::searching::{Rounds, Search};
use super::{Seen, Tick};
use crate::lanes::{Mask, OneLane, Varying};
use crate::schema::checks::Verdict;
use crate::{Entity, Fixed32, Handle, Indexed, Team, Vec3};

/// Holds for a `Tick` in a function that one of tnx's macros has read. A boundary keeps only the
/// fields that such functions name.
#[diagnostic::on_unimplemented(
    message = "tnx cannot tell which fields this call reads of other entities",
    label = "not called on a hook's own `tick`",
    note = "call it on the `&Tick` parameter itself, in an `#[entity] impl` block or a `#[wide]` function"
)]
pub trait Scanned {}

#[diagnostic::do_not_recommend]
impl Scanned for Verdict<true> {}

/// Other entities, as they were at the last boundary: the start of the latest tick whose number is
/// a multiple of 8. Those despawned since are included, and those spawned since are not.
///
/// A search finds the Active entities whose position is within its radius, and never the caller.
/// Of two that are equally near, the earlier in iteration order counts as the nearer.
impl<'a, const SCANNED: bool> Tick<'a, SCANNED> {
    /// Each `E` within `radius` of `centre`. [`take`](Neighbours::take) keeps the nearest few.
    ///
    /// They come in strips of 2 m along z, within a strip by x, and then in iteration order.
    #[inline(always)]
    pub fn neighbours<E: Indexed>(&self, centre: Vec3, radius: Fixed32) -> Neighbours<'a, E>
    where
        Verdict<SCANNED>: Scanned,
    {
        Neighbours::of(self.0.neighbours(Mask::all(), centre.into(), radius.into()))
    }

    /// The [`neighbours`](Self::neighbours) that are not on `team`, whose own members cost nothing.
    /// `E` needs a [`Team`]. Within a strip they come team by team.
    #[inline(always)]
    pub fn enemies<E: Indexed>(
        &self,
        centre: Vec3,
        radius: Fixed32,
        team: Team,
    ) -> Neighbours<'a, E>
    where
        Verdict<SCANNED>: Scanned,
    {
        Neighbours::of((self.0).enemies(Mask::all(), centre.into(), radius.into(), team.into()))
    }

    /// The nearest `E` within `radius` of `centre`.
    #[inline(always)]
    pub fn nearest<E: Indexed>(&self, centre: Vec3, radius: Fixed32) -> Option<Seen<E>>
    where
        Verdict<SCANNED>: Scanned,
    {
        self.neighbours(centre, radius).take(1).next()
    }

    /// The nearest of the [`enemies`](Self::enemies).
    #[inline(always)]
    pub fn nearest_enemy<E: Indexed>(
        &self,
        centre: Vec3,
        radius: Fixed32,
        team: Team,
    ) -> Option<Seen<E>>
    where
        Verdict<SCANNED>: Scanned,
    {
        self.enemies(centre, radius, team).take(1).next()
    }

    /// The nearest `E` that passes `filter`, which may be asked about one entity more than once.
    #[inline(always)]
    pub fn nearest_where<E: Indexed>(
        &self,
        centre: Vec3,
        radius: Fixed32,
        filter: impl Fn(&Seen<E>) -> bool,
    ) -> Option<Seen<E>>
    where
        Verdict<SCANNED>: Scanned,
    {
        let mut filtering = (self.0).nearest_where::<E>(Mask::all(), centre.into(), radius.into());
        while let Some((_, candidate)) = filtering.offer() {
            filtering.admit(Mask::splat(filter(&candidate.lane(0))));
        }
        filtering.nearest().lane(0)
    }

    /// The entity with this handle, if it was alive. Its type must be simulated.
    #[inline(always)]
    pub fn get<E: Entity>(&self, handle: Handle<E>) -> Option<Seen<E>>
    where
        Verdict<SCANNED>: Scanned,
    {
        self.0.get(Mask::all(), handle.into()).lane(0)
    }

    /// What a macro calls these methods on.
    #[doc(hidden)]
    #[inline(always)]
    pub fn __scanned(&self) -> Tick<'a, true> {
        Tick(self.0)
    }
}

/// The results of [`Tick::neighbours`] or [`Tick::enemies`].
pub struct Neighbours<'a, E> {
    search: Search<'a, E, OneLane>,
    rounds: Option<Rounds<'a, E, OneLane>>,
}

impl<'a, E: Entity> Neighbours<'a, E> {
    #[inline(always)]
    fn of(search: Search<'a, E, OneLane>) -> Self {
        Self {
            search,
            rounds: None,
        }
    }

    /// Only the nearest `count`, in the same order as the rest. In a dense crowd, this is what keeps
    /// a search cheap.
    #[inline(always)]
    #[must_use]
    pub fn take(self, count: usize) -> Self {
        Self::of(self.search.take(Varying::splat(count)))
    }
}

impl<E: Entity> Iterator for Neighbours<'_, E> {
    type Item = Seen<E>;

    #[inline(always)]
    fn next(&mut self) -> Option<Seen<E>> {
        let rounds = self.rounds.get_or_insert_with(|| self.search.rounds());
        rounds.advance().any().then(|| rounds.item().lane(0))
    }
}
