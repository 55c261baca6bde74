//! The scene editor's window, for `--edit`. `tnx-editor` keeps the scene, and this is how a person reaches that.
//!
//! Imports run one way. From the bottom: `camera`, `play` and `sight`; `handles`; `desk`; `brush` and `commands`; then
//! the panels, `overlays` and `viewport`.

mod brush;
mod camera;
mod catalogue;
mod commands;
mod desk;
mod details;
mod handles;
mod overlays;
pub(crate) mod play;
mod sight;
mod toolbar;
mod viewport;

use std::path::Path;

use tnx_core::{Camera, Result, World};
use tnx_render::Models;
use tnx_render::ui::egui::{self, Key, Panel};

use crate::inspector::{compact, panel_frame};
use catalogue::Catalogue;
use desk::Desk;
use details::Details;
use overlays::Overlays;
use sight::Sight;
use viewport::Viewport;

/// The camera, and whether handles snap.
type EditorView = ([f64; 6], bool);

pub(crate) struct SceneEditor {
    desk: Desk,
    catalogue: Catalogue,
    details: Details,
    overlays: Overlays,
    viewport: Viewport,
    /// Whether a box had the keyboard as the last frame ended. Escape takes that away before a frame begins.
    was_typing: bool,
}

impl SceneEditor {
    /// `world` is empty, and never ticks. The flow's `states` are no constructs to add.
    pub fn open(
        path: &Path,
        world: &mut World,
        models: Models,
        states: Vec<&'static str>,
    ) -> Result<Self> {
        let desk = Desk::open(path, world, models)?;
        let mut overlays = Overlays::default();
        // A small scene has no ground to go by.
        overlays.grid = world.len() < 10;
        Ok(Self {
            desk,
            catalogue: Catalogue::new(states),
            details: Details::default(),
            overlays,
            viewport: Viewport::default(),
            was_typing: false,
        })
    }

    pub fn camera(&self) -> Camera {
        self.desk.camera.get()
    }

    /// What the next process goes on from, after a change to the game's code.
    pub fn view(&self) -> EditorView {
        (self.desk.camera.to_array(), self.desk.snap.is_on)
    }

    pub fn set_view(&mut self, (camera, snaps): EditorView) {
        self.desk.camera.set(camera);
        self.desk.snap.is_on = snaps;
    }

    pub fn title(&self) -> String {
        let editor = &self.desk.editor;
        let name = editor
            .path()
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        format!(
            "{name}{} - editor",
            if editor.is_unsaved() { "*" } else { "" }
        )
    }

    /// One frame, in a window of `size` pixels.
    pub fn show(&mut self, root: &mut egui::Ui, world: &mut World, size: [u32; 2]) {
        let _span = tracing::trace_span!("editor").entered();
        let context = root.ctx().clone();
        let desk = &mut self.desk;
        let most = root.available_width() * 0.4;
        compact(root.style_mut());
        // For menus, which do not take the style of their button.
        context.all_styles_mut(compact);
        // What is in a box counts once that loses the keyboard, which must come first.
        if context.input(|input| input.key_pressed(Key::F5) || input.events.iter().any(is_save)) {
            context.memory_mut(egui::Memory::stop_text_input);
        }
        let was_typing = self.catalogue.take_focus(&context) || self.was_typing;
        let was_covered = context.any_popup_open() || desk.is_asking;
        if !self.viewport.is_dragging() {
            desk.poll(world);
        }
        let is_held = context.input(|input| input.pointer.primary_down());
        desk.editor.group(is_held);

        let fixed = |panel: Panel| panel.frame(panel_frame()).resizable(false);
        let mut clicked = None;
        fixed(Panel::top("tools")).show(root, |ui| {
            ui.horizontal_wrapped(|ui| {
                clicked = toolbar::tools(ui, desk, &mut self.viewport.brush);
                self.overlays.menu(ui, world);
            });
        });
        fixed(Panel::bottom("status")).show(root, |ui| toolbar::status(ui, desk, world));
        let side = |panel: Panel, width: f32| {
            panel
                .frame(panel_frame())
                .default_size(width)
                .max_size(most)
        };
        // The fields come first, so that what has been typed is written before a click elsewhere acts.
        side(Panel::right("details"), 320.0).show(root, |ui| self.details.show(ui, desk, world));
        side(Panel::left("catalogue"), 220.0).show(root, |ui| self.catalogue.show(ui, desk, world));
        clicked
            .into_iter()
            .for_each(|command| desk.obey(command, world));
        toolbar::ask_to_overwrite(&context, desk, world);

        let area = root.available_rect_before_wrap();
        desk.sight = Sight::new(&context, desk.camera.get(), size, area);
        self.was_typing = context.egui_wants_keyboard_input();
        if !was_covered {
            let is_typing = was_typing || self.was_typing;
            self.viewport.listen(&context, desk, world, is_typing);
        }
        desk.sight = Sight::new(&context, desk.camera.get(), size, area);
        self.overlays.draw(&context, desk, world);
        self.viewport.draw(&context, desk, world);
    }
}

fn is_save(event: &egui::Event) -> bool {
    matches!(event, egui::Event::Key { key: Key::S, pressed: true, modifiers, .. } if modifiers.command)
}
