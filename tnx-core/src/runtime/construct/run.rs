//! Runs hooks: type by type in the order of their names, then by slot, with one indirect call for
//! each type.
//!
//! A running construct is moved out of its pool, so that it and the `Context` can both be `&mut`.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::OnceLock;

use super::Construct;
use crate::base::span::span;
use crate::history::Call;
use crate::schema::{Reader, submitted};
use crate::sim::construct::{ConstructHook, ConstructKey, Running, Stream};
use crate::{ConstructId, Context, Error, Result};

/// Runs the hooks of one construct type, for callers that do not know that type.
pub struct ConstructRunner {
    name: &'static str,
    run_all: fn(&mut Context, ConstructHook),
    pub(super) initialize: fn(&mut Context, usize),
}

inventory::collect!(ConstructRunner);

impl ConstructRunner {
    /// The runner of `C`.
    pub const fn of<C: Construct>() -> Self {
        Self {
            name: C::NAME,
            run_all: run_all::<C>,
            initialize: initialize::<C>,
        }
    }

    /// By kind.
    pub(super) fn all() -> &'static [&'static Self] {
        static ALL: OnceLock<Vec<&'static ConstructRunner>> = OnceLock::new();
        ALL.get_or_init(|| submitted(|runner: &&Self| runner.name))
    }
}

impl Context {
    pub(crate) fn run_constructs(&mut self, hook: ConstructHook) {
        for at in 0..self.sim.constructs.pools.len() {
            let pool = &self.sim.constructs.pools[at];
            if pool.info.hooks.has(hook) && !pool.slots.is_empty() {
                let _span = span!("constructs", name = pool.info.name);
                (ConstructRunner::all()[at].run_all)(self, hook);
            }
        }
    }

    /// Runs `work` on the construct in `slot`, unless that is running already.
    #[inline(always)]
    pub(crate) fn with_construct<C: Construct, R>(
        &mut self,
        slot: usize,
        work: impl FnOnce(&mut C, &mut Self, Running) -> R,
    ) -> Option<R> {
        let pool = self.sim.constructs.pool_mut::<C>();
        let mut construct = pool.values.typed_mut::<C>()[slot].take()?;
        let running = Running {
            key: C::KEY,
            slot,
            generation: pool.slots[slot].generation,
        };
        let caller = self.sim.constructs.running.replace(running);
        let result = work(&mut construct, self, running);

        let pool = self.sim.constructs.pool_mut::<C>();
        debug_assert!(
            pool.values.typed::<C>()[slot].is_none(),
            "a running construct is out of its pool"
        );
        if pool.slots[slot].doomed {
            self.finish(construct, slot);
        } else {
            pool.values.typed_mut::<C>()[slot] = Some(construct);
        }
        self.sim.constructs.running = caller;
        Some(result)
    }

    /// Ends a destroyed construct: its hook and its parts', then its entities.
    #[cold]
    #[inline(never)]
    #[expect(
        clippy::boxed_local,
        reason = "unboxing would copy it in the caller's hot loop"
    )]
    fn finish<C: Construct>(&mut self, mut construct: Box<C>, slot: usize) {
        construct.run_hook(ConstructHook::PreDestroy, self);
        let generation = self.sim.constructs.pool::<C>().slots[slot].generation;
        let key = ConstructKey::new(C::slot().index(), slot, generation);
        self.keep_whole_call(Some(Call::Destroy(key)), |this| {
            construct.visit_views(None, &mut |view| {
                // The game may have despawned it already.
                let _ = this.despawn(view.entity);
            });
            this.sim.constructs.discard(key, this.clock.tick);
        });
    }

    /// Runs `message` on a construct, and undoes any change to simulation state.
    pub(crate) fn call_to_stage<C: Construct, R>(
        &mut self,
        id: ConstructId<C>,
        message: impl FnOnce(&mut C) -> R,
    ) -> Result<R> {
        let slot = self.sim.constructs.slot_of(id)?;
        let answer = self.with_construct(slot, |construct, ctx, _| {
            without_writing(construct, ctx, |construct, _| message(construct))
        });
        answer
            .ok_or_else(|| Error::Running(format!("{id:?}")))?
            .ok_or_else(|| not_staged::<C>("`Authority::call`"))
    }
}

