//! How a physics back end takes part in a world, without this crate knowing it. Its state is an
//! immutable value, so a keyframe, a snapshot and the sync test each just hold one.

use std::any::Any;
use std::sync::Arc;

use super::{Access, Settings};
use crate::present::Interpolation;
use crate::schema::{EntityInfo, Registry};
use crate::sim::{Sim, State};
use crate::storage::Location;
use crate::{EntityId, Error, Group, Result, Transform};

/// A back end, as it submits itself to `inventory`. A program has at most one.
pub struct BackendInfo {
    /// Whether it has a use for this type, which is in the Dual or the Phys group. With no such
    /// type it is never made.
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

/// The back end of one world.
pub trait PhysicsBackend: Any + Send {
    /// Comes before anything in a tick can make a query.
    fn begin_tick(&mut self, transform_of: &dyn Fn(EntityId) -> Option<Transform>);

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

/// The titles of physics in a schema. A refusal quotes one, so the second carries its remedy.
const SETTINGS: &str = "choice of physics settings";

const TEST_RUN: &str = "result of Jolt's test simulation (for cross-play, build each with tnx's jolt.cmake as CMAKE_TOOLCHAIN_FILE)";

pub(crate) struct PhysicsSlot {
    pub settings: Settings,
    pub backend: Option<Box<dyn PhysicsBackend>>,
    pub tables: Vec<Table>,
    /// The entities that the latest frame showed away from their place, and their `Transform`'s column.
    pub(crate) shown: Vec<(Location, usize)>,
    /// Whether there have been colliders at a step, run or not.
    pub has_seen_colliders: bool,
}

/// The program's back end, if some entity type needs it.
fn needed(registry: &Registry) -> Option<(&'static BackendInfo, Vec<Table>)> {
    let backend = inventory::iter::<BackendInfo>().next()?;
    let types = registry.entities.iter().copied().enumerate();
    let types = types.filter(|(_, info)| matches!(info.group, Group::Dual | Group::Phys));
    let tables: Vec<Table> = types.filter(|(_, info)| (backend.wants)(info)).collect();
    (!tables.is_empty()).then_some((backend, tables))
}

impl PhysicsSlot {
    pub fn check(registry: &Registry, settings: &Settings) -> Result<()> {
        settings.check()?;
        needed(registry).map_or(Ok(()), |(backend, tables)| {
            (backend.check)(&tables).map_err(Error::Invalid)
        })
    }

    pub fn new(registry: &Registry, settings: Settings) -> Self {
        let (backend, tables) = needed(registry).unzip();
        let tables = tables.unwrap_or_default();
        Self {
            settings,
            has_seen_colliders: false,
            backend: backend.map(|backend| (backend.make)(&settings, &tables)),
            tables,
            shown: Vec::new(),
        }
    }

    /// Whether the back end reads a table, which a replay must then run whole.
    pub fn watches(&self, table: usize) -> bool {
        self.tables.iter().any(|(own, _)| *own == table)
    }

    /// The name of the event that the program's back end reads.
    pub fn request() -> Option<&'static str> {
        inventory::iter::<BackendInfo>()
            .next()
            .map(|info| info.request)
    }

    /// Follows `sim` back to a keyframe. With `forgets`, every step is then worked out again.
    pub fn rewind(&mut self, sim: &Sim, forgets: bool) {
        if let Some((backend, state)) = self.backend.as_mut().zip(sim.physics.as_ref()) {
            if forgets {
                backend.forget_steps();
            }
            backend.rewind(state);
        }
    }

    /// Gives the back end a decoded state or an empty one, and `sim` what it makes of that.
    pub fn replace(&mut self, state: Option<Arc<dyn State>>, sim: &mut Sim) {
        sim.physics = self.backend.as_mut().map(|backend| {
            backend.replace(state);
            backend.state()
        });
    }

    /// Whether a fact of [`facts`](Self::facts) may differ in a file of an earlier version.
    pub fn may_have_changed(title: &str, subject: &str) -> bool {
        title == TEST_RUN || title == SETTINGS && subject.starts_with("`max_")
    }

    /// What two builds must agree on, under titles: each fact is a subject and its value.
    pub fn facts(&self) -> Vec<(String, Vec<(String, String)>)> {
        let fact = |subject: &str, value: String| (subject.to_owned(), value);
        let settings = self.settings;
        let mut own = vec![fact("`physics_divisor`", settings.divisor.to_string())];
        let Some(backend) = &self.backend else {
            let is_usual = settings.divisor == Settings::default().divisor;
            return Vec::from_iter((!is_usual).then(|| (SETTINGS.to_owned(), own)));
        };
        own.extend([
            fact("`physics`", settings.is_on.to_string()),
            fact("`gravity`", format!("{:?}", settings.gravity)),
            fact("`max_bodies`", settings.max_bodies.to_string()),
            fact("`max_contacts`", settings.max_contacts.to_string()),
        ]);
        let result = fact("its hash", format!("{:016x}", backend.fingerprint()));
        vec![
            (SETTINGS.to_owned(), own),
            (TEST_RUN.to_owned(), vec![result]),
        ]
    }
}
