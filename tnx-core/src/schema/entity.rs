//! Components and entities: how an entity's tier and columns follow from its parts.

use super::{ColumnSet, EntityInfo, Part};
use crate::{Field, Group, Registered, Tier};

/// A struct declared with `#[component]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    label = "an entity's fields are components",
    note = "put `#[component(tier = Temporal, group = Logic)]` on it, or wrap it in a struct that has it"
)]
pub trait Component: Field + Registered {
    /// The tier that it declares.
    const TIER: Tier;
    /// The group that it declares.
    const GROUP: Group;
    /// Whether it is `local`: written by Scalar Update, and unreadable in a tick.
    const LOCAL: bool;
    /// Whether `#[entity(tier = ..)]` lowers its tier.
    #[doc(hidden)]
    const LOWERS: bool;
    /// Whether tnx itself reads it.
    #[doc(hidden)]
    const IS_BUILT_IN: bool;
}

/// A struct declared with `#[entity]`: a fixed set of components.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an entity",
    note = "put `#[entity]` on the struct"
)]
pub trait Entity: Field + Registered {
    /// The highest tier of its components.
    const TIER: Tier;
    /// The group that follows from its components.
    const GROUP: Group;
    #[doc(hidden)]
    const INFO: &'static EntityInfo;
    #[doc(hidden)]
    type IsIndexed;
}

impl Part {
    /// Describes component `C` in an entity that lowers `Transform` and `Look` to `ceiling`.
    pub const fn of<C: Component>(field: &'static str, ceiling: Tier) -> Self {
        Self {
            field,
            words: C::WORDS,
            tier: Self::tier_of::<C>(ceiling),
            local: C::LOCAL,
            optional: false,
            key: C::KEY,
        }
    }

    /// The same component in an `Option`.
    pub const fn optional(self) -> Self {
        Self {
            words: self.words + 1,
            optional: true,
            ..self
        }
    }

    /// The tier that `C` gives such an entity. Nothing local may raise it.
    pub const fn tier_of<C: Component>(ceiling: Tier) -> Tier {
        if C::LOCAL {
            Tier::Cold
        } else if C::LOWERS && (ceiling as u8) < C::TIER as u8 {
            ceiling
        } else {
            C::TIER
        }
    }
}

impl EntityInfo {
    /// Describes `E`.
    pub const fn of<E: Entity>(parts: &'static [Part]) -> Self {
        let mut local = ColumnSet::EMPTY;
        let mut read_only = ColumnSet::EMPTY;
        let mut column = 0;
        let mut index = 0;
        while index < parts.len() {
            let part = &parts[index];
            if part.local {
                local = local.with(column, part.words);
            } else if matches!(part.tier, Tier::Static) || matches!(E::TIER, Tier::Static) {
                read_only = read_only.with(column, part.words);
            }
            column += part.words;
            index += 1;
        }
        Self {
            name: E::NAME,
            key: E::KEY,
            tier: E::TIER,
            group: E::GROUP,
            shape: E::SHAPE,
            parts,
            words: column,
            local,
            read_only,
        }
    }

    /// The first column of the part that holds the component named by `key`, and that part.
    pub(crate) const fn part(&self, key: u32) -> Option<(usize, &'static Part)> {
        let mut parts = self.parts;
        let mut column = 0;
        while let [part, later @ ..] = parts {
            if part.key == key {
                return Some((column, part));
            }
            column += part.words;
            parts = later;
        }
        None
    }

    /// Whether one of its parts is a `C`, or an `Option` of one.
    pub(crate) const fn has<C: Component>(&self) -> bool {
        self.part(C::KEY).is_some()
    }

    /// The first column of component `C`, if the entity always has one.
    pub const fn column_of<C: Component>(&self) -> Option<usize> {
        match self.part(C::KEY) {
            Some((column, part)) if !part.optional => Some(column),
            _ => None,
        }
    }
}
