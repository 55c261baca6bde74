//! Takes the game's edits to bodies into Jolt: spawns, despawns, teleports, requests and changes.

use std::collections::BTreeMap;

use tnx::EntityId;

use super::step::Step;
use crate::events::{BodyLost, Report};
use crate::jolt::{BodySpec, Motion, Pose, floats};
use crate::state::{Body, Declared};

/// A kinematic body that would move or turn faster than this, each second, is teleported.
const MAX_STEERED_SPEED: f32 = 256.0;
const MAX_STEERED_SPIN: f32 = 40.0;

/// A body that is to be live after its edit.
struct Change<'a> {
    index: u32,
    /// The body that it was, if Jolt had one.
    old: Option<&'a Body>,
    declared: Declared,
    spec: BodySpec,
    /// Whether Jolt's body goes on: with its state, and with all of itself.
    keeps_state: bool,
    keeps_body: bool,
}

pub(super) fn can_steer(from: &Pose, to: &Pose, dt: f32) -> bool {
    let gaps = from
        .position
        .iter()
        .zip(to.position)
        .map(|(a, b)| (a - b) * (a - b));
    let cosine: f32 = from
        .rotation
        .iter()
        .zip(to.rotation)
        .map(|(a, b)| a * b)
        .sum();
    let reach = MAX_STEERED_SPEED * dt;
    let turn = (MAX_STEERED_SPIN * dt).min(2.0);
    gaps.sum::<f32>() <= reach * reach && 1.0 - cosine.abs() <= turn * turn / 8.0
}

impl<'a> Step<'a> {
    pub(super) fn edit_bodies(&mut self, edits: &'a [(EntityId, Option<Declared>)]) {
        if edits.is_empty() {
            return;
        }
        let before = self.before;
        let directory = self.directory.follow(&before.bodies);
        let known: Vec<_> = edits
            .iter()
            .map(|(entity, _)| directory.index_of(*entity))
            .collect();

        // Every index that comes free does so before any is taken.
        let mut gone = Vec::new();
        for ((_, declared), index) in edits.iter().zip(&known) {
            if let Some(index) =
                index.filter(|index| declared.is_none() || before.live(*index).is_none())
            {
                gone.push(index);
                self.next.bodies.set(index, None);
            }
        }
        let mut live = BTreeMap::new();
        let mut free = 0;
        for ((entity, declared), known) in edits.iter().zip(known) {
            let Some(declared) = declared else { continue };
            let kept = known.filter(|index| before.live(*index).is_some());
            let index = kept.unwrap_or_else(|| {
                free = self.next.bodies.free_from(free);
                free
            });
            let was = known.and_then(|index| before.bodies.get(index));
            if self.record(index, *entity, declared, was) {
                live.insert(index, *declared);
            } else {
                gone.extend(kept);
            }
            self.edited.push(index);
        }
        for (index, declared) in self.edit_parts() {
            live.entry(index).or_insert(declared);
            self.edited.push(index);
        }
        self.edited.sort_unstable();
        self.edited.dedup();

        let mut changes = Vec::new();
        for (index, declared) in live {
            let change = self.plan(index, declared);
            if change.as_ref().is_none_or(|change| !change.keeps_body) {
                gone.push(index);
            }
            changes.extend(change);
        }
        gone.iter()
            .for_each(|index| self.system.wake_around(*index));
        self.has_lost_joints |= self.system.destroy(&gone);
        changes
            .iter()
            .filter(|change| !change.keeps_body)
            .for_each(|change| self.create(change));
        self.system.commit();
        changes.iter().for_each(|change| self.serve(change));

        let is_character = |index: &u32| {
            self.next
                .live(*index)
                .is_some_and(|body| body.declared.character.is_some())
        };
        let mut characters: Vec<u32> = before
            .characters
            .iter()
            .chain(&self.edited)
            .copied()
            .filter(is_character)
            .collect();
        characters.sort_unstable();
        characters.dedup();
        self.next.characters = characters;
    }

