//! The left panel: a list of what the scene has, and one of what can be added to it.

use std::path::Path;

use tnx_core::World;
use tnx_core::reflect::Mirror;
use tnx_editor::{Addition, Editor, ItemId};
use tnx_render::ui::egui::{self, Key, Modifiers, ScrollArea};

use super::commands::Command;
use super::desk::Desk;

const ROW_HEIGHT: f32 = 18.0;
const SEARCH: &str = "editor search";

/// The most files and folders that are looked at for scenes to place.
const MAX_ENTRIES: usize = 4096;

#[derive(Default)]
pub(super) struct Catalogue {
    query: String,
    /// The items that match, and the revision and the query that they were found for.
    rows: Option<(Vec<ItemId>, u64, String)>,
    /// Set while the second list shows: each thing's title, and what it is.
    additions: Option<Vec<(String, Addition)>>,
    wants_additions: bool,
    /// The entity type that shows a model.
    model_type: Option<&'static str>,
    states: Vec<&'static str>,
}

/// The TOML files in a scene's folder and below it that look like scenes, but for itself.
fn scene_files(scene: &Path) -> Vec<String> {
    let mut files = Vec::new();
    let mut folders = vec![String::new()];
    let mut room = MAX_ENTRIES;
    while let Some(folder) = folders.pop() {
        let entries = Path::new(".")
            .join(scene.with_file_name(&folder))
            .read_dir()
            .into_iter()
            .flatten();
        for entry in entries.flatten().take(room) {
            room -= 1;
            let own = entry.file_name().to_string_lossy().into_owned();
            let name = format!("{folder}{own}");
            let is_scene = |text: String| {
                ["[[entity", "[[construct", "[[scene"]
                    .iter()
                    .any(|it| text.to_lowercase().contains(it))
            };
            if entry.path().is_dir() && !own.starts_with('.') && own != "target" {
                folders.push(name + "/");
            } else if own.ends_with(".toml")
                && scene.file_name() != Some(name.as_ref())
                && Editor::text_of(&entry.path()).is_ok_and(is_scene)
            {
                files.push(name);
            }
        }
    }
    files.sort();
    files
}

fn additions(desk: &Desk, world: &mut World, states: &[&str]) -> Vec<(String, Addition)> {
    let mirror = Mirror(world);
    let prefabs = desk.editor.prefabs().iter().cloned();
    let entities = mirror
        .entity_types()
        .into_iter()
        .map(|(info, _)| info.name.to_owned());
    let constructs = mirror
        .construct_types()
        .into_iter()
        .filter(|(name, _)| !states.contains(name))
        .map(|(name, _)| name.to_owned());
    let models = desk.models.folder().model_files().into_iter();
    let all = (prefabs.map(|name| (format!("{name} (prefab)"), Addition::Prefab(name))))
        .chain(entities.map(|name| (format!("{name} (entity)"), Addition::Entity(name))))
        .chain(models.map(|name| {
            (
                format!("{name} (model)"),
                Addition::Model(String::new(), name),
            )
        }))
        .chain(
            scene_files(desk.editor.path())
                .into_iter()
                .map(|name| (format!("{name} (scene)"), Addition::Scene(name))),
        )
        .chain(constructs.map(|name| (format!("{name} (construct)"), Addition::Construct(name))));
    all.collect()
}

impl Catalogue {
    pub fn new(states: Vec<&'static str>) -> Self {
        Self {
            states,
            ..Self::default()
        }
    }

    /// Obeys the keys that lead to the search box, and says whether there was one.
    pub fn take_focus(&mut self, context: &egui::Context) -> bool {
        let pressed = [Key::F, Key::N]
            .map(|key| context.input_mut(|input| input.consume_key(Modifiers::COMMAND, key)));
        if pressed.contains(&true) {
            self.wants_additions = pressed[1];
            self.additions = None;
            self.query.clear();
            context.memory_mut(|memory| memory.request_focus(egui::Id::unique(SEARCH)));
        }
        pressed.contains(&true)
    }

