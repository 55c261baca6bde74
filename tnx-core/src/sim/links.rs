//! Who is attached to whom: a forest, as plain data.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::base::digest::Digest;
use crate::lanes::Lane;
use crate::{EntityId, Transform};

/// One child's attachment. The order of links puts parents before their children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link {
    /// How many links of this forest lead up from the child, this one included.
    pub depth: u8,
    pub parent: EntityId,
    pub child: EntityId,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    /// Two forests in a process that have the same revision have the same parents.
    revision: u64,
    offsets: BTreeMap<Link, Transform>,
    by_child: BTreeMap<EntityId, Link>,
}

impl Links {
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_empty(&self) -> bool {
        self.offsets.is_empty()
    }

    /// Every link with its offset, parents first. Passing them to [`Self::set`] in this order
    /// gives an equal forest.
    pub fn iter(&self) -> impl Iterator<Item = (Link, Transform)> {
        self.offsets.iter().map(|(link, offset)| (*link, *offset))
    }

    pub fn parent(&self, child: EntityId) -> Option<EntityId> {
        Some(self.by_child.get(&child)?.parent)
    }

    /// A child's parent and offset.
    pub fn get(&self, child: EntityId) -> Option<(EntityId, Transform)> {
        let link = self.by_child.get(&child)?;
        Some((link.parent, self.offsets[link]))
    }

    pub fn depth(&self, entity: EntityId) -> u8 {
        self.by_child.get(&entity).map_or(0, |link| link.depth)
    }

    pub fn children(&self, parent: EntityId) -> impl Iterator<Item = EntityId> {
        let depth = self.depth(parent) + 1;
        let child = EntityId::default();
        let from = self.offsets.range(
            Link {
                depth,
                parent,
                child,
            }..,
        );
        from.map_while(move |(link, _)| (link.parent == parent).then_some(link.child))
    }

    /// The first entity at or above `entity` that is no child in this forest.
    pub fn root(&self, entity: EntityId) -> EntityId {
        self.parent(entity)
            .map_or(entity, |parent| self.root(parent))
    }

    /// The length of the longest chain below an entity.
    pub fn height(&self, entity: EntityId) -> u8 {
        let below = self.children(entity).map(|child| self.height(child) + 1);
        below.max().unwrap_or(0)
    }

    /// Gives `child` a parent and an offset, or none. The caller rules out cycles and chains that
    /// are too deep.
    pub fn set(&mut self, child: EntityId, to: Option<(EntityId, Transform)>) {
        static REVISIONS: AtomicU64 = AtomicU64::new(1);
        if self.parent(child) != to.map(|(parent, _)| parent) {
            self.revision = REVISIONS.fetch_add(1, Relaxed);
        }
        let depth = to.map_or(0, |(parent, _)| self.depth(parent) + 1);
        let moves = depth != self.depth(child);
        let below: Vec<EntityId> = self.children(child).take_while(|_| moves).collect();
        if let Some(link) = self.by_child.remove(&child) {
            self.offsets.remove(&link);
        }
        if let Some((parent, offset)) = to {
            let link = Link {
                depth,
                parent,
                child,
            };
            self.by_child.insert(child, link);
            self.offsets.insert(link, offset);
        }
        for next in below {
            let offset = self.offsets[&self.by_child[&next]];
            self.set(next, Some((child, offset)));
        }
    }

    /// An empty forest leaves no trace.
    pub fn hash_into(&self, digest: &mut Digest) {
        for (link, offset) in self.iter() {
            let mut words = [0; 2 * EntityId::WORDS + Transform::WORDS];
            let mut put = |at: usize, word| words[at] = word;
            [link.parent, link.child].to_words(0, &mut put);
            offset.to_words(2 * EntityId::WORDS, &mut put);
            digest.add_words(&words);
        }
    }
}
