//! Sweeps that are written by hand against proxies.

use std::cell::Cell;

use super::{Block, Plane};
use crate::Entity;
use crate::lanes::{Isa, LaneTask, Mask, Simd, dispatch};
use crate::schema::{
    AccessPhase, BLOCK_SLOTS, Cursor, EntityInfo, FieldProxy, Scalar, Wide, WideMask, Width,
};

/// Code for every Active entity of type `E`, written once for all three widths.
///
/// Run it with [`Context::sweep`](crate::Context::sweep). Hooks are widened for you, so this is for
/// work that a construct or a tool starts.
pub trait Kernel<E: Entity>: Sync {
    /// Works on one entity or on a register of them. Mark it `#[inline(always)]`: only then is it
    /// compiled for the CPU's instruction set.
    fn run<W: Width>(&self, entity: FieldProxy<'_, E, W>);
}

pub(crate) fn run_kernel<E: Entity>(
    kernel: &impl Kernel<E>,
    block: &mut Block,
    access: AccessPhase,
    simd: Simd,
) {
    struct Task<'a, E, K>(
        &'a K,
        &'a mut Block,
        AccessPhase,
        std::marker::PhantomData<E>,
    );

    impl<E: Entity, K: Kernel<E>> LaneTask for Task<'_, E, K> {
        type Output = ();

        #[inline(always)]
        fn run<I: Isa>(self) {
            let Task(kernel, block, access, _) = self;
            let full = u32::MAX >> (32 - I::LANES);
            for word in 0..Plane::WORDS {
                let active = block.state.enabled.0[word] & !block.state.fresh.0[word];
                for shift in (0..64).step_by(I::LANES) {
                    let lane = word * 64 + shift;
                    let bits = (active >> shift) as u32 & full;
                    if bits == 0 {
                        continue;
                    }
                    if I::LANES == 1 {
                        let at = Cursor::<Scalar>::new(block, E::INFO, access, lane, Mask::all());
                        kernel.run(at.field(0));
                    } else if bits == full {
                        let at = Cursor::<Wide<I>>::new(block, E::INFO, access, lane, Mask::all());
                        kernel.run(at.field(0));
                    } else {
                        let mask = Mask::from_bits(bits);
                        let at = Cursor::<WideMask<I>>::new(block, E::INFO, access, lane, mask);
                        kernel.run(at.field(0));
                    }
                }
            }
        }
    }

    dispatch(simd, Task(kernel, block, access, std::marker::PhantomData));
}

impl<'a, W: Width> Cursor<'a, W> {
    /// Column 0 of the lanes from `lane` on, of which `mask` may be written.
    #[inline(always)]
    pub(crate) fn new(
        block: &'a mut Block,
        info: &'static EntityInfo,
        access: AccessPhase,
        lane: usize,
        mask: Mask<W::Isa>,
    ) -> Self {
        let lane = lane % BLOCK_SLOTS;
        let block = block.parts(info.words);
        let planes = [&mut block.dirty.this_tick, &mut block.dirty.unpublished];
        Self {
            words: Cell::from_mut(block.words).as_slice_of_cells(),
            marks: block.marks,
            dirty: planes.map(|plane| Cell::from_mut(&mut plane.0[lane / 64])),
            info,
            access,
            column: 0,
            lane,
            mask,
        }
    }
}
