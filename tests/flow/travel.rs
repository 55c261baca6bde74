//! States, the three levers, and levels that load or fail.

use std::sync::{Mutex, mpsc};

use tnx::netcode::Netcode;
use tnx::prelude::*;

use crate::game::*;

fn in_brawl(flow: Flow) -> World {
    let mut world = started(flow, 16);
    go(&mut world, Travel::to::<Brawl>());
    world.create(Diary::default()).unwrap();
    world
}

fn step_until(world: &mut World, reached: impl Fn(&World) -> bool) {
    while !reached(world) {
        run(world, 1);
        std::thread::yield_now();
    }
}

#[test]
fn each_of_the_eight_combinations_has_its_meaning() {
    for levers in 0..8 {
        let [keeps_world, ends_constructs, ends_session] = [1, 2, 4].map(|bit| levers & bit != 0);
        let mut world = in_brawl(flow());
        world.join("Ada").unwrap();
        world.join_bot("").unwrap();
        run(&mut world, 1);
        let diary = world.find::<Diary>().unwrap();
        let sentry = world.create(Sentry::default()).unwrap();
        let stray = world.spawn(Pawn::default()).unwrap();
        let ada = body(&world, 1).unwrap();
        let desk = world.construct(diary).unwrap().desk;
        let tick = world.tick();
        heard(&mut world);

        let mut travel = Travel::to::<Shop>();
        for (is_pulled, pull) in [
            (keeps_world, Travel::keep_world as fn(_) -> _),
            (ends_constructs, Travel::end_constructs),
            (ends_session, Travel::new_session),
        ] {
            travel = if is_pulled { pull(travel) } else { travel };
        }
        go(&mut world, travel);
        run(&mut world, 1);
        println!(
            "world kept: {keeps_world}, constructs ended: {ends_constructs}, session ended: {ends_session}"
        );

        assert!(world.is_in::<Shop>() && world.find::<Brawl>().is_none());
        assert_eq!((world.tick(), world.earliest_tick()), (tick + 2, tick));
        assert_eq!(world.contains(stray), keeps_world);
        assert_eq!(world.level().is_some(), keeps_world);
        assert_eq!(world.count::<Fern>(), if keeps_world { 3 } else { 0 });

        assert_eq!(world.construct(diary).is_some(), !ends_constructs);
        assert_eq!(
            world.construct(sentry).is_some(),
            keeps_world && !ends_constructs
        );
        assert_eq!(world.contains(desk), keeps_world && !ends_constructs);
        if let Some(Diary { lines, desk }) = world.construct(diary) {
            let is_rebuilt = world.get(*desk).unwrap().transform.position.y == fx!(7);
            assert_eq!([is_rebuilt, *lines == ["rebuilt"]], [!keeps_world; 2]);
        }

        assert_eq!(world.session_number(), u32::from(ends_session));
        assert_eq!(
            players(&world),
            [&[0, 1, 5][..], &[0, 1]][usize::from(ends_session)]
        );
        let soul = world.soul(1).unwrap();
        assert_eq!((soul.name(), soul.team().is_some()), ("Ada", !ends_session));
        assert_eq!(
            [soul.body().is_some(), world.contains(ada)],
            [keeps_world && !ends_session; 2]
        );
    }
}

#[test]
fn no_entity_lasts_into_a_state_without_a_world_and_views_wait_for_the_next() {
    let mut world = in_brawl(flow());
    go(&mut world, Travel::to::<Title>().keep_world());
    assert!(world.is_empty() && !world.requires_session());
    assert!(heard(&mut world).is_empty());
    go(
        &mut world,
        Travel::to::<Brawl>().level("marsh").keep_world(),
    );
    assert_eq!(heard(&mut world), ["rebuilt", "level of 12", "joined 0"]);
    assert!(world.requires_session() && body(&world, 0).is_some());
}

