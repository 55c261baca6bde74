//! Collects every declared type of the program. All of it is sorted by name, so that link order
//! reaches nothing.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use super::{EntityInfo, Shape};

/// A type that one of tnx's attributes has declared.
pub trait Registered: 'static {
    /// Its name in scenes, saves and hashes.
    const NAME: &'static str;
    #[doc(hidden)]
    const KEY: u32 = name_key(Self::NAME);
    #[doc(hidden)]
    fn slot() -> &'static TypeSlot;
}

/// The hash that stands for a type's name in simulation state. It is never 0.
pub const fn name_key(name: &str) -> u32 {
    xxhash_rust::const_xxh3::xxh3_64(name.as_bytes()) as u32 | 1
}

/// A type's place among those of its kind. It is set before any world exists.
#[derive(Debug)]
pub struct TypeSlot(AtomicU32);

impl TypeSlot {
    /// A slot that the registry has yet to fill.
    pub const fn unset() -> Self {
        Self(AtomicU32::new(u32::MAX))
    }

    pub(crate) fn set(&self, index: usize) {
        self.0.store(index as u32, Ordering::Relaxed);
    }

    #[inline(always)]
    pub(crate) fn index(&self) -> usize {
        self.0.load(Ordering::Relaxed) as usize
    }
}

/// What a declared type is.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// A component.
    Component,
    /// An entity.
    Entity(&'static EntityInfo),
    /// An event.
    Event(&'static Shape),
    /// A shared value, with its delay in ticks.
    Shared(&'static Shape, u32),
    /// A construct.
    Construct,
    /// An effect.
    Effect,
    /// An order.
    Order,
    /// A total.
    Total(&'static Shape),
}

/// One declared type, as its macro submits it.
#[derive(Debug)]
pub struct Declaration {
    pub(crate) name: &'static str,
    pub(crate) key: u32,
    pub(crate) kind: Kind,
    pub(crate) path: &'static str,
    slot: fn() -> &'static TypeSlot,
}

inventory::collect!(Declaration);

impl Declaration {
    /// Declares `T`, which Rust knows as `path`.
    pub const fn of<T: Registered>(path: &'static str, kind: Kind) -> Self {
        Self {
            name: T::NAME,
            key: T::KEY,
            kind,
            path,
            slot: T::slot,
        }
    }
}

/// The program's types, each list sorted by name and indexed by [`TypeSlot`].
#[derive(Debug, Default)]
pub(crate) struct Registry {
    pub entities: Vec<&'static EntityInfo>,
    pub events: Vec<(&'static Declaration, &'static Shape)>,
    pub shared: Vec<(&'static Declaration, &'static Shape, u32)>,
    pub totals: Vec<(&'static Declaration, &'static Shape)>,
}

/// Two types whose names have one key.
type Clash = [&'static Declaration; 2];

impl Registry {
    pub fn get() -> Result<&'static Self, Clash> {
        static REGISTRY: OnceLock<Result<Registry, Clash>> = OnceLock::new();
        REGISTRY
            .get_or_init(Self::collect)
            .as_ref()
            .map_err(|clash| *clash)
    }

    fn collect() -> Result<Self, Clash> {
        // Equal names have equal keys, and a chance collision of keys is as harmful.
        let mut all = submitted(|declared: &&Declaration| (declared.key, declared.path));
        if let Some(pair) = all.windows(2).find(|pair| pair[0].key == pair[1].key) {
            return Err([pair[0], pair[1]]);
        }
        all.sort_by_key(|declared| declared.name);

        fn push<T>(list: &mut Vec<T>, item: T) -> usize {
            list.push(item);
            list.len() - 1
        }
        let mut registry = Self::default();
        let mut constructs = Vec::new();
        for declared in all {
            let index = match declared.kind {
                Kind::Component | Kind::Effect | Kind::Order => continue,
                Kind::Total(shape) => push(&mut registry.totals, (declared, shape)),
                Kind::Entity(info) => push(&mut registry.entities, info),
                Kind::Construct => push(&mut constructs, ()),
                Kind::Event(shape) => push(&mut registry.events, (declared, shape)),
                Kind::Shared(shape, delay) => push(&mut registry.shared, (declared, shape, delay)),
            };
            (declared.slot)().set(index);
        }
        Ok(registry)
    }
}

/// All the `T`s that macros have submitted, in an order that does not depend on the linker.
pub(crate) fn submitted<T: inventory::Collect, K: Ord>(
    key: impl FnMut(&&'static T) -> K,
) -> Vec<&'static T> {
    let mut all: Vec<_> = inventory::iter::<T>().collect();
    all.sort_by_key(key);
    all
}
