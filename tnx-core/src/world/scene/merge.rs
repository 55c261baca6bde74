//! Reloads a scene: changes in the world what the edit changed in the text, and nothing else.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::node::refusal;
use super::placed::{Identity, Placed, PlacedConstruct, PlacedEntry};
use super::plan::Plan;
use crate::lanes::Lane;
use crate::runtime::flow::Roles;
use crate::schema::{EntityInfo, Shape};
use crate::sim::construct::{ConstructInfo, ConstructKey};
use crate::{Context, EntityId, Flags, Result, Transform};

/// What two entries must share to be paired.
type Key = fn(&Identity) -> Option<(&str, u64)>;

/// For each new entry, the old one that it goes on from: the one with its name, or else an equal
/// one, or else the next of its type that has no name either.
fn pair<'a>(old: &'a [PlacedEntry], new: &[Identity]) -> Vec<Option<&'a PlacedEntry>> {
    let keys: [Key; 3] = [
        |it| Some((it.name.as_deref()?, 0)),
        |it| {
            (it.name.as_ref().is_none_or(|name| !name.starts_with('[')))
                .then_some(("", it.likeness))
        },
        |it| it.name.is_none().then_some(("", 0)),
    ];
    let mut left: Vec<_> = old.iter().map(Some).collect();
    let mut sources = vec![None; new.len()];
    for key in keys {
        let mut waiting = BTreeMap::<_, VecDeque<usize>>::new();
        for (at, entry) in left.iter().enumerate() {
            if let Some(&PlacedEntry { identity, .. }) = entry.as_ref() {
                let key = key(identity).map(|key| (&identity.type_name, key));
                key.into_iter()
                    .for_each(|key| waiting.entry(key).or_default().push_back(at));
            }
        }
        for (identity, source) in new.iter().zip(&mut sources).filter(|it| it.1.is_none()) {
            let found = key(identity).and_then(|key| waiting.get_mut(&(&identity.type_name, key)));
            *source = found.and_then(|found| left[found.pop_front()?].take());
        }
    }
    sources
}

/// Writes each whole value of `new`, such as a vector, that differs from the one in `old`.
fn write_changes(shape: &Shape, old: &[u32], new: &[u32], mut write: impl FnMut(usize, u32)) {
    shape.each_whole_value(0, &mut |columns, _| {
        if old.get(columns.clone()) != Some(&new[columns.clone()]) {
            columns.for_each(|column| write(column, new[column]));
        }
    });
}

impl PlacedEntry {
    fn cell(&self, cell: usize) -> &[u32] {
        let width = self.words.len() / self.entities.len();
        &self.words[cell * width..][..width]
    }

    /// This entry and its cell, if it held the entity that `new` has in `cell`.
    fn holding(&self, new: &Self, cell: usize) -> Option<(&Self, usize)> {
        let own = self.cell_like(cell, new.count)?;
        (self.entities[own] == new.entities[cell]).then_some((self, own))
    }
}

impl PlacedConstruct {
    fn key(&self) -> Option<ConstructKey> {
        let mut types = ConstructInfo::all().iter();
        let kind = types.position(|info| info.name == self.type_name)?;
        Some(ConstructKey::from_id(kind, self.id))
    }
}

impl Plan {
    /// Makes `placed` this plan's, and gives all its entities. What the game has despawned or
    /// destroyed stays so.
    pub fn merge(
        &self,
        placed: &mut Placed,
        file: &str,
        context: &mut Context,
    ) -> Result<Vec<EntityId>> {
        let sources = pair(&placed.entries, &self.identities());
        let mut kept = Vec::with_capacity(self.roster.len());
        for (entry, source) in self.entries.iter().zip(&sources) {
            let old = |cell| {
                source.and_then(|it| Some(it.entities[it.cell_like(cell, entry.grid.count)?]))
            };
            kept.extend((0..entry.grid.len()).map(old));
        }
        let staying: BTreeSet<_> = kept.iter().flatten().collect();
        let all = placed.entries.iter().flat_map(|entry| &entry.entities);
        let leaving: Vec<_> = all.filter(|it| !staying.contains(it)).copied().collect();
        self.check_room(&kept, &leaving, file, context)?;

        context.retract_discarded();
        context.forget_history();
        let owners = placed.constructs.iter();
        let mut owners: BTreeMap<_, _> =
            owners.map(|it| ((&*it.type_name, &*it.name), it)).collect();
        let identities = self.construct_identities();
        let earlier = identities
            .iter()
            .map(|(of, name)| owners.remove(&(*of, name)));
        let earlier: Vec<_> = earlier.collect();
        // A construct takes its views' entities with it, though the scene may still list them.
        let mut taken = BTreeSet::new();
        for key in owners.values().filter_map(|gone| gone.key()) {
            if context.sim.constructs.holder(key).is_some() {
                taken.extend(context.sim.constructs.viewed(key));
                (Roles::all()[key.kind].destroy)(context, key);
            }
        }
        for entity in leaving {
            let _ = context.despawn(entity);
        }
        let mut entities = Vec::with_capacity(kept.len());
        for (place, kept) in kept.iter().enumerate() {
            entities.push(match kept.filter(|entity| !taken.contains(entity)) {
                Some(entity) => entity,
                None => {
                    let new = &self.entries[self.roster.entry_of(place)].template;
                    context.spawn_words(new.table, &new.draft.words, new.active)?
                }
            });
        }

        let mut new = Placed::of(
            self,
            &entities,
            &sources,
            context,
            placed.origin.clone(),
            placed.hash,
        );
        for (number, entry) in new.entries.iter().enumerate() {
            update(self.roster.info(number), sources[number], entry, context);
        }
        for link in &self.attachments {
            let info = self.roster.info(link.entry);
            attach(info, sources[link.entry], &new.entries[link.entry], context);
        }
        share(placed, &new, context);
        for (construct, old) in new.constructs.iter_mut().zip(&earlier) {
            old.inspect(|old| rebind(old, construct, context));
        }
        let added = (0..earlier.len()).filter(|number| earlier[*number].is_none());
        let created = self.create_constructs(added.clone(), &entities, context)?;
        for (number, key) in added.zip(created) {
            new.constructs[number].id = key.id();
        }
        *placed = new;
        Ok(entities)
    }

