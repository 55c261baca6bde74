//! Saves from an earlier build of a game. Each `..V2` here is what a `..V1` has become.

use tnx::prelude::*;

use crate::envelope::*;
use crate::game::{vec3, world};

/// Loads a save that has been made to look as if no `absent` type had existed when it was written.
pub fn upgrade(old: &World, absent: &[&str]) -> Result<World, String> {
    let bytes = save(old);
    let mut sections = sections(&bytes);
    for name in absent {
        while let Some(at) = (sections.windows(name.len())).position(|w| w == name.as_bytes()) {
            sections[at] = b'_';
        }
    }
    let mut new = world();
    load(&mut new, &with_sections(&bytes, &sections)).map(|()| new)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
enum OldClass {
    #[default]
    Scout,
    Barge,
    Raft,
}

#[derive(Clone, Copy, Debug, PartialEq, Field)]
enum NewClass {
    Liner,
    #[was = "Barge"]
    Freighter = 9,
    Scout = 4,
}

#[component(tier = Temporal)]
#[derive(Default)]
struct OldHull {
    paint: Color,
    hp: i32,
    classes: [OldClass; 3],
    crew: u8,
    speed: i32,
    trim: Fixed32,
    holds: [i16; 2],
    flag: i32,
    cargo: [Option<i32>; 2],
    escort: Option<Handle<ShipV1>>,
    targets: [EntityId; 2],
}

#[component(tier = Temporal)]
struct NewHull {
    targets: [EntityId; 2],
    escort: Option<Handle<ShipV2>>,
    shields: i32,
    /// A new field that takes a renamed one's name.
    hp: bool,
    #[was = "hp"]
    health: i32,
    classes: [NewClass; 3],
    crew: i64,
    speed: Fixed32,
    trim: i8,
    holds: [i16; 3],
    flag: Option<i32>,
    cargo: [i32; 2],
}

impl Default for NewHull {
    fn default() -> Self {
        Self {
            targets: Default::default(),
            escort: None,
            shields: 50,
            hp: true,
            health: 0,
            classes: [NewClass::Liner; 3],
            crew: 0,
            speed: Fixed32::ZERO,
            trim: 0,
            holds: [7; 3],
            flag: None,
            cargo: [-1; 2],
        }
    }
}

#[entity]
#[derive(Default)]
struct ShipV1 {
    look: Look,
    body: OldHull,
}

#[entity]
#[was = "ShipV1"]
struct ShipV2 {
    #[was = "body"]
    hull: NewHull,
    transform: Transform,
}

#[entity]
#[derive(Default)]
struct Wreck {
    transform: Transform,
}

fn ship(body: OldHull) -> ShipV1 {
    let look = Look::default();
    ShipV1 { look, body }
}

#[test]
fn added_removed_renamed_and_retyped_fields_load() {
    let mut old = world();
    let wreck = old.spawn(Wreck::default()).unwrap();
    let first = old.spawn(ShipV1::default()).unwrap();
    let body = OldHull {
        paint: Color::BLACK,
        hp: 42,
        classes: [OldClass::Scout, OldClass::Barge, OldClass::Raft],
        crew: 200,
        speed: -3,
        trim: fx!(-2.5),
        holds: [-1, 2],
        flag: 6,
        cargo: [None, Some(8)],
        escort: Some(first),
        targets: [first.into(), wreck.into()],
    };
    old.spawn(ship(body)).unwrap();

    let new = upgrade(&old, &["ShipV2", "Wreck"]).unwrap();
    let ships: Vec<_> = new.iter::<ShipV2>().collect();
    assert_eq!((ships.len(), new.len()), (2, 2));
    let hull = NewHull {
        targets: [ships[0].0.into(), EntityId::default()],
        escort: Some(ships[0].0),
        shields: 50,
        hp: true,
        health: 42,
        classes: [NewClass::Scout, NewClass::Freighter, NewClass::Liner],
        crew: 200,
        speed: fx!(-3),
        trim: -3,
        holds: [-1, 2, 7],
        flag: Some(6),
        cargo: [-1, 8],
    };
    let transform = Transform::default();
    assert_eq!(ships[1].1, ShipV2 { hull, transform });
    assert_eq!(ships[0].1.hull.escort, None);
}

#[test]
fn a_value_that_its_new_type_cannot_hold_is_refused() {
    let mut old = world();
    let body = OldHull {
        speed: 1 << 17,
        ..OldHull::default()
    };
    old.spawn(ship(body)).unwrap();
    let message = upgrade(&old, &["ShipV2"]).unwrap_err();
    let expected =
        "`ShipV2.hull.speed` was saved as `i32`, with a value that `Fixed32` cannot hold";
    assert!(message.contains(expected), "{message}");
}

#[shared(delay = 100)]
#[derive(Default)]
struct TideV1 {
    level: i32,
    moon: Vec3,
}

#[shared(delay = 2)]
#[was = "TideV1"]
struct TideV2 {
    level: Fixed32,
}

#[shared]
#[was = "TideV1"]
struct TideV3 {
    moon: Quat,
}

#[test]
fn a_shared_value_that_waits_follows_a_shorter_delay() {
    let mut old = world();
    let moon = vec3(1, 2, 3);
    old.share(TideV1 { level: 4, moon }).unwrap();
    let mut new = upgrade(&old, &["TideV2"]).unwrap();
    let levels = [(); 2].map(|()| {
        new.step();
        new.shared::<TideV2>().level
    });
    assert_eq!(levels, [fx!(0), fx!(4)]);
}

#[test]
fn a_field_of_an_unrelated_type_is_refused_by_name() {
    let mut old = world();
    old.share(TideV1::default()).unwrap();
    let message = upgrade(&old, &["TideV3"]).unwrap_err();
    let expected = "`TideV3.moon` was saved as `Vec3`, which does not convert to `Quat`";
    assert!(message.contains(expected), "{message}");
}

#[construct]
struct DockV1 {
    berth: View<Wreck>,
}

#[construct]
#[was = "DockV1"]
struct DockV2 {
    crane: View<Wreck>,
    #[was = "berth"]
    quay: View<Wreck>,
}

#[construct]
#[was = "DockV1"]
struct DockV3 {
    berth: View<ShipV1>,
}

#[test]
fn a_renamed_view_stays_bound_and_a_new_one_gets_an_entity() {
    let mut old = world();
    let wreck = old.spawn(Wreck::default()).unwrap();
    let berth = wreck.into();
    old.create(DockV1 { berth }).unwrap();
    let new = upgrade(&old, &["DockV2"]).unwrap();
    let (_, dock) = new.constructs::<DockV2>().next().unwrap();
    assert_eq!(dock.quay.handle(), wreck);
    assert!(new.contains(dock.crane) && dock.crane.handle() != wreck);

    let message = upgrade(&old, &["DockV3"]).unwrap_err();
    assert!(message.contains("`DockV3.berth` was saved as `View<Wreck>`"));
    old.spawn_batch([Wreck::default(); 4_999]).unwrap();
    let message = upgrade(&old, &["DockV2"]).unwrap_err();
    assert!(message.contains("needs a `capacity` of 5001"), "{message}");
}
