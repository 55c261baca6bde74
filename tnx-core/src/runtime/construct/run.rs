//! Runs hooks: type by type in the order of their names, then by slot, with one indirect call for
//! each type.
//!
//! A running construct is moved out of its pool, so that it and the `Context` can both be `&mut`.

use super::{Construct, ConstructHook};
use crate::base::span::span;
use crate::history::Call;
use crate::schema::Reader;
use crate::sim::construct::{Running, Stream, not_staged};
use crate::{Context, Error};

impl Context {
    pub(crate) fn run_constructs(&mut self, hook: ConstructHook) {
        for at in 0..self.constructs.pools.len() {
            let pool = &self.constructs.pools[at];
            if pool.info.hooks.has(hook) && !pool.slots.is_empty() {
                let _span = span!("constructs", name = pool.info.name);
                (pool.info.run_all)(self, hook);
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
        let pool = self.constructs.pool_mut::<C>();
        let mut construct = pool.values.typed_mut::<C>()[slot].take()?;
        let running = Running {
            key: C::KEY,
            slot,
            generation: pool.slots[slot].generation,
        };
        let caller = self.constructs.running.replace(running);
        let result = work(&mut construct, self, running);

        let pool = self.constructs.pool_mut::<C>();
        if pool.slots[slot].doomed {
            self.finish(construct, slot);
        } else {
            pool.values.typed_mut::<C>()[slot] = Some(construct);
        }
        self.constructs.running = caller;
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
        let key = (
            C::slot().index(),
            slot,
            self.constructs.pool::<C>().slots[slot].generation,
        );
        self.keep_whole_call(Some(Call::Destroy(key)), |this| {
            construct.visit_views(None, &mut |view| {
                // The game may have despawned it already.
                let _ = this.despawn(view.entity);
            });
            this.constructs.discard(key, this.tick);
        });
    }
}

pub(crate) fn initialize<C: Construct>(ctx: &mut Context, slot: usize) {
    ctx.with_construct(slot, |construct: &mut C, ctx, _| {
        construct.run_hook(ConstructHook::PostInitialize, ctx)
    });
}

pub(crate) fn run_all<C: Construct>(ctx: &mut Context, hook: ConstructHook) {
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
    ctx.constructs.stream = None;
}

#[inline(always)]
fn run_each<C: Construct>(ctx: &mut Context, hook: ConstructHook) {
    let pool = ctx.constructs.pool_mut::<C>();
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
        *ctx.constructs.pool_mut::<C>().values.typed_mut() = constructs;
        return;
    }
    for slot in 0..pool.slots.len() {
        if ctx
            .constructs
            .pool::<C>()
            .slots
            .get(slot)
            .is_none_or(|slot| slot.fresh)
        {
            continue;
        }
        ctx.with_construct(
            slot,
            #[inline(always)]
            |construct: &mut C, ctx, owner| {
                ctx.constructs.stream = Some(Stream {
                    owner,
                    hook,
                    rng: None,
                });
                if is_simulated {
                    construct.run_hook(hook, ctx);
                } else {
                    run_unsimulated(construct, ctx, hook);
                }
            },
        );
    }
}

/// Runs a hook that only some peers run.
fn run_unsimulated<C: Construct>(construct: &mut C, ctx: &mut Context, hook: ConstructHook) {
    if without_writing(construct, ctx, |it, ctx| it.run_hook(hook, ctx)).is_some() {
        return;
    }
    let error = match hook {
        ConstructHook::AuthorityUpdate => not_staged::<C>("`authority_update`"),
        _ => Error::NotSimulated(format!(
            "a change by `{}::scalar_update` to a field that is not `#[local]`",
            C::NAME
        )),
    };
    ctx.faults.report(ctx.tick, error);
}

/// The macro refuses a plain assignment to simulation state. This undoes any other kind, and then
/// gives nothing.
pub(crate) fn without_writing<C: Construct, R>(
    construct: &mut C,
    ctx: &mut Context,
    work: impl FnOnce(&mut C, &mut Context) -> R,
) -> Option<R> {
    let [mut before, mut after] = std::mem::take(&mut ctx.constructs.scratch);
    construct.encode(&mut before);
    let result = work(construct, ctx);
    construct.encode(&mut after);
    let is_unchanged = before == after;
    if !is_unchanged {
        construct.decode(&mut Reader::new(&before));
    }
    before.clear();
    after.clear();
    ctx.constructs.scratch = [before, after];
    is_unchanged.then_some(result)
}
