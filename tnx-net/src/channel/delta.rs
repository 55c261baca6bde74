//! Values sent as their difference from the last one that the peer acknowledged.
//!
//! A frame holds the value's number, how far back its baseline is (0 for none), its length, and
//! then runs: a count of bytes that stay, and the bytes that follow them.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use tnx_core::varint;

use super::frame::Kind;
use super::limits::{MAX_UNRELIABLE_BYTES, Violation};
use super::outbox::Outbox;
use super::wire::{Malformed, take_bytes, take_number};
use crate::error::{Result, TransportError};

/// How many values each side remembers. With an older baseline, a value is sent whole.
const HISTORY: usize = 64;
const MAX_TYPES: usize = 16;
/// A shorter stretch of unchanged bytes is cheaper to send than to skip.
const MIN_SKIP: usize = 4;
/// Added to the round trip before a value is repeated: the peer may hold its acknowledgement.
const REPEAT_MARGIN: Duration = Duration::from_millis(40);

/// The latest values of a type, by rising number.
#[derive(Default)]
struct History(VecDeque<(u64, Vec<u8>)>);

impl History {
    fn newest(&self) -> u64 {
        self.0.back().map_or(0, |(number, _)| *number)
    }

    fn get(&self, number: u64) -> Option<&[u8]> {
        let at = self.0.binary_search_by_key(&number, |(number, _)| *number);
        Some(&self.0[at.ok()?].1)
    }

    fn push(&mut self, number: u64, value: Vec<u8>) {
        if self.0.len() == HISTORY {
            self.0.pop_front();
        }
        self.0.push_back((number, value));
    }
}

#[derive(Default)]
struct Sender {
    history: History,
    acked: u64,
    /// When to send the newest value, until it is acknowledged.
    due: Option<Duration>,
}

#[derive(Default)]
struct Receiver {
    history: History,
    owes_ack: bool,
}

#[derive(Default)]
pub(super) struct Deltas {
    senders: BTreeMap<u16, Sender>,
    receivers: BTreeMap<u16, Receiver>,
}

fn slot<T: Default>(types: &mut BTreeMap<u16, T>, id: u16) -> Option<&mut T> {
    (types.len() < MAX_TYPES || types.contains_key(&id)).then(|| types.entry(id).or_default())
}

impl Sender {
    fn is_due(&self, now: Duration) -> bool {
        self.due.is_some_and(|due| due <= now)
    }
}

impl Deltas {
    /// Makes `value` the one to send for a type, unless it is that already.
    pub fn set(&mut self, id: u16, value: Vec<u8>) -> Result<()> {
        let sender = slot(&mut self.senders, id).ok_or(TransportError::QueueFull {
            limit: MAX_TYPES,
            unit: "types of delta",
        })?;
        let newest = sender.history.newest();
        if sender.history.get(newest) != Some(&value[..]) {
            sender.history.push(newest + 1, value);
            sender.due = Some(Duration::ZERO);
        }
        Ok(())
    }

    pub fn is_due(&self, now: Duration) -> bool {
        self.senders.values().any(|sender| sender.is_due(now))
    }

    pub fn flush(&mut self, now: Duration, rtt: Duration, outbox: &mut Outbox) {
        for (id, sender) in self
            .senders
            .iter_mut()
            .filter(|(_, sender)| sender.is_due(now))
        {
            let Some((number, value)) = sender.history.0.back() else {
                continue;
            };
            let baseline = sender.history.get(sender.acked);
            let mut body = outbox.spare_buffer();
            varint::put(*number, &mut body);
            varint::put(baseline.map_or(0, |_| number - sender.acked), &mut body);
            put_difference(&mut body, baseline.unwrap_or_default(), value);
            outbox.push_unreliable(Kind::Delta, *id, body);
            sender.due = Some(now + rtt + REPEAT_MARGIN);
        }
        for (id, receiver) in &mut self.receivers {
            if std::mem::take(&mut receiver.owes_ack) {
                let mut body = outbox.spare_buffer();
                varint::put(receiver.history.newest(), &mut body);
                outbox.push_unreliable(Kind::DeltaAck, *id, body);
            }
        }
    }

    /// The value in a frame, unless a newer one has arrived.
    pub fn take_delta(&mut self, id: u16, mut body: &[u8]) -> Result<Option<Vec<u8>>, Violation> {
        let receiver = slot(&mut self.receivers, id)
            .ok_or_else(|| format!("more than {MAX_TYPES} types of delta"))?;
        let number: u64 = take_number(&mut body)?;
        let back: u64 = take_number(&mut body)?;
        receiver.owes_ack = true;
        if number <= receiver.history.newest() {
            return Ok(None);
        }
        let baseline = match back {
            0 => &[][..],
            _ => (number.checked_sub(back))
                .and_then(|number| receiver.history.get(number))
                .ok_or(Malformed("its baseline was never acknowledged"))?,
        };
        let value = apply_difference(body, baseline)?;
        receiver.history.push(number, value.clone());
        Ok(Some(value))
    }

    pub fn take_ack(&mut self, id: u16, number: u64) {
        if let Some(sender) = self.senders.get_mut(&id)
            && (sender.acked..=sender.history.newest()).contains(&number)
        {
            sender.acked = number;
            if number == sender.history.newest() {
                sender.due = None;
            }
        }
    }
}

/// A baseline counts as followed by zeros.
fn put_difference(bytes: &mut Vec<u8>, baseline: &[u8], value: &[u8]) {
    varint::put(value.len() as u64, bytes);
    let differs = |at: &usize| value[*at] != baseline.get(*at).copied().unwrap_or(0);
    let mut done = 0;
    while let Some(start) = (done..value.len()).find(differs) {
        let mut end = start + 1;
        while let Some(next) = (end..value.len().min(end + MIN_SKIP)).find(differs) {
            end = next + 1;
        }
        varint::put((start - done) as u64, bytes);
        varint::put_bytes(&value[start..end], bytes);
        done = end;
    }
}

fn apply_difference(mut bytes: &[u8], baseline: &[u8]) -> Result<Vec<u8>, Malformed> {
    const OVERRUN: Malformed = Malformed("a delta runs past its value");
    let len: usize = take_number(&mut bytes)?;
    if len > MAX_UNRELIABLE_BYTES {
        return Err(Malformed("a delta's value is too long"));
    }
    let mut value = baseline.to_vec();
    value.resize(len, 0);
    let mut rest = &mut value[..];
    while !bytes.is_empty() {
        let skip: usize = take_number(&mut bytes)?;
        let run = take_bytes(&mut bytes)?;
        rest.split_off_mut(..skip).ok_or(OVERRUN)?;
        rest.split_off_mut(..run.len())
            .ok_or(OVERRUN)?
            .copy_from_slice(run);
    }
    Ok(value)
}
