//! The lists of entities, constructs and shared values, and the fields of the one that is selected.

use std::fmt::Debug;

use tnx_core::reflect::{AccessPhase, ConstructRef, Mirror, Rule, Shape};
use tnx_core::{EntityId, Result, Tier};

use super::fields::{Widgets, named};
use tnx_render::ui::egui::{self, CollapsingHeader, ScrollArea};

const ROW_HEIGHT: f32 = 18.0;

#[derive(Clone, Copy, PartialEq)]
enum Selection {
    Entity(EntityId),
    Construct(ConstructRef),
}

/// New words for an entity, or for one field of a construct.
pub(super) enum Edit {
    Entity(EntityId, Vec<u32>),
    Construct(ConstructRef, usize, Vec<u32>),
}

impl Edit {
    pub fn apply(self, mirror: &mut Mirror<'_>) -> Result<()> {
        match self {
            Self::Entity(entity, words) => mirror.set_entity(entity, &words),
            Self::Construct(construct, field, words) => {
                mirror.set_construct(construct, field, &words)
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Browser {
    selected: Option<Selection>,
    filter: String,
}

impl Browser {
    pub fn selected_entity(&self) -> Option<EntityId> {
        match self.selected? {
            Selection::Entity(entity) => Some(entity),
            Selection::Construct(_) => None,
        }
    }

    pub fn select(&mut self, entity: EntityId) {
        self.selected = Some(Selection::Entity(entity));
    }

    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        mirror: &mut Mirror<'_>,
        may_edit: bool,
    ) -> Option<Edit> {
        let filter = egui::TextEdit::singleline(&mut self.filter).hint_text("Filter types");
        ui.add(filter.desired_width(f32::INFINITY).char_limit(64));
        let lists = ScrollArea::vertical().id_salt("lists").auto_shrink(false);
        (lists.max_height(ui.available_height() * 0.4)).show(ui, |ui| self.lists(ui, mirror));
        ui.separator();

        if self.selected.is_none() {
            let mut types = mirror.entity_types().into_iter();
            let first = types.position(|(info, count)| count > 0 && info.tier == Tier::Temporal);
            self.selected = first
                .and_then(|kind| mirror.entities(kind, 0).next())
                .map(Selection::Entity);
        }
        let details = ScrollArea::both().id_salt("details").auto_shrink(false);
        let shown = details.show(ui, |ui| match self.selected? {
            Selection::Entity(entity) => self.entity(ui, mirror, entity, may_edit),
            Selection::Construct(construct) => self.construct(ui, mirror, construct, may_edit),
        });
        shown.inner
    }

    fn lists(&mut self, ui: &mut egui::Ui, mirror: &Mirror<'_>) {
        let filter = self.filter.to_lowercase();
        let is_listed =
            |name: &str, count: usize| count > 0 && name.to_lowercase().contains(&filter);
        ui.weak("Entities");
        for (kind, (info, count)) in mirror.entity_types().into_iter().enumerate() {
            if is_listed(info.name, count) {
                let from = |first| mirror.entities(kind, first);
                self.list(ui, (info.name, count), from, Selection::Entity);
            }
        }
        ui.weak("Constructs");
        for (kind, (name, count)) in mirror.construct_types().into_iter().enumerate() {
            if is_listed(name, count) {
                let from = |first| mirror.constructs(kind).skip(first);
                self.list(ui, (name, count), from, Selection::Construct);
            }
        }
        ui.weak("Shared values");
        for (name, shape, words) in mirror.shared().filter(|(name, ..)| is_listed(name, 1)) {
            let mut widgets = Widgets::new(mirror, false);
            ui.collapsing(name, |ui| widgets.members(ui, shape, &mut words.to_vec()));
            self.selected = widgets.followed.map(Selection::Entity).or(self.selected);
        }
    }

    /// Lays out only the rows that are in view, so that a million cost as much as ten.
    fn list<T: Copy + Debug, I: Iterator<Item = T>>(
        &mut self,
        ui: &mut egui::Ui,
        (name, count): (&str, usize),
        from: impl Fn(usize) -> I,
        selection: fn(T) -> Selection,
    ) {
        let header = CollapsingHeader::new(format!("{name}  ({count})")).id_salt(name);
        header.show(ui, |ui| {
            let rows = ScrollArea::vertical()
                .max_height(8.0 * ROW_HEIGHT)
                .auto_shrink([false, true]);
            rows.show_rows(ui, ROW_HEIGHT, count, |ui, rows| {
                for item in from(rows.start).take(rows.len()) {
                    let is_selected = self.selected == Some(selection(item));
                    if ui
                        .selectable_label(is_selected, format!("{item:?}"))
                        .clicked()
                    {
                        self.selected = Some(selection(item));
                    }
                }
            });
        });
    }

    fn entity(
        &mut self,
        ui: &mut egui::Ui,
        mirror: &Mirror<'_>,
        entity: EntityId,
        may_edit: bool,
    ) -> Option<Edit> {
        ui.strong(format!("{entity:?}"));
        let Some((info, old)) = mirror.entity(entity) else {
            ui.weak("It does not exist at this tick.");
            return None;
        };
        ui.weak(format!("{:?}, {:?}", info.tier, info.group));
        let flags = mirror.0.flags(entity).unwrap_or_default();
        ui.add(egui::Label::new(egui::RichText::new(format!("{flags:?}")).weak()).truncate());
        let Shape::Struct(parts) = info.shape else {
            return None;
        };
        let mut words = old.clone();
        for ((first, part), member) in info.columns().zip(parts.members) {
            let is_open = part.words > 0 && info.rule(first, AccessPhase::Between) == Rule::Open;
            let mut widgets = Widgets::new(mirror, may_edit && is_open);
            CollapsingHeader::new(part.field)
                .default_open(true)
                .show(ui, |ui| {
                    widgets.members(ui, member.shape, &mut words[first..][..part.words]);
                });
            self.selected = widgets.followed.map(Selection::Entity).or(self.selected);
        }
        (words != old).then_some(Edit::Entity(entity, words))
    }

    fn construct(
        &mut self,
        ui: &mut egui::Ui,
        mirror: &mut Mirror<'_>,
        construct: ConstructRef,
        may_edit: bool,
    ) -> Option<Edit> {
        ui.strong(format!("{construct:?}"));
        let Some(fields) = mirror.construct(construct) else {
            ui.weak("It does not exist at this tick.");
            return None;
        };
        let mut widgets = Widgets::new(mirror, may_edit);
        let mut edit = None;
        for (at, field) in fields.into_iter().enumerate() {
            if let Some(entity) = field.view {
                named(ui, &field.path, |ui| widgets.link(ui, entity));
                continue;
            }
            let Some(shape) = field.shape else {
                named(ui, &field.path, |ui| {
                    _ = ui.add(egui::Label::new(&field.text).wrap())
                });
                continue;
            };
            let mut words = field.words.clone();
            widgets.field(ui, &field.path, shape, &mut words);
            if words != field.words {
                edit = Some(Edit::Construct(construct, at, words));
            }
        }
        self.selected = widgets.followed.map(Selection::Entity).or(self.selected);
        edit
    }
}
