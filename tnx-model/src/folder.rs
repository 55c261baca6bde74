//! A game's asset folder: from a `Mesh` to its file, and from that to a model or a collider.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use tnx_core::{Fixed32, Mesh, Vec3};

use crate::gltf::{self, File};
use crate::{Model, Sources};

/// The most files and folders that a search for names looks at.
const MAX_ENTRIES: usize = 1 << 16;

/// Why a model could not be loaded.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot load the model {name:?}: {cause}")]
#[non_exhaustive]
pub struct ModelError {
    /// The name that it was asked for by.
    pub name: String,
    /// What is wrong.
    pub cause: String,
}

impl ModelError {
    /// The error of the model called `name`.
    pub fn new(name: impl Into<String>, cause: impl Into<String>) -> Self {
        let (name, cause) = (name.into(), cause.into());
        Self { name, cause }
    }
}

impl From<ModelError> for tnx_core::Error {
    fn from(error: ModelError) -> Self {
        Self::Other(Box::new(error))
    }
}

/// A model's finest level in fixed point, with the same bits on every machine.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Triangles {
    /// Each point once.
    pub points: Vec<Vec3>,
    /// Places in `points`, anticlockwise from the front. No triangle has one twice.
    pub corners: Vec<[u32; 3]>,
}

/// The folder in which models are named.
#[derive(Clone)]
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

    /// Loads a model to draw, and notes in `sources` each file that it tried to read.
    pub fn load(&self, name: &str, sources: &mut Sources) -> Result<Model, ModelError> {
        let loaded = Mesh::split_name(name)
            .and_then(|(file, node)| gltf::model(&File::open(self, file, sources)?, node, sources));
        loaded.map_err(|cause| ModelError::new(name, cause))
    }

    /// Loads only the shape of a model.
    pub fn triangles(&self, name: &str) -> Result<Triangles, ModelError> {
        let loaded = Mesh::split_name(name).and_then(|(file, node)| {
            gltf::shape(&File::open(self, file, &mut Sources::default())?, node)
        });
        let shape = loaded.map_err(|cause| ModelError::new(name, cause))?;
        let (mut triangles, mut places) = (Triangles::default(), HashMap::new());
        for triangle in shape.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| {
                let position = shape.vertices[index as usize].position;
                let point = position.to_array().map(Fixed32::from_num);
                *places
                    .entry(point.map(Fixed32::to_bits))
                    .or_insert_with(|| {
                        let [x, y, z] = point;
                        triangles.points.push(Vec3::new(x, y, z));
                        triangles.points.len() as u32 - 1
                    })
            });
            if a != b && b != c && c != a {
                triangles.corners.push([a, b, c]);
            }
        }
        Ok(triangles)
    }

    /// The name of each of `meshes` that the program knows, or that something in the folder has.
    /// A save or a peer gives only hashes.
    pub fn names_of(&self, meshes: &[Mesh]) -> Vec<Option<String>> {
        let mut names: Vec<_> = meshes.iter().map(|mesh| mesh.name()).collect();
        let mut wanted: BTreeMap<u32, usize> = (meshes.iter().enumerate())
            .filter(|(at, mesh)| mesh.is_model() && names[*at].is_none())
            .map(|(at, mesh)| (mesh.to_bits(), at))
            .collect();
        if wanted.is_empty() {
            return names;
        }
        let files = self.model_files();
        // Lazy, so that no file is opened if their own names are enough.
        let nodes = files.iter().flat_map(|file| {
            let nodes = File::node_names(self, file).into_iter();
            nodes.map(move |node| format!("{file}#{node}"))
        });
        for name in files.iter().cloned().chain(nodes) {
            if let Some(at) = wanted.remove(&Mesh::hashed(&name).to_bits()) {
                // From now on the program knows it, for messages too.
                Mesh::model(&name);
                names[at] = Some(name);
            }
            if wanted.is_empty() {
                break;
            }
        }
        names
    }

    fn model_files(&self) -> Vec<String> {
        let (mut files, mut folders, mut room) = (Vec::new(), vec![String::new()], MAX_ENTRIES);
        while let Some(folder) = folders.pop() {
            let entries = self.path.join(&folder).read_dir().into_iter().flatten();
            for entry in entries.flatten().take(room) {
                room -= 1;
                let name = format!("{folder}{}", entry.file_name().to_string_lossy());
                if entry.path().is_dir() {
                    folders.push(name + "/");
                } else if Mesh::split_name(&name).is_ok() {
                    files.push(name);
                }
            }
        }
        let embedded = self.embedded.keys();
        files.extend(
            embedded
                .filter(|name| Mesh::split_name(name).is_ok())
                .cloned(),
        );
        files.sort_unstable();
        files.dedup();
        files
    }
}

impl std::fmt::Debug for Folder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Folder").field(&self.path).finish()
    }
}
