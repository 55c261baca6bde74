//! The geometry of tnx: glTF files and built-in shapes. Games use it through the `tnx` crate.
//!
//! It knows no GPU, so a server reads its colliders with the same code as a client.

mod choice;
mod clips;
mod detail;
mod far;
mod folder;
mod gltf;
mod lamp;
mod load;
mod model;
mod raster;
mod rig;
mod shapes;
mod sources;
mod surface;
mod terrain;

pub use clips::Clips;
pub use detail::MAX_LEVELS;
pub use folder::Folder;
pub use lamp::{Lamp, Reach};
pub use load::{ModelError, Triangles};
pub use model::{Level, Model, Part, Vertex};
pub use rig::{BakedClip, Rig};
pub use sources::Sources;
pub use surface::{Alpha, Image, Sampling, Surface, Texture, Wrap, linear_from_srgb};
