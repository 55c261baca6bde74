//! Smooth motion on screen. A body's `Transform` jumps once a physics step, so a frame shows it
//! part of the way there, by the ticks since. None of this is simulation state.

use std::collections::BTreeMap;

use super::read_component;
use crate::lanes::Lane;
use crate::present::Interpolation;
use crate::present::publish::Publisher;
use crate::schema::builtin::compose;
use crate::schema::{BLOCK_SLOTS, offset};
use crate::storage::Location;
use crate::{Angle, Context, EntityId, Fixed32, Quat, Transform};

impl Context {
    /// Where to show an entity that is still on its way. What the game has set since stays as it is.
    fn along(&self, interpolation: &Interpolation) -> Option<Transform> {
        let divisor = u64::from(self.physics.settings.divisor);
        let ticks = self.tick().checked_sub(interpolation.tick);
        let ticks = ticks.filter(|ticks| *ticks < divisor)?;
        let part = Fixed32::from_bits(((ticks << Fixed32::FRACTION_BITS) / divisor) as i32);
        let Interpolation { from, to, .. } = interpolation;
        let mut shown = self.transform_of(interpolation.entity)?;
        if shown.position != to.position {
            return None;
        }
        shown.position = from.position.lerp(to.position, part);
        if shown.rotation == to.rotation && from.rotation != to.rotation {
            shown.rotation = from.rotation.lerp(to.rotation, part);
        }
        if interpolation.turn != Angle::ZERO {
            let undone = (-interpolation.turn).lerp(Angle::ZERO, part);
            shown.rotation = Quat::from_rotation_y(undone) * shown.rotation;
        }
        Some(shown)
    }

    fn transform_of(&self, entity: EntityId) -> Option<Transform> {
        read_component(self, entity).ok()
    }

    /// Where an entity is drawn: for a camera that follows it. A body, and whatever is attached to
    /// one, trails its `Transform` by up to a physics step, and moves on every tick. In a tick or a
    /// travel this is the `Transform` itself. It is `None` for a stale handle or a type with none.
    pub fn drawn_transform(&self, entity: impl Into<EntityId>) -> Option<Transform> {
        let entity = entity.into();
        let own = self.transform_of(entity)?;
        let backend = self.physics.backend.as_ref();
        let Some(backend) = backend.filter(|_| !self.runs_on_every_peer()) else {
            return Some(own);
        };
        let Some(parent) = self.parent(entity) else {
            let interpolation = backend.interpolation(entity);
            return interpolation
                .and_then(|interpolation| self.along(&interpolation))
                .or(Some(own));
        };
        let frame = self.transform_of(parent)?;
        let drawn = self.drawn_transform(parent)?;
        let back = frame.rotation.conjugate();
        let offset = Transform {
            position: back * (own.position - frame.position),
            rotation: back * own.rotation,
        };
        Some(if drawn == frame {
            own
        } else {
            compose(drawn, offset)
        })
    }

    /// Every entity that is drawn away from its `Transform`.
    fn interpolated(&self) -> Vec<(EntityId, Transform)> {
        let mut interpolated = Vec::new();
        if let Some(backend) = &self.physics.backend {
            backend.interpolations(&mut |interpolation| {
                interpolated.extend(
                    self.along(&interpolation)
                        .map(|shown| (interpolation.entity, shown)),
                );
            });
        }
        let forests = [&self.sim.links, &self.local.attachments.links];
        if interpolated.is_empty() || forests.iter().all(|links| links.is_empty()) {
            return interpolated;
        }
        let mut interpolated: BTreeMap<_, _> = interpolated.into_iter().collect();
        for (link, offset) in forests.iter().flat_map(|links| links.iter()) {
            if let Some(frame) = interpolated.get(&link.parent) {
                interpolated.insert(link.child, compose(*frame, offset));
            }
        }
        interpolated.into_iter().collect()
    }

    /// Exchanges an entity's `Transform`, unknown to all who watch for changes.
    fn swap_unseen(&mut self, (at, column): (Location, usize), new: &mut Transform) {
        let words = self.entities.store.block_mut(at).words_mut();
        let lane = at.lane();
        let old = Transform::from_words(column, &mut |column| words[offset(column) + lane]);
        new.to_words(column, &mut |column, word| {
            words[offset(column) + lane] = word
        });
        *new = old;
    }

    /// Publishes a frame, with the bodies on their way.
    pub(crate) fn publish_interpolated(&mut self, publisher: &mut Publisher) {
        let drawn = self
            .interpolated()
            .into_iter()
            .filter_map(|(entity, shown)| {
                let at = self.entities.locate_any(entity).ok()?;
                Some((
                    (at, self.entities.store.tables[at.table].drawn?.transform),
                    shown,
                ))
            });
        let mut drawn: Vec<_> = drawn.collect();
        let now = drawn.iter().map(|(target, _)| *target);
        // Those that have arrived since the last frame have changed for the Encoder too.
        for (Location { table, slot }, column) in self.physics.shown.drain(..).chain(now.clone()) {
            if let Some(block) = self.entities.store.tables[table]
                .blocks
                .get_mut(slot / BLOCK_SLOTS)
            {
                block.redraw(column..column + Transform::WORDS, slot % BLOCK_SLOTS);
            }
        }
        self.physics.shown.extend(now);
        drawn
            .iter_mut()
            .for_each(|(target, pose)| self.swap_unseen(*target, pose));
        self.entities
            .store
            .publish(self.clock.tick, &mut self.local.corrections, publisher);
        drawn
            .iter_mut()
            .for_each(|(target, pose)| self.swap_unseen(*target, pose));
    }
}
