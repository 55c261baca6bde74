//! Where constructs are kept: one pool for each type. A new one takes the lowest free slot, and
//! slot order is the order in which their hooks run.

use std::any::Any;

use smart_default::SmartDefault;

use super::{ConstructHook, ConstructInfo, Erased, LocalFields};
use crate::{Error, Registered, Result, Rng};

/// Names a construct of any type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConstructKey {
    /// The place of its type among all.
    pub(crate) kind: usize,
    pub(crate) slot: usize,
    pub(crate) generation: u32,
}

impl ConstructKey {
    pub(crate) fn new(kind: usize, slot: usize, generation: u32) -> Self {
        Self {
            kind,
            slot,
            generation,
        }
    }

    /// Undoes [`id`](Self::id).
    pub(crate) fn from_id(kind: usize, [slot, generation]: [u32; 2]) -> Self {
        Self::new(kind, slot as usize, generation)
    }

    /// The words of its `ConstructId`.
    pub(crate) fn id(self) -> [u32; 2] {
        [self.slot as u32, self.generation]
    }
}

/// The most constructs of one type.
pub(crate) const MAX_CONSTRUCTS: usize = 1 << 20;

#[derive(Clone, Copy, Default)]
pub(crate) struct Slot {
    /// 0 while the slot is free.
    pub generation: u32,
    /// Created in this tick, so its hooks start with the next.
    pub fresh: bool,
    /// Destroyed while it was running, and to be removed when it returns.
    pub doomed: bool,
    /// A sweep has found staged changes in it, which no capture has taken.
    pub marked: bool,
}

pub(crate) struct ConstructPool {
    pub info: &'static ConstructInfo,
    /// The last one is never free.
    pub slots: Vec<Slot>,
    pub values: Erased,
    /// By slot, if the type has local fields.
    pub locals: Vec<LocalFields>,
    pub any_fresh: bool,
    /// The least generation for a new construct. It runs ahead of the tick only after a destroy.
    pub generation_floor: u64,
    /// No slot below this is free.
    pub first_open: usize,
}

impl ConstructPool {
    fn new(info: &'static ConstructInfo) -> Self {
        Self {
            info,
            slots: Vec::new(),
            values: (info.new_values)(),
            locals: Vec::new(),
            any_fresh: false,
            generation_floor: 0,
            first_open: 0,
        }
    }

    /// Takes the lowest free slot. The caller fills it.
    pub fn claim(&mut self, tick: u64, fresh: bool) -> Result<usize> {
        let free = self
            .slots
            .iter()
            .skip(self.first_open)
            .position(|slot| slot.generation == 0);
        let slot = free.map_or(self.slots.len(), |free| self.first_open + free);
        if slot >= MAX_CONSTRUCTS {
            let what = format!("another `{}`", self.info.name);
            return Err(Error::overflow(
                what,
                MAX_CONSTRUCTS,
                "use entities for a horde",
            ));
        }
        let generation = (tick.max(self.generation_floor) as u32)
            .wrapping_add(1)
            .max(1);
        self.occupy(slot, generation, fresh);
        self.first_open = slot + 1;
        Ok(slot)
    }

    pub fn occupy(&mut self, at: usize, generation: u32, fresh: bool) {
        self.slots
            .resize(self.slots.len().max(at + 1), Slot::default());
        self.slots[at] = Slot {
            generation,
            fresh,
            ..Slot::default()
        };
        self.any_fresh |= fresh;
    }

    /// Frees a slot, and gives the construct unless that is running.
    pub fn free(&mut self, slot: usize) -> Option<Box<dyn Any + Send>> {
        let construct = self.values.any_mut().remove(slot);
        self.slots[slot] = Slot::default();
        while self.slots.pop_if(|slot| slot.generation == 0).is_some() {}
        self.first_open = self.first_open.min(slot).min(self.slots.len());
        construct
    }

    /// The slots that hold a construct, with their generations.
    pub fn living(&self) -> impl Iterator<Item = (usize, u32)> {
        let slots = self.slots.iter().enumerate();
        slots
            .filter(|(_, slot)| slot.generation != 0 && !slot.doomed)
            .map(|(at, slot)| (at, slot.generation))
    }

    pub fn holds(&self, key: ConstructKey) -> bool {
        (self.slots.get(key.slot)).is_some_and(|slot| slot.generation == key.generation)
    }
}

/// The construct whose hook, or a call to which, is running.
#[derive(Clone, Copy)]
pub(crate) struct Running {
    pub key: u32,
    pub slot: usize,
    pub generation: u32,
}

/// A hook's random stream, which is derived when it is first asked for.
pub(crate) struct Stream {
    pub owner: Running,
    pub hook: ConstructHook,
    pub rng: Option<Rng>,
}

/// Every construct of a world.
#[derive(SmartDefault)]
pub(crate) struct Constructs {
    /// By the place of their type in the registry.
    #[default(ConstructInfo::all().iter().copied().map(ConstructPool::new).collect())]
    pub(crate) pools: Vec<ConstructPool>,
    pub(crate) running: Option<Running>,
    pub(crate) stream: Option<Stream>,
    /// Whether `post_initialize` runs for a save that has been loaded.
    pub(crate) loading: bool,
    /// How many hooks and calls are running inside each other.
    pub(crate) depth: u32,
    /// During a correction, the constructs that its rewind has removed.
    pub(super) removed: Option<Vec<(ConstructKey, Box<dyn Any + Send>)>>,
    /// Holds a construct's words while its `scalar_update` runs.
    pub(crate) scratch: [Vec<u32>; 2],
}

impl Constructs {
    #[inline(always)]
    pub(crate) fn pool<C: Registered>(&self) -> &ConstructPool {
        &self.pools[C::slot().index()]
    }

    #[inline(always)]
    pub(crate) fn pool_mut<C: Registered>(&mut self) -> &mut ConstructPool {
        &mut self.pools[C::slot().index()]
    }

    /// A number that names the running construct, or 0.
    pub fn running_name(&self) -> u64 {
        self.running.map_or(0, |running| {
            u64::from(running.key) << 32 | running.slot as u64
        })
    }

    /// Lets the constructs that this tick created run in the next.
    pub fn end_tick(&mut self) {
        for pool in &mut self.pools {
            if std::mem::take(&mut pool.any_fresh) {
                pool.slots.iter_mut().for_each(|slot| slot.fresh = false);
            }
        }
    }

    /// A construct that is created from now on keeps the local fields that the same code gave it.
    pub fn hide_local_fields(&mut self) {
        for pool in self.pools.iter_mut().filter(|pool| pool.info.has_locals) {
            pool.locals
                .resize_with(pool.slots.len(), LocalFields::default);
            for (at, (slot, locals)) in pool.slots.iter().zip(&mut pool.locals).enumerate() {
                locals.next = 0;
                pool.values.any_mut().swap_locals(at, locals);
                locals.owner = slot.generation;
            }
        }
    }

    /// Puts the real values back. `lost` hears of fields that were written meanwhile.
    pub fn reveal_local_fields(&mut self, mut lost: impl FnMut(&'static str)) {
        for pool in self.pools.iter_mut().filter(|pool| pool.info.has_locals) {
            for (at, locals) in pool.locals.iter_mut().enumerate() {
                match pool.slots.get(at) {
                    Some(slot) if slot.generation == locals.owner => {
                        locals.next = 0;
                        pool.values.any_mut().swap_locals(at, locals);
                    }
                    // Destroyed, and its real values go with it.
                    _ => locals.values.clear(),
                }
                locals.owner = 0;
                locals.written.take().into_iter().for_each(&mut lost);
            }
        }
    }
}
