//! Text from people: files however an editor saved them, names slightly wrong, and what is fit to show.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// UTF-8, or UTF-16 with a byte order mark. Bytes in a legacy encoding are harmless in a comment,
/// and anywhere else fail as an unknown name.
pub fn decode(bytes: &[u8]) -> String {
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
pub fn tidy(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains(['\r', '\u{a0}']) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        text.replace('\u{a0}', " ").into()
    } else {
        text.into()
    }
}

/// Whether two names differ at most in the case of their letters.
pub fn same_name(a: &str, b: &str) -> bool {
    let fold = |text| str::chars(text).flat_map(char::to_lowercase);
    match a.is_ascii() && b.is_ascii() {
        true => a.eq_ignore_ascii_case(b),
        false => fold(a).eq(fold(b)),
    }
}

pub(crate) const fn same_text(a: &str, b: &str) -> bool {
    let mut a = a.as_bytes();
    let mut b = b.as_bytes();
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

/// The first `limit` characters of `text`, without those that steer a terminal or reorder a line.
pub(crate) fn plain_text(text: &str, limit: usize) -> String {
    let kept: String = text
        .chars()
        .filter(|c| !is_control_or_bidi(*c))
        .take(limit)
        .collect();
    kept.trim().to_owned()
}

/// Messages quote no more characters of a name than this.
pub(crate) const MAX_NAME: usize = 80;

/// A user's text for a message: cut short, and with no control characters.
pub(crate) fn quoted(text: &str) -> String {
    let mut quoted = String::from('`');
    for (count, letter) in text.chars().enumerate() {
        match letter {
            _ if count == MAX_NAME => return quoted + "...`",
            '"' | '\'' | '\\' => quoted.push(letter),
            _ => quoted.extend(letter.escape_debug()),
        }
    }
    quoted + "`"
}

/// The number of the line that holds byte `at`, from 1.
pub(crate) fn line_at(text: &str, at: usize) -> usize {
    1 + text.bytes().take(at).filter(|byte| *byte == b'\n').count()
}

/// The name that is nearest to `typed`, and whether it is near enough to be what was meant.
pub fn nearest<'n>(
    typed: &str,
    names: impl IntoIterator<Item = &'n str>,
) -> Option<(&'n str, bool)> {
    let typed = typed
        .chars()
        .take(MAX_NAME)
        .collect::<String>()
        .to_lowercase();
    let rank = |name: &'n str| {
        let lower = name.to_lowercase();
        let edits = strsim::osa_distance(&lower, &typed);
        // "Shift" is nearer to "LeftShift" than its spelling suggests.
        let is_part = typed.len() > 2 && lower.contains(&typed);
        (if is_part { edits.min(2) } else { edits }, edits, name)
    };
    let (distance, _, name) = names.into_iter().map(rank).min()?;
    Some((
        name,
        distance <= typed.len() / 3 + 1 && distance < typed.len(),
    ))
}

/// A file's first `limit` bytes, and one more if it has more.
pub(crate) fn read_up_to(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether `path` is relative, has `/` between its parts, and cannot leave its folder.
pub fn is_inside_folder(path: &str) -> bool {
    let leaves = |step| matches!(step, "" | "." | "..");
    !path.contains(['\\', ':']) && !path.split('/').any(leaves)
}
