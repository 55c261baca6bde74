//! A world's physics settings. Peers must agree on them, so they are part of the schema.

use smart_default::SmartDefault;

use crate::{Error, PHYSICS_DIVISOR, Result, Vec3, fx};

const MAX_DIVISOR: u32 = 32;
const MAX_BODIES: u32 = 1 << 21;
const MAX_CONTACTS: u32 = 1 << 20;

/// What the builder says about physics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SmartDefault)]
pub struct Settings {
    /// Whether bodies are simulated at all.
    #[default(true)]
    pub is_on: bool,
    /// The ticks in a step.
    #[default(PHYSICS_DIVISOR as u32)]
    pub divisor: u32,
    /// In metres a second, each second.
    #[default(Vec3::new(fx!(0), fx!(-9.81), fx!(0)))]
    pub gravity: Vec3,
    /// The most bodies.
    #[default(MAX_BODIES)]
    pub max_bodies: u32,
    /// The most contacts in a step.
    #[default(MAX_CONTACTS)]
    pub max_contacts: u32,
}

impl Settings {
    pub(crate) fn check(&self) -> Result<()> {
        if !self.divisor.is_power_of_two() || self.divisor > MAX_DIVISOR {
            return Err(Error::Invalid(format!(
                "physics_divisor is {}: choose 1, 2, 4, 8, 16 or 32",
                self.divisor
            )));
        }
        let check =
            |name, value: u32, max: u32| Error::check_range(name, value.into(), 1..=max.into());
        check("max_bodies", self.max_bodies, MAX_BODIES)?;
        check("max_contacts", self.max_contacts, MAX_CONTACTS)
    }
}
