//! The flow's share of simulation state, and the local part that a `Context` keeps beside it.

use std::sync::Arc;

use super::mode::Lobby;
use super::overlay::OpenOverlay;
use super::souls::Roster;
use super::states::{Flow, Level, Passage};
use crate::construct::Reader;
use crate::digest::Digest;
use crate::history::Item;
use crate::schema::Moment;
use crate::{Context, Data, Result};

/// The most characters kept of the cause of a failed travel.
pub(super) const MAX_CAUSE: usize = 512;

#[derive(Clone, Debug, Default, PartialEq, Data)]
pub(crate) struct FlowData {
    pub(super) roster: Roster,
    /// The type's key, slot and generation of the game mode that knows the roster.
    pub(super) mode: Option<(u32, u32, u32)>,
    pub(super) lobby: Lobby,
    /// The states' names, the top one last.
    pub(super) stack: Vec<String>,
    /// The levels in this world, oldest first.
    pub(super) levels: Vec<Level>,
    /// How many worlds have ended.
    pub(super) worlds: u32,
    pub(super) session: u32,
    pub(super) pending: Option<Passage>,
    /// Why the last travel failed.
    pub(super) error: Option<String>,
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
        let is_plain = |error: &String| *error == plain_text(error, MAX_CAUSE);
        from_words::<Self>(words)
            .filter(|flow| flow.roster.is_sound() && flow.error.iter().all(is_plain))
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
            flow("travel", format!("{:?}", self.pending)),
        ];
        let souls = self.roster.souls.iter().map(move |soul| {
            let owner = format!("player {}", soul.player);
            item("Soul", owner, "soul", format!("{soul:?}"))
        });
        souls.chain(own)
    }
}

/// What differs between peers, or never changes.
#[derive(Default)]
pub(crate) struct LocalFlow {
    pub(super) declared: Arc<Flow>,
    /// The top one last.
    pub(super) overlays: Vec<OpenOverlay>,
    /// How far the pending travel's level has loaded here.
    pub(super) progress: Option<f32>,
}

impl Context {
    /// The flow, for a change by the game that `action` describes.
    pub(super) fn change_flow(&mut self, action: &str) -> Result<&mut FlowData> {
        self.check_may_simulate(|| action.to_owned())?;
        if self.moment == Moment::Between {
            self.keep_opaque_call();
        }
        Ok(&mut self.flow)
    }
}

fn from_words<T: Data>(words: &[u32]) -> Option<T> {
    let mut reader = Reader::new(words);
    T::decode(&mut reader).filter(|_| reader.is_empty())
}

/// The longest payload of an order, in bytes.
const MAX_PAYLOAD: usize = 4096;

/// The payload of an order.
pub(super) fn to_bytes(value: &impl Data) -> Vec<u8> {
    let mut words = Vec::new();
    value.encode(&mut words);
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

pub(super) fn from_bytes<T: Data>(bytes: &[u8]) -> Option<T> {
    match bytes.as_chunks() {
        (words, []) if bytes.len() <= MAX_PAYLOAD => {
            let words: Vec<u32> = words.iter().copied().map(u32::from_le_bytes).collect();
            from_words(&words)
        }
        _ => None,
    }
}

/// The first `limit` characters of `text`, without those that steer a terminal or reorder a line.
pub(super) fn plain_text(text: &str, limit: usize) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let kept: String = text.chars().filter(|c| !steers(*c)).take(limit).collect();
    kept.trim().to_owned()
}
