//! The crowds of `draw`, in Bevy. Its main world runs beside its renderer, as tnx's Brain does beside the Encoder.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::camera::visibility::NoCpuCulling;
use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
// The derives look for this name.
use bevy::ecs as bevy_ecs;
use bevy::gltf::{GltfPlugin, GltfSkinnedMeshBoundsPolicy};
use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster, cluster::ClusterConfig};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::occlusion_culling::OcclusionCulling;
use bevy::render::render_resource::{
    Extent3d, PollType, TextureDimension, TextureFormat, TextureUsages,
};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::screenshot::{Screenshot, save_to_disk};
use bevy::render::{Render, RenderApp, RenderPlugin, RenderSystems};
use bevy::window::ExitCondition;
use serde_json::json;

use crate::measure::{Report, median, rounded, seconds};

/// What both engines draw.
pub struct Crowd<'a> {
    pub count: i32,
    /// The folder, the model with its options, and the clip. Without them it is of cubes.
    pub model: Option<(&'a Path, &'a str, &'a str)>,
    pub picture: &'a Path,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Setting {
    Default,
    OneCluster,
    GpuCulling,
    OcclusionCulling,
}

/// Each is tried, and the quickest counts.
const SETTINGS: [Setting; 4] = [
    Setting::Default,
    Setting::OneCluster,
    Setting::GpuCulling,
    Setting::OcclusionCulling,
];

/// The median frame with each of [`SETTINGS`], and the least as `frame_ms`.
pub fn measure(crowd: &Crowd<'_>, frames: u64) -> Report {
    let times = SETTINGS.map(|setting| (format!("{setting:?}"), frame_ms(crowd, frames, setting)));
    let best = times.iter().map(|(_, ms)| *ms).fold(f64::MAX, f64::min);
    let times = times.into_iter().chain([("frame_ms".to_owned(), best)]);
    Report::from_iter(times.map(|(name, ms)| (name, json!(rounded(ms)))))
}

#[derive(Component)]
struct Walker;

fn walk(mut walkers: Query<&mut Transform, With<Walker>>) {
    walkers
        .par_iter_mut()
        .for_each(|mut it| it.translation.z += 8.0 / 512.0);
}

fn finish_frame(device: Res<RenderDevice>) {
    device.poll(PollType::wait_indefinitely()).unwrap();
}

fn app(folder: &Path) -> App {
    let mut app = App::new();
    let mut plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .set(AssetPlugin {
            file_path: std::path::absolute(folder).unwrap().display().to_string(),
            ..default()
        })
        .set(GltfPlugin {
            skinned_mesh_bounds_policy: GltfSkinnedMeshBoundsPolicy::BindPose,
            ..default()
        })
        .set(LogPlugin {
            level: Level::WARN,
            ..default()
        });
    // A process has one logger.
    static HAS_LOGGER: AtomicBool = AtomicBool::new(false);
    if HAS_LOGGER.swap(true, Relaxed) {
        plugins = plugins.disable::<LogPlugin>();
    }
    app.add_plugins(plugins)
        .insert_resource(StaticTransformOptimizations::Disabled)
        .add_systems(Update, walk);
    (app.sub_app_mut(RenderApp)).add_systems(Render, finish_frame.in_set(RenderSystems::Cleanup));
    app.finish();
    app.cleanup();
    app
}

/// The model less its hidden nodes, and a graph of its one clip.
fn load(
    app: &mut App,
    model: &str,
    clip: &str,
) -> (Handle<WorldAsset>, AnimationGraphHandle, AnimationNodeIndex) {
    let (file, hidden) = model.split_once("?hide=").unwrap_or((model, ""));
    let server = app.world().resource::<AssetServer>().clone();
    let gltf: Handle<Gltf> = server.load(file.to_owned());
    while !server.is_loaded_with_dependencies(&gltf) {
        assert!(
            !server.load_state(&gltf).is_failed(),
            "Bevy cannot load {file}"
        );
        app.update();
    }
    let world = app.world_mut();
    let gltf = world.resource::<Assets<Gltf>>().get(&gltf).unwrap();
    let scene = gltf.scenes[0].clone();
    let (graph, node) = AnimationGraph::from_clip(gltf.named_animations[clip].clone());
    let graph = AnimationGraphHandle(world.add_asset(graph));
    let mut scenes = world.resource_mut::<Assets<WorldAsset>>();
    let nodes = &mut scenes.get_mut(&scene).unwrap().into_inner().world;
    let mut names = nodes.query::<(Entity, &Name)>();
    let named = names
        .iter(nodes)
        .filter(|(_, name)| hidden.split(',').any(|it| it == name.as_str()));
    for node in Vec::from_iter(named.map(|(node, _)| node)) {
        nodes.despawn(node);
    }
    (scene, graph, node)
}

