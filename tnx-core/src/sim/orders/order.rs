//! One order, and its bytes in recordings and packets.

use crate::varint::{get, get_bytes, put, put_bytes};

/// Something that happens on a tick of the authority's choosing. Its contents are untrusted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant says what its fields are")]
pub enum Order {
    /// A new player, or one who returns within the grace period.
    Join { player: u32, name: String },
    /// A player's device or connection is lost, and the grace period starts.
    Disconnect { player: u32 },
    /// A player is gone for good.
    Leave { player: u32 },
    /// What a player asks of the flow.
    Request { player: u32, bytes: Vec<u8> },
    /// A decision of the authority's flow that keeps the world.
    Flow(Vec<u8>),
    /// A travel. It is applied before its tick, and is never predicted or replayed.
    Travel(Vec<u8>),
    /// The authority's writes, spawns and changes of synced values.
    Record(Vec<u8>),
    /// One of the game's own, from a player.
    Player { player: u32, bytes: Vec<u8> },
}

impl Order {
    /// The most bytes that one of the engine's orders can carry.
    pub const MAX_BYTES: usize = 64 << 10;
    /// The most bytes of data in one of a game's.
    pub const MAX_DATA_BYTES: usize = 256 << 10;
    /// The most that those take once packed.
    pub const MAX_PLAYER_BYTES: usize = Self::MAX_DATA_BYTES + 2048;

    /// The most bytes that it may carry.
    pub(crate) fn max_bytes(&self) -> usize {
        match self {
            Self::Player { .. } => Self::MAX_PLAYER_BYTES,
            _ => Self::MAX_BYTES,
        }
    }

    /// Whether no prediction or replay may cross it.
    pub fn is_barrier(&self) -> bool {
        matches!(self, Self::Travel(_))
    }

    /// The bytes that it carries.
    pub fn payload(&self) -> &[u8] {
        self.parts().2
    }

    fn parts(&self) -> (u8, u32, &[u8]) {
        match self {
            Self::Join { player, name } => (0, *player, name.as_bytes()),
            Self::Disconnect { player } => (1, *player, &[]),
            Self::Leave { player } => (2, *player, &[]),
            Self::Request { player, bytes } => (3, *player, bytes),
            Self::Flow(bytes) => (4, 0, bytes),
            Self::Travel(bytes) => (5, 0, bytes),
            Self::Record(bytes) => (6, 0, bytes),
            Self::Player { player, bytes } => (7, *player, bytes),
        }
    }

    /// Appends its bytes.
    pub fn encode(&self, out: &mut Vec<u8>) {
        let (kind, player, payload) = self.parts();
        out.push(kind);
        put(player.into(), out);
        put_bytes(payload, out);
    }

    /// Takes one order off the front.
    pub fn decode(input: &mut &[u8]) -> Option<Self> {
        let kind = *input.split_off_first()?;
        let player = get(input)?;
        let bytes = get_bytes(input)?.to_vec();
        let order = match kind {
            0 => {
                let name = String::from_utf8(bytes).ok()?;
                Self::Join { player, name }
            }
            1 => Self::Disconnect { player },
            2 => Self::Leave { player },
            3 => Self::Request { player, bytes },
            4 => Self::Flow(bytes),
            5 => Self::Travel(bytes),
            6 => Self::Record(bytes),
            7 => Self::Player { player, bytes },
            _ => return None,
        };
        (order.payload().len() <= order.max_bytes()).then_some(order)
    }
}
