//! The settings that a game gives its world.

use super::World;
use crate::lanes::Simd;
use crate::runtime::Context;
use crate::runtime::parts::Config;
use crate::{Result, Vec3};

/// The settings of a [`World`].
#[derive(Clone, Debug)]
#[must_use]
pub struct WorldBuilder(Config);

impl WorldBuilder {
    /// How many simulated entities the world holds: at most 16,777,216, and 131,072 by default.
    /// Memory is taken as entities are spawned.
    pub fn capacity(mut self, entities: usize) -> Self {
        self.0.capacity = entities;
        self
    }

    /// How many local (Cold and Volatile) entities it holds besides: as many again by default.
    pub fn local_capacity(mut self, entities: usize) -> Self {
        self.0.local_capacity = Some(entities);
        self
    }

    /// How many ticks back a rollback or a correction can reach: at most 4,096. With the default, 0,
    /// no history is kept.
    pub fn rollback(mut self, ticks: u64) -> Self {
        self.0.window = ticks;
        self
    }

    /// How many threads share a sweep, the caller included. The default, 1, starts none.
    /// The count changes no result.
    pub fn threads(mut self, threads: usize) -> Self {
        self.0.threads = threads;
        self
    }

    /// The instruction set of the sweeps: by default the CPU's best. The choice changes no result.
    pub fn simd(mut self, simd: Simd) -> Self {
        self.0.simd = Some(simd);
        self
    }

    /// The seed of every random stream. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = seed;
        self
    }

    /// Determinism mode, on by default, keeps [`World::defragment`] from moving simulated entities.
    pub fn deterministic(mut self, deterministic: bool) -> Self {
        self.0.deterministic = deterministic;
        self
    }

    /// Runs each hook as it was written, one entity at a time, instead of widened. The results are
    /// the same; use it to step through a hook in a debugger.
    pub fn plain_hooks(mut self, plain: bool) -> Self {
        self.0.plain_hooks = plain;
        self
    }

    /// Whether entities with a collider get bodies. They do by default, with the `physics` feature.
    pub fn physics(mut self, is_on: bool) -> Self {
        self.0.physics.is_on = is_on;
        self
    }

    /// How many ticks make a physics step: 1, 2, 4, 8, 16 or 32. The default, 8, gives 64 Hz.
    pub fn physics_divisor(mut self, ticks: u32) -> Self {
        self.0.physics.divisor = ticks;
        self
    }

    /// The acceleration of a falling body. The default is 9.81 m/s² along -Y.
    pub fn gravity(mut self, gravity: Vec3) -> Self {
        self.0.physics.gravity = gravity;
        self
    }

    /// Lowers the limit of 2,097,152 bodies. Room for them is made as they come.
    pub fn max_bodies(mut self, bodies: u32) -> Self {
        self.0.physics.max_bodies = bodies;
        self
    }

    /// Lowers the limit of 1,048,576 contacts in a physics step. Room for them is made as they come.
    pub fn max_contacts(mut self, contacts: u32) -> Self {
        self.0.physics.max_contacts = contacts;
        self
    }

    /// Makes an empty world at tick 0.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, the CPU lacks the chosen instruction set, or two types of the
    /// program have one name.
    pub fn build(self) -> Result<World> {
        Ok(World::new(Context::new(&self.0)?))
    }
}

impl World {
    /// The default settings, to change and then build.
    pub fn builder() -> WorldBuilder {
        WorldBuilder(Config::default())
    }
}
