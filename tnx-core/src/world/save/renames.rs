//! Which saved name stands for which present type, field or variant. None stands for two.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use crate::EntityId;
use crate::base::bytes::{Decoded, Reader, Refusal, Writer, ensure};
use crate::schema::{Names, Registry, name_key};

/// The most types of one kind in a save.
const MAX_TYPES: usize = 1 << 16;
/// The most views or synced fields in one construct type, and the most steps in the path to one.
const MAX_FIELDS: usize = 1 << 12;
const MAX_PATH: usize = 64;

/// For each saved name, the place of the present one that takes over its data.
///
/// If a save lacks `new` but has the `old` that it was, the save is from before the rename. So
/// `new` takes that data, even if something else is called `old` by now.
pub(super) fn pair(saved: &[&str], present: impl Iterator<Item = Names>) -> Vec<Option<usize>> {
    let places: BTreeMap<&str, usize> = saved.iter().copied().zip(0..).collect();
    let mut heirs = vec![None; saved.len()];
    for (heir, (name, was)) in present.enumerate() {
        if let Some(&at) = places.get(name) {
            heirs[at].get_or_insert(heir);
        } else if let Some(&at) = was.iter().find_map(|old| places.get(old)) {
            heirs[at] = Some(heir);
        }
    }
    heirs
}

/// The names of all the program's types of one kind.
pub(super) fn write_types(out: &mut Writer, present: impl Iterator<Item = Names>) {
    out.list(present, |out, (name, _)| out.name(name));
}

/// The types of one kind that the program had at the time of a save.
pub(crate) struct SavedTypes<'a> {
    names: Vec<&'a str>,
    heirs: Vec<Option<usize>>,
}

impl<'a> SavedTypes<'a> {
    pub(super) fn read(
        input: &mut Reader<'a>,
        present: impl Iterator<Item = Names>,
    ) -> Decoded<Self> {
        let names = input.list(MAX_TYPES, Reader::name)?;
        let distinct: BTreeSet<&str> = names.iter().copied().collect();
        ensure(distinct.len() == names.len(), "two types have one name")?;
        let heirs = pair(&names, present);
        Ok(Self { names, heirs })
    }

    /// The place of the present type that a saved one has become, if it still exists.
    pub(super) fn heir(&self, name: &str) -> Option<usize> {
        self.heirs[self.names.iter().position(|saved| *saved == name)?]
    }

    /// Reads a list of sections, each named for one of the types, in their order.
    /// `read` gets the place of the present type, and is not called for one that is gone.
    pub(super) fn records(
        &self,
        input: &mut Reader<'a>,
        mut read: impl FnMut(usize, &mut Reader<'a>) -> Decoded<()>,
    ) -> Decoded<()> {
        let mut types = self.names.iter().zip(&self.heirs);
        let records = input.list(self.names.len(), |input| {
            let (name, mut record) = input.section()?;
            let found = types.find(|(saved, _)| **saved == name);
            ensure(found.is_some(), "a type is out of order")?;
            let Some((_, &Some(heir))) = found else {
                tracing::warn!("the saved `{name}` is left out, as there is no longer such a type");
                return Ok(());
            };
            read(heir, &mut record)?;
            ensure(record.is_empty(), "a type's data is too long")
        });
        records.map(drop)
    }
}

pub(super) fn entity_names(registry: &Registry) -> impl Iterator<Item = Names> {
    let types = registry.entities.iter();
    types.map(|info| (info.name, info.shape.was()))
}

/// The saved entity types, which handles and ids in any section refer to.
pub(crate) struct EntityTypes<'a> {
    pub registry: &'static Registry,
    pub types: SavedTypes<'a>,
    /// The present key for each saved one. That of a type that is gone is 0, which names nothing.
    keys: BTreeMap<u32, u32>,
    /// Whether ids keep their bits, even those that name no type.
    pub verbatim: bool,
    /// In a hand-over, a value that does not convert is named here, and refuses nothing.
    pub losses: Option<&'a Losses>,
}

/// What a hand-over could not carry, each thing once.
pub(crate) type Losses = RefCell<BTreeSet<String>>;

impl<'a> EntityTypes<'a> {
    pub fn read(input: &mut Reader<'a>, registry: &'static Registry) -> Decoded<Self> {
        let types = SavedTypes::read(input, entity_names(registry))?;
        let key = |heir: &Option<usize>| heir.map_or(0, |heir| registry.entities[heir].key);
        let saved_keys = types.names.iter().map(|name| name_key(name));
        let keys = saved_keys.zip(types.heirs.iter().map(key)).collect();
        Ok(Self {
            registry,
            types,
            keys,
            verbatim: false,
            losses: None,
        })
    }

    /// Says that something is left out.
    pub fn warn(&self, loss: String) {
        match self.losses {
            Some(losses) => _ = losses.borrow_mut().insert(loss),
            None => tracing::warn!("{loss}"),
        }
    }

    /// Refuses a save for a value that does not convert. In a hand-over that keeps its default.
    pub fn refuse(&self, cause: String, advice: &str) -> Decoded<()> {
        if self.losses.is_none() {
            return Err(Refusal::Other(format!("{cause}: {advice}")));
        }
        self.warn(format!("{cause}, so it starts from its default"));
        Ok(())
    }

    /// As [`Self::refuse`], for a field whose type has changed.
    pub fn refuse_type(&self, path: &str, old: &dyn Display, new: &dyn Display) -> Decoded<()> {
        self.refuse(
            format!("`{path}` was saved as `{old}`, which does not convert to `{new}`"),
            "give the field a new name to start it from its default",
        )
    }

    /// A saved id under its type's present name, or the id of nothing if the type is gone.
    pub fn id(&self, saved: EntityId) -> EntityId {
        match self.keys.get(&saved.key) {
            _ if self.verbatim => saved,
            None | Some(0) => EntityId::default(),
            Some(&key) => EntityId { key, ..saved },
        }
    }
}

/// The path and the type of each saved field of a construct type.
pub(super) fn read_fields<'a>(input: &mut Reader<'a>) -> Decoded<Vec<(Vec<&'a str>, &'a str)>> {
    input.list(MAX_FIELDS, |input| {
        Ok((input.list(MAX_PATH, Reader::name)?, input.name()?))
    })
}

/// The place of the saved field that a present one takes over.
pub(super) fn source<T>(path: &[Names], saved: &[(Vec<&str>, T)]) -> Option<usize> {
    let find = |earlier: bool| {
        saved.iter().position(|(old, _)| {
            let mut steps = old.iter().zip(path);
            old.len() == path.len()
                && steps.all(|(old, (name, was))| old == name || earlier && was.contains(old))
        })
    };
    find(false).or_else(|| find(true))
}
