//! The transport, its channels and its checks, over simulated links and loopback UDP.

mod connections;
mod decoders;
#[cfg(feature = "agones")]
mod fleet;
mod links;
mod messages;
mod net;
mod paths;
mod sockets;
mod trust;
