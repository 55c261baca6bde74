//! The calls that take a world back in time.

use crate::history::Purpose;
use crate::{Context, Error, Input, Replayed, Result, World};

/// The first tick that a correction changes, and the first whose change a tick has used.
#[derive(Default)]
pub(super) struct Changed {
    first: Option<u64>,
    first_used: Option<u64>,
}

impl Changed {
    /// `is_used` is `None` if nothing differed.
    pub fn add(&mut self, tick: u64, is_used: Option<bool>) {
        let earliest = |first: Option<u64>| Some(first.unwrap_or(tick).min(tick));
        if let Some(is_used) = is_used {
            self.first = earliest(self.first);
            if is_used {
                self.first_used = earliest(self.first_used);
            }
        }
    }
}

impl World {
    /// The earliest tick that a rollback or a correction can reach. Without history it is the present.
    pub fn earliest_tick(&self) -> u64 {
        self.history
            .as_ref()
            .map_or(self.tick(), |history| history.horizon)
    }

    /// The bytes of entities, constructs and records that history holds. It is 0 without rollback.
    pub fn history_bytes(&self) -> usize {
        self.history
            .as_ref()
            .map_or(0, |history| history.bytes(self.tick()))
    }

    pub(super) fn check_reach(&self, tick: u64, latest: u64) -> Result<()> {
        let earliest = self.earliest_tick();
        let reason = match &self.history {
            _ if (earliest..latest).contains(&tick) => return Ok(()),
            _ if tick >= latest => format!("it has not run yet: the next tick is {}", self.tick()),
            None => "this world keeps no history: build it with `rollback(ticks)`".to_owned(),
            Some(history) => format!(
                "the earliest is {earliest}, with a window of {} ticks",
                history.window
            ),
        };
        Err(Error::OutOfReach { tick, reason })
    }

    /// Returns to `tick`, as `step` found it: the calls made before that step are kept, and all that
    /// came after is discarded. Local entities and local data stay as they are.
    ///
    /// # Errors
    ///
    /// If `tick` is in the future or outside the window. Nothing is changed then.
    pub fn rollback_to(&mut self, tick: u64) -> Result<()> {
        self.check_reach(tick, self.tick() + 1)?;
        if tick == self.tick() {
            return Ok(());
        }
        self.context
            .replay(tick, tick, Purpose::Rollback, &mut |_| ());
        self.history_mut().discard_from(tick);
        self.rewind_staged();
        Ok(())
    }

    /// Replaces past input, each item being a tick, a player and that player's input then, and
    /// replays to the present. The world is then as if it had had that input from the start.
    ///
    /// Only the entities that may have been affected run again.
    ///
    /// # Errors
    ///
    /// If a tick has not run, is outside the window or comes before the loading of a scene, or if
    /// there is no such player. Nothing is changed then.
    pub fn correct_inputs<I: Input>(
        &mut self,
        inputs: impl IntoIterator<Item = (u64, u32, I)>,
    ) -> Result<Replayed> {
        let encode = |(tick, player, input): (u64, u32, I)| {
            Ok((tick, player, self.sim.inputs.words_of(player, &input)?))
        };
        let corrections = inputs.into_iter().map(encode).collect::<Result<Vec<_>>>()?;
        let Some(first) = corrections.iter().map(|(tick, ..)| *tick).min() else {
            return Ok(Replayed::default());
        };
        corrections
            .iter()
            .try_for_each(|(tick, ..)| self.check_reach(*tick, self.tick()))?;
        self.check_repeatable(first)?;

        let mut changed = Changed::default();
        for (tick, player, words) in corrections {
            changed.add(tick, self.correct_words(tick, player, &words));
        }
        Ok(self.replay_changed(changed))
    }

    pub(super) fn correct_words(&mut self, tick: u64, first: u32, words: &[u32]) -> Option<bool> {
        let Context { history, sim, .. } = &mut self.context;
        (history.as_mut()?).correct_words(tick, first, words, &sim.inputs)
    }

    pub(super) fn replay_changed(&mut self, changed: Changed) -> Replayed {
        let now = self.tick();
        let Context {
            history, sim, env, ..
        } = &mut self.context;
        if let (Some(from), Some(history)) = (changed.first, history)
            && changed.first != changed.first_used
        {
            history.restage_input(from, now, sim, env.registry);
        }
        changed.first_used.map_or_else(Replayed::default, |from| {
            (self.context).replay(from, now, Purpose::Correction, &mut |_| ())
        })
    }

    /// Fails if a replay from `tick` would cross calls that cannot be repeated.
    pub(super) fn check_repeatable(&self, tick: u64) -> Result<()> {
        let opaque = |later: &u64| {
            self.history
                .as_ref()
                .is_some_and(|history| history.is_opaque(*later))
        };
        match (tick + 1..=self.tick()).find(opaque) {
            Some(later) => Err(Error::OutOfReach {
                tick,
                reason: format!(
                    "a scene was loaded at tick {later}, or the flow changed from outside, which no replay can cross"
                ),
            }),
            None => Ok(()),
        }
    }

    /// Declares the ticks before `tick` final, without waiting for them to leave the window. Their
    /// events are confirmed, and their memory is used again.
    ///
    /// # Errors
    ///
    /// If `tick` is in the future.
    pub fn confirm(&mut self, tick: u64) -> Result<()> {
        self.check_reach(tick.max(self.earliest_tick()), self.tick() + 1)?;
        if let Some(history) = &mut self.context.history {
            history.finalise_before(tick, &mut self.context.local.notices);
        }
        Ok(())
    }
}
