//! Saves and snapshots: a world's state as independent sections, keyed by type and field name. All
//! of them are decoded into new state before the world is touched.

mod attachments;
mod backlog;
mod constructs;
mod contents;
mod effects;
mod entities;
mod events;
mod fields;
mod grids;
mod hand_over;
mod migration;
mod navigation;
mod plain;
mod records;
mod renames;
mod schema;
mod sections;
mod shared;
mod small;
mod snapshot;
mod spatial;
mod synced;
mod views;

pub(crate) use schema::Schema;
pub use snapshot::Restoring;

use self::contents::Scope;
use crate::base::bytes::Refusal;
use crate::world::file::envelope::Format;
use crate::world::file::{disk, envelope};
use crate::{Error, Result, World};

use std::io;

use std::path::Path;

impl World {
    /// Writes the world to a file, which is replaced only once the new one is complete.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or the save would pass 2 GiB.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let sections = self.encode_contents(Scope::Everything);
        let written = envelope::check_size(sections.len() as u64).and_then(|()| {
            let bytes = envelope::seal(Format::Save, &sections);
            envelope::check_size(bytes.len() as u64)?;
            disk::write(path.as_ref(), &bytes)
                .map_err(|error| format!("cannot save: {error}").into())
        });
        written.map_err(|cause| refusal(path.as_ref(), cause))
    }

    /// Replaces the world's contents with a save's. The tick, the seed and all handles are then the
    /// saved world's; the capacity, the threads and the other settings stay.
    ///
    /// Types, fields and variants are matched by name, or by `#[was = "old"]`. What is new gets its
    /// default, and what is gone is left out. Constructs come back with only their views and their
    /// `SyncVar`s and `SyncList`s, and then their `post_initialize` runs.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, does not fit the capacity, or has a field that does
    /// not convert to its present type. The world is then untouched.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let contents = disk::read(path.as_ref())
            .and_then(|save| envelope::open(Format::Save, &save))
            .and_then(|sections| self.decode_contents(Scope::Everything, &sections, None))
            .map_err(|cause| refusal(path.as_ref(), cause))?;
        self.forget_staged();
        self.forget_issued();
        self.last_frame_tick = contents.tick;
        self.manager.forget_travel();
        self.manager.scenes.clear();
        self.replace_contents(contents);
        Ok(())
    }

    /// Fails as [`save`](Self::save) would for its path, and leaves any file there as it is.
    pub fn check_save_path(path: &Path) -> io::Result<()> {
        Format::Save.check_target(path)
    }
}

fn refusal(path: &Path, cause: Refusal) -> Error {
    let cause = cause.about("save");
    let file = path.display().to_string();
    Error::Save { file, cause }
}
