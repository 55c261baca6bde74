//! Colliders from glTF files. A server reads them with the same code as a client, and no GPU.

use std::path::PathBuf;

use tnx_core::Result;
use tnx_model::{Folder, Triangles};
use tnx_physics::Geometry;

use crate::loaded_files::note_model;

/// The triangles of a model's finest level, in fixed point: the same bits on every machine.
///
/// A collider is simulation state, so unlike a drawn model this loads at once, fails with an error
/// and reloads only under `cargo tnx dev`. Register it at start-up on every peer.
#[derive(Clone, Debug)]
pub struct ModelShape(Triangles);

impl ModelShape {
    /// Reads the model that [`Mesh::model`](crate::Mesh::model) calls `name`, from the asset folder.
    ///
    /// # Errors
    /// With the file and the cause.
    pub fn load(assets: impl Into<PathBuf>, name: &str) -> Result<Self> {
        Self::read(&Folder::new(assets), name)
    }

    fn read(folder: &Folder, name: &str) -> Result<Self> {
        let triangles = folder.triangles(name)?;
        note_model(folder, name);
        Ok(Self(triangles))
    }

    /// Lets a collider's `geometry` name any model in the asset folder, which is then read when it is first needed.
    /// An [`App`](crate::App) does this by itself.
    pub fn supply_from(assets: impl Into<PathBuf>) {
        Self::supply(Folder::new(assets));
    }

    pub(crate) fn supply(folder: Folder) {
        Geometry::supply(move |wanted| {
            // A component holds only the hash of the name.
            let found = folder.model_names().find_map(|model| {
                let mut names = [model.clone(), format!("{model}?solid")].into_iter();
                Some((model, names.find(|name| Geometry::named(name) == wanted)?))
            });
            let Some((model, name)) = found else { return };
            let registered = Self::read(&folder, &model).and_then(|shape| match name == model {
                true => shape.mesh(&name),
                false => shape.decomposed(&name),
            });
            if let Err(error) = registered {
                tracing::error!("{error}");
            }
        });
    }

    /// Registers its triangles as `name`, for static and kinematic bodies.
    ///
    /// # Errors
    /// As [`Geometry::mesh`].
    pub fn mesh(&self, name: &str) -> Result<Geometry> {
        Geometry::mesh(name, &self.0.points, &self.0.corners)
    }

    /// Registers it as `name` in convex pieces, for a dynamic body that is concave.
    ///
    /// # Errors
    /// As [`Geometry::decomposed`].
    pub fn decomposed(&self, name: &str) -> Result<Geometry> {
        Geometry::decomposed(name, &self.0.points, &self.0.corners)
    }

    /// Registers its convex hull as `name`, for any body.
    ///
    /// # Errors
    /// As [`Geometry::hull`].
    pub fn hull(&self, name: &str) -> Result<Geometry> {
        Geometry::hull(name, &self.0.points)
    }
}
