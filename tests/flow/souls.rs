//! The roster: who joins, by what, and what becomes of their Bodies.

use tnx::netcode::{Netcode, Order, Slot};
use tnx::prelude::*;

use crate::game::*;

fn unplug(world: &mut World, pad: u32) {
    (world.send_input(world.input_time(), InputEvent::Unplugged { pad })).unwrap();
}

#[test]
fn a_game_with_no_flow_has_one_soul_and_gains_one_for_each_pad_that_is_used() {
    let mut world = blank(0);
    run(&mut world, 1);
    assert_eq!(world.soul(0).unwrap().name(), "Player 1");
    tap(&mut world, Control::PadSouth, 2);
    tap(&mut world, Control::PadEast, 3);
    tap(&mut world, Control::PadSouth, PLAYERS);
    run(&mut world, 2);
    assert_eq!(
        players(&world),
        [0, 2],
        "the other control is unbound, and the last pad has no player"
    );
}

#[test]
fn the_keyboard_can_have_a_player_to_itself() {
    let mut world = blank(0);
    world.pads_from(1);
    tap(&mut world, Control::PadSouth, 0);
    run(&mut world, 1);
    assert_eq!(
        [0, 1].map(|player| world.input::<Pad>(player).act.held()),
        [false, true]
    );
    run(&mut world, 1);
    assert_eq!(players(&world), [0, 1]);
}

#[test]
fn a_lost_pad_releases_the_body_and_keeps_the_soul_for_the_grace_period() {
    let mut world = brawl(&[0, 10], 2);
    let first = body(&world, 1).unwrap();
    let team = world.soul(1).unwrap().team();
    // The first player still has the keyboard.
    (0..2).for_each(|pad| unplug(&mut world, pad));
    run(&mut world, 2);
    assert_eq!(
        [0, 1].map(|player| world.slot(player)),
        [Slot::Connected, Slot::Away]
    );
    assert!(!world.contains(first) && body(&world, 1).is_none());

    tap(&mut world, Control::PadSouth, 1);
    run(&mut world, 3);
    assert!(body(&world, 1).is_some());
    assert_eq!(world.soul(1).unwrap().team(), team);

    world.disconnect(1).unwrap();
    run(&mut world, 20);
    assert_eq!(world.slot(1), Slot::Away);
    run(&mut world, 1);
    assert_eq!(world.slot(1), Slot::Free);
    assert_eq!(
        heard(&mut world),
        [
            "disconnected 1",
            "returned 1",
            "disconnected 1",
            "left 1, leaving 1"
        ]
    );
}

#[test]
fn two_who_leave_on_one_tick_are_both_gone_before_either_is_reported() {
    let mut world = brawl(&[0, 10, 20], 3);
    world.leave(0).unwrap();
    world.request(2, Request::Leave).unwrap();
    run(&mut world, 1);
    assert_eq!(
        heard(&mut world),
        ["left 0, leaving 1", "left 2, leaving 1"]
    );
    assert_eq!(world.count::<Pawn>(), 2, "one Body, and the diary's desk");
}

#[test]
fn a_number_that_is_left_and_taken_on_one_tick_is_a_new_soul() {
    let mut world = brawl(&[0, 10], 2);
    let old = body(&world, 1).unwrap();
    world.leave(1).unwrap();
    let name = "Ada".to_owned();
    world.send_order(Order::Join { player: 1, name }).unwrap();
    run(&mut world, 1);
    assert_eq!(heard(&mut world), ["left 1, leaving 2", "joined 1"]);
    assert!(!world.contains(old) && world.contains(body(&world, 1).unwrap()));
    assert_eq!(world.soul(1).unwrap().name(), "Ada");
}

#[test]
fn a_spectator_has_no_body_and_no_team_until_they_play_again() {
    let mut world = brawl(&[0, 10], 2);
    for watches in [true, false] {
        world.request(1, Request::Spectate(watches)).unwrap();
        run(&mut world, 1);
        let soul = world.soul(1).unwrap();
        assert_eq!([soul.body().is_none(), soul.team().is_none()], [watches; 2]);
        assert_eq!(world.count::<Pawn>(), 3 - usize::from(watches));
    }
    assert!(heard(&mut world).is_empty(), "that is no death");
}

