//! How far a replay has moved what was on screen, so that the renderer can ease it over.

use super::replay_set::ReplaySet;
use crate::present::publish::Misprediction;
use crate::present::{Corrections, Moved};
use crate::schema::{AccessPhase, BLOCK_SLOTS};
use crate::storage::{Location, Store};
use crate::{EntityCacheIndex, Transform};

/// A drawn entity as it was before a replay.
struct PreReplayPose {
    at: Location,
    generation: u32,
    index: Option<EntityCacheIndex>,
    transform: Transform,
    teleported: bool,
}

impl PreReplayPose {
    /// The pose in a slot, as its table has it, unless nothing is drawn there.
    fn of(store: &Store, at: Location, column: usize) -> Option<Self> {
        let block = store.tables[at.table].blocks.get(at.slot / BLOCK_SLOTS);
        let block = block.filter(|block| block.state.enabled.get(at.lane()))?;
        Some(Self {
            at,
            generation: block.identity(at.lane()).1,
            index: store.index_of(at),
            transform: block.read(store.info(at), column, at.lane(), AccessPhase::Between),
            teleported: block.dirty.teleported.get(at.lane()),
        })
    }
}

/// What was on screen before the running replay.
#[derive(Default)]
pub(super) struct PreReplayPoses {
    /// For each table that someone may be looking at, the first column of its `Transform`.
    columns: Vec<Option<usize>>,
    poses: Vec<PreReplayPose>,
}

impl PreReplayPoses {
    /// Before a replay: notes every drawn entity that it is known to run.
    pub fn begin(&mut self, is_watched: bool, sets: &[ReplaySet], store: &Store) {
        self.columns.clear();
        for (number, (table, set)) in store.tables.iter().zip(sets).enumerate() {
            let drawn = table.drawn.filter(|_| is_watched && table.is_simulated());
            self.columns.push(drawn.map(|drawn| drawn.transform));
            match set.in_use {
                true => self.add(number, set.listed.iter().map(|slot| *slot as usize), store),
                false => self.add(number, table.slots(), store),
            }
        }
    }

    /// Notes those of `slots` that `set` has not listed, whose words are still the present's.
    pub fn note(
        &mut self,
        table: usize,
        slots: impl IntoIterator<Item = usize>,
        set: &ReplaySet,
        store: &Store,
    ) {
        self.add(
            table,
            slots.into_iter().filter(|slot| !set.is_listed(*slot)),
            store,
        );
    }

    fn add(&mut self, table: usize, slots: impl Iterator<Item = usize>, store: &Store) {
        if let Some(column) = self.columns[table] {
            let pose = |slot| PreReplayPose::of(store, Location::new(table, slot), column);
            self.poses.extend(slots.filter_map(pose));
        }
    }

    /// After a replay: an entity that is still there has not been spawned anew for the viewer, and
    /// any distance from where it was is a correction.
    pub fn end(&mut self, store: &mut Store, corrections: &mut Corrections) {
        for before in self.poses.drain(..) {
            let at = before.at;
            let column = self.columns[at.table];
            let now = column.and_then(|column| PreReplayPose::of(store, at, column));
            let Some(now) =
                now.filter(|now| now.generation == before.generation && now.index == before.index)
            else {
                continue;
            };
            store
                .block_mut(at)
                .dirty
                .teleported
                .set(at.lane(), before.teleported);
            if now.transform != before.transform && !before.teleported {
                corrections.moved.push(Moved {
                    at,
                    generation: now.generation,
                    error: Misprediction::between(&before.transform, &now.transform),
                });
            }
        }
        corrections.end_replay(store.budgets[1].live);
    }
}
