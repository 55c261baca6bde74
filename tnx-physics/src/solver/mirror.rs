//! Jolt as a working copy of a state. It is made on first use, and is brought to another state only
//! when a step or a query needs that, at the cost of what differs.

use std::sync::Arc;

use tnx::physics_backend::Settings;

use crate::jolt::{Pose, Room, System};
use crate::state::{Body, JointRecord, State, contact_room, contacts};

/// The room for bodies that a system has at least.
const MIN_BODY_ROOM: u32 = 1024;

/// Attached bodies, and where their entities have gone since the last step.
pub(crate) type Displaced = Arc<[(u32, Pose)]>;

#[derive(Default)]
pub(crate) struct Mirror {
    pub settings: Settings,
    system: Option<System>,
    /// The state whose bodies and joints the system has.
    shown: Arc<State>,
    /// Whether it has that state's contacts too.
    has_contacts: bool,
    /// The bodies that it has elsewhere than that state, for queries.
    displaced: Displaced,
}

/// Gives a system these joints, in place of any that it has.
pub(super) fn install_joints(system: &mut System, records: &[JointRecord]) {
    system.clear_joints();
    records
        .iter()
        .filter_map(JointRecord::spec)
        .for_each(|spec| system.add_joint(&spec));
    load_joints(system, records);
}

pub(super) fn load_joints(system: &mut System, records: &[JointRecord]) {
    for (at, record) in records
        .iter()
        .filter(|record| record.link.is_some())
        .enumerate()
    {
        system.load_joint(at, &record.jolt);
    }
}

/// Whether Jolt would make the same body of both.
pub(super) fn is_same_build(a: &Body, b: &Body) -> bool {
    let build = |body: &Body| {
        (
            (body.entity, body.sequence, body.parts_hash),
            body.declared.mount,
            body.declared.collider,
            body.declared.rigid,
            body.declared.character,
        )
    };
    build(a) == build(b) || a.spec().is_some_and(|spec| Some(spec) == b.spec())
}

fn bring(system: &mut System, from: &State, to: &State) {
    let mut gone = Vec::new();
    let mut changed = Vec::new();
    from.bodies.compare(&to.bodies, |index, bodies| {
        match bodies.map(|body| body.filter(|body| body.is_live)) {
            [Some(old), Some(new)] if is_same_build(old, new) => {
                changed.extend((old.jolt != new.jolt).then_some((index, new, false)));
            }
            [old, new] => {
                gone.extend(old.map(|_| index));
                changed.extend(new.map(|new| (index, new, true)));
            }
        }
    });
    let has_lost_joints = system.destroy(&gone);
    for (index, body, is_new) in changed {
        if let Some(spec) = is_new.then(|| body.spec()).flatten() {
            system.create(index, &spec, &body.declared.pose(), &to.parts(index));
        }
        system.load(index, &body.jolt);
    }
    system.commit();

    let grip = |record: &JointRecord| (record.joint, record.link);
    if has_lost_joints || !from.joints.iter().map(grip).eq(to.joints.iter().map(grip)) {
        install_joints(system, &to.joints);
    } else {
        load_joints(system, &to.joints);
    }
}

impl Mirror {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            ..Self::default()
        }
    }

    /// Makes sure that Jolt has just this room for contacts, and at least this for bodies.
    pub(super) fn make_room(&mut self, room: Room) {
        let fits = |own: Room| own.contacts == room.contacts && own.bodies >= room.bodies;
        if !self.system.as_ref().is_some_and(|system| fits(system.room)) {
            self.copy_contacts_out();
            self.discard();
            let bodies = room.bodies.max(MIN_BODY_ROOM).next_power_of_two();
            let room = Room { bodies, ..room };
            self.system = Some(System::new(&self.settings, room));
        }
    }

    /// Jolt, with the bodies and joints of `state`, and the room that was last made.
    pub(super) fn showing(&mut self, state: &Arc<State>) -> &mut System {
        let system = self.system.as_mut().expect("room has been made");
        for (index, _) in std::mem::take(&mut self.displaced).iter() {
            if let Some(body) = self.shown.live(*index) {
                system.load(*index, &body.jolt);
            }
        }
        if !Arc::ptr_eq(&self.shown, state) {
            bring(system, &self.shown, state);
            (self.shown, self.has_contacts) = (Arc::clone(state), false);
        }
        system
    }

    /// Jolt as queries see it.
    pub fn for_queries(&mut self, state: &Arc<State>, displaced: &Displaced) -> &mut System {
        self.make_room(Room {
            bodies: state.end.min(self.settings.max_bodies),
            contacts: contact_room(&self.settings, state.growth),
        });
        if !Arc::ptr_eq(&self.shown, state) || !Arc::ptr_eq(&self.displaced, displaced) {
            let system = self.showing(state);
            (displaced.iter()).for_each(|(index, pose)| system.place(*index, pose));
            self.displaced = Arc::clone(displaced);
        }
        self.system.as_mut().expect("room has been made")
    }

    /// Whether Jolt has the contacts of `state`.
    pub(super) fn has_contacts_of(&self, state: &Arc<State>) -> bool {
        self.has_contacts && Arc::ptr_eq(&self.shown, state)
    }

    /// Notes that a step has taken Jolt to `state`. If that has contacts already, Jolt has only some.
    pub(super) fn has_reached(&mut self, state: &Arc<State>) {
        (self.shown, self.has_contacts) = (Arc::clone(state), state.contacts.get().is_none());
    }

    /// Completes the state that Jolt has reached, so that it can be returned to or written out.
    pub fn copy_contacts_out(&mut self) {
        if let Some(system) = self.system.as_mut().filter(|_| self.has_contacts) {
            self.shown
                .contacts
                .get_or_init(|| contacts::without_swept(system.save_contacts()));
        }
    }

    /// Drops Jolt, whatever it holds.
    pub fn discard(&mut self) {
        *self = Self::new(self.settings);
    }
}
