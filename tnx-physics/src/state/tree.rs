//! Bodies by index, in a tree whose copies share every node that neither has changed.

use std::sync::{Arc, OnceLock};

use tnx::physics_backend::{Lane, hash_words};

use super::Body;
use super::record::Record;

const LEAF: usize = 8;
const FAN: usize = 64;
const BRANCH: usize = LEAF * FAN;

#[derive(Clone)]
struct Node<T, const N: usize> {
    items: [Option<T>; N],
    /// How many bodies are below it.
    count: usize,
    hash: OnceLock<u64>,
}

type Leaf = Node<Body, LEAF>;
type Branch = Node<Arc<Leaf>, FAN>;

impl<T: Clone, const N: usize> Node<T, N> {
    /// The node in `place`, for a change that adds `added` bodies to it.
    fn open(place: &mut Option<Arc<Self>>, added: isize) -> &mut [Option<T>; N] {
        let node = Arc::make_mut(place.get_or_insert_with(|| {
            Arc::new(Self {
                items: [const { None }; N],
                count: 0,
                hash: OnceLock::new(),
            })
        }));
        node.count = node.count.wrapping_add_signed(added);
        node.hash.take();
        &mut node.items
    }

    /// A sum, so that empty nodes leave no trace.
    fn hash(&self, mut of: impl FnMut(usize, &T) -> u64) -> u64 {
        *self.hash.get_or_init(|| {
            let items = self.items.iter().enumerate();
            let hashes = items.filter_map(|(at, item)| Some(of(at, item.as_ref()?)));
            hashes.fold(0, u64::wrapping_add)
        })
    }
}

/// One body's term in the sum that is a tree's hash.
pub(super) fn hash_of(index: u32, body: &Body) -> u64 {
    let mut words = [index; 1 + Body::WORDS];
    let hashed = body.to_stored(&mut words[1..]);
    hash_words(&words[..=hashed])
}

fn child<T, const N: usize>(node: Option<&Arc<Node<T, N>>>, at: usize) -> Option<&T> {
    node?.items[at].as_ref()
}

fn is_shared<T>([a, b]: [Option<&Arc<T>>; 2]) -> bool {
    a.map(Arc::as_ptr) == b.map(Arc::as_ptr)
}

#[derive(Clone, Default)]
pub(super) struct Tree {
    branches: Vec<Option<Arc<Branch>>>,
    len: usize,
}

impl Tree {
    pub fn len(&self) -> usize {
        self.len
    }

    fn branch(&self, at: usize) -> Option<&Arc<Branch>> {
        self.branches.get(at)?.as_ref()
    }

    pub fn get(&self, index: u32) -> Option<&Body> {
        let index = index as usize;
        child(
            child(self.branch(index / BRANCH), index / LEAF % FAN),
            index % LEAF,
        )
    }

    fn open(&mut self, index: u32, added: isize) -> &mut Option<Body> {
        let index = index as usize;
        if self.branches.len() <= index / BRANCH {
            self.branches.resize(index / BRANCH + 1, None);
        }
        self.len = self.len.wrapping_add_signed(added);
        let leaves = Node::open(&mut self.branches[index / BRANCH], added);
        &mut Node::open(&mut leaves[index / LEAF % FAN], added)[index % LEAF]
    }

    pub fn get_mut(&mut self, index: u32) -> Option<&mut Body> {
        self.get(index)?;
        self.open(index, 0).as_mut()
    }

    pub fn set(&mut self, index: u32, body: Option<Body>) {
        let added = isize::from(body.is_some()) - isize::from(self.get(index).is_some());
        *self.open(index, added) = body;
    }

    /// The lowest free index from `index` on.
    pub fn free_from(&self, mut index: u32) -> u32 {
        while self.get(index).is_some() {
            let is_full = self
                .branch(index as usize / BRANCH)
                .is_some_and(|branch| branch.count == BRANCH);
            index = if is_full {
                (index + 1).next_multiple_of(BRANCH as u32)
            } else {
                index + 1
            };
        }
        index
    }

    /// The index of each body, in order.
    pub fn indices(&self) -> impl Iterator<Item = u32> {
        let used = (0..self.branches.len()).filter(|at| self.branch(*at).is_some());
        let indices = used.flat_map(|at| (at * BRANCH) as u32..((at + 1) * BRANCH) as u32);
        indices.filter(|index| self.get(*index).is_some())
    }

    /// Visits, in order, each index at which the two may differ.
    pub fn compare(&self, other: &Self, mut visit: impl FnMut(u32)) {
        for at in 0..self.branches.len().max(other.branches.len()) {
            let branches = [self.branch(at), other.branch(at)];
            if is_shared(branches) {
                continue;
            }
            for fork in 0..FAN {
                let leaves = branches.map(|branch| child(branch, fork));
                if is_shared(leaves) {
                    continue;
                }
                let first = at * BRANCH + fork * LEAF;
                (first..first + LEAF).for_each(|index| visit(index as u32));
            }
        }
    }

    pub fn hash(&self) -> u64 {
        let branches = (0..self.branches.len()).filter_map(|at| {
            Some(self.branch(at)?.hash(|fork, leaf| {
                leaf.hash(|place, body| hash_of((at * BRANCH + fork * LEAF + place) as u32, body))
            }))
        });
        branches.fold(0, u64::wrapping_add)
    }
}
