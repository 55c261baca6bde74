//! Reads glTF 2.0. The `gltf` crate parses it, and every index and range is checked here, because
//! that crate's own readers panic on a bad one.

mod accessor;
mod animation;
mod checked;
mod compression;
mod container;
mod file;
mod lights;
mod materials;
mod nodes;
mod primitive;
mod rigging;

use std::collections::BTreeSet;

use glam::DMat4;
use gltf::json::mesh::Primitive;
use tnx_core::{Clip, Fixed32, Vec3};

use crate::choice::Choice;
use crate::clips::Clips;
use crate::detail::{LEVEL_PIXELS, add_coarser_levels};
use crate::model::{Model, Patch, Patches};
use crate::sources::Sources;
use checked::Read;
pub(crate) use file::File;
use materials::Materials;
use primitive::Budget;
use rigging::Rigger;

/// A model that follows a node of another.
pub(crate) struct Held<'a> {
    pub node: &'a str,
    pub file: File,
    pub choice: Choice<'a>,
}

/// The default scene of `file`, or one of its nodes, to draw.
pub(crate) fn model(
    file: &File,
    choice: &Choice<'_>,
    held: &[Held<'_>],
    sources: &mut Sources,
) -> Read<Model> {
    let scene = nodes::walk(&file.root, choice)?;
    let authored: BTreeSet<usize> = scene.meshes.iter().filter_map(|mesh| mesh.level).collect();
    let mut levels = vec![Patches::new(); authored.len().clamp(1, LEVEL_PIXELS.len())];
    let mut budget = Budget::default();
    let mut materials = Materials::new(file, sources);
    let mut rigger = Rigger::new(file, &scene, choice)?;

    for (rank, patches) in levels.iter_mut().enumerate() {
        let level = authored.iter().nth(rank).copied();
        for mesh in scene.meshes.iter().filter(|mesh| mesh.is_in(level)) {
            let skin = rigger.as_mut().map(|it| it.skin(mesh)).transpose()?;
            let transform = skin.as_ref().map_or(mesh.transform, |it| it.transform);
            for primitive in mesh.primitives {
                let mut patch = primitive::read(file, primitive, transform, &mut budget)?;
                if let Some((rigger, skin)) = rigger.as_mut().zip(skin.as_ref()) {
                    rigger.bind(skin, primitive, &mut patch)?;
                }
                let surface = materials.surface(primitive.material)?;
                patches.entry(surface).or_default().append(&patch);
            }
        }
    }
    for held in held {
        let node = scene.find(&file.root, held.node)?;
        let skin = rigger.as_mut().map(|it| it.rigid(node)).transpose()?;
        let at_rest = || animation::Animation::default().pose(file, &scene, 0.0)[node];
        let transform = skin.as_ref().map_or_else(at_rest, |it| it.transform);
        materials.turn_to(&held.file);
        for patches in &mut levels {
            for (primitive, own) in finest(&held.file, &held.choice)? {
                let mut patch =
                    primitive::read(&held.file, primitive, transform * own, &mut budget)?;
                if let Some((rigger, skin)) = rigger.as_mut().zip(skin.as_ref()) {
                    rigger.bind_whole(skin, &mut patch);
                }
                let surface = materials.surface(primitive.material)?;
                patches.entry(surface).or_default().append(&patch);
            }
        }
    }

    let mut model = Model::default();
    for (pixels, patches) in LEVEL_PIXELS.into_iter().zip(levels) {
        model.add_level(pixels, &patches);
    }
    if model.levels[0].parts.is_empty() {
        return Err(NO_TRIANGLES.to_owned());
    }
    rigger.map(|it| it.finish(&mut model)).transpose()?;
    model.is_simplified = authored.len() < 2;
    model.warnings = file.omissions();
    if model.is_simplified
        && let Err(cause) = add_coarser_levels(&mut model)
    {
        (model.warnings).push(format!("it cannot be simplified for the distance: {cause}"));
    }
    (model.surfaces, model.images) = (materials.surfaces, materials.images);
    if scene.lights.len() > MAX_LAMPS {
        return Err(format!("it has over {MAX_LAMPS} lights"));
    }
    for (light, transform) in scene.lights {
        (model.lamps).push(lights::lamp(&file.root, light, transform)?);
    }
    Ok(model)
}

/// Each primitive of the finest level of the same, and where it is when that stands still.
fn finest<'a>(
    file: &'a File,
    choice: &Choice<'_>,
) -> Read<impl Iterator<Item = (&'a Primitive, DMat4)>> {
    let placed = nodes::walk(&file.root, choice)?.meshes;
    let level = placed.iter().filter_map(|mesh| mesh.level).min();
    let meshes = placed.into_iter().filter(move |mesh| mesh.is_in(level));
    Ok(meshes.flat_map(|mesh| mesh.primitives.iter().map(move |it| (it, mesh.transform))))
}

/// Its triangles.
pub(crate) fn shape(file: &File, choice: &Choice<'_>) -> Read<Patch> {
    let mut shape = Patch::default();
    let mut budget = Budget::default();
    for (primitive, transform) in finest(file, choice)? {
        shape.append(&primitive::read(file, primitive, transform, &mut budget)?);
    }
    match shape.indices.is_empty() {
        true => Err(NO_TRIANGLES.to_owned()),
        false => Ok(shape),
    }
}

/// What the simulation needs of its animations.
pub(crate) fn clips(file: &File, choice: &Choice<'_>, clips: &mut Clips) -> Read<()> {
    let scene = nodes::walk(&file.root, choice)?;
    for animation in animation::read(file)? {
        let per_second = |amount: f64| {
            let rate = amount / animation.seconds;
            Fixed32::from_num(if rate.is_finite() {
                rate.clamp(-1e4, 1e4)
            } else {
                0.0
            })
        };
        let mut clip = Clip::new(&animation.name, Fixed32::from_num(animation.seconds));
        let [x, y, z] = animation.travel(file, &scene).to_array().map(per_second);
        clip.velocity = Vec3::new(x, y, z);
        let marks = animation
            .marks
            .iter()
            .map(|(name, seconds)| (name.clone(), per_second(*seconds)));
        clips.add(&animation.name, clip, marks.collect())?;
    }
    Ok(())
}

const MAX_LAMPS: usize = 4096;
const NO_TRIANGLES: &str = "it has no triangles";
