//! Reading glTF, and naming it in scenes. Nothing here is drawn.

use serde_json::{Value, json};
use tnx::prelude::*;
use tnx_model::{Folder, Model, ModelError, Sources};

use crate::gltf::{Gltf, unlit, unlit_texture};
use crate::stage::Dice;
use crate::studio::{Prop, v};

fn in_folder<T>(bytes: &[u8], read: impl FnOnce(Folder) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("test.glb"), bytes).unwrap();
    read(Folder::new(folder.path()))
}

fn load(bytes: &[u8]) -> Result<Model, ModelError> {
    in_folder(bytes, |folder| {
        folder.load("test.glb", &mut Sources::default())
    })
}

fn textured() -> Gltf {
    Gltf::square(unlit_texture()).with_texture(1, &[[255; 4]])
}

#[test]
fn each_fault_in_a_file_is_named() {
    let avif = "EXT_texture_avif";
    for (pointer, value, cause) in [
        ("/extensionsRequired", json!([avif]), avif),
        ("/asset", json!({ "version": "1.0" }), "not 2.0"),
        ("/nodes/0/children", json!([0]), "no triangles"),
        (
            "/scenes",
            json!([{ "nodes": [0, 0] }]),
            "node 0 is reached twice",
        ),
        ("/nodes/0/mesh", json!(7), "uses mesh 7"),
        ("/nodes/0/scale", json!([1e9, 1, 1]), "over 131 km"),
        (
            "/accessors/0/count",
            json!(3),
            "has 4 elements, for 3 vertices",
        ),
        (
            "/accessors/0/count",
            json!(4_000_001),
            "over 4000000 vertices",
        ),
        (
            "/accessors/1/count",
            json!(u64::MAX),
            "over 4000000 triangles",
        ),
        ("/accessors/0/byteOffset", json!(4), "accessor 0: runs past"),
        ("/accessors/0/type", json!("VEC2"), "3 numbers"),
        (
            "/accessors/1/bufferView",
            json!(0),
            "a triangle uses vertex",
        ),
        (
            "/bufferViews/0/byteLength",
            json!(9999),
            "buffer view 0 runs past",
        ),
        (
            "/images",
            json!([{ "uri": "../up.png" }]),
            "outside the asset folder",
        ),
        (
            "/images",
            json!([{ "uri": "file:///up.png" }]),
            "outside the asset folder",
        ),
        ("/images", json!([{ "uri": "gone.png" }]), "gone.png"),
        (
            "/images",
            json!([{ "uri": "data:image/png;base64,@" }]),
            "not base64",
        ),
    ] {
        let mut file = textured();
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        file.json.pointer_mut(parent).unwrap()[key] = value;
        let said = load(&file.glb()).unwrap_err().to_string();
        assert!(
            said.contains("test.glb") && said.contains(cause),
            "{pointer}: {said}"
        );
    }
}

#[test]
fn an_extension_that_is_only_used_is_named_in_a_warning() {
    let mut file = textured();
    file.json["extensionsUsed"] = json!(["KHR_materials_unlit", "KHR_materials_sheen"]);
    let warnings = load(&file.glb()).unwrap().warnings;
    assert_eq!(
        warnings,
        ["it uses the extension \"KHR_materials_sheen\", which tnx lacks"]
    );
}

#[test]
fn what_the_format_leaves_optional_may_be_missing_and_other_chunks_are_skipped() {
    let mut file = textured();
    file.json["scenes"] = json!([{ "nodes": [0] }, { "name": "empty" }]);
    let channel = json!({ "sampler": 0, "target": { "path": "pointer" } });
    file.json["animations"] = json!([{ "channels": [channel], "samplers": [] }]);
    let mut bytes = [&file.glb()[..], &4_u32.to_le_bytes(), b"XTRAdata"].concat();
    let length = bytes.len() as u32;
    bytes[8..12].copy_from_slice(&length.to_le_bytes());
    assert_eq!(load(&bytes).unwrap().triangles().count(), 2);
}

