//! A world's settings, checked once.

use super::World;
use crate::history::MAX_WINDOW;
use crate::lanes::Simd;
use crate::runtime::Context;
use crate::runtime::parts::Settings;
use crate::runtime::physics::PhysicsSlot;
use crate::schema::Registry;
use crate::sim::sweep::Mode;
use crate::storage::MAX_CAPACITY;
use crate::{Error, Pool, Result};

/// The settings of a [`World`].
#[derive(Clone, Debug)]
#[must_use]
pub struct WorldBuilder {
    pub(crate) capacity: usize,
    pub(crate) local_capacity: Option<usize>,
    pub(crate) seed: u64,
    pub(crate) physics: Settings,
    pub(crate) deterministic: bool,
    pub(crate) window: u64,
    threads: usize,
    simd: Option<Simd>,
    plain_hooks: bool,
}

impl WorldBuilder {
    pub(crate) fn new() -> Self {
        Self {
            capacity: 1 << 17,
            local_capacity: None,
            seed: 0,
            physics: Settings::default(),
            deterministic: true,
            window: 0,
            threads: 1,
            simd: None,
            plain_hooks: false,
        }
    }

    /// How many simulated entities the world holds: at most 16,777,216, and 131,072 by default.
    /// Memory is taken as entities are spawned.
    pub fn capacity(mut self, entities: usize) -> Self {
        self.capacity = entities;
        self
    }

    /// How many local (Cold and Volatile) entities it holds besides: as many again by default.
    pub fn local_capacity(mut self, entities: usize) -> Self {
        self.local_capacity = Some(entities);
        self
    }

    /// How many ticks back a rollback or a correction can reach: at most 4,096. With the default, 0,
    /// no history is kept.
    pub fn rollback(mut self, ticks: u64) -> Self {
        self.window = ticks;
        self
    }

    /// How many threads share a sweep, the caller included. The default, 1, starts none.
    /// The count changes no result.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// The instruction set of the sweeps: by default the CPU's best. The choice changes no result.
    pub fn simd(mut self, simd: Simd) -> Self {
        self.simd = Some(simd);
        self
    }

    /// The seed of every random stream. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Determinism mode, on by default, keeps [`World::defragment`] from moving simulated entities.
    pub fn deterministic(mut self, deterministic: bool) -> Self {
        self.deterministic = deterministic;
        self
    }

    /// Runs each hook as it was written, one entity at a time, instead of widened. The results are
    /// the same; use it to step through a hook in a debugger.
    pub fn plain_hooks(mut self, plain: bool) -> Self {
        self.plain_hooks = plain;
        self
    }

    /// Makes an empty world at tick 0.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, the CPU lacks the chosen instruction set, or two types of the
    /// program have one name.
    pub fn build(self) -> Result<World> {
        let capacities = [
            ("capacity", Some(self.capacity)),
            ("local_capacity", self.local_capacity),
        ];
        for (setting, entities) in capacities {
            if let Some(entities) = entities.filter(|entities| *entities > MAX_CAPACITY) {
                let limit = format!("{setting} is {entities}, but the limit is {MAX_CAPACITY}");
                return Err(Error::Invalid(limit));
            }
        }
        if self.window > MAX_WINDOW {
            return Err(Error::Invalid(format!(
                "rollback is {} ticks, but the limit is {MAX_WINDOW}",
                self.window
            )));
        }
        if self.window > 0 && !self.deterministic {
            return Err(Error::Invalid(
                "rollback needs determinism mode: remove `deterministic(false)`".to_owned(),
            ));
        }
        let simd = self.simd.unwrap_or_else(Simd::best);
        if !simd.is_supported() {
            let best = Simd::best();
            return Err(Error::Invalid(format!(
                "this CPU cannot run {simd}: its best is {best}"
            )));
        }
        let registry = Registry::get()?;
        PhysicsSlot::check(registry, &self.physics)?;
        let pool = Pool::new(self.threads).map_err(|error| Error::Invalid(error.to_string()))?;
        let mode = Mode {
            simd,
            plain: self.plain_hooks,
        };
        Ok(World::new(Context::new(registry, &self, mode, pool)))
    }
}
