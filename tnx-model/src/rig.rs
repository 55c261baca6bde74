//! A model's animations, baked into one table that a vertex shader reads.
//!
//! The table is of entries of four words. The first says where the rest pose is. Bindings follow, and then frames.
//!
//! - A binding is the places within a frame of four joints, their weights as bytes, and its number of morphs. Each
//!   of those follows it as two entries: a change of position with the place of its weight, and a change of normal
//!   with that weight's lane.
//! - A frame has three rows of a matrix for each joint, and the weights of morphs. Its first joint is the waist.

use glam::{Mat4, Vec3, Vec4};

/// Set in the place of a joint of the upper body.
pub(crate) const UPPER: u32 = 1 << 15;

/// One animation's frames, from its start to its end at even steps.
#[derive(Clone, Debug)]
pub struct BakedClip {
    /// As [`Clip::id_of`](tnx_core::Clip::id_of) gives it, or 0 for the rest pose.
    pub id: u32,
    /// The entry at which its first frame starts.
    pub first: u32,
    /// At least 1.
    pub frames: u32,
    /// How far one round carries the model over the ground.
    pub travel: Vec3,
}

/// What moves a model's vertices.
#[derive(Debug, Default)]
pub struct Rig {
    /// The table.
    pub entries: Vec<[u32; 4]>,
    /// The entries of a frame.
    pub stride: u32,
    /// Sorted by id, so the rest pose is first.
    pub clips: Vec<BakedClip>,
    /// The frame in which the model is simplified for the far distance.
    pub(crate) usual_frame: u32,
}

impl Rig {
    fn floats(&self, at: u32) -> Vec4 {
        self.entries[at as usize].map(f32::from_bits).into()
    }

    /// The clip with this id, or else the rest pose.
    pub fn clip(&self, id: u32) -> &BakedClip {
        &self.clips[self
            .clips
            .binary_search_by_key(&id, |clip| clip.id)
            .unwrap_or(0)]
    }

    /// The entry at which the frame nearest to a share of a clip starts.
    pub fn frame(&self, clip: &BakedClip, progress: f32) -> u32 {
        clip.first
            + self.stride * (progress.clamp(0.0, 1.0) * (clip.frames - 1) as f32).round() as u32
    }

    /// The place and the weight of each joint of a binding.
    pub(crate) fn joints(&self, binding: u32) -> impl Iterator<Item = (u32, f32)> {
        let [low, high, weights, _] = self.entries[binding as usize];
        let weights = weights.to_le_bytes().map(f32::from);
        let sum: f32 = weights.iter().sum();
        let places = [low, low >> 16, high, high >> 16].map(|place| place & (UPPER - 1));
        (places.into_iter().zip(weights.map(|weight| weight / sum)))
            .filter(|(_, weight)| *weight > 0.0)
    }

    /// The entry and the lane of the weight of each morph of a binding, and how far it moves the vertex.
    pub(crate) fn morphs(&self, binding: u32) -> impl Iterator<Item = (u32, usize, Vec3)> {
        (0..self.entries[binding as usize][3]).map(move |nth| {
            let at = binding + 1 + 2 * nth;
            let [place, lane] = [at, at + 1].map(|at| self.entries[at as usize][3]);
            (place, lane as usize, self.floats(at).truncate())
        })
    }

    pub(crate) fn joint(&self, frame: u32, place: u32) -> Mat4 {
        let [x, y, z] = [0, 1, 2].map(|row| self.floats(frame + place + row));
        Mat4::from_cols(x, y, z, Vec4::W).transpose()
    }

    pub(crate) fn skin(&self, frame: u32, binding: u32) -> Mat4 {
        (self.joints(binding))
            .map(|(place, weight)| self.joint(frame, place) * weight)
            .sum()
    }

    /// Where a vertex is in a frame.
    pub fn place(&self, frame: u32, position: Vec3, binding: u32) -> Vec3 {
        let morphs = self.morphs(binding);
        let change: Vec3 = morphs
            .map(|(place, lane, by)| by * self.floats(frame + place)[lane])
            .sum();
        (self.skin(frame, binding) * (position + change).extend(1.0)).truncate()
    }
}
