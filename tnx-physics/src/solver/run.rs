//! Runs Jolt for a step: on every body that is awake, or in a replay on those alone that the
//! correction has disturbed. Both ways give the same bits.

use std::sync::Arc;

use tnx::host::Pool;

use super::mirror::load_joints;
use super::outcome::{CachedStep, Start, Sweep};
use super::step::Step;
use crate::events::Report;
use crate::jolt::{FORCE_WORDS, Pose, Touch};
use crate::state::State;
use crate::state::contacts::{self, Pair};

/// With fewer awake bodies than this for each, another thread costs more than it saves.
const BODIES_PER_THREAD: usize = 24;

/// What a step of Jolt's has done.
pub(super) struct Moved {
    /// The bodies that were awake at some time, in order.
    pub simulated: Vec<u32>,
    pub touches: Vec<Touch>,
    pub sweeps: Vec<Sweep>,
}

/// Near the end of the room for contacts, only a whole step can tell whether they fit.
fn has_room<'a>(pairs: impl Iterator<Item = Pair<'a>>, room: usize) -> bool {
    let (count, manifolds) = pairs.fold((0, 0), |(count, manifolds), pair| {
        (count + 1, manifolds + pair.manifolds())
    });
    2 * manifolds.max(count) <= room
}

impl Step<'_> {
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
            joints: Arc::clone(&self.next.joints),
            changed: saved.collect(),
            riders: self.riders.iter().map(|(index, _)| *index).collect(),
        };
    }

    /// Steps the `awake` bodies, or gives `None` if there are too many contacts.
    pub(super) fn run_all(&mut self, pool: &Pool, awake: usize) -> Option<Moved> {
        if !self.has_contacts {
            self.system.load_contacts(self.before.contact_words());
        }
        self.run(pool, awake)
    }

    /// Steps all but the most crowded bodies, which it takes off the list of the `awake`.
    pub(super) fn run_crowded(
        &mut self,
        pool: &Pool,
        awake: &mut Vec<u32>,
        round: u32,
        is_retry: bool,
    ) -> Option<Moved> {
        let held = self.system.hold_crowded(round).to_vec();
        if is_retry && round == 0 && held.is_empty() {
            return None;
        }
        let mut states = vec![[0; _]; held.len()];
        for (index, state) in held.iter().zip(&mut states) {
            self.system.save(*index, state, &mut Pose::default());
            self.system.freeze(*index);
            // A lasting force is given again in each step.
            state[FORCE_WORDS].fill(0);
        }
        awake.retain(|index| held.binary_search(index).is_err());
        let mut moved = self.run_all(pool, awake.len())?;
        (held.iter().zip(&states)).for_each(|(index, state)| self.system.load(*index, state));
        self.next.is_crowded = !held.is_empty();
        if self.next.is_crowded && !self.before.is_crowded {
            self.reports.push(Report::Fault(format!(
                "physics is past its `max_contacts` of {}, so the {} most crowded bodies stand still until there is room: remove some, or spread them out",
                self.settings.max_contacts,
                held.len()
            )));
        }
        moved.simulated.extend(held);
        moved.simulated.sort_unstable();
        moved.simulated.dedup();
        Some(moved)
    }

    fn run(&mut self, pool: &Pool, awake: usize) -> Option<Moved> {
        *self.body_steps += awake as u64;
        (self.system.step(pool, awake / BODIES_PER_THREAD)).then_some(())?;
        let sweeps = self.system.sweeps().chunk_by(|a, b| a.path == b.path);
        let sweeps = sweeps.map(|near| Sweep {
            path: near[0].path,
            bodies: near.iter().map(|near| near.body).collect(),
        });
        Some(Moved {
            sweeps: sweeps.collect(),
            simulated: self.system.awake(true),
            touches: self.system.touches(),
        })
    }

    /// Steps the disturbed bodies. If that will not do, it leaves Jolt's bodies as they were.
    pub(super) fn run_disturbed(
        &mut self,
        pool: &Pool,
        awake: &[u32],
        cached: CachedStep<'_>,
    ) -> Option<Moved> {
        let earlier = cached.outcome;
        let earlier_pairs = || contacts::pairs(earlier.state.contact_words());
        let room = self.system.room.contacts as usize;
        if !has_room(earlier_pairs(), room) {
            return None;
        }
        let kept = self.undisturbed(cached);
        if kept.is_empty() {
            return None;
        }
        let is_kept = |body: &u32| kept.binary_search(body).is_ok();
        let has_kept = |pair: &Pair<'_>| pair.bodies().iter().any(is_kept);
        let needed = contacts::pairs(self.before.contact_words()).filter(|pair| !has_kept(pair));
        (self.system).load_contacts(&contacts::of(&needed.collect::<Vec<_>>()));
        self.has_contacts = false;
        kept.iter().for_each(|body| self.system.freeze(*body));

        let kept_sweeps = earlier
            .sweeps
            .iter()
            .filter(|it| it.bodies.iter().any(is_kept));
        let kept_sweeps: Vec<Sweep> = kept_sweeps.cloned().collect();
        let stays_apart = |moved: &Moved| {
            let is_stirred = |body: &u32| moved.simulated.binary_search(body).is_ok();
            let meets_kept = |own: &Sweep| {
                own.bodies.iter().any(is_kept)
                    || kept_sweeps.iter().any(|it| it.path.meet(&own.path))
            };
            let near_kept = kept_sweeps.iter().flat_map(|sweep| &sweep.bodies);
            !near_kept.chain(&kept).any(is_stirred) && !moved.sweeps.iter().any(meets_kept)
        };
        let moved = self.run(pool, awake.iter().filter(|body| !is_kept(body)).count());
        let merged = moved.filter(stays_apart).and_then(|moved| {
            let mut pairs: Vec<_> = contacts::pairs(self.system.save_contacts()).collect();
            if pairs.iter().any(has_kept) {
                return None;
            }
            pairs.extend(earlier_pairs().filter(has_kept));
            pairs.sort_by_key(|pair| pair.key());
            has_room(pairs.iter().copied(), room).then(|| (moved, contacts::of(&pairs)))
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
        self.load_results(&earlier.state, &kept);
        let body_of = earlier.state.body_of_collider();
        let is_of_kept = |touch: &&Touch| touch.bodies.map(&body_of).iter().any(is_kept);
        moved
            .touches
            .extend(earlier.touches.iter().filter(is_of_kept));
        moved.sweeps.extend(kept_sweeps);
        moved.simulated.extend(&kept);
        moved.simulated.sort();
        Some(moved)
    }

    /// Gives the `kept` bodies and their joints the state that they have in `results`.
    fn load_results(&mut self, results: &State, kept: &[u32]) {
        for (index, body) in kept.iter().filter_map(|it| Some((*it, results.live(*it)?))) {
            self.system.load(index, &body.jolt);
        }
        let linked =
            (self.next.joints.iter()).filter_map(|record| Some((record.entity, record.link?)));
        for (at, (entity, link)) in linked.enumerate() {
            if let Some(theirs) = results.joint(entity)
                && link.bodies.iter().any(|it| kept.binary_search(it).is_ok())
            {
                self.system.load_joint(at, &theirs.jolt);
            }
        }
    }
}
