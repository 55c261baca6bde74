//! What lasts for one tick, kept for the code that runs less often: `physics_step`, and frames.
//!
//! A step's backlog is simulation state. The hash leaves it out, as it follows from ticks that were hashed.

use super::Context;
use super::construct::ConstructHook;
use super::parts::BackendInfo;
use crate::Soul;
use crate::schema::Registry;
use crate::sim::EventList;

/// How far back [`Context::input`] and [`Context::events`] look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Period {
    Tick,
    PhysicsStep,
    Frame,
}

/// What the ticks since the last physics step have seen.
#[derive(Default)]
pub(crate) struct Backlog {
    /// Whether the program has a `physics_step`. Otherwise only requests are kept.
    is_read: bool,
    /// The type of event that physics reads.
    requests: Option<usize>,
    /// By the place of their type in the registry.
    pub events: Vec<EventList>,
    /// The presses and releases of each word of input.
    pub edges: Vec<u32>,
    /// A player and a [`Soul::choice`], oldest first. Each step takes one of each player's.
    pub choices: Vec<[u32; 2]>,
}

impl Backlog {
    pub fn new(registry: &Registry) -> Self {
        let mut constructs = registry.constructs.iter();
        let request = inventory::iter::<BackendInfo>().next().map(|it| it.request);
        Self {
            requests: (registry.events.iter()).position(|(it, _)| Some(it.name) == request),
            is_read: constructs.any(|info| info.has(ConstructHook::PhysicsStep)),
            events: vec![EventList::default(); registry.events.len()],
            ..Self::default()
        }
    }

    /// Becomes `other`, in its own memory.
    pub fn copy_from(&mut self, other: &Self) {
        for (own, list) in self.events.iter_mut().zip(&other.events) {
            own.copy_from(list);
        }
        self.edges.clone_from(&other.edges);
        self.choices.clone_from(&other.choices);
    }
}

impl Context {
    /// Runs the constructs' `physics_step`, which sees the backlog as well as this tick.
    pub(crate) fn run_physics_step_hooks(&mut self) {
        self.keep_choices();
        let mut of_tick = Vec::new();
        let waiting = &mut self.backlog.choices;
        for (player, choice) in self.flow.choices_mut() {
            if let Some(at) = waiting.iter().position(|[own, _]| *own == player) {
                of_tick.push((player, choice.replace(waiting.remove(at)[1])));
            }
        }
        self.period = Period::PhysicsStep;
        self.run_constructs(ConstructHook::PhysicsStep);
        self.period = Period::Tick;
        for (player, choice) in self.flow.choices_mut() {
            if let Some((_, own)) = of_tick.iter().find(|(own, _)| *own == player) {
                *choice = *own;
            }
        }
        // Those of a player who has left must not go to the next with that number.
        let mut waiting = std::mem::take(&mut self.backlog.choices);
        waiting.retain(|[player, _]| self.soul(*player).is_some());
        self.backlog.choices = waiting;
    }

    /// Comes when a tick's hooks have ended, while its events and input still stand.
    pub(crate) fn extend_backlogs(&mut self) {
        if !self.is_replaying() {
            let mut edges = std::mem::take(&mut self.frame_edges);
            self.count_edges(&mut edges);
            self.frame_edges = edges;
        }
        let kept = match self.backlog.requests {
            _ if self.backlog.is_read => 0..self.backlog.events.len(),
            Some(at) => at..at + 1,
            None => return,
        };
        if self.tick.is_multiple_of(self.physics_divisor().into()) {
            self.backlog.events.iter_mut().for_each(EventList::clear);
            self.backlog.edges.clear();
            return;
        }
        kept.for_each(|at| self.backlog.events[at].append(&self.events.simulated[at]));
        if !self.backlog.is_read {
            return;
        }
        let mut edges = std::mem::take(&mut self.backlog.edges);
        self.count_edges(&mut edges);
        self.backlog.edges = edges;
        self.keep_choices();
    }

    fn count_edges(&self, edges: &mut Vec<u32>) {
        for player in 0..self.players() {
            let (now, before) = self.input_words(player);
            self.inputs.count_edges(player, now, before, edges);
        }
    }

    fn keep_choices(&mut self) {
        let waiting = &mut self.backlog.choices;
        for (player, choice) in self.flow.choices_mut().filter(|_| self.backlog.is_read) {
            let has_room =
                || waiting.iter().filter(|[own, _]| *own == player).count() < Soul::MAX_CHOICES;
            let choice = choice.filter(|_| has_room());
            waiting.extend(choice.map(|choice| [player, choice]));
        }
    }
}
