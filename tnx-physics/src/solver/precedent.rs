//! Runs Jolt for a step: on every body that is awake, or in a replay on those alone that the
//! correction has disturbed. Both ways give the same bits.

use std::sync::Arc;

use tnx::Pool;

use super::mirror::load_joints;
use super::{Outcome, Step};
use crate::jolt::{BodyState, Pose, Touch};
use crate::state::State;
use crate::state::contacts::{self, Pair};

/// With fewer awake bodies than this for each, another thread costs more than it saves.
const BODIES_PER_THREAD: usize = 24;

/// Jolt's bodies just before its step, once edits, forces and characters have had their effect.
#[derive(Default)]
pub(super) struct Start {
    pub before: Arc<State>,
    /// Those that may differ from `before`, in order.
    changed: Vec<(u32, BodyState)>,
}

impl Start {
    pub fn indices(&self) -> impl Iterator<Item = u32> {
        self.changed.iter().map(|(index, _)| *index)
    }

    pub fn of(&self, index: u32) -> Option<&BodyState> {
        match self.changed.binary_search_by_key(&index, |(own, _)| *own) {
            Ok(at) => Some(&self.changed[at].1),
            Err(_) => self.before.live(index).map(|body| &body.jolt),
        }
    }
}

/// An earlier run of the same step.
#[derive(Clone, Copy)]
pub(super) struct Precedent<'a> {
    pub outcome: &'a Outcome,
    pub start: &'a Start,
}

/// What a step of Jolt's has done. All is in order.
#[derive(Default)]
pub(super) struct Moved {
    /// The bodies that were awake at some time.
    pub stirred: Vec<u32>,
    /// Those of them whose results are the precedent's.
    pub kept: Vec<u32>,
    pub touches: Vec<Touch>,
}

/// Near the limit on contacts, only a whole step can tell whether it has been passed.
fn has_room<'a>(pairs: impl Iterator<Item = Pair<'a>>, max_contacts: usize) -> bool {
    let (count, manifolds) = pairs.fold((0, 0), |(count, manifolds), pair| {
        (count + 1, manifolds + pair.manifolds())
    });
    2 * manifolds.max(count) <= max_contacts
}

impl Step<'_> {
    /// Whether one of these bodies is swept, and so may meet any other.
    pub(super) fn any_continuous(&self, bodies: &[u32]) -> bool {
        let mut rigid = (bodies.iter()).filter_map(|index| self.next.live(*index)?.declared.rigid);
        rigid.any(|rigid| rigid.continuous)
    }

    pub(super) fn note_start(&mut self, before: &Arc<State>, awake: &[u32]) {
        let mut indices = [awake, &self.edited].concat();
        indices.sort_unstable();
        indices.dedup();
        let saved = indices.into_iter().map(|index| {
            let mut words = [0; _];
            self.system.save(index, &mut words, &mut Pose::default());
            (index, words)
        });
        self.start = Start {
            before: Arc::clone(before),
            changed: saved.collect(),
        };
    }

    /// Steps the `awake` bodies, or gives `None` if there are too many contacts.
    pub(super) fn run_all(&mut self, pool: &Pool, awake: usize) -> Option<Moved> {
        if !self.has_contacts {
            self.system.load_contacts(self.before.contact_words());
        }
        self.run(pool, awake)
    }

    fn run(&mut self, pool: &Pool, awake: usize) -> Option<Moved> {
        *self.body_steps += awake as u64;
        (self.system.step(pool, awake / BODIES_PER_THREAD)).then(|| Moved {
            stirred: self.system.awake(true),
            kept: Vec::new(),
            touches: self.system.touches(),
        })
    }

    /// Steps the disturbed bodies. If that will not do, it leaves Jolt's bodies as they were.
    pub(super) fn run_disturbed(
        &mut self,
        pool: &Pool,
        awake: &[u32],
        precedent: Precedent<'_>,
    ) -> Option<Moved> {
        let earlier_pairs = || contacts::pairs(precedent.outcome.state.contact_words());
        let limit = self.settings.max_contacts as usize;
        if self.any_continuous(awake) || !has_room(earlier_pairs(), limit) {
            return None;
        }
        let kept = self.undisturbed(precedent);
        if kept.is_empty() {
            return None;
        }
        let is_kept = |body: &u32| kept.binary_search(body).is_ok();
        let has_kept = |pair: &Pair<'_>| pair.bodies().iter().any(is_kept);
        let needed = contacts::pairs(self.before.contact_words()).filter(|pair| !has_kept(pair));
        (self.system).load_contacts(&contacts::of(&needed.collect::<Vec<_>>()));
        self.has_contacts = false;
        kept.iter().for_each(|body| self.system.freeze(*body));

        let moved = self.run(pool, awake.iter().filter(|body| !is_kept(body)).count());
        let moved = moved.filter(|moved| !self.any_continuous(&moved.stirred));
        let merged = moved.and_then(|moved| {
            let mut pairs: Vec<_> = contacts::pairs(self.system.save_contacts()).collect();
            if pairs.iter().any(has_kept) {
                return None;
            }
            pairs.extend(earlier_pairs().filter(has_kept));
            pairs.sort_by_key(|pair| pair.key());
            has_room(pairs.iter().copied(), limit).then(|| (moved, contacts::of(&pairs)))
        });
        let Some((mut moved, contacts)) = merged else {
            for index in self.system.awake(true).into_iter().chain(kept) {
                self.start
                    .of(index)
                    .inspect(|words| self.system.load(index, words));
            }
            load_joints(self.system, &self.next.joints);
            return None;
        };

        self.next.contacts = contacts.into();
        let theirs = precedent.outcome.touches.iter();
        (moved.touches).extend(theirs.filter(|touch| touch.bodies.iter().any(is_kept)));
        moved.touches.sort_by_key(|touch| touch.bodies);
        moved.stirred.extend(&kept);
        moved.stirred.sort();
        Some(Moved { kept, ..moved })
    }
}
