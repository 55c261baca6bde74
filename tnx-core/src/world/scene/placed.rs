//! What a scene put into a world, as it was at the spawn. A reload compares the new text with this,
//! and so tells an edit from what the game has done since.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::construct::ViewField;
use super::plan::{Binding, Plan};
use crate::base::digest::hash_words;
use crate::sim::construct::ConstructInfo;
use crate::{Context, Data, EntityId, Rng};

/// Where a scene's text comes from.
#[derive(Clone, PartialEq, Data)]
pub(crate) enum Origin {
    File(String),
    Text(String),
    Level(String),
}

#[derive(Data)]
pub(crate) struct Placed {
    pub origin: Origin,
    /// Of its text.
    pub hash: u64,
    /// The files of the scenes that it places.
    pub parts: Vec<String>,
    pub entries: Vec<PlacedEntry>,
    /// Each type's name, and its words.
    pub shared: Vec<(String, Vec<u32>)>,
    pub constructs: Vec<PlacedConstruct>,
}

/// What tells an entry from the others, from one text to the next.
#[derive(Data)]
pub(crate) struct Identity {
    pub type_name: String,
    /// That of a view's own entity is made up, and starts with a bracket.
    pub name: Option<String>,
    /// A hash of its values and its place.
    pub likeness: u64,
}

#[derive(Data)]
pub(crate) struct PlacedEntry {
    pub identity: Identity,
    pub active: bool,
    pub parent: Option<EntityId>,
    /// Its grid's cells along X, Y and Z.
    pub count: [u32; 3],
    pub entities: Vec<EntityId>,
    /// The stream of each entity's draws, which stays with it through edits.
    pub streams: Vec<Rng>,
    /// Those of each entity in turn.
    pub words: Vec<u32>,
}

#[derive(Data)]
pub(crate) struct PlacedConstruct {
    pub type_name: String,
    /// Its own, or else its number among those of its type that have none.
    pub name: String,
    /// Its slot and its generation.
    pub id: [u32; 2],
    pub views: Vec<(String, EntityId)>,
}

fn view_paths(kind: usize) -> impl Iterator<Item = String> {
    let views = ViewField::all(ConstructInfo::all()[kind]).into_iter();
    views.map(|view| Vec::from_iter(view.path.iter().map(|step| step.0)).join("."))
}

impl Plan {
    /// The type's name and the name of each construct.
    pub fn construct_identities(&self) -> Vec<(&'static str, String)> {
        let mut names = self.construct_names.by_number();
        let mut unnamed = BTreeMap::new();
        let constructs = self.constructs.iter().enumerate();
        let identities = constructs.map(|(number, (kind, _))| {
            let name = names.remove(&number).unwrap_or_else(|| {
                let count = unnamed.entry(kind).or_insert(0);
                *count += 1;
                format!("[{count}]")
            });
            (ConstructInfo::all()[*kind].name, name)
        });
        identities.collect()
    }

    pub fn identities(&self) -> Vec<Identity> {
        let mut names = self.roster.names.by_number();
        let constructs = self.constructs.iter().zip(self.construct_identities());
        for ((kind, bindings), (owner, name)) in constructs {
            for (binding, path) in bindings.iter().zip(view_paths(*kind)) {
                if let Binding::Own(entity) = binding {
                    let entry = names.entry(self.roster.entry_of(*entity));
                    entry.or_insert_with(|| format!("[{owner} {name}].{path}"));
                }
            }
        }
        let entries = self.entries.iter().enumerate().map(|(number, entry)| {
            let mut words = entry.template.draft.words.clone();
            let cell = entry.grid.cell(0, Rng::new(0));
            entry.grid.place(&cell, &mut words);
            words.push(entry.grid.len() as u32);
            Identity {
                type_name: entry.template.info.name.to_owned(),
                name: names.remove(&number),
                likeness: hash_words(&words),
            }
        });
        entries.collect()
    }
}

impl PlacedEntry {
    /// Its cell at the same X, Y and Z as cell number `cell` of a grid of `count`.
    pub(super) fn cell_like(&self, cell: usize, [x, y, _]: [u32; 3]) -> Option<usize> {
        let cell = cell as u32;
        let place = [cell % x, cell / x % y, cell / x / y];
        let [x, y, z] = self.count;
        (place[0] < x && place[1] < y && place[2] < z)
            .then(|| (place[0] + x * (place[1] + y * place[2])) as usize)
    }
}

impl Placed {
    /// `plan`, as spawned into these `entities`, where each entry goes on from its one of `sources`, if
    /// any. Its constructs have no ids yet.
    pub(super) fn of(
        plan: &Plan,
        entities: &[EntityId],
        sources: &[Option<&PlacedEntry>],
        context: &Context,
        origin: Origin,
        hash: u64,
    ) -> Self {
        let mut entries = Vec::new();
        let mut cell_words = Vec::new();
        let kept = sources.iter().flatten().flat_map(|source| &source.streams);
        let kept: FxHashSet<_> = kept.collect();
        for ((entry, rng), identity) in plan.seeded_entries().zip(plan.identities()) {
            let draft = &entry.template.draft;
            let links = plan.linked_words(draft, entities);
            let mut words = Vec::with_capacity(entry.grid.len() * draft.words.len());
            let source = sources.get(entries.len()).copied().flatten();
            let mut streams = Vec::with_capacity(entry.grid.len());
            for (number, mut cell) in entry.grid.cells(rng).enumerate() {
                match source
                    .and_then(|old| Some(old.streams[old.cell_like(number, entry.grid.count)?]))
                {
                    Some(stream) => cell.rng = stream,
                    // Or it would be drawn on top of an older one.
                    None => {
                        while kept.contains(&cell.rng) {
                            cell.rng = cell.rng.fork(1_u32);
                        }
                    }
                }
                streams.push(cell.rng);
                draft.write(&cell, &mut cell_words);
                entry.grid.place(&cell, &mut cell_words);
                links.iter().for_each(|&(at, word)| cell_words[at] = word);
                words.extend(&cell_words);
            }
            entries.push(PlacedEntry {
                identity,
                active: entry.template.active,
                parent: None,
                count: entry.grid.count,
                streams,
                entities: entities[plan.roster.span(entries.len())].to_vec(),
                words,
            });
        }
        for link in &plan.attachments {
            entries[link.entry].parent = Some(entities[link.parent]);
        }
        let shared = plan.shared.iter().map(|(at, draft)| {
            let declared = context.env.registry.shared[*at].0;
            let words = plan.shared_words(declared.key, draft, entities);
            (declared.name.to_owned(), words)
        });
        let constructs = plan.constructs.iter().zip(plan.construct_identities());
        let constructs = constructs.map(|((kind, bindings), (type_name, name))| {
            let bound = bindings.iter().map(|it| plan.bound(*it, entities));
            PlacedConstruct {
                type_name: type_name.to_owned(),
                name,
                id: [0; 2],
                views: view_paths(*kind).zip(bound).collect(),
            }
        });
        Self {
            origin,
            hash,
            parts: Vec::new(),
            entries,
            shared: shared.collect(),
            constructs: constructs.collect(),
        }
    }
}
