//! The confirmed stream, in batches of up to eight ticks. A batch is a difference from the one
//! before, so batches may arrive in any order but are read in sequence.

use tnx_core::netcode::{Order, Run};

use super::messages::Batch;
use crate::channel::Malformed;

/// Axes are sampled at the multiples of this, and a batch ends with such a tick.
pub(super) const BATCH_TICKS: u64 = 8;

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

/// Reads the batch that follows the tick whose words were `before`.
pub(super) fn read(batch: &Batch, before: &[u32]) -> Result<Vec<Confirmed>, Malformed> {
    const BROKEN: Malformed = Malformed("a batch of ticks is damaged");
    let run = Run::decode(&batch.bytes).filter(|run| (1..=BATCH_TICKS).contains(&run.ticks()));
    let mut run = run.ok_or(BROKEN)?;
    let mut words = before.to_vec();
    let ticks = (0..run.ticks()).map(|tick| Confirmed {
        orders: run.take(tick, &mut words),
        words: words.clone(),
        hash: batch.hash.filter(|_| tick + 1 == run.ticks()),
    });
    Some(ticks.collect())
        .filter(|_| run.is_spent())
        .ok_or(BROKEN)
}
