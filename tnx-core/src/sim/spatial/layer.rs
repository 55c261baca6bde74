//! A list of hitboxes in slot order, and the trees that its first query prepares.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::Sphere;
use super::reuse::{ITEMS_PER_SEARCH, Items, REUSE_FROM, TreeReuse};
use super::tree::Tree;
use crate::GridLayout;
use crate::lanes::{Simd, set_bits};

/// One entity in an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub id: u32,
    pub generation: u32,
    pub sphere: Sphere,
}

/// Items are numbered from 0. Only those that are `present` mean anything.
#[derive(Default)]
pub(super) struct Layer {
    pub spheres: Vec<Sphere>,
    pub generations: Vec<u32>,
    /// Empty if each item's number is its id.
    pub ids: Vec<u32>,
    /// Ascending, or empty if each item's number is its slot.
    pub slots: Vec<u32>,
    /// One bit for each item.
    pub present: Vec<u64>,
    /// How many items each cell of a layout has, once a replay has asked.
    pub counts: OnceLock<(GridLayout, Vec<u32>)>,
    trees: OnceLock<Trees>,
    /// About how often they have been searched. No answer depends on it.
    pub searches: AtomicUsize,
    /// Until the first query: the memory of earlier trees, and the source that is on offer.
    spare: Mutex<Trees>,
}

#[derive(Default)]
struct Trees {
    /// An earlier layer whose own tree has all of its items. Without one, `reuse` means nothing.
    source: Option<Arc<Layer>>,
    reuse: TreeReuse,
    /// Over the items that the reused tree does not cover.
    own: Tree,
}

/// A tree over some of a layer's items.
#[derive(Clone, Copy)]
pub(super) struct Guide<'a> {
    pub tree: &'a Tree,
    reuse: Option<&'a TreeReuse>,
}

impl Guide<'_> {
    /// How far outside its box an item's centre may be.
    #[inline(always)]
    pub fn slack(&self) -> u32 {
        self.reuse.map_or(0, |reuse| reuse.slack)
    }

    /// Whether an item that the tree lists is to be found through it.
    #[inline(always)]
    pub fn covers(&self, item: u32) -> bool {
        self.reuse.is_none_or(|reuse| reuse.covers(item))
    }
}

impl Layer {
    /// A layer that names its slots, from a list of them in ascending order.
    pub fn sparse(entries: impl ExactSizeIterator<Item = (u32, Option<Entry>)>) -> Self {
        let count = entries.len();
        let mut layer = Self {
            spheres: vec![Sphere::default(); count],
            generations: vec![0; count],
            ids: vec![0; count],
            slots: vec![0; count],
            present: vec![0; count.div_ceil(64)],
            ..Self::default()
        };
        for (item, (slot, entry)) in entries.enumerate() {
            layer.slots[item] = slot;
            if let Some(entry) = entry {
                layer.present[item / 64] |= 1 << (item % 64);
                layer.spheres[item] = entry.sphere;
                (layer.ids[item], layer.generations[item]) = (entry.id, entry.generation);
            }
        }
        layer
    }

    /// Forgets the trees, before the items change. The next may be borrowed from `source`.
    pub fn invalidate(&mut self, source: Option<Arc<Self>>) {
        self.counts.take();
        *self.searches.get_mut() = 0;
        if let Some(trees) = self.trees.take() {
            self.spare = Mutex::new(trees);
        }
        self.spare().source = source;
    }

    fn items(&self) -> Items<'_> {
        Items {
            spheres: &self.spheres,
            present: &self.present,
        }
    }

    fn spare(&self) -> MutexGuard<'_, Trees> {
        self.spare.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The layer whose tree the next copy of this one's table should try.
    pub fn next_source(self: &Arc<Self>) -> Option<Arc<Self>> {
        match self.trees.get() {
            _ if self.spheres.len() < REUSE_FROM => None,
            _ if self.searches.load(Relaxed) > self.spheres.len() / ITEMS_PER_SEARCH => None,
            Some(trees) => Some(Arc::clone(trees.source.as_ref().unwrap_or(self))),
            None => self.spare().source.clone(),
        }
    }

    pub fn len(&self) -> usize {
        let words = self.present.iter();
        words.map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn slot(&self, item: u32) -> u32 {
        self.slots.get(item as usize).copied().unwrap_or(item)
    }

    /// The item that speaks for `slot`, whether or not it is present.
    #[inline]
    pub fn item(&self, slot: u32) -> Option<u32> {
        if self.slots.is_empty() {
            return ((slot as usize) < self.spheres.len()).then_some(slot);
        }
        Some(self.slots.binary_search(&slot).ok()? as u32)
    }

    #[inline]
    pub fn entry(&self, item: u32) -> Option<Entry> {
        let at = item as usize;
        (self.present[at / 64] >> (at % 64) & 1 != 0).then(|| Entry {
            id: self.ids.get(at).copied().unwrap_or(item),
            generation: self.generations[at],
            sphere: self.spheres[at],
        })
    }

    pub fn has_tree(&self) -> bool {
        self.trees.get().is_some()
    }

    /// The trees which between them cover each item that is present, once.
    pub fn guides(&self, simd: Simd) -> impl Iterator<Item = Guide<'_>> {
        // A lost count does less harm than a locked addition.
        (self.searches).store(self.searches.load(Relaxed).saturating_add(1), Relaxed);
        let Trees { source, reuse, own } = self.trees(simd);
        let borrowed = source.as_ref().map(|source| Guide {
            tree: &source.trees(simd).own,
            reuse: Some(reuse),
        });
        let own = (!own.order.is_empty()).then_some(Guide {
            tree: own,
            reuse: None,
        });
        borrowed.into_iter().chain(own)
    }

    fn trees(&self, simd: Simd) -> &Trees {
        self.trees.get_or_init(|| {
            let Trees {
                source,
                mut reuse,
                mut own,
            } = std::mem::take(&mut *self.spare());
            let source = source.filter(|source| {
                reuse.fit(simd, self.items(), source.items(), &source.trees(simd).own)
            });
            if source.is_none() {
                reuse.covered.clear();
            }
            own.order.clear();
            for (at, present) in self.present.iter().enumerate() {
                let first = 64 * at as u32;
                match present & !reuse.covered.get(at).unwrap_or(&0) {
                    u64::MAX => own.order.extend(first..first + 64),
                    word => (own.order).extend(set_bits(word).map(|bit| first + bit as u32)),
                }
            }
            own.build(simd, &self.spheres);
            Trees { source, reuse, own }
        })
    }
}
