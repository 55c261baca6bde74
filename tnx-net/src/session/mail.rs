//! Chat and a game's own messages, on their way to the game.

use std::collections::VecDeque;

use tnx_core::netcode::is_control_or_bidi;

use super::messages::Chat;
use super::protocol::{MAX_CHAT_BYTES, MAX_NAME_BYTES};
use crate::channel::Incoming;

/// What may be left unread: a game need not read what it has no use for.
const MAX_LINES: usize = 256;
const MAX_LETTERS: usize = 4096;
const MAX_LETTER_BYTES: usize = 16 << 20;

/// One of a game's own messages.
#[derive(Debug)]
#[non_exhaustive]
pub struct Letter {
    /// The sender's first player, unless that is a spectator or the server.
    pub player: Option<u32>,
    /// Whether the server sent it. A host gets both kinds, as it is a client too.
    pub is_from_server: bool,
    /// The message. Its [`peer`](Incoming::peer) is the client to answer.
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

    /// Drops the oldest of what the game has had its turn to take. Nothing is dropped as it arrives,
    /// so one peer's burst cannot push another's messages out.
    pub(super) fn trim(&mut self) {
        self.lines
            .drain(..self.lines.len().saturating_sub(MAX_LINES));
        while self.letters.len() > MAX_LETTERS || self.letter_bytes > MAX_LETTER_BYTES {
            self.next_letter();
        }
    }

    pub(super) fn add_chat(&mut self, line: Chat) {
        self.lines.push_back(line);
    }

    pub(super) fn add_from_client(&mut self, player: Option<u32>, message: Incoming) {
        self.add_letter(player, false, message);
    }

    pub(super) fn add_from_server(&mut self, message: Incoming) {
        self.add_letter(None, true, message);
    }

    fn add_letter(&mut self, player: Option<u32>, is_from_server: bool, message: Incoming) {
        self.letter_bytes += message.len();
        self.letters.push_back(Letter {
            player,
            is_from_server,
            message,
        });
    }
}

impl Chat {
    pub(super) fn new(player: Option<u32>, name: &str, text: &str) -> Self {
        Self {
            player,
            name: one_line(name, MAX_NAME_BYTES),
            text: one_line(text, MAX_CHAT_BYTES),
        }
    }
}

/// At most `limit` bytes of `text`, with a space for whatever could steer a terminal or reorder a
/// line.
pub(crate) fn one_line(text: &str, limit: usize) -> String {
    text[..text.floor_char_boundary(limit)].replace(is_control_or_bidi, " ")
}
