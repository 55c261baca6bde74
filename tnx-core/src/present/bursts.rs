//! The bursts of particles that can still be seen.

use std::collections::VecDeque;

use super::Particles;
use super::publish::Burst;
use crate::{Fixed32, TICK_RATE};

const MAX_BURSTS: usize = 1 << 14;
/// The picture may trail the world by this many ticks.
const LINGER: u64 = 64;

#[derive(Default)]
pub(crate) struct Bursts {
    pub all: VecDeque<Burst>,
    particles: u32,
    serial: u32,
}

impl Bursts {
    /// The oldest make room. There must be no more than [`Particles::MAX`].
    pub fn add(&mut self, particles: Particles, tick: u64, notice: Option<(u32, u64)>) {
        while (self.all.len() == MAX_BURSTS || self.particles + particles.count > Particles::MAX)
            && let Some(oldest) = self.all.pop_front()
        {
            self.particles -= oldest.particles.count;
        }
        self.particles += particles.count;
        self.serial = self.serial.wrapping_add(1);
        self.all.push_back(Burst {
            particles,
            tick,
            seed: self.serial,
            notice,
        });
    }

    pub fn retain(&mut self, keeps: impl Fn(&Burst) -> bool) {
        self.all.retain(keeps);
        self.particles = self.all.iter().map(|burst| burst.particles.count).sum();
    }

    /// Drops those that are over at `tick`, or that a rollback has left in the future.
    pub fn expire(&mut self, tick: u64) {
        self.retain(|burst| {
            let seconds = (burst.particles.duration + burst.particles.life).max(Fixed32::ZERO);
            let ticks = seconds.ceil().to_num::<u64>() * u64::from(TICK_RATE);
            (burst.tick..burst.tick + ticks + LINGER).contains(&tick)
        });
    }
}
