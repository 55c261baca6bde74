//! What lasts for one tick, kept for the code that runs less often: `physics_step`, and frames.

use super::Context;
use crate::Soul;
use crate::sim::construct::ConstructHook;
use crate::sim::{EventList, Period, Sim};

impl Context {
    /// Runs the constructs' `physics_step`, which sees the backlog as well as this tick.
    pub(super) fn run_physics_step_hooks(&mut self) {
        self.keep_choices();
        let mut of_tick = Vec::new();
        let waiting = &mut self.sim.backlog.choices;
        for (player, choice) in self.sim.flow.choices_mut() {
            if let Some(at) = waiting.iter().position(|[own, _]| *own == player) {
                of_tick.push((player, choice.replace(waiting.remove(at)[1])));
            }
        }
        self.clock.period = Period::PhysicsStep;
        self.run_constructs(ConstructHook::PhysicsStep);
        self.clock.period = Period::Tick;
        for (player, choice) in self.sim.flow.choices_mut() {
            if let Some((_, own)) = of_tick.iter().find(|(own, _)| *own == player) {
                *choice = *own;
            }
        }
        // Those of a player who has left must not go to the next with that number.
        let mut waiting = std::mem::take(&mut self.sim.backlog.choices);
        waiting.retain(|[player, _]| self.soul(*player).is_some());
        self.sim.backlog.choices = waiting;
    }

    /// Comes when a tick's hooks have ended, while its events and input still stand.
    pub(super) fn extend_backlogs(&mut self) {
        if !self.is_replaying() {
            let mut edges = std::mem::take(&mut self.local.frame_edges);
            self.count_edges(&mut edges);
            self.local.frame_edges = edges;
        }
        let kept = match self.sim.backlog.requests {
            _ if self.sim.backlog.is_read => 0..self.sim.backlog.events.len(),
            Some(at) => at..at + 1,
            None => return,
        };
        if self.tick().is_multiple_of(self.physics_divisor().into()) {
            let backlog = &mut self.sim.backlog;
            backlog.events.iter_mut().for_each(EventList::clear);
            backlog.edges.clear();
            return;
        }
        kept.for_each(|at| self.sim.backlog.events[at].append(&self.sim.events[at]));
        if !self.sim.backlog.is_read {
            return;
        }
        let mut edges = std::mem::take(&mut self.sim.backlog.edges);
        self.count_edges(&mut edges);
        self.sim.backlog.edges = edges;
        self.keep_choices();
    }

    fn count_edges(&self, edges: &mut Vec<u32>) {
        for player in 0..self.players() {
            let (now, before) = self.input_words(player);
            self.sim.inputs.count_edges(player, now, before, edges);
        }
    }

    fn keep_choices(&mut self) {
        let Sim { backlog, flow, .. } = &mut self.sim;
        let waiting = &mut backlog.choices;
        for (player, choice) in flow.choices_mut().filter(|_| backlog.is_read) {
            let has_room =
                || waiting.iter().filter(|[own, _]| *own == player).count() < Soul::MAX_CHOICES;
            let choice = choice.filter(|_| has_room());
            waiting.extend(choice.map(|choice| [player, choice]));
        }
    }
}
