//! The authority's record over a lossy link, and desyncs.

use std::time::Duration;

use tnx::net::session::ServerSettings;
use tnx::net::simulator::Simulator;
use tnx::prelude::*;

use crate::game::{Skirmish, busy, skirmish, world};
use crate::rig::{PLAYERS, Rig, serve};

#[test]
fn a_value_set_once_whose_packets_are_lost_arrives_also_at_a_late_joiner() {
    let mut game = serve();
    let a = game.seat("rtt=100");
    let outage = game.now..game.now + Duration::from_millis(300);
    game.machines[a].down.settings.outages.push(outage);
    let id = game.world.find::<Skirmish>().unwrap();
    let stage = |skirmish: &mut Skirmish| {
        skirmish.notice.update(|it| *it = 7);
        // Far more than a datagram holds.
        (0..2000).for_each(|entry| skirmish.ledger.push(entry));
    };
    game.world.authority().unwrap().call(id, stage).unwrap();
    game.idle(150);
    assert_eq!(
        [&game.world, &game.machines[a].world].map(|world| *skirmish(world).notice),
        [7, 0]
    );

    game.until(|game| *skirmish(&game.machines[a].world).notice == 7);
    let b = game.seat("rtt=100,loss=20");
    for at in [a, b] {
        let seen = skirmish(&game.machines[at].world);
        assert_eq!((*seen.notice, seen.ledger.len()), (7, 2000));
    }
    game.assert_in_sync(&[a, b]);
}

#[test]
fn a_desync_is_named_by_tick_entity_and_field_and_repaired() {
    let mut game = Simulator::new(3, world(PLAYERS, 300), ServerSettings::default()).unwrap();
    let [a, b] = [(); 2].map(|()| game.seat("rtt=120,loss=5"));
    (0..300).for_each(|_| game.step(busy).unwrap());
    let world = &mut game.machines[a].world;
    let (victim, _) = world.iter::<crate::game::Mote>().nth(200).unwrap();
    world
        .update(victim, |mote| mote.transform.position.y += fx!(1))
        .unwrap();
    let broken = world.tick();

    while game.machines[a].client.stats().snapshots < 2 {
        game.step(busy).unwrap();
        assert!(game.world.tick() < broken + 5 * 512);
    }
    let mismatch = game.machines[a].client.take_mismatch().unwrap();
    assert!(
        mismatch.matched < broken
            && broken <= mismatch.tick
            && mismatch.tick - mismatch.matched == 128
    );
    let text = mismatch.to_string();
    assert!(
        text.contains("`transform.position.y` of")
            && text.contains(&format!("{:?}", EntityId::from(victim))),
        "{text}"
    );

    (0..400).for_each(|_| game.step(busy).unwrap());
    assert_eq!(
        [a, b].map(|at| game.machines[at].client.stats().desyncs),
        [1, 0]
    );
    assert_eq!(game.server.desyncs(), 1);
    game.assert_in_sync(&[a, b]);
}

#[test]
fn desyncs_that_keep_coming_end_the_session_and_suggest_another_build() {
    let mut game = Simulator::new(3, world(PLAYERS, 4), ServerSettings::default()).unwrap();
    let a = game.seat("rtt=20");
    while game.machines[a].client.ending().is_none() {
        game.idle(50);
        let world = &mut game.machines[a].world;
        world.query_mut(|_, transform: &mut Transform| transform.position.y += fx!(1));
        assert!(game.world.tick() < 20 * 512);
    }
    assert!(game.ending_of(a).contains("another build"));
    assert_eq!(game.machines[a].client.stats().desyncs, 3);
}