#[test]
fn a_pushed_state_shares_the_world_and_popping_ends_only_what_it_required() {
    let mut world = in_brawl(flow());
    let own = body(&world, 0);
    world.push_state::<Shop>().unwrap();
    run(&mut world, 1);
    assert_eq!(world.states(), ["Brawl", "Shop"]);
    assert!(world.requires_session() && world.push_state::<Brawl>().is_err());
    world.pop_state().unwrap();
    run(&mut world, 1);
    assert!(world.is_in::<Brawl>() && world.find::<Shop>().is_none());
    assert_eq!((body(&world, 0), heard(&mut world).len()), (own, 0));
    assert!(world.pop_state().is_err());

    let mut world = started(flow(), 0);
    let title = world.find::<Title>();
    world.push_state::<Brawl>().unwrap();
    run(&mut world, 1);
    assert_eq!(world.len(), 6);
    world.pop_state().unwrap();
    run(&mut world, 1);
    assert_eq!((world.len(), world.find::<Title>()), (0, title));
}

#[test]
fn a_kept_world_gains_each_level_once() {
    let mut world = in_brawl(flow());
    for level in ["marsh", "glade", "marsh"] {
        go(&mut world, Travel::to::<Brawl>().level(level).keep_world());
        assert_eq!(world.count::<Fern>(), 10);
    }
}

#[test]
fn the_first_request_wins_and_an_undeclared_name_is_refused_at_once() {
    let mut world = in_brawl(flow());
    for (travel, cause) in [
        (
            Travel::to::<Brawl>().level("../glade"),
            "no level `../glade`: the game's `Flow` has `glade`, `marsh`",
        ),
        (
            Travel::to::<Title>().level("glade"),
            "needs a state that requires a world",
        ),
        (
            Travel::to::<crate::arena_game::menus::Menu>(),
            "no state `Menu`",
        ),
    ] {
        let error = world.travel(travel).unwrap_err().to_string();
        assert!(error.contains(cause) && !world.is_travelling(), "{error}");
    }
    world.travel(Travel::to::<Shop>()).unwrap();
    go(&mut world, Travel::to::<Title>());
    assert!(world.is_in::<Shop>() && !world.is_travelling());
}

#[test]
fn a_flow_with_a_mistake_is_refused_and_another_can_be_declared() {
    let mut world = blank(0);
    for (flow, cause) in [
        (Flow::new().state::<Brawl>(), "no level `glade`"),
        (flow().level_text("marsh", ""), "two levels named `marsh`"),
        (flow().level_text("a\nb", ""), "needs another name"),
        (
            Flow::new().state::<Brawl>().level_text("glade", "?"),
            "glade:1: this is not valid TOML",
        ),
    ] {
        let error = world.declare_flow(flow).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    world.declare_flow(flow()).unwrap();
    assert!(world.declare_flow(flow()).is_err());
}

#[test]
fn ticks_go_on_while_a_level_loads_on_another_thread() {
    let (release, gate) = mpsc::channel::<()>();
    let gate = Mutex::new(gate);
    let brain = std::thread::current().id();
    let mut world = in_brawl(flow().level_with("slow", move |progress| {
        assert_ne!(std::thread::current().id(), brain);
        progress.set(0.5);
        let _ = gate.lock().unwrap().recv();
        Ok(level(1, 1))
    }));
    world.wait_for_levels(false);
    go(&mut world, Travel::to::<Brawl>().level("slow"));
    step_until(&mut world, |world| world.travel_progress() == Some(0.2));
    run(&mut world, 100);
    assert_eq!(world.level(), Some("glade"));
    drop(release);
    step_until(&mut world, |world| !world.is_travelling());
    assert_eq!(
        (world.level(), world.travel_progress()),
        (Some("slow"), None)
    );
}

#[test]
fn a_level_that_fails_leaves_the_game_where_it_was_with_the_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cave.toml");
    let flow = (flow().level("cave", &path))
        .level_text("typo", "[[entity]]\ntype = 'Pwan'")
        .level_text("vast", level(65, 1))
        .level_text("wide", level(62, 1))
        .level_with("cursed", |_| panic!("as this test expects"));
    let mut world = in_brawl(flow);
    let before = (body(&world, 0), world.len(), world.find::<Brawl>());
    for (name, cause) in [
        ("cave", "cave.toml: cannot read the scene"),
        ("typo", "typo:2: there is no entity type `Pwan`"),
        ("vast", "room for 64"),
        ("wide", "room for 60"),
        ("cursed", "its maker panicked"),
    ] {
        let travel = Travel::to::<Shop>()
            .level(name)
            .end_constructs()
            .new_session();
        go(
            &mut world,
            if name == "wide" {
                travel.keep_world()
            } else {
                travel
            },
        );
        let error = world.travel_error().unwrap();
        assert!(error.contains(cause) && !world.is_travelling(), "{error}");
        assert_eq!(
            (body(&world, 0), world.len(), world.find::<Brawl>()),
            before
        );
        assert_eq!(heard(&mut world), ["failed"]);
    }
    std::fs::write(&path, level(1, 1)).unwrap();
    go(&mut world, Travel::to::<Shop>().level("cave"));
    assert_eq!((world.level(), world.travel_error()), (Some("cave"), None));
}

