//! A physics step as a pure function: a state and the game's edits give the next state and its news.

mod bodies;
mod islands;
mod joints;
mod mirror;
mod motion;
mod precedent;
mod touches;

use std::sync::Arc;

use tnx::participant::Settings;
use tnx::{EntityId, Pool};

pub(crate) use self::mirror::Mirror;
use self::precedent::{Moved, Precedent, Start};
use crate::Joint;
use crate::directory::Directory;
use crate::events::News;
use crate::jolt::{System, Touch};
use crate::state::{Declared, State, contacts};

/// What the game has changed since the last step, in the order of entities. `None` is gone.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Edits {
    pub bodies: Vec<(EntityId, Option<Declared>)>,
    pub joints: Vec<(EntityId, Option<Joint>)>,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.bodies.is_empty() && self.joints.is_empty()
    }
}

pub(crate) struct Outcome {
    pub state: Arc<State>,
    /// The bodies that were edited or are characters, and those that were awake at some time. Only
    /// their entities can have changed. Both are in order.
    pub edited: Vec<u32>,
    pub stirred: Vec<u32>,
    pub news: Vec<News>,
    touches: Vec<Touch>,
    /// Only if it can be a precedent.
    start: Option<Start>,
}

/// What a step has to do with other runs of it.
#[derive(Clone, Copy)]
pub(crate) enum Run<'a> {
    /// No replay can reach it.
    Only,
    First,
    /// An earlier run, in another timeline, ended thus.
    After(&'a Outcome),
}

/// One step in the making.
struct Step<'a> {
    settings: &'a Settings,
    system: &'a mut System,
    directory: &'a mut Directory,
    before: &'a State,
    next: State,
    /// Whether anything may move. If not, the step only takes up the edits.
    moves: bool,
    edited: Vec<u32>,
    /// Whether Jolt has dropped its joints along with a body.
    has_lost_joints: bool,
    /// Whether Jolt has the contact cache of `before`.
    has_contacts: bool,
    start: Start,
    body_steps: &'a mut u64,
    news: Vec<News>,
}

pub(crate) struct Solver {
    pub mirror: Mirror,
    pub directory: Directory,
    /// How many steps Jolt has run.
    pub steps: u64,
    /// The sum of the bodies that it began each with.
    pub body_steps: u64,
}

impl Solver {
    pub fn new(mirror: Mirror) -> Self {
        Self {
            mirror,
            directory: Directory::default(),
            steps: 0,
            body_steps: 0,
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
        let mut pool = Some(pool);
        loop {
            if let Some(outcome) = self.attempt(before, edits, tick, pool.take(), run) {
                return outcome;
            }
            // Which contacts Jolt has dropped depends on the threads, so none of that step stands.
            self.mirror.discard();
        }
    }

    /// With a pool, it fails if there are too many contacts. Without, nothing moves.
    fn attempt(
        &mut self,
        before: &Arc<State>,
        edits: &Edits,
        tick: u64,
        pool: Option<&Pool>,
        run: Run<'_>,
    ) -> Option<Outcome> {
        let settings = self.mirror.settings;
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
                tick,
                ..State::default()
            },
            moves: pool.is_some(),
            edited: Vec::new(),
            has_lost_joints: false,
            start: Start::default(),
            body_steps: &mut self.body_steps,
            news: Vec::new(),
        };
        step.edit_bodies(&edits.bodies);
        step.edit_joints(&edits.joints);
        let precedent = match run {
            Run::After(outcome) => {
                (outcome.start.as_ref()).map(|start| Precedent { outcome, start })
            }
            Run::Only | Run::First => None,
        };
        let may_repeat = step.moves && !matches!(run, Run::Only);
        let (moved, examined) = if let Some(pool) = pool {
            step.drive();
            let awake = step.system.awake(false);
            if may_repeat {
                step.note_start(before, &awake);
            }
            let moved = precedent.and_then(|precedent| step.run_disturbed(pool, &awake, precedent));
            (moved.or_else(|| step.run_all(pool, awake.len()))?, awake)
        } else {
            step.system.load_contacts(contacts::NONE);
            step.news.push(News::Fault(format!(
                "nothing has moved in this physics step, as it has more than {} contacts: raise `max_contacts` on the builder, or remove bodies",
                settings.max_contacts
            )));
            let stirred = step.system.awake(false);
            (
                Moved {
                    stirred,
                    ..Moved::default()
                },
                Vec::new(),
            )
        };
        step.save_joints();
        let has_lost_bodies = step.pull(&moved, precedent.map(|it| &*it.outcome.state));
        let is_precedent = may_repeat && !has_lost_bodies && !step.any_continuous(&moved.stirred);
        step.compare_touches(&examined, &moved.touches);
        step.next.bodies.keep_at_hand(&step.next.awake);

        let Step {
            next,
            edited,
            news,
            start,
            ..
        } = step;
        let state = Arc::new(next);
        self.mirror.has_reached(&state);
        Some(Outcome {
            state,
            edited,
            stirred: moved.stirred,
            news,
            touches: moved.touches,
            start: is_precedent.then_some(start),
        })
    }
}
