//! What two programs must agree on to run one simulation, as a list that can name a difference.

use std::collections::BTreeMap;

use tnx_core::World;
use tnx_core::varint::{get, get_text, put, put_bytes};

use crate::trust::printable;

/// It changes with any message of a session.
const PROTOCOL: u32 = 1;

/// Each part's fingerprint by its name, so the order of registration reaches nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Build(BTreeMap<String, u64>);

impl Build {
    pub fn of(world: &World) -> Self {
        Self(world.build_fingerprints().into_iter().collect())
    }

    pub fn encode(&self, out: &mut Vec<u8>) {
        put(PROTOCOL.into(), out);
        put(self.0.len() as u64, out);
        for (name, fingerprint) in &self.0 {
            put_bytes(name.as_bytes(), out);
            put(*fingerprint, out);
        }
    }

    pub fn decode(input: &mut &[u8]) -> Option<Self> {
        get(input).filter(|protocol: &u32| *protocol == PROTOCOL)?;
        let parts =
            (0..get::<u32>(input)?).map(|_| Some((get_text(input)?.to_owned(), get(input)?)));
        parts.collect::<Option<_>>().map(Self)
    }

    /// Why a client with the other build cannot play on a server with this one.
    pub fn refusal_of(&self, client: &Self) -> Option<String> {
        let differs = |name: &&String| self.0.get(*name) != client.0.get(*name);
        let name = self.0.keys().chain(client.0.keys()).find(differs)?;
        let how = match (self.0.contains_key(name), client.0.contains_key(name)) {
            (true, true) => "differs from the server's",
            (true, false) => "is in the server's build only",
            _ => "is not in the server's build",
        };
        let name = printable(&name[..name.floor_char_boundary(200)]);
        Some(format!("{name} {how}: use the same build of the game"))
    }
}
