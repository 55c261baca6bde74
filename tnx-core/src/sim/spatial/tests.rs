//! What history relies on: overlays, words, and the reuse of memory.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use super::reuse::REUSE_FROM;
use super::{Index, Region, Sphere};
use crate::lanes::Simd;
use crate::schema::Reader;
use crate::storage::Location;
use crate::{Fixed32, Handle, Hitbox, Registered, Rng, Transform, Vec3, World, entity, fx};

#[entity]
struct Target {
    transform: Transform,
    hitbox: Hitbox,
}

/// On a coarse lattice, so that ties are common.
fn target(rng: &mut Rng) -> Target {
    let [x, y, z] = [(); 3].map(|()| Fixed32::from_num(rng.range(-8, 8)));
    Target {
        transform: Transform::at(Vec3::new(x, y, z)),
        hitbox: Hitbox::new(fx!(0.5) * rng.range(0, 3)),
    }
}

fn populated(count: usize, rng: &mut Rng) -> (World, Vec<Handle<Target>>) {
    let mut world = World::builder().build().unwrap();
    let handles = world.spawn_batch((0..count).map(|_| target(rng))).unwrap();
    world.step();
    (world, handles)
}

fn index(world: &World) -> Index {
    world.index::<Target>().unwrap().clone()
}

fn words(index: &Index) -> Vec<u32> {
    let mut words = Vec::new();
    index.write_words(&mut words);
    words
}

fn assert_same_answers(a: &Index, b: &Index, rng: &mut Rng) {
    let simd = Simd::best();
    for _ in 0..30 {
        let [from, to] = [(); 2].map(|()| target(rng).transform.position);
        let [a, b] = [a, b].map(|index| {
            let mut slots = Vec::new();
            let region = Region::of(Sphere::new(from, fx!(2)));
            index.touching(simd, &region, &mut |slot| slots.push(slot));
            slots.sort_unstable();
            let nearest = index.nearest(simd, from, fx!(5), &mut |_| true);
            (slots, nearest, index.raycast(simd, from, to, &mut |_| true))
        });
        assert_eq!(a, b);
    }
    let [a, b] = [a, b].map(|index| {
        let mut pairs = Vec::new();
        let _ = index.pairs(simd, index, false, &mut |a, b| pairs.push((a, b)));
        pairs.sort_unstable();
        pairs
    });
    assert_eq!(a, b);
}

#[test]
fn stacked_overlays_equal_a_fresh_build() {
    let rng = &mut Rng::new(1);
    let (mut world, mut handles) = populated(1000, rng);
    let table = Target::slot().index();
    let mut overlaid = index(&world);
    for changes in [0, 1, 30, 400] {
        let mut slots = Vec::new();
        for _ in 0..changes {
            let nth = rng.range(0, handles.len() as u32) as usize;
            let new = target(rng);
            slots.push(handles[nth].id);
            match rng.range(0, 3) {
                0 => world.despawn(handles.swap_remove(nth)).unwrap(),
                1 => world.update(handles[nth], |it| *it = new).unwrap(),
                _ => handles.push(world.spawn(new).unwrap()),
            }
            slots.push(handles[handles.len() - 1].id);
        }
        world.step();
        let entry = |slot: u32| {
            (
                slot,
                world.entities.spatial.entry(
                    &world.entities.store,
                    Location::new(table, slot as usize),
                    None,
                ),
            )
        };
        overlaid = overlaid.overlaid(slots.into_iter().map(entry));
        world.rebuild_spatial();
        assert_eq!(words(&overlaid), words(&index(&world)));
        assert_same_answers(&overlaid, &index(&world), rng);
    }
}

