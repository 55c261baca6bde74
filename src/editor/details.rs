//! The right panel: the fields of the selection, or with none the shared values.

use tnx_core::reflect::{Mirror, Shape};
use tnx_core::{Mesh, World};
use tnx_editor::{Field, ItemId, Kind, Subject, written};
use tnx_render::ui::egui::{self, CollapsingHeader, Key, ScrollArea, TextEdit};

use super::desk::Desk;
use crate::inspector::fields::{Widgets, color_button, named};

/// With more selected, a dragged number is written only when it is let go.
const MAX_LIVE: usize = 200;

/// A component with more fields, such as an `Animator`, starts closed unless the scene gives one of them.
const MAX_OPEN: usize = 12;

/// The most entities of a placed scene that are listed.
const MAX_SUBJECTS: usize = 500;

#[derive(Default)]
pub(super) struct Details {
    /// The box that has the keyboard, and what is in it.
    typing: Option<(egui::Id, String)>,
    /// A field as it was, and the words that it has been dragged to.
    dragged: Option<(Subject, Field, Vec<u32>)>,
    /// An item's lines as they are being typed, and as they were.
    lines: Option<(ItemId, String, String)>,
}

/// All that an edit of `subject` changes: for an entity or a place, every one that is selected.
fn peers(desk: &Desk, subject: Subject) -> Vec<Subject> {
    let is_entity = |item: &&ItemId| desk.editor.kind(**item) == Kind::Entity;
    match subject {
        Subject::Piece(item, _) if is_entity(&&item) => Vec::from_iter(
            desk.selection()
                .iter()
                .filter(is_entity)
                .map(|item| Subject::Piece(*item, 0)),
        ),
        Subject::Place(_) => {
            let scenes = desk
                .selection()
                .iter()
                .filter(|it| desk.editor.kind(**it) == Kind::Scene);
            scenes.copied().map(Subject::Place).collect()
        }
        _ => vec![subject],
    }
}

#[cfg(feature = "physics")]
fn collider_mistake(desk: &Desk, world: &World, item: ItemId) -> Option<String> {
    use tnx_physics::{BodyKind, Collider, RigidBody};

    desk.editor
        .entities(item)
        .take(MAX_SUBJECTS)
        .find_map(|entity| {
            let is_dynamic = (world.component::<RigidBody>(entity))
                .is_some_and(|it| it.kind == BodyKind::Dynamic);
            world.component::<Collider>(entity)?.mistake(is_dynamic)
        })
}

