//! The calls that share grids with hooks.

use std::sync::Arc;

use bytemuck::TransparentWrapper;

use crate::sim::grid::{Cells, Grid, GridLayout, GridSchedule, writable};
use crate::sim::spatial::count;
use crate::{Context, Error, Indexed, Result, Shared};

/// The most words in one type's grids that wait for their delay: 256 MiB.
const MAX_WAITING_WORDS: usize = 4 * GridLayout::MAX_WORDS;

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
        let latest = (self.grids::<T>().latest().cloned()).ok_or(Error::NoGrid(T::NAME))?;
        let due = self.grid_due::<T>(latest.words.len())?;
        *self.grid_place::<T>(due) = None;
        let mut grid = self.local.grid_memory.unshare(latest);
        let result = edit(Grid::wrap_mut(writable(&mut grid)));
        *self.grid_place::<T>(due) = Some(self.local.grid_memory.keep(grid));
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
        let mut counts = std::mem::take(&mut self.local.grid_memory.counts);
        let index = self.index::<E>();
        let will_repeat = self.is_replaying();
        count(self.env.mode.simd, index, layout, will_repeat, &mut counts);
        *self.grid_place::<T>(due) = None;
        let mut grid = self.local.grid_memory.take(layout, words);
        let cells = &mut writable(&mut grid).words[..];
        for (number, count) in counts.iter().enumerate() {
            value(*count).to_words(number * T::WORDS, &mut |at, word| cells[at] = word);
        }
        self.local.grid_memory.counts = counts;
        *self.grid_place::<T>(due) = Some(self.local.grid_memory.keep(grid));
        Ok(())
    }

    fn grids<T: Shared>(&self) -> &GridSchedule {
        &self.sim.shared.values[T::slot().index()].grids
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
            let what = format!(
                "more bytes in grids of `{}` that wait for its delay",
                T::NAME
            );
            let advice = "share less often, or use fewer cells";
            return Err(Error::overflow(what, MAX_WAITING_WORDS * 4, advice));
        }
        Ok(due)
    }

    fn grid_place<T: Shared>(&mut self, due: u64) -> &mut Option<Arc<Cells>> {
        if let Some(journal) = self.history.as_mut().and_then(|it| it.journal(&self.clock)) {
            journal.watch_grid(T::slot().index());
        }
        self.sim.shared.values[T::slot().index()]
            .grids
            .place(due, self.clock.tick)
    }
}
