//! A record's bytes are untrusted: a malformed one is a fault that changes nothing.

use tnx::netcode::{Netcode, Order, Role};
use tnx::prelude::*;
use tnx::{Registered, Rng};

use crate::game::*;

/// A snapshot, and a record for it with every kind of change.
fn sample() -> (Vec<u8>, Vec<u8>) {
    let mut world = standalone();
    let chests = world.spawn_batch((0..2).map(chest)).unwrap();
    edit(&mut world, |board| board.ranks = (0..3).collect());
    post(&mut world, move |board, authority| {
        authority.spawn(chest(2))?;
        authority.update(chests[0], |Chest { stock, .. }| {
            (stock.is_open, stock.ware) = (true, Ware::Silk);
            (stock.tilt, stock.seal) = (-3, Some(200));
        })?;
        authority.despawn(chests[1])?;
        authority.emit(Notice(1))?;
        board.chat.motto.update(|it| *it = "naïve".to_owned());
        board.chat.lines.clear();
        board.ranks.push(5);
        board.ranks.insert(1, 6)?;
        board.ranks.set(2, 7)?;
        board.ranks.remove(0)
    });
    world.step();
    (world.snapshot(), take_record(&mut world))
}

/// The hash after a tick with these records, and its faults.
fn commit(client: &mut World, records: &[Vec<u8>]) -> (u64, Vec<String>) {
    let orders: Vec<_> = records.iter().cloned().map(Order::Record).collect();
    client.give_orders(&orders);
    client.step();
    (client.hash(), faults(client))
}

fn client_of(snapshot: &[u8]) -> World {
    let mut world = World::builder().capacity(16).build().unwrap();
    world.declare_input::<Pad>(1).unwrap();
    world.take_role(Role::Client, &[]);
    world.restore(snapshot).unwrap();
    world
}

#[test]
fn each_flaw_is_named_and_voids_the_whole_record() {
    let (snapshot, good) = sample();
    let (untouched, _) = commit(&mut client_of(&snapshot), &[]);
    let (changed, faults) = commit(&mut client_of(&snapshot), std::slice::from_ref(&good));
    assert!(changed != untouched && faults.is_empty(), "{faults:?}");

    let change = |kind: u32, body: &[u32]| {
        let words = [&[kind | (body.len() as u32) << 8][..], body].concat();
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    };
    let write = |values: &[u32]| change(2, &[&[Chest::KEY, 0, 1][..], values].concat());
    let misfit = "do not fit a `Chest`";
    let flaws: [(Vec<u8>, &str); _] = [
        (vec![0], "whole words"),
        (vec![0; 60 << 10], "the limit is 61440"),
        (vec![1, 9, 0, 0], "cut off"),
        (change(77, &[]), "no known kind"),
        (change(3, &[2, 0, 1]), "no simulated entity has the key"),
        (change(3, &[Spark::KEY, 0, 1]), "no simulated entity"),
        (change(1, &[Chest::KEY, 0, 0, 5]), misfit),
        (write(&[0, 1]), misfit),    // a local component
        (write(&[3, 2]), misfit),    // a bool
        (write(&[4, 2]), misfit),    // an enum
        (write(&[5, 128]), misfit),  // an i8
        (write(&[6, 0, 1]), misfit), // a `None` with a value
        (write(&[7, 1]), misfit),    // half of an option
        (write(&[8, 1]), misfit),    // a Static component
        (write(&[9, 1]), misfit),    // past the last column
        (change(4, &[Chest::KEY]), "no simulated event"),
        (change(4, &[Notice::KEY, 1, 2]), "do not fit a `Notice`"),
        (change(5, &[Notice::KEY, 0, 1, 0]), "no simulated construct"),
        (change(5, &[Board::KEY, 0, 1, 0]), "do not fit a `Board`"),
        (change(5, &[Board::KEY, 0, 1, 5, 0]), "do not fit a `Board`"),
    ];
    for (flaw, cause) in flaws {
        let (hash, faults) = commit(&mut client_of(&snapshot), &[[&good[..], &flaw].concat()]);
        assert!(
            faults.len() == 1 && faults[0].contains(cause),
            "{cause}: {faults:?}"
        );
        assert_eq!(hash, untouched, "{cause}");
    }
}

#[test]
fn mutated_records_never_panic_and_leave_a_world_that_others_can_join() {
    let (snapshot, good) = sample();
    let (untouched, _) = commit(&mut client_of(&snapshot), &[]);
    let mut client = client_of(&snapshot);
    let mut refused = 0;
    for seed in 0..1500 {
        let rng = &mut Rng::new(seed);
        let mut bytes = good.clone();
        for _ in 0..rng.range(1, 4) {
            let mut place = || rng.range(0, bytes.len() as u32 / 4) as usize * 4;
            let at = place();
            let other = place();
            match rng.range(0, 6) {
                0 => bytes.truncate(at + 4),
                1 => bytes.copy_within(other..other + 4, at),
                2 => bytes[at..at + 4].fill(0xff),
                3 => bytes[at] = rng.range(0, 8_u32) as u8,
                4 => bytes.extend_from_within(at..),
                _ => bytes[at + rng.range(0, 4_u32) as usize] ^= 1 << rng.range(0, 8_u32),
            }
        }
        client.restore(&snapshot).unwrap();
        let (hash, faults) = commit(&mut client, &[bytes]);
        if faults.iter().any(|fault| fault.contains("malformed")) {
            assert_eq!(hash, untouched, "seed {seed}");
            refused += 1;
        } else {
            assert_eq!(client_of(&client.snapshot()).hash(), hash, "seed {seed}");
        }
    }
    assert!((300..1400).contains(&refused), "{refused}");
}
