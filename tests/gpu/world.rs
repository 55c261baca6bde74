//! The whole path, from a real world's writes to the instance buffers and the picture.

use tnx::host::Host;
use tnx::prelude::*;
use tnx_core::publish::{self, Publisher};
use tnx_render::probe;
use tnx_render::{Encoder, FrameStats};

use crate::stage::{Dice, Patch, RED, Row, SIDE, assert_gpu_holds, front, pool};

#[component(tier = Temporal, group = Phys)]
#[derive(Default)]
pub struct Drift {
    pub velocity: Vec3,
}

/// Dual, so at the far end of the arena, and with its drawn columns in another order.
#[entity]
#[derive(Default)]
pub struct Drifter {
    pub look: Look,
    pub drift: Drift,
    pub transform: Transform,
}

#[entity]
impl Drifter {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position += self.drift.velocity * tick.dt();
    }
}

#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Speck {
    pub transform: Transform,
    pub look: Look,
}

struct Game {
    world: World,
    publisher: Publisher,
    encoder: Encoder,
}

impl Game {
    fn new() -> Self {
        let (publisher, subscriber) = publish::channel();
        let mut encoder = Encoder::offscreen(SIDE, SIDE, subscriber, pool()).unwrap();
        encoder.set_camera(front());
        encoder.request_frame();
        let world = World::builder().capacity(20_000).deterministic(false);
        Self {
            world: world.build().unwrap(),
            publisher,
            encoder,
        }
    }

    fn frame(&mut self, ticks: u32) -> FrameStats {
        (0..ticks).for_each(|_| self.world.step());
        assert!(self.world.publish(&mut self.publisher));
        self.encoder.render().unwrap()
    }

    /// Runs 16 ticks, and finds what is red halfway through them.
    fn halfway(&mut self) -> Patch {
        self.encoder.set_time(self.world.tick() as f64 + 24.0);
        assert_eq!(self.frame(16).blend, 0.5);
        Patch::of(&probe::read_picture(&self.encoder).unwrap().unwrap(), RED)
    }

    fn is_dirty(&self, entity: impl Into<EntityId>) -> bool {
        self.world.flags(entity).unwrap().contains(Flags::DIRTY)
    }
}

fn active_rows(world: &World) -> Vec<Row> {
    let drifters = (world.iter::<Drifter>()).map(|(id, e)| (id.into(), e.transform, e.look));
    let specks = (world.iter::<Speck>()).map(|(id, e)| (EntityId::from(id), e.transform, e.look));
    (drifters.chain(specks))
        .filter(|(id, ..)| world.flags(*id).unwrap().contains(Flags::ACTIVE))
        .map(|(_, transform, look)| row_of(transform, look))
        .collect()
}

pub fn row_of(Transform { position, rotation }: Transform, look: Look) -> Row {
    let bits = |v: Vec3| [v.x, v.y, v.z].map(|axis| axis.to_bits() as u32);
    let [x, y, z] = bits(position);
    let [sx, sy, sz] = bits(look.scale);
    let parts = [rotation.x, rotation.y, rotation.z, rotation.w];
    let [i, j, k, w] = parts.map(|part| part.to_bits() as u32);
    let mesh = look.mesh.to_bits();
    let color = look.color.to_bits();
    [x, y, z, i, j, k, w, mesh, sx, sy, sz, color, 0]
}

fn any_vector(dice: &mut Dice) -> Vec3 {
    let [x, y, z] = [(); 3].map(|()| Fixed32::from_bits(dice.word() as i32 >> 10));
    Vec3::new(x, y, z)
}

fn change_one_field(dice: &mut Dice, field: usize, transform: &mut Transform, look: &mut Look) {
    match field {
        0 => transform.position.y = any_vector(dice).y,
        1 => transform.rotation = Quat::from_rotation_y(Angle::from_bits(dice.word())),
        2 => look.mesh = [Mesh::Cube, Mesh::Sphere, Mesh::Plane][dice.below(3)],
        3 => look.scale = any_vector(dice),
        _ => look.color = Color::hex(dice.word() >> 8),
    }
}