#[test]
fn a_mode_may_hold_late_joiners_back() {
    let mode = Brawl {
        points: vec![0, 10],
        bars_latecomers: true,
        draws: 0,
    };
    let mut world = ruled(mode, 1);
    let late = world.join("").unwrap();
    run(&mut world, 30);
    assert!(world.soul(late).unwrap().is_late() && !world.soul(0).unwrap().is_late());
    assert!(body(&world, late).is_none() && body(&world, 0).is_some());
}

#[test]
fn a_possessor_returns_to_their_own_body_and_takes_no_other_with_them() {
    let mut world = brawl(&[0, 10], 2);
    let own = body(&world, 0);
    let [horse, cart] = [(); 2].map(|()| world.spawn(Pawn::default()).unwrap());
    world.possess(0, horse).unwrap();
    assert_eq!(world.soul_of(horse).map(Soul::player), Some(0));

    let fern = world.spawn(Fern::default()).unwrap();
    for (entity, cause) in [
        (horse.into(), "player 0 has it"),
        (own.unwrap(), "player 0 has it"),
        (fern.into(), "it is local"),
        (EntityId::default(), "stale"),
    ] {
        let error = world.possess(1, entity).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(
        world
            .possess(5, cart)
            .unwrap_err()
            .to_string()
            .contains("no Soul")
    );

    world.despawn(horse).unwrap();
    run(&mut world, 1);
    assert_eq!(body(&world, 0), own);
    world.possess(0, cart).unwrap();
    world.leave(0).unwrap();
    run(&mut world, 1);
    assert!(world.contains(cart) && !world.contains(own.unwrap()));
    assert_eq!(heard(&mut world), ["left 0, leaving 1"]);
}

#[test]
fn a_released_body_can_be_taken_over() {
    let mut world = brawl(&[0, 10], 2);
    let theirs = world.release(1).unwrap().unwrap();
    world.possess(0, theirs).unwrap();
    run(&mut world, 1);
    assert_eq!(body(&world, 0), Some(theirs));
    assert!(world.soul(1).unwrap().is_dead());
}

#[test]
fn a_bot_plays_through_the_same_input_and_adds_nothing_to_the_words_that_are_sent() {
    let mut world = brawl(&[0, 10], 1);
    world.join_bot("").unwrap();
    let bot = PLAYERS - 1;
    let presses = (0..30).filter_map(|_| {
        run(&mut world, 1);
        assert_eq!(world.inputs().words(bot), Some(&[0, 0][..]));
        (world.input::<Pad>(bot).act.pressed()).then(|| world.tick() - 1)
    });
    assert_eq!(presses.collect::<Vec<_>>(), [5, 15, 25]);
    assert_eq!(world.soul(bot).unwrap().name(), "Bot 6");
    assert!(world.drive(0, &Pad::default()).is_err());
}

#[test]
fn a_person_takes_a_bots_place_in_a_full_game_and_then_it_is_full() {
    let mut world = brawl(&[], PLAYERS - 1);
    let bot = world.add_bot("").unwrap();
    assert!(
        world
            .add_bot("")
            .unwrap_err()
            .to_string()
            .contains("another player: the limit is 6")
    );
    assert_eq!(world.join("Eve").unwrap(), bot);
    assert!(world.join("Max").is_err());
    run(&mut world, 1);
    assert_eq!(world.slot(bot), Slot::Connected);
}

#[test]
fn names_are_bounded_and_stay_text() {
    let long = "é".repeat(5000);
    for (given, kept) in [
        ("<b>{0}</b> %s ../x", "<b>{0}</b> %s ../x"),
        (" \u{1b}[2Ja\nb\u{202e}\0 ", "[2Jab"),
        ("\t\n", "Player 1"),
        (&long, &long[..64]),
    ] {
        let mut world = blank(0);
        let name = given.to_owned();
        world.send_order(Order::Join { player: 0, name }).unwrap();
        run(&mut world, 1);
        assert_eq!(world.soul(0).unwrap().name(), kept);
        world.request(0, Request::Rename(given.to_owned())).unwrap();
        run(&mut world, 1);
        assert_eq!(world.soul(0).unwrap().name(), kept);
        blank(0).restore(&world.snapshot()).unwrap();
    }
}

#[test]
fn choices_show_for_one_tick_each_and_64_can_wait() {
    let mut world = brawl(&[], 1);
    (0..70).for_each(|item| world.request(0, Request::Choose(item)).unwrap());
    for tick in 0..70 {
        run(&mut world, 1);
        assert_eq!(world.soul(0).unwrap().choice(), (tick < 64).then_some(tick));
    }
}
