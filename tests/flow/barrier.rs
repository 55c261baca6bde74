//! What the hooks of a travel see, and what a travel leaves of the world and the session before it.

use tnx::netcode::Netcode;
use tnx::prelude::*;
use tnx::{Recorder, Replay, Result};

use crate::game::*;

#[entity]
#[derive(Default)]
struct Boulder {
    transform: Transform,
    hitbox: Hitbox,
}

/// Holds a Body.
#[construct]
#[derive(Default)]
struct Rider {
    mount: View<Pawn>,
}

/// A mode whose Bodies belong to constructs, and which keeps latecomers out.
#[construct]
struct Joust {
    knew_its_machine: bool,
    deaths: u32,
}

impl FlowState for Joust {
    const REQUIRES: Requirements = Requirements::WORLD.level("lists");
}

#[construct]
impl Joust {
    fn post_initialize(&mut self, ctx: &mut Context) {
        self.knew_its_machine = !ctx.local_players().is_empty()
            || ctx.overlay::<Chat>().is_some()
            || !ctx.cameras().is_empty()
            || ctx.show(Camera::looking_at(Vec3::Y, Vec3::X)).is_err()
            || ctx.request(0, Request::Ready(true)).is_ok();
    }

    /// The first player's choice is a travel, with a bit for each lever and one for the level.
    fn pre_physics(&mut self, ctx: &mut Context) -> Result<()> {
        let Some(bits) = ctx.soul(0).and_then(Soul::choice) else {
            return Ok(());
        };
        let pulls = [
            Travel::keep_world,
            Travel::end_constructs,
            Travel::new_session,
            |travel: Travel| travel.level("marsh"),
        ];
        let pulled = (0..).zip(pulls).filter(|(bit, _)| bits >> bit & 1 == 1);
        ctx.travel(pulled.fold(Travel::to::<Self>(), |travel, (_, pull)| pull(travel)))
    }
}

impl GameMode for Joust {
    fn player_died(&mut self, _: &mut Context, _: u32) -> Result<()> {
        self.deaths += 1;
        Ok(())
    }
}

impl WithSpawnManagement for Joust {
    const CLEARANCE: Fixed32 = fx!(0);

    fn spawn_points(&self, _: &Context, _: &Soul) -> Vec<Transform> {
        let mut far = Transform::default();
        far.position.x = fx!(9);
        vec![Transform::default(), far]
    }

    fn is_blocked(&self, ctx: &Context, point: Transform) -> bool {
        ctx.nearest::<Boulder>(point.position, fx!(1)).is_some()
    }

    fn may_spawn(&self, _: &Context, soul: &Soul) -> bool {
        !soul.is_late()
    }

    fn spawn_body(&mut self, ctx: &mut Context, player: u32, at: Transform) -> Result<EntityId> {
        let body = ctx.spawn(Pawn { transform: at })?;
        ctx.create(Rider { mount: body.into() })?;
        // This is needless, and must do no harm.
        ctx.possess(player, body)?;
        Ok(body.into())
    }

    fn despawn_body(&mut self, ctx: &mut Context, body: EntityId) -> Result<()> {
        let rider = (ctx.constructs::<Rider>())
            .find(|(_, rider)| EntityId::from(rider.mount) == body)
            .map(|(id, _)| id);
        rider.map_or(Ok(()), |rider| ctx.destroy(rider))
    }
}

#[derive(Default)]
struct Chat;

impl Overlay for Chat {
    type Input = Pad;
    const PAUSES: bool = false;
}

fn at_title() -> World {
    let lists = "[[entity]]\ntype = 'Boulder'\nhitbox.radius = 1";
    let mut world = started(flow().state::<Joust>().level_text("lists", lists), 16);
    run(&mut world, 3);
    world
}

fn jousting() -> World {
    let mut world = at_title();
    go(&mut world, Travel::to::<Joust>());
    world
}

fn mode(world: &World) -> &Joust {
    world.constructs::<Joust>().next().unwrap().1
}

#[test]
fn a_hook_of_a_travel_cannot_tell_whose_machine_it_runs_on() {
    let mut world = at_title();
    world.open_overlay(Chat);
    (0..Camera::MAX_SHOWN).for_each(|_| world.show(Camera::looking_at(Vec3::Y, Vec3::X)).unwrap());
    go(&mut world, Travel::to::<Joust>());
    assert!(!mode(&world).knew_its_machine);
    assert!(world.overlay::<Chat>().is_some() && !world.local_players().is_empty());
}

#[test]
fn the_first_bodies_avoid_the_level_whichever_tick_the_travel_has() {
    for wait in 0..8 {
        let mut world = at_title();
        let mut sync_test = SyncTest::default();
        run(&mut world, wait);
        world.travel(Travel::to::<Joust>()).unwrap();
        (0..10).for_each(|_| sync_test.step(&mut world).unwrap());
        let place = world.component::<Transform>(body(&world, 0).unwrap());
        assert_eq!(place.unwrap().position.x, fx!(9), "after {wait}");
    }
}

