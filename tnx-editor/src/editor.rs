//! A scene that is open: its items, the edits that can be undone, and its file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tnx_core::reflect::Sketch;
use tnx_core::{EntityId, World};

use crate::error::{EditError, Result, refuse};
use crate::file::{self, Draft, Stamp};
use crate::item::{Item, Kind, append, split};
use crate::stage::Stage;

/// One table of the scene. It keeps its number through every edit, and a deleted one is [`Kind::Nothing`].
pub type ItemId = usize;

/// The items that an edit has replaced, or that undoing it has.
struct Step {
    /// Names the state that it leads to.
    state: u64,
    items: Vec<(ItemId, Item)>,
}

/// What came of a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Saved {
    /// The file holds the scene.
    Written,
    /// Nothing is written, since another program has changed the file.
    ChangedOutside,
}

/// An open scene. Every call that takes a world needs the one that it was opened with, which must never be stepped.
pub struct Editor {
    path: PathBuf,
    pub(crate) items: Vec<Item>,
    pub(crate) stage: Stage,
    /// Whether the drag under way has changed any size.
    pub(crate) is_scaling: bool,
    done: Vec<Step>,
    undone: Vec<Step>,
    revision: u64,
    /// Set while edits go into one step: whether that has begun.
    group: Option<bool>,
    /// The state that the file holds, and the hash of its bytes.
    saved: (u64, u64),
    /// Those of its file and then of the files that it places, at the last look.
    stamps: Vec<Stamp>,
    draft: Draft,
}

impl Editor {
    /// Opens a scene, or starts one if there is no such file, in an empty `world`. Unsaved work of an earlier run comes
    /// back as an edit that can be undone.
    ///
    /// # Errors
    /// If the file or that work cannot be read, or has a mistake.
    pub fn open(path: &Path, world: &mut World) -> Result<Self> {
        let bytes = file::read(path)?;
        let recovered = Draft::recover(path)?;
        let mut editor = Self {
            path: path.to_owned(),
            items: split(&file::text_of(&bytes)),
            stage: Stage::new(world)?,
            is_scaling: false,
            done: Vec::new(),
            undone: Vec::new(),
            revision: 0,
            group: None,
            saved: (0, file::hash(&bytes)),
            stamps: Vec::new(),
            draft: Draft::start(path)?,
        };
        let name = path.display().to_string();
        editor.stage.update(world, &name, &editor.items, None)?;
        if let Some((text, base)) = recovered {
            if text != editor.text() {
                editor.saved.1 = base;
            }
            editor.replace_all(world, &text).map_err(|error| {
                let draft = Draft::path(path);
                EditError::Refused(format!(
                    "the unsaved work in {} has a mistake, so mend or delete that: {error}",
                    draft.display()
                ))
            })?;
            editor.keep_draft();
        }
        editor.stamps = editor.stamps();
        Ok(editor)
    }

