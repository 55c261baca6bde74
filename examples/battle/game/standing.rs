//! How the battle stands. It is a component, so that saves keep it.

use tnx::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub enum Phase {
    #[default]
    Lobby,
    Battle,
    Over,
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Standing {
    pub phase: Phase,
    pub winner: Option<u32>,
    /// Runs out when a catapult throws, or the next battle is due.
    pub clock: Timer,
}

#[entity]
#[derive(Default)]
pub struct Scoreboard {
    pub standing: Standing,
}

impl Standing {
    pub fn of(ctx: &Context) -> Self {
        let first = ctx.iter::<Scoreboard>().next();
        first.map(|(_, board)| board.standing).unwrap_or_default()
    }
}
