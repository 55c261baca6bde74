//! Builds a tree by one counting sort into grid cells, whose runs along a Z-curve are the nodes.
//! A cell that is still crowded gets a finer grid of its own, which copes with clumps and outliers.

use std::array::from_fn;
use std::cell::RefCell;
use std::ops::Range;

use super::Sphere;
use super::tree::{FAN_OUT, MAX_HEIGHT, Node, Tree};
use crate::lanes::{Isa, LaneTask, Simd, dispatch};

/// About how many spheres a cell should get.
const CELL_SIZE: usize = 12;
/// The most spheres in a leaf.
const LEAF_SIZE: usize = 48;
/// A grid has at most 2^16 cells, so that a cell's number is a `u16`.
const MAX_BITS: u32 = 16;
const LEVEL_BITS: u32 = FAN_OUT.ilog2();
/// No grid starts below this depth, which leaves room for one grid and then for even splits.
const LAST_GRID_DEPTH: usize = MAX_HEIGHT - ((MAX_BITS + u32::BITS) / LEVEL_BITS) as usize - 1;

/// The least and greatest of each of a sphere's four words.
#[derive(Clone, Copy)]
struct Cover([i32; 4], [i32; 4]);

impl Cover {
    const EMPTY: Self = Self([i32::MAX; 4], [i32::MIN; 4]);

    #[inline(always)]
    fn with(self, other: Self) -> Self {
        Self(
            from_fn(|word| self.0[word].min(other.0[word])),
            from_fn(|word| self.1[word].max(other.1[word])),
        )
    }

    #[inline(always)]
    fn of(spheres: &[Sphere], items: impl Iterator<Item = u32>) -> Self {
        let mut cover = Self::EMPTY;
        for item in items {
            let words = spheres[item as usize].0;
            cover = cover.with(Self(words, words));
        }
        cover
    }

    fn extents(self) -> [u32; 3] {
        from_fn(|axis| self.1[axis].abs_diff(self.0[axis]))
    }
}

/// A grid over a box, with a power of two of cells along each axis. Its rim takes what is outside.
struct Cells {
    cover: Cover,
    /// Along each axis, a cell's number is `(offset >> narrow) * scale >> 16`.
    narrow: [u32; 3],
    scale: [u32; 3],
    /// Where each axis's bits start in a cell's number.
    shift: [u32; 3],
    /// The bit of a cell's number that each halving decides, the last halving first.
    curve: [u16; MAX_BITS as usize],
}

impl Cells {
    fn new(cover: Cover, halvings: u32) -> Self {
        let extents = cover.extents();
        let mut bits = [0; 3];
        let mut halved = [(0, 0); MAX_BITS as usize];
        for step in halved[..halvings as usize].iter_mut().rev() {
            let longest =
                (0..3).max_by_key(|axis| (u64::from(extents[*axis]) << 16) >> bits[*axis]);
            let axis = longest.unwrap_or(0);
            bits[axis] += 1;
            *step = (axis, bits[axis]);
        }
        let shift = [0, bits[0], bits[0] + bits[1]];
        let narrow = extents.map(|extent| 16_u32.saturating_sub(extent.leading_zeros()));
        Self {
            cover,
            narrow,
            scale: from_fn(|axis| {
                (u32::MAX >> (16 - bits[axis])) / ((extents[axis] >> narrow[axis]) + 1)
            }),
            shift,
            curve: halved.map(|(axis, nth)| (1_u32 << (shift[axis] + bits[axis] - nth)) as u16),
        }
    }

    #[inline(always)]
    fn number(&self, sphere: Sphere) -> u16 {
        let mut number = 0;
        for axis in 0..3 {
            let low = self.cover.0[axis];
            let high = self.cover.1[axis];
            let offset = sphere.0[axis].max(low).min(high).wrapping_sub(low) as u32;
            number |= ((offset >> self.narrow[axis]) * self.scale[axis]) >> 16 << self.shift[axis];
        }
        number as u16
    }
}

#[derive(Default)]
struct Scratch {
    /// The cell of each sphere that is being sorted.
    numbers: Vec<u16>,
    /// Each cell's count, and then its next free place.
    places: Vec<u32>,
    /// The cells' numbers along the curve.
    curve: Vec<u16>,
    unsorted: Vec<u32>,
    /// Where each cell starts in the order, along the curve, for each grid that is open.
    starts: Vec<u32>,
}

thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());

impl Tree {
    /// Builds the nodes over the spheres that `order` lists in ascending order.
    pub fn build(&mut self, simd: Simd, spheres: &[Sphere]) {
        self.nodes.clear();
        // Several times the usual need, so that the lists do not grow as a crowd moves.
        self.nodes.reserve(self.order.len() / 32 + 4);
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.starts.reserve(self.order.len() / 4 + 256);
            let all = 0..self.order.len();
            let mut builder = Builder {
                simd,
                spheres,
                tree: self,
                scratch,
            };
            builder.node(Run::Unsorted(all), 0);
        });
    }
}

/// A run of the order that becomes a node.
enum Run {
    Unsorted(Range<usize>),
    /// 2^`bits` cells, from entry `first` of `Scratch::starts`.
    Cells {
        first: usize,
        bits: u32,
    },
}

struct Builder<'a> {
    simd: Simd,
    spheres: &'a [Sphere],
    tree: &'a mut Tree,
    scratch: &'a mut Scratch,
}

