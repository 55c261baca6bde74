//! A shared grid is immutable, so history keeps it by reference. An edit goes to a copy, in memory
//! that is used again.

use std::sync::Arc;

use super::Cells;
use crate::GridLayout;

/// Memory for grids that are written in place. It is no part of the simulation's state.
#[derive(Default)]
pub(crate) struct GridMemory {
    /// Every grid that has been written so. One that nothing else holds is free.
    grids: Vec<Arc<Cells>>,
    pub counts: Vec<u32>,
}

impl GridMemory {
    /// A grid of `words` words with any contents, which nothing else holds.
    pub(crate) fn take(&mut self, layout: GridLayout, words: usize) -> Arc<Cells> {
        let free = |grid: &Arc<Cells>| Arc::strong_count(grid) == 1;
        let fits = |grid: &Arc<Cells>| free(grid) && grid.words.len() == words;
        let Some(at) = self.grids.iter().rposition(fits) else {
            // Sizes that are no longer asked for must not pile up.
            if let Some(at) = self.grids.iter().position(free) {
                self.grids.remove(at);
            }
            return Arc::new(Cells::new(layout, vec![0; words]));
        };
        let mut grid = self.grids.remove(at);
        writable(&mut grid).layout = layout;
        grid
    }

    /// `grid` itself if nothing else holds it, or else a copy.
    pub(crate) fn unshare(&mut self, grid: Arc<Cells>) -> Arc<Cells> {
        let is_own = self.grids.iter().any(|own| Arc::ptr_eq(own, &grid));
        if Arc::strong_count(&grid) == 1 + usize::from(is_own) {
            self.grids.retain(|own| !Arc::ptr_eq(own, &grid));
            return grid;
        }
        let mut copy = self.take(grid.layout, grid.words.len());
        writable(&mut copy).words.copy_from_slice(&grid.words);
        copy
    }

    pub(crate) fn keep(&mut self, grid: Arc<Cells>) -> Arc<Cells> {
        self.grids.push(Arc::clone(&grid));
        grid
    }
}

pub(crate) fn writable(grid: &mut Arc<Cells>) -> &mut Cells {
    let cells = Arc::get_mut(grid).expect("nothing else holds a grid that is being written");
    cells.hash.take();
    cells
}
