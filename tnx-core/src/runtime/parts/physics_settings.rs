//! A world's physics settings. Peers must agree on them, so they are part of the schema.

use crate::{Error, PHYSICS_DIVISOR, Result, Vec3, WorldBuilder, fx};

const MAX_DIVISOR: u32 = 32;
const MAX_BODIES: u32 = 1 << 21;
const MAX_CONTACTS: u32 = 1 << 20;

/// What the builder says about physics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Whether bodies are simulated at all.
    pub is_on: bool,
    /// The ticks in a step.
    pub divisor: u32,
    /// In metres a second, each second.
    pub gravity: Vec3,
    /// The most bodies.
    pub max_bodies: u32,
    /// The most contacts in a step.
    pub max_contacts: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            is_on: true,
            divisor: PHYSICS_DIVISOR as u32,
            gravity: Vec3::new(fx!(0), fx!(-9.81), fx!(0)),
            max_bodies: MAX_BODIES,
            max_contacts: MAX_CONTACTS,
        }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<()> {
        if !self.divisor.is_power_of_two() || self.divisor > MAX_DIVISOR {
            return Err(Error::Invalid(format!(
                "physics_divisor is {}: choose 1, 2, 4, 8, 16 or 32",
                self.divisor
            )));
        }
        for (setting, value, limit) in [
            ("max_bodies", self.max_bodies, MAX_BODIES),
            ("max_contacts", self.max_contacts, MAX_CONTACTS),
        ] {
            if !(1..=limit).contains(&value) {
                return Err(Error::Invalid(format!(
                    "{setting} is {value}: choose from 1 to {limit}"
                )));
            }
        }
        Ok(())
    }
}

impl WorldBuilder {
    /// Whether entities with a collider get bodies. They do by default, with the `physics` feature.
    pub fn physics(mut self, is_on: bool) -> Self {
        self.physics.is_on = is_on;
        self
    }

    /// How many ticks make a physics step: 1, 2, 4, 8, 16 or 32. The default, 8, gives 64 Hz.
    pub fn physics_divisor(mut self, ticks: u32) -> Self {
        self.physics.divisor = ticks;
        self
    }

    /// The acceleration of a falling body. The default is 9.81 m/s² along -Y.
    pub fn gravity(mut self, gravity: Vec3) -> Self {
        self.physics.gravity = gravity;
        self
    }

    /// Lowers the limit of 2,097,152 bodies. Room for them is made as they come.
    pub fn max_bodies(mut self, bodies: u32) -> Self {
        self.physics.max_bodies = bodies;
        self
    }

    /// Lowers the limit of 1,048,576 contacts in a physics step. Room for them is made as they come.
    pub fn max_contacts(mut self, contacts: u32) -> Self {
        self.physics.max_contacts = contacts;
        self
    }
}