    /// Records an edited body, and says whether it is live. One that is refused is reported.
    fn record(
        &mut self,
        index: u32,
        entity: EntityId,
        declared: &Declared,
        was: Option<&Body>,
    ) -> bool {
        let sequence = self
            .before
            .bodies
            .get(index)
            .map_or(0, |body| body.sequence.wrapping_add(1));
        let mut body = Body::absent(entity, *declared, sequence);
        let limit = self.settings.max_bodies;
        let refusal = body.checked_spec().err().or_else(|| {
            (index >= limit).then(|| {
                format!("the world holds its `max_bodies` of {limit}, so it waits for room")
            })
        });
        if let Some(why) = refusal {
            self.reports
                .push(Report::Fault(format!("{entity:?} has no body: {why}")));
        } else if declared.pose().is_in_range() {
            body.is_live = true;
            body.geometry_hash = declared.geometry_hash();
            body.declared.rigid = declared.rigid.map(|rigid| rigid.served());
            if let Some(was) = was.filter(|_| declared.character.is_some()) {
                body.drift = was.drift;
            }
        } else if was.is_none_or(|body| body.declared.pose().is_in_range()) {
            self.reports.push(Report::Lost(BodyLost { entity }));
        }
        self.next.bodies.set(index, Some(body));
        self.next.end = self.next.end.max(index + 1);
        body.is_live
    }

    /// Finds what is attached to what now, and gives the bodies whose record had other parts.
    fn edit_parts(&mut self) -> Vec<(u32, Declared)> {
        self.find_mounted();
        let mounted = self.before.mounted.iter().chain(self.next.mounted.iter());
        let mut carriers: Vec<u32> = mounted.map(|own| own.carrier).collect();
        carriers.dedup();
        let changed = carriers.into_iter().filter_map(|index| {
            let hash = self.next.parts_hash(index);
            self.next
                .live(index)
                .filter(|body| body.parts_hash != hash)?;
            let body = self.next.bodies.get_mut(index)?;
            body.parts_hash = hash;
            Some((index, body.declared))
        });
        changed.collect()
    }

    /// Says what Jolt has to do for a live record, unless that is a part.
    fn plan(&mut self, index: u32, declared: Declared) -> Option<Change<'a>> {
        let tenant = self.before.bodies.get(index);
        let body = self.next.bodies.get_mut(index)?;
        let old = tenant.filter(|old| old.entity == body.entity && old.spec().is_some());
        let form = |body: &Body| {
            let is_upright = body.declared.rigid.is_some_and(|rigid| rigid.upright);
            (body.declared.motion(), is_upright, body.parts_hash)
        };
        let keeps_state = old.is_some_and(|old| {
            old.declared.collider.has_form_of(&declared.collider) && form(old) == form(body)
        });
        body.sequence = tenant.map_or(0, |old| old.sequence.wrapping_add(u8::from(!keeps_state)));
        let spec = body.spec()?;
        Some(Change {
            index,
            old,
            declared,
            spec,
            keeps_state,
            keeps_body: keeps_state && old.and_then(Body::spec) == Some(spec),
        })
    }

    fn create(&mut self, change: &Change<'_>) {
        let index = change.index;
        self.system.create(
            index,
            &change.spec,
            &change.declared.pose(),
            &self.next.parts(index),
        );
        match change.old {
            Some(old) if change.keeps_state => self.system.load(index, &old.jolt),
            Some(old) if change.spec.motion == Motion::Dynamic => {
                self.system
                    .set_velocity(index, Some(&old.velocity()), Some(&old.spin()));
            }
            _ => {}
        }
        // A body that is awake finds its neighbours by itself.
        if change.spec.motion == Motion::Static {
            self.system.wake_around(index);
        }
    }

    /// Moves a body to where the game has put it, and serves its requests.
    fn serve(&mut self, change: &Change<'_>) {
        let index = change.index;
        let declared = change.declared;
        let pose = change.declared.pose();
        let from = change
            .old
            .filter(|_| change.keeps_state)
            .map(|old| old.declared.pose());
        let is_steered = declared.is_steered();
        match from {
            Some(from) if is_steered && from != pose && can_steer(&from, &pose, self.dt) => {
                self.system.steer(index, &pose);
            }
            Some(from) => {
                if from != pose {
                    self.system.wake_around(index);
                    self.system.place(index, &pose);
                    self.system.wake_around(index);
                }
                if is_steered {
                    self.system
                        .set_velocity(index, Some(&[0.0; 3]), Some(&[0.0; 3]));
                }
            }
            None => {}
        }
        let Some(rigid) = declared.rigid else {
            if !change.keeps_body || is_steered {
                self.system.wake(index);
            }
            return;
        };
        let has_requests = rigid != rigid.served();
        if has_requests && change.spec.motion == Motion::Dynamic {
            let [velocity, spin] = [rigid.new_velocity, rigid.new_spin].map(|new| new.map(floats));
            self.system
                .set_velocity(index, velocity.as_ref(), spin.as_ref());
            self.system.add_impulse(
                index,
                &floats(rigid.impulse),
                &floats(rigid.angular_impulse),
            );
        }
        if change.old.is_some() || has_requests || !rigid.starts_asleep {
            self.system.wake(index);
        }
    }
}
