//! Attachments against a map from child to parent.

use std::collections::BTreeMap;
use std::iter::successors;

use tnx::prelude::*;
use tnx::{Error, Rng};

use crate::types::*;

#[derive(Clone, Default)]
struct Model {
    poses: BTreeMap<EntityId, Transform>,
    links: BTreeMap<EntityId, (EntityId, Transform)>,
}

impl Model {
    /// At least 16 in a cycle.
    fn depth(&self, entity: EntityId) -> usize {
        let chain = successors(Some(entity), |at| Some(self.links.get(at)?.0));
        chain.take(17).count() - 1
    }

    fn place(&mut self, child: EntityId) {
        let (parent, offset) = self.links[&child];
        let Transform { position, rotation } = self.poses[&parent];
        let position = position + rotation * offset.position;
        let rotation = rotation * offset.rotation;
        self.poses.insert(child, Transform { position, rotation });
    }

    fn step(&mut self) {
        let alive = |entity: &EntityId| self.poses.contains_key(entity);
        self.links
            .retain(|child, (parent, _)| alive(child) && alive(parent));
        let mut children: Vec<EntityId> = self.links.keys().copied().collect();
        children.sort_by_key(|child| self.depth(*child));
        children.into_iter().for_each(|child| self.place(child));
    }
}

fn pose(rng: &mut Rng) -> Transform {
    Transform {
        position: rng.direction() * fx!(3),
        rotation: Quat::from_axis_angle(rng.direction(), rng.angle()),
    }
}

fn run_against_model(seed: u64, spawn: fn(&mut World) -> EntityId) {
    let mut world = world();
    let mut model = Model::default();
    let rng = &mut Rng::new(seed);
    let mut all = Vec::new();
    let mut deepest = 0;
    let mut refusals = 0;
    for _ in 0..400 {
        while all.len() < 24 {
            all.push(spawn(&mut world));
            model.poses.insert(all[all.len() - 1], Transform::default());
        }
        let entity = pick(rng, &all);
        let offset = pose(rng);
        match rng.range(0, 40) {
            0 => {
                world.despawn(entity).unwrap();
                model.poses.remove(&entity);
                all.retain(|other| *other != entity);
            }
            1 => {
                world.detach(entity).unwrap();
                model.links.remove(&entity);
            }
            2..6 => {
                world.update_component(entity, |it| *it = offset).unwrap();
                model.poses.insert(entity, offset);
            }
            6..14 => {
                world.step();
                model.step();
            }
            _ => {
                // Deep parents are likelier, so that chains reach the limit.
                let parents = [(); 12].map(|()| pick(rng, &all)).into_iter();
                let parent = parents.max_by_key(|at| model.depth(*at)).unwrap();
                let mut after = model.clone();
                after.links.insert(entity, (parent, offset));
                let fits = after.links.keys().all(|at| after.depth(*at) <= 15);
                let hash = world.hash();
                assert_eq!(
                    world.attach(entity, parent, offset).is_ok(),
                    fits,
                    "seed {seed}"
                );
                if fits {
                    after.place(entity);
                    model = after;
                } else {
                    assert_eq!(world.hash(), hash);
                    refusals += 1;
                }
            }
        }
        for &entity in &all {
            let parent = |child| Some(model.links.get(&child)?.0).filter(|at| all.contains(at));
            let children = model
                .poses
                .keys()
                .copied()
                .filter(|at| parent(*at) == Some(entity));
            assert_eq!(
                world.component(entity),
                Some(model.poses[&entity]),
                "seed {seed}"
            );
            assert_eq!(world.parent(entity), parent(entity));
            assert!(world.children(entity).eq(children));
            assert_eq!(
                usize::from(world.flags(entity).unwrap().depth()),
                model.depth(entity)
            );
            deepest = deepest.max(model.depth(entity));
        }
    }
    assert!(
        deepest >= 10 && refusals > 0,
        "{deepest} deep, {refusals} refusals"
    );
}

