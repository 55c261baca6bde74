//! The confirmed stream, in batches of up to eight ticks. A batch is a difference from the one
//! before, so batches may arrive in any order but are read in sequence.

use tnx_core::netcode::Order;
use tnx_core::varint::{get, put};

use super::changes::{ChangeReader, ChangeWriter};
use crate::channel::Malformed;

/// Axes are sampled at the multiples of this, and a batch ends with such a tick.
pub(super) const BATCH_TICKS: u64 = 8;

const TICKS: u8 = 0x0f;
const HAS_HASH: u8 = 0x10;
const HAS_ORDERS: u8 = 0x20;

/// All that one tick gets.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Confirmed {
    pub words: Vec<u32>,
    pub orders: Vec<Order>,
    /// The authority's hash before the tick.
    pub hash: Option<u64>,
}

impl Confirmed {
    pub fn barrier(&self) -> Option<&Order> {
        self.orders.iter().find(|order| order.is_barrier())
    }

    pub fn bytes(&self) -> usize {
        let orders = self.orders.iter();
        size_of::<Self>()
            + size_of_val(&self.words[..])
            + orders
                .map(|order| size_of::<Order>() + order.payload().len())
                .sum::<usize>()
    }
}

#[derive(Default)]
pub(super) struct BatchWriter {
    ticks: u8,
    changes: ChangeWriter,
    order_count: u64,
    orders: Vec<u8>,
    /// That before the batch's last tick.
    pub hash: Option<u64>,
}

impl BatchWriter {
    pub fn is_empty(&self) -> bool {
        self.ticks == 0
    }

    pub fn push(&mut self, before: &[u32], now: &[u32], orders: &[Order]) {
        self.changes.push(before, now);
        for order in orders {
            self.orders.push(self.ticks);
            order.encode(&mut self.orders);
            self.order_count += 1;
        }
        self.ticks += 1;
    }

    pub fn finish(self) -> Vec<u8> {
        let mut bytes = vec![self.ticks];
        if let Some(hash) = self.hash {
            bytes[0] |= HAS_HASH;
            bytes.extend(hash.to_le_bytes());
        }
        if self.order_count > 0 {
            bytes[0] |= HAS_ORDERS;
            put(self.order_count, &mut bytes);
            bytes.extend(self.orders);
        }
        bytes.extend(self.changes.finish());
        bytes
    }
}

/// Reads the batch that follows the tick whose words were `before`.
pub(super) fn read(mut bytes: &[u8], before: &[u32]) -> Result<Vec<Confirmed>, Malformed> {
    const BROKEN: Malformed = Malformed("a batch of ticks is damaged");
    let header = *bytes.split_off_first().ok_or(BROKEN)?;
    if !(1..=BATCH_TICKS).contains(&u64::from(header & TICKS)) {
        return Err(BROKEN);
    }
    let blank = Confirmed {
        words: Vec::new(),
        orders: Vec::new(),
        hash: None,
    };
    let mut ticks = vec![blank; (header & TICKS).into()];
    if header & HAS_HASH != 0 {
        let (hash, rest) = bytes.split_first_chunk().ok_or(BROKEN)?;
        ticks[usize::from(header & TICKS) - 1].hash = Some(u64::from_le_bytes(*hash));
        bytes = rest;
    }
    if header & HAS_ORDERS != 0 {
        for _ in 0..get::<u32>(&mut bytes).ok_or(BROKEN)? {
            let at = usize::from(*bytes.split_off_first().ok_or(BROKEN)?);
            let order = Order::decode(&mut bytes).ok_or(BROKEN)?;
            ticks.get_mut(at).ok_or(BROKEN)?.orders.push(order);
        }
    }
    let mut changes = ChangeReader::new(bytes)?;
    let mut words = before.to_vec();
    for tick in &mut ticks {
        changes.advance(&mut words)?;
        tick.words.clone_from(&words);
    }
    changes.finish().map(|()| ticks)
}
