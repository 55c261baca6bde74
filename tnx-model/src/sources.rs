//! Reads files within a budget, and remembers enough about them to tell when one has changed.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

const MAX_BYTES: u64 = 256 << 20;

/// The time of a file's last change and its length, or `None` if it is not there.
type Stamp = Option<(SystemTime, u64)>;

/// The files that loading one model read, or tried to.
#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<(PathBuf, Stamp)>,
    bytes: u64,
}

impl Sources {
    /// Whether any of them has changed, appeared or gone since.
    pub fn have_changed(&self) -> bool {
        (self.files.iter()).any(|(path, then)| stamp(path) != *then)
    }

    pub(crate) fn read(&mut self, path: &Path) -> Result<Vec<u8>, String> {
        // Stamped first, so that a write during the read counts as a change.
        self.files.push((path.to_owned(), stamp(path)));
        let failed = |cause: &dyn ToString| format!("cannot read {path:?}: {}", cause.to_string());
        let metadata = path.metadata().map_err(|error| failed(&error))?;
        if !metadata.is_file() {
            return Err(failed(&"it is not a file"));
        }
        self.charge(metadata.len())?;
        std::fs::read(path).map_err(|error| failed(&error))
    }

    /// The bytes that may still be charged.
    pub(crate) fn room(&self) -> u64 {
        MAX_BYTES.saturating_sub(self.bytes)
    }

    /// Counts bytes that are about to be held in memory.
    pub(crate) fn charge(&mut self, bytes: u64) -> Result<(), String> {
        self.bytes = self.bytes.saturating_add(bytes);
        match self.bytes <= MAX_BYTES {
            true => Ok(()),
            false => Err(format!("its files hold over {} MiB", MAX_BYTES >> 20)),
        }
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    let changed = metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
    Some((changed, metadata.len()))
}
