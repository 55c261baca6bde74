//! A registered hook, and which slots of a block it runs on.

use super::run::{sweep_plain, sweep_wide};
use super::{Tick, WideTick};
use crate::lanes::{Isa, Mask, Simd, Varying};
use crate::schema::{Moment, TypeSlot};
use crate::storage::{BLOCK_SLOTS, Block, ID, Plane};
use crate::world::SharedValues;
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
    pub const fn moment(self) -> Moment {
        match self {
            Self::ScalarUpdate => Moment::Frame,
            _ => Moment::Tick,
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
    pub(crate) sweep: fn(&mut Block, &Plane, &SweepEnv<'_>),
}

inventory::collect!(HookInfo);

/// `#[every]` takes turns among runs of this many slots, which fill a register at every width.
const TURN_SLOTS: usize = 16;
const TURN_LANES: u64 = (1 << TURN_SLOTS) - 1;

impl HookInfo {
    /// A `#[scalar]` hook.
    pub const fn scalar<H: Hook>() -> Self {
        Self {
            phase: H::PHASE,
            every: H::EVERY,
            slot: <H::Entity as crate::schema::Registered>::slot,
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
    pub(crate) fn willing(&self, block: &Block) -> Plane {
        let state = &block.state;
        let skip = match self.phase {
            Phase::PrePhysics => &state.pre_physics_skip,
            Phase::PostPhysics => &state.post_physics_skip,
            Phase::ScalarUpdate => &block.scalar_skip,
        };
        Plane::from_fn(|word| state.enabled.0[word] & !(state.fresh.0[word] | skip.0[word]))
    }

    /// Runs the hook on block number `at` of a table in which each entity's id is its slot. Whose
    /// turn it is then follows without reading the ids.
    pub(crate) fn run_in_place(&self, at: usize, block: &mut Block, env: &SweepEnv<'_>) {
        const TURNS: usize = BLOCK_SLOTS / TURN_SLOTS;
        let (every, mut lanes) = (self.every as usize, self.willing(block));
        if every > 1 {
            let late = (at * TURNS + (env.tick % every as u64) as usize) % every;
            let mut due = Plane::EMPTY;
            for turn in ((every - late) % every..TURNS).step_by(every) {
                due.0[turn * TURN_SLOTS / 64] |= TURN_LANES << (turn * TURN_SLOTS % 64);
            }
            lanes = Plane::from_fn(|word| lanes.0[word] & due.0[word]);
        }
        if lanes.any() {
            (self.sweep)(block, &lanes, env);
        }
    }

    /// Runs the hook on those of `lanes` whose turn it is.
    pub(crate) fn run_on(&self, block: &mut Block, mut lanes: Plane, env: &SweepEnv<'_>) {
        if self.every > 1 {
            // Turns go by id, which follows an entity into scratch lanes. Neighbours mostly share one.
            let (ids, wait) = (
                block.column_at(ID),
                (env.tick % u64::from(self.every)) as u32,
            );
            let is_due = |id: u32| (id / TURN_SLOTS as u32 + wait).is_multiple_of(self.every);
            for (first, ids) in (0..)
                .step_by(TURN_SLOTS)
                .zip(ids.as_chunks::<TURN_SLOTS>().0)
            {
                if lanes.0[first / 64] >> (first % 64) & TURN_LANES == 0 {
                    continue;
                }
                let apart =
                    ids.iter().fold(0, |apart, id| apart | (id ^ ids[0])) >= TURN_SLOTS as u32;
                let due = match apart {
                    true => ids
                        .iter()
                        .rev()
                        .fold(0, |due, id| due << 1 | u64::from(is_due(*id))),
                    false => u64::from(is_due(ids[0])) * TURN_LANES,
                };
                lanes.0[first / 64] &= !((TURN_LANES & !due) << (first % 64));
            }
        }
        if lanes.any() {
            (self.sweep)(block, &lanes, env);
        }
    }
}
