//! A component's own hook. It is compiled once, and finds its columns in each type at run time.

use std::cell::RefCell;
use std::marker::PhantomData;

use super::run::refuse;
use super::{SweepEnv, Tick, WideTick};
use crate::Component;
use crate::lanes::{Isa, Lane, LaneTask, Mask, OneLane, Varying, Word, dispatch};
use crate::schema::{BLOCK_SLOTS, CHANGED, GENERATION, ID, Phase, Rule, offset};
use crate::storage::{Block, Plane};

/// Stands for the first column of an `Option`, in a type that always has the component.
pub(super) const ALWAYS: usize = usize::MAX;

/// One hook of one component, as its author wrote it.
pub trait ComponentHook: 'static {
    /// The component whose hook it is.
    type Component: Component;
    /// The entity's other components that it takes, as nested pairs.
    type Others: Lane;
    /// Their names and keys.
    const OTHERS: &'static [(&'static str, u32)];
    /// When it runs.
    const PHASE: Phase;
    /// Each entity runs it once in this many ticks.
    const EVERY: u32;
    /// The plain method. It says whether the component stays.
    fn plain(this: &mut Self::Component, others: &mut Self::Others, tick: &Tick<'_>) -> bool;
}

/// A component's hook that has been widened.
pub trait WideComponentHook: ComponentHook {
    /// The method, for a register of entities.
    fn wide<I: Isa>(
        exec: Mask<I>,
        this: &mut Varying<Self::Component, I>,
        others: &mut Varying<Self::Others, I>,
        tick: &WideTick<'_, I>,
    ) -> Varying<bool, I>;
}

pub(super) fn sweep_plain<H: ComponentHook>(block: &mut Block, lanes: &Plane, env: &SweepEnv<'_>) {
    sweep::<H, OneLane>(block, lanes, env, |_, this, others, tick| {
        let mut plain = (this.lane(0), others.lane(0));
        let stays = H::plain(&mut plain.0, &mut plain.1, &Tick(tick));
        (*this, *others) = plain.splat();
        Varying::splat(stays)
    });
}

pub(super) fn sweep_wide<H: WideComponentHook>(
    block: &mut Block,
    lanes: &Plane,
    env: &SweepEnv<'_>,
) {
    struct Task<'a, H>(&'a mut Block, &'a Plane, &'a SweepEnv<'a>, PhantomData<H>);

    impl<H: WideComponentHook> LaneTask for Task<'_, H> {
        type Output = ();

        #[inline(always)]
        fn run<I: Isa>(self) {
            sweep::<H, I>(
                self.0,
                self.1,
                self.2,
                #[inline(always)]
                |exec, this, others, tick| H::wide(exec, this, others, tick),
            );
        }
    }

    match env.mode.plain {
        true => sweep_plain::<H>(block, lanes, env),
        false => dispatch(env.mode.simd, Task::<H>(block, lanes, env, PhantomData)),
    }
}

#[inline(always)]
fn sweep<H: ComponentHook, I: Isa>(
    block: &mut Block,
    lanes: &Plane,
    env: &SweepEnv<'_>,
    hook: impl Fn(
        Mask<I>,
        &mut Varying<H::Component, I>,
        &mut Varying<H::Others, I>,
        &WideTick<'_, I>,
    ) -> Varying<bool, I>,
) {
    let access = H::PHASE.access();
    let columns = env.columns;
    let block = block.parts(env.info.words);
    let words = block.words;
    let commands = RefCell::new(block.commands);
    let uniforms =
        WideTick::<I>::uniforms(env, env.dt(H::PHASE, H::EVERY), env.info.key, &commands);
    for lane in (0..BLOCK_SLOTS).step_by(I::LANES) {
        let mut exec = Mask::<I>::from_bits(lanes.register::<I>(lane));
        if exec.any() && columns[0] != ALWAYS {
            exec &= Word::load(&words[offset(columns[0]) + lane..]).is_nonzero();
        }
        if !exec.any() {
            continue;
        }
        let (mut this, mut others) = Varying::<(H::Component, H::Others), I>::load(
            #[inline(always)]
            |at| match env.info.rule(columns[1 + at], access) {
                Rule::Hidden => Word::zero(),
                _ => Word::load(&words[offset(columns[1 + at]) + lane..]),
            },
        )
        .0;
        let old = Varying::<(Option<H::Component>, H::Others), I>((Varying::some(this), others));
        let handles = [
            Word::load(&words[ID + lane..]),
            Word::load(&words[GENERATION + lane..]),
        ];
        let tick = WideTick::new(uniforms, lane, handles);
        let stays = hook(exec, &mut this, &mut others, &tick).0 | Mask::splat(columns[0] == ALWAYS);
        *block.shared_read |= tick.shared_read();
        let mut changed = 0;
        old.zip(
            Varying((Varying::some_where(stays, this), others)),
            #[inline(always)]
            |at, old, new| {
                let different = exec & !old.equals(new);
                if different.any() {
                    let column = columns[at];
                    if env.info.rule(column, access) != Rule::Open {
                        refuse(env.info, column, access);
                    }
                    let words = &mut words[offset(column) + lane..];
                    Word::select(different, new, Word::load(words)).store(words);
                    *block.marks[column].get_mut() = CHANGED;
                    changed |= different.bits();
                }
                new
            },
        );
        block
            .dirty
            .mark(lane / 64, u64::from(changed) << (lane % 64));
        block.dirty.teleported.0[lane / 64] |= u64::from(tick.teleported_lanes()) << (lane % 64);
    }
}
