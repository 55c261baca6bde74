//! A world's physics settings. Peers must agree on them, so they are part of the schema.

use crate::{Error, PHYSICS_DIVISOR, Result, Vec3, fx};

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
            Error::check_range(setting, value as u64, 1..=limit as u64)?;
        }
        Ok(())
    }
}
