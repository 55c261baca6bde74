//! A tick of 10,000 constructs, against the same method called in a loop over a `Vec`.

use std::hint::black_box;

use tnx::prelude::*;

use super::add;
use crate::measure::{Report, seconds, take_turns};

const COUNT: u32 = 10_000;
const TICKS: u32 = 256;

/// Declares a construct with the state and logic of a simple turret.
macro_rules! turret {
    ($name:ident) => {
        #[construct]
        struct $name {
            reload: Timer,
            aim: Vec3,
            turn: Vec3,
            shots: u32,
        }

        impl Turret for $name {
            fn new(nth: u32) -> Self {
                Self {
                    reload: Timer::repeating(100 + nth % 400),
                    aim: Vec3::ZERO,
                    turn: Vec3::splat(Fixed32::from_bits(nth as i32)),
                    shots: 0,
                }
            }

            #[inline(always)]
            fn think(&mut self, dt: Dt) {
                self.aim += self.turn * dt;
                if self.reload.advance(dt) {
                    self.shots += 1;
                }
            }

            fn state(&self) -> (Vec3, u32) {
                (self.aim, self.shots)
            }
        }
    };
}

trait Turret: tnx::Construct {
    fn new(nth: u32) -> Self;
    fn think(&mut self, dt: Dt);
    fn state(&self) -> (Vec3, u32);
}

turret!(Reaching);
turret!(Alone);

#[construct]
impl Reaching {
    fn pre_physics(&mut self, ctx: &mut Context) {
        self.think(ctx.dt());
        // This never happens, but a hook that can reach other constructs is run with more care.
        if self.shots == u32::MAX {
            let _ = ctx.destroy(ctx.this());
        }
    }
}

#[construct]
impl Alone {
    fn pre_physics(&mut self, ctx: &Context) {
        self.think(ctx.dt());
    }
}

fn against_loop<T: Turret>(report: &mut Report, name: &str) -> f64 {
    let mut world = World::builder().build().unwrap();
    for nth in 0..COUNT {
        world.create(T::new(nth)).unwrap();
    }
    let (mut plain, mut tick): (Vec<T>, _) = ((0..COUNT).map(T::new).collect(), 0);
    let micros = |step: &mut dyn FnMut()| {
        seconds(|| (0..TICKS).for_each(|_| step())) * 1e6 / f64::from(TICKS)
    };
    let mut plain_step = || {
        for turret in black_box(&mut plain) {
            turret.think(Dt::new(1, tick));
        }
        tick += 1;
    };
    let [ours, theirs] = take_turns(
        21,
        [&mut || micros(&mut || world.step()), &mut || {
            micros(&mut plain_step)
        }],
    );
    let states = world.constructs::<T>().map(|(_, turret)| turret.state());
    assert!(
        states.eq(plain.iter().map(T::state)),
        "both must do the same work"
    );
    let mut case = Report::new();
    add(&mut case, "tnx_us", ours);
    add(&mut case, "loop_us", theirs);
    add(&mut case, "time_vs_loop", ours / theirs);
    report.insert(name.to_owned(), case.into());
    ours / theirs
}

pub fn run(report: &mut Report) {
    let reaching = against_loop::<Reaching>(report, "constructs_reaching");
    let alone = against_loop::<Alone>(report, "constructs");
    add(report, "construct_time_vs_loop", alone);
    add(report, "reaching_construct_time_vs_loop", reaching);
}
