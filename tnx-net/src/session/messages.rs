//! What a client and a server say to each other.

use std::mem::take;
use std::net::SocketAddr;

use serde_derive::{Deserialize, Serialize};
use tnx_core::netcode::{Inputs, Order};

use super::build::Build;
use super::protocol::{MAX_CHAT_BYTES, MAX_NAME_BYTES, MAX_SEATS, MAX_SNAPSHOT_BYTES, PROTOCOL};
use crate::channel::{Delivery, MAX_UNRELIABLE_BYTES, Malformed, Message};
use crate::trust::{Credential, Fingerprint};

/// No tick is later: 68 years, and far from any overflow.
const MAX_TICK: u64 = 1 << 40;
const MAX_RESTART_BYTES: usize = 32 + 5 * 64 * Inputs::MAX_PLAYERS as usize;

/// What proves, on a return, that a client is the one who had some players.
pub(super) type Secret = [u8; 16];

/// Makes a type a message: its fields in postcard's format, and then any field that is named as its
/// `rest`, as it is. A message that arrives must pass the check.
macro_rules! message {
    ($name:ident = $id:literal, $delivery:ident, $max:expr, $(rest: $($rest:tt).+,)? |$it:pat_param| $check:expr) => {
        impl Message for $name {
            const ID: u16 = $id;
            const DELIVERY: Delivery = Delivery::$delivery;
            const MAX_BYTES: usize = $max;

            fn encode(&self, out: &mut Vec<u8>) {
                *out = postcard::to_extend(self, take(out)).expect("a `Vec` has room");
                $(out.extend(&self.$($rest).+);)?
            }

            #[allow(unused_mut, reason = "not every message has a rest")]
            fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
                let damaged = Malformed(concat!("a `", stringify!($name), "` is damaged"));
                let (mut message, mut rest) = postcard::take_from_bytes::<Self>(bytes).or(Err(damaged))?;
                $(message.$($rest).+ = take(&mut rest).to_vec();)?
                Some(message).filter(|$it| rest.is_empty() && $check).ok_or(damaged)
            }
        }
    };
}

message! { Hello = 1, Reliable, 64 << 10, |it| it.is_sound() }
message! { Welcome = 2, Reliable, 128, |_| true }
message! { Progress = 3, Unreliable, MAX_UNRELIABLE_BYTES, rest: input, |it| are_ticks([it.needed, it.stamp, it.first]) }
message! { Pace = 4, Unreliable, 20, |it| are_ticks([it.stamp, it.tick]) }
message! { Batch = 5, Unreliable, MAX_UNRELIABLE_BYTES, rest: bytes, |it| are_ticks([it.sequence]) }
message! { LargeBatch = 6, Reliable, 2 << 20, rest: 0.bytes, |it| are_ticks([it.0.sequence]) }
message! { Restart = 7, Reliable, MAX_RESTART_BYTES, |it| are_ticks([it.sequence, it.tick]) }
message! { Snapshot = 8, Bulk, MAX_SNAPSHOT_BYTES + 32, rest: bytes, |it| are_ticks([it.tick]) }
message! { Resync = 9, Reliable, 10, |it| are_ticks(it.mismatch) }
message! { Request = 10, Reliable, 512, rest: bytes, |_| true }
message! { Chat = 11, Reliable, MAX_NAME_BYTES + MAX_CHAT_BYTES + 8, |it| it.is_sound() }
message! { Issue = 12, Reliable, Issue::PART_BYTES + 8, rest: bytes, |_| true }
message! { Announcement = 13, Unreliable, MAX_UNRELIABLE_BYTES, rest: bytes, |it| it.is_sound() }
message! { LargeAnnouncement = 14, Reliable, Order::MAX_PLAYER_BYTES + 32, rest: 0.bytes, |it| it.0.is_sound() }
message! { Succession = 15, Reliable, 128 << 10, |it| it.successors.len() <= Succession::MAX }
message! { Enquiry = 16, Reliable, 16, |_| true }

fn are_ticks(ticks: impl IntoIterator<Item = u64>) -> bool {
    ticks.into_iter().all(|tick| tick <= MAX_TICK)
}

/// A client's first message.
#[derive(Serialize, Deserialize)]
pub(super) struct Hello {
    /// It comes first, so that any version can tell another apart.
    pub protocol: u32,
    pub build: Build,
    pub credential: Credential,
    pub name: String,
    /// How many players it brings: none for a spectator.
    pub seats: u8,
    pub secret: Option<Secret>,
    /// Whether it runs only confirmed ticks.
    pub is_lockstep: bool,
    /// The certificate with which it would take over as the host.
    pub fingerprint: Option<Fingerprint>,
}

