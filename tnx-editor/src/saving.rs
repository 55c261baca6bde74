//! Opening, saving, and following what other programs do to the files.

use std::path::Path;

use tnx_core::World;
use tnx_core::reflect::Sketch;

use crate::editor::Editor;
use crate::error::{Result, refuse};
use crate::file::{self, Disk, Draft, Stamp};

/// A scene with a mistake is read at each look, if it has no more tables than this, as its files may not be known.
const MAX_RETRIED: usize = 5000;

/// What came of a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Saved {
    /// The file holds the scene.
    Written,
    /// Nothing is written, since another program has changed the file.
    ChangedOutside,
}

fn checked_text(path: &Path, bytes: &[u8]) -> Result<String> {
    let text = file::text_of(bytes);
    match text.len() > Sketch::MAX_BYTES || text.contains('\0') {
        true => refuse(format!(
            "{} is no scene, which is text of at most {} MiB",
            path.display(),
            Sketch::MAX_BYTES >> 20
        )),
        false => Ok(text),
    }
}

impl Editor {
    /// Opens a scene, or starts one if there is no such file, in an empty `world`. Unsaved work of an earlier run comes
    /// back as an edit that can be undone.
    ///
    /// # Errors
    /// If the file cannot be read, is no text, or is open in another editor.
    pub fn open(path: &Path, world: &mut World) -> Result<Self> {
        let bytes = file::read(path)?;
        let text = checked_text(path, &bytes)?;
        let disk = Disk {
            state: 0,
            hash: file::hash(&bytes),
            recovered: None,
            stamps: Vec::new(),
            draft: Draft::start(path)?,
        };
        let mut editor = Self::new(path, &text, disk, world)?;
        if let Some((text, base)) = Draft::recover(path)? {
            editor.replace_all(world, &text)?;
            editor.disk.recovered = Some((editor.state(), base));
            editor.keep_draft();
        }
        editor.disk.stamps = editor.stamps();
        Ok(editor)
    }

    /// The text of a scene's file, with plain line endings. One that is missing is empty.
    ///
    /// # Errors
    /// If it cannot be read, or is no text.
    pub fn text_of(path: &Path) -> Result<String> {
        checked_text(path, &file::read(path)?)
    }

    fn note_saved(&mut self, bytes: &[u8]) {
        self.disk.state = self.state();
        self.disk.hash = file::hash(bytes);
        self.disk.recovered = None;
        self.keep_draft();
    }

    /// Writes the file, whole or not at all. Only with `overwrites` does that replace a change made outside.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save(&mut self, overwrites: bool) -> Result<Saved> {
        self.group(false);
        let old = file::read(self.path())?;
        if !overwrites && !old.is_empty() && file::hash(&old) != self.base() {
            return Ok(Saved::ChangedOutside);
        }
        let bytes = file::encode(&self.text(), &old);
        file::write(self.path(), &bytes)?;
        self.note_saved(&bytes);
        Ok(Saved::Written)
    }

    /// Becomes what the file holds now, as an edit that can be undone.
    ///
    /// # Errors
    /// If that cannot be read, or is no text.
    pub fn revert(&mut self, world: &mut World) -> Result {
        let bytes = file::read(self.path())?;
        self.replace_all(world, &checked_text(self.path(), &bytes)?)?;
        self.note_saved(&bytes);
        Ok(())
    }

    fn stamps(&self) -> Vec<Stamp> {
        let parts = self.stage.files.iter().map(|path| &**path);
        [self.path()]
            .into_iter()
            .chain(parts)
            .map(file::stamp)
            .collect()
    }

    /// Takes in changes to the files that it places, and to its own unless it has unsaved edits. It says whether it has
    /// done the latter, after which an [`ItemId`](crate::ItemId) may mean another table.
    ///
    /// # Errors
    /// As [`revert`](Self::revert).
    pub fn follow_files(&mut self, world: &mut World) -> Result<bool> {
        let new = self.stamps();
        let old = std::mem::replace(&mut self.disk.stamps, new.clone());
        if old[1..] != new[1..] || (self.mistake().is_some() && self.items.len() <= MAX_RETRIED) {
            self.read_all(world);
        }
        // Some programs empty a file before they write it.
        let is_there = new[0].is_some_and(|(_, bytes)| bytes > 0);
        let is_due = old[0] != new[0] && is_there && !self.is_unsaved();
        let has_changed = is_due && file::hash(&file::read(self.path())?) != self.disk.hash;
        if has_changed {
            self.revert(world)?;
        }
        Ok(has_changed)
    }
}
