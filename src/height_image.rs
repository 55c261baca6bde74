//! A terrain's heights from a file. A server reads them with the same code as a client.

use std::path::PathBuf;

use tnx_core::{Fixed32, HeightMap, Result};
use tnx_model::Folder;

use crate::loaded_files::note_loaded;

/// Reads the PNG `name`, of 8 or 16 bits, from the asset folder. Its pixels are `spacing` apart, with its top row at -Z.
/// Black is a height of 0, and white of `height`. Of a colour image, the red counts.
///
/// # Errors
/// With the file and the cause, as when it has over 2,048 pixels a side.
pub fn load_height_map(
    assets: impl Into<PathBuf>,
    name: &str,
    spacing: Fixed32,
    height: Fixed32,
) -> Result<HeightMap> {
    let folder = Folder::new(assets);
    note_loaded(folder.path().join(name));
    folder.height_map(name, spacing, height)
}
