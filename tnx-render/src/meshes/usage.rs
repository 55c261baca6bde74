//! Which meshes are in use, and of which kinds. It looks only at the pages in which that may
//! have changed, so entities that just move cost it nothing.

use std::collections::BTreeSet;

use tnx_core::publish::{Frame, LaneList};

pub(super) const MESH_COLUMN: usize = 7;
pub(super) const SCALE_COLUMN: usize = 8;
const COLOR_COLUMN: usize = 11;

/// The bits of a kind of entity. Each kind needs a pipeline of its own.
pub(super) const SEE_THROUGH: usize = 1;
pub(super) const MIRRORED: usize = 2;
pub(super) const KINDS: usize = 4;

/// A mesh's word, and a kind.
pub(super) type Use = (u32, usize);

#[derive(Default)]
pub(super) struct MeshUsage {
    /// Each sorted.
    pub pages: Vec<Vec<Use>>,
    found: Vec<Use>,
    lanes: LaneList,
    pub uses: BTreeSet<Use>,
}

impl MeshUsage {
    /// Takes in a frame, and says whether [`uses`](Self::uses) has changed.
    pub fn update(&mut self, frame: &Frame) -> bool {
        let known = self.pages.len();
        let mut any = false;
        self.pages.resize_with(frame.page_count(), Vec::new);
        for (index, delta) in frame.deltas().iter().enumerate() {
            let changes = &delta.changes;
            let styles = 1 << MESH_COLUMN | 0b111 << SCALE_COLUMN | 1 << COLOR_COLUMN;
            let is_restyled = changes.columns & styles != 0;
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
        let page = frame.page(index);
        let found = &mut self.found;
        let meshes = &page.columns[MESH_COLUMN];
        let colors = &page.columns[COLOR_COLUMN];
        let [x, y, z] = [0, 1, 2].map(|axis| &page.columns[SCALE_COLUMN + axis]);
        found.clear();
        for lane in self
            .lanes
            .of(&page.active)
            .iter()
            .map(|lane| usize::from(*lane))
        {
            let is_see_through = usize::from(colors[lane] >> 24 != 255);
            let is_mirrored = ((x[lane] ^ y[lane] ^ z[lane]) >> 31) as usize;
            let used = (
                meshes[lane],
                is_see_through * SEE_THROUGH + is_mirrored * MIRRORED,
            );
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
