//! A scene's bytes as text, however an editor saved them. Lines keep their numbers.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::names::quoted;
use super::node::Fault;

const MAX_BYTES: usize = 32 << 20;

pub(super) fn check_size(bytes: usize) -> Result<(), String> {
    if bytes <= MAX_BYTES {
        return Ok(());
    }
    Err(format!(
        "a scene is at most {} MiB: split it, or use grids and prefabs",
        MAX_BYTES >> 20
    ))
}

pub(super) fn read(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read the scene: {error}"))?;
    check_size(bytes.len())?;
    if bytes.starts_with(crate::save::MAGIC) {
        return Err("this is a save, not a scene: use `World::load` or `--load`".to_owned());
    }
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    // A byte of another encoding does no harm in a comment. A name that has one is refused.
    Ok(match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8_lossy(&bytes).into_owned(),
    })
}

/// Drops a byte order mark, makes every line end in `\n`, and makes plain the no-break spaces that
/// come with text from a web page.
pub(super) fn tidy(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains(['\r', '\u{a0}']) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        text.replace('\u{a0}', " ").into()
    } else {
        text.into()
    }
}

/// The number of the line that holds byte `at`, from 1.
pub(super) fn line_at(text: &str, at: usize) -> usize {
    1 + text.bytes().take(at).filter(|byte| *byte == b'\n').count()
}

pub(super) fn syntax(text: &str, error: &toml::de::Error) -> Fault {
    let at = error.span().map_or(0, |span| span.start);
    let line = text.lines().nth(line_at(text, at) - 1).unwrap_or_default();
    let cause = format!(
        "this is not valid TOML ({}): {}",
        error.message(),
        quoted(line.trim())
    );
    Fault { at, cause }
}
