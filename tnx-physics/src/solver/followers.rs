//! Keeps attached bodies with the character or the dynamic body that carries them, within the step.

use tnx::Transform;
use tnx::physics_backend::compose;

use super::bodies::can_steer;
use super::step::Step;
use crate::jolt::{NO_BODY, Pose};
use crate::state::Mounted;

impl Step<'_> {
    /// Lists the attached colliders anew, after bodies have come or gone.
    pub(super) fn find_mounted(&mut self) {
        let is_attached = |index: &&u32| {
            (self.next.bodies.get(**index)).is_some_and(|body| body.declared.mount.is_some())
        };
        let mut candidates: Vec<u32> = self.edited.iter().filter(is_attached).copied().collect();
        candidates.extend(self.next.mounted.iter().map(|own| own.index));
        if !candidates.is_empty() {
            let directory = self.directory.follow(&self.next.bodies);
            (self.next).find_mounted(candidates.into_iter(), |entity| directory.index_of(entity));
        }
    }

    /// The followers of characters, or else those of dynamic bodies.
    fn followers(&self, of_characters: bool) -> Vec<Mounted> {
        let is_wanted = |own: &Mounted| {
            let carrier = self.next.live(own.carrier);
            carrier.is_some_and(|body| body.declared.character.is_some() == of_characters)
        };
        let carried = (self.next.mounted.iter().copied()).take_while(|own| own.carrier != NO_BODY);
        let follows = |own: &Mounted| {
            self.next
                .live(own.index)
                .is_some_and(|it| !it.declared.is_part())
        };
        carried.filter(follows).filter(is_wanted).collect()
    }

    /// Where a follower belongs, if Jolt has its carrier elsewhere than the record has.
    fn due_place(&mut self, own: Mounted) -> Option<Transform> {
        let carrier = &self.next.live(own.carrier)?.declared;
        let mut pose = Pose::default();
        self.system.save(own.carrier, &mut [0; _], &mut pose);
        let frame = match carrier.character {
            Some(_) => Transform::at(pose.transform().position),
            None => pose.transform(),
        };
        let place = compose(frame, self.next.live(own.index)?.declared.mount?.offset);
        (frame != carrier.transform && Pose::of(place).is_in_range()).then_some(place)
    }

    /// Sets followers moving, so that they push what is in their way. Characters have walked by now.
    pub(super) fn steer_followers(&mut self) {
        for own in self.followers(true) {
            let Some(place) = self.due_place(own) else {
                continue;
            };
            let (mut from, to) = (Pose::default(), Pose::of(place));
            self.system.save(own.index, &mut [0; _], &mut from);
            let body = self.next.bodies.get_mut(own.index).expect("it is live");
            body.declared.transform = place;
            if body.declared.is_steered() && can_steer(&from, &to, self.dt) {
                self.system.steer(own.index, &to);
            } else {
                self.system.place(own.index, &to);
            }
            self.system.wake(own.index);
            self.edited.push(own.index);
        }
        self.edited.sort_unstable();
        self.edited.dedup();
        let followers = self.followers(false);
        let awake = (!followers.is_empty()).then(|| self.system.awake(false));
        for own in followers {
            if (awake.iter()).any(|awake| awake.binary_search(&own.carrier).is_ok()) {
                self.system.move_with(own.index, own.carrier);
                self.system.wake(own.index);
            }
        }
    }

    /// Puts the followers of dynamic bodies exactly where the step has taken those.
    pub(super) fn place_followers(&mut self, simulated: &mut Vec<u32>) {
        let count = simulated.len();
        for own in self.followers(false) {
            if simulated[..count].binary_search(&own.carrier).is_ok() {
                let place = self.due_place(own);
                let body = self.next.bodies.get_mut(own.index).expect("it is live");
                body.declared.transform = place.unwrap_or(body.declared.transform);
                self.system.place(own.index, &body.declared.pose());
                self.system.wake(own.index);
                simulated.push(own.index);
            }
        }
        if simulated.len() > count {
            simulated.sort_unstable();
            simulated.dedup();
        }
    }
}
