//! The grids of one shared type, now and after their delay.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Cells;
use crate::base::digest::Digest;

/// One shared type's grid, and those that will replace it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct GridSchedule {
    pub current: Option<Arc<Cells>>,
    /// Each with the tick from which it holds, soonest first. `None` takes the grid away.
    pub waiting: VecDeque<(u64, Option<Arc<Cells>>)>,
}

impl GridSchedule {
    pub fn advance(&mut self, tick: u64) {
        while let Some((_, grid)) = self.waiting.pop_front_if(|(due, _)| *due <= tick) {
            self.current = grid;
        }
    }

    /// A type that has no grid leaves no trace.
    pub fn hash_into(&self, key: u32, digest: &mut Digest) {
        if self.current.is_none() && self.waiting.is_empty() {
            return;
        }
        let hash = |grid: &Option<Arc<Cells>>| grid.as_ref().map_or(0, |cells| cells.hash());
        digest.add(u64::from(key) << 32 | self.waiting.len() as u64);
        digest.add(hash(&self.current));
        for (due, grid) in &self.waiting {
            digest.add(*due);
            digest.add(hash(grid));
        }
    }

    pub fn latest(&self) -> Option<&Arc<Cells>> {
        let waiting = self.waiting.back().map(|(_, grid)| grid);
        waiting.unwrap_or(&self.current).as_ref()
    }

    /// The place of the grid that holds from `due`, which is `now` or later.
    pub fn place(&mut self, due: u64, now: u64) -> &mut Option<Arc<Cells>> {
        if due <= now {
            return &mut self.current;
        }
        if self.waiting.back().is_none_or(|(last, _)| *last != due) {
            self.waiting.push_back((due, None));
        }
        let last = self.waiting.len() - 1;
        &mut self.waiting[last].1
    }
}
