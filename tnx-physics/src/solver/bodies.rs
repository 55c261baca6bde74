//! Takes the game's edits to bodies into Jolt: spawns, despawns, teleports, requests and changes.

use tnx::{EntityId, TICK_RATE};

use super::Step;
use crate::events::{BodyLost, News};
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
    declared: &'a Declared,
    spec: BodySpec,
    /// Whether Jolt's body goes on: with its state, and with all of itself.
    keeps_state: bool,
    keeps_body: bool,
}

fn can_steer(from: &Pose, to: &Pose, dt: f32) -> bool {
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
    let (reach, turn) = (MAX_STEERED_SPEED * dt, (MAX_STEERED_SPIN * dt).min(2.0));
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
        let (mut changes, mut free) = (Vec::new(), 0);
        for ((entity, declared), known) in edits.iter().zip(known) {
            let Some(declared) = declared else { continue };
            let kept = known.filter(|index| before.live(*index).is_some());
            let index = kept.unwrap_or_else(|| {
                free = self.next.bodies.free_from(free);
                free
            });
            let was = known.and_then(|index| before.bodies.get(index));
            let change = self.plan(index, *entity, declared, was);
            gone.extend(kept.filter(|_| change.as_ref().is_none_or(|change| !change.keeps_body)));
            changes.extend(change);
            self.edited.push(index);
        }
        self.edited.sort_unstable();

        gone.iter()
            .for_each(|index| self.system.wake_around(*index));
        self.has_lost_joints |= self.system.destroy(&gone);
        changes.sort_unstable_by_key(|change| change.index);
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

    /// Records an edited body, and says what Jolt has to do for it. One that is refused gets news.
    fn plan(
        &mut self,
        index: u32,
        entity: EntityId,
        declared: &'a Declared,
        was: Option<&'a Body>,
    ) -> Option<Change<'a>> {
        let old = was.filter(|body| body.is_live);
        let is_upright = |own: &Declared| own.rigid.is_some_and(|rigid| rigid.upright);
        let keeps_state = old.is_some_and(|Body { declared: old, .. }| {
            old.collider.has_form_of(&declared.collider)
                && (old.motion(), is_upright(old)) == (declared.motion(), is_upright(declared))
        });
        let tenant = self.before.bodies.get(index);
        let sequence = tenant.map_or(0, |body| body.sequence.wrapping_add(u8::from(!keeps_state)));
        let mut body = Body::absent(entity, *declared, sequence);
        let limit = self.settings.max_bodies;
        let spec = declared.spec(sequence).and_then(|spec| {
            (index < limit).then_some(spec).ok_or_else(|| {
                format!("the world holds its limit of {limit}: raise `max_bodies` on the builder")
            })
        });
        let spec = match spec {
            Ok(spec) if declared.pose().is_in_range() => Some(spec),
            Ok(_) => {
                if was.is_none_or(|body| body.declared.pose().is_in_range()) {
                    self.news.push(News::Lost(BodyLost { entity }));
                }
                None
            }
            Err(why) => {
                self.news
                    .push(News::Fault(format!("{entity:?} has no body: {why}")));
                None
            }
        };
        if spec.is_some() {
            body.is_live = true;
            body.geometry_hash = declared.geometry_hash();
            body.declared.rigid = declared.rigid.map(|rigid| rigid.served());
        }
        self.next.bodies.set(index, Some(body));
        Some(Change {
            index,
            old,
            declared,
            spec: spec?,
            keeps_state,
            keeps_body: keeps_state && old.and_then(Body::spec) == spec,
        })
    }

    fn create(&mut self, change: &Change<'_>) {
        let index = change.index;
        self.system
            .create(index, &change.spec, &change.declared.pose());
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
        let (index, declared, pose) = (change.index, change.declared, change.declared.pose());
        let from = change
            .old
            .filter(|_| change.keeps_state)
            .map(|old| old.declared.pose());
        let is_steered = change.spec.motion == Motion::Kinematic && declared.character.is_none();
        let dt = self.settings.divisor as f32 / TICK_RATE as f32;
        match from {
            Some(from)
                if is_steered && self.moves && from != pose && can_steer(&from, &pose, dt) =>
            {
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
            if !change.keeps_body {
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
