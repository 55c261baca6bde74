//! From a `Mesh` to its file in the asset folder, and from that to a model or a collider.

use std::collections::{BTreeMap, HashMap};

use tnx_core::{Fixed32, Mesh, Terrain, Vec3};

use crate::choice::Choice;
use crate::clips::Clips;
use crate::folder::Folder;
use crate::gltf::{self, File, Held};
use crate::model::Model;
use crate::sources::Sources;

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
        let name = name.into();
        let cause = cause.into();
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

impl Folder {
    fn open<'a>(&self, name: &'a str, sources: &mut Sources) -> Result<(File, Choice<'a>), String> {
        let (file, rest) = Mesh::split_name(name)?;
        let choice = Choice::parse(rest)?;
        Ok((File::open(self, file, sources)?, choice))
    }

    /// Loads a model to draw, and notes in `sources` each file that it tried to read.
    pub fn load(&self, name: &str, sources: &mut Sources) -> Result<Model, ModelError> {
        let loaded = Mesh::split_name(name).and_then(|(file, rest)| {
            let choice = Choice::parse(rest)?;
            let mut model = self.load_chosen(file, &choice, sources)?;
            model.material = choice.material.map(str::to_owned);
            Ok(model)
        });
        loaded.map_err(|cause| ModelError::new(name, cause))
    }

    fn load_chosen(
        &self,
        file: &str,
        choice: &Choice<'_>,
        sources: &mut Sources,
    ) -> Result<Model, String> {
        let shape = Mesh::BUILT_IN.iter().find(|(name, _)| *name == file);
        let terrain = file.strip_suffix(".terrain");
        if (shape.is_some() || terrain.is_some())
            && !(choice.hidden.is_empty() && choice.held.is_empty())
        {
            return Err(format!(
                "{file} has no nodes, so its only option is `material=FILE`"
            ));
        }
        if let Some(shape) = shape.and_then(|(_, mesh)| Model::built_in(*mesh)) {
            return Ok(shape);
        }
        if let Some(terrain) = terrain {
            let found = Terrain::named(terrain).map_err(|error| error.to_string())?;
            return Ok(Model::terrain(&found));
        }
        let file = File::open(self, file, sources)?;
        let held = choice.held.iter().map(|&(node, name)| {
            let opened = self.open(name, sources);
            let (file, choice) =
                opened.map_err(|cause| format!("{name:?}, on its node {node:?}: {cause}"))?;
            Ok(Held { node, file, choice })
        });
        let held = held.collect::<Result<Vec<_>, String>>()?;
        gltf::model(&file, choice, &held, sources)
    }

    /// Reads a text file inside the folder, and notes it in `sources`.
    pub fn text(&self, name: &str, sources: &mut Sources) -> Result<String, String> {
        if !tnx_core::host::is_inside_folder(name) {
            return Err(format!(
                "{name:?} must be a path inside the asset folder, with `/` between its parts"
            ));
        }
        let text = String::from_utf8(self.read(name, sources)?)
            .map_err(|_| format!("{name} must be saved as UTF-8"))?;
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    }

    /// Loads only what the simulation needs of a model's animations.
    pub fn clips(&self, name: &str) -> Result<Clips, ModelError> {
        let mut clips = Clips::new(name);
        let opened = self.open(name, &mut Sources::default());
        let loaded = opened.and_then(|(file, choice)| gltf::clips(&file, &choice, &mut clips));
        loaded
            .map(|()| clips)
            .map_err(|cause| ModelError::new(name, cause))
    }

    /// Loads only the shape of a model.
    pub fn triangles(&self, name: &str) -> Result<Triangles, ModelError> {
        let opened = self.open(name, &mut Sources::default());
        let loaded = opened.and_then(|(file, choice)| gltf::shape(&file, &choice));
        let shape = loaded.map_err(|cause| ModelError::new(name, cause))?;
        let mut triangles = Triangles::default();
        let mut places = HashMap::new();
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

    /// The name of each model file, and then of each node in those. No file is opened before its nodes are reached.
    pub fn model_names(&self) -> impl Iterator<Item = String> {
        let files = self.model_files();
        let nodes = files.clone().into_iter().flat_map(|file| {
            let nodes = File::node_names(self, &file).into_iter();
            nodes.map(move |node| format!("{file}#{node}"))
        });
        files.into_iter().chain(nodes)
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
        for name in self.model_names() {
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
}
