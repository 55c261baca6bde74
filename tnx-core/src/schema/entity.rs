//! Components and entities: how an entity's tier, group and access rules follow from its parts.

use std::any::TypeId;

use super::{ColumnSet, Field, Group, Registered, Shape, Tier};
use crate::{Look, Transform};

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

/// When an entity is reached, which decides what may be read and written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessPhase {
    /// Between steps.
    Between,
    /// Inside a tick.
    Tick,
    /// Inside Scalar Update.
    Frame,
}

/// What may be done with a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Read and written.
    Open,
    /// Static data: only read.
    Static,
    /// Simulation state in Scalar Update: only read.
    Simulated,
    /// A local component in a tick: reads give zeros, and writes are refused.
    Hidden,
}

/// One component of an entity type.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// The entity's field that holds it.
    pub field: &'static str,
    /// The component type.
    pub type_id: TypeId,
    /// How many columns it has.
    pub words: usize,
    /// Its tier in this entity.
    pub tier: Tier,
    /// Whether it is `local`.
    pub local: bool,
    key: u32,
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

/// All that the runtime knows of an entity type.
#[derive(Debug)]
pub struct EntityInfo {
    /// Its name.
    pub name: &'static str,
    /// The hash of its name.
    pub key: u32,
    /// Its tier.
    pub tier: Tier,
    /// Its group.
    pub group: Group,
    /// A struct with one member for each part.
    pub shape: &'static Shape,
    /// Its components, in the order of their columns.
    pub parts: &'static [Part],
    /// How many columns it has.
    pub words: usize,
    local: ColumnSet,
    read_only: ColumnSet,
}

impl EntityInfo {
    /// Describes `E`.
    pub const fn of<E: Entity>(parts: &'static [Part]) -> Self {
        let (mut local, mut read_only) = (ColumnSet::EMPTY, ColumnSet::EMPTY);
        let (mut column, mut index) = (0, 0);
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

    /// The highest of `tiers`.
    pub const fn highest(mut tiers: &[Tier]) -> Tier {
        let mut highest = Tier::Cold;
        while let [tier, rest @ ..] = tiers {
            if *tier as u8 > highest as u8 {
                highest = *tier;
            }
            tiers = rest;
        }
        highest
    }

    /// The group of an entity whose components have `groups`.
    pub const fn combine(mut groups: &[Group]) -> Group {
        let mut combined = Group::Logic;
        while let [group, rest @ ..] = groups {
            combined = combined.with(*group);
            groups = rest;
        }
        combined
    }

    /// Whether part number `index` has the type of an earlier part.
    pub const fn repeats(&self, index: usize) -> bool {
        let mut earlier = 0;
        while earlier < index {
            if self.parts[earlier].key == self.parts[index].key {
                return true;
            }
            earlier += 1;
        }
        false
    }

    /// Whether one of its parts is a `C`.
    pub(crate) const fn has<C: Component>(&self) -> bool {
        let mut index = 0;
        while index < self.parts.len() && self.parts[index].key != C::KEY {
            index += 1;
        }
        index < self.parts.len()
    }

    /// What may be done with a column in `access`.
    #[inline(always)]
    pub const fn rule(&self, column: usize, access: AccessPhase) -> Rule {
        if self.local.contains(column) {
            match access {
                AccessPhase::Tick => Rule::Hidden,
                _ => Rule::Open,
            }
        } else if self.read_only.contains(column) {
            Rule::Static
        } else if self.tier.is_simulated() && matches!(access, AccessPhase::Frame) {
            Rule::Simulated
        } else {
            Rule::Open
        }
    }

    /// What may be done with the component in `field` in `access`.
    pub const fn rule_of(&self, field: &str, access: AccessPhase) -> Rule {
        let (mut column, mut index) = (0, 0);
        while index < self.parts.len() {
            let part = &self.parts[index];
            if part.words > 0 && same_text(part.field, field) {
                return self.rule(column, access);
            }
            column += part.words;
            index += 1;
        }
        Rule::Open
    }

    /// Whether a column belongs to a `local` component.
    pub const fn is_local(&self, column: usize) -> bool {
        self.local.contains(column)
    }

    /// Each part, with its first column.
    pub fn columns(&self) -> impl Iterator<Item = (usize, &'static Part)> + use<> {
        self.parts.iter().scan(0, |next, part| {
            let first = std::mem::replace(next, *next + part.words);
            Some((first, part))
        })
    }

    /// The first column of component `C`, if the entity has one.
    pub fn column_of<C: Component>(&self) -> Option<usize> {
        let mut columns = self.columns();
        let (first, _) = columns.find(|(_, part)| part.type_id == TypeId::of::<C>())?;
        Some(first)
    }

    /// The field whose component owns `column`.
    pub(crate) fn field_at(&self, column: usize) -> &'static str {
        let mut columns = self.columns();
        let owner = columns.find(|(first, part)| column < first + part.words);
        owner.map_or("", |(_, part)| part.field)
    }

    /// The first columns of `Transform` and `Look`, if the type is drawn.
    pub(crate) fn drawn_columns(&self) -> Option<(usize, usize)> {
        let columns = (self.column_of::<Transform>()?, self.column_of::<Look>()?);
        (self.tier != Tier::Cold).then_some(columns)
    }
}

pub(crate) const fn same_text(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}
