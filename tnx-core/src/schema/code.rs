//! The hashes of the code that the macros have seen, and which of it a tick can reach. They are
//! compared when a client joins, and are part of no state and no file.

use std::collections::{BTreeMap, BTreeSet};

use super::{Registered, Registry, name_key};

/// The hooks that only one machine runs.
const LOCAL_HOOKS: [&str; 2] = ["scalar_update", "authority_update"];
const SIMULATED_HOOKS: [&str; 5] = [
    "post_initialize",
    "pre_physics",
    "physics_step",
    "post_physics",
    "pre_destroy",
];
/// The scope of a method whose type the tokens do not tell.
const ANY_TYPE: &str = ".";

/// An `impl` block or a `#[wide]` function, as its macro submits it.
#[derive(Debug)]
pub struct Code {
    /// The type's name in Rust. It is empty for a free function.
    scope: &'static str,
    /// The registered name of the entity, component or construct whose hooks these are.
    owner: Option<&'static str>,
    items: &'static [CodeItem],
}

inventory::collect!(Code);

/// A function or an associated constant.
#[derive(Debug)]
pub struct CodeItem {
    /// Its name.
    pub name: &'static str,
    /// Whether `#[receive]` or `#[total]` makes it a hook, whatever its name.
    pub is_marked: bool,
    /// The hash of its tokens.
    pub hash: u64,
    /// The scope and name of each item that it names.
    pub uses: &'static [(&'static str, &'static str)],
}

impl Code {
    /// Code that counts only if a hook reaches it.
    pub const fn new(scope: &'static str, items: &'static [CodeItem]) -> Self {
        Self {
            scope,
            owner: None,
            items,
        }
    }

    /// Makes it the block of `T`'s hooks.
    #[must_use]
    pub const fn of<T: Registered>(mut self) -> Self {
        self.owner = Some(T::NAME);
        self
    }

    fn is_in(&self, scope: &str) -> bool {
        let is_vague = self.scope == ANY_TYPE || scope == ANY_TYPE;
        self.scope == scope || (is_vague && !self.scope.is_empty() && !scope.is_empty())
    }

    fn title_of(&self, item: &CodeItem) -> String {
        match self.scope {
            "" | ANY_TYPE => format!("`{}`", item.name),
            scope => format!("`{scope}::{}`", item.name),
        }
    }
}

impl Registry {
    /// A hash of each simulated type's hooks, as in "entity `Ship`", and of each item that they reach,
    /// as in "`Ship::steer`". Hashes under one title add up, so link order reaches nothing.
    pub fn code_fingerprints(
        &self,
        constructs: impl Iterator<Item = &'static str>,
    ) -> BTreeMap<String, u64> {
        let entities = self.entities.iter().filter(|info| info.tier.is_simulated());
        let entities = entities.map(|info| (info.name, "entity"));
        let constructs = constructs.map(|name| (name, "construct"));
        let mut titles: BTreeMap<&str, String> = (entities.chain(constructs))
            .map(|(name, kind)| (name, format!("{kind} `{name}`")))
            .collect();

        let mut hashes: BTreeMap<String, u64> =
            titles.values().map(|title| (title.clone(), 0)).collect();
        for owner in inventory::iter::<Code>().filter_map(|code| code.owner) {
            let mut simulated = self.entities.iter().filter(|info| info.tier.is_simulated());
            if simulated.any(|info| info.part(name_key(owner)).is_some()) {
                titles.insert(owner, format!("component `{owner}`"));
            }
        }
        let mut add = |title: String, item: &CodeItem| {
            let sum = hashes.entry(title).or_default();
            *sum = sum.wrapping_add(item.hash);
        };
        let mut unreached: BTreeMap<&str, Vec<(&Code, &CodeItem)>> = BTreeMap::new();
        let mut wanted: BTreeSet<(&str, &str)> = BTreeSet::new();
        for code in inventory::iter::<Code>() {
            for item in code.items {
                match code.owner.map(|owner| titles.get(owner)) {
                    Some(None) => {}
                    Some(Some(_)) if LOCAL_HOOKS.contains(&item.name) => {}
                    Some(Some(title)) if item.is_marked || SIMULATED_HOOKS.contains(&item.name) => {
                        add(title.clone(), item);
                        wanted.extend(item.uses);
                    }
                    _ => unreached.entry(item.name).or_default().push((code, item)),
                }
            }
        }
        while let Some((scope, name)) = wanted.pop_first() {
            let named = unreached.entry(name).or_default();
            for (code, item) in named.extract_if(.., |(code, _)| code.is_in(scope)) {
                add(code.title_of(item), item);
                wanted.extend(item.uses);
            }
        }
        hashes
    }
}
