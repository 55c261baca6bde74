//! A model's clips from its file. A server reads them with the same code as a client, and no GPU.

use std::path::PathBuf;

use tnx_core::Result;
use tnx_model::{Clips, Folder};

use crate::loaded_files::note_model;

/// Reads the lengths, marks and root motion of the animations of the model `name`, from the asset folder.
///
/// # Errors
/// With the file and the cause.
pub fn load_clips(assets: impl Into<PathBuf>, name: &str) -> Result<Clips> {
    let folder = Folder::new(assets);
    let clips = folder.clips(name)?;
    note_model(&folder, name);
    Ok(clips)
}
