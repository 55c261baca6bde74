//! A scene's text in pieces, one for each table, so that an edit costs only what it touches.

use std::sync::Arc;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::syntax::{Entry, Form, entries, headers};

/// What a piece of a scene's text holds. Those that spawn entities come in the order in which they do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A `[[scene]]`.
    Scene,
    /// An `[[entity]]`.
    Entity,
    /// A `[[construct]]`.
    Construct,
    /// A `[shared.TYPE]`.
    Shared,
    /// A prefab, the seed, or tables in a form that only its text can change.
    Other,
    /// Comments at most, as a deleted table leaves.
    #[default]
    Nothing,
}

impl Kind {
    /// The key of its header.
    pub(crate) fn key(self) -> &'static str {
        ["scene", "entity", "construct", "shared", "", ""][self as usize]
    }

    fn of(key: &str) -> Self {
        let mut kinds = [Self::Scene, Self::Entity, Self::Construct, Self::Shared].into_iter();
        kinds
            .find(|kind| kind.key().eq_ignore_ascii_case(key))
            .unwrap_or(Self::Other)
    }

    /// Whether it is one of a list of tables, and so can be moved, copied and deleted.
    pub fn is_listed(self) -> bool {
        matches!(self, Self::Scene | Self::Entity | Self::Construct)
    }
}

/// One table, with the blank lines and the comments above it.
#[derive(Clone, Default)]
pub(crate) struct Item {
    pub text: Arc<str>,
    pub kind: Kind,
    /// Its name and what it is, for a list.
    pub label: Box<str>,
    /// Whether any other table may depend on it without naming it.
    pub is_definition: bool,
    /// The [`stem`] of each name that it gives, and of each text in it that may be another's name.
    pub names: Box<[u64]>,
    pub mentions: Box<[u64]>,
    /// A hash of all that it gives but its name and its place.
    pub likeness: u64,
}

/// A hash of a name, less any cell of a grid and any name inside a placed scene.
pub(crate) fn stem(name: &str) -> u64 {
    let stem = name.split(['[', '.']).next().unwrap_or_default();
    xxh3_64(stem.trim().to_lowercase().as_bytes())
}

/// Whether it names the table of this `kind` that it is in, or one of its views' entities.
pub(crate) fn is_name(kind: Kind, entry: &Entry) -> bool {
    let is_named = entry
        .path
        .last()
        .is_some_and(|key| key.eq_ignore_ascii_case("name"));
    is_named && (entry.path.len() == 2 || kind == Kind::Construct)
}

impl Item {
    pub fn new(text: &str) -> Self {
        let entries = entries(text);
        let Some(first) = entries.first() else {
            let text = text.into();
            return Self {
                text,
                ..Self::default()
            };
        };
        let section = first.path.first().map_or("", |key| key);
        let is_other = |it: &Entry| it.path.first().is_none_or(|key| key != section);
        let tops = entries
            .iter()
            .filter(|it| it.form == Form::Header && it.path.len() == 1);
        let kind = match Kind::of(section) {
            _ if first.form != Form::Header || entries.iter().any(is_other) => Kind::Other,
            kind if kind.is_listed() && (first.path.len() > 1 || tops.count() > 1) => Kind::Other,
            kind => kind,
        };
        let own = |key: &str| {
            let is_own = |it: &&Entry| it.path.len() == 2 && it.path[1].eq_ignore_ascii_case(key);
            entries.iter().find(is_own)?.text.as_deref()
        };
        let mut names = Vec::new();
        let mut mentions = Vec::new();
        for entry in &entries {
            let is_type = |key: &String| {
                ["type", "prefab", "file"]
                    .iter()
                    .any(|it| it.eq_ignore_ascii_case(key))
            };
            match entry.text.as_deref() {
                Some(_) if kind.is_listed() && entry.path.len() == 2 && is_type(&entry.path[1]) => {
                }
                Some(name) if is_name(kind, entry) => names.push(stem(name)),
                text => mentions.extend(text.map(stem)),
            }
        }
        let is_own = |key: &String| {
            ["name", "parent", "position", "rotation"]
                .iter()
                .any(|it| it.eq_ignore_ascii_case(key))
        };
        let looks = entries
            .iter()
            .filter(|it| it.form == Form::Scalar && !it.path.iter().any(is_own));
        let likeness = looks.fold(0, |hash, it| {
            xxh3_64_with_seed(&text.as_bytes()[it.start..it.value.end], hash)
        });
        // It may be a field that is called `name`.
        mentions.extend(&names);
        let what = own("prefab").or(own("type")).or(own("file"));
        let mesh = (entries.iter()).find(|it| it.path.last().is_some_and(|key| key == "mesh"));
        let words = [
            what.or(Some(section)),
            mesh.and_then(|it| it.text.as_deref()),
        ];
        let what = Vec::from_iter(words.into_iter().flatten()).join(" ");
        let label = match own("name") {
            _ if !kind.is_listed() => first.path.join("."),
            Some(name) => format!("{name} ({what})"),
            None => what,
        };
        Self {
            text: text.into(),
            kind,
            label: label.into(),
            is_definition: kind == Kind::Other || (kind == Kind::Scene && names.is_empty()),
            names: names.into(),
            mentions: mentions.into(),
            likeness,
        }
    }

    /// The blank lines and the comments above it, and the rest.
    pub fn head_and_body(&self) -> (&str, &str) {
        let is_head =
            |line: &&str| line.trim_start().is_empty() || line.trim_start().starts_with('#');
        let head = self.text.split_inclusive('\n').take_while(is_head);
        self.text.split_at(head.map(str::len).sum())
    }
}

/// Cuts a whole scene into its items.
pub(crate) fn split(text: &str) -> Vec<Item> {
    let (headers, end) = headers(text);
    let mut cuts = vec![(0, Kind::Nothing)];
    for (start, keys) in headers {
        let kind = Kind::of(keys.first().map_or("", |key| key));
        // `[entity.look]` belongs to the last `[[entity]]`, whatever stands between them.
        let owner = (kind.is_listed() && keys.len() > 1)
            .then(|| cuts.iter().rposition(|cut| cut.1 == kind));
        match owner.flatten() {
            Some(owner) => cuts.truncate(owner + 1),
            None => cuts.push((start, kind)),
        }
    }
    let cuts = Vec::from_iter(cuts.into_iter().map(|cut| cut.0).chain([end, text.len()]));
    let pieces = cuts.array_windows().filter(|[start, end]| start < end);
    pieces
        .map(|&[start, end]| Item::new(&text[start..end]))
        .collect()
}

/// Adds an item's text to a scene's, and gives the byte at which it starts.
pub(crate) fn append(scene: &mut String, item: &str) -> usize {
    if !item.is_empty() && !scene.is_empty() && !scene.ends_with('\n') {
        scene.push('\n');
    }
    scene.push_str(item);
    scene.len() - item.len()
}
