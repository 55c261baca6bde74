//! Every search gives what a walk over all entities gives.

use tnx::prelude::*;
use tnx::{Seen, Team};

use crate::{builders, on_ground, step};

#[component(tier = Temporal)]
#[derive(Default)]
struct Question {
    number: u32,
    asks: bool,
    centre: Vec3,
    radius: Fixed32,
    other_radius: Fixed32,
    limit: u32,
    divisor: u32,
}

/// A list is folded into one word, which depends on its order.
#[component(tier = Temporal)]
#[derive(Default)]
struct Answers {
    all: u32,
    count: u32,
    few: u32,
    enemies: u32,
    few_enemies: u32,
    nearest: Option<u32>,
    nearest_enemy: Option<u32>,
    other_enemy: Option<u32>,
    nearest_multiple: Option<Handle<Dot>>,
    positions: Vec3,
}

#[entity]
#[derive(Default)]
struct Dot {
    question: Question,
    transform: Transform,
    hitbox: Hitbox,
    team: Team,
    answers: Answers,
}

#[wide]
fn fold(list: u32, number: u32) -> u32 {
    list.wrapping_mul(31).wrapping_add(number + 1)
}

#[entity]
impl Dot {
    fn pre_physics(&mut self, tick: &Tick) {
        if !self.question.asks {
            return;
        }
        let Question { centre, radius, .. } = self.question;
        let limit = self.question.limit as usize;
        let mut answers = Answers::default();
        for other in tick.neighbours::<Dot>(centre, radius) {
            answers.all = fold(answers.all, other.question.number);
            answers.positions += other.transform.position;
        }
        answers.count = tick.neighbours::<Self>(centre, radius).count() as u32;
        for other in tick.neighbours::<Dot>(centre, radius).take(limit) {
            answers.few = fold(answers.few, other.question.number);
        }
        // A list of neighbours may answer the search that follows it, of any radius.
        let enemy = tick.nearest_enemy::<Dot>(centre, self.question.other_radius, self.team);
        answers.other_enemy = enemy.map(|enemy| enemy.question.number);
        for other in tick.enemies::<Dot>(centre, radius, self.team) {
            answers.enemies = fold(answers.enemies, other.question.number);
        }
        for other in tick.enemies::<Dot>(centre, radius, self.team).take(limit) {
            answers.few_enemies = fold(answers.few_enemies, other.question.number);
        }
        if let Some(other) = tick.nearest::<Dot>(centre, radius) {
            answers.nearest = Some(other.question.number);
        }
        let enemy = tick.nearest_enemy::<Dot>(centre, radius, self.team);
        answers.nearest_enemy = enemy.map(|enemy| enemy.question.number);
        let divisor = self.question.divisor;
        let multiple = tick.nearest_where::<Dot>(centre, radius, |other| {
            other.question.number > 0 && other.question.number % divisor == 0
        });
        if let Some(other) = multiple {
            answers.nearest_multiple = Some(other.handle());
        }
        self.answers = answers;
    }
}

