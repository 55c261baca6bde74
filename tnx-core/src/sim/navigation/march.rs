//! Works out a flow field by fast marching, in steps of about a row's worth.
//!
//! Each cell gets the time at which a front from the goal arrives. A front is round, not an octagon, so
//! going down those times is a straight line at any angle. Every cell has a neighbour with a lower time,
//! and points only toward such, so whoever follows the field arrives.

use std::ops::Range;

use super::cost_map::{CostMap, cost_of};

/// The time that it takes to cross a cell of open ground.
const UNIT: u32 = 256;
const NEVER: u32 = u32::MAX;
/// Cells whose times are within one bucket are settled in any order. No step takes less.
const BUCKET: u32 = UNIT / 2;
/// Enough for the costliest step.
const BUCKETS: usize = 256;

/// A cell's word: its direction along X and Z as signed bytes, and then its time in cells. With no direction, the
/// way is straight to the goal.
pub(super) const UNREACHABLE: u32 = 0xffff << 16;

/// How much later than at the earlier of two neighbours, on different axes, a front arrives, by how far apart theirs are.
const ARRIVAL: [u16; UNIT as usize + 1] = {
    let mut table = [0; _];
    let mut gap = 0;
    while gap <= UNIT {
        table[gap as usize] =
            ((2 * gap + (8 * UNIT * UNIT - 4 * gap * gap).isqrt() + 2) / 4) as u16;
        gap += 1;
    }
    table
};

#[derive(Default)]
pub(super) struct March {
    /// An estimate, which is never 0.
    pub steps_left: usize,
    goal: Option<usize>,
    times: Vec<u32>,
    /// The cells that wait to be settled: a ring, by their times.
    buckets: Vec<Vec<u32>>,
    bucket: u32,
    waiting: usize,
    /// For each row, the columns from which there is only open ground in the rectangle up to the goal.
    clear: Vec<Range<usize>>,
    cells: Vec<u32>,
}

impl March {
    pub fn new(map: &CostMap, goal: Option<[u32; 2]>) -> Self {
        let goal = goal.and_then(|cell| map.place(cell));
        Self {
            steps_left: Self::steps(map),
            goal: goal.filter(|at| cost_of(map.bytes()[*at]) != 0),
            times: Vec::with_capacity(map.bytes().len()),
            buckets: vec![Vec::new(); BUCKETS],
            cells: Vec::with_capacity(map.bytes().len()),
            ..Self::default()
        }
    }

    /// About how many steps it takes.
    pub fn steps(map: &CostMap) -> usize {
        (map.layout().size()[1] as usize + 2) * 7 / 4 + 2
    }

    /// Does a step, and after the last gives the cells.
    pub fn step(&mut self, map: &CostMap) -> Option<Vec<u32>> {
        let len = map.bytes().len();
        let stride = map.stride();
        self.steps_left = (self.steps_left - 1).max(1);
        if self.times.len() < len {
            self.times
                .resize(len.min(self.times.len() + 8 * stride), NEVER);
            if let Some(goal) = self.goal.filter(|_| self.times.len() == len) {
                (self.times[goal], self.waiting) = (0, 1);
                self.buckets[0].push(goal as u32);
                self.clear = clear_spans(map, goal);
            }
        } else if self.waiting > 0 {
            self.settle(map.bytes(), stride, stride);
        } else {
            self.point_row(map.bytes(), stride);
            self.point_row(map.bytes(), stride);
        }
        (self.cells.len() == len).then(|| std::mem::take(&mut self.cells))
    }

