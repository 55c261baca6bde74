//! What the passes and their pipelines must agree on.

use wgpu::TextureFormat;

/// The start of every shader that reads the scene.
pub(super) const SCENE: &str = include_str!("scene.wgsl");

pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub(super) const WEIGHTED_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub(super) const UNCOVERED_FORMAT: TextureFormat = TextureFormat::R16Float;

/// What the compute passes share beside that.
pub(super) const COLUMNS: &str = include_str!("columns.wgsl");
pub(super) const WORKGROUP_SLOTS: usize = 256;
