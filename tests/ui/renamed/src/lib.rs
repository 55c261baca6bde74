//! The library half of a game: one of everything that a macro declares.

#![forbid(unsafe_code)]
#![deny(warnings)]

use engine::prelude::*;

/// How fast a walker goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub enum Gait {
    /// One pace a tick.
    #[default]
    Walk,
    /// Three.
    Run,
}

/// Progress along a road.
#[component(tier = Temporal)]
#[derive(Default)]
pub struct Legs {
    /// How fast.
    pub gait: Gait,
    paces: i32,
}

#[wide]
impl Legs {
    /// Moves on, and returns the paces so far.
    pub fn advance(&mut self) -> i32 {
        self.paces += stride(self.gait);
        self.paces
    }

    /// The paces so far.
    pub fn paces(&self) -> i32 {
        self.paces
    }
}

/// The paces of one tick.
#[wide]
pub fn stride(gait: Gait) -> i32 {
    if gait == Gait::Run {
        3
    } else {
        1
    }
}

/// A walker has reached the goal.
#[event]
pub struct Arrived(pub i32);

/// How many paces away the goal is.
#[shared]
pub struct Goal(pub i32);

/// What a player can do.
#[input]
pub struct Controls {
    /// Run.
    #[bind(Space)]
    pub hurry: Button,
}

/// Walks to the goal.
#[entity]
#[derive(Default)]
pub struct Walker {
    /// Its progress.
    pub legs: Legs,
}

#[entity]
impl Walker {
    fn pre_physics(&mut self, tick: &Tick) {
        if self.legs.advance() == tick.shared::<Goal>().0 {
            tick.emit(Arrived(self.legs.paces));
        }
    }
}

/// One arrival.
#[derive(Debug, PartialEq, Data)]
pub struct Entry(pub String);

/// Notes arrivals.
#[construct]
#[derive(Default)]
pub struct Referee {
    /// In order.
    pub entries: Vec<Entry>,
}

#[construct]
impl Referee {
    fn post_initialize(&mut self, ctx: &mut Context) -> engine::Result<()> {
        ctx.share(Goal(2))
    }

    fn pre_physics(&mut self, ctx: &mut Context) {
        for Arrived(paces) in ctx.events::<Arrived>() {
            self.entries.push(Entry(format!("{paces} paces")));
        }
    }
}
