//! A physics step as a pure function: a state and the game's edits give the next state and its news.

mod bodies;
mod joints;
mod mirror;
mod motion;
mod touches;

use std::sync::Arc;

use tnx::participant::Settings;
use tnx::{EntityId, Pool};

pub(crate) use self::mirror::Mirror;
use crate::Joint;
use crate::directory::Directory;
use crate::events::News;
use crate::jolt::System;
use crate::state::{Declared, State, contacts};

/// With fewer awake bodies than this for each, another thread costs more than it saves.
const BODIES_PER_THREAD: usize = 24;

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
    news: Vec<News>,
}

pub(crate) struct Solver {
    pub mirror: Mirror,
    pub directory: Directory,
    /// How many steps Jolt has run.
    pub steps: u64,
}

impl Solver {
    pub fn new(mirror: Mirror) -> Self {
        Self {
            mirror,
            directory: Directory::default(),
            steps: 0,
        }
    }

    pub fn advance(
        &mut self,
        before: &Arc<State>,
        edits: &Edits,
        tick: u64,
        pool: &Pool,
    ) -> Outcome {
        self.steps += 1;
        let mut pool = Some(pool);
        loop {
            if let Some(outcome) = self.attempt(before, edits, tick, pool.take()) {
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
    ) -> Option<Outcome> {
        let settings = self.mirror.settings;
        let mut step = Step {
            settings: &settings,
            system: self.mirror.ready_to_step(before),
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
            news: Vec::new(),
        };
        step.edit_bodies(&edits.bodies);
        step.edit_joints(&edits.joints);
        let (stirred, examined, touches) = if let Some(pool) = pool {
            step.drive();
            let awake = step.system.awake(false);
            step.system
                .step(pool, awake.len() / BODIES_PER_THREAD)
                .then_some(())?;
            (step.system.awake(true), awake, step.system.touches())
        } else {
            step.system.load_contacts(contacts::NONE);
            step.news.push(News::Fault(format!(
                "nothing has moved in this physics step, as it has more than {} contacts: raise `max_contacts` on the builder, or remove bodies",
                settings.max_contacts
            )));
            (step.system.awake(false), Vec::new(), Vec::new())
        };
        step.save_joints();
        step.pull(&stirred);
        step.compare_touches(&examined, &touches);
        step.next.bodies.keep_at_hand(&step.next.awake);

        let Step {
            next, edited, news, ..
        } = step;
        let state = Arc::new(next);
        self.mirror.has_reached(&state);
        Some(Outcome {
            state,
            edited,
            stirred,
            news,
        })
    }
}
