//! The flow's orders, as a tick applies them. One that is malformed or out of date does nothing.

use crate::sim::flow::{Transition, from_bytes, plain_cause, to_bytes};
use crate::sim::orders::Order;
use crate::{Context, Data, Error};

/// The payload of `Order::Flow`.
#[derive(Data)]
pub(crate) enum Decision {
    AddBot(String),
    TravelFailed { asked: u64, cause: String },
}

impl Decision {
    pub fn failure(transition: &Transition, error: &Error) -> Order {
        let asked = transition.asked;
        let cause = plain_cause(&error.to_string());
        Order::Flow(to_bytes(&Self::TravelFailed { asked, cause }))
    }
}

impl Context {
    pub(crate) fn apply_flow_order(&mut self, order: &Order) {
        let slots = self.slots();
        let roster = &mut self.sim.flow.roster;
        match order {
            Order::Join { player, name } if *player < slots => roster.join(*player, name),
            Order::Disconnect { player } => roster.disconnect(*player),
            Order::Leave { player } => roster.remove(*player),
            Order::Request { player, bytes } => {
                if let Some(request) = from_bytes(bytes) {
                    roster.grant(*player, request);
                }
            }
            Order::Flow(bytes) => match from_bytes(bytes) {
                Some(Decision::AddBot(name)) => {
                    let added = self.add_bot(&name);
                    self.or_fault(added);
                }
                Some(Decision::TravelFailed { asked, cause }) => self.fail_travel(asked, &cause),
                None => {}
            },
            _ => {}
        }
    }

    fn fail_travel(&mut self, asked: u64, cause: &str) {
        let pending = &mut self.sim.flow.pending;
        if pending.take_if(|pending| pending.asked == asked).is_some() {
            self.report_failure(cause);
        }
    }

    pub(crate) fn report_failure(&mut self, cause: &str) {
        let cause = plain_cause(cause);
        self.sim.flow.error = Some(cause.clone());
        let top = self.stack().next_back().map(|top| top.name);
        let mut states = self.local.flow.states.iter();
        if let Some(&(state, travel_failed)) = states.find(|(state, _)| Some(state.name) == top)
            && let Some(key) = self.sim.constructs.first(state.kind())
        {
            self.with_stream_of(key, |ctx| travel_failed(ctx, key, &cause));
        }
    }
}
