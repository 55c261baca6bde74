//! One tick, stage by stage. A replay runs the same code as a step.

use super::construct::ConstructHook;
use super::{Context, PHYSICS_DIVISOR, Period, Stage};
use crate::Dt;
use crate::base::span::span;
use crate::schema::AccessPhase;
use crate::sim::Serials;
use crate::sim::sweep::Phase;

impl Context {
    pub(crate) fn run_tick(&mut self) {
        (self.access, self.dt) = (AccessPhase::Tick, Dt::new(1, self.tick));
        // The inspector replays from inside a frame.
        let period = std::mem::replace(&mut self.period, Period::Tick);
        let is_boundary = self.tick.is_multiple_of(PHYSICS_DIVISOR);
        for stage in Stage::PLAN {
            let _span = span!("stage", name = ?stage);
            match stage {
                Stage::Begin => {
                    self.begin_tables();
                    self.record_beginning();
                    self.serials = Serials::default();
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
                Stage::Attachments => self.follow_parents(),
                Stage::AuthorityHooks => self.run_authority_hooks(),
                Stage::SyncSweep => self.run_sync_sweep(),
                Stage::SyncCapture => self.run_sync_capture(),
                Stage::Commands => {
                    self.reveal_local_state();
                    self.extend_backlogs();
                    self.events.clear();
                    self.apply_commands();
                    self.events.deliver_pending();
                    self.constructs.end_tick();
                    self.store.reap(self.tick);
                }
            }
        }
        self.record_end();
        self.tick += 1;
        self.shared.advance(self.tick);
        self.access = AccessPhase::Between;
        self.period = period;
    }
}
