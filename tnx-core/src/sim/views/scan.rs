//! One search's exact test of its spans, a register of points at a time.

use super::found::{Found, distance_squared};
use super::run::{LAST_TEAM, Span, TEAM_BITS, words_at};
use crate::lanes::{Isa, Long, Mask, Word, outlined, set_bits};

/// Up to this radius, a sum of three squares fits in a word.
pub(super) const MAX_SMALL_RADIUS: u32 = 37_000;
/// A search for the nearest few thins its results once it has this many too many.
const MAX_SURPLUS: usize = 256;
/// A longer span may be a stack on one spot, which only [`Scan::collect`] leaves early.
const MAX_UNCHECKED: usize = 1024;

pub(super) struct Scan {
    pub centre: [i32; 3],
    pub radius: u32,
    /// The slot and the team to leave out.
    pub own: u32,
    pub team: u32,
    pub limit: usize,
    /// Where its results start.
    pub start: usize,
}

/// The x, y, z and tag of the points of `span` from `at` on, and the lanes that hold one.
#[inline(always)]
fn load<I: Isa>(span: &Span<'_>, at: usize) -> ([Word<I>; 4], Mask<I>) {
    outlined::<I, _>(
        #[inline(always)]
        || {
            let last = span.lines.len() - 1;
            let line = |quarter: usize| &span.lines[(at / 4 + quarter).min(last)].0;
            let [a, b, c, d] = [line(0), line(1), line(2), line(3)];
            let column = std::convert::identity(
                #[inline(always)]
                |column: usize| {
                    Word::load_quarters([&a[column], &b[column], &c[column], &d[column]], at % 4)
                },
            );
            let lanes = Mask::from_bits((1 << (span.len - at).min(I::LANES)) - 1);
            ([column(0), column(1), column(2), column(3)], lanes)
        },
    )
}

impl Scan {
    /// Adds the nearest `limit` within the radius.
    #[inline(always)]
    pub fn run<I: Isa>(&self, spans: &[Span<'_>], found: &mut Found) {
        let is_small = self.radius <= MAX_SMALL_RADIUS;
        if self.limit == 1 && is_small && spans.iter().all(|span| span.len <= MAX_UNCHECKED) {
            return self.nearest::<I>(spans, found);
        }
        match (self.limit, is_small) {
            (0, _) => return,
            (_, true) => self.collect::<I, true>(spans, found),
            (_, false) => self.collect::<I, false>(spans, found),
        }
        found.keep_nearest::<I>(self.start, self.limit, self.centre);
    }

    /// Each point's squared distance, shifted down. It is exact up to a little past the radius.
    #[inline(always)]
    fn keys<I: Isa, const SMALL: bool>(&self, words: &[Word<I>; 4], shift: u32) -> Word<I> {
        outlined::<I, _>(
            #[inline(always)]
            || {
                let gap = std::convert::identity(
                    #[inline(always)]
                    |axis: usize| {
                        let gap =
                            words[axis].distance_signed(Word::splat(self.centre[axis] as u32));
                        gap.min(Word::splat(self.radius + 1))
                    },
                );
                let [x, y, z] = [gap(0), gap(1), gap(2)];
                match SMALL {
                    true => (x.wrapping_mul(x).wrapping_add(y.wrapping_mul(y)))
                        .wrapping_add(z.wrapping_mul(z)),
                    false => (Long::product(x, x) + Long::product(y, y) + Long::product(z, z))
                        .floor(shift),
                }
            },
        )
    }

    #[inline(always)]
    fn is_left_out<I: Isa>(&self, tags: Word<I>) -> Mask<I> {
        (tags >> TEAM_BITS).equals(Word::splat(self.own))
            | (tags & Word::splat(LAST_TEAM)).equals(Word::splat(self.team))
    }

    /// Keeps the best so far in each lane, so that only the winner is stored.
    #[inline(always)]
    fn nearest<I: Isa>(&self, spans: &[Span<'_>], found: &mut Found) {
        outlined::<I, _>(
            #[inline(always)]
            || {
                let mut best_keys = Word::<I>::splat(u32::MAX);
                let mut best = [Word::<I>::splat(u32::MAX); 4];
                for span in spans {
                    for at in (0..span.len).step_by(I::LANES) {
                        let (words, lanes) = load::<I>(span, at);
                        let keys = self.keys::<I, true>(&words, 0);
                        let is_nearer = keys.less(best_keys)
                            | (keys.equals(best_keys) & words[3].less(best[3]));
                        let is_better = lanes & is_nearer & !self.is_left_out(words[3]);
                        best_keys = Word::select(is_better, keys, best_keys);
                        for (best, word) in best.iter_mut().zip(words) {
                            *best = Word::select(is_better, word, *best);
                        }
                    }
                }
                let key = best_keys.least();
                let tags = Word::select(
                    best_keys.equals(Word::splat(key)),
                    best[3],
                    Word::splat(u32::MAX),
                );
                let lanes = tags.equals(Word::splat(tags.least())).bits();
                found.reserve(1);
                found.push(
                    lanes * u32::from(key <= self.radius.pow(2)),
                    best,
                    best_keys,
                );
            },
        )
    }

    /// Adds all within the radius, less some that are not among the nearest.
    #[inline(always)]
    fn collect<I: Isa, const SMALL: bool>(&self, spans: &[Span<'_>], found: &mut Found) {
        outlined::<I, _>(
            #[inline(always)]
            || {
                let exact = u64::from(self.radius).pow(2);
                let shift = match SMALL {
                    true => 0,
                    false => (3 * (u64::from(self.radius) + 1).pow(2)).ilog2().max(32) - 31,
                };
                let mut bound = (exact >> shift) as u32;
                for span in spans {
                    found.reserve(span.len);
                    for at in (0..span.len).step_by(I::LANES) {
                        if (found.len - self.start).saturating_sub(self.limit) > MAX_SURPLUS {
                            let (distance, tag) =
                                found.keep_nearest_exactly(self.start, self.limit, self.centre);
                            bound = (distance >> shift) as u32;
                            // Thousands may stand on one spot, and the later ones lose every tie.
                            let next = words_at(span.lines, at);
                            if distance == 0 && (next[0] as i32, next[3]) > (self.centre[0], tag) {
                                break;
                            }
                        }
                        let (words, lanes) = load::<I>(span, at);
                        let keys = self.keys::<I, SMALL>(&words, shift);
                        let mut bits = (lanes
                            & !(Word::splat(bound).less(keys) | self.is_left_out(words[3])))
                        .bits();
                        if !SMALL {
                            for lane in
                                set_bits((bits & keys.equals(Word::splat(bound)).bits()).into())
                            {
                                let [x, y, z, _] =
                                    words_at(span.lines, at + lane).map(|word| word as i32);
                                bits ^= u32::from(distance_squared([x, y, z], self.centre) > exact)
                                    << lane;
                            }
                        }
                        found.push(bits, words, keys);
                    }
                }
            },
        )
    }
}
