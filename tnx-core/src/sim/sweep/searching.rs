//! A widened hook's reads of other entities.
//!
//! A search runs for each lane by itself. The hook's loop then goes in rounds: round `n` has each
//! lane's nth result. Every column is gathered, and the compiler drops those that the hook ignores.

use std::marker::PhantomData;

use super::searcher::{NO_SLOT, Searcher};
use super::{Seen, WideTick};
use crate::lanes::{Isa, MAX_LANES, Mask, Varying, Word, outlined, set_bits};
use crate::sim::views::{BoundaryView, LAST_TEAM, Queries, Scratch, TEAM_BITS};
use crate::{Entity, Fixed32, Handle, Indexed, Team, Transform, Vec3};

/// How many of the nearest a filter is asked about, in one attempt after another.
const ATTEMPTS: [u32; 3] = [12, 192, u32::MAX];

#[allow(missing_docs, reason = "each method is documented on `Tick`")]
impl<'a, I: Isa> WideTick<'a, I> {
    #[inline(always)]
    fn searcher(&self) -> Searcher<'a> {
        Searcher {
            env: self.uniforms.env,
            outbox: self.uniforms.outbox,
            ids: self.identity[0].0.to_array(),
            generations: self.identity[1].0.to_array(),
        }
    }

    #[inline(always)]
    pub fn neighbours<E: Indexed>(
        &self,
        exec: Mask<I>,
        centre: Varying<Vec3, I>,
        radius: Varying<Fixed32, I>,
    ) -> Search<'a, E, I> {
        let searcher = self.searcher();
        Search {
            searcher,
            view: searcher.env.view_of::<E>(),
            queries: Queries {
                lanes: exec.bits(),
                centres: [
                    centre.x.0.to_array(),
                    centre.y.0.to_array(),
                    centre.z.0.to_array(),
                ],
                radii: radius.0.max_signed(Word::zero()).to_array(),
                limits: [u32::MAX; MAX_LANES],
                teams: None,
            },
            types: PhantomData,
        }
    }

    #[inline(always)]
    pub fn enemies<E: Indexed>(
        &self,
        exec: Mask<I>,
        centre: Varying<Vec3, I>,
        radius: Varying<Fixed32, I>,
        team: Varying<Team, I>,
    ) -> Search<'a, E, I> {
        const {
            let has_team = E::INFO.column_of::<Team>().is_some();
            assert!(
                has_team,
                "a search for enemies needs a type with a `tnx::Team`"
            );
        }
        let mut search = self.neighbours(exec, centre, radius);
        search.queries.teams = Some(team.0.0.0.to_array());
        search
    }

    #[inline(always)]
    pub fn nearest<E: Indexed>(
        &self,
        exec: Mask<I>,
        centre: Varying<Vec3, I>,
        radius: Varying<Fixed32, I>,
    ) -> Varying<Option<Seen<E>>, I> {
        self.neighbours(exec, centre, radius).first()
    }

    #[inline(always)]
    pub fn nearest_enemy<E: Indexed>(
        &self,
        exec: Mask<I>,
        centre: Varying<Vec3, I>,
        radius: Varying<Fixed32, I>,
        team: Varying<Team, I>,
    ) -> Varying<Option<Seen<E>>, I> {
        self.enemies(exec, centre, radius, team).first()
    }

    /// The caller runs the filter.
    #[inline(always)]
    pub fn nearest_where<E: Indexed>(
        &self,
        exec: Mask<I>,
        centre: Varying<Vec3, I>,
        radius: Varying<Fixed32, I>,
    ) -> Filtering<'a, E, I> {
        let mut search = self.neighbours(exec, centre, radius);
        search.queries.limits = [ATTEMPTS[0]; MAX_LANES];
        Filtering {
            rounds: search.rounds(),
            search,
            attempt: 0,
            slots: [NO_SLOT; MAX_LANES],
        }
    }

    #[inline(always)]
    pub fn get<E: Entity>(
        &self,
        exec: Mask<I>,
        handle: Varying<Handle<E>, I>,
    ) -> Varying<Option<Seen<E>>, I> {
        outlined::<I, _>(
            #[inline(always)]
            || {
                const {
                    assert!(
                        E::TIER.is_simulated(),
                        "`tick.get` reads only simulated types"
                    )
                };
                let searcher = self.searcher();
                let Some(view) = searcher.env.view_of::<E>() else {
                    return Varying::splat(None);
                };
                let handles = [handle.0[0].0.to_array(), handle.0[1].0.to_array()];
                let slots = searcher.find(E::slot().index(), view, exec.bits(), &handles);
                seen_in(Some(view), Word::load(&slots))
            },
        )
    }
}

