//! `World`: a `Context`, and the calls that move it through time.

use std::ops::{Deref, DerefMut};

use super::levels::FlowManager;
use crate::base::span::span;
use crate::base::threads::Pool;
use crate::lanes::Simd;
use crate::present::publish::Publisher;
use crate::runtime::{AsHandle, Context};
use crate::schema::{AccessPhase, Phase};
use crate::sim::Period;
use crate::sim::construct::ConstructHook;
use crate::{
    Dt, Entity, EntityCacheIndex, EntityId, Error, Handle, Layout, Relocation, Result, TICK_RATE,
};

/// A simulation, with no window and no clock: it moves when [`step`](Self::step) is called.
///
/// It dereferences to [`Context`], which has the calls that reach its contents.
#[derive(derive_more::Debug)]
#[debug("World {{ tick: {}, entities: {}, .. }}", self.tick(), self.len())]
pub struct World {
    pub(crate) context: Context,
    pub(super) manager: FlowManager,
    /// The tick at which the last Scalar Update ran.
    pub(super) last_frame_tick: u64,
}

impl World {
    pub(super) fn new(context: Context) -> Self {
        Self {
            context,
            manager: FlowManager::default(),
            last_frame_tick: 0,
        }
    }

    /// Runs one tick: 1/512 of a second. [`Stage::PLAN`](crate::Stage::PLAN) lists its stages.
    pub fn step(&mut self) {
        let _span = span!("tick", number = self.tick());
        self.context.capture_urgent();
        self.manage_flow();
        self.begin_travel_if_ordered();
        self.context.run_new_tick();
        self.context.run_overlays();
    }

    /// Runs every `scalar_update` hook once, as for one frame. Their `dt` is the ticks since the
    /// last call, up to one second's.
    pub fn scalar_update(&mut self) {
        self.begin_frame();
        self.end_frame();
    }

    /// Whether it could be saved. It is false only after a panic in a hook that may change simulation
    /// state, which leaves that half changed.
    pub fn is_whole(&self) -> bool {
        let is_in_tick = self.clock.access == AccessPhase::Tick || self.entities.local.are_hidden();
        !is_in_tick && !self.is_replaying() && self.sim.constructs.running.is_none()
    }

    /// The hash of all simulation state. It is the same at every width and thread count and on
    /// every CPU, and costs only what has changed since the last call.
    pub fn hash(&self) -> u64 {
        self.context.state_hash()
    }

    /// Moves entities into the holes that despawns have left, so that sweeps run over full
    /// registers, and frees unused blocks. Handles stay valid.
    ///
    /// Moving changes iteration order, so in determinism mode only local entities move.
    pub fn defragment(&mut self) -> &[Relocation] {
        let store = &mut self.context.entities.store;
        let earlier = store.relocations.len();
        store.defragment(!self.context.env.deterministic, self.context.clock.tick);
        &store.relocations[earlier..]
    }

    /// Every change of an index since the start of the last step, in order. Besides
    /// [`defragment`](Self::defragment), a spawn causes them if half-empty blocks fill an arena.
    pub fn relocations(&self) -> &[Relocation] {
        &self.context.entities.store.relocations
    }

    /// The index of a living entity.
    pub fn cache_index(&self, entity: impl Into<EntityId>) -> Option<EntityCacheIndex> {
        let at = self.entities.locate_any(entity.into()).ok()?;
        self.entities.store.index_of(at)
    }

    /// The indices that each group spans.
    pub fn layout(&self) -> Layout {
        self.context.entities.store.arenas.layout()
    }

    /// The errors of commands and hooks since the last call, such as a spawn into a full world.
    /// The first 64 are kept. They are also logged.
    pub fn take_faults(&mut self) -> Vec<Error> {
        self.context.local.faults.take()
    }

    /// How many entities are alive, local ones included.
    pub fn len(&self) -> usize {
        let [local, simulated] = self.entities.store.budgets;
        local.live + simulated.live
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The instruction set of the sweeps.
    pub fn simd(&self) -> Simd {
        self.context.env.mode.simd
    }

    // Through `DerefMut`, the arguments of these three could not read the world.

    /// As [`Context::spawn`].
    #[inline]
    pub fn spawn<E: Entity>(&mut self, entity: E) -> Result<Handle<E>> {
        self.context.spawn(entity)
    }

    /// As [`Context::despawn`].
    #[inline]
    pub fn despawn(&mut self, entity: impl Into<EntityId>) -> Result<()> {
        self.context.despawn(entity)
    }

    /// As [`Context::update`].
    #[inline(always)]
    pub fn update<H: AsHandle, R>(
        &mut self,
        handle: H,
        change: impl FnOnce(&mut H::Entity) -> R,
    ) -> Result<R> {
        self.context.update(handle, change)
    }
}

impl Deref for World {
    type Target = Context;

    #[inline(always)]
    fn deref(&self) -> &Context {
        &self.context
    }
}

impl DerefMut for World {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Context {
        &mut self.context
    }
}

/// The calls that a program's main loop and its renderer make on a [`World`].
#[easy_ext::ext(Host)]
impl World {
    /// Runs the Scalar Update. It, and all code until [`Self::end_frame`], sees the presses and the
    /// events since the last frame.
    pub fn begin_frame(&mut self) {
        self.context.clock.period = Period::Frame;
        let _span = span!("Scalar Update");
        let context = &mut self.context;
        let since = std::mem::replace(&mut self.last_frame_tick, context.clock.tick);
        let ticks = context.tick().saturating_sub(since).min(TICK_RATE.into());
        context.clock.dt = Dt::new(ticks as u32, context.clock.frames);
        context.retract_discarded();
        context.local.notices.begin_frame();
        context.local.cameras.clear();
        context.local.bursts.expire(context.clock.tick);
        context.clock.access = AccessPhase::Frame;
        context.sweep_phase(Phase::ScalarUpdate);
        context.run_constructs(ConstructHook::ScalarUpdate);
        context.apply_commands();
        context.clock.frames += 1;
        context.clock.access = AccessPhase::Between;
    }

    /// Ends the frame's view of presses and events.
    pub fn end_frame(&mut self) {
        self.context.clock.period = Period::Tick;
        self.context.local.frame_edges.clear();
    }

    /// Hands a frame to the Encoder if it has asked for one, and says whether it had.
    pub fn publish(&mut self, publisher: &mut Publisher) -> bool {
        let context = &mut self.context;
        if publisher.is_acknowledged() {
            context.entities.store.acknowledge();
        }
        let wanted = publisher.is_wanted();
        if wanted {
            let _span = span!("publish");
            publisher.setting.gather(context);
            context.publish_interpolated(publisher);
        }
        wanted
    }

    /// The workers that share the sweeps.
    pub fn pool(&self) -> &Pool {
        &self.context.env.pool
    }
}
