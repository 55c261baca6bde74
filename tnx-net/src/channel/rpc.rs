//! Calls that expect a reply.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::time::Duration;

use tnx_core::Data;

use super::frame::Kind;
use super::message::{Incoming, Message};
use super::outbox::Outbox;
use super::wire;
use super::wire::Malformed;
use crate::error::{Result, TransportError};
use crate::peer_id::PeerId;

const MAX_OPEN_CALLS: usize = 256;

/// A message that asks for a reply. Both travel reliably.
pub trait Rpc: Message {
    /// What the peer answers with.
    type Reply: Data;
    /// The most bytes that the reply has when encoded.
    const MAX_REPLY_BYTES: usize = 1024;
}

/// A call that was made. [`NetChannel::poll_reply`](super::NetChannel::poll_reply) tells how it went.
#[must_use = "the reply can be read only through this"]
#[derive(Debug)]
pub struct Call<R> {
    pub(super) peer: PeerId,
    pub(super) number: u64,
    rpc: PhantomData<fn() -> R>,
}

/// The right to answer one call, with [`NetChannel::reply`](super::NetChannel::reply).
#[must_use = "the caller waits for a reply"]
#[derive(Debug)]
pub struct Responder<R>(pub(super) Call<R>);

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
    /// Queues an encoded request, and waits for its reply until `deadline`.
    pub fn open<R: Rpc>(
        &mut self,
        peer: PeerId,
        now: Duration,
        deadline: Duration,
        body: Vec<u8>,
        outbox: &mut Outbox,
    ) -> Result<Call<R>> {
        if self.open.len() >= MAX_OPEN_CALLS {
            self.open.retain(|_, call| now < call.deadline);
        }
        if self.open.len() >= MAX_OPEN_CALLS {
            return Err(TransportError::QueueFull {
                limit: MAX_OPEN_CALLS,
                unit: "open calls",
            });
        }
        let number = self.next_number;
        outbox.push_numbered(Kind::Call, R::ID, number, body)?;
        self.next_number += 1;
        let call = OpenCall {
            id: R::ID,
            deadline,
            max_reply_bytes: R::MAX_REPLY_BYTES,
            reply: None,
        };
        self.open.insert(number, call);
        Ok(Call {
            peer,
            number,
            rpc: PhantomData,
        })
    }

    pub fn poll<R: Rpc>(
        &mut self,
        call: &Call<R>,
        now: Duration,
        is_closed: bool,
    ) -> Option<Result<R::Reply, CallError>> {
        let Some(open) = self.open.get_mut(&call.number) else {
            return Some(Err(CallError::Unknown));
        };
        let outcome = match open.reply.take() {
            Some(reply) => reply
                .and_then(|body| wire::decode_data(&body))
                .map_err(CallError::from),
            None if is_closed => Err(CallError::Closed),
            None if now >= open.deadline => Err(CallError::TimedOut),
            None => return None,
        };
        self.open.remove(&call.number);
        Some(outcome)
    }

    /// Keeps the first reply to an open call, if it is in time.
    pub fn take_reply(&mut self, now: Duration, id: u16, number: u64, body: &[u8]) {
        if let Some(call) = self.open.get_mut(&number)
            && now < call.deadline
            && call.reply.is_none()
        {
            call.reply = Some(match id == call.id && body.len() <= call.max_reply_bytes {
                true => Ok(body.to_vec()),
                false => Err(Malformed("it is not a reply of the call's type")),
            });
        }
    }
}

impl Incoming {
    /// Decodes a request that was sent with [`NetChannel::call`](super::NetChannel::call).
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
