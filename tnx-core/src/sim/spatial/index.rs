//! One type's hitboxes at one boundary: an immutable value that is cheap to keep and to correct.

use std::sync::Arc;

use super::geometry::{Nearest, Ray, Search, position};
use super::layer::Layer;
use super::nearest::NearestSearch;
use super::{Entry, Region, Sphere, point};
use crate::lanes::{Simd, set_bits};
use crate::schema::Reader;
use crate::{Fixed32, GridLayout, Vec3};

/// The slots of `overlay` hide those of `base`.
#[derive(Clone, Default)]
pub(crate) struct Index {
    pub(super) base: Arc<Layer>,
    pub(super) overlay: Option<Arc<Layer>>,
}

/// The most spheres in a [`Batch`].
pub(crate) const BATCH: usize = 64;

/// A run of an index's spheres.
pub(crate) struct Batch<'a> {
    pub spheres: &'a [Sphere],
    /// One bit for each sphere that is an entity's.
    pub present: u64,
    layer: &'a Layer,
    first: u32,
}

impl Batch<'_> {
    #[inline(always)]
    pub(crate) fn slot(&self, lane: usize) -> u32 {
        self.layer.slot(self.first + lane as u32)
    }

    /// The x, y and z of each sphere, as columns.
    #[inline(always)]
    pub fn columns(&self) -> [[u32; BATCH]; 3] {
        let mut columns = [[0; BATCH]; 3];
        for (lane, sphere) in self.spheres[..self.spheres.len().min(BATCH)]
            .iter()
            .enumerate()
        {
            for (column, at) in columns.iter_mut().zip(sphere.0) {
                column[lane] = at as u32;
            }
        }
        columns
    }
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
        let mut merged: Vec<(u32, Option<Entry>)> = earlier.chain(changes).collect();
        merged.sort_by_key(|(slot, _)| *slot);
        merged.dedup_by(|later, kept| {
            let is_same = later.0 == kept.0;
            if is_same {
                *kept = *later;
            }
            is_same
        });
        Self {
            base: Arc::clone(&self.base),
            overlay: (!merged.is_empty()).then(|| Arc::new(Layer::sparse(merged.into_iter()))),
        }
    }

    /// Appends a count and then the entries, in slot order. Overlays leave no trace.
    pub fn write_words(&self, words: &mut Vec<u32>) {
        let mut slots = Vec::with_capacity(self.size());
        for batch in self.batches() {
            slots.extend(set_bits(batch.present).map(|lane| batch.slot(lane)));
        }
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
    pub fn read_words(words: &mut Reader<'_>) -> Option<Self> {
        let count = words.word()? as usize;
        let (entries, _) = words
            .take(count.checked_mul(ENTRY_WORDS)?)?
            .as_chunks::<ENTRY_WORDS>();
        let ascending = entries.is_sorted_by(|a, b| a[0] < b[0]);
        if !ascending || entries.iter().any(|[.., radius]| (*radius as i32) < 0) {
            return None;
        }
        let entries = entries.iter().map(|&[slot, id, generation, sphere @ ..]| {
            let entry = Entry {
                id,
                generation,
                sphere: Sphere(sphere.map(|word| word as i32)),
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
    #[inline(always)]
    pub fn entry(&self, slot: u32) -> Option<Entry> {
        let above = self.overlay.as_deref().filter(|it| it.item(slot).is_some());
        let layer = above.unwrap_or(&self.base);
        layer.entry(layer.item(slot)?)
    }

    /// Each layer, and the one that hides some of its slots.
    fn layers(&self) -> impl Iterator<Item = (&Layer, Option<&Layer>)> {
        let overlay = self.overlay.as_deref();
        std::iter::once((&*self.base, overlay)).chain(overlay.map(|layer| (layer, None)))
    }

    /// At least the number of entities.
    pub fn size(&self) -> usize {
        self.layers().map(|(layer, _)| layer.len()).sum()
    }

    /// What `count` gives for this index without its overlay. It is kept, for one layout alone.
    pub fn base_counts(
        &self,
        layout: GridLayout,
        count: impl FnOnce(&Self, &mut Vec<u32>),
    ) -> Option<&[u32]> {
        let (kept_for, counts) = self.base.counts.get_or_init(|| {
            let base = Arc::clone(&self.base);
            let overlay = None;
            let mut counts = Vec::new();
            count(&Self { base, overlay }, &mut counts);
            (layout, counts)
        });
        (*kept_for == layout).then_some(counts)
    }

    /// For each slot of the overlay, the position that it hides and the one that it shows.
    pub fn overlaid_positions(&self) -> impl Iterator<Item = [Option<Vec3>; 2]> {
        self.overlay.iter().flat_map(|overlay| {
            overlay.slots.iter().zip(0..).map(|(slot, item)| {
                let hidden = self.base.item(*slot).and_then(|item| self.base.entry(item));
                [hidden, overlay.entry(item)].map(|entry| Some(entry?.sphere.position()))
            })
        })
    }

    /// Every entity, in batches that are not empty and in no set order.
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        self.layers().flat_map(|(layer, above)| {
            let hidden = above.map_or(&[][..], |overlay| &overlay.slots).iter();
            let mut hidden = hidden.filter_map(|slot| layer.item(*slot)).peekable();
            let runs = layer.spheres.chunks(BATCH).zip(&layer.present);
            runs.zip((0..).step_by(BATCH))
                .filter_map(move |((spheres, present), first)| {
                    let mut present = *present;
                    while let Some(item) = hidden.next_if(|item| *item < first + BATCH as u32) {
                        present &= !(1 << (item - first));
                    }
                    (present != 0).then_some(Batch {
                        spheres,
                        present,
                        layer,
                        first,
                    })
                })
        })
    }

    /// Calls `visit` with the slot of each entity that touches `region`, in no set order.
    pub(crate) fn touching(&self, simd: Simd, region: &Region, visit: &mut dyn FnMut(u32)) {
        for (layer, above) in self.layers() {
            for guide in layer.guides(simd) {
                let mut visit = |item| {
                    let slot = layer.slot(item);
                    if guide.covers(item) && shows(above, slot) {
                        visit(slot);
                    }
                };
                (guide.tree).touching(simd, &layer.spheres, region, guide.slack(), &mut visit);
            }
        }
    }

    /// The lowest score among the entities that pass `admit`, and whose it is.
    pub(crate) fn best(
        &self,
        simd: Simd,
        search: &impl Search,
        admit: &mut dyn FnMut(Entry) -> bool,
    ) -> Option<(u128, Entry)> {
        let mut nearest = NearestSearch::new(simd, search);
        for (layer, above) in self.layers() {
            nearest.search(layer, &mut |slot| {
                shows(above, slot) && self.entry(slot).is_some_and(&mut *admit)
            });
        }
        let (score, slot) = nearest.best?;
        Some((score, self.entry(slot)?))
    }
}

#[inline(always)]
fn shows(above: Option<&Layer>, slot: u32) -> bool {
    above.is_none_or(|overlay| overlay.item(slot).is_none())
}

// These are not generic, so they are compiled once, and with this crate's settings.
impl Index {
    pub(crate) fn nearest(
        &self,
        simd: Simd,
        to: Vec3,
        within: Fixed32,
        admit: &mut dyn FnMut(Entry) -> bool,
    ) -> Option<Entry> {
        let point = point(to);
        let within = within.to_bits().max(0) as u32;
        Some(self.best(simd, &Nearest { point, within }, admit)?.1)
    }

    pub(crate) fn raycast(
        &self,
        simd: Simd,
        from: Vec3,
        to: Vec3,
        admit: &mut dyn FnMut(Entry) -> bool,
    ) -> Option<(Entry, Vec3)> {
        let ray = Ray::new(point(from), point(to));
        let (score, entry) = self.best(simd, &ray, admit)?;
        Some((entry, position(ray.point_at(score))))
    }
}
