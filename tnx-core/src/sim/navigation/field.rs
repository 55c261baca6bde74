//! The cells of one flow field, and the fields that a world has lately needed.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::SharedMap;
use super::march::March;
use crate::Vec3;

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

    /// Does one of `shares` equal shares of the work that is left, and says whether there is more.
    pub fn work(&self, shares: u64) -> bool {
        if self.cells.get().is_none() {
            self.march(|left| left.div_ceil(shares as usize));
        }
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
