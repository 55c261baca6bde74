//! The battle sample, with small armies.

use tnx::prelude::*;
use tnx::{CameraView, Reach};

use crate::game::herald::Herald;
use crate::game::heroes;
use crate::game::orders::March;
use crate::game::soldiers::{Soldier, Tally};
use crate::game::standing::{Phase, Standing};
use crate::soak::{soak, world};

fn play_until(world: &mut World, seconds: u64, is_done: impl Fn(&World) -> bool) {
    let last = world.tick() + seconds * 512;
    while !is_done(world) {
        assert!(world.tick() < last, "{:?}", world.total::<Tally>());
        world.step();
    }
    let faults = world.take_faults();
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn a_wall_falls_and_attackers_who_cross_a_bridge_take_the_town() {
    let world = &mut world(100, 1);
    play_until(world, 3, |world| world.tick() == 1200);
    assert!(
        world
            .iter::<Soldier>()
            .all(|(_, it)| [20, 36, 50].contains(&it.fighter.health))
    );
    world.request(0, Request::Ready(true)).unwrap();
    play_until(world, 4, |world| Standing::of(world).phase == Phase::Battle);
    let sides = world
        .souls()
        .iter()
        .map(|soul| heroes::of(world, soul.player()).unwrap().1.team.0);
    assert_eq!(Vec::from_iter(sides), [0, 1]);
    let raiders = Vec::from_iter(
        world
            .iter::<Soldier>()
            .filter(|(_, it)| it.team.0 == 0 && it.fighter.speed > fx!(5)),
    );
    let start = Vec3::new(fx!(14), fx!(4), fx!(-125));
    raiders
        .iter()
        .for_each(|(raider, _)| world.teleport(*raider, start).unwrap());
    let goal = Vec3::Z * -210;
    let soldiers = raiders.iter().map(|it| it.0).collect();
    world.issue(0, &March { goal, soldiers }).unwrap();
    let reach = |world: &World| {
        world
            .way(world.get(raiders[0].0).unwrap().fighter.field, start)
            .reach
    };
    play_until(world, 1, |world| reach(world) == Reach::Unreachable);
    play_until(world, 13, |world| reach(world) == Reach::Reachable);
    play_until(world, 25, |world| {
        let costs = world
            .iter::<Soldier>()
            .map(|(_, it)| world.cost_map().unwrap().cost_at(it.transform.position));
        assert!(!world.tick().is_multiple_of(16) || costs.into_iter().all(|cost| cost > 0));
        Standing::of(world).winner == Some(0)
    });
    assert!(
        world.total::<Tally>().living[1] < 100,
        "the bot has led its side into battle"
    );
    play_until(world, 9, |world| Standing::of(world).phase == Phase::Lobby);
    let herald = Herald::of(world).unwrap();
    assert_eq!(*herald.wins, [1, 0]);
    assert!(herald.feed.iter().any(|news| news == "Red wins"));
    assert_eq!(
        (world.count::<Soldier>(), world.flow_fields().count()),
        (200, 0)
    );
}

#[test]
fn a_box_selects_those_inside_it_and_a_click_the_nearest() {
    let mut world = world(100, 1);
    world.step();
    let camera = Camera::orbit(
        Vec3::ZERO,
        fx!(100),
        Angle::ZERO,
        Angle::from_degrees(fx!(89)),
    )
    .orthographic(fx!(100));
    let view = CameraView::split(&[], &camera, [1000, 1000])[0];
    let is_red = |it: &Soldier| it.team.0 == 0;
    let right = world
        .iter::<Soldier>()
        .filter(|(_, it)| is_red(it) && it.transform.position.x > fx!(0.5));
    let right = Vec::from_iter(right);
    let selected = view.select(&world, [[999.0, 999.0], [505.0, 0.0]], is_red);
    assert!(right.len() == 45 && selected.iter().eq(right.iter().map(|it| it.0)));
    let [x, y] = view.project(right[7].1.transform.position).unwrap();
    assert!(
        view.select(&world, [[x + 2.0, y]; 2], is_red)
            .iter()
            .eq([right[7].0])
    );
    assert!(view.select(&world, [[9.0, 9.0]; 2], is_red).is_empty());
}

#[test]
fn clients_that_come_late_and_lose_their_links_end_as_the_host_does() {
    let soaked = soak(1, 30, 14);
    assert_eq!((soaked.desyncs, soaked.agreed), (0, 3), "{soaked:?}");
    assert!(
        soaked.orders > 5 && soaked.rollbacks > 100 && soaked.outages > 0,
        "{soaked:?}"
    );
}
