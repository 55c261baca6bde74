//! Binds a model's vertices to its joints and morphs, and bakes its animations into a [`Rig`].

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat3, DMat4, DVec3, Vec3};
use gltf::json::animation::Property;
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked;
use tnx_core::Clip;

use super::accessor;
use super::animation::Animation;
use super::checked::{Read, item};
use super::file::File;
use super::nodes::{PlacedMesh, Scene};
use crate::choice::Choice;
use crate::model::{Model, Patch};
use crate::rig::{BakedClip, Rig, UPPER};

const FRAME_RATE: f64 = 60.0;
/// Of bindings, and as many again of frames: the most that one storage binding holds.
const MAX_ENTRIES: usize = 1 << 22;
/// The first node whose name has one of these starts the upper body.
const UPPER_NAMES: [&str; 3] = ["spine", "torso", "chest"];

/// What a part of each frame holds.
enum Column {
    /// The transform of a node, times this.
    Joint(Option<usize>, DMat4),
    /// The weights of a node's morphs, where no animation sets them.
    Weights(usize, Vec<f64>),
}

/// How one mesh is bound.
pub(super) struct Skin {
    /// Brings its vertices to where they are at rest, or near that.
    pub transform: DMat4,
    /// The place in a frame of each of its joints, and of its morphs' weights.
    joints: Vec<u32>,
    is_skinned: bool,
    weights: u32,
}

pub(super) struct Rigger<'a> {
    file: &'a File,
    scene: &'a Scene<'a>,
    animations: Vec<Animation>,
    rest: Vec<DMat4>,
    is_upper: Vec<bool>,
    columns: Vec<Column>,
    /// The joints of each of the file's skins, which several meshes mostly share.
    skins: BTreeMap<usize, (DMat4, Vec<u32>)>,
    rig: Rig,
}

/// A transform and its inverse. One that flattens everything would lose a mesh that an animation brings back.
fn invertible(transform: DMat4) -> [DMat4; 2] {
    let inverse = (transform.determinant().abs() > 1e-30).then(|| transform.inverse());
    inverse.map_or([DMat4::IDENTITY; 2], |inverse| [transform, inverse])
}

