//! Saves as files. A path holds either its old bytes or all of the new ones, whenever a write stops.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::envelope;
use super::envelope::Format;
use crate::base::bytes::Decoded;

/// Starts the name of a save that is not complete yet. Its writer holds a lock on it.
const DRAFT: &str = ".saving-";

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

impl Format {
    /// The file that `path` leads to, and what is there. It fails unless that is nothing, an empty
    /// file, or one of this format that may be written.
    pub(crate) fn target(self, path: &Path) -> io::Result<(PathBuf, Option<Metadata>)> {
        let path = follow_links(path);
        let old = match fs::metadata(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok((path, None)),
            old => old?,
        };
        if !old.is_file() {
            return Err(io::Error::other("something other than a file is there"));
        }
        if old.permissions().readonly() {
            return Err(io::Error::other("the file is read-only"));
        }
        if !self.starts(&OpenOptions::new().read(true).write(true).open(&path)?)? {
            return Err(io::Error::other(match self {
                Self::Recording => "the file there is not a recording",
                _ => "the file there is not a save",
            }));
        }
        Ok((path, Some(old)))
    }

    /// As [`Self::target`], and also fails if its folder takes no new file.
    pub(crate) fn check_target(self, path: &Path) -> io::Result<()> {
        new_draft(folder_of(&self.target(path)?.0)).map(drop)
    }

    /// Whether `file` starts like this format, as far as it goes.
    fn starts(self, file: &File) -> io::Result<bool> {
        let mut start = Vec::new();
        (file.take(self.magic().len() as u64)).read_to_end(&mut start)?;
        // A recording does not wait for the disk, so a power cut can leave zeros.
        let is_blank = self == Self::Recording && start.iter().all(|byte| *byte == 0);
        Ok(is_blank || self.magic().starts_with(&start))
    }
}

/// What a link points to is replaced, and not the link, even if that file is yet to be made.
fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    let steps = std::iter::successors(Some(path.to_owned()), next);
    steps.take(MAX_LINKS).last().unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    folder.unwrap_or(Path::new("."))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Format::Save.target(path)?;
    write_whole(path, bytes)
}

/// Replaces any file that may be written, with its owner and permissions kept. Whenever the write stops, the path
/// holds all of the old bytes or all of the new.
///
/// # Errors
/// If the system refuses a step.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = follow_links(path);
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("the file is read-only"));
    }
    let folder = folder_of(&path);
    let mut draft = new_draft(folder)?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Each as far as this user may.
            let _ = fchown(draft.as_file(), None, Some(old.gid()));
            let _ = fchown(draft.as_file(), Some(old.uid()), None);
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    replace(draft, &path)?;
    // Makes the rename survive a power cut. Not every system can open a folder.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// On Windows a virus scanner or an indexer may hold the old file for a moment, so this tries for a second.
fn replace(mut draft: NamedTempFile, path: &Path) -> io::Result<()> {
    for _ in (0..20).filter(|_| cfg!(windows)) {
        match draft.persist(path) {
            Ok(_) => return Ok(()),
            Err(failure) => draft = failure.file,
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    Ok(draft.persist(path).map(drop)?)
}

/// Also removes the drafts that killed saves have left in `folder`.
fn new_draft(folder: &Path) -> io::Result<NamedTempFile> {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.as_encoded_bytes().starts_with(DRAFT.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
            && Format::Save.starts(&file).unwrap_or(false)
        {
            let _ = fs::remove_file(entry.path());
        }
    }
    (tempfile::Builder::new().prefix(DRAFT)).make_in(folder, |path| {
        let file = File::create_new(path)?;
        // Where files cannot be locked, no draft is removed either.
        let _ = file.lock();
        match path.try_exists()? {
            true => Ok(file),
            // Another save removed it before it was locked. This asks for a new name.
            false => Err(ErrorKind::AlreadyExists.into()),
        }
    })
}

/// Reads no further than the header says that the save goes.
pub(crate) fn read(path: &Path) -> Decoded<Vec<u8>> {
    let failed = |error| format!("cannot read the save: {error}");
    let file = File::open(path).map_err(failed)?;
    let mut bytes = Vec::new();
    let mut file = file.take(envelope::HEADER as u64);
    file.read_to_end(&mut bytes).map_err(failed)?;
    let (_, whole) = envelope::sizes(Format::Save, &bytes)?;
    file.set_limit((whole + 1 - bytes.len()) as u64);
    file.read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}
