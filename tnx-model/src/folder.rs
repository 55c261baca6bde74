//! A game's asset folder, and the files that are embedded in the program in its place.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tnx_core::Mesh;

use crate::sources::Sources;

/// The most files and folders that a search for names looks at.
const MAX_ENTRIES: usize = 1 << 16;

/// The folder in which models are named.
#[derive(Clone, derive_more::Debug)]
#[debug("Folder({path:?})")]
pub struct Folder {
    path: PathBuf,
    /// Files inside the program, for when the folder lacks them.
    embedded: BTreeMap<String, &'static [u8]>,
}

/// `assets`.
impl Default for Folder {
    fn default() -> Self {
        Self::new("assets")
    }
}

impl Folder {
    /// The folder at `path`, which need not exist. A relative one that is not in the current folder
    /// is looked for beside the program.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let beside = (std::env::current_exe().ok())
            .and_then(|program| Some(program.parent()?.join(&path)))
            .filter(|beside| !Path::new(".").join(&path).is_dir() && beside.is_dir());
        Self {
            path: beside.unwrap_or(path),
            embedded: BTreeMap::new(),
        }
    }

    /// The folder at `path`, with the files that are embedded in this one.
    #[must_use]
    pub fn moved_to(&self, path: impl Into<PathBuf>) -> Self {
        Self {
            embedded: self.embedded.clone(),
            ..Self::new(path)
        }
    }

    /// The same folder, where `bytes` stand for the file `name` while there is none.
    #[must_use]
    pub fn embedding(&self, name: &str, bytes: &'static [u8]) -> Self {
        let mut folder = self.clone();
        folder.embedded.insert(name.to_owned(), bytes);
        folder
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn read(&self, name: &str, sources: &mut Sources) -> Result<Vec<u8>, String> {
        let path = self.path.join(name);
        match (sources.read(&path), self.embedded.get(name)) {
            (Err(_), Some(bytes)) if !path.exists() => {
                sources.charge(bytes.len() as u64).map(|()| bytes.to_vec())
            }
            (read, _) => read,
        }
    }

    /// The name of each model file in it, in order.
    pub fn model_files(&self) -> Vec<String> {
        let mut files = Vec::from_iter(self.embedded.keys().cloned());
        let mut folders = vec![String::new()];
        let mut room = MAX_ENTRIES;
        while let Some(folder) = folders.pop() {
            let entries = self.path.join(&folder).read_dir().into_iter().flatten();
            for entry in entries.flatten().take(room) {
                room -= 1;
                let name = format!("{folder}{}", entry.file_name().to_string_lossy());
                if entry.path().is_dir() {
                    folders.push(name + "/");
                } else {
                    files.push(name);
                }
            }
        }
        files.retain(|name| Mesh::split_name(name).is_ok());
        files.sort_unstable();
        files.dedup();
        files
    }
}
