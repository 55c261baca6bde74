//! The limits and close codes that both sides of a session know.

use std::time::Duration;

/// It changes with any message of a session.
pub(super) const PROTOCOL: u32 = 5;

/// How many ticks a client may run ahead of the last confirmed one: half a second.
pub const WINDOW: u64 = 256;
/// The longest input delay, in ticks.
pub const MAX_INPUT_DELAY: u64 = 128;
/// The most players on one client.
pub const MAX_SEATS: u8 = 4;
/// The longest name of a player.
pub const MAX_NAME_BYTES: usize = 64;
/// The longest line of chat.
pub const MAX_CHAT_BYTES: usize = 400;

pub(super) const MAX_SNAPSHOT_BYTES: usize = 64 << 20;
pub(super) const MAX_UNPACKED_SNAPSHOT_BYTES: u64 = 512 << 20;

/// How much of their rate a client's orders may use at once.
pub(super) const ORDER_BURST: Duration = Duration::from_secs(4);

/// The time that an order uses up: there may be 16 a second, and 64 KiB.
pub(super) fn order_cost(bytes: usize) -> Duration {
    Duration::from_secs(bytes.clamp(4 << 10, 256 << 10) as u64) / (64 << 10)
}

/// The codes with which a connection is closed.
pub(super) mod code {
    /// The client has left for good.
    pub const LEFT: u32 = 1;
    pub const REFUSED: u32 = 2;
    pub const MISBEHAVED: u32 = 3;
    /// The match or the session is over.
    pub const ENDED: u32 = 4;
    /// The game has removed the player, or a newer connection has taken its place.
    pub const REMOVED: u32 = 5;
    /// The host has left, and the match goes on with a successor.
    pub const HANDED_OVER: u32 = 6;
}
