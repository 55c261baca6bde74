//! The world's side of input: declaring it, feeding it, binding it and reading it.

use std::path::Path;
use std::time::Duration;

use super::World;
use crate::runtime::{Context, Period};
use crate::sim::input::{Bindings, Feed, start_of};
use crate::{Error, Input, InputEvent, Inputs, Result};

impl Context {
    /// How many players there are, numbered from 0. It is zero until input is declared.
    pub fn players(&self) -> u32 {
        self.inputs.players()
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
        let (now, before) = self.input_words(player);
        let (before, earlier) = match self.period {
            Period::Frame if !self.runs_on_every_peer() => (now, &self.frame_edges[..]),
            Period::PhysicsStep => (before, &self.backlog.edges[..]),
            _ => (before, &[][..]),
        };
        self.inputs.read_with(player, [now, before], earlier)
    }

    /// A player's words on this tick and on the one before. Idle input may have none.
    #[inline]
    pub(crate) fn input_words(&self, player: u32) -> (&[u32], &[u32]) {
        (self.words_without_devices(player)).unwrap_or_else(|| self.inputs.latest_words(player))
    }

    /// The players whose devices are on this machine: whom to follow with a camera, or play for
    /// with a bot. It differs between peers, so in a tick or a travel's hook it is empty.
    pub fn local_players(&self) -> &[u32] {
        match self.runs_on_every_peer() {
            true => &[],
            false => &self.feed.seating,
        }
    }

    /// The first stage of a tick.
    pub(crate) fn take_input(&mut self) {
        if !self.is_replaying() {
            self.feed.stage(self.tick, &mut self.inputs);
        }
        self.record_input();
        self.inputs.begin_tick(self.tick);
    }
}

impl World {
    /// Gives each of `players` an `I`, with its default bindings. A world has one kind of input.
    pub fn declare_input<I: Input>(&mut self, players: u32) -> Result<()> {
        if self.players() > 0 {
            let problem = "this world's input is already declared: put all actions in one struct";
            return Err(Error::Invalid(problem.to_owned()));
        }
        self.inputs = Inputs::new::<I>(players)?;
        self.feed = Feed::new(&self.inputs);
        self.retract_discarded();
        self.forget_history();
        Ok(())
    }

    /// Makes the first gamepad play for the local player `first`, the next for the one after, and so
    /// on. By default the first shares player 0 with the keyboard. Declare the input before this.
    pub fn pads_from(&mut self, first: u32) {
        self.feed.pads_from(first);
    }

    /// Every player's input as plain words, for tools that record or send it.
    #[doc(hidden)]
    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// The simulated time at which the next tick begins: the "now" of
    /// [`send_input`](Self::send_input).
    pub fn input_time(&self) -> Duration {
        start_of(self.tick())
    }

    /// Sends a device's event to the tick that contains the simulated time `at`, or to the next
    /// tick if that one has passed. A world with no input ignores it.
    ///
    /// # Errors
    /// If 65,536 events are already waiting for later ticks.
    pub fn send_input(&mut self, at: Duration, event: InputEvent) -> Result<()> {
        let tick = self.tick();
        self.feed.send(tick, at, event)
    }

    /// Plays for a player from the next tick on, whatever the bindings are. These actions join
    /// the devices' as one more controller: either can hold a button, and axes add up.
    pub fn send_actions<I: Input>(&mut self, player: u32, actions: &I) -> Result<()> {
        let seat = self.seat_of::<I>(player)?;
        self.feed.send_actions(seat, actions);
        Ok(())
    }

    /// What [`send_actions`](Self::send_actions) last sent for a player, or idle input.
    pub fn sent_actions<I: Input>(&self, player: u32) -> Result<I> {
        Ok(self.feed.sent_actions(self.seat_of::<I>(player)?))
    }

    fn seat_of<I: Input>(&self, player: u32) -> Result<u32> {
        self.inputs.check::<I>(player)?;
        let seat = self.feed.seating.iter().position(|own| *own == player);
        seat.map(|seat| seat as u32).ok_or_else(|| {
            Error::Invalid(format!(
                "player {player} is not on this machine: play only for `local_players()`"
            ))
        })
    }

    /// Replaces the bindings with a file's. Actions that it leaves out get their defaults.
    ///
    /// # Errors
    /// With the file, the line and the cause. The bindings are then as they were.
    pub fn load_bindings(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let bindings = self.default_bindings()?.with_file(path.as_ref())?;
        self.feed.rebind(bindings);
        Ok(())
    }

    /// As [`load_bindings`](Self::load_bindings), from text that errors call `name`.
    pub fn load_bindings_str(&mut self, name: &str, text: &str) -> Result<()> {
        let bindings = self.default_bindings()?.with_text(name, text)?;
        self.feed.rebind(bindings);
        Ok(())
    }

    /// The present bindings, as the text of a file that explains itself.
    pub fn bindings_text(&self) -> String {
        self.feed.bindings.to_string()
    }

    fn default_bindings(&self) -> Result<Bindings> {
        match self.players() {
            0 => Err(self.inputs.no_player(0)),
            _ => Ok(Bindings::defaults(&self.inputs)),
        }
    }
}
