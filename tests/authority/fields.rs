//! Setters only stage, and only the authority's count.

use tnx::netcode::{Netcode, Role};
use tnx::prelude::*;

use crate::game::*;

#[test]
fn what_a_hook_stages_is_committed_as_the_next_tick_starts() {
    for role in [Role::Standalone, Role::Authority] {
        let mut world = new_game(role);
        post(&mut world, |board, _| {
            board.score.update(|it| *it = 6);
            board.score.update(|it| *it = 7);
            board.chat.motto.update(|it| *it = "onward".to_owned());
            assert_eq!(format!("{:?} {}", board.score, board.score.get()), "0 0");
            Ok(())
        });
        world.step();
        assert_eq!((*board(&world).score, board(&world).seen), (0, 0));
        world.step();
        let board = board(&world);
        assert_eq!((*board.score, board.seen), (7, 7 * 31 * 31));
        assert_eq!((board.chat.motto.as_str(), board.runs), ("onward", 2));
    }
}

#[test]
fn a_committed_value_is_in_the_hash_and_in_snapshots_and_a_staged_one_is_not() {
    let stagings: [fn(&mut Board); 2] = [
        |it| it.chat.motto.update(|it| *it = "x".into()),
        |it| it.chat.lines.push(0),
    ];
    for stage in stagings {
        let mut world = standalone();
        let mut plain = standalone();
        edit(&mut world, stage);
        for _ in 0..2 {
            assert_eq!(world.hash(), plain.hash());
            assert!(world.snapshot() == plain.snapshot());
            world.step();
            plain.step();
        }
        assert_ne!(world.hash(), plain.hash());
        plain.restore(&world.snapshot()).unwrap();
        assert_eq!(world.hash(), plain.hash());
    }
}

#[test]
fn a_client_runs_no_authority_hook_and_drops_what_it_stages() {
    let mut client = new_game(Role::Client);
    let refusal = client.authority().err().unwrap().to_string();
    assert!(refusal.contains("only the authority"), "{refusal}");
    edit(&mut client, |board| board.score.update(|it| *it = 1));
    say(&mut client, 3);
    steps(&mut client, 3);
    assert_eq!((board(&client).runs, waiting(&mut client).len()), (0, 0));

    say(&mut client, 0);
    client.take_role(Role::Standalone, &[0]);
    steps(&mut client, 3);
    let board = board(&client);
    assert_eq!((*board.score, board.chat.lines.len()), (0, 0));
}

#[test]
fn a_direct_write_is_undone_and_reported_and_what_was_staged_stands() {
    let mut world = standalone();
    post(&mut world, |board, _| {
        board.notices.push(1);
        board.score.update(|it| *it = 2);
        Ok(())
    });
    steps(&mut world, 2);
    assert_one_fault(&mut world, "`authority_update` to a plain field of `Board`");

    let id = world.find::<Board>().unwrap();
    let mut authority = world.authority().unwrap();
    let refusal = authority.call(id, |it| it.score = SyncVar::new(9));
    assert!(refusal.unwrap_err().to_string().contains("is undone"));
    authority.call(id, |it| it.ranks.push(3)).unwrap();
    steps(&mut world, 2);
    let board = board(&world);
    assert_eq!((*board.score, &board.ranks[..]), (2, &[3][..]));
    assert!(board.notices.is_empty());
}

#[test]
fn setting_the_committed_value_sends_nothing_unless_another_is_on_its_way() {
    let mut world = standalone();
    let mut set = |value| {
        edit(&mut world, |board| {
            board.score.update(move |it| *it = value)
        });
        world.step();
        world.waiting_orders().pop_front()
    };
    assert_eq!(set(0), None);
    let delayed = [set(1).unwrap(), set(0).unwrap()];
    assert_eq!(set(0), None);
    world.waiting_orders().extend(delayed);
    world.step();
    assert_eq!(*board(&world).score, 0);
}

#[test]
fn an_index_names_the_committed_item_whatever_is_staged_before() {
    let mut world = standalone();
    edit(&mut world, |board| board.ranks = (0..6).collect());
    edit(&mut world, |Board { ranks, .. }| {
        ranks.remove(0).unwrap();
        assert!(ranks.remove(0).is_err() && ranks.set(0, 99).is_err());
        ranks.set(2, 20).unwrap();
        ranks.insert(3, 25).unwrap();
        ranks.retain(|rank| *rank < 4);
        ranks.insert(6, 60).unwrap();
        let refusal = ranks.remove(6).unwrap_err().to_string();
        assert!(refusal.contains("no committed item 6"));
        assert!(ranks.insert(7, 0).is_err() && ranks.set(6, 0).is_err());
    });
    steps(&mut world, 2);
    assert_eq!(board(&world).ranks[..], [1, 20, 25, 3, 60]);
}

#[test]
fn an_edit_of_a_long_list_takes_no_more_bytes_than_one_of_a_short_list() {
    let bytes = |len: u32| {
        let mut world = standalone();
        edit(&mut world, |board| board.ranks = (0..len).collect());
        edit(&mut world, |board| board.ranks.set(0, 7)).unwrap();
        world.step();
        waiting(&mut world)
    };
    assert_eq!((bytes(1), bytes(50_000)), (vec![36], vec![36]));
}

#[test]
fn a_change_for_a_construct_that_is_gone_does_not_reach_its_successor() {
    let mut world = standalone();
    edit(&mut world, |board| board.score.update(|it| *it = 4));
    world.step();
    let id = world.find::<Board>().unwrap();
    world.destroy(id).unwrap();
    world.create(Board::default()).unwrap();
    steps(&mut world, 2);
    assert_eq!((*board(&world).score, faults(&mut world).len()), (0, 0));
}

#[construct]
#[derive(Default)]
struct Dial {
    started: SyncVar<bool>,
    turned: SyncVar<bool>,
}

#[construct]
impl Dial {
    fn post_initialize(&mut self) {
        self.started.update(|it| *it = true);
    }

    fn scalar_update(&mut self) {
        self.turned.update(|it| *it = true);
    }
}

#[test]
fn hooks_outside_a_tick_may_stage_too() {
    let mut world = standalone();
    let dial = world.create(Dial::default()).unwrap();
    world.scalar_update();
    steps(&mut world, 2);
    assert!(faults(&mut world).is_empty());
    let dial = world.construct(dial).unwrap();
    assert!(*dial.started && *dial.turned);
}

#[test]
fn an_item_is_removed_once_whenever_the_first_removal_came() {
    for has_waiting_record in [false, true] {
        let mut world = standalone();
        edit(&mut world, |board| board.ranks = (0..1).collect());
        if has_waiting_record {
            edit(&mut world, |board| board.score.update(|it| *it = 1));
            world.step();
        }
        edit(&mut world, |board| board.ranks.remove(0)).unwrap();
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut loaded = standalone();
        world.save(&file).unwrap();
        loaded.load(&file).unwrap();
        for world in [&mut world, &mut loaded] {
            for _ in 0..3 {
                assert!(edit(world, |board| board.ranks.remove(0)).is_err());
                world.step();
            }
            assert!(board(world).ranks.is_empty());
        }
    }
}
