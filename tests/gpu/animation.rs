//! Animated models, by where their red and green squares are drawn.

use serde_json::{Value, json};
use tnx::prelude::*;
use tnx::{Animator, Clip};
use tnx_render::probe;

use crate::gltf::{Gltf, unlit};
use crate::stage::{GREEN, Patch, RED, pixel_of};
use crate::studio::{Studio, light_at, v, wall};

#[entity]
#[derive(Default)]
struct Actor {
    transform: Transform,
    look: Look,
    animator: Animator,
}

fn clip(name: &str) -> Clip {
    Clip::new(name, fx!(0.125)).fading(fx!(0))
}

impl Gltf {
    /// Adds a clip of one second. Each channel is a node, a path and an accessor of evenly spaced keys.
    fn add_clip(
        &mut self,
        name: &str,
        interpolation: &str,
        keys: usize,
        channels: &[(usize, &str, usize)],
    ) {
        let input = self.floats(&Vec::from_iter(
            (0..keys).map(|key| [key as f32 / (keys - 1) as f32]),
        ));
        let samplers = channels
            .iter()
            .map(|it| json!({ "input": input, "output": it.2, "interpolation": interpolation }));
        let targets = (0..).zip(channels).map(
            |(at, it): (u32, _)| json!({ "sampler": at, "target": { "node": it.0, "path": it.1 } }),
        );
        self.add("animations", json!({ "name": name, "samplers": Value::from_iter(samplers), "channels": Value::from_iter(targets) }));
    }

    fn add_slide(&mut self, name: &str, slides: &[(usize, [[f32; 3]; 2])]) {
        let channels = Vec::from_iter(
            slides
                .iter()
                .map(|(node, keys)| (*node, "translation", self.floats(keys))),
        );
        self.add_clip(name, "LINEAR", 2, &channels);
    }
}

/// Red hips at the origin, and a green chest 3 m above those.
fn puppet() -> Gltf {
    let mut file = Gltf::new();
    let [red, green] = [[1., 0., 0.], [0., 1., 0.]].map(|color| file.add_square(unlit(color)));
    file.add(
        "nodes",
        json!({ "name": "Hips", "mesh": red, "children": [1] }),
    );
    file.add(
        "nodes",
        json!({ "name": "Chest", "mesh": green, "translation": [0, 3, 0] }),
    );
    file.add_slide("Right", &[(0, [[0., 0., 0.], [4., 0., 0.]])]);
    file.add_slide("Down", &[(0, [[0., 0., 0.], [0., -4., 0.]])]);
    file.add_slide(
        "Lean",
        &[(0, [[5., 5., 0.]; 2]), (1, [[0., 3., 0.], [-4., 3., 0.]])],
    );
    file
}

struct Set {
    studio: Studio,
    actor: Handle<Actor>,
}

impl Set {
    fn new(file: &Gltf, options: &str) -> Self {
        let mut studio = Studio::new();
        studio.write("actor.glb", &file.glb());
        let mut actor = Actor::default();
        actor.look.mesh = Mesh::model(&format!("actor.glb{options}"));
        let actor = studio.world.spawn(actor).unwrap();
        Self { studio, actor }
    }

    fn cue(&mut self, cue: impl FnOnce(&mut Animator, u64)) {
        let now = self.studio.world.tick();
        self.studio
            .world
            .update(self.actor, |actor| cue(&mut actor.animator, now))
            .unwrap();
    }

    /// The red and the green, after some ticks.
    fn after(&mut self, ticks: u32) -> [Patch; 2] {
        (1..ticks).for_each(|_| self.studio.world.step());
        let picture = self.studio.picture();
        assert!(
            self.studio.models.errors().is_empty(),
            "{:?}",
            self.studio.models.errors()
        );
        [RED, GREEN].map(|color| Patch::of(&picture, color))
    }
}

