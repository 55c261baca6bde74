//! The one road into the simulation: events wait for their tick, move controls, and come out as
//! each player's words. None of this is simulation state.
//!
//! Invariant: a button shows one change a tick, and later ones wait, so no tap is lost.

use std::collections::VecDeque;
use std::time::Duration;

use super::layout::{Layout, Words};
use super::{
    Axis, Binding, Bindings, Control, Input, InputEvent, Inputs, Kind, SAMPLE_TICKS, WordReader,
    WordWriter, start_of,
};
use crate::{Error, Fixed32, Result};

/// The most events that can wait for later ticks.
const MAX_WAITING: usize = 1 << 16;

/// The most changes that one button can have waiting. Beyond it, whole taps are dropped.
const MAX_CHANGES: u8 = 32;

const ONE: i64 = Fixed32::ONE.to_bits() as i64;

/// A stick or a trigger presses a button past the first, and releases it short of the second, so
/// that a trembling finger does not tap.
const PRESS_AND_RELEASE: (i64, i64) = (ONE / 2, ONE * 2 / 5);

#[derive(Debug, Default)]
pub(crate) struct Feed {
    pub bindings: Bindings,
    /// By time, and at equal times as they were sent.
    waiting: VecDeque<(Duration, InputEvent)>,
    seats: Vec<Seat>,
    /// The player for whom each seat plays. Online, most seats are unused.
    pub seating: Vec<u32>,
    /// Every player's words from a recording or the netcode, which the next tick takes instead of the devices'.
    pub recorded: Vec<u32>,
    /// The seat of the first gamepad.
    first_pad_seat: u32,
    /// Whether an overlay has the devices, so that the seats give idle words.
    pub is_captured: bool,
    /// Whether the seats have been read since the overlays last ran.
    pub is_fresh: bool,
}

/// What a seat's devices tell of its player's presence.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SeatNews {
    /// A bound control has been pressed.
    Used,
    /// The only device has been unplugged.
    Lost,
}

/// One player's devices.
#[derive(Clone, Debug)]
struct Seat {
    /// Each control's position; for the mouse and the wheel, their travel since the last sample.
    levels: [i32; Control::COUNT],
    /// Travel that has not yet added up to a tap.
    spare: [i32; Control::COUNT],
    /// The actions that a bot or a hook last sent.
    sent: Words,
    /// By action.
    latches: Vec<Latch>,
    /// Its words when it was last read, and the time before, captured or not.
    shown: [Words; 2],
    news: Option<SeatNews>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Latch {
    /// The button's level once all its changes have been shown.
    latest: bool,
    changes: u8,
    /// Whether this press was an overlay's, so that the simulation never gets it.
    is_spent: bool,
}

impl Latch {
    fn set(&mut self, held: bool) {
        if held != self.latest {
            self.latest = held;
            self.changes += 1;
            if self.changes > MAX_CHANGES {
                self.changes -= 2;
            }
        }
    }

    /// The level on the next tick.
    fn advance(&mut self) -> bool {
        self.changes = self.changes.saturating_sub(1);
        self.latest ^ (self.changes % 2 == 1)
    }
}

impl Seat {
    fn change(&mut self, layout: &Layout, bound: &[Vec<Binding>], control: Control, bits: i32) {
        let index = control as usize;
        let Some(per_unit) = control.travel_per_unit() else {
            let is_pressed = |bits: i32| i64::from(bits).abs() > PRESS_AND_RELEASE.0;
            let is_bound = || bound.iter().flatten().any(|own| own.control == control);
            if is_pressed(bits) && !is_pressed(self.levels[index]) && is_bound() {
                self.news = Some(SeatNews::Used);
            }
            self.levels[index] = bits.clamp(-ONE as i32, ONE as i32);
            return self.update_buttons(layout, bound);
        };
        self.levels[index] = self.levels[index].saturating_add(bits / per_unit);
        let travel = self.spare[index].saturating_add(bits / per_unit);
        self.spare[index] = travel % ONE as i32;
        for (latch, bindings) in self.latches.iter_mut().zip(bound) {
            for binding in bindings.iter().filter(|binding| binding.control == control) {
                let held = latch.latest;
                let taps = binding.apply(travel) / ONE;
                for _ in 0..taps.min(MAX_CHANGES.into()) {
                    latch.set(true);
                    latch.set(held);
                }
            }
        }
    }