#[test]
fn a_held_button_is_not_pressed_again_by_a_travel() {
    let mut world = in_brawl(flow());
    (world.send_input(world.input_time(), InputEvent::press(Control::Escape))).unwrap();
    run(&mut world, 9);
    assert_eq!(world.level(), Some("marsh"));
    assert!(world.input::<Pad>(0).menu.held());
    assert_eq!(heard(&mut world), ["rebuilt", "level of 12", "joined 0"]);
}

#[test]
fn a_failed_travel_is_answered_again_after_a_rollback_or_a_retry() {
    let mut world = in_brawl(flow().level_text("broken", "?"));
    run(&mut world, 8);
    let tick = world.tick();
    go(&mut world, Travel::to::<Brawl>().level("broken"));
    let failed = world.snapshot();
    world.rollback_to(tick).unwrap();
    assert!(world.is_travelling());
    run(&mut world, 1);
    assert!(!world.is_travelling() && world.snapshot() == failed);

    let flow = Flow::new().state::<Stubborn>();
    let mut world = started(flow.level_text("broken", "?"), 0);
    world
        .travel(Travel::to::<Stubborn>().level("broken"))
        .unwrap();
    run(&mut world, 5);
    let (_, state) = world.constructs::<Stubborn>().next().unwrap();
    assert_eq!((state.failures, world.is_travelling()), (3, false));
}

/// Tries three times.
#[construct]
struct Stubborn {
    failures: u32,
}

impl FlowState for Stubborn {
    const REQUIRES: Requirements = Requirements::WORLD;

    fn travel_failed(&mut self, ctx: &mut Context, _: &str) -> tnx::Result<()> {
        self.failures += 1;
        match self.failures {
            3 => Ok(()),
            _ => ctx.travel(Travel::to::<Self>().level("broken")),
        }
    }
}

#[test]
fn an_answer_that_waits_in_a_long_queue_is_given_once_and_ends_with_its_request() {
    for is_taken_back in [false, true] {
        let mut world = in_brawl(flow());
        let before = world.snapshot();
        let state = world.find::<Brawl>();
        (0..4000).for_each(|_| world.request(0, Request::Ready(true)).unwrap());
        go(&mut world, Travel::to::<Brawl>());
        assert!(world.is_travelling());
        if is_taken_back {
            world.restore(&before).unwrap();
        }
        run(&mut world, 6);
        let rebuilds = heard(&mut world)
            .into_iter()
            .filter(|line| line == "rebuilt");
        assert_eq!(rebuilds.count(), usize::from(!is_taken_back));
        assert_eq!(world.find::<Brawl>() == state, is_taken_back);
    }
}
