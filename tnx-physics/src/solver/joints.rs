//! Keeps joints and their bodies together. A joint that lacks a body waits until it has both.

use std::collections::BTreeMap;
use std::sync::Arc;

use tnx::{EntityId, Transform};

use super::mirror::install_joints;
use super::{DeclaredJoint, Step};
use crate::components::Checked;
use crate::events::{JointBroken, News};
use crate::jolt::NO_BODY;
use crate::state::{Link, Mount, Tie};

impl Step<'_> {
    pub(super) fn edit_joints(&mut self, edits: &[(EntityId, Option<DeclaredJoint>)]) {
        let has_body_edits =
            !self.edited.is_empty() || self.next.bodies.len() != self.before.bodies.len();
        if edits.is_empty() && (self.before.joints.is_empty() || !has_body_edits) {
            return;
        }
        let mut ties: BTreeMap<_, _> = self
            .before
            .joints
            .iter()
            .map(|tie| (tie.entity, *tie))
            .collect();
        for &(entity, joint) in edits {
            let old = ties.remove(&entity);
            self.wake_ends(old.and_then(|tie| tie.link));
            let Some((joint, breakable)) = joint else {
                continue;
            };
            let kept = old.filter(|old| old.joint.has_grip_of(&joint) && joint.check().is_ok());
            let (link, jolt) = kept.map_or((None, [0; _]), |old| (old.link, old.jolt));
            ties.insert(
                entity,
                Tie {
                    entity,
                    joint,
                    link,
                    jolt,
                    breakable,
                    is_broken: kept.is_some_and(|old| old.is_broken),
                },
            );
        }
        let edited: Vec<EntityId> = edits.iter().map(|(entity, _)| *entity).collect();
        self.relink(ties.into_values().collect(), &edited);

        // What hangs from a body that has been moved, changed or removed has to follow.
        let before = self.before;
        for link in before.joints.iter().filter_map(|tie| tie.link) {
            let has_changed = |index: &u32| {
                self.edited.binary_search(index).is_ok()
                    || *index != NO_BODY && self.next.live(*index).is_none()
            };
            if link.bodies.iter().any(has_changed) {
                self.wake_ends(Some(link));
            }
        }
        let ties = Arc::clone(&self.next.joints);
        for tie in ties
            .iter()
            .filter(|tie| edited.binary_search(&tie.entity).is_ok())
        {
            // Bodies that arrive with their joint may start asleep.
            self.wake_ends(tie.link.filter(|link| {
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
    fn link(&self, tie: &Tie) -> Checked<Link> {
        tie.joint.check()?;
        let find = |entity: EntityId| {
            let found = self.directory.index_of(entity).and_then(|index| {
                Some((index, self.next.live(index)?.declared.pose().transform()))
            });
            let found =
                found.ok_or_else(|| format!("{entity:?} has been despawned, or has no body"))?;
            match self.next.live(found.0).and_then(|body| body.declared.mount) {
                Some(Mount {
                    root,
                    is_part: true,
                    ..
                }) => Err(format!(
                    "{entity:?} is a part of {root:?}: tie that instead"
                )),
                _ => Ok(found),
            }
        };
        let body = find(tie.joint.body.unwrap_or(tie.entity))?;
        let other = tie
            .joint
            .other
            .map_or(Ok((NO_BODY, Transform::default())), find)?;
        if body.0 == other.0 {
            return Err("it ties a body to itself".to_owned());
        }
        Ok(Link::between(
            &tie.joint,
            [body.0, other.0],
            [body.1, other.1],
        ))
    }

    /// Whether a link's indices are still its joint's bodies.
    fn holds(&self, tie: &Tie, link: &Link) -> bool {
        let entities = [Some(tie.joint.body.unwrap_or(tie.entity)), tie.joint.other];
        let body = |index| {
            self.next
                .live(index)
                .filter(|body| !body.declared.is_part())
        };
        link.bodies.map(|index| Some(body(index)?.entity)) == entities
    }

    /// Makes `ties` the joints, each linked if it can be. Those in `edited` say why if they cannot.
    pub(super) fn relink(&mut self, mut ties: Vec<Tie>, edited: &[EntityId]) {
        self.directory.follow(&self.next.bodies);
        for tie in &mut ties {
            let entity = tie.entity;
            match tie.link {
                Some(link) if self.holds(tie, &link) => {}
                Some(_) => {
                    (tie.link, tie.jolt) = (None, [0; _]);
                    self.news.push(News::Broken(JointBroken { entity }));
                }
                None if tie.is_broken => {}
                None => match self.link(tie) {
                    Ok(link) => tie.link = Some(link),
                    Err(why) if edited.binary_search(&entity).is_ok() => {
                        self.news.push(News::Fault(format!(
                            "the joint of {entity:?} holds nothing: {why}"
                        )));
                    }
                    Err(_) => {}
                },
            }
        }
        if std::mem::take(&mut self.has_lost_joints) || ties != *self.next.joints {
            install_joints(self.system, &ties);
            self.next.joints = Arc::new(ties);
        }
    }

    /// Records each joint's impulses, and breaks those that the `stirred` bodies have overloaded.
    pub(super) fn save_joints(&mut self, stirred: &[u32]) {
        if self.next.joints.is_empty() {
            return;
        }
        let ties = Arc::make_mut(&mut self.next.joints);
        let mut has_broken = false;
        for (at, tie) in ties.iter_mut().filter(|tie| tie.link.is_some()).enumerate() {
            self.system.save_joint(at, &mut tie.jolt);
            if !tie.is_tame() {
                tie.jolt = [0; _];
                self.system.load_joint(at, &tie.jolt);
            }
            let has_moved = |link: Link| {
                link.bodies
                    .iter()
                    .any(|it| stirred.binary_search(it).is_ok())
            };
            if tie.is_overloaded(self.dt) && tie.link.is_some_and(has_moved) {
                (tie.link, tie.is_broken, has_broken) = (None, true, true);
                let entity = tie.entity;
                self.news.push(News::Broken(JointBroken { entity }));
            }
        }
        if has_broken {
            install_joints(self.system, ties);
        }
    }
}
