//! Adding, copying, deleting, naming and attaching. What is new goes at the end of the file, so that it changes no
//! other entity's draws.

use glam::{DQuat, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};
use tnx_core::reflect::{EntityInfo, Mirror};
use tnx_core::{Fixed32, Look, Tier, Transform, World};

use crate::editor::{Editor, ItemId};
use crate::error::{Result, refuse};
use crate::fields::{Subject, component_of};
use crate::item::{Item, Kind, is_name, stem};
use crate::placing::{Change, Pose};
use crate::table::{Table, join};
use crate::value::{number, quoted, written};

/// Something to put into the scene.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Addition {
    /// An entity of this type.
    Entity(String),
    /// An entity from this prefab.
    Prefab(String),
    /// A construct of this type.
    Construct(String),
    /// An entity of a type that has a `Look`, and the mesh for that.
    Model(String, String),
    /// The scene in this file, from the open one's folder.
    Scene(String),
}

/// Old names in lower case, and the new one of each.
type Renames = FxHashMap<String, String>;

impl Editor {
    /// Gives names that no item has: `tower`, `tower2`, `tower3`.
    fn namer(&self) -> impl FnMut(&str) -> String + use<> {
        let mut taken = FxHashSet::from_iter(
            self.items
                .iter()
                .flat_map(|item| item.names.iter().copied()),
        );
        let mut numbers = FxHashMap::<String, u32>::default();
        move |like| {
            let base = like
                .trim_end_matches(|c: char| c.is_ascii_digit())
                .replace(['.', '[', ']'], "_");
            let number = numbers.entry(base.clone()).or_insert(0);
            loop {
                *number += 1;
                let name = if *number == 1 && !base.is_empty() {
                    base.clone()
                } else {
                    format!("{base}{number}")
                };
                if taken.insert(stem(&name)) {
                    return name;
                }
            }
        }
    }

    /// Adds tables, and gives their items.
    fn push(
        &mut self,
        world: &mut World,
        bodies: impl IntoIterator<Item = String>,
    ) -> Result<Vec<ItemId>> {
        let first = self.items.len();
        let mut gap = if self.items.iter().all(|item| item.text.is_empty()) {
            ""
        } else {
            "\n"
        };
        let texts = bodies
            .into_iter()
            .map(|body| format!("{}{}\n", std::mem::replace(&mut gap, "\n"), body.trim_end()));
        self.apply(world, (first..).zip(texts))?;
        Ok((first..self.items.len()).collect())
    }

    /// Adds something, with its middle at `position` if it has a place.
    ///
    /// # Errors
    /// If the game has no such thing, or no room for it.
    pub fn add(
        &mut self,
        world: &mut World,
        addition: &Addition,
        position: DVec3,
    ) -> Result<ItemId> {
        let body = match addition {
            Addition::Entity(name) | Addition::Model(name, _) => {
                format!("[[entity]]\ntype = {}", quoted(name))
            }
            Addition::Prefab(name) => format!("[[entity]]\nprefab = {}", quoted(name)),
            Addition::Construct(name) => format!("[[construct]]\ntype = {}", quoted(name)),
            Addition::Scene(file) => {
                let like = std::path::Path::new(file).file_stem().unwrap_or_default();
                let name = self.namer()(&like.to_string_lossy());
                format!(
                    "[[scene]]\nname = {}\nfile = {}",
                    quoted(&name),
                    quoted(file)
                )
            }
        };
        self.as_one_step(world, |editor, world| {
            let item = editor.push(world, [body])?[0];
            let info = editor.info(Subject::Piece(item, 0));
            if let Addition::Model(_, mesh) = addition {
                let Some((look, _)) = info.and_then(|info| component_of(info.shape, "Look")) else {
                    return refuse("a model needs an entity type with a `Look`");
                };
                editor.set_text(
                    world,
                    &[Subject::Piece(item, 0)],
                    &[look.name, "mesh"],
                    &quoted(mesh),
                )?;
                if editor.can_collide(Subject::Piece(item, 0)) {
                    editor.collide_as_drawn(world, &[Subject::Piece(item, 0)])?;
                }
            }
            if let Some(gesture) = editor.grab(world, &[item]) {
                let shift = position - gesture.pivot.position;
                editor.release(
                    world,
                    &gesture,
                    Change {
                        shift,
                        ..Change::default()
                    },
                )?;
            }
            Ok(item)
        })
    }

