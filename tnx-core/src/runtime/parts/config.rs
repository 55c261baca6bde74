//! A world's settings, checked once. The builder's methods say what each means.

use smart_default::SmartDefault;

use super::{PhysicsSlot, Settings};
use crate::base::threads::Pool;
use crate::history::MAX_WINDOW;
use crate::lanes::Simd;
use crate::schema::Registry;
use crate::sim::Env;
use crate::sim::sweep::{HookInfo, Mode, Receiver};
use crate::storage::MAX_CAPACITY;
use crate::{Error, Result};

#[derive(Clone, Debug, SmartDefault)]
pub(crate) struct Config {
    #[default(1 << 17)]
    pub capacity: usize,
    pub local_capacity: Option<usize>,
    pub seed: u64,
    pub physics: Settings,
    #[default(true)]
    pub deterministic: bool,
    pub window: u64,
    #[default(1)]
    pub threads: usize,
    pub simd: Option<Simd>,
    pub plain_hooks: bool,
}

impl Config {
    /// Checks the settings against their limits, this CPU and the program's types.
    pub fn check(&self) -> Result<Env> {
        let local_capacity = self.local_capacity.unwrap_or(0) as u64;
        Error::check_range("capacity", self.capacity as u64, 0..=MAX_CAPACITY as u64)?;
        Error::check_range("local_capacity", local_capacity, 0..=MAX_CAPACITY as u64)?;
        Error::check_range("rollback", self.window, 0..=MAX_WINDOW)?;
        Error::check_range("threads", self.threads as u64, 1..=Pool::MAX_THREADS as u64)?;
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
        let registry = Registry::get().map_err(|[first, second]| Error::DuplicateName {
            name: first.name,
            first: first.path,
            second: second.path,
        })?;
        PhysicsSlot::check(registry, &self.physics)?;
        // This numbers them.
        Receiver::all();
        Ok(Env {
            registry,
            hooks: HookInfo::all(registry).map_err(Error::other)?,
            mode: Mode {
                simd,
                plain: self.plain_hooks,
            },
            pool: Pool::new(self.threads).map_err(Error::other)?,
            deterministic: self.deterministic,
        })
    }
}
