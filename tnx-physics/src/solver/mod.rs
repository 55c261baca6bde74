//! A physics step as a pure function: a state and the game's edits give the next state and its reports.

mod bodies;
mod characters;
mod followers;
mod islands;
mod joints;
mod mirror;
mod motion;
mod outcome;
mod run;
mod step;
mod touches;

use std::sync::Arc;

use tnx::TICK_RATE;
use tnx::host::Pool;
use tnx::physics_backend::Settings;

pub(crate) use self::mirror::{Displaced, Mirror};
pub(crate) use self::outcome::Outcome;
use self::outcome::{CachedStep, Start};
pub(crate) use self::step::Edits;
use self::step::Step;
use crate::directory::Directory;
use crate::jolt::Room;
use crate::state::{State, contact_room, contacts};

/// What a step has to do with other runs of it.
#[derive(Clone, Copy)]
pub(crate) enum Run<'a> {
    /// No replay can reach it.
    Only,
    First,
    /// An earlier run, in another timeline, ended thus.
    After(&'a Outcome),
}

/// How a step is tried. Each that has too many contacts leads to another with more room or fewer bodies.
#[derive(Clone, Copy)]
struct Attempt {
    growth: u32,
    /// Past the limit: how strictly crowded bodies are held in place.
    round: Option<u32>,
    /// Whether one has failed. That used up the contact cache, which a peer may have no copy of.
    is_retry: bool,
}

#[derive(Default)]
pub(crate) struct Solver {
    pub mirror: Mirror,
    pub directory: Directory,
    /// How many steps Jolt has run.
    pub steps: u64,
    /// The sum of the bodies that it began each with.
    pub body_steps: u64,
}

impl Solver {
    pub fn new(settings: Settings) -> Self {
        Self {
            mirror: Mirror::new(settings),
            ..Self::default()
        }
    }

    pub fn advance(
        &mut self,
        before: &Arc<State>,
        edits: &Edits,
        tick: u64,
        pool: &Pool,
        run: Run<'_>,
    ) -> Outcome {
        self.steps += 1;
        let settings = self.mirror.settings;
        let mut attempt = Attempt {
            growth: before.growth,
            round: before.is_crowded.then_some(0),
            is_retry: false,
        };
        loop {
            if let Some(outcome) = self.attempt(before, edits, tick, pool, run, attempt) {
                return outcome;
            }
            // Which contacts Jolt has dropped depends on the threads, so none of that step stands.
            self.mirror.discard();
            attempt.is_retry = true;
            if contact_room(&settings, attempt.growth) < settings.max_contacts {
                attempt.growth += 1;
            } else {
                attempt.round = Some(attempt.round.map_or(0, |round| round + 1));
            }
        }
    }

    /// It fails if there are too many contacts.
    fn attempt(
        &mut self,
        before: &Arc<State>,
        edits: &Edits,
        tick: u64,
        pool: &Pool,
        run: Run<'_>,
        attempt: Attempt,
    ) -> Option<Outcome> {
        let settings = self.mirror.settings;
        let most = (before.bodies.len() + edits.bodies.len()) as u32;
        self.mirror.make_room(Room {
            bodies: before.end.max(most).min(settings.max_bodies),
            contacts: contact_room(&settings, attempt.growth),
        });
        let mut step = Step {
            settings: &settings,
            has_contacts: self.mirror.has_contacts_of(before),
            system: self.mirror.showing(before),
            directory: &mut self.directory,
            before,
            next: State {
                bodies: before.bodies.clone(),
                joints: Arc::clone(&before.joints),
                characters: before.characters.clone(),
                mounted: Arc::clone(&before.mounted),
                growth: attempt.growth,
                end: before.end,
                tick,
                ..State::default()
            },
            dt: settings.divisor as f32 / TICK_RATE as f32,
            edited: Vec::new(),
            has_lost_joints: false,
            riders: Vec::new(),
            start: Start::default(),
            body_steps: &mut self.body_steps,
            reports: Vec::new(),
        };
        if attempt.is_retry {
            step.system.load_contacts(contacts::NONE);
            step.has_contacts = true;
        }
        step.edit_bodies(&edits.bodies);
        step.edit_joints(&edits.joints);
        step.push(&edits.pushes);
        step.drive();

        let is_plain = !attempt.is_retry && attempt.round.is_none();
        let may_repeat = is_plain && !matches!(run, Run::Only);
        let cached = match run {
            Run::After(outcome) if is_plain => {
                (outcome.start.as_ref()).map(|start| CachedStep { outcome, start })
            }
            _ => None,
        };
        let mut examined = step.system.awake(false);
        if may_repeat {
            step.note_start(before, &examined);
        }
        let mut moved = match attempt.round {
            Some(round) => step.run_crowded(pool, &mut examined, round, attempt.is_retry)?,
            None => (cached.and_then(|it| step.run_disturbed(pool, &examined, it)))
                .or_else(|| step.run_all(pool, examined.len()))?,
        };
        step.save_joints(&moved.simulated);
        step.seat_riders(&mut moved.simulated);
        step.place_followers(&mut moved.simulated);
        let has_lost_bodies = step.pull(&moved.simulated);
        step.compare_touches(&examined, &moved.touches);
        step.next.bodies.keep_in_overlay(&step.next.awake);

        let Step {
            mut next,
            edited,
            reports,
            start,
            ..
        } = step;
        // A file has no room for these in a state that holds nothing.
        if next.is_empty() {
            (next.growth, next.is_crowded) = (0, false);
        }
        // A load puts these in order, so a state that had another would differ from its snapshot.
        debug_assert!(next.awake.is_sorted() && next.touching.is_sorted());
        debug_assert!(next.joints.is_sorted_by_key(|record| record.entity));
        let state = Arc::new(next);
        self.mirror.has_reached(&state);
        Some(Outcome {
            state,
            edited,
            simulated: moved.simulated,
            reports,
            touches: moved.touches,
            sweeps: moved.sweeps,
            start: (may_repeat && !has_lost_bodies).then_some(start),
        })
    }
}
