//! The scenes' arithmetic as a peer's user would tune it by hand, and the instruction set to run it with.

use tnx::{Dt, Quat, fx};

use crate::scenes::SPIN;

/// Runs `work` compiled for the instruction set that tnx uses on this CPU.
#[inline(always)]
pub fn at_full_width(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    {
        use tnx::lanes::Simd;

        #[target_feature(enable = "avx2,popcnt")]
        fn avx2(work: impl FnOnce()) {
            work();
        }
        #[target_feature(enable = "avx512f,avx512dq,avx512cd,avx512bw,avx512vl,popcnt")]
        fn avx512(work: impl FnOnce()) {
            work();
        }
        match Simd::best() {
            // SAFETY: tnx has found these features.
            Simd::Avx2 => return unsafe { avx2(work) },
            // SAFETY: as above.
            Simd::Avx512 => return unsafe { avx512(work) },
            _ => {}
        }
    }
    work();
}

/// One tick of the scenes, a number at a time and with no branch, so that the compiler can vectorise it.
pub trait Step: Copy + 'static {
    type Number: Copy + Send + Sync;
    const NO_ROTATION: [Self::Number; 4];

    fn new(tick: u64) -> Self;
    fn number(value: tnx::Fixed32) -> Self::Number;
    fn drift<const AXIS: usize>(self, position: &mut Self::Number, velocity: &mut Self::Number);
    fn turn(self, rotation: [Self::Number; 4]) -> [Self::Number; 4];

    /// Whether `normalize` follows `turn` on this tick.
    fn normalizes(self) -> bool {
        false
    }

    fn normalize(rotation: [Self::Number; 4]) -> [Self::Number; 4] {
        rotation
    }
}

/// The same bits as tnx.
#[derive(Clone, Copy)]
pub struct FixedStep {
    tick: u32,
    /// The y, z and w of a tick's rotation. Its x is zero.
    spin: [i32; 3],
}

#[inline(always)]
fn with_sign_of(size: u32, like: i32) -> i32 {
    if like < 0 {
        size.wrapping_neg() as i32
    } else {
        size as i32
    }
}

impl Step for FixedStep {
    type Number = i32;
    const NO_ROTATION: [i32; 4] = [0, 0, 0, 1 << 30];

    fn new(tick: u64) -> Self {
        let spin = Quat::IDENTITY.integrate(SPIN, Dt::new(1, 1));
        Self {
            tick: tick as u32,
            spin: [spin.y, spin.z, spin.w].map(|part| part.to_bits()),
        }
    }

    fn number(value: tnx::Fixed32) -> i32 {
        value.to_bits()
    }

    #[inline(always)]
    fn drift<const AXIS: usize>(self, position: &mut i32, velocity: &mut i32) {
        const EDGE: i32 = fx!(50).to_bits();
        const DRAGS: [i32; 2] = [fx!(0.98).to_bits(), fx!(0.99).to_bits()];
        let speed = velocity.unsigned_abs();
        let dither = self.tick.reverse_bits() >> 23;
        let moved = position.wrapping_add(with_sign_of((speed + dither) >> 9, *velocity));
        *position = if AXIS == 0 && moved > EDGE {
            -EDGE
        } else {
            moved
        };
        if let Some(drag) = DRAGS.get(AXIS) {
            *velocity = with_sign_of(((u64::from(speed) * *drag as u64) >> 14) as u32, *velocity);
        }
    }

    #[inline(always)]
    fn turn(self, [x, y, z, w]: [i32; 4]) -> [i32; 4] {
        let [sy, sz, sw] = self.spin;
        let times = |a: i32, b: i32| i64::from(a) * i64::from(b);
        let rounded = |sum: i64| ((sum + (1 << 29)) >> 30) as i32;
        [
            rounded(times(sw, x) + times(sy, z) - times(sz, y)),
            rounded(times(sw, y) + times(sy, w) + times(sz, x)),
            rounded(times(sw, z) + times(sz, w) - times(sy, x)),
            rounded(times(sw, w) - times(sy, y) - times(sz, z)),
        ]
    }