    fn let_go(&mut self, layout: &Layout, bound: &[Vec<Binding>], of: impl Fn(Control) -> bool) {
        for &control in Control::ALL.iter().filter(|&&control| of(control)) {
            self.levels[control as usize] = 0;
        }
        self.update_buttons(layout, bound);
    }

    fn update_buttons(&mut self, layout: &Layout, bound: &[Vec<Binding>]) {
        for (((action, span), bindings), latch) in layout.spans().zip(bound).zip(&mut self.latches)
        {
            if action.kind == Kind::Button {
                let (press, release) = PRESS_AND_RELEASE;
                let threshold = if latch.latest { release } else { press };
                let is_down = |binding: &Binding| {
                    binding.control.travel_per_unit().is_none()
                        && binding.apply(self.levels[binding.control as usize]) > threshold
                };
                latch.set(self.sent[span.start] != 0 || bindings.iter().any(is_down));
            }
        }
    }

    fn write_tick(&mut self, layout: &Layout, bound: &[Vec<Binding>], words: &mut [u32]) {
        words.copy_from_slice(&self.sent[..layout.width]);
        for (((action, span), bindings), latch) in layout.spans().zip(bound).zip(&mut self.latches)
        {
            match action.kind {
                Kind::Button => words[span.start] = latch.advance().into(),
                Kind::Axis => {
                    let pulls = (bindings.iter()).map(|b| b.apply(self.levels[b.control as usize]));
                    let sum = pulls.sum::<i64>() + i64::from(words[span.start] as i32);
                    words[span.start] = Axis::from_bits(sum).to_word();
                }
                Kind::Value => {}
            }
        }
    }
}

impl Feed {
    pub fn new(inputs: &Inputs) -> Self {
        let layout = inputs.layout();
        let seat = Seat {
            levels: [0; Control::COUNT],
            spare: [0; Control::COUNT],
            sent: layout.idle(),
            latches: vec![Latch::default(); layout.actions.len()],
            shown: [layout.idle(); 2],
            news: None,
        };
        Self {
            bindings: Bindings::defaults(inputs),
            waiting: VecDeque::with_capacity(256),
            seats: vec![seat; inputs.players() as usize],
            seating: (0..inputs.players()).collect(),
            ..Self::default()
        }
    }

    pub fn pads_from(&mut self, seat: u32) {
        let Bindings { layout, players } = &self.bindings;
        for (seat, bound) in self.seats.iter_mut().zip(players) {
            seat.let_go(layout, bound, Control::is_on_pad);
        }
        self.first_pad_seat = seat;
    }

    /// The next player whose devices have news.
    pub fn take_news(&mut self) -> Option<(u32, SeatNews)> {
        let mut seats = self.seating.iter().zip(&mut self.seats);
        seats.find_map(|(player, seat)| Some((*player, seat.news.take()?)))
    }

    /// A seat's input when it was last read, even while it is captured.
    pub fn seat_input<I: Input>(&self, seat: usize, inputs: &Inputs) -> I {
        let [now, before] = &self.seats[seat].shown;
        let width = inputs.width();
        inputs.read_with(0, [&now[..width], &before[..width]], &[])
    }

    /// Reads the seats for the overlays alone, while `tick` is the next to run.
    pub fn idle(&mut self, tick: u64) {
        self.apply_due(tick);
        let mut words = [0; Layout::MAX_WORDS];
        let width = self.bindings.layout.width;
        // As on a sampling tick, so that the mouse's travel does not pile up.
        (0..self.seating.len()).for_each(|seat| self.write_seat(0, seat, &mut words[..width]));
    }

    pub fn rebind(&mut self, bindings: Bindings) {
        for (seat, bound) in self.seats.iter_mut().zip(&bindings.players) {
            seat.update_buttons(&bindings.layout, bound);
        }
        self.bindings = bindings;
    }

    /// Queues an event, while `tick` is the next to run.
    pub fn send(&mut self, tick: u64, at: Duration, event: InputEvent) -> Result<()> {
        if self.seats.is_empty() {
            return Ok(());
        }
        if self.waiting.len() == MAX_WAITING {
            self.apply_due(tick);
        }
        if self.waiting.len() == MAX_WAITING {
            let advice = "step the world before sending more";
            return Err(Error::overflow(
                "another waiting input event",
                MAX_WAITING,
                advice,
            ));
        }
        let place = self.waiting.partition_point(|(other, _)| *other <= at);
        self.waiting.insert(place, (at, event));
        Ok(())
    }

