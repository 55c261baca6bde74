//! A registered hook, and which slots of a block it runs on.

use std::sync::OnceLock;

use super::component_hook::{self, ALWAYS, ComponentHook, WideComponentHook};
use super::run::{Sweeps, sweep_wide};
use super::stagger::Stagger;
use super::{Hook, SweepEnv, WideHook};
use crate::schema::{EntityInfo, ID, Phase, Registered, Registry, submitted};
use crate::storage::{Block, Plane, Source};

/// One hook of an entity type or of a component, as its macro submits it.
#[derive(Debug)]
pub struct HookDeclaration {
    phase: Phase,
    every: u32,
    /// The name and the key of the type whose hook it is.
    owner: (&'static str, u32),
    /// For a component's, the others that it takes.
    others: &'static [(&'static str, u32)],
    sweep: fn(&mut Block, &Plane, &SweepEnv<'_>),
}

inventory::collect!(HookDeclaration);

impl HookDeclaration {
    /// An entity's `#[scalar]` hook.
    pub const fn scalar<H: Hook>() -> Self {
        Self {
            phase: H::PHASE,
            every: H::EVERY,
            owner: (H::Entity::NAME, H::Entity::KEY),
            others: &[],
            sweep: H::sweep_plain,
        }
    }

    /// An entity's widened hook.
    pub const fn wide<H: WideHook>() -> Self {
        Self {
            sweep: sweep_wide::<H>,
            ..Self::scalar::<H>()
        }
    }

    /// A component's `#[scalar]` hook.
    pub const fn scalar_component<H: ComponentHook>() -> Self {
        Self {
            phase: H::PHASE,
            every: H::EVERY,
            owner: (H::Component::NAME, H::Component::KEY),
            others: H::OTHERS,
            sweep: component_hook::sweep_plain::<H>,
        }
    }

    /// A component's widened hook.
    pub const fn wide_component<H: WideComponentHook>() -> Self {
        Self {
            sweep: component_hook::sweep_wide::<H>,
            ..Self::scalar_component::<H>()
        }
    }

    /// The columns that a component's hook is given in a type, if that can carry the component.
    fn columns_in(&self, info: &EntityInfo) -> Result<Option<Vec<usize>>, MissingComponent> {
        let Some((first, part)) = info.part(self.owner.1) else {
            return Ok(None);
        };
        let mut columns = Vec::from_iter((!part.optional).then_some(ALWAYS));
        columns.extend(first..first + part.words);
        for (name, key) in self.others {
            let other = info.part(*key).filter(|(_, part)| !part.optional);
            let (first, part) = other.ok_or(MissingComponent(self.owner.0, name, info.name))?;
            columns.extend(first..first + part.words);
        }
        Ok(Some(columns))
    }
}

/// A component, another that its hook takes, and a type that has only the first.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("a hook of `{0}` takes a `{1}`, so `{2}` needs one too, outside any `Option`")]
pub(crate) struct MissingComponent(&'static str, &'static str, &'static str);

/// One hook in one table.
#[derive(Debug)]
pub(crate) struct HookInfo {
    pub source: Source,
    pub every: u32,
    /// The key of the component whose hook it is.
    pub component: Option<u32>,
    pub columns: &'static [usize],
    sweep: fn(&mut Block, &Plane, &SweepEnv<'_>),
}

impl HookInfo {
    /// Stands for the `#[receive]` methods of a table.
    pub fn receiving(table: usize) -> Self {
        Self {
            source: Source::of(Phase::Receive, table),
            every: 1,
            component: None,
            columns: &[],
            sweep: |_, _, _| (),
        }
    }

    pub fn table(&self) -> usize {
        self.source.table as usize
    }

    /// The lanes of `block` that are Active and do not skip this phase.
    fn willing(&self, block: &Block) -> Plane {
        let state = &block.state;
        let skip = match self.source.phase {
            Phase::PrePhysics => &state.pre_physics_skip,
            Phase::PostPhysics => &state.post_physics_skip,
            Phase::ScalarUpdate => &block.scalar_skip,
            Phase::Receive => &Plane::EMPTY,
        };
        Plane::from_fn(|word| state.enabled.0[word] & !(state.fresh.0[word] | skip.0[word]))
    }

    /// Runs the hook on the willing lanes whose turn it is. `place` is the block's number, if it is in
    /// a table in which each id is its slot: whose turn it is then follows without a look at it.
    pub fn run(&self, block: &mut Block, place: Option<usize>, env: &SweepEnv<'_>) {
        self.run_among(Plane::FULL, block, place, env);
    }

    /// The same, for some lanes alone.
    #[inline]
    pub fn run_among(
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

    /// Every hook of the program: by entity type, then the type's own, then its components' by name.
    pub fn all(registry: &Registry) -> Result<&'static [Self], MissingComponent> {
        static ALL: OnceLock<Result<Vec<HookInfo>, MissingComponent>> = OnceLock::new();
        let all = ALL.get_or_init(|| Self::collect(registry));
        all.as_deref().map_err(|missing| *missing)
    }

    fn collect(registry: &Registry) -> Result<Vec<Self>, MissingComponent> {
        let declared = submitted(|hook: &&HookDeclaration| (hook.owner.0, hook.phase));
        let mut all = Vec::new();
        for (table, info) in registry.entities.iter().enumerate() {
            for (number, hook) in (1..).zip(&declared) {
                let columns = hook.columns_in(info)?;
                if columns.is_some() || hook.owner.1 == info.key {
                    all.push(Self {
                        source: Source {
                            hook: if columns.is_some() { number } else { 0 },
                            ..Source::of(hook.phase, table)
                        },
                        every: hook.every,
                        component: columns.is_some().then_some(hook.owner.1),
                        columns: columns.unwrap_or_default().leak(),
                        sweep: hook.sweep,
                    });
                }
            }
        }
        all.sort_by_key(|hook| (hook.source.table, hook.source));
        Ok(all)
    }
}
