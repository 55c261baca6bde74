//! Crowds move little between boundaries, so a layer may search the tree of an earlier copy of its
//! table, with every box widened by as much as has been moved. Only the outliers need a new tree.

use super::Sphere;
use super::tree::Tree;
use crate::lanes::{Isa, LaneTask, Simd, Word, dispatch, set_bits};

/// With fewer items than this, a new tree costs too little to keep an old layer for.
pub(super) const REUSE_FROM: usize = 4096;
/// Widened boxes slow a search by about what this many items add to the building of a tree.
pub(super) const ITEMS_PER_SEARCH: usize = 128;
/// An item is an outlier once it has moved by this part of the side of a usual leaf.
const MARGINS_PER_LEAF: u32 = 4;
/// When more than one item in this many is an outlier, a new tree is the better one.
const OUTLIER_SHARE: usize = 32;

/// The use of an earlier layer's tree.
#[derive(Default)]
pub(super) struct TreeReuse {
    /// One bit for each item that is present in both layers, and is no outlier.
    pub covered: Vec<u64>,
    /// None of those has moved further along any axis.
    pub slack: u32,
}

/// A layer's spheres, and a bit for each that is present.
#[derive(Clone, Copy)]
pub(super) struct Items<'a> {
    pub spheres: &'a [Sphere],
    pub present: &'a [u64],
}

impl TreeReuse {
    /// Finds which items of `layer` the source's `tree` still covers, and says whether enough are.
    pub fn fit(&mut self, simd: Simd, layer: Items<'_>, source: Items<'_>, tree: &Tree) -> bool {
        // The tree must name no item that the layer lacks.
        if source.spheres.len() > layer.spheres.len() {
            return false;
        }
        self.covered.clear();
        self.covered.resize(layer.present.len(), 0);
        let margin = tree.usual_leaf_side() / MARGINS_PER_LEAF;
        dispatch(simd, Fit(self, layer, source, margin))
    }

    #[inline(always)]
    pub fn covers(&self, item: u32) -> bool {
        self.covered[item as usize / 64] >> (item % 64) & 1 != 0
    }
}

struct Fit<'a>(&'a mut TreeReuse, Items<'a>, Items<'a>, u32);

impl LaneTask for Fit<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<I: Isa>(self) -> bool {
        let Fit(reuse, layer, source, margin) = self;
        // A hitbox whose radius has changed is an outlier.
        let limits: [u32; 32] = std::array::from_fn(|word| if word % 4 == 3 { 0 } else { margin });
        let mut slack = Word::<I>::zero();
        let mut outliers = 0;
        let [now, then] = [layer, source].map(|layer| layer.spheres.as_chunks::<64>().0);
        for (at, covered) in reuse.covered.iter_mut().enumerate() {
            if let Some((now, then)) = now.get(at).zip(then.get(at)) {
                let [now, then] = [now, then].map(|run| bytemuck::cast_slice::<Sphere, u32>(run));
                *covered = layer.present[at] & source.present[at];
                for register in 0..now.len() / I::LANES {
                    let first = register * I::LANES;
                    let moved =
                        Word::<I>::load(&now[first..]).distance_signed(Word::load(&then[first..]));
                    let is_far = Word::load(&limits[first % 4..]).less(moved);
                    slack = slack.max(moved.only(!is_far));
                    for word in set_bits(is_far.bits().into()) {
                        *covered &= !(1 << ((first + word) / 4));
                    }
                }
            }
            outliers += (layer.present[at] & !*covered).count_ones() as usize;
            if outliers * OUTLIER_SHARE > layer.spheres.len() {
                return false;
            }
        }
        reuse.slack = (0..I::LANES).fold(0, |most, lane| most.max(slack.lane(lane)));
        true
    }
}
