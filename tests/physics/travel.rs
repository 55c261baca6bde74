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

/// Notes, as a travel creates it, whether any body is drawn away from its `Transform`.
#[construct]
struct Onlooker {
    saw_interpolation: bool,
}

impl FlowState for Onlooker {
    const REQUIRES: Requirements = Requirements::WORLD.physics();
}

#[construct]
impl Onlooker {
    fn post_initialize(&mut self, ctx: &mut Context) {
        self.saw_interpolation = is_interpolated(ctx);
    }
}

fn is_interpolated(ctx: &Context) -> bool {
    (ctx.iter::<Prop>()).any(|(handle, prop)| ctx.drawn_transform(handle) != Some(prop.transform))
}

#[test]
fn a_hook_of_a_travel_sees_no_interpolation() {
    let mut world = small().build().unwrap();
    let flow = Flow::new().state::<Match>().state::<Onlooker>();
    world.declare_flow(flow.level_text("court", COURT)).unwrap();
    world.wait_for_levels(true);
    run(&mut world, 4);
    world.step();
    assert!(is_interpolated(&world));
    go(&mut world, Travel::to::<Onlooker>().keep_world());
    let (_, onlooker) = world.constructs::<Onlooker>().next().unwrap();
    assert!(!onlooker.saw_interpolation);
}
