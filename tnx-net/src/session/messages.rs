//! What a client and a server say to each other.

use tnx_core::netcode::Inputs;
use tnx_core::varint::{get, get_bytes, get_text, put, put_bytes};

use super::build::Build;
use super::protocol::{MAX_CHAT_BYTES, MAX_NAME_BYTES, MAX_SEATS, MAX_SNAPSHOT_BYTES};
use crate::channel::{Delivery, MAX_UNRELIABLE_BYTES, Malformed, Message};
use crate::trust::Credential;

/// No tick is later: 68 years, and far from any overflow.
const MAX_TICK: u64 = 1 << 40;

/// What proves, on a return, that a client is the one who had some players.
pub(super) type Secret = [u8; 16];

/// Declares a message from how it is written, and how it is read from the front of some bytes.
macro_rules! message {
    ($name:ident = $id:literal, $delivery:ident, $max:expr,
     |$self:ident, $out:ident| $write:expr, |$input:ident| $read:expr) => {
        impl Message for $name {
            const ID: u16 = $id;
            const DELIVERY: Delivery = Delivery::$delivery;
            const MAX_BYTES: usize = $max;

            fn encode(&$self, $out: &mut Vec<u8>) {
                $write
            }

            fn decode(mut bytes: &[u8]) -> Result<Self, Malformed> {
                fn read($input: &mut &[u8]) -> Option<$name> {
                    Some($read)
                }
                let message = read(&mut bytes).filter(|_| bytes.is_empty());
                message.ok_or(Malformed(concat!("a `", stringify!($name), "` is damaged")))
            }
        }
    };
}

fn get_tick(input: &mut &[u8]) -> Option<u64> {
    get(input).filter(|tick| *tick <= MAX_TICK)
}

fn get_array<const N: usize>(input: &mut &[u8]) -> Option<[u8; N]> {
    input.split_off(..N)?.try_into().ok()
}

fn get_rest(input: &mut &[u8]) -> Vec<u8> {
    std::mem::take(input).to_vec()
}

fn get_short(input: &mut &[u8], limit: usize) -> Option<String> {
    get_text(input)
        .filter(|text| text.len() <= limit)
        .map(str::to_owned)
}

fn put_words(words: &[u32], out: &mut Vec<u8>) {
    put(words.len() as u64, out);
    words.iter().for_each(|word| put((*word).into(), out));
}

fn get_words(input: &mut &[u8]) -> Option<Vec<u32>> {
    (0..get::<u32>(input)?).map(|_| get(input)).collect()
}

/// A client's first message.
pub(super) struct Hello {
    /// It comes first, so that any version can tell another apart.
    pub build: Build,
    pub credential: Credential,
    pub name: String,
    /// How many players it brings: none for a spectator.
    pub seats: u8,
    pub secret: Option<Secret>,
}

message!(
    Hello = 1,
    Reliable,
    64 << 10,
    |self, out| {
        self.build.encode(out);
        self.credential.encode(out);
        put_bytes(self.name.as_bytes(), out);
        out.push(self.seats);
        put_bytes(self.secret.as_ref().map_or(&[], |secret| secret), out);
    },
    |input| Hello {
        build: Build::decode(input)?,
        credential: Credential::decode(input).ok()?,
        name: get_short(input, MAX_NAME_BYTES)?,
        seats: *input
            .split_off_first()
            .filter(|seats| **seats <= MAX_SEATS)?,
        secret: get_bytes(input)?.try_into().ok(),
    }
);

/// The answer to a [`Hello`] that is let in.
pub(super) struct Welcome {
    pub players: Vec<u32>,
    pub secret: Secret,
}

message!(
    Welcome = 2,
    Reliable,
    128,
    |self, out| {
        put_words(&self.players, out);
        out.extend(self.secret);
    },
    |input| Welcome {
        players: get_words(input)?,
        secret: get_array(input)?,
    }
);

/// From a client, 64 times a second: what it has, and its players' latest input.
pub(super) struct Progress {
    /// The first batch that it lacks, and a bit for each of the next 64 that it has.
    pub needed: u64,
    pub later: u64,
    /// Its own time, in ticks.
    pub stamp: u64,
    /// The ticks whose input follows, as changes from idle.
    pub first: u64,
    pub ticks: u8,
    pub changes: Vec<u8>,
}

