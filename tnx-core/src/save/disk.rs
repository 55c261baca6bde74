//! Saves as files. A path holds either its old bytes or all of the new ones, whenever a write stops.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use super::bytes::Decoded;
use super::envelope::{self, Format};

pub(super) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Replace what a link points to, not the link.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    let folder = folder.unwrap_or(Path::new("."));
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("something other than a file is there"));
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("the file is read-only"));
    }
    let mut draft = tempfile::Builder::new()
        .prefix(".saving-")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    // Makes the rename survive a power cut. Not every system can open a folder.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Reads no further than the header says that the save goes.
pub(super) fn read(path: &Path) -> Decoded<Vec<u8>> {
    let failed = |error| format!("cannot read the save: {error}");
    let (file, mut bytes) = (File::open(path).map_err(failed)?, Vec::new());
    let mut file = file.take(envelope::HEADER as u64);
    file.read_to_end(&mut bytes).map_err(failed)?;
    let (_, whole) = envelope::sizes(Format::Save, &bytes)?;
    file.set_limit((whole + 1 - bytes.len()) as u64);
    file.read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}
