//! Overlapping pairs. The smaller side goes into a hashed grid, and the larger streams past it, so
//! that the larger needs no tree. Only spheres far above the usual size go through trees.

use std::array::from_fn;
use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use super::index::{BATCH, Batch};
use super::{Index, Region, Sphere};
use crate::lanes::{Isa, LaneTask, Simd, Word, dispatch, set_bits};

/// The most cells that one sphere is entered in.
const MAX_CELLS: u64 = 125;
/// About how many spheres stream past the grid in the time of one search of a tree.
const SPHERES_PER_SEARCH: usize = 256;
/// How many radii are looked at to choose the size of a cell.
const SAMPLES: usize = 64;

/// The spheres of the smaller side, each listed in every cell from which it can be touched.
#[derive(Default)]
struct Buckets {
    /// A cell's side is 2^`shift` steps.
    shift: u32,
    /// The largest radius for which the lists are complete.
    reach: i32,
    /// One bit for each hash, finer than the buckets: most of the larger side stops here.
    filter: Vec<u32>,
    /// Where each bucket starts in the columns, and then where the last one ends.
    starts: Vec<u32>,
    /// The x, y, z, radius and slot of each bucket's spheres, and a register of padding.
    columns: [Vec<u32>; 5],
    /// The bucket and the member of each listing, before they are sorted into the columns.
    listings: Vec<(u32, u32)>,
    members: Vec<(Sphere, u32)>,
    /// The spheres that would take too many cells, with their slots.
    large: Vec<(Sphere, u32)>,
}

thread_local!(static BUCKETS: RefCell<Buckets> = RefCell::default());

#[inline(always)]
fn hash([x, y, z]: [i32; 3]) -> u32 {
    let mix = |at: i32, factor: u32| (at as u32).wrapping_mul(factor);
    mix(x, 0xD1B5_4A33)
        .wrapping_add(mix(y, 0xABC9_8389))
        .wrapping_add(mix(z, 0x8CB9_2BA7))
}

/// A hash's place among `count`.
#[inline(always)]
fn place(hash: u32, count: usize) -> usize {
    ((u64::from(hash) * count as u64) >> 32) as usize
}

/// The median and the greatest of a sample of radii.
fn usual_radii(index: &Index) -> [i64; 2] {
    let mut radii = [0; SAMPLES];
    let mut count = 0;
    let stride = index.batches().count().div_ceil(SAMPLES).max(1);
    for (radius, batch) in radii.iter_mut().zip(index.batches().step_by(stride)) {
        let turned = batch.present.rotate_right(count as u32).trailing_zeros();
        *radius = batch.spheres[(turned as usize + count) % BATCH].radius();
        count += 1;
    }
    let radii = &mut radii[..count.max(1)];
    radii.sort_unstable();
    [radii[radii.len() / 2], radii[radii.len() - 1]].map(i64::from)
}

impl Buckets {
    fn fill(&mut self, few: &Index, many: &Index) {
        let [own, _] = usual_radii(few);
        let [usual, greatest] = usual_radii(many);
        let reach = greatest.min(2 * usual + own);
        self.reach = reach as i32;
        self.shift = (3 * (own + reach)).max(2).ilog2().min(31);
        let count = few.size().clamp(64, 1 << 22).next_power_of_two();
        for (words, size) in [
            (&mut self.filter, 8 * count),
            (&mut self.starts, 8 * count + 1),
        ] {
            words.clear();
            words.resize(size, 0);
        }
        self.listings.clear();
        self.listings.reserve(16 * count);
        self.members.clear();
        self.large.clear();
        for batch in few.batches() {
            for lane in set_bits(batch.present) {
                self.add(batch.spheres[lane], batch.slot(lane));
            }
        }
        self.sort();
    }

    /// Turns the counts in `starts` into places, and fills the columns.
    fn sort(&mut self) {
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        let mut columns = self.columns.each_mut().map(|column| {
            column.reserve(self.listings.capacity().saturating_sub(column.len()));
            column.resize(self.listings.len() + BATCH, 0);
            &mut column[..]
        });
        for &(bucket, member) in &self.listings {
            let start = &mut self.starts[bucket as usize];
            *start -= 1;
            let (Sphere([x, y, z, radius]), slot) = self.members[member as usize];
            for (column, word) in columns.iter_mut().zip([x, y, z, radius, slot as i32]) {
                column[*start as usize] = word as u32;
            }
        }
    }

    fn add(&mut self, sphere: Sphere, slot: u32) {
        let reach = sphere.radius() + self.reach as u32;
        let low = sphere
            .centre()
            .map(|at| at.saturating_sub_unsigned(reach) >> self.shift);
        let high = sphere
            .centre()
            .map(|at| at.saturating_add_unsigned(reach) >> self.shift);
        let sides: [u64; 3] = from_fn(|axis| u64::from(high[axis].abs_diff(low[axis])) + 1);
        if sides.into_iter().fold(1, u64::saturating_mul) > MAX_CELLS {
            return self.large.push((sphere, slot));
        }
        let member = self.members.len() as u32;
        self.members.push((sphere, slot));
        let first = self.listings.len();
        let buckets = self.starts.len() - 1;
        for x in low[0]..high[0] + 1 {
            for y in low[1]..high[1] + 1 {
                for z in low[2]..high[2] + 1 {
                    let hash = hash([x, y, z]);
                    let bit = place(hash, 32 * self.filter.len());
                    self.filter[bit / 32] |= 1 << (bit % 32);
                    let listing = (place(hash, buckets) as u32, member);
                    // Two of its cells may share a bucket, which must list it once.
                    if !self.listings[first..].contains(&listing) {
                        self.listings.push(listing);
                        self.starts[listing.0 as usize] += 1;
                    }
                }
            }
        }
    }
}

