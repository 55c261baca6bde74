//! What a glTF file looks like once it is drawn.

use std::time::{Duration, Instant};

use image::RgbaImage;
use serde_json::json;
use tnx::prelude::*;
use tnx_render::probe;

use crate::gltf::{Gltf, png, unlit, unlit_texture};
use crate::studio::{Prop, Studio, assert_close, light_at, model, prop, rgb_at, v, wall};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const NOTHING: [u8; 3] = [0; 3];
const GREY: [u8; 3] = [30, 128, 200];

pub const TEXELS: [[u8; 4]; 4] = [
    [255, 0, 0, 255],
    [0, 255, 0, 255],
    [0, 0, 255, 255],
    [30, 128, 200, 255],
];

/// Top left, top right, bottom left and bottom right.
pub fn quarters(picture: &RgbaImage) -> [[u8; 3]; 4] {
    [(-1.0, 1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|(x, y)| rgb_at(picture, x, y))
}

fn is_placeholder(picture: &RgbaImage) -> bool {
    quarters(picture) == [[255, 0, 255], NOTHING, NOTHING, [255, 0, 255]]
}

impl Studio {
    /// Draws `file` under a name that its bytes decide.
    pub fn picture_of_file(&mut self, file: &Gltf) -> RgbaImage {
        let name = format!("{:x}.glb", xxhash_rust::xxh3::xxh3_64(&file.glb()));
        self.write(&name, &file.glb());
        let picture = self.picture_of([model(&name)]);
        assert!(
            self.models.errors().is_empty(),
            "{:?}",
            self.models.errors()
        );
        picture
    }

    pub fn wait_for(&mut self, what: &str, holds: impl Fn(&RgbaImage) -> bool) {
        let start = Instant::now();
        while !holds(&self.picture()) {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "never saw {what}"
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

#[test]
fn a_texture_is_upright_and_keeps_its_srgb_bytes_from_a_glb_or_from_separate_files() {
    let mut studio = Studio::new();
    let mut file = Gltf::square(unlit_texture()).with_texture(2, &TEXELS);
    let packed = studio.picture_of_file(&file);
    assert_eq!(quarters(&packed), [RED, GREEN, BLUE, GREY]);
    assert_eq!(
        [3.8, 4.3].map(|x| rgb_at(&packed, x, 1.0)),
        [GREEN, NOTHING]
    );

    file.json["images"][0] = json!({ "uri": "../shared/four%20texels.png" });
    studio.write("shared/four texels.png", &png(2, &TEXELS));
    studio.write("props/square.bin", &file.buffer);
    studio.write("props/square.gltf", &file.text(Some("square.bin")));
    assert!(studio.picture_of([model("props/square.gltf")]) == packed);
}

#[test]
fn texture_transforms_second_coordinates_vertex_colours_and_the_tint_all_apply() {
    let mut studio = Studio::new();
    let mut turned = |transform| {
        let mut file = Gltf::square(unlit_texture()).with_texture(2, &TEXELS);
        file.set_attribute(0, "TEXCOORD_1", &[[0.75, 0.25]; 4]);
        let info = &mut file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"];
        info["extensions"] = json!({ "KHR_texture_transform": transform });
        quarters(&studio.picture_of_file(&file))
    };
    assert_eq!(
        turned(json!({ "offset": [0.5, 0] })),
        [GREEN, RED, GREY, BLUE]
    );
    assert_eq!(
        turned(json!({ "rotation": std::f32::consts::FRAC_PI_2 })),
        [BLUE, RED, GREY, GREEN]
    );
    assert_eq!(turned(json!({ "texCoord": 1 })), [GREEN; 4]);

    let mut file = Gltf::square(unlit([1.0, 0.8, 1.0]));
    file.set_attribute(0, "COLOR_0", &[[1.0, 0.5, 0.0]; 4]);
    studio.write("tinted.glb", &file.glb());
    let mut tinted = model("tinted.glb");
    tinted.look.color = Color::hex(0x00bcff);
    let picture = studio.picture_of([tinted]);
    assert_close(light_at(&picture, 0.0, 0.0), 0.8 * 0.5 * 0.503, 0.005);
    assert!(matches!(rgb_at(&picture, 0.0, 0.0), [0, _, 0]));
}

#[test]
fn a_fine_pattern_far_away_is_the_mean_of_its_light() {
    let check = |at: usize| {
        if (at / 256 + at).is_multiple_of(2) {
            [255; 4]
        } else {
            [0, 0, 0, 255]
        }
    };
    let checks: Vec<_> = (0..256 * 256).map(check).collect();
    let picture =
        Studio::new().picture_of_file(&Gltf::square(unlit_texture()).with_texture(256, &checks));
    (-3..=3).for_each(|x| assert_close(light_at(&picture, x.into(), 1.0), 0.5, 0.01));
}

#[test]
fn nodes_stand_where_their_parents_put_them_and_a_named_one_stands_alone() {
    let mut studio = Studio::new();
    let mut file = Gltf::new();
    let [red, green, blue] =
        [[1., 0., 0.], [0., 1., 0.], [0., 0., 1.]].map(|color| file.add_square(unlit(color)));
    let mirrored = [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -4, 0, 1];
    let quarter_turn = [0.0, 0.0, 0.5_f32.sqrt(), 0.5_f32.sqrt()];
    file.json["nodes"] = json!([
        { "children": [1], "translation": [-1, 0, 0], "scale": [0.25, 0.25, 0.25] },
        { "name": "Arm", "mesh": red, "children": [2, 3], "rotation": quarter_turn },
        { "mesh": green, "translation": [4, 0, 0] },
        { "mesh": blue, "matrix": mirrored },
        { "mesh": red, "translation": [0, 0, 1] },
    ]);
    file.json["scenes"] = json!([{ "nodes": [4] }, { "nodes": [0] }]);
    file.json["scene"] = json!(1);
    studio.write("tree.glb", &file.glb());
    for (name, x) in [("tree.glb", -4.0), ("tree.glb#Arm", 0.0)] {
        let picture = studio.picture_of([model(name)]);
        let places = [
            (x, 0.0),
            (x, 4.0),
            (x + 4.0, 0.0),
            (x + 2.0, 0.0),
            (x, -4.0),
        ];
        assert_eq!(
            places.map(|(x, y)| rgb_at(&picture, x, y)),
            [RED, GREEN, BLUE, NOTHING, NOTHING]
        );
    }
}

#[test]
fn each_texture_of_a_material_has_its_effect_on_the_light() {
    let mut studio = Studio::new();
    let mut halves = |key: &str, texels: [[u8; 4]; 2], light: &dyn Fn(&mut Studio)| {
        let mut material = json!({ "pbrMetallicRoughness": { "metallicFactor": 0 } });
        match key {
            "metallic" => {
                material["pbrMetallicRoughness"] =
                    json!({ "metallicRoughnessTexture": { "index": 0 } })
            }
            _ => material[key] = json!({ "index": 0 }),
        }
        if key == "emissiveTexture" {
            material["emissiveFactor"] = json!([0, 0.25, 0]);
            material["extensions"] =
                json!({ "KHR_materials_emissive_strength": { "emissiveStrength": 2 } });
        }
        light(&mut studio);
        let picture = studio.picture_of_file(&Gltf::square(material).with_texture(2, &texels));
        [-2.0, 2.0].map(|x| light_at(&picture, x, 0.0))
    };
    let assert_halves = |found: [f64; 2], expected: [f64; 2]| {
        (0..2).for_each(|half| assert_close(found[half], expected[half], 0.025));
    };
    let black = [0, 0, 0, 255];
    let white = [255; 4];
    assert_halves(
        halves("emissiveTexture", [black, white], &|_| ()),
        [0.0, 0.5],
    );

    // Tilted 45 degrees toward the sun, and then away from it.
    let right = [218, 128, 218, 255];
    let left = [37, 128, 218, 255];
    let up = [128, 218, 218, 255];
    let down = [128, 37, 218, 255];
    let from_right = |studio: &mut Studio| studio.sun_from(v(1., 0., 1.));
    assert_halves(
        halves("normalTexture", [right, left], &from_right),
        [0.5, 0.0],
    );
    let from_above = |studio: &mut Studio| studio.sun_from(v(0., 1., 1.));
    assert_halves(halves("normalTexture", [up, down], &from_above), [0.5, 0.0]);

    let matt = [0, 255, 0, 255];
    let mirror = [0, 0, 255, 255];
    assert_halves(
        halves("metallic", [matt, mirror], &from_above),
        [0.355, 0.0],
    );
    let overcast = |studio: &mut Studio| {
        studio.weather(|now| (now.sun.brightness, now.sky.ambient) = (fx!(0), Color::WHITE));
    };
    assert_halves(
        halves("occlusionTexture", [white, black], &overcast),
        [0.68, 0.0],
    );
}

#[test]
fn a_mask_cuts_holes_that_the_sun_shines_through_and_a_blend_shows_what_is_behind() {
    let mut studio = Studio::new();
    studio.add(wall());
    studio.sun_from(v(0., 1., 1.));
    let lit = light_at(&studio.picture(), 0.0, 0.0);
    for (mode, seen, shadows) in [
        ("OPAQUE", [0.0, 0.0], [0.0, 0.0]),
        ("MASK", [1.0, 0.0], [1.0, 0.0]),
        ("BLEND", [0.75, 0.25], [1.0, 1.0]),
    ] {
        let mut file =
            Gltf::square(unlit_texture()).with_texture(2, &[[0, 0, 0, 64], [0, 0, 0, 191]]);
        file.json["materials"][0]["alphaMode"] = json!(mode);
        file.json["nodes"][0] =
            json!({ "mesh": 0, "translation": [0, 0.5, 1.5], "scale": [1, 0.25, 1] });
        let picture = studio.picture_of_file(&file);
        for (half, x) in [-2.0, 2.0].into_iter().enumerate() {
            assert_close(light_at(&picture, x, 2.9), lit * seen[half], 0.02);
            assert_close(light_at(&picture, x, -4.0), lit * shadows[half], 0.02);
        }
    }
}

#[test]
fn the_back_of_a_surface_is_drawn_and_lit_only_if_it_is_double_sided() {
    let mut studio = Studio::new();
    studio.sun_from(v(0., 0., 1.));
    for (is_double_sided, light) in [(false, 0.0), (true, 0.5)] {
        let material = json!({ "doubleSided": is_double_sided, "pbrMetallicRoughness": { "metallicFactor": 0 } });
        let mut file = Gltf::square(material);
        file.json["nodes"][0]["rotation"] = json!([0, 1, 0, 0]);
        assert_close(
            light_at(&studio.picture_of_file(&file), 0.0, 0.0),
            light,
            0.02,
        );
    }
}

#[test]
fn each_entity_gets_the_level_of_detail_for_its_size_on_screen() {
    let mut studio = Studio::new();
    let mut file = Gltf::new();
    for (name, color) in [
        ("Tree_LOD1", [0., 1., 0.]),
        ("Tree_LOD0", [1., 0., 0.]),
        ("Tree_LOD2", [0., 0., 1.]),
    ] {
        let mesh = file.add_square(unlit(color));
        file.add("nodes", json!({ "name": name, "mesh": mesh }));
    }
    studio.write("tree.glb", &file.glb());
    // The bounding spheres are 246, 98 and 33 pixels across.
    for (scale, color) in [(15.0, RED), (6.0, GREEN), (2.0, BLUE)] {
        let tree = prop(
            Mesh::model("tree.glb"),
            Vec3::ZERO,
            v(scale, scale, scale),
            0xffffff,
        );
        assert_eq!(rgb_at(&studio.picture_of([tree]), 0.0, 0.0), color);
    }
    let balls = [
        (0., 0),
        (-20., 1),
        (-30., 2),
        (-100., 3),
        (-120., 4),
        (-200., 5),
        (-900., 6),
    ];
    studio.picture_of(
        balls.map(|(z, x)| prop(Mesh::Sphere, v(x as f32, 0., z), v(25., 25., 25.), 0)),
    );
    let counts = probe::read_visible_counts(&studio.encoder).unwrap();
    assert_eq!(counts, [(Mesh::Sphere, [1, 2, 3, 1, 0])]);
}

#[test]
fn many_models_share_a_picture_and_more_entities_add_no_draw_calls() {
    let mut studio = Studio::new();
    let place = |nth: u32| [nth % 10, nth / 10].map(|step| step as f32 * 1.5 - 7.0);
    let tiles: Vec<Prop> = (0..100)
        .map(|nth| {
            let name = format!("tile{nth}.glb");
            let [x, y] = place(nth);
            studio.write(
                &name,
                &Gltf::square(unlit([0.0, nth as f32 / 100.0, 0.0])).glb(),
            );
            prop(Mesh::model(&name), v(x, y, 0.), v(0.6, 0.6, 0.6), 0xffffff)
        })
        .collect();
    studio.world.spawn_batch(tiles.clone()).unwrap();
    let picture = studio.picture();
    for nth in 0..100 {
        let [x, y] = place(nth).map(f64::from);
        assert_close(light_at(&picture, x, y), f64::from(nth) / 100.0, 0.0049);
    }
    assert_eq!(studio.frame().draw_calls, 101);
    studio.world.spawn_batch(tiles.repeat(30)).unwrap();
    assert_eq!(studio.frame().draw_calls, 101);
    let counts = probe::read_visible_counts(&studio.encoder).unwrap();
    assert!(counts.len() == 100 && counts.iter().all(|(_, levels)| *levels == [31, 0, 0, 0, 0]));
}

#[test]
fn a_model_follows_its_files_from_missing_through_broken_to_mended() {
    let mut studio = Studio::new();
    studio.add(model("late.gltf"));
    assert!(is_placeholder(&studio.picture()));
    let said = |studio: &Studio| {
        studio
            .models
            .errors()
            .iter()
            .map(ToString::to_string)
            .collect::<String>()
    };
    assert!(said(&studio).contains("late.gltf") && said(&studio).contains("os error 2"));

    let mut file = Gltf::square(unlit_texture()).with_texture(1, &TEXELS[..1]);
    file.json["images"][0] = json!({ "uri": "paint.png" });
    studio.write("paint.png", &png(1, &TEXELS[..1]));
    studio.write("late.bin", &file.buffer);
    studio.write("late.gltf", &file.text(Some("late.bin")));
    studio.wait_for("the model", |picture| quarters(picture) == [RED; 4]);
    studio.write("paint.png", b"not a picture");
    studio.wait_for("the placeholder", is_placeholder);
    assert!(said(&studio).contains("paint.png"), "{}", said(&studio));
    studio.write("paint.png", &png(2, &TEXELS));
    studio.wait_for("the new texture", |picture| {
        quarters(picture) == [RED, GREEN, BLUE, GREY]
    });
    assert_eq!(said(&studio), "");
}

#[test]
fn an_embedded_model_is_drawn_until_a_real_file_takes_its_place() {
    let mut studio = Studio::new();
    let mut file = Gltf::square(unlit_texture()).with_texture(1, &TEXELS[..1]);
    file.json["images"][0] = json!({ "uri": "../paint.png" });
    let folder = tnx_model::Folder::default()
        .embedding("in/side.glb", file.glb().leak())
        .moved_to(studio.folder.path())
        .embedding("paint.png", png(1, &TEXELS[..1]).leak());
    studio.encoder.set_models(tnx_render::Models::new(folder));
    // By its hash alone, as from a save.
    let mut square = model("other.glb");
    square.look.mesh = Mesh::hashed("in/side.glb");
    studio.add(square);
    assert_eq!(quarters(&studio.picture()), [RED; 4]);
    studio.write("paint.png", &png(1, &TEXELS[1..2]));
    studio.wait_for("the real file", |picture| quarters(picture) == [GREEN; 4]);
}

#[test]
fn a_relative_folder_is_found_beside_the_program() {
    let program = std::env::current_exe().unwrap();
    let beside = tempfile::tempdir_in(program.parent().unwrap()).unwrap();
    let folder = tnx_model::Folder::new(beside.path().file_name().unwrap());
    assert_eq!(folder.path(), beside.path());
    assert_eq!(
        tnx_model::Folder::new(".").path(),
        std::path::Path::new(".")
    );
}

#[test]
fn a_model_known_only_by_its_hash_is_found_in_the_folder() {
    let mut studio = Studio::new();
    let mut file = Gltf::square(unlit([0.0, 1.0, 0.0]));
    file.json["nodes"][0]["name"] = json!("Lid");
    studio.write("from/a peer.glb", &file.glb());
    let mut seen = |name| {
        let mesh = Mesh::hashed(name);
        assert_eq!(mesh.name(), None);
        studio.picture_of([prop(mesh, Vec3::ZERO, v(4., 4., 4.), 0xffffff)])
    };
    assert_eq!(quarters(&seen("from/a peer.glb")), [GREEN; 4]);
    assert_eq!(quarters(&seen("from/a peer.glb#Lid")), [GREEN; 4]);
    assert!(is_placeholder(&seen("from/nowhere.glb")));
}

#[test]
fn a_new_device_draws_the_same_picture_as_the_lost_one() {
    let mut studio = Studio::new();
    studio.write(
        "kept.glb",
        &Gltf::square(unlit_texture()).with_texture(2, &TEXELS).glb(),
    );
    studio.add(model("kept.glb"));
    studio.add(prop(Mesh::Capsule, v(6., 0., 0.), v(2., 2., 2.), 0xffffff));
    studio.sun_from(v(1., 1., 1.));
    let before = studio.picture();
    assert_eq!(quarters(&before), [RED, GREEN, BLUE, GREY]);
    probe::lose_device(&studio.encoder);
    assert!(studio.picture() == before);
}

#[test]
fn the_draw_count_is_the_same_for_ten_entities_and_ten_thousand_with_shadows_and_split_screen() {
    let mut studio = Studio::new();
    studio.sun_from(v(1., 2., 1.));
    let props = Mesh::BUILT_IN.into_iter().flat_map(|(_, mesh)| {
        let solid = prop(mesh, Vec3::ZERO, v(0.02, 0.02, 0.02), 0xffffff);
        let mut glass = solid;
        glass.look.color = Color::rgba(255, 255, 255, 128);
        [solid, glass]
    });
    let props: Vec<_> = props.collect();
    let calls = [1, 999].map(|copies| {
        studio.world.spawn_batch(props.repeat(copies)).unwrap();
        studio.show(&[Camera::looking_at(v(0., 0., 9.), Vec3::ZERO); 2]);
        studio.frame().draw_calls
    });
    let counts = probe::read_visible_counts(&studio.encoder).unwrap();
    let drawn: u32 = counts.iter().flat_map(|(_, levels)| levels).sum();
    assert_eq!((drawn, calls[1]), (10_000, calls[0]));
}
