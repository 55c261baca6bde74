use std::time::Duration;

use super::message::Delivery;
use super::wire::Malformed;
use crate::allowance::Allowance;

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
    messages: Allowance,
    bytes: Allowance,
}

impl RateLimiter {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            messages: Allowance::default(),
            bytes: Allowance::default(),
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
        let rate = self.limits.messages_per_second;
        spend(&mut self.messages, now, 1, rate, "messages")
    }

    pub fn admit_bytes(&mut self, now: Duration, len: usize) -> Result<(), Violation> {
        let rate = self.limits.bytes_per_second;
        spend(&mut self.bytes, now, len, rate, "bytes")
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
    allowance: &mut Allowance,
    now: Duration,
    amount: usize,
    rate: u32,
    unit: &str,
) -> Result<(), Violation> {
    match Duration::from_secs(amount as u64).checked_div(rate) {
        Some(cost) if allowance.spend(now, cost, BURST) => Ok(()),
        _ => Err(format!("more than {rate} {unit} a second")),
    }
}