    /// The caller has checked `I` and `seat`.
    pub fn send_actions<I: Input>(&mut self, seat: u32, actions: &I) {
        let Bindings { layout, players } = &self.bindings;
        let bound = &players[seat as usize];
        let seat = &mut self.seats[seat as usize];
        actions.write(&mut WordWriter(&mut seat.sent));
        seat.update_buttons(layout, bound);
    }

    /// The caller has checked `I` and `seat`.
    pub fn sent_actions<I: Input>(&self, seat: u32) -> I {
        let sent = &self.seats[seat as usize].sent;
        I::read(&mut WordReader::new(sent, sent))
    }

    /// The words that a bot or a hook last sent, for each seat.
    pub fn sent_words(&mut self) -> impl Iterator<Item = &mut [u32]> {
        self.seats.iter_mut().map(|seat| &mut seat.sent[..])
    }

    /// Stages every player's words for `tick`.
    pub fn stage(&mut self, tick: u64, inputs: &mut Inputs) {
        self.apply_due(tick);
        if self.recorded.is_empty() {
            for seat in 0..self.seating.len() {
                self.write_seat(tick, seat, inputs.staged_mut(self.seating[seat] as usize));
            }
        }
        for (staged, recorded) in inputs.all_staged().iter_mut().zip(self.recorded.drain(..)) {
            *staged = recorded;
        }
    }

    /// Makes `words` those of each seat in use, for `tick`.
    pub fn sample(&mut self, tick: u64, words: &mut Vec<u32>) {
        self.apply_due(tick);
        let width = self.bindings.layout.width;
        words.resize(self.seating.len() * width, 0);
        for seat in 0..self.seating.len() {
            self.write_seat(tick, seat, &mut words[seat * width..][..width]);
        }
    }

    fn write_seat(&mut self, tick: u64, seat: usize, words: &mut [u32]) {
        let Bindings { layout, players } = &self.bindings;
        let bound = &players[seat];
        let seat = &mut self.seats[seat];
        seat.write_tick(layout, bound, words);
        let [now, before] = &mut seat.shown;
        before[..layout.width].copy_from_slice(&now[..layout.width]);
        now[..layout.width].copy_from_slice(words);
        for ((action, span), latch) in layout.spans().zip(&mut seat.latches) {
            if action.kind == Kind::Button {
                let is_held = now[span.start] != 0;
                let was_held = before[span.start] != 0;
                latch.is_spent = is_held && (latch.is_spent || (self.is_captured && !was_held));
                words[span.start] &= u32::from(!latch.is_spent);
            }
        }
        if self.is_captured {
            words.copy_from_slice(&layout.idle()[..layout.width]);
        }
        self.is_fresh = true;
        if tick.is_multiple_of(SAMPLE_TICKS) {
            for travelling in [Control::MouseX, Control::MouseY, Control::Wheel] {
                seat.levels[travelling as usize] = 0;
            }
        }
    }

    fn apply_due(&mut self, tick: u64) {
        let is_due = |(at, _): &mut (Duration, _)| *at < start_of(tick) + crate::TICK_PERIOD;
        let Bindings { layout, players } = &self.bindings;
        while let Some((_, event)) = self.waiting.pop_front_if(is_due) {
            for (place, (seat, bound)) in (0_u32..).zip(self.seats.iter_mut().zip(players)) {
                let own_pad = place.checked_sub(self.first_pad_seat);
                match event {
                    InputEvent::Control {
                        control,
                        value,
                        pad,
                    } if Some(pad) == own_pad || !control.is_on_pad() => {
                        seat.change(layout, bound, control, value.to_bits());
                    }
                    InputEvent::Unplugged { pad } if Some(pad) == own_pad => {
                        seat.let_go(layout, bound, Control::is_on_pad);
                        if bound.iter().flatten().all(|own| own.control.is_on_pad()) {
                            seat.news = Some(SeatNews::Lost);
                        }
                    }
                    InputEvent::FocusLost => seat.let_go(layout, bound, |_| true),
                    _ => {}
                }
            }
        }
    }
}