pub(super) fn initialize<C: Construct>(ctx: &mut Context, slot: usize) {
    ctx.with_construct(slot, |construct: &mut C, ctx, _| {
        construct.run_hook(ConstructHook::PostInitialize, ctx)
    });
}

fn run_all<C: Construct>(ctx: &mut Context, hook: ConstructHook) {
    // Each arm is compiled with its hook as a constant, and only if the type has that hook.
    macro_rules! each {
        ($($hook:ident)*) => {
            match hook {
                $(ConstructHook::$hook if const { C::HOOKS.has(ConstructHook::$hook) } => {
                    run_each::<C>(ctx, ConstructHook::$hook);
                })*
                _ => {}
            }
        };
    }
    each!(PrePhysics PhysicsStep PostPhysics ScalarUpdate AuthorityUpdate);
    ctx.sim.constructs.stream = None;
}

#[inline(always)]
fn run_each<C: Construct>(ctx: &mut Context, hook: ConstructHook) {
    let pool = ctx.sim.constructs.pool_mut::<C>();
    let is_simulated = !matches!(
        hook,
        ConstructHook::ScalarUpdate | ConstructHook::AuthorityUpdate
    );
    if !C::HOOKS.reaches(hook) && !pool.any_fresh && is_simulated {
        // This hook cannot tell that the whole pool is away, so it runs as a plain loop.
        let mut constructs = std::mem::take(pool.values.typed_mut::<C>());
        for construct in constructs.iter_mut().flatten() {
            construct.run_hook(hook, ctx);
        }
        *ctx.sim.constructs.pool_mut::<C>().values.typed_mut() = constructs;
        return;
    }
    for slot in 0..pool.slots.len() {
        let slots = &ctx.sim.constructs.pool::<C>().slots;
        if slots.get(slot).is_none_or(|slot| slot.fresh) {
            continue;
        }
        let ran = ctx.with_construct(
            slot,
            #[inline(always)]
            |construct: &mut C, ctx, owner| {
                ctx.sim.constructs.stream = Some(Stream {
                    owner,
                    hook,
                    rng: None,
                });
                if is_simulated {
                    construct.run_hook(hook, ctx);
                    Ok(())
                } else {
                    run_unsimulated(construct, ctx, hook)
                }
            },
        );
        if let Some(Err(panic)) = ran {
            resume_unwind(panic);
        }
    }
}

/// Runs a hook that only some peers run. Its panic is held back, so that the construct is not lost
/// and the world can still be saved.
fn run_unsimulated<C: Construct>(
    construct: &mut C,
    ctx: &mut Context,
    hook: ConstructHook,
) -> std::thread::Result<()> {
    let mut ran = Ok(());
    let run = |it: &mut C, ctx: &mut Context| {
        ran = catch_unwind(AssertUnwindSafe(|| it.run_hook(hook, ctx)));
    };
    if without_writing(construct, ctx, run).is_some() {
        return ran;
    }
    let error = match hook {
        ConstructHook::AuthorityUpdate => not_staged::<C>("`authority_update`"),
        _ => Error::NotSimulated(format!(
            "a change by `{}::scalar_update` to a field that is not `#[local]`",
            C::NAME
        )),
    };
    ctx.local.faults.report(ctx.clock.tick, error);
    ran
}

/// The macro refuses a plain assignment to simulation state. This undoes any other kind, and then
/// gives nothing.
fn without_writing<C: Construct, R>(
    construct: &mut C,
    ctx: &mut Context,
    work: impl FnOnce(&mut C, &mut Context) -> R,
) -> Option<R> {
    let [mut before, mut after] = std::mem::take(&mut ctx.sim.constructs.scratch);
    construct.encode(&mut before);
    let result = work(construct, ctx);
    construct.encode(&mut after);
    let is_unchanged = before == after;
    if !is_unchanged {
        construct.decode(&mut Reader::new(&before));
    }
    before.clear();
    after.clear();
    ctx.sim.constructs.scratch = [before, after];
    is_unchanged.then_some(result)
}

/// The error for a direct write by `who`, which has been undone.
fn not_staged<C: Construct>(who: &str) -> Error {
    Error::Invalid(format!(
        "a change by {who} to a plain field of `{}` is undone, as peers would differ: make that field a `SyncVar` or `#[local]`",
        C::NAME
    ))
}
