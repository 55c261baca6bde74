//! Chat and a game's own messages, on their way to the game.

use std::collections::VecDeque;

use super::{Chat, MAX_CHAT_BYTES, MAX_NAME_BYTES};
use crate::channel::Incoming;

/// Past these, the oldest are dropped: a game need not read what it has no use for.
const MAX_LINES: usize = 256;
const MAX_LETTERS: usize = 4096;
const MAX_LETTER_BYTES: usize = 16 << 20;

/// One of a game's own messages.
#[derive(Debug)]
#[non_exhaustive]
pub struct Letter {
    /// The sender's first player, unless that is a spectator or the server.
    pub player: Option<u32>,
    /// The message.
    pub message: Incoming,
}

/// What has arrived and is no part of the simulation.
#[derive(Debug, Default)]
pub struct Mail {
    lines: VecDeque<Chat>,
    letters: VecDeque<Letter>,
    letter_bytes: usize,
}

impl Mail {
    /// The oldest line of chat that has not been taken.
    pub fn next_chat(&mut self) -> Option<Chat> {
        self.lines.pop_front()
    }

    /// The oldest of the game's messages that has not been taken.
    pub fn next_letter(&mut self) -> Option<Letter> {
        let letter = self.letters.pop_front()?;
        self.letter_bytes -= letter.message.len();
        Some(letter)
    }

    pub(super) fn add_chat(&mut self, line: Chat) {
        if self.lines.len() == MAX_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(line);
    }

    pub(super) fn add_letter(&mut self, player: Option<u32>, message: Incoming) {
        while (self.letters.len() >= MAX_LETTERS || self.letter_bytes > MAX_LETTER_BYTES)
            && self.next_letter().is_some()
        {}
        self.letter_bytes += message.len();
        self.letters.push_back(Letter { player, message });
    }
}

impl Chat {
    pub(super) fn new(name: &str, text: &str) -> Self {
        Self {
            name: one_line(name, MAX_NAME_BYTES),
            text: one_line(text, MAX_CHAT_BYTES),
        }
    }
}

/// At most `limit` bytes of `text`, with a space for whatever could steer a terminal or reorder a
/// line.
pub(super) fn one_line(text: &str, limit: usize) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text[..text.floor_char_boundary(limit)].replace(steers, " ")
}
