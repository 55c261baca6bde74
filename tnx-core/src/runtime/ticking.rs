//! One tick, stage by stage. A replay runs the same code as a step.

use super::{Context, Stage};
use crate::Dt;
use crate::base::span::span;
use crate::schema::{AccessPhase, Phase};
use crate::sim::construct::ConstructHook;
use crate::sim::orders::Role;
use crate::sim::{EventList, PHYSICS_DIVISOR, Period, Serials};
use crate::storage::Table;

impl Context {
    pub(super) fn run_tick(&mut self) {
        (self.clock.access, self.clock.dt) = (AccessPhase::Tick, Dt::new(1, self.clock.tick));
        // The inspector replays from inside a frame.
        let period = std::mem::replace(&mut self.clock.period, Period::Tick);
        let is_boundary = self.clock.tick.is_multiple_of(PHYSICS_DIVISOR);
        for stage in Stage::PLAN {
            let _span = span!("stage", name = ?stage);
            match stage {
                Stage::Begin => {
                    self.begin_tables();
                    self.sim.serials = Serials::default();
                    self.begin_synced();
                    self.hide_local_state();
                    self.begin_physics_tick();
                }
                Stage::Boundary if is_boundary => self.pass_boundary(),
                Stage::PhysicsStep => self.step_physics(),
                Stage::Boundary => {}
                Stage::Inputs => self.take_input(),
                Stage::Orders => self.apply_orders(),
                Stage::GameMode => self.run_game_mode(),
                Stage::EntitiesPrePhysics => self.sweep_phase(Phase::PrePhysics),
                Stage::ConstructsPrePhysics => self.run_constructs(ConstructHook::PrePhysics),
                Stage::EntitiesPostPhysics => self.sweep_phase(Phase::PostPhysics),
                Stage::ConstructsPostPhysics => self.run_constructs(ConstructHook::PostPhysics),
                Stage::Effects => self.pass_effects(),
                Stage::Attachments => self.follow_parents(),
                Stage::AuthorityHooks => self.run_authority_hooks(),
                Stage::SyncSweep => self.run_sync_sweep(),
                Stage::SyncCapture => self.run_sync_capture(),
                Stage::Commands => {
                    self.reveal_local_state();
                    self.extend_backlogs();
                    self.replace_events();
                    self.sim.constructs.end_tick();
                    self.entities.store.reap(self.clock.tick);
                }
            }
        }
        self.present_tick();
        self.clock.tick += 1;
        self.advance_navigation();
        self.sim.shared.advance(self.clock.tick);
        self.clock.access = AccessPhase::Between;
        self.clock.period = period;
    }

    /// Runs a tick for the first time, and has history keep it.
    pub(crate) fn run_new_tick(&mut self) {
        let is_client = self.ingress.role == Role::Client;
        if let Some((history, entities, now)) = self.timeline() {
            history.record_present(entities, now, is_client);
        }
        self.run_tick();
        if let Some(history) = &mut self.history {
            history.advance(self.clock.tick, &mut self.local.notices);
        }
    }

    fn begin_tables(&mut self) {
        self.entities.store.relocations.clear();
        let Some((history, entities, now)) = self.timeline() else {
            let tables = &mut self.entities.store.tables;
            return tables.iter_mut().for_each(Table::begin_tick);
        };
        let reported = history.begin_tick(&mut entities.store, now);
        self.local.faults.begin_tick(reported);
    }

    /// Applies the commands. Their events replace the last tick's, and the constructs' follow them.
    fn replace_events(&mut self) {
        self.sim.events.iter_mut().for_each(EventList::clear);
        self.local.events.iter_mut().for_each(EventList::clear);
        self.apply_commands();
        let pending = &mut self.local.pending_events;
        for (list, pending) in self.sim.events.iter_mut().zip(pending) {
            list.append(pending);
            pending.clear();
        }
    }

    /// Tells the presentation side how this tick's events differ from an earlier run's.
    fn present_tick(&mut self) {
        let tick = self.clock.tick;
        let faults = self.local.faults.end_tick();
        let predicted = match &mut self.history {
            // A replay starts at a keyframe, which may be among the ticks that are final and told.
            Some(history) if tick < history.horizon => return,
            Some(history) => {
                let shown = history.shown(tick);
                shown.faults = shown.faults.max(faults);
                Some(&mut shown.events)
            }
            None => None,
        };
        self.local
            .notices
            .present_tick(tick, self.env.registry, &self.sim.events, predicted);
    }
}
