//! Spawns, respawns, lobbies and teams.

use tnx::prelude::*;

use crate::game::*;

fn place(world: &World, player: u32) -> Option<i32> {
    let transform = world.component::<Transform>(body(world, player)?)?;
    Some(transform.position.x.to_num())
}

fn kill(world: &mut World, player: u32) {
    world.despawn(body(world, player).unwrap()).unwrap();
}

fn teams(world: &World) -> Vec<u32> {
    world.souls().iter().filter_map(Soul::team).collect()
}

fn ready(world: &mut World, players: &[u32]) {
    for player in players {
        world.request(*player, Request::Ready(true)).unwrap();
    }
    run(world, 1);
}

#[test]
fn each_body_appears_as_far_from_the_others_as_it_can() {
    let world = brawl(&[0, 10, 14, 30], 3);
    assert_eq!(
        [0, 1, 2].map(|player| place(&world, player)),
        [0, 30, 14].map(Some)
    );
}

#[test]
fn with_every_point_blocked_a_player_waits_for_one_and_then_takes_the_roomiest() {
    let mut world = brawl(&[0, 1], 3);
    run(&mut world, 4);
    assert_eq!([1, 2].map(|player| place(&world, player)), [None; 2]);
    let first = body(&world, 0).unwrap();
    world.teleport(first, Vec3::splat(fx!(-50))).unwrap();
    run(&mut world, 5);
    assert_eq!([1, 2].map(|player| place(&world, player)), [Some(1), None]);
    run(&mut world, 1);
    assert_eq!(place(&world, 2), Some(0));
}

#[test]
fn with_no_point_or_no_room_a_player_waits_without_harm() {
    let mut world = brawl(&[], 1);
    run(&mut world, 50);
    let filler = world.spawn_batch([Pawn::default(); 63]).unwrap();
    let mode = world.find::<Brawl>().unwrap();
    world.call(mode, |mode, _| mode.points.push(3)).unwrap();
    world.step();
    assert!(matches!(world.take_faults()[..], [tnx::Error::Full { .. }]));
    world.despawn(filler[0]).unwrap();
    run(&mut world, 1);
    assert_eq!(place(&world, 0), Some(3));
}

#[test]
fn the_dead_come_back_after_the_delay_which_a_disconnection_does_not_shorten() {
    let mut world = brawl(&[0, 10], 2);
    (0..2).for_each(|player| kill(&mut world, player));
    run(&mut world, 1);
    assert_eq!(world.soul(0).unwrap().respawns_in(), Some(8));
    world.disconnect(1).unwrap();
    run(&mut world, 1);
    tap(&mut world, Control::PadSouth, 1);
    run(&mut world, 6);
    assert!(
        world
            .souls()
            .iter()
            .all(|soul| soul.is_dead() && soul.is_playing())
    );
    run(&mut world, 1);
    assert!(world.souls().iter().all(|soul| soul.body().is_some()));
}

#[test]
fn one_who_leaves_while_dead_never_respawns() {
    let mut world = brawl(&[0, 10], 2);
    kill(&mut world, 1);
    run(&mut world, 3);
    world.leave(1).unwrap();
    run(&mut world, 20);
    assert_eq!(heard(&mut world), ["died 1", "left 1, leaving 1"]);
    assert_eq!(world.count::<Pawn>(), 2);
}

#[test]
fn bodies_wait_for_the_countdown_and_without_respawns_the_dead_stay_dead() {
    let mut world = ruled(Muster, 2);
    ready(&mut world, &[0]);
    assert_eq!(world.countdown(), None);
    ready(&mut world, &[1]);
    assert_eq!(world.countdown(), Some(10));
    run(&mut world, 9);
    assert!(body(&world, 0).is_none());
    run(&mut world, 1);
    assert_eq!(heard(&mut world), ["started", "finished"]);

    kill(&mut world, 0);
    run(&mut world, 100);
    assert!(body(&world, 0).is_none() && teams(&world).is_empty());
    world.revive(0).unwrap();
    let late = world.join("").unwrap();
    run(&mut world, 1);
    assert!(body(&world, 0).is_some() && world.soul(late).unwrap().is_late());
}

