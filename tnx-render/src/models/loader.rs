//! The thread that loads models, and loads each again when one of its files changes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Weak};
use std::time::Duration;

use tnx_core::Mesh;
use tnx_model::{Folder, ModelError, Sources};

use super::cache::{Loaded, Outcome, Shared};
use super::mipmaps::Mipmaps;

/// How often files are looked at. Asking the system is cheap, and works on any drive and with any
/// editor's way of saving.
const WATCH_PERIOD: Duration = Duration::from_millis(250);

/// If the thread cannot start, sending fails.
pub(super) fn start(shared: &Arc<Shared>) -> Sender<Mesh> {
    let (sender, requests) = channel();
    let shared = Arc::downgrade(shared);
    let thread = std::thread::Builder::new().name("Loader".to_owned());
    if let Err(error) = thread.spawn(move || run(&shared, &requests)) {
        tracing::error!("cannot start the thread that loads models: {error}");
    }
    sender
}

fn run(shared: &Weak<Shared>, requests: &Receiver<Mesh>) {
    // A mesh with no sources has no name yet.
    let mut watched: Vec<(Mesh, Option<Sources>)> = Vec::new();
    loop {
        let mut due: Vec<Mesh> = match requests.recv_timeout(WATCH_PERIOD) {
            Ok(first) => [first].into_iter().chain(requests.try_iter()).collect(),
            Err(RecvTimeoutError::Timeout) => Vec::new(),
            Err(RecvTimeoutError::Disconnected) => return,
        };
        let changed = watched.extract_if(.., |(mesh, sources)| match sources {
            Some(sources) => sources.have_changed(),
            None => mesh.name().is_some(),
        });
        due.extend(changed.map(|(mesh, _)| mesh));
        let Some(shared) = shared.upgrade() else {
            return;
        };
        for (mesh, name) in due.iter().copied().zip(shared.folder.names_of(&due)) {
            let mut sources = Sources::default();
            let outcome = match &name {
                Some(name) => load(&shared.folder, name, &mut sources),
                None => {
                    let cause = format!("nothing in {:?} has that hash", shared.folder.path());
                    Err(ModelError::new(format!("{:08x}", mesh.to_bits()), cause))
                }
            };
            watched.push((mesh, name.map(|_| sources)));
            shared.settle(mesh, outcome);
        }
    }
}

fn load(folder: &Folder, name: &str, sources: &mut Sources) -> Outcome {
    let _span = tracing::trace_span!("load model").entered();
    // A screenshot waits for this model, so even a decoder's panic must end in an outcome.
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let mut model = folder.load(name, sources)?;
        let images = Mipmaps::decode_all(std::mem::take(&mut model.images));
        let images = images.map_err(|cause| ModelError::new(name, cause))?;
        model.add_far_levels(|texture, uv| images[texture.image].texel(texture.sampling, uv));
        for warning in &model.warnings {
            tracing::warn!("the model {name:?} is drawn, but {warning}");
        }
        let material = model.material.as_ref().map(|file| {
            let text = folder.text(file, sources);
            let checked = text.and_then(|text| crate::material::check(file, &text).map(|()| text));
            checked
                .map_err(|cause| ModelError::new(name, cause))
                .inspect_err(|error| tracing::error!("{error}"))
        });
        Ok(Arc::new(Loaded {
            model,
            images,
            material,
        }))
    }));
    outcome.unwrap_or_else(|_| Err(ModelError::new(name, "its decoder panicked")))
}
