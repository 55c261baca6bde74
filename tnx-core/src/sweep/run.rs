//! The sweep's inner loop: load a register of entities, run the hook, store what it changed.
//!
//! All of it inlines into one function for each instruction set. A column that the hook does not
//! write is then the same value before and after, and its load, compare and store vanish.

use std::cell::RefCell;
use std::marker::PhantomData;

use super::{Hook, SweepEnv, Tick, WideHook, WideTick};
use crate::lanes::{Isa, Lane, LaneTask, Mask, OneLane, Varying, Word, dispatch, prefetch};
use crate::schema::{EntityInfo, MAX_WORDS, Rule};
use crate::storage::{BLOCK_SLOTS, Block, CHANGED, GENERATION, ID, Plane, offset};
use crate::{Entity, Error};

pub(super) fn sweep_wide<H: WideHook>(block: &mut Block, lanes: &Plane, env: &SweepEnv<'_>) {
    struct Task<'a, H>(&'a mut Block, &'a Plane, &'a SweepEnv<'a>, PhantomData<H>);

    impl<H: WideHook> LaneTask for Task<'_, H> {
        type Output = ();

        #[inline(always)]
        fn run<I: Isa>(self) {
            // Passed by name, `wide` would be called through a shim that is not inlined.
            sweep::<H, I>(
                self.0,
                self.1,
                self.2,
                #[inline(always)]
                |exec, entity, tick| H::wide(exec, entity, tick),
            );
        }
    }

    if env.mode.plain {
        return sweep_plain::<H>(block, lanes, env);
    }
    dispatch(env.mode.simd, Task::<H>(block, lanes, env, PhantomData));
}

#[inline(never)]
pub(super) fn sweep_plain<H: Hook>(block: &mut Block, lanes: &Plane, env: &SweepEnv<'_>) {
    sweep::<H, OneLane>(block, lanes, env, |_, lanes, tick| {
        let mut entity = lanes.lane(0);
        H::plain(&mut entity, &Tick(tick));
        *lanes = Varying::splat(entity);
    });
}

#[inline(always)]
fn sweep<H: Hook, I: Isa>(
    block: &mut Block,
    lanes: &Plane,
    env: &SweepEnv<'_>,
    hook: impl Fn(Mask<I>, &mut Varying<H::Entity, I>, &WideTick<'_, I>),
) {
    let (info, moment) = (H::Entity::INFO, H::PHASE.moment());
    let next_block = block.next_address;
    let block = block.parts(H::Entity::WORDS);
    let (words, marks) = (block.words, block.marks);
    let commands = RefCell::new(block.commands);
    let uniforms = WideTick::<I>::uniforms(env, env.dt::<H>(), info.key, &commands);
    let (mut dirty, mut shared_read) = (Plane::EMPTY, 0);
    // Once a column has changed in this block it is stored without a test, which cannot be
    // mispredicted. Each flag becomes a register, or the constant `false`.
    let mut changing = [false; MAX_WORDS];

    for register in 0..BLOCK_SLOTS / I::LANES {
        let lane = register * I::LANES;
        let bits = lanes.register::<I>(lane);
        if bits == 0 {
            rarely();
            continue;
        }
        let exec = Mask::<I>::from_bits(bits);
        let old = Varying::<H::Entity, I>::load(
            #[inline(always)]
            |column| match info.rule(column, moment) {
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

        let mut difference = Word::splat(0);
        old.zip(
            new,
            #[inline(always)]
            |column, old, new| {
                difference = difference | (old ^ new);
                if !changing[column] {
                    rarely();
                    if !(exec & !old.equals(new)).any() {
                        return new;
                    }
                    match info.rule(column, moment) {
                        Rule::Open => *marks[column].get_mut() = CHANGED,
                        rule => refuse(info, column, rule),
                    }
                    changing[column] = true;
                }
                Word::select(exec, new, old).store(&mut words[offset(column) + lane..]);
                // A column is one page long, too short for the CPU to find the stream itself.
                if I::LANES > 1 {
                    prefetch(next_block + 4 * (offset(column) + lane));
                }
                new
            },
        );
        dirty.add_register::<I>(lane, (exec & !difference.equals(Word::splat(0))).bits());
        shared_read |= tick.shared_read();
        if tick.teleported_lanes() != 0 {
            block
                .dirt
                .warped
                .add_register::<I>(lane, tick.teleported_lanes());
        }
    }
    *block.shared_read |= shared_read;
    block.dirt.this_tick.add(&dirty);
    block.dirt.unpublished.add(&dirty);
}

#[cold]
fn rarely() {}

/// The macro catches a plain assignment. This is for one hidden in a helper.
#[cold]
#[inline(never)]
fn refuse(info: &EntityInfo, column: usize, rule: Rule) -> ! {
    panic!("{}", Error::read_only(info, column, rule));
}