impl<'a> Rigger<'a> {
    /// `None` if nothing in the scene can move.
    pub fn new(file: &'a File, scene: &'a Scene<'a>, choice: &Choice<'_>) -> Read<Option<Self>> {
        let mut animations = super::animation::read(file)?;
        let nodes = &file.root.nodes;
        let moved = BTreeSet::from_iter(
            animations
                .iter()
                .flat_map(|it| &it.channels)
                .map(|it| it.node),
        );
        let is_moved = scene.below(nodes.len(), |node| moved.contains(&node));
        let bends = |mesh: &PlacedMesh<'_>| {
            is_moved[mesh.node]
                || nodes[mesh.node].skin.is_some()
                || mesh.primitives.iter().any(|it| it.targets.is_some())
        };
        let holds = |(node, _): &(&str, _)| {
            scene
                .find(&file.root, node)
                .is_ok_and(|node| is_moved[node])
        };
        if !scene.meshes.iter().any(bends) && !choice.held.iter().any(holds) {
            return Ok(None);
        }
        let is_spine = |node: &usize| {
            let name = nodes[*node]
                .name
                .as_deref()
                .unwrap_or_default()
                .to_lowercase();
            UPPER_NAMES.iter().any(|part| name.contains(part))
        };
        let upper = match choice.upper {
            Some(name) => Some(scene.find(&file.root, name)?),
            None => scene.order.iter().map(|it| it.0).find(is_spine),
        };
        let waist = scene
            .order
            .iter()
            .find(|it| Some(it.0) == upper)
            .and_then(|it| it.1);
        animations.insert(0, Animation::default());
        let mut rigger = Self {
            file,
            scene,
            rest: animations[0].pose(file, scene, 0.0),
            animations,
            is_upper: scene.below(nodes.len(), |node| upper.is_none_or(|upper| upper == node)),
            columns: Vec::new(),
            skins: BTreeMap::new(),
            rig: Rig::default(),
        };
        rigger.rig.entries.push([0; 4]);
        let at_rest = waist.map_or(DMat4::IDENTITY, |waist| rigger.rest[waist]);
        rigger.add(Column::Joint(waist, invertible(at_rest)[1]))?;
        Ok(Some(rigger))
    }

    /// Gives the column's place in a frame.
    fn add(&mut self, column: Column) -> Read<u32> {
        let (size, is_upper) = match &column {
            Column::Joint(node, _) => (3, node.is_some_and(|node| self.is_upper[node])),
            Column::Weights(_, weights) => (weights.len().div_ceil(4), false),
        };
        let place = self.rig.stride;
        if place as usize + size > UPPER as usize {
            return Err(format!("it has over {} joints and moving nodes", UPPER / 3));
        }
        self.rig.stride += size as u32;
        self.columns.push(column);
        Ok(place | (UPPER * u32::from(is_upper)))
    }

    /// For a mesh that is in a node's own space, and follows that.
    pub fn rigid(&mut self, node: usize) -> Read<Skin> {
        let [transform, inverse] = invertible(self.rest[node]);
        Ok(Skin {
            transform,
            joints: vec![self.add(Column::Joint(Some(node), inverse))?],
            is_skinned: false,
            weights: 0,
        })
    }

    /// For one of the file's own meshes.
    pub fn skin(&mut self, mesh: &PlacedMesh<'_>) -> Read<Skin> {
        let root = &self.file.root;
        let node = &root.nodes[mesh.node];
        let mut skin = match node.skin {
            Some(index) => {
                if !self.skins.contains_key(&index.value()) {
                    let joints = self.add_joints(item(&root.skins, index, "skin")?)?;
                    self.skins.insert(index.value(), joints);
                }
                let (transform, joints) = self.skins[&index.value()].clone();
                Skin {
                    transform,
                    joints,
                    is_skinned: true,
                    weights: 0,
                }
            }
            None => self.rigid(mesh.node)?,
        };
        let targets = mesh.primitives.iter().filter_map(|it| it.targets.as_ref());
        if let Some(count) = targets.map(Vec::len).max() {
            let own = node.weights.as_ref().or(node
                .mesh
                .and_then(|it| root.meshes[it.value()].weights.as_ref()));
            let weights = own.into_iter().flatten().map(|weight| f64::from(*weight));
            let weights = weights.chain(std::iter::repeat(0.0)).take(count).collect();
            skin.weights = self.add(Column::Weights(mesh.node, weights))?;
        }
        Ok(skin)
    }

    fn add_joints(&mut self, skin: &gltf::json::Skin) -> Read<(DMat4, Vec<u32>)> {
        let mut binds = vec![DMat4::IDENTITY; skin.joints.len()];
        if let Some(index) = skin.inverse_bind_matrices {
            let count = accessor::count(self.file, index)?
                .clamp(binds.len(), binds.len().max(UPPER as usize));
            let matrices = accessor::read::<16>(self.file, index, 16, count)?;
            (binds.iter_mut().zip(&matrices))
                .for_each(|(bind, own)| *bind = DMat4::from_cols_array(own));
        }
        for joint in &skin.joints {
            item(&self.file.root.nodes, *joint, "node")?;
        }
        let first = skin.joints.first().ok_or("a skin has no joints")?;
        let [transform, inverse] = invertible(self.rest[first.value()] * binds[0]);
        let joints = (skin.joints.iter().zip(binds))
            .map(|(joint, bind)| self.add(Column::Joint(Some(joint.value()), bind * inverse)));
        Ok((transform, joints.collect::<Read<_>>()?))
    }

    /// Binds all of a patch to a skin's first joint.
    pub fn bind_whole(&mut self, skin: &Skin, patch: &mut Patch) {
        let binding = self.rig.entries.len() as u32;
        self.rig.entries.push([skin.joints[0], 0, 255, 0]);
        patch
            .vertices
            .iter_mut()
            .for_each(|vertex| vertex.binding = binding);
    }

    /// Binds the patch of a primitive, whose vertices have their numbers in that as their bindings.
    pub fn bind(&mut self, skin: &Skin, primitive: &Primitive, patch: &mut Patch) -> Read<()> {
        let attribute = |name| primitive.attributes.get(&Checked::Valid(name)).copied();
        let sets = (0..4).map_while(|set| {
            attribute(Semantic::Joints(set)).zip(attribute(Semantic::Weights(set)))
        });
        let sets = Vec::from_iter(sets.filter(|_| skin.is_skinned));
        let targets = primitive.targets.as_deref().unwrap_or_default();
        let positions = attribute(Semantic::Positions).filter(|_| !patch.vertices.is_empty());
        let Some(positions) = positions.filter(|_| !sets.is_empty() || !targets.is_empty()) else {
            self.bind_whole(skin, patch);
            return Ok(());
        };
        let file = self.file;
        let count = accessor::count(self.file, positions)?;
        if count.saturating_mul(targets.len()) > 16 * MAX_ENTRIES {
            return Err(TOO_LARGE.to_owned());
        }
        let mut influences = vec![Vec::new(); count];
        for (joints, weights) in sets {
            let [joints, weights] =
                [joints, weights].map(|it| accessor::read::<4>(file, it, 4, count));
            for (own, (joints, weights)) in
                influences.iter_mut().zip(joints?.into_iter().zip(weights?))
            {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|it| it.1 > 0.0) {
                    let place = skin.joints.get(joint as usize);
                    own.push((
                        *place.ok_or_else(|| {
                            format!("a vertex uses joint {joint}, of only {}", skin.joints.len())
                        })?,
                        weight,
                    ));
                }
            }
        }
        let mut morphs = vec![Vec::new(); count];
        let mut total = self.rig.entries.len() + count;
        let linear = DMat3::from_mat4(skin.transform);
        let turn = linear.inverse().transpose() * linear.determinant().abs().cbrt();
        for (nth, target) in (0..).zip(targets) {
            let read = |changes: Option<_>| {
                changes.map_or(Ok(vec![[0.0; 3]; count]), |it| {
                    accessor::read::<3>(file, it, 3, count)
                })
            };
            let changes = read(target.positions)?
                .into_iter()
                .zip(read(target.normals)?);
            for (own, (position, normal)) in morphs
                .iter_mut()
                .zip(changes)
                .filter(|it| it.1 != Default::default())
            {
                let entry = |change: DVec3, last: u32| {
                    let [x, y, z] = change.as_vec3().to_array().map(f32::to_bits);
                    [x, y, z, last]
                };
                own.push(entry(
                    linear * DVec3::from(position),
                    skin.weights + nth / 4,
                ));
                own.push(entry(turn * DVec3::from(normal), nth % 4));
                total += 2;
            }
            if total > MAX_ENTRIES {
                return Err(TOO_LARGE.to_owned());
            }
        }
        let bindings =
            Vec::from_iter(influences.into_iter().zip(morphs).map(|(mut own, morphs)| {
                own.sort_by(|a, b| b.1.total_cmp(&a.1));
                own.resize(4, (skin.joints[0], 0.0));
                let share = |at: usize| (own[at].1 / own[0].1 * 255.0).round() as u8;
                // The first is full, so that their sum is never zero.
                let weights = [255, share(1), share(2), share(3)];
                let [low, high] = [0, 2].map(|at| own[at].0 | own[at + 1].0 << 16);
                let binding = self.rig.entries.len() as u32;
                self.rig.entries.push([
                    low,
                    high,
                    u32::from_le_bytes(weights),
                    morphs.len() as u32 / 2,
                ]);
                self.rig.entries.extend(morphs);
                binding
            }));
        patch
            .vertices
            .iter_mut()
            .for_each(|vertex| vertex.binding = bindings[vertex.binding as usize]);
        Ok(())
    }

    fn bake_frame(&self, animation: &Animation, time: f64, entries: &mut Vec<[u32; 4]>) {
        let pose = animation.pose(self.file, self.scene, time);
        let entry = |numbers: &[f64]| {
            std::array::from_fn(|at| numbers.get(at).map_or(0, |it| (*it as f32).to_bits()))
        };
        for column in &self.columns {
            match column {
                Column::Joint(node, bind) => {
                    let matrix = node.map_or(DMat4::IDENTITY, |node| pose[node]) * *bind;
                    entries.extend([0, 1, 2].map(|row| entry(&matrix.row(row).to_array())));
                }
                Column::Weights(node, weights) => {
                    let mut weights = weights.clone();
                    let own = animation.channels.iter().filter(|it| {
                        (it.node, it.property) == (*node, Property::MorphTargetWeights)
                    });
                    own.for_each(|channel| channel.sample(time, &mut weights));
                    entries.extend(weights.chunks(4).map(entry));
                }
            }
        }
    }

    /// Gives the model its rig, and an extent that holds every pose.
    pub fn finish(mut self, model: &mut Model) -> Read<()> {
        let mut rig = std::mem::take(&mut self.rig);
        let cost =
            |it: &Animation| (rig.stride as usize).max((it.channels.len() + self.rest.len()) / 2);
        let frames =
            |it: &Animation, rate: f64| (it.seconds * rate - 1e-3).ceil().max(0.0) as usize + 1;
        let fits = |rate: &f64| {
            self.animations
                .iter()
                .map(|it| frames(it, *rate) * cost(it))
                .sum::<usize>()
                <= MAX_ENTRIES
        };
        let rate = [1.0, 2.0, 4.0]
            .map(|part| FRAME_RATE / part)
            .into_iter()
            .find(fits);
        let rate = rate
            .filter(|_| rig.entries.len() <= MAX_ENTRIES)
            .ok_or(TOO_LARGE)?;
        let first_frame = rig.entries.len() as u32;
        rig.entries[0][0] = first_frame;
        rig.usual_frame = first_frame;
        for (at, animation) in self.animations.iter().enumerate() {
            let first = rig.entries.len() as u32;
            let frames = frames(animation, rate);
            for frame in 0..frames {
                let share = frame as f64 / (frames - 1).max(1) as f64;
                self.bake_frame(animation, animation.seconds * share, &mut rig.entries);
            }
            if rig.usual_frame == first_frame && animation.name.to_lowercase().starts_with("idle") {
                rig.usual_frame = first;
            }
            rig.clips.push(BakedClip {
                id: if at == 0 {
                    0
                } else {
                    Clip::id_of(&animation.name)
                },
                first,
                frames: frames as u32,
                travel: animation.travel(self.file, self.scene).as_vec3(),
            });
        }
        rig.clips.sort_by_key(|clip| clip.id);
        rig.clips.dedup_by_key(|clip| clip.id);
        model.extent = extent_of(&rig, model);
        if !model.extent.is_finite() {
            return Err("its skins or morph targets hold what is not a number".to_owned());
        }
        model.rig = Some(rig);
        Ok(())
    }
}

