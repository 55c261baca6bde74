//! How constructs are created, found, called and destroyed.

use super::{Construct, ConstructId};
use crate::history::Call;
use crate::schema::{AccessPhase, ViewSlot};
use crate::sim::construct::{ConstructKey, insert};
use crate::{Context, Error, Result, Rng};

/// How deeply `create`, `call` and `destroy` may run inside each other.
const MAX_DEPTH: u32 = 64;

impl Context {
    fn check_depth<C: Construct>(&self) -> Result<()> {
        if self.sim.constructs.depth < MAX_DEPTH {
            return Ok(());
        }
        let what = format!(
            "a `{}` inside other creations, calls and destructions",
            C::NAME
        );
        Err(Error::overflow(
            what,
            MAX_DEPTH as usize,
            "continue in a later tick",
        ))
    }

    fn nested<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        self.sim.constructs.depth += 1;
        let result = work(self);
        self.sim.constructs.depth -= 1;
        result
    }

    /// Adds a construct to the world. Each unbound `View` gets a default entity, and then
    /// `post_initialize` runs. Its other hooks start with the next tick.
    ///
    /// # Errors
    ///
    /// If there is no room for its entities, in which case none is spawned, if a view is
    /// stale, or in Scalar Update.
    pub fn create<C: Construct>(&mut self, mut construct: C) -> Result<ConstructId<C>> {
        self.check_may_simulate(|| format!("creating a `{}`", C::NAME))?;
        self.check_depth::<C>()?;
        let mut unbound = 0;
        let mut room = Ok(());
        construct.visit_views(None, &mut |view| {
            if room.is_err() {
                return;
            }
            if view.entity.generation == 0 {
                unbound += 1;
                room = self.entities.store.check_room(view.info, unbound);
            } else {
                room = self.entities.locate_any(view.entity).map(drop);
            }
        });
        room?;
        let pool = self.sim.constructs.pool_mut::<C>();
        let slot = pool.claim(self.clock.tick, self.clock.access == AccessPhase::Tick)?;
        debug_assert_eq!(pool.info.key, C::KEY, "kinds go by name");
        let key = self.number_construct(C::slot().index(), slot);
        construct.visit_views(None, &mut |view| self.fill_view(view));

        let pool = self.sim.constructs.pool_mut::<C>();
        let id = ConstructId::new(slot, pool.slots[slot].generation);
        insert(pool.values.typed_mut(), slot, construct);
        self.keep_call(|| Call::Create(key));
        self.watch_construct(key, true);
        // This one is new, even if the construct that creates it is being loaded.
        let loading = std::mem::replace(&mut self.sim.constructs.loading, false);
        self.nested(|this| super::run::initialize::<C>(this, slot));
        self.sim.constructs.loading = loading;
        Ok(id)
    }

    /// Gives a construct that a call has just made its generation.
    pub(crate) fn number_construct(&mut self, kind: usize, slot: usize) -> ConstructKey {
        let is_numbered = self.numbers_calls();
        let generation = &mut self.sim.constructs.pools[kind].slots[slot].generation;
        if is_numbered {
            *generation = self.sim.serials.next_construct(*generation);
        }
        ConstructKey::new(kind, slot, *generation)
    }

    /// Gives an unbound view a default entity. If there is no room it stays unbound, as a fault.
    pub(super) fn fill_view(&mut self, view: &mut ViewSlot<'_>) {
        if view.entity.generation != 0 {
            return;
        }
        let spawned = self.spawn_by_call(view.table, &view.info.shape.default_words(), true);
        view.entity = self.or_fault(spawned).unwrap_or_default();
    }

    /// Destroys a construct: `pre_destroy` runs, and the entities of its `View`s are despawned. If
    /// it is running, as when it destroys itself, that happens when it returns.
    ///
    /// # Errors
    ///
    /// If the id is stale, or in Scalar Update.
    pub fn destroy<C: Construct>(&mut self, id: ConstructId<C>) -> Result<()> {
        self.check_may_simulate(|| format!("destroying a `{}`", C::NAME))?;
        let slot = self.sim.constructs.slot_of(id)?;
        self.check_depth::<C>()?;
        self.sim.constructs.pool_mut::<C>().slots[slot].doomed = true;
        self.nested(|this| this.with_construct(slot, |_: &mut C, _, _| ()));
        Ok(())
    }

    /// Sends a construct a message: runs `message` on it at once, and returns the answer, as in
    /// `ctx.call(game, |game, ctx| game.add_score(10, ctx))?`.
    ///
    /// # Errors
    ///
    /// If the id is stale, if that construct is running already (it is the caller, or has called
    /// the caller), or in Scalar Update.
    pub fn call<C: Construct, R>(
        &mut self,
        id: ConstructId<C>,
        message: impl FnOnce(&mut C, &mut Self) -> R,
    ) -> Result<R> {
        self.check_may_simulate(|| format!("a call that may change a `{}`", C::NAME))?;
        let slot = self.sim.constructs.slot_of(id)?;
        let key = ConstructKey::new(C::slot().index(), slot, id.generation());
        self.watch_construct(key, false);
        self.check_depth::<C>()?;
        let answer = self
            .nested(|this| this.with_construct(slot, |construct, ctx, _| message(construct, ctx)));
        answer.ok_or_else(|| Error::Running(format!("{id:?}")))
    }

    /// A construct, unless the id is stale or that construct is running.
    pub fn construct<C: Construct>(&self, id: ConstructId<C>) -> Option<&C> {
        let slot = self.sim.constructs.slot_of(id).ok()?;
        self.sim.constructs.pool::<C>().values.typed::<C>()[slot].as_deref()
    }

    /// Each construct of type `C` that is not running, in the order in which their hooks run.
    pub fn constructs<C: Construct>(&self) -> impl Iterator<Item = (ConstructId<C>, &C)> {
        let pool = self.sim.constructs.pool::<C>();
        pool.living().filter_map(|(slot, generation)| {
            Some((
                ConstructId::new(slot, generation),
                pool.values.typed::<C>()[slot].as_deref()?,
            ))
        })
    }

    /// The first construct of type `C`: the way to reach one of which there is only one.
    pub fn find<C: Construct>(&self) -> Option<ConstructId<C>> {
        let (slot, generation) = self.sim.constructs.pool::<C>().living().next()?;
        Some(ConstructId::new(slot, generation))
    }

    /// The id of the running construct: in a part's hook, that of its outermost owner. Where no
    /// `C` is running, the id is stale. Inside `#[construct] impl`, `C` is filled in as `Self`.
    pub fn this<C: Construct>(&self) -> ConstructId<C> {
        let running = self.sim.constructs.running;
        let running = running.filter(|running| running.key == C::KEY);
        running.map_or_else(ConstructId::default, |running| {
            ConstructId::new(running.slot, running.generation)
        })
    }

    /// Whether `post_initialize` is running because a save has been loaded, in which case all that
    /// it spawned the first time is in the world already.
    pub fn is_loading(&self) -> bool {
        self.sim.constructs.loading
    }

    /// A random stream. In a hook it is that run's own, which follows from the world's seed, the
    /// construct and the tick. Between steps it is the world's.
    pub fn rng(&mut self) -> &mut Rng {
        let time = if self.clock.access == AccessPhase::Frame {
            self.clock.frames
        } else {
            self.clock.tick
        };
        let Some(stream) = &mut self.sim.constructs.stream else {
            return &mut self.sim.rng;
        };
        let owner = stream.owner;
        let hook = stream.hook as u32;
        let keys = [
            owner.key,
            hook,
            time as u32,
            (time >> 32) as u32,
            owner.slot as u32,
            owner.generation,
        ];
        stream
            .rng
            .get_or_insert_with(|| keys.into_iter().fold(Rng::new(self.sim.seed), Rng::fork))
    }
}