#[test]
fn simulated_and_local_forests_equal_the_model() {
    for seed in 0..2 {
        run_against_model(seed, |world| match world.len() % 2 {
            0 => world.spawn(Enemy::default()).unwrap().into(),
            _ => world.spawn(Bullet::default()).unwrap().into(),
        });
        run_against_model(seed, |world| world.spawn(Spark::default()).unwrap().into());
    }
}

fn chain(world: &mut World, links: usize) -> Vec<Handle<Bullet>> {
    let chain = world
        .spawn_batch(vec![Bullet::default(); links + 1])
        .unwrap();
    for pair in chain.windows(2) {
        world
            .attach(pair[1], pair[0], Transform::at(Vec3::X))
            .unwrap();
    }
    chain
}

#[test]
fn each_refusal_gives_its_reason_and_changes_nothing() {
    let mut world = world();
    let long = chain(&mut world, 15);
    let short = chain(&mut world, 2);
    let rock = world.spawn(Rock::default()).unwrap();
    let spark = world.spawn(Spark::default()).unwrap();
    let score = world.spawn(Score::default()).unwrap();
    let before = world.hash();
    let cases: [(EntityId, EntityId, &str); 8] = [
        (short[0].into(), short[0].into(), "cycle"),
        (short[0].into(), short[2].into(), "cycle"),
        (short[0].into(), long[13].into(), "more than 15 parents"),
        (spark.into(), long[15].into(), "more than 15 parents"),
        (rock.into(), long[0].into(), "Static"),
        (short[0].into(), spark.into(), "local entity"),
        (score.into(), rock.into(), "`Transform`"),
        (spark.into(), score.into(), "`Transform`"),
    ];
    for (child, parent, reason) in cases {
        let error = world
            .attach(child, parent, Transform::default())
            .unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
    }
    let stale = world.attach(short[0], EntityId::default(), Transform::default());
    assert!(matches!(stale, Err(Error::Stale(_))));
    assert_eq!(world.hash(), before);
    world
        .attach(short[0], long[12], Transform::default())
        .unwrap();
    assert_eq!(world.flags(short[2]).unwrap().depth(), Flags::MAX_DEPTH);
}

#[test]
fn local_children_follow_but_never_change_the_simulation() {
    let [plain, decorated] = [false, true].map(|decorate| {
        let mut world = world();
        let long = chain(&mut world, 13);
        let short = chain(&mut world, 0);
        let sparks = world.spawn_batch([Spark::default(); 3]).unwrap();
        if decorate {
            world
                .attach(sparks[0], short[0], Transform::at(Vec3::Y))
                .unwrap();
            world
                .attach(sparks[1], sparks[0], Transform::at(Vec3::Y))
                .unwrap();
            world
                .attach(sparks[2], sparks[1], Transform::at(Vec3::Y))
                .unwrap();
        }
        world
            .attach(short[0], long[13], Transform::default())
            .unwrap();
        world.step();
        if decorate {
            // The second no longer fits, and is cut loose with its own child.
            let depths = sparks.iter().map(|it| world.flags(*it).unwrap().depth());
            assert_eq!(depths.collect::<Vec<_>>(), [15, 0, 1]);
            assert_eq!(
                world.get(sparks[0]).unwrap().transform.position,
                at(13, 1, 0)
            );
            assert_eq!(world.parent(sparks[1]), None);
        }
        world.hash()
    });
    assert_eq!(plain, decorated);
}

#[test]
fn the_hash_covers_which_parent_a_child_has() {
    let [first, second] = [0, 1].map(|parent| {
        let mut world = world();
        let all = world.spawn_batch([Bullet::default(); 3]).unwrap();
        world
            .attach(all[2], all[parent], Transform::default())
            .unwrap();
        world.hash()
    });
    assert_ne!(first, second);
}
