//! The FlowManager: between steps it loads what a pending travel needs, and then orders the travel.

use crate::runtime::flow::Decision;
use crate::sim::flow::{Transition, TravelOrder, from_bytes, to_bytes};
use crate::sim::orders::{Order, Role};
use crate::world::levels::check_hash;
use crate::{Error, Flow, Result, World};

impl World {
    /// Gives the world its states and levels, and enters the first state at once. Declare the input
    /// before this.
    ///
    /// # Errors
    ///
    /// If a flow has been declared, it has a mistake, or the first level cannot be loaded.
    pub fn declare_flow(&mut self, flow: Flow) -> Result<()> {
        self.install_flow(flow, Self::enter_first_state)
    }

    /// Takes `flow` back again if `enter` fails.
    pub(crate) fn install_flow<T>(
        &mut self,
        flow: Flow,
        enter: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if !self.local.flow.states.is_empty() {
            let problem = "this world's flow is already declared: put all states in one `Flow`";
            return Err(Error::NotAllowed(problem.to_owned()));
        }
        flow.install(&mut self.context.local.flow);
        let earlier = std::mem::replace(&mut self.manager.declared, flow);
        let checked = self.manager.declared.check(&self.local.flow);
        checked.and_then(|()| enter(self)).inspect_err(|_| {
            earlier.install(&mut self.context.local.flow);
            self.manager.declared = earlier;
        })
    }

    fn enter_first_state(&mut self) -> Result<()> {
        let Some(first) = self.local.flow.declared().next() else {
            return Ok(());
        };
        let transition = Transition {
            keeps_world: true,
            ..Transition::to(first.name)
        };
        self.pass_now(&transition, None)
    }

    /// Makes the step after a request for travel wait for the level. The travel then has the same
    /// tick in every run, as tests and unpaced runs want. By default ticks go on meanwhile.
    pub fn wait_for_levels(&mut self, waits: bool) {
        self.manager.waits = waits;
    }

    /// Applies a travel's order. If that fails, the game stays where it was.
    fn apply_travel(&mut self, bytes: &[u8]) {
        let travel = read_travel_order(bytes);
        let passed =
            travel.and_then(|travel| self.pass_now(&travel.transition, Some(travel.level_hash)));
        if let Err(error) = passed {
            self.manager.forget_travel();
            self.context.or_fault::<()>(Err(error));
        }
    }

    pub(crate) fn pass_now(
        &mut self,
        transition: &Transition,
        level_hash: Option<u64>,
    ) -> Result<()> {
        let route = self.route(transition)?;
        let level = route.level.as_ref().map(|name| {
            let seed = self.sim.seed;
            let loads = &mut self.manager.loads;
            let level = loads.take(&self.context, &self.manager.declared, name, seed)?;
            check_hash(name, &level, level_hash.unwrap_or(level.hash)).map(|()| level)
        });
        let level = level.transpose()?;
        self.pass(transition, &route, level)
    }

    /// Sends an order that only a standalone world or the authority may.
    pub(super) fn decide(&mut self, order: Order) -> Result<()> {
        if self.ingress.role == Role::Client {
            return Err(Error::NotAuthority("decide who plays: send a `Request`"));
        }
        self.send_order(order)
    }

    /// The manager's turn, before a step.
    pub(crate) fn manage_flow(&mut self) {
        // A client's orders, and a recording's, are given.
        let decides = self.ingress.role != Role::Client && self.ingress.orders.given.is_none();
        if decides && self.ingress.role == Role::Standalone {
            let mut returning = std::mem::take(&mut self.manager.returning).into_iter();
            let returned = returning.try_for_each(|(player, name)| self.send_join(player, &name));
            let seated = returned.and_then(|()| self.seat_devices());
            self.or_fault(seated);
        }
        self.manager.joining.clear();
        if self.sim.flow.pending.is_none() {
            self.manager.loads.forget_failures();
        }
        if self.keep_answer() {
            return;
        }
        let Some(transition) = self.sim.flow.pending.clone() else {
            return;
        };
        let order = match self.prepare(&transition, decides && self.manager.waits) {
            Ok(None) => return,
            _ if !decides => return,
            Ok(Some(level_hash)) => Order::Travel(to_bytes(&TravelOrder {
                transition: transition.clone(),
                level_hash,
            })),
            Err(error) => {
                tracing::warn!("{error}");
                self.manager.loads.clear();
                Decision::failure(&transition, &error)
            }
        };
        let sent = self.decide(order.clone());
        self.manager.answer = self.or_fault(sent).map(|()| (order, transition));
    }

    /// Whether the pending travel's answer still waits for its tick. One that waits for a request
    /// which a rollback or a load has taken back is withdrawn.
    fn keep_answer(&mut self) -> bool {
        let Some((order, transition)) = &self.manager.answer else {
            return false;
        };
        let waiting = &mut self.context.ingress.orders.waiting;
        if self.context.sim.flow.pending.as_ref() == Some(transition) && waiting.contains(order) {
            return true;
        }
        waiting.retain(|other| other != order);
        self.manager.answer = None;
        false
    }

    /// The hash of the transition's level, once nothing stands in its way.
    fn prepare(&mut self, transition: &Transition, waits: bool) -> Result<Option<u64>> {
        let route = self.route(transition)?;
        let ctx = &mut self.context;
        let loads = &mut self.manager.loads;
        let Some(name) = &route.level else {
            ctx.local.flow.progress = Some(1.0);
            return Ok(Some(0));
        };
        let level = loads.poll(ctx, &self.manager.declared, name, waits)?;
        if let Some(level) = level.filter(|_| !route.ends_world) {
            level.check_room(ctx)?;
        }
        let hash = level.map(|level| level.hash);
        ctx.local.flow.progress = loads.progress(name);
        Ok(hash)
    }

    /// Fixes the coming tick's orders, and travels if they say so. History has nothing of that tick
    /// yet.
    pub(crate) fn begin_travel_if_ordered(&mut self) {
        let context = &mut self.context;
        context.ingress.orders.begin_tick(context.ingress.role);
        let orders = &context.ingress.orders.now;
        let travel = orders.iter().find(|order| order.is_barrier());
        if let Some(payload) = travel.map(|travel| travel.payload().to_vec()) {
            context.retract_discarded();
            context.forget_history();
            self.apply_travel(&payload);
        }
    }
}

pub(crate) fn read_travel_order(bytes: &[u8]) -> Result<TravelOrder> {
    from_bytes(bytes).ok_or_else(|| Error::malformed("order", "it is no travel of this build"))
}
