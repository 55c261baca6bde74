//! What exporters write besides plain triangles: compression, lights, tangents and filters.
//!
//! `files` holds one textured square of ours, as gltf-pipeline, gltfpack and basisu compress it.

use std::io::Cursor;

use image::RgbaImage;
use serde_json::{Value, json};
use tnx::prelude::*;

use crate::gltf::{Gltf, unlit, unlit_texture};
use crate::models::{TEXELS, quarters};
use crate::studio::{Studio, assert_close, light_at, model, rgb_at, v, wall};

pub const MESHES: [&[u8]; 3] = [
    include_bytes!("files/draco.glb"),
    include_bytes!("files/meshopt.glb"),
    include_bytes!("files/meshopt_khr.glb"),
];

#[track_caller]
fn assert_shows_the_texels(picture: &RgbaImage) {
    let found = quarters(picture);
    let mut pairs = found
        .iter()
        .zip(TEXELS)
        .flat_map(|(found, texel)| found.iter().zip(texel));
    assert!(
        pairs.all(|(found, texel)| found.abs_diff(texel) <= 12),
        "{found:?}"
    );
}

#[test]
fn compressed_meshes_are_drawn_and_give_colliders() {
    let mut studio = Studio::new();
    for (nth, bytes) in MESHES.iter().enumerate() {
        let name = format!("{nth}.glb");
        studio.write(&name, bytes);
        assert_shows_the_texels(&studio.picture_of([model(&name)]));
        let shape = studio.models.folder().triangles(&name).unwrap();
        assert_eq!((shape.points.len(), shape.corners.len()), (25, 32));
    }
}

#[test]
fn webp_and_basis_textures_are_drawn() {
    let mut studio = Studio::new();
    let mut webp = Cursor::new(Vec::new());
    let texel = |x: u32, y: u32| TEXELS[(y / 8 * 2 + x / 8) as usize].into();
    (RgbaImage::from_fn(16, 16, texel).write_to(&mut webp, image::ImageFormat::WebP)).unwrap();
    for (extension, bytes) in [
        ("EXT_texture_webp", &webp.get_ref()[..]),
        ("KHR_texture_basisu", include_bytes!("files/etc1s.ktx2")),
        ("KHR_texture_basisu", include_bytes!("files/uastc.ktx2")),
    ] {
        let mut file = Gltf::square(unlit_texture());
        let view = file.view(bytes);
        file.add("images", json!({ "bufferView": view }));
        file.add(
            "textures",
            json!({ "extensions": { extension: { "source": 0 } } }),
        );
        file.json["extensionsRequired"] = json!([extension]);
        assert_shows_the_texels(&studio.picture_of_file(&file));
    }
}

#[test]
fn a_models_lights_stand_and_point_where_its_entity_puts_them() {
    let mut studio = Studio::new();
    studio.add(wall());
    // Half of white, at 2 m.
    let candela = 0.5 * 4.0 * 2146.0;
    let mut lit = |light: Value| {
        let mut file = Gltf::square(unlit([0.0; 3]));
        file.json["nodes"][0]["translation"] = json!([0, 0, -5]);
        let lamp = json!({ "KHR_lights_punctual": { "light": 0 } });
        file.add(
            "nodes",
            json!({ "translation": [0.5, 0, 0.5], "extensions": lamp }),
        );
        file.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [light] } });
        file.json["extensionsRequired"] = json!(["KHR_lights_punctual"]);
        let picture = studio.picture_of_file(&file);
        [2.0, 0.0].map(|x| light_at(&picture, x, 0.0))
    };
    let cone = json!({ "outerConeAngle": 0.5, "innerConeAngle": 0.3 });
    for (light, expected) in [
        (
            json!({ "type": "point", "intensity": candela }),
            [0.5, 0.177],
        ),
        (
            json!({ "type": "spot", "intensity": candela, "spot": cone }),
            [0.5, 0.0],
        ),
        (
            json!({ "type": "directional", "intensity": 1073 }),
            [0.5, 0.5],
        ),
    ] {
        let found = lit(light);
        (0..2).for_each(|at| assert_close(found[at], expected[at], 0.03));
    }
}

#[test]
fn a_negative_scale_mirrors_a_model_and_keeps_its_front() {
    let mut studio = Studio::new();
    studio.write(
        "card.glb",
        &Gltf::square(unlit_texture()).with_texture(2, &TEXELS).glb(),
    );
    let mut seen = |scale| {
        let mut card = model("card.glb");
        card.look.scale = scale;
        quarters(&studio.picture_of([card]))
    };
    let [a, b, c, d] = seen(v(4., 4., 4.));
    assert_eq!(seen(v(-4., 4., 4.)), [b, a, d, c]);
    assert_eq!(seen(v(-4., -4., 4.)), [d, c, b, a]);
    assert_eq!(seen(v(4., 4., -4.)), [[0; 3]; 4]);

    studio.sun_from(v(1., 1., 1.));
    for mesh in [Mesh::Cube, Mesh::Sphere] {
        let [plain, mirrored] = [v(6., 6., 6.), v(-6., -6., -6.)].map(|scale| {
            studio.picture_of([crate::studio::prop(mesh, Vec3::ZERO, scale, 0xffffff)])
        });
        assert!(light_at(&plain, 1.0, 1.0) > 0.2);
        assert_close(
            light_at(&mirrored, 1.0, 1.0),
            light_at(&plain, 1.0, 1.0),
            0.02,
        );
    }
}

#[test]
fn a_files_tangents_orient_its_normal_texture() {
    let mut studio = Studio::new();
    studio.sun_from(v(0., 1., 1.));
    let material =
        json!({ "normalTexture": { "index": 0 }, "pbrMetallicRoughness": { "metallicFactor": 0 } });
    let along = [218, 128, 218, 255];
    let across = [128, 218, 218, 255];
    for (texel, tangent, light) in [
        (along, [0., 1., 0., 1.], 0.5),
        (along, [0., -1., 0., 1.], 0.0),
        (across, [1., 0., 0., 1.], 0.5),
        (across, [1., 0., 0., -1.], 0.0),
    ] {
        let mut file = Gltf::square(material.clone()).with_texture(1, &[texel]);
        file.set_attribute(0, "TANGENT", &[tangent; 4]);
        assert_close(
            light_at(&studio.picture_of_file(&file), 0.0, 0.0),
            light,
            0.025,
        );
    }
}

#[test]
fn a_nearest_filter_without_mipmaps_never_blends_texels() {
    let mut studio = Studio::new();
    let stripes: Vec<_> = (0..2048).map(|at| TEXELS[at % 2]).collect();
    let mut file = Gltf::square(unlit_texture()).with_texture(2048, &stripes);
    file.json["samplers"][0] = json!({ "minFilter": 9728 });
    let [red, green, _] = rgb_at(&studio.picture_of_file(&file), 0.3, 0.3);
    assert_eq!((red.min(green), red.max(green)), (0, 255));
}
