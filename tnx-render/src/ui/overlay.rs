//! One frame of UI as a value. It holds every texture that it uses, where egui gives only changes,
//! so any frame may be skipped, and any device can draw it.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::epaint::ImageDelta;
use egui::{ClippedPrimitive, ColorImage, ImageData, TextureId, TextureOptions, TexturesDelta};

/// What is drawn over the scene. Cloning it copies no triangle and no pixel.
#[derive(Clone, Default, derive_more::Debug)]
#[debug("Overlay({} primitives)", primitives.len())]
pub struct Overlay {
    pub(super) primitives: Arc<Vec<ClippedPrimitive>>,
    pub(super) pixels_per_point: f32,
    pub(super) textures: Textures,
    /// The textures that this frame is the last to use.
    retired: Vec<TextureId>,
}

pub(super) type Textures = BTreeMap<TextureId, (Arc<ColorImage>, TextureOptions)>;

impl Overlay {
    /// Becomes the next frame of the same egui context.
    pub fn advance(
        &mut self,
        primitives: Vec<ClippedPrimitive>,
        pixels_per_point: f32,
        mut changes: TexturesDelta,
    ) {
        for id in self.retired.drain(..) {
            self.textures.remove(&id);
        }
        self.retired.extend(changes.free.drain());
        for (id, deltas) in changes.set.drain() {
            deltas.into_iter().for_each(|delta| self.apply(id, delta));
        }
        (self.primitives, self.pixels_per_point) = (Arc::new(primitives), pixels_per_point);
    }

    /// Draws nothing, but keeps the textures for a later frame.
    pub fn hide(&mut self) {
        if !self.primitives.is_empty() {
            self.primitives = Arc::default();
        }
    }

    fn apply(&mut self, id: TextureId, delta: ImageDelta) {
        let ImageData::Color(patch) = delta.image;
        let Some([left, top]) = delta.pos else {
            self.textures.insert(id, (patch, delta.options));
            return;
        };
        let Some((image, options)) = self.textures.get_mut(&id) else {
            return;
        };
        *options = delta.options;
        // A painter that holds this image keeps the old one, and so sees that it has changed.
        let image = Arc::make_mut(image);
        let width = image.width().max(1);
        let rows = image.pixels_mut().chunks_mut(width).skip(top);
        for (row, new) in rows.zip(patch.pixels().chunks(patch.width().max(1))) {
            (row.iter_mut().skip(left).zip(new)).for_each(|(pixel, new)| *pixel = *new);
        }
    }
}
