//! Keeps a world equal to what the scene would spawn. After an edit it reads again only the tables that have changed,
//! and those that they name or that name them.

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};
use tnx_core::reflect::{Lane, Mirror, Piece, Shape, Sketch, compose};
use tnx_core::{EntityId, Error, Transform, World};

use crate::error::{EditError, Result, refuse};
use crate::item::{Item, Kind, append};

/// A piece of the scene, and its entities in the world.
pub(crate) struct Shown {
    pub piece: Piece,
    pub entities: Vec<EntityId>,
    /// How many pieces of its type come before it, which its draws depend on.
    pub earlier: u32,
    pub parent: Option<Parent>,
    is_stale: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Parent {
    pub item: usize,
    piece: usize,
    cell: usize,
    /// Where that was when the child was last written.
    pub pose: Transform,
}

/// What one item has put into the world.
#[derive(Default)]
pub(crate) struct Staged {
    pub pieces: Vec<Shown>,
    /// Where it is, if it is a placed scene.
    pub frame: Option<Transform>,
    /// The bytes of its text at which it names an entity.
    pub references: Vec<usize>,
}

pub(crate) struct Stage {
    /// It stays empty: scenes are checked against its room.
    blank: World,
    pub staged: Vec<Staged>,
    pub seed: u64,
    pub shared: Vec<(&'static str, &'static Shape, Vec<u32>)>,
    pub prefabs: Vec<String>,
    pub files: FxHashSet<PathBuf>,
    /// Each item and piece that is attached.
    children: Vec<[usize; 2]>,
}

/// Adds to `found` all items that are reached from it, by steps from one's `from` to another's `to`.
fn reach(items: &[Item], found: &mut [bool], from: fn(&Item) -> &[u64], to: fn(&Item) -> &[u64]) {
    let mut waiting = Vec::from_iter(
        (items.iter().zip(&*found))
            .filter(|it| *it.1)
            .flat_map(|it| from(it.0)),
    );
    if waiting.is_empty() {
        return;
    }
    let mut index = Vec::new();
    for (at, item) in items.iter().enumerate().filter(|(at, _)| !found[*at]) {
        index.extend(to(item).iter().map(|stem| (*stem, at)));
    }
    index.sort_unstable();
    let mut seen = FxHashSet::default();
    while let Some(&stem) = waiting.pop() {
        let first = index.partition_point(|it| it.0 < stem);
        let is_new = seen.insert(stem);
        for &(_, at) in index[first..]
            .iter()
            .take_while(|it| is_new && it.0 == stem)
        {
            if !std::mem::replace(&mut found[at], true) {
                waiting.extend(from(&items[at]));
            }
        }
    }
}

impl Stage {
    pub fn new(world: &mut World) -> Result<Self> {
        Ok(Self {
            blank: Mirror(world).blank()?,
            staged: Vec::new(),
            seed: 0,
            shared: Vec::new(),
            prefabs: Vec::new(),
            files: FxHashSet::default(),
            children: Vec::new(),
        })
    }

    /// Shows `items`, of which those in `changed` were as given there. With `None`, it reads all of them, and an error
    /// has its line. After an error the world is as it was.
    pub fn update(
        &mut self,
        world: &mut World,
        path: &str,
        items: &[Item],
        changed: Option<&[(usize, Item)]>,
    ) -> Result {
        let is_local = |(at, old): &(usize, Item)| !old.is_definition && !items[*at].is_definition;
        let local = changed.filter(|changed| changed.iter().all(is_local));
        let mut affected = vec![local.is_none(); items.len()];
        let mut read = affected.clone();
        if let Some(changed) = local {
            let lost = FxHashSet::from_iter(changed.iter().flat_map(|(_, old)| &old.names));
            for (item, is_affected) in items.iter().zip(&mut affected).filter(|_| !lost.is_empty())
            {
                *is_affected = item.mentions.iter().any(|stem| lost.contains(stem));
            }
            changed.iter().for_each(|(at, _)| affected[*at] = true);
            reach(items, &mut affected, |it| &it.names, |it| &it.mentions);
            let is_needed = |(item, is_affected): (&Item, &bool)| {
                *is_affected || item.is_definition || item.kind == Kind::Shared
            };
            read = items.iter().zip(&affected).map(is_needed).collect();
            reach(items, &mut read, |it| &it.mentions, |it| &it.names);
        }

        let mut text = String::new();
        let read = (0..items.len()).filter(|at| read[*at]);
        let starts = Vec::from_iter(read.map(|at| (append(&mut text, &items[at].text), at)));
        let sketch = Sketch::read(path, &text, &self.blank).map_err(|error| match error {
            Error::Scene { file, cause, .. } if changed.is_some() && file == path => {
                EditError::Refused(cause)
            }
            error => error.into(),
        })?;
        // The start of the item that holds a byte, and its place.
        let owner = |byte: usize| starts[starts.partition_point(|it| it.0 <= byte) - 1];
        self.staged.resize_with(items.len(), Staged::default);
        let new = sketch
            .pieces
            .iter()
            .filter(|it| affected[owner(it.table_at()).1]);
        self.check_room(world, &affected, new)?;

        let mut fresh = FxHashMap::<usize, Staged>::default();
        let mut places = Vec::with_capacity(sketch.pieces.len());
        for piece in sketch.pieces {
            let item = owner(piece.table_at()).1;
            let pieces = &mut fresh.entry(item).or_default().pieces;
            places.push([item, pieces.len()]);
            pieces.push(Shown {
                piece,
                entities: Vec::new(),
                earlier: 0,
                parent: None,
                is_stale: true,
            });
        }
        for (child, [parent, cell]) in sketch.attachments {
            let [item, piece] = places[parent];
            let parent = Parent {
                item,
                piece,
                cell,
                pose: Transform::default(),
            };
            fresh.entry(places[child][0]).or_default().pieces[places[child][1]].parent =
                Some(parent);
        }
        for (byte, frame) in sketch.placements {
            fresh.entry(owner(byte).1).or_default().frame = Some(frame);
        }
        for byte in sketch
            .references
            .into_iter()
            .filter(|byte| *byte < text.len())
        {
            let (start, item) = owner(byte);
            fresh.entry(item).or_default().references.push(byte - start);
        }
        for at in (0..items.len()).filter(|at| affected[*at]) {
            self.replace(world, at, fresh.remove(&at).unwrap_or_default());
        }
        Mirror(world).settle();

        if local.is_none_or(|changed| {
            changed
                .iter()
                .any(|(at, old)| [old.kind, items[*at].kind].contains(&Kind::Shared))
        }) {
            self.shared = sketch.shared;
        }
        self.seed = sketch.seed;
        self.prefabs = sketch.prefabs;
        self.files.extend(sketch.files);
        self.write_stale(world, items)
    }

