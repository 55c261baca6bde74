//! What a button and its key both do.

use std::collections::{HashMap, HashSet};

use tnx_core::World;
use tnx_editor::glam::DVec3;
use tnx_editor::{Addition, Change, ItemId, Saved};
use tnx_render::ui::egui::{Key, KeyboardShortcut, Modifiers};

use super::desk::Desk;
use super::handles::Tool;
use super::play::Play;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Command {
    Save,
    Undo,
    Redo,
    Play,
    Use(Tool),
    Snap,
    Drop,
    Duplicate,
    Delete,
    Attach,
    Detach,
    Focus,
    SelectAll,
    SelectNone,
}

const fn key(modifiers: Modifiers, key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(modifiers, key)
}

/// A command's first key is the one that its button shows.
pub(super) const KEYS: [(Command, KeyboardShortcut); 19] = [
    (Command::Save, key(Modifiers::COMMAND, Key::S)),
    (Command::Undo, key(Modifiers::COMMAND, Key::Z)),
    (Command::Redo, key(Modifiers::COMMAND, Key::Y)),
    (
        Command::Redo,
        key(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z),
    ),
    (Command::Play, key(Modifiers::NONE, Key::F5)),
    (Command::Use(Tool::Move), key(Modifiers::NONE, Key::W)),
    (Command::Use(Tool::Turn), key(Modifiers::NONE, Key::E)),
    (Command::Use(Tool::Scale), key(Modifiers::NONE, Key::R)),
    (Command::Use(Tool::Paint), key(Modifiers::NONE, Key::B)),
    (Command::Snap, key(Modifiers::NONE, Key::X)),
    (Command::Drop, key(Modifiers::NONE, Key::G)),
    (Command::Duplicate, key(Modifiers::COMMAND, Key::D)),
    (Command::Delete, key(Modifiers::NONE, Key::Delete)),
    (Command::Delete, key(Modifiers::NONE, Key::Backspace)),
    (Command::Attach, key(Modifiers::NONE, Key::P)),
    (Command::Detach, key(Modifiers::SHIFT, Key::P)),
    (Command::Focus, key(Modifiers::NONE, Key::F)),
    (Command::SelectAll, key(Modifiers::COMMAND, Key::A)),
    (Command::SelectNone, key(Modifiers::NONE, Key::Escape)),
];

impl Desk {
    pub fn obey(&mut self, command: Command, world: &mut World) {
        let selection = self.selection().to_vec();
        let editor = &mut self.editor;
        let edited = match command {
            Command::Undo => {
                editor.undo(world);
                Ok(())
            }
            Command::Redo => {
                editor.redo(world);
                Ok(())
            }
            Command::Delete => editor.delete(world, &selection),
            Command::Detach => editor.attach(world, &selection, None),
            Command::Attach => match &selection[..] {
                [children @ .., parent] if !children.is_empty() => {
                    editor.attach(world, children, Some(*parent))
                }
                _ => {
                    return self.complain(
                        "Select what is to be attached, and its parent last.".to_owned(),
                    );
                }
            },
            Command::Duplicate => editor
                .duplicate(world, &selection)
                .map(|copies| self.select(copies)),
            Command::Drop => self.drop_down(world, &selection),
            Command::Save => return self.save(false),
            Command::Play => return self.play_or_stop(),
            Command::Use(tool) => return self.tool = tool,
            Command::Snap => return self.snap.is_on ^= true,
            Command::Focus => return self.focus(world),
            Command::SelectNone => return self.select([]),
            Command::SelectAll => {
                let all =
                    Vec::from_iter(editor.items().filter(|item| editor.kind(*item).is_listed()));
                return self.select(all);
            }
        };
        self.check(edited);
    }

    pub fn save(&mut self, overwrites: bool) {
        let saved = self.editor.save(overwrites);
        let saved = self.check(saved);
        self.is_asking = saved == Some(Saved::ChangedOutside);
        if saved == Some(Saved::Written) {
            self.say(format!("Saved {}", self.editor.path().display()));
        }
    }

    fn play_or_stop(&mut self) {
        self.say("");
        if self.play.take().is_none() {
            match Play::start(&self.original, &self.editor.text()) {
                Ok(play) => self.play = Some(play),
                Err(error) => self.complain(format!("cannot start the game: {error}")),
            }
        }
    }

    /// Lets each item rest on what is drawn below its middle, or else at height 0.
    fn drop_down(&mut self, world: &mut World, items: &[ItemId]) -> tnx_editor::Result {
        let Some(gesture) = self.editor.grab(world, items) else {
            return Ok(());
        };
        let boxes = Vec::from_iter(
            items
                .iter()
                .filter_map(|item| Some((*item, self.extent(world, &[*item])?))),
        );
        // From the top, so that what has sunk in comes up.
        let tops = boxes
            .iter()
            .map(|(_, [low, high])| low.midpoint(*high).with_y(high.y + 0.01).as_vec3().into());
        let moved = self.editor.with_children(items).into_iter();
        let moved = HashSet::<_>::from_iter(moved.flat_map(|item| self.editor.entities(item)));
        let heights = (self.models).heights_below(world, &Vec::from_iter(tops), |entity| {
            !moved.contains(&entity)
        });
        let falls = boxes
            .iter()
            .zip(heights)
            .map(|((item, [low, _]), height)| (*item, f64::from(height.unwrap_or(0.0)) - low.y));
        let falls = HashMap::<_, _>::from_iter(falls);
        self.editor.release_each(world, &gesture, |item| Change {
            shift: DVec3::Y * falls.get(&item).copied().unwrap_or(0.0),
            ..Change::default()
        })
    }

    /// Adds something on the surface in the middle of the view, and selects it.
    pub fn add(&mut self, world: &mut World, addition: &Addition) {
        let middle = self.sight.middle();
        let ahead = self.sight.eye() + self.sight.ray(middle) * 10.0;
        let mut place = self
            .sight
            .surface(world, &self.models, middle)
            .unwrap_or(ahead);
        let step = if self.snap.is_on {
            self.snap.metres
        } else {
            0.1
        };
        place = ((place / step).round() * step).with_y(place.y);
        self.editor.group(true);
        let added = self.editor.add(world, addition, place).and_then(|item| {
            self.select([item]);
            match addition {
                // Its origin is where its maker wanted it.
                Addition::Scene(_) => Ok(()),
                _ => self.drop_down(world, &[item]),
            }
        });
        self.editor.group(false);
        self.check(added);
    }
}
