//! What a game declares of a state, and the calls that name one.

use crate::sim::flow::{Step, Transition};
use crate::{Construct, Context, Requirements, Result, Scene, Travel};

/// One phase of a game, such as a menu or a match. It is a construct: entering the state creates it
/// from its defaults, leaving destroys it, and between the two its hooks run as any construct's.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a state",
    note = "add `impl FlowState for {Self}`, with what it requires"
)]
#[allow(unused_variables)]
pub trait FlowState: Construct {
    /// What must exist while this state is on the stack.
    const REQUIRES: Requirements;

    /// Runs after `post_initialize` if a level came with the state, to find its entities by name.
    fn level_loaded(&mut self, ctx: &mut Context, level: &Scene) -> Result<()> {
        Ok(())
    }

    /// A travel has failed, and this is still the top state.
    fn travel_failed(&mut self, ctx: &mut Context, error: &str) -> Result<()> {
        Ok(())
    }
}

impl Travel {
    /// A travel to the state `S`. If that is the present one, it starts again.
    pub fn to<S: FlowState>() -> Self {
        Self(Transition::new(Step::Replace(S::NAME.to_owned())))
    }
}

impl Context {
    /// As [`travel`](Self::travel), but puts `S` over the present states, which go on running in
    /// the same world.
    ///
    /// # Errors
    ///
    /// Also if `S` is on the stack already.
    pub fn push_state<S: FlowState>(&mut self) -> Result<()> {
        self.ask_for(Transition::new(Step::Push(S::NAME.to_owned())))
    }

    /// Whether `S` is the top state.
    pub fn is_in<S: FlowState>(&self) -> bool {
        self.sim.flow.stack.last().is_some_and(|top| top == S::NAME)
    }
}
