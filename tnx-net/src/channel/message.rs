use tnx_core::Data;

use super::wire::{self, Malformed};
use crate::peer_id::PeerId;

/// The least id of a game's message. Those below are the engine's.
pub const FIRST_GAME_ID: u16 = 256;

/// How a type of message travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delivery {
    /// At most once, in any order, with no waiting. The message must fit a packet.
    Unreliable,
    /// Exactly once, in order with the other reliable messages.
    Reliable,
    /// Exactly once, in order with the other bulk messages, in the room that the rest leave.
    Bulk,
}

/// A message with a codec of its own. [`GameMessage`] needs none.
pub trait Message: Sized {
    /// Tells this type from the others. A game's ids start at [`FIRST_GAME_ID`].
    const ID: u16;
    /// How it travels.
    const DELIVERY: Delivery;
    /// The most bytes that it has when encoded.
    const MAX_BYTES: usize;

    /// Appends the message's bytes.
    fn encode(&self, bytes: &mut Vec<u8>);

    /// Reads a message from bytes that cannot be trusted.
    fn decode(bytes: &[u8]) -> Result<Self, Malformed>;
}

/// Makes a [`Message`] of any type that derives `Data`.
pub trait GameMessage: Data {
    /// Tells this type from the others. One below [`FIRST_GAME_ID`] fails to build.
    const ID: u16;
    /// How it travels.
    const DELIVERY: Delivery = Delivery::Reliable;
    /// The most bytes that it has when encoded. A number or a length takes four, or eight if it
    /// has 64 bits.
    const MAX_BYTES: usize = 1024;
}

impl<T: GameMessage> Message for T {
    const ID: u16 = {
        let id = <T as GameMessage>::ID;
        assert!(
            id >= FIRST_GAME_ID,
            "message ids below 256 are the engine's"
        );
        id
    };
    const DELIVERY: Delivery = <T as GameMessage>::DELIVERY;
    const MAX_BYTES: usize = <T as GameMessage>::MAX_BYTES;

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend(tnx_core::netcode::to_bytes(self));
    }

    fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        wire::decode_data(bytes)
    }
}

/// A message that has arrived, not yet decoded.
#[derive(Clone, Debug)]
pub struct Incoming {
    pub(super) peer: PeerId,
    pub(super) id: u16,
    pub(super) delivery: Delivery,
    /// The caller's number for it, if it is a call.
    pub(super) call: Option<u64>,
    pub(super) body: Vec<u8>,
}

impl Incoming {
    /// The [`Message::ID`] of its type.
    pub fn id(&self) -> u16 {
        self.id
    }

    /// Whether it claims to be an `M`.
    pub fn is<M: Message>(&self) -> bool {
        self.id == M::ID
    }

    /// Who sent it.
    pub fn peer(&self) -> PeerId {
        self.peer
    }

    /// Its length in bytes.
    pub fn len(&self) -> usize {
        self.body.len()
    }

    /// Whether it has no bytes.
    pub fn is_empty(&self) -> bool {
        self.body.is_empty()
    }

    /// Decodes it, if its id, length and delivery are those of an `M`.
    pub fn decode<M: Message>(&self) -> Result<M, Malformed> {
        if self.delivery != M::DELIVERY || self.call.is_some() {
            return Err(Malformed("it did not travel as its type does"));
        }
        self.decode_body()
    }

    pub(super) fn decode_body<M: Message>(&self) -> Result<M, Malformed> {
        if !self.is::<M>() {
            return Err(Malformed("it is of another type"));
        }
        if self.len() > M::MAX_BYTES {
            return Err(Malformed("it is longer than its type allows"));
        }
        M::decode(&self.body)
    }
}
