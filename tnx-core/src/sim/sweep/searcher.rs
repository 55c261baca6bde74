//! A register of entities as it looks at others. This part knows no type and no instruction set, so
//! it is compiled once, and not into each hook.

use super::SweepEnv;
use super::wide_tick::Outbox;
use crate::lanes::{MAX_LANES, set_bits};
use crate::sim::views::{BoundaryView, Queries, Scratch};
use crate::storage::{Readers, Reads, SingleRead, Subject};

/// A slot that holds nothing.
pub(super) const NO_SLOT: u32 = u32::MAX;

/// A search from further than a metre off is logged by itself, or it would widen the reach of all.
const MAX_OFFSET: u32 = 1 << 14;

#[derive(Clone, Copy)]
pub(super) struct Searcher<'a> {
    pub env: &'a SweepEnv<'a>,
    pub outbox: &'a dyn Outbox,
    pub ids: [u32; MAX_LANES],
    pub generations: [u32; MAX_LANES],
}

impl Searcher<'_> {
    fn readers(&self, target: usize) -> Readers {
        Readers {
            table: self.env.source.table,
            every: self.env.every,
            target: target as u32,
        }
    }

    fn slot_in(&self, view: &BoundaryView, lane: usize) -> Option<u32> {
        view.slot_of(self.ids[lane], self.generations[lane])
    }

    /// Runs `queries` on the view of table number `target`.
    #[inline(never)]
    pub fn search(&self, target: usize, view: &BoundaryView, queries: &Queries) -> Scratch {
        let mut own = [NO_SLOT; MAX_LANES];
        if target == self.env.source.table as usize {
            for lane in set_bits(queries.lanes.into()) {
                own[lane] = self.slot_in(view, lane).unwrap_or(NO_SLOT);
            }
        }
        if self.env.logs_reads && queries.lanes != 0 {
            self.log_searches(self.readers(target), queries);
        }
        let mut found = Scratch::take();
        queries.run(view.strips(), &own, self.env.mode.simd, &mut found);
        found
    }

    fn log_searches(&self, readers: Readers, queries: &Queries) {
        let reads = &mut self.outbox.buffer().reads;
        let view = self.env.views.of(readers.table as usize);
        let Some((view, column)) = view.and_then(|view| Some((view, view.seen.position?))) else {
            return reads.extend_reach(readers, Reads::EVERYWHERE);
        };
        let [xs, zs] = [column, column + 2].map(|column| view.column(column));
        let mut reach = 0;
        for lane in set_bits(queries.lanes.into()) {
            let [x, _, z] = queries.centre(lane);
            let radius = queries.radii[lane];
            // An inactive entity stood nowhere, yet its receivers run.
            let stood = self
                .slot_in(view, lane)
                .filter(|slot| view.is_active(*slot));
            let offset = stood.map_or(u32::MAX, |slot| {
                (x.abs_diff(xs[slot as usize] as i32)).max(z.abs_diff(zs[slot as usize] as i32))
            });
            if offset <= MAX_OFFSET {
                reach = reach.max(offset + radius);
            } else {
                let slot = self.ids[lane];
                let of = Subject::Place { x, z, radius };
                reads.singles.push(SingleRead { readers, slot, of });
            }
        }
        reads.extend_reach(readers, reach);
    }

    /// The slot in `view` of each lane's handle.
    #[inline(never)]
    pub fn find(
        &self,
        target: usize,
        view: &BoundaryView,
        lanes: u32,
        [ids, generations]: &[[u32; MAX_LANES]; 2],
    ) -> [u32; MAX_LANES] {
        let mut slots = [NO_SLOT; MAX_LANES];
        for lane in set_bits(lanes.into()).filter(|lane| generations[*lane] != 0) {
            slots[lane] = view
                .slot_of(ids[lane], generations[lane])
                .unwrap_or(NO_SLOT);
            if self.env.logs_reads {
                // With history, an id is a slot.
                self.outbox.buffer().reads.singles.push(SingleRead {
                    readers: self.readers(target),
                    slot: self.ids[lane],
                    of: Subject::Slot(ids[lane]),
                });
            }
        }
        slots
    }
}
