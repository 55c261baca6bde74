//! Spawning, despawning and access by handle, against bevy_ecs and hecs with the same data.

use std::hint::black_box;

use bevy_ecs::prelude::Component;
use tnx::Rng;
use tnx::prelude::*;

use super::{COUNT, add};
use crate::measure::{Report, seconds, take_turns};
use crate::scenes::Motion;

const ROUNDS: usize = 41;

#[entity]
struct Prop {
    transform: Transform,
    motion: Motion,
    look: Look,
}

#[derive(Component)]
struct Pose(Transform);

#[derive(Component)]
struct Speed(Motion);

#[derive(Component)]
struct Style(#[expect(dead_code, reason = "it is stored, as in tnx")] Look);

#[inline(always)]
fn prop(nth: usize) -> Prop {
    let position = Vec3::splat(Fixed32::from_bits(nth as i32));
    Prop {
        transform: Transform::at(position),
        motion: Motion {
            velocity: Vec3::ONE,
        },
        look: Look::default(),
    }
}

#[inline(always)]
fn bundle(nth: usize) -> (Pose, Speed, Style) {
    let prop = prop(nth);
    (Pose(prop.transform), Speed(prop.motion), Style(prop.look))
}

fn micros(work: impl FnOnce()) -> f64 {
    seconds(work) * 1e6
}

/// Adds the times of tnx and of each peer's best form, and returns the speed-up over the faster.
fn compare(report: &mut Report, name: &str, ours: f64, bevy: &[f64], hecs: &[f64]) -> f64 {
    let [bevy, hecs] = [bevy, hecs].map(|forms| forms.iter().copied().fold(f64::MAX, f64::min));
    let mut case = Report::new();
    add(&mut case, "tnx_us", ours);
    add(&mut case, "bevy_us", bevy);
    add(&mut case, "hecs_us", hecs);
    add(&mut case, "speedup", bevy.min(hecs) / ours);
    report.insert(name.to_owned(), case.into());
    bevy.min(hecs) / ours
}

/// Fills a world that has been full before, and empties it by handle.
pub fn spawning(report: &mut Report) {
    let speedups = [("spawn_singly", false), ("spawn_batch", true)].map(|(name, batch)| {
        let mut ours = World::builder().capacity(COUNT).build().unwrap();
        let mut bevy = bevy_ecs::world::World::new();
        let mut hecs = hecs::World::new();
        let mut our_ids = Vec::new();
        let mut bevy_ids = Vec::new();
        let mut hecs_ids = Vec::new();
        let mut time_ours = || {
            if batch {
                our_ids = ours.spawn_batch((0..COUNT).map(prop)).unwrap();
            } else {
                our_ids.extend((0..COUNT).map(|nth| ours.spawn(prop(nth)).unwrap()));
            }
            assert_eq!(black_box(&mut ours).len(), COUNT);
            our_ids.drain(..).for_each(|id| ours.despawn(id).unwrap());
            // Slots are free only after a step.
            ours.step();
        };
        let mut time_bevy = || {
            if batch {
                bevy_ids.extend(bevy.spawn_batch((0..COUNT).map(bundle)));
            } else {
                bevy_ids.extend((0..COUNT).map(|nth| bevy.spawn(bundle(nth)).id()));
            }
            black_box(&mut bevy);
            bevy_ids.drain(..).for_each(|id| assert!(bevy.despawn(id)));
            bevy.clear_trackers();
        };
        let mut time_hecs = || {
            if batch {
                hecs_ids.extend(hecs.spawn_batch((0..COUNT).map(bundle)));
            } else {
                hecs_ids.extend((0..COUNT).map(|nth| hecs.spawn(bundle(nth))));
            }
            black_box(&mut hecs);
            hecs_ids.drain(..).for_each(|id| hecs.despawn(id).unwrap());
        };
        let [ours, bevy, hecs] = take_turns(
            ROUNDS,
            [
                &mut || micros(&mut time_ours),
                &mut || micros(&mut time_bevy),
                &mut || micros(&mut time_hecs),
            ],
        );
        compare(report, name, ours, &[bevy], &[hecs])
    });
    add(report, "spawn_speedup", speedups[0].min(speedups[1]));
}

/// The least that a column for each word can cost: no types, no blocks and no record of changes.
struct BareColumns {
    generations: Vec<u32>,
    /// The position's three words, and then the velocity's.
    columns: [Vec<i32>; 6],
}

impl BareColumns {
    fn new() -> Self {
        let word = |column: usize, nth| {
            let Prop {
                transform, motion, ..
            } = prop(nth);
            let [a, b] = [transform.position, motion.velocity];
            [a.x, a.y, a.z, b.x, b.y, b.z][column].to_bits()
        };
        Self {
            generations: vec![1; COUNT],
            columns: std::array::from_fn(|column| {
                (0..COUNT).map(|nth| word(column, nth)).collect()
            }),
        }
    }

    /// The columns, and a function from a handle to its place in them.
    #[inline(always)]
    fn open(&mut self) -> ([&mut [i32]; 6], impl Fn([u32; 2]) -> usize) {
        let generations = &self.generations[..];
        let locate = |[slot, generation]: [u32; 2]| {
            assert!(generations[slot as usize] == generation);
            slot as usize
        };
        (
            self.columns
                .each_mut()
                .map(|column| &mut column[..generations.len()]),
            locate,
        )
    }
}

/// The same entities in each library, and their handles in the order of a visit.
struct Crowds {
    ours: (World, Vec<Handle<Prop>>),
    bevy: (bevy_ecs::world::World, Vec<bevy_ecs::entity::Entity>),
    hecs: (hecs::World, Vec<hecs::Entity>),
    bare: (BareColumns, Vec<[u32; 2]>),
}

impl Crowds {
    fn new(shuffled: bool) -> Self {
        fn arranged<T>(mut ids: Vec<T>, shuffled: bool) -> Vec<T> {
            let mut rng = Rng::new(1);
            for at in (1..ids.len()).filter(|_| shuffled) {
                ids.swap(at, rng.range(0, at as u32 + 1) as usize);
            }
            ids
        }
        let mut ours = World::builder().capacity(COUNT).build().unwrap();
        let mut bevy = bevy_ecs::world::World::new();
        let mut hecs = hecs::World::new();
        let our_ids = ours.spawn_batch((0..COUNT).map(prop)).unwrap();
        let bevy_ids = bevy.spawn_batch((0..COUNT).map(bundle)).collect();
        let hecs_ids = hecs.spawn_batch((0..COUNT).map(bundle)).collect();
        ours.step();
        Self {
            ours: (ours, arranged(our_ids, shuffled)),
            bevy: (bevy, arranged(bevy_ids, shuffled)),
            hecs: (hecs, arranged(hecs_ids, shuffled)),
            bare: (
                BareColumns::new(),
                arranged((0..COUNT as u32).map(|slot| [slot, 1]).collect(), shuffled),
            ),
        }
    }

    /// Sums the positions, in one of the forms that [`compare_forms`] lists.
    #[inline(never)]
    fn read<const FORM: usize>(&mut self) -> Vec3 {
        let Self {
            ours,
            bevy,
            hecs,
            bare,
        } = self;
        match FORM {
            0 => sum(&ours.1, |id| ours.0.get(id).unwrap().transform.position),
            6 => {
                let props = ours.0.reader();
                sum(&ours.1, |id| props.get(id).unwrap().transform.position)
            }
            1 => sum(&bevy.1, |id| bevy.0.get::<Pose>(id).unwrap().0.position),
            2 => {
                let mut state = bevy.0.query::<&Pose>();
                let query = state.query(&bevy.0);
                sum(&bevy.1, |id| query.get(id).unwrap().0.position)
            }
            3 => sum(&hecs.1, |id| {
                hecs.0.query_one_mut::<&Pose>(id).unwrap().0.position
            }),
            5 => {
                let (columns, locate) = bare.0.open();
                sum(&bare.1, |id| {
                    let word = |column: usize| Fixed32::from_bits(columns[column][locate(id)]);
                    Vec3::new(word(0), word(1), word(2))
                })
            }
            _ => {
                let view = hecs.0.view_mut::<&Pose>();
                sum(&hecs.1, |id| view.get(id).unwrap().0.position)
            }
        }
    }

    /// Adds each velocity to its position.
    #[inline(never)]
    fn write<const FORM: usize>(&mut self) {
        let Self {
            ours,
            bevy,
            hecs,
            bare,
        } = self;
        match FORM {
            0 => {
                for &id in &ours.1 {
                    let advance = |it: &mut Prop| it.transform.position += it.motion.velocity;
                    ours.0.update(id, advance).unwrap();
                }
            }
            6 => {
                let mut props = ours.0.writer();
                for &id in &ours.1 {
                    let advance = |it: &mut Prop| it.transform.position += it.motion.velocity;
                    props.update(id, advance).unwrap();
                }
            }
            1 => {
                for &id in &bevy.1 {
                    let mut entity = bevy.0.entity_mut(id);
                    let velocity = entity.get::<Speed>().unwrap().0.velocity;
                    entity.get_mut::<Pose>().unwrap().0.position += velocity;
                }
            }
            2 => {
                let mut state = bevy.0.query::<(&mut Pose, &Speed)>();
                let mut query = state.query_mut(&mut bevy.0);
                for &id in &bevy.1 {
                    let (mut pose, speed) = query.get_mut(id).unwrap();
                    pose.0.position += speed.0.velocity;
                }
            }
            3 => {
                for &id in &hecs.1 {
                    let (pose, speed) = hecs.0.query_one_mut::<(&mut Pose, &Speed)>(id).unwrap();
                    pose.0.position += speed.0.velocity;
                }
            }
            5 => {
                let (columns, locate) = bare.0.open();
                for at in bare.1.iter().copied().map(locate) {
                    for axis in 0..3 {
                        columns[axis][at] = columns[axis][at].wrapping_add(columns[axis + 3][at]);
                    }
                }
            }
            _ => {
                let mut view = hecs.0.view_mut::<(&mut Pose, &Speed)>();
                for &id in &hecs.1 {
                    let (pose, speed) = view.get_mut(id).unwrap();
                    pose.0.position += speed.0.velocity;
                }
            }
        }
    }
}

#[inline(always)]
fn sum<T: Copy>(ids: &[T], mut position: impl FnMut(T) -> Vec3) -> Vec3 {
    ids.iter().fold(Vec3::ZERO, |sum, id| sum + position(*id))
}

/// Times tnx, then bevy_ecs by its world and by a query, then hecs by its world and by a view, then
/// bare columns, and last tnx prepared.
/// Returns the speed-up of that over the peers' best, and of tnx's plain calls over the peers' own.
fn compare_forms<R>(
    report: &mut Report,
    name: &str,
    crowds: &mut Crowds,
    forms: [fn(&mut Crowds) -> R; 7],
) -> [f64; 2] {
    let crowds = std::cell::RefCell::new(crowds);
    let mut timers = forms.map(|form| {
        let crowds = &crowds;
        move || {
            let run = || drop(black_box(form(&mut crowds.borrow_mut())));
            // The others have pushed this library's data out of the cache.
            run();
            micros(run)
        }
    });
    let times = take_turns(
        ROUNDS,
        timers
            .each_mut()
            .map(|timer| timer as &mut dyn FnMut() -> f64),
    );
    let [ours, bevy, bevy_query, hecs, hecs_view, bare, prepared] = times;
    add(report, &format!("{name}_bare_columns_us"), bare);
    add(report, &format!("{name}_bevy_query_us"), bevy_query);
    [
        compare(
            report,
            name,
            prepared,
            &[bevy, bevy_query],
            &[hecs, hecs_view],
        ),
        compare(report, &format!("{name}_per_call"), ours, &[bevy], &[hecs]),
    ]
}

pub fn access(report: &mut Report) {
    macro_rules! forms {
        ($method:ident) => {
            [
                Crowds::$method::<0>,
                Crowds::$method::<1>,
                Crowds::$method::<2>,
                Crowds::$method::<3>,
                Crowds::$method::<4>,
                Crowds::$method::<5>,
                Crowds::$method::<6>,
            ]
        };
    }
    let mut worst = [f64::MAX; 2];
    for (order, shuffled) in [("in_order", false), ("shuffled", true)] {
        let crowds = &mut Crowds::new(shuffled);
        let sums = forms!(read).map(|read| read(crowds));
        assert_eq!(sums, [sums[0]; 7], "all must do the same work");
        let read = compare_forms(report, &format!("read_{order}"), crowds, forms!(read));
        let write = compare_forms(report, &format!("write_{order}"), crowds, forms!(write));
        worst = [0, 1].map(|at| worst[at].min(read[at]).min(write[at]));
    }
    add(report, "access_speedup", worst[0]);
    add(report, "access_speedup_per_call", worst[1]);
}
