//! Ground, as heights on a grid. Like code, a terrain belongs to the program: a world holds only which
//! one it stands on.

mod height_map;
mod registry;

pub use height_map::HeightMap;
pub use registry::Terrain;