#[test]
fn json_has_a_limit_of_its_own() {
    let text = format!(
        r#"{{"asset":{{"version":"2.0"}},"nodes":[{}{{}}]}}"#,
        "{},".repeat(500_000)
    );
    let refusal = load(text.as_bytes()).unwrap_err().to_string();
    assert!(refusal.contains("over 500000 objects"), "{refusal}");
}

#[test]
fn a_compressed_mesh_that_is_damaged_is_refused_or_sound() {
    for (seed, whole) in (0..600).zip(crate::exports::MESHES.iter().cycle()) {
        let mut dice = Dice(seed);
        let mut bytes = whole.to_vec();
        let at = bytes.len() - 1 - dice.below(500);
        bytes[at] = dice.below(256) as u8;
        match load(&bytes) {
            Ok(model) => assert!(model.extent.is_finite()),
            Err(error) => assert!(error.to_string().contains("test.glb")),
        }
    }
}

fn numbers(json: &mut Value) -> Vec<&mut Value> {
    match json {
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(members) => members.values_mut().flat_map(numbers).collect(),
        Value::Number(_) => vec![json],
        _ => Vec::new(),
    }
}

#[test]
fn a_damaged_file_is_refused_or_gives_a_sound_model() {
    let whole = textured().glb();
    let mut loaded = 0;
    for seed in 0..1500 {
        let mut dice = Dice(seed);
        let mut file = textured();
        let mut numbers = numbers(&mut file.json);
        let odd = [0, 1, 2, 3, 5, 255, 5121, 5126, 1 << 32, u64::MAX];
        *numbers.swap_remove(dice.below(numbers.len())) = odd[dice.below(odd.len())].into();
        let mut bytes = file.glb();
        match seed % 4 {
            0 => bytes = whole[..dice.below(whole.len())].to_vec(),
            1 => bytes[dice.below(20) / 4 * 4..][..4]
                .copy_from_slice(&(dice.below(40) as u32).to_le_bytes()),
            _ => {}
        }
        if let Ok(model) = load(&bytes) {
            loaded += 1;
            assert!(
                model
                    .triangles()
                    .all(|(corners, _)| corners.iter().all(|at| at.position.is_finite()))
            );
        }
    }
    assert!((100..1000).contains(&loaded), "{loaded}");
}

#[test]
fn strips_fans_sparse_values_and_data_uris_give_the_same_square() {
    let triangles = |bytes: &[u8]| in_folder(bytes, |folder| folder.triangles("test.glb")).unwrap();
    let area = |bytes: &[u8]| {
        let shape = triangles(bytes);
        let halves = shape.corners.iter().map(|corners| {
            let [a, b, c] = corners.map(|at| shape.points[at as usize]);
            (b - a).cross(c - a).z / 2
        });
        (
            shape.points.len(),
            halves.fold(fx!(0), |sum, half| sum + half),
        )
    };
    let corners = [[0., 0., 0.], [2., 0., 0.], [2., 2., 0.], [0., 2., 0.]];
    for (mode, indices) in [
        (4, &[0, 1, 2, 0, 2, 3][..]),
        (5, &[0, 1, 3, 2]),
        (6, &[0, 1, 2, 3]),
    ] {
        let mut file = Gltf::new();
        file.add_mesh(&corners, indices, unlit([1.0; 3]));
        file.add("nodes", json!({ "mesh": 0 }));
        file.json["meshes"][0]["primitives"][0]["mode"] = json!(mode);
        assert_eq!(area(&file.glb()), (4, fx!(4)), "mode {mode}");

        let place = file.view(&[2]);
        let value = file.view(&[3., 3., 0.].map(f32::to_le_bytes).concat());
        file.json["accessors"][0]["sparse"] = json!({
            "count": 1,
            "indices": { "bufferView": place, "componentType": 5121 },
            "values": { "bufferView": value },
        });
        assert_eq!(area(&file.glb()), (4, fx!(6)), "mode {mode}");
    }
    // The bytes 0 0 0, 1 0 0 and 0 1 0.
    let text = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": 9, "uri": "data:application/octet-stream;base64,AAAAAQAAAAEA" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 9 }],
        "accessors": [{ "bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC3" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": [{ "mesh": 0, "translation": [0.1, 0, 0] }],
    });
    let points = triangles(text.to_string().as_bytes()).points;
    assert_eq!(points, [v(0.1, 0., 0.), v(1.1, 0., 0.), v(0.1, 1., 0.)]);
}

