//! The sweep's inner loop: load a register of entities, run the hook, store what it changed.
//!
//! All of it inlines into one function for each instruction set. A column that the hook does not
//! write is then the same value before and after, and its load, compare and store vanish.

use std::cell::RefCell;
use std::convert::identity;
use std::hint::cold_path;
use std::marker::PhantomData;

use super::{Hook, SweepEnv, Tick, WideHook, WideTick};
use crate::lanes::{Isa, Lane, LaneTask, Mask, OneLane, Varying, Word, dispatch, prefetch};
use crate::schema::{
    AccessPhase, BLOCK_SLOTS, CHANGED, ColumnSet, EntityInfo, Field, GENERATION, ID, LINE_WORDS,
    MAX_WORDS, Rule, offset,
};
use crate::storage::{Block, Plane};
use crate::{Entity, Error};

/// A hook that names a larger part than this probably reads little of it.
const MAX_PREFETCHED: usize = 16;

/// The sweeps are methods so that the compiler puts each with its own hook's code, and an
/// incremental build leaves the others alone.
pub(super) trait Sweeps: Hook + Sized {
    #[inline(never)]
    fn sweep_plain(block: &mut Block, lanes: &Plane, env: &SweepEnv<'_>) {
        sweep::<Self, OneLane, true>(block, lanes, env, |_, lanes, tick| {
            let mut entity = lanes.lane(0);
            Self::plain(&mut entity, &Tick(tick));
            *lanes = Varying::splat(entity);
        });
    }

    #[inline(never)]
    fn sweep_on<I: Isa>(block: &mut Block, lanes: &Plane, env: &SweepEnv<'_>)
    where
        Self: WideHook,
    {
        I::with_features(
            #[inline(always)]
            move || {
                // Passed by name, `wide` would be called through a shim that is not inlined.
                let hook = identity(
                    #[inline(always)]
                    |exec, entity: &mut _, tick: &WideTick<'_, I>| Self::wide(exec, entity, tick),
                );
                if const { Self::IS_DEVELOPMENT && I::LANES > 1 } {
                    sweep::<Self, I, false>(block, lanes, env, hook);
                } else {
                    sweep::<Self, I, true>(block, lanes, env, hook);
                }
            },
        );
    }
}

impl<H: Hook> Sweeps for H {}

pub(super) fn sweep_wide<H: WideHook>(block: &mut Block, lanes: &Plane, env: &SweepEnv<'_>) {
    struct Task<'a, H>(&'a mut Block, &'a Plane, &'a SweepEnv<'a>, PhantomData<H>);

    impl<H: WideHook> LaneTask for Task<'_, H> {
        type Output = ();
        // tnx's own tests compare all the instruction sets.
        const SKIPS_AVX512: bool = H::IS_DEVELOPMENT && !cfg!(feature = "portable-lanes");

        #[inline(always)]
        fn run<I: Isa>(self) {
            H::sweep_on::<I>(self.0, self.1, self.2);
        }
    }

    if env.mode.plain {
        return H::sweep_plain(block, lanes, env);
    }
    dispatch(env.mode.simd, Task::<H>(block, lanes, env, PhantomData));
}

