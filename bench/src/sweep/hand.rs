//! The limit: both scenes in raw intrinsics over flat columns, to the same bits as tnx. Like the
//! engine, it leaves inactive lanes alone and marks the entities that changed in two bitplanes.

use std::arch::x86_64::*;

use tnx::lanes::Simd;
use tnx::{Dt, Fixed32, Quat, Transform, Unit32, Vec3, fx};

use super::Contender;
use crate::scenes::{SPIN, grid};

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Line([i32; 16]);

const POSITION: usize = 0;
const VELOCITY: usize = 3;
const ROTATION: usize = 6;

pub struct Columns {
    lines: Vec<Line>,
    /// Words from one column to the next: whole pages and a few lines, which staggers their starts.
    stride: usize,
    active: Vec<u16>,
    dirty: Vec<u16>,
    dirtied_frame: Vec<u16>,
    velocities: Vec<Vec3>,
    tick: u64,
    sweep: unsafe fn(&mut Self),
}

impl Columns {
    pub fn new(count: usize, spins: bool, simd: Simd) -> Option<Self> {
        let sweep: unsafe fn(&mut Self) = match (simd, spins) {
            _ if !simd.is_supported() => return None,
            (Simd::Avx2, false) => avx2::sweep::<false>,
            (Simd::Avx2, true) => avx2::sweep::<true>,
            (Simd::Avx512, false) => avx512::sweep::<false>,
            (Simd::Avx512, true) => avx512::sweep::<true>,
            _ => return None,
        };
        let stride = count.next_multiple_of(1024) + 80;
        let groups = count.div_ceil(16);
        let grid = grid(count);
        let mut columns = Self {
            lines: vec![Line([0; 16]); 10 * stride / 16],
            stride,
            active: (0..groups)
                .map(|group| u16::MAX >> (16 * group + 16).saturating_sub(count))
                .collect(),
            dirty: vec![0; groups],
            dirtied_frame: vec![0; groups],
            velocities: grid.iter().map(|(_, velocity)| *velocity).collect(),
            tick: 0,
            sweep,
        };
        for (at, (position, _)) in grid.into_iter().enumerate() {
            columns.set(POSITION, at, position);
            *columns.word(ROTATION + 3, at) = Unit32::ONE.to_bits();
        }
        Some(columns)
    }

    fn word(&mut self, column: usize, at: usize) -> &mut i32 {
        &mut self.lines[(column * self.stride + at) / 16].0[at % 16]
    }

    fn set(&mut self, first: usize, at: usize, value: Vec3) {
        for (axis, value) in [value.x, value.y, value.z].into_iter().enumerate() {
            *self.word(first + axis, at) = value.to_bits();
        }
    }

    /// One entity's transform and velocity.
    pub fn entity(&mut self, at: usize) -> (Transform, Vec3) {
        let [px, py, pz, vx, vy, vz] =
            std::array::from_fn(|column| Fixed32::from_bits(*self.word(column, at)));
        let [x, y, z, w] =
            std::array::from_fn(|axis| Unit32::from_bits(*self.word(ROTATION + axis, at)));
        (
            Transform {
                position: Vec3::new(px, py, pz),
                rotation: Quat::new(x, y, z, w),
            },
            Vec3::new(vx, vy, vz),
        )
    }
}

impl Contender for Columns {
    fn renew(&mut self) {
        for at in 0..self.velocities.len() {
            self.set(VELOCITY, at, self.velocities[at]);
        }
    }

    fn step(&mut self) {
        // SAFETY: `new` chose a sweep that this CPU supports.
        unsafe { (self.sweep)(self) };
        self.tick += 1;
    }
}

