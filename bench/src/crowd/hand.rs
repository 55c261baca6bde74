//! The limit: a counting sort into cells of 2 m, and one fused query for each agent, in cell order
//! and raw intrinsics. It gives tnx's bits, and knows the crowd's bounds in advance.

use std::arch::x86_64::*;

use tnx::lanes::Simd;
use tnx::{Fixed32, Vec3};

use super::{Member, RADIUS};

const CELL_SHIFT: u32 = 15;
const NONE: i32 = i32::MAX;
const PADDING: usize = 16;

/// x, y, z, the team and the number of each agent.
type Columns = [Vec<i32>; 5];

pub struct Crowd {
    agents: Columns,
    rows: Vec<[i32; 4]>,
    sorted: Columns,
    side: usize,
    cells: Vec<u32>,
    starts: Vec<u32>,
    /// Each agent's separation and foe.
    results: Vec<[i32; 4]>,
}

impl Crowd {
    pub fn new(members: &[Member]) -> Self {
        let words = |(at, (position, team)): (usize, &Member)| {
            let [x, y, z] = [position.x, position.y, position.z].map(Fixed32::to_bits);
            [x, y, z, team.0.into(), at as i32]
        };
        let column = |at: usize| members.iter().enumerate().map(|it| words(it)[at]).collect();
        let side = members.len().isqrt() / 2 + 16;
        Self {
            agents: std::array::from_fn(column),
            sorted: std::array::from_fn(|_| vec![0; members.len() + PADDING]),
            rows: vec![[0; 4]; members.len()],
            side,
            cells: vec![0; members.len()],
            starts: vec![0; side * side + 2],
            results: vec![[0; 4]; members.len()],
        }
    }

    pub fn result(&self, agent: usize) -> (Vec3, Option<usize>) {
        let [x, y, z, foe] = self.results[agent];
        let [x, y, z] = [x, y, z].map(Fixed32::from_bits);
        (Vec3::new(x, y, z), (foe != NONE).then_some(foe as usize))
    }

    pub fn pass(&mut self) {
        self.sort();
        match Simd::best() {
            // SAFETY: the CPU has AVX-512.
            Simd::Avx512 => unsafe { self.query_avx512() },
            // SAFETY: the CPU has AVX2.
            Simd::Avx2 => unsafe { self.query_avx2() },
            other => panic!("there is no hand-written pass for {other}"),
        }
        for axis in 0..3 {
            let moves = self.agents[axis].iter_mut().zip(&self.results);
            moves.for_each(|(position, result)| *position += result[axis] / 128);
        }
    }

    fn sort(&mut self) {
        let side = self.side as i32;
        let along = |at: i32| ((at >> CELL_SHIFT) + side / 2).clamp(1, side - 2);
        let [xs, _, zs, ..] = &self.agents;
        for (cell, (x, z)) in self.cells.iter_mut().zip(xs.iter().zip(zs)) {
            *cell = (along(*z) * side + along(*x)) as u32;
        }
        self.starts.fill(0);
        (self.cells.iter()).for_each(|cell| self.starts[*cell as usize + 2] += 1);
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        // Scattering whole agents touches one cache line each, and not one for each column.
        for (agent, cell) in self.cells.iter().enumerate() {
            let place = &mut self.starts[*cell as usize + 1];
            let [xs, ys, zs, teams, _] = &self.agents;
            let [x, y, z, team] = [xs[agent], ys[agent], zs[agent], teams[agent]];
            self.rows[*place as usize] = [x, y, z, (agent as i32) << 8 | team];
            *place += 1;
        }
        let [xs, ys, zs, teams, numbers] =
            self.sorted.each_mut().map(|it| &mut it[..self.rows.len()]);
        for (at, &[x, y, z, tag]) in self.rows.iter().enumerate() {
            [xs[at], ys[at], zs[at], teams[at], numbers[at]] = [x, y, z, tag & 0xFF, tag >> 8];
        }
    }

    /// Gives each agent's words, and the three runs of cells around it.
    #[inline(always)]
    fn each_agent(&mut self, query: impl Fn(&Columns, [i32; 5], [[usize; 2]; 3]) -> [i32; 4]) {
        for at in 0..self.cells.len() {
            let [x, y, z, tag] = self.rows[at];
            let own = [x, y, z, tag & 0xFF, tag >> 8];
            let side = self.side as i32;
            let along = |at: i32| ((at >> CELL_SHIFT) + side / 2).clamp(1, side - 2);
            let run = |row: i32| {
                let cell = ((along(own[2]) + row) * side + along(own[0])) as usize;
                [
                    self.starts[cell - 1] as usize,
                    self.starts[cell + 2] as usize,
                ]
            };
            self.results[own[4] as usize] = query(&self.sorted, own, [run(-1), run(0), run(1)]);
        }
    }

