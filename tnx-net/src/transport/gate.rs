//! Which new connections a server takes on.

use std::net::SocketAddr;

use crate::datagram::site;

/// The most handshakes that a server has under way.
pub const MAX_HANDSHAKES: usize = 128;
/// The most of those from one IPv4 address or IPv6 /64.
pub const MAX_HANDSHAKES_PER_ADDRESS: usize = 32;
/// From this many handshakes on, a client must first prove that its address is its own. Forged
/// addresses can therefore hold no more places than this.
const VALIDATE_FROM: usize = 8;
const MAX_CONNECTIONS: usize = 1024;
const MAX_CONNECTIONS_PER_ADDRESS: usize = 256;

pub(super) enum Verdict {
    Accept,
    Validate,
    /// Say nothing: an honest client tries again.
    Ignore,
    Refuse,
}

/// Judges a newcomer, given each connection's address and whether it is still shaking hands.
pub(super) fn judge(
    from: SocketAddr,
    validated: bool,
    connections: impl Iterator<Item = (SocketAddr, bool)>,
) -> Verdict {
    let mut all = 0;
    let mut all_here = 0;
    let mut pending = 0;
    let mut pending_here = 0;
    for (address, handshaking) in connections {
        let here = site(address) == site(from);
        all += 1;
        all_here += usize::from(here);
        pending += usize::from(handshaking);
        pending_here += usize::from(handshaking && here);
    }
    if all >= MAX_CONNECTIONS || all_here >= MAX_CONNECTIONS_PER_ADDRESS {
        Verdict::Refuse
    } else if pending >= VALIDATE_FROM && !validated {
        Verdict::Validate
    } else if pending >= MAX_HANDSHAKES || pending_here >= MAX_HANDSHAKES_PER_ADDRESS {
        Verdict::Ignore
    } else {
        Verdict::Accept
    }
}
