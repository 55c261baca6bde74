//! Input, as hooks read it.

use crate::history::InputReads;
use crate::schema::AccessPhase;
use crate::sim::Period;
use crate::sim::flow::Presence;
use crate::{Context, Input};

impl Context {
    /// How many players there are, numbered from 0. It is zero until input is declared.
    pub fn players(&self) -> u32 {
        self.sim.inputs.players()
    }

    /// A player's input on the running tick, or between steps on the last one. It is idle if
    /// there is no such player, or they are away. A bot's is what it was last driven with.
    ///
    /// In `physics_step` its buttons tell of the presses and releases since that last ran, and in a
    /// frame of those since the last frame.
    ///
    /// # Panics
    /// If another type than `I` has been declared.
    #[track_caller]
    pub fn input<I: Input>(&self, player: u32) -> I {
        let (input, reads) = self.__watched_input(player);
        reads.note_all::<I>();
        input
    }

    /// [`input`](Self::input), for code in which the macro notes each field as it is read.
    #[doc(hidden)]
    #[track_caller]
    pub fn __watched_input<I: Input>(&self, player: u32) -> (I, InputReads) {
        let history = self
            .history
            .as_ref()
            .filter(|_| self.clock.access == AccessPhase::Tick);
        let reads = history.map(|it| it.input_reads(self.clock.tick, player, &self.sim.inputs));
        let (now, before) = self.input_words(player);
        let (before, earlier) = match self.clock.period {
            Period::Frame if !self.runs_on_every_peer() => (now, &self.local.frame_edges[..]),
            Period::PhysicsStep => (before, &self.sim.backlog.edges[..]),
            _ => (before, &[][..]),
        };
        let input = self.sim.inputs.read_with(player, [now, before], earlier);
        (input, reads.unwrap_or_default())
    }

    /// A player's words on this tick and on the one before. Idle input may have none. The devices of a
    /// bot, or of one who is away, do not count.
    #[inline]
    pub(super) fn input_words(&self, player: u32) -> (&[u32], &[u32]) {
        match self.soul(player).map(|soul| &soul.presence) {
            None | Some(Presence::Connected) => self.sim.inputs.latest_words(player),
            Some(Presence::Away(_)) => (&[], &[]),
            Some(Presence::Bot { now, before }) => (now, before),
        }
    }

    /// The players whose devices are on this machine: whom to follow with a camera, or play for
    /// with a bot. It differs between peers, so in a tick or a travel's hook it is empty.
    pub fn local_players(&self) -> &[u32] {
        match self.runs_on_every_peer() {
            true => &[],
            false => &self.ingress.feed.seating,
        }
    }

    /// The first stage of a tick.
    pub(super) fn take_input(&mut self) {
        if !self.is_replaying() {
            self.ingress
                .feed
                .stage(self.clock.tick, &mut self.sim.inputs);
        }
        if let Some(history) = &mut self.history {
            history.record_input(self.clock.tick, self.sim.inputs.all_staged());
        }
        self.sim.inputs.begin_tick(self.clock.tick);
    }
}
