//! Whole frames on the GPU, off screen at 1920 x 1080, with shadows.

use std::path::PathBuf;

use serde_json::{Value, json};
use tnx::host::{Host, Pool};
use tnx::prelude::*;
use tnx::{Animator, Clip, Particles, publish};
use tnx_model::Folder;
use tnx_render::{Encoder, Models, PASS_NAMES, probe};

use super::{SOLDIERS, bevy_draw, soak};
use crate::measure::{Report, median, rounded, seconds, setting};

#[entity]
#[derive(Default)]
struct Walker {
    transform: Transform,
    look: Look,
    animator: Animator,
}

#[entity]
impl Walker {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position.z += fx!(1) * tick.dt();
    }
}

fn assets() -> PathBuf {
    std::env::var_os("TNX_ASSETS").map_or("examples/battle/assets".into(), Into::into)
}

fn picture(name: &str) -> PathBuf {
    let folder = std::env::var_os("TNX_PICTURES").map_or_else(std::env::temp_dir, Into::into);
    folder.join(format!("tnx-{name}.png"))
}

fn folder() -> Folder {
    Folder::new(assets())
        .embedding(
            "soldier.glb",
            include_bytes!("../../../examples/battle/assets/soldier.glb"),
        )
        .embedding(
            "rider.glb",
            include_bytes!("../../../examples/battle/assets/rider.glb"),
        )
        .embedding(
            "water.wgsl",
            include_bytes!("../../../examples/battle/assets/water.wgsl"),
        )
        .embedding(
            "hero.glb",
            include_bytes!("../../../examples/battle/assets/hero.glb"),
        )
}

/// Walkers in a square, 2 m apart, each at its own point in its clip.
fn crowd(count: i32, mesh: Mesh, clip: Clip) -> World {
    let mut world = World::builder()
        .capacity(count as usize + 1)
        .build()
        .unwrap();
    let side = count.isqrt();
    let mut rng = Rng::new(1);
    let walkers = (0..count).map(|at| {
        let mut walker = Walker::default();
        walker.transform.position = Vec3::X * (at % side * 2 - side) - Vec3::Z * (at / side * 2);
        walker.transform.position.y = if mesh.is_model() { fx!(0) } else { fx!(0.5) };
        walker.look.mesh = mesh;
        walker.animator.play(clip, 0);
        walker.animator.seek(rng.range(fx!(0), fx!(1)), 0);
        walker
    });
    world.spawn_batch(walkers).unwrap();
    let mut ground = Walker::default();
    (ground.look.mesh, ground.look.scale) = (Mesh::Plane, Vec3::splat(fx!(4000)));
    ground.look.color = Color::hex(0x4f7a36);
    world.spawn(ground).unwrap();
    world
}

/// The median frame: the longer of the Brain's eight ticks and its publishing, and of the Encoder's work until the
/// GPU has finished. In a game the two run side by side.
fn measure(name: &str, mut world: World, mut step: impl FnMut(&mut World)) -> Value {
    let (mut publisher, subscriber) = publish::channel();
    let mut encoder = Encoder::offscreen(1920, 1080, subscriber, Pool::new(2).unwrap()).unwrap();
    let models = Models::new(folder());
    encoder.set_models(models.clone());
    encoder.set_camera(Camera::looking_at(
        Vec3::Y * 12 + Vec3::Z * 22,
        Vec3::Z * -30,
    ));
    let [mut brain, mut times, mut bytes] = [const { Vec::new() }; 3];
    let mut passes = None;
    for frame in 0..12 + setting("TNX_FRAMES", 60) {
        brain.push(
            1e3 * seconds(|| {
                (0..8).for_each(|_| step(&mut world));
                world.scalar_update();
                encoder.request_frame();
                world.publish(&mut publisher);
            }),
        );
        if frame == 1 {
            // It waits for the models.
            encoder.screenshot(picture(name)).unwrap();
        }
        let took = seconds(|| {
            let stats = encoder.render().unwrap();
            probe::finish(&encoder).unwrap();
            bytes.push(stats.upload_bytes as f64);
            passes = stats.pass_ms;
        });
        times.push(took * 1e3);
    }
    assert!(models.errors().is_empty(), "{:?}", models.errors());
    let passes = PASS_NAMES.iter().zip(passes.unwrap_or_default());
    let levels = probe::read_visible_counts(&encoder)
        .unwrap()
        .into_iter()
        .map(|(_, levels)| levels);
    let [brain, encoding] = [brain, times].map(|mut all| rounded(median(all.split_off(12))));
    json!({
        "device": probe::adapter_name(&encoder),
        "frame_ms": brain.max(encoding),
        "brain_ms": brain,
        "upload_bytes": median(bytes.split_off(12)),
        "pass_ms": Report::from_iter(passes.map(|(name, ms)| (name.to_string(), json!(rounded(ms.into()))))),
        "in_sight_by_level": levels.max_by_key(|levels| levels.iter().sum::<u32>()),
    })
}

