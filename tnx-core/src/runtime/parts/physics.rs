//! How a physics back end takes part in a world, without this crate knowing it. Its state is an
//! immutable value, so a keyframe, a snapshot and the sync test each just hold one.

use std::any::Any;
use std::sync::Arc;

use super::{Access, Settings};
use crate::runtime::physics::Interpolation;
use crate::schema::EntityInfo;
use crate::{Context, EntityId, Result};

/// A back end, as it submits itself to `inventory`. A program has at most one.
pub struct BackendInfo {
    /// Whether it has a use for entities of this type. With no such type it is never made.
    pub wants: fn(&EntityInfo) -> bool,
    /// The name of the event that its steps read.
    pub request: &'static str,
    /// Why it cannot run those types, or on this machine, if it cannot.
    pub check: fn(&[Table]) -> Result<(), String>,
    /// Makes it for the types that it wants, each with its table.
    pub make: fn(&Settings, &[Table]) -> Box<dyn PhysicsBackend>,
}

inventory::collect!(BackendInfo);

/// An entity type, and the number of its table.
pub type Table = (usize, &'static EntityInfo);

/// All of a back end's simulation state at one time.
pub trait State: Any + Send + Sync {
    /// Its hash, or `None` while it holds nothing.
    fn hash(&self) -> Option<u64>;

    /// Roughly the bytes that it does not share with the state before it.
    fn bytes(&self) -> usize;

    /// Its first difference from another: the owner, the field and both values.
    fn difference(&self, other: &dyn State) -> Option<(String, String, [String; 2])>;
}

/// The back end of one world.
pub trait PhysicsBackend: Any + Send {
    /// Comes before anything in a tick can make a query.
    fn begin_tick(&mut self, world: &Context);

    /// Runs one physics step.
    fn step(&mut self, world: Access<'_>);

    /// The present state.
    fn state(&self) -> Arc<dyn State>;

    /// Returns to one of its own earlier states, as the entities have.
    fn rewind(&mut self, state: &Arc<dyn State>);

    /// Takes a decoded state, or an empty one, as every entity has been replaced.
    fn replace(&mut self, state: Option<Arc<dyn State>>);

    /// Makes the next replay work out every step again, even one whose result is known.
    fn forget_steps(&mut self);

    /// The present state, for a file. It is empty while that holds nothing.
    fn encode(&self) -> Vec<u32>;

    /// Reads untrusted words. `rename` gives the present id of each entity in them.
    fn decode(
        &self,
        words: &[u32],
        rename: &dyn Fn(EntityId) -> EntityId,
    ) -> Result<Arc<dyn State>, String>;

    /// The hash of a short fixed simulation. Builds that would diverge give different ones.
    fn fingerprint(&self) -> u64;

    /// How the latest step moved each entity that it did.
    fn interpolations(&self, visit: &mut dyn FnMut(Interpolation));

    /// The same for one entity.
    fn interpolation(&self, entity: EntityId) -> Option<Interpolation>;
}

/// The hash function of simulation state.
pub fn hash_words(words: &[u32]) -> u64 {
    crate::base::digest::hash_words(words)
}