impl Details {
    pub fn show(&mut self, ui: &mut egui::Ui, desk: &mut Desk, world: &mut World) {
        ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| match desk.selection().last() {
                Some(&item) => _ = ui.push_id(item, |ui| self.item(ui, desk, world, item)),
                None => {
                    ui.strong("Shared values");
                    for (subject, name) in Vec::from_iter(desk.editor.shared()) {
                        CollapsingHeader::new(name)
                            .default_open(true)
                            .show(ui, |ui| self.subject(ui, desk, world, subject));
                    }
                }
            });
        let is_due =
            desk.selection().len() <= MAX_LIVE || !ui.input(|input| input.pointer.primary_down());
        if let Some((subject, field, words)) = self.dragged.take_if(|_| is_due) {
            let set = desk
                .editor
                .set_field(world, &peers(desk, subject), &field, &words);
            desk.check(set);
        }
    }

    /// A box for one line, which gives what has been typed once it loses the keyboard.
    fn line(&mut self, ui: &mut egui::Ui, old: &str, hint: &str) -> Option<String> {
        let id = ui.scope_id().with("line");
        let mut text = self
            .typing
            .take_if(|it| it.0 == id)
            .map_or_else(|| old.to_owned(), |it| it.1);
        let response = ui.add(
            TextEdit::singleline(&mut text)
                .id(id)
                .hint_text(hint)
                .desired_width(ui.available_width() - 56.0),
        );
        if response.has_focus() {
            self.typing = Some((id, text.clone()));
        }
        let is_given_up = ui.input(|input| input.key_pressed(Key::Escape));
        (response.lost_focus() && text != old && !is_given_up).then_some(text)
    }

    fn item(&mut self, ui: &mut egui::Ui, desk: &mut Desk, world: &mut World, item: ItemId) {
        let kind = desk.editor.kind(item);
        ui.strong(match desk.selection().len() {
            1 => desk.editor.label(item).to_owned(),
            count => format!("{} and {} more", desk.editor.label(item), count - 1),
        });
        if kind.is_listed() {
            named(ui, "name", |ui| {
                if let Some(name) = self.line(ui, &desk.editor.name(item).unwrap_or_default(), "") {
                    let renamed = desk.editor.rename(world, item, &name);
                    desk.check(renamed);
                }
            });
        }
        #[cfg(feature = "physics")]
        if let Some(mistake) = collider_mistake(desk, world, item) {
            ui.colored_label(
                ui.visuals().error_fg_color,
                format!("This gets no body: {mistake}"),
            );
        }
        if kind == Kind::Scene {
            self.subject(ui, desk, world, Subject::Place(item));
        }
        for (subject, title) in desk.editor.subjects(item).into_iter().take(MAX_SUBJECTS) {
            match kind {
                Kind::Entity => self.subject(ui, desk, world, subject),
                _ => {
                    _ = CollapsingHeader::new(title)
                        .id_salt(subject)
                        .show(ui, |ui| self.subject(ui, desk, world, subject))
                }
            }
        }
        let is_open = kind != Kind::Entity || desk.editor.entity_count(item) > 1;
        let is_forced = desk.editor.mistake().map(|_| true);
        CollapsingHeader::new("As text")
            .open(is_forced)
            .default_open(is_open)
            .show(ui, |ui| self.text(ui, desk, world, item));
    }

    /// Lines with a mistake stay in the box, to be mended.
    fn text(&mut self, ui: &mut egui::Ui, desk: &mut Desk, world: &mut World, item: ItemId) {
        let old = desk.editor.item_text(item).trim_end();
        self.lines
            .take_if(|(known, _, was)| *known != item || was != old);
        let (_, lines, was) = self
            .lines
            .get_or_insert_with(|| (item, old.to_owned(), old.to_owned()));
        let font = egui::FontId::monospace(11.0);
        let response = ui.add(
            TextEdit::multiline(lines)
                .font(font)
                .desired_width(f32::INFINITY),
        );
        if lines != was && (ui.button("Apply").clicked() || response.lost_focus()) {
            let set = desk.editor.set_item_text(world, item, lines);
            desk.check(set);
        }
    }

    fn subject(&mut self, ui: &mut egui::Ui, desk: &mut Desk, world: &mut World, subject: Subject) {
        let fields = desk.editor.fields(subject);
        if !matches!(subject, Subject::Piece(..)) {
            return fields
                .iter()
                .for_each(|field| self.field(ui, desk, world, subject, field, 0));
        }
        ui.horizontal(|ui| {
            let mut is_active = desk.editor.is_active(subject);
            if ui.checkbox(&mut is_active, "active").changed() {
                let set = desk
                    .editor
                    .set_active(world, &peers(desk, subject), is_active);
                desk.check(set);
            }
            if desk.editor.can_collide(subject) && ui.button("Collide as drawn").clicked() {
                let set = desk.editor.collide_as_drawn(world, &peers(desk, subject));
                desk.check(set);
            }
        });
        for component in fields.chunk_by(|a, b| a.path.first() == b.path.first()) {
            CollapsingHeader::new(component[0].path[0])
                .default_open(component.len() <= MAX_OPEN || component.iter().any(|it| it.is_given))
                .show(ui, |ui| {
                    component
                        .iter()
                        .for_each(|field| self.field(ui, desk, world, subject, field, 1));
                });
        }
    }

    /// One row, which is named by its path less the first `depth` steps.
    fn field(
        &mut self,
        ui: &mut egui::Ui,
        desk: &mut Desk,
        world: &mut World,
        subject: Subject,
        field: &Field,
        depth: usize,
    ) {
        let mut typed = None;
        let dragged = self
            .dragged
            .as_ref()
            .filter(|it| it.0 == subject && it.1.path == field.path);
        let old = dragged.map_or(&field.words, |it| &it.2).clone();
        let mut words = old.clone();
        let name = if field.is_switch() {
            "present".to_owned()
        } else {
            field.path[depth..].join(".")
        };
        named(ui, &name, |ui| {
            match (&field.text, field.shape) {
                (Some(text), _) => typed = self.line(ui, text, "a name"),
                _ if field.is_switch() => {
                    Widgets::new(&Mirror(world), true).value(ui, &Shape::Bool, &mut words)
                }
                (
                    _,
                    Shape::Mesh
                    | Shape::Text(_)
                    | Shape::List(..)
                    | Shape::Option(Shape::Mesh | Shape::Text(_) | Shape::List(..)),
                ) => {
                    typed = self.line(ui, &written(field.shape, &words).unwrap_or_default(), "");
                }
                (_, Shape::Color) => {
                    color_button(ui, &mut words[0]);
                    let hex = written(field.shape, &words).unwrap_or_default();
                    typed = self.line(ui, hex.trim_matches('"'), "");
                }
                _ => Widgets::new(&Mirror(world), true).value(ui, field.shape, &mut words),
            }
            if matches!(field.shape, Shape::Mesh) {
                ui.menu_button("…", |ui| {
                    let shapes = Mesh::BUILT_IN.map(|(name, _)| name.to_owned());
                    let names = shapes.into_iter().chain(desk.models.folder().model_files());
                    ScrollArea::vertical().show(ui, |ui| {
                        names
                            .filter(|name| ui.button(name).clicked())
                            .for_each(|name| typed = Some(name))
                    });
                });
            }
            if field.is_given
                && ui
                    .small_button("×")
                    .on_hover_text("Back to the prefab's value, or the default")
                    .clicked()
            {
                typed = Some(String::new());
            }
        });
        if let Some(typed) = typed {
            let set = desk
                .editor
                .set_text(world, &peers(desk, subject), &field.path, &typed);
            desk.check(set);
        } else if words != old {
            self.dragged = Some((subject, field.clone(), words));
        }
    }
}
