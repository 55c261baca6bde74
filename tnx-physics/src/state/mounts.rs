//! The colliders that are attached to something: parts of a body, and bodies that follow.

use std::sync::Arc;

use tnx::EntityId;
use tnx::physics_backend::{Lane, hash_words};

use super::{Body, Mounted, State};
use crate::jolt::{NO_BODY, Part, Pose};

impl State {
    /// Lists those of `candidates` that are attached.
    pub fn find_mounted(
        &mut self,
        candidates: impl Iterator<Item = u32>,
        index_of: impl Fn(EntityId) -> Option<u32>,
    ) {
        let mounted = candidates.filter_map(|index| {
            let body = self.bodies.get(index)?;
            let carries = |root: &u32| {
                body.is_live && (self.live(*root)).is_some_and(|root| root.declared.is_free())
            };
            let carrier = index_of(body.declared.mount?.root).filter(carries);
            let carrier = carrier.unwrap_or(NO_BODY);
            Some(Mounted { carrier, index })
        });
        let mut mounted: Vec<_> = mounted.collect();
        mounted.sort_unstable();
        mounted.dedup();
        if mounted != *self.mounted {
            self.mounted = Arc::new(mounted);
        }
    }

    /// The attached colliders that are live, and either parts or not.
    pub fn attached(&self, are_parts: bool) -> impl Iterator<Item = (Mounted, &Body)> {
        let live = (self.mounted.iter()).filter_map(|own| Some((*own, self.live(own.index)?)));
        live.filter(move |(_, body)| body.declared.is_part() == are_parts)
    }

    fn parts_of(&self, carrier: u32) -> impl Iterator<Item = (u32, &Body)> {
        let first = self.mounted.partition_point(|own| own.carrier < carrier);
        let own = self.mounted[first..].iter();
        let own = own.map_while(move |own| (own.carrier == carrier).then_some(own.index));
        (own.filter_map(|index| Some((index, self.live(index)?))))
            .filter(|(_, body)| body.declared.is_part())
    }

    /// A body's other shapes, for Jolt.
    pub fn parts(&self, carrier: u32) -> Vec<Part> {
        let parts = self.parts_of(carrier).filter_map(|(index, body)| {
            Some(Part {
                spec: body.checked_spec().ok()?,
                offset: Pose::of(body.declared.mount?.offset),
                index,
            })
        });
        parts.collect()
    }

    /// The hash of all that makes those, or 0 if there are none.
    pub fn parts_hash(&self, carrier: u32) -> u64 {
        let mut words = Vec::new();
        for (index, body) in self.parts_of(carrier) {
            let start = words.len() + 1;
            words.resize(start + EntityId::WORDS + super::Declared::WORDS, index);
            let mut put = |at: usize, word| words[at] = word;
            body.entity.to_words(start, &mut put);
            body.declared.to_words(start + EntityId::WORDS, &mut put);
        }
        if words.is_empty() {
            0
        } else {
            hash_words(&words)
        }
    }

    /// Finds the body that a collider belongs to: its own, unless it is a part.
    pub fn body_of_collider(&self) -> impl Fn(u32) -> u32 + use<> {
        let parts = self.attached(true).map(|(own, _)| (own.index, own.carrier));
        let carriers: std::collections::BTreeMap<_, _> = parts.collect();
        move |index| *carriers.get(&index).unwrap_or(&index)
    }
}
