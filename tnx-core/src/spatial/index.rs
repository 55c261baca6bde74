//! One type's hitboxes at one boundary: an immutable value that is cheap to keep and to correct.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::geometry::{Region, Search, Sphere};
use super::layer::{Entry, Layer};
use super::seeker::Seeker;
use crate::lanes::Simd;

/// The slots of `overlay` hide those of `base`.
#[derive(Clone, Default)]
pub(crate) struct Index {
    pub(super) base: Arc<Layer>,
    pub(super) overlay: Option<Arc<Layer>>,
}

/// A slot, an id, a generation and a sphere.
const ENTRY_WORDS: usize = 7;

impl Index {
    /// This index with some slots replaced, or removed by `None`. The last change of a slot wins.
    /// It costs only these changes and those of earlier overlays.
    pub fn overlaid(&self, changes: impl IntoIterator<Item = (u32, Option<Entry>)>) -> Self {
        let earlier = self.overlay.iter().flat_map(|layer| {
            let items = layer.slots.iter().zip(0..);
            items.map(|(slot, item)| (*slot, layer.entry(item)))
        });
        let merged: BTreeMap<u32, Option<Entry>> = earlier.chain(changes).collect();
        Self {
            base: Arc::clone(&self.base),
            overlay: (!merged.is_empty()).then(|| Arc::new(Layer::sparse(merged.into_iter()))),
        }
    }

    /// Appends a count and then the entries, in slot order. Overlays leave no trace.
    pub fn write_words(&self, words: &mut Vec<u32>) {
        let mut slots = Vec::with_capacity(self.size());
        let _ = self.try_for_each(|slot, _| {
            slots.push(slot);
            ControlFlow::Continue(())
        });
        slots.sort();
        words.push(slots.len() as u32);
        for slot in slots {
            if let Some(entry) = self.entry(slot) {
                words.extend([slot, entry.id, entry.generation]);
                words.extend(entry.sphere.0.map(|word| word as u32));
            }
        }
    }

    /// Takes what [`Self::write_words`] wrote off the front of `words`, or gives `None` if that is
    /// cut off or out of order.
    pub fn read_words(words: &mut &[u32]) -> Option<Self> {
        let count = *words.split_off_first()? as usize;
        let (entries, _) = words
            .split_off(..count.checked_mul(ENTRY_WORDS)?)?
            .as_chunks::<ENTRY_WORDS>();
        let ascending = entries.is_sorted_by(|a, b| a[0] < b[0]);
        if !ascending || entries.iter().any(|[.., radius]| (*radius as i32) < 0) {
            return None;
        }
        let entries = entries.iter().map(|&[slot, id, generation, sphere @ ..]| {
            let sphere = Sphere(sphere.map(|word| word as i32));
            let entry = Entry {
                id,
                generation,
                sphere,
            };
            (slot, Some(entry))
        });
        Some(Self {
            base: Arc::new(Layer::sparse(entries)),
            overlay: None,
        })
    }
}

impl Index {
    /// The entity in `slot`.
    #[inline]
    pub fn entry(&self, slot: u32) -> Option<Entry> {
        let mut layers = self.overlay.iter().chain([&self.base]);
        layers.find_map(|layer| Some(layer.entry(layer.item(slot)?)))?
    }

    /// Each layer, and the one that hides some of its slots.
    fn layers(&self) -> impl Iterator<Item = (&Layer, Option<&Layer>)> {
        let overlay = self.overlay.as_deref();
        std::iter::once((&*self.base, overlay)).chain(overlay.map(|layer| (layer, None)))
    }

    /// At least the number of entities.
    pub(super) fn size(&self) -> usize {
        self.layers().map(|(layer, _)| layer.len()).sum()
    }

    /// Calls `visit` with each entity's slot and sphere, in no set order, until it breaks.
    #[inline]
    pub fn try_for_each(
        &self,
        mut visit: impl FnMut(u32, Sphere) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.layers().try_for_each(|(layer, above)| {
            layer.items().try_for_each(|item| match layer.slot(item) {
                slot if shows(above, slot) => visit(slot, layer.spheres[item as usize]),
                _ => ControlFlow::Continue(()),
            })
        })
    }

    /// Calls `visit` with the slot of each entity that touches `region`, in no set order.
    pub(super) fn touching(&self, simd: Simd, region: &Region, visit: &mut dyn FnMut(u32)) {
        for (layer, above) in self.layers() {
            let tree = layer.tree(simd);
            tree.touching(simd, &layer.spheres, region, &mut |item| {
                let slot = layer.slot(item);
                if shows(above, slot) {
                    visit(slot);
                }
            });
        }
    }

    /// The lowest score among the entities that pass `admit`, and whose it is.
    pub(super) fn best(
        &self,
        simd: Simd,
        search: &impl Search,
        admit: &mut dyn FnMut(Entry) -> bool,
    ) -> Option<(u128, Entry)> {
        let mut seeker = Seeker::new(simd, search);
        for (layer, above) in self.layers() {
            seeker.search(layer, &mut |slot| {
                shows(above, slot) && self.entry(slot).is_some_and(&mut *admit)
            });
        }
        let (score, slot) = seeker.best?;
        Some((score, self.entry(slot)?))
    }
}

#[inline(always)]
fn shows(above: Option<&Layer>, slot: u32) -> bool {
    above.is_none_or(|overlay| overlay.item(slot).is_none())
}
