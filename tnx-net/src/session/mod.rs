//! The rollback protocol. A server orders every player's input into one confirmed stream; each
//! client runs ahead of that stream on a guess, and corrects when it arrives.
//!
//! Both sides take bytes and time and return bytes: neither owns a socket or reads a clock.

mod batch;
mod build;
mod client;
mod fuzz;
mod loopback;
mod mail;
mod messages;
mod protocol;
mod server;

pub use client::{Client, ClientSettings, ClientStats, Ending, Mismatch};
pub use fuzz::fuzz_session;
pub use loopback::{Loopback, Standalone};
pub(crate) use mail::one_line;
pub use mail::{Letter, Mail};
pub use messages::{Chat, Claim};
pub(crate) use messages::{Enquiry, Gate};
pub use protocol::{MAX_CHAT_BYTES, MAX_INPUT_DELAY, MAX_NAME_BYTES, MAX_SEATS, WINDOW};
pub use server::{Server, ServerSettings};
