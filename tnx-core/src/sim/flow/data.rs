//! The flow's share of simulation state.

use super::roster::Roster;
use super::{Transition, plain_cause};
use crate::base::digest::Digest;
use crate::schema::decode_all;
use crate::sim::Item;
use crate::{Data, EntityId};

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
    pub(crate) pending: Option<Transition>,
    /// Why the last travel failed.
    pub(crate) error: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Data)]
pub(crate) enum Lobby {
    #[default]
    Open,
    /// With the ticks left.
    Counting(u32),
    Closed,
}

/// A level in a world.
#[derive(Clone, Debug, PartialEq, Data)]
pub(crate) struct Level {
    pub name: String,
    pub hash: u64,
    /// The tick from which its entities have their generation.
    pub tick: u64,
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
        decode_all::<Self>(words)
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
