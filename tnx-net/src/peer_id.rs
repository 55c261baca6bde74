/// One connection of an endpoint. An id is never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display("peer {_0}")]
pub struct PeerId(pub(crate) u64);
