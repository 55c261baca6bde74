//! The grids that a world shares, now and after their delay. One that is shared is immutable, so
//! history keeps it by reference; an edit goes to a copy, in memory that is used again.

use std::collections::VecDeque;
use std::sync::Arc;

use bytemuck::TransparentWrapper;

use crate::base::digest::Digest;
use crate::sim::grid::{Cells, Grid, GridLayout};
use crate::sim::spatial::count;
use crate::{Context, Error, Indexed, Result, Shared};

/// The most words in one type's grids that wait for their delay: 256 MiB.
const MAX_WAITING_WORDS: usize = 4 * GridLayout::MAX_WORDS;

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

/// Memory for grids that are written in place. It is no part of the simulation's state.
#[derive(Default)]
pub(crate) struct GridMemory {
    /// Every grid that has been written so. One that nothing else holds is free.
    grids: Vec<Arc<Cells>>,
    counts: Vec<u32>,
}

impl GridMemory {
    /// A grid of `words` words with any contents, which nothing else holds.
    fn take(&mut self, layout: GridLayout, words: usize) -> Arc<Cells> {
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
    fn unshare(&mut self, grid: Arc<Cells>) -> Arc<Cells> {
        let is_own = self.grids.iter().any(|own| Arc::ptr_eq(own, &grid));
        if Arc::strong_count(&grid) == 1 + usize::from(is_own) {
            self.grids.retain(|own| !Arc::ptr_eq(own, &grid));
            return grid;
        }
        let mut copy = self.take(grid.layout, grid.words.len());
        writable(&mut copy).words.copy_from_slice(&grid.words);
        copy
    }

    fn keep(&mut self, grid: Arc<Cells>) -> Arc<Cells> {
        self.grids.push(Arc::clone(&grid));
        grid
    }
}

fn writable(grid: &mut Arc<Cells>) -> &mut Cells {
    let cells = Arc::get_mut(grid).expect("nothing else holds a grid that is being written");
    cells.hash.take();
    cells
}

/// Shared grids. A change reaches hooks in the next tick, or as many ticks after that as the
/// type's `delay` says.
impl Context {
    /// Shares a grid for hooks to [`sample`](crate::Tick::sample), in place of any other of `T`.
    ///
    /// # Errors
    ///
    /// In Scalar Update, or if the grids of `T` that wait for its delay would pass 256 MiB.
    pub fn share_grid<T: Shared>(&mut self, grid: Grid<T>) -> Result<()> {
        let due = self.grid_due::<T>(grid.cells.words.len())?;
        *self.grid_place::<T>(due) = Some(Arc::new(grid.cells));
        Ok(())
    }

    /// Takes the grid of `T` away, so that hooks sample its shared value everywhere.
    ///
    /// # Errors
    ///
    /// In Scalar Update.
    pub fn unshare_grid<T: Shared>(&mut self) -> Result<()> {
        let due = self.grid_due::<T>(0)?;
        *self.grid_place::<T>(due) = None;
        Ok(())
    }

    /// The grid that hooks sample in this tick, or between steps in the next.
    pub fn grid<T: Shared>(&self) -> Option<&Grid<T>> {
        Some(Grid::wrap_ref(self.grids::<T>().current.as_deref()?))
    }

    /// Changes the grid of `T` that was shared last, even if it still waits, and shares the result.
    /// The first edit in a tick copies the grid.
    ///
    /// # Errors
    ///
    /// If there is no such grid, and as [`share_grid`](Self::share_grid).
    pub fn edit_grid<T: Shared, R>(&mut self, edit: impl FnOnce(&mut Grid<T>) -> R) -> Result<R> {
        let Some(latest) = self.grids::<T>().latest().cloned() else {
            return Err(Error::Invalid(format!(
                "there is no grid of `{}` to edit: call `share_grid` first",
                T::NAME
            )));
        };
        let due = self.grid_due::<T>(latest.words.len())?;
        *self.grid_place::<T>(due) = None;
        let mut grid = self.grid_memory.unshare(latest);
        let result = edit(Grid::wrap_mut(writable(&mut grid)));
        *self.grid_place::<T>(due) = Some(self.grid_memory.keep(grid));
        Ok(result)
    }

    /// Shares a crowding grid: each cell holds `value(n)`, where `n` entities of type `E` were in
    /// it at the last physics boundary. As for a spatial query, `E` needs a `Hitbox`.
    ///
    /// # Errors
    ///
    /// As [`Grid::new`] and [`share_grid`](Self::share_grid), and if `E` is local.
    pub fn share_counts<E: Indexed, T: Shared>(
        &mut self,
        layout: GridLayout,
        value: impl Fn(u32) -> T,
    ) -> Result<()> {
        if !E::TIER.is_simulated() {
            let action = format!("sharing the counts of `{}`", E::NAME);
            return Err(Error::NotSimulated(action));
        }
        let words = Grid::<T>::words_for(layout)?;
        let due = self.grid_due::<T>(words)?;
        let mut counts = std::mem::take(&mut self.grid_memory.counts);
        let (index, will_repeat) = (self.index::<E>(), self.is_replaying());
        count(self.mode.simd, index, layout, will_repeat, &mut counts);
        *self.grid_place::<T>(due) = None;
        let mut grid = self.grid_memory.take(layout, words);
        let cells = &mut writable(&mut grid).words[..];
        for (number, count) in counts.iter().enumerate() {
            value(*count).to_words(number * T::WORDS, &mut |at, word| cells[at] = word);
        }
        self.grid_memory.counts = counts;
        *self.grid_place::<T>(due) = Some(self.grid_memory.keep(grid));
        Ok(())
    }

    fn grids<T: Shared>(&self) -> &GridSchedule {
        &self.shared.values[T::slot().index()].grids
    }

    /// The tick from which a grid of `words` words would hold, if it may be shared now.
    fn grid_due<T: Shared>(&self, words: usize) -> Result<u64> {
        self.check_may_simulate(|| format!("sharing a grid of `{}`", T::NAME))?;
        let due = self.due_tick(T::slot().index());
        let others = self
            .grids::<T>()
            .waiting
            .iter()
            .filter(|(at, _)| *at != due);
        let others = others.filter_map(|(_, grid)| Some(grid.as_ref()?.words.len()));
        if words + others.sum::<usize>() > MAX_WAITING_WORDS {
            return Err(Error::Invalid(format!(
                "the grids of `{}` that wait for its delay would pass the limit of 256 MiB: share less often, or use fewer cells",
                T::NAME
            )));
        }
        Ok(due)
    }

    fn grid_place<T: Shared>(&mut self, due: u64) -> &mut Option<Arc<Cells>> {
        self.watch_grid(T::slot().index());
        self.shared.values[T::slot().index()]
            .grids
            .place(due, self.tick)
    }
}
