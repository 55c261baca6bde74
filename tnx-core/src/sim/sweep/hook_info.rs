//! A registered hook, and which slots of a block it runs on.

use std::sync::OnceLock;

use super::run::{Sweeps, sweep_wide};
use super::stagger::Stagger;
use super::{Hook, SweepEnv, WideHook};
use crate::schema::{ID, Phase, Registered, TypeSlot, submitted};
use crate::storage::{Block, Plane};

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
            sweep: H::sweep_plain,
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

    /// Every hook of the program, by entity type. The registry must exist.
    pub(crate) fn all() -> &'static [&'static Self] {
        static ALL: OnceLock<Vec<&'static HookInfo>> = OnceLock::new();
        ALL.get_or_init(|| submitted(|hook: &&Self| (hook.table(), hook.phase)))
    }
}