/// With `UNBLENDED`, a full register has its own copy of the hook, from which every blend has vanished.
#[inline(always)]
fn sweep<H: Hook, I: Isa, const UNBLENDED: bool>(
    block: &mut Block,
    lanes: &Plane,
    env: &SweepEnv<'_>,
    hook: impl Fn(Mask<I>, &mut Varying<H::Entity, I>, &WideTick<'_, I>),
) {
    let info = H::Entity::INFO;
    let access = H::PHASE.access();
    let mentioned = const { &ColumnSet::under(H::Entity::SHAPE, H::MENTIONS, MAX_PREFETCHED) };
    let next_block = block.next_address;
    // A column is one page long: too short for the CPU to find the stream by itself.
    let prefetch_in = identity(
        #[inline(always)]
        |address: usize, lane: usize| {
            Varying::<H::Entity, I>::load(
                #[inline(always)]
                |column| {
                    if mentioned.contains(column) {
                        prefetch(address + size_of::<u32>() * (offset(column) + lane));
                    }
                    Word::splat(0)
                },
            );
        },
    );
    // A rare hook finds its lines cold, and would wait for them one register at a time.
    if H::EVERY > 1 && I::LANES > 1 {
        for lane in (0..BLOCK_SLOTS).step_by(LINE_WORDS) {
            if lanes.register::<I>(lane) != 0 {
                prefetch_in(block.words().as_ptr().addr(), lane);
            }
        }
    }
    let block = block.parts(H::Entity::WORDS);
    let words = block.words;
    let commands = RefCell::new(block.commands);
    let uniforms = WideTick::<I>::uniforms(env, env.dt(H::PHASE, H::EVERY), info.key, &commands);
    let mut unchanged = Plane::FULL;
    let mut shared_read = 0;
    // Once a column has changed in this block it is stored without a test, which cannot be
    // mispredicted. These are the lanes of each first change: a register, or the constant 0.
    let mut changing = [0; MAX_WORDS];

    // Sweeps one register, and gives the lanes that it left as they were.
    let mut sweep_register = identity(
        #[inline(always)]
        |lane: usize, exec: Mask<I>| {
            let old = Varying::<H::Entity, I>::load(
                #[inline(always)]
                |column| match info.rule(column, access) {
                    Rule::Hidden => Word::splat(0),
                    _ => Word::load(&words[offset(column) + lane..]),
                },
            );
            let handles = [
                Word::load(&words[ID + lane..]),
                Word::load(&words[GENERATION + lane..]),
            ];
            let tick = WideTick::new(uniforms, lane, handles);
            let mut new = old;
            hook(exec, &mut new, &tick);
            shared_read |= tick.shared_read();
            if tick.teleported_lanes() != 0 {
                let teleported =
                    block.dirty.teleported.register::<I>(lane) | tick.teleported_lanes();
                block.dirty.teleported.set_register::<I>(lane, teleported);
            }

            let mut difference = Word::splat(0);
            old.zip(
                new,
                #[inline(always)]
                |column, old, new| {
                    let new = Word::select(exec, new, old);
                    if changing[column] == 0 {
                        cold_path();
                        changing[column] = (!old.equals(new)).bits();
                        if changing[column] == 0 {
                            return new;
                        }
                        if info.rule(column, access) != Rule::Open {
                            refuse(info, column, access);
                        }
                        *block.marks[column].get_mut() = CHANGED;
                    }
                    // Above the branch, this would become a slower chain of comparisons.
                    difference = difference | (old ^ new);
                    new.store(&mut words[offset(column) + lane..]);
                    new
                },
            );
            difference.equals(Word::splat(0)).bits()
        },
    );

    let full = Mask::<I>::all().bits();
    let is_large = env.is_large && I::LANES > 1;
    // A replay's few entities are all at the front.
    let end = 64
        * lanes
            .0
            .iter()
            .rposition(|word| *word != 0)
            .map_or(0, |last| last + 1);
    for register in 0..end.min(BLOCK_SLOTS) / I::LANES {
        let lane = register * I::LANES;
        let bits = lanes.register::<I>(lane);
        if is_large && bits != 0 && lane.is_multiple_of(LINE_WORDS) {
            cold_path();
            prefetch_in(next_block, lane);
        }
        let kept = if UNBLENDED && bits == full {
            sweep_register(lane, Mask::all())
        } else if const { I::LANES > 1 } && bits != 0 {
            if UNBLENDED {
                cold_path();
            }
            sweep_register(lane, Mask::from_bits(bits))
        } else {
            cold_path();
            full
        };
        unchanged.set_register::<I>(lane, kept);
    }
    *block.shared_read |= shared_read;
    let dirty = Plane::from_fn(|word| !unchanged.0[word]);
    block.dirty.this_tick.add(&dirty);
    block.dirty.unpublished.add(&dirty);
}

/// The macro catches a plain assignment. This is for one hidden in a helper.
#[cold]
#[inline(never)]
pub(super) fn refuse(info: &EntityInfo, column: usize, access: AccessPhase) -> ! {
    panic!(
        "{}",
        Error::read_only(info, column, info.rule(column, access))
    );
}
