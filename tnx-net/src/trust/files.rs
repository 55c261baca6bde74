//! Reads keys and certificates, with errors that name the file.

use std::io::Read;
use std::path::Path;

use crate::error::{Result, TransportError, invalid};

const MAX_FILE_BYTES: u64 = 1 << 20;

pub(super) fn file_error(path: &Path) -> impl FnOnce(std::io::Error) -> TransportError {
    move |source| TransportError::File {
        path: path.to_owned(),
        source,
    }
}

/// Says which file an error is about.
pub(super) fn in_file(path: &Path) -> impl FnOnce(TransportError) -> TransportError {
    move |error| TransportError::Invalid(format!("{}: {error}", path.display()))
}

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(file_error(path))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(in_file(path)(invalid(
            "a key or certificate file has at most 1 MiB",
        )));
    }
    Ok(bytes)
}