fn expected(dots: &[(Handle<Dot>, Dot)], own: &Dot) -> Answers {
    let Question { centre, radius, .. } = own.question;
    let words = |it: Vec3| [it.x, it.y, it.z].map(|axis| i128::from(axis.to_bits()));
    let distance = |dot: &Dot| -> i128 {
        let pairs = words(dot.transform.position).into_iter().zip(words(centre));
        pairs.map(|(a, b)| (a - b).pow(2)).sum()
    };
    let square = |radius: Fixed32| i128::from(radius.to_bits().max(0)).pow(2);
    let reach = square(radius);
    let mut near: Vec<_> = (dots.iter())
        .filter(|(_, dot)| dot.question.number != own.question.number && distance(dot) <= reach)
        .collect();
    near.sort_by_key(|(_, dot)| (distance(dot), dot.question.number));
    let all: Vec<&Dot> = near.iter().map(|(_, dot)| dot).collect();
    let enemies: Vec<&Dot> = all
        .iter()
        .copied()
        .filter(|it| it.team != own.team)
        .collect();
    let folded = |list: &[&Dot], limit: u32, by_team: bool| {
        let mut list = list[..list.len().min(limit as usize)].to_vec();
        list.sort_by_key(|dot| {
            let [x, _, z] = words(dot.transform.position);
            let strip = z.div_euclid(fx!(2).to_bits().into());
            (strip, by_team.then_some(dot.team), x, dot.question.number)
        });
        list.iter()
            .fold(0, |list, dot| fold(list, dot.question.number))
    };
    let is_multiple = |number: u32| number > 0 && number.is_multiple_of(own.question.divisor);
    Answers {
        all: folded(&all, u32::MAX, false),
        count: all.len() as u32,
        few: folded(&all, own.question.limit, false),
        enemies: folded(&enemies, u32::MAX, true),
        few_enemies: folded(&enemies, own.question.limit, true),
        nearest: all.first().map(|dot| dot.question.number),
        nearest_enemy: enemies.first().map(|dot| dot.question.number),
        other_enemy: (dots.iter().map(|(_, dot)| dot))
            .filter(|dot| {
                dot.team != own.team && distance(dot) <= square(own.question.other_radius)
            })
            .min_by_key(|dot| distance(dot))
            .map(|dot| dot.question.number),
        nearest_multiple: (near.iter())
            .find(|(_, dot)| is_multiple(dot.question.number))
            .map(|(handle, _)| *handle),
        positions: all
            .iter()
            .fold(Vec3::ZERO, |sum, dot| sum + dot.transform.position),
    }
}

/// A place in one of several kinds of crowd.
fn place(kind: u64, rng: &mut Rng) -> Vec3 {
    let mut within = |size: Fixed32| [(); 3].map(|()| rng.range(-size, size));
    let [x, y, z] = match kind {
        0 => within(fx!(15)),
        1 => within(fx!(0.7)),
        // Many ties, and many on the rim of a search.
        2 => within(fx!(6)).map(Fixed32::floor),
        3 => within(fx!(1)).map(|axis| axis.floor() * 3),
        4 => within(Fixed32::MAX),
        _ => {
            let kind = u64::from(rng.next_u32() % 5);
            return place(kind, rng);
        }
    };
    Vec3::new(x, if kind == 4 { y } else { y.floor() / 8 }, z)
}

#[test]
fn searches_agree_with_a_walk_at_every_width() {
    let radii = [
        fx!(-1),
        fx!(0),
        fx!(1),
        fx!(2),
        fx!(2.25),
        fx!(3),
        fx!(5),
        fx!(900),
        Fixed32::MAX,
    ];
    for kind in 0..6 {
        let mut rng = Rng::new(kind);
        let dots = (0..1500).map(|number| {
            let position = place(kind, &mut rng);
            let question = Question {
                number,
                asks: number < 24 || rng.chance(fx!(0.02)),
                centre: if rng.chance(fx!(0.7)) {
                    position
                } else {
                    place(kind, &mut rng)
                },
                radius: radii[rng.next_u32() as usize % radii.len()],
                other_radius: radii[rng.next_u32() as usize % radii.len()],
                limit: [0, 1, 2, 16, 70][rng.next_u32() as usize % 5],
                divisor: [1, 7, 400, 9999][rng.next_u32() as usize % 4],
            };
            Dot {
                question,
                transform: Transform::at(position),
                team: Team([0, 0, 1, 63, 200][rng.next_u32() as usize % 5]),
                ..Dot::default()
            }
        });
        let dots: Vec<Dot> = dots.collect();
        for builder in builders() {
            let mut world = builder.build().unwrap();
            world.spawn_batch(dots.clone()).unwrap();
            world.step();
            let dots: Vec<_> = world.iter::<Dot>().collect();
            for (_, dot) in dots.iter().filter(|(_, dot)| dot.question.asks) {
                let context = (kind, world.simd(), dot.question);
                assert_eq!(dot.answers, expected(&dots, dot), "{context:?}");
            }
        }
    }
}

#[component(tier = Temporal)]
#[derive(Default)]
struct Watch {
    target: Handle<Runner>,
    by_handle: Option<Fixed32>,
    by_search: Option<Fixed32>,
    by_method: Fixed32,
}

