//! The models of a game, in memory. Asking for one never waits: a thread of its own loads it.

mod cache;
mod loader;
mod mipmaps;

use std::sync::Arc;
use std::sync::atomic::Ordering::Acquire;

pub(crate) use cache::Loaded;
use cache::{Shared, State};
pub(crate) use mipmaps::Mipmaps;
use tnx_core::Mesh;
use tnx_model::{Folder, ModelError};

/// The most that a game can ask for. The rest show as the placeholder.
const MAX_MODELS: usize = 1024;

/// The models of one asset folder. Clones share them.
#[derive(Clone, Default, derive_more::Debug)]
#[debug("Models({:?})", _0.folder.path())]
pub struct Models(Arc<Shared>);

impl Models {
    /// The models in `folder`. Nothing is read until one is drawn.
    pub fn new(folder: Folder) -> Self {
        Self(Arc::new(Shared {
            folder,
            ..Shared::default()
        }))
    }

    /// Where they come from.
    pub fn folder(&self) -> &Folder {
        &self.0.folder
    }

    /// Why each model that now shows as the placeholder, or in the error material, does.
    pub fn errors(&self) -> Vec<ModelError> {
        let state = self.0.state();
        let outcomes = state.outcomes.values().flatten();
        let errors = outcomes.filter_map(|outcome| match outcome {
            Ok(loaded) => loaded.material.as_ref()?.as_ref().err(),
            Err(error) => Some(error),
        });
        errors.cloned().collect()
    }

    /// What to draw for `mesh`, which is nothing until its first load ends.
    pub(crate) fn get(&self, mesh: Mesh) -> Option<Arc<Loaded>> {
        if let Some(shape) = Loaded::built_in(mesh) {
            return Some(shape);
        }
        let placeholder = || Arc::clone(Loaded::placeholder());
        let mut state = self.0.state();
        if let Some(outcome) = state.outcomes.get(&mesh.to_bits()) {
            return Some(
                outcome
                    .as_ref()?
                    .as_ref()
                    .map_or_else(|_| placeholder(), Arc::clone),
            );
        }
        if state.outcomes.len() == MAX_MODELS {
            if !std::mem::replace(&mut state.is_full, true) {
                tracing::error!("{mesh:?} is not loaded: a game has at most {MAX_MODELS} models");
            }
            return Some(placeholder());
        }
        state.outcomes.insert(mesh.to_bits(), None);
        let requests = (state.requests).get_or_insert_with(|| loader::start(&self.0));
        if requests.send(mesh).is_err() {
            drop(state);
            let error = ModelError::new(format!("{mesh:?}"), "the loader's thread is not running");
            self.0.settle(mesh, Err(error));
        }
        None
    }

    /// Changes whenever [`get`](Self::get) may answer differently.
    pub(crate) fn version(&self) -> u64 {
        self.0.version.load(Acquire)
    }

    /// Waits until each model that has been asked for has loaded or failed.
    pub(crate) fn wait(&self) {
        let is_loading = |state: &mut State| state.outcomes.values().any(Option::is_none);
        drop(self.0.settled.wait_while(self.0.state(), is_loading));
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
