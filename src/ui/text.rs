//! Text for the screen. Whoever wrote it, it is one paragraph of plain characters.

use std::fmt::{self, Display, Write};

use tnx_core::Color;
use tnx_core::netcode::is_control_or_bidi;

/// Longer text is cut, and ends with an ellipsis.
const MAX_BYTES: usize = 2048;

/// Words with a size and a colour. Anything that can be displayed converts to it.
///
/// There is no markup. Line breaks and other control characters become spaces, so a player's name
/// or message cannot pass for a line of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub(crate) words: String,
    pub(crate) size: Option<f32>,
    pub(crate) color: Option<Color>,
}

struct Plain(String);

impl Write for Plain {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            if self.0.len() + character.len_utf8() > MAX_BYTES {
                self.0.push('…');
                return Err(fmt::Error);
            }
            let is_plain = !is_control_or_bidi(character);
            self.0.push(if is_plain { character } else { ' ' });
        }
        Ok(())
    }
}

impl Text {
    /// Text in the usual size and colour, of up to 2,048 bytes.
    pub fn new(words: impl Display) -> Self {
        let mut plain = Plain(String::new());
        // The only error is that of being cut.
        let _ = write!(plain, "{words}");
        Self {
            words: plain.0,
            size: None,
            color: None,
        }
    }

    /// The height in points, from 4 to 200. The usual is 18.
    #[must_use]
    pub fn size(mut self, points: f32) -> Self {
        self.size = (!points.is_nan()).then(|| points.clamp(4.0, 200.0));
        self
    }

    /// The colour.
    #[must_use]
    pub fn color(mut self, color: Color) -> Self {
        self.color = Some(color);
        self
    }
}

impl<T: Display> From<T> for Text {
    fn from(words: T) -> Self {
        Self::new(words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_players_text_stays_one_plain_paragraph_of_bounded_length() {
        let name = "<b>Zoë</b> {0} %s\nServer:\u{202e}\0hi";
        assert_eq!(Text::new(name).words, "<b>Zoë</b> {0} %s Server:  hi");
        let flood = Text::new("é".repeat(1 << 20)).words;
        assert_eq!(flood, "é".repeat(MAX_BYTES / 2) + "…");
    }
}
