//! What a game declares of a state, and of a construct that outlives its world.

use crate::{Construct, Context, Result, Scene};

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

/// A construct that outlives its world, unless a travel [ends constructs](crate::Travel::end_constructs).
/// It keeps its id and all of its fields. Handles among those are stale in the next world.
#[allow(unused_variables)]
pub trait Persistent: Construct {
    /// Runs in each later world, once its level is there and each `View` has a new default entity.
    fn rebuild_views(&mut self, ctx: &mut Context) -> Result<()> {
        Ok(())
    }
}

/// What a [`FlowState`] needs. It is created when the first state on the stack needs it, and
/// destroyed with the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Requirements {
    pub(crate) world: bool,
    pub(crate) physics: bool,
    pub(crate) session: bool,
    pub(crate) level: Option<&'static str>,
}

impl Requirements {
    /// Only constructs and Souls, as for a menu. No entity lasts into such a state, or out of it.
    pub const NOTHING: Self = Self {
        world: false,
        physics: false,
        session: false,
        level: None,
    };

    /// A world of entities.
    pub const WORLD: Self = Self {
        world: true,
        ..Self::NOTHING
    };

    /// Also a world with physics.
    pub const fn physics(mut self) -> Self {
        (self.world, self.physics) = (true, true);
        self
    }

    /// Also a world with this level, unless the travel names another.
    pub const fn level(mut self, name: &'static str) -> Self {
        (self.world, self.level) = (true, Some(name));
        self
    }

    /// Also the network session, in a game that is online. A standalone game is the same without.
    pub const fn session(mut self) -> Self {
        self.session = true;
        self
    }
}
