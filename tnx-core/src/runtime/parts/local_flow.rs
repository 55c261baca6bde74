//! The part of the flow that differs between peers, or never changes.
//!
//! It holds the game's callbacks, which take the `Context` that holds it. That type is the parameter
//! `C`, so that this file can come before it.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;

use smart_default::SmartDefault;

use crate::base::text::plain_text;
use crate::schema::TypeSlot;
use crate::sim::construct::ConstructKey;
use crate::{Error, Result};

/// What a [`FlowState`](crate::FlowState) needs. It is created when the first state on the stack
/// needs it, and destroyed with the last.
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

/// The longest name of a level, in characters.
pub(crate) const MAX_LEVEL_NAME: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct StateInfo {
    pub name: &'static str,
    pub requires: Requirements,
    pub slot: fn() -> &'static TypeSlot,
}

impl StateInfo {
    /// The place of its construct type in the registry.
    pub fn kind(&self) -> usize {
        (self.slot)().index()
    }
}

/// Tells a state why a travel has failed.
pub(crate) type TravelFailed<C> = fn(&mut C, ConstructKey, &str);

pub(crate) type OverlayValue = Box<dyn Any + Send>;

pub(crate) struct OpenOverlay<C> {
    pub id: TypeId,
    pub pauses: bool,
    /// `None` while it runs.
    pub value: Option<OverlayValue>,
    pub update: fn(&mut OverlayValue, &mut C, usize, u32) -> Result<bool>,
}

/// A simulated entity that a scene's local ones name: its place in the scene, its id and its
/// generation.
pub(crate) type Anchor = [u32; 3];

pub(crate) type Anchors = BTreeMap<String, Vec<Anchor>>;

#[derive(SmartDefault)]
pub(crate) struct LocalFlow<C> {
    /// The declared states. A name from outside can only pick among these, and among `levels`.
    pub states: Vec<(StateInfo, TravelFailed<C>)>,
    pub levels: Vec<String>,
    /// Each opens a declared overlay, if the input of a seat says so.
    pub offers: Vec<fn(&mut C, usize)>,
    /// The top one last.
    pub overlays: Vec<OpenOverlay<C>>,
    /// How far the pending travel's level has loaded here.
    pub progress: Option<f32>,
    /// By level. Only a travel changes them, so history and the hash leave them out.
    pub anchors: Anchors,
    /// Whether a travel is being carried out.
    pub is_passing: bool,
}

impl<C> LocalFlow<C> {
    pub fn declared(&self) -> impl DoubleEndedIterator<Item = &StateInfo> {
        self.states.iter().map(|(state, _)| state)
    }

    pub fn state_named(&self, name: &str) -> Result<&StateInfo> {
        let found = self.declared().find(|state| state.name == name);
        found.ok_or_else(|| unknown("state", name, self.declared().map(|state| state.name)))
    }

    /// The place of a level among those declared.
    pub fn level_named(&self, name: &str) -> Result<usize> {
        let found = self.levels.iter().position(|own| own == name);
        found.ok_or_else(|| unknown("level", name, self.levels.iter().map(String::as_str)))
    }
}

fn unknown<'a>(kind: &'static str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let known: Vec<_> = known.map(|name| format!("`{name}`")).collect();
    let known = if known.is_empty() {
        "none".to_owned()
    } else {
        known.join(", ")
    };
    let name = plain_text(name, MAX_LEVEL_NAME);
    Error::Undeclared { kind, name, known }
}