const TOO_LARGE: &str =
    "its skins and morph targets, or its animations at 15 frames a second, take over 64 MiB";

/// How far the box around each joint's vertices gets from the origin.
fn extent_of(rig: &Rig, model: &Model) -> Vec3 {
    let mut boxes = BTreeMap::new();
    for vertex in &model.vertices {
        let slack: Vec3 = rig.morphs(vertex.binding).map(|(.., by)| by.abs()).sum();
        for (place, _) in rig.joints(vertex.binding) {
            let (low, high) = boxes.entry(place).or_insert((Vec3::MAX, Vec3::MIN));
            (*low, *high) = (
                low.min(vertex.position - slack),
                high.max(vertex.position + slack),
            );
        }
    }
    let mut extent = Vec3::ZERO;
    for clip in &rig.clips {
        for frame in (0..clip.frames).map(|nth| clip.first + nth * rig.stride) {
            for (place, (low, high)) in &boxes {
                let joint = rig.joint(frame, *place);
                let centre = (joint * low.midpoint(*high).extend(1.0)).truncate();
                let half = (joint.abs() * ((high - low) / 2.0).extend(0.0)).truncate();
                // Unlike `max`, this keeps what is not a number.
                let reach = centre.abs() + half + clip.travel.abs();
                extent = if reach.is_finite() {
                    extent.max(reach)
                } else {
                    return reach;
                };
            }
        }
    }
    extent
}
