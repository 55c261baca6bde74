//! What the netcode needs of a world: to say exactly what a tick gets, to correct that later, and to
//! compare the result with a peer's.

use std::collections::{BTreeMap, VecDeque};

use super::World;
use super::state_dump::StateDump;
use crate::history::COMPARED_EVERY;
use crate::sim::construct::ConstructInfo;
use crate::{Desync, Order, Role};

/// A copy of a world's simulation state, to name where another differs from it.
#[doc(hidden)]
pub struct Reference(StateDump);

#[doc(hidden)]
impl World {
    /// Peers compare their hashes at the multiples of this tick.
    pub const COMPARED_EVERY: u64 = COMPARED_EVERY;

    /// On a client, what [`hash`](Self::hash) gives at `tick` in the present timeline. The tick
    /// must be one that peers compare, have run, and be inside the window.
    pub fn hash_at(&self, tick: u64) -> Option<u64> {
        self.history.as_ref()?.hash_at(tick, &self.entities.store)
    }

    /// Sets who decides, and the player for whom each of this machine's seats plays. A seat is one
    /// set of bindings. Players that do not exist are left out.
    pub fn take_role(&mut self, role: Role, players: &[u32]) {
        let count = self.players();
        let known = players.iter().copied().filter(|player| *player < count);
        self.context.ingress.feed.seating = known.take(count as usize).collect();
        self.context.ingress.role = role;
    }

    /// All that two worlds must share to run one simulation, each part by a name for people.
    pub fn build_fingerprints(&self) -> Vec<(String, u64)> {
        let mut parts = self.schema_fingerprints();
        let [_, simulated] = self.entities.store.budgets;
        parts.push((
            "the world's `capacity`".to_owned(),
            simulated.capacity as u64,
        ));
        parts
    }

    /// The settings among those parts, each with its value, to say how two worlds differ.
    pub fn compared_settings(&self) -> BTreeMap<String, String> {
        let [_, simulated] = self.entities.store.budgets;
        let own = [
            ("`capacity`", simulated.capacity.to_string()),
            ("the number of players", self.players().to_string()),
            (
                "`physics_divisor`",
                self.physics.settings.divisor.to_string(),
            ),
        ];
        let physics = self.physics.facts().into_iter().flat_map(|part| part.1);
        let physics = physics.filter(|(subject, _)| subject.starts_with('`'));
        let own = own.map(|(name, value)| (name.to_owned(), value));
        own.into_iter().chain(physics).collect()
    }

    /// A hash of the code of each simulated type, and of each function that its hooks reach.
    pub fn code_fingerprints(&self) -> BTreeMap<String, u64> {
        let constructs = ConstructInfo::all().iter().map(|info| info.name);
        self.env.registry.code_fingerprints(constructs)
    }

    /// Makes the window at least this long. If it was shorter, history starts afresh.
    pub fn keep_history(&mut self, window: u64) {
        if self.history.as_ref().is_none_or(|own| own.window < window) {
            self.restart_history(window);
        }
    }

    /// Reads the devices for `tick`, which may lie ahead of the world: each seat's words in turn.
    pub fn sample_seats(&mut self, tick: u64, words: &mut Vec<u32>) {
        self.context.ingress.feed.sample(tick, words);
        self.context.run_overlays();
    }

    /// Gives the next tick every player's words, in place of the devices'.
    pub fn give_words(&mut self, words: &[u32]) {
        words.clone_into(&mut self.context.ingress.feed.recorded);
    }

    /// Gives the next tick these orders, and no others.
    pub fn give_orders(&mut self, orders: &[Order]) {
        self.context.ingress.orders.given = Some(orders.to_vec());
    }

    /// Keeps this world's state, for [`difference_from`](Self::difference_from).
    pub fn reference(&self) -> Reference {
        Reference(StateDump::of(self))
    }

    /// The first difference between an earlier reference and the present state.
    pub fn difference_from(&self, reference: &Reference) -> Option<Desync> {
        reference.0.first_difference(&StateDump::of(self))
    }

    /// The orders of the last tick.
    pub fn last_orders(&self) -> &[Order] {
        &self.ingress.orders.now
    }

    /// The orders that have yet to get a tick.
    pub fn waiting_orders(&mut self) -> &mut VecDeque<Order> {
        &mut self.context.ingress.orders.waiting
    }
}
