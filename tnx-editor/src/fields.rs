//! The fields of the scene's entities and shared values, read from the stage and written into the text.

use tnx_core::reflect::{Lane, MemberShape, Shape};
use tnx_core::{Transform, World};

use crate::editor::{Editor, ItemId};
use crate::error::{Result, refuse};
use crate::item::{Item, Kind};
use crate::stage::Shown;
use crate::syntax::Form;
use crate::table::{Key, Table, join};
use crate::value::{axes, quoted, written};

/// The keys of an entity's table that are no components.
const RESERVED: [&str; 7] = [
    "type",
    "prefab",
    "name",
    "active",
    "grid",
    "parent",
    "components",
];

/// What has fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// An item's entity or grid, by its number: a construct has one for each view, and a placed scene for each entry.
    Piece(ItemId, usize),
    /// Where a placed scene stands.
    Place(ItemId),
    /// A shared type, by its number.
    Shared(usize),
}

/// A value that is written as a whole, such as a number, a vector or a list.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// The names from its component down.
    pub path: Vec<&'static str>,
    /// Its type.
    pub shape: &'static Shape,
    /// Its value. Of a grid, that of the first cell.
    pub words: Vec<u32>,
    /// Whether the table gives it, and not a prefab or a default.
    pub is_given: bool,
    /// What the table says of it, where words cannot: a name, or how it varies.
    pub text: Option<String>,
    pub(crate) keys: Vec<Key>,
}

/// Gives each [`Field`] of a value. An entity's optional components are among them, as one with no words.
fn each_field(
    shape: &'static Shape,
    mut words: &[u32],
    above: &Field,
    visit: &mut impl FnMut(Field),
) {
    let here = |words: &[u32]| Field {
        shape,
        words: words.to_vec(),
        ..above.clone()
    };
    match *shape {
        Shape::Struct(parts)
            if above.path.is_empty()
                || parts.members.first().is_none_or(|first| first.name != "0") =>
        {
            for member in parts.members {
                let mut inner = here(&[]);
                inner.path.push(member.name);
                inner.keys.push(Key {
                    name: member.name.to_owned(),
                    was: member.was,
                });
                each_field(
                    member.shape,
                    words.split_off(..member.shape.words()).unwrap_or_default(),
                    &inner,
                    visit,
                );
            }
        }
        Shape::Option(inner @ Shape::Struct(_)) if above.path.len() == 1 => {
            visit(here(&words[..1]));
            if words[0] != 0 {
                each_field(inner, &words[1..], above, visit);
            }
        }
        _ => visit(here(words)),
    }
}

impl Shown {
    /// The path of its table in an item of this kind, if it has one.
    pub(crate) fn root(&self, kind: Kind) -> Option<Vec<Key>> {
        let keys = self.piece.keys().filter(|_| kind.is_listed())?;
        Some(join(&join(&[], [kind.key()]), keys))
    }
}

/// The entity's field that holds the engine's component of this name, and its first column.
pub(crate) fn component_of(
    entity: &Shape,
    component: &str,
) -> Option<(&'static MemberShape, usize)> {
    let Shape::Struct(entity) = *entity else {
        return None;
    };
    let is_it = |shape: &Shape| match *shape {
        Shape::Struct(shape) | Shape::Option(&Shape::Struct(shape)) => {
            shape.name.trim_start_matches("tnx::") == component
        }
        _ => false,
    };
    let at = entity
        .members
        .iter()
        .position(|member| is_it(member.shape))?;
    Some((
        &entity.members[at],
        entity.members[..at].iter().map(|it| it.shape.words()).sum(),
    ))
}

/// The first column of a `field` of that, if the entity with these `words` has it.
pub(crate) fn column_of(
    entity: &Shape,
    words: &[u32],
    component: &str,
    field: &str,
) -> Option<usize> {
    let (member, first) = component_of(entity, component)?;
    let (shape, first) = match *member.shape {
        Shape::Struct(shape) => (shape, first),
        Shape::Option(&Shape::Struct(shape)) if words[first] != 0 => (shape, first + 1),
        _ => return None,
    };
    let at = shape
        .members
        .iter()
        .position(|member| member.name == field)?;
    Some(
        first
            + shape.members[..at]
                .iter()
                .map(|it| it.shape.words())
                .sum::<usize>(),
    )
}

/// The whole path of a field of the entity at `root`.
pub(crate) fn path_in(table: &Table, root: &[Key], field: &[Key]) -> Vec<Key> {
    let apart = [&join(root, ["components"]), field].concat();
    let is_reserved = RESERVED.iter().any(|key| field[0].is(key));
    match is_reserved || table.has(&apart[..root.len() + 2]) {
        true => apart,
        false => [root, field].concat(),
    }
}