/// Adds the ground, the sun and the camera, and returns the picture.
fn add_stage(world: &mut World, setting: Setting) -> Handle<Image> {
    let size = Extent3d {
        width: 1920,
        height: 1080,
        ..default()
    };
    let format = TextureFormat::Rgba8UnormSrgb;
    let mut picture = Image::new_uninit(
        size,
        TextureDimension::D2,
        format,
        RenderAssetUsages::RENDER_WORLD,
    );
    picture.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
    let picture = world.add_asset(picture);
    let mut camera = world.spawn((
        Camera3d::default(),
        RenderTarget::from(picture.clone()),
        Transform::from_xyz(0.0, 12.0, 22.0).looking_at(Vec3::Z * -30.0, Vec3::Y),
        (Tonemapping::Reinhard, DebandDither::Disabled),
    ));
    match setting {
        Setting::Default => &mut camera,
        Setting::OneCluster => camera.insert(ClusterConfig::Single),
        Setting::GpuCulling => camera.insert(NoCpuCulling),
        Setting::OcclusionCulling => camera.insert((NoCpuCulling, DepthPrepass, OcclusionCulling)),
    };
    world.spawn((
        DirectionalLight {
            shadow_maps_enabled: true,
            illuminance: 3000.0,
            ..default()
        },
        Transform::default().looking_to(-Vec3::new(-0.45, 0.75, 0.48), Vec3::Y),
        CascadeShadowConfigBuilder {
            maximum_distance: 160.0,
            ..default()
        }
        .build(),
    ));
    let ground = Mesh3d(world.add_asset(Plane3d::default().mesh().size(4000.0, 4000.0)));
    let grass =
        MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::srgb_u8(0x4f, 0x7a, 0x36)));
    world.spawn((ground, grass, NotShadowCaster));
    picture
}

fn frame_ms(crowd: &Crowd<'_>, frames: u64, setting: Setting) -> f64 {
    let mut app = app(crowd.model.map_or(Path::new("."), |(folder, ..)| folder));
    let side = crowd.count.isqrt();
    let places = (0..crowd.count)
        .map(|at| Transform::from_xyz((at % side * 2 - side) as f32, 0.0, (at / side * -2) as f32));
    if let Some((_, model, clip)) = crowd.model {
        let (scene, graph, node) = load(&mut app, model, clip);
        app.world_mut()
            .spawn_batch(places.map(|place| (Walker, place, WorldAssetRoot(scene.clone()))));
        app.update();
        let world = app.world_mut();
        let players = Vec::from_iter(
            world
                .query_filtered::<Entity, With<AnimationPlayer>>()
                .iter(world),
        );
        assert_eq!(players.len(), crowd.count as usize);
        for (at, entity) in players.into_iter().enumerate() {
            let mut player = AnimationPlayer::default();
            player
                .play(node)
                .repeat()
                .seek_to((at as f32 * 0.618).fract());
            world.entity_mut(entity).insert((player, graph.clone()));
        }
    } else {
        let world = app.world_mut();
        let mesh = Mesh3d(world.add_asset(Cuboid::default()));
        let paint = MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::WHITE));
        let lifted = places.map(|place| place.with_translation(place.translation.with_y(0.5)));
        world.spawn_batch(lifted.map(|place| (Walker, place, mesh.clone(), paint.clone())));
    }
    let world = app.world_mut();
    if matches!(setting, Setting::GpuCulling | Setting::OcclusionCulling) {
        for mesh in Vec::from_iter(world.query_filtered::<Entity, With<Mesh3d>>().iter(world)) {
            world.entity_mut(mesh).insert(NoCpuCulling);
        }
    }
    let picture = add_stage(world, setting);
    (0..4).for_each(|_| app.update());
    let file = crowd.picture.with_extension(format!("{setting:?}.png"));
    let _ = std::fs::remove_file(&file);
    app.world_mut()
        .spawn(Screenshot::image(picture))
        .observe(save_to_disk(file.clone()));
    (0..5).for_each(|_| app.update());
    // After an error Bevy runs on, and draws nothing.
    assert!(file.exists(), "Bevy has made no picture");
    median(
        (0..frames)
            .map(|_| seconds(|| app.update()) * 1e3)
            .collect(),
    )
}