#[test]
fn a_dense_model_gets_coarser_levels_that_keep_its_area() {
    let points: Vec<_> = (0..120 * 120)
        .map(|at| [at % 120, at / 120].map(|along| along as f32 - 59.5))
        .map(|[x, y]| [x, y, 6.0 * (x / 9.0).sin() * (y / 9.0).sin()])
        .collect();
    let cells = (0..119 * 120).filter(|at| at % 120 != 119);
    let indices: Vec<u16> = cells
        .flat_map(|at| [at, at + 1, at + 121, at, at + 121, at + 120])
        .collect();
    let mut file = Gltf::new();
    file.add_mesh(&points, &indices, unlit([1.0; 3]));
    file.add("nodes", json!({ "mesh": 0 }));
    let mut model = load(&file.glb()).unwrap();
    assert_eq!(model.levels.len(), 4);
    let mut counts = Vec::new();
    while !model.levels.is_empty() {
        let area: f32 = model
            .triangles()
            .map(|(corners, _)| corners.map(|it| it.position))
            .map(|[a, b, c]| (b - a).cross(c - a).z / 2.0)
            .sum();
        assert!((0.8..1.001).contains(&(area / (119.0 * 119.0))), "{area}");
        counts.push(model.triangles().count());
        model.levels.remove(0);
    }
    assert!(
        counts.is_sorted_by(|a, b| a > b) && counts[3] < 200,
        "{counts:?}"
    );
}

#[test]
fn coarser_levels_keep_each_part_in_its_material_and_its_swatch_of_an_atlas() {
    const SWATCHES: [[f32; 2]; 2] = [[0.1, 0.1], [0.9, 0.9]];
    // Four flat stripes side by side: two materials, each in two swatches.
    let stripe_at = |x: f32| (x / 10.0) as usize;
    let mut file = Gltf::new();
    for material in 0..2 {
        let corner = |at: u16| {
            let x = 20 * material + 10 * (at / 451) + at % 11;
            [x.into(), (at % 451 / 11).into(), 0.0]
        };
        let points: Vec<[f32; 3]> = (0..2 * 451).map(corner).collect();
        let cells = (0..2 * 451).filter(|at| at % 11 != 10 && at % 451 < 440);
        let indices: Vec<u16> = cells
            .flat_map(|at| [at, at + 1, at + 12, at, at + 12, at + 11])
            .collect();
        let mesh = file.add_mesh(&points, &indices, unlit([1.0; 3]));
        file.set_attribute(
            mesh,
            "TEXCOORD_0",
            &SWATCHES.map(|uv| vec![uv; 451]).concat(),
        );
        file.add("nodes", json!({ "mesh": mesh }));
    }
    let model = load(&file.glb()).unwrap();
    let coarsest = &model.levels.last().unwrap().parts;
    let mut areas = [0.0; 4];
    for part in coarsest {
        assert!(part.indices.len() < 3 * 160, "{coarsest:?}");
        let indices = &model.indices[part.indices.start as usize..part.indices.end as usize];
        for triangle in indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| model.vertices[index as usize]);
            let [a, b, c] = corners.map(|corner| corner.position);
            let stripe = stripe_at((a.x + b.x + c.x) / 3.0);
            assert_eq!(part.surface, stripe / 2);
            assert_eq!(corners.map(|it| it.uv[0]), [SWATCHES[stripe % 2]; 3]);
            areas[stripe] += (b - a).cross(c - a).z / 2.0;
        }
    }
    assert_eq!(areas, [400.0; 4]);
}

