//! The back end's place in a `Context`, and the calls that the rest of this crate makes on it.

use std::any::Any;
use std::sync::Arc;

use crate::base::digest::Digest;
use crate::runtime::parts::{Access, BackendInfo, PhysicsBackend, Place, Settings, State, Table};
use crate::schema::Registry;
use crate::storage::Plane;
use crate::{Context, Dt, Error, Result};

/// The titles of physics in a schema. A refusal quotes one, so the second carries its remedy.
const SETTINGS: &str = "choice of physics settings";
const TEST_RUN: &str = "result of Jolt's test simulation (for cross-play, build each with tnx's jolt.cmake as CMAKE_TOOLCHAIN_FILE)";

pub(crate) struct PhysicsSlot {
    pub settings: Settings,
    pub backend: Option<Box<dyn PhysicsBackend>>,
    tables: Vec<Table>,
    /// The entities that the latest frame showed away from their place, and their `Transform`'s column.
    pub(crate) shown: Vec<(Place, usize)>,
    /// Whether there have been colliders at a step, run or not.
    has_seen_colliders: bool,
}

/// The program's back end, if some entity type needs it.
fn needed(registry: &Registry) -> Option<(&'static BackendInfo, Vec<Table>)> {
    let backend = inventory::iter::<BackendInfo>().next()?;
    let types = registry.entities.iter().copied().enumerate();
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

    pub fn state(&self) -> Option<Arc<dyn State>> {
        Some(self.backend.as_ref()?.state())
    }

    pub fn rewind(&mut self, state: Option<&Arc<dyn State>>) {
        if let Some((backend, state)) = self.backend.as_mut().zip(state) {
            backend.rewind(state);
        }
    }

    pub fn replace(&mut self, state: Option<Arc<dyn State>>) {
        if let Some(backend) = &mut self.backend {
            backend.replace(state);
        }
    }

    pub fn forget_steps(&mut self) {
        if let Some(backend) = &mut self.backend {
            backend.forget_steps();
        }
    }

    pub fn hash_into(&self, digest: &mut Digest) {
        if let Some(hash) = self.state().and_then(|state| state.hash()) {
            digest.add(hash);
        }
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

impl Context {
    pub(crate) fn begin_physics_tick(&mut self) {
        if let Some(mut backend) = self.physics.backend.take() {
            backend.begin_tick(self);
            self.physics.backend = Some(backend);
        }
    }

    /// The stage of the physics step, which does nothing on most ticks.
    pub(crate) fn step_physics(&mut self) {
        let Settings { divisor, is_on, .. } = self.physics.settings;
        if self.tick & u64::from(divisor - 1) != 0 {
            return;
        }
        let step = Dt::new(divisor, self.tick / u64::from(divisor));
        let one_tick = std::mem::replace(&mut self.dt, step);
        self.run_physics_step_hooks();
        self.dt = one_tick;
        let is_on = is_on && self.physics.backend.is_some();
        if is_on && !self.physics.has_seen_colliders {
            self.look_for_first_colliders();
        }
        let is_on = is_on && self.requires_physics();
        if let Some(mut backend) = self.physics.backend.take_if(|_| is_on) {
            backend.step(Access(self));
            self.physics.backend = Some(backend);
        }
    }

    /// Later colliders may be meant as scenery, as behind a menu. The first are more likely a slip.
    fn look_for_first_colliders(&mut self) {
        let mut tables = self.physics.tables.iter();
        let first = tables.find(|(table, _)| self.store.tables[*table].live > 0);
        self.physics.has_seen_colliders = first.is_some();
        if let Some((_, info)) = first.filter(|_| !self.requires_physics()) {
            tracing::warn!(
                "a `{}` has no body, since no state on the stack requires `.physics()`",
                info.name
            );
        }
    }

    /// Comes with a travel: drops every body, if no state on the stack requires physics any more.
    pub(crate) fn end_unrequired_physics(&mut self) {
        if self.requires_physics() {
            return;
        }
        self.physics.replace(None);
        for (table, _) in &self.physics.tables {
            for block in &mut self.store.tables[*table].blocks {
                let asleep = std::mem::replace(&mut block.state.asleep, Plane::EMPTY);
                (0..Plane::WORDS).for_each(|word| block.reshape(word, asleep.0[word]));
            }
        }
    }

    /// How many ticks make a physics step.
    pub fn physics_divisor(&self) -> u32 {
        self.physics.settings.divisor
    }

    /// The hash of a short fixed simulation, or 0 in a game without bodies. Builds whose physics
    /// would diverge give different ones.
    #[doc(hidden)]
    pub fn physics_fingerprint(&self) -> u64 {
        let backend = self.physics.backend.as_ref();
        backend.map_or(0, |backend| backend.fingerprint())
    }

    /// The back end, if it is a `P`.
    #[doc(hidden)]
    pub fn backend<P: PhysicsBackend>(&self) -> Option<&P> {
        (self.physics.backend.as_deref()? as &dyn Any).downcast_ref()
    }
}