    /// Settles up to `count` of the earliest cells.
    fn settle(&mut self, costs: &[u8], stride: usize, mut count: usize) {
        let times = &mut self.times[..];
        while count > 0 && self.waiting > 0 {
            let Some(at) = self.buckets[self.bucket as usize % BUCKETS].pop() else {
                self.bucket += 1;
                continue;
            };
            self.waiting -= 1;
            let at = at as usize;
            let time = times[at];
            // It has moved to an earlier bucket since.
            if time / BUCKET != self.bucket {
                continue;
            }
            count -= 1;
            for (next, across) in [
                (at - 1, stride),
                (at + 1, stride),
                (at - stride, 1),
                (at + stride, 1),
            ] {
                let old = times[next];
                let cost = cost_of(costs[next]);
                if old <= time || cost == 0 {
                    continue;
                }
                let beside = times[next - across].min(times[next + across]);
                let gap = time.abs_diff(beside);
                let gap = if cost == 1 { gap } else { gap / cost };
                let arrival = cost * u32::from(ARRIVAL[gap.min(UNIT) as usize]);
                let new = time.min(beside).saturating_add(arrival).max(time + 1);
                if new < old {
                    times[next] = new;
                    if old == NEVER || new / BUCKET != old / BUCKET {
                        self.buckets[(new / BUCKET) as usize % BUCKETS].push(next as u32);
                        self.waiting += 1;
                    }
                }
            }
        }
    }

    /// Gives the cells of the next row, if there is one, their words.
    fn point_row(&mut self, costs: &[u8], stride: usize) {
        let first = self.cells.len();
        self.cells
            .resize(costs.len().min(first + stride), UNREACHABLE);
        if first == 0 || first + stride >= costs.len() {
            return;
        }
        let clear = self.clear.get(first / stride).cloned().unwrap_or_default();
        let [before, own, after] =
            [0, 1, 2].map(|row| &self.times[first + row * stride - stride..][..stride]);
        let cells = &mut self.cells[first..];
        for column in 1..stride - 1 {
            let [left, right, near, far] = [
                own[column - 1],
                own[column + 1],
                before[column],
                after[column],
            ];
            let [along_x, along_z] = [left.min(right), near.min(far)];
            let mut time = own[column];
            if time == NEVER {
                // From a blocked cell, the way leads out of it.
                time = along_x.min(along_z).saturating_add(UNIT);
                if time == NEVER {
                    continue;
                }
            }
            let [x, z] = [along_x, along_z].map(|lower| time.saturating_sub(lower).min(1 << 24));
            let larger = x.max(z).max(1);
            // On a ridge, the cell across the corner is no lower and points back.
            let across = if near <= far { before } else { after }[if left <= right {
                column - 1
            } else {
                column + 1
            }];
            let share = match (time..NEVER).contains(&across) {
                true => 0,
                false => (x.min(z) * 127 + larger / 2) / larger,
            };
            let [x, z] = if x >= z { [127, share] } else { [share, 127] };
            let byte = |size: u32, is_back: bool| {
                if is_back {
                    size.wrapping_neg() & 0xff
                } else {
                    size
                }
            };
            let direction = byte(x, left <= right) | byte(z, near <= far) << 8;
            let is_straight = clear.contains(&column) || time == 0;
            cells[column] =
                (time / UNIT).min(0xfffe) << 16 | if is_straight { 0 } else { direction };
        }
    }
}

fn clear_spans(map: &CostMap, goal: usize) -> Vec<Range<usize>> {
    let rows = Vec::from_iter(map.bytes().chunks(map.stride()));
    let middle = goal / map.stride();
    let column = goal % map.stride();
    let mut spans = vec![0..0; rows.len()];
    for toward in [-1, 1] {
        let mut row = middle;
        let mut span = 0..map.stride();
        while rows[row][column] == CostMap::OPEN {
            let is_open = |byte: &&u8| **byte == CostMap::OPEN;
            let left = rows[row][span.start..column]
                .iter()
                .rev()
                .take_while(is_open)
                .count();
            span = column - left
                ..column
                    + rows[row][column..span.end]
                        .iter()
                        .take_while(is_open)
                        .count();
            spans[row] = span.clone();
            row = row.wrapping_add_signed(toward);
        }
    }
    spans
}
