//! The sweep's inner loop: load a register of entities, run the hook, store what it changed.
//!
//! All of it inlines into one function for each instruction set. A column that the hook does not
//! write is then the same value before and after, and its load, compare and store vanish.

use std::cell::RefCell;
use std::convert::identity;
use std::marker::PhantomData;

use super::{Hook, SweepEnv, Tick, WideHook, WideTick};
use crate::lanes::{Isa, Lane, LaneTask, Mask, OneLane, Varying, Word, dispatch};
use crate::schema::{EntityInfo, Rule};
use crate::storage::{Block, CHANGED, GENERATION, ID, Plane, offset};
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
    let block = block.parts(H::Entity::WORDS);
    let (words, marks) = (block.words, block.marks);
    let commands = RefCell::new(block.commands);
    let uniforms = WideTick::<I>::uniforms(env, env.dt::<H>(), info.key, &commands);
    let full = u32::MAX >> (32 - I::LANES);

    for word in 0..Plane::WORDS {
        let (mut dirty, mut warped) = (0, 0);
        for register in 0..64 / I::LANES {
            let shift = register * I::LANES;
            let bits = (lanes.0[word] >> shift) as u32 & full;
            if bits == 0 {
                continue;
            }
            let (lane, exec) = (word * 64 + shift, Mask::<I>::from_bits(bits));
            let old = H::Entity::load(
                0,
                &mut identity(
                    #[inline(always)]
                    |column| match info.rule(column, moment) {
                        Rule::Hidden => Word::splat(0),
                        _ => Word::load(&words[offset(column) + lane..]),
                    },
                ),
            );
            let handles = [
                Word::load(&words[ID + lane..]),
                Word::load(&words[GENERATION + lane..]),
            ];
            let tick = WideTick::new(uniforms, lane, handles);

            let mut new = Varying::<H::Entity, I>(old);
            hook(exec, &mut new, &tick);

            let mut changed = Mask::none();
            H::Entity::zip(
                &old,
                &new.0,
                0,
                &mut identity(
                    #[inline(always)]
                    |column, old: Word<I>, new: Word<I>| {
                        let differs = exec & !old.equals(new);
                        if differs.any() {
                            let rule = info.rule(column, moment);
                            if rule != Rule::Open {
                                refuse(info, column, rule);
                            }
                            Word::select(exec, new, old).store(&mut words[offset(column) + lane..]);
                            *marks[column].get_mut() = CHANGED;
                        }
                        changed = changed | differs;
                        new
                    },
                ),
            );
            dirty |= u64::from(changed.bits()) << shift;
            warped |= u64::from(tick.teleported_lanes()) << shift;
        }
        block.dirt.mark(word, dirty);
        block.dirt.warped.0[word] |= warped;
    }
}

/// The macro catches a plain assignment. This is for one hidden in a helper.
#[cold]
#[inline(never)]
fn refuse(info: &EntityInfo, column: usize, rule: Rule) -> ! {
    panic!("{}", Error::read_only(info, column, rule));
}
