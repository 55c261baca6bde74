//! Calls that expect a reply.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::time::Duration;

use tnx_core::{Data, varint};

use super::frame::Kind;
use super::{Delivery, Incoming, Malformed, Message, NetChannel, wire};
use crate::transport::{PeerId, Result, TransportError};

const MAX_OPEN_CALLS: usize = 256;

/// A message that asks for a reply. Both travel reliably.
pub trait Rpc: Message {
    /// What the peer answers with.
    type Reply: Data;
    /// The most bytes that the reply has when encoded.
    const MAX_REPLY_BYTES: usize = 1024;
}

/// A call that was made. [`NetChannel::poll_reply`] tells how it went.
#[must_use = "the reply can be read only through this"]
#[derive(Debug)]
pub struct Call<R> {
    peer: PeerId,
    number: u64,
    rpc: PhantomData<fn() -> R>,
}

/// The right to answer one call, with [`NetChannel::reply`].
#[must_use = "the caller waits for a reply"]
#[derive(Debug)]
pub struct Responder<R>(Call<R>);

/// Why a call has no reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CallError {
    /// None came in time. The peer may still have acted on the call.
    #[error("the call timed out")]
    TimedOut,
    /// The connection ended first.
    #[error("the connection closed before the reply")]
    Closed,
    /// The reply was not of the right type.
    #[error(transparent)]
    Malformed(#[from] Malformed),
    /// The call was made on another channel, or its outcome has been taken or has lapsed.
    #[error("the channel has no such call")]
    Unknown,
}

struct OpenCall {
    id: u16,
    deadline: Duration,
    max_reply_bytes: usize,
    reply: Option<Result<Vec<u8>, Malformed>>,
}

#[derive(Default)]
pub(super) struct Calls {
    open: BTreeMap<u64, OpenCall>,
    next_number: u64,
}

impl Calls {
    /// Keeps the first reply to an open call, if it is in time.
    pub fn take_reply(&mut self, now: Duration, id: u16, number: u64, body: &[u8]) {
        let Some(call) = self
            .open
            .get_mut(&number)
            .filter(|call| now < call.deadline)
        else {
            return;
        };
        call.reply.get_or_insert_with(|| {
            if id != call.id || body.len() > call.max_reply_bytes {
                return Err(Malformed("it is not a reply of the call's type"));
            }
            Ok(body.to_vec())
        });
    }
}

impl NetChannel {
    /// Sends a request. At most 256 calls can be open; to make room, those past their timeout
    /// lapse.
    pub fn call<R: Rpc>(&mut self, request: &R, timeout: Duration) -> Result<Call<R>> {
        let body = self.encode(R::ID, R::MAX_BYTES, |bytes| request.encode(bytes))?;
        if self.calls.open.len() >= MAX_OPEN_CALLS {
            self.calls.open.retain(|_, call| self.now < call.deadline);
        }
        if self.calls.open.len() >= MAX_OPEN_CALLS {
            return Err(TransportError::QueueFull {
                limit: MAX_OPEN_CALLS,
                unit: "open calls",
            });
        }
        let number = self.calls.next_number;
        self.push_numbered(Kind::Call, R::ID, number, body)?;
        self.calls.next_number += 1;
        let call = OpenCall {
            id: R::ID,
            deadline: self.now.saturating_add(timeout),
            max_reply_bytes: R::MAX_REPLY_BYTES,
            reply: None,
        };
        self.calls.open.insert(number, call);
        Ok(Call {
            peer: self.peer,
            number,
            rpc: PhantomData,
        })
    }

    /// A call's outcome, once, or `None` while it is still open.
    pub fn poll_reply<R: Rpc>(&mut self, call: &Call<R>) -> Option<Result<R::Reply, CallError>> {
        let Some(open) = self
            .calls
            .open
            .get_mut(&call.number)
            .filter(|_| call.peer == self.peer)
        else {
            return Some(Err(CallError::Unknown));
        };
        let outcome = match open.reply.take() {
            Some(reply) => reply
                .and_then(|body| wire::decode_data(&body))
                .map_err(CallError::from),
            None if self.closed => Err(CallError::Closed),
            None if self.now >= open.deadline => Err(CallError::TimedOut),
            None => return None,
        };
        self.calls.open.remove(&call.number);
        Some(outcome)
    }

    /// Answers a call that came in on this channel.
    pub fn reply<R: Rpc>(&mut self, to: Responder<R>, reply: &R::Reply) -> Result<()> {
        let Responder(call) = to;
        if call.peer != self.peer {
            let text = format!(
                "the call came from {}, and this channel leads to {}",
                call.peer, self.peer
            );
            return Err(TransportError::Invalid(text));
        }
        let body = self.encode(R::ID, R::MAX_REPLY_BYTES, |bytes| {
            wire::encode_data(reply, bytes)
        })?;
        self.push_numbered(Kind::Reply, R::ID, call.number, body)
    }

    fn push_numbered(&mut self, kind: Kind, id: u16, number: u64, body: Vec<u8>) -> Result<()> {
        let mut prefix = Vec::new();
        varint::put(number, &mut prefix);
        self.outbox
            .push(Delivery::Reliable, kind, id, &prefix, body)
    }
}

impl Incoming {
    /// Decodes a request that was sent with [`NetChannel::call`].
    pub fn decode_call<R: Rpc>(&self) -> Result<(R, Responder<R>), Malformed> {
        let number = self.call.ok_or(Malformed("it is not a call"))?;
        let call = Call {
            peer: self.peer,
            number,
            rpc: PhantomData,
        };
        Ok((self.decode_body()?, Responder(call)))
    }
}
