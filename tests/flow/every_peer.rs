//! What a travel's hooks and `physics_step` see is the same on every peer, and complete.

use tnx::netcode::Netcode;
use tnx::prelude::*;
use tnx::{Result, Scene};

use crate::game::*;

#[construct]
#[derive(Default)]
struct Surveyor {
    ferns: usize,
    level: Vec<EntityId>,
    choices: Vec<u32>,
}

impl FlowState for Surveyor {
    const REQUIRES: Requirements = Requirements::WORLD.level("glade").session();

    fn level_loaded(&mut self, ctx: &mut Context, level: &Scene) -> Result<()> {
        self.ferns = ctx.iter::<Fern>().count();
        self.level = level.entities().to_vec();
        (self.level.iter()).try_for_each(|entity| ctx.teleport(*entity, Vec3::Y))
    }
}

#[construct]
impl Surveyor {
    fn physics_step(&mut self, ctx: &mut Context) {
        self.choices.extend(ctx.soul(0).and_then(Soul::choice));
    }
}

/// Travels, keeping a world that has so many local entities.
fn surveyed(ferns: usize) -> World {
    let mut world = started(flow().state::<Surveyor>(), 0);
    world.travel(Travel::to::<Shop>()).unwrap();
    run(&mut world, 2);
    world
        .spawn_batch((0..ferns).map(|_| Fern::default()))
        .unwrap();
    world
        .travel(Travel::to::<Surveyor>().level("glade").keep_world())
        .unwrap();
    run(&mut world, 2);
    world
}

fn surveyor(world: &World) -> &Surveyor {
    world.constructs::<Surveyor>().next().unwrap().1
}

#[test]
fn local_entities_cannot_steer_a_travel() {
    let [bare, mut grown] = [0, 9].map(surveyed);
    assert_eq!(grown.hash(), bare.hash());
    assert!(grown.take_faults().is_empty());
    assert_eq!(
        (grown.count::<Fern>(), surveyor(&grown).level.len()),
        (12, 5)
    );
    for entity in &surveyor(&grown).level {
        assert_eq!(
            grown.component::<Transform>(*entity).unwrap().position,
            Vec3::Y
        );
    }
}

#[test]
fn a_physics_step_sees_every_choice() {
    let mut world = surveyed(0);
    let name = "Ada".to_owned();
    world
        .send_order(tnx_core::netcode::Order::Join { player: 0, name })
        .unwrap();
    run(&mut world, 1);
    (0..20).for_each(|item| world.request(0, Request::Choose(item)).unwrap());
    run(&mut world, 200);
    assert_eq!(surveyor(&world).choices, Vec::from_iter(0..20));
}