#[test]
fn a_borrowed_tree_answers_as_a_new_one() {
    let rng = &mut Rng::new(6);
    for simd in Simd::supported() {
        let mut world = World::builder().simd(simd).build().unwrap();
        let scattered = |rng: &mut Rng| {
            let mut target = target(rng);
            target.transform.position += rng.direction() / 2;
            target.hitbox.radius /= 8;
            target
        };
        let crowd = (0..REUSE_FROM + 900).map(|_| scattered(rng));
        let mut handles = world.spawn_batch(crowd).unwrap();
        let mut borrowed = 0;
        let mut layers = BTreeSet::new();
        for round in 0..40 {
            world.query_mut(|id, it: &mut Transform| {
                it.position += Rng::new(id.id.into()).direction() / 16
            });
            for _ in 0..12 {
                let nth = rng.range(0, handles.len() as u32) as usize;
                let new = scattered(rng);
                match rng.range(0, 4) {
                    0 => world.despawn(handles.swap_remove(nth)).unwrap(),
                    1 => world.update(handles[nth], |it| *it = new).unwrap(),
                    2 => (world.update(handles[nth], |it| it.hitbox.radius = fx!(2))).unwrap(),
                    _ => handles.push(world.spawn(new).unwrap()),
                }
            }
            (0..8).for_each(|_| world.step());
            // Some copies are never asked, and pass their source on.
            if round % 5 != 3 {
                let index = index(&world);
                let new = Index::read_words(&mut Reader::new(&words(&index))).unwrap();
                borrowed += usize::from(index.base.guides(simd).count() == 2);
                assert_same_answers(&index, &new, rng);
                // So many searches would end the reuse.
                assert!(index.base.next_source().is_none());
                index
                    .base
                    .searches
                    .store(0, std::sync::atomic::Ordering::Relaxed);
                layers.insert(Arc::as_ptr(&index.base));
            }
        }
        assert!((16..31).contains(&borrowed), "{borrowed} of 32 borrowed");
        assert!(layers.len() <= 3, "{} layers", layers.len());
    }
}

#[test]
fn a_few_meet_many_alike_through_the_grid_and_the_tree() {
    let rng = &mut Rng::new(5);
    let few = index(&populated(9, rng).0);
    let many = index(&populated(3000, rng).0).overlaid([(3, None)]);
    let [by_grid, by_tree] = [false, true].map(|will_repeat| {
        let mut pairs = Vec::new();
        let _ = many.pairs(Simd::best(), &few, will_repeat, &mut |a, b| {
            pairs.push((a, b))
        });
        assert_eq!(many.base.has_tree(), will_repeat);
        pairs.sort_unstable();
        pairs
    });
    assert!(by_grid.len() > 3);
    assert_eq!(by_grid, by_tree);
}

#[test]
fn an_index_survives_its_words_and_bad_words_are_refused() {
    let rng = &mut Rng::new(2);
    let index = index(&populated(300, rng).0).overlaid([(7, None)]);
    let mut words = words(&index);
    words.push(99);
    let mut rest = Reader::new(&words);
    assert_same_answers(&Index::read_words(&mut rest).unwrap(), &index, rng);
    assert_eq!((rest.word(), rest.word()), (Some(99), None));

    assert!(Index::read_words(&mut Reader::new(&words[..100])).is_none());
    for (at, word) in [(0, u32::MAX), (1, 5), (7, u32::MAX)] {
        let mut damaged = words.clone();
        damaged[at] = word;
        assert!(Index::read_words(&mut Reader::new(&damaged)).is_none());
    }
}

#[test]
fn held_indices_stay_intact_and_their_memory_is_then_reused() {
    let rng = &mut Rng::new(3);
    let (mut world, handles) = populated(20, rng);
    let mut held = VecDeque::new();
    let mut layers = BTreeSet::new();
    for round in 0..200 {
        world.teleport(handles[0], Vec3::X * (100 + round)).unwrap();
        (0..8).for_each(|_| world.step());
        held.push_back((index(&world), words(&index(&world))));
        layers.insert(Arc::as_ptr(&index(&world).base));
        let keep = if round % 70 == 69 { 0 } else { 33 };
        for (index, before) in held.drain(..held.len().saturating_sub(keep)) {
            assert_eq!(words(&index), before);
        }
    }
    assert_eq!(layers.len(), 34);
}

#[test]
fn a_still_type_keeps_its_index_unless_another_was_put_back() {
    let (mut world, _) = populated(20, &mut Rng::new(4));
    let first = index(&world);
    (0..8).for_each(|_| world.step());
    assert!(Arc::ptr_eq(&first.base, &index(&world).base));
    let table = Target::slot().index();
    world
        .entities
        .spatial
        .set_index(table, first.overlaid([(0, None)]));
    (0..8).for_each(|_| world.step());
    assert_eq!(words(&index(&world)), words(&first));
}
