//! The one component that the hooks under test work on, and how to fill it at random.

use tnx::Rng;
use tnx::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Field)]
pub enum Mood {
    #[default]
    Calm,
    Wary = 5,
    Wild = -3,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub struct Pair(pub i32, pub Fixed32);

#[component(tier = Temporal)]
#[derive(Default)]
pub struct State {
    pub a: i32,
    pub b: i32,
    pub small: u8,
    pub short: i16,
    pub bits: u32,
    pub long: i64,
    pub x: Fixed32,
    pub y: Fixed32,
    pub v: Vec3,
    pub q: Quat,
    pub turn: Angle,
    pub flag: bool,
    pub mood: Mood,
    pub maybe: Option<i32>,
    pub list: [i32; 4],
    pub pairs: [Pair; 3],
    pub rng: Rng,
}

/// Mostly small numbers, so that comparisons go both ways, and some from the whole range.
fn number(rng: &mut Rng, small: i32) -> i32 {
    match rng.range(0, 10) {
        0 => rng.next_u32() as i32,
        1 => [0, 1, -1, i32::MIN, i32::MAX][rng.range(0_u32, 5) as usize],
        _ => rng.range(-small, small),
    }
}

fn fixed(rng: &mut Rng) -> Fixed32 {
    Fixed32::from_bits(number(rng, 1 << 18))
}

impl State {
    /// Integers stay small, since the plain method may panic on overflow in a debug build.
    pub fn random(rng: &mut Rng) -> Self {
        Self {
            a: rng.range(-20, 20),
            b: rng.range(-4, 5),
            small: rng.next_u32() as u8,
            short: rng.next_u32() as i16,
            bits: number(rng, 50) as u32,
            long: i64::from(number(rng, 1000)) << rng.range(0, 24),
            x: fixed(rng),
            y: fixed(rng),
            v: Vec3::new(fixed(rng), fixed(rng), fixed(rng)),
            q: Quat::from_axis_angle(rng.direction(), rng.angle()),
            turn: rng.angle(),
            flag: rng.chance(fx!(0.5)),
            mood: [Mood::Calm, Mood::Wary, Mood::Wild][rng.range(0_u32, 3) as usize],
            maybe: rng.chance(fx!(0.5)).then_some(rng.range(-5, 5)),
            list: [(); 4].map(|()| rng.range(-9, 9)),
            pairs: [(); 3].map(|()| Pair(rng.range(-9, 9), fixed(rng))),
            rng: Rng::new(u64::from(rng.next_u32())),
        }
    }
}
