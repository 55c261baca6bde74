//! The header before each message, in datagrams and streams alike: its id and kind as one
//! number, then its length.

use tnx_core::varint;

use super::wire::{Malformed, take_number};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Plain,
    Call,
    Reply,
    Delta,
    DeltaAck,
}

const KINDS: [Kind; 5] = [
    Kind::Plain,
    Kind::Call,
    Kind::Reply,
    Kind::Delta,
    Kind::DeltaAck,
];
const KIND_BITS: u32 = 3;

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub kind: Kind,
    pub id: u16,
    pub len: usize,
}

impl Header {
    pub fn put(self, bytes: &mut Vec<u8>) {
        varint::put(u64::from(self.id) << KIND_BITS | self.kind as u64, bytes);
        varint::put(self.len as u64, bytes);
    }

    pub fn take(bytes: &mut &[u8]) -> Result<Self, Malformed> {
        let tag: u64 = take_number(bytes)?;
        let kind = KINDS.get(tag as usize % (1 << KIND_BITS));
        Ok(Self {
            kind: *kind.ok_or(Malformed("its kind is unknown"))?,
            id: u16::try_from(tag >> KIND_BITS).map_err(|_| Malformed("its id is too large"))?,
            len: take_number(bytes)?,
        })
    }
}
