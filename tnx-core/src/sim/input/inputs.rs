//! The simulation's side of input: each player's actions on the current tick, as plain words.
//!
//! Invariant: the state is a function of the words staged for each tick. A button's word is only
//! its level, so repeating a player's last words, as prediction does, never repeats a press.

use std::any::TypeId;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::layout::Layout;
use super::{Button, Input, Kind, SAMPLE_TICKS, WordReader};
use crate::base::digest::Digest;
use crate::schema::Shape;
use crate::{Error, Result};

/// Every player's input, as simulation state.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    layout: Layout,
    players: u32,
    /// What the next tick will take its words from.
    staged: Vec<u32>,
    now: Vec<u32>,
    /// Only for presses and releases. The next tick overwrites it unread, so it is not state.
    before: Vec<u32>,
}

#[cold]
fn warn_of_no_declaration() {
    static WARNED: std::sync::Once = std::sync::Once::new();
    WARNED.call_once(|| {
        tracing::warn!("input reads as idle, since none is declared: see `App::input`");
    });
}

impl Inputs {
    /// The most players that a world can have.
    pub const MAX_PLAYERS: u32 = 256;

    /// Makes `players` idle inputs of type `I`.
    pub fn new<I: Input>(players: u32) -> Result<Self> {
        Error::check_range("players", players.into(), 1..=Self::MAX_PLAYERS.into())?;
        let layout = Layout::of::<I>();
        let idle = layout.idle()[..layout.width].repeat(players as usize);
        Ok(Self {
            layout,
            players,
            staged: idle.clone(),
            now: idle.clone(),
            before: idle,
        })
    }

    /// How many players there are, numbered from 0. It is zero if no input has been declared.
    pub fn players(&self) -> u32 {
        self.players
    }

    /// A player's input on the current tick. It is idle if there is no such player.
    ///
    /// # Panics
    /// If another type than `I` has been declared.
    #[track_caller]
    pub fn get<I: Input>(&self, player: u32) -> I {
        let (now, before) = self.latest_words(player);
        self.read_with(player, [now, before], &[])
    }

    /// A player's words on this tick and on the one before. One who does not exist has none.
    pub(crate) fn latest_words(&self, player: u32) -> (&[u32], &[u32]) {
        let span = self.span(player).unwrap_or_default();
        (&self.now[span.clone()], &self.before[span])
    }

    /// The input that these words stand for, with the player's share of the presses and releases that
    /// `earlier` counts. Words of another length stand for idle input.
    #[track_caller]
    pub(crate) fn read_with<I: Input>(
        &self,
        player: u32,
        words: [&[u32]; 2],
        earlier: &[u32],
    ) -> I {
        let Some(span) = self.span(player) else {
            if self.players == 0 {
                warn_of_no_declaration();
            }
            return I::idle();
        };
        if let Err(error) = self.check::<I>(player) {
            panic!("{error}");
        }
        let idle = words
            .iter()
            .any(|words| words.len() != span.len())
            .then(|| self.layout.idle());
        let [now, before] = words.map(|words| match &idle {
            Some(idle) if words.len() != span.len() => &idle[..],
            _ => words,
        });
        // A save may hold the counts of another input.
        let earlier = earlier
            .get(span)
            .filter(|_| earlier.len() == self.now.len());
        I::read(&mut WordReader::new(now, before).after(earlier.unwrap_or_default()))
    }

    /// Adds a player's presses and releases between two ticks to `edges`, which stays empty until
    /// there is one.
    pub(crate) fn count_edges(
        &self,
        player: u32,
        now: &[u32],
        before: &[u32],
        edges: &mut Vec<u32>,
    ) {
        if now == before {
            return;
        }
        let first = player as usize * self.layout.width;
        let buttons = self
            .layout
            .spans()
            .filter(|(action, _)| action.kind == Kind::Button);
        for word in buttons.map(|(_, span)| span.start) {
            let [now, before] =
                [now, before].map(|words| words.get(word).is_some_and(|word| *word != 0));
            if now != before {
                edges.resize(self.now.len(), 0);
                edges[first + word] = Button::between(before, now)
                    .after(edges[first + word])
                    .edges();
            }
        }
    }

    /// A player's words on the current tick: what to log or send, and [`stage`](Self::stage) again.
    pub fn words(&self, player: u32) -> Option<&[u32]> {
        Some(&self.now[self.span(player)?])
    }

    /// Offers a player's words to the ticks that follow. Any bits give some valid input.
    pub fn stage(&mut self, player: u32, words: &[u32]) -> Result<()> {
        let span = self.span(player).ok_or_else(|| self.no_player(player))?;
        if words.len() != span.len() {
            let cause = format!(
                "a `{}` takes {} words, not {}: these are from another build of the game",
                self.layout.name,
                span.len(),
                words.len()
            );
            return Err(Error::malformed("input", cause));
        }
        self.staged[span].copy_from_slice(words);
        Ok(())
    }

    /// Takes the staged words: buttons always, and axes on every 8th tick. Other fields are taken
    /// with the axes, and also whenever a button changes, so that a click arrives with its target.
    pub fn begin_tick(&mut self, tick: u64) {
        if self.now.is_empty() {
            return;
        }
        self.before.copy_from_slice(&self.now);
        take_staged(self.layout, tick, &mut self.now, &self.staged);
    }