/// What `view` has in each slot but `NO_SLOT`.
#[inline(always)]
fn seen_in<E: Entity, I: Isa>(
    view: Option<&BoundaryView>,
    slots: Word<I>,
) -> Varying<Option<Seen<E>>, I> {
    outlined::<I, _>(
        #[inline(always)]
        || {
            let entity = Varying::load(
                #[inline(always)]
                |column| Word::gather(view.map_or(&[], |view| view.column(column)), slots),
            );
            let is_some = !slots.equals(Word::splat(NO_SLOT));
            Varying::some_where(is_some, Varying::seen(handles_in(view, slots), entity))
        },
    )
}

#[inline(always)]
fn handles_in<I: Isa>(view: Option<&BoundaryView>, slots: Word<I>) -> [Word<I>; 2] {
    let [ids, generations] = view.map_or([&[][..]; 2], |view| [&view.ids, &view.generations]);
    let ids = if ids.is_empty() {
        slots
    } else {
        Word::gather(ids, slots)
    };
    [ids, Word::gather(generations, slots)]
}

/// A search that has yet to run.
pub struct Search<'a, E, I> {
    searcher: Searcher<'a>,
    view: Option<&'a BoundaryView>,
    queries: Queries,
    types: PhantomData<fn() -> (E, I)>,
}

impl<'a, E: Entity, I: Isa> Search<'a, E, I> {
    /// Keeps only the nearest `count`.
    #[inline(always)]
    #[must_use]
    pub fn take(mut self, count: Varying<usize, I>) -> Self {
        for (lane, limit) in self.queries.limits[..I::LANES].iter_mut().enumerate() {
            *limit = count.lane(lane).min(*limit as usize) as u32;
        }
        self
    }

    /// How many it finds.
    #[inline(always)]
    pub fn count(self) -> Varying<usize, I> {
        let counts = self.rounds().found.counts;
        Varying::from_fn(
            #[inline(always)]
            |lane| counts[lane] as usize,
        )
    }

    /// Runs it.
    #[inline(always)]
    pub fn rounds(&self) -> Rounds<'a, E, I> {
        outlined::<I, _>(
            #[inline(always)]
            || {
                let found = match self.view {
                    Some(view) => self.searcher.search(E::slot().index(), view, &self.queries),
                    None => Scratch::empty(),
                };
                let starts = Word::load(&found.starts);
                Rounds {
                    view: self.view,
                    places: starts.wrapping_sub(Word::splat(1)),
                    ends: starts.wrapping_add(Word::load(&found.counts)),
                    found,
                    entity: PhantomData,
                }
            },
        )
    }

    #[inline(always)]
    fn first(mut self) -> Varying<Option<Seen<E>>, I> {
        outlined::<I, _>(
            #[inline(always)]
            || {
                self.queries.limits = [1; MAX_LANES];
                let mut rounds = self.rounds();
                Varying::some_where(rounds.advance(), rounds.item())
            },
        )
    }
}

/// The results of a search, a round at a time.
pub struct Rounds<'a, E, I: Isa> {
    view: Option<&'a BoundaryView>,
    found: Scratch,
    places: Word<I>,
    ends: Word<I>,
    entity: PhantomData<fn() -> E>,
}

