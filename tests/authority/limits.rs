//! A record holds 60 KiB. More carries over, in order, and only a single larger value is refused.

use tnx::prelude::*;

use crate::game::*;

const RECORD: usize = 60 << 10;

/// Steps until nothing is on its way, and gives the size of each record.
fn drain(world: &mut World) -> Vec<usize> {
    let next = || {
        world.step();
        waiting(world).pop()
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn a_large_change_carries_over_in_order() {
    let mut world = standalone();
    post(&mut world, |board, authority| {
        (0..6000).for_each(|rank| board.ranks.push(rank));
        (0..3000).try_for_each(|label| authority.spawn(chest(label)).map(drop))
    });
    let sizes = drain(&mut world);
    let (_, full) = sizes.split_last().unwrap();
    let is_full = |size| (RECORD - 64..=RECORD).contains(size);
    assert!(full.len() > 3 && full.iter().all(is_full), "{sizes:?}");
    assert!(board(&world).ranks.iter().copied().eq(0..6000));
    assert_eq!(
        (world.count::<Chest>(), faults(&mut world).len()),
        (3000, 0)
    );
}

#[test]
fn values_set_faster_than_they_travel_neither_pile_up_nor_starve() {
    let mut world = empty_world(tnx::netcode::Role::Standalone);
    let boards = [(); 3].map(|()| world.create(Board::default()).unwrap());
    let motto = |world: &World, id| world.construct::<Board>(id).unwrap().chat.motto.len();
    for len in 50_000..50_030 {
        for id in boards {
            let set = |it: &mut Board| it.chat.motto.update(move |it| *it = "x".repeat(len));
            world.authority().unwrap().call(id, set).unwrap();
        }
        world.step();
    }
    assert!(boards.iter().all(|id| motto(&world, *id) > 50_020));
    assert!(drain(&mut world).len() <= 6);
    assert!(boards.iter().all(|id| motto(&world, *id) == 50_029));
}

#[test]
fn one_value_past_the_limit_is_a_fault_that_names_its_field() {
    let mut world = standalone();
    let largest = RECORD - 24;
    edit(&mut world, |it| {
        it.chat.motto.update(move |it| *it = "x".repeat(largest))
    });
    assert_eq!(drain(&mut world), [RECORD]);
    edit(&mut world, |board| {
        board
            .chat
            .motto
            .update(move |it| *it = "x".repeat(largest + 1));
        board.chat.last.update(|it| *it = 5);
    });
    drain(&mut world);
    let cause = "the 61444 bytes of `Board.chat.motto` in a record: the limit is 61440";
    assert_one_fault(&mut world, cause);
    let chat = &board(&world).chat;
    assert_eq!((chat.motto.len(), *chat.last), (largest, 5));
}

#[derive(Data)]
struct Chain(Vec<Chain>);

#[construct]
#[derive(Default)]
struct Well {
    chains: SyncList<Chain>,
}

#[test]
fn an_item_too_deep_for_a_snapshot_is_dropped_alone() {
    let mut world = standalone();
    let well = world.create(Well::default()).unwrap();
    let chain = |depth| (1..depth).fold(Chain(Vec::new()), |inner, _| Chain(vec![inner]));
    let push = |it: &mut Well| [128, 127].map(|depth| it.chains.push(chain(depth)));
    world.authority().unwrap().call(well, push).unwrap();
    drain(&mut world);
    assert_one_fault(
        &mut world,
        "`Well.chains` is dropped: it is nested too deeply",
    );
    assert_eq!(world.construct(well).unwrap().chains.len(), 1);
    standalone().restore(&world.snapshot()).unwrap();
}

#[event]
struct Bulk([u32; 200]);

#[test]
fn staging_is_refused_while_16_mib_wait() {
    let mut world = standalone();
    let mut emit = || world.authority().unwrap().emit(Bulk([0; 200]));
    let refused = (0..30_000).find_map(|count| Some((count, emit().err()?)));
    let (count, refusal) = refused.unwrap();
    assert_eq!(count, (16_usize << 20).div_ceil(808));
    assert!(refusal.to_string().contains("continue in a later tick"));
    world.step();
    world.authority().unwrap().emit(Bulk([0; 200])).unwrap();
}

#[construct]
struct Ledger {
    entries: SyncList<u8>,
}

#[test]
fn an_item_past_a_full_list_is_a_fault() {
    let mut world = World::builder().build().unwrap();
    let mut entries: SyncList<u8> = std::iter::repeat_n(0, (1 << 20) - 1).collect();
    entries.push(1);
    entries.push(2);
    let ledger = world.create(Ledger { entries }).unwrap();
    steps(&mut world, 2);
    assert_one_fault(&mut world, "`SyncList`: the limit is 1048576");
    let entries = &world.construct(ledger).unwrap().entries;
    assert_eq!((entries.len(), entries.last()), (1 << 20, Some(&1)));
}
