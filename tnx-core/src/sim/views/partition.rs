//! The first pass of a sort: each thread deals the points of some slots into their strips.

use std::ops::Range;

use super::run::Point;
use crate::lanes::{prefetch, set_bits};

/// A strip is 2 m wide.
pub(super) const STRIP_BITS: u32 = 15;

/// The number of the strip that holds `z`.
#[inline(always)]
pub(crate) fn strip_of(z: i32) -> i32 {
    z >> STRIP_BITS
}

/// A view's words, by slot.
#[derive(Clone, Copy)]
pub(super) struct Columns<'a> {
    /// A bit for each slot that holds a point.
    pub active: &'a [u64],
    pub position: [&'a [u32]; 3],
    pub teams: Option<&'a [u32]>,
}

impl Columns<'_> {
    #[inline(always)]
    fn each_slot(&self, words: Range<usize>, mut visit: impl FnMut(usize)) {
        for (first, word) in (64 * words.start..).step_by(64).zip(&self.active[words]) {
            match *word {
                u64::MAX => (first..first + 64).for_each(&mut visit),
                word => set_bits(word).for_each(|bit| visit(first + bit)),
            }
        }
    }
}

/// Some points, strip after strip, and within each by slot.
#[derive(Default)]
pub(super) struct Part {
    points: Vec<Point>,
    first: i32,
    /// Where each strip starts, and then where the last ends.
    starts: Vec<u32>,
}

impl Part {
    /// Becomes the points of these `words` of the active bits.
    pub fn fill(&mut self, columns: Columns<'_>, words: Range<usize>) {
        let Self { points, starts, .. } = self;
        let [xs, ys, zs] = columns.position;
        // The words of other slots only widen this.
        let own = zs[64 * words.start..64 * words.end]
            .iter()
            .map(|z| *z as i32);
        let (low, high) = own.fold((0, 0), |(low, high), z| (z.min(low), z.max(high)));
        let first = strip_of(low);
        let place_of = |slot: usize| (strip_of(zs[slot] as i32) - first) as usize;
        starts.clear();
        starts.resize((strip_of(high) - first) as usize + 2, 0);
        columns.each_slot(words.clone(), |slot| starts[place_of(slot) + 1] += 1);
        // Each starts one place late, and moves on to the next strip's start as its own fills.
        let mut sum = 0;
        for start in &mut *starts {
            let size = std::mem::replace(start, sum);
            sum += size;
        }
        points.resize(sum as usize, Point::default());
        columns.each_slot(words, |slot| {
            let end = &mut starts[place_of(slot) + 1];
            // The CPU follows no more than a few dozen of these streams by itself.
            prefetch(points.as_ptr().addr() + (*end as usize + 8) * size_of::<Point>());
            points[*end as usize] = Point {
                position: [xs[slot] as i32, ys[slot] as i32, zs[slot] as i32],
                slot: slot as u32,
                team: columns.teams.map_or(0, |teams| teams[slot]),
            };
            *end += 1;
        });
        self.first = first;
    }

    /// The strips that it may have points of.
    pub fn numbers(&self) -> Range<i32> {
        self.first..self.first + self.starts.len() as i32 - 1
    }

    pub fn strip(&self, number: i32) -> &[Point] {
        if !self.numbers().contains(&number) {
            return &[];
        }
        let at = (number - self.first) as usize;
        &self.points[self.starts[at] as usize..self.starts[at + 1] as usize]
    }
}
