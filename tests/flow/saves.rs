//! The flow in a save.

use tnx::prelude::*;

use crate::envelope::{load, save, sections, with_sections};
use crate::game::*;

#[test]
fn a_save_keeps_the_state_the_level_and_the_souls() {
    let mut world = started(flow(), 0);
    world.join("Ada").unwrap();
    go(&mut world, Travel::to::<Brawl>().level("marsh"));
    let saved = save(&world);

    let mut loaded = started(flow(), 0);
    load(&mut loaded, &saved).unwrap();
    run(&mut loaded, 2);
    assert!(loaded.is_in::<Brawl>() && loaded.find::<Title>().is_none());
    assert_eq!(
        (loaded.level(), loaded.len(), loaded.souls()),
        (Some("marsh"), world.len(), world.souls())
    );
    let error = load(&mut blank(0), &saved).unwrap_err();
    assert!(error.contains("no state `Brawl`"), "{error}");
}

#[entity]
#[was = "Pawn"]
#[derive(Default)]
struct Trooper {
    transform: Transform,
}

#[construct]
#[was = "Brawl"]
struct Melee;

impl FlowState for Melee {
    const REQUIRES: Requirements = Requirements::WORLD;
}

impl GameMode for Melee {}

#[test]
fn a_renamed_state_rules_on_over_renamed_bodies() {
    let mut world = started(flow(), 0);
    go(&mut world, Travel::to::<Brawl>());
    world.set_ready(0, true).unwrap();
    run(&mut world, 4);
    // As from a build that had neither of the new types.
    let saved = save(&world);
    let mut older = sections(&saved);
    for name in [&b"Trooper"[..], b"Melee"] {
        let at = older.windows(name.len()).position(|it| it == name);
        older[at.unwrap()] = b'_';
    }
    let mut loaded = started(Flow::new().state::<Melee>().level_text("glade", ""), 0);
    load(&mut loaded, &with_sections(&saved, &older)).unwrap();
    run(&mut loaded, 1);
    assert!(loaded.is_in::<Melee>() && loaded.soul(0).unwrap().is_ready());
    assert!(body(&loaded, 0).unwrap().typed::<Trooper>().is_some());
}