impl Editor {
    /// The pieces of an item whose fields it can give, each with a title.
    pub fn subjects(&self, item: ItemId) -> Vec<(Subject, String)> {
        let pieces = self.stage.staged[item].pieces.iter().enumerate();
        let subjects = pieces.filter_map(|(number, shown)| {
            let root = shown.root(self.kind(item))?;
            let name = shown.piece.info().name;
            let title = root[1..]
                .last()
                .map_or(name.to_owned(), |key| format!("{} ({name})", key.name));
            Some((Subject::Piece(item, number), title))
        });
        subjects.collect()
    }

    /// Every shared type that has fields, with its name.
    pub fn shared(&self) -> impl Iterator<Item = (Subject, &'static str)> {
        let types = self
            .stage
            .shared
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.2.is_empty());
        types.map(|(at, (name, ..))| (Subject::Shared(at), *name))
    }

    /// The item that holds a subject's table or is to, that table, and the subject's path in it.
    pub(crate) fn table_of(&self, subject: Subject) -> Option<(ItemId, Table, Vec<Key>)> {
        match subject {
            Subject::Piece(item, number) => {
                let root = self.stage.staged[item]
                    .pieces
                    .get(number)?
                    .root(self.kind(item))?;
                Some((item, Table::new(&*self.items[item].text), root))
            }
            Subject::Place(item) => {
                let root = join(&[], ["scene", "transform"]);
                Some((item, Table::new(&*self.items[item].text), root))
            }
            Subject::Shared(at) => {
                let (name, shape, _) = self.stage.shared[at];
                let mut root = join(&[], ["shared", name]);
                root[1].was = if let Shape::Struct(shape) = shape {
                    shape.was
                } else {
                    &[]
                };
                let items = self.items().filter(|item| !self.kind(*item).is_listed());
                let mut tables = items.map(|item| (item, Table::new(&*self.items[item].text)));
                let (item, table) =
                    tables
                        .find(|(_, table)| table.has(&root))
                        .unwrap_or_else(|| {
                            let key = toml_writer::ToTomlKey::to_toml_key(name);
                            (self.items.len(), Table::new(format!("\n[shared.{key}]\n")))
                        });
                Some((item, table, root))
            }
        }
    }

    pub(crate) fn fields_in(&self, subject: Subject, table: &Table, root: &[Key]) -> Vec<Field> {
        let (shape, words) = match subject {
            Subject::Piece(item, number) => {
                let Shown { piece, earlier, .. } = &self.stage.staged[item].pieces[number];
                (piece.info().shape, piece.fields(self.stage.seed, *earlier))
            }
            Subject::Place(item) => {
                let mut words = vec![0; Transform::WORDS];
                let frame = self.stage.staged[item].frame.unwrap_or_default();
                frame.to_words(0, &mut |at, word| words[at] = word);
                (tnx_core::reflect::shape_of::<Transform>(), words)
            }
            Subject::Shared(at) => (self.stage.shared[at].1, self.stage.shared[at].2.clone()),
        };
        let top = Field {
            path: Vec::new(),
            shape,
            words: Vec::new(),
            is_given: false,
            text: None,
            keys: Vec::new(),
        };
        let mut fields = Vec::new();
        each_field(shape, &words, &top, &mut |mut field| {
            field.keys = match subject {
                Subject::Piece(..) => path_in(table, root, &field.keys),
                _ => [root, &field.keys].concat(),
            };
            fields.push(field);
        });
        fields
    }

    /// All fields of a subject, in the order of their declaration.
    pub fn fields(&self, subject: Subject) -> Vec<Field> {
        let Some((_, table, root)) = self.table_of(subject) else {
            return Vec::new();
        };
        let mut fields = self.fields_in(subject, &table, &root);
        for field in fields.iter_mut() {
            field.is_given = table.has(&field.keys);
            if field.is_switch() {
                continue;
            }
            let varies = |keys: &[Key]| {
                ["random", "gradient"]
                    .iter()
                    .any(|key| table.has(&join(keys, [key])))
            };
            let axes = ["x", "y", "z"].map(|axis| join(&field.keys, [axis]));
            if varies(&field.keys) || axes.iter().any(|axis| varies(axis)) || field.has_names() {
                let parts = (axes.iter()).filter_map(|axis| {
                    Some(format!("{} = {}", axis.last()?.name, table.get(axis)?))
                });
                let parts = Vec::from_iter(parts);
                let dotted = (!parts.is_empty()).then(|| format!("{{ {} }}", parts.join(", ")));
                field.text = table
                    .get(&field.keys)
                    .map(str::to_owned)
                    .or(dotted)
                    .or_else(|| written(field.shape, &field.words).filter(|_| field.has_names()))
                    .or(Some(String::new()));
            }
        }
        fields
    }

    /// Changes the field at `path` in each subject that has it.
    pub(crate) fn change_fields(
        &mut self,
        world: &mut World,
        subjects: &[Subject],
        path: &[&str],
        change: impl Fn(&mut Table, &Field),
    ) -> Result {
        let mut tables = std::collections::BTreeMap::new();
        for &subject in subjects {
            if let Some((item, table, root)) = self.table_of(subject)
                && let Some(field) = self
                    .fields_in(subject, &table, &root)
                    .iter()
                    .find(|it| it.path == path)
            {
                change(tables.entry(item).or_insert(table), field);
            }
        }
        self.apply(
            world,
            tables.into_iter().map(|(item, table)| (item, table.text)),
        )
    }

    /// Gives new `words` to a field, in each subject that has it. Of a vector or a rotation, only the axes change that
    /// differ from `field`'s.
    ///
    /// # Errors
    /// If a scene cannot give that value.
    pub fn set_field(
        &mut self,
        world: &mut World,
        subjects: &[Subject],
        field: &Field,
        words: &[u32],
    ) -> Result {
        if let Some((old, new)) = axes(field.shape, &field.words).zip(axes(field.shape, words)) {
            return self.change_fields(world, subjects, &field.path, |table, own| {
                let kept = axes(own.shape, &own.words).unwrap_or_else(|| old.clone());
                let part = |at: usize| match old[at] == new[at] {
                    true => (kept[at].clone(), false),
                    false => (new[at].clone(), true),
                };
                table.set_axes(
                    &own.keys,
                    [0, 1, 2].map(part),
                    matches!(own.shape, Shape::Quat),
                );
            });
        }
        let value = match field.is_switch() {
            true => Some(if words[0] == 0 { "\"none\"" } else { "{}" }.to_owned()),
            false => written(field.shape, words),
        };
        match value {
            Some(value) => self.set_text(world, subjects, &field.path, &value),
            None => refuse("this field can only be typed"),
        }
    }

    /// Writes what someone has typed for a field: a TOML value, or text that needs no quotes. With none, the field goes
    /// back to its prefab's value or its default.
    ///
    /// # Errors
    /// If the scene would have a mistake.
    pub fn set_text(
        &mut self,
        world: &mut World,
        subjects: &[Subject],
        path: &[&str],
        typed: &str,
    ) -> Result {
        let typed = typed.trim();
        self.change_fields(world, subjects, path, |table, field| {
            let is_bare = !typed.starts_with(['"', '\'', '[', '{']) && field.is_text(typed);
            match typed {
                "" => table.remove(&field.keys),
                _ if is_bare => table.set(&field.keys, &quoted(typed)),
                _ => table.set(&field.keys, typed),
            }
        })
    }

    /// Whether an entity's table or grid spawns Active.
    pub fn is_active(&self, subject: Subject) -> bool {
        matches!(subject, Subject::Piece(item, number) if self.stage.staged[item].pieces[number].piece.is_active())
    }

    /// Sets that.
    ///
    /// # Errors
    /// If the scene would have a mistake.
    pub fn set_active(
        &mut self,
        world: &mut World,
        subjects: &[Subject],
        is_active: bool,
    ) -> Result {
        let mut tables = std::collections::BTreeMap::new();
        for (item, table, root) in subjects.iter().filter_map(|it| self.table_of(*it)) {
            tables
                .entry(item)
                .or_insert(table)
                .set(&join(&root, ["active"]), &is_active.to_string());
        }
        self.apply(
            world,
            tables.into_iter().map(|(item, table)| (item, table.text)),
        )
    }

    /// Replaces an item's own lines.
    ///
    /// # Errors
    /// If the scene would have a mistake, or the lines are another kind of table or more than one.
    pub fn set_item_text(&mut self, world: &mut World, item: ItemId, lines: &str) -> Result {
        let old = &self.items[item];
        let text = format!(
            "{}{}\n",
            old.head_and_body().0,
            tnx_core::host::tidy(lines).trim_end()
        );
        let starts_with_header = |text: &str| {
            Table::new(text)
                .entries
                .first()
                .map(|it| it.form == Form::Header)
        };
        let is_other = Item::new(&text).kind != old.kind
            || starts_with_header(&text) != starts_with_header(&old.text);
        if is_other && self.mistake().is_none() {
            return refuse("keep the header as it is, and add other tables from the list");
        }
        self.apply(world, [(item, text)])
    }
}

impl Field {
    /// Whether it only says if an optional component is there, in its one word.
    pub fn is_switch(&self) -> bool {
        self.words.len() < self.shape.words()
    }

    /// Whether any part of it is a name, of an entity or of something that is registered.
    fn has_names(&self) -> bool {
        fn has_names(shape: &Shape) -> bool {
            match *shape {
                Shape::Option(inner) | Shape::Array(inner, _) | Shape::List(inner, _) => {
                    has_names(inner)
                }
                Shape::Struct(shape) => shape.members.iter().any(|member| has_names(member.shape)),
                _ => matches!(
                    shape,
                    Shape::Handle { .. } | Shape::EntityId | Shape::Opaque { .. }
                ),
            }
        }
        has_names(self.shape)
    }

    /// Whether what is typed for it, with no quotes, is meant as text.
    fn is_text(&self, typed: &str) -> bool {
        let is_plain = typed.parse::<f64>().is_ok() || typed.parse::<bool>().is_ok();
        !is_plain || matches!(self.shape, Shape::Text(_)) || self.has_names()
    }
}
