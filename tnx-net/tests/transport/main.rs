//! The transport, its channels and its checks, over simulated links and loopback UDP.

// The name that derives expect.
extern crate tnx_core as tnx;

mod connections;
mod decoders;
#[cfg(feature = "agones")]
mod fleet;
mod links;
mod messages;
mod net;
mod paths;
#[cfg(feature = "agones")]
mod sidecar;
mod sockets;
mod trust;