#[test]
fn a_handle_made_just_before_a_travel_names_nothing_after_it() {
    let mut world = at_title();
    go(&mut world, Travel::to::<Shop>());
    let pawn = world.spawn(Pawn::default()).unwrap();
    let fern = world.spawn(Fern::default()).unwrap();
    go(&mut world, Travel::to::<Brawl>());
    assert!(!world.contains(pawn) && !world.contains(fern));
}

#[test]
fn the_people_who_open_a_new_session_are_not_late_for_it() {
    let mut world = jousting();
    go(&mut world, Travel::to::<Joust>().new_session());
    run(&mut world, 1);
    let second = world.join("").unwrap();
    run(&mut world, 1);
    assert!(body(&world, 0).is_some() && body(&world, second).is_none());
}

#[test]
fn a_body_that_ends_with_its_construct_is_no_death_under_the_next_mode() {
    let mut world = jousting();
    let first = body(&world, 0).unwrap();
    go(
        &mut world,
        Travel::to::<Joust>().keep_world().end_constructs(),
    );
    assert!(!world.contains(first) && body(&world, 0).is_some());
    assert_eq!(mode(&world).deaths, 0);
}

#[test]
fn a_session_that_ends_in_a_kept_world_has_the_mode_remove_its_bodies() {
    let mut world = jousting();
    go(&mut world, Travel::to::<Shop>().keep_world().new_session());
    assert_eq!((world.count::<Pawn>(), world.find::<Rider>()), (0, None));
}

#[test]
fn a_mode_that_outlasts_a_session_hears_everyone_leave() {
    let mut world = started(flow(), 0);
    go(&mut world, Travel::to::<Shop>());
    world.create(Diary::default()).unwrap();
    world.create(Brawl::default()).unwrap();
    run(&mut world, 1);
    go(&mut world, Travel::to::<Shop>().keep_world().new_session());
    run(&mut world, 1);
    assert_eq!(
        heard(&mut world),
        ["joined 0", "left 0, leaving 0", "joined 0"]
    );
}

#[test]
fn a_body_that_is_possessed_as_it_is_made_is_released_at_once() {
    let mut world = jousting();
    world.release(0).unwrap();
    assert_eq!(body(&world, 0), None);
}

#[test]
fn a_snapshot_holds_views_that_wait_for_a_world() {
    let mut world = jousting();
    world.create(Diary::default()).unwrap();
    go(&mut world, Travel::to::<Title>());
    let mut peer = at_title();
    peer.restore(&world.snapshot()).unwrap();
    for world in [&mut world, &mut peer] {
        go(world, Travel::to::<Joust>());
    }
    assert_eq!((peer.hash(), peer.count::<Pawn>()), (world.hash(), 2));
}

#[test]
fn every_lever_passes_the_sync_test_and_replays_and_seeks() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("levers");
    let mut world = jousting();
    world.create(Diary::default()).unwrap();
    let mut recorder = Recorder::create(&path, &world).unwrap().snapshot_every(16);
    let mut sync_test = SyncTest::default();
    let mut seen = Vec::new();
    for bits in (0..16).map(|turn| turn * 9 % 16) {
        world.request(0, Request::Choose(bits)).unwrap();
        world.request(0, Request::Ready(true)).unwrap();
        for _ in 0..5 {
            (recorder.step_with(&mut world, |world| sync_test.step(world))).unwrap();
            seen.push((world.tick(), world.hash(), world.len()));
        }
        assert!(world.take_faults().is_empty() && body(&world, 0).is_some());
    }
    recorder.finish().unwrap();
    assert_eq!(world.session_number(), 8);

    let mut viewer = at_title();
    let mut replay = Replay::open(&path, &mut viewer).unwrap();
    for expected in seen.iter().chain(seen.iter().rev().step_by(3)) {
        replay.seek(&mut viewer, expected.0).unwrap();
        assert_eq!((viewer.tick(), viewer.hash(), viewer.len()), *expected);
    }
}

#[component(tier = Volatile)]
#[derive(Default)]
struct Pointer {
    target: Option<Handle<Pawn>>,
}

#[entity(tier = Volatile)]
#[derive(Default)]
struct Signpost {
    pointer: Pointer,
}

#[test]
fn a_late_joiners_local_entities_name_the_levels_simulated_ones() {
    let level = "[[entity]]\ntype = 'Pawn'\nname = 'inn'\n\
                 [[entity]]\ntype = 'Signpost'\npointer.target = 'inn'";
    let [mut world, mut peer] = [(); 2].map(|()| started(flow().level_text("road", level), 0));
    for wait in [0, 0, 5] {
        run(&mut world, wait);
        go(&mut world, Travel::to::<Shop>().level("road"));
        peer.restore(&world.snapshot()).unwrap();
        let (_, sign) = peer.iter::<Signpost>().next().unwrap();
        assert!(peer.contains(sign.pointer.target.unwrap()));
    }
}
