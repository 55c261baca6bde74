//! The contents of a world, as constructs and the code between steps reach them.

use super::grids::GridMemory;
use super::local_entities::LocalEntities;
use super::parts::{Faults, Outbox};
use super::physics::PhysicsSlot;
use super::{Attachments, Backlog, Period};
use crate::base::digest::Digest;
use crate::history::History;
use crate::present::Notices;
use crate::schema::{AccessPhase, Data, EntityInfo, Registry};
use crate::sim::construct::Constructs;
use crate::sim::flow::{FlowData, LocalFlow};
use crate::sim::input::{Feed, Inputs};
use crate::sim::orders::{Orders, Role};
use crate::sim::spatial::Spatial;
use crate::sim::sweep::Mode;
use crate::sim::{Events, Serials, SharedValues};
use crate::storage::{CommandBuffer, Store};
use crate::world::WorldBuilder;
use crate::{Dt, Error, Pool, Result, Rng};

/// Everything in a world. A construct's hooks get it, and a [`World`](crate::World) dereferences
/// to it.
pub struct Context {
    pub(crate) registry: &'static Registry,
    pub(crate) store: Store,
    pub(crate) constructs: Constructs,
    /// The random stream of the code between steps. It is simulation state.
    pub(crate) rng: Rng,
    pub(crate) shared: SharedValues,
    pub(crate) grid_memory: GridMemory,
    pub(crate) spatial: Spatial,
    pub(crate) attachments: Attachments,
    pub(crate) physics: PhysicsSlot,
    pub(crate) events: Events,
    pub(crate) inputs: Inputs,
    pub(crate) backlog: Backlog,
    /// The presses and releases since the last frame, which are not simulation state.
    pub(crate) frame_edges: Vec<u32>,
    pub(crate) period: Period,
    pub(crate) serials: Serials,
    pub(crate) local_entities: LocalEntities,
    /// The devices and bindings behind `inputs`, which are not simulation state.
    pub(crate) feed: Feed,
    pub(crate) orders: Orders,
    pub(crate) role: Role,
    pub(crate) outbox: Outbox,
    pub(crate) flow: FlowData,
    pub(crate) local_flow: LocalFlow,
    /// What entities have asked for in this tick or frame so far.
    pub(crate) commands: CommandBuffer,
    pub(crate) faults: Faults,
    pub(crate) notices: Notices,
    /// What this frame is seen through, which is not simulation state.
    pub(crate) cameras: Vec<crate::Camera>,
    pub(crate) history: Option<Box<History>>,
    /// Holds an entity or an event on its way in.
    pub(crate) encoded: Vec<u32>,
    pub(crate) tick: u64,
    pub(crate) seed: u64,
    pub(crate) access: AccessPhase,
    /// How many frames have run.
    pub(crate) frames: u64,
    /// The time that the running stage or frame stands for.
    pub(crate) dt: Dt,
    pub(crate) deterministic: bool,
    pub(crate) mode: Mode,
    pub(crate) pool: Pool,
}

impl Context {
    pub(crate) fn new(
        registry: &'static Registry,
        settings: &WorldBuilder,
        mode: Mode,
        pool: Pool,
    ) -> Self {
        let local_capacity = settings.local_capacity.unwrap_or(settings.capacity);
        Self {
            registry,
            store: Store::new(registry, settings.capacity, local_capacity),
            constructs: Constructs::new(registry),
            rng: Rng::new(settings.seed),
            shared: SharedValues::new(registry),
            grid_memory: GridMemory::default(),
            spatial: Spatial::new(registry),
            attachments: Attachments::default(),
            physics: PhysicsSlot::new(registry, settings.physics),
            events: Events::new(registry),
            inputs: Inputs::default(),
            backlog: Backlog::new(registry),
            frame_edges: Vec::new(),
            period: Period::Tick,
            serials: Serials::default(),
            local_entities: LocalEntities::default(),
            feed: Feed::default(),
            orders: Orders::default(),
            role: Role::Standalone,
            outbox: Outbox::default(),
            flow: FlowData::default(),
            local_flow: LocalFlow::default(),
            commands: CommandBuffer::default(),
            faults: Faults::default(),
            notices: Notices::new(registry),
            cameras: Vec::new(),
            history: (settings.window > 0)
                .then(|| Box::new(History::new(registry, settings.window, 0))),
            encoded: Vec::new(),
            tick: 0,
            seed: settings.seed,
            access: AccessPhase::Between,
            frames: 0,
            dt: Dt::new(0, 0),
            deterministic: settings.deterministic,
            mode,
            pool,
        }
    }

    /// The number of the running tick, or between steps that of the next one.
    #[inline]
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// One tick; in `physics_step` a whole step; in Scalar Update the ticks since the last frame.
    #[inline]
    pub fn dt(&self) -> Dt {
        match self.access {
            AccessPhase::Between => Dt::new(1, self.tick),
            _ => self.dt,
        }
    }

    pub(crate) fn state_hash(&self) -> u64 {
        let mut digest = Digest::new();
        digest.add(self.hash_without_entities());
        self.store.hash_into(self.tick, &mut digest);
        digest.finish()
    }

    /// The part of the hash that a keyframe keeps. A replay must have it right at each keyframe.
    pub(crate) fn hash_without_entities(&self) -> u64 {
        let mut digest = Digest::new();
        digest.add(self.tick);
        digest.add(self.seed);
        self.shared.hash_into(self.registry, &mut digest);
        self.events.hash_into(self.registry, &mut digest);
        self.attachments.simulated.hash_into(&mut digest);
        self.physics.hash_into(&mut digest);
        self.inputs.hash_into(&mut digest);
        self.flow.hash_into(&mut digest);
        let mut words = Vec::new();
        self.rng.encode(&mut words);
        self.constructs.encode(self.tick, &mut words);
        digest.add_words(&words);
        digest.finish()
    }

    /// The phase whose rules hold for an entity's columns. A travel's hooks have those of a tick.
    #[inline(always)]
    pub(crate) fn access(&self) -> AccessPhase {
        match self.local_entities.are_hidden() {
            true => AccessPhase::Tick,
            false => self.access,
        }
    }

    /// Whether the running code may list the entities of a type.
    #[inline(always)]
    pub(crate) fn sees(&self, info: &EntityInfo) -> bool {
        info.tier.is_simulated() || !self.local_entities.are_hidden()
    }

    /// Fails in Scalar Update, for a change to simulation state that `action` describes.
    #[inline(always)]
    pub(crate) fn check_may_simulate(&self, action: impl FnOnce() -> String) -> Result<()> {
        match self.access {
            AccessPhase::Frame => Err(Error::NotSimulated(action())),
            _ => Ok(()),
        }
    }
}
