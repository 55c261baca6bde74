//! Files that people edit, as text, however an editor saved them. Lines keep their numbers.

use std::borrow::Cow;

/// UTF-8, or UTF-16 with a byte order mark. Bytes in a legacy encoding are harmless in a comment,
/// and anywhere else fail as an unknown name.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let unit = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return String::from_utf8_lossy(bytes).into_owned(),
    };
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}

/// Drops a byte order mark, makes every line end in `\n`, and makes plain the no-break spaces that
/// come with text from a web page.
pub(crate) fn tidy(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains(['\r', '\u{a0}']) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        text.replace('\u{a0}', " ").into()
    } else {
        text.into()
    }
}

pub(crate) const fn same_text(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}

/// Whether a character could steer a terminal, break a line or reverse the text after it. A player's
/// text must hold none.
pub fn is_control_or_bidi(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