    pub fn show(&mut self, ui: &mut egui::Ui, desk: &mut Desk, world: &mut World) {
        ui.horizontal(|ui| {
            for (text, hint, adds) in [("Scene", "Ctrl+F", false), ("Add", "Ctrl+N", true)] {
                if ui
                    .selectable_value(&mut self.wants_additions, adds, text)
                    .on_hover_text(hint)
                    .clicked()
                {
                    self.additions = None;
                    self.query.clear();
                }
            }
        });
        let had_focus = ui.memory(|memory| memory.has_focus(egui::Id::unique(SEARCH)));
        let search = egui::TextEdit::singleline(&mut self.query)
            .id(egui::Id::unique(SEARCH))
            .hint_text("Search");
        ui.add(search.desired_width(f32::INFINITY).char_limit(80));
        let is_entered = had_focus && ui.input(|input| input.key_pressed(Key::Enter));
        let query = self.query.trim().to_lowercase();
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        match self.wants_additions {
            true => self.show_additions(ui, desk, world, &query, is_entered),
            false => self.show_items(ui, desk, world, query, is_entered),
        }
    }

    /// Enter selects all that match.
    fn show_items(
        &mut self,
        ui: &mut egui::Ui,
        desk: &mut Desk,
        world: &mut World,
        query: String,
        is_entered: bool,
    ) {
        let editor = &desk.editor;
        self.rows
            .take_if(|(_, revision, known)| *revision != editor.revision() || *known != query);
        let (rows, ..) = self.rows.get_or_insert_with(|| {
            let matches = |item: &ItemId| {
                query.is_empty() || editor.label(*item).to_lowercase().contains(&query)
            };
            (
                editor.items().filter(matches).collect(),
                editor.revision(),
                query.clone(),
            )
        });
        if is_entered {
            desk.select(rows.iter().copied());
        }
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            rows.len(),
            |ui, shown| {
                for row in shown {
                    let item = rows[row];
                    let label = match desk.editor.entity_count(item) {
                        0 | 1 => desk.editor.label(item).to_owned(),
                        count => format!("{}  × {count}", desk.editor.label(item)),
                    };
                    let response = ui.selectable_label(desk.is_selected(item), label);
                    let modifiers = ui.input(|input| input.modifiers);
                    if response.double_clicked() {
                        desk.obey(Command::Focus, world);
                    } else if response.clicked() && modifiers.command {
                        desk.toggle(item);
                    } else if response.clicked() {
                        let last = desk.selection().last().filter(|_| modifiers.shift);
                        let from = last
                            .and_then(|last| rows.binary_search(last).ok())
                            .unwrap_or(row);
                        desk.select(rows[from.min(row)..=from.max(row)].iter().copied());
                    }
                }
            },
        );
    }

    /// Enter adds the first that matches.
    fn show_additions(
        &mut self,
        ui: &mut egui::Ui,
        desk: &mut Desk,
        world: &mut World,
        query: &str,
        is_entered: bool,
    ) {
        let types = Editor::model_types(world);
        self.model_type = self.model_type.or(types.first().copied());
        let Self { model_type, .. } = self;
        egui::ComboBox::from_label("shows models")
            .selected_text(model_type.unwrap_or("No type"))
            .show_ui(ui, |ui| {
                types
                    .into_iter()
                    .for_each(|name| _ = ui.selectable_value(model_type, Some(name), name));
            });
        let all = self
            .additions
            .get_or_insert_with(|| additions(desk, world, &self.states))
            .iter();
        let rows = Vec::from_iter(all.filter(|(title, _)| title.to_lowercase().contains(query)));
        let mut chosen = rows.first().filter(|_| is_entered);
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            rows.len(),
            |ui, shown| {
                for row in &rows[shown] {
                    chosen = ui
                        .selectable_label(false, &row.0)
                        .clicked()
                        .then_some(row)
                        .or(chosen);
                }
            },
        );
        match (chosen.map(|it| &it.1), self.model_type) {
            (Some(Addition::Model(..)), None) => desk.complain(
                "A model needs an entity type with a `Transform` and a `Look`.".to_owned(),
            ),
            (Some(Addition::Model(_, model)), Some(name)) => {
                desk.add(world, &Addition::Model(name.to_owned(), model.clone()))
            }
            (Some(addition), _) => desk.add(world, addition),
            (None, _) => {}
        }
    }
}
