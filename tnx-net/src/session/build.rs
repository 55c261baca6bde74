//! What two programs must agree on to run one simulation, as lists that can name a difference.

use std::collections::BTreeMap;

use serde_derive::{Deserialize, Serialize};
use tnx_core::World;
use tnx_core::netcode::Netcode;

use crate::trust::printable;

/// Everything is kept by its name, so the order of registration reaches nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Build {
    settings: BTreeMap<String, String>,
    parts: BTreeMap<String, u64>,
    /// By the hash of the name, as a game has many functions and the server knows their names.
    code: BTreeMap<u32, u32>,
}

fn key_of(name: &str) -> u32 {
    tnx_core::physics_backend::hash_words(&name.bytes().map(u32::from).collect::<Vec<_>>()) as u32
}

/// A client's text, fit for a log.
fn shown(text: &str) -> String {
    printable(&text[..text.floor_char_boundary(200)])
}

impl Build {
    pub fn of(world: &World) -> Self {
        let code = world.code_fingerprints().into_iter();
        Self {
            settings: world.compared_settings(),
            parts: world.build_fingerprints().into_iter().collect(),
            code: code
                .map(|(name, hash)| (key_of(&name), (hash >> 32) as u32))
                .collect(),
        }
    }

    /// Why a client with the other build cannot play on a server with this one, which is `world`'s.
    pub fn refusal_of(&self, client: &Self, world: &World) -> Option<String> {
        self.other_setting(client).or_else(|| {
            let difference =
                (self.other_part(client)).or_else(|| self.other_code(client, world))?;
            Some(format!("{difference}: use the same build of the game"))
        })
    }

    fn other_setting(&self, client: &Self) -> Option<String> {
        self.settings.iter().find_map(|(name, own)| {
            let theirs = shown(client.settings.get(name).filter(|theirs| *theirs != own)?);
            Some(format!(
                "{name} is {own} on the server and {theirs} on the client: give both the same"
            ))
        })
    }

    fn other_part(&self, client: &Self) -> Option<String> {
        let differs = |name: &&String| self.parts.get(*name) != client.parts.get(*name);
        let name = self.parts.keys().chain(client.parts.keys()).find(differs)?;
        let how = match (
            self.parts.contains_key(name),
            client.parts.contains_key(name),
        ) {
            (true, true) => "differs from the server's",
            (true, false) => "is in the server's build only",
            _ => "is not in the server's build",
        };
        Some(format!("{} {how}", shown(name)))
    }

    /// A function that one build lacks is no difference: with equal callers, it only shares the name
    /// of one that they call.
    fn other_code(&self, client: &Self, world: &World) -> Option<String> {
        let differs = |key: &u32| {
            (self.code.get(key).zip(client.code.get(key)))
                .is_some_and(|(own, theirs)| own != theirs)
        };
        self.code.keys().find(|key| differs(key))?;
        // Types sort after functions, and say more.
        let mut names = world.code_fingerprints().into_keys();
        let name = names.rfind(|name| differs(&key_of(name)))?;
        Some(format!("the code of {name} differs from the server's"))
    }
}

#[cfg(test)]
mod tests {
    use tnx_core::{Transform, entity, fx};

    use super::*;

    #[entity]
    struct Comet {
        transform: Transform,
    }

    #[entity]
    impl Comet {
        fn pre_physics(&mut self) {
            self.transform.position.x += fx!(1);
        }
    }

    #[test]
    fn a_build_with_other_code_in_a_hook_is_refused_by_the_types_name() {
        let world = World::builder().capacity(16).build().unwrap();
        let server = Build::of(&world);
        let bytes = postcard::to_extend(&server, Vec::new()).unwrap();
        let mut client = postcard::from_bytes::<Build>(&bytes).ok().unwrap();
        client.code.insert(key_of("`only_here`"), 1);
        assert_eq!(server.refusal_of(&client, &world), None);

        *client.code.get_mut(&key_of("entity `Comet`")).unwrap() ^= 1;
        assert_eq!(
            server.refusal_of(&client, &world).unwrap(),
            "the code of entity `Comet` differs from the server's: use the same build of the game"
        );
    }
}
