//! A run: points in order of x and then of slot, and a table that finds a range of x among them.
//!
//! A search waits for memory more than it computes. So four points share one cache line, and the
//! table is small enough to stay in the cache.

use std::ops::Range;

use crate::lanes::prefetch;

/// A range longer than this has crowded buckets, and is narrowed by bisection.
const BISECT_FROM: usize = 128;
/// Any run may keep room for this many more lines than it needs.
const SPARE_LINES: usize = 16;
/// A tag is a slot, and below it this many bits of a team.
pub(crate) const TEAM_BITS: u32 = 6;
/// The last team that a tag can hold stands for all later ones too.
pub(crate) const LAST_TEAM: u32 = (1 << TEAM_BITS) - 1;

/// One entity that searches can find.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Point {
    pub position: [i32; 3],
    pub slot: u32,
    pub team: u32,
}

impl Point {
    pub(super) fn order(&self) -> (i32, u32) {
        (self.position[0], self.slot)
    }

    #[inline(always)]
    fn words(&self) -> [u32; 4] {
        let [x, y, z] = self.position;
        let tag = self.slot << TEAM_BITS | self.team.min(LAST_TEAM);
        [x as u32, y as u32, z as u32, tag]
    }
}

/// Maps x to one of some buckets of equal width, in order.
#[derive(Clone, Copy, Default)]
pub(super) struct Buckets {
    low: i32,
    shift: u32,
    last: u32,
}

impl Buckets {
    /// From half of `count` buckets to all, over `low..=high`.
    pub fn over(low: i32, high: i32, count: usize) -> Self {
        let width = high.abs_diff(low);
        let shift = (u32::BITS - (width / count.max(1) as u32).leading_zeros()).min(31);
        let last = width >> shift;
        Self { low, shift, last }
    }

    #[inline(always)]
    pub fn of(self, x: i32) -> usize {
        (x.max(self.low).wrapping_sub(self.low) as u32 >> self.shift).min(self.last) as usize
    }

    /// Fills `starts` with where each bucket starts, then where the last ends. Gives the largest size.
    pub fn count(self, xs: impl Iterator<Item = i32>, starts: &mut Vec<u32>) -> u32 {
        starts.clear();
        starts.resize(self.last as usize + 2, 0);
        xs.for_each(|x| starts[self.of(x) + 1] += 1);
        let mut largest = 0;
        let mut sum = 0;
        for start in starts {
            largest = largest.max(*start);
            sum += *start;
            *start = sum;
        }
        largest
    }
}

/// The x, y, z and tag of four points.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Line(pub [[u32; 4]; 4]);

/// The points of some lines, of which the last may not be full.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    pub lines: &'a [Line],
    pub len: usize,
}

/// The x, y, z and tag of one point.
#[inline(always)]
pub(super) fn words_at(lines: &[Line], at: usize) -> [u32; 4] {
    let line = &lines[at / 4].0;
    [
        line[0][at % 4],
        line[1][at % 4],
        line[2][at % 4],
        line[3][at % 4],
    ]
}

#[derive(Clone, Default)]
pub(crate) struct Run {
    lines: Vec<Line>,
    len: usize,
    buckets: Buckets,
    starts: Vec<u32>,
}

impl Run {
    /// Becomes `points`, which are in order.
    pub(super) fn fill(&mut self, points: &[Point]) {
        self.len = points.len();
        let lines = points.len().div_ceil(4);
        // History holds many of each strip, and a crowd moves on from one to the next.
        if !(lines..=lines * 3 / 2 + SPARE_LINES).contains(&self.lines.capacity()) {
            self.lines = Vec::with_capacity(lines * 9 / 8 + SPARE_LINES / 4);
        }
        self.lines.resize(lines, Line::default());
        for (line, points) in self.lines.iter_mut().zip(points.chunks(4)) {
            for (at, point) in points.iter().enumerate() {
                let [x, y, z, tag] = point.words();
                let [xs, ys, zs, tags] = &mut line.0;
                [xs[at], ys[at], zs[at], tags[at]] = [x, y, z, tag];
            }
        }
        let x = |point: Option<&Point>| point.map_or(0, |point| point.position[0]);
        self.buckets = Buckets::over(x(points.first()), x(points.last()), points.len() / 2);
        let xs = points.iter().map(|point| point.position[0]);
        self.buckets.count(xs, &mut self.starts);
    }