#[test]
fn a_leaver_stops_the_countdown_only_if_too_few_are_left() {
    let mut world = ruled(Muster, 3);
    ready(&mut world, &[0, 1, 2]);
    world.leave(2).unwrap();
    run(&mut world, 1);
    assert_eq!(world.countdown(), Some(9));
    world.disconnect(1).unwrap();
    run(&mut world, 1);
    assert_eq!(world.countdown(), None);
    world.join_bot("").unwrap();
    run(&mut world, 1);
    assert_eq!(world.countdown(), Some(10));
    assert_eq!(heard(&mut world), ["started", "cancelled", "started"]);
}

#[test]
fn a_newcomer_stops_the_countdown_a_spectator_does_not_and_bots_alone_start_none() {
    let mut world = ruled(Muster, 2);
    ready(&mut world, &[0, 1]);
    let newcomer = world.join("").unwrap();
    run(&mut world, 1);
    assert!(world.countdown().is_none() && !world.soul(newcomer).unwrap().is_late());
    world.set_spectating(newcomer, true).unwrap();
    run(&mut world, 1);
    assert!(world.countdown().is_some());

    for player in 0..2 {
        world.set_spectating(player, true).unwrap();
        world.add_bot("").unwrap();
    }
    run(&mut world, 1);
    assert_eq!(world.countdown(), None);
}

#[test]
fn uneven_teams_are_evened_by_the_next_to_die() {
    let mut world = brawl(&[0, 10, 20, 30, 40], 5);
    assert_eq!(teams(&world), [0, 1, 0, 1, 0]);
    [1, 3]
        .into_iter()
        .for_each(|player| world.leave(player).unwrap());
    run(&mut world, 5);
    assert_eq!(teams(&world), [0, 0, 0]);
    heard(&mut world);
    kill(&mut world, 2);
    run(&mut world, 2);
    assert_eq!(teams(&world), [0, 1, 0]);
    assert_eq!(heard(&mut world), ["died 2", "moved 2"]);
}

#[test]
fn a_wish_for_a_team_waits_until_it_leaves_them_even() {
    let mut world = brawl(&[], 2);
    let wish = |world: &mut World, player, team| {
        world.request(player, Request::Team(team)).unwrap();
        run(world, 2);
        teams(world)
    };
    assert_eq!(wish(&mut world, 0, 99), [0, 1]);
    assert_eq!(wish(&mut world, 0, 1), [0, 1]);
    assert_eq!(wish(&mut world, 1, 0), [1, 0]);
    world.join_bot("").unwrap();
    assert_eq!(wish(&mut world, 1, 1), [1, 1, 0]);
    assert_eq!(wish(&mut world, 0, 0), [0, 1, 0]);
    assert_eq!(wish(&mut world, 1, 0), [0, 0, 1], "a bot makes way");
}

#[test]
fn teams_are_even_before_the_next_level_has_bodies() {
    let mut world = started(flow(), 0);
    (0..PLAYERS).for_each(|_| _ = world.join("").unwrap());
    go(&mut world, Travel::to::<Brawl>());
    (0..PLAYERS).for_each(|player| world.set_team(player, 0).unwrap());
    go(&mut world, Travel::to::<Brawl>());
    assert_eq!(teams(&world), [0, 0, 0, 1, 1, 1]);
}

#[test]
fn one_who_is_away_keeps_their_team() {
    let mut world = brawl(&[0, 10, 20], 3);
    world.leave(1).unwrap();
    world.disconnect(2).unwrap();
    run(&mut world, 5);
    assert_eq!(teams(&world), [0, 0]);
}

/// Has every mixin, and no delay in any.
#[construct]
struct Frenzy;

impl GameMode for Frenzy {}

impl WithTeamAssignment for Frenzy {}

impl WithLobby for Frenzy {
    const WARM_UP: bool = true;
}

impl WithRespawn for Frenzy {
    const RESPAWN_DELAY: u32 = 0;
}

impl WithSpawnManagement for Frenzy {
    const PATIENCE: Option<u32> = Some(0);

    fn spawn_points(&self, _: &Context, _: &Soul) -> Vec<Transform> {
        vec![Transform::default()]
    }

    fn spawn_body(&mut self, ctx: &mut Context, _: u32, _: Transform) -> tnx::Result<EntityId> {
        Ok(ctx.spawn(Pawn::default())?.into())
    }
}

#[test]
fn a_death_evens_the_teams_even_if_the_respawn_is_instant() {
    let mut world = ruled(Frenzy, 3);
    world.leave(1).unwrap();
    kill(&mut world, 2);
    run(&mut world, 1);
    assert_eq!((teams(&world), place(&world, 2)), (vec![0, 1], Some(0)));
}
