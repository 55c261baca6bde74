//! Saves: a world's state as independent sections, keyed by type and field name. A load decodes all
//! of them into new state before it touches the world.

mod attachments;
mod bytes;
mod constructs;
mod contents;
mod disk;
mod entities;
mod envelope;
mod events;
mod grids;
mod inputs;
mod layout;
mod migration;
mod number;
mod renames;
mod shared;
mod spatial;

use std::path::Path;

use self::contents::SAVED;
pub(crate) use self::envelope::MAGIC;
use crate::{Error, Result, World};

impl World {
    /// Writes the world to a file, which is replaced only once the new one is complete.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or the save would pass 2 GiB.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let written = envelope::seal(&self.encode_contents(SAVED)).and_then(|bytes| {
            disk::write(path.as_ref(), &bytes).map_err(|error| format!("cannot save: {error}"))
        });
        written.map_err(|cause| refusal(path.as_ref(), cause))
    }

    /// Replaces the world's contents with a save's. The tick, the seed and all handles are then the
    /// saved world's; the capacity, the threads and the other settings stay.
    ///
    /// Types, fields and variants are matched by name, or by `#[was = "old"]`. What is new gets its
    /// default, and what is gone is left out. Constructs come back with only their views, and then
    /// their `post_initialize` runs.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, does not fit the capacity, or has a field that does
    /// not convert to its present type. The world is then untouched.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let contents = disk::read(path.as_ref())
            .and_then(|save| envelope::open(&save))
            .and_then(|sections| self.decode_contents(SAVED, &sections))
            .map_err(|cause| refusal(path.as_ref(), cause))?;
        self.last_frame_tick = contents.tick;
        self.replace_contents(contents);
        Ok(())
    }
}

fn refusal(path: &Path, cause: String) -> Error {
    let file = path.display().to_string();
    Error::Save { file, cause }
}
