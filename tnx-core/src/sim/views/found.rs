//! The results of a register's searches, one lane's after another's.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut, Range};

use super::run::{LAST_TEAM, Span};
use crate::lanes::{Isa, MAX_LANES, Mask, Word, outlined};

/// Up to this many are ranked in registers, by comparing each with every other.
const MAX_RANKED: usize = 64;

#[derive(Default)]
pub(crate) struct Found {
    /// x, y, z and the tag of each.
    pub columns: [Vec<u32>; 4],
    /// The high bits of each one's squared distance: a nearer one never has a greater key.
    pub(super) keys: Vec<u32>,
    pub(super) len: usize,
    pub starts: [u32; MAX_LANES],
    pub counts: [u32; MAX_LANES],
    /// For each round of a filter, the lanes whose result passed.
    pub passed: Vec<u32>,
    ranks: Vec<Rank>,
    pub(super) origin: Origin,
    /// Only the memory of a search's list.
    pub(super) spans: Vec<Span<'static>>,
}

/// What a list of neighbours answered. It often holds the nearest that the same hook asks for next.
#[derive(Default)]
pub(super) struct Origin {
    /// That of the strips that were searched.
    pub version: u64,
    pub centres: [[u32; MAX_LANES]; 3],
    pub own: [u32; MAX_LANES],
    /// The lanes whose results are of all teams, and have exact keys.
    pub lanes: u32,
    /// The radius within which a lane's list lacks nothing, plus one. It is 0 for a list that was cut.
    pub complete_below: [u32; MAX_LANES],
}

/// A squared distance and a tag: the lesser is the nearer, or the earlier of two that tie.
pub(super) type Rank = (u64, u32);

/// Exact up to the largest radius.
pub(super) fn distance_squared(a: [i32; 3], b: [i32; 3]) -> u64 {
    let squares = (0..3).map(|axis| u64::from(a[axis].abs_diff(b[axis])).pow(2));
    squares.fold(0, u64::saturating_add)
}

impl Found {
    /// Makes room for `count` more, and for a register to be stored past them.
    #[inline(always)]
    pub(super) fn reserve(&mut self, count: usize) {
        if self.keys.len() < self.len + count + MAX_LANES {
            self.grow(2 * (self.len + count + MAX_LANES));
        }
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        (self.columns.iter_mut().chain([&mut self.keys])).for_each(|words| words.resize(len, 0));
    }

    /// Adds the lanes of `bits`.
    #[inline(always)]
    pub(super) fn push<I: Isa>(&mut self, bits: u32, words: [Word<I>; 4], keys: Word<I>) {
        outlined::<I, _>(
            #[inline(always)]
            || {
                let at = self.len;
                for (column, word) in self.columns.iter_mut().zip(words) {
                    word.compress(bits).store(&mut column[at..]);
                }
                keys.compress(bits).store(&mut self.keys[at..]);
                self.len = at + bits.count_ones() as usize;
            },
        )
    }

    pub(super) fn rank(&self, at: usize, centre: [i32; 3]) -> Rank {
        let [x, y, z, tags] = &self.columns;
        let position = [x[at] as i32, y[at] as i32, z[at] as i32];
        (distance_squared(position, centre), tags[at])
    }

    /// Keeps the nearest `limit` of those from `start` on, in their order.
    #[inline(always)]
    pub(super) fn keep_nearest<I: Isa>(&mut self, start: usize, limit: usize, centre: [i32; 3]) {
        outlined::<I, _>(
            #[inline(always)]
            || {
                let all = start..self.len;
                if all.len() <= limit {
                    return;
                }
                let kept = (all.len() <= MAX_RANKED).then(
                    #[inline(always)]
                    || self.lowest_keys::<I>(all.clone(), limit),
                );
                // With more than `limit`, equal keys must be told apart.
                let Some(kept) = kept.filter(|kept| kept.count_ones() as usize == limit) else {
                    self.keep_nearest_exactly(start, limit, centre);
                    return;
                };
                self.len = start;
                for at in all.step_by(I::LANES) {
                    let [x, y, z, slots] = &self.columns;
                    let load = std::convert::identity(
                        #[inline(always)]
                        |words: &[u32]| Word::<I>::load(&words[at..]),
                    );
                    let bits = (kept >> (at - start)) as u32 & ((1 << I::LANES) - 1);
                    self.push(
                        bits,
                        [load(x), load(y), load(z), load(slots)],
                        load(&self.keys),
                    );
                }
            },
        )
    }

