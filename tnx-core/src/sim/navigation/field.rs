//! The cells of one flow field, and the fields that a world has lately needed.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::SharedMap;
use super::march::March;
use crate::{CostMap, Vec3};

/// The most cells of one field that a tick works out.
const CELLS_PER_TICK: u64 = 1 << 14;

/// The fewest ticks that a field takes.
pub(super) fn ticks_for(map: &CostMap) -> u64 {
    (map.layout().len() as u64).div_ceil(CELLS_PER_TICK)
}

/// The field toward one goal over one map. Two are equal if those are.
#[derive(derive_more::Debug)]
#[debug("FieldData({goal:?})")]
pub(crate) struct FieldData {
    pub map: Arc<SharedMap>,
    pub goal: Vec3,
    march: Mutex<Option<March>>,
    cells: OnceLock<Vec<u32>>,
}

impl FieldData {
    pub fn new(map: Arc<SharedMap>, goal: Vec3) -> Self {
        Self {
            map,
            goal,
            march: Mutex::default(),
            cells: OnceLock::new(),
        }
    }

    /// Does the work that cannot be left to `ticks` more ticks, since a worker may do some meanwhile.
    pub fn work(&self, ticks: u64) {
        let all = March::steps(&self.map.map);
        let per_tick = all.div_ceil(ticks_for(&self.map.map) as usize);
        let later = per_tick.saturating_mul(ticks as usize);
        if later < all {
            self.march(|left| left.saturating_sub(later));
        }
    }

    /// Does a few microseconds of the work, and says whether there is more.
    pub fn step(&self) -> bool {
        self.march(|_| 1);
        self.cells.get().is_none()
    }

    #[inline(never)]
    fn march(&self, steps: impl Fn(usize) -> usize) {
        let map = &self.map.map;
        let mut march = self.march.lock().unwrap_or_else(PoisonError::into_inner);
        // Another thread may have finished while this one waited.
        if self.cells.get().is_some() {
            return;
        }
        let running = march.get_or_insert_with(|| March::new(map, map.layout().cell_at(self.goal)));
        let steps = steps(running.steps_left);
        if let Some(cells) = (0..steps).find_map(|_| running.step(map)) {
            *march = None;
            self.cells.get_or_init(|| cells);
        }
    }

    /// It finishes the work first, as after a load.
    #[inline]
    pub(super) fn cells(&self) -> &[u32] {
        if self.cells.get().is_none() {
            self.march(|_| usize::MAX);
        }
        self.cells.get().map_or(&[], Vec::as_slice)
    }
}

impl PartialEq for FieldData {
    fn eq(&self, other: &Self) -> bool {
        (&self.map, self.goal) == (&other.map, other.goal)
    }
}

impl Eq for FieldData {}

/// Each field that the present or history holds, so that a replay finds its work done.
#[derive(Default)]
pub(crate) struct FieldCache {
    fields: Vec<Arc<FieldData>>,
    /// How many it has had to start.
    pub started: u64,
}

impl FieldCache {
    pub(super) fn get(&mut self, map: &Arc<SharedMap>, goal: Vec3) -> Arc<FieldData> {
        let known = (self.fields.iter()).position(|field| (&field.map, field.goal) == (map, goal));
        if known.is_none() {
            self.started += 1;
            self.fields
                .push(Arc::new(FieldData::new(Arc::clone(map), goal)));
        }
        Arc::clone(&self.fields[known.unwrap_or(self.fields.len() - 1)])
    }

    /// Lets go of those that nothing else holds.
    pub fn prune(&mut self) {
        self.fields.retain(|field| Arc::strong_count(field) > 1);
    }
}