    /// The text of a scene's file, with plain line endings. One that is missing is empty.
    ///
    /// # Errors
    /// If it cannot be read.
    pub fn text_of(path: &Path) -> Result<String> {
        Ok(file::text_of(&file::read(path)?))
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// All of it, as a save would write it but for the file's own encoding.
    pub fn text(&self) -> String {
        let mut text = String::new();
        self.items
            .iter()
            .for_each(|item| _ = append(&mut text, &item.text));
        text
    }

    /// Grows whenever the scene changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Each item that holds more than comments, in the order of the file.
    pub fn items(&self) -> impl Iterator<Item = ItemId> {
        (0..self.items.len()).filter(|item| self.kind(*item) != Kind::Nothing)
    }

    /// What an item is.
    pub fn kind(&self, item: ItemId) -> Kind {
        self.items.get(item).map_or(Kind::Nothing, |item| item.kind)
    }

    /// An item's name and type.
    pub fn label(&self, item: ItemId) -> &str {
        &self.items[item].label
    }

    /// An item's own lines.
    pub fn item_text(&self, item: ItemId) -> &str {
        self.items[item].head_and_body().1
    }

    /// All entities that an item has put into the world.
    pub fn entities(&self, item: ItemId) -> impl Iterator<Item = EntityId> + Clone {
        (self.stage.staged[item].pieces.iter()).flat_map(|shown| shown.entities.iter().copied())
    }

    /// How many those are.
    pub fn entity_count(&self, item: ItemId) -> usize {
        (self.stage.staged[item].pieces.iter())
            .map(|shown| shown.entities.len())
            .sum()
    }

    /// The item that an entity of the world comes from.
    pub fn item_of(&self, entity: EntityId) -> Option<ItemId> {
        self.items()
            .find(|item| self.entities(*item).any(|own| own == entity))
    }

    /// The prefabs that its entities can start from.
    pub fn prefabs(&self) -> &[String] {
        &self.stage.prefabs
    }

    /// Swaps `items` with the scene's own, or leaves both as they are.
    fn exchange(&mut self, world: &mut World, items: &mut [(ItemId, Item)]) -> Result {
        let count = self.items.len();
        let swap = |own: &mut Vec<Item>, items: &mut [(ItemId, Item)]| {
            for (at, item) in items {
                own.resize_with(own.len().max(*at + 1), Item::default);
                std::mem::swap(&mut own[*at], item);
            }
        };
        swap(&mut self.items, items);
        let name = self.path.display().to_string();
        // The stage reads only a part, so it cannot tell.
        let updated = match self.items.iter().map(|item| item.text.len()).sum::<usize>()
            > Sketch::MAX_BYTES
        {
            true => refuse(format!(
                "a scene is at most {} MiB: use grids",
                Sketch::MAX_BYTES >> 20
            )),
            false => self.stage.update(world, &name, &self.items, Some(items)),
        };
        match updated {
            Ok(()) => self.revision += 1,
            Err(_) => {
                swap(&mut self.items, items);
                self.items.truncate(count);
            }
        }
        updated
    }

    /// Gives items new texts, as one step. No item may come twice.
    pub(crate) fn apply(
        &mut self,
        world: &mut World,
        texts: impl IntoIterator<Item = (ItemId, String)>,
    ) -> Result {
        let is_new = |(at, text): &(ItemId, String)| {
            self.items.get(*at).is_none_or(|old| *old.text != **text)
        };
        let items = texts
            .into_iter()
            .filter(is_new)
            .map(|(at, text)| (at, Item::new(&text)));
        let items = items.collect();
        self.apply_items(world, items)
    }

    fn apply_items(&mut self, world: &mut World, mut items: Vec<(ItemId, Item)>) -> Result {
        if items.is_empty() {
            return Ok(());
        }
        self.exchange(world, &mut items)?;
        self.record(items);
        Ok(())
    }

    /// Keeps the `items` that an edit has replaced.
    fn record(&mut self, mut items: Vec<(ItemId, Item)>) {
        self.undone.clear();
        if self.group == Some(true)
            && let Some(earlier) = self.done.pop()
        {
            // The sort keeps the oldest of each item first.
            items.splice(..0, earlier.items);
            items.sort_by_key(|it| it.0);
            items.dedup_by_key(|it| it.0);
        }
        self.group = self.group.map(|_| true);
        self.done.push(Step {
            state: self.revision,
            items,
        });
        if self.group.is_none() {
            self.keep_draft();
        }
    }

    fn replace_all(&mut self, world: &mut World, text: &str) -> Result {
        let mut items = split(text);
        items.resize_with(items.len().max(self.items.len()), Item::default);
        let is_new =
            |(at, new): &(ItemId, Item)| self.items.get(*at).is_none_or(|old| old.text != new.text);
        let items = items.into_iter().enumerate().filter(is_new).collect();
        self.apply_items(world, items)
    }

    /// While this is on, as during a drag, all edits are undone as one.
    pub fn group(&mut self, is_on: bool) {
        if is_on {
            self.group.get_or_insert(false);
        } else if self.group.take() == Some(true) {
            self.keep_draft();
        }
    }

    /// Makes all of several edits, which are then undone as one, or after an error none.
    ///
    /// # Errors
    /// That of `edits`.
    pub fn as_one_step<T>(
        &mut self,
        world: &mut World,
        edits: impl FnOnce(&mut Self, &mut World) -> Result<T>,
    ) -> Result<T> {
        let outer = self.group.replace(false);
        let outcome = edits(self, world);
        let has_changed = std::mem::replace(&mut self.group, outer) == Some(true);
        if let Some(mut step) = self.done.pop_if(|_| has_changed) {
            match outcome {
                Ok(_) => self.record(step.items),
                Err(_) => self.exchange(world, &mut step.items)?,
            }
        }
        outcome
    }

    /// Whether there is a step to undo, and one to redo.
    pub fn has_steps(&self) -> [bool; 2] {
        [!self.done.is_empty(), !self.undone.is_empty()]
    }

    /// Takes back the last edit, if any.
    ///
    /// # Errors
    /// If a placed file has changed meanwhile, so that the earlier scene would have a mistake.
    pub fn undo(&mut self, world: &mut World) -> Result {
        self.take_step(world, |editor| (&mut editor.done, &mut editor.undone))
    }

    /// Makes the last edit that was undone again, if any.
    ///
    /// # Errors
    /// As [`undo`](Self::undo).
    pub fn redo(&mut self, world: &mut World) -> Result {
        self.take_step(world, |editor| (&mut editor.undone, &mut editor.done))
    }

    fn take_step(
        &mut self,
        world: &mut World,
        lists: fn(&mut Self) -> (&mut Vec<Step>, &mut Vec<Step>),
    ) -> Result {
        self.group = None;
        let Some(mut step) = lists(self).0.pop() else {
            return Ok(());
        };
        let exchanged = self.exchange(world, &mut step.items);
        let (from, to) = lists(self);
        (if exchanged.is_ok() { to } else { from }).push(step);
        self.keep_draft();
        exchanged
    }

    fn state(&self) -> u64 {
        self.done.last().map_or(0, |step| step.state)
    }

    /// Whether it has edits that the file lacks.
    pub fn is_unsaved(&self) -> bool {
        self.state() != self.saved.0
    }

    fn keep_draft(&self) {
        let texts = || Vec::from_iter(self.items.iter().map(|item| Arc::clone(&item.text)));
        self.draft
            .keep(self.is_unsaved().then(|| (texts(), self.saved.1)));
    }

    fn note_saved(&mut self, bytes: &[u8]) {
        self.group = None;
        self.saved = (self.state(), file::hash(bytes));
        self.keep_draft();
    }

    /// Writes the file, whole or not at all. Only with `overwrites` does that replace a change made outside.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save(&mut self, overwrites: bool) -> Result<Saved> {
        let old = file::read(&self.path)?;
        if !overwrites && !old.is_empty() && file::hash(&old) != self.saved.1 {
            return Ok(Saved::ChangedOutside);
        }
        let bytes = file::encode(&self.text(), &old);
        file::write(&self.path, &bytes)?;
        self.note_saved(&bytes);
        Ok(Saved::Written)
    }