    /// A bit for each in `all` whose key is greater than fewer than `limit` others.
    #[inline(always)]
    fn lowest_keys<I: Isa>(&self, all: Range<usize>, limit: usize) -> u64 {
        let mut kept = 0;
        for at in all.clone().step_by(I::LANES) {
            let keys = Word::<I>::load(&self.keys[at..]);
            let mut lower = Word::zero();
            for other in &self.keys[all.clone()] {
                lower = lower.wrapping_add(Word::from_mask(Word::splat(*other).less(keys)));
            }
            kept |= u64::from(lower.less(Word::splat(limit as u32)).bits()) << (at - all.start);
        }
        kept & u64::MAX >> (u64::BITS as usize - all.len())
    }

    /// As [`Self::keep_nearest`], of more than `limit`. It gives the rank of the furthest that it keeps.
    #[inline(never)]
    pub(super) fn keep_nearest_exactly(
        &mut self,
        start: usize,
        limit: usize,
        centre: [i32; 3],
    ) -> Rank {
        let all = start..self.len;
        let mut ranks = std::mem::take(&mut self.ranks);
        ranks.clear();
        ranks.extend(all.clone().map(|at| self.rank(at, centre)));
        let furthest = *ranks.select_nth_unstable(limit - 1).1;
        self.ranks = ranks;
        self.len = start;
        for at in all {
            if self.rank(at, centre) <= furthest {
                for words in self.columns.iter_mut().chain([&mut self.keys]) {
                    words[self.len] = words[at];
                }
                self.len += 1;
            }
        }
        furthest
    }

    /// The place of the nearest result of `lane` within `radius` that is not of `team`.
    #[inline(always)]
    pub(super) fn nearest_listed<I: Isa>(
        &self,
        lane: usize,
        radius: u32,
        team: u32,
    ) -> Option<usize> {
        outlined::<I, _>(
            #[inline(always)]
            || {
                let start = self.starts[lane] as usize;
                let end = start + self.counts[lane] as usize;
                let none = Word::<I>::splat(u32::MAX);
                let mut best = (u32::MAX, u32::MAX, 0);
                for at in (start..end).step_by(I::LANES) {
                    let tags = Word::<I>::load(&self.columns[3][at..]);
                    let lanes = Mask::from_bits((1 << (end - at).min(I::LANES)) - 1);
                    let is_own = (tags & Word::splat(LAST_TEAM)).equals(Word::splat(team));
                    let keys = Word::select(lanes & !is_own, Word::load(&self.keys[at..]), none);
                    let key = keys.least();
                    let ties = keys.equals(Word::splat(key));
                    let (tag, lanes) = match ties.bits().is_power_of_two() {
                        true => (
                            self.columns[3][at + ties.bits().trailing_zeros() as usize],
                            ties,
                        ),
                        false => {
                            let tag = Word::select(ties, tags, none).least();
                            (tag, ties & tags.equals(Word::splat(tag)))
                        }
                    };
                    best = best.min((key, tag, at + lanes.bits().trailing_zeros() as usize));
                }
                (best.0 != u32::MAX && u64::from(best.0) <= u64::from(radius).pow(2))
                    .then_some(best.2)
            },
        )
    }

    /// The place of the nearest result of `lane` that has passed the filter.
    pub fn nearest_passed(&self, lane: usize, centre: [i32; 3]) -> Option<usize> {
        let rounds = (self.starts[lane] as usize..).zip(&self.passed);
        let passed = rounds.filter(|(_, lanes)| *lanes >> lane & 1 != 0);
        passed
            .map(|(at, _)| at)
            .min_by_key(|at| self.rank(*at, centre))
    }
}

thread_local! {
    /// Boxed, since searches nest and each moves its own about.
    #[expect(clippy::vec_box)]
    static SPARE: RefCell<Vec<Box<Found>>> = const { RefCell::new(Vec::new()) };
}

/// A [`Found`] that this thread uses again, with the results of its last search still in it.
pub(crate) struct Scratch(Option<Box<Found>>);

impl Scratch {
    pub fn take() -> Self {
        let mut found = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        found.passed.clear();
        Self(Some(found))
    }

    pub fn empty() -> Self {
        let mut found = Self::take();
        found.counts = [0; MAX_LANES];
        found.origin.lanes = 0;
        found
    }
}

impl Deref for Scratch {
    type Target = Found;

    #[inline(always)]
    fn deref(&self) -> &Found {
        self.0.as_ref().expect("only a drop takes it")
    }
}

impl DerefMut for Scratch {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Found {
        self.0.as_mut().expect("only a drop takes it")
    }
}

impl Drop for Scratch {
    #[inline(never)]
    fn drop(&mut self) {
        SPARE.with_borrow_mut(|spare| spare.extend(self.0.take()));
    }
}