    #[target_feature(enable = "avx512f")]
    fn query_avx512(&mut self) {
        let splat = |word| _mm512_set1_epi32(word);
        let limit = splat(RADIUS.to_bits().pow(2));
        self.each_agent(|columns, own, runs| {
            let mut sums = [splat(0); 3];
            let mut nearest = splat(NONE);
            let mut foes = splat(NONE);
            for [mut at, end] in runs {
                while at < end {
                    // SAFETY: the slice holds sixteen words.
                    let load = |column: usize| unsafe {
                        _mm512_loadu_si512(columns[column][at..at + 16].as_ptr().cast())
                    };
                    let away = |axis: usize| _mm512_sub_epi32(splat(own[axis]), load(axis));
                    let square = |axis| {
                        let gap = _mm512_min_epu32(_mm512_abs_epi32(away(axis)), splat(37_000));
                        _mm512_mullo_epi32(gap, gap)
                    };
                    let distance =
                        _mm512_add_epi32(_mm512_add_epi32(square(0), square(1)), square(2));
                    let lanes = ((1u32 << (end - at).min(16)) - 1) as u16;
                    let near = _mm512_mask_cmple_epu32_mask(lanes, distance, limit);
                    for (axis, sum) in sums.iter_mut().enumerate() {
                        *sum = _mm512_mask_add_epi32(*sum, near, *sum, away(axis));
                    }
                    let hostile = _mm512_mask_cmpneq_epi32_mask(near, load(3), splat(own[3]));
                    let nearer = _mm512_mask_cmplt_epi32_mask(hostile, distance, nearest);
                    nearest = _mm512_mask_mov_epi32(nearest, nearer, distance);
                    foes = _mm512_mask_mov_epi32(foes, nearer, load(4));
                    at += 16;
                }
            }
            let best = _mm512_cmpeq_epi32_mask(nearest, splat(_mm512_reduce_min_epi32(nearest)));
            let sum = |axis: usize| _mm512_reduce_add_epi32(sums[axis]);
            [
                sum(0),
                sum(1),
                sum(2),
                _mm512_mask_reduce_min_epi32(best, foes),
            ]
        });
    }

    #[target_feature(enable = "avx2")]
    fn query_avx2(&mut self) {
        let splat = |word| _mm256_set1_epi32(word);
        let words = |register| bytemuck::cast::<__m256i, [i32; 8]>(register).into_iter();
        let limit = splat(RADIUS.to_bits().pow(2));
        self.each_agent(|columns, own, runs| {
            let mut sums = [splat(0); 3];
            let mut nearest = splat(NONE);
            let mut foes = splat(NONE);
            for [mut at, end] in runs {
                while at < end {
                    // SAFETY: the slice holds eight words.
                    let load = |column: usize| unsafe {
                        _mm256_loadu_si256(columns[column][at..at + 8].as_ptr().cast())
                    };
                    let away = |axis: usize| _mm256_sub_epi32(splat(own[axis]), load(axis));
                    let square = |axis| {
                        let gap = _mm256_min_epu32(_mm256_abs_epi32(away(axis)), splat(37_000));
                        _mm256_mullo_epi32(gap, gap)
                    };
                    let distance =
                        _mm256_add_epi32(_mm256_add_epi32(square(0), square(1)), square(2));
                    let lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
                    let near = _mm256_and_si256(
                        _mm256_cmpgt_epi32(splat((end - at) as i32), lanes),
                        _mm256_cmpeq_epi32(_mm256_min_epu32(distance, limit), distance),
                    );
                    for (axis, sum) in sums.iter_mut().enumerate() {
                        *sum = _mm256_add_epi32(*sum, _mm256_and_si256(near, away(axis)));
                    }
                    let hostile =
                        _mm256_andnot_si256(_mm256_cmpeq_epi32(load(3), splat(own[3])), near);
                    let nearer = _mm256_and_si256(hostile, _mm256_cmpgt_epi32(nearest, distance));
                    nearest = _mm256_blendv_epi8(nearest, distance, nearer);
                    foes = _mm256_blendv_epi8(foes, load(4), nearer);
                    at += 8;
                }
            }
            let best = splat(words(nearest).fold(NONE, i32::min));
            let foes = _mm256_blendv_epi8(splat(NONE), foes, _mm256_cmpeq_epi32(nearest, best));
            let sum = |axis: usize| words(sums[axis]).sum();
            [sum(0), sum(1), sum(2), words(foes).fold(NONE, i32::min)]
        });
    }
}
