//! What a back end may do to a world. Replays run its tables whole, so in a step it reads and
//! writes them directly.

use super::faults::Faults;
use crate::base::threads::Pool;
use crate::history::History;
use crate::schema::{AccessPhase, BLOCK_SLOTS, Field};
use crate::sim::{Clock, Entities, Env, EventList, Sim, SimView};
use crate::storage::{Block, Location, Plane, Watcher};
use crate::{EntityId, Error, Event, Transform};

/// A world, during its physics step.
pub struct Access<'a> {
    pub(crate) env: &'a Env,
    pub(crate) clock: &'a Clock,
    pub(crate) entities: &'a mut Entities,
    pub(crate) sim: &'a Sim,
    pub(crate) history: Option<&'a History>,
    pub(crate) pending_events: &'a mut [EventList],
    pub(crate) faults: &'a mut Faults,
}

impl Access<'_> {
    /// The running tick.
    pub fn tick(&self) -> u64 {
        self.clock.tick
    }

    /// The workers.
    pub fn pool(&self) -> &Pool {
        &self.env.pool
    }

    /// A tick before which no replay starts, or `None` without history.
    pub fn earliest_replay(&self) -> Option<u64> {
        Some(self.history?.first_keyframe().unwrap_or(self.clock.tick))
    }

    /// Whether a table's entities may be in other slots than their ids.
    pub fn may_move(&self, table: usize) -> bool {
        !self.env.deterministic || !self.entities.store.tables[table].moved.is_empty()
    }

    /// How many slots a table has. Defragmenting frees blocks, and their change marks with them.
    pub fn slots(&self, table: usize) -> usize {
        self.entities.store.tables[table].blocks.len() * BLOCK_SLOTS
    }

    /// Fills `slots` with those that may have changed since [`settle`](Self::settle), or with `all`
    /// every one that is in use, in ascending order.
    pub fn changed_slots(&self, table: usize, all: bool, slots: &mut Vec<usize>) {
        let store = &self.entities.store;
        let info = store.tables[table].info;
        let blocks = &store.tables[table].blocks;
        let in_run = store.arenas.physics_run().filter(|id| id.table == table);
        // A block that has emptied has left the run, but the bodies that it had must still go.
        let emptied = (0..blocks.len()).filter(|at| !all && blocks[*at].rank.is_none());
        // A block's place in the run is local to this world, so they are put in the table's order. The
        // list holds their numbers meanwhile, which spares an allocation.
        slots.clear();
        slots.extend(in_run.map(|id| id.number).chain(emptied));
        slots.sort_unstable();
        let count = slots.len();
        for nth in 0..count {
            let at = slots[nth];
            let block = &blocks[at];
            let mut lanes = block.dirty.since_physics;
            lanes.add(&block.dirty.this_tick);
            if all {
                lanes = block.state.enabled;
            } else if !lanes.any() || !take_marks(block, info.words) {
                continue;
            }
            slots.extend(lanes.lanes().map(|lane| at * BLOCK_SLOTS + lane));
        }
        slots.drain(..count);
    }

    /// Declares that the back end knows all of a table as it is now.
    pub fn settle(&mut self, table: usize) {
        let table = &mut self.entities.store.tables[table];
        for block in &mut table.blocks {
            block.dirty.since_physics = Plane::EMPTY;
            if block.touched {
                take_marks(block, table.info.words);
            }
        }
    }

    /// The entity in a slot, if that is Active or about to be.
    pub fn active_at(&self, at: Location) -> Option<EntityId> {
        let is_active = self.entities.store.block(at).state.enabled.get(at.slot);
        is_active.then(|| self.entities.store.entity_at(at))
    }

    /// Where a living entity is.
    pub fn locate(&self, entity: EntityId) -> Option<Location> {
        self.entities.locate_any(entity).ok()
    }

    /// The value that starts at `column`.
    #[inline]
    pub fn read<T: Field>(&self, at: Location, column: usize) -> T {
        let block = self.entities.store.block(at);
        T::from_words(column, &mut |column| block.word(column, at.lane()))
    }

    /// Writes the value that starts at `column`, marking only what that changes.
    #[inline]
    pub fn write<T: Field>(&mut self, at: Location, column: usize, value: &T) {
        debug_assert!(
            self.history.is_none_or(|it| !it.is_partial(at.table)),
            "only a table that runs whole may skip the barrier"
        );
        let block = self.entities.store.block_mut(at);
        value.to_words(column, &mut |column, word| {
            block.write_word(column, at.lane(), word)
        });
    }

    /// The `Transform` of an entity of any type.
    pub fn transform(&self, entity: EntityId) -> Option<Transform> {
        let Self {
            env, clock, sim, ..
        } = *self;
        let store = &self.entities.store;
        let at = self.locate(entity)?;
        let column = store.info(at).column_of::<Transform>()?;
        // A body's parent may be of a type that a replay runs only in part.
        let partial = self.history.filter(|history| history.is_partial(at.table));
        let elsewhere = partial.and_then(|it| it.elsewhere(at, store, SimView { env, clock, sim }));
        let (block, lane) = elsewhere
            .as_ref()
            .map_or((store.block(at), at.lane()), |(block, lane)| (block, *lane));
        Some(block.read(store.info(at), column, lane, AccessPhase::Between))
    }

    /// Every simulated entity that has a parent.
    pub fn attached(&self) -> impl Iterator<Item = EntityId> {
        (self.sim.links.iter()).map(|(link, _)| link.child)
    }

    /// A number that changes whenever an entity gets another parent, or none. It is local.
    pub fn attachments_revision(&self) -> u64 {
        self.sim.links.revision()
    }

    /// An entity's parent, which may have just been despawned, and its offset in that one's frame.
    pub fn parent(&self, child: EntityId) -> Option<(EntityId, Transform)> {
        self.sim.links.get(child)
    }

    /// The events that [`BackendInfo::request`](crate::physics_backend::BackendInfo::request)
    /// names, of each tick since the last step.
    pub fn requests<T: Event>(&self) -> impl Iterator<Item = T> + use<T> {
        let at = T::slot().index();
        self.sim.backlog.events[at]
            .iter()
            .chain(self.sim.events[at].iter())
    }

    /// Sets or clears `Flags::ASLEEP`.
    pub fn set_asleep(&mut self, at: Location, is_asleep: bool) {
        let block = self.entities.store.block_mut(at);
        let lane = at.lane();
        if block.state.asleep.get(lane) != is_asleep {
            block.state.asleep.set(lane, is_asleep);
            block.reshape(lane / 64, 1 << (lane % 64));
        }
    }

    /// Emits an event, after the constructs' so far.
    pub fn emit<T: Event>(&mut self, event: T) {
        self.pending_events[T::slot().index()].push_value(&event);
    }

    /// Reports a fault of this tick.
    pub fn report(&mut self, fault: String) {
        self.faults.report(self.clock.tick, Error::Physics(fault));
    }
}

/// Whether anything in a block has been written since the last call.
fn take_marks(block: &Block, columns: usize) -> bool {
    (0..columns).fold(block.take_reshaped(Watcher::Physics), |any, column| {
        any | block.take_changed(column, Watcher::Physics)
    })
}
