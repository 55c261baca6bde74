//! Where the game is: its states, what they require, its level, and how a travel stands.

use crate::runtime::parts::{Requirements, StateInfo};
use crate::schema::AccessPhase;
use crate::sim::flow::FlowData;
use crate::{Context, Result};

impl Context {
    /// The states on the stack, from the bottom.
    pub(crate) fn stack(&self) -> impl DoubleEndedIterator<Item = &StateInfo> {
        let declared = &self.local.flow;
        (self.sim.flow.stack.iter()).filter_map(|name| declared.state_named(name).ok())
    }

    /// Whether any state on the stack needs something. A game with no states has it all.
    pub(crate) fn requires(&self, needs: impl Fn(&Requirements) -> bool) -> bool {
        self.sim.flow.stack.is_empty() || self.stack().any(|state| needs(&state.requires))
    }

    pub(crate) fn requires_physics(&self) -> bool {
        self.requires(|needs| needs.physics)
    }

    /// The names of the states on the stack, the top one last.
    pub fn states(&self) -> &[String] {
        &self.sim.flow.stack
    }

    /// The name of the level that this world got last.
    pub fn level(&self) -> Option<&str> {
        Some(&self.sim.flow.levels.last()?.name)
    }

    /// Whether a travel has been asked for, and has neither happened nor failed.
    pub fn is_travelling(&self) -> bool {
        self.sim.flow.pending.is_some()
    }

    /// How far the pending travel has loaded on this machine, from 0 to 1. A tick gets `None`.
    pub fn travel_progress(&self) -> Option<f32> {
        let is_shown = !self.runs_on_every_peer() && self.is_travelling();
        is_shown.then(|| self.local.flow.progress.unwrap_or(0.0))
    }

    /// Why the last travel failed, until the next is asked for.
    pub fn travel_error(&self) -> Option<&str> {
        self.sim.flow.error.as_deref()
    }

    /// Whether every peer runs this code, which must therefore not learn whose machine it is on.
    pub(crate) fn runs_on_every_peer(&self) -> bool {
        self.clock.access == AccessPhase::Tick || self.local.flow.is_passing
    }

    /// The flow, for a change by the game that `action` describes.
    pub(super) fn change_flow(&mut self, action: &str) -> Result<&mut FlowData> {
        self.check_may_simulate(|| action.to_owned())?;
        if self.clock.access == AccessPhase::Between {
            self.keep_opaque_call();
        }
        Ok(&mut self.sim.flow)
    }
}