#[test]
fn each_kind_of_interpolation_moves_a_node() {
    let mut file = puppet();
    let keys = file.floats(&[[0., 0., 0.], [4., 0., 0.], [-4., 0., 0.]]);
    file.add_clip("Step", "STEP", 3, &[(0, "translation", keys)]);
    // It leaves upward at 16 m a second, and arrives at rest.
    let keys = file.floats(&[
        [0.; 3],
        [0.; 3],
        [0., 16., 0.],
        [0.; 3],
        [4., 0., 0.],
        [0.; 3],
    ]);
    file.add_clip("Spline", "CUBICSPLINE", 2, &[(0, "translation", keys)]);
    let keys = file.floats(&[[0., 0., 0., 1.], [0., 0., 0.9659258, 0.258819]]);
    file.add_clip("Turn", "LINEAR", 2, &[(0, "rotation", keys)]);
    let mut set = Set::new(&file, "");
    set.after(1)[1].assert_at(0.0, 3.0);
    let turned = 37.5_f64.to_radians();
    for (name, ticks, [x, y]) in [
        ("Right", 16, [1.0, 3.0]),
        ("Right", 112, [3.0, 3.0]),
        ("Step", 24, [0.0, 3.0]),
        ("Step", 40, [4.0, 3.0]),
        ("Spline", 16, [0.625, 5.25]),
        ("Turn", 16, [-3.0 * turned.sin(), 3.0 * turned.cos()]),
        ("Missing", 16, [0.0, 3.0]),
    ] {
        set.cue(|it, now| it.restart(clip(name), now));
        set.after(ticks)[1].assert_at(x, y);
    }
}

#[test]
fn clips_fade_blend_layer_stop_and_roll_back() {
    let mut set = Set::new(&puppet(), "");
    set.cue(|it, now| it.play(clip("Right").once(), now));
    set.after(100)[0].assert_at(4.0, 0.0);
    set.cue(|it, now| it.play(clip("Down").fading(fx!(0.125)), now));
    set.after(32)[0].assert_at(2.0, -1.0);
    set.cue(|it, now| it.blend(clip("Right"), clip("Down"), fx!(0.25), now));
    set.after(32)[0].assert_at(1.5, -0.5);
    set.cue(|it, now| it.set_speed(fx!(-0.5), now));
    set.after(32)[0].assert_at(0.75, -0.25);
    set.cue(|it, now| {
        it.set_speed(fx!(1), now);
        it.restart(clip("Right"), now);
        it.play_layer(clip("Lean").once(), now);
    });
    let [hips, chest] = set.after(48);
    hips.assert_at(3.0, 0.0);
    chest.assert_at(0.0, 3.0);
    set.after(32)[1].assert_at(1.0, 3.0);

    let tick = set.studio.world.tick();
    set.after(8);
    set.cue(|it, now| it.play(clip("Right").in_place(), now));
    set.after(32)[0].assert_at(0.0, 0.0);
    set.studio.world.rollback_to(tick).unwrap();
    set.after(16)[0].assert_at(2.0, 0.0);
}

#[test]
fn a_skin_bends_between_its_joints_and_a_morph_adds_to_that() {
    let mut file = Gltf::square(unlit([1., 0., 0.]));
    // Its left side follows a still joint, and its right side that and a moving one equally.
    file.set_attribute(0, "JOINTS_0", &[[0., 1., 0., 0.]; 4]);
    file.set_attribute(
        0,
        "WEIGHTS_0",
        &[
            [1., 0., 0., 0.],
            [1., 0., 0., 0.],
            [0.5, 0.5, 0., 0.],
            [0.5, 0.5, 0., 0.],
        ],
    );
    let raised = file.floats(&[[0., 4., 0.], [0.; 3], [0.; 3], [0., 4., 0.]]);
    file.json["meshes"][0]["primitives"][0]["targets"] = json!([{}, { "POSITION": raised }]);
    file.json["meshes"][0]["weights"] = json!([0, 0.25]);
    // A skinned mesh's own place does not count.
    file.json["nodes"][0] = json!({ "mesh": 0, "skin": 0, "translation": [9, 9, 9] });
    file.add(
        "nodes",
        json!({ "translation": [-2, 0, 0], "children": [2] }),
    );
    file.add("nodes", json!({ "translation": [1, 0, 0] }));
    let bind = |x: f32| {
        [
            1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, 0., 0., 1.,
        ]
    };
    let binds = file.floats(&[bind(0.), bind(-1.)]);
    file.add(
        "skins",
        json!({ "joints": [1, 2], "inverseBindMatrices": binds }),
    );
    let keys = [
        file.floats(&[[1., 0., 0.], [9., 0., 0.]]),
        file.floats(&[[0.], [0.], [0.], [1.]]),
    ];
    file.add_clip(
        "Grow",
        "LINEAR",
        2,
        &[(2, "translation", keys[0]), (0, "weights", keys[1])],
    );
    let mut set = Set::new(&file, "");
    set.after(1)[0].assert_at(-2.0, 0.5);
    set.cue(|it, now| it.play(clip("Grow").once(), now));
    set.after(32)[0].assert_at(-1.0, 1.0);
    set.after(32)[0].assert_at(0.0, 2.0);
}

