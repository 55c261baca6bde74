//! Finds the sphere with the lowest score, and among equals the one in the lowest slot.

use super::geometry::{Region, Search};
use super::layer::Layer;
use super::tree::{FAN_OUT, Node, Tree};
use crate::lanes::{Isa, LaneTask, Simd, dispatch};
use crate::storage::set_bits;

/// A search in progress.
pub(super) struct Seeker<'a, S> {
    simd: Simd,
    search: &'a S,
    region: Region,
    /// The score and slot of the best candidate so far.
    pub best: Option<(u128, u32)>,
}

impl<'a, S: Search> Seeker<'a, S> {
    pub fn new(simd: Simd, search: &'a S) -> Self {
        Self {
            simd,
            search,
            region: search.region(None),
            best: None,
        }
    }

    /// Searches a layer. Only a sphere whose slot passes `admit` can win.
    pub fn search(&mut self, layer: &Layer, admit: &mut dyn FnMut(u32) -> bool) {
        let tree = layer.tree(self.simd);
        self.descend(layer, tree, tree.nodes.len() - 1, admit);
    }

    /// Searches under `node`, the most promising child first.
    fn descend(
        &mut self,
        layer: &Layer,
        tree: &Tree,
        node: usize,
        admit: &mut dyn FnMut(u32) -> bool,
    ) {
        struct Near<'a>(&'a Node, &'a Region);

        impl LaneTask for Near<'_> {
            type Output = u32;

            #[inline(always)]
            fn run<I: Isa>(self) -> u32 {
                self.0.near::<I>(self.1)
            }
        }

        let node = &tree.nodes[node];
        // A bound is far below 2^124, which leaves room for the child's number.
        let (mut ranked, mut count) = ([0_u128; FAN_OUT], 0);
        for child in set_bits(dispatch(self.simd, Near(node, &self.region)).into()) {
            if let Some(bound) = self.search.bound(&node.cover(child)) {
                ranked[count] = bound * FAN_OUT as u128 + child as u128;
                count += 1;
            }
        }
        ranked[..count].sort_unstable();
        for rank in &ranked[..count] {
            let (bound, child) = (rank / FAN_OUT as u128, *rank as usize % FAN_OUT);
            if self.best.is_some_and(|(score, _)| bound > score) {
                return;
            }
            if node.count[child] == 0 {
                self.descend(layer, tree, node.start[child] as usize, admit);
                continue;
            }
            let before = self.best;
            for &item in tree.leaf(node, child) {
                let Some(score) = self.search.score(layer.spheres[item as usize]) else {
                    continue;
                };
                let slot = layer.slot(item);
                if self.best.is_none_or(|best| (score, slot) < best) && admit(slot) {
                    self.best = Some((score, slot));
                }
            }
            if self.best != before {
                self.region = self.search.region(self.best.map(|(score, _)| score));
            }
        }
    }
}
