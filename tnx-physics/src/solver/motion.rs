//! What comes just before Jolt's step, and the pull just after it. Both visit only what is awake.

use tnx::{Angle, Vec3};

use super::step::Step;
use crate::events::{BodyLost, Report};
use crate::jolt::{Motion, Pose, floats};
use crate::state::Body;
use crate::state::contacts;

impl Step<'_> {
    /// Applies lasting forces, stops the kinematic bodies that nobody has moved, and walks characters.
    /// What a force or a motor drives is kept awake, as Jolt would stop it for being slow.
    pub(super) fn drive(&mut self) {
        let awake = self.system.awake(false);
        let driven = self
            .next
            .joints
            .iter()
            .filter(|record| record.joint.drives());
        for index in driven
            .filter_map(|record| record.link)
            .flat_map(|link| link.bodies)
        {
            if awake.binary_search(&index).is_ok() {
                self.system.wake(index);
            }
        }
        for &index in &awake {
            let Some(declared) = self.next.live(index).map(|body| &body.declared) else {
                continue;
            };
            if declared.is_steered() {
                if self.edited.binary_search(&index).is_err() {
                    self.system
                        .set_velocity(index, Some(&[0.0; 3]), Some(&[0.0; 3]));
                }
            } else if let Some(rigid) = &declared.rigid
                && [rigid.force, rigid.torque] != [Vec3::ZERO; 2]
            {
                self.system
                    .add_force(index, &floats(rigid.force), &floats(rigid.torque));
                self.system.wake(index);
            }
        }
        self.walk_characters();
        self.steer_followers();
        self.system.meet_thin_movers(&awake);
    }

    /// Records the state of every body that may have changed, and removes those that are out of range.
    /// It says whether there were any.
    pub(super) fn pull(&mut self, simulated: &[u32]) -> bool {
        let mut pose = Pose::default();
        for index in self
            .edited
            .iter()
            .filter(|index| simulated.binary_search(index).is_err())
        {
            if let Some(body) = self.next.bodies.get_mut(*index).filter(|body| body.is_live) {
                self.system.save(*index, &mut body.jolt, &mut pose);
            }
        }
        let mut lost = Vec::new();
        self.next.origins.reserve(simulated.len());
        self.next.awake.reserve(simulated.len());
        for &index in simulated {
            let Some(body) = self.next.bodies.get_mut(index) else {
                continue;
            };
            self.system.save(index, &mut body.jolt, &mut pose);
            let origin = body.declared.transform;
            let reached = pose.transform();
            if body.declared.character.is_some() {
                body.declared.transform.position = reached.position;
            } else if body.declared.motion() == Motion::Dynamic {
                body.declared.transform = reached;
            }
            if !pose.is_in_range() {
                if pose
                    .position
                    .iter()
                    .chain(&pose.rotation)
                    .any(|part| !part.is_finite())
                {
                    body.declared.transform = origin;
                }
                *body = Body::absent(body.entity, body.declared, body.sequence);
                self.reports.push(Report::Lost(BodyLost {
                    entity: body.entity,
                }));
                lost.push(index);
                continue;
            }
            self.next.awake.extend(body.is_awake().then_some(index));
            // Jolt finds a sensor only where a step starts.
            if body.declared.is_steered() {
                let travel = body.velocity().map(|speed| speed * self.dt);
                self.system.sweep_sensors(index, &travel);
            } else if body.declared.rigid.is_none_or(|rigid| rigid.continuous) {
                let travel = floats(body.declared.transform.position - origin.position);
                self.system.sweep_sensors(index, &travel);
            }
            if body.declared.transform != origin || body.turn != Angle::ZERO {
                self.next.origins.push((index, origin));
            }
        }
        if !lost.is_empty() {
            self.drop_contacts_of(&lost);
            self.has_lost_joints |= self.system.destroy(&lost);
            self.system.commit();
            self.next
                .characters
                .retain(|index| lost.binary_search(index).is_err());
            self.find_mounted();
            self.relink(self.next.joints.to_vec(), &[]);
        }
        !lost.is_empty()
    }

    /// The contacts of a body that has blown up hold NaN, which no file may.
    fn drop_contacts_of(&mut self, lost: &[u32]) {
        let merged = self.next.contacts.take();
        let words = (merged.as_deref()).unwrap_or_else(|| self.system.save_contacts());
        let is_lost = |body: &u32| lost.binary_search(body).is_ok();
        let kept = contacts::pairs(words).filter(|pair| !pair.bodies().iter().any(is_lost));
        self.next.contacts = contacts::of(&kept.collect::<Vec<_>>()).into();
    }
}
