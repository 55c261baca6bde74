//! Components that come and go, and hooks of their own.

use tnx::prelude::*;

use crate::{builders, step};

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Health(pub i32);

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Burning {
    pub ticks: i32,
}

#[component]
impl Burning {
    fn post_physics(&mut self, health: &mut Health) -> bool {
        health.0 -= 1;
        self.ticks -= 1;
        self.ticks > 0
    }
}

#[component(tier = Temporal)]
#[derive(Default)]
struct Soaked;

#[component]
impl Soaked {
    #[scalar]
    #[every(4)]
    fn post_physics(&self, health: &mut Health, tick: &Tick) {
        health.0 += 100;
        if health.0 >= 300 {
            tick.despawn(tick.id());
        }
    }
}

#[entity]
#[derive(Default)]
struct Tree {
    health: Health,
    burning: Option<Burning>,
}

#[entity]
#[derive(Default)]
struct Barn {
    transform: Transform,
    soaked: Option<Soaked>,
    fire: Option<Burning>,
    health: Health,
}

#[entity]
impl Barn {
    fn pre_physics(&mut self) {
        if self.soaked.is_some() {
            self.fire = None;
        }
    }
}

#[entity]
#[derive(Default)]
struct Torch {
    health: Health,
    burning: Burning,
}

#[test]
fn one_hook_serves_every_type_that_has_the_component_and_can_take_it_off() {
    for builder in builders() {
        let mut world = builder.build().unwrap();
        let trees = world.spawn_batch([Tree::default(); 40]).unwrap();
        let barn = world.spawn(Barn::default()).unwrap();
        let torch = world.spawn(Torch::default()).unwrap();
        assert_eq!(world.insert(trees[17], Burning { ticks: 3 }).unwrap(), None);
        world.insert(barn, Burning { ticks: 9 }).unwrap();
        step(&mut world, 5);
        let burning: Vec<_> = world
            .query::<Burning>()
            .map(|(id, it)| (id, it.ticks))
            .collect();
        assert_eq!(burning, [(barn.into(), 4), (torch.into(), -5)]);
        let healths = world.iter::<Tree>().map(|(_, tree)| tree.health.0);
        assert!(healths.eq((0..40).map(|at| if at == 17 { -3 } else { 0 })));
        assert_eq!(world.component::<Burning>(trees[17]), None);

        world.insert(barn, Soaked).unwrap();
        step(&mut world, 4);
        assert_eq!(
            world.get(barn).map(|it| (it.fire, it.health.0)),
            Some((None, 95))
        );
        step(&mut world, 12);
        assert!(!world.contains(barn));
    }
}

#[test]
fn calls_reach_only_a_component_that_is_there() {
    let mut world = World::builder().build().unwrap();
    let scene = "[[entity]]\ntype = \"Tree\"\nburning.ticks = 2\n\n[[entity]]\ntype = \"Tree\"";
    world.load_scene_str("wood", scene).unwrap();
    let trees: Vec<_> = world.iter::<Tree>().map(|(tree, _)| tree).collect();
    world.query_mut(|_, burning: &mut Burning| burning.ticks += 5);
    let missing = world
        .update_component(trees[1], |_: &mut Burning| ())
        .unwrap_err();
    assert!(
        missing.to_string().contains("has no `Burning`"),
        "{missing}"
    );
    assert_eq!(world.remove(trees[0]).unwrap(), Some(Burning { ticks: 7 }));
    assert_eq!(world.remove::<Burning>(trees[1]).unwrap(), None);
    let fixed = world.remove::<Health>(trees[0]).unwrap_err();
    assert!(fixed.to_string().contains("`Option<Health>`"), "{fixed}");
}
