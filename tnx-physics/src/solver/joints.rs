//! Keeps joints and their bodies together. A joint that lacks a body waits until it has both.

use std::collections::BTreeMap;
use std::sync::Arc;

use tnx::{EntityId, Transform};

use super::mirror::install_joints;
use super::step::{DeclaredJoint, Step};
use crate::events::{JointBroken, Report};
use crate::jolt::NO_BODY;
use crate::limits::Checked;
use crate::state::{JointRecord, Link, Mount};

impl Step<'_> {
    pub(super) fn edit_joints(&mut self, edits: &[(EntityId, Option<DeclaredJoint>)]) {
        let has_body_edits =
            !self.edited.is_empty() || self.next.bodies.len() != self.before.bodies.len();
        if edits.is_empty() && (self.before.joints.is_empty() || !has_body_edits) {
            return;
        }
        let mut records: BTreeMap<_, _> = self
            .before
            .joints
            .iter()
            .map(|record| (record.entity, *record))
            .collect();
        for &(entity, joint) in edits {
            let old = records.remove(&entity);
            self.wake_ends(old.and_then(|record| record.link));
            let Some((joint, breakable)) = joint else {
                continue;
            };
            let kept = old.filter(|old| old.joint.has_grip_of(&joint) && joint.check().is_ok());
            let record = JointRecord {
                entity,
                joint,
                breakable,
                ..kept.unwrap_or_default()
            };
            records.insert(entity, record);
        }
        let edited: Vec<EntityId> = edits.iter().map(|(entity, _)| *entity).collect();
        self.relink(records.into_values().collect(), &edited);

        // What hangs from a body that has been moved, changed or removed has to follow.
        let before = self.before;
        for link in before.joints.iter().filter_map(|record| record.link) {
            let has_changed = |index: &u32| {
                self.edited.binary_search(index).is_ok()
                    || *index != NO_BODY && self.next.live(*index).is_none()
            };
            if link.bodies.iter().any(has_changed) {
                self.wake_ends(Some(link));
            }
        }
        let records = Arc::clone(&self.next.joints);
        for record in records
            .iter()
            .filter(|record| edited.binary_search(&record.entity).is_ok())
        {
            // Bodies that arrive with their joint may start asleep.
            self.wake_ends(record.link.filter(|link| {
                link.bodies
                    .iter()
                    .any(|index| before.live(*index).is_some())
            }));
        }
    }

    fn wake_ends(&mut self, link: Option<Link>) {
        for index in link.into_iter().flat_map(|link| link.bodies) {
            self.system.wake(index);
        }
    }

    /// How a joint would take hold of its bodies now.
    fn link(&self, record: &JointRecord) -> Checked<Link> {
        record.joint.check()?;
        let find = |entity: EntityId| {
            let index = self.directory.index_of(entity);
            let (index, body) = (index.and_then(|index| Some((index, self.next.live(index)?))))
                .ok_or_else(|| format!("{entity:?} has been despawned, or has no body"))?;
            let part = body.declared.mount.filter(|_| body.declared.is_part());
            if let Some(Mount { root, .. }) = part {
                return Err(format!(
                    "{entity:?} is a part of {root:?}: tie that instead"
                ));
            }
            Ok((index, body.declared.pose().transform()))
        };
        let body = find(record.joint.body.unwrap_or(record.entity))?;
        let other = record
            .joint
            .other
            .map_or(Ok((NO_BODY, Transform::default())), find)?;
        if body.0 == other.0 {
            return Err("it ties a body to itself".to_owned());
        }
        Ok(Link::between(
            &record.joint,
            [body.0, other.0],
            [body.1, other.1],
        ))
    }

    /// Whether a link's indices are still its joint's bodies.
    fn holds(&self, record: &JointRecord, link: &Link) -> bool {
        let entities = [
            Some(record.joint.body.unwrap_or(record.entity)),
            record.joint.other,
        ];
        let body = |index| {
            self.next
                .live(index)
                .filter(|body| !body.declared.is_part())
        };
        link.bodies.map(|index| Some(body(index)?.entity)) == entities
    }

    /// Makes `ties` the joints, each linked if it can be. Those in `edited` say why if they cannot.
    pub(super) fn relink(&mut self, mut records: Vec<JointRecord>, edited: &[EntityId]) {
        self.directory.follow(&self.next.bodies);
        for record in &mut records {
            let entity = record.entity;
            match record.link {
                Some(link) if self.holds(record, &link) => {}
                Some(_) => {
                    (record.link, record.jolt) = (None, [0; _]);
                    self.reports.push(Report::Broken(JointBroken { entity }));
                }
                None if record.is_broken => {}
                None => match self.link(record) {
                    Ok(link) => record.link = Some(link),
                    Err(why) if edited.binary_search(&entity).is_ok() => {
                        self.reports.push(Report::Fault(format!(
                            "the joint of {entity:?} holds nothing: {why}"
                        )));
                    }
                    Err(_) => {}
                },
            }
        }
        if std::mem::take(&mut self.has_lost_joints) || records != *self.next.joints {
            install_joints(self.system, &records);
            self.next.joints = Arc::new(records);
        }
    }

    /// Records each joint's impulses, and breaks those that the `simulated` bodies have overloaded.
    pub(super) fn save_joints(&mut self, simulated: &[u32]) {
        if self.next.joints.is_empty() {
            return;
        }
        let records = Arc::make_mut(&mut self.next.joints);
        let mut has_broken = false;
        for (at, record) in records
            .iter_mut()
            .filter(|record| record.link.is_some())
            .enumerate()
        {
            self.system.save_joint(at, &mut record.jolt);
            if !record.is_tame() {
                record.jolt = [0; _];
                self.system.load_joint(at, &record.jolt);
            }
            let has_moved = |link: Link| {
                link.bodies
                    .iter()
                    .any(|it| simulated.binary_search(it).is_ok())
            };
            if record.is_overloaded(self.dt) && record.link.is_some_and(has_moved) {
                (record.link, record.is_broken, has_broken) = (None, true, true);
                let entity = record.entity;
                self.reports.push(Report::Broken(JointBroken { entity }));
            }
        }
        if has_broken {
            install_joints(self.system, records);
        }
    }
}
