//! A change of the stack of states, as simulation state and as an order.

use crate::Data;

#[derive(Clone, Debug, PartialEq, Data)]
pub(crate) enum Step {
    Replace(String),
    Push(String),
    Pop,
}

/// Any change of the stack.
#[derive(Clone, Debug, PartialEq, Data)]
pub(crate) struct Transition {
    /// The tick that asked for it, which tells it from a later try.
    pub asked: u64,
    pub step: Step,
    pub level: Option<String>,
    pub keeps_world: bool,
    pub ends_constructs: bool,
    pub ends_session: bool,
}

impl Transition {
    pub fn new(step: Step) -> Self {
        Self {
            asked: 0,
            keeps_world: !matches!(step, Step::Replace(_)),
            step,
            level: None,
            ends_constructs: false,
            ends_session: false,
        }
    }

    pub fn to(state: &str) -> Self {
        Self::new(Step::Replace(state.to_owned()))
    }
}

/// The payload of a travel's order.
#[derive(Data)]
pub(crate) struct TravelOrder {
    pub transition: Transition,
    /// The hash of the authority's text of the level.
    pub level_hash: u64,
}
