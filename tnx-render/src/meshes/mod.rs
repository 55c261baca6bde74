//! Keeps on the GPU the meshes that entities use, and the draws for them. The draws change only
//! when the set of meshes does, or a model loads.

mod lamps;
mod resident;
mod surfaces;
mod table;
mod usage;

use std::collections::BTreeMap;
use std::sync::Arc;

use tnx_core::Mesh;
use tnx_core::publish::Frame;

use crate::gpu::Gpu;
use crate::models::{Loaded, Models};
use crate::scene_params::SceneParams;
use crate::timeline::Step;
use lamps::LampInstances;
use resident::Resident;
use surfaces::Surfaces;
use table::Entry;
pub(crate) use table::{Coverage, Shading, Style, Table};
use usage::{KINDS, MeshUsage};

pub(crate) struct Meshes {
    usage: MeshUsage,
    lamp_instances: LampInstances,
    pub surfaces: Surfaces,
    residents: BTreeMap<u32, Arc<Resident>>,
    placeholder: Arc<Resident>,
    pub table: Table,
    /// The models that `table` was made from, and their version, while it fits the census.
    source: Option<(Models, u64)>,
}

impl Meshes {
    pub fn new(gpu: &Gpu) -> Self {
        let mut surfaces = Surfaces::new(gpu);
        let placeholder =
            Resident::new(gpu, &mut surfaces, None, Arc::clone(Loaded::placeholder()));
        let placeholder = Arc::new(placeholder);
        Self {
            usage: MeshUsage::default(),
            lamp_instances: LampInstances::default(),
            surfaces,
            residents: BTreeMap::new(),
            table: Table::new(gpu, &[other_words(&placeholder)]),
            placeholder,
            source: None,
        }
    }

    pub fn placeholder_surface(&self) -> &wgpu::BindGroup {
        &self.placeholder.surfaces[0]
    }

    /// Notes which meshes `frame` uses. It must see every frame that is received.
    pub fn observe(&mut self, frame: &Frame, step: Step) {
        if self.usage.update(frame) {
            self.source = None;
        }
        // A picture may wait for a model after its frame has gone.
        let may_have_lamps = |word: u32| match self.residents.get(&word) {
            Some(resident) => !resident.loaded.model.lamps.is_empty(),
            None => word as usize >= Mesh::BUILT_IN.len(),
        };
        (self.lamp_instances).push(frame, &self.usage, step, may_have_lamps);
    }

    /// Adds the lamps of the models that are drawn. It comes after [`Self::prepare`].
    pub fn light(&self, params: &mut SceneParams) {
        let lamps_of = |word| Some(&self.residents.get(&word)?.loaded.model.lamps[..]);
        self.lamp_instances.light(params, lamps_of);
    }

    /// Asks for the models in use, uploads those that have arrived, and brings the table up to date.
    pub fn prepare(&mut self, gpu: &Gpu, models: &Models) {
        let version = models.version();
        if (self.source.as_ref()).is_some_and(|(from, at)| from.is(models) && *at == version) {
            return;
        }
        let mut uses = BTreeMap::<u32, [bool; KINDS]>::new();
        for (word, kind) in &self.usage.uses {
            uses.entry(*word).or_default()[*kind] = true;
        }
        let mut entries = Vec::new();
        let mut others = other_words(&self.placeholder);
        for (word, uses) in uses {
            match models.get(Mesh::from_bits(word)) {
                Some(loaded) if Arc::ptr_eq(&loaded, Loaded::placeholder()) => {
                    others.uses = std::array::from_fn(|kind| others.uses[kind] | uses[kind]);
                }
                loaded => {
                    let model = loaded.map(|loaded| self.resident(gpu, word, loaded));
                    entries.push(Entry { word, model, uses });
                }
            }
        }
        entries.push(others);
        self.table = Table::new(gpu, &entries);
        self.source = Some((models.clone(), version));
    }

    fn resident(&mut self, gpu: &Gpu, word: u32, loaded: Arc<Loaded>) -> Arc<Resident> {
        let known = self.residents.get(&word);
        if let Some(known) = known.filter(|known| Arc::ptr_eq(&known.loaded, &loaded)) {
            return Arc::clone(known);
        }
        let mesh = Some(Mesh::from_bits(word));
        let resident = Arc::new(Resident::new(gpu, &mut self.surfaces, mesh, loaded));
        self.residents.insert(word, Arc::clone(&resident));
        resident
    }
}

/// The last entry of a table, which shows the placeholder for every word that has none of its own.
fn other_words(placeholder: &Arc<Resident>) -> Entry {
    Entry {
        word: u32::MAX,
        model: Some(Arc::clone(placeholder)),
        uses: [false; KINDS],
    }
}
