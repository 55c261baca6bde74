//! What the flow, scenes and saves do with constructs whose type it does not know.

use super::ConstructRunner;
use crate::Context;
use crate::sim::construct::{ConstructHook, ConstructKey, Running, Stream};

impl Context {
    /// Gives `work` a random stream of this construct and this tick, which none of its hooks has.
    pub(crate) fn with_stream_of(&mut self, key: ConstructKey, work: impl FnOnce(&mut Self)) {
        self.sim.constructs.stream = Some(Stream {
            owner: Running {
                key: self.sim.constructs.pools[key.kind].info.key,
                slot: key.slot,
                generation: key.generation,
            },
            hook: ConstructHook::PostInitialize,
            rng: None,
        });
        work(self);
        self.sim.constructs.stream = None;
    }

    /// Gives each unbound view of a construct a default entity, unless that construct is gone.
    pub(crate) fn fill_views(&mut self, key: ConstructKey) {
        if let Some(pool) = self.sim.constructs.holder(key) {
            let mut values = std::mem::replace(&mut pool.values, (pool.info.new_values)());
            (values.any_mut()).visit_views(key.slot, &mut |view| self.fill_view(view));
            self.sim.constructs.pools[key.kind].values = values;
        }
    }

    /// Starts blank constructs in this order: first every view that is still unbound gets a default
    /// entity, then each `post_initialize` runs.
    pub(crate) fn start_constructs(&mut self, added: &[ConstructKey], loading: bool) {
        added.iter().for_each(|key| self.fill_views(*key));
        self.sim.constructs.loading = loading;
        for &key in added {
            // An earlier one's hook may have destroyed it.
            if self.sim.constructs.holder(key).is_some() {
                (ConstructRunner::all()[key.kind].initialize)(self, key.slot);
            }
        }
        self.sim.constructs.loading = false;
    }
}
