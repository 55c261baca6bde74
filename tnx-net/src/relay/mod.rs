//! Play between machines behind routers. A [`Relay`] introduces a guest to the host of a code, and forwards
//! their datagrams until they have found a direct path. Those are QUIC's, so it can neither read nor forge them.

mod packet;
mod router;
mod server;

pub use packet::Refusal;
pub use router::RelayAddress;
pub(crate) use router::Router;
pub use server::{Relay, RelayLimits, RelayStats};

/// The port of a relay whose address names none.
pub const DEFAULT_PORT: u16 = 7770;
