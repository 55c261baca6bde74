//! Where the game is: its states, what they require, its level, and how a travel stands.

use crate::Context;
use crate::world::levels::{FlowState, Requirements, StateInfo};

impl Context {
    /// The states on the stack, from the bottom.
    pub(crate) fn stack(&self) -> impl DoubleEndedIterator<Item = &StateInfo> {
        let declared = &self.local_flow.declared;
        (self.flow.stack.iter()).filter_map(|name| declared.state_named(name).ok())
    }

    /// Whether any state on the stack needs something. A game with no states has it all.
    pub(crate) fn requires(&self, needs: impl Fn(&Requirements) -> bool) -> bool {
        self.flow.stack.is_empty() || self.stack().any(|state| needs(&state.requires))
    }

    pub(crate) fn requires_physics(&self) -> bool {
        self.requires(|needs| needs.physics)
    }

    /// The names of the states on the stack, the top one last.
    pub fn states(&self) -> &[String] {
        &self.flow.stack
    }

    /// Whether `S` is the top state.
    pub fn is_in<S: FlowState>(&self) -> bool {
        self.flow.stack.last().is_some_and(|top| top == S::NAME)
    }

    /// The name of the level that this world got last.
    pub fn level(&self) -> Option<&str> {
        Some(&self.flow.levels.last()?.name)
    }

    /// Whether a travel has been asked for, and has neither happened nor failed.
    pub fn is_travelling(&self) -> bool {
        self.flow.pending.is_some()
    }

    /// How far the pending travel has loaded on this machine, from 0 to 1. A tick gets `None`.
    pub fn travel_progress(&self) -> Option<f32> {
        let is_shown = !self.runs_on_every_peer() && self.is_travelling();
        is_shown.then(|| self.local_flow.progress.unwrap_or(0.0))
    }

    /// Why the last travel failed, until the next is asked for.
    pub fn travel_error(&self) -> Option<&str> {
        self.flow.error.as_deref()
    }

    /// Whether the present states require a network session. A game with no states does.
    #[doc(hidden)]
    pub fn requires_session(&self) -> bool {
        self.requires(|needs| needs.session)
    }

    /// Changes whenever a travel breaks the session's continuity.
    #[doc(hidden)]
    pub fn session_number(&self) -> u32 {
        self.flow.session
    }
}
