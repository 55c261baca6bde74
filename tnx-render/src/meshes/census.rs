//! Which meshes are in use, and whether see-through. It looks only at the pages in which that may
//! have changed, so entities that just move cost it nothing.

use std::collections::BTreeSet;

use tnx_core::publish::{Frame, LaneList};

const MESH_COLUMN: usize = 7;
const COLOR_COLUMN: usize = 11;

/// A mesh's word, and whether the entity's alpha is below 255.
pub(super) type Use = (u32, bool);

#[derive(Default)]
pub(super) struct Census {
    /// Each sorted.
    pages: Vec<Vec<Use>>,
    found: Vec<Use>,
    lanes: LaneList,
    pub uses: BTreeSet<Use>,
}

impl Census {
    /// Takes in a frame, and says whether [`uses`](Self::uses) has changed.
    pub fn update(&mut self, frame: &Frame) -> bool {
        let (known, mut any) = (self.pages.len(), false);
        self.pages.resize_with(frame.page_count(), Vec::new);
        for (index, delta) in frame.deltas().iter().enumerate() {
            let changes = &delta.changes;
            let is_restyled = changes.columns & (1 << MESH_COLUMN | 1 << COLOR_COLUMN) != 0;
            if is_restyled || changes.active || index >= known {
                any |= self.count(frame, index);
            }
        }
        if !any {
            return false;
        }
        let uses = self.pages.iter().flatten().copied().collect();
        std::mem::replace(&mut self.uses, uses) != self.uses
    }

    fn count(&mut self, frame: &Frame, index: usize) -> bool {
        let (page, found) = (frame.page(index), &mut self.found);
        let (meshes, colors) = (&page.columns[MESH_COLUMN], &page.columns[COLOR_COLUMN]);
        found.clear();
        for lane in self
            .lanes
            .of(&page.active)
            .iter()
            .map(|lane| usize::from(*lane))
        {
            let used = (meshes[lane], colors[lane] >> 24 != 255);
            if found.last() != Some(&used) {
                found.push(used);
            }
        }
        found.sort_unstable();
        found.dedup();
        let has_changed = self.pages[index] != *found;
        self.pages[index].clone_from(found);
        has_changed
    }
}
