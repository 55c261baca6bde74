//! What the engine knows of an entity type, and when each of its columns may be read or written.

use super::{ColumnSet, Group, Shape, Tier};
use crate::base::text::same_text;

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

/// When an entity's hook runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// In each tick, before physics.
    PrePhysics,
    /// In each tick, after physics.
    PostPhysics,
    /// In each frame.
    ScalarUpdate,
    /// In the last tick before a boundary, for each effect.
    Receive,
}

impl Phase {
    /// The rules under which the hook reaches its entity.
    pub const fn access(self) -> AccessPhase {
        match self {
            Self::ScalarUpdate => AccessPhase::Frame,
            _ => AccessPhase::Tick,
        }
    }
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
    /// How many columns it has.
    pub words: usize,
    /// Its tier in this entity.
    pub tier: Tier,
    /// Whether it is `local`.
    pub local: bool,
    /// Whether it is an `Option`, whose first column says if the component is there.
    pub optional: bool,
    pub(crate) key: u32,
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
    pub(super) local: ColumnSet,
    pub(super) read_only: ColumnSet,
}

impl EntityInfo {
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
        let mut column = 0;
        let mut index = 0;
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

    /// The field whose component owns `column`.
    fn field_at(&self, column: usize) -> &'static str {
        let mut columns = self.columns();
        let owner = columns.find(|(first, part)| column < first + part.words);
        owner.map_or("", |(_, part)| part.field)
    }

    /// Why `rule` refuses a write to `column`.
    #[cold]
    #[inline(never)]
    pub(crate) fn refusal(&self, column: usize, rule: Rule) -> RefusedWrite {
        let reason = match rule {
            Rule::Hidden => "it is local, so only Scalar Update may use it",
            Rule::Simulated => "it is simulation state, which Scalar Update may only read",
            _ => "it is Static, so it is read-only after its spawn",
        };
        RefusedWrite(self.name, self.field_at(column), reason)
    }
}

/// An entity type, its field, and why that cannot be written. A proxy panics with it.
#[derive(Debug, thiserror::Error)]
#[error("`{0}.{1}` cannot be written: {2}")]
pub(crate) struct RefusedWrite(pub &'static str, pub &'static str, pub &'static str);