/// The sweep, over the primitives of the module that it is expanded in.
macro_rules! sweep {
    ($features:literal) => {
        #[target_feature(enable = $features)]
        pub fn sweep<const SPINS: bool>(columns: &mut Columns) {
            let tick = columns.tick as u32;
            let dither = splat((tick.reverse_bits() >> 23) as i32);
            let renormalizes = tick.wrapping_mul(0x9E37_79B9) >> 26 == 0;
            let step = Quat::IDENTITY.integrate(SPIN, Dt::new(1, 1));
            let [sy, sz, sw] = [step.y, step.z, step.w].map(|part| splat(part.to_bits()));
            let base = columns.lines.as_mut_ptr().cast::<i32>();
            let stride = columns.stride;

            let planes = columns
                .active
                .iter()
                .zip(&mut columns.dirty)
                .zip(&mut columns.dirtied_frame);
            for (group, ((active, dirty), dirtied_frame)) in planes.enumerate() {
                let mut changed = 0;
                for shift in (0..16).step_by(LANES) {
                    let at = |column: usize| {
                        base.wrapping_add(column * stride + group * 16 + shift)
                            .cast::<Vector>()
                    };
                    let mask = mask_of(*active >> shift);
                    let mut difference = splat(0);
                    // SAFETY: each column has an aligned register for every group.
                    let load = |column| unsafe { at(column).read() };
                    let mut store = |column, old, new| {
                        difference = or_xor(difference, old, new);
                        // SAFETY: as for `load`.
                        unsafe { store_masked(at(column), mask, old, new) };
                    };

                    for axis in 0..3 {
                        let position = load(POSITION + axis);
                        let velocity = load(VELOCITY + axis);
                        let mut moved = add(
                            position,
                            signed(shift_9(add(abs(velocity), dither)), velocity),
                        );
                        if axis == 0 {
                            moved = replace_above(
                                moved,
                                splat(fx!(50).to_bits()),
                                splat(fx!(-50).to_bits()),
                            );
                        }
                        store(POSITION + axis, position, moved);
                        if let Some(drag) = [fx!(0.98), fx!(0.99)].get(axis) {
                            let speed = abs(velocity);
                            let drag = splat(drag.to_bits());
                            let slowed = join::<14, 18>(
                                mul_unsigned(speed, drag),
                                mul_unsigned(odd(speed), drag),
                            );
                            store(VELOCITY + axis, velocity, signed(slowed, velocity));
                        }
                    }

                    if SPINS {
                        let old = [
                            load(ROTATION),
                            load(ROTATION + 1),
                            load(ROTATION + 2),
                            load(ROTATION + 3),
                        ];
                        let half = splat_long(1 << 29);
                        let turn = |[x, y, z, w]: [Vector; 4]| {
                            [
                                sub_long(
                                    add_long(add_long(half, mul(sw, x)), mul(sy, z)),
                                    mul(sz, y),
                                ),
                                add_long(
                                    add_long(add_long(half, mul(sw, y)), mul(sy, w)),
                                    mul(sz, x),
                                ),
                                sub_long(
                                    add_long(add_long(half, mul(sw, z)), mul(sz, w)),
                                    mul(sy, x),
                                ),
                                sub_long(
                                    sub_long(add_long(half, mul(sw, w)), mul(sy, y)),
                                    mul(sz, z),
                                ),
                            ]
                        };
                        let evens = turn(old);
                        let odds = turn([odd(old[0]), odd(old[1]), odd(old[2]), odd(old[3])]);
                        let mut new = old;
                        for part in 0..4 {
                            new[part] = join::<30, 2>(evens[part], odds[part]);
                        }
                        if renormalizes {
                            let mut even_sum = splat_long(1 << 30);
                            let mut odd_sum = splat_long(1 << 30);
                            for part in new {
                                even_sum = add_long(even_sum, mul(part, part));
                                odd_sum = add_long(odd_sum, mul(odd(part), odd(part)));
                            }
                            let scale = sub(splat(3 << 29), join::<31, 1>(even_sum, odd_sum));
                            for part in &mut new {
                                let size = abs(*part);
                                let even_part = add_long(mul_unsigned(size, scale), half);
                                let odd_part = add_long(mul_unsigned(odd(size), odd(scale)), half);
                                *part = signed(join::<30, 2>(even_part, odd_part), *part);
                            }
                        }
                        for part in 0..4 {
                            store(ROTATION + part, old[part], new[part]);
                        }
                    }
                    changed |= nonzero(difference, mask) << shift;
                }
                *dirtied_frame = changed;
                *dirty |= changed;
            }
        }
    };
}

