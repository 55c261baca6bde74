//! Runs the closures of `App::on_net`, in a session or alone.

use std::net::Ipv4Addr;
use std::time::Duration;

use tnx_core::{Result, TICK_PERIOD, World};
use tnx_net::session::Standalone;

use crate::app::config::NetHook;
use crate::app::net::{Net, SessionRole};

pub(in crate::app) struct Hooks {
    hooks: Vec<NetHook>,
    standalone: Standalone,
    /// Counted in ticks, so that limits and timeouts mean the same in a run that is not paced.
    time_alone: Duration,
}

impl Hooks {
    pub fn new(hooks: Vec<NetHook>) -> Self {
        Self {
            hooks,
            standalone: Standalone::default(),
            time_alone: Duration::ZERO,
        }
    }

    pub fn run_alone(&mut self, world: &mut World) -> Result<()> {
        if self.hooks.is_empty() {
            return Ok(());
        }
        self.time_alone += TICK_PERIOD;
        (self.standalone).deliver(self.time_alone, world.local_players().first().copied());
        let mut net = Net {
            now: self.time_alone,
            address: (Ipv4Addr::UNSPECIFIED, 0).into(),
            role: SessionRole::Alone(&mut self.standalone),
            world,
        };
        self.hooks.iter_mut().try_for_each(|hook| hook(&mut net))
    }

    pub fn run(&mut self, mut net: Net<'_>) -> Result<()> {
        self.hooks.iter_mut().try_for_each(|hook| hook(&mut net))
    }
}
