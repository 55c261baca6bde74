//! A scene's bytes as text, however an editor saved them. Lines keep their numbers.

use std::path::Path;

use super::node::Fault;
use crate::base::text::{decode, line_at, quoted, read_up_to};
use crate::world::file::envelope::Format;

pub(super) const MAX_BYTES: usize = 32 << 20;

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
    let bytes =
        read_up_to(path, MAX_BYTES).map_err(|error| format!("cannot read the scene: {error}"))?;
    check_size(bytes.len())?;
    Format::refuse_any(&bytes, "scene")?;
    Ok(decode(&bytes))
}

pub(super) fn syntax(text: &str, base: usize, error: &toml::de::Error) -> Fault {
    let at = error.span().map_or(0, |span| span.start);
    let line = text.lines().nth(line_at(text, at) - 1).unwrap_or_default();
    let cause = format!(
        "this is not valid TOML ({}): {}",
        error.message(),
        quoted(line.trim())
    );
    let at = base + at;
    Fault { at, cause }
}