macro_rules! primitives {
    ($features:literal, $($function:item)*) => {
        $(#[inline] #[target_feature(enable = $features)] $function)*
        sweep!($features);
    };
}

mod avx2 {
    use super::*;
    use {
        _mm256_abs_epi32 as abs, _mm256_add_epi32 as add, _mm256_add_epi64 as add_long,
        _mm256_mul_epi32 as mul, _mm256_mul_epu32 as mul_unsigned, _mm256_set1_epi32 as splat,
        _mm256_set1_epi64x as splat_long, _mm256_sign_epi32 as signed, _mm256_sub_epi32 as sub,
        _mm256_sub_epi64 as sub_long,
    };

    type Vector = __m256i;
    const LANES: usize = 8;

    primitives! {
        "avx2",
        fn odd(a: Vector) -> Vector { _mm256_shuffle_epi32::<0xf5>(a) }
        fn shift_9(a: Vector) -> Vector { _mm256_srli_epi32::<9>(a) }
        fn or_xor(sum: Vector, a: Vector, b: Vector) -> Vector { _mm256_or_si256(sum, _mm256_xor_si256(a, b)) }
        fn join<const DOWN: i32, const UP: i32>(even: Vector, odd: Vector) -> Vector {
            _mm256_blend_epi32::<0xaa>(_mm256_srli_epi64::<DOWN>(even), _mm256_slli_epi64::<UP>(odd))
        }
        fn replace_above(a: Vector, limit: Vector, with: Vector) -> Vector {
            _mm256_blendv_epi8(a, with, _mm256_cmpgt_epi32(a, limit))
        }
        fn mask_of(bits: u16) -> Vector {
            let each = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
            _mm256_cmpeq_epi32(_mm256_and_si256(splat(bits.into()), each), each)
        }
        fn nonzero(a: Vector, mask: Vector) -> u16 {
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_andnot_si256(_mm256_cmpeq_epi32(a, splat(0)), mask))) as u16
        }
        unsafe fn store_masked(to: *mut Vector, mask: Vector, old: Vector, new: Vector) {
            // SAFETY: the caller passes a valid, aligned pointer.
            unsafe { to.write(_mm256_blendv_epi8(old, new, mask)) }
        }
    }
}

mod avx512 {
    use super::*;
    use {
        _mm512_abs_epi32 as abs, _mm512_add_epi32 as add, _mm512_add_epi64 as add_long,
        _mm512_mul_epi32 as mul, _mm512_mul_epu32 as mul_unsigned, _mm512_set1_epi32 as splat,
        _mm512_set1_epi64 as splat_long, _mm512_sub_epi32 as sub, _mm512_sub_epi64 as sub_long,
    };

    type Vector = __m512i;
    const LANES: usize = 16;

    primitives! {
        "avx512f",
        fn odd(a: Vector) -> Vector { _mm512_shuffle_epi32::<0xf5>(a) }
        fn shift_9(a: Vector) -> Vector { _mm512_srli_epi32::<9>(a) }
        fn or_xor(sum: Vector, a: Vector, b: Vector) -> Vector { _mm512_ternarylogic_epi32::<0xf6>(sum, a, b) }
        fn signed(size: Vector, like: Vector) -> Vector {
            _mm512_mask_sub_epi32(size, _mm512_cmplt_epi32_mask(like, splat(0)), splat(0), size)
        }
        fn join<const DOWN: u32, const UP: u32>(even: Vector, odd: Vector) -> Vector {
            _mm512_mask_blend_epi32(0xaaaa, _mm512_srli_epi64::<DOWN>(even), _mm512_slli_epi64::<UP>(odd))
        }
        fn replace_above(a: Vector, limit: Vector, with: Vector) -> Vector {
            _mm512_mask_blend_epi32(_mm512_cmpgt_epi32_mask(a, limit), a, with)
        }
        fn mask_of(bits: u16) -> __mmask16 { bits }
        fn nonzero(a: Vector, mask: __mmask16) -> u16 { _mm512_mask_test_epi32_mask(mask, a, a) }
        unsafe fn store_masked(to: *mut Vector, mask: __mmask16, _: Vector, new: Vector) {
            // SAFETY: the caller passes a valid, aligned pointer.
            unsafe { _mm512_mask_store_epi32(to.cast(), mask, new) }
        }
    }
}
