//! A boundary: the spatial indices, the views and the totals are brought up to date.

use super::Context;
use crate::Total;
use crate::sim::Entities;
use crate::sim::sweep::TotalInfo;

impl Context {
    /// The sum of every Active entity's `#[total]` methods for `T`, at the last boundary.
    pub fn total<T: Total>(&self) -> T {
        let words = &self.sim.totals[T::slot().index()];
        T::from_words(0, &mut |at| words[at])
    }

    pub(super) fn pass_boundary(&mut self) {
        let is_replaying = self.is_replaying();
        for table in 0..self.entities.store.tables.len() {
            let is_simulated = self.entities.store.tables[table].is_simulated();
            if !self.is_partial(table) && (is_simulated || !is_replaying) {
                let Entities { store, spatial, .. } = &mut self.entities;
                spatial.capture(store, table, self.env.mode.simd, &self.env.pool);
                if !self
                    .history
                    .as_ref()
                    .is_some_and(|it| it.has_views_of(self.clock.tick))
                {
                    (self.sim.views).capture(table, &store.tables[table], &self.env.pool);
                }
            }
        }
        self.add_up_totals();
        if let Some(history) = &mut self.history {
            history.record_boundary(self.clock.tick, &mut self.entities);
            history.record_views(self.clock.tick, &self.entities.store, &mut self.sim.views);
        }
        if let Some((history, entities, now)) = self.timeline().filter(|_| is_replaying) {
            history.wake_readers(&mut entities.store, now);
        }
    }

    fn add_up_totals(&mut self) {
        let Some(history) = &mut self.history else {
            return self.recount_totals();
        };
        self.sim.totals.iter_mut().for_each(|sums| sums.fill(0));
        for (number, info) in TotalInfo::all().iter().enumerate() {
            let sums = &mut self.sim.totals[info.total()];
            let table = &self.entities.store.tables[info.table()];
            let is_whole = !history.is_partial(info.table());
            let own = history.subtotal_mut(self.clock.tick, number);
            if is_whole {
                own.clear();
                own.resize(sums.len(), 0);
                info.add_table(table, self.env.mode, &self.env.pool, own);
            }
            (sums.iter_mut().zip(own)).for_each(|(sum, own)| *sum = sum.wrapping_add(*own));
        }
    }

    /// Adds the totals up, and keeps nothing for a correction.
    pub(crate) fn recount_totals(&mut self) {
        self.sim.totals.iter_mut().for_each(|sums| sums.fill(0));
        for info in TotalInfo::all() {
            let table = &self.entities.store.tables[info.table()];
            info.add_table(
                table,
                self.env.mode,
                &self.env.pool,
                &mut self.sim.totals[info.total()],
            );
        }
    }

    /// Indexes the entities as they are now, as after loading a save.
    pub(crate) fn rebuild_spatial(&mut self) {
        let Entities { store, spatial, .. } = &mut self.entities;
        spatial.rebuild(store, self.env.mode.simd, &self.env.pool);
        for (number, table) in store.tables.iter().enumerate() {
            self.sim.views.capture(number, table, &self.env.pool);
        }
    }
}