fn meshes_of(names: &[&str]) -> tnx::Result<Vec<Mesh>> {
    let mut world = World::builder().build()?;
    let entity = |name| format!("[[entity]]\ntype = 'Prop'\nlook.mesh = '{name}'\n");
    world.load_scene_str("scene.toml", &names.iter().map(entity).collect::<String>())?;
    Ok(world
        .iter::<Prop>()
        .map(|(_, prop)| prop.look.mesh)
        .collect())
}

#[test]
fn a_name_has_the_same_bits_in_a_scene_in_code_and_as_a_constant_in_any_order() {
    const SCOUT: Mesh = model!("ships/scout.glb");
    assert_eq!(SCOUT.name().unwrap(), "ships/scout.glb");
    assert_eq!(
        SCOUT.to_bits(),
        xxhash_rust::xxh3::xxh3_64(b"ships/scout.glb") as u32 | 1 << 31
    );
    let door = Mesh::model("kit.gltf#Door");
    let names = ["kit.gltf#Door", "capsule", "ships/scout.glb"];
    assert_eq!(meshes_of(&names).unwrap(), [door, Mesh::Capsule, SCOUT]);
    assert_eq!(meshes_of(&[names[2], names[0]]).unwrap(), [SCOUT, door]);
    for (name, advice) in [
        ("Cilinder", "did you mean `Cylinder`"),
        ("ship.obj", "ends in `.glb` or `.gltf`"),
        ("../ship.glb", "inside the asset folder"),
        ("/ship.glb", "inside the asset folder"),
    ] {
        let said = meshes_of(&[name]).unwrap_err().to_string();
        assert!(
            said.contains(advice) && said.contains("scene.toml"),
            "{said}"
        );
    }
}

#[cfg(feature = "physics")]
#[test]
fn a_model_is_a_collider_of_its_triangles_or_of_its_hull() {
    use tnx::ModelShape;

    #[entity]
    #[derive(Default)]
    struct Ground {
        transform: Transform,
        collider: Collider,
    }

    // A valley along Z, whose node lifts its floor to 1 m and its rims to 3 m.
    let profile = [[-2., 2.], [0., 0.], [2., 2.]];
    let points = profile.map(|[x, y]| [[x, y, -2.], [x, y, 2.]]);
    let mut file = Gltf::new();
    let corners = [0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5];
    let mesh = file.add_mesh(points.as_flattened(), &corners, json!({}));
    file.add("nodes", json!({ "mesh": mesh, "translation": [0, 1, 0] }));
    let folder = tempfile::tempdir().unwrap();
    let missing = ModelShape::load(folder.path(), "valley.glb").unwrap_err();
    assert!(missing.to_string().contains("valley.glb"), "{missing}");
    std::fs::write(folder.path().join("valley.glb"), file.glb()).unwrap();

    let shape = ModelShape::load(folder.path(), "valley.glb").unwrap();
    ModelShape::supply_from(folder.path());
    let by_name = |name| Ok(tnx::physics::Geometry::named(name));
    for (geometry, height) in [
        (shape.mesh("valley"), 1.5),
        (shape.hull("filled"), 3.0),
        (by_name("valley.glb"), 1.5),
    ] {
        let mut world = World::builder().build().unwrap();
        let ground = Ground {
            collider: Collider::of(geometry.unwrap()),
            ..Ground::default()
        };
        world.spawn(ground).unwrap();
        (0..16).for_each(|_| world.step());
        let aside = Vec3::X * fx!(0.5);
        let impact = world.cast_ray(aside + Vec3::Y * 9, aside, Filter::default());
        let found = impact.unwrap().point.y.to_num::<f64>();
        assert!((found - height).abs() < 0.01, "{found} is not {height}");
    }
}