message!(
    Progress = 3,
    Unreliable,
    MAX_UNRELIABLE_BYTES,
    |self, out| {
        for number in [self.needed, self.later, self.stamp, self.first] {
            put(number, out);
        }
        out.push(self.ticks);
        out.extend(&self.changes);
    },
    |input| Progress {
        needed: get_tick(input)?,
        later: get(input)?,
        stamp: get_tick(input)?,
        first: get_tick(input)?,
        ticks: *input.split_off_first()?,
        changes: get_rest(input),
    }
);

/// The tick that the server was about to run when a [`Progress`] with this stamp arrived.
pub(super) struct Pace {
    pub stamp: u64,
    pub tick: u64,
}

message!(
    Pace = 4,
    Unreliable,
    20,
    |self, out| [self.stamp, self.tick]
        .into_iter()
        .for_each(|number| put(number, out)),
    |input| Pace {
        stamp: get_tick(input)?,
        tick: get_tick(input)?,
    }
);

/// Some confirmed ticks.
pub(super) struct Batch {
    pub sequence: u64,
    pub bytes: Vec<u8>,
}

message!(
    Batch = 5,
    Unreliable,
    MAX_UNRELIABLE_BYTES,
    |self, out| {
        put(self.sequence, out);
        out.extend(&self.bytes);
    },
    |input| Batch {
        sequence: get_tick(input)?,
        bytes: get_rest(input),
    }
);

/// A batch that no datagram holds.
pub(super) struct LargeBatch(pub Batch);

message!(
    LargeBatch = 6,
    Reliable,
    2 << 20,
    |self, out| self.0.encode(out),
    |input| LargeBatch(Batch::decode(std::mem::take(input)).ok()?)
);

/// Where the confirmed stream starts for a client that is new, or has missed too much of it. A
/// [`Snapshot`] follows.
pub(super) struct Restart {
    pub sequence: u64,
    pub tick: u64,
    /// Every player's words on the tick before.
    pub words: Vec<u32>,
}

message!(
    Restart = 7,
    Reliable,
    32 + 5 * 64 * Inputs::MAX_PLAYERS as usize,
    |self, out| {
        put(self.sequence, out);
        put(self.tick, out);
        put_words(&self.words, out);
    },
    |input| Restart {
        sequence: get_tick(input)?,
        tick: get_tick(input)?,
        words: get_words(input)?,
    }
);

/// The authority's state before a tick.
pub(super) struct Snapshot {
    pub tick: u64,
    pub hash: u64,
    pub bytes: Vec<u8>,
}

message!(
    Snapshot = 8,
    Bulk,
    MAX_SNAPSHOT_BYTES + 32,
    |self, out| {
        put(self.tick, out);
        out.extend(self.hash.to_le_bytes());
        out.extend(&self.bytes);
    },
    |input| Snapshot {
        tick: get_tick(input)?,
        hash: u64::from_le_bytes(get_array(input)?),
        bytes: get_rest(input),
    }
);

/// Asks for a [`Snapshot`].
pub(super) struct Resync {
    /// The tick whose hash differed, unless the client has only fallen behind.
    pub mismatch: Option<u64>,
}

message!(
    Resync = 9,
    Reliable,
    10,
    |self, out| self.mismatch.into_iter().for_each(|tick| put(tick, out)),
    |input| Resync {
        mismatch: match input.is_empty() {
            true => None,
            false => Some(get_tick(input)?),
        },
    }
);

/// What a client's player asks of the flow.
pub(super) struct Request {
    pub player: u32,
    pub bytes: Vec<u8>,
}

message!(
    Request = 10,
    Reliable,
    512,
    |self, out| {
        put(self.player.into(), out);
        out.extend(&self.bytes);
    },
    |input| Request {
        player: get(input)?,
        bytes: get_rest(input),
    }
);

/// A line of chat. The server fills in who said it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chat {
    /// The speaker's first player, unless that is a spectator or a dedicated server.
    pub player: Option<u32>,
    /// The speaker's name. Without a join token, anyone can take any.
    pub name: String,
    /// What was said, with no control characters.
    pub text: String,
}

message!(
    Chat = 11,
    Reliable,
    MAX_NAME_BYTES + MAX_CHAT_BYTES + 8,
    |self, out| {
        put(self.player.map_or(0, |player| u64::from(player) + 1), out);
        put_bytes(self.name.as_bytes(), out);
        put_bytes(self.text.as_bytes(), out);
    },
    |input| Chat {
        player: get::<u32>(input)?.checked_sub(1),
        name: get_short(input, MAX_NAME_BYTES)?,
        text: get_short(input, MAX_CHAT_BYTES)?,
    }
);