    /// Shows nothing, for a scene of so many items.
    pub fn clear(&mut self, world: &mut World, items: usize) {
        (0..self.staged.len()).for_each(|at| self.replace(world, at, Staged::default()));
        self.staged.resize_with(items, Staged::default);
        self.children.clear();
        Mirror(world).settle();
    }

    fn check_room<'a>(
        &self,
        world: &mut World,
        affected: &[bool],
        new: impl Iterator<Item = &'a Piece>,
    ) -> Result {
        let budget = |piece: &Piece| usize::from(piece.info().tier.is_simulated());
        let mut room = Mirror(world).room();
        let old = self.staged.iter().zip(affected).filter(|it| *it.1);
        for shown in old.flat_map(|it| &it.0.pieces) {
            room[budget(&shown.piece)] += shown.entities.len();
        }
        for piece in new {
            let Some(left) = room[budget(piece)].checked_sub(piece.count()) else {
                let setting = ["local_capacity", "capacity"][budget(piece)];
                return refuse(format!(
                    "the world has no room for this: raise `{setting}` on the builder"
                ));
            };
            room[budget(piece)] = left;
        }
        Ok(())
    }

    /// Hands an item's entities on to its new pieces, and despawns those that are left over.
    fn replace(&mut self, world: &mut World, at: usize, mut new: Staged) {
        let old = std::mem::take(&mut self.staged[at].pieces);
        for (number, mut old) in old.into_iter().enumerate() {
            if let Some(heir) = new
                .pieces
                .get_mut(number)
                .filter(|it| it.piece.kind() == old.piece.kind())
            {
                let kept = heir.piece.count().min(old.entities.len());
                heir.entities = old.entities.drain(..kept).collect();
            }
            old.entities
                .into_iter()
                .for_each(|entity| _ = world.despawn(entity));
        }
        self.staged[at] = new;
    }

    /// Writes the pieces that are new, and those whose draws an earlier one has changed.
    fn write_stale(&mut self, world: &mut World, items: &[Item]) -> Result {
        let mut counts = vec![0; Mirror(world).entity_types().len()];
        self.children.clear();
        let turn = |item: &Item| {
            if item.kind.is_listed() {
                item.kind
            } else {
                Kind::Entity
            }
        };
        for kind in [Kind::Scene, Kind::Entity, Kind::Construct] {
            for (at, _) in items
                .iter()
                .enumerate()
                .filter(|(_, item)| turn(item) == kind)
            {
                for (number, shown) in self.staged[at].pieces.iter_mut().enumerate() {
                    let count = &mut counts[shown.piece.kind()];
                    let has_moved = std::mem::replace(&mut shown.earlier, *count) != *count;
                    *count += 1;
                    shown.is_stale |= has_moved && shown.piece.varies(0..usize::MAX);
                    if shown.is_stale {
                        shown.write(world, self.seed)?;
                    }
                    self.children.extend(shown.parent.map(|_| [at, number]));
                }
            }
        }
        Mirror(world).settle();
        self.follow_parents(world)
    }

    /// Moves each child to where its parent now is.
    pub fn follow_parents(&mut self, world: &mut World) -> Result {
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            for &[item, piece] in &self.children {
                let Some(old) = self.staged[item].pieces[piece].parent else {
                    continue;
                };
                let entity = self.staged[old.item].pieces[old.piece].entities[old.cell];
                let pose = world.component(entity).unwrap_or_default();
                if pose != old.pose {
                    let shown = &mut self.staged[item].pieces[piece];
                    shown.parent = Some(Parent { pose, ..old });
                    shown.write(world, self.seed)?;
                    has_moved = true;
                }
            }
        }
        Ok(())
    }
}

impl Shown {
    /// Makes its entities as the scene says, and spawns those that it lacks.
    pub fn write(&mut self, world: &mut World, seed: u64) -> Result {
        let piece = &self.piece;
        let frame = self
            .parent
            .map(|it| it.pose)
            .zip(piece.info().column_of::<Transform>());
        let mut mirror = Mirror(world);
        let mut outcome = Ok(());
        let mut cell = 0;
        piece.each_entity(seed, self.earlier, |words| {
            if let Some((frame, column)) = frame {
                let offset = Transform::from_words(column, &mut |at| words[at]);
                compose(frame, offset).to_words(column, &mut |at, word| words[at] = word);
            }
            match self.entities.get(cell) {
                Some(entity) => mirror.overwrite(*entity, words, piece.is_active()),
                None => match mirror.spawn(piece.kind(), words, piece.is_active()) {
                    Ok(entity) => self.entities.push(entity),
                    Err(error) => outcome = Err(error.into()),
                },
            }
            cell += 1;
        });
        self.is_stale = false;
        outcome
    }
}
