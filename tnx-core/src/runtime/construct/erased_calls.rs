//! What the flow does with constructs whose type it does not know.

use super::ConstructHook;
use crate::Context;
use crate::sim::construct::{ConstructKey, Constructs, Running, Stream};

impl Constructs {
    /// The first construct of a kind.
    pub fn first(&self, kind: usize) -> Option<ConstructKey> {
        let (slot, generation) = self.pools[kind].living().next()?;
        Some((kind, slot, generation))
    }

    /// Every construct, in the order in which their hooks run.
    pub fn all(&self) -> Vec<ConstructKey> {
        let pools = self.pools.iter().enumerate();
        let keys = pools.flat_map(|(kind, pool)| {
            (pool.living()).map(move |(slot, generation)| (kind, slot, generation))
        });
        keys.collect()
    }
}

impl Context {
    /// Gives `work` a random stream of this construct and this tick, which none of its hooks has.
    pub(crate) fn with_stream_of(&mut self, key: ConstructKey, work: impl FnOnce(&mut Self)) {
        let (kind, slot, generation) = key;
        self.constructs.stream = Some(Stream {
            owner: Running {
                key: self.constructs.pools[kind].info.key,
                slot,
                generation,
            },
            hook: ConstructHook::PostInitialize,
            rng: None,
        });
        work(self);
        self.constructs.stream = None;
    }

    /// Gives each unbound view of a construct a default entity, unless that construct is gone.
    pub(crate) fn fill_views(&mut self, (kind, slot, generation): ConstructKey) {
        let pool = &mut self.constructs.pools[kind];
        if (pool.slots.get(slot)).is_some_and(|slot| slot.generation == generation) {
            let mut values = std::mem::replace(&mut pool.values, (pool.info.new_values)());
            (values.any_mut()).visit_views(slot, &mut |view| self.fill_view(view));
            self.constructs.pools[kind].values = values;
        }
    }
}
