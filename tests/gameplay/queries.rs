//! Queries over one component, and the changed set, against a list.

use std::collections::BTreeSet;

use tnx::prelude::*;
use tnx::{Error, Rng};

use crate::types::*;

#[test]
fn queries_and_the_changed_set_equal_a_list_under_random_edits() {
    let mut world = world();
    let mut rng = Rng::new(3);
    let mut model = Vec::<(EntityId, Health)>::new();
    let mut changed = BTreeSet::new();
    for round in 0..60 {
        for _ in 0..if round == 0 { 2500 } else { 30 } {
            let health = Health(rng.range(0, 3));
            let nth = rng.range(0, model.len() as u32) as usize;
            match rng.range(0, if round == 0 { 2 } else { 5 }) {
                kind @ 0..2 => {
                    let id = match kind {
                        0 => world.spawn(Score { health }).unwrap().into(),
                        _ => world
                            .spawn(Enemy {
                                health,
                                ..Enemy::default()
                            })
                            .unwrap()
                            .into(),
                    };
                    world.spawn(Bullet::default()).unwrap();
                    model.push((id, health));
                    changed.insert(id);
                }
                2 => {
                    let (id, _) = model.swap_remove(nth);
                    world.despawn(id).unwrap();
                    assert_eq!(world.component::<Health>(id), None);
                }
                _ => {
                    let (id, old) = model[nth];
                    let replaced = world.update_component(id, |it| std::mem::replace(it, health));
                    assert_eq!(replaced.unwrap(), old);
                    assert_eq!(world.component(id), Some(health));
                    changed.extend((old != health).then_some(id));
                    model[nth].1 = health;
                }
            }
        }
        if round % 7 == 3 {
            world.query_mut(|_, health: &mut Health| health.0 = health.0.min(1));
            for (id, health) in model.iter_mut().filter(|(_, health)| health.0 > 1) {
                health.0 = 1;
                changed.insert(*id);
            }
        }
        model.sort_by_cached_key(|(id, _)| (id.type_name(), *id));
        assert_eq!(world.query().collect::<Vec<_>>(), model);
        let expected = || model.iter().copied().filter(|(id, _)| changed.contains(id));
        assert!(world.query_changed::<Health>().eq(expected()));
        assert!(
            world
                .changed::<Score>()
                .eq(expected().filter_map(|(id, _)| id.typed()))
        );
        if rng.chance(fx!(0.7)) {
            world.step();
            changed.clear();
        }
    }
}

#[test]
fn static_data_is_read_but_never_written() {
    let mut world = world();
    let rock = world.spawn(Rock::default()).unwrap();
    let spark = world.spawn(Spark::default()).unwrap();
    world.query_mut(|_, hitbox: &mut Hitbox| hitbox.radius = fx!(2));
    let refused = world.update_component(rock, |hitbox: &mut Hitbox| hitbox.radius = fx!(3));
    assert!(matches!(refused, Err(Error::ReadOnly { .. })));
    let expected = [
        (rock.into(), Hitbox::new(fx!(0))),
        (spark.into(), Hitbox::new(fx!(2))),
    ];
    assert_eq!(world.query().collect::<Vec<_>>(), expected);
}

#[test]
fn updating_a_missing_component_names_it() {
    let mut world = world();
    let rock = world.spawn(Rock::default()).unwrap();
    let error = world
        .update_component(rock, |_: &mut Health| ())
        .unwrap_err();
    assert!(error.to_string().contains("a `Rock` has no `Health`"));
}
