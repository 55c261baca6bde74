//! How far a replay has moved what was on screen, so that the renderer can ease it over.

use crate::present::publish::Misprediction;
use crate::schema::AccessPhase;
use crate::storage::BLOCK_SLOTS;
use crate::{Context, EntityCacheIndex, Transform};

/// A drawn entity as it was before a replay.
pub(crate) struct PreReplayPose {
    at: (usize, usize),
    generation: u32,
    index: Option<EntityCacheIndex>,
    transform: Transform,
    teleported: bool,
}

/// An entity that a replay has moved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moved {
    /// Its table and slot.
    pub at: (usize, usize),
    pub generation: u32,
    pub error: Misprediction,
}

/// What replays have done since the last publish.
#[derive(Default)]
pub(crate) struct Corrections {
    has_replayed: bool,
    /// Each entity's are oldest first.
    moved: Vec<Moved>,
}

impl Corrections {
    /// What has moved, or `None` if no replay has run.
    pub fn since_publish(&self) -> Option<&[Moved]> {
        self.has_replayed.then_some(&self.moved)
    }

    pub fn clear(&mut self) {
        self.has_replayed = false;
        self.moved.clear();
    }

    /// Leaves one for each slot: the sum of its latest tenant's.
    fn merge(&mut self) {
        self.moved.sort_by_key(|moved| moved.at);
        self.moved.dedup_by(|later, kept| {
            if (later.at, later.generation) == (kept.at, kept.generation) {
                kept.error.add(&later.error);
            } else if later.at == kept.at {
                *kept = *later;
            }
            later.at == kept.at
        });
    }
}

impl Context {
    /// The transform in a slot, as its table has it, if anyone may be looking at that.
    fn sight(&self, at: (usize, usize), column: usize) -> Option<PreReplayPose> {
        let (table, lane) = (&self.store.tables[at.0], at.1 % BLOCK_SLOTS);
        let block = table
            .blocks
            .get(at.1 / BLOCK_SLOTS)
            .filter(|block| block.state.enabled.get(lane))?;
        Some(PreReplayPose {
            at,
            generation: block.identity(lane).1,
            index: self.store.index_of(at.0, at.1),
            transform: block.read(table.info, column, lane, AccessPhase::Between),
            teleported: block.dirty.teleported.get(lane),
        })
    }

    fn watched_column(&self, table: usize) -> Option<usize> {
        let table = self.store.is_watched.then(|| &self.store.tables[table])?;
        Some(
            table
                .info
                .drawn_columns()
                .filter(|_| table.is_simulated())?
                .0,
        )
    }

    /// Before a replay: notes every drawn entity that it is known to run.
    pub(crate) fn begin_poses(&mut self) {
        for table in 0..self.store.tables.len() {
            let Some(column) = self.watched_column(table) else {
                continue;
            };
            if self.is_partial(table) {
                let slots = std::mem::take(&mut self.history_mut().set[table].slots);
                self.add_poses(|this, list| {
                    list.extend(
                        slots
                            .iter()
                            .filter_map(|slot| this.sight((table, *slot as usize), column)),
                    )
                });
                self.history_mut().set[table].slots = slots;
            } else {
                self.note_poses(table);
            }
        }
    }

    /// Notes the entities of a table that are not in its replay set, whose words are still the present's.
    pub(crate) fn note_poses(&mut self, table: usize) {
        if let Some(column) = self.watched_column(table) {
            self.add_poses(|this, list| {
                let untouched = this.store.tables[table]
                    .slots()
                    .filter(|slot| !this.has_row((table, *slot)));
                list.extend(untouched.filter_map(|slot| this.sight((table, slot), column)));
            });
        }
    }

    /// Notes one entity, unless it is in its table's replay set.
    pub(crate) fn note_pose(&mut self, at: (usize, usize)) {
        if let Some(column) = self.watched_column(at.0).filter(|_| !self.has_row(at)) {
            self.add_poses(|this, list| list.extend(this.sight(at, column)));
        }
    }

    fn has_row(&self, (table, slot): (usize, usize)) -> bool {
        self.history
            .as_ref()
            .is_some_and(|history| history.set[table].row_of(slot).is_some())
    }

    fn add_poses(&mut self, add: impl FnOnce(&Self, &mut Vec<PreReplayPose>)) {
        let mut poses = std::mem::take(&mut self.history_mut().poses);
        add(self, &mut poses);
        self.history_mut().poses = poses;
    }

    /// After a replay: an entity that is still there has not been spawned anew for the viewer, and
    /// any distance from where it was is a correction.
    pub(crate) fn end_poses(&mut self) {
        let mut poses = std::mem::take(&mut self.history_mut().poses);
        let mut column = (usize::MAX, 0);
        for before in poses.drain(..) {
            if column.0 != before.at.0 {
                column = (
                    before.at.0,
                    self.watched_column(before.at.0).unwrap_or_default(),
                );
            }
            let now = self.sight(before.at, column.1);
            let Some(now) =
                now.filter(|now| (now.generation, now.index) == (before.generation, before.index))
            else {
                continue;
            };
            let (table, slot) = now.at;
            self.store.tables[table].blocks[slot / BLOCK_SLOTS]
                .dirty
                .teleported
                .set(slot, before.teleported);
            if now.transform != before.transform && !before.teleported {
                self.store.corrections.moved.push(Moved {
                    at: now.at,
                    generation: now.generation,
                    error: Misprediction::between(&before.transform, &now.transform),
                });
            }
        }
        let corrections = &mut self.store.corrections;
        corrections.has_replayed = true;
        // With no frame taking them, they would pile up.
        if corrections.moved.len() > 2 * self.store.budgets[1].live {
            corrections.merge();
        }
        self.history_mut().poses = poses;
    }
}
