//! Finds the sphere with the lowest score, and among equals the one in the lowest slot.

use super::Region;
use super::geometry::Search;
use super::layer::{Guide, Layer};
use super::tree::{FAN_OUT, Node};
use crate::lanes::{Isa, LaneTask, Simd, dispatch, set_bits};

/// A search in progress.
pub(super) struct NearestSearch<'a, S> {
    simd: Simd,
    search: &'a S,
    region: Region,
    /// The score and slot of the best candidate so far.
    pub best: Option<(u128, u32)>,
}

impl<'a, S: Search> NearestSearch<'a, S> {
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
        for guide in layer.guides(self.simd) {
            // Only a layer whose items are its slots borrows.
            let mut admit = |slot| guide.covers(slot) && admit(slot);
            self.descend(layer, guide, guide.tree.nodes.len() - 1, &mut admit);
        }
    }

    /// Searches under `node`, the most promising child first.
    fn descend(
        &mut self,
        layer: &Layer,
        guide: Guide<'_>,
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

        let node = &guide.tree.nodes[node];
        let wide = self.region.widened(guide.slack());
        // A bound is far below 2^124, which leaves room for the child's number.
        let mut ranked = [0_u128; FAN_OUT];
        let mut count = 0;
        for child in set_bits(dispatch(self.simd, Near(node, &wide)).into()) {
            if let Some(bound) = self.search.bound(&node.cover(child).widened(guide.slack())) {
                ranked[count] = bound * FAN_OUT as u128 + child as u128;
                count += 1;
            }
        }
        // Few children are visited, so picking the least each time beats a sort.
        while let Some(least) = (0..count).min_by_key(|at| ranked[*at]) {
            let rank = ranked[least];
            count -= 1;
            ranked[least] = ranked[count];
            let bound = rank / FAN_OUT as u128;
            let child = rank as usize % FAN_OUT;
            if self.best.is_some_and(|(score, _)| bound > score) {
                return;
            }
            if node.count[child] == 0 {
                self.descend(layer, guide, node.start[child] as usize, admit);
                continue;
            }
            let before = self.best;
            self.try_leaf(layer, guide.tree.leaf(node, child), admit);
            if self.best != before {
                self.region = self.search.region(self.best.map(|(score, _)| score));
            }
        }
    }

    /// Asks `admit` about the best of a leaf, and about the others only if that is refused.
    fn try_leaf(&mut self, layer: &Layer, leaf: &[u32], admit: &mut dyn FnMut(u32) -> bool) {
        // A score is below 2^67, which leaves room for the slot.
        let rank = |(score, slot): (u128, u32)| score << 32 | u128::from(slot);
        let ranks = leaf.iter().map(|&item| {
            let score = self.search.score(layer.spheres[item as usize]);
            score.map_or(u128::MAX, |score| rank((score, layer.slot(item))))
        });
        let limit = self.best.map_or(u128::MAX, rank);
        let mut least = ranks.clone().fold(limit, u128::min);
        if least < limit && !admit(least as u32) {
            let others = ranks.filter(|rank| *rank != least);
            let better = |best, rank| {
                if rank < best && admit(rank as u32) {
                    rank
                } else {
                    best
                }
            };
            least = others.fold(limit, better);
        }
        if least < limit {
            self.best = Some((least >> 32, least as u32));
        }
    }
}
