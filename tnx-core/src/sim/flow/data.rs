//! The flow's share of simulation state, and the local part that a `Context` keeps beside it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::plain_cause;
use super::roster::Roster;
use super::untrusted::from_words;
use crate::base::digest::Digest;
use crate::runtime::flow::{Lobby, OpenOverlay, Passage};
use crate::schema::AccessPhase;
use crate::world::Item;
use crate::world::levels::{Flow, Level};
use crate::world::scene::Anchor;
use crate::{Context, Data, EntityId, Result};

#[derive(Clone, Debug, Default, PartialEq, Data)]
pub(crate) struct FlowData {
    pub(crate) roster: Roster,
    /// The type's key, slot and generation of the game mode that knows the roster.
    pub(crate) mode: Option<(u32, u32, u32)>,
    pub(crate) lobby: Lobby,
    /// The states' names, the top one last.
    pub(crate) stack: Vec<String>,
    /// The levels in this world, oldest first.
    pub(crate) levels: Vec<Level>,
    /// How many worlds have ended.
    pub(crate) worlds: u32,
    pub(crate) session: u32,
    pub(crate) pending: Option<Passage>,
    /// Why the last travel failed.
    pub(crate) error: Option<String>,
}

impl FlowData {
    /// Appends its words: none while nothing has happened.
    pub fn write(&self, words: &mut Vec<u32>) {
        if *self != Self::default() {
            self.encode(words);
        }
    }

    /// Takes what [`Self::write`] gave, and trusts none of it.
    pub fn read(words: &[u32]) -> Option<Self> {
        if words.is_empty() {
            return Some(Self::default());
        }
        let is_plain = |error: &String| *error == plain_cause(error);
        from_words::<Self>(words)
            .filter(|flow| flow.roster.is_sound() && flow.error.iter().all(is_plain))
    }

    /// Gives each Body the id that `convert` makes of its saved one.
    pub fn convert_bodies(&mut self, convert: impl Fn(EntityId) -> EntityId) {
        for soul in self.roster.everyone() {
            (soul.own, soul.possessed) = (soul.own.map(&convert), soul.possessed.map(&convert));
        }
    }

    /// Each player, and the choice that their Soul shows.
    pub fn choices_mut(&mut self) -> impl Iterator<Item = (u32, &mut Option<u32>)> {
        let souls = self.roster.souls.iter_mut();
        souls.map(|soul| (soul.player, &mut soul.choice))
    }

    pub fn hash_into(&self, digest: &mut Digest) {
        let mut words = Vec::new();
        self.write(&mut words);
        if !words.is_empty() {
            digest.add_words(&words);
        }
    }

    /// Its parts, for a report of a desync.
    pub fn items(&self) -> impl Iterator<Item = Item> {
        let item = |type_name, owner: String, field: &str, text: String| Item {
            type_name,
            owner,
            field: field.to_owned(),
            words: Vec::new(),
            text,
        };
        let flow = |field, text| item("Flow", "the flow".to_owned(), field, text);
        let own = [
            flow("lobby", format!("{:?}", self.lobby)),
            flow("mode", format!("{:?}", self.mode)),
            flow("states", format!("{:?}", self.stack)),
            flow("travel", format!("{:?}", self.pending)),
        ];
        let souls = self.roster.souls.iter().map(move |soul| {
            let owner = format!("player {}", soul.player);
            item("Soul", owner, "soul", format!("{soul:?}"))
        });
        souls.chain(own)
    }
}

pub(crate) type Anchors = BTreeMap<String, Vec<Anchor>>;

/// What differs between peers, or never changes.
#[derive(Default)]
pub(crate) struct LocalFlow {
    pub(crate) declared: Arc<Flow>,
    /// The top one last.
    pub(crate) overlays: Vec<OpenOverlay>,
    /// How far the pending travel's level has loaded here.
    pub(crate) progress: Option<f32>,
    /// By level. Only a travel changes them, so history and the hash leave them out.
    pub(crate) anchors: Anchors,
    /// Whether a travel is being carried out.
    pub(crate) is_passing: bool,
}

impl Context {
    /// Whether every peer runs this code, which must therefore not learn whose machine it is on.
    pub(crate) fn runs_on_every_peer(&self) -> bool {
        self.access == AccessPhase::Tick || self.local_flow.is_passing
    }

    /// The flow, for a change by the game that `action` describes.
    pub(crate) fn change_flow(&mut self, action: &str) -> Result<&mut FlowData> {
        self.check_may_simulate(|| action.to_owned())?;
        if self.access == AccessPhase::Between {
            self.keep_opaque_call();
        }
        Ok(&mut self.flow)
    }
}
