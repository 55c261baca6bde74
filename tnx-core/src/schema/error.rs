//! The one error type of tnx.

use std::fmt;

use super::entity_info::RefusedWrite;
use super::{EntityInfo, Rule};
use crate::EntityId;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. `Debug` prints the same message as `Display`, so `main` may return it.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The world has no room for another entity.
    #[error(
        "no room for a `{entity}`: the world holds its limit of {capacity} such entities; raise `{setting}` on the builder"
    )]
    #[non_exhaustive]
    Full {
        /// The type that was to be spawned.
        entity: &'static str,
        /// The limit that was reached.
        capacity: usize,
        /// The builder's method that sets that limit.
        setting: &'static str,
    },
    /// A handle's entity has been despawned, or never was in this world.
    #[error("{0:?} is stale: its entity has been despawned, or never was in this world")]
    Stale(EntityId),
    /// A construct has been destroyed, or never was in this world.
    #[error("{0} is stale: that construct has been destroyed, or never was in this world")]
    StaleConstruct(String),
    /// A construct was called while it was running.
    #[error("{0} cannot be called while it runs: use `self`, or return an answer to it")]
    Running(String),
    /// A rollback or a correction names a tick that history cannot reach.
    #[error("tick {tick} cannot be reached: {reason}")]
    #[non_exhaustive]
    OutOfReach {
        /// The tick.
        tick: u64,
        /// Why.
        reason: String,
    },
    /// Two runs of one tick gave different results.
    #[error("{0}")]
    Desync(Box<Desync>),
    /// A write was refused, and nothing was changed.
    #[error("{}", RefusedWrite(entity, field, reason))]
    #[non_exhaustive]
    ReadOnly {
        /// The entity type.
        entity: &'static str,
        /// The component's field in it.
        field: &'static str,
        /// Why.
        reason: &'static str,
    },
    /// Something local tried to change simulation state.
    #[error(
        "{0} is refused: Scalar Update and local entities cannot change simulation state, as peers would differ"
    )]
    NotSimulated(String),
    /// Code that runs on every peer wrote a construct's `#[local]` field, and the write was lost.
    #[error(
        "a write to `{0}` was lost: it is `#[local]`, so a tick has only a default in its place; write it in `scalar_update`, or make it a plain field"
    )]
    LocalField(&'static str),
    /// An attachment was refused, and nothing was changed.
    #[error("{child:?} cannot be attached to {parent:?}: {reason}")]
    #[non_exhaustive]
    Attach {
        /// The entity that was to follow.
        child: EntityId,
        /// The entity that it was to follow.
        parent: EntityId,
        /// Why.
        reason: &'static str,
    },
    /// A setting or an argument is outside its limits.
    #[error("{0}")]
    Invalid(String),
    /// A list, a queue or a pool is at its limit. Nothing was added.
    #[error("{0}")]
    Overflow(String),
    /// A call names what is not there, such as a component, an item, a Soul or a state.
    #[error("{0}")]
    Missing(String),
    /// A call cannot be made at this time, by this peer or for this player.
    #[error("{0}")]
    NotAllowed(String),
    /// An order, a record or input words are not as this build writes them.
    #[error("{0}")]
    Malformed(String),
    /// A level could not be loaded, or is not the one that the game is played with.
    #[error("{0}")]
    Level(String),
    /// A physics step met a mistake, such as a collider that is out of range.
    #[error("{0}")]
    Physics(String),
    /// Bindings were refused. The earlier ones still hold.
    #[error("{file}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
    #[non_exhaustive]
    Bindings {
        /// The file's path or name.
        file: String,
        /// The line of the mistake, from 1.
        line: Option<usize>,
        /// What is wrong.
        cause: String,
    },
    /// Two types of the program have one name.
    #[error(
        "`{first}` and `{second}` cannot both be registered as \"{name}\": rename one, or add `name = \"...\"` to its attribute"
    )]
    #[non_exhaustive]
    DuplicateName {
        /// The name.
        name: &'static str,
        /// The path of one type.
        first: &'static str,
        /// The path of the other.
        second: &'static str,
    },
    /// A scene was refused, or lacks what was asked of it. The world is untouched.
    #[error("{file}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
    #[non_exhaustive]
    Scene {
        /// The scene's path or name.
        file: String,
        /// The line of the mistake, from 1.
        line: Option<usize>,
        /// What is wrong.
        cause: String,
    },
    /// A save could not be written or loaded. The world and any earlier file are untouched.
    #[error("{file}: {cause}")]
    #[non_exhaustive]
    Save {
        /// The save's path.
        file: String,
        /// What is wrong.
        cause: String,
    },
    /// A snapshot was refused. The world is untouched.
    #[error("{0}")]
    Snapshot(String),
    /// A recording could not be written or played.
    #[error("{file}: {cause}")]
    #[non_exhaustive]
    Recording {
        /// The recording's path.
        file: String,
        /// What is wrong.
        cause: String,
    },
    /// A world that plays a recording no longer has the recorded hash.
    #[error(
        "{file}: the hash differs from the recorded one at tick {tick}, and last matched at tick {matched}: play it with the build that recorded it, or look for a desync with `--sync-test`"
    )]
    #[non_exhaustive]
    Diverged {
        /// The recording's path.
        file: String,
        /// The first tick whose recorded hash differs.
        tick: u64,
        /// The last tick whose recorded hash was right.
        matched: u64,
    },
    /// A failure outside the simulation, such as one of the window or the GPU.
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps an error of any other type, as in `.map_err(Error::other)`.
    pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Other(error.into())
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn read_only(info: &EntityInfo, column: usize, rule: Rule) -> Self {
        let RefusedWrite(entity, field, reason) = info.refusal(column, rule);
        Self::ReadOnly {
            entity,
            field,
            reason,
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Where two runs of one tick first differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Desync {
    /// The tick that gave different results.
    pub tick: u64,
    /// The type of the entity, construct, shared value or event.
    pub type_name: &'static str,
    /// Which one: its handle or id, as `Debug` prints it.
    pub owner: String,
    /// The path of the field, such as `motion.velocity.x`.
    pub field: String,
    /// The value that the first run gave.
    pub first: String,
    /// The value that the replay gave.
    pub replayed: String,
}

impl fmt::Display for Desync {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            tick,
            owner,
            field,
            first,
            replayed,
            ..
        } = self;
        write!(
            formatter,
            "desync in tick {tick}: `{field}` of {owner} was {first}, and {replayed} when replayed: a tick must not depend on the clock, a static or the order of a hash table"
        )
    }
}