impl Hello {
    fn is_sound(&self) -> bool {
        self.protocol == PROTOCOL
            && self.credential.fits()
            && self.name.len() <= MAX_NAME_BYTES
            && self.seats <= MAX_SEATS
    }
}

/// The answer to a [`Hello`] that is let in.
#[derive(Serialize, Deserialize)]
pub(super) struct Welcome {
    pub players: Vec<u32>,
    pub secret: Secret,
}

/// A client's right to some players, as one server passes it to the next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// The hash of its secret, so that those who hold a claim cannot use it.
    pub(super) proof: [u8; 16],
    /// Who its join token says that it is.
    pub(super) subject: Option<String>,
    pub(super) players: Vec<u32>,
}

/// Before a [`Hello`]: whether the server keeps players for this secret. It comes back if so.
#[derive(Serialize, Deserialize)]
pub(crate) struct Enquiry(pub Secret);

/// What a host asks of newcomers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Gate {
    #[default]
    Open,
    Password,
    Token,
}

/// All that clients need to carry on without their host. It is sent whenever it changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Succession {
    /// Who takes over, the first choice first, each with its address unless it came by a code.
    pub successors: Vec<(Fingerprint, Option<SocketAddr>)>,
    pub claims: Vec<Claim>,
    pub gate: Gate,
    /// Whether the match can be reached through a relay.
    pub has_code: bool,
}

impl Succession {
    pub const MAX: usize = 3;
}

/// From a client, 64 times a second: what it has, and its players' latest input.
#[derive(Serialize, Deserialize)]
pub(super) struct Progress {
    /// The first batch that it lacks, and a bit for each of the next 64 that it has.
    pub needed: u64,
    pub later: u64,
    /// Its own time, in ticks.
    pub stamp: u64,
    /// The first tick of `input`, which is a run that starts from idle.
    pub first: u64,
    #[serde(skip)]
    pub input: Vec<u8>,
}

/// The tick that the server was about to run when a [`Progress`] with this stamp arrived.
#[derive(Serialize, Deserialize)]
pub(super) struct Pace {
    pub stamp: u64,
    pub tick: u64,
}

/// Some confirmed ticks, as a run.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Batch {
    pub sequence: u64,
    /// The authority's hash before the last of them.
    pub hash: Option<u64>,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

/// A batch that no datagram holds.
#[derive(Serialize, Deserialize)]
pub(super) struct LargeBatch(pub Batch);

/// Where the confirmed stream starts for a client that is new, or has missed too much of it. A
/// [`Snapshot`] follows.
#[derive(Serialize, Deserialize)]
pub(super) struct Restart {
    pub sequence: u64,
    pub tick: u64,
    /// Every player's words on the tick before.
    pub words: Vec<u32>,
}

/// The authority's state before a tick.
#[derive(Serialize, Deserialize)]
pub(super) struct Snapshot {
    pub tick: u64,
    pub hash: u64,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

/// Asks for a [`Snapshot`].
#[derive(Serialize, Deserialize)]
pub(super) struct Resync {
    /// The tick whose hash differed, unless the client has only fallen behind.
    pub mismatch: Option<u64>,
}

/// What a client's player asks of the flow.
#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub player: u32,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

/// Part of one of the game's orders, from a client's player.
#[derive(Serialize, Deserialize)]
pub(super) struct Issue {
    pub player: u32,
    pub is_last: bool,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

impl Issue {
    pub const PART_BYTES: usize = 32 << 10;
}

/// Part of the order that a later tick will have, for a client's guess. The tick's [`Batch`] has it too.
#[derive(Serialize, Deserialize)]
pub(super) struct Announcement {
    pub tick: u64,
    pub player: u32,
    pub part: u8,
    pub parts: u8,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

impl Announcement {
    pub const PART_BYTES: usize = MAX_UNRELIABLE_BYTES - 16;
    pub const MAX_PARTS: u8 = 8;

    fn is_sound(&self) -> bool {
        are_ticks([self.tick]) && self.part < self.parts && self.parts <= Self::MAX_PARTS
    }
}

/// An announcement that takes too many datagrams to repeat, in one part.
#[derive(Serialize, Deserialize)]
pub(super) struct LargeAnnouncement(pub Announcement);

/// A line of chat. The server fills in who said it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chat {
    /// The speaker's first player, unless that is a spectator or a dedicated server.
    pub player: Option<u32>,
    /// The speaker's name. Without a join token, anyone can take any.
    pub name: String,
    /// What was said, with no control characters.
    pub text: String,
}

impl Chat {
    fn is_sound(&self) -> bool {
        self.name.len() <= MAX_NAME_BYTES && self.text.len() <= MAX_CHAT_BYTES
    }
}
