//! Who is in the game.

use super::{Life, Presence, Soul};
use crate::Data;
use crate::base::text::plain_text;
use crate::sim::input::Inputs;

/// What a player's number is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Nobody has it.
    Free,
    /// A person who joins takes it over.
    Bot,
    /// Kept for a player in the grace period.
    Away,
    /// A person plays under it.
    Connected,
}

#[derive(Clone, Debug, Default, PartialEq, Data)]
pub(crate) struct Roster {
    /// Sorted by player.
    pub souls: Vec<Soul>,
    /// Those who have left since the game mode last ran.
    pub departed: Vec<Soul>,
}

impl Roster {
    #[inline]
    fn place(&self, player: u32) -> Result<usize, usize> {
        self.souls.binary_search_by_key(&player, |soul| soul.player)
    }

    #[inline]
    pub fn get(&self, player: u32) -> Option<&Soul> {
        self.souls.get(self.place(player).ok()?)
    }

    pub fn get_mut(&mut self, player: u32) -> Option<&mut Soul> {
        let at = self.place(player).ok()?;
        self.souls.get_mut(at)
    }

    /// The first player from `player` on.
    pub fn first_from(&self, player: u32) -> Option<u32> {
        let (Ok(at) | Err(at)) = self.place(player);
        Some(self.souls.get(at)?.player)
    }

    pub fn slot(&self, player: u32) -> Slot {
        match self.get(player).map(|soul| &soul.presence) {
            None => Slot::Free,
            Some(Presence::Bot { .. }) => Slot::Bot,
            Some(Presence::Away(_)) => Slot::Away,
            Some(Presence::Connected) => Slot::Connected,
        }
    }

    /// Adds a Soul, in place of any other with that number.
    pub fn add(&mut self, player: u32, name: &str, presence: Presence) {
        self.remove(player);
        let mut soul = Soul {
            player,
            presence,
            ..Soul::default()
        };
        let kind = if soul.is_bot() { "Bot" } else { "Player" };
        soul.name = format!("{kind} {}", player + 1);
        soul.rename(name);
        let (Ok(at) | Err(at)) = self.place(player);
        self.souls.insert(at, soul);
    }

    /// A person arrives or returns.
    pub fn join(&mut self, player: u32, name: &str) {
        match self.get_mut(player).filter(|soul| !soul.is_bot()) {
            Some(soul) => soul.presence = Presence::Connected,
            None => self.add(player, name, Presence::Connected),
        }
    }

    pub fn disconnect(&mut self, player: u32) {
        if let Some(soul) = self.get_mut(player)
            && soul.presence == Presence::Connected
        {
            (soul.presence, soul.ready) = (Presence::Away(0), false);
        }
    }

    pub fn remove(&mut self, player: u32) {
        if let Ok(at) = self.place(player) {
            self.departed.push(self.souls.remove(at));
        }
    }

    /// Lets a tick pass: choices show, bots' input ages, and grace periods run out.
    pub fn advance(&mut self, grace: u32) {
        for soul in &mut self.souls {
            soul.choice = soul.next_choices.pop_front();
            match &mut soul.presence {
                Presence::Connected => {}
                Presence::Away(ticks) => *ticks = ticks.saturating_add(1),
                Presence::Bot { now, before } => before.clone_from(now),
            }
        }
        let expired =
            |soul: &mut Soul| matches!(soul.presence, Presence::Away(ticks) if ticks > grace);
        self.departed.extend(self.souls.extract_if(.., expired));
    }

    /// Every Soul, and those who have just left.
    pub fn everyone(&mut self) -> impl Iterator<Item = &mut Soul> {
        self.souls.iter_mut().chain(&mut self.departed)
    }

    /// For a world that has ended.
    pub fn forget_bodies(&mut self) {
        for soul in self.everyone() {
            (soul.own, soul.possessed, soul.life) = (None, None, Life::default());
        }
    }

    /// Whether one that was read from outside keeps this module's rules.
    pub fn is_sound(&self) -> bool {
        let is_sound = |soul: &Soul| {
            soul.player < Inputs::MAX_PLAYERS
                && !soul.name.is_empty()
                && soul.name == plain_text(&soul.name, Soul::MAX_NAME)
        };
        self.souls.is_sorted_by(|a, b| a.player < b.player)
            && self.souls.iter().chain(&self.departed).all(is_sound)
    }
}
