//! What each entity adds to a total. It is a function of the entity alone, so a correction can take
//! one entity's old share out and put its new share in.

use std::marker::PhantomData;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::Mode;
use crate::base::threads::Pool;
use crate::lanes::{Isa, Lane, LaneTask, Mask, Varying, Word, dispatch};
use crate::schema::{BLOCK_SLOTS, MAX_WORDS, Registered, TypeSlot, offset, submitted};
use crate::storage::{Block, Plane, Table};
use crate::{Entity, Total};

/// One `#[total]` method, as its author wrote it.
pub trait TotalHook: 'static {
    /// The type whose method it is.
    type Entity: Entity;
    /// What it adds to.
    type Total: Total;
    /// The plain method.
    fn plain(entity: &Self::Entity) -> Self::Total;
}

/// A `#[total]` method that has been widened.
pub trait WideTotalHook: TotalHook {
    /// The method, for a register of entities.
    fn wide<I: Isa>(exec: Mask<I>, entity: Varying<Self::Entity, I>) -> Varying<Self::Total, I>;
}

type AddRow = fn(&dyn Fn(usize) -> u32, i32, &mut [u32]);
type AddLanes = fn(&Block, &Plane, Mode, &mut [u32]);

/// One `#[total]` method, as its macro submits it.
#[derive(Debug)]
pub struct TotalInfo {
    entity: fn() -> &'static TypeSlot,
    total: fn() -> &'static TypeSlot,
    /// Adds the share of an entity with these words, times a factor.
    pub(crate) add_row: AddRow,
    add_block: Option<AddLanes>,
}

inventory::collect!(TotalInfo);

impl TotalInfo {
    /// A `#[scalar]` one.
    pub const fn scalar<H: TotalHook>() -> Self {
        Self {
            entity: H::Entity::slot,
            total: H::Total::slot,
            add_row: add_row::<H>,
            add_block: None,
        }
    }

    /// A widened one.
    pub const fn wide<H: WideTotalHook>() -> Self {
        Self {
            add_block: Some(|block, lanes, mode, sums| {
                dispatch(mode.simd, AddBlock::<H>(block, lanes, sums, PhantomData));
            }),
            ..Self::scalar::<H>()
        }
    }

    pub(crate) fn table(&self) -> usize {
        (self.entity)().index()
    }

    /// The place of its total in the registry.
    pub(crate) fn total(&self) -> usize {
        (self.total)().index()
    }

    /// All of them, by table. The registry must exist.
    pub(crate) fn all() -> &'static [&'static Self] {
        static ALL: OnceLock<Vec<&'static TotalInfo>> = OnceLock::new();
        ALL.get_or_init(|| submitted(|info: &&Self| info.table()))
    }

    /// Adds the shares of the table's Active entities.
    pub(crate) fn add_table(&self, table: &Table, mode: Mode, pool: &Pool, sums: &mut [u32]) {
        let shared = Mutex::new(sums);
        let parts = &mut vec![(); table.blocks.len()];
        pool.if_worth(table.live).for_each_mut(parts, |at, ()| {
            let block = &table.blocks[at];
            let own = &mut [0; MAX_WORDS];
            let lanes = &block.state.enabled;
            match self.add_block.filter(|_| !mode.plain) {
                Some(add_block) => add_block(block, lanes, mode, own),
                None => (lanes.lanes())
                    .for_each(|lane| (self.add_row)(&|column| block.word(column, lane), 1, own)),
            }
            // Sums wrap, so their order does not matter.
            let mut sums = shared.lock().unwrap_or_else(PoisonError::into_inner);
            (sums.iter_mut().zip(own)).for_each(|(sum, own)| *sum = sum.wrapping_add(*own));
        });
    }
}

fn add_row<H: TotalHook>(word: &dyn Fn(usize) -> u32, factor: i32, sums: &mut [u32]) {
    let entity = H::Entity::from_words(0, &mut |column| match H::Entity::INFO.is_local(column) {
        true => 0,
        false => word(column),
    });
    H::plain(&entity).to_words(0, &mut |at, share| {
        sums[at] = sums[at].wrapping_add(share.wrapping_mul(factor as u32));
    });
}

struct AddBlock<'a, H>(&'a Block, &'a Plane, &'a mut [u32], PhantomData<H>);

impl<H: WideTotalHook> LaneTask for AddBlock<'_, H> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let AddBlock(block, lanes, sums, _) = self;
        let words = &block.words()[..offset(H::Entity::WORDS)];
        let mut sum = Varying::<H::Total, I>::splat(crate::lanes::blank());
        for lane in (0..BLOCK_SLOTS).step_by(I::LANES) {
            let exec = Mask::<I>::from_bits(lanes.register::<I>(lane));
            if exec.any() {
                let entity = Varying::load(
                    #[inline(always)]
                    |column| match H::Entity::INFO.is_local(column) {
                        true => Word::zero(),
                        false => Word::load(&words[offset(column) + lane..]),
                    },
                );
                sum = sum.zip_words(
                    H::wide(exec, entity),
                    #[inline(always)]
                    |sum, share| sum.wrapping_add(share.only(exec)),
                );
            }
        }
        sum.zip(
            sum,
            #[inline(always)]
            |at, word, _| {
                sums[at] = word
                    .to_array()
                    .into_iter()
                    .fold(sums[at], u32::wrapping_add);
                word
            },
        );
    }
}