#[entity]
#[derive(Default)]
struct Watcher {
    watch: Watch,
}

#[component(tier = Temporal)]
#[derive(Default)]
struct Stride(Fixed32);

#[entity]
#[derive(Default)]
struct Runner {
    transform: Transform,
    hitbox: Hitbox,
    stride: Stride,
}

#[entity]
impl Runner {
    fn pre_physics(&mut self) {
        self.transform.position.x += self.stride.0;
    }

    #[wide]
    fn next_x(&self) -> Fixed32 {
        self.transform.position.x + self.stride.0
    }
}

#[wide]
fn nearest_x(tick: &Tick) -> Option<Fixed32> {
    let runner: Option<Seen<Runner>> = tick.nearest(Vec3::ZERO, fx!(100));
    let runner = runner.filter(|runner| runner.transform.position.y == fx!(0));
    runner.map(|runner| runner.transform.position.x)
}

#[entity]
impl Watcher {
    fn post_physics(&mut self, tick: &Tick) {
        self.watch.by_search = nearest_x(tick);
        self.watch.by_handle = None;
        let Some(runner) = tick.get(self.watch.target) else {
            return;
        };
        self.watch.by_handle = Some(runner.transform.position.x);
        for runner in tick.neighbours::<Runner>(Vec3::ZERO, fx!(100)) {
            self.watch.by_method = runner.next_x();
        }
    }
}

fn watch_a_runner(builder: WorldBuilder) -> (World, Handle<Runner>, Handle<Watcher>) {
    let mut world = builder.build().unwrap();
    let runner = Runner {
        stride: Stride(fx!(1)),
        ..Runner::default()
    };
    let target = world.spawn(runner).unwrap();
    let watch = Watch {
        target,
        ..Watch::default()
    };
    let watcher = world.spawn(Watcher { watch }).unwrap();
    (world, target, watcher)
}

#[test]
fn a_hook_sees_the_last_boundary_and_those_despawned_since() {
    for builder in builders() {
        let (mut world, runner, watcher) = watch_a_runner(builder);
        for tick in 0..32 {
            if tick == 19 {
                world.despawn(runner).unwrap();
            }
            world.step();
            let seen = (tick < 24).then(|| fx!(8) * (tick / 8));
            let watch = world.get(watcher).unwrap().watch;
            assert_eq!((watch.by_handle, watch.by_search), (seen, seen), "{tick}");
            assert!(seen.is_none_or(|x| watch.by_method == x + fx!(1)));
        }
    }
}

#[test]
fn an_inactive_entity_is_read_by_its_handle_but_no_search_finds_it() {
    let (mut world, runner, watcher) = watch_a_runner(World::builder());
    world.set_flags(runner, Flags::ACTIVE, false).unwrap();
    world.step();
    let watch = world.get(watcher).unwrap().watch;
    assert_eq!((watch.by_handle, watch.by_search), (Some(fx!(0)), None));
}

#[test]
fn handles_find_their_entities_after_defragmentation_and_a_save() {
    let builder = || World::builder().deterministic(false);
    let (mut world, first, watcher) = watch_a_runner(builder());
    let far = Runner {
        transform: Transform::at(on_ground(7, 0)),
        ..Runner::default()
    };
    let runners = world.spawn_batch([far; 2000]).unwrap();
    world
        .update(watcher, |it| it.watch.target = runners[1999])
        .unwrap();
    for runner in runners[..1999].iter().chain([&first]) {
        world.despawn(*runner).unwrap();
    }
    step(&mut world, 8);
    assert!(!world.defragment().is_empty());
    step(&mut world, 3);
    world.despawn(runners[1999]).unwrap();
    let folder = tempfile::tempdir().unwrap();
    world.save(folder.path().join("save")).unwrap();
    let mut loaded = builder().build().unwrap();
    loaded.load(folder.path().join("save")).unwrap();
    for world in [&mut world, &mut loaded] {
        world.step();
        assert_eq!(world.get(watcher).unwrap().watch.by_handle, Some(fx!(7)));
    }
}