    fn check_room(
        &self,
        kept: &[Option<EntityId>],
        leaving: &[EntityId],
        file: &str,
        context: &Context,
    ) -> Result<()> {
        let store = &context.entities.store;
        let mut needed = store.budgets.map(|budget| budget.live);
        for at in leaving
            .iter()
            .flat_map(|it| context.entities.locate_any(*it))
        {
            needed[usize::from(store.info(at).tier.is_simulated())] -= 1;
        }
        for place in (0..kept.len()).filter(|place| kept[*place].is_none()) {
            let info = self.roster.info(self.roster.entry_of(place));
            needed[usize::from(info.tier.is_simulated())] += 1;
        }
        match (0..2).find(|kind| needed[*kind] > store.budgets[*kind].capacity) {
            None => Ok(()),
            Some(kind) => {
                let setting = ["local_capacity", "capacity"][kind];
                let cause = format!(
                    "with this edit the world needs a `{setting}` of {}: raise that on the builder",
                    needed[kind]
                );
                Err(refusal(file, None, cause))
            }
        }
    }
}

/// Static fields change too, which is why history starts afresh.
fn update(
    info: &EntityInfo,
    source: Option<&PlacedEntry>,
    new: &PlacedEntry,
    context: &mut Context,
) {
    for (cell, &entity) in new.entities.iter().enumerate() {
        let Ok(at) = context.entities.locate_any(entity) else {
            continue;
        };
        let held = source.and_then(|old| old.holding(new, cell));
        let old = held.map(|(old, _)| old);
        let is_freed = old.is_some_and(|old| old.parent.is_some()) && new.parent.is_none();
        let mut before = held.map_or(&[][..], |(old, cell)| old.cell(cell)).to_vec();
        if let Some(column) = info.column_of::<Transform>().filter(|_| is_freed) {
            let _ = context.detach(entity);
            // Its offset is now its place, though the numbers be the same.
            (before[column..][..Transform::WORDS].iter_mut()).for_each(|word| *word = !*word);
        }
        write_changes(info.shape, &before, new.cell(cell), |column, word| {
            context.block_mut(at).write_word(column, at.lane(), word);
        });
        if old.is_some_and(|old| old.active != new.active) {
            let _ = context.set_flags(entity, Flags::ACTIVE, new.active);
        }
    }
}

fn attach(
    info: &EntityInfo,
    source: Option<&PlacedEntry>,
    new: &PlacedEntry,
    context: &mut Context,
) {
    let (Some(parent), Some(column)) = (new.parent, info.column_of::<Transform>()) else {
        return;
    };
    for (cell, &child) in new.entities.iter().enumerate() {
        let link = |(entry, cell): (&PlacedEntry, usize)| {
            let offset = Transform::from_words(column, &mut |at| entry.cell(cell)[at]);
            (entry.parent, offset)
        };
        let old = source.and_then(|old| old.holding(new, cell)).map(link);
        if old != Some(link((new, cell))) && context.contains(child) && context.contains(parent) {
            let attached = context.attach(child, parent, link((new, cell)).1);
            context.or_fault(attached);
        }
    }
}

/// A value that a text leaves out is at its default.
fn share(old: &Placed, new: &Placed, context: &mut Context) {
    let types = context.env.registry.shared.iter();
    for ((declared, shape, _), value) in types.zip(&mut context.sim.shared.values) {
        let default = shape.default_words();
        let [old, new] = [old, new].map(|placed| {
            let given = placed.shared.iter().find(|(name, _)| name == declared.name);
            given.map_or(&default, |(_, words)| words)
        });
        write_changes(shape, old, new, |column, word| {
            (value.words[column], value.used) = (word, true);
        });
    }
}

fn rebind(old: &PlacedConstruct, new: &mut PlacedConstruct, context: &mut Context) {
    new.id = old.id;
    let constructs = &mut context.sim.constructs;
    if let Some(key) = new.key().filter(|key| constructs.holder(*key).is_some()) {
        let mut views = new.views.iter();
        constructs.visit_views(key, &mut |view| {
            if let Some((_, entity)) = views.next().filter(|it| !old.views.contains(it)) {
                view.entity = *entity;
            }
        });
    }
}
