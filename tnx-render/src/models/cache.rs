//! The models that have been asked for, which the loader's thread fills in.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Release};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use tnx_core::Mesh;
use tnx_model::{Folder, Model, ModelError};

use super::mipmaps::Mipmaps;

/// A model with its images decoded.
#[derive(Default)]
pub(crate) struct Loaded {
    pub model: Model,
    pub images: Vec<Mipmaps>,
    /// The text of its own material, or why it has the error material instead.
    pub material: Option<Result<String, ModelError>>,
}

impl Loaded {
    fn plain(model: Model) -> Arc<Self> {
        Arc::new(Self {
            model,
            ..Self::default()
        })
    }

    pub fn placeholder() -> &'static Arc<Self> {
        static SHAPE: LazyLock<Arc<Loaded>> = LazyLock::new(|| Loaded::plain(Model::placeholder()));
        &SHAPE
    }

    pub(super) fn built_in(mesh: Mesh) -> Option<Arc<Self>> {
        static SHAPES: [OnceLock<Option<Arc<Loaded>>>; Mesh::BUILT_IN.len()] =
            [const { OnceLock::new() }; _];
        let shape = SHAPES.get(mesh.to_bits() as usize)?;
        (shape.get_or_init(|| Model::built_in(mesh).map(Self::plain))).clone()
    }
}

pub(super) type Outcome = Result<Arc<Loaded>, ModelError>;

#[derive(Default)]
pub(super) struct Shared {
    pub(super) folder: Folder,
    pub(super) state: Mutex<State>,
    pub(super) settled: Condvar,
    /// Goes up with each load that ends.
    pub(super) version: AtomicU64,
}

#[derive(Default)]
pub(super) struct State {
    /// By the mesh's word. `None` until its first load ends.
    pub(super) outcomes: BTreeMap<u32, Option<Outcome>>,
    /// The loader starts with the first request, and ends when this is dropped.
    pub(super) requests: Option<Sender<Mesh>>,
    pub(super) is_full: bool,
}

impl Shared {
    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn settle(&self, mesh: Mesh, outcome: Outcome) {
        if let Err(error) = &outcome {
            tracing::error!("{error}");
        }
        let mut state = self.state();
        let replaced = state.outcomes.insert(mesh.to_bits(), Some(outcome));
        self.version.fetch_add(1, Release);
        // Freeing a large model is slow, and the Encoder may be waiting for the lock.
        drop(state);
        self.settled.notify_all();
        drop(replaced);
    }
}
