//! Drives a replay: the same ticks as before, each followed by the calls that came after it.

use super::barrier::NEEDS_HISTORY;
use crate::Context;
use crate::base::span::span;
use crate::history::{Call, Purpose, Renames, RunningReplay};
use crate::sim::SimView;
use crate::sim::orders::Role;

/// What a correction cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replayed {
    /// The ticks that ran again, from the keyframe on. It is 0 if no input that a tick read differed.
    pub ticks: u64,
    /// The entities that ran again. The others could not have been affected.
    pub entities: usize,
}

impl Context {
    /// Runs the ticks from the keyframe at or before `from` until `until`. `observe` sees the world
    /// as each later step finds it.
    pub(crate) fn replay(
        &mut self,
        from: u64,
        until: u64,
        purpose: Purpose,
        observe: &mut dyn FnMut(&Self),
    ) -> Replayed {
        let _span = span!("replay", from, until);
        if let Some((history, entities, now)) = self.timeline() {
            history.close_journal(&entities.store, now);
        }
        let _field_work = self.start_field_work();
        self.hold_staged();
        let mut replay = self.begin_replay(from, purpose);
        let is_client = self.ingress.role == Role::Client;
        while self.clock.tick < until {
            self.run_tick();
            self.repeat_calls(&mut replay.renames);
            if let Some((history, entities, now)) = self.timeline() {
                history.recapture(&mut replay, entities, now, is_client);
            }
            observe(self);
        }
        let history = self.history.as_mut().expect(NEEDS_HISTORY);
        let entities = history.end_replay(&replay, &mut self.entities.store, &self.sim);
        let renames = &replay.renames;
        self.sim
            .constructs
            .reinstate_removed(|mut key| renames.construct(&mut key));
        if !renames.is_empty() {
            self.rename_parents(|mut parent| renames.entity(&mut parent));
        }
        self.reattach_orphans();
        let history = self.history.as_mut().expect(NEEDS_HISTORY);
        history.report_corrections(&mut self.entities.store, &mut self.local.corrections);
        Replayed {
            ticks: until - replay.start,
            entities,
        }
    }

    fn begin_replay(&mut self, from: u64, purpose: Purpose) -> RunningReplay {
        let Self { sim, physics, .. } = self;
        let entities = &mut self.entities;
        let history = self.history.as_mut().expect(NEEDS_HISTORY);
        let now = SimView::new(&self.env, &self.clock, sim);
        let is_watched = self.local.corrections.is_watched;
        // Physics reads and writes its tables directly, past the barrier.
        let runs_whole = |table| physics.watches(table);
        let replay =
            history.plan_replay(from, purpose, &entities.store, now, is_watched, runs_whole);
        sim.constructs.keep_removed(purpose != Purpose::Rollback);
        history.rewind(&replay, entities, sim, &mut self.clock);
        physics.rewind(sim, purpose == Purpose::FullCorrection);
        replay
    }

    /// Repeats the calls before this tick. One that fails now, as its target is gone, does nothing.
    fn repeat_calls(&mut self, renames: &mut Renames) {
        let tick = self.clock.tick;
        let mut calls = self.history_mut().take_calls(tick);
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
        *self.history_mut().calls_mut(tick) = calls;
    }

    fn repeat(&mut self, call: &mut Call, renames: &mut Renames) -> Option<()> {
        match call {
            Call::Spawn {
                entity,
                enabled,
                words,
            } => {
                let table = self.entities.store.table_by_key(entity.key)?;
                match self.spawn_by_call(table, renames.words(words), *enabled) {
                    Ok(spawned) => renames.add_entity(entity, spawned),
                    // Its number must not pass to the next.
                    Err(_) => _ = self.sim.serials.next_entity(0),
                }
            }
            Call::Despawn(entity) => self.despawn(renames.entity(entity)).ok()?,
            Call::Write {
                entity,
                column,
                word,
            } => {
                let at = self.entities.locate_any(renames.entity(entity)).ok()?;
                self.block_mut(at).write_word(*column, at.lane(), *word);
            }
            Call::SetFlags { entity, flags, on } => {
                let at = self.entities.locate_remains(renames.entity(entity))?;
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
                *self.sim.shared.values[*kind]
                    .grids
                    .place(due, self.clock.tick) = grid.clone();
            }
            Call::Emit { kind, words } => self.sim.events[*kind].push(renames.words(words)),
            Call::Send { receiver, words } => {
                self.sim.effects.push(*receiver, renames.words(words))
            }
            Call::Create(construct) => {
                let constructs = &mut self.sim.constructs;
                let slot = constructs
                    .add_blank(construct.kind, self.clock.tick)
                    .ok()?
                    .slot;
                renames.add_construct(construct, self.number_construct(construct.kind, slot));
            }
            Call::Destroy(construct) => {
                for entity in self.sim.constructs.viewed(renames.construct(construct)) {
                    let _ = self.despawn(entity);
                }
                self.sim.constructs.discard(*construct, self.clock.tick)?;
            }
            Call::SetFields { construct, fields } => {
                let construct = renames.construct(construct);
                for (_, words) in &mut *fields {
                    renames.words(words);
                }
                self.sim.constructs.set_fields(construct, fields)?;
            }
            Call::Navigate([before, after]) => {
                let navigation = self.sim.shared.next_navigation.get_or_insert_default();
                std::sync::Arc::make_mut(navigation).repeat(before, after);
                self.sim.shared.advance(self.clock.tick);
            }
            Call::SetRng(rng) => self.sim.rng = *rng,
        }
        Some(())
    }
}
