//! A scene that is open: its items, and the edits that can be undone.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tnx_core::reflect::Sketch;
use tnx_core::{EntityId, Error, World};

use crate::error::{EditError, Result, refuse};
use crate::file::Disk;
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

/// Why the scene would not load.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// Its file, line and cause.
    pub message: String,
    /// The table that it is in, unless that is in another file.
    pub item: Option<ItemId>,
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
    mistake: Option<Mistake>,
    pub(crate) disk: Disk,
}

impl Editor {
    pub(crate) fn new(path: &Path, text: &str, disk: Disk, world: &mut World) -> Result<Self> {
        let mut editor = Self {
            path: path.to_owned(),
            items: split(text),
            stage: Stage::new(world)?,
            is_scaling: false,
            done: Vec::new(),
            undone: Vec::new(),
            revision: 0,
            group: None,
            mistake: None,
            disk,
        };
        editor.read_all(world);
        Ok(editor)
    }

    /// No edit brings one, but a change to a file or to the game's types can. While there is one the world is empty, and
    /// no edit is refused, so that each can be mended in turn.
    pub fn mistake(&self) -> Option<&Mistake> {
        self.mistake.as_ref()
    }

    pub(crate) fn read_all(&mut self, world: &mut World) {
        let name = self.path.display().to_string();
        let error = self.stage.update(world, &name, &self.items, None).err();
        let mistake = error.map(|error| {
            self.stage.clear(world, self.items.len());
            let mut lines = 0;
            let item = match &error {
                EditError::Scene(Error::Scene {
                    file,
                    line: Some(line),
                    ..
                }) if *file == name => self.items.iter().position(|item| {
                    lines += item.text.lines().count();
                    lines >= *line
                }),
                _ => None,
            };
            Mistake {
                message: error.to_string(),
                item,
            }
        });
        self.revision += u64::from(mistake.is_none() || mistake != self.mistake);
        self.mistake = mistake;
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

    /// Stages the items that have taken the place of `old`, unless they have a mistake.
    fn read_changed(&mut self, world: &mut World, old: &[(ItemId, Item)]) -> Result {
        // The stage reads only a part, so it cannot tell.
        let bytes: usize = self.items.iter().map(|item| item.text.len()).sum();
        if bytes > Sketch::MAX_BYTES {
            return refuse(format!(
                "a scene is at most {} MiB: use grids",
                Sketch::MAX_BYTES >> 20
            ));
        }
        let name = self.path.display().to_string();
        self.stage.update(world, &name, &self.items, Some(old))
    }

    /// Swaps `items` with the scene's own. If that would bring a mistake, it leaves both as they are unless `is_forced`.
    fn exchange(
        &mut self,
        world: &mut World,
        items: &mut [(ItemId, Item)],
        is_forced: bool,
    ) -> Result {
        let count = self.items.len();
        let swap = |own: &mut Vec<Item>, items: &mut [(ItemId, Item)]| {
            for (at, item) in items {
                own.resize_with(own.len().max(*at + 1), Item::default);
                std::mem::swap(&mut own[*at], item);
            }
        };
        swap(&mut self.items, items);
        if self.mistake.is_some() {
            self.read_all(world);
        } else if let Err(error) = self.read_changed(world, items) {
            if !is_forced {
                swap(&mut self.items, items);
                self.items.truncate(count);
                return Err(error);
            }
            self.read_all(world);
        }
        self.revision += 1;
        Ok(())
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
        self.apply_items(world, items, false)
    }

    fn apply_items(
        &mut self,
        world: &mut World,
        mut items: Vec<(ItemId, Item)>,
        is_forced: bool,
    ) -> Result {
        if items.is_empty() {
            return Ok(());
        }
        self.exchange(world, &mut items, is_forced)?;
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

    /// Becomes `text`, mistakes and all, as a step of its own.
    pub(crate) fn replace_all(&mut self, world: &mut World, text: &str) -> Result {
        self.group(false);
        let mut items = split(text);
        items.resize_with(items.len().max(self.items.len()), Item::default);
        let is_new =
            |(at, new): &(ItemId, Item)| self.items.get(*at).is_none_or(|old| old.text != new.text);
        let items = items.into_iter().enumerate().filter(is_new).collect();
        self.apply_items(world, items, true)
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
                Err(_) => self.exchange(world, &mut step.items, true)?,
            }
        }
        outcome
    }

    /// Whether there is a step to undo, and one to redo.
    pub fn has_steps(&self) -> [bool; 2] {
        [!self.done.is_empty(), !self.undone.is_empty()]
    }

    /// Takes back the last edit, if any.
    pub fn undo(&mut self, world: &mut World) {
        let step = self.done.pop().map(|step| self.take_step(world, step));
        self.undone.extend(step);
        self.keep_draft();
    }

    /// Makes the last edit that was undone again, if any.
    pub fn redo(&mut self, world: &mut World) {
        let step = self.undone.pop().map(|step| self.take_step(world, step));
        self.done.extend(step);
        self.keep_draft();
    }

    fn take_step(&mut self, world: &mut World, mut step: Step) -> Step {
        self.group = None;
        // Forced, it cannot fail.
        let _ = self.exchange(world, &mut step.items, true);
        step
    }

    pub(crate) fn state(&self) -> u64 {
        self.done.last().map_or(0, |step| step.state)
    }

    /// Whether it has edits that the file lacks.
    pub fn is_unsaved(&self) -> bool {
        self.state() != self.disk.state
    }

    /// The hash of the file that the present text has come from.
    pub(crate) fn base(&self) -> u64 {
        let is_in_force =
            |(state, _): &(u64, u64)| self.done.first().is_some_and(|it| it.state == *state);
        self.disk
            .recovered
            .filter(is_in_force)
            .map_or(self.disk.hash, |(_, base)| base)
    }

    pub(crate) fn keep_draft(&self) {
        let texts = || Vec::from_iter(self.items.iter().map(|item| Arc::clone(&item.text)));
        self.disk
            .draft
            .keep(self.is_unsaved().then(|| (texts(), self.base())));
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.group(false);
    }
}
