//! Jolt as a working copy of a state. It is made on first use, and is brought to another state only
//! when a step or a query needs that, at the cost of what differs.

use std::sync::Arc;

use tnx::participant::Settings;

use crate::jolt::{Started, System};
use crate::state::{Body, State, Tie};

pub(crate) struct Mirror {
    pub settings: Settings,
    started: Started,
    system: Option<System>,
    /// The state whose bodies and joints the system has.
    shown: Arc<State>,
    /// Whether it has that state's contacts too.
    has_contacts: bool,
}

/// Gives a system these joints, in place of any that it has.
pub(super) fn install_joints(system: &mut System, ties: &[Tie]) {
    system.clear_joints();
    ties.iter()
        .filter_map(Tie::spec)
        .for_each(|spec| system.add_joint(&spec));
    load_joints(system, ties);
}

pub(super) fn load_joints(system: &mut System, ties: &[Tie]) {
    for (at, tie) in ties.iter().filter(|tie| tie.link.is_some()).enumerate() {
        system.load_joint(at, &tie.jolt);
    }
}

/// Whether Jolt would make the same body of both.
pub(super) fn is_same_build(a: &Body, b: &Body) -> bool {
    let build = |body: &Body| {
        (
            body.sequence,
            body.declared.collider,
            body.declared.rigid,
            body.declared.character,
        )
    };
    build(a) == build(b) || a.spec() == b.spec()
}

fn bring(system: &mut System, from: &State, to: &State) {
    let (mut gone, mut changed) = (Vec::new(), Vec::new());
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
            system.create(index, &spec, &body.declared.pose());
        }
        system.load(index, &body.jolt);
    }
    system.commit();

    let grip = |tie: &Tie| (tie.joint, tie.link);
    if has_lost_joints || !from.joints.iter().map(grip).eq(to.joints.iter().map(grip)) {
        install_joints(system, &to.joints);
    } else {
        load_joints(system, &to.joints);
    }
}

impl Mirror {
    pub fn new(started: Started, settings: Settings) -> Self {
        Self {
            settings,
            started,
            system: None,
            shown: Arc::default(),
            has_contacts: false,
        }
    }

    /// Jolt, with the bodies and joints of `state`.
    pub fn showing(&mut self, state: &Arc<State>) -> &mut System {
        let system = self
            .system
            .get_or_insert_with(|| System::new(self.started, &self.settings));
        if !Arc::ptr_eq(&self.shown, state) {
            bring(system, &self.shown, state);
            (self.shown, self.has_contacts) = (Arc::clone(state), false);
        }
        system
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
                .get_or_init(|| system.save_contacts().into());
        }
    }

    /// Drops Jolt, whatever it holds.
    pub fn discard(&mut self) {
        *self = Self::new(self.started, self.settings);
    }
}
