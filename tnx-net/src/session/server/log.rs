//! The confirmed stream as the server keeps it, and each client's place in it.
//!
//! A batch goes out in several packets in a row, so that a lost one costs no round trip. It goes out
//! again if a round trip later the client still lacks it.

use std::collections::VecDeque;
use std::time::Duration;

use crate::channel::{MAX_UNRELIABLE_BYTES, Malformed, NetChannel};
use crate::session::messages::{Batch, LargeBatch};

/// Two seconds. A client that lacks an older batch starts again from a snapshot.
const KEPT_BATCHES: usize = 128;
/// What a packet may spend on batches on average, on a fair link and on a bad one. A batch's first
/// copy always goes.
const FAIR_BUDGET: usize = 184;
const BAD_BUDGET: usize = 600;
/// The share of lost packets from which a link is bad.
const BAD_LOSS: f32 = 0.1;
/// What a batch costs besides its bytes.
const OVERHEAD: usize = 6;
/// The most that its sequence number and a hash take.
const MAX_HEADER: usize = 17;
/// The most bytes that go out again at once, as after an outage.
const RESEND_BYTES: usize = 2000;
/// How long a client may take to acknowledge, besides the round trip.
const ACK_DELAY: Duration = Duration::from_millis(45);

#[derive(Default)]
pub(super) struct Log {
    batches: VecDeque<Batch>,
    pub next: u64,
}

impl Log {
    pub fn push(&mut self, hash: Option<u64>, bytes: Vec<u8>) {
        if self.batches.len() == KEPT_BATCHES {
            self.batches.pop_front();
        }
        let sequence = self.next;
        self.batches.push_back(Batch {
            sequence,
            hash,
            bytes,
        });
        self.next += 1;
    }

    fn first(&self) -> u64 {
        self.next - self.batches.len() as u64
    }
}

#[derive(Clone, Copy)]
enum Sending {
    /// In this many more packets; last in one at this time.
    Repeating(u8, Duration),
    /// Acknowledged, or sent reliably.
    Done,
}

/// One client's place in the log.
pub(super) struct Reader {
    needed: u64,
    /// From `needed` on.
    sent: VecDeque<Sending>,
    credit: isize,
}

impl Reader {
    pub fn starting_at(sequence: u64) -> Self {
        Self {
            needed: sequence,
            sent: VecDeque::new(),
            credit: 0,
        }
    }

    pub fn has_all(&self, log: &Log) -> bool {
        self.needed == log.next
    }

    pub fn is_lost(&self, log: &Log) -> bool {
        self.needed < log.first()
    }

    pub fn acknowledge(&mut self, log: &Log, needed: u64, later: u64) -> Result<(), Malformed> {
        if needed > log.next {
            return Err(Malformed("it acknowledges ticks that have not run"));
        }
        let Some(advance) = needed.checked_sub(self.needed) else {
            return Ok(());
        };
        self.sent.drain(..self.sent.len().min(advance as usize));
        self.needed = needed;
        for (bit, sending) in (0..64).zip(self.sent.iter_mut().skip(1)) {
            if later >> bit & 1 == 1 {
                *sending = Sending::Done;
            }
        }
        Ok(())
    }

    /// Sends one packet's worth. It fails only if the client's reliable queue is full.
    pub fn send(
        &mut self,
        now: Duration,
        log: &Log,
        channel: &mut NetChannel,
    ) -> crate::error::Result<()> {
        if self.is_lost(log) {
            return Ok(());
        }
        let stats = channel.stats();
        let (budget, copies) = match stats.loss >= BAD_LOSS {
            true => (BAD_BUDGET as isize, 6),
            false => (FAIR_BUDGET as isize, 3),
        };
        self.credit = (self.credit + budget).clamp(0, 4 * budget);
        let patience = stats.rtt + stats.rtt / 8 + ACK_DELAY;
        let batches = log.batches.range((self.needed - log.first()) as usize..);

        let mut resent = 0;
        for (sending, batch) in self.sent.iter_mut().zip(batches.clone()) {
            if matches!(*sending, Sending::Repeating(_, at) if now >= at + patience)
                && resent < RESEND_BYTES
            {
                resent += batch.bytes.len() + OVERHEAD;
                *sending = Sending::Repeating(copies - 1, now);
                channel.send(batch)?;
            }
        }
        self.credit -= resent as isize;
        for batch in batches.clone().skip(self.sent.len()) {
            self.credit -= (batch.bytes.len() + OVERHEAD) as isize;
            if batch.bytes.len() + MAX_HEADER <= MAX_UNRELIABLE_BYTES {
                channel.send(batch)?;
                self.sent.push_back(Sending::Repeating(copies - 1, now));
            } else {
                channel.send(&LargeBatch(batch.clone()))?;
                self.sent.push_back(Sending::Done);
            }
        }
        // The newest have had the fewest copies, so they get the credit first.
        for (sending, batch) in self.sent.iter_mut().zip(batches).rev() {
            let cost = (batch.bytes.len() + OVERHEAD) as isize;
            match sending {
                Sending::Repeating(left @ 1.., at) if *at < now => {
                    *left -= 1;
                    if cost <= self.credit {
                        (self.credit, *at) = (self.credit - cost, now);
                        channel.send(batch)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
