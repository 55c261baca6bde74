//! The bodies of a state. Copies share all that neither has changed, so a keyframe, a hash and a
//! comparison each cost only what is awake.

use std::sync::{Arc, OnceLock};

use super::Body;
use super::tree::{Tree, hash_of};

/// Bodies are kept in the overlay only if at most one in this many is, as more would fill the tree's leaves anyway.
const SPARSE: usize = 8;

/// Bodies that stand in for the tree's, in order. Changing one there would copy its sleeping neighbours.
#[derive(Clone, Default)]
struct Overlay {
    indices: Vec<u32>,
    bodies: Vec<Body>,
    /// What they add to the tree's hash.
    hash: OnceLock<u64>,
}

#[derive(Clone, Default)]
pub(crate) struct BodyStore {
    tree: Tree,
    overlay: Arc<Overlay>,
}

impl BodyStore {
    pub fn len(&self) -> usize {
        self.tree.len()
    }

    pub fn get(&self, index: u32) -> Option<&Body> {
        match self.overlay.indices.binary_search(&index) {
            Ok(at) => Some(&self.overlay.bodies[at]),
            Err(_) => self.tree.get(index),
        }
    }

    fn open_overlay(&mut self) -> &mut Overlay {
        let overlay = Arc::make_mut(&mut self.overlay);
        overlay.hash.take();
        overlay
    }

    pub fn get_mut(&mut self, index: u32) -> Option<&mut Body> {
        match self.overlay.indices.binary_search(&index) {
            Ok(at) => Some(&mut self.open_overlay().bodies[at]),
            Err(_) => self.tree.get_mut(index),
        }
    }

    pub fn set(&mut self, index: u32, body: Option<Body>) {
        match (self.overlay.indices.binary_search(&index), body) {
            (Ok(at), Some(body)) => self.open_overlay().bodies[at] = body,
            (Ok(at), None) => {
                let overlay = self.open_overlay();
                overlay.indices.remove(at);
                overlay.bodies.remove(at);
                self.tree.set(index, None);
            }
            (Err(_), _) => self.tree.set(index, body),
        }
    }

    /// Prepares for changes to the bodies at `indices`, which are in order. It changes no value.
    pub fn keep_in_overlay(&mut self, indices: &[u32]) {
        let is_sparse = indices.len() * SPARSE <= self.len();
        let indices = if is_sparse { indices } else { &[] };
        if self.overlay.indices == indices {
            return;
        }
        let kept = indices.iter();
        let kept = kept.filter_map(|index| Some((*index, *self.get(*index)?)));
        let (indices, bodies): (Vec<_>, _) = kept.unzip();
        for (index, body) in self.overlay.indices.iter().zip(&self.overlay.bodies) {
            if indices.binary_search(index).is_err() {
                self.tree.set(*index, Some(*body));
            }
        }
        self.overlay = Arc::new(Overlay {
            indices,
            bodies,
            hash: OnceLock::new(),
        });
    }

    /// The lowest free index from `index` on.
    pub fn free_from(&self, index: u32) -> u32 {
        self.tree.free_from(index)
    }

    /// Each body and its index, in order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Body)> {
        (self.tree.indices()).filter_map(|index| Some((index, self.get(index)?)))
    }

    /// Visits, in order, each index at which the two may differ.
    pub fn compare<'a>(
        &'a self,
        other: &'a Self,
        mut visit: impl FnMut(u32, [Option<&'a Body>; 2]),
    ) {
        let mut indices = Vec::new();
        self.tree.compare(&other.tree, |index| indices.push(index));
        if !Arc::ptr_eq(&self.overlay, &other.overlay) {
            indices.extend(self.overlay.indices.iter().chain(&other.overlay.indices));
            indices.sort();
            indices.dedup();
        }
        for index in indices {
            visit(index, [self.get(index), other.get(index)]);
        }
    }

    pub fn hash(&self) -> u64 {
        let gain = |(index, body): (&u32, &Body)| {
            let stale = self.tree.get(*index).map_or(0, |old| hash_of(*index, old));
            hash_of(*index, body).wrapping_sub(stale)
        };
        let gains = self
            .overlay
            .indices
            .iter()
            .zip(&self.overlay.bodies)
            .map(gain);
        let gained = (self.overlay.hash).get_or_init(|| gains.fold(0, u64::wrapping_add));
        self.tree.hash().wrapping_add(*gained)
    }
}