    /// The position and the slot of one point.
    #[inline(always)]
    pub fn get(&self, at: usize) -> ([i32; 3], u32) {
        let [x, y, z, tag] = words_at(&self.lines, at);
        ([x as i32, y as i32, z as i32], tag >> TEAM_BITS)
    }

    /// The least and the greatest x, if there is a point.
    pub(super) fn ends(&self) -> Option<[i32; 2]> {
        Some([0, self.len.checked_sub(1)?].map(|at| self.get(at).0[0]))
    }

    /// Asks for the memory that point number `at` would be written to.
    #[inline(always)]
    pub(super) fn prefetch_point(&self, at: usize) {
        if at.is_multiple_of(4) {
            prefetch(self.lines.as_ptr().addr() + at / 4 * size_of::<Line>());
            prefetch(self.starts.as_ptr().addr() + at / 2 * size_of::<u32>());
        }
    }

    /// Asks for what [`Self::between`] reads from `low` on.
    #[inline(always)]
    pub(super) fn prefetch_from(&self, low: i32) {
        prefetch(self.starts.as_ptr().addr() + self.buckets.of(low) * size_of::<u32>());
    }

    fn set(&mut self, at: usize, words: [u32; 4]) {
        for (column, word) in self.lines[at / 4].0.iter_mut().zip(words) {
            column[at % 4] = word;
        }
    }

    /// A range that holds every point from `low` to `high` along x, and few others.
    #[inline(always)]
    pub fn between(&self, low: i32, high: i32) -> Range<usize> {
        let start = self.starts[self.buckets.of(low)] as usize;
        let end = self.starts[self.buckets.of(high) + 1] as usize;
        match end - start {
            ..BISECT_FROM => start..end,
            _ => self.bisect(start..end, low, high),
        }
    }

    #[inline(never)]
    fn bisect(&self, all: Range<usize>, low: i32, high: i32) -> Range<usize> {
        // In an even crowd the buckets fit already, and a look at the lines would only wait for them.
        if high.abs_diff(low) >> self.buckets.shift >= 4 {
            return all;
        }
        let lines = &self.lines[all.start / 4..all.end.div_ceil(4)];
        let first = lines
            .partition_point(|line| (line.0[0][0] as i32) < low)
            .saturating_sub(1);
        let end = lines.partition_point(|line| line.0[0][0] as i32 <= high);
        let [start, end] =
            [first, end].map(|line| (4 * (all.start / 4 + line)).clamp(all.start, all.end));
        start..end
    }

    /// The lines that hold `range`.
    #[inline(always)]
    pub(super) fn span(&self, range: Range<usize>) -> Span<'_> {
        Span {
            lines: &self.lines[range.start / 4..range.end.div_ceil(4)],
            len: range.end - range.start / 4 * 4,
        }
    }

    /// Where `point` is or belongs.
    fn place_of(&self, point: &Point) -> usize {
        let mut range = self.between(point.position[0], point.position[0]);
        let end = range.end;
        let order = |([x, ..], slot): ([i32; 3], u32)| (x, slot);
        (range.find(|at| order(self.get(*at)) >= point.order())).unwrap_or(end)
    }

    /// Takes one point out and puts one in. Only the points between them move.
    pub(super) fn replace(&mut self, old: Option<&Point>, new: Option<&Point>) {
        if self.starts.is_empty() {
            self.fill(&[]);
        }
        let from = old.map_or(self.len, |point| self.place_of(point));
        let to = new.map_or(self.len, |point| self.place_of(point));
        self.lines.resize(self.len / 4 + 1, Line::default());
        let words = new.map_or([0; 4], Point::words);
        if from < to {
            (from + 1..to).for_each(|at| self.set(at - 1, words_at(&self.lines, at)));
            self.set(to - 1, words);
        } else {
            ((to..from).rev()).for_each(|at| self.set(at + 1, words_at(&self.lines, at)));
            self.set(to, words);
        }
        self.len = self.len + usize::from(new.is_some()) - usize::from(old.is_some());
        let [left, entered] = [old, new].map(|point| {
            point.map_or(self.starts.len(), |point| {
                self.buckets.of(point.position[0]) + 1
            })
        });
        let change = if left < entered { -1 } else { 1 };
        for start in &mut self.starts[left.min(entered)..left.max(entered)] {
            *start = start.wrapping_add_signed(change);
        }
    }
}