impl<E: Entity, I: Isa> Rounds<'_, E, I> {
    /// Goes to the next round, and gives the lanes that have a result in it.
    #[inline(always)]
    pub fn advance(&mut self) -> Mask<I> {
        self.places = self.places.wrapping_add(Word::splat(1));
        self.places.less(self.ends)
    }

    /// This round's results.
    #[inline(always)]
    pub fn item(&self) -> Varying<Seen<E>, I> {
        outlined::<I, _>(
            #[inline(always)]
            || {
                let x = const { E::INFO.column_of::<Transform>().unwrap() };
                let found = &self.found.columns;
                let tags = Word::gather(&found[3], self.places);
                let slots = tags >> TEAM_BITS;
                let teams = tags & Word::splat(LAST_TEAM);
                let has_late_team =
                    self.places.less(self.ends) & teams.equals(Word::splat(LAST_TEAM));
                let entity = Varying::load(
                    #[inline(always)]
                    |column: usize| match column.wrapping_sub(x) {
                        // The search has just had these in the cache.
                        axis @ 0..3 => Word::gather(&found[axis], self.places),
                        _ if Some(column) == const { E::INFO.column_of::<Team>() }
                            && !has_late_team.any() =>
                        {
                            teams
                        }
                        _ => Word::gather(self.view.map_or(&[], |view| view.column(column)), slots),
                    },
                );
                Varying::seen(handles_in(self.view, slots), entity)
            },
        )
    }
}

/// The lanes that have a candidate, and those candidates.
type Candidates<E, I> = (Mask<I>, Varying<Seen<E>, I>);

/// A search for the nearest that passes a filter. It offers a few of the nearest, and more to the
/// lanes that have passed none of those.
pub struct Filtering<'a, E, I: Isa> {
    search: Search<'a, E, I>,
    rounds: Rounds<'a, E, I>,
    attempt: usize,
    slots: [u32; MAX_LANES],
}

impl<E: Entity, I: Isa> Filtering<'_, E, I> {
    /// The next candidates. [`Self::admit`] must follow.
    #[inline(always)]
    pub fn offer(&mut self) -> Option<Candidates<E, I>> {
        loop {
            let lanes = self.rounds.advance();
            if lanes.any() {
                return Some((lanes, self.rounds.item()));
            }
            self.attempt += 1;
            let limit = ATTEMPTS.get(self.attempt).copied();
            if !settle(
                &self.rounds.found,
                &mut self.search.queries,
                &mut self.slots,
                limit,
            ) {
                return None;
            }
            self.rounds = self.search.rounds();
        }
    }

    /// Says which lanes' candidates have passed.
    #[inline(always)]
    pub fn admit(&mut self, lanes: Mask<I>) {
        self.rounds.found.passed.push(lanes.bits());
    }

    /// The nearest that has passed.
    #[inline(always)]
    pub fn nearest(self) -> Varying<Option<Seen<E>>, I> {
        seen_in(self.search.view, Word::load(&self.slots))
    }
}

/// Ends an attempt. It leaves the lanes that need another in `queries`, and says if there are any.
fn settle(
    found: &Scratch,
    queries: &mut Queries,
    slots: &mut [u32; MAX_LANES],
    next_limit: Option<u32>,
) -> bool {
    for lane in set_bits(queries.lanes.into()) {
        let nearest = found.nearest_passed(lane, queries.centre(lane));
        slots[lane] = nearest.map_or(NO_SLOT, |at| found.columns[3][at] >> TEAM_BITS);
        if nearest.is_some() || found.counts[lane] < queries.limits[lane] {
            queries.lanes &= !(1 << lane);
        }
    }
    next_limit.is_some_and(|limit| {
        queries.limits = [limit; MAX_LANES];
        queries.lanes != 0
    })
}