    fn normalizes(self) -> bool {
        self.tick.wrapping_mul(0x9E37_79B9) >> 26 == 0
    }

    #[inline(always)]
    fn normalize([x, y, z, w]: [i32; 4]) -> [i32; 4] {
        let square = |part: i32| i64::from(part) * i64::from(part);
        let half = (square(x) + square(y) + square(z) + square(w) + (1 << 30)) >> 31;
        let scale = u64::from((3_u32 << 29).wrapping_sub(half as u32));
        let scaled = |part: i32| {
            with_sign_of(
                ((u64::from(part.unsigned_abs()) * scale + (1 << 29)) >> 30) as u32,
                part,
            )
        };
        [scaled(x), scaled(y), scaled(z), scaled(w)]
    }
}

/// Floats, which need no dither and are never normalised.
#[derive(Clone, Copy)]
pub struct FloatStep([f32; 3]);

impl Step for FloatStep {
    type Number = f32;
    const NO_ROTATION: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

    fn new(tick: u64) -> Self {
        Self(
            FixedStep::new(tick)
                .spin
                .map(|part| part as f32 / (1 << 30) as f32),
        )
    }

    fn number(value: tnx::Fixed32) -> f32 {
        value.to_num()
    }

    #[inline(always)]
    fn drift<const AXIS: usize>(self, position: &mut f32, velocity: &mut f32) {
        let moved = *position + *velocity * (1.0 / 512.0);
        *position = if AXIS == 0 && moved > 50.0 {
            -50.0
        } else {
            moved
        };
        if let Some(drag) = [0.98, 0.99].get(AXIS) {
            *velocity *= drag;
        }
    }

    #[inline(always)]
    fn turn(self, [x, y, z, w]: [f32; 4]) -> [f32; 4] {
        let [sy, sz, sw] = self.0;
        [
            sw * x + sy * z - sz * y,
            sw * y + sy * w + sz * x,
            sw * z + sz * w - sy * x,
            sw * w - sy * y - sz * z,
        ]
    }
}

/// Panics unless `FixedStep` gives the bits that tnx does.
pub fn check_fixed_step() {
    for (mut position, mut velocity) in crate::scenes::grid(100) {
        let bits = |own: tnx::Vec3| [own.x, own.y, own.z].map(FixedStep::number);
        let mut rotation = Quat::IDENTITY;
        let mut own = Entity::<FixedStep> {
            position: bits(position),
            velocity: bits(velocity),
            rotation: FixedStep::NO_ROTATION,
        };
        for tick in 0..200 {
            crate::scenes::drift(&mut position, &mut velocity, Dt::new(1, tick));
            rotation = rotation.integrate(SPIN, Dt::new(1, tick));
            own.step(FixedStep::new(tick));
        }
        let Quat { x, y, z, w } = rotation;
        assert_eq!([own.position, own.velocity], [position, velocity].map(bits));
        assert_eq!(own.rotation, [x, y, z, w].map(|part| part.to_bits()));
    }
}

/// An entity of swarm, with its numbers side by side.
#[derive(Clone, Copy)]
pub struct Entity<S: Step> {
    pub position: [S::Number; 3],
    pub velocity: [S::Number; 3],
    pub rotation: [S::Number; 4],
}

impl<S: Step> Entity<S> {
    #[inline(always)]
    pub fn step(&mut self, step: S) {
        step.drift::<0>(&mut self.position[0], &mut self.velocity[0]);
        step.drift::<1>(&mut self.position[1], &mut self.velocity[1]);
        step.drift::<2>(&mut self.position[2], &mut self.velocity[2]);
        self.rotation = step.turn(self.rotation);
        if step.normalizes() {
            self.rotation = S::normalize(self.rotation);
        }
    }
}