#[test]
fn nodes_hide_and_another_model_follows_a_joint() {
    let mut set = Set::new(&puppet(), "?hide=Hips&Chest=torch.glb");
    let mut torch = Gltf::square(unlit([0., 1., 0.]));
    torch.json["nodes"][0]["translation"] = json!([0, 2, 0]);
    set.studio.write("torch.glb", &torch.glb());
    set.cue(|it, now| it.play(clip("Right"), now));
    let [hips, torch] = set.after(32);
    assert_eq!(hips.pixels, 0);
    torch.assert_at(2.0, 5.0);

    for (options, cause) in [
        ("?hide=Cape", "no node \"Cape\""),
        ("?Hips=none.glb", "none.glb"),
        ("?hide", "NODE=MODEL"),
    ] {
        let error = set
            .studio
            .models
            .folder()
            .load(&format!("actor.glb{options}"), &mut Default::default());
        assert!(error.unwrap_err().to_string().contains(cause), "{options}");
    }
}

#[test]
fn shadows_bounds_and_picks_follow_the_pose() {
    let mut file = puppet();
    file.add_slide("Far", &[(0, [[60., 0., 3.]; 2])]);
    let mut set = Set::new(&file, "");
    set.studio
        .world
        .update(set.actor, |it| it.transform.position.x = fx!(-60))
        .unwrap();
    set.studio.add(wall());
    set.studio.sun_from(v(1., 0., 1.));
    set.cue(|it, now| it.play(clip("Far"), now));
    let picture = set.studio.picture();
    assert!(light_at(&picture, -3.0, 0.0) < 0.02 && light_at(&picture, 3.0, 0.0) > 0.2);
    let view = set.studio.show(&[])[0];
    let picked = view.pick(
        &set.studio.world,
        &set.studio.models,
        pixel_of(0.0, 0.0).map(|at| at as f32),
    );
    assert_eq!(picked.unwrap().entity, set.actor);
}

#[test]
fn a_playing_clip_uploads_nothing_and_a_new_one_only_its_own_entity() {
    let mut set = Set::new(&puppet(), "");
    set.cue(|it, now| it.play(clip("Right"), now));
    let actor = set.studio.world.get(set.actor).unwrap();
    let crowd = set.studio.world.spawn_batch([actor; 999]).unwrap();
    let mut bytes = |walks: bool, cues: bool| {
        let frames = (0..12).map(|frame| {
            for actor in crowd.iter().filter(|_| walks) {
                set.studio
                    .world
                    .update(*actor, |it| it.transform.position.x += fx!(0.01))
                    .unwrap();
            }
            if cues {
                set.cue(|it, now| it.restart(clip(["Right", "Down"][frame % 2]), now));
            }
            set.studio.frame().upload_bytes
        });
        frames.collect::<Vec<_>>()[11]
    };
    assert_eq!([bytes(false, false), bytes(true, false)], [0, 4096]);
    assert!((4097..4200).contains(&bytes(true, true)));
}

