//! The one error type of tnx.

use std::fmt;
use std::ops::RangeInclusive;

use super::entity_info::RefusedWrite;
use super::{Component, EntityInfo, Rule};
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
    /// No terrain has this name.
    #[error("there is no terrain `{0}`: register it at start-up, with `HeightMap::register`")]
    NoTerrain(String),
    /// A call needs a cost map.
    #[error("this world has no cost map: call `set_cost_map` first")]
    NoCostMap,
    /// A flow field has been dropped, or never was in this world.
    #[error("that flow field is stale: it has been dropped, or never was in this world")]
    StaleFlowField,
    /// The `check` of an order of this type has refused it.
    #[error("the game does not allow this `{0}`")]
    OrderRefused(&'static str),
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
    /// A setting is outside its range.
    #[error("{setting} is {value}: choose from {} to {}", range.start(), range.end())]
    #[non_exhaustive]
    OutOfRange {
        /// The builder's method, or the argument.
        setting: &'static str,
        /// What was given.
        value: u64,
        /// What may be.
        range: RangeInclusive<u64>,
    },
    /// A declaration or an argument is wrong in another way, which only a change of the code mends.
    #[error("{0}")]
    Invalid(String),
    /// A list, a queue or a pool is at its limit. Nothing was added.
    #[error("no room for {what}: the limit is {limit}; {advice}")]
    #[non_exhaustive]
    Overflow {
        /// What was to be added.
        what: String,
        /// The limit that was reached.
        limit: usize,
        /// What to do instead.
        advice: &'static str,
    },
    /// An entity type lacks the component that a call needs.
    #[error("a `{entity}` has no `{}`", component.trim_start_matches("tnx::"))]
    #[non_exhaustive]
    NoComponent {
        /// The entity type.
        entity: &'static str,
        /// The component's registered name.
        component: &'static str,
    },
    /// The world's input has not been declared.
    #[error("this world has no input: declare it with `App::input` or `World::declare_input`")]
    NoInput,
    /// A player's number is past those that the input was declared for.
    #[error("there is no player {player}: this world's players are numbered 0 to {last}")]
    #[non_exhaustive]
    NoPlayer {
        /// The number.
        player: u32,
        /// The highest that there is.
        last: u32,
    },
    /// A player is not in the game.
    #[error("player {0} has no Soul: they have left, or have not joined")]
    NoSoul(u32),
    /// No grid of this type has been shared.
    #[error("there is no grid of `{0}` to edit: call `share_grid` first")]
    NoGrid(&'static str),
    /// An index is past the committed items of a `SyncList`, or at one that is being removed.
    #[error("a `SyncList` has no committed item {0}, or it has just been removed")]
    NoItem(usize),
    /// The game's `Flow` has no state or level of this name.
    #[error("there is no {kind} `{name}`: the game's `Flow` has {known}")]
    #[non_exhaustive]
    Undeclared {
        /// `"state"` or `"level"`.
        kind: &'static str,
        /// The name that was asked for.
        name: String,
        /// The names that there are, listed for a reader.
        known: String,
    },
    /// A client's world was asked for what only the authority can do.
    #[error("this world is a client's, and only the authority can {0}")]
    NotAuthority(&'static str),
    /// A call cannot be made at this time, or for this player.
    #[error("{0}")]
    NotAllowed(String),
    /// Some data, such as an order, input words or a height map, is not as it must be.
    #[error("malformed {what}: {cause}")]
    #[non_exhaustive]
    Malformed {
        /// Which of those.
        what: &'static str,
        /// What is wrong.
        cause: String,
    },
    /// A level could not be loaded.
    #[error("cannot load the level `{name}`: {cause}")]
    #[non_exhaustive]
    Level {
        /// The level.
        name: String,
        /// What is wrong.
        cause: String,
    },
    /// This machine's text of a level is not the one that the game is played with.
    #[error(
        "the level `{0}` differs here from the one that this game is played with: use the same version of it"
    )]
    LevelDiffers(String),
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
    pub(crate) fn overflow(what: impl ToString, limit: usize, advice: &'static str) -> Self {
        Self::Overflow {
            what: what.to_string(),
            limit,
            advice,
        }
    }

    pub(crate) fn malformed(what: &'static str, cause: impl ToString) -> Self {
        let cause = cause.to_string();
        Self::Malformed { what, cause }
    }

    pub(crate) fn no_component<C: Component>(info: &EntityInfo) -> Self {
        Self::NoComponent {
            entity: info.name,
            component: C::NAME,
        }
    }

    pub(crate) fn check_range(
        setting: &'static str,
        value: u64,
        range: RangeInclusive<u64>,
    ) -> Result<()> {
        match range.contains(&value) {
            true => Ok(()),
            false => Err(Self::OutOfRange {
                setting,
                value,
                range,
            }),
        }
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
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "desync in tick {tick}: `{field}` of {owner} was {first}, and {replayed} when replayed: a tick must not depend on the clock, a static or the order of a hash table"
)]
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
