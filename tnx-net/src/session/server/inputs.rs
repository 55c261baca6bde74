//! One client's input on the server: what has arrived, and what stands in for what has not.

use std::collections::VecDeque;

use tnx_core::netcode::Run;

use crate::channel::Malformed;
use crate::session::messages::Progress;
use crate::session::protocol::WINDOW;

/// An honest client is never this many ticks ahead of the server.
const MAX_LEAD: u64 = 2 * WINDOW;
/// After this many ticks with no input, a player lets go of everything.
const SILENCE: u64 = 512;

/// All rows hold the words of each of the client's players in turn.
#[derive(Default)]
pub(super) struct RemoteInput {
    idle: Vec<u32>,
    held: Vec<u32>,
    /// Each tick at which the row changes, in order.
    changes: VecDeque<(u64, Vec<u32>)>,
    /// The first tick that has not arrived, and the server's tick when the last did.
    pub next: u64,
    heard: u64,
}

impl RemoteInput {
    pub fn new(idle: Vec<u32>) -> Self {
        Self {
            held: idle.clone(),
            idle,
            ..Self::default()
        }
    }

    /// Takes the ticks that are new, while `now` is the next to run.
    pub fn receive(&mut self, now: u64, progress: &Progress) -> Result<(), Malformed> {
        const BROKEN: Malformed = Malformed("its input is cut off or out of range");
        let mut run = Run::decode(&progress.input).ok_or(BROKEN)?;
        let end = progress.first + run.ticks();
        if end > now + MAX_LEAD {
            return Err(Malformed("its input is for ticks more than a second ahead"));
        }
        if end <= self.next || run.ticks() == 0 {
            return Ok(());
        }

        let mut row = self.idle.clone();
        for tick in progress.first..end {
            if !run.take(tick - progress.first, &mut row).is_empty() {
                return Err(Malformed("its input holds an order"));
            }
            let last = self.changes.back().map_or(&self.held, |(_, row)| row);
            if tick >= self.next && row != *last {
                self.changes.push_back((tick, row.clone()));
            }
        }
        (self.next, self.heard) = (end, now);
        // Only a client that sends stale ticks faster than they run gets here.
        let excess = self
            .changes
            .len()
            .saturating_sub((WINDOW + MAX_LEAD) as usize);
        self.changes.drain(..excess);
        run.is_spent().then_some(()).ok_or(BROKEN)
    }

    /// The row for `tick`. Changes that came late are played one a tick, so a late tap still counts.
    pub fn take(&mut self, tick: u64) -> &[u32] {
        if let Some((_, row)) = self.changes.pop_front_if(|(due, _)| *due <= tick) {
            self.held = row;
        } else if tick > self.heard + SILENCE {
            self.held.clone_from(&self.idle);
        }
        &self.held
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn progress(first: u64, levels: &[u32]) -> Progress {
        let mut run = Run::default();
        let mut before = 0;
        for level in levels {
            run.push(&[std::mem::replace(&mut before, *level)], &[*level], &[]);
        }
        Progress {
            needed: 0,
            later: 0,
            stamp: 0,
            first,
            input: run.encode(),
        }
    }

    fn play(input: &mut RemoteInput, ticks: std::ops::Range<u64>) -> Vec<u32> {
        ticks.map(|tick| input.take(tick)[0]).collect()
    }

    #[test]
    fn input_in_time_is_played_on_its_tick_however_often_it_arrives() {
        let mut input = RemoteInput::new(vec![0]);
        for _ in 0..2 {
            input.receive(10, &progress(11, &[0, 1, 1, 0, 1])).unwrap();
        }
        // What has been said cannot be unsaid.
        input
            .receive(10, &progress(11, &[1, 0, 0, 0, 0, 1]))
            .unwrap();
        assert_eq!(play(&mut input, 10..18), [0, 0, 1, 1, 0, 1, 1, 1]);
    }

    #[test]
    fn a_late_tap_is_played_once() {
        let mut input = RemoteInput::new(vec![0]);
        input.receive(50, &progress(11, &[0, 1, 1, 1, 0])).unwrap();
        assert_eq!(play(&mut input, 50..54), [1, 0, 0, 0]);
    }

    #[test]
    fn a_silent_player_holds_on_for_a_second_and_then_lets_go() {
        let mut input = RemoteInput::new(vec![0]);
        input.receive(0, &progress(0, &[1])).unwrap();
        assert_eq!(play(&mut input, 0..600).iter().sum::<u32>(), 513);
    }

    #[test]
    fn input_with_an_order_or_with_words_past_its_end_is_refused() {
        let leave = [tnx_core::netcode::Order::Leave { player: 1 }];
        for (words, orders) in [(&[0][..], &leave[..]), (&[0, 1], &[])] {
            let mut run = Run::default();
            run.push(&[0, 0], words, orders);
            let forged = Progress {
                input: run.encode(),
                ..progress(0, &[])
            };
            assert!(RemoteInput::new(vec![0]).receive(0, &forged).is_err());
        }
    }

    #[test]
    fn input_far_in_the_future_is_refused() {
        let mut input = RemoteInput::new(vec![0]);
        assert!(input.receive(0, &progress(1 << 30, &[1])).is_err());
        assert_eq!(play(&mut input, 0..2), [0, 0]);
    }
}
