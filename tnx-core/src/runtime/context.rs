//! The contents of a world, as constructs and the code between steps reach them.

use super::parts::{Config, Ingress, Local, PhysicsSlot};
use crate::base::digest::Digest;
use crate::history::History;
use crate::schema::{AccessPhase, EntityInfo};
use crate::sim::spatial::Spatial;
use crate::sim::{Clock, Entities, Env, LocalEntities, Period, Sim};
use crate::storage::Store;
use crate::{Dt, Error, Result, Stage};

/// Everything in a world. A construct's hooks get it, and a [`World`](crate::World) dereferences
/// to it.
pub struct Context {
    pub(crate) env: Env,
    pub(crate) clock: Clock,
    pub(crate) entities: Entities,
    pub(crate) sim: Sim,
    pub(crate) physics: PhysicsSlot,
    pub(crate) ingress: Ingress,
    pub(crate) local: Local<Self>,
    pub(crate) history: Option<Box<History>>,
}

impl Context {
    pub(crate) fn new(config: &Config) -> Result<Self> {
        Stage::check_sync_sweep(Stage::PLAN).map_err(Error::other)?;
        let env = config.check()?;
        let registry = env.registry;
        let physics = PhysicsSlot::new(registry, config.physics);
        let local_capacity = config.local_capacity.unwrap_or(config.capacity);
        Ok(Self {
            env,
            clock: Clock {
                tick: 0,
                frames: 0,
                dt: Dt::new(0, 0),
                access: AccessPhase::Between,
                period: Period::Tick,
            },
            entities: Entities {
                store: Store::new(registry, config.capacity, local_capacity),
                spatial: Spatial::new(registry),
                local: LocalEntities::default(),
            },
            sim: Sim {
                physics: physics.backend.as_ref().map(|backend| backend.state()),
                ..Sim::new(registry, config.seed, PhysicsSlot::request())
            },
            physics,
            ingress: Ingress::default(),
            local: Local::new(registry),
            history: (config.window > 0)
                .then(|| Box::new(History::new(registry, config.window, 0))),
        })
    }

    /// The number of the running tick, or between steps that of the next one.
    #[inline]
    pub fn tick(&self) -> u64 {
        self.clock.tick
    }

    /// One tick; in `physics_step` a whole step; in Scalar Update the ticks since the last frame.
    #[inline]
    pub fn dt(&self) -> Dt {
        match self.clock.access {
            AccessPhase::Between => Dt::new(1, self.clock.tick),
            _ => self.clock.dt,
        }
    }

    pub(crate) fn state_hash(&self) -> u64 {
        let mut digest = Digest::new();
        digest.add(self.sim.hash(self.clock.tick, self.env.registry));
        self.entities.store.hash_into(self.clock.tick, &mut digest);
        digest.finish()
    }

    /// The phase whose rules hold for an entity's columns. A travel's hooks have those of a tick.
    #[inline(always)]
    pub(crate) fn access(&self) -> AccessPhase {
        match self.entities.local.are_hidden() {
            true => AccessPhase::Tick,
            false => self.clock.access,
        }
    }

    /// Whether the running code may list the entities of a type.
    #[inline(always)]
    pub(super) fn sees(&self, info: &EntityInfo) -> bool {
        info.tier.is_simulated() || !self.entities.local.are_hidden()
    }

    /// Fails in Scalar Update, for a change to simulation state that `action` describes.
    #[inline(always)]
    pub(super) fn check_may_simulate(&self, action: impl FnOnce() -> String) -> Result<()> {
        match self.clock.access {
            AccessPhase::Frame => Err(Error::NotSimulated(action())),
            _ => Ok(()),
        }
    }
}
