//! The calls that share values with hooks.

use crate::history::Call;
use crate::schema::{AccessPhase, field_words};
use crate::{Context, Result, Shared};

impl Context {
    /// Shares a value with every entity's hook. They read it from the next tick on, or as many
    /// ticks after that as the type's `delay` says.
    ///
    /// # Errors
    ///
    /// In Scalar Update.
    pub fn share<T: Shared>(&mut self, value: T) -> Result<()> {
        self.check_may_simulate(|| format!("sharing a `{}`", T::NAME))?;
        let kind = T::slot().index();
        self.share_words(kind, |put| value.to_words(0, &mut |at, word| put(at, word)));
        self.keep_call(|| Call::Share {
            kind,
            words: field_words(&value).into(),
        });
        Ok(())
    }

    pub(super) fn share_words(
        &mut self,
        kind: usize,
        value: impl FnOnce(&mut dyn FnMut(usize, u32)),
    ) {
        let due = self.due_tick(kind);
        self.sim.shared.values[kind].schedule(due, value);
        self.sim.shared.values[kind].advance(self.clock.tick);
    }

    /// The value that hooks read in this tick, or between steps in the next.
    #[inline]
    pub fn shared<T: Shared>(&self) -> T {
        self.sim.shared.get()
    }

    /// The tick from which what is shared now holds: the first that has not started, plus the delay.
    pub(super) fn due_tick(&self, kind: usize) -> u64 {
        self.clock.tick
            + u64::from(self.clock.access == AccessPhase::Tick)
            + u64::from(self.env.registry.shared[kind].2)
    }
}
