//! The world's side of input: declaring it, feeding it and binding it.

use std::path::Path;
use std::time::Duration;

use super::World;
use crate::sim::input::{Bindings, Feed, Inputs, start_of};
use crate::sim::orders::Role;
use crate::{Error, Input, InputEvent, Result};

impl World {
    /// Gives each of `players` an `I`, with its default bindings. A world has one kind of input.
    pub fn declare_input<I: Input>(&mut self, players: u32) -> Result<()> {
        if self.players() > 0 {
            let problem = "this world's input is already declared: put all actions in one struct";
            return Err(Error::NotAllowed(problem.to_owned()));
        }
        self.sim.inputs = Inputs::new::<I>(players)?;
        self.ingress.feed = Feed::new(&self.sim.inputs);
        self.retract_discarded();
        self.forget_history();
        Ok(())
    }

    /// Makes the first gamepad play for the local player `first`, the next for the one after, and so
    /// on. By default the first shares player 0 with the keyboard. Declare the input before this.
    pub fn pads_from(&mut self, first: u32) {
        self.ingress.feed.pads_from(first);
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
        self.ingress.feed.send(tick, at, event)
    }

    /// Plays for a player from the next tick on, whatever the bindings are. These actions join
    /// the devices' as one more controller: either can hold a button, and axes add up.
    pub fn send_actions<I: Input>(&mut self, player: u32, actions: &I) -> Result<()> {
        let seat = self.seat_of::<I>(player)?;
        self.ingress.feed.send_actions(seat, actions);
        Ok(())
    }

    /// What [`send_actions`](Self::send_actions) last sent for a player, or idle input.
    pub fn sent_actions<I: Input>(&self, player: u32) -> Result<I> {
        Ok(self.ingress.feed.sent_actions(self.seat_of::<I>(player)?))
    }

    fn seat_of<I: Input>(&self, player: u32) -> Result<u32> {
        self.sim.inputs.check::<I>(player)?;
        let seating = &self.ingress.feed.seating;
        let seat = seating.iter().position(|own| *own == player);
        seat.map(|seat| seat as u32).ok_or_else(|| {
            Error::NotAllowed(format!(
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
        self.ingress.feed.rebind(bindings);
        Ok(())
    }

    /// As [`load_bindings`](Self::load_bindings), from text that errors call `name`.
    pub fn load_bindings_str(&mut self, name: &str, text: &str) -> Result<()> {
        let bindings = self.default_bindings()?.with_text(name, text)?;
        self.ingress.feed.rebind(bindings);
        Ok(())
    }

    /// The present bindings, as the text of a file that explains itself.
    pub fn bindings_text(&self) -> String {
        self.ingress.feed.bindings.to_string()
    }

    fn default_bindings(&self) -> Result<Bindings> {
        match self.players() {
            0 => Err(self.sim.inputs.no_player(0)),
            _ => Ok(Bindings::defaults(&self.sim.inputs)),
        }
    }

    /// Whether an overlay has stopped the ticks. Call [`idle`](Self::idle) in place of `step` then.
    pub fn is_paused(&self) -> bool {
        self.ingress.role == Role::Standalone
            && self.local.flow.overlays.iter().any(|open| open.pauses)
    }

    /// Lets a tick's worth of time pass without a tick: only the overlays get the devices' input.
    pub fn idle(&mut self) {
        let ctx = &mut self.context;
        ctx.ingress.feed.idle(ctx.clock.tick);
        ctx.run_overlays();
    }
}
