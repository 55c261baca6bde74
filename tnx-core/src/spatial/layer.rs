//! A list of hitboxes in slot order, and the tree that its first query builds.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::geometry::Sphere;
use super::tree::Tree;
use crate::lanes::Simd;
use crate::storage::set_bits;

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
    tree: OnceLock<Tree>,
    /// The memory of an earlier tree.
    spare: Mutex<Tree>,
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

    /// Forgets the tree, before the items change.
    pub fn invalidate(&mut self) {
        if let Some(tree) = self.tree.take() {
            self.spare = Mutex::new(tree);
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
        self.tree.get().is_some()
    }

    pub fn tree(&self, simd: Simd) -> &Tree {
        self.tree.get_or_init(|| {
            let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
            let mut tree = std::mem::take(&mut *spare);
            tree.order.clear();
            for (first, word) in (0..).step_by(64).zip(&self.present) {
                match *word {
                    u64::MAX => tree.order.extend(first..first + 64),
                    word => tree
                        .order
                        .extend(set_bits(word).map(|bit| first + bit as u32)),
                }
            }
            tree.build(simd, &self.spheres);
            tree
        })
    }
}
