use std::time::Duration;

use super::message::Delivery;
use super::wire::Malformed;

/// The most bytes that an unreliable message can have.
pub const MAX_UNRELIABLE_BYTES: usize = 1140;

/// A peer may save up this much of its rates: what an outage just short of a timeout holds back.
const BURST: Duration = Duration::from_secs(5);

/// What a peer may send. One that sends more is disconnected.
///
/// Sizes are checked against a message's header, before any room is made for it. A peer may use
/// five seconds' worth of a rate at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The most bytes in a reliable or unreliable message.
    pub message_bytes: usize,
    /// The most bytes in a bulk message. With 0, none may be sent.
    pub bulk_bytes: usize,
    /// Messages per second.
    pub messages_per_second: u32,
    /// Bytes of messages per second.
    pub bytes_per_second: u32,
}

impl Limits {
    /// What a server allows a client, unless told otherwise.
    pub const FROM_CLIENT: Self = Self {
        message_bytes: 64 << 10,
        bulk_bytes: 0,
        messages_per_second: 1024,
        bytes_per_second: 128 << 10,
    };

    /// What a client allows its server, unless told otherwise.
    pub const FROM_SERVER: Self = Self {
        message_bytes: 8 << 20,
        bulk_bytes: 256 << 20,
        messages_per_second: 65_536,
        bytes_per_second: 256 << 20,
    };
}

/// What a peer did that ends its connection.
pub(crate) type Violation = String;

impl From<Malformed> for Violation {
    fn from(error: Malformed) -> Self {
        error.to_string()
    }
}

/// Holds a peer to its limits.
pub(super) struct RateLimiter {
    pub limits: Limits,
    /// When each rate will have paid for all that has arrived.
    messages_paid: Duration,
    bytes_paid: Duration,
}

impl RateLimiter {
    pub fn new(limits: Limits, now: Duration) -> Self {
        Self {
            limits,
            messages_paid: now,
            bytes_paid: now,
        }
    }

    pub fn admit_message(
        &mut self,
        now: Duration,
        delivery: Delivery,
        len: usize,
    ) -> Result<(), Violation> {
        let limit = match delivery {
            Delivery::Bulk if self.limits.bulk_bytes == 0 => {
                return Err("it may send no bulk messages".into());
            }
            Delivery::Bulk => self.limits.bulk_bytes,
            Delivery::Reliable | Delivery::Unreliable => self.limits.message_bytes,
        };
        check_size(len, limit)?;
        spend(
            &mut self.messages_paid,
            now,
            1,
            self.limits.messages_per_second,
            "messages",
        )
    }

    pub fn admit_bytes(&mut self, now: Duration, len: usize) -> Result<(), Violation> {
        spend(
            &mut self.bytes_paid,
            now,
            len,
            self.limits.bytes_per_second,
            "bytes",
        )
    }
}

pub(super) fn check_size(len: usize, limit: usize) -> Result<(), Violation> {
    if len > limit {
        return Err(format!(
            "a message of {len} bytes, where the limit is {limit}"
        ));
    }
    Ok(())
}

fn spend(
    paid: &mut Duration,
    now: Duration,
    amount: usize,
    rate: u32,
    unit: &str,
) -> Result<(), Violation> {
    if let Some(cost) = Duration::from_secs(amount as u64).checked_div(rate) {
        *paid = now.max(*paid) + cost;
        if *paid <= now + BURST {
            return Ok(());
        }
    }
    Err(format!("more than {rate} {unit} a second"))
}
