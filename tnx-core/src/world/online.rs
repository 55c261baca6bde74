//! What the netcode needs of a world: to say exactly what a tick gets, to correct that later, and to
//! compare the result with a peer's.

use std::collections::{BTreeMap, VecDeque};

use super::World;
use super::file::envelope::Format;
use super::levels::check_hash;
use super::rollback::Changed;
use super::save::{Restoring, Schema};
use super::state_dump::StateDump;
use super::travel::read_travel_order;
use crate::history::Purpose;
use crate::runtime::OrderRunner;
use crate::sim::construct::ConstructInfo;
use crate::sim::flow::{Slot, Transition};
use crate::sim::input::Inputs;
use crate::sim::orders::{Order, Role};
use crate::world::file::envelope;
use crate::{Desync, Error, Replayed, Result};

/// A copy of a world's simulation state, to name where another differs from it.
pub struct Reference(StateDump);

/// The calls that netcode makes on a [`World`]. A game has no need of them.
#[easy_ext::ext(Netcode)]
impl World {
    /// On a client, what [`hash`](World::hash) gives at `tick` in the present timeline. The tick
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

    /// The types and the physics that two worlds must share, each part by a name for people.
    pub fn build_fingerprints(&self) -> Vec<(String, u64)> {
        Schema::of(self).fingerprints()
    }

    /// The settings that they must share, each with its value, to say how two worlds differ.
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
        let mut fingerprints = self.env.registry.code_fingerprints(constructs);
        fingerprints.extend(OrderRunner::fingerprints());
        fingerprints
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

    /// Who decides what happens in this world. It is not simulation state.
    pub fn role(&self) -> Role {
        self.ingress.role
    }

    /// What a player's number is used for.
    pub fn slot(&self, player: u32) -> Slot {
        self.context.slot(player)
    }

    /// Queues an order. Without peers it takes effect on the next tick.
    ///
    /// # Errors
    /// If it is over 64 KiB, or 4,096 are waiting.
    pub fn send_order(&mut self, order: Order) -> Result<()> {
        self.context.send_order(order)
    }

    /// Every player's input as plain words, for tools that record or send it.
    pub fn inputs(&self) -> &Inputs {
        &self.sim.inputs
    }

    /// As [`correct_inputs`](World::correct_inputs), for the ticks from `first` on: each item is every
    /// player's words and the orders. Items past the present are not read.
    pub fn correct_ticks<'a>(
        &mut self,
        first: u64,
        ticks: impl IntoIterator<Item = (&'a [u32], &'a [Order])>,
    ) -> Result<Replayed> {
        let now = self.tick();
        if first >= now {
            return Ok(Replayed::default());
        }
        self.check_reach(first, now)?;
        self.check_repeatable(first)?;
        let mut changed = Changed::default();
        for (tick, (words, orders)) in (first..now).zip(ticks) {
            changed.add(tick, self.correct_words(tick, 0, words));
            let kept = self.context.history_mut().orders_mut(tick);
            if kept != orders {
                orders.clone_into(kept);
                changed.add(tick, Some(true));
            }
        }
        Ok(self.replay_changed(changed))
    }

    /// Runs every entity again from `tick`, with the same input: the oracle for a correction.
    pub fn replay_all_from(&mut self, tick: u64) -> Result<Replayed> {
        self.check_reach(tick, self.tick())?;
        self.check_repeatable(tick)?;
        let now = self.tick();
        Ok(self
            .context
            .replay(tick, now, Purpose::FullCorrection, &mut |_| ()))
    }

    /// Goes at once to the first state that requires a session, unless the present one does.
    pub fn skip_to_session(&mut self) -> Result<()> {
        // Online the handshake seats people. Those whom a setup has let join would have no device.
        (self.ingress.orders.waiting).retain(|order| !matches!(order, Order::Join { .. }));
        self.manager.joining.clear();
        if self.requires_session() {
            return Ok(());
        }
        let flow = &self.local.flow;
        let first = flow.declared().find(|state| state.requires.session);
        let first = first.ok_or_else(|| {
            let problem = "this game cannot go online: none of its states requires a session";
            Error::NotAllowed(problem.to_owned())
        })?;
        self.pass_now(&Transition::to(first.name), None)
    }

    /// For a world that is standalone again, as its connection has failed or ended: starts afresh
    /// in the first state, which hears `error` as that of a travel. Says whether it could, which
    /// needs a first state that requires no session.
    pub fn fall_back(&mut self, error: Option<&str>) -> Result<bool> {
        if (self.local.flow.declared().next()).is_none_or(|first| first.requires.session) {
            return Ok(false);
        }
        self.start_over()?;
        error.inspect(|error| self.report_failure(error));
        Ok(true)
    }

    /// For a world that is standalone: starts afresh in the first state, if the game has states.
    pub fn start_over(&mut self) -> Result<()> {
        let Some(first) = self.local.flow.declared().next() else {
            return Ok(());
        };
        let transition = Transition {
            ends_constructs: true,
            ends_session: true,
            ..Transition::to(first.name)
        };
        self.pass_now(&transition, None)?;
        self.manager.returning.clear();
        Ok(())
    }

    /// Whether a step could apply `order` without waiting for a level, whose load this starts.
    ///
    /// # Errors
    ///
    /// If it never could: the order is malformed, or the level fails to load or differs here.
    pub fn is_ready_for(&mut self, order: &Order) -> Result<bool> {
        let Order::Travel(bytes) = order else {
            return Ok(true);
        };
        let travel = read_travel_order(bytes)?;
        let Some(name) = self.route(&travel.transition)?.level else {
            return Ok(true);
        };
        let loads = &mut self.manager.loads;
        let level = loads.poll(&self.context, &self.manager.declared, &name, false)?;
        let checked = level.map(|level| check_hash(&name, level, travel.level_hash));
        self.context.local.flow.progress = loads.progress(&name);
        Ok(checked.transpose()?.is_some())
    }

    /// Whether the present states require a network session. A game with no states does.
    pub fn requires_session(&self) -> bool {
        self.requires(|needs| needs.session)
    }

    /// Changes whenever a travel breaks the session's continuity.
    pub fn session_number(&self) -> u32 {
        self.sim.flow.session
    }

    /// Decodes a snapshot, and starts to load the levels that it needs.
    pub fn begin_restore(&self, snapshot: &[u8]) -> Result<Restoring> {
        self.decode_and_load(snapshot)
    }

    /// The rest of [`restore`](World::restore). It waits for any level that is not ready.
    pub fn finish_restore(&mut self, restoring: Restoring) -> Result<()> {
        self.adopt(restoring)
    }

    /// The hash of a short fixed simulation, or 0 in a game without bodies. Builds whose physics
    /// would diverge give different ones.
    pub fn physics_fingerprint(&self) -> u64 {
        self.physics
            .backend
            .as_ref()
            .map_or(0, |backend| backend.fingerprint())
    }

    /// The bytes that restoring a snapshot would unpack, or 0 if it would fail before that.
    pub fn unpacked_size(snapshot: &[u8]) -> u64 {
        envelope::sizes(Format::Snapshot, snapshot).map_or(0, |(size, _)| size as u64)
    }
}
