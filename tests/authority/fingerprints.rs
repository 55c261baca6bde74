//! A fingerprint changes with all that gives a type's words their meaning, and with nothing local.

use std::collections::{BTreeMap, BTreeSet};

use tnx::netcode::Netcode;
use tnx::prelude::*;

#[derive(Data)]
enum Tree {
    Leaf(u32),
    Fork(Vec<Tree>),
}

#[derive(Data)]
enum SignedTree {
    Leaf(i32),
    Fork(Vec<SignedTree>),
}

#[derive(Data)]
enum FlippedTree {
    Fork(Vec<FlippedTree>),
    Leaf(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Field)]
enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Field)]
enum FlippedSide {
    Right,
    Left,
}

macro_rules! holders {
    ($($name:ident: $ty:ty,)*) => {
        $(#[construct] struct $name { value: $ty })*
        const HOLDERS: &[&str] = &[$(stringify!($name)),*];
    };
}

holders! {
    Unsigned: u32,
    Signed: i32,
    Fraction: Fixed32,
    Text: String,
    Many: Vec<u32>,
    ManySigned: Vec<i32>,
    Maybe: Option<u32>,
    Keyed: BTreeMap<u32, i32>,
    KeyedBack: BTreeMap<i32, u32>,
    Pair: (u8, [u8; 2]),
    PairBack: ([u8; 2], u8),
    Wood: Tree,
    SignedWood: SignedTree,
    FlippedWood: FlippedTree,
    Sided: Side,
    FlippedSided: FlippedSide,
    Naming: ConstructId<Unsigned>,
    NamingAnother: ConstructId<Signed>,
    Whole: Owned<Unsigned>,
    SignedWhole: Owned<Signed>,
}

#[construct]
struct UnsignedWithSecret {
    value: u32,
    #[local]
    _secret: f32,
}

#[component(local)]
struct Gloss(f32);

#[entity]
struct Matte {
    transform: Transform,
}

#[entity]
struct Glossy {
    transform: Transform,
    gloss: Gloss,
}

#[entity(tier = Volatile)]
struct Dust {
    transform: Transform,
}

#[event]
struct Rang(u32);

#[shared]
#[derive(Default)]
struct Tide(u32);

#[input]
struct Keys {
    jump: Button,
}

fn fingerprints() -> BTreeMap<String, u64> {
    let mut world = World::builder().build().unwrap();
    world.declare_input::<Keys>(1).unwrap();
    let list = world.build_fingerprints();
    assert!(list.is_sorted_by(|a, b| a.0 < b.0));
    list.into_iter().collect()
}

#[test]
fn each_type_of_a_field_gives_another_fingerprint() {
    let all = fingerprints();
    let of = |name| all[&format!("construct `{name}`")];
    let distinct: BTreeSet<u64> = HOLDERS.iter().map(of).collect();
    assert_eq!(distinct.len(), HOLDERS.len());
}

#[test]
fn every_kind_of_simulated_type_is_listed_and_nothing_local() {
    let all = fingerprints();
    for name in ["event `Rang`", "shared value `Tide`", "input `Keys`"] {
        assert!(all.contains_key(name), "{name} in {all:?}");
    }
    assert!(!all.contains_key("entity `Dust`"));
    assert_eq!(all["entity `Matte`"], all["entity `Glossy`"]);
    assert_eq!(
        all["construct `Unsigned`"],
        all["construct `UnsignedWithSecret`"]
    );
}
