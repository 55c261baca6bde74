//! A registered hook, and which slots of a block it runs on.

use super::run::{sweep_plain, sweep_wide};
use super::stagger::Stagger;
use super::{Tick, WideTick};
use crate::lanes::{Isa, Mask, Simd, Varying};
use crate::schema::{AccessPhase, Registered, TypeSlot};
use crate::sim::SharedValues;
use crate::storage::{Block, ID, Plane};
use crate::{Dt, Entity, Rng};

/// When an entity's hook runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// In each tick, before physics.
    PrePhysics,
    /// In each tick, after physics.
    PostPhysics,
    /// In each frame.
    ScalarUpdate,
}

impl Phase {
    /// The rules under which the hook reaches its entity.
    pub const fn access(self) -> AccessPhase {
        match self {
            Self::ScalarUpdate => AccessPhase::Frame,
            _ => AccessPhase::Tick,
        }
    }
}

/// One hook of one entity type, as its author wrote it.
pub trait Hook: 'static {
    /// The type whose hook it is.
    type Entity: Entity;
    /// When it runs.
    const PHASE: Phase;
    /// Each entity runs it once in this many ticks.
    const EVERY: u32;
    /// The paths of the fields that it names: a hint of which columns it reads.
    const MENTIONS: &'static [&'static [&'static str]];
    /// The plain method.
    fn plain(entity: &mut Self::Entity, tick: &Tick<'_>);
}

/// A hook that has been widened.
pub trait WideHook: Hook {
    /// The method, for a register of entities. It may leave anything in the lanes outside `exec`.
    fn wide<I: Isa>(exec: Mask<I>, entity: &mut Varying<Self::Entity, I>, tick: &WideTick<'_, I>);
}

/// Which form of the hooks a world runs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mode {
    pub simd: Simd,
    /// Run the plain methods: the oracle for the widened ones.
    pub plain: bool,
}

/// What is the same for every entity in one sweep.
pub(crate) struct SweepEnv<'a> {
    pub mode: Mode,
    pub tick: u64,
    /// The time since the last frame, for Scalar Update.
    pub frame_dt: Dt,
    /// The stream of this type, phase and tick, from which each entity forks its own.
    pub rng: Rng,
    pub shared: &'a SharedValues,
    /// Whether the table is too large for the caches, so that all of it is worth prefetching.
    pub is_large: bool,
}

impl SweepEnv<'_> {
    /// The time that one run of `H` stands for. In a tick its length is a constant.
    #[inline(always)]
    pub fn dt<H: Hook>(&self) -> Dt {
        match H::PHASE {
            Phase::ScalarUpdate => self.frame_dt,
            _ => Dt::new(H::EVERY, self.tick / u64::from(H::EVERY)),
        }
    }
}

/// One hook, as its macro submits it.
#[derive(Debug)]
pub struct HookInfo {
    pub(crate) phase: Phase,
    every: u32,
    slot: fn() -> &'static TypeSlot,
    sweep: fn(&mut Block, &Plane, &SweepEnv<'_>),
}

inventory::collect!(HookInfo);

impl HookInfo {
    /// A `#[scalar]` hook.
    pub const fn scalar<H: Hook>() -> Self {
        Self {
            phase: H::PHASE,
            every: H::EVERY,
            slot: <H::Entity as Registered>::slot,
            sweep: sweep_plain::<H>,
        }
    }

    /// A widened hook.
    pub const fn wide<H: WideHook>() -> Self {
        Self {
            sweep: sweep_wide::<H>,
            ..Self::scalar::<H>()
        }
    }

    pub(crate) fn table(&self) -> usize {
        (self.slot)().index()
    }

    /// The lanes of `block` that are Active and do not skip this phase.
    fn willing(&self, block: &Block) -> Plane {
        let state = &block.state;
        let skip = match self.phase {
            Phase::PrePhysics => &state.pre_physics_skip,
            Phase::PostPhysics => &state.post_physics_skip,
            Phase::ScalarUpdate => &block.scalar_skip,
        };
        Plane::from_fn(|word| state.enabled.0[word] & !(state.fresh.0[word] | skip.0[word]))
    }

    /// Runs the hook on the willing lanes whose turn it is. `place` is the block's number, if it is in
    /// a table in which each id is its slot: whose turn it is then follows without a look at it.
    pub(crate) fn run(&self, block: &mut Block, place: Option<usize>, env: &SweepEnv<'_>) {
        self.run_among(Plane::FULL, block, place, env);
    }

    /// The same, for some lanes alone.
    #[inline]
    pub(crate) fn run_among(
        &self,
        mut lanes: Plane,
        block: &mut Block,
        place: Option<usize>,
        env: &SweepEnv<'_>,
    ) {
        let stagger = (self.every > 1).then(|| Stagger::new(self.every, env.tick));
        if let Some((stagger, at)) = stagger.zip(place) {
            lanes.keep(&stagger.in_place(at));
            if !lanes.any() {
                return;
            }
        }
        lanes.keep(&self.willing(block));
        if let Some(stagger) = stagger.filter(|_| place.is_none()) {
            lanes = stagger.among(lanes, block.column_at(ID));
        }
        if lanes.any() {
            (self.sweep)(block, &lanes, env);
        }
    }
}
