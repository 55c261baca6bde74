//! Corrections of input that no tick has read. They change the kept input, and replay nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::History;
use crate::Input;
use crate::schema::Registry;
use crate::sim::Sim;
use crate::sim::input::{Inputs, Kind};

/// Where a tick notes which of one player's actions it reads.
#[derive(Default)]
pub struct InputReads {
    until: Option<Arc<[AtomicU64]>>,
    player: usize,
    tick: u64,
}

impl InputReads {
    /// Notes that the field `name` of `input` is about to be read.
    pub fn note<'a, I: Input>(&self, name: &str, input: &'a I) -> &'a I {
        let found = I::ACTIONS.iter().position(|action| action.name == name);
        match found {
            Some(action) => self.mark(I::ACTIONS.len(), action..action + 1),
            None => self.note_all::<I>(),
        }
        input
    }

    pub(crate) fn note_all<I: Input>(&self) {
        self.mark(I::ACTIONS.len(), 0..I::ACTIONS.len());
    }

    fn mark(&self, per_player: usize, actions: std::ops::Range<usize>) {
        let own = (self
            .until
            .iter()
            .flat_map(|until| until.chunks(per_player.max(1))))
        .nth(self.player);
        for until in own.and_then(|own| own.get(actions)).unwrap_or_default() {
            until.fetch_max(self.tick + 1, Relaxed);
        }
    }
}

impl History {
    /// Where `tick` notes what it reads of `player`.
    pub fn input_reads(&self, tick: u64, player: u32, inputs: &Inputs) -> InputReads {
        let count = || inputs.players() as usize * inputs.kinds().count();
        let until = (self.read_until).get_or_init(|| (0..count()).map(|_| 0.into()).collect());
        InputReads {
            until: Some(Arc::clone(until)),
            player: player as usize,
            tick,
        }
    }

    /// Replaces the words of `tick`, from those of player `first` on. It says whether they differed, and
    /// if so whether that can have changed more than the input itself.
    pub fn correct_words(
        &mut self,
        tick: u64,
        first: u32,
        words: &[u32],
        inputs: &Inputs,
    ) -> Option<bool> {
        let width = inputs.width().max(1);
        let at = self.place_of(tick);
        debug_assert_eq!(self.records[at].tick, tick, "the tick is inside the window");
        let kept = self.records[at].inputs.chunks_exact_mut(width).enumerate();
        let mut matters = None;
        for ((player, kept), words) in kept.skip(first as usize).zip(words.chunks_exact(width)) {
            if kept == words {
                continue;
            }
            let until = self
                .read_until
                .get()
                .map_or(&[][..], |until| &until[player * inputs.kinds().count()..]);
            // Presses are counted for `physics_step`, and decide when other fields change.
            let is_used = inputs.kinds().enumerate().any(|(action, (kind, span))| {
                let is_read = until
                    .get(action)
                    .is_some_and(|until| until.load(Relaxed) > tick);
                kept[span.clone()] != words[span] && (is_read || kind == Kind::Button)
            });
            matters = matters.max(Some(is_used));
            kept.copy_from_slice(words);
        }
        matters
    }

    /// Brings the input of the keyframes after `from`, and of the present at `now`, in line with the records.
    pub fn restage_input(&mut self, from: u64, now: u64, sim: &mut Sim, registry: &Registry) {
        let mut keyframe = self.keyframe_before(from);
        sim.inputs.copy_from(&self.keyframes[keyframe].sim.inputs);
        for tick in self.keyframes[keyframe].tick..now {
            (sim.inputs.all_staged()).copy_from_slice(&self.record(tick).inputs);
            sim.inputs.begin_tick(tick);
            if let Some(next) = self
                .keyframes
                .get_mut(keyframe + 1)
                .filter(|next| next.tick == tick + 1)
            {
                next.sim.inputs.copy_from(&sim.inputs);
                next.sim_hash = next
                    .sim_hash
                    .map(|_| next.sim.hash(next.tick, sim.seed, registry));
                keyframe += 1;
            }
        }
        self.replays += 1;
    }
}