    fn info(&self, subject: Subject) -> Option<&'static EntityInfo> {
        let Subject::Piece(item, number) = subject else {
            return None;
        };
        Some(self.stage.staged[item].pieces.get(number)?.piece.info())
    }

    /// Whether it has a `Look` and a `Collider`.
    pub fn can_collide(&self, subject: Subject) -> bool {
        self.info(subject).is_some_and(|info| {
            ["Look", "Collider"]
                .iter()
                .all(|it| component_of(info.shape, it).is_some())
        })
    }

    /// The entity types that can show a model, the likeliest first: those that collide and can do little else.
    pub fn model_types(world: &mut World) -> Vec<&'static str> {
        let types = Mirror(world)
            .entity_types()
            .into_iter()
            .map(|(info, _)| info);
        let mut types = Vec::from_iter(types.filter(|info| {
            info.column_of::<Look>()
                .and(info.column_of::<Transform>())
                .is_some()
        }));
        types.sort_by_key(|info| {
            (
                component_of(info.shape, "Collider").is_none(),
                info.tier != Tier::Static,
                info.words,
            )
        });
        types.into_iter().map(|info| info.name).collect()
    }

    /// Gives the collider of each subject the shape and the size of its look.
    ///
    /// # Errors
    /// If the scene would have a mistake.
    pub fn collide_as_drawn(&mut self, world: &mut World, subjects: &[Subject]) -> Result {
        let mut tables = std::collections::BTreeMap::new();
        for &subject in subjects.iter().filter(|it| self.can_collide(**it)) {
            let (Some(info), Some((item, table, root))) =
                (self.info(subject), self.table_of(subject))
            else {
                continue;
            };
            let fields = self.fields_in(subject, &table, &root);
            let field = |component: &str, name: &str| {
                let (member, _) = component_of(info.shape, component)?;
                fields
                    .iter()
                    .find(|field| field.path == [member.name, name])
            };
            let value = |component, name| {
                field(component, name).and_then(|it| written(it.shape, &it.words))
            };
            let mesh = value("Look", "mesh").unwrap_or_default();
            let mesh = mesh
                .trim_matches(['"', '\''])
                .split('?')
                .next()
                .unwrap_or_default();
            let is_dynamic =
                value("RigidBody", "kind").is_some_and(|kind| kind == quoted("Dynamic"));
            let (shape, geometry, stretch) = match mesh {
                "Cube" => ("Box", None, 1.0),
                "Plane" => ("Box", None, 0.0),
                "Capsule" => (mesh, None, 2.0),
                "Sphere" | "Cylinder" => (mesh, None, 1.0),
                _ if is_dynamic => ("Custom", Some(format!("{mesh}?solid")), 1.0),
                _ => (
                    "Custom",
                    Some(mesh.trim_end_matches(".terrain").to_owned()),
                    1.0,
                ),
            };
            let scale =
                field("Look", "scale").map_or([0; 3], |it| [0, 1, 2].map(|at| it.words[at] as i32));
            let size = DVec3::from(scale.map(|it| Fixed32::from_bits(it).to_num())).abs();
            let size = (size * DVec3::new(1.0, stretch, 1.0)).max(DVec3::splat(0.01));
            let table = tables.entry(item).or_insert(table);
            for (name, value) in [
                ("shape", Some(quoted(shape))),
                ("geometry", geometry.as_deref().map(quoted)),
            ] {
                match (field("Collider", name), value) {
                    (Some(field), Some(value)) => table.set(&field.keys, &value),
                    (Some(field), None) => table.remove(&field.keys),
                    _ => {}
                }
            }
            if let Some(field) = field("Collider", "size") {
                table.set_axes(
                    &field.keys,
                    size.to_array().map(|it| (number(it), true)),
                    false,
                );
            }
        }
        self.apply(
            world,
            tables.into_iter().map(|(item, table)| (item, table.text)),
        )
    }

    /// The items of `selection` that are in a list, and all that is attached to them, in the order of the file.
    pub fn with_children(&self, selection: &[ItemId]) -> Vec<ItemId> {
        let selected = FxHashSet::from_iter(selection.iter().copied());
        let is_taken = |item: &ItemId| {
            [*item]
                .into_iter()
                .chain(self.ancestors(*item))
                .any(|it| selected.contains(&it))
        };
        self.items()
            .filter(|item| self.kind(*item).is_listed())
            .filter(is_taken)
            .collect()
    }

    /// Deletes items, and what is attached to them. The comments above them stay.
    ///
    /// # Errors
    /// If something that stays names one of them.
    pub fn delete(&mut self, world: &mut World, selection: &[ItemId]) -> Result {
        let others = selection
            .iter()
            .copied()
            .filter(|item| !self.kind(*item).is_listed());
        let texts = self
            .with_children(selection)
            .into_iter()
            .chain(others)
            .map(|item| {
                let head = self.items[item].head_and_body().0;
                (
                    item,
                    if head.trim().is_empty() { "" } else { head }.to_owned(),
                )
            });
        let texts = Vec::from_iter(texts);
        self.apply(world, texts)
    }

    /// An item's text, with other names for itself and for what it refers to.
    fn renamed(&self, item: ItemId, renames: &Renames) -> String {
        let mut text = self.items[item].text.to_string();
        let references = &self.stage.staged[item].references;
        for entry in Table::new(&*text).entries.iter().rev() {
            let is_reference = references
                .iter()
                .any(|at| (entry.start..entry.value.end).contains(at));
            let Some(old) = entry
                .text
                .as_deref()
                .filter(|_| is_reference || is_name(self.kind(item), entry))
            else {
                continue;
            };
            let old = old.trim();
            let mut ends = old
                .match_indices(['.', '['])
                .map(|it| it.0)
                .chain([old.len()])
                .rev();
            if let Some((new, end)) =
                ends.find_map(|end| Some((renames.get(&old[..end].to_lowercase())?, end)))
            {
                text.replace_range(
                    entry.value.clone(),
                    &quoted(&format!("{new}{}", &old[end..])),
                );
            }
        }
        text
    }

    /// Copies items and what is attached to them, under new names, and gives the copies.
    ///
    /// # Errors
    /// If the world has no room.
    pub fn duplicate(&mut self, world: &mut World, selection: &[ItemId]) -> Result<Vec<ItemId>> {
        let items = self.with_children(selection);
        let mut namer = self.namer();
        let mut renames = Renames::default();
        for &item in items
            .iter()
            .filter(|item| !self.items[**item].names.is_empty())
        {
            let table = Table::new(self.item_text(item));
            let names = table
                .entries
                .iter()
                .filter(|entry| is_name(self.kind(item), entry));
            let names = names
                .filter_map(|entry| entry.text.as_deref())
                .map(str::trim);
            renames.extend(names.map(|name| (name.to_lowercase(), namer(name))));
        }
        let bodies = items.iter().map(|&item| {
            self.renamed(item, &renames)
                .split_off(self.items[item].head_and_body().0.len())
        });
        let bodies = Vec::from_iter(bodies);
        self.push(world, bodies)
    }

    /// An item's name.
    pub fn name(&self, item: ItemId) -> Option<String> {
        let path = join(&[], [self.kind(item).key(), "name"]);
        Table::new(self.item_text(item))
            .string(&path)
            .map(str::to_owned)
    }

    /// Names an item, or with an empty name does not. What refers to it goes on doing so.
    ///
    /// # Errors
    /// If the name is taken, or one that is needed is removed.
    pub fn rename(&mut self, world: &mut World, item: ItemId, name: &str) -> Result {
        let name = name.trim();
        let path = join(&[], [self.kind(item).key(), "name"]);
        let old = self
            .name(item)
            .filter(|_| !name.is_empty() && self.kind(item) != Kind::Construct);
        let mut texts = Vec::new();
        let mut table = Table::new(&*self.items[item].text);
        if let Some(old) = old {
            let renames = Renames::from_iter([(old.to_lowercase(), name.to_owned())]);
            let refers = |other: &ItemId| {
                *other != item && self.items[*other].mentions.contains(&stem(&old))
            };
            texts.extend(
                self.items()
                    .filter(refers)
                    .map(|other| (other, self.renamed(other, &renames))),
            );
            table = Table::new(self.renamed(item, &renames));
        }
        match name {
            "" => table.remove(&path),
            _ => table.set(&path, &quoted(name)),
        }
        texts.push((item, table.text));
        self.apply(world, texts)
    }

    /// Attaches entities to `parent`, which gets a name if it has none, or with `None` frees them. They stay where they are.
    ///
    /// # Errors
    /// If one is no entity, or cannot be attached to that.
    pub fn attach(
        &mut self,
        world: &mut World,
        children: &[ItemId],
        parent: Option<ItemId>,
    ) -> Result {
        if children
            .iter()
            .chain(&parent)
            .any(|item| self.kind(*item) != Kind::Entity)
        {
            return refuse("only an entity can be attached, and only to another");
        }
        let pose_of = |item: ItemId| world.component::<Transform>(self.entities(item).next()?);
        let mut texts = Vec::new();
        let name = parent.map(|parent| {
            self.name(parent).unwrap_or_else(|| {
                let name = self.namer()(
                    &self
                        .label(parent)
                        .split(' ')
                        .next()
                        .unwrap_or_default()
                        .to_lowercase(),
                );
                let mut table = Table::new(&*self.items[parent].text);
                table.set(&join(&[], ["entity", "name"]), &quoted(&name));
                texts.push((parent, table.text));
                name
            })
        });
        let path = join(&[], ["entity", "parent"]);
        for &child in children.iter().filter(|child| Some(**child) != parent) {
            let mut table = Table::new(&*self.items[child].text);
            match &name {
                Some(name) => table.set(&path, &quoted(name)),
                None => table.remove(&path),
            }
            let pose = pose_of(child).unwrap_or_default().into();
            self.place(&mut table, [child, 0], pose, parent.and_then(pose_of))?;
            texts.push((child, table.text));
        }
        self.apply(world, texts)
    }

    /// Adds a copy of the entity `source` at each position, turned about Y by so many radians. The copies have no name
    /// and no parent.
    ///
    /// # Errors
    /// If `source` is no single entity with a place, or the world has no room.
    pub fn paint(
        &mut self,
        world: &mut World,
        source: ItemId,
        places: &[(DVec3, f64)],
    ) -> Result<Vec<ItemId>> {
        let mut stencil = Table::new(self.item_text(source));
        let entity = self
            .entities(source)
            .next()
            .and_then(|it| world.component::<Transform>(it));
        let is_single =
            self.kind(source) == Kind::Entity && !stencil.has(&join(&[], ["entity", "grid"]));
        let Some(own) = entity.filter(|_| is_single).map(Pose::from) else {
            return refuse("select one entity to paint with");
        };
        for key in ["name", "parent"] {
            stencil.remove(&join(&[], ["entity", key]));
        }
        let bodies = places.iter().map(|&(position, turn)| {
            let mut table = Table::new(&*stencil.text);
            let rotation = DQuat::from_rotation_y(turn) * own.rotation;
            self.place(&mut table, [source, 0], Pose { position, rotation }, None)?;
            Ok(table.text)
        });
        let bodies = bodies.collect::<Result<Vec<_>>>()?;
        self.push(world, bodies)
    }

    /// The items that could have been painted with `source`: they have no name, and differ only in their place.
    pub fn painted_with(&self, source: ItemId) -> impl Iterator<Item = ItemId> {
        let likeness = self.items[source].likeness;
        let is_like = move |it: &Item| {
            it.kind == Kind::Entity && it.names.is_empty() && it.likeness == likeness
        };
        (0..self.items.len()).filter(move |item| *item != source && is_like(&self.items[*item]))
    }
}
