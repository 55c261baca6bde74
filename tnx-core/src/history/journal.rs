//! Calls made between steps, kept as what they changed so that a replay can repeat them.
//!
//! A closure cannot be kept, so a write is found by comparing its target with a copy from before.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::renames::Renames;
use crate::schema::AccessPhase;
use crate::sim::construct::ConstructKey;
use crate::sim::grid::Cells;
use crate::storage::BLOCK_SLOTS;
use crate::{Context, EntityId, Flags, Rng, Transform};

pub(crate) enum Call {
    Spawn {
        entity: EntityId,
        enabled: bool,
        words: Box<[u32]>,
    },
    Despawn(EntityId),
    Write {
        entity: EntityId,
        column: usize,
        word: u32,
    },
    SetFlags {
        entity: EntityId,
        flags: Flags,
        on: bool,
    },
    Attach {
        child: EntityId,
        to: Option<(EntityId, Transform)>,
    },
    Share {
        kind: usize,
        words: Box<[u32]>,
    },
    ShareGrid {
        kind: usize,
        grid: Option<Arc<Cells>>,
    },
    Emit {
        kind: usize,
        words: Box<[u32]>,
    },
    Create(ConstructKey),
    Destroy(ConstructKey),
    /// The fields that changed, by their place in the construct.
    SetFields {
        construct: ConstructKey,
        fields: Vec<(usize, Vec<u32>)>,
    },
    SetRng(Rng),
}

/// So many rows stay in the cache until they are compared.
const MAX_WATCHES: usize = 256;

/// The targets of this gap's calls, as they were before.
#[derive(Default)]
pub(crate) struct Journal {
    /// The table and handle of each entity, which may be listed more than once.
    entities: Vec<(usize, EntityId)>,
    /// Their rows, end to end.
    rows: Vec<u32>,
    constructs: BTreeMap<ConstructKey, Vec<Vec<u32>>>,
    grids: Vec<usize>,
    pub rng: Option<Rng>,
    /// Set inside a call that is kept whole, whose writes it will repeat by itself.
    paused: bool,
}

impl Context {
    /// The journal, if calls are being kept now. Before the first keyframe there is no need.
    fn journal(&mut self) -> Option<&mut Journal> {
        let history = self.history.as_deref_mut()?;
        let keeps = self.access == AccessPhase::Between
            && !history.replaying
            && !history.keyframes.is_empty();
        (keeps && !history.journal.paused && !history.record(self.tick).opaque)
            .then_some(&mut history.journal)
    }

    /// Keeps a call that has changed simulation state, if it was made between steps.
    #[inline]
    pub(crate) fn keep_call(&mut self, call: impl FnOnce(&Self) -> Call) {
        if self.history.is_some() && self.journal().is_some() {
            let (call, tick) = (call(self), self.tick);
            self.history_mut().record_mut(tick).calls.push(call);
        }
    }

    /// Does `work`, and keeps `call` in place of the writes that it makes.
    pub(crate) fn keep_whole_call(&mut self, call: Option<Call>, work: impl FnOnce(&mut Self)) {
        let Some(call) = call.filter(|_| self.journal().is_some()) else {
            return work(self);
        };
        self.keep_writes();
        self.keep_call(|_| call);
        self.history_mut().journal.paused = true;
        work(self);
        self.history_mut().journal.paused = false;
    }

    /// Makes this gap's calls unrepeatable: a rollback can reach the ticks on both sides of them,
    /// but no correction can come before them.
    pub(crate) fn keep_opaque_call(&mut self) {
        let tick = self.tick;
        if let Some(history) = &mut self.history {
            history.record_mut(tick).opaque = true;
        }
    }

    /// Remembers an entity that is about to be written.
    pub(crate) fn watch_entity(&mut self, (number, slot): (usize, usize)) {
        if self.journal().is_none() {
            return;
        }
        let (table, Some(history)) = (&self.store.tables[number], &mut self.history) else {
            return;
        };
        let Journal { entities, rows, .. } = &mut history.journal;
        let watched = (number, table.entity_at(slot));
        if entities.last() != Some(&watched) {
            entities.push(watched);
            let block = &table.blocks[slot / BLOCK_SLOTS];
            rows.extend((0..table.info.words).map(|column| block.word(column, slot % BLOCK_SLOTS)));
        }
    }

    /// Before a write to one entity: keeps the earlier writes if many are waiting to be compared.
    pub(crate) fn limit_watches(&mut self) {
        if self
            .journal()
            .is_some_and(|journal| journal.entities.len() >= MAX_WATCHES)
        {
            self.keep_writes();
        }
    }

    /// Remembers a construct that is about to be called, or with `created` one that is new.
    pub(crate) fn watch_construct(&mut self, construct: ConstructKey, created: bool) {
        if self
            .journal()
            .is_some_and(|journal| !journal.constructs.contains_key(&construct))
        {
            let fields = if created {
                Vec::new()
            } else {
                self.constructs.fields(construct)
            };
            self.history_mut()
                .journal
                .constructs
                .insert(construct, fields);
        }
    }

    /// Remembers that a type's grid is about to be replaced.
    pub(crate) fn watch_grid(&mut self, kind: usize) {
        if let Some(journal) = self
            .journal()
            .filter(|journal| !journal.grids.contains(&kind))
        {
            journal.grids.push(kind);
        }
    }