/// Does one kind of thing to a few entities, or to many.
fn meddle(world: &mut World, dice: &mut Dice) {
    let mut drifters: Vec<_> = world.iter::<Drifter>().map(|(id, _)| id).collect();
    let mut specks: Vec<_> = world.iter::<Speck>().map(|(id, _)| id).collect();
    let kind = dice.below(8);
    let field = dice.below(5);
    let most = [3, 60, 1500][dice.below(3)];
    for _ in 0..dice.below(most) {
        if kind < 2 {
            let mut drifter = Drifter::default();
            let mut speck = Speck::default();
            change_one_field(dice, field, &mut speck.transform, &mut speck.look);
            if dice.below(50) == 0 {
                drifter.drift.velocity = any_vector(dice);
            }
            world.spawn(drifter).unwrap();
            world.spawn(speck).unwrap();
        } else if !drifters.is_empty() {
            let drifter = drifters.swap_remove(dice.below(drifters.len()));
            let speck = specks.swap_remove(dice.below(specks.len()));
            for id in [EntityId::from(drifter), speck.into()] {
                match kind {
                    2 | 3 => world.despawn(id).unwrap(),
                    4 => world.teleport(id, any_vector(dice)).unwrap(),
                    5 => world
                        .set_flags(id, Flags::ACTIVE, dice.below(3) > 0)
                        .unwrap(),
                    _ => {}
                }
            }
            if kind > 5 {
                let mut change = |t: &mut _, l: &mut _| change_one_field(dice, field, t, l);
                (world.update(drifter, |e| change(&mut e.transform, &mut e.look))).unwrap();
                (world.update(speck, |e| change(&mut e.transform, &mut e.look))).unwrap();
            }
        }
    }
    if dice.below(12) == 0 {
        world.defragment();
    }
}

#[test]
fn buffers_equal_the_world_under_random_writes_and_random_encoder_lag() {
    for seed in 0..3 {
        let mut dice = Dice(seed);
        let mut game = Game::new();
        game.encoder.resize(0, 0);
        let mut published = Vec::new();
        let mut most_rows = 0;
        for tick in 0..120 {
            meddle(&mut game.world, &mut dice);
            game.world.step();
            // An eager request makes frames pile up unread.
            if dice.below(3) == 0 {
                game.encoder.request_frame();
            }
            if game.world.publish(&mut game.publisher) {
                published = active_rows(&game.world);
                most_rows = most_rows.max(published.len());
            }
            if dice.below(2) == 0 {
                game.encoder.render().unwrap();
                let context = format!("seed {seed}, tick {tick}");
                assert_gpu_holds(&game.encoder, published.clone(), &context);
            }
        }
        assert!(most_rows > 2048, "seed {seed} never filled a block");
    }
}

#[test]
fn a_world_whose_hooks_change_nothing_uploads_nothing() {
    let mut game = Game::new();
    let still = (0..1500).map(|_| Drifter::default());
    game.world.spawn_batch(still).unwrap();
    assert!(game.frame(8).upload_bytes > 0);
    for _ in 0..6 {
        assert_eq!(game.frame(8).upload_bytes, 0);
    }
}

#[test]
fn render_ack_clears_dirty_but_never_a_newer_write() {
    let mut game = Game::new();
    let [early, late] = [(); 2].map(|()| game.world.spawn(Speck::default()).unwrap());
    game.world.step();
    assert!(game.world.publish(&mut game.publisher));
    (game
        .world
        .update(late, |speck| speck.transform.position.x = fx!(1)))
    .unwrap();
    assert!(!game.world.publish(&mut game.publisher));
    assert!(game.is_dirty(early) && game.is_dirty(late));
    game.encoder.render().unwrap();
    game.world.publish(&mut game.publisher);
    assert!(!game.is_dirty(early) && game.is_dirty(late));
}

#[test]
fn motion_glides_but_a_teleport_and_a_reused_slot_do_not() {
    let mut game = Game::new();
    let mut red = Drifter::default();
    red.look.color = Color::rgb(255, 0, 0);
    red.drift.velocity.x = fx!(128);
    let first = game.world.spawn(red).unwrap();
    let slot = game.world.cache_index(first);
    game.frame(0);
    game.halfway().assert_at(2.0, 0.0);

    (game
        .world
        .teleport(first, Vec3::new(fx!(-4), fx!(3), fx!(0))))
    .unwrap();
    game.halfway().assert_at(0.0, 3.0);

    game.world.despawn(first).unwrap();
    game.world.step();
    red.drift.velocity = Vec3::ZERO;
    red.transform.position.x = fx!(-3);
    let second = game.world.spawn(red).unwrap();
    assert_eq!(game.world.cache_index(second), slot);
    game.encoder.set_time(game.world.tick() as f64 + 23.0);
    assert_eq!(game.frame(15).blend, 0.5);
    let picture = probe::read_picture(&game.encoder).unwrap().unwrap();
    Patch::of(&picture, RED).assert_at(-3.0, 0.0);
}