#[test]
fn a_far_character_has_a_dozen_triangles_and_keeps_its_colour_and_its_pose() {
    let mut file = Gltf::new();
    let point = |at: u16| {
        let [around, down] =
            [f32::from(at % 25) * 15.0, f32::from(at / 25) * 15.0].map(f32::to_radians);
        [
            down.sin() * around.cos(),
            down.cos(),
            down.sin() * around.sin(),
        ]
    };
    let points = Vec::from_iter((0..25 * 13).map(point));
    let quads = (0..25 * 12).filter(|at| at % 25 != 24);
    let indices =
        Vec::from_iter(quads.flat_map(|at| [at, at + 1, at + 25, at + 1, at + 26, at + 25]));
    // A green ball is hidden inside a red one.
    let [red, green] =
        [[1., 0., 0.], [0., 1., 0.]].map(|color| file.add_mesh(&points, &indices, unlit(color)));
    file.add("nodes", json!({ "mesh": red, "children": [1] }));
    file.add("nodes", json!({ "mesh": green, "scale": [0.9, 0.9, 0.9] }));
    file.add_slide("Right", &[(0, [[0., 0., 0.], [4., 0., 0.]])]);
    let mut set = Set::new(&file, "");
    set.cue(|it, now| it.play(clip("Right").once(), now));
    let mut levels = Vec::new();
    for scale in [1.0_f32, 0.5] {
        set.studio
            .world
            .update(set.actor, |it| it.look.scale = v(scale, scale, scale))
            .unwrap();
        let [red, green] = set.after(64);
        red.assert_at(4.0 * f64::from(scale), 0.0);
        let area = std::f32::consts::PI * (scale * 5.8).powi(2);
        assert!(
            green.pixels == 0 && (0.7..1.6).contains(&(red.pixels as f32 / area)),
            "{red:?} {area}"
        );
        let counts = probe::read_visible_counts(&set.studio.encoder).unwrap()[0].1;
        levels.extend(counts.iter().position(|count| *count == 1));
    }
    let mut model = set
        .studio
        .models
        .folder()
        .load("actor.glb", &mut Default::default())
        .unwrap();
    model.add_far_levels(|_, _| [1.0; 4].into());
    assert!(0 < levels[0] && levels[0] < levels[1] && levels[1] == model.levels.len() - 1);
    assert!(model.levels[levels[1]].parts[0].indices.len() <= 3 * 16);
}

#[test]
fn a_file_gives_lengths_marks_and_root_motion_and_names_its_faults() {
    let studio = Studio::new();
    let mut file = puppet();
    file.json["animations"][0]["extras"] = json!({ "marks": { "step": 0.25 } });
    let load = |file: &Gltf| {
        studio.write("actor.glb", &file.glb());
        tnx::load_clips(studio.folder.path(), "actor.glb")
    };
    let clips = load(&file).unwrap();
    let [right, down] = ["Right", "Down"].map(|name| clips.get(name).unwrap());
    assert_eq!(
        (right.length, right.velocity, down.velocity),
        (fx!(1), Vec3::X * 4, Vec3::ZERO)
    );
    assert_eq!(clips.mark("Right", "step").unwrap(), fx!(0.25));
    assert!(
        clips
            .get("Run")
            .unwrap_err()
            .to_string()
            .contains(r#"["Down", "Lean", "Right"]"#)
    );

    let [backward, broken, short] = [
        file.floats(&[[1.], [0.]]),
        file.floats(&[[f32::NAN; 3]; 2]),
        file.floats(&[[0.; 3]]),
    ];
    for (place, value, cause) in [
        ("/samplers/0/input", backward, "must rise"),
        ("/samplers/0/output", broken, "not a number"),
        ("/samplers/0/output", short, "1 values for 2 times"),
        ("/channels/0/sampler", 7, "sampler 7"),
        ("/channels/0/target/node", 7, "node 7"),
    ] {
        let mut file = file.clone();
        *file.json["animations"][0].pointer_mut(place).unwrap() = value.into();
        let error = load(&file).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("Right"), "{error}");
    }
}
