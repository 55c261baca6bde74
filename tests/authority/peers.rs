//! An authority against a plain model, with a client that learns everything late and a late joiner.

use std::collections::BTreeMap;

use tnx::Rng;
use tnx::netcode::{Netcode, Order, Role};
use tnx::prelude::*;

use crate::game::*;

/// Enough that a correction replays only the chests that were touched.
const CHESTS: u32 = 400;

#[derive(Clone, Debug, Default, PartialEq)]
struct Model {
    score: u32,
    /// No two are equal.
    ranks: Vec<u32>,
    lines: Vec<u32>,
    /// Each chest's count, by its label.
    chests: BTreeMap<u32, i32>,
}

impl Model {
    fn of(world: &World) -> Self {
        let board = board(world);
        let chests = world.iter::<Chest>();
        Self {
            score: *board.score,
            ranks: board.ranks.to_vec(),
            lines: board.chat.lines.to_vec(),
            chests: chests.map(|(_, it)| (it.label.0, it.stock.count)).collect(),
        }
    }

    /// Does one random thing to the model, and has the authority's next hook do the same.
    fn act(&mut self, world: &mut World, rng: &mut Rng, unique: u32) {
        let index = rng.range(0, self.ranks.len().max(1) as u32) as usize;
        let label = rng.range(0, CHESTS + 200);
        let target = world.iter::<Chest>().find(|(_, it)| it.label.0 == label);
        let target = target.filter(|_| self.chests.contains_key(&label));
        // An index is into the committed list, which may lag behind the model's.
        let rank = self.ranks.get(index).copied();
        let place = move |it: &Board| it.ranks.iter().position(|it| Some(*it) == rank).unwrap();
        let is_committed = rank.is_some_and(|rank| board(world).ranks.contains(&rank));
        match (rng.range(0, 9), target) {
            (0, _) => {
                self.score = unique % 3;
                stage(world, move |it| it.score.update(move |it| *it = unique % 3));
            }
            (1, _) if is_committed => {
                self.ranks.remove(index);
                post(world, move |it, _| it.ranks.remove(place(it)));
            }
            (2, _) if is_committed => {
                self.ranks.insert(index, unique);
                post(world, move |it, _| it.ranks.insert(place(it), unique));
            }
            (3, _) if is_committed => {
                self.ranks[index] = unique;
                post(world, move |it, _| it.ranks.set(place(it), unique));
            }
            (4, _) => {
                self.chests.insert(unique, 0);
                post(world, move |_, it| it.spawn(chest(unique)).map(drop));
            }
            (5, Some((handle, _))) => {
                self.chests.remove(&label);
                post(world, move |_, it| it.despawn(handle));
            }
            (6 | 7, Some((handle, _))) => {
                *self.chests.get_mut(&label).unwrap() += 1;
                post(world, move |_, it| {
                    it.update(handle, |it| it.stock.count += 1)
                });
            }
            (8, _) if unique.is_multiple_of(16) => {
                self.ranks.clear();
                stage(world, |it| it.ranks.clear());
            }
            _ => {
                self.ranks.push(unique);
                stage(world, move |it| it.ranks.push(unique));
            }
        }
    }
}

fn stage(world: &mut World, change: impl FnOnce(&mut Board) + Send + 'static) {
    post(world, |board, _| {
        change(board);
        Ok(())
    });
}

/// One tick as the authority ran it, and the hash after it.
struct Confirmed {
    words: Vec<u32>,
    orders: Vec<Order>,
    hash: u64,
}

/// Predicts up to the authority's present with made-up input and no orders, and then corrects.
fn catch_up(client: &mut World, stream: &[Confirmed], rng: &mut Rng) {
    let first = client.tick();
    for _ in &stream[first as usize..] {
        say(client, rng.range(0, 3));
        client.step();
    }
    // The truth comes in two parts, so some ticks run three times.
    let middle = rng.range(first as u32, stream.len() as u32 + 1) as usize;
    for part in [first as usize..middle, middle..stream.len()] {
        let ticks = stream[part.clone()].iter();
        let ticks = ticks.map(|tick| (&tick.words[..], &tick.orders[..]));
        client.correct_ticks(part.start as u64, ticks).unwrap();
    }
}

fn play(seed: u64) {
    let rng = &mut Rng::new(seed);
    let [mut authority, mut client] = [Role::Authority, Role::Client].map(new_game);
    for world in [&mut authority, &mut client] {
        world.spawn_batch((0..CHESTS).map(chest)).unwrap();
    }
    let every = [1, 1, 3, 8][seed as usize % 4];
    authority.authority().unwrap().capture_every(every);
    let mut model = Model::of(&authority);
    let mut clients = vec![client];
    let mut stream = Vec::new();
    let mut unique = CHESTS;
    let joins_at = rng.range(20, 70);
    for tick in 0..120_u32 {
        let is_busy = tick < 100;
        let before = model.clone();
        let said = rng.range(0, 3) * u32::from(is_busy);
        model.lines.extend((said != 0).then_some(said));
        for _ in 0..rng.range(0, 4) * u32::from(is_busy) {
            unique += 1;
            model.act(&mut authority, rng, unique);
        }
        let mut words = Vec::new();
        say(&mut authority, said);
        authority.sample_seats(tick.into(), &mut words);
        authority.give_words(&words);
        authority.step();
        if every == 1 {
            assert_eq!(Model::of(&authority), before, "seed {seed}, tick {tick}");
        }
        stream.push(Confirmed {
            words,
            orders: authority.last_orders().to_vec(),
            hash: authority.hash(),
        });

        if tick == joins_at {
            clients.push(empty_world(Role::Client));
            clients[1].restore(&authority.snapshot()).unwrap();
        }
        for client in &mut clients {
            if tick % 30 == 29 || rng.chance(fx!(0.1)) {
                catch_up(client, &stream, rng);
                assert_eq!(
                    client.hash(),
                    stream[tick as usize].hash,
                    "seed {seed}, tick {tick}"
                );
            }
        }
    }
    for world in clients.iter_mut().chain([&mut authority]) {
        assert_eq!(Model::of(world), model, "seed {seed}");
        assert_eq!(faults(world), [""; 0], "seed {seed}");
        assert!(waiting(world).is_empty());
    }
    assert!(clients.iter().all(|client| board(client).runs == 0));
}

#[test]
fn every_peer_ends_as_the_model_does() {
    (0..16).for_each(play);
}
