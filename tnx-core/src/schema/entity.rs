//! Components and entities: how an entity's tier and columns follow from its parts.

use std::any::TypeId;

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
            type_id: TypeId::of::<C>(),
            words: C::WORDS,
            tier: Self::tier_of::<C>(ceiling),
            local: C::LOCAL,
            key: C::KEY,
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

    /// Whether one of its parts is a `C`.
    pub(crate) const fn has<C: Component>(&self) -> bool {
        let mut index = 0;
        while index < self.parts.len() && self.parts[index].key != C::KEY {
            index += 1;
        }
        index < self.parts.len()
    }

    /// The first column of component `C`, if the entity has one.
    pub fn column_of<C: Component>(&self) -> Option<usize> {
        let mut columns = self.columns();
        let (first, _) = columns.find(|(_, part)| part.type_id == TypeId::of::<C>())?;
        Some(first)
    }
}