    fn keep_writes(&mut self) {
        let Some(history) = self.history.as_deref_mut() else {
            return;
        };
        let mut calls = std::mem::take(&mut history.record_mut(self.tick).calls);
        let mut rows = &history.journal.rows[..];
        for (table, entity) in history.journal.entities.drain(..) {
            let table = &self.store.tables[table];
            let before = rows.split_off(..table.info.words).unwrap_or_default();
            let Some(slot) = table.slot_of(entity.id, entity.generation) else {
                continue;
            };
            let word = |column| table.blocks[slot / BLOCK_SLOTS].word(column, slot % BLOCK_SLOTS);
            // Part of a handle or of a rotation would be a value that nobody wrote.
            table.info.shape.each_whole_value(0, &mut |columns, _| {
                if columns
                    .clone()
                    .any(|column| word(column) != before[column] && !table.info.is_local(column))
                {
                    calls.extend(columns.map(|column| Call::Write {
                        entity,
                        column,
                        word: word(column),
                    }));
                }
            });
        }
        history.journal.rows.clear();
        history.record_mut(self.tick).calls = calls;
    }

    /// Turns all that is being watched into calls.
    pub(crate) fn close_journal(&mut self) {
        let rng = self.rng;
        let journal = &mut self.history_mut().journal;
        let (constructs, grids) = (
            std::mem::take(&mut journal.constructs),
            std::mem::take(&mut journal.grids),
        );
        if journal.rng.replace(rng) != Some(rng) {
            self.keep_call(|_| Call::SetRng(rng));
        }
        self.keep_writes();
        for (construct, before) in constructs {
            let mut fields: Vec<_> = self
                .constructs
                .fields(construct)
                .into_iter()
                .enumerate()
                .collect();
            fields.retain(|(at, words)| before.get(*at) != Some(words));
            if !fields.is_empty() {
                self.keep_call(|_| Call::SetFields { construct, fields });
            }
        }
        for kind in grids {
            self.keep_call(|this| Call::ShareGrid {
                kind,
                grid: this.shared.values[kind].grids.latest().cloned(),
            });
        }
    }

    /// Repeats the calls before this tick. One that fails now, as its target is gone, does nothing.
    pub(crate) fn repeat_calls(&mut self, renames: &mut Renames) {
        let tick = self.tick;
        let record = self.history_mut().record_mut(tick);
        record.touched.clear();
        let mut calls = std::mem::take(&mut record.calls);
        for at in 0..calls.len() {
            // The two words of a handle are written one after the other.
            if let [
                Call::Write { word: slot, .. },
                Call::Write {
                    word: generation, ..
                },
                ..,
            ] = &mut calls[at..]
            {
                [*slot, *generation] = renames.of([*slot, *generation]);
            }
            self.repeat(&mut calls[at], renames);
        }
        self.history_mut().record_mut(tick).calls = calls;
    }

    fn repeat(&mut self, call: &mut Call, renames: &mut Renames) -> Option<()> {
        match call {
            Call::Spawn {
                entity,
                enabled,
                words,
            } => {
                let table = self.store.table_by_key(entity.key)?;
                match self.spawn_by_call(table, renames.words(words), *enabled) {
                    Ok(spawned) => renames.add_entity(entity, spawned),
                    // Its number must not pass to the next.
                    Err(_) => _ = self.serials.next_entity(0),
                }
            }
            Call::Despawn(entity) => self.despawn(renames.entity(entity)).ok()?,
            Call::Write {
                entity,
                column,
                word,
            } => {
                let at = self.locate_any(renames.entity(entity)).ok()?;
                self.block_mut(at)
                    .write_word(*column, at.1 % BLOCK_SLOTS, *word);
            }
            Call::SetFlags { entity, flags, on } => {
                let at = self.locate_remains(renames.entity(entity))?;
                self.write_flags(at, *flags, *on);
            }
            Call::Attach {
                child,
                to: Some((parent, offset)),
            } => {
                self.attach(renames.entity(child), renames.entity(parent), *offset)
                    .ok()?;
            }
            Call::Attach { child, to: None } => self.detach(renames.entity(child)).ok()?,
            Call::Share { kind, words } => self.share_words(*kind, |put| {
                renames
                    .words(words)
                    .iter()
                    .enumerate()
                    .for_each(|(at, word)| put(at, *word))
            }),
            Call::ShareGrid { kind, grid } => {
                let due = self.due_tick(*kind);
                *self.shared.values[*kind].grids.place(due, self.tick) = grid.clone();
            }
            Call::Emit { kind, words } => self.events.simulated[*kind].push(renames.words(words)),
            Call::Create(construct) => {
                let slot = self.constructs.add_blank(construct.0, self.tick).ok()?;
                renames.add_construct(construct, self.number_construct(construct.0, slot));
            }
            Call::Destroy(construct) => {
                for entity in self.constructs.viewed(renames.construct(construct)) {
                    let _ = self.despawn(entity);
                }
                self.constructs.discard(*construct, self.tick)?;
            }
            Call::SetFields { construct, fields } => {
                let construct = renames.construct(construct);
                for (_, words) in &mut *fields {
                    renames.words(words);
                }
                self.constructs.set_fields(construct, fields)?;
            }
            Call::SetRng(rng) => self.rng = *rng,
        }
        Some(())
    }
}
