//! Reads glTF 2.0. The `gltf` crate parses it, and every index and range is checked here, because
//! that crate's own readers panic on a bad one.

mod accessor;
mod checked;
mod compression;
mod container;
mod file;
mod lights;
mod materials;
mod nodes;
mod primitive;

use std::collections::BTreeSet;

use crate::detail::{LEVEL_PIXELS, add_coarser_levels};
use crate::model::{Model, Patch, Patches};
use crate::sources::Sources;
use checked::Read;
pub(crate) use file::File;
use materials::Materials;
use nodes::Scene;
use primitive::Budget;

/// The default scene of `file`, or one of its nodes, to draw.
pub(crate) fn model(file: &File, node: Option<&str>, sources: &mut Sources) -> Read<Model> {
    let Scene {
        meshes: placed,
        lights,
    } = nodes::walk(&file.root, node)?;
    let authored: BTreeSet<usize> = placed.iter().filter_map(|mesh| mesh.level).collect();
    let mut model = Model::default();
    let mut budget = Budget::default();
    let mut materials = Materials::new(file, sources);

    for (rank, pixels) in LEVEL_PIXELS.iter().enumerate().take(authored.len().max(1)) {
        let level = authored.iter().nth(rank).copied();
        let mut patches = Patches::new();
        for mesh in placed.iter().filter(|mesh| mesh.is_in(level)) {
            for primitive in mesh.primitives {
                let patch = primitive::read(file, primitive, mesh.transform, &mut budget)?;
                let surface = materials.surface(primitive.material)?;
                patches.entry(surface).or_default().append(&patch);
            }
        }
        model.add_level(*pixels, &patches);
    }
    if model.levels[0].parts.is_empty() {
        return Err(NO_TRIANGLES.to_owned());
    }
    model.warnings = file.omissions();
    if authored.len() < 2
        && let Err(cause) = add_coarser_levels(&mut model)
    {
        (model.warnings).push(format!("it cannot be simplified for the distance: {cause}"));
    }
    (model.surfaces, model.images) = (materials.surfaces, materials.images);
    if lights.len() > MAX_LAMPS {
        return Err(format!("it has over {MAX_LAMPS} lights"));
    }
    for (light, transform) in lights {
        (model.lamps).push(lights::lamp(&file.root, light, transform)?);
    }
    Ok(model)
}

/// The triangles of the finest level of the same.
pub(crate) fn shape(file: &File, node: Option<&str>) -> Read<Patch> {
    let placed = nodes::walk(&file.root, node)?.meshes;
    let finest = placed.iter().filter_map(|mesh| mesh.level).min();
    let mut shape = Patch::default();
    let mut budget = Budget::default();
    for mesh in placed.iter().filter(|mesh| mesh.is_in(finest)) {
        for primitive in mesh.primitives {
            shape.append(&primitive::read(
                file,
                primitive,
                mesh.transform,
                &mut budget,
            )?);
        }
    }
    match shape.indices.is_empty() {
        true => Err(NO_TRIANGLES.to_owned()),
        false => Ok(shape),
    }
}

const MAX_LAMPS: usize = 4096;
const NO_TRIANGLES: &str = "it has no triangles";