    /// Becomes what the file holds now, as an edit that can be undone.
    ///
    /// # Errors
    /// If that cannot be read, or has a mistake.
    pub fn revert(&mut self, world: &mut World) -> Result {
        let bytes = file::read(&self.path)?;
        self.group = None;
        self.replace_all(world, &file::text_of(&bytes))?;
        self.note_saved(&bytes);
        Ok(())
    }

    fn stamps(&self) -> Vec<Stamp> {
        let files = [&self.path].into_iter().chain(&self.stage.files);
        files.map(|path| file::stamp(path)).collect()
    }

    /// Takes in changes to the files that it places, and to its own unless it has unsaved edits. It says whether it has
    /// done the latter, after which an [`ItemId`] may mean another table.
    ///
    /// # Errors
    /// If one of them now has a mistake.
    pub fn follow_files(&mut self, world: &mut World) -> Result<bool> {
        let new = self.stamps();
        let old = std::mem::replace(&mut self.stamps, new);
        // One that is new in the list has only just been read.
        if old.len() == self.stamps.len() && old[1..] != self.stamps[1..] {
            let name = self.path.display().to_string();
            self.stage.update(world, &name, &self.items, None)?;
            self.revision += 1;
        }
        // Some programs empty a file before they write it.
        let is_there = self.stamps[0].is_some_and(|(_, bytes)| bytes > 0);
        let has_changed = old[0] != self.stamps[0] && is_there && !self.is_unsaved();
        let has_changed = has_changed && file::hash(&file::read(&self.path)?) != self.saved.1;
        if has_changed {
            self.revert(world)?;
        }
        Ok(has_changed)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.group(false);
    }
}
