//! A state's requirement makes the physics world, and destroys it.

use tnx::physics::live;
use tnx::prelude::*;

use crate::stage::*;

#[construct]
struct Title;

impl FlowState for Title {
    const REQUIRES: Requirements = Requirements::NOTHING;
}

#[construct]
struct Match;

impl FlowState for Match {
    const REQUIRES: Requirements = Requirements::WORLD.level("court").physics();
}

#[construct]
struct Tableau;

impl FlowState for Tableau {
    const REQUIRES: Requirements = Requirements::WORLD;
}

const COURT: &str = r#"
    [[entity]]
    type = "Prop"
    grid = { count = 3, spacing = 2 }

    [[entity]]
    type = "Prop"
    transform.position.z = 5
    rigid.starts_asleep = true
"#;

fn go(world: &mut World, travel: Travel) {
    world.travel(travel).unwrap();
    run(world, 2);
}

/// The counts are the whole process's, so this runs alone in one.
#[test]
fn jolt_exists_only_while_a_state_requires_it() {
    if std::env::var_os("CHILD").is_none() {
        in_child("jolt_exists_only_while", "count");
        return;
    }
    let counts = || (live().systems, live().bodies);
    let mut world = small().rollback(32).build().unwrap();
    let flow = Flow::new().state::<Title>().state::<Match>();
    let flow = flow.state::<Tableau>().level_text("court", COURT);
    world.declare_flow(flow).unwrap();
    world.wait_for_levels(true);
    run(&mut world, 2);
    assert_eq!(counts(), (0, 0));
    for _ in 0..2 {
        go(&mut world, Travel::to::<Match>());
        assert_eq!(counts(), (1, 4));
    }
    let props: Vec<_> = world.iter::<Prop>().map(|(handle, _)| handle).collect();
    assert!(sleeps(&world, props[3]));

    go(&mut world, Travel::to::<Tableau>().keep_world());
    let frozen = place(&world, props[0]);
    run(&mut world, 2);
    assert_eq!((counts(), place(&world, props[0])), ((0, 0), frozen));
    assert!(!sleeps(&world, props[3]));

    go(&mut world, Travel::to::<Match>().keep_world());
    assert!(counts() == (1, 4) && place(&world, props[0]).y < frozen.y);
    go(&mut world, Travel::to::<Title>());
    assert_eq!(counts(), (0, 0));
    go(&mut world, Travel::to::<Match>());
    drop(world);
    assert_eq!(counts(), (0, 0));
}
