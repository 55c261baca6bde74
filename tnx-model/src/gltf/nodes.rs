//! Walks a node tree, without recursion, to find where each mesh and light stands. Its arithmetic
//! is plain `f64`, which gives the same bits on every CPU.

use std::collections::BTreeSet;

use glam::{DMat4, DQuat, DVec3, DVec4};
use gltf::json::extensions::scene::khr_lights_punctual::Light;
use gltf::json::mesh::Primitive;
use gltf::json::{Index, Node, Root};

use super::checked::{Read, item};
use crate::choice::Choice;

pub(super) struct PlacedMesh<'a> {
    pub node: usize,
    pub primitives: &'a [Primitive],
    pub transform: DMat4,
    /// The number after `_LOD` in the name of its node, or of one above it.
    pub level: Option<usize>,
}

impl PlacedMesh<'_> {
    /// A mesh with no level of its own is in all of them.
    pub fn is_in(&self, level: Option<usize>) -> bool {
        self.level.is_none() || self.level == level
    }
}

#[derive(Default)]
pub(super) struct Scene<'a> {
    pub meshes: Vec<PlacedMesh<'a>>,
    pub lights: Vec<(Index<Light>, DMat4)>,
    /// Every node of the tree with its parent, which comes before it.
    pub order: Vec<(usize, Option<usize>)>,
    /// The point of the file that is moved to the origin.
    pub origin: DVec3,
}

impl Scene<'_> {
    /// The first node of this name.
    pub fn find(&self, root: &Root, name: &str) -> Read<usize> {
        let mut nodes = self.order.iter().map(|(node, _)| *node);
        let found = nodes.find(|node| root.nodes[*node].name.as_deref() == Some(name));
        found.ok_or_else(|| {
            let names = || root.nodes.iter().filter_map(|node| node.name.as_deref());
            match tnx_core::host::nearest(name, names()) {
                Some((meant, true)) => format!("it has no node {name:?}: did you mean {meant:?}?"),
                _ => format!(
                    "it has no node {name:?}: its first are {:?}",
                    Vec::from_iter(names().take(12))
                ),
            }
        })
    }

    /// For each of a file's `count` nodes, whether it or one above it passes `test`.
    pub fn below(&self, count: usize, test: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut passes = vec![false; count];
        for &(node, parent) in &self.order {
            passes[node] = test(node) || parent.is_some_and(|parent| passes[parent]);
        }
        passes
    }
}

/// The contents of the default scene that are not hidden, or those at and below the chosen node. That
/// keeps its rotation and scale, and stands at the origin.
pub(super) fn walk<'a>(root: &'a Root, choice: &Choice<'_>) -> Read<Scene<'a>> {
    let wanted = choice.node;
    let starts = match (wanted, root.scene) {
        (None, Some(scene)) => item(&root.scenes, scene, "scene")?.nodes.clone(),
        (None, None) if !root.scenes.is_empty() => root.scenes[0].nodes.clone(),
        _ => parentless(root),
    };
    let mut is_found = wanted.is_none();
    let start = |node| (node, None, DMat4::IDENTITY, None, is_found);
    let mut stack: Vec<_> = starts.into_iter().rev().map(start).collect();
    let mut is_seen = vec![false; root.nodes.len()];
    let mut placed = Scene::default();
    while let Some((index, parent, above, level, mut is_wanted)) = stack.pop() {
        let node = item(&root.nodes, index, "node")?;
        if std::mem::replace(&mut is_seen[index.value()], true) {
            let at = index.value();
            return Err(format!(
                "node {at} is reached twice, so its nodes are not a tree"
            ));
        }
        let mut transform = above * local_transform(node);
        if !is_found && node.name.as_deref() == wanted {
            placed.origin = transform.w_axis.truncate();
            (is_found, is_wanted, transform.w_axis) = (true, true, DVec4::W);
        }
        is_wanted &= !(node.name.as_deref()).is_some_and(|name| choice.hidden.contains(&name));
        placed.order.push((index.value(), parent));
        let level = level_in_name(node).or(level);
        if let Some(mesh) = node.mesh.filter(|_| is_wanted) {
            placed.meshes.push(PlacedMesh {
                node: index.value(),
                primitives: &item(&root.meshes, mesh, "mesh")?.primitives,
                // A skin's joints would place it, so a collider has it as it was bound.
                transform: node.skin.map_or(transform, |_| DMat4::IDENTITY),
                level,
            });
        }
        let light = (node.extensions.as_ref()).and_then(|all| all.khr_lights_punctual.as_ref());
        (placed.lights).extend(light.filter(|_| is_wanted).map(|it| (it.light, transform)));
        let children = node.children.iter().flatten().rev();
        stack.extend(
            children.map(|child| (*child, Some(index.value()), transform, level, is_wanted)),
        );
    }
    for name in wanted.iter().chain(&choice.hidden) {
        placed.find(root, name)?;
    }
    Ok(placed)
}

fn parentless(root: &Root) -> Vec<Index<Node>> {
    let lists = root.nodes.iter().filter_map(|node| node.children.as_ref());
    let children = BTreeSet::from_iter(lists.flatten());
    let nodes = (0..root.nodes.len() as u32).map(Index::new);
    nodes.filter(|node| !children.contains(node)).collect()
}

/// A node's scale, rotation and translation. One that an animation moves has no matrix.
pub(super) fn local_parts(node: &Node) -> (DVec3, DVec4, DVec3) {
    let vector = |parts: [f32; 3]| DVec3::from(parts.map(f64::from));
    (
        node.scale.map_or(DVec3::ONE, vector),
        DVec4::from(node.rotation.unwrap_or_default().0.map(f64::from)),
        node.translation.map_or(DVec3::ZERO, vector),
    )
}

pub(super) fn local_transform(node: &Node) -> DMat4 {
    if let Some(matrix) = node.matrix {
        return DMat4::from_cols_array(&matrix.map(f64::from));
    }
    compose(local_parts(node))
}

pub(super) fn compose((scale, rotation, translation): (DVec3, DVec4, DVec3)) -> DMat4 {
    let rotation = DQuat::from_vec4(rotation.normalize_or(DVec4::W));
    DMat4::from_scale_rotation_translation(scale, rotation, translation)
}

fn level_in_name(node: &Node) -> Option<usize> {
    node.name.as_ref()?.rsplit_once("_LOD")?.1.parse().ok()
}