    /// Turns some players' words of the tick before into those of `tick`, as staging `staged` would.
    pub fn advance_words(&self, tick: u64, words: &mut [u32], staged: &[u32]) {
        take_staged(self.layout, tick, words, staged);
    }

    /// The words of a player who does nothing.
    pub fn idle_words(&self) -> Vec<u32> {
        self.layout.idle()[..self.layout.width].to_vec()
    }

    /// The whole state, for a save or a snapshot.
    pub fn to_words(&self) -> Vec<u32> {
        [&self.fingerprint()[..], &self.now].concat()
    }

    /// Restores what [`to_words`](Self::to_words) gave. If the actions or the number of players
    /// have changed since, everyone is idle instead: held keys are not worth refusing a save for.
    pub fn restore(&mut self, words: &[u32]) {
        let saved = (words.strip_prefix(&self.fingerprint())).filter(|w| w.len() == self.now.len());
        self.now = match saved {
            Some(saved) => saved.to_vec(),
            None => self.idle_words().repeat(self.players as usize),
        };
        self.before.copy_from_slice(&self.now);
        self.staged.copy_from_slice(&self.now);
    }

    pub(crate) fn hash_into(&self, digest: &mut Digest) {
        if self.players > 0 {
            digest.add_words(&self.now);
        }
    }

    /// Becomes `other`, in its own memory.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        (self.layout, self.players) = (other.layout, other.players);
        self.staged.clone_from(&other.staged);
        self.now.clone_from(&other.now);
        self.before.clone_from(&other.before);
    }

    /// How many words one player has.
    pub fn width(&self) -> usize {
        self.layout.width
    }

    /// Every player's words on the current tick.
    pub fn all_words(&self) -> &[u32] {
        &self.now
    }

    /// The input type's name, and each action's name, kind and shape.
    pub(crate) fn outline(
        &self,
    ) -> (
        &'static str,
        impl Iterator<Item = (&'static str, Kind, &'static Shape)>,
    ) {
        let actions = self.layout.actions.iter();
        (
            self.layout.name,
            actions.map(|action| (action.name, action.kind, action.shape)),
        )
    }

    /// Each action's kind, and the place of its words among a player's.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = (Kind, Range<usize>)> {
        self.layout
            .spans()
            .map(|(action, span)| (action.kind, span))
    }

    pub(crate) fn all_staged(&mut self) -> &mut [u32] {
        &mut self.staged
    }

    /// The words that stage `input` for `player`.
    pub(crate) fn words_of<I: Input>(&self, player: u32, input: &I) -> Result<Vec<u32>> {
        self.check::<I>(player)?;
        let mut words = vec![0; self.layout.width];
        input.write(&mut super::layout::WordWriter(&mut words));
        Ok(words)
    }

    pub(super) fn layout(&self) -> Layout {
        self.layout
    }

    pub(super) fn staged_mut(&mut self, player: usize) -> &mut [u32] {
        &mut self.staged[player * self.layout.width..][..self.layout.width]
    }

    /// Checks that `player` exists and has an `I`.
    pub(crate) fn check<I: Input>(&self, player: u32) -> Result<()> {
        if player >= self.players {
            Err(self.no_player(player))
        } else if self.layout.id != TypeId::of::<I>() {
            Err(Error::Invalid(format!(
                "this world's input is `{}`, not `{}`: use the type that was declared",
                self.layout.name,
                std::any::type_name::<I>()
            )))
        } else {
            Ok(())
        }
    }

    pub(crate) fn no_player(&self, player: u32) -> Error {
        (self.players.checked_sub(1))
            .map_or(Error::NoInput, |last| Error::NoPlayer { player, last })
    }

    fn span(&self, player: u32) -> Option<Range<usize>> {
        let index = player as usize;
        let width = self.layout.width;
        (player < self.players).then(|| index * width..(index + 1) * width)
    }

    fn fingerprint(&self) -> [u32; 2] {
        let mut digest = Digest::new();
        for (action, span) in self.layout.spans() {
            digest.add(xxh3_64(action.name.as_bytes()));
            digest.add_words(&[action.kind as u32, span.len() as u32]);
        }
        let hash = digest.finish();
        [hash as u32, (hash >> 32) as u32]
    }
}

fn take_staged(layout: Layout, tick: u64, now: &mut [u32], staged: &[u32]) {
    let is_sample = tick.is_multiple_of(SAMPLE_TICKS);
    let width = layout.width.max(1);
    for (now, staged) in now.chunks_exact_mut(width).zip(staged.chunks_exact(width)) {
        if now == staged {
            continue;
        }
        let mut buttons = layout.spans().filter(|(a, _)| a.kind == Kind::Button);
        let has_edge = buttons.any(|(_, span)| now[span.clone()] != staged[span]);
        for (action, span) in layout.spans() {
            if is_sample || (has_edge && action.kind != Kind::Axis) {
                now[span.clone()].copy_from_slice(&staged[span]);
            }
        }
    }
}