#[entity(tier = Volatile)]
#[derive(Default)]
struct Firefly {
    transform: Transform,
    hitbox: Hitbox,
}

#[entity]
impl Firefly {
    fn pre_physics(&mut self, tick: &Tick) {
        let others = tick.neighbours::<Firefly>(Vec3::ZERO, fx!(9)).count() as i32;
        let runners = tick.neighbours::<Runner>(Vec3::ZERO, fx!(9)).count() as i32;
        self.hitbox.radius = fx!(10) * others + fx!(1) * runners;
    }
}

#[entity]
#[derive(Default)]
struct Toad {
    stride: Stride,
}

#[entity]
impl Toad {
    #[scalar]
    fn pre_physics(&mut self, tick: &Tick) {
        let sum = |radius| {
            tick.neighbours::<Firefly>(Vec3::ZERO, radius)
                .map(|_| 1)
                .sum::<i32>()
        };
        self.stride.0 = fx!(1) * sum(fx!(9));
    }
}

#[test]
fn local_entities_see_all_and_the_simulation_sees_none_of_them() {
    let (mut world, ..) = watch_a_runner(World::builder());
    let fireflies = world.spawn_batch([Firefly::default(); 3]).unwrap();
    let toad = world.spawn(Toad::default()).unwrap();
    world.step();
    assert_eq!(world.get(fireflies[0]).unwrap().hitbox.radius, fx!(21));
    assert_eq!(world.get(toad).unwrap().stride.0, fx!(0));
}

#[test]
fn a_snapshot_hides_the_first_of_a_type_until_the_next_boundary() {
    let mut world = World::builder().build().unwrap();
    let watcher = world.spawn(Watcher::default()).unwrap();
    step(&mut world, 2);
    world.spawn(Runner::default()).unwrap();
    step(&mut world, 2);
    for _ in 0..2 {
        let snapshot = world.snapshot();
        world.restore(&snapshot).unwrap();
        assert_eq!(world.snapshot(), snapshot);
        world.step();
        assert_eq!(world.get(watcher).unwrap().watch.by_search, None);
    }
}

#[component(tier = Temporal)]
#[derive(Default)]
struct Wrapped(Vec3);

impl std::ops::Deref for Wrapped {
    type Target = Vec3;

    fn deref(&self) -> &Vec3 {
        &self.0
    }
}

/// Each type is read in one roundabout way, which alone must keep its field.
macro_rules! read_only_by {
    ($($name:ident($other:ident) { $($read:tt)* })*) => {
        $(
            #[entity]
            #[derive(Default)]
            struct $name {
                transform: Transform,
                hitbox: Hitbox,
                wrapped: Wrapped,
            }

            #[entity]
            impl $name {
                #[allow(dead_code)]
                fn count(&self) -> Fixed32 {
                    self.wrapped.x
                }

                #[scalar]
                fn pre_physics(&mut self, tick: &Tick) {
                    for $other in tick.neighbours::<Self>(Vec3::ZERO, fx!(1)) {
                        #[allow(unused_braces)]
                        let x = { $($read)* };
                        self.hitbox.radius = x;
                    }
                }
            }
        )*

        #[test]
        fn a_field_is_kept_however_a_hook_reaches_it() {$(
            let mut world = World::builder().build().unwrap();
            let mut entity = $name::default();
            entity.wrapped.0.x = fx!(3);
            let pair = world.spawn_batch([entity; 2]).unwrap();
            world.step();
            assert_eq!(world.get(pair[0]).unwrap().hitbox.radius, fx!(3), stringify!($name));
        )*}
    };
}

read_only_by! {
    ByMethod(other) { other.count() }
    ByDeref(other) { other.wrapped.x }
    ByMacro(other) {
        macro_rules! read {
            () => { other.wrapped.0.x };
        }
        read!()
    }
    ByShadow(other) {
        if let Some(other) = Some(fx!(1)) {
            assert_eq!(other, fx!(1));
        }
        let other = [other];
        other[0].wrapped.0.x
    }
}
