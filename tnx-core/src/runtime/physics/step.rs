//! Physics in a tick.

use super::read_component;
use crate::runtime::parts::{Access, Settings};
use crate::storage::Plane;
use crate::{Context, Dt};

impl Context {
    pub(crate) fn begin_physics_tick(&mut self) {
        // Taken out, so that it can read the world. No hook runs meanwhile.
        if let Some(mut backend) = self.physics.backend.take() {
            backend.begin_tick(&|entity| read_component(self, entity).ok());
            self.physics.backend = Some(backend);
        }
    }

    /// The stage of the physics step, which does nothing on most ticks.
    pub(crate) fn step_physics(&mut self) {
        let Settings { divisor, is_on, .. } = self.physics.settings;
        if self.clock.tick & u64::from(divisor - 1) != 0 {
            return;
        }
        let step = Dt::new(divisor, self.clock.tick / u64::from(divisor));
        let one_tick = std::mem::replace(&mut self.clock.dt, step);
        self.run_physics_step_hooks();
        self.clock.dt = one_tick;
        let is_on = is_on && self.physics.backend.is_some();
        if is_on && !self.physics.has_seen_colliders {
            self.look_for_first_colliders();
        }
        let is_on = is_on && self.requires_physics();
        if let Some(backend) = self.physics.backend.as_mut().filter(|_| is_on) {
            backend.step(Access {
                env: &self.env,
                clock: &self.clock,
                entities: &mut self.entities,
                sim: &self.sim,
                history: self.history.as_deref(),
                pending_events: &mut self.local.pending_events,
                faults: &mut self.local.faults,
            });
            self.sim.physics = Some(backend.state());
        }
    }

    /// Later colliders may be meant as scenery, as behind a menu. The first are more likely a slip.
    fn look_for_first_colliders(&mut self) {
        let mut tables = self.physics.tables.iter();
        let first = tables.find(|(table, _)| self.entities.store.tables[*table].live > 0);
        self.physics.has_seen_colliders = first.is_some();
        if let Some((_, info)) = first.filter(|_| !self.requires_physics()) {
            tracing::warn!(
                "a `{}` has no body, since no state on the stack requires `.physics()`",
                info.name
            );
        }
    }

    /// Comes with a travel: drops every body, if no state on the stack requires physics any more.
    pub(crate) fn end_unrequired_physics(&mut self) {
        if self.requires_physics() {
            return;
        }
        self.physics.replace(None, &mut self.sim);
        for (table, _) in &self.physics.tables {
            for block in &mut self.entities.store.tables[*table].blocks {
                let asleep = std::mem::replace(&mut block.state.asleep, Plane::EMPTY);
                (0..Plane::WORDS).for_each(|word| block.reshape(word, asleep.0[word]));
            }
        }
    }

    /// How many ticks make a physics step.
    pub fn physics_divisor(&self) -> u32 {
        self.physics.settings.divisor
    }
}