impl Builder<'_> {
    /// Adds the node of `run`, after those below it, and returns what it covers.
    fn node(&mut self, run: Run, depth: usize) -> Cover {
        let open_grids = self.scratch.starts.len();
        let (first, bits) = match run {
            Run::Cells { first, bits } => (first, bits),
            Run::Unsorted(range) => (open_grids, self.sort(range, depth)),
        };
        // The top node takes the odd bits, so that all others are full.
        let below = (bits - 1) / LEVEL_BITS * LEVEL_BITS;
        let mut node = Node::default();
        let mut covers = [Cover::EMPTY; FAN_OUT];
        for first in (first..first + (1 << bits)).step_by(1 << below) {
            let [start, end] = [first, first + (1 << below)].map(|at| self.scratch.starts[at]);
            let child = node.children as usize;
            let range = start as usize..end as usize;
            if range.is_empty() {
                continue;
            }
            node.children += 1;
            if range.len() <= LEAF_SIZE {
                (node.start[child], node.count[child]) = (start, range.len() as u8);
                continue;
            }
            let run = match below {
                0 => Run::Unsorted(range),
                bits => Run::Cells { first, bits },
            };
            covers[child] = self.node(run, depth + 1);
            node.start[child] = self.tree.nodes.len() as u32 - 1;
        }
        self.scratch.starts.truncate(open_grids);
        let cover = dispatch(self.simd, Enclose(self, &mut node, &covers));
        self.tree.nodes.push(node);
        cover
    }

    /// Divides a range of the order into cells, opens their grid, and returns its bits.
    fn sort(&mut self, range: Range<usize>, depth: usize) -> u32 {
        let items = &self.tree.order[range.clone()];
        let count = range.len();
        if count > LEAF_SIZE && depth <= LAST_GRID_DEPTH {
            // A sample is quicker than the exact box, and seldom holds an outlier.
            let sample = (0..(count / 4).min(256) as u32).map(|nth| {
                items[((u64::from(nth.wrapping_mul(0x9E37_79B9)) * count as u64) >> 32) as usize]
            });
            let mut cover = Cover::of(self.spheres, sample);
            if cover.extents() == [0; 3] {
                cover = Cover::of(self.spheres, items.iter().copied());
            }
            if cover.extents() != [0; 3] {
                let bits = (count / CELL_SIZE).ilog2().min(MAX_BITS);
                dispatch(self.simd, Sort(self, range, Cells::new(cover, bits), bits));
                return bits;
            }
        }
        let share = count.div_ceil(FAN_OUT).max(CELL_SIZE);
        let starts = (0..=FAN_OUT).map(|nth| (range.start + count.min(nth * share)) as u32);
        self.scratch.starts.extend(starts);
        LEVEL_BITS
    }
}

/// Fills in a node's boxes, given those of its children that are nodes.
struct Enclose<'a>(&'a Builder<'a>, &'a mut Node, &'a [Cover; FAN_OUT]);

impl LaneTask for Enclose<'_> {
    type Output = Cover;

    #[inline(always)]
    fn run<I: Isa>(self) -> Cover {
        let Enclose(builder, node, covers) = self;
        let mut whole = Cover::EMPTY;
        for (child, mut cover) in covers[..node.children as usize].iter().copied().enumerate() {
            if node.count[child] > 0 {
                let leaf = builder.tree.leaf(node, child);
                cover = Cover::of(builder.spheres, leaf.iter().copied());
            }
            for axis in 0..3 {
                node.low[axis][child] = cover.0[axis] as u32;
                node.high[axis][child] = cover.1[axis] as u32;
            }
            node.radius[child] = cover.1[3] as u32;
            whole = whole.with(cover);
        }
        whole
    }
}

/// A stable counting sort of a range of the order into 2^bits cells.
struct Sort<'a, 'b>(&'a mut Builder<'b>, Range<usize>, Cells, u32);

impl LaneTask for Sort<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Sort(builder, range, cells, bits) = self;
        let spheres = builder.spheres;
        let order = &mut builder.tree.order[..];
        let scratch = &mut *builder.scratch;
        scratch.unsorted.clear();
        scratch.unsorted.extend_from_slice(&order[range.clone()]);
        scratch.numbers.resize(range.len(), 0);
        let items = &scratch.unsorted[..];
        let numbers = &mut scratch.numbers[..];
        if items.len() == spheres.len() {
            for (number, sphere) in numbers.iter_mut().zip(spheres) {
                *number = cells.number(*sphere);
            }
        } else {
            // Gathered in batches, so that the arithmetic still runs in lanes.
            let mut batch = [Sphere::default(); 64];
            for (numbers, items) in numbers.chunks_mut(64).zip(items.chunks(64)) {
                for (sphere, item) in batch.iter_mut().zip(items) {
                    *sphere = spheres[*item as usize];
                }
                for (number, sphere) in numbers.iter_mut().zip(&batch) {
                    *number = cells.number(*sphere);
                }
            }
        }

        scratch.places.clear();
        scratch.places.resize(1 << bits, 0);
        let places = &mut scratch.places[..];
        for number in &*numbers {
            places[usize::from(*number)] += 1;
        }
        scratch.curve.clear();
        scratch.curve.push(0);
        for bit in &cells.curve[..bits as usize] {
            let half = scratch.curve.len();
            scratch.curve.extend_from_within(..);
            for number in &mut scratch.curve[half..] {
                *number |= bit;
            }
        }
        let mut next = range.start as u32;
        scratch.starts.push(next);
        scratch.starts.extend(scratch.curve.iter().map(|number| {
            next += std::mem::replace(&mut places[usize::from(*number)], next);
            next
        }));
        for (number, item) in numbers.iter().zip(items) {
            let place = &mut places[usize::from(*number)];
            order[*place as usize] = *item;
            *place += 1;
        }
    }
}