pub fn run() -> Report {
    let name = std::env::var("TNX_MODEL").unwrap_or("soldier.glb?hide=Bow".to_owned());
    let clip_name = std::env::var("TNX_CLIP").unwrap_or("Walk".to_owned());
    let model = Mesh::model(&name);
    let clip = folder().clips(&name).unwrap().get(&clip_name).unwrap();
    let scenes = [
        ("cubes", 100_000, Mesh::Cube, Clip::default()),
        ("crowd", 100_000, model, clip),
        ("still", 100_000, model, Clip::default()),
        ("skinned", 10_000, model, clip),
    ];
    let mut report = Report::new();
    for (name, count, mesh, clip) in scenes {
        report.insert(
            name.to_owned(),
            measure(name, crowd(count, mesh, clip), World::step),
        );
    }
    let mut sparks = crowd(1, Mesh::Cube, Clip::default());
    let fountain = Particles {
        count: 1_000_000,
        life: fx!(4),
        scatter: fx!(30),
        velocity: Vec3::Y * 10,
        ..Particles::at(Vec3::Z * -40)
    };
    sparks.burst(fountain).unwrap();
    (0..256).for_each(|_| sparks.step());
    report.insert("sparks".to_owned(), measure("sparks", sparks, World::step));
    let mut battle = soak::world(SOLDIERS, 2);
    let mut bots = soak::bots();
    let mut step = |world: &mut World| {
        bots(world);
        world.step();
    };
    (0..8000).for_each(|_| step(&mut battle));
    report.insert("battle".to_owned(), measure("battle", battle, step));

    let assets = assets();
    let peers = [
        ("bevy_cubes", 100_000, None, 60),
        (
            "bevy_skinned",
            10_000,
            Some((&*assets, &*name, &*clip_name)),
            9,
        ),
    ];
    for (name, count, model, frames) in peers {
        let crowd = bevy_draw::Crowd {
            count,
            model,
            picture: &picture(name),
        };
        report.insert(name.to_owned(), bevy_draw::measure(&crowd, frames).into());
    }

    let figure = |scene: &str, key: &str| report[scene][key].as_f64().unwrap();
    let figures = [
        (
            "cubes_speedup_vs_bevy",
            figure("bevy_cubes", "frame_ms") / figure("cubes", "frame_ms"),
        ),
        (
            "skinned_speedup_vs_bevy",
            figure("bevy_skinned", "frame_ms") / figure("skinned", "frame_ms"),
        ),
        (
            "crowd_vs_cubes",
            figure("crowd", "frame_ms") / figure("cubes", "frame_ms"),
        ),
        ("battle_frame_ms", figure("battle", "frame_ms")),
        (
            "animated_upload_vs_still",
            figure("crowd", "upload_bytes") / figure("still", "upload_bytes"),
        ),
    ];
    report.extend(figures.map(|(name, figure)| (name.to_owned(), json!(rounded(figure)))));
    report
}