/// Finds the members that touch each sphere of a batch, and gives the lanes that are too large.
struct Probe<'a>(&'a Buckets, &'a Batch<'a>, &'a mut dyn FnMut(u32, u32));

impl LaneTask for Probe<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<I: Isa>(self) -> u64 {
        let Probe(buckets, batch, visit) = self;
        let mut hashes = [0; BATCH];
        let mut greatest = 0;
        for (hashed, Sphere([x, y, z, radius])) in hashes.iter_mut().zip(batch.spheres) {
            let shift = buckets.shift;
            *hashed = hash([x >> shift, y >> shift, z >> shift]);
            greatest = greatest.max(*radius);
        }
        let mut large = 0;
        if greatest > buckets.reach {
            for (lane, sphere) in batch.spheres.iter().enumerate() {
                large |= u64::from(sphere.0[3] > buckets.reach) << lane;
            }
        }
        let filter = &buckets.filter[..];
        let mut passed = 0;
        let coarse = 32 - (32 * filter.len()).ilog2();
        for first in (0..BATCH).step_by(I::LANES) {
            let bit = Word::<I>::load(&hashes[first..]) >> coarse;
            let set = (Word::gather(filter, bit >> 5) >> bit) & Word::splat(1);
            passed |= u64::from(set.is_nonzero().bits()) << first;
        }
        let [x, y, z, radius, slots] = buckets.columns.each_ref().map(|column| &column[..]);
        for lane in set_bits(passed & batch.present & !large) {
            let sphere = batch.spheres[lane];
            let bucket = place(hashes[lane], buckets.starts.len() - 1);
            let mut at = buckets.starts[bucket] as usize;
            let end = buckets.starts[bucket + 1] as usize;
            // A register's boxes first. An empty bucket takes one turn too, which saves a branch.
            loop {
                let own = |word: usize| sphere.0[word] as u32;
                let gap = Word::<I>::load(&x[at..])
                    .distance_signed(Word::splat(own(0)))
                    .max(Word::load(&y[at..]).distance_signed(Word::splat(own(1))))
                    .max(Word::load(&z[at..]).distance_signed(Word::splat(own(2))));
                let reach = Word::load(&radius[at..]).wrapping_add(Word::splat(own(3)));
                let listed = (1_u32 << (end - at).min(I::LANES)) - 1;
                for near in set_bits((!reach.less(gap).bits() & listed).into()) {
                    let words = [x, y, z, radius].map(|column| column[at + near] as i32);
                    if sphere.touches(Sphere(words)) {
                        visit(slots[at + near], batch.slot(lane));
                    }
                }
                at += I::LANES;
                if at >= end {
                    break;
                }
            }
        }
        large & batch.present
    }
}

impl Index {
    /// Calls `visit` with the slots of each pair that touches, in no set order, and breaks past
    /// the limit. Paired with itself, an index gives each pair once, the lower slot first.
    ///
    /// A replay asks the same index again and again, so with `will_repeat` a tree pays for itself.
    pub(crate) fn pairs(
        &self,
        simd: Simd,
        other: &Self,
        will_repeat: bool,
        visit: &mut dyn FnMut(u32, u32),
    ) -> ControlFlow<()> {
        let same = std::ptr::eq(self, other);
        let swapped = self.size() > other.size();
        let (few, many) = if swapped {
            (other, self)
        } else {
            (self, other)
        };
        if few.size() == 0 {
            return ControlFlow::Continue(());
        }
        let count = Cell::new(0);
        let mut found = |own, theirs| {
            let (a, b) = if swapped {
                (theirs, own)
            } else {
                (own, theirs)
            };
            if (!same || a < b) && count.replace(count.get() + 1) < MAX_OVERLAPS {
                visit(a, b);
            }
        };
        let check = || match count.get() {
            0..=MAX_OVERLAPS => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        if (will_repeat || many.base.has_tree()) && few.size() * SPHERES_PER_SEARCH < many.size() {
            for batch in few.batches() {
                for lane in set_bits(batch.present) {
                    let region = Region::of(batch.spheres[lane]);
                    let own = batch.slot(lane);
                    many.touching(simd, &region, &mut |theirs| found(own, theirs));
                }
                check()?;
            }
            return ControlFlow::Continue(());
        }
        BUCKETS.with_borrow_mut(|buckets| {
            buckets.fill(few, many);
            for batch in many.batches() {
                let large = dispatch(simd, Probe(buckets, &batch, &mut found));
                for lane in set_bits(large) {
                    let region = Region::of(batch.spheres[lane]);
                    let theirs = batch.slot(lane);
                    few.touching(simd, &region, &mut |own| found(own, theirs));
                }
                check()?;
            }
            for &(sphere, own) in &buckets.large {
                many.touching(simd, &Region::of(sphere), &mut |theirs| {
                    // Its pairs with the large ones of that side have been found.
                    if many
                        .entry(theirs)
                        .is_some_and(|it| it.sphere.0[3] <= buckets.reach)
                    {
                        found(own, theirs);
                    }
                });
                check()?;
            }
            ControlFlow::Continue(())
        })
    }
}

/// The most pairs that [`Context::overlaps`](crate::Context::overlaps) lists.
pub const MAX_OVERLAPS: usize = 1 << 22;
