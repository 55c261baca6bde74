//! Commits a record, on every peer and in every run of its tick. All of it is checked first, so a
//! malformed one changes nothing.

use super::values::{is_value, spawned_row, written_words};
use crate::runtime::parts::{Change, ConstructName, words_of};
use crate::schema::Reader;
use crate::sim::construct::ConstructInfo;
use crate::sim::orders::Role;
use crate::sim::synced::Synced;
use crate::storage::Location;
use crate::{Context, EntityId, Error, Flags, Result};

/// Stands for the record among those who spawn. No type has this key.
const SPAWNER: u64 = 1;
/// How many of the latest spawns the authority can find by their tickets.
const MAX_TICKETS: usize = 1 << 16;

/// A change that fits the schema.
enum Checked<'a> {
    Spawn(usize, u64, Vec<u32>),
    Write(EntityId, Vec<(usize, u32)>),
    Despawn(EntityId),
    Emit(usize, &'a [u32]),
    Field(ConstructName, u32, &'a [u32]),
}

impl Context {
    pub(crate) fn commit_record(&mut self, bytes: &[u8]) {
        if let Err(cause) = words_of(bytes).and_then(|words| self.commit_words(&words)) {
            let refusal = Error::malformed("record, which is ignored", cause);
            self.local.faults.report(self.clock.tick, refusal);
        }
    }

    fn commit_words(&mut self, record: &[u32]) -> Result<(), String> {
        if self.is_deciding() {
            let horizon = self.history.as_ref().map_or(u64::MAX, |kept| kept.horizon);
            self.ingress.outbox.settle(record, self.clock.tick, horizon);
        }
        let mut rest = Reader::new(record);
        let mut changes = Vec::new();
        while !rest.is_empty() {
            changes.push(self.check_change(Change::take(&mut rest)?)?);
        }
        for change in changes {
            let committed = self.commit_change(change);
            self.or_fault(committed);
        }
        Ok(())
    }

    fn check_change<'a>(&mut self, change: Change<'a>) -> Result<Checked<'a>, String> {
        let unknown = |what, key: u32| format!("no simulated {what} has the key {key:#010x}");
        let misfit = |name: &str| format!("its words do not fit a `{name}`");
        let table = |key| {
            let table = self.entities.store.table_by_key(key);
            let found = table.map(|table| (table, self.entities.store.tables[table].info));
            let simulated = found.filter(|(_, info)| info.tier.is_simulated());
            simulated.ok_or_else(|| unknown("entity", key))
        };
        Ok(match change {
            Change::Spawn { key, ticket, words } => {
                let (table, info) = table(key)?;
                let row = spawned_row(info, words).ok_or_else(|| misfit(info.name))?;
                Checked::Spawn(table, ticket, row)
            }
            Change::Write { entity, values } => {
                let (_, info) = table(entity.key)?;
                let words = written_words(info, values).ok_or_else(|| misfit(info.name))?;
                Checked::Write(entity, words)
            }
            Change::Despawn(entity) => table(entity.key).map(|_| Checked::Despawn(entity))?,
            Change::Emit { key, words } => {
                let events = &self.env.registry.events;
                let kind = events
                    .iter()
                    .position(|(declared, _)| declared.key == key)
                    .ok_or_else(|| unknown("event", key))?;
                if !is_value(events[kind].1, words) {
                    return Err(misfit(events[kind].0.name));
                }
                Checked::Emit(kind, words)
            }
            Change::Field {
                construct,
                field,
                words,
            } => {
                let mut types = ConstructInfo::all().iter();
                let info = types
                    .find(|info| info.key == construct[0] && info.is_networked)
                    .ok_or_else(|| unknown("construct with synced fields", construct[0]))?;
                let accepted = self.with_field(construct, field, |field| field.acceptor()(words));
                if accepted.is_some_and(|accepted| accepted != Some(true)) {
                    return Err(misfit(info.name));
                }
                Checked::Field(construct, field, words)
            }
        })
    }

    /// Gives nothing if the construct is gone, and nothing inside if it lacks that field.
    fn with_field<R>(
        &mut self,
        construct: ConstructName,
        field: u32,
        mut work: impl FnMut(&mut dyn Synced) -> R,
    ) -> Option<Option<R>> {
        let mut next = 0;
        let mut result = None;
        self.sim
            .constructs
            .networked(construct)?
            .fields(&mut |_, synced| {
                if next == field {
                    result = Some(work(synced));
                }
                next += 1;
            });
        Some(result)
    }

    /// Its target may have gone since it was staged, which is no fault.
    fn commit_change(&mut self, change: Checked<'_>) -> Result<()> {
        match change {
            Checked::Spawn(table, ticket, row) => {
                let entity = self.spawn_for(SPAWNER, table, &row, true)?;
                self.write_flags(
                    Location::new(table, entity.id as usize),
                    Flags::REPLICATED,
                    true,
                );
                if self.ingress.role != Role::Client && !self.ingress.orders.were_given {
                    self.ingress.outbox.spawned.insert(ticket, entity);
                    if self.ingress.outbox.spawned.len() > MAX_TICKETS {
                        self.ingress.outbox.spawned.pop_first();
                    }
                }
            }
            Checked::Write(entity, words) => {
                if let Ok(at) = self.entities.locate_any(entity) {
                    let block = self.block_mut(at);
                    for (column, word) in words {
                        block.write_word(column, at.lane(), word);
                    }
                }
            }
            Checked::Despawn(entity) => {
                if let Ok(at) = self.entities.locate_any(entity) {
                    self.write_flags(at, Flags::NET_CONFIRMED_DEAD, true);
                    self.despawn(entity)?;
                }
            }
            Checked::Emit(kind, words) => self.local.pending_events[kind].push(words),
            Checked::Field(construct, field, words) => {
                let committed = self.with_field(construct, field, |field| field.commit(words));
                return committed.flatten().unwrap_or(Ok(()));
            }
        }
        Ok(())
    }
}
